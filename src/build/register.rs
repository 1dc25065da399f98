//! Brings a body's edges to those of its drawing, where the model is sure of them: iterated closest points, with the
//! body's own lines, corners and smooth joins as the prior.

use std::collections::BTreeMap;

use kurbo::{Point, Vec2};

use super::body::{NARROW, STRAIGHT_THICKNESS, probes};
use super::pen::Pen;
use crate::anatomy::Proportions;
use crate::draw::Drawing;
use crate::geometry::{Deformation, Field, Outline, Probe, Spline, Spot, narrows, unit};

/// Between these slopes of the ink, an edge goes from a blur to one as sharp as a real glyph's.
const SLOPE: (f64, f64) = (0.3, 0.7);
/// Edges are matched that face alike to within this cosine, and a right angle would cost so many square pixels.
const FACING: (f64, f64) = (0.6, 12.0);
/// The costs, in square pixels, over which trust falls: beyond the edge's best claimant's, and in all.
const DOUBT: (f64, f64) = (2.0, 9.0);
/// A soft drawing wears ends away and fills crotches: an end has this much trust, and a step takes this share of a gap.
const END: f64 = 0.3;
const FILL: f64 = 0.3;
/// Weights for each unit of edge: of a trusted match, and of staying.
const PULL: f64 = 4.0;
const STAYING: f64 = 0.05;
/// The weight of a curved stroke's thickness and of a straight one's, and so many times that if it is to be kept.
const THICKNESS: (f64, f64, f64) = (4.0, 10.0, 4.0);
/// The trust at which a stroke takes half of the drawing's change in thickness.
const HALF_TRUST: f64 = 0.1;
/// An upright stroke that is drawn within this share of the font's stems is one, and none grows past the second share.
const STEM: (f64, f64) = (0.2, 1.15);
/// How far a step may move the outline, in pixels.
const REACH: f64 = 10.0;

/// A place on a drawing's edge.
struct Edge {
    point: Point,
    normal: Vec2,
    sharpness: f64,
}

/// How far outward a probe should go, and how much that is trusted, from 0 to 1.
#[derive(Clone, Copy, Default)]
struct Match {
    outward: f64,
    trust: f64,
}

pub struct Target<'a> {
    drawing: &'a Drawing,
    font: &'a Proportions,
    is_lowercase: bool,
    edges: Vec<Edge>,
    /// In units.
    pixel: f64,
}

impl<'a> Target<'a> {
    pub fn new(drawing: &'a Drawing, font: &'a Proportions, is_lowercase: bool) -> Self {
        let (back, polygons) = (drawing.to_field.inverse(), drawing.field.edges());
        let edges = polygons.edges().filter(|line| line.length() > 0.3).map(|line| {
            let (middle, outward) = (line.midpoint(), -unit(line.p1 - line.p0).turn_90());
            let ink = |point: Point| f64::from(drawing.field.at(point));
            let slope = (ink(middle - outward) - ink(middle + outward)) / 2.0;
            Edge {
                point: back * middle,
                normal: unit(back * (middle + outward) - back * middle),
                sharpness: ((slope - SLOPE.0) / (SLOPE.1 - SLOPE.0)).clamp(0.0, 1.0),
            }
        });
        Self { drawing, font, is_lowercase, edges: edges.collect(), pixel: back.determinant().abs().sqrt() }
    }

    /// An outline's field in the drawing's frame.
    pub fn field(&self, outline: &Outline) -> Field {
        Field::new(&outline.transformed(self.drawing.to_field))
    }

    /// The area in which a glyph and the drawing surely disagree, as a share of the drawing's ink.
    pub fn misfit(&self, own: &Field) -> f64 {
        let pixels = own.ink().zip(self.drawing.field.ink());
        let apart: f32 = pixels.map(|(own, drawn)| (-own * drawn * drawn.abs()).max(0.0)).sum();
        f64::from(apart / self.drawing.field.ink().map(|ink| (ink + 1.0) / 2.0).sum::<f32>().max(1.0))
    }

