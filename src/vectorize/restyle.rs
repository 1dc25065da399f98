//! One parent's glyph at the blend's heights, width, weight and contrast.

use kurbo::{Point, Rect};

use super::Setting;
use super::deform::Deformation;
use super::strokes::{Probe, probes};
use super::template::smoothed;
use crate::geometry::{Outline, Segment, mix, mix_boxes, onto};
use crate::source::{EM, Measures};

/// The most that a glyph is widened or narrowed, beyond the change in its height.
const MAX_STRETCH: f64 = 1.35;
/// The parents' glyphs are of one height if they differ by less than this share, allowing for their fonts' heights.
const SAME_HEIGHT: f64 = 0.14;
/// Two heights of a font that are closer than this are one, as in a font of small capitals.
const DISTINCT: f64 = 0.04 * EM;
/// From this ratio of stem to bar on, thick and thin strokes are told apart by thickness, not by direction.
const CONTRAST: f64 = 1.5;
/// The most of a gap that each of its sides may fill, and of a stroke that each may take.
const MAX_FILL: f64 = 0.3;
const MAX_WEAR: f64 = 0.4;
/// Passes: the first follows the fonts' stems and bars, and the others make up the glyph's weight.
const PASSES: usize = 3;

pub fn restyled(outline: &Outline, smooth: &[Vec<bool>], side: usize, is_only: bool, setting: &Setting) -> Outline {
    let (from, to) = (&setting.measures[side], setting.blended());
    let placed = smoothed(placed(outline, side, setting), smooth);
    let (before, after) = (outline.bounds().size(), placed.bounds().size());
    let (stem, bar) = (from.stem * after.width / before.width, from.bar * after.height / before.height);
    let by_measures = |probe: &Probe| {
        let depth = if setting.is_stroke(probe) { probe.depth } else { mix(stem, bar, probe.normal.x.powi(2)) };
        let thick = if stem > CONTRAST * bar { ((depth - bar) / (stem - bar)).clamp(0.0, 1.0) } else { probe.normal.x.powi(2) };
        mix(to.stem - stem, to.bar - bar, thick) * (depth / mix(stem, bar, thick)).min(1.0)
    };
    let mut result = thickened(&placed, smooth, setting, by_measures);
    // A stand-in's weight says nothing.
    for _ in (1..PASSES).filter(|_| !is_only) {
        let weight = result.weight().max(1.0);
        let lacking = mix(setting.parents[0].weight(), setting.parents[1].weight(), setting.share) - weight;
        result = thickened(&result, smooth, setting, |probe| lacking * if setting.is_stroke(probe) { (probe.depth / weight).min(1.3) } else { 1.0 });
    }
    result
}

/// The outline in the blend's ink box, unless that would change what it is: a small capital H stays
/// at the x-height beside an h.
fn placed(outline: &Outline, side: usize, setting: &Setting) -> Outline {
    let to = setting.blended();
    let leveled = |side: usize, y: f64| level(y, &setting.measures[side], &to, setting.is_lowercase);
    let outline = outline.map(|point| Point::new(point.x, leveled(side, point.y)));
    let boxes = setting.parents.each_ref().map(Outline::bounds);
    let (own, other, wanted) = (outline.bounds(), boxes[1 - side], mix_boxes(boxes, setting.share));
    let agrees = |own: f64, other: f64| (leveled(1 - side, other) - own).abs() < SAME_HEIGHT * wanted.height();
    let (bottom, top) = match (agrees(own.y0, other.y0), agrees(own.y1, other.y1)) {
        (true, true) => (wanted.y0, wanted.y1),
        _ if !setting.is_letter => (wanted.y0, wanted.y1),
        _ => (own.y0, own.y1),
    };
    let natural = boxes[side].width() * (top - bottom) / boxes[side].height();
    let half = wanted.width().clamp(natural / MAX_STRETCH, natural * MAX_STRETCH) / 2.0;
    outline.transformed(onto(own, Rect::new(wanted.center().x - half, bottom, wanted.center().x + half, top)))
}

/// Takes a height in one font to the like height in another.
fn level(y: f64, from: &Measures, to: &Measures, is_lowercase: bool) -> f64 {
    let body = |m: &Measures| (m.baseline, if is_lowercase { m.x_height } else { m.cap_height });
    let ((bottom, top), (new_bottom, new_top)) = (body(from), body(to));
    let ratio = |new: f64, old: f64| if old.abs() > DISTINCT && new / old > 0.0 { (new / old).clamp(0.3, 3.0) } else { 1.0 };
    let inside = y.clamp(bottom.min(top), top);
    let beyond = match y > inside {
        true if is_lowercase => ratio(to.ascender - new_top, from.ascender - top),
        true => 1.0,
        false => ratio(to.descender - new_bottom, from.descender - bottom),
    };
    new_bottom + (inside - bottom) * ratio(new_top - new_bottom, top - bottom) + (y - inside) * beyond
}

/// The outline with each stroke thicker by `gain`, within its heights and, where it can be, its width.
fn thickened(outline: &Outline, smooth: &[Vec<bool>], setting: &Setting, gain: impl Fn(&Probe) -> f64) -> Outline {
    /// The weights of a stroke's thickness, and of the glyph's width, against 1 for an edge's own move.
    const THICKNESS: f64 = 8.0;
    const WIDTH: f64 = 2.5;
    let bounds = outline.bounds();
    let mut deformation = Deformation::new(outline, smooth, |before: &Segment, after: &Segment| [false, setting.is_on_height(before, after)]);
    for probe in probes(outline, setting.probe_spacing()) {
        let gain = gain(&probe).clamp(-2.0 * MAX_WEAR * probe.depth, 2.0 * MAX_FILL * probe.gap);
        let is_outermost = (probe.point.x - bounds.x0).min(bounds.x1 - probe.point.x) < setting.frame.pixel() && probe.normal.x.abs() > 0.7;
        if is_outermost { deformation.push(&probe, 0.0, WIDTH) } else { deformation.push(&probe, gain / 2.0, 1.0) }
        if setting.is_stroke(&probe) {
            deformation.thicken(&probe, gain, THICKNESS);
        }
    }
    deformation.solve()
}
