//! The one solve: like segments are interpolated, and the lead's own are moved to the blend's heights and weights and
//! toward whatever guides them.

use kurbo::{Point, Vec2};

use super::pen::Pen;
use super::placement::{Placement, roomy};
use crate::anatomy::Proportions;
use crate::correspond::{Counterpart, GUIDED, Template};
use crate::geometry::{self, Deformation, Outline, Probe, Spline, Spot, narrows, quantile};

/// Weights for each unit of edge: of an interpolated edge staying, and of a limb lying where it was placed.
const STAYING: f64 = 30.0;
const LIMB: f64 = 0.01;
/// The weight of a stroke's thickness, and of a straight one's, which must match the others in the font.
const THICKNESS: f64 = 6.0;
pub const STRAIGHT_THICKNESS: f64 = 300.0;
/// How much a guide counts along its edge, against across it.
const SLIDING: f64 = 0.25;
/// The most of a gap that its two sides may fill, and of a stroke that they may take.
const MAX_FILL: f64 = 0.6;
const MAX_WEAR: f64 = 0.85;
/// Necks and gaps are watched that are narrower than this, in units.
pub const NARROW: f64 = 160.0;
/// Probes along a capital's height.
const PROBES: f64 = 26.0;

/// What a glyph is moved from and to.
pub struct Change<'a> {
    pub from: &'a Proportions,
    pub to: &'a Proportions,
    pub is_lowercase: bool,
    pub placement: Placement,
}

/// What the stroke at a probe is to gain, beyond the font's change of weight.
pub type Thicker<'a> = &'a dyn Fn(&Probe) -> f64;

pub fn probes(outline: &Outline, font: &Proportions) -> Vec<Probe> {
    geometry::probes(outline, (font.measures.cap_height - font.measures.baseline).max(PROBES) / PROBES)
}

