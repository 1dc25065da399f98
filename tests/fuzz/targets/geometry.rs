//! Any two outlines as a letter's parents: merging, matching, restyling, tracing and writing must not panic.
#![no_main]

use std::sync::LazyLock;

use fontblend::{Blender, Device, Font, Format, Instance, Method, Options, Outlines, Pair};
use kurbo::{BezPath, Point, Rect, Shape};
use write_fonts::FontBuilder;
use write_fonts::tables::glyf::{GlyfLocaBuilder, SimpleGlyph};
use write_fonts::tables::hmtx::{Hmtx, LongMetric};
use write_fonts::tables::{cmap::Cmap, head::Head, hhea::Hhea, maxp::Maxp};
use write_fonts::types::GlyphId;

static BLENDER: LazyLock<Blender> = LazyLock::new(|| Blender::new(Device::Builtin).unwrap());

/// Three bytes are a point and what to do there. Small scales make points coincide.
fn path(bytes: &[u8], scale: f64) -> BezPath {
    let (mut path, mut control) = (BezPath::new(), None);
    for (index, &[verb, x, y]) in bytes.as_chunks().0.iter().enumerate() {
        let point = Point::new(f64::from(x) * scale, f64::from(y) * scale);
        match (verb % 8, control.take()) {
            _ if index == 0 => path.move_to(point),
            (0, _) => path.move_to(point),
            (_, Some(control)) => path.quad_to(control, point),
            (1..4, None) => control = Some(point),
            _ => path.line_to(point),
        }
    }
    path
}

/// A font whose A is the path, and whose other capitals are a stem.
fn font(path: &BezPath) -> Option<Font> {
    let stem = SimpleGlyph::from_bezpath(&Rect::new(0.0, 0.0, 90.0, 700.0).to_path(0.1)).ok()?;
    let mut glyphs = GlyfLocaBuilder::new();
    glyphs.add_glyph(&stem).ok()?.add_glyph(&stem).ok()?.add_glyph(&SimpleGlyph::from_bezpath(path).ok()?).ok()?;
    let (glyf, loca, _) = glyphs.build();
    let cmap = Cmap::from_mappings(('A'..='Z').map(|c| (c, GlyphId::new(if c == 'A' { 2 } else { 1 })))).ok()?;
    let mut font = FontBuilder::new();
    font.add_table(&glyf).ok()?.add_table(&loca).ok()?.add_table(&cmap).ok()?.add_table(&Maxp::new(3)).ok()?;
    font.add_table(&Head { units_per_em: 1000, ..Head::default() }).ok()?;
    font.add_table(&Hhea { number_of_h_metrics: 3, ..Hhea::default() }).ok()?;
    font.add_table(&Hmtx::new(vec![LongMetric::new(600, 0); 3], Vec::new())).ok()?;
    Font::from_bytes("fuzzed", font.build(), &Instance::default()).ok()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [mode, share, scale, points @ ..] = bytes else { return };
    let (first, second) = points.split_at(points.len() / 6 * 3);
    let scaled = |points, scale: u8| font(&path(points, [0.1, 1.0, 3.0, 25.0][usize::from(scale % 4)]));
    let (Some(a), Some(b)) = (scaled(first, *scale), scaled(second, scale >> 2)) else { return };
    let mut options = Options::default();
    (options.method, options.chars) = (Method::Geometric, Some(['A'].into()));
    options.outlines = if mode % 4 == 1 { Outlines::Traced } else { Outlines::Fitted };
    let Ok(mut pair) = Pair::new(&BLENDER, &a, &b, options) else { return };
    if let Ok(blend) = if mode % 8 == 2 { pair.variable() } else { pair.blend(f64::from(*share) / 255.0) } {
        blend.encode(Format::Ttf).ok();
        blend.encode(Format::Otf).ok();
    }
});
