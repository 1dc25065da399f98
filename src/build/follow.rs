//! Takes a letter's proportions from its drawing: first one rising map of x and one of y, which keep stems upright and
//! bars level, and then where each stroke runs and how thick it is. The drawing's edges are too soft to follow.

use kurbo::{Point, Vec2};

use super::placement::Placement;
use crate::anatomy::{OVERSHOOT, Proportions};
use crate::draw::Drawing;
use crate::geometry::{AREA, Field, Knots, LeastSquares, Outline, Probe, SIDE, bilinear, blurred, mix};

/// Knots across a glyph, and up its body.
const COLUMNS: usize = 7;
const ROWS: usize = 5;
/// The radius in pixels of the blur in each round of matching.
const ROUNDS: [usize; 8] = [3, 3, 2, 2, 2, 1, 1, 1];
/// The weight, against a pixel's difference, that keeps a map from stretching, and from stretching unevenly.
const STIFFNESS: (f64, f64) = (0.01, 0.06);
/// The least and the most that a map may stretch.
const STRETCH: (f64, f64) = (0.55, 1.8);
/// How far beyond a stroke its drawing is looked for, and in what steps, in pixels.
const SEARCH: (f64, f64) = (2.5, 0.5);
/// A difference in thickness under this, in pixels, is the model's noise.
const NOISE: f64 = 0.25;

/// The share of a pixel that is ink.
fn coverage(field: &Field) -> Vec<f32> {
    field.ink().map(|ink| (ink + 1.0) / 2.0).collect()
}

/// The maps that carry a draft to its drawing, as far as the drawing has a `say`. Heights stay the font's.
pub fn placement(draft: &Outline, drawing: &Drawing, to: &Proportions, is_lowercase: bool, say: f64) -> Placement {
    let (bounds, (baseline, top), m) = (draft.bounds(), (to.measures.baseline, to.top(is_lowercase)), &to.measures);
    let spread =
        |from: f64, to: f64, count: usize| (0..count).map(move |at| mix(to, from, at as f64 / (count - 1) as f64));
    let mut rows: Vec<f64> = spread(bounds.y0.max(baseline), bounds.y1.min(top), ROWS).collect();
    rows.extend([bounds.y0, bounds.y1].into_iter().filter(|y| !(baseline - OVERSHOOT..top + OVERSHOOT).contains(y)));
    rows.sort_by(|a, b| b.total_cmp(a));
    let is_held = |y: f64| {
        [m.descender, baseline, top]
            .iter()
            .chain(is_lowercase.then_some(&m.ascender))
            .any(|height| (height - y).abs() < OVERSHOOT)
    };
    let units = [spread(bounds.x0, bounds.x1, COLUMNS).collect(), rows];
    let pixels = [0, 1].map(|axis| {
        units[axis].iter().map(|at| coordinate(drawing.to_field * Point::new(*at, *at), axis)).collect::<Vec<f64>>()
    });

    let (own, drawn) = (coverage(&Field::new(&draft.transformed(drawing.to_field))), coverage(&drawing.field));
    let mut shifts = vec![0.0; COLUMNS + pixels[1].len()];
    let mut images = (usize::MAX, Vec::new(), Vec::new());
    for radius in ROUNDS {
        if images.0 != radius {
            images = (radius, blurred(&own, radius), blurred(&drawn, radius));
        }
        let mut equations = LeastSquares::new(shifts.len(), 1e-3);
        // The draft's pixels are carried to the drawing, so each keeps its two knots on each axis.
        let between = |axis: usize, at: f64| {
            let knots = &pixels[axis];
            let next = knots.partition_point(|knot| *knot < at).clamp(1, knots.len() - 1);
            let part = ((at - knots[next - 1]) / (knots[next] - knots[next - 1]).max(1e-6)).clamp(0.0, 1.0);
            [(axis * COLUMNS + next - 1, 1.0 - part), (axis * COLUMNS + next, part)]
        };
        for pixel in (0..AREA).filter(|pixel| (pixel + pixel / SIDE).is_multiple_of(2) && images.1[*pixel] > 0.01) {
            let point = Point::new((pixel % SIDE) as f64 + 0.5, (pixel / SIDE) as f64 + 0.5);
            let [x, y] = [between(0, point.x), between(1, point.y)];
            let [dx, dy] = [x, y].map(|terms| terms.iter().map(|(knot, part)| part * shifts[*knot]).sum::<f64>());
            let ink = |u: f64, v: f64| f64::from(bilinear(&images.2, SIDE, point + Vec2::new(dx + u, dy + v)));
            let slope = Vec2::new(ink(0.5, 0.0) - ink(-0.5, 0.0), ink(0.0, 0.5) - ink(0.0, -0.5));
            let terms = [(x[0], slope.x), (x[1], slope.x), (y[0], slope.y), (y[1], slope.y)]
                .map(|((knot, part), slope)| (knot, part * slope));
            equations.add(&terms, f64::from(images.1[pixel]) - ink(0.0, 0.0) + slope.dot(Vec2::new(dx, dy)), 1.0);
        }
        for (first, count) in [(0, COLUMNS), (COLUMNS, pixels[1].len())] {
            for knot in first + 1..first + count {
                equations.add(&[(knot - 1, -1.0), (knot, 1.0)], 0.0, STIFFNESS.0);
                if knot > first + 1 {
                    equations.add(&[(knot - 2, 1.0), (knot - 1, -2.0), (knot, 1.0)], 0.0, STIFFNESS.1);
                }
            }
        }
        for (knot, _) in (COLUMNS..).zip(&units[1]).filter(|(_, y)| is_held(**y)) {
            equations.add(&[(knot, 1.0)], 0.0, 1e9);
        }
        shifts = equations.solve();
    }
    let [x, y] = [0, 1].map(|axis| {
        let scale = coordinate(drawing.to_field * Point::new(1.0, 1.0), axis)
            - coordinate(drawing.to_field * Point::ZERO, axis);
        let mut pairs: Vec<(f64, f64)> = units[axis]
            .iter()
            .zip(&shifts[axis * COLUMNS..])
            .map(|(at, shift)| (*at, at + say * shift / scale))
            .collect();
        for at in (1..pairs.len()).filter(|at| axis == 0 || !is_held(units[1][*at])) {
            let (before, own) = (pairs[at - 1], pairs[at].0 - pairs[at - 1].0);
            pairs[at].1 = before.1 + own * ((pairs[at].1 - before.1) / own).clamp(STRETCH.0, STRETCH.1);
        }
        pairs.sort_by_key(|pair| axis == 0 || !is_held(pair.0));
        Knots::new(pairs.into_iter().filter(|pair| pair.1.is_finite()), 1.0)
    });
    Placement { x, y }
}

