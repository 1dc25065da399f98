//! Pair kerning as a shaper applies it: from GPOS, or else from the legacy `kern` table.
//!
//! <https://learn.microsoft.com/typography/opentype/spec/gpos#lookup-type-2-subtable-pair-adjustment-positioning>

use std::collections::{BTreeMap, HashMap, HashSet};

use skrifa::raw::tables::gpos::{Gpos, PairPos, PositionSubtables, ValueRecord};
use skrifa::raw::tables::kern::SubtableKind;
use skrifa::raw::tables::layout::{DeviceOrVariationIndex, Feature, ScriptTags};
use skrifa::raw::tables::variations::DeltaSetIndex;
use skrifa::raw::{ReadError, TableProvider};
use skrifa::{Font, GlyphId, Tag};
use unicode_script::{Script, UnicodeScript};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::EM;

const KERN: Tag = Tag::new(b"kern");
const DIST: Tag = Tag::new(b"dist");
/// The most kerning subtables. The largest families have a few hundred.
const MAX_SUBTABLES: usize = 20_000;

/// Refuses tables whose few bytes stand for more subtables than could be read.
pub fn check(font: &Font) -> Result<(), String> {
    let list = font.tables().gpos().and_then(|gpos| gpos.lookup_list());
    let lookups = list.iter().flat_map(|list| list.lookups().iter().flatten());
    let counts = lookups.map(|lookup| match lookup.subtables() {
        Ok(PositionSubtables::Pair(tables)) => tables.len(),
        _ => 0,
    });
    let legacy = font.tables().kern().map_or(0, |kern| kern.subtables().take(MAX_SUBTABLES + 1).count());
    if counts.sum::<usize>().max(legacy) > MAX_SUBTABLES {
        Err(format!("its kerning has more than the limit of {MAX_SUBTABLES} subtables"))
    } else {
        Ok(())
    }
}

/// A glyph to be kerned: its number in the font if it has one, and the character that it stands for.
pub type Kerned = (Option<GlyphId>, char);

/// A font's kerning among a list of glyphs.
pub struct Kerning<'a> {
    font: &'a Font,
    glyphs: Vec<Option<GlyphId>>,
    /// Each glyph's script, as an index. Punctuation has none: it takes its neighbour's, or else the first, Latin.
    scripts: Vec<Option<usize>>,
    lookups: Vec<Lookup<'a>>,
}

/// Within a lookup the first subtable that matches a pair wins; lookups add up.
struct Lookup<'a> {
    /// For each script.
    applies: Vec<bool>,
    subtables: Vec<Subtable<'a>>,
}

