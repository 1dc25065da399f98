//! Takes shapes through the stages, a batch at a time on all cores: frame, align and plan once for a
//! pair; then draft, draw and fit at each λ. Only flows and plans are kept between the two.

use std::collections::BTreeSet;

use rayon::prelude::*;

use crate::draw::{self, Drawing, Flow, Models, Style, Subject};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::frame::Frame;
use crate::geometry::Outline;
use crate::lead;
use crate::options::{Method, Options, Outlines};
use crate::repertoire::{Repertoire, Shape, Side};
use crate::source::{Font, Measures};
use crate::vectorize::{self, Draft, GlyphPlan, Kinship, Setting};

/// Plans are kept for so many shapes. Any more are planned again at each λ, to save memory.
const KEPT: usize = 2048;

pub struct Pipeline<'a> {
    pub engine: &'a Engine,
    pub fonts: [&'a Font; 2],
    pub options: &'a Options,
    pub repertoire: &'a Repertoire,
}

/// What does not depend on λ.
pub struct Plans {
    /// The λ from which letters that the parents build differently are built like the first.
    pub switch: f64,
    styles: Option<[Style; 2]>,
    kinship: Kinship,
    /// The entries for which the user chose each parent.
    chosen: [BTreeSet<usize>; 2],
    drawn: Vec<usize>,
    /// The plans of the first drawn entries, in batches.
    kept: Vec<Vec<Planned>>,
}

struct Planned {
    entry: usize,
    frame: Frame,
    flow: Flow,
    /// None where neither the drawing nor the outline needs a draft.
    plan: Option<GlyphPlan>,
}

/// Where on the way between the parents to draw.
#[derive(Clone, Copy)]
pub struct Stage {
    pub share: f64,
    /// The parent whose construction is taken where they differ.
    pub lead: Side,
    /// Whether the outlines must keep their plans' nodes, for a variable font.
    pub is_master: bool,
}

/// One shape at one λ.
pub struct Drawn {
    pub entry: usize,
    pub outline: Outline,
    pub image: Option<Vec<u8>>,
    pub is_doubtful: bool,
}

