//! One way of matching both parents whole, and how bad its half-way blend would be.

use kurbo::{Point, Rect};

use super::matching;
use super::strokes::{probes, probes_where};
use super::template::Template;
use super::track::Track;
use crate::draw::Flow;
use crate::frame::Frame;
use crate::geometry::{Contour, Outline, Polygons};

/// Matching takes the product of the knots; beyond this both parents are textures.
const MAX_CELLS: usize = 300_000;
/// The travel, in pixels, and the share of torn strokes, at which strain counts in full.
const TRAVEL: f64 = 9.0;
const TORN: f64 = 0.17;
/// A stretch without a counterpart that is longer than this, in pixels, is a limb and not a serif.
const LIMB: f64 = 30.0;
/// The badness of a blend that crosses itself, and of one that this breaks up.
const CROSSED: f64 = 0.1;
const BROKEN: f64 = 0.5;

pub struct Candidate {
    pub template: Template,
    /// Around 0 for like letters, and from 1 for letters that are built differently.
    pub badness: f64,
    /// Whether one parent has a stroke that the other lacks.
    pub has_lone_limb: bool,
}

impl Candidate {
    /// One for each flow under which the contours stay near each other. The parents must have the same topology.
    pub fn all(parents: &[Outline; 2], frame: &Frame, flows: &[&Flow], bolder: f64) -> Vec<Self> {
        let tracks = parents.each_ref().map(|outline| Track::all(outline, frame));
        if tracks.iter().map(|tracks| tracks.iter().map(|track| track.knots.len()).sum::<usize>()).product::<usize>()
            > MAX_CELLS
        {
            return Vec::new();
        }
        let placed = frame.place(parents);
        let pairs = partners(&placed);
        let candidate = |flow: &&Flow| {
            let marks = |side: usize, contour: usize| {
                let share = [1.0, 0.0][side];
                matching::marks(&tracks[side][contour], frame.to_field(share), |point: Point| {
                    flow.halfway(point, share)
                })
            };
            let (mut template, mut strain) = (Template::default(), 0.0);
            for &(i, j) in &pairs {
                let found = matching::find(&marks(0, i), &marks(1, j))?;
                template.push([&tracks[0][i], &tracks[1][j]], &found.path, bolder);
                strain += found.strain / (placed[0].length() + placed[1].length());
            }
            let middle = template.at(0.5);
            let tangle = match Polygons::new(&middle).crosses() {
                true if middle.without_overlaps().topology() != middle.topology() => BROKEN,
                true => CROSSED,
                false => 0.0,
            };
            // Serifs strain a match without travelling, and a change of weight travels without strain.
            let badness =
                strain * (travel(&template, &middle, frame) / TRAVEL + torn(&template, &middle, frame) / TORN);
            Some(Self { has_lone_limb: lost(&frame.place(&template.ends)) > LIMB, badness: badness + tangle, template })
        };
        flows.iter().filter_map(candidate).collect()
    }
}

/// Each contour of the first outline with the nearest free one of its kind in the second.
fn partners([a, b]: &[Outline; 2]) -> Vec<(usize, usize)> {
    let describe = |outline: &Outline| -> Vec<(Rect, bool)> {
        outline.contours.iter().map(|c| (c.bounds(), c.area() > 0.0)).collect()
    };

    let (a, b) = (describe(a), describe(b));
    let mut options = Vec::new();
    for (i, (p, is_piece)) in a.iter().enumerate() {
        let alike = b.iter().enumerate().filter(|(_, other)| other.1 == *is_piece);
        options.extend(
            alike.map(|(j, (q, _))| (p.center().distance(q.center()) + (p.size() - q.size()).to_vec2().length(), i, j)),
        );
    }
    options.sort_by(|x, y| x.0.total_cmp(&y.0));
    let (mut pairs, mut taken) = (Vec::new(), vec![[false; 2]; a.len()]);
    for (_, i, j) in options {
        if !taken[i][0] && !taken[j][1] {
            (taken[i][0], taken[j][1]) = (true, true);
            pairs.push((i, j));
        }
    }
    pairs.sort_unstable();
    pairs
}

/// How far corresponding points lie apart, in pixels, beyond what the weights explain. The farthest count most.
fn travel(template: &Template, middle: &Outline, frame: &Frame) -> f64 {
    let [a, b] = frame.place(&template.ends);
    let probes = probes_where(middle, 3.0 * frame.pixel(), |_| false);
    let sum: f64 =
        probes.iter().map(|probe| probe.length * probe.spot.on(&a).distance(probe.spot.on(&b)).powi(4)).sum();
    let travel = (sum / middle.length()).powf(0.25);
    (travel - (a.weight() - b.weight()).abs() / 2.0).max(travel / 2.0)
}

/// The length, in pixels, of the longest stretch of one parent that has next to no counterpart in the other.
fn lost([a, b]: &[Outline; 2]) -> f64 {
    let longest = |(own, other): (&Contour, &Contour)| {
        let surplus = own.segments.iter().zip(&other.segments).map(|(own, other)| own.length() - 2.5 * other.length());
        // Twice round, since a stretch may pass the contour's start.
        let runs = surplus.clone().chain(surplus).scan(0.0, |run, surplus| {
            *run = f64::max(*run + surplus, 0.0);
            Some(*run)
        });
        runs.fold(0.0, f64::max).min(own.length() - other.length())
    };
    a.contours.iter().zip(&b.contours).flat_map(|(a, b)| [(a, b), (b, a)]).map(longest).fold(0.0, f64::max)
}

/// The share of the strokes that the match tears.
///
/// Two points that face each other across a stroke of one parent should do so in the other too.
/// Where they do not, the blend has a swelling or a pinch.
fn torn(template: &Template, middle: &Outline, frame: &Frame) -> f64 {
    let weights = template.ends.each_ref().map(Outline::weight);
    let (mut sum, mut length) = (0.0, 0.0);
    for (side, end) in template.ends.iter().enumerate() {
        for probe in probes(end, 3.0 * frame.pixel()).iter().filter(|probe| probe.depth < 2.5 * weights[side]) {
            let Some(facing) = probe.facing else { continue };
            let normal =
                -middle.contours[probe.spot.contour].segments[probe.spot.segment].tangent(probe.spot.t).turn_90();
            let other = 2.0 * (probe.spot.on(middle) - facing.on(middle)).dot(normal) - probe.depth;
            let excess = (-other).max(other - 2.2 * weights[1 - side]).max(0.0);
            sum += probe.length * (excess / (weights[0] + weights[1])).min(1.0);
            length += probe.length;
        }
    }
    sum / f64::max(length, 1.0)
}
