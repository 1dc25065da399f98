//! Two parents and the work that all their blends share.

use crate::blend::{Blend, Notes};
use crate::blender::Blender;
use crate::correspond::LEAD;
use crate::design::SHARES;
use crate::draw::ALPHABET;
use crate::error::{Error, Result};
use crate::options::Options;
use crate::pipeline::{Drawn, Pipeline, Plans, Stage};
use crate::remark::Constructions;
use crate::repertoire::{LeftOut, Repertoire, Side};
use crate::source::{Embedding, Font};
use crate::typeface::{Identity, Ingredients, KerningClasses, Master, Typeface};

/// The λ of a variable font's masters.
const MASTERS: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// Told, from any thread, how many more shapes have just been drawn.
pub type Progress<'a> = &'a (dyn Fn(usize) + Sync);

/// Two parents with a recipe. Reading, aligning and planning are done once, for any number of blends.
pub struct Pair<'a> {
    blender: &'a Blender,
    fonts: [&'a Font; 2],
    options: Options,
    repertoire: Repertoire,
    prepared: Option<(Plans, KerningClasses)>,
    progress: Progress<'a>,
}

impl<'a> Pair<'a> {
    /// Reads the glyphs and checks the options. No model runs until the first blend.
    pub fn new(blender: &'a Blender, a: &'a Font, b: &'a Font, options: Options) -> Result<Self> {
        options.check()?;
        let fonts = [a, b];
        if let Some(font) =
            fonts.iter().find(|font| font.info.embedding == Embedding::Restricted && !options.allow_restricted)
        {
            return Err(Error::Restricted(font.path().into()));
        }
        let repertoire = Repertoire::new(fonts, &options, ALPHABET)?;
        if repertoire.is_blank() {
            return Err(Error::Build("none of the chosen characters is drawn by a parent".into()));
        }
        Ok(Self { blender, fonts, options, repertoire, prepared: None, progress: &|_| {} })
    }

    /// Reports progress: each λ draws [`Pair::shapes`] shapes, and a variable font five times as many.
    #[must_use]
    pub fn with_progress(self, progress: Progress<'a>) -> Self {
        Self { progress, ..self }
    }

    /// Takes other options. The plans are kept if only the mix, the names, the line spacing, the constructions, or single
    /// characters' shares or seeds change.
    pub fn set_options(&mut self, options: Options) -> Result<()> {
        let Options { mix, name, style, line_spacing, constructions, shares, seeds, .. } = options.clone();
        if options != (Options { mix, name, style, line_spacing, constructions, shares, seeds, ..self.options.clone() })
        {
            *self = Self::new(self.blender, self.fonts[0], self.fonts[1], options)?.with_progress(self.progress);
            return Ok(());
        }
        options.check()?;
        if let Some((plans, _)) = &mut self.prepared {
            plans.forget(|c| options.takes_whole(c) != self.options.takes_whole(c));
        }
        self.options = options;
        Ok(())
    }

    /// The characters that its blends set.
    pub fn characters(&self) -> impl Iterator<Item = char> {
        self.repertoire.entries.iter().filter_map(|entry| entry.character)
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
    pub fn file_stem(&self, lambda: Option<f64>) -> Result<String> {
        Ok(Identity::new(&self.ingredients(lambda))?.file_stem())
    }

    /// Such as "40% Lato + 60% Spectral".
    pub fn summary(&self, lambda: Option<f64>) -> String {
        self.ingredients(lambda).summary()
    }

    /// What [`Stamp::fingerprint`](crate::Stamp) will be, so that a font which is up to date need not be made again.
    pub fn fingerprint(&self, lambda: Option<f64>) -> String {
        self.ingredients(lambda).fingerprint(&self.blender.engine)
    }

    /// The font that has the share `lambda`, from 0 to 1, of the first parent; or down to -0.5 and up to 1.5, to go
    /// on past a parent.
    pub fn blend(&mut self, lambda: f64) -> Result<Blend> {
        if !SHARES.contains(&lambda) {
            return Err(Error::Option(format!(
                "lambda must be from {} to {}, not {lambda}",
                SHARES.start(),
                SHARES.end()
            )));
        }
        self.make(Some(lambda))
    }

    /// A variable font whose `BLND` axis runs from the second parent at 0 to the first at 100.
    pub fn variable(&mut self) -> Result<Blend> {
        self.options.check_variable()?;
        self.make(None)
    }

    fn ingredients(&self, share: Option<f64>) -> Ingredients<'_> {
        Ingredients { fonts: self.fonts, options: &self.options, share }
    }

