//! Substitutions, and a variable font's changes of construction.
//!
//! <https://learn.microsoft.com/typography/opentype/spec/gsub>

use write_fonts::FontBuilder;
use write_fonts::tables::gsub::builders::{LigatureSubBuilder, SingleSubBuilder};
use write_fonts::tables::gsub::{Gsub, SubstitutionLookup};
use write_fonts::tables::layout::builders::Builder;
use write_fonts::tables::layout::{
    self, ChainedSequenceContext, Condition, ConditionSet, FeatureTableSubstitution, FeatureTableSubstitutionRecord,
    FeatureVariationRecord, FeatureVariations, LookupList, SequenceLookupRecord,
};
use write_fonts::tables::variations::ivs_builder::VariationStoreBuilder;

use super::lookups::{Feature, id, lists, plain};
use super::{Built, variations};
use crate::repertoire::Lookup;
use crate::typeface::Typeface;

/// Shapers apply it before all else, and Adobe's programs are reported to ignore variations under `rclt`.
const SWITCH: &str = "rvrn";

pub fn add(font: &mut FontBuilder, typeface: &Typeface) -> Built<()> {
    let (range, alternates) = &typeface.alternates;
    let (mut features, mut lookups) = (Vec::new(), Vec::new());
    if !alternates.is_empty() {
        features.push(Feature { tag: SWITCH, language: None, lookup: None });
        lookups.push(swaps(&Lookup::single(SWITCH, alternates.iter().copied())));
    }
    for lookup in &typeface.lookups {
        lookups.push(swaps(lookup));
        if !lookup.contexts.is_empty() {
            lookups.push(in_context(lookup, lookups.len() as u16 - 1));
        }
        features.push(Feature {
            tag: lookup.feature,
            language: lookup.language,
            lookup: Some(lookups.len() as u16 - 1),
        });
    }
    if lookups.is_empty() {
        return Ok(());
    }
    let (scripts, features) = lists(&features)?;
    let conditions = features.feature_records.iter().position(|record| record.feature_tag == SWITCH).map(|index| {
        let [from, to] = range.map(variations::coordinate);
        let swapped = FeatureTableSubstitutionRecord::new(index as u16, layout::Feature::new(None, vec![0]));
        let within = ConditionSet::new(vec![Condition::format_1_axis_range(0, from, to)]);
        let record = FeatureVariationRecord::new(Some(within), Some(FeatureTableSubstitution::new(vec![swapped])));
        FeatureVariations::new(vec![record])
    });
    font.add_table(&Gsub {
        feature_variations: conditions.into(),
        ..Gsub::new(scripts, features, LookupList::new(lookups))
    })?;
    Ok(())
}

fn swaps(lookup: &Lookup) -> SubstitutionLookup {
    let store = &mut VariationStoreBuilder::new(0);
    if lookup.inputs().len() == 1 {
        let mut builder = SingleSubBuilder::default();
        lookup.swaps.iter().for_each(|(from, to)| builder.insert(id(from[0]), id(*to)));
        SubstitutionLookup::Single(plain(builder.build(store)))
    } else {
        let mut builder = LigatureSubBuilder::default();
        lookup.swaps.iter().for_each(|(from, to)| builder.insert(from.iter().copied().map(id).collect(), id(*to)));
        SubstitutionLookup::Ligature(plain(builder.build(store)))
    }
}

/// Calls the lookup numbered `swaps` in each context that allows it.
fn in_context(lookup: &Lookup, swaps: u16) -> SubstitutionLookup {
    let coverage = |glyphs: &Vec<usize>| glyphs.iter().copied().map(id).collect();
    let subtables = lookup.contexts.iter().map(|context| {
        ChainedSequenceContext::format_3(
            context.before.iter().rev().map(coverage).collect(),
            lookup.inputs().iter().map(coverage).collect(),
            context.after.iter().map(coverage).collect(),
            context.swaps.then(|| SequenceLookupRecord::new(0, swaps)).into_iter().collect(),
        )
    });
    SubstitutionLookup::ChainContextual(plain(subtables.collect()))
}
