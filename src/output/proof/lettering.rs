//! Text as outlines, shaped from a font's own bytes. Unlike a browser, this can set any face, instance or UFO.

use kurbo::{Affine, BezPath, PathEl, Point, Shape};
use serde::Serialize;
use skrifa::{GlyphId, ScalerFont};

use crate::error::{Error, Result};
use crate::source::{self, EM, Font};

/// The units to the em of a [`Lettering`].
const UNITS: f64 = 1000.0;

/// A line of text for an SVG: in thousandths of an em, with y downwards from the baseline.
#[derive(Clone, Debug, Serialize)]
pub struct Lettering {
    path: String,
    advance: f64,
    /// The left, top, right and bottom of the ink.
    bounds: [f64; 4],
    nodes: Vec<(f64, f64)>,
    /// Each from its node to its end.
    handles: Vec<[(f64, f64); 2]>,
}

impl Lettering {
    /// `text` in a parent, unless the parent lacks all of it.
    pub fn of_parent(font: &Font, text: &str) -> Option<Self> {
        text.chars().any(|character| font.glyph_id(character).is_some()).then(|| Self::new(font.scaler(), text))
    }

    /// `text` in a TTF or an OTF.
    pub fn of_file(bytes: &[u8], text: &str) -> Result<Self> {
        Ok(Self::new(&read(bytes)?, text))
    }

    fn new(scaler: &ScalerFont, text: &str) -> Self {
        let (path, advance) = set(scaler, text);
        let path = Affine::scale_non_uniform(UNITS / EM, -UNITS / EM) * path;
        let (mut nodes, mut handles, mut last) = (Vec::new(), Vec::new(), Point::ZERO);
        for element in &path {
            let arms = match element {
                PathEl::QuadTo(handle, end) => vec![[last, handle], [end, handle]],
                PathEl::CurveTo(first, second, end) => vec![[last, first], [end, second]],
                _ => Vec::new(),
            };
            handles.extend(arms.into_iter().map(|arm| arm.map(Into::into)));
            nodes.extend(element.end_point().map(<(f64, f64)>::from));
            last = element.end_point().unwrap_or(last);
        }
        let ink = path.bounding_box();
        Self {
            path: path.to_svg(),
            advance: advance * UNITS / EM,
            bounds: [ink.x0, ink.y0, ink.x1, ink.y1],
            nodes,
            handles,
        }
    }
}

/// The tags of the substitution features of a TTF or an OTF.
pub fn features(bytes: &[u8]) -> Result<Vec<String>> {
    Ok(source::tags(read(bytes)?.font()))
}

pub(super) fn read(bytes: &[u8]) -> Result<ScalerFont> {
    let font = skrifa::Font::new(bytes.to_vec(), 0).ok_or_else(|| Error::Build("it cannot be read back".into()))?;
    Ok(ScalerFont::force_unhinted(font, None))
}

/// One line's ink and its width, on the common em.
pub(super) fn set(scaler: &ScalerFont, text: &str) -> (BezPath, f64) {
    let (mut line, mut x) = (BezPath::new(), 0.0);
    let scale = EM / f64::from(scaler.font().units_per_em());
    let Some(shaped) = source::shape(scaler.font(), text) else { return (line, x) };
    for (glyph, place) in shaped.glyph_infos().iter().zip(shaped.glyph_positions()) {
        let shift = Affine::translate((x + scale * f64::from(place.x_offset), scale * f64::from(place.y_offset)));
        line.extend(shift * source::raw_path(scaler, GlyphId::new(glyph.glyph_id)).unwrap_or_default());
        x += scale * f64::from(place.x_advance);
    }
    (line, x)
}
