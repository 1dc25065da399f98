//! Moves an outline's edges without spoiling its curves, by linear least squares on its nodes and handles.
//!
//! Each segment wants to keep its shape at rest, wherever that lies, and the nodes join them up. Handles follow their
//! nodes as a font editor scales them and keep their directions, so a curve cannot wobble. Edges that are level or
//! upright stay exactly so, because their nodes share an unknown.

use kurbo::{CubicBez, Point, Vec2};

use super::{LeastSquares, Outline, Segment, Spline, Spot, mix, turn, unit};

/// The lengths, in units, over which an edge resists turning and stretching, a smooth join a kink, and a corner another angle.
const LINE_STIFFNESS: f64 = 350.0;
const CURVE_STIFFNESS: f64 = 90.0;
const STRETCH_STIFFNESS: f64 = 20.0;
const JOIN_STIFFNESS: f64 = 260.0;
const CORNER_STIFFNESS: f64 = 25.0;
/// The weight that keeps a handle's length, for each unit of its curve, and the most by which that changes, as a share.
const TENSION: (f64, f64) = (0.1, 0.2);
/// Shorter edges than this, in units, are no stiffer.
const SHORT: f64 = 8.0;
/// An edge whose ends differ less than this, in units and as a slope, is level or upright.
const SQUARE: (f64, f64) = (2.5, 0.02);
/// Along an axis on which a curve spans less than this share of its length, its handles do not scale.
const NARROW: f64 = 0.2;
/// The weight that holds a node which nothing else moves, and that of a demand which must be met.
const DAMPING: f64 = 0.2;
const FIRM: f64 = 1e5;
/// A segment that keeps less than this share of its length is crushed.
const CRUSHED: f64 = 0.3;
/// A neck or a gap is kept this wide, in units, if it was.
const CLEARANCE: f64 = 18.0;
/// The times that crushed segments and closed gaps are propped open.
const REPAIRS: usize = 3;
/// Shares of a move that are tried in turn, until the outline does not cross itself.
const RETREATS: [f64; 4] = [1.0, 0.7, 0.45, 0.2];

const AXES: [Vec2; 2] = [Vec2::new(1.0, 0.0), Vec2::new(0.0, 1.0)];

/// A move from rest: a sum of unknowns with their factors, and a constant.
#[derive(Default)]
struct Move(Vec<(usize, f64)>, f64);

impl std::ops::Add for Move {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        Self(self.0, self.1 + other.1)
    }
}

#[derive(Clone, Copy)]
struct Node {
    /// Where it is before any move.
    place: Point,
    /// The unknown move along x and y, unless it stays.
    unknowns: [Option<usize>; 2],
    /// The first of the two unknown lengthenings of the handles of the segment that starts here.
    handles: Option<usize>,
}

pub struct Deformation<'a> {
    rest: &'a Spline,
    nodes: Vec<Vec<Node>>,
    equations: LeastSquares,
}

impl<'a> Deformation<'a> {
    /// A segment that `is_free`, by contour and index, need not meet its neighbours at rest. The others do, and a node
    /// between two of them stays.
    pub fn new(rest: &'a Spline, is_free: impl Fn(usize, usize) -> bool) -> Self {
        let (mut all, mut count) = (Vec::new(), 0);
        let mut fresh = |more: usize| {
            count += more;
            count - more
        };
        for (index, contour) in rest.outline.contours.iter().enumerate() {
            let size = contour.segments.len();
            let previous = |node: usize| (node + size - 1) % size;
            let start = |node: usize| {
                if is_free(index, node) { contour.before(node).curve.p3 } else { contour.segments[node].curve.p0 }
            };
            // Each node's group is the first node of the run of level, or upright, edges that it is on.
            let groups = AXES.map(|axis| {
                let is_square = |segment: &Segment| {
                    let slack = (SQUARE.1 * segment.length()).min(SQUARE.0 + SQUARE.1 * segment.length() / 2.0);
                    segment.is_flat() && segment.chord().dot(axis).abs() <= slack
                };
                let first = |node: usize| {
                    (0..size).map(|back| (node + size - back) % size).find(|at| !is_square(contour.before(*at)))
                };
                (0..size).map(|node| first(node).unwrap_or(0)).collect::<Vec<_>>()
            });
            let (mut shared, mut nodes) = (vec![[None; 2]; size], Vec::new());
            for node in 0..size {
                let mut place = start(node);
                let unknowns = [0, 1].map(|axis| {
                    let group = groups[axis][node];
                    let mut members =
                        (group..group + size).map(|at| at % size).take_while(|at| groups[axis][*at] == group);
                    members.any(|at| is_free(index, at) || is_free(index, previous(at))).then(|| {
                        // A group moves as one, in its shape at rest.
                        let drift: Vec2 =
                            (group..group + (node + size - group) % size).map(|at| contour.segment(at).chord()).sum();
                        place += AXES[axis] * (start(group) + drift - place).dot(AXES[axis]);
                        *shared[group][axis].get_or_insert_with(|| fresh(1))
                    })
                });
                let bends = is_free(index, node) && !contour.segments[node].is_flat();
                nodes.push(Node { place, unknowns, handles: bends.then(|| fresh(2)) });
            }
            all.push(nodes);
        }
        let mut deformation = Self { rest, nodes: all, equations: LeastSquares::new(count, DAMPING) };
        deformation.stiffen();
        deformation
    }

