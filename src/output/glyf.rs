//! TrueType outlines, their limits and their variations: `glyf`, `loca`, `maxp`, `gvar` and `gasp`.
//!
//! <https://learn.microsoft.com/typography/opentype/spec/glyf>

use kurbo::{CubicBez, Point, Rect, cubics_to_quadratic_splines};
use rayon::prelude::*;
use skrifa::raw::tables::glyf::CurvePoint;
use write_fonts::FontBuilder;
use write_fonts::tables::gasp::{Gasp, GaspRange, GaspRangeBehavior};
use write_fonts::tables::glyf::{
    Anchor, Component, ComponentFlags, CompositeGlyph, GlyfLocaBuilder, Glyph, SimpleGlyph, Transform,
};
use write_fonts::tables::gvar::{GlyphDelta, GlyphDeltas, GlyphVariations, Gvar, Tent};
use write_fonts::tables::loca::LocaFormat;
use write_fonts::tables::maxp::Maxp;
use write_fonts::types::{GlyphId, Tag};

use super::sfnt::{Ink, union};
use super::{Built, variations};
use crate::geometry::{Outline, Polygons};
use crate::typeface::{Master, Typeface};

/// How far quadratics may stray from the cubics, in units: a thousandth of an em, as font compilers allow.
const TOLERANCE: f64 = 2.0;

/// The most points in a glyph, which counts them in 16 bits with four of its own. Its variations count their bytes in
/// 16 bits too, and a point's take up to five.
const MAX_POINTS: usize = 0xFFFF - 4;
const MAX_VARYING_POINTS: usize = 0xFFFF / 5 - 4;

/// Keeps thin strokes from vanishing where Windows draws without smoothing: SCANCTRL 511 and SCANTYPE 4. Recent
/// FreeType still takes a font with no more than these seven bytes for unhinted, and hints it by itself.
const DROPOUT_CONTROL: &[u8] = &[0xB8, 0x01, 0xFF, 0x85, 0xB0, 0x04, 0x8D];

/// One glyph's contours in one master.
type Contours = Vec<Vec<CurvePoint>>;

pub fn add(font: &mut FontBuilder, typeface: &Typeface) -> Built<Ink> {
    let (default, master) = (typeface.masters.len() / 2, typeface.default_master());
    let outlines =
        |index: usize| typeface.masters.iter().map(|master| &master.glyphs[index].outline).collect::<Vec<_>>();
    let glyphs: Vec<Vec<Contours>> =
        (0..master.glyphs.len()).into_par_iter().map(|index| quadratic(&outlines(index))).collect();
    let most = if typeface.is_variable() { MAX_VARYING_POINTS } else { MAX_POINTS };
    for (index, glyph) in master.glyphs.iter().enumerate() {
        let points = |glyph: usize| glyphs[glyph][default].iter().map(Vec::len).sum::<usize>();
        if points(index) > most || glyph.components.iter().map(|part| points(part.0)).sum::<usize>() > MAX_POINTS {
            let (name, kind) = (&glyph.name, if typeface.is_variable() { "a variable" } else { "a TrueType" });
            return Err(format!("the glyph {name} has more than the {most} points that {kind} font allows").into());
        }
    }
    let all_boxes: Vec<_> =
        typeface.masters.iter().enumerate().map(|(at, master)| boxes(master, |glyph| &glyphs[glyph][at])).collect();
    let mut builder = GlyfLocaBuilder::new();
    for ((glyph, contours), bounds) in master.glyphs.iter().zip(&glyphs).zip(&all_boxes[default]) {
        let bbox = bounds.unwrap_or_default().into();
        let components = glyph.components.iter().map(|(part, shift)| {
            let anchor = Anchor::Offset { x: shift.x as i16, y: shift.y as i16 };
            let flags = ComponentFlags { round_xy_to_grid: true, ..ComponentFlags::default() };
            (Component::new(GlyphId::new(*part as u32), anchor, Transform::default(), flags), bbox)
        });
        let contours = contours[default].iter().cloned().map(Into::into).collect();
        // A static font's outlines are merged, and the flag makes FreeType oversample.
        let overlaps = typeface.is_variable() && Polygons::new(&glyph.outline).crosses();
        let simple = || SimpleGlyph { bbox, contours, instructions: Vec::new(), overlaps }.into();
        builder.add_glyph(&CompositeGlyph::try_from_iter(components).map_or_else(|_| simple(), Glyph::Composite))?;
    }
    let (glyf, loca, format) = builder.build();
    font.add_table(&glyf)?.add_table(&loca)?.add_table(&maxp(master, |glyph| &glyphs[glyph][default])?)?;
    font.add_raw(Tag::new(b"prep"), DROPOUT_CONTROL);
    // Unhinted outlines look best smoothed at every size.
    font.add_table(&Gasp::new(1, 1, vec![GaspRange::new(u16::MAX, GaspRangeBehavior::all())]))?;
    if typeface.is_variable() {
        font.add_table(&gvar(typeface, &glyphs)?)?;
    }
    Ok(Ink {
        reach: union(&all_boxes.concat()),
        boxes: all_boxes[default].clone(),
        long_loca: format == LocaFormat::Long,
    })
}

