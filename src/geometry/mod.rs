//! Closed cubic outlines and what can be measured on them. Knows nothing of fonts.

mod deform;
mod edges;
mod field;
mod fitting;
mod knots;
mod least_squares;
mod outline;
mod overlap;
mod polygon;
mod spline;
mod strokes;
#[cfg(test)]
mod tests;
mod trace;
mod track;

pub use deform::Deformation;
pub use field::{AREA, Field, REACH, SIDE, bilinear, blurred, sloped};
pub use fitting::fit_cubic;
pub use knots::Knots;
pub use least_squares::LeastSquares;
pub use outline::{Contour, Outline, Segment};
pub use polygon::Polygons;
pub use spline::{Spline, redraw, smooth_join};
pub use strokes::{Probe, Spot, narrows, probes, probes_where};
pub use trace::trace;
pub use track::{Feature, Knot, Track, tidied};

use kurbo::{Affine, Rect, Vec2};

/// The direction of `v`, or zero where it has none.
pub fn unit(v: Vec2) -> Vec2 {
    let length = v.length();
    if length > 1e-9 { v * length.recip() } else { Vec2::ZERO }
}

/// The signed angle from `from` to `to` in radians; a left turn is positive.
pub fn turn(from: Vec2, to: Vec2) -> f64 {
    // Single precision is twice as quick, and far finer than any angle that matters.
    (from.cross(to) as f32).atan2(from.dot(to) as f32).into()
}

/// `share` of `a` and the rest of `b`: the one meaning that λ has everywhere.
pub fn mix(a: f64, b: f64, share: f64) -> f64 {
    b + (a - b) * share
}

/// `share` of the first box and the rest of the second.
pub fn mix_boxes([a, b]: [Rect; 2], share: f64) -> Rect {
    Rect::new(mix(a.x0, b.x0, share), mix(a.y0, b.y0, share), mix(a.x1, b.x1, share), mix(a.y1, b.y1, share))
}

/// The scaling and shift that lays one box on another.
pub fn onto(from: Rect, to: Rect) -> Affine {
    Affine::translate(-from.center().to_vec2())
        .then_scale_non_uniform(to.width() / from.width().max(1e-6), to.height() / from.height().max(1e-6))
        .then_translate(to.center().to_vec2())
}

/// The value below which `fraction` of the weight lies, of `(value, weight)` pairs.
pub fn quantile(values: impl IntoIterator<Item = (f64, f64)>, fraction: f64) -> Option<f64> {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut left = fraction * values.iter().map(|v| v.1).sum::<f64>();
    let found = values.iter().find(|(_, weight)| {
        left -= weight;
        left < 0.0
    });
    found.or(values.last()).map(|v| v.0)
}
