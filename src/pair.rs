//! Two parents and the work that all their blends share. The pipeline runs from here.

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use crate::blend::Blend;
use crate::blender::Blender;
use crate::draw::{self, ALPHABET, Flow, Models, Style, Subject};
use crate::error::{Error, Result};
use crate::frame::Frame;
use crate::geometry::Outline;
use crate::layout::{Identity, KerningClasses, Master, Recipe, Typeface};
use crate::options::{Method, Options, Outlines};
use crate::output::Stamp;
use crate::repertoire::{LeftOut, Repertoire, Shape, Side};
use crate::source::{Embedding, Font, Measures};
use crate::vectorize::{self, GlyphPlan, Setting};

/// The λ of a variable font's masters.
const MASTERS: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];
/// How far past the middle the plainer parent's constructions hold.
const LEAD: f64 = 0.05;

/// Told, from any thread, how many more shapes have just been drawn.
pub type Progress<'a> = &'a (dyn Fn(usize) + Sync);

/// Two parents with a recipe. Reading, aligning and planning are done once, for any number of blends.
pub struct Pair<'a> {
    blender: &'a Blender,
    fonts: [&'a Font; 2],
    options: Options,
    repertoire: Repertoire,
    /// The λ from which letters that the parents build differently are built like the first.
    switch: f64,
    prepared: Option<Prepared>,
    progress: Progress<'a>,
}

struct Prepared {
    styles: Option<[Style; 2]>,
    shapes: Vec<Planned>,
    kerning: KerningClasses,
}

struct Planned {
    entry: usize,
    frame: Frame,
    flow: Flow,
    /// None for traced outlines.
    plan: Option<GlyphPlan>,
}

/// One shape at one λ.
struct Drawn {
    entry: usize,
    /// In the construction of each of the parents that were asked for.
    outlines: Vec<Outline>,
    image: Option<Vec<u8>>,
    is_doubtful: bool,
}

impl<'a> Pair<'a> {
    /// Reads the glyphs and checks the options. No model runs until the first blend.
    pub fn new(blender: &'a Blender, a: &'a Font, b: &'a Font, options: Options) -> Result<Self> {
        options.check()?;
        let fonts = [a, b];
        if let Some(font) =
            fonts.iter().find(|font| font.info.embedding == Embedding::Restricted && !options.allow_restricted)
        {
            return Err(font.error(
                "its vendor marks it as restricted; if your licence lets you modify it, pass --allow-restricted",
            ));
        }
        let repertoire = Repertoire::new(fonts, options.chars.as_ref(), ALPHABET)?;
        if repertoire.entries.iter().all(|entry| entry.shape().is_none()) {
            return Err(Error::Build("none of the chosen characters is drawn by both parents".into()));
        }
        let switch = if a.ornament() <= b.ornament() { 0.5 - LEAD } else { 0.5 + LEAD };
        Ok(Self { blender, fonts, options, repertoire, switch, prepared: None, progress: &|_| {} })
    }

    /// Reports progress: each λ draws [`Pair::shapes`] shapes, and a variable font five times as many.
    #[must_use]
    pub fn with_progress(self, progress: Progress<'a>) -> Self {
        Self { progress, ..self }
    }

    /// How many distinct shapes a blend draws.
    pub fn shapes(&self) -> usize {
        self.repertoire.entries.iter().filter(|entry| entry.shape().is_some()).count()
    }

    /// What the blends lack, or take from one parent alone.
    pub fn left_out(&self) -> &LeftOut {
        &self.repertoire.left_out
    }

    /// The `Family-Style` of the blend at `lambda`, or of the variable font for `None`. It is safe as a file name.
    pub fn postscript_name(&self, lambda: Option<f64>) -> Result<String> {
        Ok(Identity::new(&self.recipe(lambda))?.postscript_name)
    }

    /// Such as "40% Lato + 60% Spectral".
    pub fn summary(&self, lambda: Option<f64>) -> String {
        self.recipe(lambda).summary()
    }

    /// What [`Stamp::fingerprint`] will be, so that a font which is up to date need not be made again.
    pub fn fingerprint(&self, lambda: Option<f64>) -> String {
        let made_of = (self.recipe(lambda).digest(), self.blender.engine.digest(), env!("CARGO_PKG_VERSION"));
        format!("{:016x}", xxh3_64(format!("{made_of:?}").as_bytes()))
    }