    /// One step of a body toward the drawing. `own` is its field, with its parts.
    pub fn step(&self, body: &Spline, own: &Field, keeps_weight: bool) -> Spline {
        let (outline, case) = (&body.outline, self.font.case(self.is_lowercase));
        let (probes, pen) = (probes(outline, self.font), Pen::new(case, case, outline, &[]));
        let matches = self.matches(&probes, own, &pen);
        let mut deformation = Deformation::new(body, |_, _| true);
        for (probe, &Match { outward, trust }) in probes.iter().zip(&matches) {
            let weight = STAYING + PULL * trust;
            let target = probe.point + probe.normal * outward * PULL * trust / weight;
            deformation.pull(probe.spot, probe.normal, target, weight * probe.length);
            // Or a sharp vertex would shoot along its edges.
            deformation.pull(probe.spot, probe.normal.turn_90(), probe.point, STAYING * probe.length);
        }
        for Stroke { probe, facing, depth, gain } in strokes(&probes, &matches, &pen) {
            let is_straight = pen.is_straight(probe);
            let (gain, firmer) = if keeps_weight { (0.0, THICKNESS.2) } else { (gain, 1.0) };
            let drawn =
                (depth + gain).max(probe.depth.min(case.bar.min(case.stem))).min(probe.depth.max(STEM.1 * case.stem));
            let (wanted, weight) = match pen.is_upright(probe) && (drawn / case.stem - 1.0).abs() < STEM.0 {
                true => (case.stem, STRAIGHT_THICKNESS),
                false => (drawn, firmer * if is_straight { THICKNESS.1 } else { THICKNESS.0 }),
            };
            deformation.part([probe.spot, facing], probe.normal, wanted, weight * probe.length);
        }
        for (contour, path) in outline.contours.iter().enumerate() {
            for (segment, piece) in path.segments.iter().enumerate() {
                let turning = [path.before(segment).tangent(1.0), piece.tangent(0.0)];
                if self.font.is_on_height(piece.curve.p0.y, turning, self.is_lowercase) {
                    deformation.hold(Spot { contour, segment, t: 0.0 });
                }
            }
        }
        deformation.solve(|within| narrows(outline, &probes, within.min(NARROW)), REACH * self.pixel)
    }

    /// For each probe, the nearest edge that faces its way. One that is nearer to another probe is hardly trusted, so a
    /// tail that the drawing lacks is left alone.
    fn matches(&self, probes: &[Probe], own: &Field, pen: &Pen) -> Vec<Match> {
        let (mut claims, scale) = (vec![f64::MAX; self.edges.len()], self.pixel.powi(-2));
        let nearest = probes.iter().map(|probe| {
            let mut best = (None, f64::MAX);
            for (at, (edge, claim)) in self.edges.iter().zip(&mut claims).enumerate() {
                let cosine = edge.normal.dot(probe.normal);
                if cosine > FACING.0 {
                    let cost = scale * edge.point.distance_squared(probe.point) + FACING.1 * (1.0 - cosine);
                    *claim = claim.min(cost);
                    best = if cost < best.1 { (Some(at), cost) } else { best };
                }
            }
            best
        });
        let nearest: Vec<_> = nearest.collect();
        let each = probes.iter().zip(nearest).map(|(probe, (at, cost))| {
            // An edge under a serif is not in the drawing.
            let at = at.filter(|_| own.at(self.drawing.to_field * probe.point) < 0.25)?;
            let (edge, across) = (&self.edges[at], self.edges[at].normal + probe.normal);
            let outward = ((edge.point - probe.point).dot(across) / probe.normal.dot(across)).min(FILL * probe.gap);
            let likeness = (claims[at] + DOUBT.0) / (cost + DOUBT.0) / (1.0 + cost / DOUBT.1);
            let clarity = match outward > 0.0 {
                true => (probe.gap / self.pixel - 1.0).clamp(0.0, 1.0),
                false if pen.crosses(probe) => 1.0,
                false => END,
            };
            Some(Match { outward, trust: edge.sharpness * likeness.powi(2) * clarity })
        });
        each.map(Option::unwrap_or_default).collect()
    }
}

/// A place across a stroke, how thick that is, and how much thicker it is drawn.
struct Stroke<'a> {
    probe: &'a Probe,
    facing: Spot,
    depth: f64,
    gain: f64,
}

/// The strokes at the probes that cross one. A straight stroke has one thickness all along, so its sides are parallel.
fn strokes<'a>(probes: &'a [Probe], matches: &[Match], pen: &Pen) -> Vec<Stroke<'a>> {
    let segment = |spot: Spot| (spot.contour, spot.segment);
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (at, (probe, near)) in probes.iter().zip(matches).enumerate() {
        let Some(facing) = probe.facing.filter(|_| pen.crosses(probe)) else { continue };
        let (a, b) = (segment(probe.spot), segment(facing));
        let next = probes.partition_point(|other| (segment(other.spot), other.spot.t) < (b, facing.t));
        let far = matches[if probes.get(next).is_some_and(|other| segment(other.spot) == b) { next } else { next - 1 }];
        let group = (a.min(b), a.max(b), (!pen.is_straight(probe)).then_some(at));
        groups.entry(group).or_default().push((probe, facing, near.outward + far.outward, near.trust.min(far.trust)));
    }
    let each = groups.into_values().flat_map(|group| {
        let depth = group.iter().map(|(probe, ..)| probe.depth).sum::<f64>() / group.len() as f64;
        let gain = group.iter().map(|(.., gain, trust)| gain * trust).sum::<f64>()
            / group.iter().map(|(.., trust)| trust + HALF_TRUST).sum::<f64>();
        group.into_iter().map(move |(probe, facing, ..)| Stroke { probe, facing, depth, gain })
    });
    each.collect()
}
