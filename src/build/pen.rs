//! How much thicker each stroke must become to pass from one font's weight and contrast to another's.

use kurbo::Vec2;

use crate::anatomy::Case;
use crate::geometry::{Outline, Probe, Segment, mix};

/// Between these ratios of stem to bar, thick and thin strokes come to be told apart by thickness, not by direction.
const CONTRAST: (f64, f64) = (1.25, 1.7);
/// An edge that turns less than this, in radians, is straight.
const STRAIGHT: f64 = 0.2;
/// An upright stroke within this share of its font's stems is one.
const STEM: f64 = 0.15;
/// A straight stroke is a diagonal between these sines from upright.
const DIAGONAL: (f64, f64) = (0.12, 0.8);

pub struct Pen<'a> {
    from: &'a Case,
    to: &'a Case,
    /// For each segment of each contour, whether it is straight.
    straight: Vec<Vec<bool>>,
    /// Whether the glyph has a diagonal that falls to the right. A broad nib makes it thick, and one that rises thin.
    has_downstroke: bool,
}

impl<'a> Pen<'a> {
    pub fn new(from: &'a Case, to: &'a Case, outline: &Outline, probes: &[Probe]) -> Self {
        let is_straight = |segment: &Segment| segment.is_line || segment.bend().abs() < STRAIGHT;
        let straight =
            outline.contours.iter().map(|contour| contour.segments.iter().map(is_straight).collect()).collect();
        let pen = Self { from, to, straight, has_downstroke: false };
        let falling = probes.iter().filter(|probe| pen.diagonal(probe).is_some_and(|normal| normal.x * normal.y > 0.0));
        Self { has_downstroke: falling.map(|probe| probe.length).sum::<f64>() > 3.0 * from.stem, ..pen }
    }

    /// Whether a probe looks across a stroke.
    pub fn crosses(&self, probe: &Probe) -> bool {
        probe.is_stroke(self.from.stem.max(self.from.bar))
    }

    /// Whether it does so between two straight edges.
    pub fn is_straight(&self, probe: &Probe) -> bool {
        self.crosses(probe)
            && [Some(probe.spot), probe.facing].iter().flatten().all(|spot| self.straight[spot.contour][spot.segment])
    }

    /// Whether those are upright.
    pub fn is_upright(&self, probe: &Probe) -> bool {
        self.is_straight(probe) && probe.normal.y.abs() < DIAGONAL.0 / 2.0
    }

    /// Whether it looks across an upright stem of about the font's thickness.
    pub fn is_stem(&self, probe: &Probe) -> bool {
        self.is_upright(probe) && (probe.depth / self.from.stem - 1.0).abs() < STEM
    }

    /// What such a stem lacks of just that thickness.
    pub fn evening(&self, probe: &Probe) -> f64 {
        if self.is_stem(probe) { self.from.stem - probe.depth } else { 0.0 }
    }

    fn diagonal(&self, probe: &Probe) -> Option<Vec2> {
        Some(probe.normal)
            .filter(|normal| self.is_straight(probe) && (DIAGONAL.0..DIAGONAL.1).contains(&normal.y.abs()))
    }

    /// What the stroke at a probe gains; at the end of a stroke or in a join, what one across it would.
    pub fn gain(&self, probe: &Probe) -> f64 {
        let Case { stem, bar, .. } = *self.from;
        let by_direction = match self.diagonal(probe) {
            Some(normal) if normal.x * normal.y < 0.0 && self.has_downstroke => 0.1,
            Some(normal) => normal.x.abs().sqrt(),
            None => probe.normal.x.powi(2),
        };
        let depth = if self.crosses(probe) { probe.depth } else { probe.depth.min(mix(stem, bar, by_direction)) };
        let by_thickness = ((depth - bar) / (stem - bar).max(1.0)).clamp(0.0, 1.0);
        let thick =
            mix(by_thickness, by_direction, ((stem / bar - CONTRAST.0) / (CONTRAST.1 - CONTRAST.0)).clamp(0.0, 1.0));
        // A stroke that is thinner than its kind, as at a join, stays so.
        mix(self.to.stem - stem, self.to.bar - bar, thick) * (depth / mix(stem, bar, thick)).min(1.0)
    }
}
