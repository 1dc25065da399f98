//! Ligatures, and a variable font's changes of construction.
//!
//! <https://learn.microsoft.com/typography/opentype/spec/gsub>

use write_fonts::FontBuilder;
use write_fonts::tables::gsub::builders::{LigatureSubBuilder, SingleSubBuilder};
use write_fonts::tables::gsub::{Gsub, SubstitutionLookup};
use write_fonts::tables::layout::builders::Builder;
use write_fonts::tables::layout::{
    Condition, ConditionSet, Feature, FeatureTableSubstitution, FeatureTableSubstitutionRecord, FeatureVariationRecord,
    FeatureVariations, Lookup, LookupFlag, LookupList,
};
use write_fonts::tables::variations::ivs_builder::VariationStoreBuilder;

use super::lookups::{id, lists};
use super::{Built, variations};
use crate::typeface::Typeface;

pub fn add(font: &mut FontBuilder, typeface: &Typeface) -> Built<()> {
    let (ligatures, (range, swaps)) = (&typeface.default_master().ligatures, &typeface.alternates);
    let (mut features, mut lookups, mut conditions) = (Vec::new(), Vec::new(), None);
    let store = &mut VariationStoreBuilder::new(0);
    if !ligatures.is_empty() {
        let mut builder = LigatureSubBuilder::default();
        ligatures
            .iter()
            .for_each(|(letters, glyph)| builder.insert(letters.iter().copied().map(id).collect(), id(*glyph)));
        features.push((b"liga", vec![0]));
        lookups.push(SubstitutionLookup::Ligature(Lookup::new(
            LookupFlag::empty(),
            builder.build(store).into_iter().map(Into::into).collect(),
        )));
    }
    if !swaps.is_empty() {
        let mut builder = SingleSubBuilder::default();
        swaps.iter().for_each(|(glyph, alternate)| builder.insert(id(*glyph), id(*alternate)));
        let [from, to] = range.map(variations::coordinate);
        let swapped =
            FeatureTableSubstitutionRecord::new(features.len() as u16, Feature::new(None, vec![lookups.len() as u16]));
        let within = ConditionSet::new(vec![Condition::format_1_axis_range(0, from, to)]);
        let record = FeatureVariationRecord::new(Some(within), Some(FeatureTableSubstitution::new(vec![swapped])));
        conditions = Some(FeatureVariations::new(vec![record]));
        // Not `rvrn`, which runs first and would hide an f from its ligatures.
        features.push((b"rclt", Vec::new()));
        lookups.push(SubstitutionLookup::Single(Lookup::new(LookupFlag::empty(), builder.build(store))));
    }
    if !lookups.is_empty() {
        let (scripts, features) = lists(features);
        font.add_table(&Gsub {
            feature_variations: conditions.into(),
            ..Gsub::new(scripts, features, LookupList::new(lookups))
        })?;
    }
    Ok(())
}
