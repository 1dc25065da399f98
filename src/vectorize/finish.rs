//! The last touches on a static font's outline, which a variable font's masters must go without.

use kurbo::{CubicBez, ParamCurve, ParamCurveExtrema, Vec2};

use super::strokes::probes;
use super::track::tidied;
use crate::geometry::{Contour, Outline, Segment, unit};

/// A curve needs a node at an extremum that lies this far, in units, beyond both of its ends.
const BULGE: f64 = 2.5;

/// A gap narrower than this, in units, is a sliver; less in a light font.
const SLIT: f64 = 36.0;
/// A step under this, in units and as a share of the weight, is a jog.
const JOG: (f64, f64) = (32.0, 0.16);
/// A piece or a hole that appears where edges cross is a speck if it is under this share of a square stroke.
const SPECK: f64 = 0.6;

/// The outline without overlaps, specks or crumbs, and with nodes at its extrema. Only one that
/// `is_cut` has its slivers filled: any others are a parent's own.
pub fn finish(outline: &Outline, is_cut: bool) -> Outline {
    let mut plain = Outline::from_path(&outline.to_path());
    if is_cut {
        plain.contours.extend(fillers(&plain));
    }
    plain = plain.without_overlaps();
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

/// Patches over the cuts that have opened too little to read as gaps.
fn fillers(outline: &Outline) -> Vec<Contour> {
    let slit = SLIT.min(outline.weight() / 3.5);
    let probes = probes(outline, SLIT);
    let by_segment = probes.chunk_by(|a, b| (a.spot.contour, a.spot.segment) == (b.spot.contour, b.spot.segment));
    let patches = by_segment.filter(|probes| probes.iter().all(|probe| probe.gap < slit)).filter_map(|probes| {
        let segment = outline.contours[probes[0].spot.contour].segments[probes[0].spot.segment];
        let (from, to) = (segment.curve.p0, segment.curve.p3);
        let out = -unit(to - from).turn_90() * 1.5 * slit;
        (segment.length() > 2.0 * slit)
            .then(|| Contour::polygon(&[from + out, to + out, to - out / 4.0, from - out / 4.0]))
    });
    patches.collect()
}

/// The outline without steps in its edges that are too small to read as anything but a flaw: what is
/// left of a spur that only one parent has.
pub fn without_jogs(mut outline: Outline) -> Outline {
    let limit = JOG.0.min(JOG.1 * outline.weight());
    for Contour { segments } in &mut outline.contours {
        for index in (0..segments.len()).rev() {
            let count = segments.len();
            let [far_before, before, after, far_after] =
                [2 * count - 2, count - 1, 1, 2].map(|step| (index + step) % count);
            let (step, heading) = (segments[index].curve.p3 - segments[index].curve.p0, segments[before].tangent(1.0));
            if count < 6
                || segments[index].length() > limit
                || heading.dot(segments[after].tangent(0.0)) < 0.85
                || heading.cross(unit(step)).abs() < 0.5
            {
                continue;
            }
            // The shorter side gives way; a line moves whole, to keep its direction.
            if segments[after].length() < segments[before].length() {
                let CubicBez { p0, p3, .. } = segments[after].curve;
                let end = if segments[after].is_line { p3 - step } else { p3 };
                segments[after] = segments[after].between(p0 - step, end);
                segments[far_after] = segments[far_after].between(end, segments[far_after].curve.p3);
            } else {
                let CubicBez { p0, p3, .. } = segments[before].curve;
                let start = if segments[before].is_line { p0 + step } else { p0 };
                segments[before] = segments[before].between(start, p3 + step);
                segments[far_before] = segments[far_before].between(segments[far_before].curve.p0, start);
            }
            segments.remove(index);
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
    let inner = curve.extrema().into_iter().filter(|_| !segment.is_line).filter(bulges);
    let times: Vec<f64> = [0.0].into_iter().chain(inner).chain([1.0]).collect();
    times.windows(2).map(|pair| Segment { curve: curve.subsegment(pair[0]..pair[1]), ..*segment }).collect()
}
