//! From a drawing to curves: the drawing decides the shape, and the parents supply the curves.

mod deform;
mod finish;
mod fit;
mod matching;
mod plan;
mod restyle;
mod strokes;
mod template;
mod trace;
mod track;

pub use finish::finish;
pub use plan::GlyphPlan;

use crate::draw::Drawing;
use crate::frame::Frame;
use crate::geometry::{Outline, Segment};
use crate::source::{EM, Measures};
use strokes::Probe;

/// How far a round or pointed letter may pass a height.
const OVERSHOOT: f64 = 0.022 * EM;

/// What a glyph's outline at one λ is made from. All of it is upright.
pub struct Setting<'a> {
    pub parents: &'a [Outline; 2],
    pub measures: &'a [Measures; 2],
    pub frame: &'a Frame,
    pub share: f64,
    pub drawing: Option<&'a Drawing>,
    pub is_letter: bool,
    pub is_lowercase: bool,
}

impl Setting<'_> {
    fn blended(&self) -> Measures {
        Measures::mix(&self.measures[0], &self.measures[1], self.share)
    }

    fn probe_spacing(&self) -> f64 {
        1.6 * self.frame.pixel()
    }

    /// Whether a probe looks across a stroke, and not along one from its end.
    fn is_stroke(&self, probe: &Probe) -> bool {
        let thickest = self.measures.iter().map(|m| m.stem.max(m.bar)).fold(0.0, f64::max);
        probe.facing.is_some() && probe.depth < 1.7 * thickest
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
            Some(_) if self.is_lowercase => [m.x_height, m.ascender],
            Some(_) => [m.cap_height; 2],
            None => return false,
        };
        heights.iter().any(|height| (height - y).abs() < OVERSHOOT)
    }
}

/// The drawing's own edge as an upright outline.
pub fn traced(setting: &Setting) -> Outline {
    let pixels = setting.drawing.map(trace::trace).unwrap_or_default();
    pixels.transformed(setting.frame.to_field(setting.share).inverse())
}

/// Whether the outline has more pieces or counters than either parent, or fewer counters.
pub fn is_broken(outline: &Outline, parents: &[Outline; 2]) -> bool {
    let ((pieces, counters), [a, b]) = (outline.topology(), parents.each_ref().map(Outline::topology));
    pieces == 0 || pieces > a.0.max(b.0) || counters > a.1.max(b.1) || counters < a.1.min(b.1)
}
