//! Takes a letter's proportions from its drawing: one rising map of x and one of y, which keep stems upright and bars
//! level.

use kurbo::{Point, Vec2};

use super::placement::Placement;
use crate::anatomy::{OVERSHOOT, Proportions};
use crate::draw::Drawing;
use crate::geometry::{AREA, Field, Knots, LeastSquares, Outline, SIDE, blurred, mix, sloped};

/// Knots across a glyph, and up its body.
const COLUMNS: usize = 7;
const ROWS: usize = 5;
/// The radius in pixels of the blur in each round of matching.
const ROUNDS: [usize; 8] = [3, 3, 2, 2, 2, 1, 1, 1];
/// The weight, against a pixel's difference, that keeps a map from stretching, and from stretching unevenly.
const STIFFNESS: (f64, f64) = (0.015, 0.15);
/// The least and the most that a map may stretch.
const STRETCH: (f64, f64) = (0.55, 1.8);

/// The share of a pixel that is ink.
fn coverage(field: &Field) -> Vec<f32> {
    field.ink().map(|ink| (ink + 1.0) / 2.0).collect()
}

/// The maps that carry a draft to its drawing. Heights stay the font's.
pub fn placement(draft: &Outline, drawing: &Drawing, to: &Proportions, is_lowercase: bool) -> Placement {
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
    // The draft's pixels are carried to the drawing, so each keeps its two knots on each axis.
    let between: [[_; SIDE]; 2] = [0, 1].map(|axis| {
        std::array::from_fn(|pixel| {
            let (knots, at) = (&pixels[axis], pixel as f64 + 0.5);
            let next = knots.partition_point(|knot| *knot < at).clamp(1, knots.len() - 1);
            let part = ((at - knots[next - 1]) / (knots[next] - knots[next - 1]).max(1e-6)).clamp(0.0, 1.0);
            [(axis * COLUMNS + next - 1, 1.0 - part), (axis * COLUMNS + next, part)]
        })
    });
    let mut images = (usize::MAX, Vec::new(), Vec::new());
    for radius in ROUNDS {
        if images.0 != radius {
            images = (radius, blurred(&own, radius), blurred(&drawn, radius));
        }
        let mut equations = LeastSquares::new(shifts.len(), 1e-3);
        for pixel in (0..AREA).filter(|pixel| (pixel + pixel / SIDE).is_multiple_of(2) && images.1[*pixel] > 0.01) {
            let point = Point::new((pixel % SIDE) as f64 + 0.5, (pixel / SIDE) as f64 + 0.5);
            let [x, y] = [between[0][pixel % SIDE], between[1][pixel / SIDE]];
            let [dx, dy] = [x, y].map(|terms| terms.iter().map(|(knot, part)| part * shifts[*knot]).sum::<f64>());
            let (ink, slope) = sloped(&images.2, SIDE, point + Vec2::new(dx, dy));
            let terms = [(x[0], slope.x), (x[1], slope.x), (y[0], slope.y), (y[1], slope.y)]
                .map(|((knot, part), slope)| (knot, part * slope));
            equations.add(&terms, f64::from(images.1[pixel] - ink) + slope.dot(Vec2::new(dx, dy)), 1.0);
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
        let mut pairs: Vec<(f64, f64)> =
            units[axis].iter().zip(&shifts[axis * COLUMNS..]).map(|(at, shift)| (*at, at + shift / scale)).collect();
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
