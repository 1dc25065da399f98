//! Which part of one contour corresponds to which part of another, by cyclic dynamic programming.
//!
//! The cost is an elastic distance (that of square-root velocities, stiffer against turning), so
//! edges pair with edges of the same direction and stretch evenly. The mean of such a match keeps
//! straight lines, and its strokes have the mean thickness. A piece with no counterpart, such as a
//! serif, shrinks to a point of the other contour. Lengths and costs are in the frame's pixels.

use kurbo::{Affine, Point, Vec2};

use crate::geometry::{Feature, Knot, Track, turn, unit};

/// The cost of a difference in direction, against that of shrinking to a point.
const TURNING: f64 = 5.0;
/// The same for a piece that shrinks to a point where the other contour does not run its way.
const INTRUSION: f64 = 1.5;
/// The distance at which being apart costs as much as shrinking to a point.
const NEAR: f64 = 10.0;
/// Points farther apart than this never correspond.
const FAR: f64 = 27.0;
/// Nor do points whose ways round from the start differ by more than this share of a lap.
const DRIFT: f64 = 0.2;
/// The cost of a corner that meets no corner, for each radian, and of other features that meet nothing.
const LONE_CORNER: f64 = 3.0;
const LONE_LINE_END: f64 = 0.9;
const LONE_EXTREMUM: f64 = 0.35;
/// The cost of shrinking a piece onto a place that is no corner.
const INSERTION: f64 = 0.25;
/// The cost of each radian of a curve that shrinks to a point, and by which two paired curves differ.
const LONE_BEND: f64 = 2.5;
const UNLIKE_BEND: f64 = 1.0;
/// The share of a distance that is forgiven where it lies along both edges.
const SLIDING: f64 = 0.7;
/// The moves of the path: knots passed on each contour.
const MOVES: [(usize, usize); 7] = [(1, 1), (1, 2), (2, 1), (1, 3), (3, 1), (1, 0), (0, 1)];
const LONGEST_MOVE: usize = 3;
/// Pairs of knots from which a path is tried.
const STARTS: usize = 3;

/// A correspondence: rising pairs of knot indices, the last one lap after the first.
pub struct Match {
    pub path: Vec<[usize; 2]>,
    cost: f64,
    /// The part of the cost that comes from shape and not from distance.
    pub strain: f64,
}

/// A knot as it is compared.
pub struct Mark {
    place: Point,
    arriving: Vec2,
    leaving: Vec2,
    feature: Feature,
    /// The signed angle of a corner.
    angle: f64,
    /// The cost of meeting no like feature.
    lone: f64,
    /// The runs of one, two and three pieces that end here, unless they would pass over a node.
    runs: [Option<Run>; LONGEST_MOVE],
}

#[derive(Clone, Copy)]
struct Run {
    length: f64,
    root: f64,
    /// At the start, along the chord and at the end.
    directions: [Vec2; 3],
    /// Its signed turning.
    bend: f64,
    /// The cost of the features that it passes over.
    passed: f64,
}

/// `frame` takes the track to pixels, and `place` from there to where it meets the other parent.
pub fn marks(track: &Track, frame: Affine, place: impl Fn(Point) -> Point) -> Vec<Mark> {
    let count = track.knots.len();
    let direction = |v: Vec2| unit(frame * v.to_point() - frame * Point::ZERO);
    let lone = |knot: &Knot| match knot.feature {
        Feature::Plain => 0.0,
        Feature::Extremum => LONE_EXTREMUM,
        Feature::LineEnd => LONE_LINE_END,
        Feature::Corner => LONE_LINE_END.max(LONE_CORNER * knot.angle().abs().min(1.8)),
    };
    let mark = |(index, knot): (usize, &Knot)| {
        let back = |steps: usize| &track.knots[(index + steps * (count - 1)) % count];
        let run = |steps: usize| {
            let length =
                (0..steps).map(|step| (frame * back(step).point).distance(frame * back(step + 1).point)).sum::<f64>();
            let directions = [back(steps).leaving, knot.point - back(steps).point, knot.arriving].map(direction);
            let passed = (1..steps).map(|step| lone(back(step))).sum();
            (1..steps).all(|step| !back(step).is_node()).then(|| Run {
                length,
                root: length.sqrt(),
                directions,
                bend: turn(directions[0], directions[2]),
                passed,
            })
        };
        let (arriving, leaving) = (direction(knot.arriving), direction(knot.leaving));
        let runs = std::array::from_fn(|steps| run(steps + 1));
        Mark {
            place: place(frame * knot.point),
            arriving,
            leaving,
            feature: knot.feature,
            angle: turn(arriving, leaving),
            lone: lone(knot),
            runs,
        }
    };
    track.knots.iter().enumerate().map(mark).collect()
}

