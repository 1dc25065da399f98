//! Overlap removal under the non-zero fill rule.

use kurbo::BezPath;
use linesweeper::{BinaryOp, FillRule, binary_op_with_eps};

use super::{Contour, Outline, Polygons};

/// The accuracy of merged outlines, in units.
const ACCURACY: f64 = 1e-3;
/// Contours thinner than this on average, in units, are slivers left by rounding.
const SLIVER: f64 = 1.5;
/// Contours that enclose less than this, in square units, are specks.
const SPECK: f64 = 100.0;

impl Outline {
    /// The same ink as simple contours, outer ones anticlockwise, without specks or slivers.
    pub fn without_overlaps(&self) -> Self {
        let polygons = Polygons::new(self);
        let merged = polygons.crosses().then(|| self.merged()).flatten();
        let mut plain = merged.unwrap_or_else(|| self.oriented(&polygons));
        plain.contours.retain(|contour| contour.area().abs() > SPECK.max(SLIVER * contour.length() / 2.0));
        plain
    }

    /// Whether it crosses itself so far as to shed a piece, or to gain or lose a counter.
    pub fn is_tangled(&self) -> bool {
        let changes = |(pieces, counters): (usize, usize)| pieces > self.topology().0 || counters != self.topology().1;
        Polygons::new(self).crosses() && changes(self.without_overlaps().topology())
    }

    fn merged(&self) -> Option<Self> {
        let union = binary_op_with_eps(&self.to_path(), &BezPath::new(), FillRule::NonZero, BinaryOp::Union, ACCURACY);
        let contours = union
            .ok()?
            .contours()
            .flat_map(|found| {
                let parts = Self::from_path(&found.path).contours;
                parts.into_iter().map(|contour| facing(&contour, found.outer))
            })
            .collect();
        Some(Self { contours })
    }

    /// For contours that do not cross: keeps those with ink on exactly one side.
    fn oriented(&self, polygons: &Polygons) -> Self {
        let kept = self.contours.iter().enumerate().filter_map(|(index, contour)| {
            let outside = polygons.winding(contour.segments.first()?.curve.p0, Some(index));
            let inside = outside + contour.area().signum() as i32;
            (outside == 0 || inside == 0).then(|| facing(contour, outside == 0))
        });
        Self { contours: kept.collect() }
    }
}

fn facing(contour: &Contour, outer: bool) -> Contour {
    if (contour.area() > 0.0) == outer { contour.clone() } else { contour.reversed() }
}
