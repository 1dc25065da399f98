//! PostScript hints, found on the ink: alignment zones and stems for the font, and stems for each glyph.
//!
//! Adobe's Type 1 Font Format, chapter 5, and Technical Note 5177, section 4.3.

use std::collections::BTreeMap;

use kurbo::Point;

use crate::geometry::Outline;
use crate::source::EM;
use crate::typeface::Master;

/// Ink this near to one of the font's heights belongs to its zone.
const OVERSHOOT: f64 = 0.02 * EM;
/// Overshoots are flattened below about 40 pixels to the em: the format's default, which is for an em of 1,000.
const BLUE_SCALE: f64 = 0.039625 * 1000.0 / EM;
/// The least overshoot that shows above that size, likewise.
pub const BLUE_SHIFT: f64 = 7.0 * EM / 1000.0;
/// An edge is level within this slope.
const LEVEL: f64 = 0.03;
/// The thickest stem, against the font's own.
const THICKEST: f64 = 1.7;
/// The most stems in each direction, which keeps them within a charstring's 48 operands.
const MAX_STEMS: usize = 12;
/// The widths that mark a hint as a lone top edge and as a lone bottom edge.
const GHOSTS: (f64, f64) = (-20.0, -21.0);

/// Two edges, the lower first unless it is a lone edge.
pub type Stem = [f64; 2];

/// What a font's glyphs share.
pub struct Hints {
    /// The baseline's zone, then those of the tops.
    pub zones: Vec<[f64; 2]>,
    pub descender: Option<[f64; 2]>,
    /// The usual thicknesses of level and of upright stems, from the lowercase's up.
    pub widths: [Vec<f64>; 2],
    is_upright: bool,
}

impl Hints {
    pub fn new(master: &Master) -> Self {
        let measures = master.measures;
        let inks = |letters: &'static str| {
            let glyphs = master.glyphs.iter().filter(move |glyph| glyph.character.is_some_and(|c| letters.contains(c)));
            glyphs.map(|glyph| master.flattened(glyph).rounded())
        };
        let zone = |height: f64, letters, is_top: bool| {
            let ends = inks(letters).map(|ink| if is_top { ink.bounds().y1 } else { ink.bounds().y0 });
            let near = ends.filter(|end| (end - height).abs() < OVERSHOOT);
            near.fold([height; 2], |[low, high], end| [low.min(end), high.max(end)]).map(f64::round)
        };
        let mut zones = vec![zone(measures.baseline, "HOehno", false)];
        for (height, letters) in
            [(measures.x_height, "eoxz"), (measures.cap_height, "EHO"), (measures.ascender, "bdhl")]
        {
            // Zones may not meet, as those of capitals and ascenders often would.
            let top = zone(height, letters, true);
            if zones.last().is_some_and(|last| top[0] > last[1] + 2.0) {
                zones.push(top);
            }
        }
        let descender = Some(zone(measures.descender, "gpqy", false)).filter(|zone| zone[1] < zones[0][0] - 2.0);
        let widths = [measures.bar, measures.stem].map(|width| vec![width.round().max(1.0)]);
        let mut hints = Self { zones, descender, widths, is_upright: measures.slant == 0.0 };
        for stems in inks("H").map(|ink| hints.stems(&ink)).collect::<Vec<_>>() {
            for (widths, stems) in hints.widths.iter_mut().zip(stems) {
                let thickest = stems.iter().map(|stem| stem[1] - stem[0]).reduce(f64::max);
                widths.extend(thickest.filter(|thickest| *thickest > widths[0] + 2.0));
            }
        }
        hints
    }

    /// No zone may be a pixel tall at the size where overshoots begin to show.
    pub fn blue_scale(&self) -> f64 {
        let tallest = self.zones.iter().chain(&self.descender).map(|zone| zone[1] - zone[0]).fold(1.0, f64::max);
        (BLUE_SCALE.min(0.99 / tallest) * 1e5).floor() / 1e5
    }

    /// The level and the upright stems of an outline on whole units, in order. None overlap, so none need replacing.
    pub fn stems(&self, outline: &Outline) -> [Vec<Stem>; 2] {
        let thickest = THICKEST * self.widths[0][0].max(self.widths[1][0]);
        let level = edges(outline, |point| point);
        let mut bars = paired(&level, thickest);
        // A lone edge in a zone, such as the top of a sans's l, keeps to that height too.
        for edge in &level {
            let (bottoms, tops) = self.zones.split_at(1);
            let is_in = |zone: &[f64; 2]| (zone[0]..=zone[1]).contains(&edge.at);
            match edge.is_top {
                true if tops.iter().any(is_in) => place(&mut bars, [edge.at, edge.at + GHOSTS.0]),
                false if bottoms.iter().chain(&self.descender).any(is_in) => {
                    place(&mut bars, [edge.at - GHOSTS.1, edge.at])
                }
                _ => {}
            }
        }
        // A quarter turn makes upright edges level, and keeps the ink on their left.
        let upright = if self.is_upright { edges(outline, |point| Point::new(-point.y, point.x)) } else { Vec::new() };
        [bars, paired(&upright, thickest)].map(|mut stems| {
            stems.sort_by(|a, b| a[0].total_cmp(&b[0]));
            stems
        })
    }
}

/// A level line, or the level end of a curve.
struct Edge {
    at: f64,
    span: [f64; 2],
    is_top: bool,
}

fn edges(outline: &Outline, turned: fn(Point) -> Point) -> Vec<Edge> {
    let edge = |node: Point, from: Point, to: Point| {
        let span = [from.x.min(to.x), from.x.max(to.x)];
        ((to.y - from.y).abs() < LEVEL * (span[1] - span[0])).then_some(Edge {
            at: node.y,
            span,
            is_top: to.x < from.x,
        })
    };
    let each = outline.segments().flat_map(|segment| match segment.points().map(turned) {
        [start, _, _, end] if segment.is_line => [edge(start, start, end), None],
        [start, first, second, end] => [edge(start, start, first), edge(end, second, end)],
    });
    each.flatten().collect()
}

/// The stems between facing edges, the longest and thinnest first where they would overlap.
fn paired(edges: &[Edge], thickest: f64) -> Vec<Stem> {
    /// A glyph with more edges is a texture, which hints would only distort.
    const MAX_EDGES: usize = 200;
    let mut scores: BTreeMap<[i32; 2], f64> = BTreeMap::new();
    for bottom in edges.iter().filter(|edge| !edge.is_top && edges.len() <= MAX_EDGES) {
        for top in edges.iter().filter(|top| top.is_top && top.at > bottom.at && top.at - bottom.at <= thickest) {
            let facing = top.span[1].min(bottom.span[1]) - top.span[0].max(bottom.span[0]);
            if facing > 0.0 {
                *scores.entry([bottom.at as i32, top.at as i32]).or_default() += facing / (top.at - bottom.at).sqrt();
            }
        }
    }
    let mut ranked: Vec<_> = scores.into_iter().collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut stems = Vec::new();
    ranked.into_iter().for_each(|(stem, _)| place(&mut stems, stem.map(f64::from)));
    stems
}

/// Adds a stem if there is room for it.
fn place(stems: &mut Vec<Stem>, stem: Stem) {
    let is_below = |a: &Stem, b: &Stem| a[0].max(a[1]) < b[0].min(b[1]);
    if stems.len() < MAX_STEMS && stems.iter().all(|other| is_below(other, &stem) || is_below(&stem, other)) {
        stems.push(stem);
    }
}