enum Subtable<'a> {
    Gpos(PairPos<'a>),
    Legacy(SubtableKind<'a>),
}

/// The glyphs that may come second in a pair.
struct Seconds {
    ids: Vec<Option<GlyphId>>,
    places: HashMap<GlyphId, Vec<usize>>,
}

impl<'a> Kerning<'a> {
    /// Like a shaper, this passes over a subtable that cannot be read.
    pub fn new(font: &'a Font, glyphs: Vec<Kerned>) -> Self {
        let mut known = vec![Script::Latin];
        let mut index = |script: Script| {
            known.iter().position(|other| *other == script).unwrap_or_else(|| {
                known.push(script);
                known.len() - 1
            })
        };
        let own = |c: char| Some(c.script()).filter(|s| !matches!(s, Script::Common | Script::Inherited));
        let scripts = glyphs.iter().map(|glyph| own(glyph.1).map(&mut index)).collect();
        Self { font, glyphs: glyphs.iter().map(|glyph| glyph.0).collect(), scripts, lookups: lookups(font, &known) }
    }

    /// For each glyph, as the first and as the second of a pair, a number that it shares only with glyphs that are
    /// kerned alike. Then one of each kind need be read, however many there are.
    pub fn kinds(&self) -> Vec<[u64; 2]> {
        let note = |kind: &mut u64, fact: (usize, u32)| {
            *kind = xxh3_64_with_seed(&((fact.0 as u64) << 32 | u64::from(fact.1)).to_le_bytes(), *kind);
        };
        let start = |(id, script): (&Option<GlyphId>, &Option<usize>)| id.map_or(0, |_| script.unwrap_or(999) + 1);
        let mut kinds: Vec<_> = self.glyphs.iter().zip(&self.scripts).map(|glyph| [start(glyph) as u64; 2]).collect();
        let ids = || self.glyphs.iter().enumerate().filter_map(|(place, id)| Some((place, (*id)?)));
        // The glyphs that some subtable kerns one by one.
        let mut named = [HashSet::new(), HashSet::new()];
        for (at, subtable) in self.lookups.iter().flat_map(|lookup| &lookup.subtables).enumerate() {
            match subtable {
                Subtable::Gpos(PairPos::Format1(table)) => {
                    let Ok(coverage) = table.coverage() else { continue };
                    for (id, set) in ids().filter_map(|(_, id)| Some((id, coverage.get(id)?))) {
                        named[0].insert(id);
                        let Ok(set) = table.pair_sets().get(set as usize) else { continue };
                        named[1]
                            .extend(set.pair_value_records().iter().flatten().map(|p| GlyphId::from(p.second_glyph())));
                    }
                }
                Subtable::Gpos(PairPos::Format2(table)) => {
                    let (Ok(coverage), Ok(firsts), Ok(seconds)) =
                        (table.coverage(), table.class_def1(), table.class_def2())
                    else {
                        continue;
                    };
                    for (place, id) in ids() {
                        if coverage.get(id).is_some() {
                            note(&mut kinds[place][0], (at, firsts.get(id)));
                        }
                        note(&mut kinds[place][1], (at, seconds.get(id)));
                    }
                }
                Subtable::Legacy(SubtableKind::Format0(table)) => {
                    named[0].extend(table.pairs().iter().map(|pair| GlyphId::from(pair.left())));
                    named[1].extend(table.pairs().iter().map(|pair| GlyphId::from(pair.right())));
                }
                _ => named.iter_mut().for_each(|named| named.extend(ids().map(|glyph| glyph.1))),
            }
        }
        for (place, id) in ids() {
            for (kind, _) in kinds[place].iter_mut().zip(&named).filter(|(_, named)| named.contains(&id)) {
                note(kind, (u32::MAX as usize, id.to_u32()));
            }
        }
        kinds
    }

    /// For each of `firsts`, its kerning with those of `seconds` that have any: their index there, and how much
    /// farther apart the two stand, in units of the common em.
    pub fn rows(&self, firsts: &[usize], seconds: &[usize]) -> Vec<Vec<(usize, f32)>> {
        let mut among = Seconds { ids: seconds.iter().map(|at| self.glyphs[*at]).collect(), places: HashMap::new() };
        for (place, id) in among.ids.iter().enumerate().filter_map(|(place, id)| Some((place, (*id)?))) {
            among.places.entry(id).or_default().push(place);
        }
        let classes = |lookup: &Lookup| lookup.subtables.iter().map(|table| table.classes(&among)).collect::<Vec<_>>();
        let classes: Vec<_> = self.lookups.iter().map(classes).collect();
        let scale = EM as f32 / f32::from(self.font.units_per_em());
        // The first glyph and the lookup that last matched each second glyph.
        let mut matched = vec![None; seconds.len()];
        let mut sums = vec![0.0; seconds.len()];
        let row = |&first: &usize| {
            let Some(id) = self.glyphs[first] else { return Vec::new() };
            let mut kerned = Vec::new();
            for (at, (lookup, classes)) in self.lookups.iter().zip(&classes).enumerate() {
                for (subtable, classes) in lookup.subtables.iter().zip(classes) {
                    self.pairs(subtable, id, &among, classes, |second, value| {
                        let is_first_match = matched[second].replace((first, at)) != Some((first, at));
                        let script = self.scripts[first].or(self.scripts[seconds[second]]).unwrap_or(0);
                        if is_first_match && value != 0.0 && lookup.applies[script] {
                            sums[second] += value * scale;
                            kerned.push(second);
                        }
                    });
                }
            }
            kerned.sort_unstable();
            kerned.dedup();
            kerned.into_iter().map(|second| (second, std::mem::take(&mut sums[second]))).collect()
        };
        firsts.iter().map(row).collect()
    }

    fn pairs(
        &self,
        subtable: &Subtable,
        first: GlyphId,
        seconds: &Seconds,
        classes: &[(usize, usize)],
        mut found: impl FnMut(usize, f32),
    ) -> Option<()> {
        let places = |id: GlyphId| seconds.places.get(&id).into_iter().flatten().copied();
        let each = |kerning: &dyn Fn(GlyphId) -> Option<i32>| -> Vec<_> {
            seconds.ids.iter().enumerate().filter_map(|(at, id)| Some((at, kerning((*id)?)? as f32))).collect()
        };
        match subtable {
            Subtable::Gpos(PairPos::Format1(table)) => {
                let set = table.pair_sets().get(table.coverage().ok()?.get(first)? as usize).ok()?;
                for pair in set.pair_value_records().iter().flatten() {
                    for second in places(pair.second_glyph().into()) {
                        found(second, self.gap(pair.value_record1(), pair.value_record2()));
                    }
                }
            }
            Subtable::Gpos(PairPos::Format2(table)) => {
                table.coverage().ok()?.get(first)?;
                let record = table.class1_records().get(table.class_def1().ok()?.get(first) as usize).ok()?;
                let pairs = record.class2_records().iter().flatten();
                let values: Vec<_> = pairs.map(|pair| self.gap(pair.value_record1(), pair.value_record2())).collect();
                for (second, value) in classes.iter().filter_map(|(at, class)| Some((*at, *values.get(*class)?))) {
                    found(second, value);
                }
            }
            Subtable::Legacy(SubtableKind::Format0(table)) => {
                let pairs = &table.pairs()[table.pairs().partition_point(|pair| GlyphId::from(pair.left()) < first)..];
                for pair in pairs.iter().take_while(|pair| GlyphId::from(pair.left()) == first) {
                    places(pair.right().into()).for_each(|second| found(second, pair.value().into()));
                }
            }
            Subtable::Legacy(SubtableKind::Format2(table)) => {
                each(&|second| table.kerning(first, second)).into_iter().for_each(|(at, value)| found(at, value));
            }
            Subtable::Legacy(SubtableKind::Format3(table)) => {
                each(&|second| table.kerning(first, second)).into_iter().for_each(|(at, value)| found(at, value));
            }
            _ => {}
        }
        Some(())
    }

    /// How a pair's values change the distance between its glyphs. The second one's advance only moves what follows.
    fn gap(&self, first: &ValueRecord, second: &ValueRecord) -> f32 {
        let placement = |record: &ValueRecord| self.varied(record.x_placement(), record.x_placement_device());
        self.varied(first.x_advance(), first.x_advance_device()) - placement(first) + placement(second)
    }

    fn varied(&self, value: Option<i16>, device: Option<Result<DeviceOrVariationIndex, ReadError>>) -> f32 {
        let variation = || {
            let DeviceOrVariationIndex::VariationIndex(at) = device?.ok()? else { return None };
            let index = DeltaSetIndex { outer: at.delta_set_outer_index(), inner: at.delta_set_inner_index() };
            let store = self.font.tables().gdef().ok()?.item_var_store()?.ok()?;
            Some(store.compute_delta(index, self.font.normalized_coords())?.to_f64() as f32)
        };
        f32::from(value.unwrap_or(0)) + variation().unwrap_or(0.0)
    }
}

impl Subtable<'_> {
    /// Each second glyph's index and class, if the subtable has classes.
    fn classes(&self, seconds: &Seconds) -> Vec<(usize, usize)> {
        let Self::Gpos(PairPos::Format2(table)) = self else { return Vec::new() };
        let Ok(classes) = table.class_def2() else { return Vec::new() };
        seconds.ids.iter().enumerate().filter_map(|(at, id)| Some((at, classes.get((*id)?) as usize))).collect()
    }
}

