//! Makes contours pair up where one parent leaves a gap that the other closes: an open P, a K whose
//! arms stand free, serifs that touch. The closed parent gets a cut of no width, which opens with λ.

use kurbo::{ParamCurve, Point, Vec2};

use super::strokes::{Probe, Spot, probes_where};
use crate::frame::Frame;
use crate::geometry::{Contour, Outline, Segment, unit};

/// The widest gap that is a detail and not a construction, in pixels.
const MAX_GAP: f64 = 6.5;
/// How far from the gap a cut may be, and how long, in pixels.
const MAX_DISTANCE: f64 = 13.0;
const MAX_LENGTH: f64 = 16.0;
/// What it is worth, in pixels, to cut from a corner, which leaves no stub.
const AT_CORNER: f64 = 2.5;
/// A cut between corners that runs on from both of their edges, to within this cosine, leaves a stem or a bowl whole.
/// Its length counts only so much.
const FLUSH: (f64, f64) = (0.94, 0.2);
/// The most cuts in a glyph; one that needs more is a stencil.
const MAX_CUTS: usize = 2;
/// Searching takes the square of the nodes and of the pixels around, and textures have no such details.
const MAX_SEGMENTS: usize = 200;
const MAX_PERIMETER: f64 = 1200.0;

/// Both parents with the same number of pieces and counters, if a cut or two can make them so.
pub fn paired(parents: &[Outline; 2], frame: &Frame) -> Option<[Outline; 2]> {
    let mut parents = parents.clone();
    for _ in 0..MAX_CUTS {
        // A cut either opens a counter or frees a piece.
        let [(pieces_a, counters_a), (pieces_b, counters_b)] = parents.each_ref().map(Outline::topology);
        let opens = counters_a != counters_b;
        let closed = usize::from(if opens { counters_b > counters_a } else { pieces_b < pieces_a });
        if parents.iter().any(|outline| {
            outline.segments().count() > MAX_SEGMENTS || outline.length() > MAX_PERIMETER * frame.pixel()
        }) {
            return None;
        }
        let gaps = gaps(&parents[1 - closed], frame, 1 - closed, opens);
        parents[closed] = best_cut(&parents[closed], frame, closed, &gaps, opens)?;
        if parents[0].topology() == parents[1].topology() {
            return Some(parents);
        }
    }
    None
}

/// A place where two parts of a glyph nearly touch, in pixels.
struct Gap {
    middle: Point,
    across: Vec2,
}

/// The narrow gaps within one contour, which closing would make a counter, or else between two pieces.
fn gaps(outline: &Outline, frame: &Frame, side: usize, within: bool) -> Vec<Gap> {
    let (all, to_field) = (probes_where(outline, frame.pixel(), |_| false), frame.to_field([1.0, 0.0][side]));
    let along: Vec<f64> =
        all.iter().scan(0.0, |sum, probe| Some(std::mem::replace(sum, *sum + probe.length))).collect();
    let laps: Vec<_> = outline.contours.iter().map(|contour| (contour.length(), contour.area() > 0.0)).collect();
    let mut found = Vec::new();
    for (i, p) in all.iter().enumerate() {
        for (j, q) in all[..i].iter().enumerate() {
            let (across, (lap, is_piece)) = (q.point - p.point, laps[p.spot.contour]);
            let width = across.length();
            let faces = width < MAX_GAP * frame.pixel()
                && p.normal.dot(across) > 0.5 * width
                && q.normal.dot(across) < -0.5 * width;
            // The two sides of a crotch are near each other along the contour too.
            let around = (along[i] - along[j]).min(lap - (along[i] - along[j]));
            let is_kind = if within {
                p.spot.contour == q.spot.contour && around > 6.0 * width + 20.0 * frame.pixel()
            } else {
                p.spot.contour != q.spot.contour && is_piece && laps[q.spot.contour].1
            };
            if faces && is_kind {
                found.push((width, to_field * p.point, to_field * q.point));
            }
        }
    }
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut gaps: Vec<Gap> = Vec::new();
    for (_, p, q) in found {
        if gaps.iter().all(|gap| gap.middle.distance(p.midpoint(q)) > MAX_GAP) {
            gaps.push(Gap { middle: p.midpoint(q), across: unit(q - p) });
        }
    }
    gaps
}

