//! Advances, and the places of components, in a blend.

use kurbo::{Point, Vec2};

use crate::design::Design;
use crate::geometry::{mix, mix_boxes};
use crate::repertoire::Entry;

/// How a blend spaces its entries. The design is the first parent's.
pub struct Spacing<'a> {
    pub design: &'a Design,
    pub entries: &'a [Entry],
    /// The advance that each drawn entry was built for.
    pub built: Vec<Option<f64>>,
}

impl Spacing<'_> {
    fn is_lowercase(&self, entry: usize) -> bool {
        self.entries[entry].shape().and_then(|shape| shape.character).is_some_and(char::is_lowercase)
    }

    /// The parents' mean advance, at the design's width and spacing.
    fn expected(&self, entry: &Entry, is_lowercase: bool) -> f64 {
        let Design { natural, target, share, .. } = self.design;
        natural.widths(target, is_lowercase).advance(mix(entry.advances[0], entry.advances[1], *share))
    }

    /// How much wider than that an entry's base was built.
    fn surplus(&self, base: usize) -> f64 {
        self.built[base].map_or(0.0, |built| built - self.expected(&self.entries[base], self.is_lowercase(base)))
    }

    pub fn advance(&self, index: usize) -> f64 {
        let entry = &self.entries[index];
        let composed = || match entry.parts().first() {
            Some((base, _)) if entry.advances != [0.0; 2] => {
                self.expected(entry, self.is_lowercase(*base)) + self.surplus(*base)
            }
            _ => self.expected(entry, true),
        };
        self.built[index].unwrap_or_else(composed)
    }

    /// Each part of an entry and how far it is shifted. Marks follow the middle of their base, and its height.
    pub fn parts(&self, entry: &Entry) -> Vec<(usize, Vec2)> {
        let Design { natural, target, share, .. } = self.design;
        let Some(&(base, _)) = entry.parts().first() else { return Vec::new() };
        let place = |point: Point, is_lowercase: bool| {
            Point::new(
                natural.widths(target, is_lowercase).x(point.x),
                natural.levels(target, is_lowercase, []).at(point.y),
            )
        };
        let shifted = |&(part, [a, b]): &(usize, [Vec2; 2])| {
            let parents =
                self.entries[part].shape().map(|shape| shape.parents.each_ref().map(|outline| outline.bounds()));
            let centre = parents.map(|boxes| mix_boxes(boxes, *share).center()).unwrap_or_default();
            let shift =
                place(centre + b.lerp(a, *share), self.is_lowercase(base)) - place(centre, self.is_lowercase(part));
            let shift = shift + Vec2::new(if part == base { 0.0 } else { self.surplus(base) / 2.0 }, 0.0);
            (part, (target.measures.lean() * shift.to_point()).to_vec2())
        };
        entry.parts().iter().map(shifted).collect()
    }
}
