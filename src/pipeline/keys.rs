//! A shape is solved and drawn at two shares at most, its *keys*. At any other its body is interpolated between those and
//! the parent's own, as between a font's masters, so one more λ costs no solve and no model.

use rayon::prelude::*;

use super::plan::Planned;
use super::{Pipeline, Study};
use crate::build::Draft;
use crate::correspond::LEAD;
use crate::design::{Design, Mix};
use crate::draw;
use crate::error::Result;
use crate::geometry::Spline;
use crate::options::Method;
use crate::remark::Remark;

/// The keys' shares: half-way, and in the other parent's style altogether.
const SHARES: [f64; 2] = [0.5, 0.0];

pub struct Key {
    solved: Spline,
    /// The body that follows the drawing of a seed.
    drawn: Option<(u64, Spline)>,
}

impl Key {
    pub fn new(solved: Spline) -> Self {
        Self { solved, drawn: None }
    }

    fn body(&self) -> &Spline {
        self.drawn.as_ref().map_or(&self.solved, |drawn| &drawn.1)
    }
}

impl Planned {
    /// Each key that the body at a share needs, with the share that the way so far keeps against it.
    fn way(&self, share: f64, is_master: bool) -> impl Iterator<Item = (usize, f64)> + use<> {
        // A lead gives way a little past the middle. A master beyond that shows the other lead's glyph, if they differ.
        let is_hidden = is_master && !self.is_fixed() && !self.form.template.is_all_like();
        let least = if is_hidden { 0.0 } else { 0.5 - LEAD };
        let steps = match self.remarks.contains(&Remark::Borrowed) {
            true => [None, Some(share)],
            false => [Some(2.0 * share.max(least) - 1.0), (share < least).then(|| share / least)],
        };
        // Masters must agree on which segments are lines.
        (0..).zip(steps).filter_map(move |(key, kept)| Some((key, kept.filter(|kept| *kept != 1.0 || is_master)?)))
    }

    /// The body at a share, once its keys are made.
    pub fn body(&self, share: f64, is_master: bool) -> Spline {
        let toward = |body: Spline, (key, kept): (usize, f64)| {
            body.mix(self.keys[key].as_ref().expect("the keys are made first").body(), kept)
        };
        self.way(share, is_master).fold(self.form.template.own.clone(), toward).smoothed()
    }
}

impl Pipeline<'_> {
    /// Makes those keys that the shapes need at their shares, and do not have.
    pub(super) fn make_keys(&self, study: &Study, shapes: &mut [(&mut Planned, f64)], is_master: bool) -> Result<()> {
        for (key, share) in SHARES.into_iter().enumerate() {
            let designs = [0, 1].map(|side| {
                let design = study.design([share, 1.0 - share][side], &Mix::default(), side);
                Design { lender: key, ..design }
            });
            let mut needy: Vec<&mut Planned> = shapes
                .iter_mut()
                .filter(|(planned, share)| planned.way(*share, is_master).any(|step| step.0 == key))
                .map(|(planned, _)| &mut **planned)
                .collect();
            needy.par_iter_mut().for_each(|Planned { keys, form, side, .. }| {
                keys[key].get_or_insert_with(|| Key::new(Draft::new(form, &designs[*side]).into_body()));
            });
            needy.retain(|planned| {
                let seed = planned.keys[key].as_ref().and_then(|key| Some(key.drawn.as_ref()?.0));
                self.follows_drawing(study, planned) && seed != Some(self.seed(planned))
            });
            let bodies = self.batched(&needy, |batch| {
                let solved = batch.iter().filter_map(|planned| {
                    let body = planned.keys[key].as_ref()?.solved.clone();
                    Some((&**planned, Draft::with_body(&planned.form, &designs[planned.side], body)))
                });
                let drafts: Vec<_> = solved.collect();
                let drawings = self.drawings(study, &drafts.iter().map(|(a, b)| (*a, b)).collect::<Vec<_>>(), false)?;
                let followed = drafts.into_iter().zip(drawings).map(|((_, draft), drawing)| draft.following(&drawing));
                Ok(followed.map(Draft::into_body).collect())
            })?;
            for (planned, body) in needy.into_iter().zip(bodies) {
                let seed = self.seed(planned);
                planned.keys[key].as_mut().expect("it has just been solved").drawn = Some((seed, body));
            }
        }
        Ok(())
    }

    fn follows_drawing(&self, study: &Study, planned: &Planned) -> bool {
        let glyphs = self.glyphs(study, planned.entry, planned.side);
        let has_drawings = match self.options.method {
            Method::Geometric => false,
            // A sketch of one parent's glyph and its stand-in says nothing.
            Method::Sketch => !glyphs.is_lone,
            _ => true,
        };
        has_drawings && planned.form.is_whole && draw::has_proportions(&glyphs) && draw::can_judge(&glyphs)
    }
}
