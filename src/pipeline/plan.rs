//! Chooses each shape's form under one lead. Geometry proposes, and the models choose among its proposals.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use rayon::prelude::*;

use super::keys::Key;
use super::{Pipeline, Study};
use crate::build::Draft;
use crate::correspond::{Bodies, Candidate, Form, Glyphs, RELATIVES};
use crate::design::{Design, Mix};
use crate::draw::{self, Flow, Models, Subject};
use crate::error::Result;
use crate::geometry::{Outline, Spline};
use crate::options::Method;
use crate::remark::Remark;
use crate::repertoire::{Shape, Side};

/// From this badness on, a match is tried along the aligner's flow too, and the critic sees any character's.
const STRAINED: f64 = 0.3;
/// From this flaw on, the critic compares a match with the whole letter; and gives it up if it is so many times as flawed.
const SUSPECT: f64 = 0.12;
const WORSE: f64 = 1.4;
/// From this flaw on, and so many times the parents' own, a glyph is worth a look.
const FLAWED: (f64, f64) = (0.25, 1.8);

pub struct Planned {
    pub entry: usize,
    /// The parent whose curves the form has.
    pub side: Side,
    pub form: Form,
    /// Why it is whole, and what the critic found.
    pub remarks: Vec<Remark>,
    pub keys: [Option<Key>; 2],
}

impl Planned {
    /// Whether it is the same parent's under either lead.
    pub fn is_fixed(&self) -> bool {
        self.remarks.iter().any(|remark| matches!(remark, Remark::Borrowed | Remark::Chosen))
    }

    pub fn is_unmatched(&self) -> bool {
        self.remarks.iter().any(|remark| matches!(remark, Remark::BuiltDifferently | Remark::Related))
    }
}

/// A shape while its form is being chosen.
struct Trial<'a> {
    glyphs: Glyphs<'a>,
    side: Side,
    /// The bodies and their best match, while that is in the running.
    matched: Option<(Bodies<'a>, Candidate)>,
    form: Option<Form>,
    /// The form's body half-way, once it has been solved.
    halfway: OnceLock<Spline>,
    remarks: Vec<Remark>,
}

impl Trial<'_> {
    fn give_up(&mut self, remark: Remark) {
        (self.matched, self.form, self.remarks) = (None, Some(self.glyphs.whole()), vec![remark]);
        self.halfway.take();
    }

    fn halfway(&self, middle: &[Design; 2]) -> Outline {
        let (form, design) = (self.form.as_ref().expect("it has been given a form"), &middle[self.side]);
        let body = self.halfway.get_or_init(|| Draft::new(form, design).into_body());
        Draft::with_body(form, design, body.clone()).outline()
    }

    fn badness(&self) -> f64 {
        self.matched.as_ref().map_or(0.0, |matched| matched.1.badness)
    }
}

