//! Which ligatures a blend has. They are joined from its own finished letters, so that they match those.

use std::collections::BTreeSet;

use skrifa::GlyphId;

use super::builder::{Builder, Found};
use super::lookups::Lookup;
use super::{Content, Entry, has_dot, upright};
use crate::error::Result;
use crate::source::{Font, Glyph};

/// The letters of each ligature, longest first, and the character that stands for it.
const LIGATURES: [(&str, Option<char>); 7] = [
    ("ffi", Some('ﬃ')),
    ("ffl", Some('ﬄ')),
    ("ff", Some('ﬀ')),
    ("fi", Some('ﬁ')),
    ("fl", Some('ﬂ')),
    ("fj", None),
    ("ft", None),
];
/// A ligature narrower than this share of its letters is of another design, which no join makes.
const SQUEEZED: f64 = 0.75;

pub fn is_ligature(character: char) -> bool {
    LIGATURES.iter().any(|ligature| ligature.1 == Some(character))
}

/// A parent's ligature, and whether the parent sets it by default.
struct Own {
    id: Option<GlyphId>,
    glyph: Glyph,
    is_set: bool,
}

fn own(font: &Font, letters: &str, character: Option<char>) -> Result<Option<Own>> {
    if let Some((id, glyph)) = font.ligature(letters)? {
        return Ok(Some(Own { id: Some(id), glyph: upright(font, glyph), is_set: true }));
    }
    let encoded = character.and_then(|c| Some((font.glyph_id(c), font.glyph(c).ok()??)));
    Ok(encoded.map(|(id, glyph)| Own { id, glyph: upright(font, glyph), is_set: false }))
}

/// Whether the font's f is a stem with a hood and a bar, and free to move: not a loop, a capital or in a cell.
fn has_plain_f(font: &Font) -> bool {
    let is_plain =
        |f: &Glyph| f.outline.topology() == (1, 0) && font.letters().values().any(|c| c.advance != f.advance);
    font.measures.has_ascenders() && font.letters().get(&'f').is_some_and(is_plain)
}

impl Builder<'_> {
    /// Adds the ligatures that either parent draws. Text gets those that either sets and that can be joined, and those
    /// that the user chose from a parent by their character.
    pub fn ligatures(&mut self, chosen: [&BTreeSet<char>; 2]) -> Result<Lookup> {
        let mut lookup = Lookup { feature: "liga", ..Lookup::default() };
        for (text, character) in LIGATURES {
            let owns = [own(self.fonts[0], text, character)?, own(self.fonts[1], text, character)?];
            let letters: Option<Vec<usize>> = text.chars().map(|c| self.by_character.get(&c).copied()).collect();
            let Some(letters) = letters.filter(|_| owns.iter().any(Option::is_some)) else { continue };
            let apart = [0, 1].map(|side| letters.iter().map(|at| self.entries[*at].advances[side]).sum::<f64>());
            let advances = [0, 1].map(|side| owns[side].as_ref().map_or(apart[side], |own| own.glyph.advance));
            let from =
                (0..2).find(|side| owns[*side].is_some() && character.is_some_and(|c| chosen[*side].contains(&c)));
            let can_join = (0..2).all(|side| has_plain_f(self.fonts[side]) && advances[side] > SQUEEZED * apart[side]);
            let name = text.chars().map(String::from).collect::<Vec<_>>().join("_");
            let is_set = from.is_some() || can_join && owns.iter().flatten().any(|own| own.is_set);
            let index = if can_join && from.is_none() {
                let lost_dot =
                    |(own, font): (&Option<Own>, &Font)| own.as_ref().is_some_and(|o| !has_dot(font, &o.glyph));
                let drops_dot = text.chars().any(|c| "ij".contains(c) && self.has_dot(c))
                    && owns.iter().zip(self.fonts).any(lost_dot);
                self.push(Entry { form_of: Some('f'), ..Entry::new(name, advances, Content::Joined { drops_dot }) })
            } else if let Some(form_of) = character {
                let ids = owns.each_ref().map(|own| own.as_ref()?.id);
                let glyphs = owns.map(|own| Some(own?.glyph));
                self.add(Found { name, form_of, is_usual: true, ids, glyphs, bases: Vec::new(), like: None })
            } else {
                continue;
            };
            if let Some(character) = character {
                self.encode(character, index);
            }
            lookup.swaps.extend(is_set.then(|| (letters.clone(), index)));
            self.entries[index].joins = letters;
        }
        Ok(lookup)
    }
}
