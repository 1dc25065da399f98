//! The stretch of a contour that a part or a rounding takes, and the body that is left without it.

use kurbo::{ParamCurve, Point};

use crate::geometry::{Contour, Outline, Segment};

#[derive(Clone, Copy, Debug)]
pub struct Way {
    contour: usize,
    /// The times between which it lies. The second may be on the next lap.
    times: [f64; 2],
    lap: f64,
}

impl Way {
    /// Between two times on a contour of so many segments, which may have been followed backward.
    pub fn new(contour: usize, [from, to]: [f64; 2], segments: usize, is_reversed: bool) -> Self {
        let first = if is_reversed { -to } else { from }.rem_euclid(segments as f64);
        Self { contour, times: [first, first + to - from], lap: segments as f64 }
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        let holds = |a: &Self, b: &Self| (b.times[0] - a.times[0] + 1e-6).rem_euclid(a.lap) < a.times[1] - a.times[0];
        self.contour == other.contour && (holds(self, other) || holds(other, self))
    }
}

/// The outline with a sharp corner in place of each way. None of them overlap.
pub fn squared(outline: &Outline, mut corners: Vec<(Way, Point)>) -> Outline {
    corners.sort_by(|a, b| a.0.times[0].total_cmp(&b.0.times[0]));
    let contours = outline.contours.iter().enumerate().map(|(index, contour)| {
        let own: Vec<_> = corners.iter().filter(|(way, _)| way.contour == index).collect();
        let Some((first, _)) = own.first() else { return contour.clone() };
        let nexts = own[1..].iter().map(|(way, _)| way.times[0]).chain([first.times[0] + first.lap]);
        let segments = own.iter().zip(nexts).flat_map(|((way, corner), next)| {
            let [from, to] = way.times.map(|time| contour.segment(time as usize).curve.eval(time.fract()));
            let edges = [Segment::line(from, *corner), Segment::line(*corner, to)];
            edges.into_iter().filter(|edge| edge.length() > 1e-3).chain(contour.way(way.times[1], next))
        });
        Contour { segments: segments.collect() }
    });
    Outline { contours: contours.collect() }
}
