//! Kerning and mark attachment: `GPOS`, `GDEF` and the legacy `kern`.
//!
//! <https://learn.microsoft.com/typography/opentype/spec/gpos>

use std::cmp::Reverse;

use kurbo::Point;
use write_fonts::FontBuilder;
use write_fonts::tables::gdef::{Gdef, LigCaretList, LigGlyph};
use write_fonts::tables::gpos::builders::{
    AnchorBuilder, MarkToBaseBuilder, MarkToLigBuilder, MarkToMarkBuilder, ValueRecordBuilder,
};
use write_fonts::tables::gpos::{Class1Record, Class2Record, Gpos, PairPos, PositionLookup, ValueFormat, ValueRecord};
use write_fonts::tables::layout::builders::{Builder, CaretValueBuilder};
use write_fonts::tables::layout::{Lookup, LookupFlag, LookupList};
use write_fonts::tables::variations::common_builder::RemapVarStore;
use write_fonts::tables::variations::ivs_builder::VariationStoreBuilder;
use write_fonts::types::Tag;

use super::Built;
use super::lookups::{Feature, id, lists, plain};
use super::variations::metric;
use crate::typeface::{Glyph, Master, Typeface};

/// Pairs of classes in a subtable, at most: it then stays within the reach of 16-bit offsets.
const CELLS: usize = 4000;
/// The pairs that a `kern` subtable's 16-bit length can describe.
const LEGACY_PAIRS: usize = 10_920;

pub fn add(font: &mut FontBuilder, typeface: &Typeface, with_legacy: bool) -> Built<()> {
    let master = typeface.default_master();
    let mut store = VariationStoreBuilder::new(1);
    let (mut features, mut lookups) = (Vec::new(), Vec::new());
    let mut register = |tag, lookup| {
        features.push(Feature { tag, language: None, lookup: Some(lookups.len() as u16) });
        lookups.push(lookup);
    };
    let pairs = kerning(typeface, &mut store);
    if !pairs.is_empty() {
        register("kern", PositionLookup::Pair(Lookup::new(LookupFlag::IGNORE_MARKS, pairs)));
    }
    let (to_base, to_ligature, to_mark) = marks(typeface)?;
    if to_base.base_glyphs().next().is_some() {
        register("mark", PositionLookup::MarkToBase(plain(to_base.build(&mut store))));
    }
    if to_ligature.lig_glyphs().next().is_some() {
        register("mark", PositionLookup::MarkToLig(plain(to_ligature.build(&mut store))));
    }
    if to_mark.mark2_glyphs().next().is_some() {
        register("mkmk", PositionLookup::MarkToMark(plain(to_mark.build(&mut store))));
    }
    let class = |glyph: &Glyph| if glyph.is_mark() { 3 } else { 1 + u16::from(!glyph.carets.is_empty()) };
    let classes = master.glyphs.iter().enumerate().map(|(index, glyph)| (id(index), class(glyph)));
    let mut gdef = Gdef::new(Some(classes.collect()), None, carets(typeface, &mut store), None);
    let (scripts, listed) = lists(&features)?;
    let mut gpos = Gpos::new(scripts, listed, LookupList::new(lookups));
    if !store.is_empty() {
        let (deltas, places) = store.build();
        gpos.remap_variation_indices(&places);
        gdef.remap_variation_indices(&places);
        gdef.item_var_store.set(deltas);
    }
    if !features.is_empty() {
        font.add_table(&gpos)?;
    }
    font.add_table(&gdef)?;
    if let Some(kern) = with_legacy.then(|| legacy(master)).flatten() {
        font.add_raw(Tag::new(b"kern"), kern);
    }
    Ok(())
}

fn carets(typeface: &Typeface, store: &mut VariationStoreBuilder) -> Option<LigCaretList> {
    let ligatures = typeface.default_master().glyphs.iter().enumerate().filter(|(_, glyph)| !glyph.carets.is_empty());
    let each = ligatures.map(|(index, glyph)| {
        let carets = (0..glyph.carets.len()).map(|at| {
            let place = metric(typeface, |master| master.glyphs[index].carets[at]);
            CaretValueBuilder::Coordinate { default: place.default, deltas: place.device_or_deltas }.build(store)
        });
        (id(index), LigGlyph::new(carets.collect()))
    });
    let (glyphs, carets): (Vec<_>, Vec<_>) = each.unzip();
    (!glyphs.is_empty()).then(|| LigCaretList::new(glyphs.into_iter().collect(), carets))
}

