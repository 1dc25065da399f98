//! Two matched contours, redrawn with the same nodes so that they interpolate.

use kurbo::{CubicBez, Point};

use super::serifs;
use super::track::{Feature, Knot, Track};
use crate::geometry::{Contour, Outline, Segment, fit_cubic, turn, unit};

/// A piece that stays this near to its chord, in units, is a line.
const STRAIGHT: f64 = 0.8;
/// Points at which a piece is compared with its curve.
const SAMPLES: usize = 12;
/// Pieces shorter than this, in units, are not split further.
const SHORTEST: f64 = 24.0;
/// A piece that turns less than this, in radians, runs on from its neighbour and is no rounded corner.
const RUNS_ON: f64 = 0.45;
/// A join of the half-way blend that turns more than this, in radians, stays a corner.
const MAX_KINK: f64 = 0.6;

/// The same place on both parents.
type Stop = [Knot; 2];

/// Both parents from one node to the next.
#[derive(Clone, Copy)]
pub struct Piece {
    pub segments: [Segment; 2],
    /// Whether it runs on from the piece before without a corner.
    is_smooth: bool,
}

/// Both parents with the same nodes.
#[derive(Clone, Debug, Default)]
pub struct Template {
    pub ends: [Outline; 2],
    /// For each node of each contour, whether the segments that meet there share a tangent.
    pub smooth: Vec<Vec<bool>>,
}

impl Template {
    /// One outline on both sides, which redraws it with a designer's few nodes.
    pub fn alone(tracks: &[Track]) -> Self {
        let mut template = Self::default();
        for track in tracks {
            template.push([track; 2], &(0..=track.knots.len()).map(|knot| [knot; 2]).collect::<Vec<_>>(), 1.0);
        }
        template
    }

    /// Adds a pair of contours, given which of their knots correspond, and how many times as thick
    /// the first parent's thin strokes are.
    pub fn push(&mut self, tracks: [&Track; 2], path: &[[usize; 2]], bolder: f64) {
        let stops: Vec<Stop> = path.iter().map(|[i, j]| [tracks[0].knot(*i), tracks[1].knot(*j)]).collect();
        let (stops, nodes) = nodes(stops, tracks.map(|track| track.length));
        let mut fitted = Vec::new();
        nodes.windows(2).for_each(|pair| fit(tracks, &stops[pair[0]..=pair[1]], &mut fitted));
        let before = fitted.iter().cycle().skip(fitted.len() - 1);
        let pieces = before.zip(&fitted).map(|((_, before), (stop, after))| {
            // A corner is rounded off by whatever piece of the other parent shrinks into it.
            let is_corner = |side: usize| {
                stop[side].feature == Feature::Corner && before[side].length() > 0.0 && after[side].length() > 0.0
            };
            Piece {
                segments: *after,
                is_smooth: stop.iter().any(|knot| knot.feature != Feature::Corner) && !is_corner(0) && !is_corner(1),
            }
        });
        let mut pieces: Vec<Piece> = pieces.collect();
        // Serifs lighten with a font's thin strokes, and gain only part of what those gain.
        for (side, ratio) in [bolder, 1.0 / bolder].into_iter().enumerate() {
            serifs::project(&mut pieces, side, ratio.min(ratio.sqrt()));
        }
        let is_empty = |piece: &Piece| piece.segments.iter().all(|segment| segment.length() < 1e-6);
        let start = pieces.iter().rposition(|piece| !is_empty(piece)).unwrap_or(0) + 1;
        pieces.rotate_left(start);
        let merged = pieces
            .split_inclusive(|piece| !is_empty(piece))
            .map(|run| Piece { is_smooth: run.iter().all(|piece| piece.is_smooth), ..run[run.len() - 1] });
        let pieces: Vec<Piece> = merged.collect();
        let before = pieces.iter().cycle().skip(pieces.len() - 1);
        let kink = |before: &Piece, after: &Piece| {
            turn(blended(&before.segments, 0.5).tangent(1.0), blended(&after.segments, 0.5).tangent(0.0)).abs()
        };
        self.smooth.push(
            before.zip(&pieces).map(|(before, after)| after.is_smooth && kink(before, after) < MAX_KINK).collect(),
        );
        for (side, end) in self.ends.iter_mut().enumerate() {
            end.contours.push(Contour { segments: pieces.iter().map(|piece| piece.segments[side]).collect() });
        }
    }

