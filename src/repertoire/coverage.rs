//! Which characters go into a blend.

use std::collections::BTreeSet;

use unicode_script::{Script, UnicodeScript};

use crate::source::Font;

/// Scripts that read correctly from a character map, kerning and simple marks.
#[rustfmt::skip]
const UNSHAPED: [Script; 23] = [
    Script::Latin, Script::Greek, Script::Cyrillic, Script::Common, Script::Inherited, Script::Unknown,
    Script::Armenian, Script::Bopomofo, Script::Braille, Script::Canadian_Aboriginal, Script::Cherokee,
    Script::Coptic, Script::Ethiopic, Script::Georgian, Script::Han, Script::Hangul, Script::Hiragana,
    Script::Katakana, Script::Lisu, Script::Ogham, Script::Runic, Script::Tifinagh, Script::Yi,
];

/// What a blend lacks, or has from one parent alone.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct LeftOut {
    /// Characters that are not in the blend because one parent, or both, do not draw them.
    pub unshared: Vec<char>,
    /// Characters that one parent lacks, which were refitted from the other.
    pub borrowed: Vec<char>,
    /// Scripts that are not in the blend because they need shaping.
    pub scripts: BTreeSet<&'static str>,
    /// The parents' OpenType features that the blend does not have.
    pub features: BTreeSet<String>,
}

/// Whether a font needs the character to set English, so that one parent's form is better than none.
pub fn is_essential(character: char) -> bool {
    character.is_ascii_graphic() || " \u{a0}‘’“”–—€".contains(character)
}

/// The characters to blend, judged by the character maps alone, so that large fonts cost little.
pub fn choose(fonts: [&Font; 2], chars: Option<&BTreeSet<char>>) -> (BTreeSet<char>, LeftOut) {
    let [a, b] = fonts.map(Font::characters);
    let mut wanted = BTreeSet::from([' ', '\u{a0}']);
    let features = fonts.iter().flat_map(|font| font.feature_tags()).collect();
    let mut left_out = LeftOut { features, ..LeftOut::default() };
    let asked: Vec<char> =
        chars.map_or_else(|| a.union(&b).copied().collect(), |chars| chars.iter().copied().collect());
    for character in asked.into_iter().filter(|c| !c.is_control() && !" \u{a0}".contains(*c)) {
        let (in_a, in_b) = (a.contains(&character), b.contains(&character));
        if !(in_a && in_b || (in_a || in_b) && is_essential(character)) {
            left_out.unshared.push(character);
        } else if UNSHAPED.contains(&character.script()) {
            wanted.insert(character);
        } else {
            left_out.scripts.insert(character.script().full_name());
        }
    }
    (wanted, left_out)
}
