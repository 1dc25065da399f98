//! Takes shapes through the stages on all cores: `plan` and `keys` once for each parent that leads, and `render` at each mix.

mod keys;
mod plan;
mod render;

use std::collections::BTreeSet;

use rayon::prelude::*;

pub use render::{Drawn, Stage};

use crate::anatomy::Anatomy;
use crate::build::Draft;
use crate::correspond::{self, Glyphs, RELATIVES};
use crate::design::{Design, Mix, Trait};
use crate::draw::{self, Drawing, Models, Parent, Subject};
use crate::engine::Engine;
use crate::error::Result;
use crate::options::{Method, Options};
use crate::repertoire::{Repertoire, Shape, Side};
use crate::source::Font;
use plan::Planned;

pub struct Pipeline<'a> {
    pub engine: &'a Engine,
    pub fonts: [&'a Font; 2],
    pub options: &'a Options,
    pub repertoire: &'a Repertoire,
}

/// What does not depend on λ.
pub struct Plans {
    pub study: Study,
    /// Each entry as it is built from each parent's curves, where that has been needed.
    forms: Vec<[Option<Box<Planned>>; 2]>,
}

impl Plans {
    /// Has some characters planned anew, with those that share their constructions.
    pub fn forget(&mut self, is_stale: impl Fn(char) -> bool) {
        let kin = |c: char| RELATIVES.iter().filter(move |group| group.contains(c)).flat_map(|group| group.chars());
        for form in self.forms.iter_mut().flatten() {
            form.take_if(|planned| planned.form.character.is_some_and(|c| is_stale(c) || kin(c).any(&is_stale)));
        }
    }
}

/// What is known of the two fonts as wholes.
pub struct Study {
    anatomies: [Anatomy; 2],
    /// The λ from which the first parent leads.
    switch: f64,
    parents: Option<[Parent; 2]>,
    /// The entries for which the user chose each parent.
    chosen: [BTreeSet<usize>; 2],
}

impl Study {
    pub fn design(&self, lambda: f64, mix: &Mix, side: Side) -> Design {
        Design::new(self.anatomies.each_ref().map(|anatomy| &anatomy.proportions), lambda, mix, side)
    }

    /// The parent that leads a mix. Terminals go with serifs, so between a sans and a serif that trait decides.
    pub fn lead(&self, lambda: f64, mix: &Mix) -> Side {
        let serifs =
            mix.get(Trait::Serifs).filter(|_| self.anatomies[0].has_serifs() != self.anatomies[1].has_serifs());
        // At the switch itself the favoured parent leads, whichever was given first.
        Side::from(serifs.unwrap_or(lambda) < self.switch + 1e-9 * (self.switch - 0.5).signum())
    }

    fn glyphs<'a>(&'a self, shape: &'a Shape, advances: [f64; 2], side: Side) -> Glyphs<'a> {
        let order = [side, 1 - side];
        Glyphs {
            character: shape.character,
            outlines: order.map(|side| &shape.parents[side]),
            advances: order.map(|side| advances[side]),
            fonts: order.map(|side| &self.anatomies[side]),
            is_lone: shape.only.is_some(),
        }
    }
}

