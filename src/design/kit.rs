//! The blend's serifs. Each depends only on the parents' two, so what both repeat, the blend repeats.

use super::Design;
use crate::anatomy::{Part, Proportions, Size};
use crate::geometry::mix;

/// Against a plain corner a serif shrinks, and is not squashed: by these powers of its share along the sole and the side.
const SHRINKING: (f64, f64) = (0.8, 0.6);
/// The power by which its thickness follows the thin strokes.
const THICKENING: f64 = 0.7;
/// Beyond the parents, a serif stops at this share of the lesser one.
const LEAST: f64 = 0.4;

impl Design {
    /// The part for a corner that has these in the two parents, its size, and the share of the parents that have one.
    pub fn serif(&self, parts: &[Option<Part>; 2]) -> Option<(Part, Size, f64)> {
        match parts {
            [Some(own), Some(other)] => {
                let mixed = |measure: fn(&Size) -> f64| {
                    let (own, other) = (measure(&own.size), measure(&other.size));
                    mix(own, other, self.serifs).max(LEAST * own.min(other))
                };
                let share = self.serifs.clamp(0.0, 1.0);
                let size = Size {
                    reach: mixed(|size| size.reach),
                    thickness: mixed(|size| size.thickness),
                    height: mixed(|size| size.height),
                };
                let part = if own.is_like(other) { own.mix(other, share) } else { [own, other][self.lender].clone() };
                Some((
                    part,
                    self.thickened(size, Proportions::mix(&self.parents[0], &self.parents[1], share).thin()),
                    1.0,
                ))
            }
            [own, other] => {
                let (part, side) = own.as_ref().map(|part| (part, 0)).or(other.as_ref().map(|part| (part, 1)))?;
                let share = [self.serifs, 1.0 - self.serifs][side].max(0.0);
                let (along, up) = (share.powf(SHRINKING.0), share.powf(SHRINKING.1));
                let size = Size {
                    reach: along * part.size.reach,
                    thickness: up * part.size.thickness,
                    height: up * part.size.height,
                };
                Some((part.clone(), self.thickened(size, self.parents[side].thin()), share))
            }
        }
    }

    /// A serif that was drawn for thin strokes of one thickness, as it belongs to the blend's. Its bracket stays.
    fn thickened(&self, size: Size, thin: f64) -> Size {
        let gain = (self.target.thin() / thin).powf(THICKENING);
        let height =
            if size.height > size.thickness { size.height + (gain - 1.0) * size.thickness } else { size.height * gain };
        Size { thickness: size.thickness * gain, height, ..size }
    }
}
