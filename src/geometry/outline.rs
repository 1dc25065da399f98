//! Outlines as closed loops of cubics, with the ink on the left of the direction of travel.

use kurbo::{
    Affine, BezPath, CubicBez, ParamCurve, ParamCurveArea, ParamCurveDeriv, ParamCurveExtrema, PathEl, PathSeg, Point,
    Rect, Vec2,
};

use super::{fit_cubic, mix, turn, unit};

/// Segments shorter than this, in units, are repeated points.
const DEGENERATE: f64 = 0.05;
/// A curve whose handles lie this close to its chord, in units, is a line.
const FLAT: f64 = 0.3;
/// One whose handles stay within this share of its length from its chord reads as straight.
const FLARE: f64 = 0.02;
/// Steps in which a curve is sampled to be lengthened.
const SAMPLES: u32 = 12;

/// A cubic that remembers being a line, so that lines and curves interpolate alike.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Segment {
    pub curve: CubicBez,
    pub is_line: bool,
}

impl Segment {
    pub fn line(from: Point, to: Point) -> Self {
        let curve = CubicBez::new(from, from.lerp(to, 1.0 / 3.0), from.lerp(to, 2.0 / 3.0), to);
        Self { curve, is_line: true }
    }

    /// A curve, or a line if it does not bend.
    pub fn cubic(curve: CubicBez) -> Self {
        let chord = unit(curve.p3 - curve.p0);
        let on_chord = |p: Point| chord.cross(p - curve.p0).abs() < FLAT;
        if chord != Vec2::ZERO && on_chord(curve.p1) && on_chord(curve.p2) {
            Self::line(curve.p0, curve.p3)
        } else {
            Self { curve, is_line: false }
        }
    }

    pub fn points(&self) -> [Point; 4] {
        [self.curve.p0, self.curve.p1, self.curve.p2, self.curve.p3]
    }

    pub fn map(&self, f: impl Fn(Point) -> Point) -> Self {
        let [a, b, c, d] = self.points().map(f);
        if self.is_line { Self::line(a, d) } else { Self { curve: CubicBez::new(a, b, c, d), is_line: false } }
    }

    /// With its ends moved, and their handles with them.
    pub fn between(&self, start: Point, end: Point) -> Self {
        let [a, b, c, d] = self.points();
        if self.is_line {
            Self::line(start, end)
        } else {
            Self { curve: CubicBez::new(start, b + (start - a), c + (end - d), end), is_line: false }
        }
    }

    pub fn reversed(&self) -> Self {
        let [a, b, c, d] = self.points();
        Self { curve: CubicBez::new(d, c, b, a), ..*self }
    }

    /// With `share` of this segment and the rest of `other`.
    pub fn mix(&self, other: &Self, share: f64) -> Self {
        let [p0, p1, p2, p3] = std::array::from_fn(|at| other.points()[at].lerp(self.points()[at], share));
        Self { curve: CubicBez::new(p0, p1, p2, p3), is_line: self.is_line && other.is_line }
    }

    pub fn chord(&self) -> Vec2 {
        self.curve.p3 - self.curve.p0
    }

    /// Whether it has shrunk to a point.
    pub fn is_empty(&self) -> bool {
        self.length() < 1e-6
    }

    /// How far it turns from end to end, in radians, to the left.
    pub fn bend(&self) -> f64 {
        let [start, middle, end] = [0.0, 0.5, 1.0].map(|t| self.tangent(t));
        turn(start, middle) + turn(middle, end)
    }

    /// Whether it reads as straight, as the side of a slightly flared stem does.
    pub fn is_flat(&self) -> bool {
        let [start, first, second, _] = self.points();
        let is_near =
            |handle: Point| (handle - start).cross(self.chord()).abs() < FLARE * self.chord().length_squared();
        self.is_line || is_near(first) && is_near(second)
    }

