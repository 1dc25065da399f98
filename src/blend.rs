//! A finished blend.

use std::collections::BTreeSet;
use std::path::Path;

use crate::blender::Blender;
use crate::design::Trait;
use crate::error::Result;
use crate::geometry::SIDE;
use crate::output::{self, Destination, Format, Stamp};
use crate::recipe::Recipe;
use crate::remark::Remark;
use crate::repertoire::Repertoire;
use crate::source::{EM, LineMetrics};
use crate::typeface::{Corrected, Identity, Ingredients, Typeface};

/// A new font in memory.
pub struct Blend {
    typeface: Typeface,
    stamp: Stamp,
    corrected: Corrected,
    images: Vec<(String, Vec<u8>)>,
    limited: Vec<Trait>,
}

/// What was noticed while the glyphs were built.
pub(crate) struct Notes {
    /// Remarks on drawn entries, in the order of the entries.
    pub remarked: Vec<(Remark, usize)>,
    pub limited: Vec<Trait>,
    pub images: Vec<(String, Vec<u8>)>,
}

impl Blend {
    /// Applies any corrections and stamps the font.
    pub(crate) fn new(
        mut typeface: Typeface,
        repertoire: &Repertoire,
        ingredients: &Ingredients,
        blender: &Blender,
        Notes { mut remarked, limited, images }: Notes,
    ) -> Result<Self> {
        let Ingredients { fonts, options, share } = *ingredients;
        let corrected = options
            .corrections
            .as_ref()
            .map(|corrections| typeface.masters[0].correct(corrections, &repertoire.entries));
        let corrected = corrected.transpose()?.unwrap_or_default();
        remarked.retain(|(_, entry)| !corrected.entries.contains(entry));
        let showing = |is_wanted: &dyn Fn(Remark) -> bool| -> String {
            let entries: Vec<usize> = remarked.iter().filter(|each| is_wanted(each.0)).map(|each| each.1).collect();
            repertoire.showing(&entries).collect()
        };
        let kinds: BTreeSet<Remark> = remarked.iter().map(|each| each.0).collect();
        let remarks = kinds.into_iter().map(|kind| (kind, showing(&|remark| remark == kind)));
        let remarks = remarks.filter(|(_, characters)| !characters.is_empty()).collect();
        let stamp = Stamp {
            fingerprint: ingredients.fingerprint(&blender.engine),
            doubtful: showing(&Remark::is_damage),
            parents: fonts.map(|font| font.name().into()),
            recipe: Recipe::to_toml(&[Recipe::new(fonts, share, options, blender.description(options.method))]),
            remarks,
        };
        Ok(Self { typeface, stamp, corrected, images, limited })
    }

    pub(crate) fn identity(&self) -> &Identity {
        &self.typeface.identity
    }

    /// What its files record of how it was made, with its recipe.
    pub fn stamp(&self) -> &Stamp {
        &self.stamp
    }

    /// The family name.
    pub fn family(&self) -> &str {
        &self.typeface.identity.family
    }

    /// The style name.
    pub fn style(&self) -> &str {
        &self.typeface.identity.style.name
    }

    /// The characters that it sets.
    pub fn characters(&self) -> impl Iterator<Item = char> {
        self.typeface.default_master().glyphs.iter().filter_map(|glyph| glyph.character)
    }

    /// The characters worth a look, because they came out damaged.
    pub fn doubtful(&self) -> &str {
        &self.stamp.doubtful
    }

    /// Each reason why glyphs are worth a look or were taken whole from one parent, with their characters.
    pub fn remarks(&self) -> &[(Remark, String)] {
        &self.stamp.remarks
    }

    /// The traits that stopped short of their shares, to keep the letters sound.
    pub fn limited(&self) -> &[Trait] {
        &self.limited
    }

    /// What became of [`Options::corrections`](crate::Options).
    pub fn corrected(&self) -> &Corrected {
        &self.corrected
    }

    /// `line`, with room for all of this font's ink.
    pub fn enclosed_by(&self, line: LineMetrics) -> LineMetrics {
        let inks =
            self.typeface.masters.iter().flat_map(|master| master.glyphs.iter().map(|glyph| master.flattened(glyph)));
        // A font's boxes hold its handles too, which move a little when curves become quadratic.
        let boxes = inks.map(|ink| ink.to_path().control_box().inflate(0.0, 0.005 * EM));
        boxes.fold(line, |line, ink| line.enclosing(ink.y1, ink.y0))
    }

    /// The parents whose licences need checking, because they do not say that they are under the OFL.
    pub fn licences_to_check(&self) -> &[String] {
        &self.typeface.identity.unlicensed
    }

    /// The parents' Reserved Font Names that the family name uses, which the OFL does not let a blend do.
    pub fn reserved_names(&self) -> &[String] {
        &self.typeface.identity.reserved
    }

    /// Each drawn glyph's name and the models' image of it as a PNG, if [`Options::keep_drawings`](crate::Options) was set.
    pub fn drawings(&self) -> impl Iterator<Item = Result<(&str, Vec<u8>)>> {
        self.images.iter().map(|(name, grey)| Ok((name.as_str(), output::grey_png(grey, SIDE as u32)?)))
    }

    /// The bytes of a TTF, OTF or WOFF2 file.
    pub fn encode(&self, format: Format) -> Result<Vec<u8>> {
        output::encode(&self.typeface, &self.stamp, format)
    }

    /// Writes the font in the format that the path's extension names. It replaces only fontblend's own output.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.save_to(&Destination::new(path, &[], false)?)
    }

    /// Writes the font to a destination that was checked beforehand.
    pub fn save_to(&self, destination: &Destination) -> Result<()> {
        output::save(&self.typeface, &self.stamp, destination)
    }
}
