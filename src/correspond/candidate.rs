//! One way of matching two bodies, and how badly it strains them.

use kurbo::{Point, Rect};

use super::merge::{self, Lap, Span};
use super::{Frame, matching};
use crate::geometry::{Contour, Outline, Track, probes, probes_where};

/// Matching takes the product of the knots; beyond this both parents are textures.
const MAX_CELLS: usize = 300_000;
/// The travel, in pixels, and the share of torn strokes, at which strain counts in full.
const TRAVEL: f64 = 9.0;
const TORN: f64 = 0.17;
/// A stretch without a counterpart that is longer than this, in pixels, is a limb and not a terminal.
const LIMB: f64 = 30.0;

pub struct Candidate {
    pub laps: Vec<Lap>,
    /// For each span of each lap, how much of its stroke is torn, from 0 to 1 in each parent.
    pub tears: Vec<Vec<f64>>,
    /// Around 0 for like letters, and from 1 for letters that are built differently.
    pub badness: f64,
    /// Whether one parent has a stroke that the other lacks.
    pub has_lone_limb: bool,
}

impl Candidate {
    /// The bodies must have the same topology. `meet` takes a point of either, in pixels, to where it meets the other.
    pub fn new(
        bodies: [&Outline; 2],
        tracks: &[Vec<Track>; 2],
        frame: &Frame,
        meet: &dyn Fn(usize, Point) -> Point,
    ) -> Option<Self> {
        let knots = tracks.iter().map(|tracks| tracks.iter().map(|track| track.knots.len()).sum::<usize>());
        if knots.product::<usize>() > MAX_CELLS {
            return None;
        }
        let placed = frame.place(bodies);
        let marks = |side: usize, contour: usize| {
            matching::marks(&tracks[side][contour], frame.to_field([1.0, 0.0][side]), |point| meet(side, point))
        };
        let (mut laps, mut strain) = (Vec::new(), 0.0);
        for (i, j) in partners(&placed) {
            let found = matching::find(&marks(0, i), &marks(1, j))?;
            laps.push(Lap::new([i, j], [&tracks[0][i], &tracks[1][j]], &found.path));
            strain += found.strain / (placed[0].length() + placed[1].length());
        }
        let (ends, middle) =
            ([0, 1].map(|side| merge::outline(&laps, |span| span.segments[side])), merge::outline(&laps, Span::middle));
        let ((torn, tears), placed) = (torn(&ends, &middle, frame), frame.place(ends.each_ref()));
        // Terminals strain a match without travelling, and a change of weight travels without strain.
        let badness = strain * (travel(&placed, &middle, frame) / TRAVEL + torn / TORN);
        Some(Self { laps, tears, badness, has_lone_limb: lost(&placed) > LIMB })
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
fn travel([a, b]: &[Outline; 2], middle: &Outline, frame: &Frame) -> f64 {
    let probes = probes_where(middle, 3.0 * frame.pixel(), |_| false);
    let sum: f64 = probes.iter().map(|probe| probe.length * probe.spot.on(a).distance(probe.spot.on(b)).powi(4)).sum();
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

/// The share of the strokes that the match tears, and that of each segment.
///
/// Two points that face each other across a stroke of one parent should do so in the other too.
/// Where they do not, the blend has a swelling or a pinch.
fn torn(ends: &[Outline; 2], middle: &Outline, frame: &Frame) -> (f64, Vec<Vec<f64>>) {
    let weights = ends.each_ref().map(Outline::weight);
    let mut tears: Vec<Vec<f64>> = middle.contours.iter().map(|contour| vec![0.0; contour.segments.len()]).collect();
    let (mut sum, mut length) = (0.0, 0.0);
    for (side, end) in ends.iter().enumerate() {
        for probe in probes(end, 3.0 * frame.pixel()).iter().filter(|probe| probe.depth < 2.5 * weights[side]) {
            let Some(facing) = probe.facing else { continue };
            let other = 2.0 * (probe.spot.on(middle) - facing.on(middle)).dot(probe.spot.normal(middle)) - probe.depth;
            let excess = (-other).max(other - 2.2 * weights[1 - side]).max(0.0);
            let (tear, own) =
                ((excess / (weights[0] + weights[1])).min(1.0), &mut tears[probe.spot.contour][probe.spot.segment]);
            (sum, length, *own) = (
                sum + probe.length * tear,
                length + probe.length,
                *own + tear * probe.length / probe.spot.of(end).length().max(probe.spot.of(middle).length()).max(1.0),
            );
        }
    }
    (sum / f64::max(length, 1.0), tears)
}