impl Pipeline<'_> {
    fn shape(&self, entry: usize) -> &Shape {
        self.repertoire.entries[entry].shape().expect("only drawn entries are planned")
    }

    fn glyphs<'a>(&'a self, study: &'a Study, entry: usize, side: Side) -> Glyphs<'a> {
        study.glyphs(self.shape(entry), self.repertoire.entries[entry].advances, side)
    }

    pub fn study(&self) -> Result<Plans> {
        let has_styles = !matches!(self.options.method, Method::Sketch | Method::Geometric);
        let anatomies = || rayon::join(|| Anatomy::new(self.fonts[0]), || Anatomy::new(self.fonts[1]));
        // ONNX Runtime takes as long to load as the fonts take to study.
        let (_, (a, b)) = rayon::join(|| has_styles.then(|| self.engine.backend()), anatomies);
        let parents = has_styles.then(|| rayon::join(|| Parent::new(self.engine, &a), || Parent::new(self.engine, &b)));
        let parents = parents.map(|(a, b)| a.and_then(|a| Ok([a, b?]))).transpose()?;
        let chosen = [&self.options.from_a, &self.options.from_b].map(|characters| self.repertoire.bases(characters));
        let mut study = Study { anatomies: [a, b], switch: 0.5, parents, chosen };
        let odd = rayon::join(|| self.oddness(&study, 0), || self.oddness(&study, 1));
        let wins_ties = self.fonts[0].name() <= self.fonts[1].name();
        study.switch = correspond::switch(study.anatomies.each_ref(), [odd.0?, odd.1?], wins_ties);
        Ok(Plans { study, forms: self.repertoire.entries.iter().map(|_| [None, None]).collect() })
    }

    /// Tries a parent as the lead: how odd the critic finds some of its letters, refitted half-way with the blend's serifs.
    fn oddness(&self, study: &Study, side: Side) -> Result<f64> {
        /// The letters whose construction varies most between fonts.
        const TELLING: &str = "DGKRWadegkrs";
        let Some(models) = self.critic(study) else { return Ok(0.0) };
        let (fonts, design) =
            ([side, 1 - side].map(|side| &study.anatomies[side]), study.design(0.5, &Mix::default(), side));
        let shared = TELLING.chars().filter_map(|c| {
            let (own, other) = (fonts[0].letters.get(&c)?, fonts[1].letters.get(&c)?);
            let (outlines, advances) = ([&own.0, &other.0], [own.1, other.1]);
            let glyphs = Glyphs { character: Some(c), outlines, advances, fonts, is_lone: false };
            Some((glyphs, Draft::new(&glyphs.whole(), &design).outline()))
        });
        let drafts: Vec<_> = shared.collect();
        let subjects: Vec<_> = drafts.iter().map(|(glyphs, draft)| Subject::new(glyphs, draft, side, 0.5, 0)).collect();
        draw::oddness(&models, &subjects)
    }

    fn critic<'a>(&'a self, study: &'a Study) -> Option<Models<'a>> {
        self.models(study).filter(|_| self.options.starts_from_drafts())
    }

    /// The parent that an entry is built from, whichever leads.
    fn fixed_side(&self, study: &Study, entry: usize) -> Option<Side> {
        self.shape(entry).only.or_else(|| study.chosen.iter().position(|chosen| chosen.contains(&entry)))
    }

    fn side(&self, study: &Study, entry: usize, lead: Side) -> Side {
        self.fixed_side(study, entry).unwrap_or(lead)
    }

    /// The plans of some entries, which are in order, under each one's lead. Those that are missing are made.
    fn planned<'a>(
        &self,
        study: &Study,
        forms: &'a mut [[Option<Box<Planned>>; 2]],
        entries: &[usize],
        lead: &dyn Fn(usize) -> Side,
    ) -> Result<Vec<&'a mut Planned>> {
        let side = |entry: usize| self.side(study, entry, lead(entry));
        for leader in [0, 1] {
            let is_missing = |entry: &usize| lead(*entry) == leader && forms[*entry][side(*entry)].is_none();
            let missing: Vec<usize> = entries.iter().copied().filter(is_missing).collect();
            for planned in self.plan(study, &missing, leader)? {
                let place = &mut forms[planned.entry][planned.side];
                *place = Some(Box::new(planned));
            }
        }
        let (mut rest, mut passed) = (forms.iter_mut(), 0);
        let next =
            |&entry: &usize| rest.nth(entry - std::mem::replace(&mut passed, entry + 1))?[side(entry)].as_deref_mut();
        Ok(entries.iter().filter_map(next).collect())
    }

    fn models<'a>(&'a self, study: &'a Study) -> Option<Models<'a>> {
        study.parents.as_ref().map(|parents| Models { engine: self.engine, parents })
    }

    fn seed(&self, planned: &Planned) -> u64 {
        planned.form.character.and_then(|c| self.options.seeds.get(&c)).copied().unwrap_or(self.options.seed)
    }

    /// The drawing of each draft, at its design's share.
    fn drawings(&self, study: &Study, drafts: &[(&Planned, &Draft)], is_shown: bool) -> Result<Vec<Drawing>> {
        let inputs: Vec<_> = drafts
            .iter()
            .map(|(planned, draft)| (self.glyphs(study, planned.entry, planned.side), draft.outline()))
            .collect();
        let subjects = drafts.iter().zip(&inputs).map(|((planned, draft), (glyphs, outline))| Subject {
            is_whole: planned.form.is_whole,
            ..Subject::new(glyphs, outline, planned.side, draft.design.share, self.seed(planned))
        });
        draw::draw(&subjects.collect::<Vec<_>>(), self.options, self.engine, self.models(study).as_ref(), is_shown)
    }

    /// Work for the models, a batch to a core.
    fn batched<T: Sync, U: Send>(
        &self,
        items: &[T],
        work: impl Fn(&[T]) -> Result<Vec<U>> + Send + Sync,
    ) -> Result<Vec<U>> {
        let batches = items.par_chunks(self.engine.batch()).map(work).collect::<Result<Vec<_>>>()?;
        Ok(batches.into_iter().flatten().collect())
    }
}
