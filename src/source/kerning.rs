//! Pair kerning from GPOS, or else from the legacy `kern` table, read a row at a time.
//!
//! <https://learn.microsoft.com/typography/opentype/spec/gpos#lookup-type-2-subtable-pair-adjustment-positioning>

use std::collections::{BTreeMap, HashMap};

use skrifa::raw::tables::gpos::{Gpos, PairPos, PositionSubtables, ValueRecord};
use skrifa::raw::tables::kern::SubtableKind;
use skrifa::raw::tables::layout::DeviceOrVariationIndex;
use skrifa::raw::tables::variations::DeltaSetIndex;
use skrifa::raw::{ReadError, TableProvider};
use skrifa::{Font, GlyphId, Tag};
use unicode_script::{Script, UnicodeScript};

use super::EM;

/// The OpenType tags under which a script's kerning is looked for, in the order that shapers try.
const SCRIPTS: [(Script, [&[u8; 4]; 3]); 3] = [
    (Script::Latin, [b"latn", b"DFLT", b"dflt"]),
    (Script::Greek, [b"grek", b"DFLT", b"latn"]),
    (Script::Cyrillic, [b"cyrl", b"DFLT", b"latn"]),
];

/// The most kerning subtables. The largest families have a few hundred.
const MAX_SUBTABLES: usize = 20_000;

