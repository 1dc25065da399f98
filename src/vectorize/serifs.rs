//! Gives a stroke that only one parent has, such as a serif, the thickness that it should have.
//!
//! Its length is halved by the match. Its thickness would depend on where along the other parent's
//! stem the match happened to put it, and so differ from serif to serif.

use super::Setting;
use super::deform::Deformation;
use super::strokes::{Probe, Spot, probes};
use super::template::Template;
use crate::geometry::{Outline, Segment, mix};

/// A piece that is shorter than this share of its counterpart has shrunk to a point.
const SHRUNK: f64 = 0.12;
/// The weight of a serif's thickness, against 1 for any edge staying where it is.
const THICKNESS: f64 = 30.0;

/// The template at the setting's λ.
pub fn evened(template: &Template, setting: &Setting) -> Outline {
    let outline = template.at(setting.share);
    let mut wanted = Vec::new();
    for (side, end) in template.ends.iter().enumerate().filter(|_| 0.0 < setting.share && setting.share < 1.0) {
        let length = |outline: &Outline, spot: Spot| outline.contours[spot.contour].segments[spot.segment].length();
        let is_own = |spot: Spot| length(&template.ends[1 - side], spot) < SHRUNK * length(end, spot);
        let own = &setting.measures[side];
        // Serifs lighten with the font's thin strokes, and gain only part of what those gain.
        let ratio = setting.blended().bar / own.bar;
        // What has hardly begun to grow needs no thickness yet.
let presence = (2.0 * mix(1.0 - side as f64, side as f64, setting.share)).min(1.0);
let scale = ratio.min(ratio.sqrt());
        for probe in probes(end, setting.probe_spacing() / 2.0).into_iter().filter(|probe| is_own(probe.spot)) {
            if let Some(facing) = probe.facing.filter(|_| probe.depth < 1.25 * own.bar.max(0.6 * own.stem)) {
                let across = (probe.spot.on(&outline) - facing.on(&outline)).dot(probe.normal);
                wanted.push((probe, (probe.depth * scale - across) * presence));
            }
        }
    }
    if wanted.is_empty() {
        return outline;
    }
    let mut deformation = Deformation::new(&outline, &template.smooth, |before: &Segment, after: &Segment| [false, setting.is_on_height(before, after)]);
    let is_wanted = |probe: &Probe| wanted.iter().any(|(own, _)| (own.spot.contour, own.spot.segment) == (probe.spot.contour, probe.spot.segment));
    let probes = probes(&outline, setting.probe_spacing());
for probe in probes.iter().filter(|probe| !is_wanted(probe)) {
        deformation.push(probe, 0.0, 10.0);
    }
    wanted.iter().for_each(|(probe, gain)| deformation.thicken(probe, *gain, THICKNESS));
    deformation.solve(&probes)
}
