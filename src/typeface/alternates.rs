//! The glyphs that a variable font swaps in where its letters change construction.
//!
//! The swap comes before every other feature, so each of those must work on the alternates too.

use std::collections::BTreeMap;

use kurbo::Vec2;

use super::{Glyph, Master};
use crate::geometry::Outline;
use crate::repertoire::Lookup;

impl Master {
    /// Adds the glyphs of `other` that show the `differing` entries, and returns each glyph with its alternate.
    pub fn adopt(&mut self, other: &Self, differing: &[usize]) -> Vec<(usize, usize)> {
        let mut swaps = BTreeMap::new();
        for (index, glyph) in other.glyphs.iter().enumerate() {
            if differing.binary_search(&index.wrapping_sub(1)).is_ok()
                || glyph.sources.iter().any(|source| swaps.contains_key(source))
            {
                let swapped = |(part, shift): &(usize, Vec2)| (*swaps.get(part).unwrap_or(part), *shift);
                let components = glyph.components.iter().map(swapped).collect();
                swaps.insert(index, self.add_alternate(Glyph { components, ..glyph.clone() }));
            }
        }
        swaps.into_iter().collect()
    }

    fn add_alternate(&mut self, glyph: Glyph) -> usize {
        self.glyphs.push(Glyph { name: format!("{}.alt", glyph.name), character: None, ..glyph });
        self.glyphs.len() - 1
    }

    /// Adds an alternate that looks the same as the glyph.
    fn add_copy(&mut self, index: usize) -> usize {
        let mut copy = Glyph { outline: Outline::default(), ..self.glyphs[index].clone() };
        if !self.glyphs[index].outline.is_empty() {
            copy.components = vec![(index, Vec2::ZERO)];
        }
        self.add_alternate(copy)
    }
}

/// Extends the lookups to the alternates, and returns the swaps that start from a character.
pub fn extend(lookups: &mut [Lookup], masters: &mut [Master], swaps: Vec<(usize, usize)>) -> Vec<(usize, usize)> {
    let mut swaps: BTreeMap<usize, usize> = swaps.into_iter().collect();
    // Only an alternate can lead to one, so whatever leads to a glyph that has one gets a copy.
    let lacking = |swaps: &BTreeMap<usize, usize>| {
        let leading = lookups.iter().flat_map(|lookup| &lookup.swaps).filter(|swap| swaps.contains_key(&swap.1));
        let mut lacking: Vec<usize> =
            leading.flat_map(|swap| &swap.0).copied().filter(|glyph| !swaps.contains_key(glyph)).collect();
        lacking.sort_unstable();
        lacking.dedup();
        Some(lacking).filter(|lacking| !lacking.is_empty())
    };
    while let Some(lacking) = lacking(&swaps) {
        for glyph in lacking {
            swaps.extend(masters.iter_mut().map(|master| (glyph, master.add_copy(glyph))));
        }
    }
    let alternate = |glyph: &usize| *swaps.get(glyph).unwrap_or(glyph);
    for lookup in lookups {
        let changed = lookup.swaps.iter().filter(|(from, _)| from.iter().any(|glyph| swaps.contains_key(glyph)));
        let more: Vec<_> = changed.map(|(from, to)| (from.iter().map(alternate).collect(), alternate(to))).collect();
        lookup.swaps.extend(more);
        for place in lookup.contexts.iter_mut().flat_map(|context| context.before.iter_mut().chain(&mut context.after))
        {
            place.extend(place.clone().iter().filter_map(|glyph| swaps.get(glyph)));
        }
    }
    swaps.into_iter().filter(|swap| masters[0].glyphs[swap.0].character.is_some()).collect()
}
