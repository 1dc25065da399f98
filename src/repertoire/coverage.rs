//! Which characters go into a blend.

use std::collections::{BTreeSet, HashMap};
use std::ops::RangeInclusive;

use unicode_script::{Script, UnicodeScript};

use super::stand_in;
use crate::error::{Error, Result};
use crate::options::Options;
use crate::source::Font;

/// Scripts that read correctly from a character map, kerning and simple marks.
#[rustfmt::skip]
const UNSHAPED: [Script; 20] = [
    Script::Latin, Script::Greek, Script::Cyrillic, Script::Armenian, Script::Bopomofo, Script::Braille,
    Script::Canadian_Aboriginal, Script::Cherokee, Script::Coptic, Script::Ethiopic, Script::Georgian, Script::Han,
    Script::Hangul, Script::Hiragana, Script::Katakana, Script::Lisu, Script::Ogham, Script::Runic, Script::Tifinagh,
    Script::Yi,
];
/// A font covers a script with so many characters. Fewer are signs that it borrows, such as π.
const COVERED: usize = 20;
/// Box drawing and blocks.
pub const TILES: RangeInclusive<char> = '\u{2500}'..='\u{259F}';
/// The characters of no script that belong with text: up to the mathematical operators, then tiles and shapes, and more
/// punctuation. One parent's pictures and icons do not.
const TEXT: [RangeInclusive<char>; 3] = ['\0'..='\u{22FF}', '\u{2500}'..='\u{25FF}', '\u{2E00}'..='\u{2E7F}'];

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

/// The characters to blend, judged by the character maps alone, so that large fonts cost little.
pub fn choose(fonts: [&Font; 2], options: &Options) -> Result<(BTreeSet<char>, LeftOut)> {
    let [a, b] = fonts.map(Font::characters);
    let [scripts_a, scripts_b] = [&a, &b].map(covered);
    let mut scripts: Vec<Script> = scripts_a.iter().copied().filter(|script| scripts_b.contains(script)).collect();
    for name in options.scripts.iter().flat_map(|names| names.split(',')) {
        scripts.push(script_named(name.trim())?);
    }
    let mut wanted = BTreeSet::from([' ', '\u{a0}']);
    let features = fonts.iter().flat_map(|font| font.feature_tags()).collect();
    let mut left_out = LeftOut { features, ..LeftOut::default() };
    let asked = options.chars.clone().unwrap_or_else(|| a.union(&b).copied().chain(stand_in::derived()).collect());
    // A format 4 character map ends at U+FFFF.
    for character in asked.into_iter().filter(|c| !c.is_control() && !"\u{FFFE}\u{FFFF}".contains(*c)) {
        let script = character.script();
        let has_script = !matches!(script, Script::Common | Script::Inherited | Script::Unknown);
        let may_borrow = options.chars.is_some()
            || if has_script { scripts.contains(&script) } else { TEXT.iter().any(|text| text.contains(&character)) };
        let is_drawn = match (a.contains(&character), b.contains(&character)) {
            (true, true) => true,
            (false, false) => stand_in::derived().any(|derived| derived == character),
            _ => may_borrow,
        };
        if !is_drawn {
            left_out.unshared.push(character);
        } else if has_script && !UNSHAPED.contains(&script) {
            left_out.scripts.insert(script.full_name());
        } else {
            wanted.insert(character);
        }
    }
    Ok((wanted, left_out))
}

fn covered(characters: &BTreeSet<char>) -> Vec<Script> {
    let mut counts: HashMap<Script, usize> = HashMap::new();
    characters.iter().for_each(|character| *counts.entry(character.script()).or_default() += 1);
    counts.into_iter().filter(|(_, count)| *count >= COVERED).map(|(script, _)| script).collect()
}

fn script_named(name: &str) -> Result<Script> {
    let is_it =
        |script: &Script| [script.full_name(), script.short_name()].iter().any(|n| n.eq_ignore_ascii_case(name));
    UNSHAPED.into_iter().find(is_it).ok_or_else(|| {
        let names = UNSHAPED.map(Script::full_name).join(", ");
        Error::Option(format!("{name:?} is not a script that can be blended; those are {names}"))
    })
}
