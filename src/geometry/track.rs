//! A contour as a loop of knots: its corners, line ends and extrema, with plain knots between.

use kurbo::{ParamCurve, Point, Vec2};

use super::{Contour, Outline, Segment, turn, unit};

/// Segments shorter than this, in units, are left over from rounding or from merging overlaps.
const CRUMB: f64 = 5.0;
/// How far a node may lie off a line, in units, and still be part of it.
const COLLINEAR: f64 = 1.2;
/// The shortest line, in units, that is more than a flat piece of a curve.
const MIN_LINE: f64 = 36.0;
/// A join that turns less than this, in radians, is meant to be smooth.
const KINK: f64 = 0.2;
/// How far rounding may have moved a handle, in units.
const ROUNDING: f64 = 1.5;
/// A tangent this near to an axis, as a sine, lies on it.
const ON_AXIS: f64 = 0.02;
/// An extremum this near to another feature, in units, is part of it.
const CROWDED: f64 = 14.0;
/// How far a redrawn contour may stray, as a share of the strokes' weight, and the least and most in units.
const TOLERANCE: (f64, f64, f64) = (0.03, 1.0, 3.0);
/// The distance between plain knots on a line, in pixels, and the turning between them on a tight curve, in radians.
const SPACING: f64 = 6.0;
const MAX_TURN: f64 = 0.42;
/// Steps in which a curve's length and turning are tabulated.
const STEPS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    Plain,
    Extremum,
    /// A line runs smoothly into a curve, or out of one.
    LineEnd,
    Corner,
}

#[derive(Clone, Copy, Debug)]
pub struct Knot {
    /// The distance along the contour.
    pub along: f64,
    pub point: Point,
    pub arriving: Vec2,
    pub leaving: Vec2,
    pub feature: Feature,
}

impl Knot {
    /// How far the contour turns here, in radians, to the left.
    pub fn angle(&self) -> f64 {
        turn(self.arriving, self.leaving)
    }

    /// Whether an outline needs a node here.
    pub fn is_node(&self) -> bool {
        matches!(self.feature, Feature::Corner | Feature::LineEnd)
    }
}

/// A row of the table from distance to curve parameter.
#[derive(Clone, Copy)]
struct Station {
    along: f64,
    /// The segment's index plus the parameter within it.
    time: f64,
    /// All turning up to here, corners aside.
    turned: f64,
}

pub struct Track {
    segments: Vec<Segment>,
    stations: Vec<Station>,
    pub knots: Vec<Knot>,
    pub length: f64,
    /// How far it may stray when it is redrawn, in units.
    pub tolerance: f64,
}

impl Track {
    /// A track for each contour, where a pixel is so many units.
    pub fn all(outline: &Outline, pixel: f64) -> Vec<Self> {
        let tolerance = (outline.weight() * TOLERANCE.0).clamp(TOLERANCE.1, TOLERANCE.2);
        outline.contours.iter().map(|contour| Self::new(contour, SPACING * pixel, tolerance)).collect()
    }

    fn new(contour: &Contour, spacing: f64, tolerance: f64) -> Self {
        let segments = tidied(contour).segments;
        let mut stations = vec![Station { along: 0.0, time: 0.0, turned: 0.0 }];
        let mut features = Vec::new();
        for (index, segment) in segments.iter().enumerate() {
            let first = stations.len() - 1;
            let steps = if segment.is_line { 1 } else { STEPS };
            let (mut point, mut heading) = (segment.curve.p0, segment.tangent(0.0));
            for t in (1..=steps).map(|step| step as f64 / steps as f64) {
                let (last, next) = (stations[stations.len() - 1], (segment.curve.eval(t), segment.tangent(t)));
                stations.push(Station {
                    along: last.along + point.distance(next.0),
                    time: index as f64 + t,
                    turned: last.turned + turn(heading, next.1).abs(),
                });
                (point, heading) = next;
            }
            features.extend(join(
                &segments[(index + segments.len() - 1) % segments.len()],
                segment,
                stations[first].along,
            ));
            for t in segment.extrema() {
                let along = lookup(&stations[first..], |s| s.time, index as f64 + t, |s| s.along);
                let tangent = on_axis(segment.tangent(t)).unwrap_or(segment.tangent(t));
                features.push(Knot {
                    along,
                    point: segment.curve.eval(t),
                    arriving: tangent,
                    leaving: tangent,
                    feature: Feature::Extremum,
                });
            }
        }
        let length = stations[stations.len() - 1].along;
        let mut track = Self { segments, stations, knots: Vec::new(), length, tolerance };
        track.knots = track.filled(&track.uncrowded(features), spacing);
        track
    }