    fn add(&mut self, Move(terms, constant): Move, target: f64, weight: f64) {
        self.equations.add(&terms, target - constant, weight);
    }

    fn stiffen(&mut self) {
        for (contour, (path, smooth)) in self.rest.outline.contours.iter().zip(&self.rest.smooth).enumerate() {
            for (index, segment) in path.segments.iter().enumerate() {
                let (chord, length) = (unit(segment.chord()), segment.length().max(SHORT));
                let turning = if segment.is_flat() { LINE_STIFFNESS } else { CURVE_STIFFNESS };
                let directions = if chord == Vec2::ZERO { AXES } else { [chord.turn_90(), chord] };
                for (direction, stiffness) in directions.into_iter().zip([turning, STRETCH_STIFFNESS]) {
                    self.add(
                        self.sum(contour, index, [-1.0, 0.0, 0.0, 1.0], direction),
                        0.0,
                        stiffness * stiffness / length,
                    );
                }
                if let Some(first) = self.nodes[contour][index].handles {
                    // Handles that lengthen alike make a curve fuller; unalike, they would make it lopsided.
                    self.add(Move(vec![(first, 1.0), (first + 1, 1.0)], 0.0), 0.0, TENSION.0 * length / 4.0);
                    self.add(Move(vec![(first, 1.0), (first + 1, -1.0)], 0.0), 0.0, 4.0 * TENSION.0 * length);
                }
                {
                    let (previous, before) = ((index + smooth.len() - 1) % smooth.len(), path.before(index));
                    let swing = |leg: Vec2| leg.turn_90() / leg.length_squared().max(SHORT * SHORT / 9.0);
                    let (arriving, leaving) = (before.curve.p3 - before.curve.p2, segment.curve.p1 - segment.curve.p0);
                    let swings = self.sum(contour, previous, [0.0, 0.0, -1.0, 1.0], swing(arriving))
                        + self.sum(contour, index, [1.0, -1.0, 0.0, 0.0], swing(leaving));
                    // Two straight edges have no handles with which to make up a kink.
                    let kink = if smooth[index] && before.is_flat() && segment.is_flat() {
                        turn(arriving, leaving)
                    } else {
                        0.0
                    };
                    self.add(
                        swings,
                        kink,
                        if smooth[index] { JOIN_STIFFNESS } else { CORNER_STIFFNESS }.powi(2)
                            * length.min(before.length()).min(JOIN_STIFFNESS),
                    );
                }
            }
        }
    }

    /// The move along `direction` of a weighted sum of a segment's four control points.
    fn sum(&self, contour: usize, index: usize, weights: [f64; 4], direction: Vec2) -> Move {
        let (nodes, segment) = (&self.nodes[contour], &self.rest.outline.contours[contour].segments[index]);
        let ends = [(nodes[index], segment.curve.p0), (nodes[(index + 1) % nodes.len()], segment.curve.p3)];
        let mut sum = Move(Vec::with_capacity(12), 0.0);
        for (axis, follows) in following(segment).into_iter().enumerate() {
            let end: f64 = weights.iter().zip(follows).map(|(weight, follows)| weight * follows).sum();
            for ((node, rest), factor) in ends.iter().zip([weights.iter().sum::<f64>() - end, end]) {
                let factor = factor * direction.dot(AXES[axis]);
                sum.0.extend(node.unknowns[axis].filter(|_| factor != 0.0).map(|unknown| (unknown, factor)));
                sum.1 += factor * (node.place - *rest).dot(AXES[axis]);
            }
        }
        if let Some(first) = nodes[index].handles {
            let along =
                [weights[1] * segment.tangent(0.0).dot(direction), -weights[2] * segment.tangent(1.0).dot(direction)];
            sum.0.extend((first..).zip(along).filter(|term| term.1 != 0.0));
        }
        sum
    }

    fn at(&self, spot: Spot, direction: Vec2) -> Move {
        let (t, s) = (spot.t, 1.0 - spot.t);
        self.sum(spot.contour, spot.segment, [s * s * s, 3.0 * s * s * t, 3.0 * s * t * t, t * t * t], direction)
    }

    /// Asks for a spot to lie as far along `direction` as `target` does.
    pub fn pull(&mut self, spot: Spot, direction: Vec2, target: Point, weight: f64) {
        self.add(self.at(spot, direction), (target - spot.on(&self.rest.outline)).dot(direction), weight);
    }

