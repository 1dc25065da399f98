//! Deterministic diffusion sampling (DDIM) from a noised draft or from pure noise, by the paper's three approaches.
//!
//! The denoiser estimates clean ink. That is linear in the noise estimate, so blending or guiding
//! estimates here is the same as the paper's blending and guiding of noise.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::SeedableRng;
use rand_distr::{Distribution, StandardNormal};

use super::sketch::Sketch;
use super::style::{self, Style};
use super::{Models, NULL_CLASS};
use crate::engine::{Engine, Input, Model};
use crate::error::Result;
use crate::options::{Method, Options};
use crate::raster::{AREA, Field, SIDE};

/// Noise levels, as deviations on ink from -1 to 1.
struct Schedule {
    first: f32,
    last: f32,
    /// The share of the first level that is really added; the rest stands for the start's own errors.
    noise: f32,
}

const FROM_DRAFT: Schedule = Schedule { first: 4.0, last: 0.6, noise: 0.5 };
/// Style tells only at high noise: from lower down, blending two predictions would repeat blending two styles.
const FROM_DEEPER: Schedule = Schedule { first: 10.0, noise: 0.7, ..FROM_DRAFT };
/// All the levels that the denoiser was trained on.
const FROM_NOISE: Schedule = Schedule { first: 40.0, last: 0.3, noise: 1.0 };
/// The paper starts half-way through a cosine schedule, where noise and signal are equal.
const FROM_UNION: Schedule = Schedule { first: 1.0, ..FROM_NOISE };
/// The mean ink of a field, most of which is paper.
const BLANK: f32 = -0.5;

pub struct Sampler<'a> {
    pub models: &'a Models<'a>,
    pub options: &'a Options,
    pub share: f64,
}

impl Sampler<'_> {
    /// The ink of each glyph, redrawn wherever its parents disagree.
    pub fn redraw(&self, sketches: &[Sketch], classes: &[i32]) -> Result<Vec<Field>> {
        let Options { method, as_published, seed, steps, .. } = *self.options;
        // The model has its full say half-way and none at the parents.
        let say = if as_published { 1.0 } else { (4.0 * self.share * (1.0 - self.share)) as f32 };
        let sketch: Vec<f32> = sketches.iter().flat_map(|sketch| sketch.field.ink()).collect();
        let trust: Vec<f32> = match as_published {
            true => vec![0.0; sketch.len()],
            false => sketches.iter().flat_map(Sketch::trust).map(|trust| 1.0 - say * (1.0 - trust)).collect(),
        };
        let union = || sketches.iter().flat_map(|sketch| sketch.union().ink().collect::<Vec<_>>()).collect();
        let (mut x, schedule): (Vec<f32>, _) = match (method, as_published) {
            (Method::Image, true) => (union(), FROM_UNION),
            (Method::Image, false) => (union(), FROM_DRAFT),
            (_, true) => (vec![BLANK; sketch.len()], FROM_NOISE),
            (Method::Noise, false) => (sketch.clone(), FROM_DEEPER),
            (_, false) => (sketch.clone(), FROM_DRAFT),
        };
        // One noise image for every glyph and λ, so that letters match and sweeps do not flicker.
        let noise: Vec<f32> = StandardNormal.sample_iter(ChaCha8Rng::seed_from_u64(seed)).take(AREA).collect();
        x.iter_mut()
            .zip(noise.iter().cycle())
            .for_each(|(x, noise)| *x += say * schedule.noise * schedule.first * noise);
        let sigma = |step: u32| match step {
            _ if step == steps => 0.0,
            _ => schedule.first * (schedule.last / schedule.first).powf(step as f32 / (steps - 1).max(1) as f32),
        };
        for step in 0..steps {
            let estimate = self.guided(&x, sigma(step), classes)?;
            let kept = sigma(step + 1) / sigma(step);
            for (((x, estimate), sketch), trust) in x.iter_mut().zip(estimate).zip(&sketch).zip(&trust) {
                let clean = estimate + trust * (sketch - estimate);
                *x = clean + kept * (*x - clean);
            }
        }
        Ok(x.chunks(AREA).map(|ink| Field(ink.to_vec())).collect())
    }

    fn guided(&self, x: &[f32], sigma: f32, classes: &[i32]) -> Result<Vec<f32>> {
        let Models { engine, styles } = *self.models;
        let styled = |style: &Style| denoise(engine, x, sigma, classes, style);
        let estimate = match self.options.method {
            Method::Noise => mixed(styled(&styles[0])?, &styled(&styles[1])?, self.share as f32),
            Method::Image => styled(&Style::default())?,
            _ => styled(&Style::mix(styles, self.share))?,
        };
        if self.options.guidance == 1.0 {
            return Ok(estimate);
        }
        let unguided = denoise(engine, x, sigma, &vec![NULL_CLASS; classes.len()], &Style::default())?;
        Ok(mixed(estimate, &unguided, self.options.guidance))
    }
}

/// The model's estimate of the clean ink of each glyph in `x`.
pub fn denoise(engine: &Engine, x: &[f32], sigma: f32, classes: &[i32], style: &Style) -> Result<Vec<f32>> {
    let (sigmas, styles) = (vec![sigma; classes.len()], style.0.repeat(classes.len()));
    let inputs = [
        Input::floats("x", &[1, SIDE, SIDE], x),
        Input::floats("sigma", &[], &sigmas),
        Input::classes(classes),
        Input::floats("style", &[style::SIZE], &styles),
    ];
    engine.run(Model::Denoiser, classes.len(), &inputs, AREA)
}

fn mixed(mut a: Vec<f32>, b: &[f32], share: f32) -> Vec<f32> {
    a.iter_mut().zip(b).for_each(|(a, b)| *a = (b + (*a - b) * share).clamp(-1.0, 1.0));
    a
}
