//! Collects entries, so that what several glyphs show is drawn once.

use std::collections::{BTreeMap, HashMap};

use kurbo::Vec2;
use skrifa::GlyphId;

use super::{Content, Entry, Part, Shape, Side, accents, stand_in};
use crate::geometry::Outline;
use crate::source::{Font, Glyph};

/// How far rounding moves the points of a copied letter, in units, and how far arithmetic does.
const NEAR_COPY: f64 = 3.0;
const EXACT_COPY: f64 = 1e-3;

/// A glyph's number in each parent that draws it.
pub type Ids = [Option<GlyphId>; 2];

/// A glyph to be added.
pub struct Found {
    pub name: String,
    pub form_of: char,
    /// Whether it stands at the usual size and height of that character.
    pub is_usual: bool,
    pub ids: Ids,
    /// Upright. At least one parent has it.
    pub glyphs: [Option<Glyph>; 2],
    /// The entries that may stand under its marks.
    pub bases: Vec<usize>,
    /// An entry of like proportions.
    pub like: Option<usize>,
}

/// What must be equal for two shapes to be worth comparing: whether they are marks, their one parent, and in each
/// parent their segments and size.
type Signature = (bool, Option<Side>, [[usize; 3]; 2]);

pub struct Builder<'a> {
    pub fonts: [&'a Font; 2],
    pub entries: Vec<Entry>,
    pub by_character: BTreeMap<char, usize>,
    pub by_ids: HashMap<Ids, usize>,
    by_signature: HashMap<Signature, Vec<usize>>,
    /// Only ASCII is drawn first in every subset, so only there can a near copy always find the same original.
    ascii: Vec<(usize, [usize; 2])>,
    /// The marks that both parents draw, with how much higher the second sets each that is above its letter.
    marks: Vec<(usize, f64)>,
}

