//! Takes a letter's proportions from its drawing: first one rising map of x and one of y, which keep stems upright and
//! bars level, and then where each stroke runs and how thick it is. The drawing's edges are too soft to follow.

use kurbo::{Point, Vec2};

use super::placement::Placement;
use crate::anatomy::{OVERSHOOT, Proportions};
use crate::draw::Drawing;
use crate::geometry::{AREA, Field, Knots, LeastSquares, Outline, Probe, SIDE, bilinear, blurred, mix, sloped};

/// Knots across a glyph, and up its body.
const COLUMNS: usize = 7;
const ROWS: usize = 5;
/// The radius in pixels of the blur in each round of matching.
const ROUNDS: [usize; 8] = [3, 3, 2, 2, 2, 1, 1, 1];
/// The weight, against a pixel's difference, that keeps a map from stretching, and from stretching unevenly.
const STIFFNESS: (f64, f64) = (0.015, 0.15);
/// The least and the most that a map may stretch.
const STRETCH: (f64, f64) = (0.55, 1.8);
/// How far beyond a stroke its drawing is looked for, and in what steps, in pixels.
const SEARCH: (f64, f64) = (2.5, 0.5);
/// The radius in pixels over which the drawing's strokes are averaged.
const SMOOTHING: f64 = 5.0;
/// A difference in thickness under this, in pixels, is the model's noise.
const NOISE: f64 = 0.12;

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

/// Where a drawing has each stroke of the draft that has been carried to it, and how thick.
pub struct Strokes {
    /// For each place where the drawing is clear: the stroke's centre, its move, its gain, and the weight of those.
    found: Vec<(Point, Vec2, f64, f64)>,
    radius: f64,
}

impl Strokes {
    /// `probes` are those that look across the strokes of the draft's body.
    pub fn new<'a>(draft: &Outline, probes: impl Iterator<Item = &'a Probe>, drawing: &Drawing) -> Self {
        let images = [&Field::new(&draft.transformed(drawing.to_field)), &drawing.field].map(coverage);
        let pixel = 1.0 / drawing.to_field.determinant().abs().sqrt();
        let compared = probes.map(|probe| {
            let (outward, thicker, clarity) = compare(&images, drawing, probe, pixel);
            (probe.point - probe.normal * probe.depth / 2.0, probe.normal * outward, thicker, clarity * probe.length)
        });
        Self { found: compared.filter(|found| found.3 > 0.0).collect(), radius: SMOOTHING * pixel }
    }

    /// How far outward the edge at a probe moves, and how much thicker its stroke grows. Each is a mean over the strokes
    /// nearby, which keeps the drawing's noise out of the curves.
    pub fn at(&self, probe: &Probe) -> (f64, f64) {
        let centre = probe.point - probe.normal * (probe.depth / 2.0).min(self.radius / 2.0);
        let (mut moved, mut thicker, mut weights) = (0.0, 0.0, self.radius / 4.0);
        // A bell that is nearly the Gaussian of the radius.
        let falloff = 1.0 / (4.6 * self.radius.powi(2));
        for (place, way, gain, weight) in &self.found {
            let weight = weight * (1.0 - place.distance_squared(centre) * falloff).max(0.0).powi(4);
            (moved, thicker, weights) =
                (moved + weight * way.dot(probe.normal), thicker + weight * gain, weights + weight);
        }
        let noise = NOISE * self.radius / SMOOTHING;
        (moved / weights, thicker / weights - (thicker / weights).clamp(-noise, noise))
    }
}

/// How far outward the drawing has the stroke at a probe, how much thicker, and how clearly from 0 to 1.
fn compare(images: &[Vec<f32>; 2], drawing: &Drawing, probe: &Probe, pixel: f64) -> (f64, f64, f64) {
    let (centre, reach) = (probe.point - probe.normal * probe.depth / 2.0, probe.depth / 2.0 / pixel + SEARCH.0);
    let (steps, step) = ((reach / SEARCH.1).ceil() as i32, SEARCH.1 * pixel);
    let [own, drawn] = images.each_ref().map(|image| {
        let ink = |at: i32| {
            f64::from(bilinear(image, SIDE, drawing.to_field * (centre + probe.normal * f64::from(at) * step)))
        };
        let profile: Vec<f64> = (-steps..=steps).map(ink).collect();
        let mass = profile.iter().sum::<f64>() + 1e-6;
        let moment: f64 = profile.iter().zip(-steps..).map(|(ink, at)| ink * f64::from(at)).sum();
        let (peak, edge) = (profile.iter().copied().fold(0.0, f64::max), profile[0].max(profile[profile.len() - 1]));
        (moment / mass * step, mass * step, peak, edge)
    });
    // A clear stroke is as dark as the draft's, and has paper on both sides.
    let clarity =
        (2.0 * drawn.2 / own.2.max(0.1) - 0.8).clamp(0.0, 1.0) * (1.2 - 2.0 * own.3.max(drawn.3)).clamp(0.0, 1.0);
    (drawn.0 - own.0, drawn.1 - own.1, clarity)
}
