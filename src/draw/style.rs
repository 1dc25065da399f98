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
    /// Both parents', from the same letters whichever characters are being blended. One that a font lacks is blank.
    pub fn of(engine: &Engine, fonts: [&Anatomy; 2]) -> Result<[Self; 2]> {
        let ink = |font: &Anatomy, letter: char| match font.letters.get(&letter) {
            Some((outline, _)) => on_canvas(outline, &font.proportions.measures).ink().collect(),
            None => vec![-1.0; AREA],
        };
        let inks: Vec<f32> = fonts.iter().flat_map(|font| REFERENCES.chars().flat_map(|c| ink(font, c))).collect();
        const SHAPE: [usize; 3] = [REFERENCES.len(), SIDE, SIDE];
        let styles = engine.run(Model::Encoder, 2, &[Input::floats("letters", &SHAPE, &inks)], SIZE)?;
        Ok([0, SIZE].map(|start| Self(styles[start..][..SIZE].to_vec())))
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
