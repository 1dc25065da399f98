//! Cubic outlines as a `CFF ` table, by Adobe's Technical Notes 5176 and 5177.

use std::collections::HashMap;

use kurbo::Point;
use rayon::prelude::*;
use skrifa::raw::ps::Sid;
use unicode_normalization::UnicodeNormalization;
use write_fonts::FontBuilder;
use write_fonts::tables::maxp::Maxp;
use write_fonts::types::Tag;

use super::hints::{BLUE_SHIFT, Hints, Stem};
use super::sfnt::{Ink, union};
use super::{Built, headers};
use crate::geometry::Outline;
use crate::source::EM;
use crate::typeface::Typeface;

/// The number of the first string that is not a standard one.
const FIRST_STRING: u16 = 391;

// Operators of dictionaries.
const NOTICE: &[u8] = &[1];
const FULL_NAME: &[u8] = &[2];
const FAMILY_NAME: &[u8] = &[3];
const FONT_BBOX: &[u8] = &[5];
const BLUE_VALUES: &[u8] = &[6];
const OTHER_BLUES: &[u8] = &[7];
const STD_WIDTHS: [&[u8]; 2] = [&[10], &[11]];
const IS_FIXED_PITCH: &[u8] = &[12, 1];
const ITALIC_ANGLE: &[u8] = &[12, 2];
const FONT_MATRIX: &[u8] = &[12, 7];
const BLUE_SCALE: &[u8] = &[12, 9];
const BLUE_SHIFT_KEY: &[u8] = &[12, 10];
const BLUE_FUZZ: &[u8] = &[12, 11];
const STEM_SNAPS: [&[u8]; 2] = [&[12, 12], &[12, 13]];
const CHARSET: &[u8] = &[15];
const CHARSTRINGS: &[u8] = &[17];
const PRIVATE: &[u8] = &[18];

// Operators of charstrings.
const STEMS: [u8; 2] = [1, 3];
const RLINETO: u8 = 5;
const RRCURVETO: u8 = 8;
const ENDCHAR: u8 = 14;
const RMOVETO: u8 = 21;

/// A glyph on whole units.
pub struct Glyph<'a> {
    pub name: &'a str,
    pub outline: Outline,
    pub advance: f64,
}

pub fn add(font: &mut FontBuilder, typeface: &Typeface) -> Built<Ink> {
    let (master, identity) = (typeface.default_master(), &typeface.identity);
    let glyphs = master.glyphs.par_iter().map(|glyph| {
        let outline = master.flattened(glyph).without_overlaps().rounded();
        Glyph { name: &glyph.name, outline, advance: glyph.advance }
    });
    let glyphs: Vec<_> = glyphs.collect();
    let ink = |glyph: &Glyph| (!glyph.outline.is_empty()).then(|| glyph.outline.bounds().inset(-1e-6).expand());
    let boxes: Vec<_> = glyphs.iter().map(ink).collect();
    let bounds = union(&boxes);

    // PostScript's strings are ASCII.
    let ascii = |name: &str| if name.is_ascii() { name.into() } else { identity.postscript_name.clone() };
    let notice: String = identity.copyright.replace('©', "(c)").nfkd().filter(char::is_ascii).collect();
    let mut strings = Strings::default();
    let top = [
        entry(&[strings.id(&notice).into()], NOTICE),
        entry(&[strings.id(&ascii(&identity.full_name())).into()], FULL_NAME),
        entry(&[strings.id(&ascii(&identity.family)).into()], FAMILY_NAME),
        entry(&[master.pitch().is_some().into()], IS_FIXED_PITCH),
        entry(&[headers::italic_angle(typeface)], ITALIC_ANGLE),
        entry(&[bounds.x0, bounds.y0, bounds.x1, bounds.y1], FONT_BBOX),
    ];
    add_table(font, &identity.postscript_name, &top.concat(), strings, &glyphs, Some(&Hints::new(master)))?;
    Ok(Ink { boxes, reach: bounds, long_loca: false })
}

/// Outlines alone, without names or hints.
pub fn add_bare(font: &mut FontBuilder, glyphs: &[Glyph]) -> Built<()> {
    add_table(font, "Bare", &[], Strings::default(), glyphs, None)
}

fn add_table(
    font: &mut FontBuilder,
    name: &str,
    top: &[u8],
    mut strings: Strings,
    glyphs: &[Glyph],
    hints: Option<&Hints>,
) -> Built<()> {
    let stems = |glyph: &Glyph| hints.map(|hints| hints.stems(&glyph.outline)).unwrap_or_default();
    let charstrings = index(glyphs.par_iter().map(|glyph| charstring(glyph, stems(glyph))).collect::<Vec<_>>());
    let names = glyphs[1..].iter().flat_map(|glyph| strings.id(glyph.name).to_be_bytes());
    let charset: Vec<u8> = [0].into_iter().chain(names).collect();
    let (strings, private) = (index(strings.own), hints.map_or_else(|| entry(&[0.0], BLUE_FUZZ), private));
    // Whole operands have a fixed size, so the head is as long with the real offsets as with none.
    let head = |start: usize| {
        let [charset, charstrings, end] =
            [0, charset.len(), charset.len() + charstrings.len()].map(|at| (start + at) as f64);
        let top = [
            top.to_vec(),
            entry(&[1.0 / EM, 0.0, 0.0, 1.0 / EM, 0.0, 0.0], FONT_MATRIX),
            entry(&[charset], CHARSET),
            entry(&[charstrings], CHARSTRINGS),
            entry(&[private.len() as f64, end], PRIVATE),
        ];
        [vec![1, 0, 4, 4], index([name.into()]), index([top.concat()]), strings.clone(), index([])].concat()
    };
    font.add_raw(Tag::new(b"CFF "), [&head(head(0).len())[..], &charset, &charstrings, &private].concat());
    font.add_table(&Maxp::new(glyphs.len().try_into()?))?;
    Ok(())
}

