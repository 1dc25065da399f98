//! The rough in-between: both parents carried along the flow and cross-faded.

use super::Flow;
use crate::geometry::Outline;
use crate::raster::{AREA, Field, REACH, SIDE};

/// The mean disagreement around a pixel, in pixels, at which trust in the sketch falls to 1/e.
const TOLERANCE: f32 = 0.6;
/// Only pixels this near to a parent's edge can disagree.
const BAND: f32 = 2.0;
/// The radius in pixels over which disagreement is spread.
const SPREAD: usize = 3;

pub struct Sketch {
    pub field: Field,
    /// Both parents where the flow takes them.
    warped: [Field; 2],
    share: f32,
}

impl Sketch {
    /// The outlines are in pixels. A `draft` takes the place of the cross-fade, and every stroke gains `bolder` pixels on each side.
    pub fn new(parents: &[Outline; 2], flow: &Flow, draft: Option<&Outline>, share: f64, bolder: f64) -> Self {
        let [a, b] = parents.each_ref().map(Field::new);
        let mut second = Vec::with_capacity(AREA);
        let first = Field::from_fn(|point| {
            let middle = flow.halfway(point, share);
            let shift = flow.at(middle);
            // Measured from the pixel itself, so that each end meets its parent even where the flow folds.
            second.push(b.at(point - 2.0 * share * shift) + bolder as f32);
            a.at(point + 2.0 * (1.0 - share) * shift) + bolder as f32
        });
        let share = share as f32;
        let field = match draft {
            Some(draft) => Field::new(draft).grown(bolder),
            None => Field(first.0.iter().zip(&second).map(|(a, b)| b + (a - b) * share).collect()),
        };
        Self { field, warped: [first, Field(second)], share }
    }

    /// The OR of both inks. Away from the middle, the lesser parent wears away.
    pub fn union(&self) -> Field {
        let wear = |share: f32| REACH * (1.0 - 2.0 * share).max(0.0);
        let [a, b] = &self.warped;
        Field(a.0.iter().zip(&b.0).map(|(a, b)| (a - wear(self.share)).max(b - wear(1.0 - self.share))).collect())
    }

    /// For each pixel, 1 where the parents agree, so that the sketch is right, and 0 where they do not.
    /// A difference in weight alone is no disagreement.
    pub fn trust(&self) -> Vec<f32> {
        let [a, b] = &self.warped;
        let near = || a.0.iter().zip(&b.0).zip(&self.field.0).filter(|(_, mean)| mean.abs() < 1.0);
        let heavier = near().map(|((a, b), _)| a - b).sum::<f32>() / near().count().max(1) as f32 / 2.0;
        let gap = |(a, b): (&f32, &f32)| ((a - heavier).clamp(-BAND, BAND) - (b + heavier).clamp(-BAND, BAND)).abs();
        let gaps: Vec<f32> = a.0.iter().zip(&b.0).map(gap).collect();

        blurred(&gaps).iter().map(|gap| (-(gap / TOLERANCE).powi(2)).exp()).collect()
    }
}

/// The mean of each pixel's neighbours.
pub fn blurred(values: &[f32]) -> Vec<f32> {
    smeared(&smeared(values, 1), SIDE)
}

/// The same along one axis, whose pixels lie `stride` apart.
fn smeared(values: &[f32], stride: usize) -> Vec<f32> {
    let mut sums = values.to_vec();
    for step in (1..=SPREAD).map(|step| step * stride) {
        // The margins are blank, so nothing is carried from the end of one row to the start of the next.
        sums[step..].iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
        sums.iter_mut().zip(&values[step..]).for_each(|(sum, value)| *sum += value);
    }
    sums.iter().map(|sum| sum / (2 * SPREAD + 1) as f32).collect()
}
