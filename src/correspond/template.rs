//! What a glyph is built from at every λ: the lead's body, what corresponds to each of its segments, and where parts sit.
//!
//! Like segments are interpolated. Where the parents are unlike they are never averaged: the lead's own curves are kept,
//! and the other parent only guides them. A letter that is taken whole is unlike everywhere, and has no guide.

use kurbo::{ParamCurve, Vec2};

use super::candidate::Candidate;
use super::merge::Lap;
use super::soundness::{Join, is_sound, join};
use crate::anatomy::{Corner, Part};
use crate::geometry::{Feature, Segment, Spline, Track, mix};

/// The times on an unlike segment at which it is guided.
pub const GUIDED: [f64; 3] = [1.0 / 6.0, 0.5, 5.0 / 6.0];
/// How far a guide is trusted at a terminal, against 1 where the match is sound.
const TERMINAL: f64 = 0.2;
/// Unsound stretches whose lengths differ by so many stems are limbs, which nothing guides.
const LIMB: f64 = 3.0;
/// Nor does a counterpart guide that lies so many stems out of line with those at the ends of its stretch.
const ASTRAY: f64 = 1.2;
/// From this tear on, a stroke has been matched with something else.
const TORN: f64 = 0.45;
/// A sole is level within the first slope, and then the other parent's must be within the second.
const LEVEL: (f64, f64) = (0.1, 0.05);
/// How far a node may lie from a corner, in units, and still be it.
pub const AT_CORNER: f64 = 9.0;

/// What the other parent has for one of the lead's segments.
#[derive(Clone, Copy, Debug)]
pub enum Counterpart {
    Like(Segment),
    /// At each guided time, the way to the other parent and how far that is trusted.
    Unlike([(Vec2, f64); 3]),
}

/// The parent that rounds a corner, and how much of the side and of the sole that takes.
pub type Rounding = (usize, [f64; 2]);

/// A corner that has a part in either parent, or that one of them rounds.
#[derive(Clone, Debug)]
pub struct Site {
    pub contour: usize,
    pub node: usize,
    pub is_reversed: bool,
    pub is_beak: bool,
    /// The lead's, then the other's.
    pub parts: [Option<Part>; 2],
    pub rounding: Option<Rounding>,
    /// For a whole letter, the slope that the sole has in the other font. A match would have blended it.
    pub slope: Option<f64>,
}

#[derive(Clone, Debug, Default)]
pub struct Template {
    pub own: Spline,
    /// By contour and segment.
    pub counterparts: Vec<Vec<Counterpart>>,
    pub sites: Vec<Site>,
}

impl Template {
    pub fn alone(own: Spline) -> Self {
        let unguided = |joins: &Vec<bool>| vec![Counterpart::Unlike(Default::default()); joins.len()];
        Self { counterparts: own.smooth.iter().map(unguided).collect(), own, sites: Vec::new() }
    }

    /// `seats` are the corners of the lead that take parts, each with whether it is the lead's part alone, and `stem` is the stems' mean thickness.
    pub fn matched(candidate: &Candidate, tracks: &[Vec<Track>; 2], seats: &[(Corner, bool)], stem: f64) -> Self {
        let mut template = Self::default();
        for (lap, tears) in candidate.laps.iter().zip(&candidate.tears) {
            let tracks = [0, 1].map(|side| &tracks[side][lap.contours[side]]);
            let (count, mut pieces) = (lap.spans.len(), Vec::new());
            let joins: Vec<Join> = (0..count).map(|index| join(lap, index)).collect();
            let flawed: Vec<bool> = (0..count).map(|index| !is_sound(lap, index) || tears[index] > TORN).collect();
            let unlike = unlike(lap, &joins, &flawed, seats);
            let first = (0..count).find(|at| unlike[*at] != unlike[(at + count - 1) % count]);
            let first =
                first.or_else(|| lap.spans.iter().position(|span| span.from[0].feature != Feature::Plain)).unwrap_or(0);
            let indices: Vec<usize> = (first..first + count).collect();
            for run in indices.chunk_by(|a, b| unlike[a % count] == unlike[b % count]) {
                let is_smooth = |index: usize| joins[index % count] == Join::Smooth;
                if unlike[run[0] % count] {
                    let stretch = Stretch { lap, tracks, joins: &joins, flawed: &flawed, tears, run, stem };
                    let start = pieces.len();
                    pieces.extend(stretch.pieces());
                    if run.len() < count {
                        pieces[start].1 = is_smooth(run[0]);
                    }
                } else {
                    let like = |index: &usize| {
                        (
                            lap.span(*index).segments[0],
                            is_smooth(*index),
                            Counterpart::Like(lap.span(*index).segments[1]),
                        )
                    };
                    pieces.extend(run.iter().map(like));
                }
            }
            template.own.push(pieces.iter().map(|piece| (piece.0, piece.1)));
            template.counterparts.push(pieces.iter().map(|piece| piece.2).collect());
        }
        template
    }

    /// Seats parts on a corner of the lead, if it has a free node there.
    pub fn seat(&mut self, corner: &Corner, parts: [Option<Part>; 2], rounding: Option<Rounding>) {
        let contours = self.own.outline.contours.iter().enumerate();
        let nodes = contours.flat_map(|(contour, path)| {
            (0..).zip(&path.segments).map(move |(node, segment)| (contour, node, segment.curve.p0))
        });
        let near = nodes
            .map(|(contour, node, point)| (point.distance(corner.point), contour, node))
            .filter(|found| found.0 < AT_CORNER);
        let Some((_, contour, node)) = near.min_by(|a, b| a.0.total_cmp(&b.0)) else { return };
        if !self.sites.iter().any(|site| (site.contour, site.node) == (contour, node)) {
            self.sites.push(Site {
                contour,
                node,
                is_reversed: corner.is_reversed,
                is_beak: corner.is_beak,
                parts,
                rounding,
                slope: None,
            });
        }
    }