/// The cheapest correspondence that is found, if any keeps the contours near each other.
pub fn find(a: &[Mark], b: &[Mark]) -> Option<Match> {
    let unlikeness = |[i, j]: &[usize; 2]| {
        let (p, q) = (&a[*i], &b[*j]);
        p.place.distance(q.place) + 4.0 * (2.0 - p.arriving.dot(q.arriving) - p.leaving.dot(q.leaving)) - likeness(p, q)
    };
    let starts = (0..STARTS).filter_map(|part| {
        let pairs =
            (part * a.len() / STARTS..(part + 1) * a.len() / STARTS).flat_map(|i| (0..b.len()).map(move |j| [i, j]));
        pairs.map(|pair| (unlikeness(&pair), pair)).min_by(|x, y| x.0.total_cmp(&y.0)).map(|best| best.1)
    });
    let lap = |[i, j]: [usize; 2]| [i % a.len(), j % b.len()];
    let (mut best, mut agreed): (Option<Match>, _) = (None, true);
    for start in starts {
        if !best.as_ref().is_some_and(|best| best.path.iter().any(|stop| lap(*stop) == start)) {
            agreed = best.is_none();
            let bound = best.as_ref().map_or(f64::INFINITY, |best| best.cost);
            best = path_from(a, b, start, bound).or(best);
        }
    }
    // A start may be wrong where the rest of its path is right, so try again from the far side.
    let best = best?;
    (!agreed).then(|| path_from(a, b, lap(best.path[best.path.len() / 2]), best.cost)).flatten().or(Some(best))
}

/// What two features save by meeting.
fn likeness(p: &Mark, q: &Mark) -> f64 {
    let alike = match (p.feature, q.feature) {
        (Feature::Plain, _) | (_, Feature::Plain) => return 0.0,
        (Feature::Corner, Feature::Corner) => p.angle * q.angle > 0.0,
        (Feature::Corner, _) | (_, Feature::Corner) => true,
        _ => p.leaving.dot(q.leaving) > 0.9,
    };
    if alike { 2.0 * p.lone.min(q.lone) } else { 0.0 }
}

/// The cost of a run that shrinks to a mark of the other contour.
fn shrunk(run: &Run, onto: &Mark) -> f64 {
    let direction = run.directions[1];
    let is_corner = onto.feature == Feature::Corner;
    let within_corner = is_corner
        && onto.arriving.cross(direction) * onto.angle >= 0.0
        && direction.cross(onto.leaving) * onto.angle >= 0.0;
    if within_corner && run.bend * onto.angle >= 0.0 {
        return run.length;
    }
    let agreement = if within_corner { 1.0 } else { direction.dot(onto.arriving).max(direction.dot(onto.leaving)) };
    run.length * (1.0 + INTRUSION * (1.0 - agreement))
        + LONE_BEND * run.bend.abs()
        + if is_corner { 0.0 } else { INSERTION }
}