    /// The font that has the share `lambda`, from 0 to 1, of the first parent.
    pub fn blend(&mut self, lambda: f64) -> Result<Blend> {
        if !(0.0..=1.0).contains(&lambda) {
            return Err(Error::Option(format!("lambda must be from 0 to 1, not {lambda}")));
        }
        self.make(Some(lambda))
    }

    /// A variable font whose `BLND` axis runs from the second parent at 0 to the first at 100.
    pub fn variable(&mut self) -> Result<Blend> {
        if self.options.outlines == Outlines::Traced {
            return Err(Error::Option(
                "traced outlines cannot make a variable font, since their points differ at each lambda".into(),
            ));
        }
        self.make(None)
    }

    fn recipe(&self, share: Option<f64>) -> Recipe<'_> {
        Recipe { fonts: self.fonts, options: &self.options, share }
    }

    fn make(&mut self, share: Option<f64>) -> Result<Blend> {
        let identity = Identity::new(&self.recipe(share))?;
        let prepared = self.prepared.take().map_or_else(|| self.prepare(), Ok)?;
        let blend = self.assemble(&prepared, identity, share);
        self.prepared = Some(prepared);
        blend
    }

    fn shape(&self, entry: usize) -> &Shape {
        self.repertoire.entries[entry].shape().expect("only drawn entries are planned")
    }

    fn prepare(&self) -> Result<Prepared> {
        let (engine, entries) = (&self.blender.engine, &self.repertoire.entries);
        let styles = || match self.options.method {
            Method::Sketch | Method::Geometric => Ok(None),
            Method::Image => Ok(Some(Default::default())),
            _ => {
                let (a, b) = rayon::join(|| Style::of(engine, self.fonts[0]), || Style::of(engine, self.fonts[1]));
                Ok::<_, Error>(Some([a?, b?]))
            }
        };
        let drawn: Vec<usize> = (0..entries.len()).filter(|entry| entries[*entry].shape().is_some()).collect();
        let shapes = || drawn.par_chunks(engine.batch()).map(|batch| self.plan(batch)).collect::<Result<Vec<_>>>();
        let ((styles, kerning), shapes) = rayon::join(|| (styles(), KerningClasses::new(self.fonts, entries)), shapes);
        Ok(Prepared { styles: styles?, shapes: shapes?.into_iter().flatten().collect(), kerning })
    }

    fn plan(&self, batch: &[usize]) -> Result<Vec<Planned>> {
        let frames: Vec<Frame> = batch.iter().map(|entry| Frame::new(self.shape(*entry).parents.each_ref())).collect();
        let flows = if self.options.method == Method::Geometric {
            vec![Flow::default(); batch.len()]
        } else {
            let placed: Vec<_> =
                batch.iter().zip(&frames).map(|(entry, frame)| frame.place(&self.shape(*entry).parents)).collect();
            Flow::between(&self.blender.engine, &placed)?
        };
        let planned = batch.par_iter().zip(frames).zip(flows).map(|((&entry, frame), flow)| {
            let shape = self.shape(entry);
            let plan = match shape.only.or_else(|| self.overruled(entry)) {
    Some(side) => Some(GlyphPlan::Chosen { side, is_only: shape.only.is_some() }),
    None => (self.options.outlines == Outlines::Fitted).then(|| GlyphPlan::new(&shape.parents, &frame, &flow)),
};
            Planned { entry, frame, flow, plan }
        });
        Ok(planned.collect())
    }

    /// The parent whose construction the user chose for a character that shows this shape.
    fn overruled(&self, drawn: usize) -> Option<Side> {
        [&self.options.from_a, &self.options.from_b].iter().position(|chosen| {
            !chosen.is_empty() && self.showing(&[drawn], true).any(|character| chosen.contains(&character))
        })
    }

    /// The characters that show any of the given drawn entries, or that have one as their base.
    fn showing(&self, drawn: &[usize], with_accented: bool) -> impl Iterator<Item = char> {
        self.repertoire.entries.iter().enumerate().filter_map(move |(index, entry)| {
            let base = entry
                .parts()
                .first()
                .filter(|_| with_accented || entry.parts().len() == 1)
                .map_or(index, |part| part.0);
            entry.character.filter(|_| drawn.binary_search(&base).is_ok())
        })
    }

    fn assemble(&self, prepared: &Prepared, identity: Identity, share: Option<f64>) -> Result<Blend> {
        let middle = share.unwrap_or(0.5);
        let lead = Side::from(middle < self.switch);
        let (shares, leads) =
            if share.is_some() { (&[middle][..], &[lead][..]) } else { (&MASTERS[..], &[lead, 1 - lead][..]) };
        let switching = prepared.shapes.iter().filter(|shape| shape.plan.as_ref().is_some_and(GlyphPlan::switches));
        let switching: Vec<usize> = switching.map(|shape| shape.entry + 1).collect();
        let (mut masters, mut swaps, mut doubtful, mut images) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for &at in shares {
            let batches = prepared.shapes.par_chunks(self.blender.engine.batch());
            let drawn = batches
                .map(|batch| self.draw(batch, prepared.styles.as_ref(), at, leads))
                .collect::<Result<Vec<_>>>()?;
            let mut outlines = vec![vec![Outline::default(); self.repertoire.entries.len()]; leads.len()];
            for shape in drawn.into_iter().flatten() {
                outlines.iter_mut().zip(shape.outlines).for_each(|(all, outline)| all[shape.entry] = outline);
                if at == middle {
                    doubtful.extend(shape.is_doubtful.then_some(shape.entry));
                    images.extend(shape.image.map(|image| (self.repertoire.entries[shape.entry].name.clone(), image)));
                }
            }
            let built = outlines
                .into_iter()
                .map(|outlines| Master::new(self.fonts, &self.repertoire.entries, outlines, &prepared.kerning, at));
            masters.extend(built.reduce(|mut master, other| {
                swaps = master.adopt(&other, &switching);
                master
            }));
        }
        let beyond = if lead == 0 { [0.0, self.switch - 1e-3] } else { [self.switch, 1.0] };
        let stamp = Stamp::new(self.fingerprint(share), self.showing(&doubtful, false).collect());
        Ok(Blend { typeface: Typeface { identity, masters, alternates: (beyond, swaps) }, stamp, images })
    }

    /// One batch of shapes at one λ. More than one lead means that these are a variable font's masters.
    fn draw(&self, batch: &[Planned], styles: Option<&[Style; 2]>, share: f64, leads: &[Side]) -> Result<Vec<Drawn>> {
        let parents = self.fonts.map(|font| font.measures);
        let measures = Measures::mix(&parents[0], &parents[1], share);
        let is_end = share == 0.0 || share == 1.0;
        let is_fitted = self.options.outlines == Outlines::Fitted;
        let needs_drawings =
            self.options.keep_drawings || !is_fitted || !is_end && self.options.method != Method::Geometric;
        let subjects = batch.iter().filter(|_| needs_drawings).map(|Planned { entry, frame, flow, .. }| Subject {
            character: self.shape(*entry).character,
            parents: &self.shape(*entry).parents,
            frame,
            flow,
        });
        let models = styles.map(|styles| Models { engine: &self.blender.engine, styles });
        let drawings = draw::draw(&subjects.collect::<Vec<_>>(), share, &measures, &self.options, models.as_ref())?;
        let drawn = batch.par_iter().enumerate().map(|(index, Planned { entry, frame, plan, .. })| {
            let (shape, drawing) = (self.shape(*entry), drawings.get(index));
            let guide =
                drawing.filter(|_| !is_fitted || self.options.method != Method::Geometric && shape.only.is_none());
            let setting = Setting { parents: &shape.parents, measures: &parents, frame, share, drawing: guide, is_letter: shape.character.is_some_and(char::is_alphabetic), is_lowercase: shape.character.is_some_and(char::is_lowercase) };
            let upright = |lead: &Side| {
                plan.as_ref().map_or_else(|| vectorize::traced(&setting), |plan| plan.outline(&setting, *lead))
            };
            let finish = |outline: Outline| {
                let outline = outline.transformed(measures.lean());
                if leads.len() > 1 { outline } else { vectorize::finish(&outline) }
            };
            let outlines: Vec<Outline> = leads.iter().map(upright).map(finish).collect();
            let is_doubtful = !is_end && (plan.as_ref().is_some_and(GlyphPlan::is_doubtful) || vectorize::is_broken(&outlines[0], &shape.parents));
            Drawn {
                entry: *entry,
                outlines,
                is_doubtful,
                image: drawing.filter(|_| self.options.keep_drawings).map(|d| d.grey()),
            }
        });
        let drawn = drawn.collect();
        (self.progress)(batch.len());
        Ok(drawn)
    }
}