impl Pipeline<'_> {
    pub(super) fn plan(&self, study: &Study, entries: &[usize], lead: Side) -> Result<Vec<Planned>> {
        let relatives = self.absent_relatives(entries)?;
        let own = entries.iter().map(|entry| {
            (self.shape(*entry), self.repertoire.entries[*entry].advances, self.fixed_side(study, *entry))
        });
        let chosen = |c: char| [&self.options.from_a, &self.options.from_b].iter().position(|from| from.contains(&c));
        let relatives = relatives.iter().map(|(shape, advances)| (shape, *advances, shape.character.and_then(chosen)));
        let shapes: Vec<_> = own.chain(relatives).collect();
        let trials = shapes.par_iter().map(|&(shape, advances, fixed)| {
            let Shape { only, character, .. } = shape;
            let side = fixed.unwrap_or(lead);
            let glyphs = study.glyphs(shape, advances, side);
            let mut trial =
                Trial { glyphs, side, matched: None, form: None, halfway: OnceLock::new(), remarks: Vec::new() };

            match (only, fixed) {
                (Some(_), _) => trial.give_up(Remark::Borrowed),
                (_, Some(_)) => trial.give_up(Remark::Chosen),
                _ if character.is_some_and(|c| self.options.takes_whole(c)) => trial.give_up(Remark::Related),
                _ => {
                    trial.matched = glyphs
                        .bodies()
                        .and_then(|bodies| bodies.candidate(&|_, point| point).map(|found| (bodies, found)))
                }
            }
            trial
        });
        let mut trials: Vec<Trial> = trials.collect();
        if !self.options.as_published && self.options.method != Method::Geometric {
            self.align(&mut trials)?;
        }
        let middle = [0, 1].map(|side| study.design(0.5, &Mix::default(), side));
        trials.par_iter_mut().filter(|trial| trial.form.is_none()).for_each(|trial| {
            let accepted = trial.matched.as_ref().filter(|(_, candidate)| trial.glyphs.accept(candidate));
            trial.form = accepted.map(|(bodies, candidate)| bodies.form(candidate));
            let is_untangled = |form: &Form| {
                form.template.is_all_like() && trial.badness() < STRAINED || !trial.halfway(&middle).is_tangled()
            };
            if !trial.form.as_ref().is_some_and(is_untangled) {
                trial.give_up(Remark::BuiltDifferently);
            }
        });
        if let Some(models) = self.critic(study) {
            self.review(&mut trials, &models, &middle)?;
        }
        for group in RELATIVES {
            let is_member =
                |trial: &&mut Trial| trial.glyphs.character.is_some_and(|c| group.contains(c)) && !trial.glyphs.is_lone;
            let mut members: Vec<&mut Trial> =
                trials.iter_mut().filter(is_member).filter(|trial| !trial.remarks.contains(&Remark::Chosen)).collect();
            if 2 * members.iter().filter(|trial| trial.matched.is_none()).count() >= members.len() {
                members
                    .iter_mut()
                    .filter(|trial| trial.matched.is_some())
                    .for_each(|trial| trial.give_up(Remark::Related));
            }
        }
        let planned = entries.iter().zip(trials).map(|(&entry, Trial { side, form, halfway, remarks, .. })| {
            let form = form.expect("every trial has ended");
            Planned { entry, side, form, remarks, keys: [halfway.into_inner().map(Key::new), None] }
        });
        Ok(planned.collect())
    }

    /// The letters that have a say in the entries' constructions but are not among them, so that a subset equals the whole.
    fn absent_relatives(&self, entries: &[usize]) -> Result<Vec<(Shape, [f64; 2])>> {
        let present: BTreeSet<char> = entries.iter().filter_map(|entry| self.shape(*entry).character).collect();
        let groups = RELATIVES.iter().filter(|group| group.chars().any(|c| present.contains(&c)));
        let mut found = Vec::new();
        for character in groups.flat_map(|group| group.chars()).filter(|c| !present.contains(c)) {
            // A damaged glyph that was not asked for is no error.
            if let [Ok(Some(a)), Ok(Some(b))] = self.fonts.map(|font| font.glyph(character)) {
                let parents = [self.fonts[0].measures.upright(&a.outline), self.fonts[1].measures.upright(&b.outline)];
                found.push((Shape { character: Some(character), parents, only: None }, [a.advance, b.advance]));
            }
        }
        Ok(found)
    }

    /// Matches strained bodies again, along the aligner's flow, and keeps the better match.
    fn align(&self, trials: &mut [Trial]) -> Result<()> {
        let mut strained: Vec<_> = trials
            .iter_mut()
            .filter_map(|trial| trial.matched.as_mut())
            .filter(|matched| matched.1.badness > STRAINED)
            .collect();
        let rivals = self.batched(&strained, |batch| {
            let placed: Vec<_> = batch.iter().map(|(bodies, _)| bodies.frame.place(bodies.outlines())).collect();
            let flows = batch.iter().zip(Flow::between(self.engine, &placed)?);
            Ok(flows
                .map(|((bodies, _), flow)| bodies.candidate(&|side, point| flow.halfway(point, [1.0, 0.0][side])))
                .collect())
        })?;
        for ((_, best), rival) in strained.iter_mut().zip(rivals) {
            if let Some(rival) = rival.filter(|rival| rival.badness < best.badness) {
                *best = rival;
            }
        }
        Ok(())
    }

    /// Shows the critic each letter and each strained match. It gives up a match that it finds far more flawed than the
    /// lead's letter taken whole, and marks what is still far more flawed than either parent.
    fn review(&self, trials: &mut [Trial], models: &Models, middle: &[Design; 2]) -> Result<()> {
        let flaws = |seen: &[(&Trial, Outline, f64)]| {
            self.batched(seen, |batch| {
                let subjects = batch
                    .iter()
                    .map(|(trial, outline, share)| Subject::new(&trial.glyphs, outline, trial.side, *share, 0));
                draw::flaws(models, &subjects.collect::<Vec<_>>())
            })
        };

        let is_seen = |trial: &&mut Trial| {
            let is_letter = trial.glyphs.character.is_some_and(|c| c.is_ascii_alphabetic());
            (is_letter || trial.badness() > STRAINED) && draw::can_judge(&trial.glyphs)
        };
        let mut seen: Vec<&mut Trial> = trials.iter_mut().filter(is_seen).collect();
        let drafts: Vec<_> = seen.par_iter().map(|trial| (&**trial, trial.halfway(middle), 0.5)).collect();
        let mut found = flaws(&drafts)?;

        let suspects: Vec<usize> = (0..seen.len())
            .filter(|at| found[*at] > SUSPECT && seen[*at].matched.is_some() && seen[*at].badness() > STRAINED / 2.0)
            .collect();
        let whole = |trial: &Trial| Draft::new(&trial.glyphs.whole(), &middle[trial.side]).outline();
        let wholes: Vec<_> = suspects.par_iter().map(|at| (&*seen[*at], whole(seen[*at]), 0.5)).collect();
        for (at, flaw) in suspects.iter().zip(flaws(&wholes)?) {
            if found[*at] > WORSE * flaw {
                seen[*at].give_up(Remark::BuiltDifferently);
                found[*at] = flaw;
            }
        }

        let flawed: Vec<usize> = (0..seen.len()).filter(|at| found[*at] > FLAWED.0).collect();
        let parents = flawed.iter().flat_map(|at| {
            [(0, 1.0), (1, 0.0)].map(|(side, share)| (&*seen[*at], seen[*at].glyphs.outlines[side].clone(), share))
        });
        for (at, own) in flawed.iter().zip(flaws(&parents.collect::<Vec<_>>())?.chunks(2)) {
            if found[*at] > FLAWED.1 * own[0].max(own[1]) {
                seen[*at].remarks.push(Remark::Misshapen);
            }
        }
        Ok(())
    }
}
