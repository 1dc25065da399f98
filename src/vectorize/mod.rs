mod trace;
use crate::{draw::*, frame::*, geometry::*, source::*};
pub struct Setting<'a> {
    pub parents: &'a [Outline; 2],
    pub measures: &'a [Measures; 2],
    pub frame: &'a Frame,
    pub share: f64,
    pub drawing: Option<&'a Drawing>,
}
pub struct GlyphPlan;
impl GlyphPlan {
    pub fn new(_: &[Outline; 2], _: &Frame, _: &Flow, _: Option<usize>) -> Self {
        Self
    }
    pub fn switches(&self) -> bool {
        false
    }
    pub fn outline(&self, s: &Setting, _: usize) -> Outline {
        traced(s)
    }
}
pub fn traced(s: &Setting) -> Outline {
    trace::trace(s.drawing.unwrap()).transformed(s.frame.to_field(s.share).inverse())
}
pub fn finish(o: &Outline) -> Outline {
    o.without_overlaps()
}
pub fn is_doubtful(_: Option<&GlyphPlan>, _: &Outline, _: &[Outline; 2]) -> bool {
    false
}