/// The outline cut through where that is shortest and most like one of the gaps.
fn best_cut(outline: &Outline, frame: &Frame, side: usize, gaps: &[Gap], opens: bool) -> Option<Outline> {
    let to_field = frame.to_field([1.0, 0.0][side]);
    let mut ends: Vec<(Probe, f64)> =
        probes_where(outline, 1.5 * frame.pixel(), |_| false).into_iter().map(|probe| (probe, 0.0)).collect();
    for (probe, _) in ends.clone().iter().filter(|(probe, _)| {
        probe.spot.t * outline.contours[probe.spot.contour].segments[probe.spot.segment].length() < probe.length
    }) {
        let spot = Spot { t: 0.0, ..probe.spot };
        let [arriving, leaving] = tangents(outline, spot);
        if arriving.cross(leaving) < -0.3 {
            let normal = -unit(arriving + leaving).turn_90();
            ends.push((Probe { spot, point: spot.on(outline), normal, ..*probe }, AT_CORNER));
        }
    }
    let mut options = Vec::new();
    for (index, (p, p_bonus)) in ends.iter().enumerate() {
        for (q, q_bonus) in ends[..index].iter().filter(|(q, _)| (p.spot.contour != q.spot.contour) == opens) {
            let (from, to, direction) = (to_field * p.point, to_field * q.point, unit(q.point - p.point));
            let runs_on = |p: &Probe, q: &Probe| {
                let (chord, [arriving, _], [_, leaving]) =
                    (unit(q.point - p.point), tangents(outline, p.spot), tangents(outline, q.spot));
                arriving.dot(chord).min(leaving.dot(chord)) > FLUSH.0
            };
            let is_flush = p_bonus * q_bonus > 0.0 && (runs_on(p, q) || runs_on(q, p));
            let length = from.distance(to) * if is_flush { FLUSH.1 } else { 1.0 };
            if length < MAX_LENGTH && p.normal.dot(direction) < -0.3 && q.normal.dot(direction) > 0.3 {
                let unlike = gaps
                    .iter()
                    .map(|gap| gap.middle.distance(from.midpoint(to)) + 3.0 * gap.across.dot(unit(to - from)).abs());
                let least = unlike.reduce(f64::min).filter(|least| *least < MAX_DISTANCE);
                options.extend(least.map(|least| (least + length - p_bonus - q_bonus, p.spot, q.spot)));
            }
        }
    }
    options.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (pieces, counters) = outline.topology();
    let wanted = if opens { (pieces, counters - 1) } else { (pieces + 1, counters) };
    options.iter().take(20).map(|(_, p, q)| cut(outline, *p, *q)).find(|cut| cut.topology() == wanted)
}

/// The directions into and out of the node that starts a spot's segment.
fn tangents(outline: &Outline, spot: Spot) -> [Vec2; 2] {
    let segments = &outline.contours[spot.contour].segments;
    [segments[(spot.segment + segments.len() - 1) % segments.len()].tangent(1.0), segments[spot.segment].tangent(0.0)]
}

/// Reconnects the outline along the line between two spots.
fn cut(outline: &Outline, p: Spot, q: Spot) -> Outline {
    // The way along a contour from one spot to another, which is a whole lap if they are the same.
    let way = |from: Spot, to: Spot| {
        let segments = &outline.contours[from.contour].segments;
        let (start, end) = (from.segment as f64 + from.t, to.segment as f64 + to.t);
        let end = if end > start { end } else { end + segments.len() as f64 };
        (from.segment..end.ceil() as usize).map(move |index| {
            let (segment, range) =
                (segments[index % segments.len()], (start - index as f64).max(0.0)..(end - index as f64).min(1.0));
            Segment { curve: segment.curve.subsegment(range), ..segment }
        })
    };
    let line = |from: Spot, to: Spot| [Segment::line(from.on(outline), to.on(outline))];
    let others = outline.contours.iter().enumerate().filter(|(index, _)| ![p.contour, q.contour].contains(index));
    let mut contours: Vec<Contour> = others.map(|(_, contour)| contour.clone()).collect();
    if p.contour == q.contour {
        contours.extend(
            [(p, q), (q, p)].map(|(from, to)| Contour { segments: way(from, to).chain(line(to, from)).collect() }),
        );
    } else {
        contours.push(Contour { segments: way(p, p).chain(line(p, q)).chain(way(q, q)).chain(line(q, p)).collect() });
    }
    Outline { contours }
}
