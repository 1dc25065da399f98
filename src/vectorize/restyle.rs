//! One parent's glyph at the blend's heights, width, weight and contrast.

use kurbo::{Point, Rect, Vec2};

use super::Setting;
use super::deform::Deformation;
use super::strokes::{Probe, probes};
use super::template::smoothed;
use crate::geometry::{Contour, Outline, Polygons, Segment, mix, mix_boxes, onto, quantile};
use crate::source::{EM, Measures};

/// The most that a glyph is narrowed or a lone stem widened, beyond the change in its height; and that others are widened.
const MAX_STRETCH: (f64, f64) = (1.35, 2.2);
/// The parents' glyphs are of one height if they differ by less than this share, allowing for their fonts' heights.
const SAME_HEIGHT: f64 = 0.14;
/// A letter's flank is where it reaches for this share of its body's height, in so many scans.
const FLANK: f64 = 0.35;
const SCANS: u32 = 20;
/// Two heights of a font that are closer than this are one, as in a font of small capitals.
const DISTINCT: f64 = 0.04 * EM;
/// From this ratio of stem to bar on, thick and thin strokes are told apart by thickness, not by direction.
const CONTRAST: f64 = 1.5;
/// The most of a gap that each of its sides may fill, and of a stroke that each may take.
const MAX_FILL: f64 = 0.3;
const MAX_WEAR: f64 = 0.3;
/// A piece is a dot if it is less than so many stems across.
const DOT: f64 = 2.5;
/// Passes: the first follows the fonts' stems and bars, and the others make up the glyph's weight.
const PASSES: usize = 3;

pub fn restyled(outline: &Outline, smooth: &[Vec<bool>], side: usize, is_only: bool, setting: &Setting) -> Outline {
    let (from, to) = (&setting.measures[side], setting.blended());
    let placed = smoothed(placed(outline, side, setting), smooth);
    let (before, after) = (outline.bounds().size(), placed.bounds().size());
    let (stem, bar) = (from.stem * after.width / before.width, from.bar * after.height / before.height);
    let by_measures = |probe: &Probe| {
        let is_stroke = probe.is_stroke(stem.max(bar));
        let depth = if is_stroke { probe.depth } else { probe.depth.min(mix(stem, bar, probe.normal.x.powi(2))) };
        let thick =
            if stem > CONTRAST * bar { ((depth - bar) / (stem - bar)).clamp(0.0, 1.0) } else { probe.normal.x.powi(2) };
        mix(to.stem - stem, to.bar - bar, thick) * (depth / mix(stem, bar, thick)).min(1.0)
    };
    let mut result = thickened(&placed, smooth, setting, stem.max(bar), by_measures);
    // A stand-in's weight says nothing.
    for _ in (1..PASSES).filter(|_| !is_only) {
        let weight = result.weight().max(1.0);
        let lacking = mix(setting.parents[0].weight(), setting.parents[1].weight(), setting.share) - weight;
        let stroke = to.stem.max(to.bar).max(weight);
        result = thickened(&result, smooth, setting, stroke, |probe| {
            lacking * (probe.depth / weight).min(if probe.is_stroke(stroke) { 1.3 } else { 1.0 })
        });
    }
    with_round_dots(result, outline, from.stem, to.stem)
}

/// Undoes the widening of dots, which have no skeleton to stretch: each keeps its own proportions, or its width against
/// the stems. `own` is the parent's outline.
fn with_round_dots(mut outline: Outline, own: &Outline, own_stem: f64, stem: f64) -> Outline {
    let is_dot = |own: &Contour| own.bounds().size().max_side() < DOT * own_stem;
    if own.contours.iter().all(is_dot) || own.topology().1 > 0 {
        return outline;
    }
    for (dot, own) in outline.contours.iter_mut().zip(&own.contours).filter(|(_, own)| is_dot(own)) {
        let (bounds, own) = (dot.bounds(), own.bounds());
        let width = bounds.width().min(own.width() * (bounds.height() / own.height()).max(stem / own_stem));
        let narrowing = onto(bounds, Rect::from_center_size(bounds.center(), (width, bounds.height())));
        *dot = dot.map(|point| narrowing * point);
    }
    outline
}

