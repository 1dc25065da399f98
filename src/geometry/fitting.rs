//! One cubic through a run of points, with given end tangents.

use kurbo::{CubicBez, ParamCurve, ParamCurveDeriv, Point, Vec2};

/// Rounds of solving for the handles and moving each point's parameter to its foot on the curve.
const ROUNDS: usize = 5;
/// They end early when no handle moves by this share of the run's length.
const SETTLED: f64 = 0.003;

/// The cubic from the first point to the last that leaves along `start` and arrives along `end`,
/// and its largest distance from a point.
///
/// The handles' lengths are found by least squares along the curve's normals, which converges in
/// a few rounds where Schneider's point-to-point form needs dozens. `points` must not be empty.
pub fn fit_cubic(points: &[Point], start: Vec2, end: Vec2) -> (CubicBez, f64) {
    let (first, last) = (points[0], points[points.len() - 1]);
    let mut length = 0.0;
    let mut along: Vec<f64> = points
        .windows(2)
        .map(|pair| {
            length += pair[0].distance(pair[1]);
            length
        })
        .collect();
    along.iter_mut().for_each(|t| *t /= f64::max(length, 1e-9));
    let with = |[a, b]: [f64; 2]| CubicBez::new(first, first + a * start, last - b * end, last);
    // Handles of a third of the length are the prior, and decide wherever the run is nearly straight.
    let (prior, pull) = (length / 3.0, 2e-5 * points.len() as f64);
    let mut curve = with([prior; 2]);
    let mut error = 0.0;
    for round in 0..=ROUNDS {
        let (derivative, bare) = (curve.deriv(), with([0.0; 2]));
        let (mut aa, mut ab, mut bb, mut ay, mut by) = (pull, 0.0, pull, pull * prior, pull * prior);
        error = 0.0;
        for (point, t) in points[1..].iter().zip(&mut along) {
            let speed = derivative.eval(*t).to_vec2();
            *t = (*t + (*point - curve.eval(*t)).dot(speed) / speed.length_squared().max(1e-9)).clamp(0.0, 1.0);
            error = f64::max(error, point.distance_squared(curve.eval(*t)));
            let (normal, s) = (super::unit(derivative.eval(*t).to_vec2()).turn_90(), 1.0 - *t);
            let (a, b) = (3.0 * s * s * *t * normal.dot(start), -3.0 * s * *t * *t * normal.dot(end));
            let y = normal.dot(*point - bare.eval(*t));
            (aa, ab, bb, ay, by) = (aa + a * a, ab + a * b, bb + b * b, ay + a * y, by + b * y);
        }
        let determinant = aa * bb - ab * ab;
        let handles = [ay * bb - by * ab, by * aa - ay * ab];
        let next = with(handles.map(|handle| (handle / determinant).clamp(0.08 * length, 0.7 * length)));
        if round == ROUNDS || next.p1.distance(curve.p1).max(next.p2.distance(curve.p2)) < SETTLED * length {
            break;
        }
        curve = next;
    }
    (curve, error.sqrt())
}
