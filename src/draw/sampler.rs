//! Deterministic diffusion sampling (DDIM) from a noised sketch, by the paper's three approaches.
//!
//! The denoiser estimates clean ink. That is linear in the noise estimate, so blending or guiding
//! estimates here is the same as the paper's blending and guiding of noise.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::SeedableRng;
use rand_distr::{Distribution, StandardNormal};

use super::sketch::Sketch;
use super::style::{self, Style};
use super::{Models, NULL_CLASS};
use crate::engine::{Input, Model};
use crate::error::Result;
use crate::options::{Method, Options};
use crate::raster::{AREA, Field, SIDE};

/// The noise level of the first step and of the last, on ink from -1 to 1.
const FIRST_SIGMA: f32 = 10.0;
const LAST_SIGMA: f32 = 0.6;
/// The share of that noise which is really added; the rest stands for the sketch's own errors.
const NOISE: f32 = 0.7;

pub struct Sampler<'a> {
    pub models: &'a Models<'a>,
    pub options: &'a Options,
    pub share: f64,
}

impl Sampler<'_> {
    /// The ink of each glyph, redrawn wherever its parents disagree.
    pub fn redraw(&self, sketches: &[Sketch], classes: &[i32]) -> Result<Vec<Field>> {
        // The model has its full say half-way and none at the parents.
        let say = (4.0 * self.share * (1.0 - self.share)) as f32;
        let sketch: Vec<f32> = sketches.iter().flat_map(|sketch| sketch.field.ink()).collect();
        let trust: Vec<f32> = sketches.iter().flat_map(Sketch::trust).map(|trust| 1.0 - say * (1.0 - trust)).collect();
        let mut x = match self.options.method {
            Method::Image => sketches.iter().flat_map(|sketch| sketch.union().ink().collect::<Vec<_>>()).collect(),
            _ => sketch.clone(),
        };
        // One noise image for every glyph and λ, so that letters match and sweeps do not flicker.
        let noise: Vec<f32> =
            StandardNormal.sample_iter(ChaCha8Rng::seed_from_u64(self.options.seed)).take(AREA).collect();
        x.iter_mut().zip(noise.iter().cycle()).for_each(|(x, noise)| *x += say * NOISE * FIRST_SIGMA * noise);
        let steps = self.options.steps;
        let sigma = |step: u32| match step {
            _ if step == steps => 0.0,
            _ => FIRST_SIGMA * (LAST_SIGMA / FIRST_SIGMA).powf(step as f32 / (steps - 1).max(1) as f32),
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
        let styles = self.models.styles;
        let denoise = |style: &Style| self.denoise(x, sigma, classes, style);
        let estimate = match self.options.method {
            Method::Noise => mixed(denoise(&styles[0])?, &denoise(&styles[1])?, self.share as f32),
            Method::Image => denoise(&Style::default())?,
            _ => denoise(&Style::mix(styles, self.share))?,
        };
        if self.options.guidance == 1.0 {
            return Ok(estimate);
        }
        let unguided = self.denoise(x, sigma, &vec![NULL_CLASS; classes.len()], &Style::default())?;
        Ok(mixed(estimate, &unguided, self.options.guidance))
    }

    fn denoise(&self, x: &[f32], sigma: f32, classes: &[i32], style: &Style) -> Result<Vec<f32>> {
        let (sigmas, styles) = (vec![sigma; classes.len()], style.0.repeat(classes.len()));
        let inputs = [
            Input::floats("x", &[1, SIDE, SIDE], x),
            Input::floats("sigma", &[], &sigmas),
            Input::classes(classes),
            Input::floats("style", &[style::SIZE], &styles),
        ];
        self.models.engine.run(Model::Denoiser, classes.len(), &inputs, AREA)
    }
}

fn mixed(mut a: Vec<f32>, b: &[f32], share: f32) -> Vec<f32> {
    a.iter_mut().zip(b).for_each(|(a, b)| *a = (b + (*a - b) * share).clamp(-1.0, 1.0));
    a
}
