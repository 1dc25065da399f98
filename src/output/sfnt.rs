//! Puts the tables together: <https://learn.microsoft.com/typography/opentype/spec/otff>

use kurbo::Rect;
use skrifa::raw::FontRef;
use write_fonts::FontBuilder;
use write_fonts::tables::cmap::Cmap;
use write_fonts::types::GlyphId;

use super::{Built, Format, Stamp, cff, glyf, gpos, gsub, headers, name, os2, stat, variations};
use crate::typeface::Typeface;

/// CFF numbers its names up to 65,000, after 393 of its own.
const MAX_GLYPHS: usize = 64_600;
/// Any two points within this of the origin, in units, are a 16-bit step apart.
const MAX_REACH: f64 = 16_300.0;

/// What the other tables need to know of the outlines, once those are rounded.
pub struct Ink {
    /// Each glyph's box in the default master.
    pub boxes: Vec<Option<Rect>>,
    /// The box of all glyphs in all masters.
    pub reach: Rect,
    pub long_loca: bool,
}

impl Ink {
    pub fn bounds(&self) -> Rect {
        union(&self.boxes)
    }
}

pub fn union(boxes: &[Option<Rect>]) -> Rect {
    boxes.iter().flatten().copied().reduce(|a, b| a.union(b)).unwrap_or_default()
}

/// The font of a TTF or OTF file, or the one to pack as WOFF2.
pub fn build(typeface: &Typeface, stamp: &Stamp, format: Format) -> Built<Vec<u8>> {
    let cubic = format == Format::Otf;
    if typeface.default_master().glyphs.len() > MAX_GLYPHS {
        return Err(format!("it has more than the limit of {MAX_GLYPHS} glyphs; choose fewer characters").into());
    }
    let outlines =
        typeface.masters.iter().flat_map(|master| master.glyphs.iter().map(|glyph| (glyph, master.flattened(glyph))));
    let is_near = |point: &kurbo::Point| point.x.abs() < MAX_REACH && point.y.abs() < MAX_REACH;
    if let Some((glyph, _)) =
        outlines.into_iter().find(|(_, ink)| !ink.segments().all(|segment| segment.points().iter().all(is_near)))
    {
        return Err(format!("the glyph {} is too large for the format; leave its character out", glyph.name).into());
    }
    let mut font = FontBuilder::new();
    let ink = if cubic { cff::add(&mut font, typeface)? } else { glyf::add(&mut font, typeface)? };
    let glyphs = typeface.default_master().glyphs.iter().zip(0..);
    font.add_table(&Cmap::from_mappings(glyphs.filter_map(|(glyph, id)| Some((glyph.character?, GlyphId::new(id)))))?)?;
    headers::add(&mut font, typeface, &ink, format)?;
    font.add_table(&os2::table(typeface, &ink))?;
    gpos::add(&mut font, typeface, format == Format::Ttf && !typeface.is_variable())?;
    gsub::add(&mut font, typeface)?;
    let mut labels = name::Labels::default();
    if typeface.is_variable() {
        variations::add(&mut font, typeface, &mut labels)?;
    }
    if let Some(stat) = stat::table(typeface, &mut labels) {
        font.add_table(&stat)?;
    }
    font.add_table(&name::table(typeface, stamp, labels))?;
    let unstamped = font.build();
    let unstamped = FontRef::new(&unstamped)?;
    Ok(FontBuilder::new().add_table(&stamp.table(&unstamped)?)?.copy_missing_tables(unstamped).build())
}