    /// The outline with `share` of the first parent.
    pub fn at(&self, share: f64) -> Outline {
        let contours = self.ends[0].contours.iter().zip(&self.ends[1].contours).map(|(a, b)| Contour {
            segments: a.segments.iter().zip(&b.segments).map(|(a, b)| blended(&[*a, *b], share)).collect(),
        });
        smoothed(Outline { contours: contours.collect() }, &self.smooth)
    }
}

fn blended([a, b]: &[Segment; 2], share: f64) -> Segment {
    let [p0, p1, p2, p3] = std::array::from_fn(|at| b.points()[at].lerp(a.points()[at], share));
    Segment { curve: CubicBez::new(p0, p1, p2, p3), is_line: a.is_line && b.is_line }
}

/// Turns the handles at smooth nodes into line: interpolating two smooth joins leaves a kink.
pub fn smoothed(mut outline: Outline, smooth: &[Vec<bool>]) -> Outline {
    for (contour, smooth) in outline.contours.iter_mut().zip(smooth) {
        let count = contour.segments.len();
        for index in (0..count).filter(|index| smooth[*index]) {
            let previous = (index + count - 1) % count;
            let (before, after) = (contour.segments[previous], contour.segments[index]);
            let node = after.curve.p0;
            let (arriving, leaving) = (node - before.curve.p2, after.curve.p1 - node);
            // A line cannot turn, and a long handle has more say than a short one.
            let direction = unit(match (before.is_line, after.is_line) {
                (true, false) => arriving,
                (false, true) => leaving,
                _ => arriving * arriving.length() + leaving * leaving.length(),
            });
            if direction.dot(unit(arriving)).min(direction.dot(unit(leaving))) < MAX_KINK.cos() {
                continue;
            }
            if !before.is_line {
                contour.segments[previous].curve.p2 = node - direction * arriving.length();
            }
            if !after.is_line {
                contour.segments[index].curve.p1 = node + direction * leaving.length();
            }
        }
    }
    outline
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

/// Redraws both parents from the first stop to the last with as few segments as the tolerance allows.
fn fit(tracks: [&Track; 2], stops: &[Stop], pieces: &mut Vec<(Stop, [Segment; 2])>) {
    let (from, to) = (stops[0], stops[stops.len() - 1]);
    let fits = [0, 1].map(|side| piece(tracks[side], &from[side], &to[side]));
    let lengths = [0, 1].map(|side| to[side].along - from[side].along);
    if fits[0].1 < tracks[0].tolerance && fits[1].1 < tracks[1].tolerance || lengths[0].max(lengths[1]) < SHORTEST {
        return pieces.push((from, fits.map(|fit| fit.0)));
    }
    let off_centre = |stop: &Stop| {
        let passed = (stop[0].along - from[0].along + stop[1].along - from[1].along) / (lengths[0] + lengths[1]);
        let extrema = stop.iter().filter(|knot| knot.feature == Feature::Extremum).count();
        (passed - 0.5).abs() - 0.2 * extrema as f64
    };
    // A stop at which one parent has not moved on would make a piece that shrinks to nothing.
    let is_inside = |stop: &Stop| {
        (0..2).all(|side| {
            lengths[side] < 1e-6 || from[side].along < stop[side].along && stop[side].along < to[side].along
        })
    };
    let inner = (1..stops.len() - 1).filter(|at| is_inside(&stops[*at]));
    match inner.min_by(|a, b| off_centre(&stops[*a]).total_cmp(&off_centre(&stops[*b]))) {
        Some(at) => {
            fit(tracks, &stops[..=at], pieces);
            fit(tracks, &stops[at..], pieces);
        }
        None => {
            let middle = [0, 1].map(|side| {
                if lengths[side] < 1e-6 { from[side] } else { tracks[side].at(from[side].along + lengths[side] / 2.0) }
            });
            fit(tracks, &[from, middle], pieces);
            fit(tracks, &[middle, to], pieces);
        }
    }
}

/// One segment between two knots, and how far it strays from the track.
fn piece(track: &Track, from: &Knot, to: &Knot) -> (Segment, f64) {
    let inner =
        (1..SAMPLES).map(|step| track.at(from.along + (to.along - from.along) * step as f64 / SAMPLES as f64).point);
    let points: Vec<Point> = [from.point].into_iter().chain(inner).chain([to.point]).collect();
    let chord = to.point - from.point;
    let is_straight = |point: &Point| if chord.length() < STRAIGHT { point.distance(from.point) } else { unit(chord).cross(*point - from.point).abs() } < STRAIGHT;
    if points.iter().all(is_straight) {
        return (Segment::line(from.point, to.point), 0.0);
    }
    let (curve, error) = fit_cubic(&points, from.leaving, to.arriving);
    (Segment { curve, is_line: false }, error)
}
