//! The proportions that a glyph would have in the parent that lacks it.

use kurbo::Affine;

use crate::source::{Font, Glyph, Measures};

/// An upright glyph of `owner`, scaled to the width and heights of `other`.
pub fn of(glyph: &Glyph, owner: &Font, other: &Font) -> Glyph {
    let (from, to) = (&owner.measures, &other.measures);
    let ink = glyph.outline.bounds();
    let heights: [fn(&Measures) -> f64; 3] = [|m| m.x_height, |m| m.cap_height, |m| m.ascender];
    let distance = |height: &fn(&Measures) -> f64| (height(from) - ink.y1).abs();
    let height = heights.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(heights[1]);
    let tall = ratio(height(to) - to.baseline, height(from) - from.baseline);
    let shared = owner.letters().iter().filter_map(|(c, own)| Some((other.letters().get(c)?.advance, own.advance)));
    let wide = shared.reduce(|a, b| (a.0 + b.0, a.1 + b.1)).map_or(tall, |(theirs, own)| ratio(theirs, own));
    let scaling = Affine::new([wide, 0.0, 0.0, tall, 0.0, to.baseline - tall * from.baseline]);
    Glyph { outline: glyph.outline.transformed(scaling), advance: glyph.advance * wide }
}

fn ratio(to: f64, from: f64) -> f64 {
    if to > 0.0 && from > 0.0 { (to / from).clamp(0.25, 4.0) } else { 1.0 }
}
