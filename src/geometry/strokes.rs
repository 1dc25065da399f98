//! An outline seen as strokes: probes along its edge, each with what lies across the ink and the white.

use kurbo::{ParamCurve, Point, Rect, Vec2};

use super::{Outline, Segment, unit};

/// The two sides of a stroke are parallel to within this cosine.
const PARALLEL: f64 = 0.88;
/// Looking across costs the square of the probes; a glyph with more is a texture, and has no strokes.
const MAX_PROBES: usize = 1200;

/// Chords that a ray can pass by with one test.
const BLOCK: usize = 8;

/// A place on an outline.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub contour: usize,
    pub segment: usize,
    pub t: f64,
}

impl Spot {
    pub fn of<'a>(&self, outline: &'a Outline) -> &'a Segment {
        &outline.contours[self.contour].segments[self.segment]
    }

    pub fn on(&self, outline: &Outline) -> Point {
        self.of(outline).curve.eval(self.t)
    }

    /// Out of the ink.
    pub fn normal(&self, outline: &Outline) -> Vec2 {
        -self.of(outline).tangent(self.t).turn_90()
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Probe {
    pub spot: Spot,
    pub point: Point,
    /// Out of the ink.
    pub normal: Vec2,
    /// The length of edge that it stands for.
    pub length: f64,
    /// The distance through the ink.
    pub depth: f64,
    /// The other side of the stroke, if the edge there is parallel.
    pub facing: Option<Spot>,
    /// The distance through the white to more ink.
    pub gap: f64,
}

impl Probe {
    fn look(&mut self, blocks: &[Block]) {
        let (point, normal) = (self.point, self.normal);
        let aside = |other: Point| normal.cross(other - point);
        let is_in_line =
            |block: &&Block| aside(block.centre).abs() <= normal.x.abs() * block.half.y + normal.y.abs() * block.half.x;
        for block in blocks.iter().filter(is_in_line) {
            for chord in block.chords {
                // Only an edge that faces the other way can end the ink, or the white.
                let (left, right) = (aside(chord.from), aside(chord.to));
                if (left >= 0.0) & (right < 0.0) {
                    let part = left / (left - right);
                    let distance = normal.dot(chord.from.lerp(chord.to, part) - point);
                    if distance > 0.0 {
                        self.gap = self.gap.min(distance);
                    } else if -distance < self.depth {
                        self.depth = -distance;
                        self.facing = (chord.normal.dot(normal) < -PARALLEL)
                            .then_some(Spot { t: chord.spot.t + (part - 0.5) * chord.span, ..chord.spot });
                    }
                }
            }
        }
    }

    /// Whether it looks across a stroke, and not along one from its end, where stems are this thick.
    pub fn is_stroke(&self, stem: f64) -> bool {
        self.facing.is_some() && self.depth < 1.7 * stem
    }
}

/// Probes about `spacing` apart, and at least one to a segment.
pub fn probes(outline: &Outline, spacing: f64) -> Vec<Probe> {
    probes_where(outline, spacing, |_| true)
}

/// The same, but only those at wanted spots take the time to look across.
pub fn probes_where(outline: &Outline, spacing: f64, is_wanted: impl Fn(Spot) -> bool) -> Vec<Probe> {
    let (mut probes, mut chords) = (Vec::new(), Vec::new());
    for (contour, segments) in outline.contours.iter().map(|contour| &contour.segments).enumerate() {
        for (index, segment) in segments.iter().enumerate() {
            let count = (segment.length() / spacing).ceil().max(if segment.is_line { 1.0 } else { 2.0 });
            let mut from = segment.curve.p0;
            for step in (0..count as u32).map(f64::from) {
                let (spot, to) = (
                    Spot { contour, segment: index, t: (step + 0.5) / count },
                    segment.curve.eval((step + 1.0) / count),
                );
                let (point, normal) = (segment.curve.eval(spot.t), -unit(to - from).turn_90());
                probes.push(Probe {
                    spot,
                    point,
                    normal,
                    length: from.distance(to),
                    depth: f64::INFINITY,
                    facing: None,
                    gap: f64::INFINITY,
                });
                chords.push(Chord { from: std::mem::replace(&mut from, to), to, spot, span: 1.0 / count, normal });
            }
        }
    }
    if probes.len() <= MAX_PROBES {
        let blocks: Vec<Block> = chords
            .chunks(BLOCK)
            .map(|block| {
                let first = Rect::from_points(block[0].from, block[0].to);
                let bounds = block.iter().fold(first, |bounds, chord| bounds.union_pt(chord.from).union_pt(chord.to));
                Block {
                    centre: bounds.center(),
                    half: bounds.inflate(1e-6, 1e-6).size().to_vec2() / 2.0,
                    chords: block,
                }
            })
            .collect();
        probes.iter_mut().filter(|probe| is_wanted(probe.spot)).for_each(|probe| probe.look(&blocks));
    }
    probes
}

/// Neighbouring chords in their box.
struct Block<'a> {
    centre: Point,
    half: Vec2,
    chords: &'a [Chord],
}

/// The piece of edge that a probe stands for.
struct Chord {
    from: Point,
    to: Point,
    spot: Spot,
    /// How much of its segment's parameter it covers.
    span: f64,
    normal: Vec2,
}

/// Pairs of spots that face each other within `reach`, across ink or white: for each probe and each
/// node the nearest on either side. Rays along the normals would miss a neck between two corners.
pub fn narrows(outline: &Outline, probes: &[Probe], reach: f64) -> Vec<[Spot; 2]> {
    if probes.len() > MAX_PROBES {
        return Vec::new();
    }
    let mut spots: Vec<(Spot, Point, Vec2)> =
        probes.iter().map(|probe| (probe.spot, probe.point, probe.normal)).collect();
    for (contour, segments) in outline.contours.iter().map(|contour| &contour.segments).enumerate() {
        let before = segments.iter().cycle().skip(segments.len() - 1);
        spots.extend(before.zip(segments).enumerate().map(|(segment, (before, after))| {
            (
                Spot { contour, segment, t: 0.0 },
                after.curve.p0,
                -unit(before.tangent(1.0) + after.tangent(0.0)).turn_90(),
            )
        }));
    }
    spots.sort_unstable_by(|a, b| a.1.y.total_cmp(&b.1.y));
    let mut pairs = Vec::new();
    for (spot, point, normal) in &spots {
        let level = &spots[spots.partition_point(|other| other.1.y < point.y - reach)
            ..spots.partition_point(|other| other.1.y < point.y + reach)];
        let mut nearest = [(reach * reach, None); 2];
        for (other, at, facing) in
            level.iter().filter(|other| (other.1.x - point.x).abs() < reach && other.2.dot(*normal) < -0.2)
        {
            let across = *at - *point;
            let (out, squared) = (across.dot(*normal), across.length_squared());
            let best = &mut nearest[usize::from(out > 0.0)];
            if squared < best.0 && -out * across.dot(*facing) > 0.25 * squared {
                *best = (squared, Some(*other));
            }
        }
        pairs.extend(nearest.iter().filter_map(|(_, other)| Some([*spot, (*other)?])));
    }
    pairs
}
