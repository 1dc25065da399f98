//! FANnet: a font's style as a vector, and a glyph drawn from a vector alone.

use crate::engine::{Engine, Input, Model};
use crate::error::Result;
use crate::frame::Frame;
use crate::raster::{AREA, Field, SIDE};
use crate::source::Font;

/// Numbers in a style vector.
pub const SIZE: usize = 512;

/// All zeros is the null style.
#[derive(Clone, Debug)]
pub struct Style(pub Vec<f32>);

impl Default for Style {
    fn default() -> Self {
        Self(vec![0.0; SIZE])
    }
}

impl Style {
    /// The mean over all of the font's letters, whichever characters are being blended.
    pub fn of(engine: &Engine, font: &Font) -> Result<Self> {
        let count = font.letters().len();
        let fields =
            font.letters().values().map(|glyph| Field::new(&Frame::alone(&font.measures.upright(&glyph.outline))));
        let inks: Vec<f32> = fields.flat_map(|field| field.ink().collect::<Vec<_>>()).collect();
        let vectors = engine.run(Model::Encoder, count, &[Input::floats("ink", &[1, SIDE, SIDE], &inks)], SIZE)?;
        Ok(Self((0..SIZE).map(|at| vectors[at..].iter().step_by(SIZE).sum::<f32>() / count as f32).collect()))
    }

    pub fn mix([a, b]: &[Self; 2], share: f64) -> Self {
        Self(a.0.iter().zip(&b.0).map(|(a, b)| b + (a - b) * share as f32).collect())
    }
}

/// The decoder's ink for each class.
pub fn decode(engine: &Engine, classes: &[i32], style: &Style) -> Result<Vec<Field>> {
    let styles = style.0.repeat(classes.len());
    let inputs = [Input::classes(classes), Input::floats("style", &[SIZE], &styles)];
    Ok(engine.run(Model::Decoder, classes.len(), &inputs, AREA)?.chunks(AREA).map(|ink| Field(ink.to_vec())).collect())
}