impl Pipeline<'_> {
    fn shape(&self, entry: usize) -> &Shape {
        self.repertoire.entries[entry].shape().expect("only drawn entries are planned")
    }

    pub fn plan(&self) -> Result<Plans> {
        let styles = || match self.options.method {
            Method::Sketch | Method::Geometric => Ok(None),
            Method::Image => Ok(Some(Default::default())),
            _ => {
                let (a, b) =
                    rayon::join(|| Style::of(self.engine, self.fonts[0]), || Style::of(self.engine, self.fonts[1]));
                Ok::<_, Error>(Some([a?, b?]))
            }
        };
        let entries = &self.repertoire.entries;
        let drawn: Vec<usize> = (0..entries.len()).filter(|entry| entries[*entry].shape().is_some()).collect();
        let chosen = [&self.options.from_a, &self.options.from_b].map(|characters| self.repertoire.bases(characters));
        let plans =
            Plans { switch: 0.5, styles: None, kinship: Kinship::new(self.fonts), chosen, drawn, kept: Vec::new() };
        let first = &plans.drawn[..plans.drawn.len().min(KEPT)];
        let switch = || lead::switch(self.fonts, self.options.starts_from_drafts().then_some(self.engine));
        let ((styles, switch), kept) = rayon::join(
            || rayon::join(styles, switch),
            || first.par_chunks(self.engine.batch()).map(|batch| self.plan_batch(batch, &plans)).collect::<Result<_>>(),
        );
        Ok(Plans { switch: switch?, styles: styles?, kept: kept?, ..plans })
    }

    fn plan_batch(&self, batch: &[usize], plans: &Plans) -> Result<Vec<Planned>> {
        let planned = batch.par_iter().zip(self.align(batch)?).map(|(&entry, (frame, flow))| {
            let Shape { character, parents, only } = self.shape(entry);
            let plan = match only.or_else(|| plans.chosen.iter().position(|chosen| chosen.contains(&entry))) {
                Some(side) => Some(GlyphPlan::Chosen { side, is_only: only.is_some() }),
                None => (self.options.outlines == Outlines::Fitted || self.options.starts_from_drafts())
                    .then(|| GlyphPlan::new(parents, *character, plans.kinship, &frame, &flow)),
            };
            Planned { entry, frame, flow, plan }
        });
        let mut planned: Vec<Planned> = planned.collect();
        if self.options.starts_from_drafts() {
            self.review(&mut planned)?;
        }
        Ok(planned)
    }

    /// Gives up the matches whose blends the denoiser does not take for real letters.
    fn review(&self, planned: &mut [Planned]) -> Result<()> {
        let suspect = |(at, shape): (usize, &Planned)| Some((at, shape.plan.as_ref()?.suspect()?));
        let found: Vec<_> = planned.iter().enumerate().filter_map(suspect).collect();
        let suspects =
            found.iter().map(|(at, (draft, tolerance))| (self.subject(&planned[*at], Some(draft)), *tolerance));
        for rejected in draw::rejects(self.engine, &suspects.collect::<Vec<_>>(), &self.measures(0.5))? {
            planned[found[rejected].0].plan = Some(GlyphPlan::Either);
        }
        Ok(())
    }

    fn subject<'a>(
        &'a self,
        Planned { entry, frame, flow, .. }: &'a Planned,
        draft: Option<&'a Outline>,
    ) -> Subject<'a> {
        let Shape { character, parents, .. } = self.shape(*entry);
        Subject { character: *character, parents, frame, flow, draft }
    }

    fn measures(&self, share: f64) -> Measures {
        Measures::mix(&self.fonts[0].measures, &self.fonts[1].measures, share)
    }

    fn align(&self, batch: &[usize]) -> Result<Vec<(Frame, Flow)>> {
        let frames: Vec<Frame> = batch.iter().map(|entry| Frame::new(self.shape(*entry).parents.each_ref())).collect();
        let placed = || {
            batch.iter().zip(&frames).map(|(entry, frame)| frame.place(&self.shape(*entry).parents)).collect::<Vec<_>>()
        };
        let flows = if self.options.as_published || self.options.method == Method::Geometric {
            vec![Flow::default(); batch.len()]
        } else {
            Flow::between(self.engine, &placed())?
        };
        Ok(frames.into_iter().zip(flows).collect())
    }

    /// Every shape, in the order of the entries.
    pub fn draw(&self, plans: &Plans, stage: Stage, progress: &(dyn Fn(usize) + Sync)) -> Result<Vec<Drawn>> {
        self.draw_where(plans, stage, |_| true, progress)
    }

    /// The shapes that change construction, as they are under the other lead.
    pub fn draw_alternates(&self, plans: &Plans, stage: Stage) -> Result<Vec<Drawn>> {
        let switches = |shape: &Planned| shape.plan.as_ref().is_some_and(GlyphPlan::switches);
        self.draw_where(plans, Stage { lead: 1 - stage.lead, ..stage }, switches, &|_| {})
    }

    fn draw_where(
        &self,
        plans: &Plans,
        stage: Stage,
        is_wanted: fn(&Planned) -> bool,
        progress: &(dyn Fn(usize) + Sync),
    ) -> Result<Vec<Drawn>> {
        let models = plans.styles.as_ref().map(|styles| Models { engine: self.engine, styles });
        let draw = |planned: &[&Planned]| {
            self.draw_batch(planned, models.as_ref(), stage).inspect(|_| progress(planned.len()))
        };
        let kept: Vec<&Planned> = plans.kept.iter().flatten().filter(|shape| is_wanted(shape)).collect();
        let rest = plans.drawn.get(KEPT..).unwrap_or_default().par_chunks(self.engine.batch()).map(|batch| {
            draw(&self.plan_batch(batch, plans)?.iter().filter(|shape| is_wanted(shape)).collect::<Vec<_>>())
        });
        let batches = kept.par_chunks(self.engine.batch()).map(draw).chain(rest);
        Ok(batches.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    fn draw_batch(
        &self,
        batch: &[&Planned],
        models: Option<&Models>,
        Stage { share, lead, is_master }: Stage,
    ) -> Result<Vec<Drawn>> {
        let measures = self.fonts.map(|font| font.measures);
        let blended = self.measures(share);
        let setting = |planned: &Planned| {
            let Shape { character, parents, .. } = self.shape(planned.entry);
            let advances = self.repertoire.entries[planned.entry].advances;
            Setting { parents, advances, measures: &measures, frame: planned.frame, share, character: *character }
        };
        let drafts: Vec<Option<Draft>> =
            batch.par_iter().map(|planned| Some(planned.plan.as_ref()?.draft(&setting(planned), lead))).collect();

        let (is_end, end) = (share == 0.0 || share == 1.0, Side::from(share == 0.0));
        let follows_drawing = !is_end && self.options.method != Method::Geometric;
        let subjects = batch.iter().zip(&drafts).map(|(planned, draft)| {
            self.subject(
                planned,
                draft.as_ref().filter(|_| self.options.starts_from_drafts()).map(|draft| &draft.outline),
            )
        });
        let needs_drawings = follows_drawing || self.options.keep_drawings || self.options.outlines == Outlines::Traced;
        let subjects: Vec<_> = subjects.filter(|_| needs_drawings).collect();
        let drawings =
            if needs_drawings { draw::draw(&subjects, share, &blended, self.options, models)? } else { Vec::new() };

        let drawn = batch.par_iter().zip(&drafts).enumerate().map(|(index, (planned, draft))| {
            let (shape, drawing) = (self.shape(planned.entry), drawings.get(index));
            let is_chosen = matches!(planned.plan, Some(GlyphPlan::Chosen { .. }));
            let draft = draft.as_ref().filter(|_| is_chosen || self.options.outlines == Outlines::Fitted);
            let upright = match (&planned.plan, draft, drawing) {
                (Some(plan), Some(_), _) if is_end && !is_master && plan.meets(end) => shape.parents[end].clone(),
                (_, Some(draft), Some(drawing)) if follows_drawing && shape.only.is_none() => {
                    vectorize::fitted(draft, drawing, &setting(planned))
                }
                (_, Some(draft), _) => draft.outline.clone(),
                (_, None, _) => {
                    drawing.map(|drawing| vectorize::traced(drawing, &setting(planned))).unwrap_or_default()
                }
            };
            let is_cut = !is_end
                && draft.is_some()
                && matches!(planned.plan, Some(GlyphPlan::Matched(_)))
                && shape.parents[0].topology() != shape.parents[1].topology();
            let upright = match (&planned.plan, draft) {
                _ if is_end || is_master => upright,
                (Some(plan), Some(_)) => vectorize::without_jogs(plan.pruned(
                    upright,
                    drawing.filter(|_| follows_drawing),
                    &setting(planned),
                )),
                _ => vectorize::without_jogs(upright),
            };
            let leaning = upright.transformed(blended.lean());
            let outline = if is_master { leaning } else { vectorize::finish(&leaning, is_cut) };
            let is_doubtful = !is_end
                && (planned.plan.as_ref().is_some_and(GlyphPlan::is_doubtful)
                    || vectorize::is_broken(&outline, &shape.parents));
            Drawn {
                entry: planned.entry,
                outline,
                is_doubtful,
                image: drawing.filter(|_| self.options.keep_drawings).map(Drawing::grey),
            }
        });
        Ok(drawn.collect())
    }
}
