//! Lays a serif, or any detail that one parent has, evenly along the other parent's straight edge.
//!
//! Matching shrinks such a detail onto the nearest knots, so its thickness in the blend would differ
//! from serif to serif. Here it is projected onto the edge instead. The blend is then the detail
//! itself, squashed toward the edge: half as long, as thick as it was, and with its own curves.

use std::ops::Range;

use kurbo::{CubicBez, Point, Vec2};

use super::template::Piece;
use crate::geometry::{Segment, unit};

/// Pieces of one edge are parallel to within this sine.
const COLLINEAR: f64 = 0.02;
/// An outline that doubles back by this much, in units, has a serif and not a rounded corner.
const PROTRUSION: f64 = 6.0;
/// The least sine of a corner along whose other edge a serif is projected.
const MIN_CORNER: f64 = 0.45;
/// The stem itself is the pieces that cover this share of the edge, lie within this sine of the
/// longest one, and follow the edge to within this cosine.
const STEM: (f64, f64, f64) = (0.15, 0.2, 0.9);
/// A detail that runs back along the edge by more than this, in units, is a hook or a ball, which must keep its proportions.
const MAX_CURL: f64 = 30.0;
/// The most of an edge that details may take up.
const MAX_DETAIL: f64 = 0.65;
/// The two parents' edges are the same edge if neither is this many times as long.
const MAX_RATIO: f64 = 2.5;

/// Projects the other parent's details onto the straight edges of `side`, where they are `scale` times as thick.
pub fn project(pieces: &mut [Piece], side: usize, scale: f64) {
    let chord = |piece: &Piece, side: usize| piece.segments[side].curve.p3 - piece.segments[side].curve.p0;
    let continues = |a: &Piece, b: &Piece| {
        let (from, to) = (unit(chord(a, side)), unit(chord(b, side)));
        a.segments[side].is_line && b.segments[side].is_line && from.dot(to) > 0.0 && from.cross(to).abs() < COLLINEAR
    };
    let moving =
        |pieces: &[Piece]| (0..pieces.len()).filter(|at| pieces[*at].segments[side].length() > 0.0).collect::<Vec<_>>();
    let all = moving(pieces);
    let Some(first) =
        (0..all.len()).find(|k| !continues(&pieces[all[(k + all.len() - 1) % all.len()]], &pieces[all[*k]]))
    else {
        return;
    };
    pieces.rotate_left(all[first]);
    let (all, count) = (moving(pieces), pieces.len());
    // Indices from here on run round and round, and start one lap in so that they can step back.
    let edges = all
        .chunk_by(|a, b| continues(&pieces[*a], &pieces[*b]))
        .map(|run| count + run[0]..count + run[run.len() - 1] + 1);
    let edges: Vec<Range<usize>> = edges.collect();
    let mut runs: Vec<_> = edges.iter().map(|edge| (edge.clone(), 0.0, None)).collect();
    for (index, before) in edges.iter().enumerate() {
        let next = (index + 1) % edges.len();
        let lap = if next == 0 { count } else { 0 };
        let after = edges[next].start + lap..edges[next].end + lap;
        let (arriving, leaving) = (
            pieces[(before.end - 1) % count].segments[side].tangent(1.0),
            pieces[after.start % count].segments[side].tangent(0.0),
        );
        let doubling = |range: Range<usize>, along: Vec2| {
            range.map(|at| (-chord(&pieces[at % count], 1 - side).dot(along)).max(0.0)).sum::<f64>()
        };
        // A serif runs on past the corner along one edge, and comes back to join the other.
        let across = |edge: Vec2, other: Vec2| {
            if edge.cross(other).abs() < MIN_CORNER { Vec2::ZERO } else { edge.turn_90() / edge.cross(other) }
        };
        let claims = [
            doubling(before.start.midpoint(before.end)..after.start, across(arriving, leaving)),
            doubling(before.end..(after.start + 1).midpoint(after.end), across(leaving, arriving)),
        ];
        let is_line = |edge: &Range<usize>| pieces[edge.start % count].segments[side].is_line;
        let (owner, claim, slant) = match claims[0].max(claims[1]) {
            claim if claim > PROTRUSION && claims[0] > claims[1] => (index, claim, Some(leaving)),
            claim if claim > PROTRUSION => (next, claim, Some(arriving)),
            // Where a rounded corner meets the edge, a serif has nowhere else to go.
            _ if arriving.dot(leaving) > 0.9 && is_line(before) != is_line(&after) => {
                (if is_line(before) { index } else { next }, 0.0, None)
            }
            _ => continue,
        };
        let run = &mut runs[owner];
        if owner == index {
            run.0.end = after.start
        } else {
            run.0.start = before.end - lap
        }
        if claim > run.1 {
            (run.1, run.2) = (claim, slant);
        }
    }
    for (edge, (run, _, slant)) in edges.iter().zip(runs) {
        if pieces[edge.start % count].segments[side].is_line && run.len() <= count {
            lay(pieces, run, side, scale, slant);
        }
    }
}

/// Redraws `side` over a run of pieces as the shadow of the other parent, cast along `slant`.
fn lay(pieces: &mut [Piece], run: Range<usize>, side: usize, scale: f64, slant: Option<Vec2>) {
    let count = pieces.len();
    let (start, end) =
        (pieces[run.start % count].segments[side].curve.p0, pieces[(run.end - 1) % count].segments[side].curve.p3);
    let (edge, length) = (unit(end - start), start.distance(end));
    let slant = slant.unwrap_or(edge.turn_90());
    let shadow = |v: Vec2| v.cross(slant) / edge.cross(slant);
    let chords: Vec<Vec2> =
        run.clone().map(|at| pieces[at % count].segments[1 - side].curve).map(|curve| curve.p3 - curve.p0).collect();
    let total: f64 = chords.iter().map(|chord| shadow(*chord)).sum();
    if !(length / MAX_RATIO < total && total < length * MAX_RATIO) {
        return;
    }
    let longest = chords.iter().max_by(|a, b| shadow(**a).total_cmp(&shadow(**b))).map_or(edge, |chord| unit(*chord));
    let is_stem = |chord: Vec2| {
        shadow(chord) > STEM.0 * total && unit(chord).cross(longest).abs() < STEM.1 && longest.dot(edge) > STEM.2
    };
    let stem: f64 = chords.iter().filter(|chord| is_stem(**chord)).map(|chord| shadow(*chord)).sum();
    let curls: f64 = chords.iter().map(|chord| (-shadow(*chord)).max(0.0)).sum();
    if stem <= 0.0 || curls > MAX_CURL {
        return;
    }
    let detail = scale.min(MAX_DETAIL * length / (total - stem).abs().max(1.0));
    let mut node = start;
    for (at, chord) in run.clone().zip(chords) {
        let factor = if is_stem(chord) { (length - detail * (total - stem)) / stem } else { detail };
        let segments = &mut pieces[at % count].segments;
        let other = segments[1 - side];
        let [p0, p1, p2, p3] = other.points().map(|point: Point| node + edge * factor * shadow(point - other.curve.p0));
        node = if at + 1 == run.end { end } else { p3 };
        segments[side] = Segment { curve: CubicBez::new(p0, p1, p2, node), is_line: true };
    }
}
