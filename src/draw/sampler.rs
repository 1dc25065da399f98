//! Deterministic diffusion sampling (DDIM), by the paper's three approaches.
//!
//! The denoiser estimates clean ink. That is linear in the noise estimate, so blending or guiding
//! estimates here is the same as the paper's blending and guiding of noise.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::SeedableRng;
use rand_distr::{Distribution, StandardNormal};

use super::kin::{self, kin};
use super::sketch::sketches;
use super::style::{self, Styles};
use super::{Models, NULL_CLASS, Subject};
use crate::engine::{Engine, Input, Model};
use crate::error::Result;
use crate::geometry::{AREA, Field, REACH, SIDE};
use crate::options::{Method, Options};

/// Noise levels, as deviations on ink from -1 to 1.
#[derive(Clone, Copy)]
struct Schedule {
    first: f32,
    last: f32,
    /// The share of the first level that is really added. Less gives likelier letters.
    noise: f32,
}

/// For the likeliest letter in another style: a level at which the start counts for nothing.
const ANEW: Schedule = Schedule { first: 40.0, last: 1.5, noise: 0.0 };
/// For a letter between two constructions: a level at which the sketch gives its layout, and the source its strokes.
const FROM_SKETCH: Schedule = Schedule { first: 6.0, ..ANEW };
/// Under this share of the source, the sketch has the other parent's construction.
const SKETCHED: f64 = 0.25;
/// For another drawing of either: noise that the denoiser takes for part of the letter.
const VARIED: Schedule = Schedule { first: 10.0, noise: 2.5, ..ANEW };
/// For a start that is nearly right, whose edges more noise would only roughen.
const FROM_DRAFT: Schedule = Schedule { first: 1.2, last: 0.6, noise: 0.1 };
const FROM_UNION: Schedule = Schedule { first: 6.0, last: 0.6, noise: 0.5 };
/// All the levels that the denoiser was trained on, which two styles need to agree on one letter.
const PUBLISHED: Schedule = Schedule { first: 40.0, last: 0.6, noise: 1.0 };
/// In one style it is settled sooner, and lower levels only leave their noise in its edges.
const PUBLISHED_CONDITION: Schedule = Schedule { last: 3.0, ..PUBLISHED };
/// The paper's union starts half-way through a cosine schedule, where noise and signal are equal.
const PUBLISHED_UNION: Schedule = Schedule { first: 1.0, ..PUBLISHED };
/// The mean ink of a field, most of which is paper.
const PAPER: f32 = -0.7;

/// What the denoiser is told of each glyph, beside its noisy ink.
pub struct Conditions {
    classes: Vec<i32>,
    sources: Vec<f32>,
    kin: Vec<f32>,
    styles: Vec<f32>,
}

impl Conditions {
    /// Nothing at all.
    fn none(count: usize) -> Self {
        Self {
            classes: vec![NULL_CLASS; count],
            sources: vec![-1.0; count * AREA],
            kin: vec![-1.0; count * kin::IMAGES * AREA],
            styles: vec![0.0; count * style::SIZE],
        }
    }

    /// The paper's: a class and a style.
    fn published(subjects: &[Subject], styles: Vec<f32>) -> Self {
        Self { classes: subjects.iter().map(Subject::class).collect(), styles, ..Self::none(subjects.len()) }
    }

    /// Those, and the first parent's glyph as the source.
    pub fn with_sources(subjects: &[Subject], styles: Vec<f32>) -> Self {
        let sources = subjects.iter().flat_map(|subject| subject.parent(0).ink().collect::<Vec<_>>()).collect();
        Self { sources, ..Self::published(subjects, styles) }
    }

    /// And its kin, with a share of its own font.
    fn with_kin(mut self, models: &Models, subjects: &[Subject], shares: &[f64]) -> Self {
        let each = subjects.iter().zip(self.sources.chunks(AREA)).zip(shares);
        let kin = each.flat_map(|((subject, source), share)| {
            let fonts = [0, 1].map(|which| &models.parent(subject, which).specimen);
            kin(fonts, subject.glyphs.character, &Field(source.to_vec()), *share)
        });
        self.kin = kin.collect();
        self
    }

    /// The model's estimate of the clean ink of each glyph in `x`.
    pub fn denoise(&self, engine: &Engine, x: &[f32], sigmas: &[f32]) -> Result<Vec<f32>> {
        let inputs = [
            Input::floats("x", &[1, SIDE, SIDE], x),
            Input::floats("sigma", &[], sigmas),
            Input::classes(&self.classes),
            Input::floats("source", &[1, SIDE, SIDE], &self.sources),
            Input::floats("kin", &[kin::IMAGES, SIDE, SIDE], &self.kin),
            Input::floats("style", &[style::SIZE], &self.styles),
        ];
        engine.run(Model::Denoiser, self.classes.len(), &inputs, AREA)
    }
}

pub struct Sampler<'a> {
    pub models: &'a Models<'a>,
    pub options: &'a Options,
    /// Whether the drawing's own edges are wanted. The last step only sharpens those, so fitting goes without it.
    pub is_shown: bool,
}

