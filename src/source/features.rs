//! A font's substitutions: the ligatures that can be blended, and the names of the rest.

use harfrust::{Buffer, ShapeOptions, ShaperFont};
use skrifa::raw::TableProvider;
use skrifa::{Font, GlyphId};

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

/// The tags of the font's substitution features.
pub fn tags(font: &Font) -> Vec<String> {
    let list = font.tables().gsub().and_then(|gsub| gsub.feature_list());
    list.iter().flat_map(|list| list.feature_records()).map(|record| record.feature_tag().to_string()).collect()
}
