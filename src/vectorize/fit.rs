//! Moves a template to the drawing: the drawing says where the strokes go, the parents how thick they are.

use kurbo::Affine;

use super::deform::Deformation;
use super::strokes::{Probe, probes};
use super::{Draft, Setting};
use crate::draw::Drawing;
use crate::geometry::{Outline, Segment};

/// How far the drawing's edge is looked for, and in what steps, in pixels.
const SEARCH: f64 = 6.0;
const STEP: f64 = 0.5;
/// Differences under this, in pixels, are the model's noise.
const NOISE: f64 = 0.15;
/// The share of its say that the drawing loses where the parents' outlines matched with no strain.
const CERTAIN: f64 = 0.8;
/// The difference, in pixels, at which an edge of the drawing counts half, as it may be another stroke's.
const OUTLIER: f64 = 4.0;
/// The weight with which a stroke keeps its thickness, against 1 for following the drawing.
const THICKNESS: f64 = 3.0;
/// The same for a straight stem or bar, which must match the others in the font.
const STEM: f64 = 2000.0;

pub fn fitted(Draft { outline, smooth, certainty }: &Draft, drawing: &Drawing, setting: &Setting) -> Outline {
    let (to_field, pixel, bounds) = (setting.frame.to_field(setting.share), setting.frame.pixel(), outline.bounds());
    // The heights are the alphabet's, and the ink box sets the side bearings.
    let is_held = |before: &Segment, after: &Segment| {
        let node = after.curve.p0;
        let touches = |at: f64, low: f64, high: f64| (at - low).min(high - at) < 1.0;
        [
            touches(node.x, bounds.x0, bounds.x1),
            touches(node.y, bounds.y0, bounds.y1) || setting.is_on_height(before, after),
        ]
    };
    let mut deformation = Deformation::new(outline, smooth, is_held);
    let outline_weight = outline.weight();
    let say = 4.0 * setting.share * (1.0 - setting.share) * (1.0 - CERTAIN * certainty);
    let probes = probes(outline, setting.probe_spacing());
    for &probe in &probes {
        match offset(&probe, drawing, to_field, pixel) {
            Some(found) => {
                let clear = found.signum() * (found.abs() - NOISE).max(0.0);
                deformation.push(&probe, say * clear * pixel, 1.0 / (1.0 + (found / OUTLIER).powi(2)));
            }
            None => deformation.push(&probe, 0.0, 0.3),
        }
        if probe.is_stroke(setting.blended().stem.max(outline_weight)) {
            let is_line = |spot: super::strokes::Spot| outline.contours[spot.contour].segments[spot.segment].is_line;
            deformation.thicken(
                &probe,
                0.0,
                if is_line(probe.spot) && probe.facing.is_some_and(is_line) { STEM } else { THICKNESS },
            );
        }
    }
    deformation.solve(&probes)
}

/// How far out along the normal, in pixels, the nearest edge of the drawing that faces the same way lies.
fn offset(probe: &Probe, drawing: &Drawing, to_field: Affine, pixel: f64) -> Option<f64> {
    let ink =
        |out: f64| f64::from(drawing.field.at(to_field * (probe.point + probe.normal * (out + drawing.inset) * pixel)));
    let outward = if ink(0.0) > 0.0 { 1.0 } else { -1.0 };
    let mut steps = (0..(SEARCH / STEP) as u32).map(|step| f64::from(step) * STEP * outward);
    steps.find_map(|near| {
        let (here, next) = (ink(near), ink(near + STEP * outward));
        (next * outward <= 0.0).then(|| near + STEP * outward * here / (here - next + 1e-12))
    })
}
