//! Reads UFOs. A parent is compiled in memory, without its feature file, and then read like any other font.
//!
//! <https://unifiedfontobject.org/versions/ufo3/>

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use kurbo::{Affine, BezPath};
use norad::fontinfo::StyleMapStyle;
use norad::{ContourPoint, DataRequest, PointType};
use write_fonts::FontBuilder;
use write_fonts::tables::cmap::Cmap;
use write_fonts::tables::gpos::builders::{PairPosBuilder, ValueRecordBuilder};
use write_fonts::tables::gpos::{Gpos, PositionLookup};
use write_fonts::tables::gsub::Gsub;
use write_fonts::tables::head::Head;
use write_fonts::tables::hhea::Hhea;
use write_fonts::tables::hmtx::{Hmtx, LongMetric};
use write_fonts::tables::layout::LookupList;
use write_fonts::tables::layout::builders::Builder;
use write_fonts::tables::name::{Name, NameRecord};
use write_fonts::tables::os2::{Os2, SelectionFlags};
use write_fonts::tables::variations::ivs_builder::VariationStoreBuilder;
use write_fonts::types::{FWord, GlyphId, NameId};

use super::EM;
use super::glyphs::MAX_REACH;
use super::info::MAX_NOTICE;
use crate::geometry::Outline;
use crate::output::{Built, cff, lookups};

/// The most components in a glyph, counting those of its components. It also ends a loop of them.
const MAX_COMPONENTS: usize = 256;
/// CFF numbers its names up to 65,000.
const MAX_GLYPHS: usize = 64_000;
/// The em of a UFO that states none.
const USUAL_EM: f64 = 1000.0;

pub fn em(ufo: &norad::Font) -> f64 {
    ufo.font_info.units_per_em.map_or(USUAL_EM, |em| em.as_f64())
}

/// A glyph's closed contours and those of its components, times `scale`. `other` draws a component that the layer
/// lacks, at that scale.
pub fn path(
    layer: &norad::Layer,
    name: &str,
    scale: f64,
    other: &dyn Fn(&str) -> Option<BezPath>,
) -> Result<BezPath, String> {
    // A mirrored path is turned round, so that it still adds to the ink that it overlaps.
    let placed =
        |path: BezPath, place: Affine| place * if place.determinant() < 0.0 { path.reverse_subpaths() } else { path };
    let (mut path, mut waiting) = (BezPath::new(), vec![(name, Affine::scale(scale))]);
    for _ in 0..=MAX_COMPONENTS {
        let Some((name, place)) = waiting.pop() else { return Ok(path) };
        let Some(glyph) = layer.get_glyph(name) else {
            let part = other(name).ok_or(format!("has the component {name}, which neither it nor the blend has"))?;
            path.extend(placed(part, place * Affine::scale(1.0 / scale)));
            continue;
        };
        for mut contour in glyph.contours.iter().filter(|contour| contour.is_closed()).cloned() {
            // A TrueType contour needs no point on its curve, but the converter does.
            if let [first, .., last] = &contour.points[..]
                && contour.points.iter().all(|point| point.typ == PointType::OffCurve)
            {
                let (x, y) = first.to_kurbo().midpoint(last.to_kurbo()).into();
                contour.points.push(ContourPoint::new(x, y, PointType::QCurve, true, None, None));
            }
            path.extend(placed(contour.to_kurbo().map_err(|error| format!("is damaged ({error})"))?, place));
        }
        waiting.extend(
            glyph.components.iter().rev().map(|part| (part.base.as_str(), place * Affine::from(part.transform))),
        );
    }
    Err(format!("has itself for a component, or more than the limit of {MAX_COMPONENTS}"))
}

