//! The few numbers that a designer keeps for a whole font: heights, overshoots, stroke weights, width and spacing.

use std::collections::BTreeMap;

use kurbo::Vec2;

use crate::geometry::{Knots, Outline, Polygons, mix, quantile};
use crate::source::{EM, Measures};

/// How far a round or pointed letter may pass a height.
pub const OVERSHOOT: f64 = 0.022 * EM;
/// Two heights of a font that are closer than this are one, as in a font of small capitals.
const DISTINCT: f64 = 0.04 * EM;
/// For capitals and lowercase, the letters that show straight stems, level strokes, overshoots, and width and spacing.
const STEMMED: [&str; 2] = ["EFHILPT", "hilmnru"];
const BARRED: [&str; 2] = ["EFHLOT", "ceoz"];
const ROUND: [&str; 2] = ["OCQ", "oce"];
const SQUARE: [&str; 2] = ["DHNOU", "dhnopu"];

/// The numbers of one case.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Case {
    /// The thickness of straight stems, and of level strokes.
    pub stem: f64,
    pub bar: f64,
    /// How far round letters pass the baseline, and the top of the body.
    pub overshoots: [f64; 2],
    /// The width of a square letter between its flanks, and the white space on each side of them.
    pub width: f64,
    pub bearing: f64,
}

/// A font's, or a blend's. Everything is upright.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Proportions {
    pub measures: Measures,
    /// Capitals, then lowercase.
    pub cases: [Case; 2],
}

