//! Ligatures and dotless letters, made from the blend's own finished letters.
//!
//! An f's hood and bar are lengthened or shortened to suit the next letter. Points only move, so that masters stay
//! compatible.

use kurbo::{Affine, Point, Rect, Vec2};

use crate::geometry::{Outline, Polygons, Segment, mix};
use crate::source::{EM, Measures};

/// The most that a hood is shortened and lengthened, as shares of its reach from the stem.
const SHORTER: f64 = 0.25;
const LONGER: f64 = 1.0;
/// The share of a limb, from the stem on, that stretches. The rest keeps its shape.
const STRETCHY: f64 = 0.6;
/// The least white between a hood and a letter that it does not join.
const CLEAR: f64 = 0.025 * EM;
/// The most that a letter moves toward the f before it, as a share of that f's advance.
const TIGHTER: f64 = 0.1;
/// The heights at which a hood's distance from the next letter is measured.
const SCANS: u32 = 12;

/// A letter of a ligature, upright.
pub struct Letter {
    pub character: char,
    pub outline: Outline,
    pub advance: f64,
}

/// The outline without its highest piece, and that piece's box.
pub fn undotted(mut outline: Outline) -> (Outline, Option<Rect>) {
    let bottom = |at: &usize| outline.contours[*at].bounds().y0;
    let dot = (0..outline.contours.len()).max_by(|a, b| bottom(a).total_cmp(&bottom(b)));
    let dot = dot.filter(|_| outline.contours.len() > 1).map(|dot| outline.contours.remove(dot).bounds());
    (outline, dot)
}

/// The letters joined, with overlapping contours, and the advance, which is near to `wanted`.
pub fn joined(letters: Vec<Letter>, drops_dot: bool, wanted: f64, measures: &Measures) -> (Outline, f64) {
    let apart: f64 = letters.iter().map(|letter| letter.advance).sum();
    let tighter = ((apart - wanted) / (letters.len() - 1) as f64).clamp(0.0, TIGHTER * letters[0].advance);
    let mut letters = letters.into_iter();
    let Some(mut last) = letters.next() else { return Default::default() };
    let (mut whole, mut pen) = (Outline::default(), last.advance);
    for next in letters {
        pen -= tighter;
        let placed = next.outline.transformed(Affine::translate((pen, 0.0)));
        let is_dotted = "ij".contains(next.character);
        let (placed, dot) = if is_dotted && drops_dot { undotted(placed) } else { (placed, None) };
        let body = Polygons::new(&placed);
        let (mut f, mut push) = (last.outline, 0.0);
        let [hood, bar] = limbs(&f, measures);
        if let Some(hood) = hood {
            let excess = CLEAR - hood.distance(&Polygons::new(&f), &body);
            let (least, most) = (-SHORTER * hood.reach(), LONGER * hood.reach());
            let stem = body.span(mix(measures.x_height, measures.baseline, 0.5)).filter(|_| !is_dotted);
            let growth = match (dot, stem) {
                // The hood's end takes the dot's place.
                (Some(dot), _) => mix(dot.x1, dot.x0, 0.75) - hood.ink.x1,
                // One too long to clear an ascender runs into it.
                (None, Some(stem)) if -excess < least => stem.1 - 0.1 * measures.stem - hood.ink.x1,
                _ => {
                    push = (excess + least).max(0.0);
                    -excess.max(0.0)
                }
            };
            hood.grow(&mut f, growth.clamp(least, most));
        }
        if let Some(bar) = bar.filter(|_| next.character != 'l')
            && let Some((edge, _)) = body.span(bar.ink.center().y)
        {
            let growth = edge + push + 0.5 * measures.stem - bar.ink.x1;
            bar.grow(&mut f, growth.max(0.0));
        }
        whole.contours.extend(f.contours);
        last = Letter { outline: placed.transformed(Affine::translate((push, 0.0))), ..next };
        pen += push + last.advance;
    }
    whole.contours.extend(last.outline.contours);
    (whole, pen.round())
}

/// A run of an f's nodes to the right of its stem.
struct Limb {
    contour: usize,
    /// The segments that start at them.
    nodes: Vec<usize>,
    root: f64,
    ink: Rect,
}

/// An f's hood and bar.
fn limbs(f: &Outline, measures: &Measures) -> [Option<Limb>; 2] {
    let height = |share: f64| mix(measures.x_height, measures.baseline, share);
    let Some((_, stem)) = Polygons::new(f).span(height(0.5)) else { return [None, None] };
    let root = stem + 0.15 * measures.stem;
    let mut limbs = Vec::new();
    for (contour, segments) in f.contours.iter().map(|contour| &contour.segments).enumerate() {
        let is_out = |at: &usize| segments[*at].curve.p0.x > root;
        let Some(start) = (0..segments.len()).find(|at| !is_out(at)) else { continue };
        let around: Vec<usize> = (start..segments.len()).chain(0..start).collect();
        for nodes in around.split(|at| !is_out(at)).filter(|nodes| !nodes.is_empty()) {
            let curves = nodes[..nodes.len() - 1].iter().map(|at| kurbo::Shape::bounding_box(&segments[*at].curve));
            let first = segments[nodes[0]].curve.p0;
            let ink = curves.fold(Rect::from_points(first, first), |ink, curve| ink.union(curve));
            limbs.push(Limb { contour, nodes: nodes.to_vec(), root, ink });
        }
    }
    let mut take = |is_it: &dyn Fn(Rect) -> bool| {
        let found = (0..limbs.len()).filter(|at| is_it(limbs[*at].ink));
        Some(limbs.remove(found.max_by(|a, b| limbs[*a].ink.x1.total_cmp(&limbs[*b].ink.x1))?))
    };
    [
        take(&|ink| ink.y0 > height(0.9) && ink.y1 > height(1.15)),
        take(&|ink| ink.y0 > height(0.5) && ink.y1 < height(1.15)),
    ]
}

impl Limb {
    fn reach(&self) -> f64 {
        self.ink.x1 - self.root
    }

    /// The least white between the limb and the next letter.
    fn distance(&self, own: &Polygons, next: &Polygons) -> f64 {
        let heights = (0..SCANS).map(|scan| mix(self.ink.y1, self.ink.y0, (f64::from(scan) + 0.5) / f64::from(SCANS)));
        heights.filter_map(|y| Some(next.span(y)?.0 - own.span(y)?.1)).fold(f64::INFINITY, f64::min)
    }

    /// Moves the limb's end to the right. Handles follow the stretch at their node, so smooth joins stay smooth.
    fn grow(&self, outline: &mut Outline, by: f64) {
        let (segments, length) = (&mut outline.contours[self.contour].segments, STRETCHY * self.reach());
        let moved = |point: Point, node: Point| {
            let t = ((node.x - self.root) / length).clamp(0.0, 1.0);
            let (share, slope) = (t * t * (3.0 - 2.0 * t), 6.0 * t * (1.0 - t) / length);
            point + Vec2::new(by * (share + slope * (point.x - node.x)), 0.0)
        };
        for &node in &self.nodes {
            let (at, before) = (segments[node].curve.p0, (node + segments.len() - 1) % segments.len());
            let curve = &mut segments[node].curve;
            (curve.p0, curve.p1) = (moved(at, at), moved(curve.p1, at));
            let curve = &mut segments[before].curve;
            (curve.p3, curve.p2) = (moved(at, at), moved(curve.p2, at));
        }
        // Lines get their handles back in line.
        segments.iter_mut().for_each(|segment| *segment = Segment::map(segment, |point| point));
    }
}
