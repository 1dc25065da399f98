//! The last touches on a static font's outline, which a variable font's masters must go without.

use kurbo::{CubicBez, ParamCurve, ParamCurveExtrema, Vec2};

use super::track::tidied;
use crate::geometry::{Contour, Outline, Segment};

/// A curve needs a node at an extremum that lies this far, in units, beyond both of its ends.
const BULGE: f64 = 2.5;

/// The outline without overlaps or crumbs, and with nodes at its extrema.
pub fn finish(outline: &Outline) -> Outline {
    let plain = Outline::from_path(&outline.to_path()).without_overlaps();
    let contours = plain.contours.iter().map(|contour| Contour { segments: tidied(contour).segments.iter().flat_map(at_extrema).collect() });
    Outline { contours: contours.collect() }
}

fn at_extrema(segment: &Segment) -> Vec<Segment> {
    let curve: CubicBez = segment.curve;
    let bulges = |t: &f64| {
        let Vec2 { x, y } = segment.tangent(*t);
        let beyond = |end: kurbo::Point| if x.abs() > y.abs() { curve.eval(*t).y - end.y } else { curve.eval(*t).x - end.x }.abs();
        beyond(curve.p0).min(beyond(curve.p3)) > BULGE
    };
    let inner = curve.extrema().into_iter().filter(|_| !segment.is_line).filter(bulges);
    let times: Vec<f64> = [0.0].into_iter().chain(inner).chain([1.0]).collect();
    times.windows(2).map(|pair| Segment { curve: curve.subsegment(pair[0]..pair[1]), ..*segment }).collect()
}
