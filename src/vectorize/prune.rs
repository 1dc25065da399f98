//! Cuts off the spurs and fills the nicks that the drawing does not have.
//!
//! Fitting moves nodes and cannot remove them, so half of one parent's spur would stay however the
//! model redrew it. Here the edges on both sides of such a detail run on until they meet.

use kurbo::{Point, Rect, Vec2};

use super::Setting;
use super::template::Template;
use crate::draw::Drawing;
use crate::geometry::{Contour, Outline, Polygons, Segment, fit_cubic, mix, turn};

/// A detail has at most so many segments, and is at most this long in pixels.
const MAX_SEGMENTS: usize = 5;
const MAX_LENGTH: f64 = 14.0;
/// The least that a detail turns to and fro, in radians, and the most of that which the plainer parent may have.
const MIN_WIGGLE: f64 = 0.5;
const SHARED: f64 = 0.4;
/// The square pixels by which the outline may leave the drawing, for each radian that this saves.
const PRICE: f64 = 0.2;
/// The template's share in what is lost by a change, beside the drawing's.
const LOYALTY: f64 = 0.15;
/// An edge that turns outward more than this, in radians, is a bowl's and has no serif.
const BOWL: f64 = 0.3;
/// The least length of such an edge, or of a stem's, in pixels.
const MIN_EDGE: f64 = 5.0;
/// Edges that differ more than this, in radians, meet in a corner. Others are bridged by a curve that swerves no more than this.
const CORNER: f64 = 0.55;
const MAX_SWERVE: f64 = 0.3;
/// The shares of its length by which an edge may run on, and be cut back.
const MAX_REACH: f64 = 0.6;
const MAX_TRIM: f64 = 0.45;
/// Newton's steps toward the meeting of two edges, and how near they must come, in units.
const STEPS: usize = 6;
const MET: f64 = 0.01;
/// The distance between the samples of an area, in pixels.
const GRID: f64 = 0.3;
/// Ink for each pixel of depth in the drawing, so that half a pixel inside counts in full.
const SHARPNESS: f64 = 2.0;
/// Legs of a control polygon shorter than this, in units, have no direction to speak of.
const CRUMB: f64 = 1.5;

/// The segments between `before` and `after` give way to a corner.
struct Cut {
    before: usize,
    after: usize,
    /// Where on each the corner lies; outside 0 to 1, on its tangent.
    times: [f64; 2],
    bridge: Option<Segment>,
    gain: f64,
}

/// `outline` has the nodes of `template`. Without a drawing, only details that are too small to be seen go.
pub fn pruned(outline: Outline, template: &Template, drawing: Option<&Drawing>, setting: &Setting) -> Outline {
    let contours = outline.contours.iter().enumerate().map(|(index, contour)| {
        let parents = template.ends.each_ref().map(|end| &end.contours[index]);
        let count = contour.segments.len();
        let runs = (0..count).flat_map(|before| (1..=MAX_SEGMENTS).map(move |inner| (before, inner)));
        let cuts = runs.filter(|(_, inner)| inner + 3 <= count);
        applied(
            contour,
            cuts.filter_map(|(before, inner)| cut(contour, parents, before, inner, drawing, setting)).collect(),
        )
    });
    let result = Outline { contours: contours.collect() };
    let crossings = |outline: &Outline| Polygons::new(outline).crossings(usize::MAX);
    if result == outline || crossings(&result) > crossings(&outline) { outline } else { result }
}

/// The cut of the `inner` segments that follow `before`, if they are a flaw.
fn cut(
    contour: &Contour,
    parents: [&Contour; 2],
    before: usize,
    inner: usize,
    drawing: Option<&Drawing>,
    setting: &Setting,
) -> Option<Cut> {
    let run = |contour: &Contour| -> Vec<Segment> {
        contour.segments.iter().cycle().skip(before).take(inner + 2).copied().collect()
    };
    let (segments, pixel) = (run(contour), setting.frame.pixel());
    let (first, detail, last) = (&segments[0], &segments[1..=inner], &segments[inner + 1]);
    if detail.iter().map(Segment::length).sum::<f64>() > MAX_LENGTH * pixel {
        return None;
    }
    let saved = wiggle(&segments);
    if saved < MIN_WIGGLE || parents.iter().all(|parent| wiggle(&run(parent)) > SHARED * saved) {
        return None;
    }
    if is_serif(contour, before, inner, MIN_EDGE * pixel) {
        return None;
    }
    let (arriving, leaving) = (first.tangent(1.0), last.tangent(0.0));
    let is_corner = turn(arriving, leaving).abs() > CORNER;
    let times = if is_corner { meeting(first, last)? } else { [1.0, 0.0] };
    let bridge = (!is_corner).then(|| Segment::cubic(fit_cubic(&[first.curve.p3, last.curve.p0], arriving, leaving).0));
    if bridge.is_some_and(|bridge| wiggle(&[*first, bridge, *last]) > MAX_SWERVE) {
        return None;
    }
    let (from, to) = (times[0].min(1.0), times[1].max(0.0));
    let back = [Segment::line(first.at(from), first.at(times[0]))].into_iter().chain(bridge);
    let back = Contour { segments: back.chain([Segment::line(last.at(times[1]), last.at(to))]).collect() }.reversed();
    let segments = [&[first.part(from, 1.0)], detail, &[last.part(0.0, to)], &back.segments].concat();
    let say = 4.0 * setting.share * (1.0 - setting.share);
    let anchors = [first.at((from - pixel / first.length()).max(0.0)), last.at((to + pixel / last.length()).min(1.0))];
    let gain = say * PRICE * saved - loss(Contour { segments }, anchors, drawing, setting);
    (gain > 0.0).then_some(Cut { before, after: (before + inner + 1) % contour.segments.len(), times, bridge, gain })
}