    /// Keeps a spot at its height at rest.
    pub fn hold(&mut self, spot: Spot) {
        self.add(self.at(spot, AXES[1]), 0.0, 1e3 * FIRM);
    }

    /// Asks for the first spot to lie `distance` beyond the second along `direction`, wherever they go.
    pub fn part(&mut self, [p, q]: [Spot; 2], direction: Vec2, distance: f64, weight: f64) {
        let at_rest = (p.on(&self.rest.outline) - q.on(&self.rest.outline)).dot(direction);
        self.add(self.at(p, direction) + self.at(q, -direction), distance - at_rest, weight);
    }

    /// The moved outline, or one that went only as far as it could without tangling or growing by more than `reach`.
    /// `narrows` gives the pairs of spots within some distance that must stay apart.
    pub fn solve(mut self, narrows: impl FnOnce(f64) -> Vec<[Spot; 2]>, reach: f64) -> Spline {
        let mut moves = self.equations.clone().solve();
        // Only what is narrow against the move can close.
        let farthest = moves.iter().fold(0.0, |most, each| each.abs().max(most));
        let mut narrows = narrows(CLEARANCE + 3.0 * farthest);
        for _ in 0..REPAIRS {
            let moved = self.moved(&moves, 1.0).outline;
            if !(self.prop_up(&moved) | self.hold_apart(&moved, &mut narrows)) {
                break;
            }
            moves = self.equations.clone().solve();
        }
        let (start, bounds) = (self.moved(&moves, 0.0), self.rest.outline.bounds());
        let room = bounds.inflate(reach, reach);

        let is_sound = |spline: &Spline| {
            room.contains_rect(spline.outline.bounds()) && (!spline.outline.is_tangled() || start.outline.is_tangled())
        };
        RETREATS.into_iter().map(|part| self.moved(&moves, part)).find(is_sound).unwrap_or_else(|| start.clone())
    }

    /// Holds open each neck and gap that the move closed, and says whether there was one.
    fn hold_apart(&mut self, moved: &Outline, narrows: &mut Vec<[Spot; 2]>) -> bool {
        let count = narrows.len();
        narrows.retain(|&[p, q]| {
            let across = p.on(&self.rest.outline) - q.on(&self.rest.outline);
            let least = (0.8 * across.length()).min(CLEARANCE.max(CRUSHED * across.length()));
            let is_open = (p.on(moved) - q.on(moved)).dot(unit(across)) >= least;
            if !is_open {
                self.part([p, q], unit(across), 1.1 * least, FIRM / 30.0);
            }
            is_open
        });
        narrows.len() < count
    }

    /// Holds open each segment that the move crushed or reversed, and says whether there was one.
    fn prop_up(&mut self, moved: &Outline) -> bool {
        let mut found = false;
        for (contour, (before, after)) in self.rest.outline.contours.iter().zip(&moved.contours).enumerate() {
            for (index, (before, after)) in before.segments.iter().zip(&after.segments).enumerate() {
                let old = before.chord();
                if unit(old).dot(after.chord()) < CRUSHED * old.length() - 1.0 {
                    for axis in AXES {
                        let chord = self.sum(contour, index, [-1.0, 0.0, 0.0, 1.0], axis);
                        self.add(chord, (1.2 * CRUSHED - 1.0) * old.dot(axis), FIRM);
                    }
                    found = true;
                }
            }
        }
        found
    }

    fn moved(&self, moves: &[f64], part: f64) -> Spline {
        let value = |unknown: Option<usize>| unknown.map_or(0.0, |at| part * moves[at]);
        let place = |node: &Node| node.place + Vec2::new(value(node.unknowns[0]), value(node.unknowns[1]));
        let mut spline = self.rest.clone();
        for (contour, nodes) in spline.outline.contours.iter_mut().zip(&self.nodes) {
            for (index, segment) in contour.segments.iter_mut().enumerate() {
                let (start, end) = (place(&nodes[index]), place(&nodes[(index + 1) % nodes.len()]));
                let (follows, shifts) = (following(segment), [start - segment.curve.p0, end - segment.curve.p3]);
                let handle = |at: usize, node: Point| {
                    let [x, y] =
                        [0, 1].map(|axis| mix(shifts[1].dot(AXES[axis]), shifts[0].dot(AXES[axis]), follows[axis][at]));
                    let leg = segment.points()[at] + Vec2::new(x, y) - node;
                    let most = TENSION.1 * leg.length();
                    node + leg + unit(leg) * value(nodes[index].handles.map(|first| first + at - 1)).clamp(-most, most)
                };
                segment.curve = CubicBez::new(start, handle(1, start), handle(2, end), end);
            }
        }
        spline.smoothed()
    }
}

/// For each axis, how far each control point follows the segment's end and not its start.
fn following(segment: &Segment) -> [[f64; 4]; 2] {
    let [start, first, second, end] = segment.points();
    AXES.map(|axis| {
        if segment.is_flat() {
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
