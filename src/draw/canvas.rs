//! The frame in which the models see a font: one cap height and one baseline for every glyph, so
//! that weight and width mean the same in every letter.

use kurbo::Affine;

use crate::geometry::Outline;
use crate::geometry::{Field, SIDE};
use crate::source::Measures;

/// Pixels from the baseline to the top of a capital.
const CAPITAL: f64 = 36.0;
/// Pixels from the top of a field to the baseline, which leaves half a capital for tails.
const BASELINE: f64 = 45.0;

/// Takes upright units to pixels, whose y runs down, with `centre` in the middle column.
pub fn to_canvas(measures: &Measures, centre: f64) -> Affine {
    let scale = CAPITAL / (measures.cap_height - measures.baseline).max(1.0);
    Affine::translate((-centre, -measures.baseline))
        .then_scale_non_uniform(scale, -scale)
        .then_translate((SIDE as f64 / 2.0, BASELINE).into())
}

/// The field of an upright glyph of a font with these measures.
pub fn on_canvas(outline: &Outline, measures: &Measures) -> Field {
    Field::new(&outline.transformed(to_canvas(measures, outline.bounds().center().x)))
}
