//! Which glyphs a blend has, the distinct shapes from which they are built, and the features that reach them.

mod accents;
mod builder;
mod coverage;
mod features;
mod figures;
mod forms;
mod ligatures;
mod lookups;
mod stand_in;

use std::collections::BTreeSet;

use kurbo::Vec2;
use rayon::prelude::*;
use skrifa::GlyphId;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

pub use coverage::LeftOut;
pub use lookups::{Language, Lookup};

use crate::error::{Error, Result};
use crate::geometry::Outline;
use crate::options::Options;
use crate::source::{Font, Glyph, Setting};
use builder::{Builder, Found};
use figures::Figures;
use forms::{Form, Forms};

/// The most characters, which leaves room for their marks and forms under the formats' limit of 65,000 names.
const MAX_GLYPHS: usize = 60_000;
/// Characters that features are made from, whether or not they were asked for.
const INGREDIENTS: &str = "0123456789/⁄İ";

/// One of the two parents, as an index.
pub type Side = usize;

/// Something to draw once, however many glyphs show it.
#[derive(Clone, Debug)]
pub struct Shape {
    /// The character that it is, if it stands at that character's usual size and height.
    pub character: Option<char>,
    /// Both parents' outlines, upright.
    pub parents: [Outline; 2],
    /// The only parent that draws it; the other's outline is then a scaled copy.
    pub only: Option<Side>,
}

/// A drawn entry within another, and its upright offset in both parents.
pub type Part = (usize, [Vec2; 2]);

/// What a glyph shows.
#[derive(Clone, Debug)]
pub enum Content {
    Drawn(Box<Shape>),
    /// None at all for a space.
    Parts(Vec<Part>),
    /// Another entry, once it is drawn, without its dot.
    Undotted(usize),
    /// The entry's letters, once they are drawn, joined into a ligature.
    Joined {
        drops_dot: bool,
    },
    /// A piece of box drawing or a block, which is made to fill the blend's cell.
    Tile(char),
}

/// One glyph of the blend.
#[derive(Clone, Debug)]
pub struct Entry {
    pub name: String,
    /// The character that maps to it.
    pub character: Option<char>,
    /// The character that it stands for, by itself or under a feature. The marks of accented letters have none.
    pub form_of: Option<char>,
    /// The entries of a ligature's letters.
    pub joins: Vec<usize>,
    /// The parents' glyphs whose kerning it has.
    pub ids: [Option<GlyphId>; 2],
    pub advances: [f64; 2],
    pub content: Content,
}

impl Entry {
    fn new(name: String, advances: [f64; 2], content: Content) -> Self {
        Self { name, character: None, form_of: None, joins: Vec::new(), ids: [None; 2], advances, content }
    }

    pub fn shape(&self) -> Option<&Shape> {
        if let Content::Drawn(shape) = &self.content { Some(shape) } else { None }
    }

    pub fn parts(&self) -> &[Part] {
        if let Content::Parts(parts) = &self.content { parts } else { &[] }
    }

    /// The entries that it is made from.
    pub fn sources(&self) -> impl Iterator<Item = usize> {
        let undotted = if let Content::Undotted(letter) = self.content { Some(letter) } else { None };
        self.parts().iter().map(|part| part.0).chain(undotted).chain(self.joins.iter().copied())
    }
}

/// The glyphs of a blend. An entry's sources come before it.
pub struct Repertoire {
    pub entries: Vec<Entry>,
    /// Substitutions among the entries.
    pub lookups: Vec<Lookup>,
    pub left_out: LeftOut,
}

