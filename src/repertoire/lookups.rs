//! The blend's substitutions, defined once for every format.

/// A language's OpenType script and language tags, and its BCP 47 tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Language {
    pub script: &'static str,
    pub tag: &'static str,
    pub code: &'static str,
}

/// Substitutions that are made in one pass over the text. Lookups apply in their order.
#[derive(Clone, Debug, Default)]
pub struct Lookup {
    pub feature: &'static str,
    /// The only language for which it applies.
    pub language: Option<Language>,
    /// Glyphs, and the one that replaces them.
    pub swaps: Vec<(Vec<usize>, usize)>,
    /// If there are any, the first that matches decides whether to swap, and all swaps are of one length.
    pub contexts: Vec<Context>,
}

/// The glyphs that may stand at each place before and after a swap, in reading order.
#[derive(Clone, Debug)]
pub struct Context {
    pub before: Vec<Vec<usize>>,
    pub after: Vec<Vec<usize>>,
    pub swaps: bool,
}

impl Context {
    pub fn between(before: &[&[usize]], after: &[&[usize]]) -> Self {
        let owned = |places: &[&[usize]]| places.iter().map(|glyphs| glyphs.to_vec()).collect();
        Self { before: owned(before), after: owned(after), swaps: true }
    }

    pub fn never(before: &[&[usize]], after: &[&[usize]]) -> Self {
        Self { swaps: false, ..Self::between(before, after) }
    }
}

impl Lookup {
    /// One glyph for another. Where a glyph is given two replacements, the first holds.
    pub fn single(feature: &'static str, swaps: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let mut swaps: Vec<_> = swaps.into_iter().filter(|(from, to)| from != to).collect();
        swaps.sort_by_key(|swap| swap.0);
        swaps.dedup_by_key(|swap| swap.0);
        Self { feature, swaps: swaps.into_iter().map(|(from, to)| (vec![from], to)).collect(), ..Self::default() }
    }

    /// The glyphs that may stand at each place of a swap.
    pub fn inputs(&self) -> Vec<Vec<usize>> {
        let at = |place: usize| {
            let glyphs: std::collections::BTreeSet<_> = self.swaps.iter().map(|swap| swap.0[place]).collect();
            glyphs.into_iter().collect()
        };
        (0..self.swaps.iter().map(|swap| swap.0.len()).min().unwrap_or(0)).map(at).collect()
    }

    /// The most glyphs that it looks at, from the first of a swap on.
    pub fn reach(&self) -> usize {
        let longest = self.swaps.iter().map(|swap| swap.0.len()).max().unwrap_or(0);
        longest + self.contexts.iter().map(|context| context.after.len()).max().unwrap_or(0)
    }

    /// With each glyph renumbered. What needs a glyph that has no number goes, and `None` is left if that is all.
    pub fn renumbered(&self, number: impl Fn(usize) -> Option<usize>) -> Option<Self> {
        let swaps = self.swaps.iter().filter_map(|(from, to)| {
            Some((from.iter().map(|glyph| number(*glyph)).collect::<Option<_>>()?, number(*to)?))
        });
        let places = |places: &[Vec<usize>]| {
            let each = places.iter().map(|glyphs| glyphs.iter().filter_map(|glyph| number(*glyph)).collect::<Vec<_>>());
            each.map(|glyphs| (!glyphs.is_empty()).then_some(glyphs)).collect::<Option<_>>()
        };
        let contexts = self.contexts.iter().filter_map(|context| {
            Some(Context { before: places(&context.before)?, after: places(&context.after)?, swaps: context.swaps })
        });
        let result = Self { swaps: swaps.collect(), contexts: contexts.collect(), ..*self };
        let applies = self.contexts.is_empty() || result.contexts.iter().any(|context| context.swaps);
        (applies && !result.swaps.is_empty()).then_some(result)
    }
}