/// The lookups that kern any of the scripts, each once however many features list it.
fn lookups<'a>(font: &'a Font, scripts: &[Script]) -> Vec<Lookup<'a>> {
    let gpos = font.tables().gpos().ok();
    let mut wanted: BTreeMap<u16, Vec<bool>> = BTreeMap::new();
    let mut is_legacy = vec![true; scripts.len()];
    for (at, script) in scripts.iter().enumerate() {
        for (tag, feature) in gpos.as_ref().and_then(|gpos| features(font, gpos, *script)).unwrap_or_default() {
            is_legacy[at] &= tag != KERN;
            for index in feature.lookup_list_indices() {
                wanted.entry(index.get()).or_insert_with(|| vec![false; scripts.len()])[at] = true;
            }
        }
    }
    let modern = wanted.into_iter().filter_map(|(index, applies)| {
        let lookup = gpos.as_ref()?.lookup_list().ok()?.lookups().get(index.into()).ok()?;
        let PositionSubtables::Pair(tables) = lookup.subtables().ok()? else { return None };
        Some(Lookup { applies, subtables: tables.iter().flatten().map(Subtable::Gpos).collect() })
    });
    let kern = font.tables().kern().ok().filter(|_| is_legacy.contains(&true));
    let legacy = kern.iter().flat_map(|kern| kern.subtables().flatten());
    let legacy = legacy.filter(|table| table.is_horizontal() && !table.is_cross_stream() && !table.is_variable());
    let legacy = legacy.filter_map(|table| table.kind().ok().map(Subtable::Legacy));
    modern.chain(legacy.map(|table| Lookup { applies: is_legacy.clone(), subtables: vec![table] })).collect()
}

/// A script's `kern`, `dist` and required features, as they are at the font's instance.
fn features<'a>(font: &Font, gpos: &Gpos<'a>, script: Script) -> Option<Vec<(Tag, Feature<'a>)>> {
    let (scripts, features) = (gpos.script_list().ok()?, gpos.feature_list().ok()?);
    let tags = ScriptTags::from_unicode(Tag::from_u32(script.as_iso15924_tag()));
    let language = scripts.get(scripts.select(tags.as_slice())?.index).ok()?.default_lang_sys()?.ok()?;
    let varied = |index: u16| {
        let variations = gpos.feature_variations()?.ok()?;
        let record = variations.feature_variation_records().get(font.feature_variations().gpos? as usize)?;
        let table = record.feature_table_substitution(variations.offset_data())?.ok()?;
        let found = table.substitutions().iter().find(|found| found.feature_index() == index)?;
        found.alternate_feature(table.offset_data()).ok()
    };
    let required = language.required_feature_index();
    let listed = language.feature_indices().iter().map(|index| index.get()).chain([required]).filter_map(|index| {
        let feature =
            features.get(index).ok().filter(|found| index == required || [KERN, DIST].contains(&found.tag))?;
        Some((feature.tag, varied(index).unwrap_or(feature.element)))
    });
    Some(listed.collect())
}
