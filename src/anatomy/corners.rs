//! The corners of a body that could bear a serif, described so that like corners of two fonts can be told.

use kurbo::{Line, Point, Vec2};

use super::part::Corner;
use super::proportions::Proportions;
use super::way::Way;
use crate::geometry::{Contour, Segment, Spline, unit};

/// An edge is the end of a stroke, and an arc a rounded corner, if it is shorter than so many stems.
const SHORT: f64 = 1.9;
/// A side is straight if it turns less than this, in radians.
const STRAIGHT: f64 = 0.25;
/// A sole is level, or upright, within this sine.
const SQUARE: f64 = 0.62;

/// A corner where a straight side meets a sole.
#[derive(Clone, Debug)]
pub struct Seat {
    pub corner: Corner,
    /// If it is rounded, the arc, and how much of the side and of the sole that takes.
    pub rounding: Option<(Way, [f64; 2])>,
    is_lowercase: bool,
    /// Across the glyph from 0 to 1, and up from 0 on the baseline to 1 at the top of the body.
    place: Point,
    /// The direction in which the contour leaves a sole that is only the end of a stroke.
    beyond: Option<Vec2>,
    /// Whether the side is too short to bear a serif, as the end of a bar is.
    pub is_stub: bool,
}

impl Seat {
    pub fn is_stroke_end(&self) -> bool {
        self.beyond.is_some()
    }

    /// How far the two are from playing one role in their letters: under 1 where they do.
    pub fn unlikeness(&self, other: &Self) -> f64 {
        let (a, b) = (&self.corner, &other.corner);
        if a.is_beak != b.is_beak || a.axes() != b.axes() {
            return f64::INFINITY;
        }
        // A stroke's end has its two sides parallel, and a vertex has not.
        let spread = |seat: &Self| seat.beyond.map(|beyond| beyond.cross(seat.corner.side));
        let ends = match (spread(self), spread(other)) {
            (Some(a), Some(b)) => 2.5 * (a - b).abs(),
            (None, None) => 0.0,
            _ => 0.7,
        };
        let apart = self.place - other.place;
        ends + 1.2 * (a.side - b.side).length()
            + 0.5 * (a.sole - b.sole).length()
            + 2.0 * apart.y.abs()
            + 0.15 * apart.x.abs()
            + if self.is_lowercase == other.is_lowercase { 0.0 } else { 0.6 }
    }
}

pub fn seats(body: &Spline, proportions: &Proportions, is_lowercase: bool) -> Vec<Seat> {
    let (short, bounds) = (SHORT * proportions.case(is_lowercase).stem, body.outline.bounds());
    let (baseline, top) = (proportions.measures.baseline, proportions.top(is_lowercase));
    let mut found = Vec::new();
    for (number, contour) in body.outline.contours.iter().enumerate() {
        for (contour, is_reversed) in [(contour.clone(), false), (contour.reversed(), true)] {
            for index in 0..contour.segments.len() {
                let Some((corner, arcs, beyond)) = corner_after(&contour, index, is_reversed, short) else { continue };
                let x = (corner.point.x - bounds.x0) / bounds.width().max(1.0);
                // Ascenders and descenders vary more between fonts than they mean.
                let place = Point::new(x, ((corner.point.y - baseline) / (top - baseline).max(1.0)).clamp(-0.25, 1.25));
                let nodes = [index + 1, index + 1 + arcs];
                let way = Way::new(number, nodes.map(|node| node as f64), contour.segments.len(), is_reversed);
                let rounding =
                    (arcs > 0).then(|| (way, nodes.map(|node| contour.segment(node).curve.p0.distance(corner.point))));
                found.push(Seat {
                    corner,
                    rounding,
                    is_lowercase,
                    place,
                    beyond,
                    is_stub: contour.segments[index].length() < short / 2.0,
                });
            }
        }
    }
    found
}

/// The corner at the end of a segment, if that is a side; with the number of arcs that round it, and what lies beyond a short sole.
fn corner_after(
    contour: &Contour,
    index: usize,
    is_reversed: bool,
    short: f64,
) -> Option<(Corner, usize, Option<Vec2>)> {
    let (side, convex) = (contour.segment(index), if is_reversed { -1.0 } else { 1.0 });
    let arriving = side.tangent(1.0);
    let is_beak = arriving.y.abs() < 0.25;
    let is_sole = |direction: Vec2| if is_beak { direction.x } else { direction.y }.abs() < SQUARE;
    let is_round = |segment: &Segment| !segment.is_flat() && segment.bend() * convex > 0.0 && segment.length() < short;
    let mut later = (index + 1..index + contour.segments.len()).map(|at| contour.segment(at)).peekable();
    let (mut arcs, mut end, mut leaving) = (0, side.curve.p3, later.peek()?.tangent(0.0));
    let is_smooth = arriving.dot(leaving) > 0.95;
    // A rounded corner ends at the extremum, where a round end has no sole.
    while let Some(arc) = later.next_if(|arc| {
        is_smooth
            && is_round(arc)
            && arc.tangent(0.0).dot(leaving) > 0.95
            && !(is_sole(leaving) && leaving.x.abs().max(leaving.y.abs()) > 0.99)
    }) {
        (arcs, end, leaving) = (arcs + 1, arc.curve.p3, arc.tangent(1.0));
    }
    if side.bend().abs() > STRAIGHT || arriving.cross(leaving) * convex < 0.45 || !is_sole(leaving) {
        return None;
    }
    let point = Line::new(side.curve.p3, side.curve.p3 + arriving).crossing_point(Line::new(end, end + leaving))?;
    let mut passed = 0.0;
    let mut near = later.take_while(|segment| {
        let is_near = passed < short;
        passed += segment.chord().dot(leaving).abs();
        is_near
    });
    let beyond = near.find(|segment| !is_round(segment) && unit(segment.chord()).cross(leaving).abs() > 0.45);
    let beyond = beyond.map(|segment| segment.tangent(0.0));
    // The end of a stroke is no side itself.
    let is_long = beyond.is_some() || side.length() > short;
    let corner = Corner { point, side: -arriving, sole: -leaving, is_reversed, is_beak };
    is_long.then_some((corner, arcs, beyond))
}