    fn uncrowded(&self, features: Vec<Knot>) -> Vec<Knot> {
        let count = features.len();
        let is_near =
            |a: usize, b: usize| (features[b].along - features[a].along).rem_euclid(self.length) < CROWDED && a != b;
        let kept = (0..count).filter(|&at| {
            let (before, after) = ((at + count - 1) % count, (at + 1) % count);
            features[at].is_node() || !(is_near(before, at) || is_near(at, after) && features[after].is_node())
        });
        let kept: Vec<_> = kept.map(|at| features[at]).collect();
        if kept.is_empty() { vec![self.at(0.0)] } else { kept }
    }

    /// The features with plain knots between them, even in a sum of length and turning.
    fn filled(&self, features: &[Knot], spacing: f64) -> Vec<Knot> {
        let effort = |station: &Station| station.along / spacing + station.turned / MAX_TURN;
        let lap = effort(&self.stations[self.stations.len() - 1]);
        let effort_at = |knot: &Knot| lookup(&self.stations, |s| s.along, knot.along, effort);
        let mut knots = Vec::new();
        for (index, knot) in features.iter().enumerate() {
            let (from, to) =
                (effort_at(knot), features.get(index + 1).map_or(effort_at(&features[0]) + lap, effort_at));
            let steps = ((to - from) * 0.8 + 0.45).floor().max(1.0);
            knots.push(*knot);
            for at in (1..steps as usize).map(|step| from + (to - from) * step as f64 / steps) {
                let along = lookup(&self.stations, effort, at % lap, |s| s.along);
                knots.push(self.at(along + (at / lap).floor() * self.length));
            }
        }
        knots
    }

    /// The segment and its parameter at any distance, round and round.
    fn place(&self, along: f64) -> (&Segment, f64) {
        let within = along - self.length * f64::from((along / self.length) as i32 - i32::from(along < 0.0));
        let time = lookup(&self.stations, |s| s.along, within, |s| s.time);
        let index = (time as usize).min(self.segments.len() - 1);
        (&self.segments[index], time - index as f64)
    }

    pub fn point(&self, along: f64) -> Point {
        let (segment, t) = self.place(along);
        segment.curve.eval(t)
    }

    /// A plain knot at any distance.
    pub fn at(&self, along: f64) -> Knot {
        let (segment, t) = self.place(along);
        let tangent = segment.tangent(t);
        Knot { along, point: segment.curve.eval(t), arriving: tangent, leaving: tangent, feature: Feature::Plain }
    }

    /// The knots from one distance to another, both included.
    pub fn between(&self, from: Knot, to: Knot) -> Vec<Knot> {
        let first = self.knots.len() * ((from.along / self.length) as usize).saturating_sub(1);
        let later = (first..).map(|index| self.knot(index)).skip_while(|knot| knot.along < from.along + 1e-3);
        [from].into_iter().chain(later.take_while(|knot| knot.along < to.along - 1e-3)).chain([to]).collect()
    }

    /// The knot of any index, round and round.
    pub fn knot(&self, index: usize) -> Knot {
        let knot = self.knots[index % self.knots.len()];
        Knot { along: knot.along + (index / self.knots.len()) as f64 * self.length, ..knot }
    }
}

