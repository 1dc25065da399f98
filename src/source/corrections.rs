//! Glyphs that a designer drew, in a UFO, to take the place of a blend's.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kurbo::{BezPath, Point};
use xxhash_rust::xxh3::xxh3_64;

use super::{EM, Glyph, glyphs, ufo};
use crate::error::{Error, Result, with_causes};
use crate::setting::{Kind, Value};

/// The glyphs of a UFO's default layer, to replace those of a blend.
#[derive(Clone, Debug, PartialEq)]
pub struct Corrections {
    path: PathBuf,
    layer: Arc<norad::Layer>,
    /// From the UFO's units to those of the common em.
    scale: f64,
    /// Tells sets of glyphs apart.
    pub(crate) digest: u64,
}

/// One of the glyphs, on the common em.
pub struct Correction<'a> {
    pub name: &'a str,
    pub characters: Vec<char>,
    pub glyph: Glyph,
    pub anchors: Vec<(&'a str, Point)>,
}

impl Corrections {
    /// Reads a UFO.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let request = norad::DataRequest::none().default_layer(true);
        let font = norad::Font::load_requested_data(path, request).map_err(|error| {
            let source = path.metadata().err().unwrap_or_else(|| std::io::Error::other(with_causes(&error)));
            Error::Read { path: path.into(), source }
        })?;
        let scale = EM / ufo::em(&font);
        let digest = xxh3_64(format!("{:?}", (scale, Vec::from_iter(font.default_layer().iter()))).as_bytes());
        Ok(Self { path: path.into(), layer: Arc::new(font.default_layer().clone()), scale, digest })
    }

    /// Every glyph, with its components resolved. `blended` draws a component that the UFO leaves to the blend.
    pub(crate) fn glyphs(&self, blended: &dyn Fn(&str) -> Option<BezPath>) -> Result<Vec<Correction<'_>>> {
        let scale = self.scale;
        let glyphs = self.layer.iter().map(|source| {
            let glyph = ufo::path(&self.layer, source.name(), scale, blended)
                .and_then(|path| glyphs::from_path(&path, (scale * source.width).round()));
            let anchors = source.anchors.iter();
            Ok(Correction {
                name: source.name(),
                characters: source.codepoints.iter().collect(),
                glyph: glyph.map_err(|problem| Error::Font {
                    path: self.path.clone(),
                    problem: format!("its glyph {} {problem}", source.name()),
                })?,
                anchors: anchors
                    .filter_map(|at| Some((at.name.as_deref()?, Point::new(scale * at.x, scale * at.y).round())))
                    .collect(),
            })
        });
        glyphs.collect()
    }
}

impl Value for Corrections {
    const KIND: Kind = Kind::Path;

    fn read(text: &str) -> std::result::Result<Self, String> {
        Self::open(text).map_err(|error| error.to_string())
    }

    fn text(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into()
    }
}
