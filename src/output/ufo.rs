//! Sources for a font editor: <https://unifiedfontobject.org/versions/ufo3/>

use std::path::Path;

use kurbo::Point;
use norad::fontinfo::{Os2WidthClass, StyleMapStyle};
use norad::{AffineTransform, Anchor, Component, ContourPoint, FontInfo, Name, PointType};

use super::hints::{BLUE_SHIFT, Hints};
use super::{Built, Stamp, fea, headers, name, variations};
use crate::geometry::{Contour, Outline, turn};
use crate::source::EM;
use crate::typeface::{Glyph, Master, Typeface};

/// A join that turns less than this, in radians, is marked smooth.
const SMOOTH: f64 = 0.06;

pub fn write(typeface: &Typeface, master: &Master, stamp: &Stamp, folder: &Path) -> Built<()> {
    let mut font = norad::Font::new();
    font.font_info = info(typeface, master)?;
    for (index, glyph) in master.glyphs.iter().enumerate() {
        font.default_layer_mut().insert_glyph(convert(master, glyph, &rounded(typeface, glyph, index))?);
    }
    let order: Vec<_> = master.glyphs.iter().map(|glyph| glyph.name.clone().into()).collect();
    font.lib.insert("public.glyphOrder".into(), order.into());
    let category = |glyph: &Glyph| match (glyph.is_mark(), glyph.carets.is_empty()) {
        (true, _) => "mark",
        (false, true) => "base",
        (false, false) => "ligature",
    };
    let categories: norad::Plist = master.glyphs.iter().map(|glyph| (glyph.name.clone(), category(glyph))).collect();
    font.lib.insert("public.openTypeCategories".into(), categories.into());
    kerning(master, &mut font)?;
    font.features = fea::text(typeface);
    font.save(folder)?;
    stamp.add_to_folder(folder)
}

/// On whole units. Masters keep every point, and a segment is a line only if it is one in all of them.
fn rounded(typeface: &Typeface, glyph: &Glyph, index: usize) -> Outline {
    if !typeface.is_variable() {
        return glyph.outline.rounded();
    }
    let mut outline = glyph.outline.clone();
    for master in &typeface.masters {
        let own = outline.contours.iter_mut().flat_map(|contour| &mut contour.segments);
        own.zip(master.glyphs[index].outline.segments()).for_each(|(own, other)| own.is_line &= other.is_line);
    }
    outline.map(Point::round)
}

fn convert(master: &Master, glyph: &Glyph, outline: &Outline) -> Built<norad::Glyph> {
    let mut result = norad::Glyph::new(&glyph.name);
    result.width = glyph.advance;
    result.codepoints.set(glyph.character);
    result.contours = outline.contours.iter().map(contour).collect();
    for (part, shift) in &glyph.components {
        let placed = AffineTransform { x_offset: shift.x, y_offset: shift.y, ..AffineTransform::default() };
        result.components.push(Component::new(Name::new(&master.glyphs[*part].name)?, placed, None));
    }
    // A ligature's anchors are numbered by letter.
    let number = |letter: usize| if glyph.carets.is_empty() { String::new() } else { format!("_{letter}") };
    let letters = glyph.anchors.iter().zip(1..).flat_map(|(anchors, letter)| anchors.iter().map(move |a| (a, letter)));
    let bases = letters.map(|((place, point), letter)| (format!("{}{}", place.name(), number(letter)), *point));
    let mark = glyph.attachment.map(|(place, point)| (format!("_{}", place.name()), point));
    let carets = glyph.carets.iter().zip(1..).map(|(x, letter)| (format!("caret_{letter}"), Point::new(*x, 0.0)));
    for (name, point) in bases.chain(mark).chain(carets) {
        result.anchors.push(Anchor::new(point.x, point.y, Some(Name::new(&name)?), None, None));
    }
    Ok(result)
}

fn contour(contour: &Contour) -> norad::Contour {
    let point = |at: Point, kind, smooth| ContourPoint::new(at.x, at.y, kind, smooth, None, None);
    let mut points = Vec::new();
    for (segment, next) in contour.segments.iter().zip(contour.segments.iter().cycle().skip(1)) {
        let [_, first, second, end] = segment.points();
        let smooth = !(segment.is_line && next.is_line) && turn(segment.tangent(1.0), next.tangent(0.0)).abs() < SMOOTH;
        if !segment.is_line {
            points.extend([first, second].map(|handle| point(handle, PointType::OffCurve, false)));
        }
        points.push(point(end, if segment.is_line { PointType::Line } else { PointType::Curve }, smooth));
    }
    // Editors take the first point as the contour's start, so it should be a node.
    points.rotate_right(1);
    norad::Contour::new(points, None)
}