/// The outline in the blend's ink box, unless that would change what it is: a small capital H stays
/// at the x-height beside an h.
fn placed(outline: &Outline, side: usize, setting: &Setting) -> Outline {
    let to = setting.blended();
    let leveled = |side: usize, y: f64| level(y, &setting.measures[side], &to, setting.is_lowercase());
    let boxes = setting.parents.each_ref().map(Outline::bounds);
    // A swash or a tail that reaches past the body, where the other parent has none, reaches half as far half-way.
    let lack = mix(side as f64, 1.0 - side as f64, setting.share).min(0.5);
    let shortened = |y: f64, edge: f64, own: f64, other: f64| {
        let (own, other) = (leveled(side, own) - edge, leveled(1 - side, other) - edge);
        if own.abs() > 2.0 * DISTINCT { edge + (y - edge) * mix((other / own).clamp(0.0, 1.0), 1.0, lack) } else { y }
    };
    let outline = outline.map(|point| match leveled(side, point.y) {
        y if !setting.is_lowercase() && y > to.cap_height => {
            Point::new(point.x, shortened(y, to.cap_height, boxes[side].y1, boxes[1 - side].y1))
        }
        y if !setting.is_lowercase() && y < to.baseline => {
            Point::new(point.x, shortened(y, to.baseline, boxes[side].y0, boxes[1 - side].y0))
        }
        y => Point::new(point.x, y),
    });
    let (own, other) = (outline.bounds(), boxes[1 - side]);
    let wanted = mix_boxes(comparable(boxes, side, setting), setting.share);
    let agrees = |own: f64, other: f64| (leveled(1 - side, other) - own).abs() < SAME_HEIGHT * wanted.height();
    let (bottom, top) = match (agrees(own.y0, other.y0), agrees(own.y1, other.y1)) {
        (true, true) => (wanted.y0, wanted.y1),
        _ if !setting.character.is_some_and(char::is_alphabetic) => (wanted.y0, wanted.y1),
        _ => (own.y0, own.y1),
    };
    let natural = boxes[side].width() * (top - bottom) / boxes[side].height();
    let most = mix(MAX_STRETCH.1, MAX_STRETCH.0, roomy(boxes[side].width(), setting.measures[side].stem));
    let half = wanted.width().clamp(natural / MAX_STRETCH.0, natural * most) / 2.0;
    outline.transformed(onto(own, Rect::new(wanted.center().x - half, bottom, wanted.center().x + half, top)))
}

/// The ink boxes, with the other parent's side bearings as they would be for this construction. A serif, a swash or
/// a tail that only one of them has says nothing of where the strokes stand.
fn comparable(mut boxes: [Rect; 2], side: usize, setting: &Setting) -> [Rect; 2] {
    let (own, other) = (side, 1 - side);
    let [Some(own_flanks), Some(other_flanks)] = [own, other].map(|side| flanks(side, setting)) else { return boxes };
    let bearings = |side: usize| [boxes[side].x0, setting.advances[side] - boxes[side].x1];
    let [left, right] = [0, 1].map(|edge| {
        let (own, other) = (bearings(own)[edge], bearings(other)[edge]);
        (own + other_flanks[edge] - own_flanks[edge]).clamp(own.min(other), own.max(other))
    });
    if setting.character.is_some_and(char::is_alphabetic) && left + right < setting.advances[other] {
        (boxes[other].x0, boxes[other].x1) = (left, setting.advances[other] - right);
    }
    boxes
}

