//! Pairs the styles of two families, and finds what the blended styles must have in common.

use std::collections::BTreeMap;

use crate::source::{Font, LineMetrics};
use crate::typeface::{NORMAL_WIDTH, Style};

const REGULAR: u16 = 400;

/// A style's place in its family: its slope, how far its width is from the family's normal one, and its weight.
type Slot = (bool, i32, u16);

/// The styles of two families, paired by weight, width and slope.
#[non_exhaustive]
pub struct Pairing<'a> {
    /// A font of each family.
    pub pairs: Vec<[&'a Font; 2]>,
    /// Each family's styles that the other lacks.
    pub alone: [Vec<&'a Font>; 2],
    /// Fonts that were passed over, since an earlier one of their family has their style.
    pub doubles: Vec<&'a Font>,
}

impl<'a> Pairing<'a> {
    /// Pairs the styles that both families have.
    pub fn new(families: [&'a [Font]; 2]) -> Self {
        let mut doubles = Vec::new();
        let [a, b] = families.map(|fonts| {
            let widths = fonts.iter().map(|font| Style::declared(font).width_class);
            let normal = widths.min_by_key(|width| width.abs_diff(NORMAL_WIDTH)).unwrap_or(NORMAL_WIDTH);
            let mut slots = BTreeMap::<Slot, &Font>::new();
            for font in fonts {
                let Style { is_italic, width_class, weight_class, .. } = Style::declared(font);
                let first =
                    slots.entry((is_italic, i32::from(width_class) - i32::from(normal), weight_class)).or_insert(font);
                doubles.extend((first.path() != font.path()).then_some(font));
            }
            slots
        });
        let alone = [(&a, &b), (&b, &a)].map(|(own, other)| {
            own.iter().filter(|(slot, _)| !other.contains_key(slot)).map(|(_, font)| *font).collect()
        });
        Self { pairs: a.iter().filter_map(|(slot, font)| Some([*font, *b.get(slot)?])).collect(), alone, doubles }
    }

    /// The index of the pair that sets the pattern for the others: the nearest to an upright Regular.
    pub fn plainest(pairs: &[[&Font; 2]]) -> Option<usize> {
        (0..pairs.len()).min_by_key(|at| {
            let style = Style::declared(pairs[*at][0]);
            (style.is_italic, style.width_class.abs_diff(NORMAL_WIDTH), style.weight_class.abs_diff(REGULAR))
        })
    }

    /// One line spacing for the blends of all pairs: that of the plainest, with room for every parent's ink.
    pub fn line_spacing(pairs: &[[&Font; 2]]) -> Option<LineMetrics> {
        let [a, b] = pairs[Self::plainest(pairs)?].map(|font| &font.info.line);
        Some(pairs.iter().flatten().fold(LineMetrics::shared(a, b), |line, font| {
            let (own, [top, bottom]) = (font.info.line, font.reach());
            // A parent's box may be wrong, or hold glyphs that no line is meant to.
            let slack = 0.25 * (own.top - own.bottom);
            line.enclosing(top.clamp(own.top, own.top + slack), bottom.clamp(own.bottom - slack, own.bottom))
        }))
    }
}

impl Font {
    /// The usual name of the style that the font claims, such as "Condensed Bold Italic".
    pub fn style(&self) -> String {
        Style::declared(self).name
    }

    /// Whether the font claims to be italic or oblique.
    pub fn is_italic(&self) -> bool {
        self.info.is_italic
    }
}