/// An OpenType font with the UFO's outlines, advances, kerning and names, on the common em.
pub fn compile(folder: &Path) -> Result<Vec<u8>, String> {
    if !folder.join("metainfo.plist").exists() {
        return Err("it is a folder, and not a UFO: it has no metainfo.plist".into());
    }
    let request = DataRequest::none().default_layer(true).groups(true).kerning(true).features(true);
    let compiled = norad::Font::load_requested_data(folder, request).map_err(Into::into).and_then(|ufo| build(&ufo));
    compiled.map_err(|error| crate::error::with_causes(&*error))
}

fn build(ufo: &norad::Font) -> Built<Vec<u8>> {
    let em = em(ufo);
    if !(16.0..=16384.0).contains(&em) {
        return Err(format!("its em has {em} units, and must have from 16 to 16384").into());
    }
    let scale = EM / em;
    let mut glyphs = vec![cff::Glyph { name: ".notdef", outline: Outline::default(), advance: 0.0 }];
    let mut characters = BTreeMap::new();
    // Without features, only a character can reach a glyph.
    for glyph in ufo.default_layer().iter().filter(|glyph| !glyph.codepoints.is_empty()) {
        // A component that is missing is skipped, as compilers do.
        let path = path(ufo.default_layer(), glyph.name(), scale, &|_| Some(BezPath::new()))
            .map_err(|problem| format!("its glyph {} {problem}", glyph.name()))?;
        let ink = path.control_box();
        if ![ink.x0, ink.y0, ink.x1, ink.y1, glyph.width * scale].iter().all(|value| value.abs() <= MAX_REACH) {
            return Err(format!("its glyph {} reaches past the limit of {} em", glyph.name(), MAX_REACH / EM).into());
        }
        for character in glyph.codepoints.iter().filter(|character| *character != '\u{FFFF}') {
            characters.entry(character).or_insert(GlyphId::new(glyphs.len() as u32));
        }
        let (outline, advance) = (Outline::from_path(&path).rounded(), (glyph.width * scale).round().max(0.0));
        glyphs.push(cff::Glyph { name: glyph.name(), outline, advance });
    }
    if glyphs.len() > MAX_GLYPHS {
        return Err(format!("it has more than the limit of {MAX_GLYPHS} glyphs").into());
    }
    let mut font = FontBuilder::new();
    cff::add_bare(&mut font, &glyphs)?;
    font.add_table(&Cmap::from_mappings(characters)?)?;
    font.add_table(&Hmtx::new(
        glyphs.iter().map(|glyph| LongMetric::new(glyph.advance as u16, 0)).collect(),
        Vec::new(),
    ))?;
    add_info(&mut font, &ufo.font_info, scale, glyphs.len() as u16)?;
    font.add_table(&kerning(ufo, &glyphs, scale)?)?;
    // The features are listed, though empty, so that they are reported as dropped.
    let words: Vec<&str> =
        ufo.features.lines().flat_map(|line| line.split('#').take(1)).flat_map(str::split_whitespace).collect();
    let tags = words.windows(2).filter(|pair| pair[0] == "feature").map(|pair| pair[1].trim_end_matches(['{', ';']));
    let tags = tags.filter(|tag| tag.len() == 4 && tag.is_ascii() && !["kern", "mark", "mkmk"].contains(tag));
    let features: Vec<_> = tags.map(|tag| lookups::Feature { tag, language: None, lookup: None }).collect();
    let (scripts, features) = lookups::lists(&features)?;
    font.add_table(&Gsub::new(scripts, features, LookupList::new(Vec::new())))?;
    Ok(font.build())
}

