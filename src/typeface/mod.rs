//! Assembles drawn shapes into a font in memory: spacing, kerning, marks and names.

mod alternates;
mod corrections;
mod identity;
mod kerning;
mod ligatures;
mod marks;
mod spacing;
mod style;
mod tiles;

use kurbo::{Affine, Point, Rect, Vec2};

pub use corrections::Corrected;
pub use identity::{Identity, Ingredients};
pub use kerning::KerningClasses;
pub use marks::Place;
pub use style::{NORMAL_WIDTH, Style};

use crate::design::Design;
use crate::geometry::{Contour, Outline, mix};
use crate::repertoire::{Content, Entry, Lookup, Repertoire};
use crate::source::{EM, LineMetrics, Measures};

/// One glyph of the result: an outline, or components.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Glyph {
    pub name: String,
    pub character: Option<char>,
    /// The character that it stands for, by itself or under a feature.
    pub form_of: Option<char>,
    pub advance: f64,
    pub outline: Outline,
    /// Glyphs with outlines, and how far each is shifted.
    pub components: Vec<(usize, Vec2)>,
    /// The glyphs that it is made from.
    sources: Vec<usize>,
    /// Where marks attach to it, or to each of a ligature's letters.
    pub anchors: Vec<Vec<(Place, Point)>>,
    /// Where the cursor stands between a ligature's letters.
    pub carets: Vec<f64>,
    /// For a combining mark, the point that meets an anchor.
    pub attachment: Option<(Place, Point)>,
    /// Its kerning classes as the first and as the second of a pair.
    pub kerning: [Option<usize>; 2],
}

impl Glyph {
    /// Overlays and horns are marks too, though they keep the place that the parents gave them.
    pub fn is_mark(&self) -> bool {
        self.form_of.is_some_and(unicode_normalization::char::is_combining_mark)
    }
}

/// The blend at one λ. Glyph 0 is `.notdef`, and the repertoire's entries follow in order.
#[derive(Clone, Debug)]
pub struct Master {
    pub share: f64,
    pub glyphs: Vec<Glyph>,
    /// The kerning between each first class and each second class.
    pub kerning: Vec<Vec<i16>>,
    pub measures: Measures,
    /// Set by [`Typeface::new`], since it does not vary.
    pub line: LineMetrics,
}

impl Master {
    /// `drawn` has the outline and the advance of each entry that is drawn. The design is the first parent's.
    pub fn new(
        entries: &[Entry],
        drawn: Vec<Option<(Outline, f64)>>,
        classes: &KerningClasses,
        design: &Design,
    ) -> Self {
        let (share, measures) = (design.share, design.target.measures);
        let built = drawn.iter().map(|drawn| Some(drawn.as_ref()?.1)).collect();
        let spacing = spacing::Spacing { design, entries, built };
        let mut glyphs = vec![Glyph::default()];
        glyphs.extend(entries.iter().zip(drawn).zip(&classes.of_entry).enumerate().map(
            |(index, ((entry, drawn), kerning))| Glyph {
                name: entry.name.clone(),
                character: entry.character,
                form_of: entry.form_of,
                sources: entry.sources().map(|source| source + 1).collect(),
                advance: spacing.advance(index).round(),
                outline: drawn.map(|drawn| drawn.0).unwrap_or_default(),
                components: spacing.parts(entry).into_iter().map(|(part, shift)| (part + 1, shift.round())).collect(),
                kerning: *kerning,
                ..Glyph::default()
            },
        ));
        let mut master = Self { share, glyphs, kerning: classes.values(share), measures, line: LineMetrics::default() };
        master.glyphs[0] = notdef(&measures, master.pitch().unwrap_or(0.5 * EM));
        entries.iter().zip(1..).for_each(|(entry, index)| master.derive(entry, index));
        marks::attach(&mut master, entries);
        master
    }

