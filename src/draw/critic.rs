//! The denoiser as a critic. It is told of noise that was never added, so what it changes is what
//! real letters do not have.

use super::sampler::Conditions;
use super::style::Styles;
use super::{Models, Subject};
use crate::error::Result;
use crate::geometry::{AREA, blurred};

/// The noise level at which the denoiser mends strokes.
const MENDING: f32 = 1.5;

/// The radius in pixels of a spot.
const SPOT: usize = 2;

/// For each subject, the mean square of what the denoiser changes at the worst spot of its draft.
pub fn flaws(models: &Models, subjects: &[Subject]) -> Result<Vec<f64>> {
    let changes = changes(models, subjects, &inks(subjects))?;
    Ok(changes
        .chunks(AREA)
        .map(|glyph| blurred(&blurred(glyph, SPOT), SPOT).into_iter().fold(0.0, f32::max).into())
        .collect())
}

/// How unlike real letters some drafts are: the logarithm of what the denoiser changes for each pixel of their edges.
pub fn oddness(models: &Models, subjects: &[Subject]) -> Result<f64> {
    let inks = inks(subjects);
    let change: f32 = changes(models, subjects, &inks)?.iter().sum();
    let edges = inks.iter().filter(|ink| ink.abs() < 0.5).count();
    Ok(((f64::from(change) + 1.0) / (edges + 1) as f64).ln())
}

fn inks(subjects: &[Subject]) -> Vec<f32> {
    subjects.iter().flat_map(|subject| subject.start().ink().collect::<Vec<_>>()).collect()
}

/// The square of what the denoiser changes at each pixel.
fn changes(models: &Models, subjects: &[Subject], inks: &[f32]) -> Result<Vec<f32>> {
    let shares: Vec<f64> = subjects.iter().map(|subject| subject.share).collect();
    let conditions = Conditions::with_sources(subjects, Styles::of_fonts(models, subjects).mix(&shares));
    let mended = conditions.denoise(models.engine, inks, &vec![MENDING; subjects.len()])?;
    Ok(inks.iter().zip(mended).map(|(ink, mended)| (ink - mended).powi(2)).collect())
}
