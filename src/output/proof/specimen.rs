//! Parents and blends set one under another, shaped from the fonts' own bytes.

use kurbo::{Affine, BezPath, PathEl, Shape};
use skrifa::ScalerFont;
use tiny_skia::{FillRule, Mask, PathBuilder, Transform};

use super::lettering::{read, set};
use crate::error::{Error, Result};
use crate::output::grey_png;
use crate::source::{EM, Font};

/// Sizes in pixels.
const TEXT_SIZE: f64 = 72.0;
const LABEL_SIZE: f64 = 17.0;
const MARGIN: f64 = 28.0;
/// Lines wrap at this width.
const MEASURE: f64 = 1900.0;
const MAX_HEIGHT: f64 = 30_000.0;

/// A PNG of `text` in the first parent, each of the labelled TrueType `blends`, and the second parent.
pub fn specimen(parents: [&Font; 2], blends: &[(String, Vec<u8>)], text: &str) -> Result<Vec<u8>> {
    let scalers = blends.iter().map(|blend| read(&blend.1)).collect::<Result<Vec<_>>>()?;
    let [first, second] = parents.map(|font| [(font.name(), font.scaler())]);
    let rows = first.into_iter().chain(blends.iter().map(|blend| &*blend.0).zip(&scalers)).chain(second);
    let labels = parents[usize::from(parents[1].ornament() < parents[0].ornament())].scaler();
    let (mut paths, mut y) = (Vec::new(), MARGIN);
    for (label, scaler) in rows {
        for (scaler, text, size) in [(labels, label, LABEL_SIZE), (scaler, text, TEXT_SIZE)] {
            for line in text.lines().flat_map(|paragraph| wrapped(scaler, paragraph, MEASURE * EM / size)) {
                paths.push(
                    Affine::new([size / EM, 0.0, 0.0, -size / EM, MARGIN, y + 0.92 * size]) * set(scaler, &line).0,
                );
                y += 1.25 * size;
                if y > MAX_HEIGHT {
                    return Err(Error::Option(format!(
                        "the proof would be over {MAX_HEIGHT} pixels tall; give it less text"
                    )));
                }
            }
        }
        y += LABEL_SIZE / 2.0;
    }
    let width =
        (paths.iter().map(|path| path.bounding_box().x1).fold(0.0, f64::max).min(2.0 * MEASURE) + MARGIN) as u32;
    let mut mask =
        Mask::new(width, (y + MARGIN / 2.0) as u32).ok_or_else(|| Error::Build("the proof is empty".into()))?;
    paths
        .iter()
        .filter_map(convert)
        .for_each(|path| mask.fill_path(&path, FillRule::Winding, true, Transform::identity()));
    mask.invert();
    grey_png(mask.data(), width)
}

fn wrapped(scaler: &ScalerFont, paragraph: &str, measure: f64) -> Vec<String> {
    let (mut lines, mut filled) = (Vec::<String>::new(), f64::INFINITY);
    for word in paragraph.split_inclusive(' ') {
        let width = set(scaler, word).1;
        filled += width;
        match lines.last_mut() {
            Some(line) if filled <= measure => line.push_str(word),
            _ => {
                lines.push(word.into());
                filled = width;
            }
        }
    }
    lines
}

fn convert(path: &BezPath) -> Option<tiny_skia::Path> {
    let mut builder = PathBuilder::new();
    for element in path {
        match element {
            PathEl::MoveTo(p) => builder.move_to(p.x as f32, p.y as f32),
            PathEl::LineTo(p) => builder.line_to(p.x as f32, p.y as f32),
            PathEl::QuadTo(c, p) => builder.quad_to(c.x as f32, c.y as f32, p.x as f32, p.y as f32),
            PathEl::CurveTo(b, c, p) => {
                builder.cubic_to(b.x as f32, b.y as f32, c.x as f32, c.y as f32, p.x as f32, p.y as f32)
            }
            PathEl::ClosePath => builder.close(),
        }
    }
    builder.finish()
}
