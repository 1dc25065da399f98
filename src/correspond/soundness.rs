//! Where a match may be averaged. The mean of two like features is a feature; that of a corner and a curve, or of a
//! beak and nothing, is a kink or a thorn.

use super::merge::{Lap, Span};
use crate::geometry::{Feature, Knot, turn};

/// A corner that turns less than this, in radians, may be smoothed away.
const SLIGHT: f64 = 0.42;
/// A join that should be smooth may turn this far before it is smoothed, and one of a corner must turn further.
const KINK: f64 = 0.45;
/// Edges whose directions differ by more than this, in radians, are not the same edge.
const ASTRAY: f64 = 0.9;

/// What the node at the start of a span is in the blend.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Join {
    Smooth,
    Corner,
    Unsound,
}

pub fn join(lap: &Lap, index: usize) -> Join {
    let (before, after) = (lap.span(index + lap.spans.len() - 1), lap.span(index));
    let blended = turn(before.middle().tangent(1.0), after.middle().tangent(0.0));
    let is_corner = |knot: &Knot| knot.feature == Feature::Corner;
    let [a, b] = &after.from;
    let are_like_corners = is_corner(a) && is_corner(b) && a.angle() * b.angle() > 0.0;
    // A parent that rests beside the node has no join of its own there.
    let mut joins = (0..2).filter(|side| !before.rests(*side) && !after.rests(*side)).map(|side| &after.from[side]);
    let is_whole = joins.clone().count() == 2;
    match joins.clone().find(|knot| is_corner(knot)) {
        Some(own) if are_like_corners && (is_whole || blended * own.angle() > 0.0 && blended.abs() > KINK) => {
            Join::Corner
        }
        _ if joins.all(|knot| knot.angle().abs() < SLIGHT) && blended.abs() < KINK => Join::Smooth,
        _ => Join::Unsound,
    }
}

pub fn is_sound(lap: &Lap, index: usize) -> bool {
    let span: &Span = lap.span(index);
    match (0..2).find(|side| span.rests(*side)) {
        // A corner may be rounded or cut off, and a curve may run straight for a while.
        Some(side) => {
            let (knot, segment) = (&span.from[side], &span.segments[1 - side]);
            let within = |t: f64| {
                (turn(knot.arriving, segment.tangent(t)) - knot.angle() / 2.0).abs() < knot.angle().abs() / 2.0 + KINK
            };
            within(0.0) && within(1.0) && segment.bend() * knot.angle().signum() > -KINK / 2.0
        }
        None => {
            let [a, b] = &span.segments;
            let is_cut =
                a.is_flat() && b.is_flat() && [index, index + 1].iter().all(|at| join(lap, *at) == Join::Corner);
            // The end of a stroke may be cut at any angle.
            [0.0, 0.5, 1.0]
                .iter()
                .all(|t| turn(a.tangent(*t), b.tangent(*t)).abs() < ASTRAY * if is_cut { 2.0 } else { 1.0 })
        }
    }
}