/// The cost of the move that ends at two marks, their distance aside, and the length that it covers.
/// `saved` is their likeness.
fn step(p: &Mark, q: &Mark, (di, dj): (usize, usize), saved: f64) -> Option<(f64, f64)> {
    Some(match (di.checked_sub(1).map(|k| &p.runs[k]), dj.checked_sub(1).map(|k| &q.runs[k])) {
        (Some(Some(r)), Some(Some(s))) => {
            let cosine = |k: usize| r.directions[k].dot(s.directions[k]);
            let astray = 1.0 - (cosine(0) + 4.0 * cosine(1) + cosine(2)) / 6.0;
            let elastic = r.length + s.length - 2.0 * r.root * s.root * (1.0 - TURNING * astray);
            let unlike = UNLIKE_BEND * (r.bend - s.bend).abs();
            (elastic + unlike + r.passed + s.passed + p.lone + q.lone - saved, r.length + s.length)
        }
        (Some(Some(r)), None) => (shrunk(r, q) + p.lone - saved / 2.0, r.length),
        (None, Some(Some(s))) => (shrunk(s, p) + q.lone - saved / 2.0, s.length),
        _ => return None,
    })
}

/// The share of a lap's length that lies before each of its marks.
fn shares(lap: &[&Mark]) -> Vec<f64> {
    let lengths = lap[1..].iter().map(|mark| mark.runs[0].map_or(0.0, |run| run.length));
    let whole = lengths.clone().sum::<f64>().max(1e-9);
    [0.0]
        .into_iter()
        .chain(lengths)
        .scan(0.0, |passed, length| {
            *passed += length;
            Some(*passed / whole)
        })
        .collect()
}

/// The cheapest lap from a pair of marks, if it costs less than `bound`.
fn path_from(a: &[Mark], b: &[Mark], [first_a, first_b]: [usize; 2], bound: f64) -> Option<Match> {
    let width = b.len() + 1;
    let lap_a: Vec<&Mark> = a.iter().cycle().skip(first_a).take(a.len() + 1).collect();
    let lap_b: Vec<&Mark> = b.iter().cycle().skip(first_b).take(width).collect();
    let shares = [&lap_a, &lap_b].map(|lap| shares(lap));
    let mut cells = vec![(f64::INFINITY, 0u8); lap_a.len() * width];
    cells[0].0 = 0.0;
    // The last column that any path has reached, and the first that each row has.
    let (mut reached, mut firsts) = (0, Vec::new());
    for (i, p) in lap_a.iter().enumerate() {
        let from = firsts.iter().rev().take(LONGEST_MOVE).copied().min().unwrap_or(0);
        firsts.push(width);
        let near = [-DRIFT, DRIFT].map(|drift| shares[1].partition_point(|share| *share <= shares[0][i] + drift));
        for (j, q) in lap_b.iter().enumerate().take(near[1]).skip(from.max(near[0])) {
            let between = p.place - q.place;
            if between.length_squared() > FAR * FAR || j > reached + LONGEST_MOVE {
                continue;
            }
            let sliding = between.dot(p.arriving) * between.dot(q.arriving) * p.arriving.dot(q.arriving).max(0.0);
            let (apart, saved) =
                ((between.length_squared() - SLIDING * sliding.max(0.0)) / (NEAR * NEAR), likeness(p, q));
            let mut best = cells[i * width + j];
            for (choice, (di, dj)) in (0..).zip(MOVES).filter(|(_, (di, dj))| *di <= i && *dj <= j) {
                let before = cells[(i - di) * width + j - dj].0;
                if before < best.0
                    && let Some((cost, length)) = step(p, q, (di, dj), saved)
                    && before + cost + length * apart < best.0
                {
                    best = (before + cost + length * apart, choice);
                }
            }
            if best.0 < bound {
                cells[i * width + j] = best;
                (reached, firsts[i]) = (reached.max(j), firsts[i].min(j));
            }
        }
    }
    let cost = Some(cells[cells.len() - 1].0).filter(|cost| cost.is_finite())?;
    let (mut path, mut strain, [mut i, mut j]) = (Vec::new(), 0.0, [a.len(), b.len()]);
    path.push([i + first_a, j + first_b]);
    while i + j > 0 {
        let (di, dj) = MOVES[usize::from(cells[i * width + j].1)];
        strain += step(lap_a[i], lap_b[j], (di, dj), likeness(lap_a[i], lap_b[j]))?.0;
        (i, j) = (i - di, j - dj);
        path.push([i + first_a, j + first_b]);
    }
    path.reverse();
    Some(Match { path, cost, strain })
}
