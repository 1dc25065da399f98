//! Builds every planned shape at one mix: draft, draw where the drawing has a say, and finish.

use rayon::prelude::*;

use super::plan::Planned;
use super::{KEPT, Pipeline, Plans};
use crate::build::{self, Draft};
use crate::design::Design;
use crate::draw::{self, Drawing, Subject};
use crate::error::Result;
use crate::geometry::Outline;
use crate::options::{Method, Outlines};
use crate::remark::Remark;
use crate::repertoire::Side;

/// Shapes whose drafts and drawings are held at once.
const CHUNK: usize = 256;

/// Where on the way between the parents to draw.
#[derive(Clone, Copy)]
pub struct Stage {
    pub lambda: f64,
    pub lead: Side,
    /// Whether the outlines must keep their forms' nodes, for a variable font.
    pub is_master: bool,
}

/// One shape at one mix.
pub struct Drawn {
    pub entry: usize,
    pub outline: Outline,
    pub advance: f64,
    pub image: Option<Vec<u8>>,
    pub remarks: Vec<Remark>,
}

impl Pipeline<'_> {
    /// Every shape, in the order of the entries.
    pub fn draw(&self, plans: &mut Plans, stage: Stage, progress: &(dyn Fn(usize) + Sync)) -> Result<Vec<Drawn>> {
        let entries = plans.drawn.clone();
        self.draw_entries(plans, &entries, stage, progress)
    }

    /// The shapes that have details of a lead's own, as they are under the other lead.
    pub fn draw_alternates(&self, plans: &mut Plans, stage: Stage) -> Result<Vec<Drawn>> {
        let has_details = |planned: &&Planned| {
            let is_fixed = planned.remarks.iter().any(|remark| matches!(remark, Remark::Borrowed | Remark::Chosen));
            (planned.form.has_unlike_parts() || !is_fixed && !planned.form.template.is_all_like())
                && self.own_lambda(planned.entry).is_none()
        };
        let mut entries: Vec<usize> =
            plans.kept[stage.lead].iter().flatten().filter(has_details).map(|planned| planned.entry).collect();
        for chunk in plans.drawn.get(KEPT..).unwrap_or_default().chunks(CHUNK) {
            entries
                .extend(self.plan(plans, chunk, stage.lead)?.iter().filter(has_details).map(|planned| planned.entry));
        }
        self.draw_entries(plans, &entries, Stage { lead: 1 - stage.lead, ..stage }, &|_| {})
    }

    fn own_lambda(&self, entry: usize) -> Option<f64> {
        self.options.shares.get(&self.shape(entry).character?).copied()
    }

    fn draw_entries(
        &self,
        plans: &mut Plans,
        entries: &[usize],
        stage: Stage,
        progress: &(dyn Fn(usize) + Sync),
    ) -> Result<Vec<Drawn>> {
        self.prepare(plans, stage.lead)?;
        let (plans, mut drawn) = (&*plans, Vec::with_capacity(entries.len()));
        let designs = [0, 1].map(|side| plans.design(stage.lambda, &self.options.mix, side));
        let kept = plans.kept[stage.lead].as_deref().unwrap_or_default();
        for chunk in entries.chunks(CHUNK) {
            let lead = |entry: usize| {
                self.own_lambda(entry).map_or(stage.lead, |lambda| plans.lead(lambda, &Default::default()))
            };
            let find = |entry: usize| {
                kept.binary_search_by_key(&entry, |planned| planned.entry).ok().filter(|_| lead(entry) == stage.lead)
            };
            let mut fresh = Vec::new();
            for side in [0, 1] {
                let unplanned: Vec<usize> =
                    chunk.iter().copied().filter(|entry| find(*entry).is_none() && lead(*entry) == side).collect();
                fresh.extend(self.plan(plans, &unplanned, side)?);
            }
            let mut planned: Vec<&Planned> =
                chunk.iter().filter_map(|entry| Some(&kept[find(*entry)?])).chain(&fresh).collect();
            planned.sort_by_key(|planned| planned.entry);
            drawn.extend(self.render(plans, &planned, &designs, stage.is_master)?);
            progress(chunk.len());
        }
        Ok(drawn)
    }

    fn render(
        &self,
        plans: &Plans,
        planned: &[&Planned],
        designs: &[Design; 2],
        is_master: bool,
    ) -> Result<Vec<Drawn>> {
        let design = |&Planned { entry, side, .. }: &Planned| match self.own_lambda(entry) {
            Some(lambda) => designs[side].with_shape(lambda, side),
            None => designs[side].clone(),
        };
        let designs: Vec<Design> = planned.iter().map(|planned| design(planned)).collect();
        let drafts: Vec<Draft> =
            planned.par_iter().zip(&designs).map(|(planned, design)| Draft::new(&planned.form, design)).collect();
        let glyphs = |planned: &Planned| {
            plans.glyphs(self.shape(planned.entry), self.repertoire.entries[planned.entry].advances, planned.side)
        };

        let is_traced =
            |planned: &Planned| self.options.outlines == Outlines::Traced && planned.form.character.is_some();
        let follows = |at: usize| {
            // A sketch of one parent's glyph and its stand-in says nothing.
            let can_follow = match self.options.method {
                Method::Geometric => false,
                Method::Sketch => !glyphs(planned[at]).is_lone,
                _ => true,
            };
            can_follow
                && planned[at].form.is_whole
                && designs[at].share < 1.0
                && draw::has_proportions(&glyphs(planned[at]))
        };
        let is_drawn = |at: &usize| {
            (follows(*at) || is_traced(planned[*at]) || self.options.keep_drawings)
                && draw::can_draw(&glyphs(planned[*at]))
        };
        let wanted: Vec<usize> = (0..planned.len()).filter(is_drawn).collect();
        let mut drawings: Vec<Option<Drawing>> = vec![None; planned.len()];
        let made = self.batched(&wanted, |batch| {
            let inputs: Vec<_> = batch.iter().map(|at| (glyphs(planned[*at]), drafts[*at].outline())).collect();
            let subjects = batch.iter().zip(&inputs).map(|(at, (glyphs, draft))| {
                let seed =
                    glyphs.character.and_then(|c| self.options.seeds.get(&c)).copied().unwrap_or(self.options.seed);
                Subject {
                    is_whole: planned[*at].form.is_whole,
                    ..Subject::new(glyphs, draft, planned[*at].side, designs[*at].share, seed)
                }
            });
            draw::draw(&subjects.collect::<Vec<_>>(), self.options, self.engine, self.models(plans).as_ref())
        })?;
        wanted.iter().zip(made).for_each(|(at, drawing)| drawings[*at] = Some(drawing));

        let finished = drafts.into_par_iter().zip(drawings).enumerate().map(|(at, (draft, drawing))| {
            let (&Planned { entry, .. }, design, glyphs) = (planned[at], &designs[at], glyphs(planned[at]));
            let draft = match &drawing {
                Some(drawing) if follows(at) => draft.following(drawing),
                _ => draft,
            };
            let draft = match &drawing {
                Some(drawing) if is_traced(planned[at]) => draft.traced(drawing),
                _ => draft,
            };
            let is_parent = design.is_parent() && !is_master && !is_traced(planned[at]);
            let draft = draft.spaced().aimed();
            let upright = if is_parent { glyphs.outlines[0].clone() } else { build::eased(draft.outline()) };
            let leaning = upright.transformed(design.target.measures.lean());
            let outline = if is_master { leaning } else { build::finish(&leaning) };
            let mut remarks = planned[at].remarks.clone();
            remarks.extend((!is_master && build::is_broken(&outline, glyphs.outlines)).then_some(Remark::Broken));
            remarks.retain(|remark| !(is_parent && remark.is_damage()));
            let image = drawing.filter(|_| self.options.keep_drawings).as_ref().map(Drawing::grey);
            Drawn { entry, outline, advance: draft.advance, image, remarks }
        });
        Ok(finished.collect())
    }
}
