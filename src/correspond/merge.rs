//! Two matched contours, redrawn with the same nodes.

use crate::geometry::{Contour, Feature, Knot, Outline, Segment, Track, redraw, turn};

/// A piece that turns less than this, in radians, runs on from its neighbour and is no rounded corner.
const RUNS_ON: f64 = 0.45;

/// The same place on both parents.
pub type Stop = [Knot; 2];

/// Both parents from one node to the next. Where one has nothing to show, it *rests*: its segment is a point.
#[derive(Clone, Copy)]
pub struct Span {
    pub from: Stop,
    pub segments: [Segment; 2],
}

impl Span {
    pub fn rests(&self, side: usize) -> bool {
        self.segments[side].is_empty()
    }

    pub fn middle(&self) -> Segment {
        self.segments[0].mix(&self.segments[1], 0.5)
    }
}

/// Once round a pair of contours.
pub struct Lap {
    /// Which contour of each parent it is.
    pub contours: [usize; 2],
    pub spans: Vec<Span>,
    /// From the start of the first span round to there again.
    pub stops: Vec<Stop>,
}

impl Lap {
    /// `path` says which knots of the two tracks correspond.
    pub fn new(contours: [usize; 2], tracks: [&Track; 2], path: &[[usize; 2]]) -> Self {
        let stops: Vec<Stop> = path.iter().map(|[i, j]| [tracks[0].knot(*i), tracks[1].knot(*j)]).collect();
        let (stops, nodes) = nodes(stops, tracks.map(|track| track.length));
        let mut pieces = Vec::new();
        nodes.windows(2).for_each(|pair| redraw(tracks, &stops[pair[0]..=pair[1]], &mut pieces));
        Self { contours, spans: pieces.into_iter().map(|(from, segments)| Span { from, segments }).collect(), stops }
    }

    /// The span of any index, round and round.
    pub fn span(&self, index: usize) -> &Span {
        &self.spans[index % self.spans.len()]
    }

    /// The distance along the second parent that corresponds to one along the first.
    pub fn across(&self, along: f64) -> f64 {
        let (first, last) = (self.stops[0][0].along, self.stops[self.stops.len() - 1][0].along);
        let along = first + (along - first).rem_euclid(last - first);
        let next = self.stops.partition_point(|stop| stop[0].along <= along).clamp(1, self.stops.len() - 1);
        let (a, b) = (&self.stops[next - 1], &self.stops[next]);
        a[1].along + (b[1].along - a[1].along) * (along - a[0].along) / (b[0].along - a[0].along).max(1e-9)
    }
}

/// The outline that has one segment of each span.
pub fn outline(laps: &[Lap], segment: impl Fn(&Span) -> Segment) -> Outline {
    Outline {
        contours: laps.iter().map(|lap| Contour { segments: lap.spans.iter().map(&segment).collect() }).collect(),
    }
}

/// The stops turned to begin and end at a node, and which of them are nodes.
fn nodes(mut stops: Vec<Stop>, laps: [f64; 2]) -> (Vec<Stop>, Vec<usize>) {
    let count = stops.len() - 1;
    let later = |stop: &Stop| [0, 1].map(|side| Knot { along: stop[side].along + laps[side], ..stop[side] });
    for lap in 0..2 {
        stops.extend(stops[lap * count + 1..].iter().map(later).collect::<Vec<_>>());
    }
    let rests = |side: usize, from: usize, to: usize| (stops[to][side].along - stops[from][side].along).abs() < 1e-6;
    // While one parent rests at a node, only the first and the last stop there are nodes for its sake.
    let wanted = |at: usize| {
        let needs = |side: usize| stops[at][side].is_node() && !(rests(side, at - 1, at) && rests(side, at, at + 1));
        let [a, b] = &stops[at];
        needs(0)
            || needs(1)
            || a.feature == Feature::Extremum && b.feature == Feature::Extremum && a.leaving == b.leaving
    };
    let all: Vec<usize> = (1..3 * count).filter(|at| wanted(*at)).collect();
    // A rest during which the other parent merely runs on is only a longer edge, and its node would be a kink.
    let is_needless = |at: usize, across: usize, beyond: usize| {
        (0..2).any(|side| {
            let (own, other) = (&stops[at][1 - side], &stops[across][1 - side]);
            let (edge, end) = if across > at {
                (stops[at][side].arriving, other.arriving)
            } else {
                (stops[at][side].leaving, other.leaving)
            };
            let runs_on = turn(own.leaving, end).abs() < RUNS_ON && turn(own.leaving, edge).abs() < RUNS_ON;
            rests(side, at, across) && !rests(side, at, beyond) && !own.is_node() && runs_on
        })
    };
    let mut is_node = vec![false; count];
    let mut dropped = None;
    for window in all.windows(3).filter(|window| (count..2 * count).contains(&window[1])) {
        let &[before, at, after] = window else { continue };
        // Of the two nodes around a rest, one must stay.
        let keeps = dropped == Some(before) || !(is_needless(at, after, before) || is_needless(at, before, after));
        let closes_lap = after >= 2 * count && !is_node[after % count];
        is_node[at % count] = keeps || closes_lap;
        dropped = (!is_node[at % count]).then_some(at);
    }
    let first = is_node.iter().position(|is_node| *is_node).unwrap_or(0);
    let nodes = (0..=count).filter(|at| at % count == 0 || is_node[(first + at) % count]).collect();
    (stops[first..=first + count].to_vec(), nodes)
}
