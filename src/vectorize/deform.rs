//! Moves an outline's edges without spoiling its curves, by linear least squares on its nodes.
//!
//! Handles follow their nodes as a font editor scales them, so a curve keeps its tension and cannot
//! wobble. Edges that are level or upright stay exactly so, because their nodes share an unknown.

use kurbo::{CubicBez, Point, Vec2};

use super::strokes::{Probe, Spot, narrows};
use super::template::smoothed;
use crate::geometry::{LeastSquares, Outline, Polygons, Segment, mix, unit};

/// The lengths, in units, over which an edge resists turning and stretching.
const LINE_STIFFNESS: f64 = 350.0;
const CURVE_STIFFNESS: f64 = 60.0;
const STRETCH_STIFFNESS: f64 = 20.0;
/// The length, in units, over which a smooth join resists a kink.
const JOIN_STIFFNESS: f64 = 260.0;
/// Shorter edges than this, in units, are no stiffer.
const SHORT: f64 = 8.0;
/// An edge whose ends differ less than this, in units and as a slope, is level or upright.
const SQUARE: (f64, f64) = (2.5, 0.02);
/// A curve whose handles stay within this share of its length from its chord is flat.
const FLAT: f64 = 0.02;
/// Along an axis on which a curve spans less than this share of its length, its handles do not scale.
const NARROW: f64 = 0.2;
/// The weight that holds a node which nothing else moves.
const DAMPING: f64 = 0.5;
/// A segment that keeps less than this share of its length is crushed.
const CRUSHED: f64 = 0.3;
/// A neck or a gap is kept this wide, in units, if it was; and those are watched that are narrower than the reach.
const CLEARANCE: f64 = 18.0;
const NARROW_REACH: f64 = 160.0;
/// The weight that holds such a segment open, and the times that this is done.
const PROP: f64 = 1e5;
const REPAIRS: usize = 3;
/// Shares of a move that are tried in turn, until the outline does not cross itself.
const RETREATS: [f64; 4] = [1.0, 0.7, 0.45, 0.2];

const AXES: [Vec2; 2] = [Vec2::new(1.0, 0.0), Vec2::new(0.0, 1.0)];

/// A sum of unknowns with their factors.
type Terms = Vec<(usize, f64)>;

pub struct Deformation<'a> {
    outline: &'a Outline,
    smooth: &'a [Vec<bool>],
    /// Each node's unknown move along x and y, by contour; `None` where it is held.
    unknowns: Vec<Vec<[Option<usize>; 2]>>,
    equations: LeastSquares,
}

impl<'a> Deformation<'a> {
    /// `is_held` says, for a node and the segments that meet there, whether its x and its y must stay.
    pub fn new(
        outline: &'a Outline,
        smooth: &'a [Vec<bool>],
        is_held: impl Fn(&Segment, &Segment) -> [bool; 2],
    ) -> Self {
        let (mut unknowns, mut count) = (Vec::new(), 0);
        for contour in &outline.contours {
            let (segments, nodes) = (&contour.segments, contour.segments.len());
            let before = |node: usize| &segments[(node + nodes - 1) % nodes];
            let groups = [0, 1].map(|axis| {
                let shares = |segment: &Segment| {
                    let offset = (segment.curve.p3 - segment.curve.p0).dot(AXES[axis]).abs();
                    is_flat(segment)
                        && offset <= (SQUARE.1 * segment.length()).min(SQUARE.0 + segment.length() * FLAT / 2.0)
                };
                // Each node's group is the first node of the run of such edges that it is on.
                (0..nodes)
                    .map(|node| {
                        (0..nodes)
                            .map(|back| (node + nodes - back) % nodes)
                            .find(|at| !shares(before(*at)))
                            .unwrap_or(0)
                    })
                    .collect::<Vec<_>>()
            });
            let mut held = vec![[false; 2]; nodes];
            for node in 0..nodes {
                let holds = is_held(before(node), &segments[node]);
                (0..2).for_each(|axis| held[groups[axis][node]][axis] |= holds[axis]);
            }
            let of = |node: usize| {
                [0, 1].map(|axis| {
                    Some(groups[axis][node]).filter(|group| !held[*group][axis]).map(|group| count + 2 * group + axis)
                })
            };
            unknowns.push((0..nodes).map(of).collect());
            count += 2 * nodes;
        }
        let mut deformation = Self { outline, smooth, unknowns, equations: LeastSquares::new(count, DAMPING) };
        deformation.stiffen();
        deformation
    }

