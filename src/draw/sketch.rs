//! The rough in-between: both parents carried along the aligner's flow, if there is one, and cross-faded.

use super::{Drawing, Flow, Subject};
use crate::correspond::Frame;
use crate::engine::Engine;
use crate::error::Result;
use crate::geometry::Field;

pub fn sketches(subjects: &[Subject], aligner: Option<&Engine>) -> Result<Vec<Drawing>> {
    let frames: Vec<Frame> = subjects.iter().map(|subject| Frame::new(subject.glyphs.outlines)).collect();
    let placed: Vec<_> =
        subjects.iter().zip(&frames).map(|(subject, frame)| frame.place(subject.glyphs.outlines)).collect();
    let flows =
        aligner.map_or_else(|| Ok(vec![Flow::default(); subjects.len()]), |engine| Flow::between(engine, &placed))?;
    let sketch = |at: usize| {
        let ([a, b], flow, share) = (placed[at].each_ref().map(Field::new), &flows[at], subjects[at].share);
        let field = Field::from_fn(|point| {
            let shift = flow.at(flow.halfway(point, share));
            // Measured from the pixel itself, so that each end meets its parent even where the flow folds.
            let (a, b) = (a.at(point + 2.0 * (1.0 - share) * shift), b.at(point - 2.0 * share * shift));
            b + (a - b) * share as f32
        });
        Drawing::new(field, frames[at].to_field(share))
    };
    Ok((0..subjects.len()).map(sketch).collect())
}
