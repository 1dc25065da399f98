//! Which parent's constructions a blend takes, where the two build a letter differently.

use crate::draw;
use crate::engine::Engine;
use crate::error::Result;
use crate::source::Font;

/// How far past the middle the plainer parent's constructions hold.
const LEAD: f64 = 0.05;
/// How much weight counts against a parent, beside ornament: strokes thicken more gracefully than they thin.
const THINNING: f64 = 0.4;
/// How much it counts against a parent to have capitals in place of lowercase.
const NO_LOWERCASE: f64 = 1.0;

/// The λ from which the first parent leads. With a `critic`, unusual letterforms count against a parent too.
pub fn switch([a, b]: [&Font; 2], critic: Option<&Engine>) -> Result<f64> {
    let risk = |font: &Font| -> Result<f64> {
        Ok(font.ornament()
            + THINNING * font.measures.stem.max(1.0).ln()
            + if font.measures.has_ascenders() { 0.0 } else { NO_LOWERCASE }
            + critic.map_or(Ok(0.0), |engine| draw::oddness(engine, font))?)
    };
    let (a, b) = rayon::join(|| risk(a), || risk(b));
    Ok(if a? <= b? { 0.5 - LEAD } else { 0.5 + LEAD })
}
