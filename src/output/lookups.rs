//! What GPOS and GSUB share: <https://learn.microsoft.com/typography/opentype/spec/chapter2>

use std::collections::{BTreeMap, BTreeSet};

use write_fonts::tables::layout::{
    self, FeatureList, FeatureRecord, LangSys, LangSysRecord, Lookup, LookupFlag, Script, ScriptList, ScriptRecord,
};
use write_fonts::types::GlyphId16;

use super::Built;
use crate::repertoire::Language;

/// Word and older Adobe programs do not fall back to DFLT.
pub const SCRIPTS: [&str; 4] = ["DFLT", "cyrl", "grek", "latn"];

/// A lookup's place in a feature.
pub struct Feature<'a> {
    pub tag: &'a str,
    /// Without one, it applies in every script and language.
    pub language: Option<Language>,
    pub lookup: Option<u16>,
}

pub fn id(glyph: usize) -> GlyphId16 {
    GlyphId16::new(glyph as u16)
}

/// A lookup that skips no glyphs.
pub fn plain<T: Default>(subtables: Vec<impl Into<T>>) -> Lookup<T> {
    Lookup::new(LookupFlag::empty(), subtables.into_iter().map(Into::into).collect())
}

pub fn lists(features: &[Feature]) -> Built<(ScriptList, FeatureList)> {
    let mut records: BTreeMap<_, Vec<u16>> = BTreeMap::new();
    features.iter().for_each(|at| records.entry((at.tag, at.language)).or_default().extend(at.lookup));
    let system = |language: Option<Language>| {
        let listed = records.keys().zip(0..).filter(|((_, own), _)| own.is_none() || *own == language);
        LangSys::new(listed.map(|(_, index)| index).collect())
    };
    let languages: BTreeSet<Language> = features.iter().filter_map(|feature| feature.language).collect();
    let scripts = SCRIPTS.iter().map(|script| {
        let own = languages.iter().filter(|language| language.script == *script);
        let own = own.map(|language| Ok(LangSysRecord::new(language.tag.parse()?, system(Some(*language)))));
        Ok(ScriptRecord::new(script.parse()?, Script::new(Some(system(None)), own.collect::<Built<_>>()?)))
    });
    let listed = records
        .iter()
        .map(|((tag, _), lookups)| Ok(FeatureRecord::new(tag.parse()?, layout::Feature::new(None, lookups.clone()))));
    Ok((ScriptList::new(scripts.collect::<Built<_>>()?), FeatureList::new(listed.collect::<Built<_>>()?)))
}