    /// The times within it at which it runs level or upright.
    pub fn extrema(&self) -> impl Iterator<Item = f64> + use<> {
        (!self.is_line).then(|| self.curve.extrema()).into_iter().flatten()
    }

    pub fn bounds(&self) -> Rect {
        let ends = Rect::from_points(self.curve.p0, self.curve.p3);
        // Fonts have nodes at their extrema, so few curves need theirs found.
        if ends.union_pt(self.curve.p1).union_pt(self.curve.p2) == ends { ends } else { self.curve.bounding_box() }
    }

    /// The unit tangent, also where a handle is retracted.
    pub fn tangent(&self, t: f64) -> Vec2 {
        if self.is_line {
            return unit(self.chord());
        }
        let found = unit(self.curve.deriv().eval(t.clamp(1e-4, 1.0 - 1e-4)).to_vec2());
        if found == Vec2::ZERO { unit(self.curve.p3 - self.curve.p0) } else { found }
    }

    /// The point at `t`, which beyond the ends runs on along their tangents.
    pub fn at(&self, t: f64) -> Point {
        let within = t.clamp(0.0, 1.0);
        self.curve.eval(within) + (t - within) * self.velocity(t)
    }

    /// The derivative of [`Self::at`].
    pub fn velocity(&self, t: f64) -> Vec2 {
        if 0.0 < t && t < 1.0 { self.curve.deriv().eval(t).to_vec2() } else { self.tangent(t) * self.length() }
    }

    /// The stretch between two times of [`Self::at`].
    pub fn part(&self, from: f64, to: f64) -> Self {
        if [from, to] == [0.0, 1.0] {
            *self
        } else if self.is_line {
            Self::line(self.at(from), self.at(to))
        } else if from >= 0.0 && to <= 1.0 {
            Self { curve: self.curve.subsegment(from..to), ..*self }
        } else {
            let points: Vec<_> =
                (0..=SAMPLES).map(|at| self.at(mix(to, from, f64::from(at) / f64::from(SAMPLES)))).collect();
            Self { curve: fit_cubic(&points, self.tangent(from), self.tangent(to)).0, ..*self }
        }
    }

    /// The arc length, within a percent or two for a curve that turns a quarter or less.
    pub fn length(&self) -> f64 {
        let [a, b, c, d] = self.points();
        (a.distance(b) + b.distance(c) + c.distance(d) + a.distance(d)) / 2.0
    }
}

/// One closed loop. Each segment starts where the one before it ends.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Contour {
    pub segments: Vec<Segment>,
}

impl Contour {
    pub fn polygon(corners: &[Point]) -> Self {
        let next = corners.iter().cycle().skip(1);
        Self { segments: corners.iter().zip(next).map(|(a, b)| Segment::line(*a, *b)).collect() }
    }

    /// Positive around ink, negative around a counter.
    pub fn area(&self) -> f64 {
        self.segments.iter().map(|s| s.curve.signed_area()).sum()
    }

    pub fn length(&self) -> f64 {
        self.segments.iter().map(Segment::length).sum()
    }

    pub fn bounds(&self) -> Rect {
        union(self.segments.iter().map(Segment::bounds))
    }

    pub fn map(&self, f: impl Fn(Point) -> Point) -> Self {
        Self { segments: self.segments.iter().map(|s| s.map(&f)).collect() }
    }

    pub fn reversed(&self) -> Self {
        Self { segments: self.segments.iter().rev().map(Segment::reversed).collect() }
    }

    /// The segment of any index, round and round.
    pub fn segment(&self, index: usize) -> &Segment {
        &self.segments[index % self.segments.len()]
    }

    /// The segment that ends at a node.
    pub fn before(&self, node: usize) -> &Segment {
        self.segment(node + self.segments.len() - 1)
    }

