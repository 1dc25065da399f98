//! Which glyphs a blend has, and the distinct shapes from which they are built.

mod accents;
mod coverage;
mod stand_in;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use kurbo::Vec2;
use rayon::prelude::*;
use skrifa::GlyphId;
use unicode_normalization::UnicodeNormalization;

pub use coverage::LeftOut;

use crate::error::{Error, Result};
use crate::geometry::Outline;
use crate::source::{EM, Font, Glyph};

/// The ligatures that are kept where both parents have them, longest first.
const LIGATURES: [&str; 7] = ["ffi", "ffl", "ff", "fi", "fl", "fj", "ft"];
/// The width of a space that a parent lacks.
const SPACE: f64 = 0.26 * EM;
/// How far rounding moves the points of a copied letter, in units.
const NEAR_COPY: f64 = 3.0;
/// The most characters, which leaves room for their marks under the formats' limit of 65,000 names.
const MAX_GLYPHS: usize = 60_000;

/// One of the two parents, as an index.
pub type Side = usize;

/// Something to draw once, however many glyphs show it.
#[derive(Clone, Debug)]
pub struct Shape {
    /// The character that it is, unless it is a ligature or a piece of one.
    pub character: Option<char>,
    /// Both parents' outlines, upright.
    pub parents: [Outline; 2],
    /// The only parent that draws it; the other's outline is then a scaled copy.
    pub only: Option<Side>,
}

/// What a glyph shows.
#[derive(Clone, Debug)]
pub enum Content {
    Drawn(Box<Shape>),
    /// Other entries, each with its upright offset in both parents. None at all for a space.
    Parts(Vec<(usize, [Vec2; 2])>),
}

/// One glyph of the blend.
#[derive(Clone, Debug)]
pub struct Entry {
    pub name: String,
    /// The character that maps to it. Ligatures and the parts of accented letters have none.
    pub character: Option<char>,
    /// The letters that a ligature replaces.
    pub joins: Option<&'static str>,
    pub ids: [Option<GlyphId>; 2],
    pub advances: [f64; 2],
    pub content: Content,
}

impl Entry {
    pub fn shape(&self) -> Option<&Shape> {
        if let Content::Drawn(shape) = &self.content { Some(shape) } else { None }
    }

    pub fn parts(&self) -> &[(usize, [Vec2; 2])] {
        if let Content::Parts(parts) = &self.content { parts } else { &[] }
    }
}

/// The glyphs of a blend. An entry's parts are drawn entries that come before it.
pub struct Repertoire {
    pub entries: Vec<Entry>,
    pub left_out: LeftOut,
}

/// A character's glyphs in both parents, upright.
struct Found {
    glyphs: [Glyph; 2],
    only: Option<Side>,
}

