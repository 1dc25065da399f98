//! The denoiser as a critic. It is told of noise that was never added, so what it changes is what
//! real letters do not have.

use super::sampler::denoise;
use super::sketch::blurred;
use super::{NULL_CLASS, Style, Subject, class};
use crate::engine::Engine;
use crate::error::Result;
use crate::frame::Frame;
use crate::geometry::Outline;
use crate::raster::{AREA, Field};
use crate::source::{Font, Measures};

/// The noise level at which the denoiser mends details, and that at which it rebuilds strokes.
const DETAILS: f32 = 1.3;
const STROKES: f32 = 4.0;
/// The letters whose construction varies most between fonts.
const TELLING: &str = "GKRWekrs";
/// The least weight, in pixels, at which they are judged, so that a hairline is not odd for being faint.
const WEIGHT: f64 = 4.0;

/// Which of the half-way drafts are, at their worst spot, more flawed than their sounder parent by
/// more than their tolerance. A character that the model does not know always passes.
pub fn rejects(engine: &Engine, suspects: &[(Subject, f64)], measures: &Measures) -> Result<Vec<usize>> {
    let flaws = |glyphs: Vec<(&Subject, Outline)>| -> Result<Vec<f64>> {
        let fields = glyphs.iter().map(|(subject, outline)| Field::new(outline).grown(subject.bolder(measures)));
        let inks: Vec<f32> = fields.flat_map(|field| field.ink().collect::<Vec<_>>()).collect();
        let classes: Vec<_> = glyphs.iter().map(|(subject, _)| class(subject.character)).collect();
        let worst = |glyph: &[f32]| blurred(glyph).into_iter().fold(0.0, f32::max).into();
        Ok(changes(engine, &inks, DETAILS, &classes)?.chunks(AREA).map(worst).collect())
    };
    let drafts = suspects.iter().enumerate().filter_map(|(at, (subject, _))| {
        let draft = subject.draft.filter(|_| class(subject.character) != NULL_CLASS)?;
        Some((at, (subject, draft.transformed(subject.frame.to_field(0.5)))))
    });
    let (judged, drafts): (Vec<_>, _) = drafts.unzip();
    let excesses = judged.into_iter().zip(flaws(drafts)?).map(|(at, flaw)| (at, flaw - suspects[at].1));
    // Most drafts pass without their parents being looked at.
    let excesses: Vec<_> = excesses.filter(|(_, excess)| *excess > 0.0).collect();
    let parents = excesses.iter().map(|(at, _)| &suspects[*at].0);
    let parents = flaws(parents.flat_map(|own| own.frame.place(own.parents).map(|parent| (own, parent))).collect())?;
    let rejected = excesses.into_iter().zip(parents.as_chunks().0).filter(|((_, excess), [a, b])| *excess > a.min(*b));
    Ok(rejected.map(|((at, _), _)| at).collect())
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