    /// The way between two times, which are a segment's index plus the parameter within it, round and round.
    pub fn way(&self, from: f64, to: f64) -> impl Iterator<Item = Segment> {
        let each = move |index: usize| (index, (from - index as f64).max(0.0), (to - index as f64).min(1.0));
        let parts = (from as usize..to.ceil() as usize).map(each).filter(|(_, from, to)| to - from > 1e-9);
        parts.map(|(index, from, to)| self.segment(index).part(from, to))
    }

    /// A polygon that stays within `tolerance` of the contour.
    pub fn flatten(&self, tolerance: f64) -> Vec<Point> {
        let mut points = Vec::new();
        for segment in &self.segments {
            let [a, b, c, d] = segment.points();
            let bend = ((a - b) + (c - b)).length().max(((b - c) + (d - c)).length());
            let steps = (0.75 * bend / tolerance).sqrt().ceil().clamp(1.0, 64.0) as usize;
            points.extend((0..steps).map(|i| segment.curve.eval(i as f64 / steps as f64)));
        }
        points
    }
}

/// The contours of one shape.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outline {
    pub contours: Vec<Contour>,
}

impl Outline {
    /// Closes every subpath, and drops repeated points and stray ones.
    pub fn from_path(path: &BezPath) -> Self {
        let subpaths = path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_)));
        let contours = subpaths.filter_map(|elements| {
            let mut segments: Vec<Segment> = Vec::new();
            for found in kurbo::segments(elements.iter().copied().chain([PathEl::ClosePath])) {
                let segment = match found {
                    PathSeg::Line(line) => Segment::line(line.p0, line.p1),
                    curve => Segment::cubic(curve.to_cubic()),
                };
                if segment.length() > DEGENERATE {
                    segments.push(segment);
                }
            }
            let mut end = segments.last()?.curve.p3;
            for segment in &mut segments {
                segment.curve.p0 = std::mem::replace(&mut end, segment.curve.p3);
            }
            segments.shrink_to_fit();
            Some(Contour { segments })
        });
        Self { contours: contours.collect() }
    }

    pub fn to_path(&self) -> BezPath {
        let mut path = BezPath::new();
        for contour in &self.contours {
            let Some(first) = contour.segments.first() else { continue };
            path.move_to(first.curve.p0);
            for &Segment { curve, is_line } in &contour.segments {
                if is_line { path.line_to(curve.p3) } else { path.curve_to(curve.p1, curve.p2, curve.p3) }
            }
            path.close_path();
        }
        path
    }

    pub fn is_empty(&self) -> bool {
        self.contours.is_empty()
    }

    pub fn segments(&self) -> impl Iterator<Item = &Segment> {
        self.contours.iter().flat_map(|contour| &contour.segments)
    }

    pub fn bounds(&self) -> Rect {
        union(self.contours.iter().map(Contour::bounds))
    }

    pub fn area(&self) -> f64 {
        self.contours.iter().map(Contour::area).sum()
    }

    pub fn length(&self) -> f64 {
        self.contours.iter().map(Contour::length).sum()
    }

    /// The mean thickness of the strokes: a long strip has twice its area over its perimeter.
    pub fn weight(&self) -> f64 {
        2.0 * self.area() / self.length().max(DEGENERATE)
    }

    /// The number of pieces and of counters.
    pub fn topology(&self) -> (usize, usize) {
        let pieces = self.contours.iter().filter(|contour| contour.area() > 0.0).count();
        (pieces, self.contours.len() - pieces)
    }

    pub fn map(&self, f: impl Fn(Point) -> Point) -> Self {
        Self { contours: self.contours.iter().map(|contour| contour.map(&f)).collect() }
    }

    /// On whole units, without the segments that this shrinks to nothing.
    pub fn rounded(&self) -> Self {
        Self::from_path(&self.map(Point::round).to_path())
    }

    pub fn transformed(&self, affine: Affine) -> Self {
        self.map(|point| affine * point)
    }
}

fn union(boxes: impl Iterator<Item = Rect>) -> Rect {
    boxes.reduce(|a, b| a.union(b)).unwrap_or_default()
}
