//! Builds every planned shape at one mix: its body between its keys, then its parts, and the finish.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::plan::Planned;
use super::{Pipeline, Plans, Study};
use crate::build::{self, Draft};
use crate::design::Design;
use crate::draw::{self, Drawing};
use crate::error::Result;
use crate::geometry::Outline;
use crate::options::Outlines;
use crate::remark::Remark;
use crate::repertoire::Side;

/// Shapes whose matches and drawings are held at once.
const CHUNK: usize = 1024;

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
        self.draw_entries(plans, &self.drawn_entries(), stage, progress)
    }

    /// The shapes that have details of a lead's own, as they are under the other lead. They must have been drawn.
    pub fn draw_alternates(&self, plans: &mut Plans, stage: Stage) -> Result<Vec<Drawn>> {
        let has_details = |entry: &usize| {
            self.own_lambda(*entry).is_none()
                && plans.forms[*entry][self.side(&plans.study, *entry, stage.lead)].as_ref().is_some_and(|planned| {
                    planned.form.has_unlike_parts() || !planned.is_fixed() && !planned.form.template.is_all_like()
                })
        };
        let entries: Vec<usize> = self.drawn_entries().into_iter().filter(has_details).collect();
        self.draw_entries(plans, &entries, Stage { lead: 1 - stage.lead, ..stage }, &|_| {})
    }

    /// The characters that a lead gives whole, because the parents build them differently.
    pub fn unmatched(&self, plans: &mut Plans, lead: Side) -> Result<BTreeSet<char>> {
        let mut found = BTreeSet::new();
        for chunk in self.drawn_entries().chunks(CHUNK) {
            let planned = self.planned(&plans.study, &mut plans.forms, chunk, &|_| lead)?;
            found.extend(planned.iter().filter(|planned| planned.is_unmatched()).filter_map(|p| p.form.character));
        }
        Ok(found)
    }

    fn drawn_entries(&self) -> Vec<usize> {
        let entries = &self.repertoire.entries;
        (0..entries.len()).filter(|entry| entries[*entry].shape().is_some()).collect()
    }

    fn own_lambda(&self, entry: usize) -> Option<f64> {
        self.options.shares.get(&self.shape(entry).character?).copied()
    }

    fn draw_entries(
        &self,
        Plans { study, forms }: &mut Plans,
        entries: &[usize],
        stage: Stage,
        progress: &(dyn Fn(usize) + Sync),
    ) -> Result<Vec<Drawn>> {
        let designs = [0, 1].map(|side| study.design(stage.lambda, &self.options.mix, side));
        let lead = |entry: usize| self.own_lambda(entry).map_or(stage.lead, |own| study.lead(own, &Default::default()));
        let design = |&Planned { entry, side, .. }: &Planned| {
            let design = Design { lender: usize::from(side != lead(entry)), ..designs[side].clone() };
            if let Some(lambda) = self.own_lambda(entry) { design.with_shape(lambda, side) } else { design }
        };
        let mut drawn = Vec::with_capacity(entries.len());
        for chunk in entries.chunks(CHUNK) {
            let planned = self.planned(study, forms, chunk, &lead)?;
            let designs: Vec<Design> = planned.iter().map(|planned| design(planned)).collect();
            let mut shapes: Vec<_> = planned.into_iter().zip(designs.iter().map(|design| design.share)).collect();
            self.make_keys(study, &mut shapes, stage.is_master)?;
            let drafts = shapes.par_iter().zip(&designs).map(|((planned, share), design)| {
                (&**planned, Draft::with_body(&planned.form, design, planned.body(*share, stage.is_master)))
            });
            drawn.extend(self.finished(study, drafts.collect(), stage.is_master)?);
            progress(chunk.len());
        }
        Ok(drawn)
    }

    fn finished(&self, study: &Study, drafts: Vec<(&Planned, Draft)>, is_master: bool) -> Result<Vec<Drawn>> {
        let glyphs = |planned: &Planned| self.glyphs(study, planned.entry, planned.side);
        let is_traced = self.options.outlines == Outlines::Traced;
        // Only a drawing that is itself wanted is made at this very mix.
        let is_drawn =
            |planned: &Planned| (is_traced || self.options.keep_drawings) && draw::can_draw(&glyphs(planned));
        let wanted: Vec<_> = drafts.iter().map(|(a, b)| (*a, b)).filter(|(planned, _)| is_drawn(planned)).collect();
        let mut made = self.batched(&wanted, |batch| self.drawings(study, batch, true))?.into_iter();
        let drawings: Vec<Option<Drawing>> =
            drafts.iter().map(|(planned, _)| is_drawn(planned).then(|| made.next()).flatten()).collect();

        let finished = drafts.into_par_iter().zip(drawings).map(|((planned, draft), drawing)| {
            let (design, glyphs, traced) = (draft.design, glyphs(planned), drawing.as_ref().filter(|_| is_traced));
            let is_parent = design.is_parent() && !is_master && traced.is_none();
            let draft = if let Some(drawing) = traced { draft.traced(drawing) } else { draft }.spaced().aimed();
            let upright = if is_parent { glyphs.outlines[0].clone() } else { build::eased(draft.outline()) };
            let leaning = upright.transformed(design.target.measures.lean());
            let outline = if is_master { leaning } else { build::finish(&leaning) };
            let mut remarks = planned.remarks.clone();
            remarks.extend((!is_master && build::is_broken(&outline, glyphs.outlines)).then_some(Remark::Broken));
            remarks.retain(|remark| !(is_parent && remark.is_damage()));
            let image = drawing.filter(|_| self.options.keep_drawings).as_ref().map(Drawing::grey);
            Drawn { entry: planned.entry, outline, advance: draft.advance, image, remarks }
        });
        Ok(finished.collect())
    }
}
