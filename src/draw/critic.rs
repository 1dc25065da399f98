//! The denoiser as a critic. It is told of noise that was never added, so what it changes is what
//! real letters do not have.

use super::sampler::Conditions;
use super::{Models, Subject};
use crate::anatomy::Anatomy;
use crate::correspond::Glyphs;
use crate::error::Result;
use crate::geometry::{AREA, blurred};

/// The noise level at which the denoiser mends strokes, and that at which it rebuilds them.
const MENDING: f32 = 1.5;
const REBUILDING: f32 = 4.0;
/// The radius in pixels of a spot.
const SPOT: usize = 2;
/// The letters whose construction varies most between fonts.
const TELLING: &str = "GKRWekrs";

/// For each subject, the mean square of what the denoiser changes at the worst spot of its draft.
pub fn flaws(models: &Models, subjects: &[Subject]) -> Result<Vec<f64>> {
    let conditions = Conditions::new(subjects, |subject| models.style(subject, subject.share));
    let changes = changes(models, &conditions, &inks(subjects), MENDING)?;
    Ok(changes
        .chunks(AREA)
        .map(|glyph| blurred(&blurred(glyph, SPOT), SPOT).into_iter().fold(0.0, f32::max).into())
        .collect())
}

/// How unusual the letterforms of one side's font are: the logarithm of what the denoiser changes for each pixel of their
/// edges, when it has no source to tell it their construction.
pub fn oddness(models: &Models, font: &Anatomy, side: usize) -> Result<f64> {
    let letters = font.letters.iter().filter(|(letter, _)| TELLING.contains(**letter));
    let glyphs: Vec<Glyphs> = letters
        .map(|(letter, (outline, advance))| Glyphs {
            character: Some(*letter),
            outlines: [outline; 2],
            advances: [*advance; 2],
            fonts: [font; 2],
            is_lone: false,
        })
        .collect();
    let subjects: Vec<_> = glyphs.iter().map(|glyphs| Subject::new(glyphs, glyphs.outlines[0], side, 1.0, 0)).collect();
    let (inks, conditions) = (inks(&subjects), Conditions::new(&subjects, |subject| models.style(subject, 1.0)));
    let change: f32 = changes(models, &conditions.without_sources(), &inks, REBUILDING)?.iter().sum();
    let edges = inks.iter().filter(|ink| ink.abs() < 0.5).count();
    Ok(((f64::from(change) + 1.0) / (edges + 1) as f64).ln())
}

fn inks(subjects: &[Subject]) -> Vec<f32> {
    subjects.iter().flat_map(|subject| subject.start().ink().collect::<Vec<_>>()).collect()
}

/// The square of what the denoiser changes at each pixel.
fn changes(models: &Models, conditions: &Conditions, inks: &[f32], sigma: f32) -> Result<Vec<f32>> {
    let mended = conditions.denoise(models.engine, inks, &vec![sigma; inks.len() / AREA])?;
    Ok(inks.iter().zip(mended).map(|(ink, mended)| (ink - mended).powi(2)).collect())
}
