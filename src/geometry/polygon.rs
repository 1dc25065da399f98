//! Flattened outlines, for the questions that are cheap on straight edges.

use kurbo::{Line, Point, Vec2};

use super::{Contour, Outline};

/// How far the polygons may stray from the curves, in units.
const TOLERANCE: f64 = 0.7;

/// One closed polygon for each contour of an outline.
#[derive(Clone, Debug, Default)]
pub struct Polygons {
    pub loops: Vec<Vec<Point>>,
}

impl Polygons {
    pub fn new(outline: &Outline) -> Self {
        Self { loops: outline.contours.iter().map(|contour| contour.flatten(TOLERANCE)).collect() }
    }

    pub fn outline(&self) -> Outline {
        Outline { contours: self.loops.iter().map(|points| Contour::polygon(points)).collect() }
    }

    pub fn edges(&self) -> impl Iterator<Item = Line> {
        self.loops.iter().flat_map(|points| edges(points))
    }

    /// How many times the loops other than `skipped` wind around `point`.
    pub fn winding(&self, point: Point, skipped: Option<usize>) -> i32 {
        let others = self.loops.iter().enumerate().filter(|(index, _)| Some(*index) != skipped);
        let crossings = others.flat_map(|(_, points)| edges(points)).map(|Line { p0, p1 }| {
            let side = (p1 - p0).cross(point - p0);
            i32::from(p0.y <= point.y && p1.y > point.y && side > 0.0)
                - i32::from(p0.y > point.y && p1.y <= point.y && side < 0.0)
        });
        crossings.sum()
    }

    /// The leftmost and the rightmost x of the ink at a height.
    pub fn span(&self, y: f64) -> Option<(f64, f64)> {
        let crossed = self.edges().filter(|edge| (edge.p0.y <= y) != (edge.p1.y <= y));
        let places = crossed.map(|Line { p0, p1 }| p0.lerp(p1, (y - p0.y) / (p1.y - p0.y)).x);
        places.map(|x| (x, x)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    }

    /// Whether any two edges that are not neighbours cross or touch.
    pub fn crosses(&self) -> bool {
        self.crossings(1) > 0
    }

    /// How many such pairs of edges there are, counted up to `most`.
    pub fn crossings(&self, most: usize) -> usize {
        let mut all = Vec::new();
        for (index, points) in self.loops.iter().enumerate() {
            let long: Vec<_> = edges(points).filter(|edge| edge.p0 != edge.p1).collect();
            all.extend(long.iter().enumerate().map(|(at, edge)| (*edge, index, at, long.len())));
        }
        let bottom = |edge: &Line| edge.p0.y.min(edge.p1.y);
        all.sort_unstable_by(|a, b| bottom(&a.0).total_cmp(&bottom(&b.0)));
        let meetings = all.iter().enumerate().flat_map(|(rank, (edge, index, at, count))| {
            let top = edge.p0.y.max(edge.p1.y);
            let level = all[rank + 1..].iter().take_while(move |other| bottom(&other.0) <= top);
            level.filter(move |(other, other_index, other_at, _)| {
                let apart = at.abs_diff(*other_at);
                !(index == other_index && (apart == 1 || apart == count - 1)) && meet(edge, other)
            })
        });
        meetings.take(most).count()
    }

    /// The distance from `origin` along the unit vector `direction` to where the ray next leaves
    /// the ink, and the unit tangent of the edge there.
    pub fn exit(&self, origin: Point, direction: Vec2) -> Option<(f64, Vec2)> {
        self.crossing(origin, direction, 1.0)
    }

    /// The distance to where such a ray next enters the ink.
    pub fn entry(&self, origin: Point, direction: Vec2) -> f64 {
        self.crossing(origin, direction, -1.0).map_or(f64::INFINITY, |found| found.0)
    }

    fn crossing(&self, origin: Point, direction: Vec2, sign: f64) -> Option<(f64, Vec2)> {
        let mut nearest: Option<(f64, Vec2)> = None;
        for Line { p0, p1 } in self.edges() {
            let (from, to) = (sign * direction.cross(p0 - origin), sign * direction.cross(p1 - origin));
            if from <= 0.0 && to > 0.0 {
                let distance = direction.dot(p0.lerp(p1, from / (from - to)) - origin);
                if distance > 0.0 && nearest.is_none_or(|(least, _)| distance < least) {
                    nearest = Some((distance, p1 - p0));
                }
            }
        }
        nearest.map(|(distance, edge)| (distance, edge.normalize()))
    }
}

fn edges(points: &[Point]) -> impl Iterator<Item = Line> {
    let closing = points.last().zip(points.first()).map(|(a, b)| Line::new(*a, *b));
    points.windows(2).map(|pair| Line::new(pair[0], pair[1])).chain(closing)
}

fn meet(a: &Line, b: &Line) -> bool {
    let left_of = |a: &Line, b: &Line| a.p0.x.max(a.p1.x) < b.p0.x.min(b.p1.x);
    let straddles = |a: &Line, b: &Line| (a.p1 - a.p0).cross(b.p0 - a.p0) * (a.p1 - a.p0).cross(b.p1 - a.p0) <= 0.0;
    !left_of(a, b) && !left_of(b, a) && straddles(a, b) && straddles(b, a)
}
