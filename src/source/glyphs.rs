//! Glyphs as overlap-free cubic outlines on the common em.

use kurbo::{BezPath, Point};
use skrifa::{DrawMemory, GlyphId, PathSink, ScalerFont};

use super::EM;
use crate::geometry::{Outline, Polygons};

/// The most segments in a glyph. Heavily textured display faces have a few thousand.
const MAX_SEGMENTS: usize = 20_000;
/// The longest outline, against the glyph's size, and its most crossings. Hatched and scribbled faces have a few hundred.
const MAX_WINDING: f64 = 1000.0;
const MAX_CROSSINGS: usize = 10_000;
/// How far ink and advances may reach from the origin, in units; font formats end at 32,767.
pub const MAX_REACH: f64 = 8.0 * EM;

/// One glyph of a parent.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Glyph {
    pub outline: Outline,
    pub advance: f64,
}

/// Reads a glyph, or says why it cannot be read.
pub fn read(scaler: &ScalerFont, id: GlyphId) -> Result<Glyph, String> {
    let advance = f64::from(scaler.font().glyph_metrics().h_advance(id)) * scale(scaler);
    from_path(&raw_path(scaler, id)?, advance)
}

/// The glyph that a path on the common em draws, if that is within the limits.
pub fn from_path(path: &BezPath, advance: f64) -> Result<Glyph, String> {
    if path.elements().len() > MAX_SEGMENTS {
        return Err(format!("has more than the limit of {MAX_SEGMENTS} segments"));
    }
    let ink = path.control_box();
    // Some fonts store a negative advance, which reads as an enormous one.
    let advance = if advance > MAX_REACH { ink.x1.max(0.0) } else { advance.max(0.0) };
    if !path.is_finite() || ![ink.x0, ink.y0, ink.x1, ink.y1].iter().all(|value| value.abs() <= MAX_REACH) {
        return Err(format!("reaches past the limit of {} em", MAX_REACH / EM));
    }
    let outline = Outline::from_path(path);
    if outline.length() > MAX_WINDING * ink.size().max_side() {
        return Err(format!("has an outline over the limit of {MAX_WINDING} times its size"));
    }
    // So few segments cannot cross that often, which spares most glyphs the count.
    if path.elements().len().pow(2) > MAX_CROSSINGS && Polygons::new(&outline).crossings(MAX_CROSSINGS) == MAX_CROSSINGS
    {
        return Err(format!("crosses itself more than the limit of {MAX_CROSSINGS} times"));
    }
    Ok(Glyph { outline: outline.without_overlaps(), advance })
}

/// A glyph as the font draws it, on the common em.
pub fn raw_path(scaler: &ScalerFont, id: GlyphId) -> Result<BezPath, String> {
    let mut pen = Pen { path: BezPath::new(), scale: scale(scaler) };
    if let Some(outline) = scaler.outline(id) {
        outline.draw(DrawMemory::Scratch, &mut pen).map_err(|error| format!("is damaged ({error})"))?;
    } else if scaler.outline_source().is_some() && id.to_u32() < scaler.font().num_glyphs() {
        return Err("is damaged, or nests components deeper than the limit of 64".into());
    }
    Ok(pen.path)
}

fn scale(scaler: &ScalerFont) -> f64 {
    EM / f64::from(scaler.font().units_per_em())
}

struct Pen {
    path: BezPath,
    scale: f64,
}

impl Pen {
    fn at(&self, x: f32, y: f32) -> Point {
        Point::new(f64::from(x) * self.scale, f64::from(y) * self.scale)
    }

    /// The path, with a start for a damaged glyph that draws before it moves.
    fn started(&mut self) -> &mut BezPath {
        if self.path.elements().is_empty() {
            self.path.move_to(Point::ZERO);
        }
        &mut self.path
    }
}

impl PathSink for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.at(x, y));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let end = self.at(x, y);
        self.started().line_to(end);
    }

    fn quad_to(&mut self, cx: f32, cy: f32, x: f32, y: f32) {
        let (control, end) = (self.at(cx, cy), self.at(x, y));
        self.started().quad_to(control, end);
    }

    fn curve_to(&mut self, cx0: f32, cy0: f32, cx1: f32, cy1: f32, x: f32, y: f32) {
        let (first, second, end) = (self.at(cx0, cy0), self.at(cx1, cy1), self.at(x, y));
        self.started().curve_to(first, second, end);
    }

    // `Outline::from_path` closes every contour.
    fn close(&mut self) {}
}
