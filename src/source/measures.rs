//! A font's proportions, taken from its ink because the tables often lie.
//!
//! Each comes from several letters, since any one may be missing or swashed.

use std::collections::BTreeMap;

use kurbo::{Affine, Rect};

use super::{EM, Glyph};
use crate::geometry::{Outline, Polygons, mix, quantile};

/// Letters that are mostly upright stems.
const STEMMED: &str = "BDEFHILPTbdhilmnpqru";
/// Letters whose level strokes show the thin weight.
const BARRED: &str = "EFHLOTceo";
/// Edges that lean more than this, as run over rise, are not stems.
const MAX_SLANT: f64 = 0.9;
/// A slant under this (one degree) is tapering or a shaky hand.
const MIN_SLANT: f64 = 0.0175;
/// A slant is slight up to the first of these (five degrees), and a true italic's from the second.
const SLIGHT: (f64, f64) = (0.09, 0.12);
/// Short ascenders and descenders, as a share of another font's.
const SHORT: f64 = 0.7;

/// One side of a box, and the quantile of it to take over several letters.
type Edge = (fn(Rect) -> f64, f64);

/// Heights and weights in units of the common em.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Measures {
    /// How far stems lean to the right, as run over rise.
    pub slant: f64,
    pub baseline: f64,
    pub x_height: f64,
    pub cap_height: f64,
    pub ascender: f64,
    pub descender: f64,
    /// The thickness of upright strokes.
    pub stem: f64,
    /// The thickness of level strokes.
    pub bar: f64,
}

impl Measures {
    pub fn new(letters: &BTreeMap<char, Glyph>) -> Self {
        let outlines = |set: &'static str| {
            let mut found: Vec<&Outline> = set.chars().filter_map(|c| Some(&letters.get(&c)?.outline)).collect();
            if found.is_empty() {
                found.extend(letters.values().map(|glyph| &glyph.outline));
            }
            found
        };
        // Swashes only ever add to a letter, so the shorter ones show the height.
        let height = |set: &str, (side, fraction): Edge| {
            quantile(set.chars().filter_map(|c| Some((side(letters.get(&c)?.outline.bounds()), 1.0))), fraction)
        };
        let (top, bottom): (Edge, Edge) = ((|ink| ink.y1, 0.25), (|ink| ink.y0, 0.6));
        let ascender = height("bdhkl", top);
        let cap_height = height("ABCDEFGHIKLMNOPRSTUVWXYZ", top).or(ascender).unwrap_or(0.7 * EM);
        let baseline = height("BDEFHILPThimnrxz", bottom).unwrap_or(0.0);
        let slant = slant(&outlines(STEMMED));
        let thickness = |set, upright| Self::thickness(outlines(set), slant, upright).unwrap_or(0.08 * EM);
        Self {
            slant,
            baseline,
            x_height: height("uvwxyz", top).unwrap_or(mix(cap_height, baseline, 0.72)),
            cap_height,
            ascender: ascender.unwrap_or(cap_height),
            descender: height("gpqy", bottom).unwrap_or(baseline - 0.28 * (cap_height - baseline)),
            stem: thickness(STEMMED, true),
            bar: thickness(BARRED, false),
        }
    }

    /// The measures with `share` of `a` and the rest of `b`.
    pub fn mix(a: &Self, b: &Self, share: f64) -> Self {
        let (a, b) = (a.with_extenders_of(b), b.with_extenders_of(a));
        let mixed = |field: fn(&Self) -> f64| mix(field(&a), field(&b), share);
        Self {
            slant: mix_slants(a.slant, b.slant, share),
            baseline: mixed(|m| m.baseline),
            x_height: mixed(|m| m.x_height),
            cap_height: mixed(|m| m.cap_height),
            ascender: mixed(|m| m.ascender),
            descender: mixed(|m| m.descender),
            stem: mixed(|m| m.stem),
            bar: mixed(|m| m.bar),
        }
    }

    /// A font of capitals would stunt the ascenders and descenders of a blend, so it counts as having short ones after
    /// the other's.
    fn with_extenders_of(&self, other: &Self) -> Self {
        if self.has_ascenders() || !other.has_ascenders() {
            return *self;
        }
        let above_capitals = self.cap_height + other.ascender - other.cap_height;
        Self {
            ascender: above_capitals.max(self.x_height + SHORT * (other.ascender - other.x_height)),
            descender: self.baseline + SHORT * (other.descender - other.baseline),
            ..*self
        }
    }

    /// One of the font's outlines without its slant.
    pub fn upright(&self, outline: &Outline) -> Outline {
        outline.transformed(self.lean().inverse())
    }

    /// False for a font that has capitals, small or not, in place of lowercase.
    pub fn has_ascenders(&self) -> bool {
        self.ascender - self.x_height > 0.08 * (self.x_height - self.baseline)
    }

    /// The heights that letters share, from the lowest.
    pub fn heights(&self) -> [f64; 5] {
        [self.descender, self.baseline, self.x_height, self.cap_height, self.ascender]
    }

    /// The median distance across the ink from edges that are nearly upright, or nearly level.
    pub fn thickness<'a>(outlines: impl IntoIterator<Item = &'a Outline>, slant: f64, upright: bool) -> Option<f64> {
        /// The sine of the angle within which an edge counts, and within which its far side is parallel.
        const NEARLY: f64 = 0.3;
        /// The most edges measured in a letter.
        const PROBES: usize = 200;
        let mut found = Vec::new();
        for outline in outlines {
            let polygons = Polygons::new(&outline.transformed(Affine::skew(-slant, 0.0)));
            for edge in polygons.edges().step_by(1 + polygons.edges().count() / PROBES) {
                let run = edge.p1 - edge.p0;
                let length = run.length();
                if (if upright { run.x } else { run.y }).abs() < NEARLY * length
                    && let Some((across, far)) = polygons.exit(edge.midpoint(), run.turn_90() / length)
                    && far.cross(run).abs() < NEARLY * length
                {
                    found.push((across, length));
                }
            }
        }
        // A little under the median, because rays from the ends of strokes run their whole length.
        quantile(found, if upright { 0.5 } else { 0.35 })
    }

    /// Leans upright shapes to this slant.
    pub fn lean(&self) -> Affine {
        Affine::skew(self.slant, 0.0)
    }
}

