//! Overlap removal under the non-zero fill rule.

use kurbo::BezPath;
use linesweeper::{BinaryOp, FillRule, binary_op_with_eps};

use super::{Contour, Outline, Polygons};

/// The accuracy of merged outlines, in units.
const ACCURACY: f64 = 1.0 / 1024.0;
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
        // The sweep can panic on a line that is level but for its last bits. Any other such case must not cost the font.
        let path = self.map(|point| ((point.to_vec2() / ACCURACY).round() * ACCURACY).to_point()).to_path();
        let sweep = || binary_op_with_eps(&path, &BezPath::new(), FillRule::NonZero, BinaryOp::Union, ACCURACY);
        let union = std::panic::catch_unwind(sweep).ok()?.ok();
        let found: Vec<Contour> = union?.contours().flat_map(|found| Self::from_path(&found.path).contours).collect();
        // The sweep's own word on which contours are outer is sometimes wrong, so go by how deep each one lies.
        let filled = Polygons::new(&Self { contours: found.iter().map(|contour| facing(contour, true)).collect() });
        let turned = |(index, contour): (usize, &Contour)| {
            let longest = contour.segments.iter().max_by(|a, b| a.length().total_cmp(&b.length()))?;
            Some(facing(contour, filled.winding(longest.at(0.5), Some(index)) % 2 == 0))
        };
        Some(Self { contours: found.iter().enumerate().filter_map(turned).collect() })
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_that_are_level_but_for_their_last_bits_are_merged() {
        let path = "M1759 908.9767341306017L1759 1429L1662 1392.5464002828442L826 1392.5464002828433L826 908.976734130602Z\
                    M710 712L1882 712C1905 712 1938 726 1944 750C1890 799 1808 865 1746.5 913L1651 795L700 795Z";
        let outline = Outline::from_path(&BezPath::from_svg(path).unwrap());
        assert_eq!(outline.merged().unwrap().topology(), (1, 0));
    }
}