impl Repertoire {
    /// `first` lists the characters that own a shape which several share, so that a subset is drawn
    /// as the whole font is.
    pub fn new(fonts: [&Font; 2], options: &Options, first: &str) -> Result<Self> {
        let (wanted, mut left_out) = coverage::choose(fonts, options)?;
        if wanted.len() > MAX_GLYPHS {
            return Err(Error::Build(format!(
                "the parents have more than the limit of {MAX_GLYPHS} characters to blend; choose some"
            )));
        }
        let chosen = [&options.from_a, &options.from_b];
        let figures = Figures::new(fonts, chosen);
        let order = order(fonts, &wanted, first);
        let found: Vec<_> = order.par_iter().map(|character| find(fonts, *character, &figures)).collect();
        let (mut builder, mut default) = (Builder::new(fonts), Forms::default());
        for (character, found) in order.into_iter().zip(found) {
            let found = match found {
                Ok(Some(found)) => found,
                Err(error) if wanted.contains(&character) => return Err(error),
                _ => continue,
            };
            let (ids, has_ink) = (found.ids, found.glyphs.iter().flatten().any(|glyph| !glyph.outline.is_empty()));
            if has_ink && wanted.contains(&character) && found.glyphs.contains(&None) {
                left_out.borrowed.push(character);
            }
            let bases = accents::bases(character).into_iter().filter_map(|base| builder.by_character.get(&base));
            let entry = builder.add(Found { bases: bases.copied().collect(), ..found });
            builder.encode(character, entry);
            if has_ink && !is_combining_mark(character) {
                builder.by_ids.entry(ids).or_insert(entry);
                default.of.insert(character, Form { ids, entry });
            }
        }
        add_tiles(&mut builder, &wanted);
        let ligatures = builder.ligatures(chosen)?;
        let lookups = features::lookups(&mut builder, [&plain(fonts, &default), &default], &figures, ligatures);

        left_out.unshared.extend(wanted.iter().filter(|character| !builder.by_character.contains_key(character)));
        left_out.unshared.sort_unstable();
        left_out.borrowed.sort_unstable();
        let (entries, lookups) = pruned(builder.entries, &lookups, &wanted);
        left_out.features.retain(|tag| lookups.iter().all(|lookup| lookup.feature != tag));
        Ok(Self { entries, lookups, left_out })
    }

    /// Whether there is nothing but spaces.
    pub fn is_blank(&self) -> bool {
        self.entries.iter().all(|entry| matches!(entry.content, Content::Parts(_)))
    }

    /// The characters that are nothing but one of the given drawn entries, which are in order.
    pub fn showing(&self, drawn: &[usize]) -> impl Iterator<Item = char> {
        self.entries.iter().enumerate().filter_map(|(index, entry)| {
            let shown = if let [(only, _)] = entry.parts() { *only } else { index };
            entry.character.filter(|_| drawn.binary_search(&shown).is_ok())
        })
    }

    /// The drawn entries that show these characters and their accented forms, marks aside.
    pub fn bases(&self, characters: &BTreeSet<char>) -> BTreeSet<usize> {
        let chosen = self.entries.iter().enumerate().filter(|(_, entry)| {
            // A base that was not asked for has no character of its own, but its shape remembers it.
            let character = entry.character.or_else(|| entry.shape()?.character);
            character.is_some_and(|c| {
                characters.contains(&c)
                    || std::iter::once(c).nfd().next().is_some_and(|base| characters.contains(&base))
            })
        });
        chosen.map(|(index, entry)| entry.parts().first().map_or(index, |part| part.0)).collect()
    }
}

fn upright(font: &Font, glyph: Glyph) -> Glyph {
    Glyph { outline: font.measures.upright(&glyph.outline), advance: glyph.advance }
}

/// Whether a glyph has a piece that floats above the lowercase.
fn has_dot(font: &Font, glyph: &Glyph) -> bool {
    let mut pieces = glyph.outline.contours.iter().filter(|contour| contour.area() > 0.0);
    glyph.outline.topology().0 > 1 && pieces.any(|piece| piece.bounds().y0 > 0.9 * font.measures.x_height)
}

/// The characters to read, each after those that it may be built from.
fn order(fonts: [&Font; 2], wanted: &BTreeSet<char>, first: &str) -> Vec<char> {
    let borrowed = wanted.iter().filter(|c| fonts.iter().any(|font| font.glyph_id(**c).is_none()));
    let mut needed: BTreeSet<char> = borrowed.flat_map(|c| accents::carriers(*c)).collect();
    needed.extend(wanted.iter().chain(&needed.clone()).flat_map(|c| accents::bases(*c)));
    let order = " \u{a0}".chars().chain(first.chars()).chain(needed).chain(INGREDIENTS.chars());
    let mut seen = BTreeSet::new();
    let is_read = |c: &char| !coverage::TILES.contains(c) && !ligatures::is_ligature(*c);
    order.chain(wanted.iter().copied()).filter(|c| is_read(c) && seen.insert(*c)).collect()
}