/// The slant with `share` of the first. Stems that lean by a degree or two look like a mistake, so beside an upright font
/// a slight slant comes in only on its own half of the way.
pub fn mix_slants(a: f64, b: f64, share: f64) -> f64 {
    let (slant, share) = match (a, b) {
        (_, 0.0) => (a, share),
        (0.0, _) => (b, 1.0 - share),
        _ => return mix(a, b, share),
    };
    let delay = 0.5 * ((SLIGHT.1 - slant.abs()) / (SLIGHT.1 - SLIGHT.0)).clamp(0.0, 1.0);
    slant * if (0.0..1.0).contains(&share) { (share - delay).max(0.0) / (1.0 - delay) } else { share }
}

fn slant(outlines: &[&Outline]) -> f64 {
    let polygons: Vec<_> = outlines.iter().map(|outline| Polygons::new(outline)).collect();
    let leans = polygons.iter().flat_map(Polygons::edges).filter_map(|edge| {
        let run = edge.p1 - edge.p0;
        (run.x.abs() < MAX_SLANT * run.y.abs()).then(|| (run.x / run.y, run.y.abs()))
    });
    quantile(leans, 0.5).filter(|slant| slant.abs() >= MIN_SLANT).unwrap_or(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slight_slant_leaves_the_middle_upright_and_an_italics_does_not() {
        assert_eq!([0.0, 0.5, 0.75, 1.0].map(|share| mix_slants(0.05, 0.0, share)), [0.0, 0.0, 0.025, 0.05]);
        assert_eq!(mix_slants(0.0, 0.05, 0.25), 0.025);
        assert_eq!([(0.2, 0.0), (0.25, 0.125)].map(|(a, b)| mix_slants(a, b, 0.5)), [0.1, 0.1875]);
    }
}