    fn stiffen(&mut self) {
        for (contour, segments) in self.outline.contours.iter().map(|contour| &contour.segments).enumerate() {
            for (index, segment) in segments.iter().enumerate() {
                let (chord, length) = (unit(segment.curve.p3 - segment.curve.p0), segment.length().max(SHORT));
                let turning = if is_flat(segment) { LINE_STIFFNESS } else { CURVE_STIFFNESS };
                let directions = if chord == Vec2::ZERO { AXES } else { [chord.turn_90(), chord] };
                for (direction, stiffness) in directions.into_iter().zip([turning, STRETCH_STIFFNESS]) {
                    let terms = self.terms(contour, index, [-1.0, 0.0, 0.0, 1.0], direction);
                    self.equations.add(&terms, 0.0, stiffness * stiffness / length);
                }
                if self.smooth[contour][index] {
                    let previous = (index + segments.len() - 1) % segments.len();
                    let swing = |leg: Vec2| leg.turn_90() / leg.length_squared().max(SHORT * SHORT / 9.0);
                    let (arriving, leaving) =
                        (segment.curve.p0 - segments[previous].curve.p2, segment.curve.p1 - segment.curve.p0);
                    let mut terms = self.terms(contour, previous, [0.0, 0.0, -1.0, 1.0], swing(arriving));
                    terms.extend(self.terms(contour, index, [1.0, -1.0, 0.0, 0.0], swing(leaving)));
                    self.equations.add(
                        &terms,
                        0.0,
                        JOIN_STIFFNESS.powi(2) * length.min(segments[previous].length()).min(JOIN_STIFFNESS),
                    );
                }
            }
        }
    }

    /// The move along `direction` of a weighted sum of a segment's four control points.
    fn terms(&self, contour: usize, index: usize, weights: [f64; 4], direction: Vec2) -> Terms {
        let (unknowns, follows) = (&self.unknowns[contour], following(&self.outline.contours[contour].segments[index]));
        let mut terms = Terms::with_capacity(8);
        for axis in 0..2 {
            let end: f64 = weights.iter().zip(follows[axis]).map(|(weight, follows)| weight * follows).sum();
            let factors = [weights.iter().sum::<f64>() - end, end].map(|factor| factor * direction.dot(AXES[axis]));
            let nodes = [index, (index + 1) % unknowns.len()].map(|node| unknowns[node][axis]);
            terms.extend(
                nodes
                    .into_iter()
                    .zip(factors)
                    .filter_map(|(unknown, factor)| Some((unknown?, factor)).filter(|term| term.1 != 0.0)),
            );
        }
        terms
    }

    fn at(&self, spot: Spot, direction: Vec2) -> Terms {
        let (t, s) = (spot.t, 1.0 - spot.t);
        self.terms(spot.contour, spot.segment, [s * s * s, 3.0 * s * s * t, 3.0 * s * t * t, t * t * t], direction)
    }

    /// Asks for the edge at a probe to move outward by `distance`.
    pub fn push(&mut self, probe: &Probe, distance: f64, weight: f64) {
        self.equations.add(&self.at(probe.spot, probe.normal), distance, weight * probe.length);
    }

    /// Asks for the stroke at a probe to grow thicker by `gain`, wherever it goes.
    pub fn thicken(&mut self, probe: &Probe, gain: f64, weight: f64) {
        if let Some(facing) = probe.facing {
            let terms = [self.at(probe.spot, probe.normal), self.at(facing, -probe.normal)].concat();
            self.equations.add(&terms, gain, weight * probe.length);
        }
    }