impl Sampler<'_> {
    /// The ink of each glyph.
    pub fn sample(&self, subjects: &[Subject]) -> Result<Vec<Field>> {
        let Options { method, as_published, steps, guidance, .. } = *self.options;
        let steps = if self.is_shown { steps } else { (steps - 1).max(1) };
        let styles = match as_published {
            true => Styles::of_glyphs(self.models, subjects)?,
            false => Styles::of_fonts(self.models, subjects),
        };
        let conditions = |shares: Vec<f64>| {
            let styles =
                if method == Method::Image { vec![0.0; shares.len() * style::SIZE] } else { styles.mix(&shares) };
            match (as_published, method) {
                (true, _) => Conditions::published(subjects, styles),
                (false, Method::Image) => Conditions::with_sources(subjects, styles),
                (false, _) => Conditions::with_sources(subjects, styles).with_kin(self.models, subjects, &shares),
            }
        };
        let (own, other) = match method {
            Method::Noise => (conditions(vec![1.0; subjects.len()]), Some(conditions(vec![0.0; subjects.len()]))),
            _ => (conditions(subjects.iter().map(|subject| subject.share).collect()), None),
        };
        let (starts, schedules): (Vec<_>, Vec<_>) = self.starts(subjects)?.into_iter().unzip();
        let mut x = starts.concat();
        let sigmas = |step: u32| -> Vec<f32> {
            let level = |s: &Schedule| s.first * (s.last / s.first).powf(step as f32 / (steps - 1).max(1) as f32);
            schedules.iter().map(|schedule| if step == steps { 0.0 } else { level(schedule) }).collect()
        };
        for step in 0..steps {
            let (now, next) = (sigmas(step), sigmas(step + 1));
            let mut estimate = own.denoise(self.models.engine, &x, &now)?;
            if let Some(other) = &other {
                mix_in(&mut estimate, &other.denoise(self.models.engine, &x, &now)?, |at| subjects[at].share as f32);
            }
            if guidance != 1.0 {
                mix_in(&mut estimate, &Conditions::none(subjects.len()).denoise(self.models.engine, &x, &now)?, |_| {
                    guidance
                });
            }
            for (at, (x, clean)) in x.iter_mut().zip(estimate).enumerate() {
                *x = clean + next[at / AREA] / now[at / AREA] * (*x - clean);
            }
        }
        let field = |(ink, subject): (&[f32], &Subject)| {
            let mut ink = ink.to_vec();
            // A matched draft is trusted as much as the model, whose edges are softer.
            if !subject.is_whole && !as_published && method != Method::Image {
                mix_in(&mut ink, &subject.start().ink().collect::<Vec<_>>(), |_| 0.5);
            }
            Field(ink)
        };
        Ok(x.chunks(AREA).zip(subjects).map(field).collect())
    }

    /// The noisy ink from which each glyph starts.
    fn starts(&self, subjects: &[Subject]) -> Result<Vec<(Vec<f32>, Schedule)>> {
        let Options { method, as_published, .. } = *self.options;
        // The style tells of the other parent's font, and only the sketch of its very letter.
        let is_sketched = |subject: &&Subject| {
            let is_between = subject.is_whole && !subject.glyphs.is_lone && subject.share > SKETCHED;
            is_between && subject.seed == 0 && !as_published && method != Method::Image
        };
        let sketched: Vec<Subject> = subjects.iter().filter(is_sketched).copied().collect();
        let mut sketches = sketches(&sketched, Some(self.models.engine))?.into_iter();
        let each = subjects.iter().map(|subject| {
            let sketch = is_sketched(&subject).then(|| sketches.next()).flatten();
            self.start(subject, sketch.map(|sketch| sketch.on_canvas(&subject.measures())))
        });
        Ok(each.collect())
    }

    fn start(&self, subject: &Subject, sketch: Option<Field>) -> (Vec<f32>, Schedule) {
        let (field, schedule) = match (self.options.method, self.options.as_published) {
            (Method::Image, true) => (union(subject), PUBLISHED_UNION),
            (Method::Image, false) => {
                (if subject.glyphs.is_lone { subject.start() } else { union(subject) }, FROM_UNION)
            }
            (Method::Condition, true) => (Field(vec![PAPER; AREA]), PUBLISHED_CONDITION),
            (_, true) => (Field(vec![PAPER; AREA]), PUBLISHED),
            (_, false) if !subject.is_whole => (subject.start(), FROM_DRAFT),
            (_, false) if subject.seed == 0 => match sketch {
                Some(sketch) => (sketch, FROM_SKETCH),
                None => (Field(vec![PAPER; AREA]), ANEW),
            },
            (_, false) => (subject.start(), VARIED),
        };
        let mut ink: Vec<f32> = field.ink().collect();
        if schedule.noise > 0.0 {
            // One noise image for every glyph and λ, so that letters match and sweeps do not flicker.
            let noise = StandardNormal.sample_iter(ChaCha8Rng::seed_from_u64(subject.seed));
            ink.iter_mut()
                .zip(noise)
                .for_each(|(ink, noise): (_, f32)| *ink += schedule.noise * schedule.first * noise);
        }
        (ink, schedule)
    }
}

/// The OR of both parents' inks. Away from the middle, the lesser parent wears away.
fn union(subject: &Subject) -> Field {
    let wear = |share: f64| REACH * (1.0 - 2.0 * share).max(0.0) as f32;
    let (a, b) = (subject.parent(0), subject.parent(1));
    Field(a.0.iter().zip(&b.0).map(|(a, b)| (a - wear(subject.share)).max(b - wear(1.0 - subject.share))).collect())
}

/// Gives each glyph of `a` its share, and `b` the rest.
fn mix_in(a: &mut [f32], b: &[f32], share: impl Fn(usize) -> f32) {
    for (at, (a, b)) in a.iter_mut().zip(b).enumerate() {
        *a = (b + (*a - b) * share(at / AREA)).clamp(-1.0, 1.0);
    }
}