impl<'a> Builder<'a> {
    pub fn new(fonts: [&'a Font; 2]) -> Self {
        let (by_character, by_ids, by_signature) = Default::default();
        Self { fonts, entries: Vec::new(), by_character, by_ids, by_signature, ascii: Vec::new(), marks: Vec::new() }
    }

    pub fn push(&mut self, entry: Entry) -> usize {
        self.entries.push(entry);
        self.entries.len() - 1
    }

    /// Makes an entry the one that a character maps to.
    pub fn encode(&mut self, character: char, index: usize) {
        self.entries[index].character = Some(character);
        self.by_character.insert(character, index);
        if let Some(shape) = self.entries[index].shape().filter(|_| character.is_ascii()) {
            self.ascii.push((index, shape.segments()));
        }
    }

    pub fn add(&mut self, found: Found) -> usize {
        let (glyphs, only) = self.completed(&found);
        let mut advances = glyphs.each_ref().map(|glyph| glyph.advance);
        let shape = Shape {
            character: found.is_usual.then_some(found.form_of),
            parents: glyphs.map(|glyph| glyph.outline),
            only,
        };
        let content = if shape.parents[0].is_empty() {
            Content::Parts(Vec::new())
        } else if let Some((base, parts)) =
            found.bases.iter().find_map(|base| Some((*base, self.accented(&found.name, &shape, *base)?)))
        {
            if let Some(owner) = only {
                let base = self.entries[base].advances;
                advances[1 - owner] = (base[1 - owner] + advances[owner] - base[owner]).max(0.0);
            }
            Content::Parts(parts)
        } else {
            self.content(shape, false)
        };
        // A parent that lacks an accented letter would kern it as its base.
        let ids = [0, 1].map(|side| found.ids[side].or_else(|| self.entries[*found.bases.first()?].ids[side]));
        self.push(Entry { form_of: Some(found.form_of), ids, ..Entry::new(found.name, advances, content) })
    }

    /// Both parents' glyphs, and the only one that is not a stand-in.
    fn completed(&self, found: &Found) -> ([Glyph; 2], Option<Side>) {
        let stand_in = |glyph: &Glyph, owner: Side| {
            let like = found.bases.first().or(found.like.as_ref()).and_then(|like| {
                let (drawn, offsets) = self.shown(*like);
                let parents = &self.entries[drawn].shape()?.parents;
                Some([owner, 1 - owner].map(|side| {
                    let ink = parents[side].bounds() + offsets[side];
                    [self.entries[*like].advances[side], ink.y0, ink.y1]
                }))
            });
            stand_in::of(glyph, [self.fonts[owner], self.fonts[1 - owner]], like)
        };
        match found.glyphs.clone() {
            [Some(a), Some(b)] => ([a, b], None),
            [Some(a), None] => ([a.clone(), stand_in(&a, 0)], Some(0)),
            [None, Some(b)] => ([stand_in(&b, 1), b], Some(1)),
            [None, None] => Default::default(),
        }
    }

    /// The entry with the outline that this one shows, marks aside, and its offsets.
    pub fn shown(&self, index: usize) -> Part {
        self.entries[index].parts().first().copied().unwrap_or((index, [Vec2::ZERO; 2]))
    }

    /// The shape as the content of the next entry: a reference, if an earlier one has that form.
    fn content(&mut self, shape: Shape, is_mark: bool) -> Content {
        let segments = shape.segments();
        let near = self.ascii.iter().filter(|ascii| !is_mark && ascii.1 == segments).map(|ascii| (ascii.0, NEAR_COPY));
        // The odd offset keeps the sizes that fonts favour away from where rounding tips over.
        let sized = |side: Side| {
            let size = shape.parents[side].bounds().size();
            [segments[side], (size.width + 0.137) as usize, (size.height + 0.137) as usize]
        };
        let alike = self.by_signature.entry((is_mark, shape.only, [sized(0), sized(1)])).or_default();
        let copied = near.chain(alike.iter().map(|index| (*index, EXACT_COPY))).find_map(|(index, tolerance)| {
            let known = self.entries[index].shape()?;
            let is_copy = |side: Side| is_copy(&known.parents[side], &shape.parents[side], tolerance);
            let offset = |side: Side| shape.parents[side].bounds().origin() - known.parents[side].bounds().origin();
            (is_copy(0) && is_copy(1)).then(|| (index, [offset(0), offset(1)]))
        });
        copied.map(|part| Content::Parts(vec![part])).unwrap_or_else(|| {
            alike.push(self.entries.len());
            Content::Drawn(Box::new(shape))
        })
    }

    /// An accented letter as its base and its marks, where its parents draw it so.
    fn accented(&mut self, name: &str, shape: &Shape, base: usize) -> Option<Vec<Part>> {
        let (base, offsets) = (self.entries[base].parts().len() <= 1).then(|| self.shown(base))?;
        let letters = &self.entries[base].shape()?.parents;
        let split = |side: Side| accents::split(&shape.parents[side], &letters[side]);
        let [(shift_a, a), (shift_b, b)] = match shape.only {
            None => [split(0)?, split(1)?],
            Some(owner) => split(owner).map(|own| [own.clone(), own])?,
        };
        let (bodies, inks) = (letters.each_ref().map(Outline::bounds), [a.bounds(), b.bounds()]);
        let (mut shifts, mut places) = ([shift_a, shift_b], inks.map(|ink| ink.origin().to_vec2()));
        // A mark is drawn at the origin, so that it is the same whichever letter first showed it.
        let parents = [a.map(|point| point - places[0]), b.map(|point| point - places[1])];
        let is_above = inks[0].center().y > bodies[shape.only.unwrap_or(0)].y1;
        let floor = |side: Side| if is_above { bodies[side].y1 } else { 0.0 };
        let Some(owner) = shape.only else {
            let rise = (places[1].y - floor(1)) - (places[0].y - floor(0));
            let (known, mark) = (self.entries.len(), self.mark(name, Shape { character: None, parents, only: None }));
            self.marks.extend((mark >= known).then_some((mark, if is_above { rise } else { 0.0 })));
            return Some(vec![(base, shifts), (mark, places)]);
        };

        // The other parent lends its form of the same mark, if it has one, and sets it on its own letter.
        let other = 1 - owner;
        let lent = self.marks.iter().find_map(|(mark, rise)| {
            let known = &self.entries[*mark].shape()?.parents;
            is_copy(&known[owner], &parents[owner], NEAR_COPY).then(|| (*mark, *rise, known[other].bounds().size()))
        });
        let (rise, size) = lent.map_or((0.0, inks[owner].size()), |lent| (lent.1, lent.2));
        // A mark below hangs from its top, or a larger one would run into the letter.
        let rise = if is_above { [-rise, rise][other] } else { inks[owner].height() - size.height };
        shifts[other] = offsets[other] + shifts[owner] - offsets[owner];
        let aside = (inks[owner].center() - bodies[owner].center() - shifts[owner]).x;
        let aside = aside * stand_in::ratio(bodies[other].width(), bodies[owner].width()).min(1.5);
        places[other] = Vec2::new(
            bodies[other].center().x + shifts[other].x + aside - size.width / 2.0,
            places[owner].y - floor(owner) + floor(other) + rise,
        );
        let mark = lent.map_or_else(|| self.mark(name, Shape { character: None, parents, only: shape.only }), |l| l.0);
        Some(vec![(base, shifts), (mark, places)])
    }

    fn mark(&mut self, name: &str, shape: Shape) -> usize {
        match self.content(shape, true) {
            Content::Parts(parts) => parts[0].0,
            content => self.push(Entry::new(format!("{name}.mark"), [0.0; 2], content)),
        }
    }
}

impl Shape {
    fn segments(&self) -> [usize; 2] {
        self.parents.each_ref().map(|outline| outline.segments().count())
    }
}

/// Whether two outlines are the same, wherever they stand.
fn is_copy(a: &Outline, b: &Outline, tolerance: f64) -> bool {
    let points = a.segments().zip(b.segments()).flat_map(|(a, b)| a.points().into_iter().zip(b.points()));
    let mut shifts = points.map(|(a, b)| a - b);
    shifts.next().is_some_and(|first| shifts.all(|shift| (shift - first).length() <= tolerance))
        && a.segments().count() == b.segments().count()
}
