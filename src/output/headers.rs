//! The small tables of whole-font facts: `head`, `hhea`, `hmtx` and `post`.
//!
//! <https://learn.microsoft.com/typography/opentype/spec/head>

use write_fonts::FontBuilder;
use write_fonts::tables::head::{Flags, Head, MacStyle};
use write_fonts::tables::hhea::Hhea;
use write_fonts::tables::hmtx::{Hmtx, LongMetric};
use write_fonts::tables::post::Post;
use write_fonts::types::{FWord, Fixed, LongDateTime, Version16Dot16};

use super::sfnt::Ink;
use super::{Built, Format};
use crate::source::EM;
use crate::typeface::Typeface;

/// 2027-01-01 in seconds since 1904. A fixed date keeps the same recipe the same bytes.
const DATE: i64 = 3_881_606_400;
/// The same in every blend, so that an underline does not step where a family's style changes.
pub const UNDERLINE_POSITION: f64 = -0.1 * EM;
pub const UNDERLINE_THICKNESS: f64 = 0.05 * EM;

/// Run over rise. Checkers want none in a style that is not italic, as in scripts that call themselves Regular.
fn slant(typeface: &Typeface) -> f64 {
    if typeface.identity.style.is_italic { typeface.default_master().measures.slant } else { 0.0 }
}

/// Degrees anticlockwise from upright, to a tenth.
pub fn italic_angle(typeface: &Typeface) -> f64 {
    0.0 - (slant(typeface).atan().to_degrees() * 10.0).round() / 10.0
}

pub fn add(font: &mut FontBuilder, typeface: &Typeface, ink: &Ink, format: Format) -> Built<()> {
    let (master, style, bounds) = (typeface.default_master(), &typeface.identity.style, ink.bounds());
    let mac_style = MacStyle::from_bits_truncate(u16::from(style.is_bold()) | u16::from(style.is_italic) << 1);
    font.add_table(&Head {
        font_revision: Fixed::ONE,
        // The baseline is at y = 0 and the left side bearing at x = 0; and WOFF2 must say that it was transformed.
        flags: Flags::from_bits_truncate(0b11 | u16::from(format == Format::Woff2) << 11),
        units_per_em: EM as u16,
        created: LongDateTime::new(DATE),
        modified: LongDateTime::new(DATE),
        x_min: bounds.x0 as i16,
        y_min: bounds.y0 as i16,
        x_max: bounds.x1 as i16,
        y_max: bounds.y1 as i16,
        mac_style,
        lowest_rec_ppem: 6,
        index_to_loc_format: ink.long_loca.into(),
        ..Head::default()
    })?;

    let glyphs = || master.glyphs.iter().zip(&ink.boxes);
    let mut metrics: Vec<_> = glyphs()
        .map(|(glyph, ink)| LongMetric::new(glyph.advance as u16, ink.map_or(0, |ink| ink.x0 as i16)))
        .collect();
    let repeated = metrics.windows(2).rev().take_while(|pair| pair[0].advance == pair[1].advance).count();
    let bearings = metrics.split_off(metrics.len() - repeated).iter().map(|metric| metric.side_bearing).collect();
    let word = |value: f64| FWord::new(value as i16);
    let right_bearings = glyphs().filter_map(|(glyph, ink)| Some(glyph.advance - ink.as_ref()?.x1));
    let run = (-italic_angle(typeface).to_radians().tan() * EM).round() as i16;
    font.add_table(&Hhea {
        ascender: word(master.line.ascender),
        descender: word(master.line.descender),
        line_gap: word(master.line.line_gap),
        advance_width_max: metrics.iter().map(|metric| metric.advance).max().unwrap_or(0).into(),
        min_left_side_bearing: word(bounds.x0),
        min_right_side_bearing: word(right_bearings.reduce(f64::min).unwrap_or(0.0)),
        x_max_extent: word(bounds.x1),
        caret_slope_rise: if run == 0 { 1 } else { EM as i16 },
        caret_slope_run: run,
        caret_offset: 0,
        number_of_h_metrics: metrics.len().try_into()?,
    })?;
    font.add_table(&Hmtx::new(metrics, bearings))?;

    // CFF holds the glyph names itself.
    let names = if format == Format::Otf {
        Post { version: Version16Dot16::VERSION_3_0, ..Post::default() }
    } else {
        Post::new_v2(master.glyphs.iter().map(|glyph| &*glyph.name))
    };
    font.add_table(&Post {
        italic_angle: Fixed::from_f64(italic_angle(typeface)),
        underline_position: word(UNDERLINE_POSITION),
        underline_thickness: word(UNDERLINE_THICKNESS),
        is_fixed_pitch: master.pitch().is_some().into(),
        ..names
    })?;
    Ok(())
}
