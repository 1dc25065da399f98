//! Puts both parents' glyphs in one frame that does not depend on λ.
//!
//! Everything here is *upright*: a parent's slant is taken out first and the blend's is put back
//! last, so the models and the matching never have to account for it.

use kurbo::{Affine, Point, Rect, Size};

use crate::geometry::{Outline, SIDE, mix_boxes};

/// Pixels that the longer side of the ink box fills.
const FILL: f64 = 52.0;
/// The most that one parent is stretched toward the other; a sans I would grow a fat stem.
const MAX_STRETCH: f64 = 1.3;

/// The ink boxes of a glyph's two parents, and the field onto which both are laid.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    boxes: [Rect; 2],
}

impl Frame {
    pub fn new(parents: [&Outline; 2]) -> Self {
        let boxes = parents.map(Outline::bounds);
        let least = boxes[0].size().max(boxes[1].size()) / MAX_STRETCH;
        // Letters share their heights, so only marks and dashes need protecting from a tall stretch.
        let least = Size::new(least.width, least.height / MAX_STRETCH).max(Size::new(1.0, 1.0));
        Self { boxes: boxes.map(|ink| Rect::from_center_size(ink.center(), ink.size().max(least))) }
    }

    /// The box of the blend that has `share` of the first parent.
    pub fn bounds(&self, share: f64) -> Rect {
        mix_boxes(self.boxes, share)
    }

    /// Units to a pixel, half-way.
    pub fn pixel(&self) -> f64 {
        self.bounds(0.5).size().max_side() / FILL
    }

    /// Takes the blend at `share` from units to pixels, whose y runs down.
    pub fn to_field(self, share: f64) -> Affine {
        let (from, to) = (self.bounds(share), self.bounds(0.5).size() / self.pixel());
        let centre = Point::new(SIDE as f64 / 2.0, SIDE as f64 / 2.0);
        Affine::translate(-from.center().to_vec2())
            .then_scale_non_uniform(to.width / from.width(), -to.height / from.height())
            .then_translate(centre.to_vec2())
    }

    /// Both parents in pixels.
    pub fn place(&self, [a, b]: [&Outline; 2]) -> [Outline; 2] {
        [a.transformed(self.to_field(1.0)), b.transformed(self.to_field(0.0))]
    }
}
