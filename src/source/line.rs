//! The spacing of lines: what a font declares, and as people type it.

use skrifa::Font;
use skrifa::raw::types::F48Dot16;

use super::EM;
use crate::geometry::mix;
use crate::setting::{Kind, Value};

/// The most that any of the distances may be, in units.
const MAX_REACH: f64 = 4.0 * EM;
const NAMES: [&str; 5] = ["ascender", "descender", "gap", "top", "bottom"];

/// The distances that set the spacing of lines, in units of which an em has 2,000.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LineMetrics {
    /// How far a line reaches above its baseline.
    pub ascender: f64,
    /// How far it reaches below, as a negative number.
    pub descender: f64,
    /// The white between lines.
    pub line_gap: f64,
    /// Where Windows clips ink above, and some of its programs start a line. A font raises it to enclose its own ink.
    pub top: f64,
    /// The same below, as a negative number.
    pub bottom: f64,
}

impl LineMetrics {
    /// The first of the font's three sets of line metrics that makes sense.
    pub(super) fn new(font: &Font) -> Self {
        let metrics = font.metrics();
        let units = |value: F48Dot16| value.to_f64() * EM / f64::from(font.units_per_em());
        let typo = metrics.typo_line.filter(|_| metrics.use_typo_metrics);
        let sets = [typo, metrics.hhea_line, metrics.typo_line].into_iter().flatten();
        let [ascender, descender, line_gap] = sets
            .map(|line| [units(line.ascender), -units(line.descender).abs(), units(line.line_gap).clamp(0.0, EM)])
            .find(|[ascender, descender, _]| *ascender > 0.0 && ascender - descender < MAX_REACH)
            .unwrap_or([0.95 * EM, -0.25 * EM, 0.0]);
        let clip = metrics.win_line.map(|line| [units(line.ascender), -units(line.descender).abs()]);
        let [top, bottom] = clip.filter(|[top, bottom]| top - bottom < MAX_REACH).unwrap_or_default();
        Self { ascender, descender, line_gap, top: ascender, bottom: descender }.enclosing(top, bottom)
    }

    /// The metrics with `share` of `a`, which leave no more room than the line takes.
    pub(crate) fn mix(a: &Self, b: &Self, share: f64) -> Self {
        let mixed = |field: fn(&Self) -> f64| mix(field(a), field(b), share).round();
        let (ascender, descender) = (mixed(|line| line.ascender), mixed(|line| line.descender));
        Self { ascender, descender, line_gap: mixed(|line| line.line_gap), top: ascender, bottom: descender }
    }

    /// Metrics that depend on nothing but the parents' own, so that all styles made from two families agree.
    pub(crate) fn shared(a: &Self, b: &Self) -> Self {
        Self::mix(a, b, 0.5).enclosing(a.top, a.bottom).enclosing(b.top, b.bottom)
    }

    /// The same, with room for ink between these heights.
    #[must_use]
    pub fn enclosing(self, top: f64, bottom: f64) -> Self {
        Self { top: self.top.max(top.ceil()), bottom: self.bottom.min(bottom.floor()), ..self }
    }
}

/// In ems, such as `ascender=0.95,descender=-0.25`, and optionally `gap`, `top` and `bottom`.
impl Value for LineMetrics {
    const KIND: Kind = Kind::Text("EMS");

    fn read(text: &str) -> Result<Self, String> {
        let mut values = [None; NAMES.len()];
        for (name, ems) in <Vec<(String, f32)>>::read(text)? {
            let at = NAMES.iter().position(|known| *known == name);
            let at = at.ok_or_else(|| format!("{name:?} is not one of {}", NAMES.join(", ")))?;
            let (units, is_below) = ((f64::from(ems) * EM).round(), ["descender", "bottom"].contains(&NAMES[at]));
            if !(0.0..=MAX_REACH).contains(&if is_below { -units } else { units }) {
                let most = if is_below { -MAX_REACH } else { MAX_REACH } / EM;
                return Err(format!("the {name} must be from 0 to {most} em, not {ems}"));
            }
            values[at] = Some(units);
        }
        let [Some(ascender), Some(descender), gap, top, bottom] = values else {
            return Err("it needs an ascender and a descender, such as ascender=0.95,descender=-0.25".into());
        };
        let line = Self { ascender, descender, line_gap: gap.unwrap_or(0.0), top: ascender, bottom: descender };
        Ok(line.enclosing(top.unwrap_or(0.0), bottom.unwrap_or(0.0)))
    }

    fn text(&self) -> String {
        let values = [self.ascender, self.descender, self.line_gap, self.top, self.bottom];
        Vec::from_iter(NAMES.into_iter().zip(values).map(|(name, units)| (name.into(), (units / EM) as f32))).text()
    }
}