/// Refuses a table whose few bytes stand for more subtables than could be read.
pub fn check(font: &Font) -> Result<(), String> {
    let Ok(list) = font.tables().gpos().and_then(|gpos| gpos.lookup_list()) else { return Ok(()) };
    let counts = list.lookups().iter().flatten().map(|lookup| match lookup.subtables() {
        Ok(PositionSubtables::Pair(tables)) => tables.len(),
        _ => 0,
    });
    if counts.sum::<usize>() > MAX_SUBTABLES {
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
    glyphs: Vec<Kerned>,
    /// Each glyph's index in `SCRIPTS`; punctuation takes its neighbour's.
    scripts: Vec<Option<usize>>,
    places: HashMap<GlyphId, Vec<usize>>,
    lookups: Vec<Lookup<'a>>,
}

struct Lookup<'a> {
    applies: [bool; SCRIPTS.len()],
    /// Each subtable, with the class of every glyph on the right if it is class-based.
    subtables: Vec<(PairPos<'a>, Vec<usize>)>,
}

impl<'a> Kerning<'a> {
    /// Like a shaper, this passes over a subtable that cannot be read.
    pub fn new(font: &'a Font, glyphs: Vec<Kerned>) -> Self {
        let mut places: HashMap<_, Vec<_>> = HashMap::new();
        for (place, id) in glyphs.iter().enumerate().filter_map(|(place, glyph)| Some((place, glyph.0?))) {
            places.entry(id).or_default().push(place);
        }
        let scripts = glyphs.iter().map(|(_, c)| SCRIPTS.iter().position(|s| s.0 == c.script())).collect();
        let lookups = font.tables().gpos().and_then(|gpos| lookups(&gpos, &glyphs)).unwrap_or_default();
        Self { font, glyphs, scripts, places, lookups }
    }

    /// The kerning, in units of the common em, between glyph `left` and each glyph after it.
    /// `None` stands for a row of zeros.
    pub fn row(&self, left: usize) -> Option<Vec<f32>> {
        let id = self.glyphs[left].0?;
        let mut row = Vec::new();
        let scale = EM as f32 / f32::from(self.font.units_per_em());
        let mut add = |right: usize, value: f32| {
            row.resize(self.glyphs.len(), 0.0);
            row[right] += value * scale;
        };
        if self.lookups.is_empty() {
            self.legacy(id, &mut add);
        }
        for lookup in &self.lookups {
            // Within a lookup the first subtable that matches a pair wins; lookups add up.
            let mut matched = Vec::new();
            for (subtable, classes) in &lookup.subtables {
                self.pairs(subtable, classes, id, |right, value| {
                    matched.resize(self.glyphs.len(), false);
                    let script = self.scripts[left].or(self.scripts[right]).unwrap_or(0);
                    if !std::mem::replace(&mut matched[right], true) && lookup.applies[script] && value != 0.0 {
                        add(right, value);
                    }
                });
            }
        }
        (!row.is_empty()).then_some(row)
    }

    fn pairs(
        &self,
        subtable: &PairPos,
        classes: &[usize],
        left: GlyphId,
        mut found: impl FnMut(usize, f32),
    ) -> Option<()> {
        match subtable {
            PairPos::Format1(table) => {
                let set = table.pair_sets().get(table.coverage().ok()?.get(left)? as usize).ok()?;
                for pair in set.pair_value_records().iter().flatten() {
                    for right in self.places.get(&pair.second_glyph().into()).into_iter().flatten() {
                        found(*right, self.advance(pair.value_record1()) + self.advance(pair.value_record2()));
                    }
                }
            }
            PairPos::Format2(table) => {
                table.coverage().ok()?.get(left)?;
                let record = table.class1_records().get(table.class_def1().ok()?.get(left) as usize).ok()?;
                let pairs = record.class2_records().iter().flatten();
                let values: Vec<_> =
                    pairs.map(|p| self.advance(p.value_record1()) + self.advance(p.value_record2())).collect();
                for (right, class) in classes.iter().enumerate() {
                    if let Some(value) = values.get(*class) {
                        found(right, *value);
                    }
                }
            }
            _ => {}
        }
        Some(())
    }

    fn advance(&self, record: &ValueRecord) -> f32 {
        let variation = || {
            let DeviceOrVariationIndex::VariationIndex(at) = record.x_advance_device()?.ok()? else { return None };
            let index = DeltaSetIndex { outer: at.delta_set_outer_index(), inner: at.delta_set_inner_index() };
            let store = self.font.tables().gdef().ok()?.item_var_store()?.ok()?;
            Some(store.compute_delta(index, self.font.normalized_coords())?.to_f64() as f32)
        };
        f32::from(record.x_advance().unwrap_or(0)) + variation().unwrap_or(0.0)
    }

    fn legacy(&self, left: GlyphId, add: &mut impl FnMut(usize, f32)) {
        let Ok(kern) = self.font.tables().kern() else { return };
        for subtable in
            kern.subtables().flatten().filter(|s| s.is_horizontal() && !s.is_cross_stream() && !s.is_variable())
        {
            let mut each = |kerning: &dyn Fn(GlyphId) -> Option<i32>| {
                for (right, (id, _)) in self.glyphs.iter().enumerate() {
                    if let Some(value) = id.and_then(kerning) {
                        add(right, value as f32);
                    }
                }
            };
            match subtable.kind() {
                Ok(SubtableKind::Format0(table)) => each(&|right| table.kerning(left, right)),
                Ok(SubtableKind::Format2(table)) => each(&|right| table.kerning(left, right)),
                Ok(SubtableKind::Format3(table)) => each(&|right| table.kerning(left, right)),
                _ => {}
            }
        }
    }
}

/// The lookups of the `kern` feature, each once however many features list it.
fn lookups<'a>(gpos: &Gpos<'a>, glyphs: &[Kerned]) -> Result<Vec<Lookup<'a>>, ReadError> {
    let (scripts, features, list) = (gpos.script_list()?, gpos.feature_list()?, gpos.lookup_list()?);
    let mut wanted: BTreeMap<u16, [bool; SCRIPTS.len()]> = BTreeMap::new();
    for (script, (_, tags)) in SCRIPTS.iter().enumerate() {
        let record = |tag: &&[u8; 4]| scripts.script_records().iter().find(|r| r.script_tag() == Tag::new(tag));
        let Some(record) = tags.iter().find_map(record) else { continue };
        let Some(language) = record.script(scripts.offset_data())?.default_lang_sys() else { continue };
        let listed =
            language?.feature_indices().iter().filter_map(|i| features.feature_records().get(usize::from(i.get())));
        for feature in listed.filter(|feature| feature.feature_tag() == Tag::new(b"kern")) {
            for index in feature.feature(features.offset_data())?.lookup_list_indices() {
                wanted.entry(index.get()).or_default()[script] = true;
            }
        }
    }
    let with_classes = |subtable: PairPos<'a>| {
        let definition = if let PairPos::Format2(table) = &subtable { table.class_def2().ok() } else { None };
        let class = |(id, _): &Kerned| Some(definition.as_ref()?.get((*id)?) as usize);
        let classes = glyphs.iter().filter(|_| definition.is_some()).map(|g| class(g).unwrap_or(usize::MAX)).collect();
        (subtable, classes)
    };
    let read = wanted.into_iter().filter_map(|(index, applies)| {
        let PositionSubtables::Pair(tables) = list.lookups().get(index.into()).ok()?.subtables().ok()? else {
            return None;
        };
        Some(Lookup { applies, subtables: tables.iter().flatten().map(with_classes).collect() })
    });
    Ok(read.collect())
}
