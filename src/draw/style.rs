//! A font's style as a vector, and FANnet's glyph drawn from a vector alone.

use super::kin::Specimen;
use super::{Models, Subject};
use crate::anatomy::Anatomy;
use crate::engine::{Engine, Input, Model};
use crate::error::Result;
use crate::geometry::{AREA, Field, SIDE};

/// Numbers in a style vector. All zeros is the null style.
pub const SIZE: usize = 128;
/// The letters that show a font's style.
const REFERENCES: &str = "HOEASnopvhas";

/// What the models know of one parent, from the same letters whichever characters are being blended.
pub struct Parent {
    pub(super) specimen: Specimen,
    style: Vec<f32>,
}

impl Parent {
    pub fn new(engine: &Engine, font: &Anatomy) -> Result<Self> {
        let specimen = Specimen::new(font);
        Ok(Self { style: encode(engine, &[(&specimen, None)])?, specimen })
    }
}

/// The style of each font, and of one more of its glyphs if that is given. A letter that it lacks is blank.
fn encode(engine: &Engine, fonts: &[(&Specimen, Option<Field>)]) -> Result<Vec<f32>> {
    const SHAPE: [usize; 3] = [REFERENCES.len() + 1, SIDE, SIDE];
    let fields = fonts.iter().flat_map(|(font, glyph)| REFERENCES.chars().map(|c| font.get(c)).chain([glyph.as_ref()]));
    let inks: Vec<f32> =
        fields.flat_map(|field| field.map_or_else(|| vec![-1.0; AREA], |f| f.ink().collect())).collect();
    engine.run(Model::Encoder, fonts.len(), &[Input::floats("letters", &SHAPE, &inks)], SIZE)
}

/// For each subject, a style in each of its parents.
pub struct Styles([Vec<f32>; 2]);

impl Styles {
    /// Those of the fonts as wholes.
    pub fn of_fonts(models: &Models, subjects: &[Subject]) -> Self {
        Self([0, 1].map(|which| subjects.iter().flat_map(|s| &models.parent(s, which).style).copied().collect()))
    }

    /// As in the paper, read from the very glyphs that are blended. A stand-in is not shown.
    pub fn of_glyphs(models: &Models, subjects: &[Subject]) -> Result<Self> {
        let [own, other] = [0, 1].map(|which| {
            let seen = subjects.iter().map(|subject| {
                let is_real = which == 0 || !subject.glyphs.is_lone;
                (&models.parent(subject, which).specimen, is_real.then(|| subject.parent(which)))
            });
            encode(models.engine, &seen.collect::<Vec<_>>())
        });
        Ok(Self([own?, other?]))
    }

    /// With a share of each subject's first parent.
    pub fn mix(&self, shares: &[f64]) -> Vec<f32> {
        let pairs = self.0[0].iter().zip(&self.0[1]).enumerate();
        pairs.map(|(at, (a, b))| b + (a - b) * shares[at / SIZE] as f32).collect()
    }
}

/// The decoder's ink for each subject.
pub fn decode(models: &Models, subjects: &[Subject]) -> Result<Vec<Field>> {
    let (classes, shares): (Vec<i32>, Vec<f64>) = subjects.iter().map(|s| (s.class(), s.share)).unzip();
    let styles = Styles::of_glyphs(models, subjects)?.mix(&shares);
    let inputs = [Input::classes(&classes), Input::floats("style", &[SIZE], &styles)];
    Ok(models
        .engine
        .run(Model::Decoder, classes.len(), &inputs, AREA)?
        .chunks(AREA)
        .map(|ink| Field(ink.to_vec()))
        .collect())
}
