//! A font's substitutions, found by shaping text: glyph names and lookups are never looked at.

use std::collections::BTreeSet;

use harfrust::{Buffer, Direction, Feature, Language, ShapeOptions, ShaperFont};
use skrifa::raw::TableProvider;
use skrifa::{Font, GlyphId, Tag};
use unicode_script::{Script, UnicodeScript};

/// The default features that would join or move characters that are set only to be looked at.
const UNWANTED: [&str; 7] = ["calt", "ccmp", "clig", "kern", "liga", "mark", "mkmk"];

/// How characters are set.
#[derive(Clone, Debug, Default)]
pub struct Setting {
    pub features: Vec<&'static str>,
    /// A BCP 47 tag.
    pub language: Option<&'static str>,
    /// What stands before and after each character.
    pub between: (&'static str, &'static str),
}

/// The glyphs of `text` under the font's default features.
pub fn shape(font: &Font, text: &str) -> Option<Buffer> {
    let mut buffer = Buffer::new();
    buffer.push_str(text);
    buffer.guess_segment_properties();
    harfrust::shape(&ShaperFont::new(font), &mut buffer, ShapeOptions::new()).ok()?;
    Some(buffer)
}

/// The one glyph that the font sets for these letters.
pub fn ligature(font: &Font, letters: &str) -> Option<GlyphId> {
    match shape(font, letters)?.glyph_infos() {
        [only] => Some(GlyphId::new(only.glyph_id)),
        _ => None,
    }
}

/// The one glyph that the font sets for each character, none of which is a mark. Each script is shaped once.
pub fn forms(font: &Font, characters: &[char], setting: &Setting) -> Vec<Option<GlyphId>> {
    let switches = UNWANTED.iter().map(|tag| (tag, 0)).chain(setting.features.iter().map(|tag| (tag, 1)));
    let features: Vec<_> = switches.filter_map(|(tag, on)| Some(Feature::new(tag.parse().ok()?, on, ..))).collect();
    let script = |c: &char| if c.script() == Script::Common { Script::Latin } else { c.script() }.as_iso15924_tag();
    let scripts: Vec<u32> = characters.iter().map(script).collect();
    let (shaper, mut found) = (ShaperFont::new(font), vec![None; characters.len()]);
    for script in BTreeSet::from_iter(&scripts) {
        let mut buffer = Buffer::new();
        // A character's cluster is odd, and those of its neighbours even.
        for (character, at) in characters.iter().zip(0..).filter(|(_, at)| scripts[*at as usize] == *script) {
            [' '].into_iter().chain(setting.between.0.chars()).for_each(|before| buffer.push(before.into(), 2 * at));
            buffer.push((*character).into(), 2 * at + 1);
            setting.between.1.chars().for_each(|after| buffer.push(after.into(), 2 * at + 2));
        }
        buffer.set_direction(Direction::LeftToRight);
        buffer.set_script(harfrust::Script::from_iso15924_tag(Tag::from_u32(*script)));
        buffer.set_language(setting.language.and_then(Language::new));
        if harfrust::shape(&shaper, &mut buffer, ShapeOptions::new().features(&features)).is_ok() {
            for cluster in buffer.glyph_infos().chunk_by(|a, b| a.cluster == b.cluster) {
                if let [only] = cluster
                    && only.cluster % 2 == 1
                    && only.glyph_id != 0
                {
                    found[only.cluster as usize / 2] = Some(GlyphId::new(only.glyph_id));
                }
            }
        }
    }
    found
}

/// The tags of the font's substitution features.
pub fn tags(font: &Font) -> Vec<String> {
    let list = font.tables().gsub().and_then(|gsub| gsub.feature_list());
    list.iter().flat_map(|list| list.feature_records()).map(|record| record.feature_tag().to_string()).collect()
}

impl super::Font {
    /// Whether it has the feature, and that does anything.
    pub(crate) fn has_feature(&self, tag: &str) -> bool {
        let Ok(list) = self.scaler.font().tables().gsub().and_then(|gsub| gsub.feature_list()) else { return false };
        let records = list.feature_records().iter().filter(|record| record.feature_tag() == tag);
        records.flat_map(|record| record.feature(list.offset_data())).any(|feature| feature.lookup_index_count() > 0)
    }

    /// The glyph that each character has in a setting.
    pub(crate) fn forms(&self, characters: &[char], setting: &Setting) -> Vec<Option<GlyphId>> {
        forms(self.scaler.font(), characters, setting)
    }

    /// A glyph that a feature gave, unless it is blank or unreadable: the blend can do without it.
    pub(crate) fn form(&self, id: GlyphId) -> Option<super::Glyph> {
        super::glyphs::read(&self.scaler, id).ok().filter(|glyph| !glyph.outline.is_empty())
    }
}
