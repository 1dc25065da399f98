//! Cubic outlines as a `CFF ` table, by Adobe's Technical Notes 5176 and 5177.

use kurbo::{Point, Rect};
use write_fonts::FontBuilder;
use write_fonts::tables::maxp::Maxp;
use write_fonts::types::Tag;

use super::Built;
use super::sfnt::{Ink, union};
use crate::geometry::Outline;
use crate::source::EM;
use crate::typeface::Typeface;

/// The number of the first string that is not a standard one.
const FIRST_STRING: i32 = 391;

// Operators of dictionaries.
const FULL_NAME: &[u8] = &[2];
const FAMILY_NAME: &[u8] = &[3];
const FONT_BBOX: &[u8] = &[5];
const STD_HW: &[u8] = &[10];
const STD_VW: &[u8] = &[11];
const FONT_MATRIX: &[u8] = &[12, 7];
const CHARSET: &[u8] = &[15];
const CHARSTRINGS: &[u8] = &[17];
const PRIVATE: &[u8] = &[18];

// Operators of charstrings.
const RLINETO: u8 = 5;
const RRCURVETO: u8 = 8;
const ENDCHAR: u8 = 14;
const RMOVETO: u8 = 21;

pub fn add(font: &mut FontBuilder, typeface: &Typeface) -> Built<Ink> {
    let (master, identity) = (typeface.default_master(), &typeface.identity);
    let rounded = |glyph| master.flattened(glyph).without_overlaps().rounded();
    let outlines: Vec<Outline> = master.glyphs.iter().map(rounded).collect();
    let boxes: Vec<_> =
        outlines.iter().map(|outline| (!outline.is_empty()).then(|| outline.bounds().inset(-1e-6).expand())).collect();
    let bounds = union(&boxes);
    let charstrings =
        index(outlines.iter().zip(&master.glyphs).map(|(outline, glyph)| charstring(outline, glyph.advance)));
    let ascii = |name: &str| if name.is_ascii() { name.into() } else { identity.postscript_name.clone() };
    let names = [ascii(&identity.full_name()), ascii(&identity.family)]
        .into_iter()
        .chain(master.glyphs[1..].iter().map(|g| g.name.clone()));
    let strings = index(names.map(String::into_bytes));
    let sids = (2..=master.glyphs.len() as i32).flat_map(|string| ((FIRST_STRING + string) as u16).to_be_bytes());
    let charset: Vec<u8> = [0].into_iter().chain(sids).collect();
    let private =
        [entry(&[master.measures.bar as i32], STD_HW), entry(&[master.measures.stem as i32], STD_VW)].concat();
    // Operands have a fixed size, so the head is as long with the real offsets as with none.
    let head = |start: usize| {
        let offsets =
            [start, start + charset.len(), start + charset.len() + charstrings.len()].map(|offset| offset as i32);
        let top = top_dictionary(bounds, offsets, private.len() as i32);
        [
            vec![1, 0, 4, 4],
            index([identity.postscript_name.clone().into_bytes()]),
            index([top]),
            strings.clone(),
            index([]),
        ]
        .concat()
    };
    font.add_raw(Tag::new(b"CFF "), [&head(head(0).len())[..], &charset, &charstrings, &private].concat());
    font.add_table(&Maxp::new(master.glyphs.len().try_into()?))?;
    Ok(Ink { boxes, reach: bounds, long_loca: false })
}

fn top_dictionary(bounds: Rect, [charset, charstrings, private]: [i32; 3], private_size: i32) -> Vec<u8> {
    // Real numbers are decimal nibbles: this is .0005, then 0.
    const SCALE: &[u8] = &[30, 0xA0, 0x00, 0x5F];
    const ZERO: &[u8] = &[139];
    const _: () = assert!(EM == 2000.0);
    [
        entry(&[FIRST_STRING], FULL_NAME),
        entry(&[FIRST_STRING + 1], FAMILY_NAME),
        entry(&[bounds.x0, bounds.y0, bounds.x1, bounds.y1].map(|side| side as i32), FONT_BBOX),
        [SCALE, ZERO, ZERO, SCALE, ZERO, ZERO, FONT_MATRIX].concat(),
        entry(&[charset], CHARSET),
        entry(&[charstrings], CHARSTRINGS),
        entry(&[private_size, private], PRIVATE),
    ]
    .concat()
}

fn entry(operands: &[i32], operator: &[u8]) -> Vec<u8> {
    operands
        .iter()
        .flat_map(|operand| [29].into_iter().chain(operand.to_be_bytes()))
        .chain(operator.iter().copied())
        .collect()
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

fn charstring(outline: &Outline, advance: f64) -> Vec<u8> {
    let (mut bytes, mut pen) = (number(advance), Point::ZERO);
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
