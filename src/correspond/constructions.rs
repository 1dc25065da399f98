//! How bad a match must be to mean that the parents build a letter differently.

use super::candidate::Candidate;
use super::form::Glyphs;
use crate::geometry::{Polygons, mix};

/// From this badness on, the parents build the letter differently.
const DIFFERENT: f64 = 1.2;
/// The same for a letter that is known to have two constructions, with more evidence of that and without.
const RIVAL: (f64, f64) = (0.42, 0.62);
/// The letters that have a one-storey and a two-storey form.
const STOREYED: &str = "agаªæ";
/// The letters whose middle strokes may cross, which matches well except for the two loose ends.
const CROSSED: &str = "Ww";
/// The share of their height at which crossed ones have four strokes.
const ABOVE_CROSSING: f64 = 0.92;
/// The letter whose tail may start anywhere and go anywhere, so that only two like ones can be averaged.
const TAILED: &str = "Q";
/// A letter that is taller than its small capital by this share of the x-height has an ascender or a descender.
const EXTENDER: f64 = 0.15;
/// The letters within the x-height that are built unlike their capitals, and the badness up to which two forms are
/// the same one.
const TWO_CASED: &str = "aemnr";
const SAME: f64 = 0.2;
/// Letters that share a construction. Where half of a group is taken whole, all of it is.
pub const RELATIVES: [&str; 5] = ["hmnu", "bdpq", "vwy", "EFL", "ипштцщ"];

impl Glyphs<'_> {
    /// Whether a match joins two forms of one construction. The bar falls with other evidence that they are not.
    pub fn accept(&self, candidate: &Candidate) -> bool {
        let is_among = |letters: &str| self.character.is_some_and(|c| letters.contains(c));
        let measures = self.fonts.map(|font| &font.proportions.measures);
        let height =
            |side: usize| self.outlines[side].bounds().height() / (measures[side].x_height - measures[side].baseline);
        let is_crossed = |side: usize| {
            let bounds = self.outlines[side].bounds();
            let y = mix(bounds.y1, bounds.y0, ABOVE_CROSSING);
            Polygons::new(self.outlines[side]).edges().filter(|edge| edge.p0.y <= y && y < edge.p1.y).count() > 3
        };
        // One parent may have capitals, small or not, where the other has lowercase.
        let has_unlike_cases = measures[0].has_ascenders() != measures[1].has_ascenders();
        let tolerance =
            match (has_unlike_cases && self.character.is_some_and(char::is_lowercase), candidate.has_lone_limb) {
                (true, _) if (height(0) - height(1)).abs() > EXTENDER => return false,
                (true, _) if is_among(TWO_CASED) => SAME,
                (true, _) => RIVAL.0,
                _ if is_among(TAILED) => RIVAL.0,
                (_, true) if is_among(CROSSED) => return false,
                _ if is_among(CROSSED) && is_crossed(0) != is_crossed(1) => SAME / 2.0,
                (_, true) if is_among(STOREYED) => RIVAL.0,
                (_, false) if is_among(STOREYED) => RIVAL.1,
                _ => DIFFERENT,
            };
        candidate.badness < tolerance
    }
}
