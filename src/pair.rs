//! Two parents and the work that all their blends share.

use crate::blend::Blend;
use crate::blender::Blender;
use crate::draw::ALPHABET;
use crate::error::{Error, Result};
use crate::geometry::Outline;
use crate::options::Options;
use crate::pipeline::{Drawn, Pipeline, Plans, Stage};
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

    /// The font that has the share `lambda`, from 0 to 1, of the first parent.
    pub fn blend(&mut self, lambda: f64) -> Result<Blend> {
        if !(0.0..=1.0).contains(&lambda) {
            return Err(Error::Option(format!("lambda must be from 0 to 1, not {lambda}")));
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

    fn make(&mut self, share: Option<f64>) -> Result<Blend> {
        let identity = Identity::new(&self.ingredients(share))?;
        let prepared = match self.prepared.take() {
            Some(prepared) => prepared,
            None => {
                let (plans, kerning) = rayon::join(
                    || self.pipeline().plan(),
                    || KerningClasses::new(self.fonts, &self.repertoire.entries),
                );
                (plans?, kerning)
            }
        };
        let blend = self.assemble(&prepared, identity, share);
        self.prepared = Some(prepared);
        blend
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
        (plans, kerning): &(Plans, KerningClasses),
        identity: Identity,
        share: Option<f64>,
    ) -> Result<Blend> {
        let (entries, middle) = (&self.repertoire.entries, share.unwrap_or(0.5));
        let lead = Side::from(middle < plans.switch);
        let (mut masters, mut swaps, mut doubtful, mut images) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for at in share.map_or(MASTERS.to_vec(), |share| vec![share]) {
            let stage = Stage { share: at, lead, is_master: share.is_none() };
            let mut outlines = vec![Outline::default(); entries.len()];
            for Drawn { entry, outline, image, is_doubtful } in self.pipeline().draw(plans, stage, self.progress)? {
                outlines[entry] = outline;
                if at == middle {
                    doubtful.extend(is_doubtful.then_some(entry));
                    images.extend(image.map(|image| (entries[entry].name.clone(), image)));
                }
            }
            let alternates = if stage.is_master { self.pipeline().draw_alternates(plans, stage)? } else { Vec::new() };
            let mut others = if alternates.is_empty() { Vec::new() } else { outlines.clone() };
            let mut master = Master::new(self.fonts, entries, outlines, kerning, at);
            if !alternates.is_empty() {
                let switching: Vec<usize> = alternates.iter().map(|drawn| drawn.entry).collect();
                alternates.into_iter().for_each(|drawn| others[drawn.entry] = drawn.outline);
                swaps = master.adopt(&Master::new(self.fonts, entries, others, kerning, at), &switching);
            }
            masters.push(master);
        }
        let beyond = if lead == 0 { [0.0, plans.switch - 1e-3] } else { [plans.switch, 1.0] };
        let typeface = Typeface::new(identity, &self.repertoire, masters, (beyond, swaps));
        Blend::new(typeface, &self.repertoire, &self.ingredients(share), self.blender, &doubtful, images)
    }
}
