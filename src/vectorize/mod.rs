//! From a drawing to curves: the drawing decides the shape, and the parents supply the curves.

mod candidate;
mod cuts;
mod deform;
mod finish;
mod fit;
mod matching;
mod plan;
mod prune;
mod restyle;
mod serifs;
mod strokes;
mod template;
#[cfg(test)]
mod tests;
mod trace;
mod track;

pub use finish::{finish, without_jogs};
pub use fit::fitted;
pub use plan::{GlyphPlan, Kinship};

use crate::draw::Drawing;
use crate::frame::Frame;
use crate::geometry::{Outline, Segment};
use crate::source::{EM, Measures};

/// How far a round or pointed letter may pass a height.
const OVERSHOOT: f64 = 0.022 * EM;

/// An upright outline that is ready to be fitted.
pub struct Draft {
    pub outline: Outline,
    /// For each node of each contour, whether it is smooth.
    smooth: Vec<Vec<bool>>,
    /// From 1 where the parents are the same letter in other proportions, to 0 where they are unlike.
    certainty: f64,
}

/// What a glyph's outline at one λ is made from. All of it is upright.
pub struct Setting<'a> {
    pub parents: &'a [Outline; 2],
    pub measures: &'a [Measures; 2],
    pub advances: [f64; 2],
    pub frame: Frame,
    pub share: f64,

    pub character: Option<char>,
}

impl Setting<'_> {
    fn blended(&self) -> Measures {
        Measures::mix(&self.measures[0], &self.measures[1], self.share)
    }

    fn is_lowercase(&self) -> bool {
        self.character.is_some_and(char::is_lowercase)
    }

    fn probe_spacing(&self) -> f64 {
        1.6 * self.frame.pixel()
    }

    /// Whether the node between two segments is a top or a bottom at one of the alphabet's heights.
    fn is_on_height(&self, before: &Segment, after: &Segment) -> bool {
        let (arriving, leaving, y) = (before.tangent(1.0), after.tangent(0.0), after.curve.p0.y);
        // With the ink on the left, an outline runs left along a top and right along a bottom.
        let heading = [arriving, leaving].iter().find(|tangent| tangent.y.abs() < 0.05).map(|tangent| tangent.x);
        let heading = heading.or((arriving.y * leaving.y < 0.0 && arriving.cross(leaving) > 0.0).then_some(leaving.y));
        let m = self.blended();
        let heights = match heading {
            Some(heading) if heading > 0.0 => [m.baseline, m.descender],
            Some(_) if self.is_lowercase() => [m.x_height, m.ascender],
            Some(_) => [m.cap_height; 2],
            None => return false,
        };
        heights.iter().any(|height| (height - y).abs() < OVERSHOOT)
    }
}

/// The drawing's own edge as an upright outline.
pub fn traced(drawing: &Drawing, setting: &Setting) -> Outline {
    trace::trace(drawing).transformed(setting.frame.to_field(setting.share).inverse())
}

/// Whether the outline has more pieces or counters than either parent, or fewer counters.
pub fn is_broken(outline: &Outline, parents: &[Outline; 2]) -> bool {
    let ((pieces, counters), [a, b]) = (outline.topology(), parents.each_ref().map(Outline::topology));
    pieces == 0 || pieces > a.0.max(b.0) || counters > a.1.max(b.1) || counters < a.1.min(b.1)
}
