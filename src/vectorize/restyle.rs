//! One parent's glyph at the blend's heights, width, weight and contrast.

use kurbo::{Point, Rect, Vec2};

use super::Setting;
use super::deform::Deformation;
use super::strokes::{Probe, probes};
use super::template::smoothed;
use crate::geometry::{Outline, Segment, mix, mix_boxes, onto, quantile};
use crate::source::{EM, Measures};

/// The most that a glyph is widened or narrowed, beyond the change in its height.
const MAX_STRETCH: f64 = 1.35;
/// The parents' glyphs are of one height if they differ by less than this share, allowing for their fonts' heights.
const SAME_HEIGHT: f64 = 0.14;
/// Ink that reaches this far past the advance is a swash.
const OVERHANG: f64 = 0.12 * EM;
/// Two heights of a font that are closer than this are one, as in a font of small capitals.
const DISTINCT: f64 = 0.04 * EM;
/// From this ratio of stem to bar on, thick and thin strokes are told apart by thickness, not by direction.
const CONTRAST: f64 = 1.5;
/// The most of a gap that each of its sides may fill, and of a stroke that each may take.
const MAX_FILL: f64 = 0.3;
const MAX_WEAR: f64 = 0.3;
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
    result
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
    let half = wanted.width().clamp(natural / MAX_STRETCH, natural * MAX_STRETCH) / 2.0;
    outline.transformed(onto(own, Rect::new(wanted.center().x - half, bottom, wanted.center().x + half, top)))
}

/// The ink boxes, with the other parent's side bearing replaced by the own one wherever a swash or a
/// tail overhangs: that says nothing of the letter's width.
fn comparable(mut boxes: [Rect; 2], side: usize, setting: &Setting) -> [Rect; 2] {
    let (own, other) = (side, 1 - side);
    let [left, right] = [boxes.map(|ink| ink.x0), [0, 1].map(|at| setting.advances[at] - boxes[at].x1)];
    let overhangs = |bearings: [f64; 2]| {
        setting.character.is_some_and(char::is_alphabetic) && bearings[0].min(bearings[1]) < -OVERHANG
    };
    let ink = boxes[other];
    let x0 = if overhangs(left) { left[own] } else { ink.x0 };
    let x1 = if overhangs(right) { setting.advances[other] - right[own] } else { ink.x1 };
    if x1 > x0 {
        boxes[other] = Rect { x0, x1, ..ink };
    }
    boxes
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
    // A lone stem has no skeleton to shrink.
    let roomy = |size: f64| (size / stroke - 1.5).clamp(0.0, 1.0);
    let growth = Vec2::new(
        growth(|normal| normal.x) * roomy(bounds.width()),
        growth(|normal| normal.y) * roomy(bounds.height()),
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