impl Proportions {
    /// `letters` has each letter's upright outline and advance.
    pub fn new(measures: Measures, letters: &BTreeMap<char, (Outline, f64)>) -> Self {
        let median = |values: Vec<f64>| quantile(values.into_iter().map(|value| (value, 1.0)), 0.5);
        let cases = [0, 1].map(|case| {
            let each = |set: [&'static str; 2]| set[case].chars().filter_map(|c| letters.get(&c));
            let top = [measures.cap_height, measures.x_height][case];
            let thickness = |set, upright| Measures::thickness(each(set).map(|letter| &letter.0), 0.0, upright);
            let overshoot = |beyond: &dyn Fn(&Outline) -> f64| {
                median(each(ROUND).map(|letter| beyond(&letter.0)).collect()).map_or(0.0, |by| by.clamp(0.0, OVERSHOOT))
            };
            let spaced: Vec<(f64, f64)> = each(SQUARE)
                .filter_map(|(outline, advance)| {
                    let [left, right] = flanks(outline, measures.baseline, top)?;
                    Some((right - left, (advance - right + left) / 2.0))
                })
                .collect();
            let mean = |part: fn(&(f64, f64)) -> f64| {
                (!spaced.is_empty()).then(|| spaced.iter().map(part).sum::<f64>() / spaced.len() as f64)
            };
            Case {
                stem: thickness(STEMMED, true).unwrap_or(measures.stem).max(1.0),
                bar: thickness(BARRED, false).unwrap_or(measures.bar).max(1.0),
                overshoots: [
                    overshoot(&|outline| measures.baseline - outline.bounds().y0),
                    overshoot(&|outline| outline.bounds().y1 - top),
                ],
                width: mean(|each| each.0).unwrap_or(0.8 * (top - measures.baseline)).max(1.0),
                bearing: mean(|each| each.1).unwrap_or(0.05 * EM),
            }
        });
        Self { measures, cases }
    }

    /// With `share` of `a` and the rest of `b`.
    pub fn mix(a: &Self, b: &Self, share: f64) -> Self {
        let cases = [0, 1].map(|case| {
            let mixed = |field: fn(&Case) -> f64| mix(field(&a.cases[case]), field(&b.cases[case]), share);
            Case {
                stem: mixed(|case| case.stem),
                bar: mixed(|case| case.bar),
                overshoots: [mixed(|case| case.overshoots[0]), mixed(|case| case.overshoots[1])],
                width: mixed(|case| case.width),
                bearing: mixed(|case| case.bearing),
            }
        });
        Self { measures: Measures::mix(&a.measures, &b.measures, share), cases }
    }

    pub fn case(&self, is_lowercase: bool) -> &Case {
        &self.cases[usize::from(is_lowercase)]
    }

    /// The top of a letter's body.
    pub fn top(&self, is_lowercase: bool) -> f64 {
        if is_lowercase { self.measures.x_height } else { self.measures.cap_height }
    }

    /// The thickness of the thin strokes.
    pub fn thin(&self) -> f64 {
        self.cases.iter().map(|case| case.bar.min(case.stem)).sum::<f64>() / 2.0
    }

    /// Takes each height of this font to the like height of another. A glyph's `own` come before ascenders and descenders.
    pub fn levels(&self, to: &Self, is_lowercase: bool, own: impl IntoIterator<Item = (f64, f64)>) -> Knots {
        let body = |p: &Self| {
            let ([below, above], top) = (p.case(is_lowercase).overshoots, p.top(is_lowercase));
            [p.measures.baseline, top, p.measures.baseline - below, top + above]
        };
        let body = body(self).into_iter().zip(body(to));
        let (from, to) = (&self.measures, &to.measures);
        let descender = (from.baseline - from.descender > DISTINCT).then_some((from.descender, to.descender));
        let ascender =
            (is_lowercase && from.ascender - from.x_height > DISTINCT).then_some((from.ascender, to.ascender));
        Knots::new(body.chain(own).chain(descender).chain(ascender), 2.0)
    }

    /// Takes the place of a stroke within a letter of this font to its place in another, and an advance with it.
    pub fn widths(&self, to: &Self, is_lowercase: bool) -> Widths {
        let (from, to) = (self.case(is_lowercase), to.case(is_lowercase));
        let scale = to.width / from.width;
        Widths { scale, shift: to.bearing - scale * from.bearing }
    }

    /// The white space on the left and the right of a glyph's ink, and of its flanks.
    pub fn spaces(&self, outline: &Outline, advance: f64, is_lowercase: bool) -> [[f64; 2]; 2] {
        let ink = [outline.bounds().x0, outline.bounds().x1];
        let flanks = flanks(outline, self.measures.baseline, self.top(is_lowercase)).unwrap_or(ink);
        [ink, flanks].map(|[left, right]| [left, advance - right])
    }

    /// Whether the node between two directions is a top or a bottom at one of the alphabet's heights.
    pub fn is_on_height(&self, y: f64, [arriving, leaving]: [Vec2; 2], is_lowercase: bool) -> bool {
        // With the ink on the left, an outline runs left along a top and right along a bottom.
        let heading = [arriving, leaving].iter().find(|tangent| tangent.y.abs() < 0.05).map(|tangent| tangent.x);
        let heading = heading.or((arriving.y * leaving.y < 0.0 && arriving.cross(leaving) > 0.0).then_some(leaving.y));
        let m = &self.measures;
        let heights = match heading {
            Some(heading) if heading > 0.0 => [m.baseline, m.descender],
            Some(_) if is_lowercase => [m.x_height, m.ascender],
            Some(_) => [m.cap_height; 2],
            None => return false,
        };
        heights.iter().any(|height| (height - y).abs() < OVERSHOOT)
    }
}

/// A map of x that scales a letter and then moves it from its left side bearing.
#[derive(Clone, Copy, Debug)]
pub struct Widths {
    pub scale: f64,
    pub shift: f64,
}

impl Widths {
    pub fn x(&self, x: f64) -> f64 {
        self.scale * x + self.shift
    }

    /// A mark has no advance, and gains none.
    pub fn advance(&self, advance: f64) -> f64 {
        if advance > 0.0 { (self.x(advance) + self.shift).max(0.2 * self.scale * advance) } else { advance }
    }
}

/// The left and the right of a letter's main strokes between two heights, serifs and swashes aside.
fn flanks(outline: &Outline, bottom: f64, top: f64) -> Option<[f64; 2]> {
    /// A flank is where the ink reaches for this share of the height, in so many scans.
    const FLANK: f64 = 0.35;
    const SCANS: u32 = 20;
    let polygons = Polygons::new(outline);
    let heights = (0..SCANS).map(|scan| mix(top, bottom, (f64::from(scan) + 0.5) / f64::from(SCANS)));
    let spans: Vec<_> = heights.filter_map(|y| polygons.span(y)).collect();
    let left = quantile(spans.iter().map(|span| (span.0, 1.0)), FLANK)?;
    Some([left, -quantile(spans.iter().map(|span| (-span.1, 1.0)), FLANK)?])
}