/// Interpolates `value` where the rising `key` reaches `wanted`.
fn lookup(stations: &[Station], key: impl Fn(&Station) -> f64, wanted: f64, value: impl Fn(&Station) -> f64) -> f64 {
    let next = stations.partition_point(|station| key(station) < wanted).clamp(1, stations.len() - 1);
    let (a, b) = (&stations[next - 1], &stations[next]);
    value(a) + (value(b) - value(a)) * ((wanted - key(a)) / (key(b) - key(a)).max(1e-9)).clamp(0.0, 1.0)
}

/// The axis on which a direction lies, if any.
fn on_axis(direction: Vec2) -> Option<Vec2> {
    (direction.x.abs().min(direction.y.abs()) < ON_AXIS).then(|| direction.round())
}

/// Whether the designer meant two segments to meet without a corner.
fn is_smooth(before: &Segment, after: &Segment) -> bool {
    let angle = turn(before.tangent(1.0), after.tangent(0.0)).abs();
    let reach = |segment: &Segment, handle: f64| {
        if segment.is_line { segment.length() } else { handle.max(segment.length() / 8.0) }
    };
    let shorter = reach(before, before.curve.p3.distance(before.curve.p2))
        .min(reach(after, after.curve.p0.distance(after.curve.p1)));
    let is_bend = before.is_line && after.is_line && shorter > MIN_LINE;
    !is_bend && angle < KINK + (ROUNDING / shorter).min(KINK)
}

fn join(before: &Segment, after: &Segment, along: f64) -> Option<Knot> {
    let (arriving, leaving) = (before.tangent(1.0), after.tangent(0.0));
    let knot = |arriving, leaving, feature| Knot { along, point: after.curve.p0, arriving, leaving, feature };
    let is_line = |segment: &Segment| segment.is_line && segment.length() > MIN_LINE;
    if !is_smooth(before, after) {
        Some(knot(arriving, leaving, Feature::Corner))
    } else if is_line(before) || is_line(after) {
        let tangent = if is_line(before) { arriving } else { leaving };
        Some(knot(tangent, tangent, Feature::LineEnd))
    } else {
        let crosses = arriving.x * leaving.x < 0.0 || arriving.y * leaving.y < 0.0;
        let tangent = on_axis(arriving).or(on_axis(leaving)).or(crosses.then(|| unit(arriving + leaving).round()))?;
        Some(knot(tangent, tangent, Feature::Extremum))
    }
}

/// The contour without crumbs and with collinear lines joined, starting at a node that its shape
/// alone decides, so that how a font was saved makes no difference.
pub fn tidied(contour: &Contour) -> Contour {
    let mut segments = contour.segments.clone();
    let is_long = |segment: &Segment| segment.length() >= CRUMB;
    if segments.iter().filter(|segment| is_long(segment)).count() > 2 {
        segments.retain(is_long);
        for index in 0..segments.len() {
            let next = (index + 1) % segments.len();
            // A line keeps its end, and so its direction.
            let meeting = if segments[index].is_line { segments[index].curve.p3 } else { segments[next].curve.p0 };
            segments[index] = segments[index].between(segments[index].curve.p0, meeting);
            segments[next] = segments[next].between(meeting, segments[next].curve.p3);
        }
    }
    let rank = |segment: &Segment| segment.curve.p0.y + 0.377 * segment.curve.p0.x;
    let first = (0..segments.len()).min_by(|a, b| rank(&segments[*a]).total_cmp(&rank(&segments[*b]))).unwrap_or(0);
    segments.rotate_left(first);
    segments.dedup_by(|next, kept| {
        let (from, middle, to) = (kept.curve.p0, next.curve.p0, next.curve.p3);
        let joins = kept.is_line
            && next.is_line
            && (middle - from).dot(to - middle) > 0.0
            && unit(to - from).cross(middle - from).abs() < COLLINEAR;
        if joins {
            *kept = Segment::line(from, to);
        }
        joins
    });
    Contour { segments }
}