    /// The constructions that the blend at `lambda` takes. In [`Options::constructions`] they give another pair of the
    /// same two families the same ones.
    pub fn constructions(&mut self, lambda: f64) -> Result<Constructions> {
        self.with_plans(|pair, plans, _| {
            let lead = pair.lead(plans, lambda);

            Ok(Constructions { second_leads: lead == 1, whole: pair.pipeline().unmatched(plans, lead)? })
        })
    }

    fn lead(&self, plans: &Plans, lambda: f64) -> Side {
        let given = self.options.constructions.as_ref().map(|given| Side::from(given.second_leads));
        given.unwrap_or_else(|| plans.study.lead(lambda, &self.options.mix))
    }

    fn make(&mut self, share: Option<f64>) -> Result<Blend> {
        let identity = Identity::new(&self.ingredients(share))?;
        self.with_plans(|pair, plans, kerning| pair.assemble(plans, kerning, identity, share))
    }

    fn with_plans<T>(&mut self, work: impl FnOnce(&Self, &mut Plans, &KerningClasses) -> Result<T>) -> Result<T> {
        let (mut plans, kerning) = match self.prepared.take() {
            Some(prepared) => prepared,
            None => {
                let (plans, kerning) = rayon::join(
                    || self.pipeline().study(),
                    || KerningClasses::new(self.fonts, &self.repertoire.entries),
                );
                (plans?, kerning)
            }
        };
        let result = work(self, &mut plans, &kerning);
        self.prepared = Some((plans, kerning));
        result
    }

    fn pipeline(&self) -> Pipeline<'_> {
        Pipeline {
            engine: &self.blender.engine,
            fonts: self.fonts,
            options: &self.options,
            repertoire: &self.repertoire,
        }
    }

    fn assemble(
        &self,
        plans: &mut Plans,
        kerning: &KerningClasses,
        identity: Identity,
        share: Option<f64>,
    ) -> Result<Blend> {
        let (entries, middle) = (&self.repertoire.entries, share.unwrap_or(0.5));
        let lead = self.lead(plans, middle);
        let (mut masters, mut swaps, mut remarked, mut images) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for at in share.map_or(MASTERS.to_vec(), |share| vec![share]) {
            let (stage, design) =
                (Stage { lambda: at, lead, is_master: share.is_none() }, plans.study.design(at, &self.options.mix, 0));
            let mut built = vec![None; entries.len()];
            for Drawn { entry, outline, advance, image, remarks } in
                self.pipeline().draw(plans, stage, self.progress)?
            {
                built[entry] = Some((outline, advance));
                if at == middle {
                    remarked.extend(remarks.into_iter().map(|remark| (remark, entry)));
                    images.extend(image.map(|image| (entries[entry].name.clone(), image)));
                }
            }
            let alternates = if stage.is_master { self.pipeline().draw_alternates(plans, stage)? } else { Vec::new() };
            let mut others = if alternates.is_empty() { Vec::new() } else { built.clone() };
            let mut master = Master::new(entries, built, kerning, &design);
            if !alternates.is_empty() {
                let switching: Vec<usize> = alternates.iter().map(|drawn| drawn.entry).collect();
                alternates.into_iter().for_each(|drawn| others[drawn.entry] = Some((drawn.outline, drawn.advance)));
                swaps = master.adopt(&Master::new(entries, others, kerning, &design), &switching);
            }
            masters.push(master);
        }
        // The lead holds on its own side of the axis and a little past the middle, whoever chose it.
        let beyond = if lead == 0 { [0.0, 0.5 - LEAD - 1e-3] } else { [0.5 + LEAD + 1e-3, 1.0] };
        let typeface = Typeface::new(identity, &self.repertoire, masters, (beyond, swaps));
        let limited = plans.study.design(middle, &self.options.mix, 0).limited;
        Blend::new(
            typeface,
            &self.repertoire,
            &self.ingredients(share),
            self.blender,
            Notes { remarked, limited, images },
        )
    }
}
