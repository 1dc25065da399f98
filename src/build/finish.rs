//! The last touches on a static font's outline, which a variable font's masters must go without.

use kurbo::{CubicBez, ParamCurve, Vec2};

use crate::geometry::{Contour, Outline, Segment, tidied};

/// A curve needs a node at an extremum that lies this far, in units, beyond both of its ends.
const BULGE: f64 = 2.5;
/// A bend is tight if its radius is under this, in units; and then its ends are eased to this share of its curvature.
const TIGHT: f64 = 100.0;
const EASED: f64 = 0.7;
/// The most that its handles reach toward their crossing, and where that eases an end.
const TENSION: (f64, f64) = (0.62, 0.8);
/// A piece or a hole that appears where edges cross is a speck if it is under this share of a square stroke.
const SPECK: f64 = 0.6;

/// The outline without overlaps, specks or crumbs, and with nodes at its extrema.
pub fn finish(outline: &Outline) -> Outline {
    let mut plain = Outline::from_path(&outline.to_path()).without_overlaps();
    let smallest = |sign: f64| {
        outline
            .contours
            .iter()
            .map(|contour| sign * contour.area())
            .filter(|area| *area > 0.0)
            .fold(f64::INFINITY, f64::min)
    };
    let limits = [1.0, -1.0].map(|sign| (SPECK * outline.weight().powi(2)).min(smallest(sign) / 2.0));
    plain.contours.retain(|contour| contour.area() > limits[0] || -contour.area() > limits[1]);
    let contours = plain.contours.iter().map(|contour| {
        let mut segments: Vec<_> = tidied(contour).segments.iter().flat_map(at_extrema).collect();
        segments.shrink_to_fit();
        Contour { segments }
    });
    Outline { contours: contours.collect() }
}

/// The outline with each tight bend easing into the edges beside it. A bend that is shrunk unevenly curves most at one
/// end, and the jump from there to a straight edge reads as a corner.
pub fn eased(mut outline: Outline) -> Outline {
    for contour in &mut outline.contours {
        let curvature = |segment: &Segment| segment.bend().abs() / segment.length().max(1e-9);
        let each: Vec<f64> = contour.segments.iter().map(curvature).collect();
        for (at, segment) in contour.segments.iter_mut().enumerate() {
            let CubicBez { p0, p1, p2, p3 } = segment.curve;
            let (start, end) = (segment.tangent(0.0), segment.tangent(1.0));
            let legs = [segment.chord().cross(end), start.cross(segment.chord())].map(|leg| leg / start.cross(end));
            if segment.is_line || !legs.iter().all(|leg| (1.0..segment.length()).contains(leg)) {
                continue;
            }
            let beside = [each[(at + each.len() - 1) % each.len()], each[(at + 1) % each.len()]];
            let mut handles = [p0.distance(p1), p2.distance(p3)];
            for side in [0, 1, 0, 1] {
                // The curvature at an end is two thirds of the far handle's height over its tangent, by its own squared.
                let height = (legs[1 - side] - handles[1 - side]).max(0.0) * start.cross(end).abs();
                let needed = (2.0 / 3.0 * height / (EASED * each[at]).max(beside[side]).max(1.0 / TIGHT)).sqrt();
                handles[side] = handles[side]
                    .min(if each[at] * TIGHT > 1.0 { TENSION.0 * legs[side] } else { f64::INFINITY })
                    .max(needed.min(TENSION.1 * legs[side]));
            }
            segment.curve = CubicBez::new(p0, p0 + start * handles[0], p3 - end * handles[1], p3);
        }
    }
    outline
}

fn at_extrema(segment: &Segment) -> Vec<Segment> {
    let curve: CubicBez = segment.curve;
    let bulges = |t: &f64| {
        let Vec2 { x, y } = segment.tangent(*t);
        let beyond = |end: kurbo::Point| {
            if x.abs() > y.abs() { curve.eval(*t).y - end.y } else { curve.eval(*t).x - end.x }.abs()
        };
        beyond(curve.p0).min(beyond(curve.p3)) > BULGE
    };
    let inner = segment.extrema().filter(bulges);
    let times: Vec<f64> = [0.0].into_iter().chain(inner).chain([1.0]).collect();
    times.windows(2).map(|pair| Segment { curve: curve.subsegment(pair[0]..pair[1]), ..*segment }).collect()
}