impl Repertoire {
    /// `first` lists the characters that own a shape which several share, so that a subset is drawn
    /// as the whole font is.
    pub fn new(fonts: [&Font; 2], chars: Option<&BTreeSet<char>>, first: &str) -> Result<Self> {
        let (mut wanted, mut left_out) = coverage::choose(fonts, chars);
        if wanted.len() > MAX_GLYPHS {
            return Err(Error::Build(format!(
                "the parents share more than the limit of {MAX_GLYPHS} characters; choose some"
            )));
        }
        let bases: BTreeSet<char> = wanted.iter().filter_map(|c| accents::base(*c)).collect();
        let mut seen = BTreeSet::new();
        let order = " \u{a0}".chars().chain(first.chars()).chain(bases.iter().copied()).chain(wanted.iter().copied());
        let order: Vec<char> = order.filter(|c| seen.insert(*c)).collect();
        let found: Vec<_> = order.par_iter().map(|c| find(fonts, *c)).collect();
        let mut builder = Builder::default();
        for (character, found) in order.into_iter().zip(found) {
            let is_wanted = wanted.contains(&character);
            match found {
                Ok(Some(found)) => builder.add_character(character, fonts.map(|font| font.glyph_id(character)), found),
                Err(error) if is_wanted => return Err(error),
                _ if is_wanted => {
                    wanted.remove(&character);
                    left_out.unshared.push(character);
                }
                _ => {}
            }
        }
        for letters in LIGATURES.into_iter().filter(|letters| letters.chars().all(|c| wanted.contains(&c))) {
            if let (Some(a), Some(b)) = (fonts[0].ligature(letters)?, fonts[1].ligature(letters)?) {
                builder.add_ligature(letters, [Some(a.0), Some(b.0)], [upright(fonts[0], a.1), upright(fonts[1], b.1)]);
            }
        }
        if builder.entries.iter().any(|entry| entry.joins.is_some()) {
            left_out.features.remove("liga");
        }
        left_out.unshared.sort_unstable();
        let entries = pruned(builder.entries, &wanted);
        left_out.borrowed = entries
            .iter()
            .filter(|e| e.shape().is_some_and(|s| s.only.is_some()))
            .filter_map(|e| e.character)
            .collect();
        Ok(Self { entries, left_out })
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

fn find(fonts: [&Font; 2], character: char) -> Result<Option<Found>> {
    let read = |font: &Font| -> Result<_> {
        if character == ' ' || character == '\u{a0}' {
            let advance = font.glyph(' ')?.map(|space| space.advance).filter(|advance| *advance > 0.0);
            return Ok(Some(Glyph { advance: advance.unwrap_or(SPACE), ..Glyph::default() }));
        }
        Ok(font.glyph(character)?.map(|glyph| upright(font, glyph)))
    };
    Ok(match (read(fonts[0])?, read(fonts[1])?) {
        (Some(a), Some(b)) => Some(Found { glyphs: [a, b], only: None }),
        _ if !coverage::is_essential(character) => None,
        (Some(a), None) => Some(Found { glyphs: [a.clone(), stand_in::of(&a, fonts[0], fonts[1])], only: Some(0) }),
        (None, Some(b)) => Some(Found { glyphs: [stand_in::of(&b, fonts[1], fonts[0]), b], only: Some(1) }),
        (None, None) => None,
    })
}

#[derive(Default)]
struct Builder {
    entries: Vec<Entry>,
    by_character: BTreeMap<char, usize>,
    by_signature: HashMap<(bool, [usize; 2]), Vec<usize>>,
}

impl Builder {
    fn add_character(&mut self, character: char, ids: [Option<GlyphId>; 2], found: Found) {
        let advances = found.glyphs.each_ref().map(|glyph| glyph.advance);
        let parents = found.glyphs.map(|glyph| glyph.outline);
        let content = if parents[0].is_empty() {
            Content::Parts(Vec::new())
        } else if let Some(parts) = self.accented(character, &parents) {
            Content::Parts(parts)
        } else {
            self.content(Shape { character: Some(character), parents, only: found.only })
        };
        self.by_character.insert(character, self.entries.len());
        self.entries.push(Entry {
            name: glyph_name(character),
            character: Some(character),
            joins: None,
            ids,
            advances,
            content,
        });
    }

    fn add_ligature(&mut self, letters: &'static str, ids: [Option<GlyphId>; 2], glyphs: [Glyph; 2]) {
        let name = letters.chars().map(String::from).collect::<Vec<_>>().join("_");
        let advances = glyphs.each_ref().map(|glyph| glyph.advance);
        let content = self.content(Shape { character: None, parents: glyphs.map(|glyph| glyph.outline), only: None });
        self.entries.push(Entry { name, character: None, joins: Some(letters), ids, advances, content });
    }

    /// The shape as the content of the next entry: a reference, if an earlier one has that form.
    fn content(&mut self, shape: Shape) -> Content {
        let alike = self.by_signature.entry(shape.signature()).or_default();
        match alike
            .iter()
            .find_map(|&index| Some((index, self.entries[index].shape().filter(|known| known.is_same(&shape))?)))
        {
            Some((index, known)) => {
                let offset = |side: Side| shape.parents[side].bounds().origin() - known.parents[side].bounds().origin();
                Content::Parts(vec![(index, [offset(0), offset(1)])])
            }
            None => {
                alike.push(self.entries.len());
                Content::Drawn(Box::new(shape))
            }
        }
    }

    /// An accented letter as its base and its marks, where both parents draw it so.
    fn accented(&mut self, character: char, parents: &[Outline; 2]) -> Option<Vec<(usize, [Vec2; 2])>> {
        let base = *self.by_character.get(&accents::base(character)?)?;
        let base = self.entries[base].parts().first().map_or(base, |part| part.0);
        let known = &self.entries[base].shape()?.parents;
        let (a, b) = (accents::split(&parents[0], &known[0])?, accents::split(&parents[1], &known[1])?);
        // A mark is drawn at the origin, so that it is the same whichever letter first showed it.
        let places = [&a.1, &b.1].map(|mark| mark.bounds().origin().to_vec2());
        let parents = [a.1.map(|point| point - places[0]), b.1.map(|point| point - places[1])];
        let mark = match self.content(Shape { character: None, parents, only: None }) {
            Content::Parts(parts) => parts[0].0,
            content => {
                let name = format!("{}.mark", glyph_name(character));
                self.entries.push(Entry {
                    name,
                    character: None,
                    joins: None,
                    ids: [None; 2],
                    advances: [0.0; 2],
                    content,
                });
                self.entries.len() - 1
            }
        };
        Some(vec![(base, [a.0, b.0]), (mark, places)])
    }
}

impl Shape {
    /// What must be equal for two shapes to be worth comparing.
    fn signature(&self) -> (bool, [usize; 2]) {
        (self.character.is_some(), self.parents.each_ref().map(|outline| outline.segments().count()))
    }

    /// Whether both parents draw `other` as they draw this, wherever it stands.
    fn is_same(&self, other: &Self) -> bool {
        // Only ASCII is drawn first in every subset, so only there can a near copy always find the same original.
        let tolerance = if self.character.is_some_and(|c| c.is_ascii()) { NEAR_COPY } else { 1e-3 };
        self.parents.iter().zip(&other.parents).all(|(a, b)| {
            let mut shifts = a
                .segments()
                .zip(b.segments())
                .flat_map(|(a, b)| a.points().into_iter().zip(b.points()))
                .map(|(a, b)| a - b);
            shifts.next().is_some_and(|first| shifts.all(|shift| (shift - first).length() <= tolerance))
        })
    }
}

/// The name in the Adobe Glyph List, or `uniXXXX`.
fn glyph_name(character: char) -> String {
    let code = u32::from(character);
    glyph_names::glyph_name(code).map_or_else(|| format!("u{code:05X}"), Into::into)
}

/// The entries that were asked for, and the parts that those need.
fn pruned(mut entries: Vec<Entry>, wanted: &BTreeSet<char>) -> Vec<Entry> {
    let mut kept = vec![false; entries.len()];
    for (index, entry) in entries.iter_mut().enumerate() {
        entry.character = entry.character.filter(|character| wanted.contains(character));
        if entry.character.is_some() || entry.joins.is_some() {
            kept[index] = true;
            entry.parts().iter().for_each(|part| kept[part.0] = true);
        }
    }
    let places: Vec<usize> =
        kept.iter().scan(0, |next, kept| Some(std::mem::replace(next, *next + usize::from(*kept)))).collect();
    let mut keep = kept.into_iter();
    entries.retain(|_| keep.next() == Some(true));
    for entry in &mut entries {
        if let Content::Parts(parts) = &mut entry.content {
            parts.iter_mut().for_each(|part| part.0 = places[part.0]);
        }
    }
    entries
}