fn coordinate(point: Point, axis: usize) -> f64 {
    [point.x, point.y][axis]
}

/// A drawing beside the draft that has been carried to it.
pub struct Strokes<'a> {
    drawing: &'a Drawing,
    images: [Vec<f32>; 2],
}

impl<'a> Strokes<'a> {
    pub fn new(draft: &Outline, drawing: &'a Drawing) -> Self {
        Self { drawing, images: [&Field::new(&draft.transformed(drawing.to_field)), &drawing.field].map(coverage) }
    }

    /// How far outward the drawing has the stroke at a probe, and how much thicker, if it shows that stroke clearly.
    pub fn compare(&self, probe: &Probe) -> Option<(f64, f64)> {
        let pixel = 1.0 / self.drawing.to_field.determinant().abs().sqrt();
        let (centre, reach) = (probe.point - probe.normal * probe.depth / 2.0, probe.depth / 2.0 / pixel + SEARCH.0);
        let steps = (reach / SEARCH.1).ceil() as i32;
        let [own, drawn] = self.images.each_ref().map(|image| {
            let ink = |step: i32| {
                f64::from(bilinear(
                    image,
                    SIDE,
                    self.drawing.to_field * (centre + probe.normal * f64::from(step) * SEARCH.1 * pixel),
                ))
            };
            let (mass, moment) = (-steps..=steps)
                .map(|step| (ink(step), f64::from(step)))
                .fold((1e-6, 0.0), |sum, (ink, at)| (sum.0 + ink, sum.1 + ink * at));
            let peak = (-steps..=steps).map(ink).fold(0.0, f64::max);
            (mass * SEARCH.1, moment / mass * SEARCH.1, peak, ink(-steps).max(ink(steps)))
        });
        let clarity =
            (2.0 * drawn.2 / own.2.max(0.1) - 0.8).clamp(0.0, 1.0) * (1.2 - 2.0 * own.3.max(drawn.3)).clamp(0.0, 1.0);
        let thicker = drawn.0 - own.0;
        (clarity > 0.0).then(|| {
            (clarity * pixel * (drawn.1 - own.1), clarity * pixel * thicker.signum() * (thicker.abs() - NOISE).max(0.0))
        })
    }
}