    /// Completes a glyph that is made from finished letters.
    fn derive(&mut self, entry: &Entry, index: usize) {
        let (measures, sources) = (self.measures, self.glyphs[index].sources.clone());
        let letters = || sources.iter().map(|letter| &self.glyphs[*letter]);
        let mut glyph = match entry.content {
            Content::Undotted(letter) => {
                let outline = ligatures::undotted(self.flattened(&self.glyphs[letter + 1])).0;
                Glyph { outline, ..self.glyphs[index].clone() }
            }
            Content::Joined { drops_dot } => {
                let letters = letters().map(|glyph| ligatures::Letter {
                    character: glyph.form_of.unwrap_or_default(),
                    outline: measures.upright(&self.flattened(glyph)),
                    advance: glyph.advance,
                });
                let (outline, advance) =
                    ligatures::joined(letters.collect(), drops_dot, self.glyphs[index].advance, &measures);
                let kerning = [self.glyphs[sources[sources.len() - 1]].kerning[0], self.glyphs[sources[0]].kerning[1]];
                Glyph { outline: outline.transformed(measures.lean()), advance, kerning, ..self.glyphs[index].clone() }
            }
            _ if entry.joins.is_empty() => return,
            _ => self.glyphs[index].clone(),
        };
        // The letters share any tightening equally.
        let widths: Vec<f64> = letters().map(|letter| letter.advance).collect();
        let tighter = (widths.iter().sum::<f64>() - glyph.advance) / (widths.len() - 1).max(1) as f64;
        glyph.carets =
            (1..widths.len()).map(|count| widths[..count].iter().map(|w| w - tighter).sum::<f64>().round()).collect();
        self.glyphs[index] = glyph;
    }

    /// A glyph's ink, with its components resolved.
    pub fn flattened(&self, glyph: &Glyph) -> Outline {
        let parts = glyph
            .components
            .iter()
            .flat_map(|(part, shift)| self.glyphs[*part].outline.transformed(Affine::translate(*shift)).contours);
        Outline { contours: glyph.outline.contours.iter().cloned().chain(parts).collect() }
    }

    /// The one advance of a monospaced font, judged by ASCII: wide and combining glyphs may differ.
    pub fn pitch(&self) -> Option<f64> {
        let ascii = || self.glyphs.iter().filter(|glyph| glyph.character.is_some_and(|c| c.is_ascii_graphic()));
        let first = ascii().next()?.advance;
        (ascii().count() > 12 && ascii().all(|glyph| (glyph.advance - first).abs() <= 2.0)).then_some(first)
    }
}

/// A whole font: one master, or several along the blend axis.
#[derive(Clone, Debug)]
pub struct Typeface {
    pub identity: Identity,
    /// In the order of their shares, with the default in the middle.
    pub masters: Vec<Master>,
    /// Substitutions among the glyphs, in the order in which they apply.
    pub lookups: Vec<Lookup>,
    /// The range of λ in which a variable font swaps glyphs for their alternates, and the swaps.
    pub alternates: ([f64; 2], Vec<(usize, usize)>),
}

impl Typeface {
    /// `swaps` is what [`Master::adopt`] returned, for the λ in `range`.
    pub fn new(
        identity: Identity,
        repertoire: &Repertoire,
        mut masters: Vec<Master>,
        (range, swaps): ([f64; 2], Vec<(usize, usize)>),
    ) -> Self {
        let (line, is_variable) = (identity.line, masters.len() > 1);
        for master in &mut masters {
            master.line = line;
            let stroke = mix(master.measures.stem, master.measures.bar, 0.5);
            for (glyph, entry) in master.glyphs[1..].iter_mut().zip(&repertoire.entries) {
                if let Content::Tile(character) = entry.content {
                    let bottom = line.descender - (line.line_gap / 2.0).round();
                    let cell =
                        Rect::new(0.0, bottom, glyph.advance, bottom + line.ascender - line.descender + line.line_gap);
                    glyph.outline = tiles::tile(character, cell, stroke);
                }
                if matches!(entry.content, Content::Tile(_) | Content::Joined { .. } | Content::Undotted(_))
                    && !is_variable
                {
                    glyph.outline = glyph.outline.without_overlaps();
                }
            }
        }
        let lookups = repertoire.lookups.iter().filter_map(|lookup| lookup.renumbered(|entry| Some(entry + 1)));
        let mut lookups: Vec<_> = lookups.collect();
        let swaps = alternates::extend(&mut lookups, &mut masters, swaps);
        Self { identity, masters, lookups, alternates: (range, swaps) }
    }

    pub fn default_master(&self) -> &Master {
        &self.masters[self.masters.len() / 2]
    }

    pub fn is_variable(&self) -> bool {
        self.masters.len() > 1
    }
}

/// A hollow box.
fn notdef(measures: &Measures, advance: f64) -> Glyph {
    let outer = Rect::new(0.12 * advance, 0.0, 0.88 * advance, measures.cap_height.max(0.2 * EM));
    let frame = |r: Rect| Contour::polygon(&[(r.x0, r.y0), (r.x1, r.y0), (r.x1, r.y1), (r.x0, r.y1)].map(Point::from));
    let inner = outer.inset(-0.1 * outer.size().min_side());
    let outline = Outline { contours: vec![frame(outer), frame(inner).reversed()] };
    Glyph { name: ".notdef".into(), advance, outline, ..Glyph::default() }
}