/// The outlines of all masters as clockwise quadratics with the same points.
fn quadratic(masters: &[&Outline]) -> Vec<Contours> {
    let rounded = |point: Point, on_curve| CurvePoint::new(point.x.round() as i16, point.y.round() as i16, on_curve);
    let mut result = vec![Contours::new(); masters.len()];
    for index in 0..masters[0].contours.len() {
        let contours: Vec<_> = masters.iter().map(|outline| outline.contours[index].reversed()).collect();
        let mut points = vec![Vec::new(); masters.len()];
        for at in 0..contours[0].segments.len() {
            let curves: Vec<CubicBez> = contours.iter().map(|contour| contour.segments[at].curve).collect();
            let is_line = contours.iter().all(|contour| contour.segments[at].is_line);
            // The same error shows more on a short curve.
            let longest = contours.iter().map(|contour| contour.segments[at].length()).fold(0.0, f64::max);
            let tolerance = TOLERANCE * (longest / 400.0).clamp(0.3, 1.0);
            let splines = (!is_line).then(|| cubics_to_quadratic_splines(&curves, tolerance)).flatten();
            for (master, points) in points.iter_mut().enumerate() {
                points.push(rounded(curves[master].p0, true));
                if let Some([_, controls @ .., _]) = splines.as_ref().map(|splines| splines[master].points()) {
                    points.extend(controls.iter().map(|control| rounded(*control, false)));
                }
            }
        }
        if let [only] = &mut points[..] {
            only.dedup();
        }
        result.iter_mut().zip(points).for_each(|(contours, points)| contours.push(points));
    }
    result
}

fn position(point: &CurvePoint) -> Point {
    Point::new(point.x.into(), point.y.into())
}

/// TrueType's boxes hold the control points too.
fn boxes<'a>(master: &Master, contours: impl Fn(usize) -> &'a Contours) -> Vec<Option<Rect>> {
    let own = |glyph| {
        contours(glyph).iter().flatten().map(|p| Rect::from_points(position(p), position(p))).reduce(|a, b| a.union(b))
    };
    let whole = master.glyphs.iter().enumerate().map(|(index, glyph)| {
        let parts = glyph.components.iter().filter_map(|(part, shift)| Some(own(*part)? + *shift));
        parts.chain(own(index)).reduce(|a, b| a.union(b))
    });
    whole.collect()
}

/// The sanitizer rejects a `maxp` that lacks any field.
fn maxp<'a>(master: &Master, contours: impl Fn(usize) -> &'a Contours) -> Built<Maxp> {
    let (points, loops) = (|glyph| contours(glyph).iter().map(Vec::len).sum(), |glyph| contours(glyph).len());
    let simple = |count: &dyn Fn(usize) -> usize| {
        u16::try_from((0..master.glyphs.len()).map(count).max().unwrap_or(0)).map(Some)
    };
    let composite = |count: &dyn Fn(usize) -> usize| {
        simple(&|glyph| master.glyphs[glyph].components.iter().map(|part| count(part.0)).sum())
    };
    Ok(Maxp {
        num_glyphs: master.glyphs.len().try_into()?,
        max_points: simple(&points)?,
        max_contours: simple(&loops)?,
        max_composite_points: composite(&points)?,
        max_composite_contours: composite(&loops)?,
        max_zones: Some(1),
        max_twilight_points: Some(0),
        max_storage: Some(0),
        max_function_defs: Some(0),
        max_instruction_defs: Some(0),
        max_stack_elements: Some(1),
        max_size_of_instructions: Some(0),
        max_component_elements: composite(&|_| 1)?,
        max_component_depth: Some(1),
    })
}

fn gvar(typeface: &Typeface, glyphs: &[Vec<Contours>]) -> Built<Gvar> {
    let variations = glyphs.iter().zip(0..).map(|(contours, id)| {
        let points = |master: usize| {
            let glyph = &typeface.masters[master].glyphs[id as usize];
            let phantoms = [Point::ZERO, Point::new(glyph.advance, 0.0), Point::ZERO, Point::ZERO];
            let shifts = glyph.components.iter().map(|part| part.1.to_point());
            contours[master].iter().flatten().map(position).chain(shifts).chain(phantoms)
        };
        let tuples = variations::regions(typeface).map(|(master, [start, peak, end])| {
            let moves = points(master).zip(points(typeface.masters.len() / 2)).map(|(point, origin)| point - origin);
            GlyphDeltas::new(
                vec![Tent::new(peak, Some((start, end)))],
                moves.map(|v| GlyphDelta::required(v.x as i16, v.y as i16)).collect(),
            )
        });
        GlyphVariations::new(GlyphId::new(id), tuples.collect())
    });
    Ok(Gvar::new(variations.collect(), 1)?)
}