fn add_info(font: &mut FontBuilder, info: &norad::FontInfo, scale: f64, glyphs: u16) -> Built<()> {
    let names = [
        (NameId::COPYRIGHT_NOTICE, &info.copyright),
        (NameId::FAMILY_NAME, &info.family_name),
        (NameId::SUBFAMILY_NAME, &info.style_name),
        (NameId::LICENSE_DESCRIPTION, &info.open_type_name_license),
        (NameId::LICENSE_URL, &info.open_type_name_license_url),
    ];
    let names = names.into_iter().filter_map(|(id, text)| {
        Some(NameRecord::new(3, 1, 0x409, id, text.as_ref()?.chars().take(MAX_NOTICE).collect::<String>().into()))
    });
    font.add_table(&Name::new(names.collect()))?;
    font.add_table(&Head { units_per_em: EM as u16, ..Head::default() })?;
    let units = |value: Option<i32>| (f64::from(value.unwrap_or(0)) * scale).round() as i16;
    font.add_table(&Hhea {
        ascender: FWord::new(units(info.open_type_hhea_ascender)),
        descender: FWord::new(units(info.open_type_hhea_descender)),
        line_gap: FWord::new(units(info.open_type_hhea_line_gap)),
        number_of_h_metrics: glyphs,
        ..Hhea::default()
    })?;
    let bits =
        |bits: &Option<Vec<u8>>| bits.iter().flatten().filter(|bit| **bit < 16).fold(0, |all, bit| all | 1 << bit);
    let is_italic = info.italic_angle.is_some_and(|angle| angle != 0.0)
        || matches!(info.style_map_style_name, Some(StyleMapStyle::Italic | StyleMapStyle::BoldItalic));
    font.add_table(&Os2 {
        us_weight_class: info.open_type_os2_weight_class.map_or(400, |class| class.min(1000) as u16),
        us_width_class: info.open_type_os2_width_class.unwrap_or_default() as u16,
        fs_type: bits(&info.open_type_os2_type),
        fs_selection: SelectionFlags::from_bits_truncate(bits(&info.open_type_os2_selection) | u16::from(is_italic)),
        s_typo_ascender: units(info.open_type_os2_typo_ascender),
        s_typo_descender: units(info.open_type_os2_typo_descender),
        s_typo_line_gap: units(info.open_type_os2_typo_line_gap),
        ..Os2::default()
    })?;
    Ok(())
}

/// A pair of glyphs comes before a glyph and a group, that before a group and a glyph, and two groups last.
fn kerning(ufo: &norad::Font, glyphs: &[cff::Glyph], scale: f64) -> Built<Gpos> {
    let ids: HashMap<&str, _> =
        glyphs.iter().enumerate().map(|(index, glyph)| (glyph.name, lookups::id(index))).collect();
    let is_group = |name: &str| name.starts_with("public.kern");
    let members = |name: &str| -> BTreeSet<_> {
        match ufo.groups.get(name).filter(|_| is_group(name)) {
            Some(group) => group.iter().filter_map(|member| ids.get(member.as_str()).copied()).collect(),
            None => ids.get(name).copied().into_iter().collect(),
        }
    };
    let rows = ufo.kerning.iter();
    let mut pairs: Vec<_> =
        rows.flat_map(|(first, row)| row.iter().map(move |(second, value)| (first, second, value))).collect();
    pairs.sort_by_key(|(first, second, _)| (is_group(first), is_group(second)));
    let mut builder = PairPosBuilder::default();
    for (first, second, value) in pairs {
        let value = || ValueRecordBuilder::new().with_x_advance((value * scale).round() as i16);
        let (firsts, seconds) = (members(first), members(second));
        if is_group(first) && is_group(second) && !firsts.is_empty() && !seconds.is_empty() {
            builder.insert_classes(
                firsts.into_iter().collect(),
                value(),
                seconds.into_iter().collect(),
                Default::default(),
            );
        } else {
            for (first, second) in firsts.iter().flat_map(|first| seconds.iter().map(move |second| (*first, *second))) {
                builder.insert_pair(first, value(), second, Default::default());
            }
        }
    }
    let lookup = PositionLookup::Pair(lookups::plain(builder.build(&mut VariationStoreBuilder::new(0))));
    let (scripts, features) = lookups::lists(&[lookups::Feature { tag: "kern", language: None, lookup: Some(0) }])?;
    Ok(Gpos::new(scripts, features, LookupList::new(vec![lookup])))
}