/// Whether the detail sits on the outer corner of two long edges, neither of them a bowl's. Half a serif is as
/// small as a spur, and must be on every stem or on none.
fn is_serif(contour: &Contour, before: usize, inner: usize, long: f64) -> bool {
    let (count, at) = (contour.segments.len(), |index: usize| contour.segments[index % contour.segments.len()]);
    let is_long = |index: &usize| at(*index).length() > long;
    let (Some(from), Some(to)) =
        ((before + 1..=before + count).rfind(is_long), (before + count + inner + 1..).take(count).find(is_long))
    else {
        return true;
    };
    let is_bowl = |edge: Segment| turn(edge.tangent(0.0), edge.tangent(1.0)) > BOWL;
    !is_bowl(at(from))
        && !is_bowl(at(to))
        && turns(&(from..=to).map(at).collect::<Vec<_>>()).iter().sum::<f64>() > CORNER
}

/// How much more a run turns than a corner would.
fn wiggle(run: &[Segment]) -> f64 {
    let turns = turns(run);
    turns.iter().map(|angle| angle.abs()).sum::<f64>() - turns.iter().sum::<f64>().abs()
}

/// The angles of the control polygon, from the end of the first segment to the start of the last.
fn turns(run: &[Segment]) -> Vec<f64> {
    let points: Vec<Point> = run.iter().flat_map(Segment::points).collect();
    let legs = points[2..points.len() - 2].windows(2).map(|pair| pair[1] - pair[0]);
    let legs: Vec<Vec2> = legs.filter(|leg| leg.length() > CRUMB).collect();
    legs.windows(2).map(|pair| turn(pair[0], pair[1])).collect()
}

/// The times at which two edges meet near the end of the first and the start of the second.
fn meeting(first: &Segment, last: &Segment) -> Option<[f64; 2]> {
    let (mut s, mut t) = (1.0, 0.0);
    for _ in 0..STEPS {
        let (apart, u, v) = (last.at(t) - first.at(s), first.velocity(s), last.velocity(t));
        (s, t) = (s + apart.cross(v) / u.cross(v), t + apart.cross(u) / u.cross(v));
    }
    let is_near = [1.0 - s, t].iter().all(|trim| (-MAX_REACH..MAX_TRIM).contains(trim));
    (is_near && first.at(s).distance(last.at(t)) < MET).then_some([s, t])
}

/// The square pixels of agreement with the drawing that are lost if the ink within `border` goes and the white fills.
/// The drawing is taken to pass through the `anchors`, since a slight difference in weight says nothing of a detail.
fn loss(border: Contour, anchors: [Point; 2], drawing: Option<&Drawing>, setting: &Setting) -> f64 {
    let (Rect { x0, y0, x1, y1 }, step) = (border.bounds(), GRID * setting.frame.pixel());
    let (polygons, to_field) =
        (Polygons::new(&Outline { contours: vec![border] }), setting.frame.to_field(setting.share));
    let field = |point: Point| drawing.map(|drawing| f64::from(drawing.field.at(to_field * point)));
    let edge = anchors.into_iter().filter_map(field).sum::<f64>() / 2.0;
    let along = |low: f64, high: f64| {
        (0..((high - low) / step).ceil() as u32).map(move |at| low + (f64::from(at) + 0.5) * step)
    };
    let points = along(x0, x1).flat_map(|x| along(y0, y1).map(move |y| Point::new(x, y)));
    let each = points.map(|point| {
        let winding = f64::from(polygons.winding(point, None));
        let lost = field(point).map_or(winding.abs(), |field| winding * (SHARPNESS * (field - edge)).clamp(-1.0, 1.0));
        mix(winding.abs(), lost, LOYALTY)
    });
    each.sum::<f64>() * GRID * GRID
}

/// The contour after the best of the cuts that do not take each other's segments.
fn applied(contour: &Contour, mut cuts: Vec<Cut>) -> Contour {
    let count = contour.segments.len();
    let mut kept: Vec<_> = contour.segments.iter().map(|segment| Some((*segment, [0.0, 1.0]))).collect();
    let mut is_cut = vec![false; count];
    cuts.sort_by(|a, b| b.gain.total_cmp(&a.gain));
    for Cut { before, after, times, bridge, .. } in cuts {
        let nodes = || (1..=(after + count - before) % count).map(|step| (before + step) % count);
        if nodes().any(|node| is_cut[node]) || kept.iter().flatten().count() < nodes().count() + 2 {
            continue;
        }
        nodes().for_each(|node| is_cut[node] = true);
        nodes().filter(|node| *node != after).for_each(|node| kept[node] = None);
        kept[(before + 1) % count] = bridge.map(|bridge| (bridge, [0.0, 1.0]));
        kept[before] = kept[before].map(|(segment, [from, _])| (segment, [from, times[0]]));
        kept[after] = kept[after].map(|(segment, [_, to])| (segment, [times[1], to]));
    }
    Contour { segments: kept.into_iter().flatten().map(|(segment, [from, to])| segment.part(from, to)).collect() }
}