    pub fn is_like(&self, contour: usize, segment: usize) -> bool {
        matches!(self.counterparts[contour][segment], Counterpart::Like(_))
    }

    pub fn is_all_like(&self) -> bool {
        self.counterparts.iter().flatten().all(|counterpart| matches!(counterpart, Counterpart::Like(_)))
    }
}

/// Which spans keep the lead's own curves: the unsound ones, and as many more as end them at a clean join.
fn unlike(lap: &Lap, joins: &[Join], flawed: &[bool], seats: &[(Corner, bool)]) -> Vec<bool> {
    let count = joins.len();
    // A part needs a sharp corner, and a level serif a level sole.
    let upsets_a_part = |index: usize| {
        let [own, other] = &lap.span(index).segments;
        let is_sole = |(corner, is_alone): &(Corner, bool)| {
            let end = if corner.is_reversed { own.curve.p3 } else { own.curve.p0 };
            end.distance(corner.point) < AT_CORNER && (own.is_empty() || *is_alone && corner.slopes().y.abs() < LEVEL.0)
        };
        let is_astray = |t: f64| own.tangent(t).cross(other.tangent(t)).abs() > LEVEL.1 + own.bend().abs();
        seats.iter().any(is_sole) && (own.is_empty() || !other.is_empty() && (is_astray(0.0) || is_astray(1.0)))
    };
    let mut unlike: Vec<bool> = (0..count)
        .map(|at| {
            flawed[at] || joins[at] == Join::Unsound || joins[(at + 1) % count] == Join::Unsound || upsets_a_part(at)
        })
        .collect();
    let is_clean = |node: usize| {
        let (before, after) = (lap.span(node + count - 1), lap.span(node));
        let splits_a_line = after.from[0].feature == Feature::Plain && after.segments[0].is_flat();
        !splits_a_line && (0..2).all(|side| !before.rests(side) && !after.rests(side))
    };
    while let Some(node) =
        (0..count).find(|node| unlike[*node] != unlike[(node + count - 1) % count] && !is_clean(*node))
    {
        (unlike[node], unlike[(node + count - 1) % count]) = (true, true);
    }
    unlike
}

/// A run of spans that keep the lead's own curves.
struct Stretch<'a> {
    lap: &'a Lap,
    tracks: [&'a Track; 2],
    joins: &'a [Join],
    flawed: &'a [bool],
    tears: &'a [f64],
    run: &'a [usize],
    stem: f64,
}

impl Stretch<'_> {
    /// The distance along the lead at which a span starts, round and round.
    fn along(&self, index: usize) -> f64 {
        self.lap.span(index).from[0].along + (index / self.joins.len()) as f64 * self.tracks[0].length
    }

    fn pieces(&self) -> Vec<(Segment, bool, Counterpart)> {
        let count = self.joins.len();
        let knot = |index: usize| crate::geometry::Knot { along: self.along(index), ..self.lap.span(index).from[0] };
        let end = knot(self.run[self.run.len() - 1] + 1);
        let redrawn = self.tracks[0].redrawn(knot(self.run[0]), end);
        // Each place where the match fails, and by how much the parents' lengths differ there.
        let mut faults: Vec<([f64; 2], f64)> = Vec::new();
        for &index in self.run {
            let [own, other] = self.lap.span(index).segments.map(|segment| segment.length());
            let (from, to) = (self.along(index), self.along(index + 1));
            if self.flawed[index % count] {
                faults
                    .push(([from, to], (own - other).abs() + if self.tears[index % count] > TORN { own } else { 0.0 }));
            } else if self.joins[index % count] == Join::Unsound {
                faults.push(([from; 2], 0.0));
            }
        }
        let trust = |along: f64| {
            let is_within = move |[from, to]: [f64; 2], reach: f64| {
                (along - from + reach).rem_euclid(self.tracks[0].length) <= to - from + 2.0 * reach
            };
            let within = |reach: f64| faults.iter().filter(move |fault| is_within(fault.0, reach));
            let lost: f64 = within(LIMB * self.stem).map(|fault| fault.1).sum();
            if within(self.stem / 2.0).count() == 0 {
                1.0
            } else {
                TERMINAL / (1.0 + (lost / (LIMB * self.stem)).powi(4))
            }
        };
        // A limb that lies elsewhere in the other parent, as the tail of a Q may, would be dragged out of shape.
        let way = |along: f64| self.tracks[1].point(self.lap.across(along)) - self.tracks[0].point(along);
        let first = self.along(self.run[0]);
        let nearness = |along: f64| {
            let usual = way(first).lerp(way(end.along), (along - first) / (end.along - first).max(1e-9));
            let astray =
                if self.run.len() < count { (way(along) - usual).cross(self.tracks[0].at(along).leaving) } else { 0.0 };
            Some(1.0 / (1.0 + (astray / (ASTRAY * self.stem)).powi(8)))
                .filter(|nearness| *nearness < 0.95)
                .unwrap_or(1.0)
        };
        let ends = redrawn.iter().skip(1).map(|piece| piece.0.along).chain([end.along]);
        let pieces = redrawn.iter().zip(ends).map(|((from, segment), to)| {
            let guides = GUIDED.map(|t| {
                let along = mix(to, from.along, segment.part(0.0, t).length() / segment.length().max(1e-9));
                (self.tracks[1].point(self.lap.across(along)) - segment.curve.eval(t), trust(along) * nearness(along))
            });
            (*segment, from.feature != Feature::Corner, Counterpart::Unlike(guides))
        });
        pieces.collect()
    }
}
