//! The denoiser as a critic. It is told of noise that was never added, so what it changes is what
//! real letters do not have.

use super::sampler::denoise;
use super::sketch::blurred;
use super::{NULL_CLASS, Style, Subject, class};
use crate::engine::Engine;
use crate::error::Result;
use crate::frame::Frame;
use crate::raster::{AREA, Field};
use crate::source::{Font, Measures};

/// The noise level at which the denoiser mends details, and that at which it rebuilds strokes.
const DETAILS: f32 = 0.9;
const STROKES: f32 = 4.0;
/// The letters whose construction varies most between fonts.
const TELLING: &str = "GKRWekrs";
/// The least weight, in pixels, at which they are judged, so that a hairline is not odd for being faint.
const WEIGHT: f64 = 4.0;

/// Which of the half-way drafts are, at their worst spot, more flawed than their tolerance. A character that the model
/// does not know always passes.
pub fn rejects(engine: &Engine, suspects: &[(Subject, f64)], measures: &Measures) -> Result<Vec<usize>> {
    let (mut judged, mut inks, mut classes) = (Vec::new(), Vec::new(), Vec::new());
    for (at, (subject, tolerance)) in suspects.iter().enumerate() {
        if let Some(draft) = subject.draft.filter(|_| class(subject.character) != NULL_CLASS) {
            judged.push((at, *tolerance));
            inks.extend(
                Field::new(&draft.transformed(subject.frame.to_field(0.5))).grown(subject.bolder(measures)).ink(),
            );
            classes.push(class(subject.character));
        }
    }
    let changes = changes(engine, &inks, DETAILS, &classes)?;
    let flaws = changes.chunks(AREA).map(|glyph| blurred(&blurred(glyph)).into_iter().fold(0.0, f32::max));
    Ok(judged
        .into_iter()
        .zip(flaws)
        .filter(|((_, tolerance), flaw)| f64::from(*flaw) > *tolerance)
        .map(|((at, _), _)| at)
        .collect())
}

/// How unusual a font's letterforms are: the logarithm of the change for each pixel of their edges.
pub fn oddness(engine: &Engine, font: &Font) -> Result<f64> {
    let (mut inks, mut classes) = (Vec::new(), Vec::new());
    for (letter, glyph) in font.letters().iter().filter(|(letter, _)| TELLING.contains(**letter)) {
        let outline = Frame::alone(&font.measures.upright(&glyph.outline));
        inks.extend(Field::new(&outline).grown((WEIGHT - outline.weight().abs()).max(0.0) / 2.0).ink());
        classes.push(class(Some(*letter)));
    }
    let change: f32 = changes(engine, &inks, STROKES, &classes)?.iter().sum();
    let edges = inks.iter().filter(|ink| ink.abs() < 0.5).count();
    Ok(((f64::from(change) + 1.0) / (edges + 1) as f64).ln())
}

/// The square of what the denoiser changes at each pixel.
fn changes(engine: &Engine, inks: &[f32], sigma: f32, classes: &[i32]) -> Result<Vec<f32>> {
    let mended = denoise(engine, inks, sigma, classes, &Style::default())?;
    Ok(inks.iter().zip(mended).map(|(ink, mended)| (ink - mended).powi(2)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Device;

    #[test]
    fn a_script_is_odder_than_a_sans_of_any_weight() {
        let engine = Engine::new(Device::Builtin, None).unwrap();
        let [script, regular, black] = ["DancingScript-Regular.otf", "Lato-Regular.ttf", "Lato-Black.ttf"]
            .map(|name| oddness(&engine, &Font::open(format!("fonts/{name}")).unwrap()).unwrap());
        assert!(script > regular.max(black) + 0.3, "{script} {regular} {black}");
    }
}
