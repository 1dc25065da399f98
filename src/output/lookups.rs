//! What GPOS and GSUB share: <https://learn.microsoft.com/typography/opentype/spec/chapter2>

use write_fonts::tables::layout::{Feature, FeatureList, FeatureRecord, LangSys, Script, ScriptList, ScriptRecord};
use write_fonts::types::{GlyphId16, Tag};

/// Word and older Adobe programs do not fall back to DFLT.
pub const SCRIPTS: [Tag; 4] = [Tag::new(b"DFLT"), Tag::new(b"cyrl"), Tag::new(b"grek"), Tag::new(b"latn")];

pub fn id(glyph: usize) -> GlyphId16 {
    GlyphId16::new(glyph as u16)
}

/// Registers each feature, given in the order of its tag with its lookups, for every script.
pub fn lists(features: Vec<(&[u8; 4], Vec<u16>)>) -> (ScriptList, FeatureList) {
    let script = Script::new(Some(LangSys::new((0..features.len() as u16).collect())), Vec::new());
    let scripts = SCRIPTS.map(|tag| ScriptRecord::new(tag, script.clone()));
    let records =
        features.into_iter().map(|(tag, lookups)| FeatureRecord::new(Tag::new(tag), Feature::new(None, lookups)));
    (ScriptList::new(scripts.into()), FeatureList::new(records.collect()))
}
