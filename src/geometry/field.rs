//! Glyphs as signed distance fields, the form in which the models see them.

use kurbo::{Line, Point, Vec2};

use super::{Outline, Polygons};

/// Pixels along each side of a field.
pub const SIDE: usize = 64;
/// Pixels in a field.
pub const AREA: usize = SIDE * SIDE;
/// The distance in pixels at which a field is clamped.
pub const REACH: f32 = 8.0;
/// How far the flattened outline may stray, in pixels.
const TOLERANCE: f64 = 0.03;

/// Distances in pixels to the nearest edge, positive in the ink, in rows from the top.
#[derive(Clone, Debug, PartialEq)]
pub struct Field(pub Vec<f32>);

impl Field {
    /// With every edge moved outward by so many pixels.
    pub fn grown(mut self, pixels: f64) -> Self {
        self.0.iter_mut().for_each(|distance| *distance += pixels as f32);
        self
    }

    /// The exact field of an overlap-free outline given in pixels.
    pub fn new(outline: &Outline) -> Self {
        Self::from_polygons(&Polygons { loops: outline.contours.iter().map(|c| c.flatten(TOLERANCE)).collect() })
    }

    pub fn from_polygons(polygons: &Polygons) -> Self {
        let mut squared = vec![REACH * REACH; AREA];
        let mut flips = vec![false; AREA];
        for Line { p0, p1 } in polygons.edges() {
            let span = |a: f64, b: f64, margin: f64| {
                let first_centre = |at: f64| ((at - 0.5).ceil().max(0.0) as usize).min(SIDE);
                first_centre(a.min(b) - margin)..first_centre(a.max(b) + margin)
            };
            let (dx, dy) = ((p1.x - p0.x) as f32, (p1.y - p0.y) as f32);
            let inverse = 1.0 / (dx * dx + dy * dy).max(1e-12);
            let columns = span(p0.x, p1.x, REACH.into());
            for row in span(p0.y, p1.y, REACH.into()) {
                let (left, y) = (columns.start as f32 + 0.5 - p0.x as f32, row as f32 + 0.5 - p0.y as f32);
                for (column, least) in (0i32..).zip(&mut squared[row * SIDE..][columns.clone()]) {
                    let x = left + column as f32;
                    let t = ((x * dx + y * dy) * inverse).clamp(0.0, 1.0);
                    *least = least.min((x - t * dx).powi(2) + (y - t * dy).powi(2));
                }
            }
            for row in span(p0.y, p1.y, 0.0) {
                let x = p0.x + (row as f64 + 0.5 - p0.y) / (p1.y - p0.y) * (p1.x - p0.x);
                if let Some(flip) = flips[row * SIDE..][..SIDE].get_mut(span(x, x, 0.0).start) {
                    *flip ^= true;
                }
            }
        }
        for (values, flips) in squared.chunks_mut(SIDE).zip(flips.chunks(SIDE)) {
            let mut inside = false;
            for (value, flip) in values.iter_mut().zip(flips) {
                inside ^= flip;
                *value = if inside { value.sqrt() } else { -value.sqrt() };
            }
        }
        Self(squared)
    }

    /// The field whose value at each pixel's centre is given by `value`.
    pub fn from_fn(value: impl FnMut(Point) -> f32) -> Self {
        Self((0..AREA).map(|i| Point::new((i % SIDE) as f64 + 0.5, (i / SIDE) as f64 + 0.5)).map(value).collect())
    }

    /// The value between pixels.
    pub fn at(&self, point: Point) -> f32 {
        bilinear(&self.0, SIDE, point)
    }

    /// The *ink*: the field clamped at one pixel, so that an edge is a ramp two pixels wide.
    pub fn ink(&self) -> impl Iterator<Item = f32> {
        self.0.iter().map(|distance| distance.clamp(-1.0, 1.0))
    }
}

/// Interpolates a square grid whose cell centres lie at halves; the border extends outward.
pub fn bilinear(grid: &[f32], side: usize, point: Point) -> f32 {
    sloped(grid, side, point).0
}

/// The same value, and its gradient.
#[inline]
pub fn sloped(grid: &[f32], side: usize, point: Point) -> (f32, Vec2) {
    let split = |at: f64| {
        let at = (at as f32 - 0.5).clamp(0.0, (side - 1) as f32);
        let cell = (at as u16).min(side as u16 - 2);
        (usize::from(cell), at - f32::from(cell))
    };
    let ((column, x), (row, y)) = (split(point.x), split(point.y));
    let along = |start: usize| (grid[start] + x * (grid[start + 1] - grid[start]), grid[start + 1] - grid[start]);
    let (upper, lower) = (along(row * side + column), along((row + 1) * side + column));
    let slope = Vec2::new((upper.1 + y * (lower.1 - upper.1)).into(), (lower.0 - upper.0).into());
    (upper.0 + y * (lower.0 - upper.0), slope)
}

/// The mean of the pixels within `radius` of each, along rows and then along columns. Beyond the edges is nothing.
pub fn blurred(values: &[f32], radius: usize) -> Vec<f32> {
    let smeared = |values: &[f32], stride: usize, run: usize| {
        let mut sums = values.to_vec();
        for (sums, values) in sums.chunks_mut(run).zip(values.chunks(run)) {
            for step in (1..=radius).map(|step| step * stride) {
                sums[step..].iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
                sums.iter_mut().zip(&values[step..]).for_each(|(sum, value)| *sum += value);
            }
        }
        sums.iter().map(|sum| sum / (2 * radius + 1) as f32).collect::<Vec<_>>()
    };
    smeared(&smeared(values, 1, SIDE), SIDE, AREA)
}