impl Change<'_> {
    /// The body that has `share` of the lead where the template has a counterpart.
    pub fn solve(&self, template: &Template, share: f64, thicker: Thicker) -> Spline {
        let (own, from, to) =
            (&template.own.outline, self.from.case(self.is_lowercase), self.to.case(self.is_lowercase));
        let (placed, dots) = self.placement.apply(own, from.stem, to.stem / from.stem);
        let mut rest = Spline { outline: placed.clone(), smooth: template.own.smooth.clone() };
        let counterparts = template.counterparts.iter().flatten().zip(own.segments());
        for (segment, (counterpart, own)) in
            rest.outline.contours.iter_mut().flat_map(|c| &mut c.segments).zip(counterparts)
        {
            if let Counterpart::Like(other) = counterpart {
                *segment = own.mix(other, share);
            }
        }
        if template.is_all_like() {
            return rest.smoothed();
        }
        let guides = |spot: Spot| match template.counterparts[spot.contour][spot.segment] {
            Counterpart::Like(_) => None,
            Counterpart::Unlike(guides) => Some(guides),
        };
        let trust = |spot: Spot| guides(spot).map_or(1.0, |guides| guides[((3.0 * spot.t) as usize).min(2)].1);
        let is_alone = template
            .counterparts
            .iter()
            .flatten()
            .all(|c| matches!(c, Counterpart::Unlike(guides) if guides[1].1 == 0.0));
        let is_free =
            |contour: usize, segment: usize| !(template.is_like(contour, segment) || is_alone && dots[contour]);
        let mut deformation = Deformation::new(&rest, is_free);

        let probes = probes(own, self.from);
        let pen = Pen::new(from, to, own, &probes);
        let gain = |probe: &Probe| {
            (pen.gain(probe) + (1.0 - share) * pen.evening(probe) + thicker(probe)).max(-MAX_WEAR * probe.depth)
        };
        let wanted: Vec<f64> = probes.iter().map(gain).collect();
        let gains: Vec<f64> = probes.iter().zip(&wanted).map(|(probe, gain)| gain.min(MAX_FILL * probe.gap)).collect();
        let pushes = self.pushes(&placed, &probes, &gains, from.stem.max(from.bar));
        for (at, probe) in probes.iter().enumerate() {
            let (spot, normal) = (probe.spot, probe.spot.normal(&rest.outline));
            if !is_free(spot.contour, spot.segment) {
                deformation.pull(spot, normal, spot.on(&rest.outline), STAYING * probe.length);
                continue;
            }
            let target = spot.on(&placed) + normal * pushes[at];
            deformation.pull(spot, normal, target, if is_alone { 1.0 } else { LIMB } * probe.length);
            if let Some(facing) = probe.facing.filter(|_| pen.crosses(probe)) {
                let doubt = 1.0 - trust(spot).min(trust(facing)).powf(0.1);
                let weight = if pen.is_straight(probe) { STRAIGHT_THICKNESS } else { THICKNESS }
                    * if is_alone { 1.0 } else { 0.02 * doubt };
                // A straight stroke keeps one thickness, however near another comes.
                let gain = if pen.is_straight(probe) { wanted[at] } else { gains[at] };
                deformation.part([spot, facing], normal, probe.depth + gain, weight * probe.length);
            }
        }
        for (contour, path) in own.contours.iter().enumerate() {
            for (segment, piece) in path.segments.iter().enumerate() {
                let at = |t: f64| Spot { contour, segment, t };
                let Some(guides) = guides(at(0.0)) else { continue };
                for (spot, (way, trust)) in GUIDED.map(at).into_iter().zip(guides).filter(|guide| guide.1.1 > 0.0) {
                    let (target, weight) = (spot.on(own) + way * (1.0 - share), trust * piece.length() / 3.0);
                    deformation.pull(spot, spot.normal(own), target, weight);
                    deformation.pull(spot, spot.normal(own).turn_90(), target, SLIDING * weight);
                }
                let turning = [path.before(segment).tangent(1.0), piece.tangent(0.0)];
                // The vertex of an M may stand on the line in one parent only.
                let follows_like = turning[0].y.abs() < 0.5
                    && template.is_like(contour, (segment + path.segments.len() - 1) % path.segments.len());
                let (way, trust) = guides[0];
                let leaves = trust == 1.0
                    && turning[1].y.abs() < 0.5
                    && way.y.abs()
                        > from.stem
                            + (self.to.top(self.is_lowercase) - self.from.top(self.is_lowercase)).abs()
                                / (1.0 - share).max(0.1);
                if !follows_like && !leaves && self.from.is_on_height(piece.curve.p0.y, turning, self.is_lowercase) {
                    deformation.hold(at(0.0));
                }
            }
        }
        let watched = |within: f64| {
            let moved = probes.iter().map(|probe| Probe { point: probe.spot.on(&placed), ..*probe });
            if is_alone { narrows(&placed, &moved.collect::<Vec<_>>(), within.min(NARROW)) } else { Vec::new() }
        };
        deformation.solve(watched, from.stem + to.stem)
    }

    /// How far each probe's edge moves outward for the strokes to make their gains. Placing has stretched them already,
    /// and growing strokes would outgrow the heights and the width, so the skeleton shrinks to make room.
    fn pushes(&self, placed: &Outline, probes: &[Probe], gains: &[f64], stroke: f64) -> Vec<f64> {
        let halves: Vec<f64> = probes
            .iter()
            .zip(gains)
            .map(|(probe, gain)| {
                let depth = probe.depth.min(stroke);
                let stretched = self.placement.at(probe.point) - self.placement.at(probe.point - probe.normal * depth);
                (depth + gain - stretched.dot(probe.spot.normal(placed))) / 2.0
            })
            .collect();
        let (bounds, from) = (placed.bounds(), self.from.case(self.is_lowercase));
        let centre = bounds.center();
        let thickness = self.placement.at(centre + Vec2::new(from.stem, from.bar)) - self.placement.at(centre);
        let growth = |along: fn(Vec2) -> f64, size: f64| {
            let each =
                probes.iter().zip(&halves).map(|(probe, half)| (*half, probe.length * along(probe.normal).powi(4)));
            quantile(each, 0.5).unwrap_or(0.0) * roomy(size, self.to.case(self.is_lowercase).stem)
        };
        let growth = Vec2::new(growth(|normal| normal.x, bounds.width()), growth(|normal| normal.y, bounds.height()));
        let inward = |at: f64, low: f64, high: f64, stroke: f64| {
            ((low + high - 2.0 * at) / (high - low - stroke).max(1.0)).clamp(-1.0, 1.0)
        };
        let (bottom, top) = (bounds.y0.max(self.to.measures.baseline), bounds.y1.min(self.to.top(self.is_lowercase)));
        let (bottom, top) = if top - bottom > stroke { (bottom, top) } else { (bounds.y0, bounds.y1) };
        let push = |(probe, half): (&Probe, &f64)| {
            // Both sides of a stroke go the way of its centre.
            let Point { x, y } = self.placement.at(probe.point - probe.normal * probe.depth.min(stroke) / 2.0);
            let shrinking = Vec2::new(
                growth.x * inward(x, bounds.x0, bounds.x1, thickness.x),
                growth.y * inward(y, bottom, top, thickness.y),
            );
            half + shrinking.dot(probe.normal)
        };
        probes.iter().zip(&halves).map(push).collect()
    }
}
