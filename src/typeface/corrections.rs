//! Puts a designer's own glyphs in place of the blended ones.

use std::collections::BTreeMap;

use super::{Glyph, Master};
use crate::error::Result;
use crate::repertoire::Entry;
use crate::source::{Correction, Corrections};

/// What became of some corrections.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Corrected {
    /// The names of the glyphs that replaced one of the blend's.
    pub used: Vec<String>,
    /// The names of those for which the blend has none.
    pub unused: Vec<String>,
    pub(crate) entries: Vec<usize>,
}

impl Master {
    /// A correction is for the glyph of its character, or else of its name. Glyphs built on that one follow it.
    pub fn correct(&mut self, corrections: &Corrections, entries: &[Entry]) -> Result<Corrected> {
        let named = |name: &str| self.glyphs.iter().position(|glyph| glyph.name == name);
        let corrections = corrections.glyphs(&|name| Some(self.flattened(&self.glyphs[named(name)?]).to_path()))?;
        let (mut corrected, mut replacements) = (Corrected::default(), BTreeMap::new());
        for correction in corrections {
            let is_mapped = |at: &usize| self.glyphs[*at].character.is_some_and(|c| correction.characters.contains(&c));
            let target = (0..self.glyphs.len()).find(is_mapped).or_else(|| named(correction.name));
            if target.is_some() { &mut corrected.used } else { &mut corrected.unused }.push(correction.name.into());
            replacements.extend(target.map(|target| (target, correction)));
        }
        // The advances that changed glyphs had before. A glyph's sources come before it.
        let mut old = BTreeMap::new();
        for index in 0..self.glyphs.len() {
            let Glyph { advance, ref sources, .. } = self.glyphs[index];
            let widened = |source: &usize| Some(self.glyphs[*source].advance - old.get(source)?);
            if let Some(correction) = replacements.remove(&index) {
                self.glyphs[index].replace(correction);
                corrected.entries.extend(index.checked_sub(1));
            } else if sources.iter().any(|source| old.contains_key(source)) {
                let entry = &entries[index - 1];
                let is_as_wide = old.get(&sources[0]) == Some(&advance);
                let followed = if entry.joins.is_empty() { &sources[..usize::from(is_as_wide)] } else { sources };
                self.glyphs[index].advance += followed.iter().filter_map(widened).sum::<f64>();
                self.derive(entry, index);
                self.glyphs[index].outline = self.glyphs[index].outline.without_overlaps();
            } else {
                continue;
            }
            old.insert(index, advance);
        }
        Ok(corrected)
    }
}

impl Glyph {
    fn replace(&mut self, Correction { glyph, anchors, .. }: Correction) {
        (self.outline, self.advance, self.components) = (glyph.outline, glyph.advance, Vec::new());
        let moved = |name: String| anchors.iter().find(|anchor| anchor.0 == name).map(|anchor| anchor.1);
        for (own, letter) in self.anchors.iter_mut().zip(1..) {
            for (place, point) in own {
                *point = moved(format!("{}_{letter}", place.name())).or(moved(place.name().into())).unwrap_or(*point);
            }
        }
        if let Some((place, point)) = &mut self.attachment {
            *point = moved(format!("_{}", place.name())).unwrap_or(*point);
        }
    }
}
