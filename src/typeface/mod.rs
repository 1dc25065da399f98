//! Assembles drawn shapes into a font in memory: spacing, kerning, marks and names.

mod identity;
mod kerning;
mod marks;
mod style;

use kurbo::{Affine, Point, Rect, Vec2};

pub use identity::{Identity, Ingredients};
pub use kerning::KerningClasses;
pub use marks::Place;

use crate::geometry::{Contour, Outline, mix};
use crate::repertoire::Entry;
use crate::source::{EM, Font, LineMetrics, Measures};

/// One glyph of the result: an outline, or components.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Glyph {
    pub name: String,
    pub character: Option<char>,
    pub advance: f64,
    pub outline: Outline,
    /// Glyphs with outlines, and how far each is shifted.
    pub components: Vec<(usize, Vec2)>,
    /// Where marks attach to it.
    pub anchors: Vec<(Place, Point)>,
    /// For a combining mark, the point that meets an anchor.
    pub attachment: Option<(Place, Point)>,
    /// Its kerning classes as the first and as the second of a pair.
    pub kerning: [Option<usize>; 2],
}

impl Glyph {
    /// Overlays and horns are marks too, though they keep the place that the parents gave them.
    pub fn is_mark(&self) -> bool {
        self.character.is_some_and(unicode_normalization::char::is_combining_mark)
    }
}

/// The blend at one λ. Glyph 0 is `.notdef`, and the repertoire's entries follow in order.
#[derive(Clone, Debug)]
pub struct Master {
    pub share: f64,
    pub glyphs: Vec<Glyph>,
    /// The kerning between each first class and each second class.
    pub kerning: Vec<Vec<i16>>,
    /// The letters of each ligature, and its glyph.
    pub ligatures: Vec<(Vec<usize>, usize)>,
    pub measures: Measures,
    pub line: LineMetrics,
}

impl Master {
    /// `outlines` has one for each entry, empty unless the entry is drawn.
    pub fn new(
        fonts: [&Font; 2],
        entries: &[Entry],
        outlines: Vec<Outline>,
        classes: &KerningClasses,
        share: f64,
    ) -> Self {
        let measures = Measures::mix(&fonts[0].measures, &fonts[1].measures, share);
        let mut glyphs = vec![Glyph::default()];
        glyphs.extend(entries.iter().zip(outlines).zip(&classes.of_entry).map(|((entry, outline), kerning)| {
            let placed = |(part, [a, b]): &(usize, [Vec2; 2])| {
                (part + 1, (measures.lean() * b.lerp(*a, share).to_point()).to_vec2().round())
            };
            Glyph {
                name: entry.name.clone(),
                character: entry.character,
                advance: mix(entry.advances[0], entry.advances[1], share).round(),
                outline,
                components: entry.parts().iter().map(placed).collect(),
                kerning: *kerning,
                ..Glyph::default()
            }
        }));
        let line =
            |field: fn(&LineMetrics) -> f64| mix(field(&fonts[0].info.line), field(&fonts[1].info.line), share).round();
        let line = LineMetrics {
            ascender: line(|l| l.ascender),
            descender: line(|l| l.descender),
            line_gap: line(|l| l.line_gap),
        };
        let glyph_of = |letter| glyphs.iter().position(|glyph| glyph.character == Some(letter));
        let ligatures = entries
            .iter()
            .zip(1..)
            .filter_map(|(entry, glyph)| Some((entry.joins?.chars().map(glyph_of).collect::<Option<_>>()?, glyph)));
        let mut master =
            Self { share, ligatures: ligatures.collect(), glyphs, kerning: classes.values(share), measures, line };
        master.glyphs[0] = notdef(&measures, master.pitch().unwrap_or(0.5 * EM));
        marks::attach(&mut master);
        master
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

    /// Adds the glyphs of `other` that show the `differing` entries, and returns each glyph with its alternate.
    pub fn adopt(&mut self, other: &Self, differing: &[usize]) -> Vec<(usize, usize)> {
        let mut swaps: Vec<(usize, usize)> = Vec::new();
        for (index, glyph) in other.glyphs.iter().enumerate() {
            let swapped = |part: usize| swaps.iter().find(|swap| swap.0 == part).map(|swap| swap.1);
            if differing.binary_search(&index.wrapping_sub(1)).is_ok()
                || glyph.components.iter().any(|part| swapped(part.0).is_some())
            {
                let components =
                    glyph.components.iter().map(|(part, shift)| (swapped(*part).unwrap_or(*part), *shift)).collect();
                swaps.push((index, self.glyphs.len()));
                self.glyphs.push(Glyph {
                    name: format!("{}.alt", glyph.name),
                    character: None,
                    components,
                    ..glyph.clone()
                });
            }
        }
        swaps
    }
}

/// A whole font: one master, or several along the blend axis.
#[derive(Clone, Debug)]
pub struct Typeface {
    pub identity: Identity,
    /// In the order of their shares, with the default in the middle.
    pub masters: Vec<Master>,
    /// The range of λ in which a variable font swaps glyphs for their alternates, and the swaps.
    pub alternates: ([f64; 2], Vec<(usize, usize)>),
}

impl Typeface {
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