    /// The moved outline, or one that went only as far as it could without crossing itself.
    /// `probes` are the outline's own.
    pub fn solve(mut self, probes: &[Probe]) -> Outline {
        let mut narrows = narrows(self.outline, probes, NARROW_REACH);
        let mut moves = self.equations.clone().solve();
        for _ in 0..REPAIRS {
            let moved = self.moved(&moves, 1.0);
            if !(self.prop_up(&moved) | self.hold_apart(&moved, &mut narrows)) {
                break;
            }
            moves = self.equations.clone().solve();
        }
        let crosses = |outline: &Outline| Polygons::new(outline).crosses();
        let mut tries = RETREATS.into_iter().map(|part| self.moved(&moves, part));
        tries.find(|outline| !crosses(outline) || crosses(self.outline)).unwrap_or_else(|| self.outline.clone())
    }

    /// Holds open each neck and gap that the move closed, and says whether there was one.
    fn hold_apart(&mut self, moved: &Outline, narrows: &mut Vec<[Spot; 2]>) -> bool {
        let count = narrows.len();
        narrows.retain(|[p, q]| {
            let across = q.on(self.outline) - p.on(self.outline);
            let (width, direction) = (across.length(), unit(across));
            let least = (0.8 * width).min(CLEARANCE.max(CRUSHED * width));
            let is_open = (q.on(moved) - p.on(moved)).dot(direction) >= least;
            if !is_open {
                self.equations.add(
                    &[self.at(*q, direction), self.at(*p, -direction)].concat(),
                    1.1 * least - width,
                    PROP / 30.0,
                );
            }
            is_open
        });
        narrows.len() < count
    }

    /// Holds open each segment that the move crushed or reversed, and says whether there was one.
    fn prop_up(&mut self, moved: &Outline) -> bool {
        let mut found = false;
        for (contour, (before, after)) in self.outline.contours.iter().zip(&moved.contours).enumerate() {
            for (index, (before, after)) in before.segments.iter().zip(&after.segments).enumerate() {
                let (old, new) = (before.curve.p3 - before.curve.p0, after.curve.p3 - after.curve.p0);
                if unit(old).dot(new) < CRUSHED * old.length() - 1.0 {
                    for axis in AXES {
                        let terms = self.terms(contour, index, [-1.0, 0.0, 0.0, 1.0], axis);
                        self.equations.add(&terms, (1.2 * CRUSHED - 1.0) * old.dot(axis), PROP);
                    }
                    found = true;
                }
            }
        }
        found
    }

    fn moved(&self, moves: &[f64], part: f64) -> Outline {
        let mut outline = self.outline.clone();
        for (contour, unknowns) in outline.contours.iter_mut().zip(&self.unknowns) {
            let shift =
                |node: usize| unknowns[node % unknowns.len()].map(|unknown| unknown.map_or(0.0, |at| part * moves[at]));
            for (index, segment) in contour.segments.iter_mut().enumerate() {
                let (follows, start, end) = (following(segment), shift(index), shift(index + 1));
                let [p0, p1, p2, p3] = std::array::from_fn(|at| {
                    let [x, y] = [0, 1].map(|axis| mix(end[axis], start[axis], follows[axis][at]));
                    segment.points()[at] + Vec2::new(x, y)
                });
                segment.curve = CubicBez::new(p0, p1, p2, p3);
            }
        }
        smoothed(outline, self.smooth)
    }
}

/// Whether a segment reads as straight, as the side of a slightly flared stem does.
fn is_flat(segment: &Segment) -> bool {
    let [start, first, second, end] = segment.points();
    segment.is_line
        || [first, second]
            .iter()
            .all(|handle| (*handle - start).cross(end - start).abs() < FLAT * start.distance_squared(end))
}

/// For each axis, how far each control point follows the segment's end and not its start.
fn following(segment: &Segment) -> [[f64; 4]; 2] {
    let [start, first, second, end] = segment.points();
    AXES.map(|axis| {
        if segment.is_line {
            return [0.0, 1.0 / 3.0, 2.0 / 3.0, 1.0];
        }
        let span = (end - start).dot(axis);
        let part = |handle: Point, node: Point| {
            ((handle - node).dot(axis) * span / (span * span).max((NARROW * segment.length()).powi(2)).max(1e-9))
                .clamp(-1.2, 1.2)
        };
        [0.0, part(first, start), 1.0 + part(second, end), 1.0]
    })
}