/// A group for each class, named after its first member.
fn kerning(master: &Master, font: &mut norad::Font) -> Built<()> {
    let mut names = [std::collections::BTreeMap::new(), std::collections::BTreeMap::new()];
    for glyph in &master.glyphs {
        for (side, class) in glyph.kerning.iter().enumerate().filter_map(|(side, class)| Some((side, (*class)?))) {
            let group =
                names[side].entry(class).or_insert(Name::new(&format!("public.kern{}.{}", side + 1, glyph.name))?);
            font.groups.entry(group.clone()).or_default().push(Name::new(&glyph.name)?);
        }
    }
    for (row, first) in &names[0] {
        for (column, second) in names[1].iter().filter(|(column, _)| master.kerning[*row][**column] != 0) {
            font.kerning.entry(first.clone()).or_default().insert(second.clone(), master.kerning[*row][*column].into());
        }
    }
    Ok(())
}

/// XML cannot hold these characters, even escaped.
pub fn text(text: &str) -> Option<String> {
    Some(text.replace(|c: char| c < ' ' && !"\t\n\r".contains(c) || matches!(c, '\u{FFFE}' | '\u{FFFF}'), "\u{FFFD}"))
}

fn info(typeface: &Typeface, master: &Master) -> Built<FontInfo> {
    let (identity, hints) = (&typeface.identity, Hints::new(master));
    let (measures, line) = (master.measures, master.line);
    Ok(FontInfo {
        family_name: text(&identity.family),
        style_name: text(&variations::instance_name(typeface, master)),
        style_map_family_name: text(&identity.linked_family()),
        style_map_style_name: Some(match (identity.style.is_bold(), identity.style.is_italic) {
            (false, false) => StyleMapStyle::Regular,
            (true, false) => StyleMapStyle::Bold,
            (false, true) => StyleMapStyle::Italic,
            (true, true) => StyleMapStyle::BoldItalic,
        }),
        postscript_font_name: Some(identity.postscript_name.clone()),
        version_major: Some(1),
        version_minor: Some(0),
        open_type_name_version: Some(name::VERSION.into()),
        copyright: text(&identity.copyright),
        open_type_name_description: text(&identity.description),
        open_type_name_license: text(&identity.licence),
        open_type_name_license_url: identity.licence_url.map(Into::into),
        open_type_os2_type: Some((0..16).filter(|bit| identity.fs_type >> bit & 1 == 1).collect()),
        open_type_os2_weight_class: Some(identity.style.weight_class.into()),
        open_type_os2_width_class: Some(serde_json::from_value::<Os2WidthClass>(identity.width_class.into())?),
        open_type_os2_selection: Some(vec![7]), // USE_TYPO_METRICS
        units_per_em: Some(EM.try_into()?),
        ascender: Some(measures.ascender.round()),
        cap_height: Some(measures.cap_height.round()),
        x_height: Some(measures.x_height.round()),
        descender: Some(measures.descender.round()),
        italic_angle: Some(headers::italic_angle(typeface)),
        open_type_hhea_ascender: Some(line.ascender as i32),
        open_type_hhea_descender: Some(line.descender as i32),
        open_type_hhea_line_gap: Some(line.line_gap as i32),
        open_type_os2_typo_ascender: Some(line.ascender as i32),
        open_type_os2_typo_descender: Some(line.descender as i32),
        open_type_os2_typo_line_gap: Some(line.line_gap as i32),
        postscript_blue_values: Some(hints.zones.as_flattened().into()),
        postscript_other_blues: hints.descender.map(Into::into),
        postscript_blue_scale: Some(hints.blue_scale()),
        postscript_blue_shift: Some(BLUE_SHIFT),
        postscript_blue_fuzz: Some(0.0),
        postscript_stem_snap_h: Some(hints.widths[0].clone()),
        postscript_stem_snap_v: Some(hints.widths[1].clone()),
        postscript_is_fixed_pitch: Some(master.pitch().is_some()),
        postscript_underline_position: Some(headers::UNDERLINE_POSITION),
        postscript_underline_thickness: Some(headers::UNDERLINE_THICKNESS),
        ..FontInfo::default()
    })
}