fn find(fonts: [&Font; 2], character: char, figures: &Figures) -> Result<Option<Found>> {
    let read = |side: Side| -> Result<Option<(Option<GlyphId>, Glyph)>> {
        let font = fonts[side];
        if let Some(space) = stand_in::space(font, character) {
            return Ok(Some((font.glyph_id(character), space)));
        }
        let Some(setting) = figures.setting(side, character) else { return Ok(None) };
        if !setting.features.is_empty()
            && let Some(id) = font.forms(&[character], &setting)[0]
            && let Some(glyph) = font.form(id)
        {
            return Ok(Some((Some(id), glyph)));
        }
        for shown in [character].into_iter().chain(stand_in::twin(character)) {
            if let Some(glyph) = font.glyph(shown)? {
                return Ok(Some((font.glyph_id(shown), glyph)));
            }
        }
        Ok(None)
    };
    let own = match [read(0), read(1)] {
        // A bad glyph that only one parent has, beyond ASCII, is not worth the whole blend.
        [Ok(None), Ok(None)] => return Ok(None),
        [Err(_), Ok(None)] | [Ok(None), Err(_)] if !character.is_ascii() => return Ok(None),
        [a, b] => [a?, b?],
    };
    let ids = own.each_ref().map(|own| own.as_ref()?.0);
    let [a, b] = own;
    let glyphs = [a.map(|own| upright(fonts[0], own.1)), b.map(|own| upright(fonts[1], own.1))];
    let name = glyph_name(character);
    Ok(Some(Found { name, form_of: character, is_usual: true, ids, glyphs, bases: Vec::new(), like: None }))
}

/// The entries with the glyphs that the parents set for their characters when no feature is on.
fn plain(fonts: [&Font; 2], default: &Forms) -> Forms {
    let characters: Vec<char> = default.of.keys().copied().collect();
    let shaped = fonts.map(|font| font.forms(&characters, &Setting::default()));
    let mut plain = default.clone();
    for (at, (character, form)) in plain.of.iter_mut().enumerate() {
        let is_drawn = |side: Side| form.ids[side].is_some() || character.is_ascii_digit();
        form.ids = [0, 1].map(|side| shaped[side][at].filter(|_| is_drawn(side)));
    }
    plain
}

/// All tiles have one advance: in each parent that of its own tiles, or else of its figures.
fn add_tiles(builder: &mut Builder, wanted: &BTreeSet<char>) {
    let advance = |font: &Font| {
        let mut advances = "─█0n".chars().filter_map(|c| Some(font.glyph(c).ok()??.advance));
        advances.find(|advance| *advance > 0.0).unwrap_or(0.6 * crate::source::EM)
    };
    let advances = builder.fonts.map(advance);
    for &tile in wanted.range(coverage::TILES) {
        let index = builder.push(Entry::new(glyph_name(tile), advances, Content::Tile(tile)));
        builder.encode(tile, index);
    }
}

/// The name in the Adobe Glyph List, or `uniXXXX`.
fn glyph_name(character: char) -> String {
    let code = u32::from(character);
    glyph_names::glyph_name(code).map_or_else(|| format!("u{code:05X}"), Into::into)
}

/// The entries that were asked for, those that features make of them, and the sources of both.
fn pruned(mut entries: Vec<Entry>, lookups: &[Lookup], wanted: &BTreeSet<char>) -> (Vec<Entry>, Vec<Lookup>) {
    entries.iter_mut().for_each(|entry| entry.character = entry.character.filter(|c| wanted.contains(c)));
    let mut is_set: Vec<bool> = entries.iter().map(|entry| entry.character.is_some()).collect();
    for lookup in lookups {
        // Its results count as there already, since a context may name them.
        let mut after = is_set.clone();
        lookup.swaps.iter().for_each(|(from, to)| after[*to] |= from.iter().all(|entry| is_set[*entry]));
        if lookup.renumbered(|entry| after[entry].then_some(entry)).is_some() {
            is_set = after;
        }
    }
    let mut kept = is_set.clone();
    for (index, entry) in entries.iter().enumerate().rev() {
        entry.sources().for_each(|source| kept[source] |= kept[index]);
    }
    let places: Vec<usize> =
        kept.iter().scan(0, |next, kept| Some(std::mem::replace(next, *next + usize::from(*kept)))).collect();
    let mut keep = kept.into_iter();
    entries.retain(|_| keep.next() == Some(true));
    for entry in &mut entries {
        entry.joins.iter_mut().for_each(|letter| *letter = places[*letter]);
        match &mut entry.content {
            Content::Parts(parts) => parts.iter_mut().for_each(|part| part.0 = places[part.0]),
            Content::Undotted(letter) => *letter = places[*letter],
            _ => {}
        }
    }
    (entries, lookups.iter().filter_map(|lookup| lookup.renumbered(|at| is_set[at].then(|| places[at]))).collect())
}
