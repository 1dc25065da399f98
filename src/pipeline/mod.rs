//! Takes shapes through the stages on all cores: `plan` once for each parent that leads, and `render` at each mix.

mod plan;
mod render;

use std::collections::BTreeSet;

use rayon::prelude::*;

pub use render::{Drawn, Stage};

use crate::anatomy::Anatomy;
use crate::correspond::{self, Glyphs};
use crate::design::{Design, Mix, Trait};
use crate::draw::{self, Models, Style};
use crate::engine::Engine;
use crate::error::Result;
use crate::options::{Method, Options};
use crate::repertoire::{Repertoire, Shape, Side};
use crate::source::Font;
use plan::Planned;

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
    anatomies: [Anatomy; 2],
    /// The λ from which the first parent leads.
    switch: f64,
    styles: Option<[Style; 2]>,
    /// The entries for which the user chose each parent.
    chosen: [BTreeSet<usize>; 2],
    drawn: Vec<usize>,
    /// The plans of the first drawn entries, under each lead that has been needed.
    kept: [Option<Vec<Planned>>; 2],
}

impl Plans {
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

    pub fn study(&self) -> Result<Plans> {
        let study = |side: Side| {
            let anatomy = Anatomy::new(self.fonts[side]);
            let has_style = !matches!(self.options.method, Method::Sketch | Method::Geometric);
            let style = has_style.then(|| Style::of(self.engine, &anatomy)).transpose();
            (anatomy, style)
        };
        let ((a, style_a), (b, style_b)) = rayon::join(|| study(0), || study(1));
        let (entries, styles): (_, Option<[Style; 2]>) =
            (&self.repertoire.entries, style_a?.zip(style_b?).map(Into::into));
        let odd = |side: Side| match styles.as_ref().filter(|_| self.options.starts_from_drafts()) {
            Some(styles) => draw::oddness(&Models { engine: self.engine, styles }, [&a, &b][side], side),
            None => Ok(0.0),
        };
        let odd = rayon::join(|| odd(0), || odd(1));
        Ok(Plans {
            switch: correspond::switch([&a, &b], [odd.0?, odd.1?], self.fonts[0].name() <= self.fonts[1].name()),
            anatomies: [a, b],
            styles,
            chosen: [&self.options.from_a, &self.options.from_b].map(|characters| self.repertoire.bases(characters)),
            drawn: (0..entries.len()).filter(|entry| entries[*entry].shape().is_some()).collect(),
            kept: [None, None],
        })
    }

    /// Plans the shapes under a lead, unless that has been done.
    pub fn prepare(&self, plans: &mut Plans, lead: Side) -> Result<()> {
        if plans.kept[lead].is_none() {
            plans.kept[lead] = Some(self.plan(plans, &plans.drawn[..plans.drawn.len().min(KEPT)], lead)?);
        }
        Ok(())
    }

    /// The characters that a prepared lead gives whole, because the parents build them differently.
    pub fn unmatched<'a>(&'a self, plans: &'a Plans, lead: Side) -> impl Iterator<Item = char> {
        plans.kept[lead]
            .iter()
            .flatten()
            .filter(|planned| planned.is_unmatched())
            .filter_map(|planned| planned.form.character)
    }

    fn models<'a>(&'a self, plans: &'a Plans) -> Option<Models<'a>> {
        plans.styles.as_ref().map(|styles| Models { engine: self.engine, styles })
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