/// Class kerning, a few first classes to a subtable, each with only the second classes that they kern with.
fn kerning(typeface: &Typeface, store: &mut VariationStoreBuilder) -> Vec<PairPos> {
    let master = typeface.default_master();
    let columns = master.kerning.first().map_or(0, Vec::len);
    let rows: Vec<usize> = (0..master.kerning.len()).collect();
    let format = if typeface.is_variable() {
        ValueFormat::X_ADVANCE | ValueFormat::X_ADVANCE_DEVICE
    } else {
        ValueFormat::X_ADVANCE
    };
    let subtables = rows.chunks(CELLS.div_ceil(columns.max(1))).map(|rows| {
        let kerns =
            |column: &usize| typeface.masters.iter().any(|m| rows.iter().any(|row| m.kerning[*row][*column] != 0));
        let used: Vec<usize> = (0..columns).filter(kerns).collect();
        let members = |side: usize, classes: &[usize], first: u16| {
            let class = |glyph: &Glyph| classes.binary_search(&glyph.kerning[side]?).ok();
            master
                .glyphs
                .iter()
                .enumerate()
                .filter_map(|(index, glyph)| Some((id(index), first + class(glyph)? as u16)))
                .collect::<Vec<_>>()
        };
        let records = rows.iter().map(|row| {
            let values = used.iter().map(|column| metric(typeface, |master| master.kerning[*row][*column].into()));
            // Second class 0 is every glyph that is not listed.
            let cells = [0.into()].into_iter().chain(values).map(|value| {
                let record = ValueRecordBuilder { x_advance: Some(value), ..ValueRecordBuilder::new() }.build(store);
                Class2Record::new(record.with_explicit_value_format(format), ValueRecord::new())
            });
            Class1Record::new(cells.collect())
        });
        let firsts = members(0, rows, 0);
        let coverage = firsts.iter().map(|member| member.0).collect();
        PairPos::format_2(
            coverage,
            firsts.into_iter().collect(),
            members(1, &used, 1).into_iter().collect(),
            records.collect(),
        )
    });
    subtables.collect()
}

fn marks(typeface: &Typeface) -> Built<(MarkToBaseBuilder, MarkToLigBuilder, MarkToMarkBuilder)> {
    let (mut to_base, mut to_ligature, mut to_mark): (MarkToBaseBuilder, MarkToLigBuilder, MarkToMarkBuilder) =
        Default::default();
    let glyphs = &typeface.default_master().glyphs;
    let anchor = |index: usize, point: &dyn Fn(&Glyph) -> Point| AnchorBuilder {
        x: metric(typeface, |master| point(&master.glyphs[index]).x),
        y: metric(typeface, |master| point(&master.glyphs[index]).y),
        contourpoint: None,
    };
    let mut places = Vec::new();
    for (index, (place, _)) in glyphs.iter().enumerate().filter_map(|(index, glyph)| Some((index, glyph.attachment?))) {
        let point = anchor(index, &|glyph| glyph.attachment.map_or(Point::ZERO, |found| found.1));
        to_base.insert_mark(id(index), place.name(), point.clone())?;
        to_ligature.insert_mark(id(index), place.name(), point.clone())?;
        to_mark.insert_mark1(id(index), place.name(), point)?;
        places.push(place);
    }
    for (index, glyph) in glyphs.iter().enumerate() {
        let first = glyph.anchors.first().into_iter().flatten().enumerate();
        for (at, (place, _)) in first.filter(|(_, (place, _))| places.contains(place)) {
            let point = |letter: usize| anchor(index, &|glyph| glyph.anchors[letter][at].1);
            match (glyph.attachment, glyph.anchors.len()) {
                (Some(_), _) => to_mark.insert_mark2(id(index), place.name(), point(0)),
                (None, 1) => to_base.insert_base(id(index), place.name(), point(0)),
                (None, letters) => {
                    to_ligature.insert_ligature(id(index), place.name(), (0..letters).map(point).map(Some).collect());
                }
            }
        }
    }
    Ok((to_base, to_ligature, to_mark))
}

/// For PowerPoint and older Word, which read no GPOS: ASCII pairs first, then the largest values.
///
/// <https://learn.microsoft.com/typography/opentype/spec/kern>
fn legacy(master: &Master) -> Option<Vec<u8>> {
    /// Glyphs are in order of usefulness, and those after so many would not fit anyway.
    const CANDIDATES: usize = 400;
    // Windows ignores the whole table if it holds a glyph that no character of the first plane maps to.
    let mapped = master.glyphs.iter().zip(0u16..).filter(|(glyph, _)| glyph.character.is_some_and(|c| c <= '\u{FFFF}'));
    let glyphs: Vec<_> = mapped.take(CANDIDATES).collect();
    let mut pairs = Vec::new();
    for ((first, left), (second, right)) in
        glyphs.iter().flat_map(|first| glyphs.iter().map(move |second| (first, second)))
    {
        let value = first.kerning[0].zip(second.kerning[1]).map_or(0, |(row, column)| master.kerning[row][column]);
        let rarity = [first, second].iter().filter(|glyph| glyph.character > Some('~')).count();
        if value != 0 {
            pairs.push(((rarity, Reverse(value.unsigned_abs())), [*left, *right, value.cast_unsigned()]));
        }
    }
    if pairs.len() > LEGACY_PAIRS {
        pairs.select_nth_unstable(LEGACY_PAIRS);
        pairs.truncate(LEGACY_PAIRS);
        pairs.sort_unstable_by_key(|pair| pair.1);
    }
    let count = pairs.len() as u16;
    let selector = count.checked_ilog2()? as u16;
    let header = [0, 1, 0, 14 + 6 * count, 1, count, 6 << selector, selector, 6 * count - (6 << selector)];
    Some(header.into_iter().chain(pairs.into_iter().flat_map(|pair| pair.1)).flat_map(u16::to_be_bytes).collect())
}