/// The white space on the left and the right of a parent's main strokes.
fn flanks(side: usize, setting: &Setting) -> Option<[f64; 2]> {
    let (measures, polygons) = (&setting.measures[side], Polygons::new(&setting.parents[side]));
    let top = if setting.is_lowercase() { measures.x_height } else { measures.cap_height };
    let heights = (0..SCANS).map(|scan| mix(top, measures.baseline, (f64::from(scan) + 0.5) / f64::from(SCANS)));
    let spans: Vec<_> = heights.filter_map(|y| polygons.span(y)).collect();
    let left = quantile(spans.iter().map(|span| (span.0, 1.0)), FLANK)?;
    Some([left, quantile(spans.iter().map(|span| (setting.advances[side] - span.1, 1.0)), FLANK)?])
}

/// From 0 for a glyph that is one stroke across, and so has no skeleton to stretch or shrink, to 1.
fn roomy(size: f64, stroke: f64) -> f64 {
    (size / stroke - 1.5).clamp(0.0, 1.0)
}

/// Takes a height in one font to the like height in another.
fn level(y: f64, from: &Measures, to: &Measures, is_lowercase: bool) -> f64 {
    let body = |m: &Measures| (m.baseline, if is_lowercase { m.x_height } else { m.cap_height });
    let ((bottom, top), (new_bottom, new_top)) = (body(from), body(to));
    let ratio =
        |new: f64, old: f64| if old.abs() > DISTINCT && new / old > 0.0 { (new / old).clamp(0.3, 3.0) } else { 1.0 };
    let inside = y.clamp(bottom.min(top), top);
    let beyond = match y > inside {
        true if is_lowercase => ratio(to.ascender - new_top, from.ascender - top),
        true => 1.0,
        false => ratio(to.descender - new_bottom, from.descender - bottom),
    };
    new_bottom + (inside - bottom) * ratio(new_top - new_bottom, top - bottom) + (y - inside) * beyond
}

/// The outline with each stroke thicker by `gain`, where strokes are about `stroke` thick.
///
/// Growing strokes would outgrow the heights and the width, so the skeleton shrinks to make room.
fn thickened(
    outline: &Outline,
    smooth: &[Vec<bool>],
    setting: &Setting,
    stroke: f64,
    gain: impl Fn(&Probe) -> f64,
) -> Outline {
    /// The weight of a stroke's thickness, against 1 for an edge's own move.
    const THICKNESS: f64 = 6.0;
    let (bounds, to) = (outline.bounds(), setting.blended());
    let probes = probes(outline, setting.probe_spacing());
    let gains: Vec<f64> = probes
        .iter()
        .map(|probe| gain(probe).clamp(-2.0 * MAX_WEAR * probe.depth, 2.0 * MAX_FILL * probe.gap))
        .collect();
    let growth = |along: fn(Vec2) -> f64| {
        let each =
            probes.iter().zip(&gains).map(|(probe, gain)| (gain / 2.0, probe.length * along(probe.normal).powi(4)));
        quantile(each, 0.5).unwrap_or(0.0)
    };
    let growth = Vec2::new(
        growth(|normal| normal.x) * roomy(bounds.width(), stroke),
        growth(|normal| normal.y) * roomy(bounds.height(), stroke),
    );
    let top = if setting.is_lowercase() { to.x_height } else { to.cap_height };
    let inward = |at: f64, low: f64, high: f64| ((low + high - 2.0 * at) / (high - low).max(1.0)).clamp(-1.0, 1.0);
    let mut deformation = Deformation::new(outline, smooth, |before: &Segment, after: &Segment| {
        [false, setting.is_on_height(before, after)]
    });
    for (probe, gain) in probes.iter().zip(gains) {
        let Point { x, y } = probe.point;
        let shrinking = Vec2::new(
            growth.x * inward(x, bounds.x0, bounds.x1),
            growth.y * inward(y, bounds.y0.max(to.baseline), bounds.y1.min(top)),
        );
        deformation.push(probe, gain / 2.0 + shrinking.dot(probe.normal), 1.0);
        if probe.is_stroke(stroke) {
            deformation.thicken(probe, gain, THICKNESS);
        }
    }
    deformation.solve(&probes)
}
