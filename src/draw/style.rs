//! A font's style as a vector, and FANnet's glyph drawn from a vector alone.

use super::canvas::on_canvas;
use super::{Models, Subject};
use crate::anatomy::Anatomy;
use crate::engine::{Engine, Input, Model};
use crate::error::Result;
use crate::geometry::{AREA, Field, SIDE};

/// Numbers in a style vector.
pub const SIZE: usize = 128;
/// The letters that show a font's style.
const REFERENCES: &str = "HOEASnopvhas";

/// All zeros is the null style.
#[derive(Clone, Debug)]
pub struct Style(pub Vec<f32>);

impl Default for Style {
    fn default() -> Self {
        Self(vec![0.0; SIZE])
    }
}

impl Style {
    /// From the same letters, whichever characters are being blended. One that the font lacks is blank.
    pub fn of(engine: &Engine, font: &Anatomy) -> Result<Self> {
        let ink = |letter: char| match font.letters.get(&letter) {
            Some((outline, _)) => on_canvas(outline, &font.proportions.measures).ink().collect(),
            None => vec![-1.0; AREA],
        };
        let inks: Vec<f32> = REFERENCES.chars().flat_map(ink).collect();
        const SHAPE: [usize; 3] = [REFERENCES.len(), SIDE, SIDE];
        Ok(Self(engine.run(Model::Encoder, 1, &[Input::floats("letters", &SHAPE, &inks)], SIZE)?))
    }

    pub fn mix([a, b]: [&Self; 2], share: f64) -> Self {
        Self(a.0.iter().zip(&b.0).map(|(a, b)| b + (a - b) * share as f32).collect())
    }
}

/// The decoder's ink for each subject.
pub fn decode(models: &Models, subjects: &[Subject]) -> Result<Vec<Field>> {
    let classes: Vec<i32> = subjects.iter().map(Subject::class).collect();
    let styles: Vec<f32> = subjects.iter().flat_map(|subject| models.style(subject, subject.share).0).collect();
    let inputs = [Input::classes(&classes), Input::floats("style", &[SIZE], &styles)];
    Ok(models
        .engine
        .run(Model::Decoder, classes.len(), &inputs, AREA)?
        .chunks(AREA)
        .map(|ink| Field(ink.to_vec()))
        .collect())
}
