//! <https://learn.microsoft.com/typography/opentype/spec/os2>

use std::collections::BTreeSet;

use skrifa::raw::tables::os2::OS2_UNICODE_RANGES;
use write_fonts::tables::os2::{Os2, SelectionFlags};
use write_fonts::types::Tag;

use super::headers::UNDERLINE_THICKNESS;
use super::sfnt::Ink;
use crate::source::EM;
use crate::typeface::Typeface;

/// Each code page's bit, and letters that only a font which covers it has.
const CODE_PAGES: [(u8, &str); 11] = [
    (0, "éñÞ"),
    (1, "ĽőŘ"),
    (2, "БЖя"),
    (3, "Ωάλ"),
    (4, "İğş"),
    (7, "ŗĢų"),
    (8, "ơưđ"),
    (17, "あエ央"),
    (18, "们这说"),
    (19, "가곴한"),
    (20, "們這說"),
];
/// The bit for characters beyond the Basic Multilingual Plane.
const NON_PLANE_0: u8 = 57;

pub fn table(typeface: &Typeface, ink: &Ink) -> Os2 {
    let (master, identity) = (typeface.default_master(), &typeface.identity);
    let characters: BTreeSet<char> = master.glyphs.iter().filter_map(|glyph| glyph.character).collect();
    let codes: BTreeSet<u32> = characters.iter().map(|c| u32::from(*c)).collect();
    let blocks = OS2_UNICODE_RANGES.iter().filter(|(first, last, _)| codes.range(first..=last).next().is_some());
    let beyond = codes.range(0x10000..).next().map(|_| NON_PLANE_0);
    let ranges = blocks.map(|block| block.2).chain(beyond).fold(0u128, |bits, bit| bits | 1 << bit);
    let pages = CODE_PAGES.iter().filter(|(_, letters)| letters.chars().all(|c| characters.contains(&c)));
    // Word falls back to Arial when no code-page bit is set.
    let pages = pages.fold(0, |bits, (bit, _)| bits | 1 << bit).max(1);
    let advances: Vec<f64> = master.glyphs.iter().map(|glyph| glyph.advance).filter(|advance| *advance > 0.0).collect();
    let selection = match (identity.style.is_bold(), identity.style.is_italic) {
        (false, false) => SelectionFlags::REGULAR,
        (true, false) => SelectionFlags::BOLD,
        (false, true) => SelectionFlags::ITALIC,
        (true, true) => SelectionFlags::BOLD | SelectionFlags::ITALIC,
    };
    let em = |share: f64| (share * EM) as i16;
    let code = |code: Option<&u32>| code.map_or(0, |code| u16::try_from(*code).unwrap_or(u16::MAX));
    Os2 {
        x_avg_char_width: (advances.iter().sum::<f64>() / advances.len() as f64).round() as i16,
        us_weight_class: identity.style.weight_class,
        us_width_class: identity.width_class,
        fs_type: identity.fs_type,
        y_subscript_x_size: em(0.65),
        y_subscript_y_size: em(0.6),
        y_subscript_y_offset: em(0.075),
        y_superscript_x_size: em(0.65),
        y_superscript_y_size: em(0.6),
        y_superscript_y_offset: em(0.35),
        y_strikeout_size: UNDERLINE_THICKNESS as i16,
        y_strikeout_position: (0.6 * master.measures.x_height) as i16,
        // Windows terminals list only fonts whose PANOSE says "Latin text, monospaced".
        panose_10: if master.pitch().is_some() { [2, 0, 0, 9, 0, 0, 0, 0, 0, 0] } else { [0; 10] },
        ul_unicode_range_1: ranges as u32,
        ul_unicode_range_2: (ranges >> 32) as u32,
        ul_unicode_range_3: (ranges >> 64) as u32,
        ul_unicode_range_4: (ranges >> 96) as u32,
        ach_vend_id: Tag::new(b"NONE"),
        fs_selection: selection | SelectionFlags::USE_TYPO_METRICS,
        us_first_char_index: code(codes.first()),
        us_last_char_index: code(codes.last()),
        s_typo_ascender: master.line.ascender as i16,
        s_typo_descender: master.line.descender as i16,
        s_typo_line_gap: master.line.line_gap as i16,
        // Windows clips whatever lies outside these two.
        us_win_ascent: ink.reach.y1.max(master.line.top) as u16,
        us_win_descent: -ink.reach.y0.min(master.line.bottom) as u16,
        ul_code_page_range_1: Some(pages),
        ul_code_page_range_2: Some(0),
        sx_height: Some(master.measures.x_height.round() as i16),
        s_cap_height: Some(master.measures.cap_height.round() as i16),
        us_default_char: Some(0),
        us_break_char: Some(32),
        us_max_context: Some(typeface.lookups.iter().map(|lookup| lookup.reach() as u16).fold(2, u16::max)),
        ..Os2::default()
    }
}