/// The strings that are not among the standard ones, and the number of every string.
struct Strings {
    own: Vec<Vec<u8>>,
    ids: HashMap<Vec<u8>, u16>,
}

impl Default for Strings {
    fn default() -> Self {
        let standard = (0..FIRST_STRING).filter_map(|id| Some((Sid::new(id).resolve_standard().ok()?.into(), id)));
        Self { own: Vec::new(), ids: standard.collect() }
    }
}

impl Strings {
    fn id(&mut self, text: &str) -> u16 {
        *self.ids.entry(text.into()).or_insert_with(|| {
            self.own.push(text.into());
            FIRST_STRING + self.own.len() as u16 - 1
        })
    }
}

fn private(hints: &Hints) -> Vec<u8> {
    let mut entries = vec![entry(&steps(hints.zones.as_flattened()), BLUE_VALUES)];
    entries.extend(hints.descender.map(|zone| entry(&steps(&zone), OTHER_BLUES)));
    entries.extend(
        [(hints.blue_scale(), BLUE_SCALE), (BLUE_SHIFT, BLUE_SHIFT_KEY), (0.0, BLUE_FUZZ)]
            .map(|(value, key)| entry(&[value], key)),
    );
    for (axis, widths) in hints.widths.iter().enumerate() {
        entries.extend([entry(&widths[..1], STD_WIDTHS[axis]), entry(&steps(widths), STEM_SNAPS[axis])]);
    }
    entries.concat()
}

/// Each value less the one before it.
fn steps(values: &[f64]) -> Vec<f64> {
    values.iter().scan(0.0, |last, value| Some(value - std::mem::replace(last, *value))).collect()
}

fn entry(operands: &[f64], operator: &[u8]) -> Vec<u8> {
    let operand = |value: &f64| -> Vec<u8> {
        if value.fract() == 0.0 {
            return [29].into_iter().chain((*value as i32).to_be_bytes()).collect();
        }
        // A real number is its decimal digits as nibbles, with A for the point, E for a minus and F at the end.
        let nibble = |c: char| c.to_digit(10).map_or(if c == '.' { 0xA } else { 0xE }, |digit| digit as u8);
        let nibbles: Vec<u8> = value.to_string().chars().map(nibble).chain([0xF; 2]).collect();
        [30].into_iter().chain(nibbles.as_chunks::<2>().0.iter().map(|pair| pair[0] << 4 | pair[1])).collect()
    };
    operands.iter().flat_map(operand).chain(operator.iter().copied()).collect()
}

fn index(items: impl IntoIterator<Item = Vec<u8>>) -> Vec<u8> {
    let items: Vec<_> = items.into_iter().collect();
    let mut bytes = (items.len() as u16).to_be_bytes().to_vec();
    if !items.is_empty() {
        let mut offset = 1u32;
        bytes.push(4);
        bytes.extend(offset.to_be_bytes());
        for item in &items {
            offset += item.len() as u32;
            bytes.extend(offset.to_be_bytes());
        }
    }
    [bytes, items.concat()].concat()
}

fn charstring(Glyph { outline, advance, .. }: &Glyph, stems: [Vec<Stem>; 2]) -> Vec<u8> {
    let (mut bytes, mut pen) = (number(*advance), Point::ZERO);
    for (stems, operator) in stems.iter().zip(STEMS).filter(|(stems, _)| !stems.is_empty()) {
        bytes.extend(steps(stems.as_flattened()).into_iter().flat_map(number).chain([operator]));
    }
    let mut draw = |points: &[Point], operator: u8| {
        for point in points {
            let step = *point - std::mem::replace(&mut pen, *point);
            bytes.extend([number(step.x), number(step.y)].concat());
        }
        bytes.push(operator);
    };
    for contour in &outline.contours {
        for (at, segment) in contour.segments.iter().enumerate() {
            let points = segment.points();
            if at == 0 {
                draw(&points[..1], RMOVETO);
            }
            if !segment.is_line {
                draw(&points[1..], RRCURVETO);
            } else if at + 1 < contour.segments.len() {
                draw(&points[3..], RLINETO);
            }
        }
    }
    draw(&[], ENDCHAR);
    bytes
}

fn number(value: f64) -> Vec<u8> {
    let value = value as i16;
    match value {
        -107..=107 => vec![(value + 139) as u8],
        108..=1131 => (0xF700 + (value - 108) as u16).to_be_bytes().to_vec(),
        -1131..=-108 => (0xFB00 + (-value - 108) as u16).to_be_bytes().to_vec(),
        _ => [28].into_iter().chain(value.to_be_bytes()).collect(),
    }
}
