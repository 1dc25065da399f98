//! Which parent leads: whose constructions and details a blend takes where the two are unlike.

use crate::anatomy::Anatomy;
use crate::geometry::Outline;

/// How far past the middle the favoured parent leads.
pub const LEAD: f64 = 0.05;
/// How much weight counts against a parent, beside ornament: strokes thicken more gracefully than they thin.
const THINNING: f64 = 0.4;
/// How much it counts against a parent to have capitals in place of lowercase.
const NO_LOWERCASE: f64 = 3.0;
/// How much it counts against a parent that the critic finds its refitted letters odd.
const ODDNESS: f64 = 3.0;
/// How much serifs count for a parent: half serifs need terminals to go with them.
const SERIFS: f64 = 2.0;

/// The λ from which the first parent leads. The plainer one is favoured, counting how `odd` a critic finds each;
/// and on a tie the first if it `wins_ties`.
pub fn switch(fonts: [&Anatomy; 2], odd: [f64; 2], wins_ties: bool) -> f64 {
    let [a, b] = fonts.map(|font| {
        // How elaborate a letter is: its outline's length over its size, and its contours.
        let ornament = |(outline, _): &(Outline, f64)| {
            outline.length() / (outline.bounds().width() + outline.bounds().height()) + outline.contours.len() as f64
        };
        let measures = &font.proportions.measures;
        font.letters.values().map(ornament).sum::<f64>() / font.letters.len() as f64
            + THINNING * measures.stem.max(1.0).ln()
            + if measures.has_ascenders() { 0.0 } else { NO_LOWERCASE }
            - SERIFS * font.regularity
    });
    let (a, b) = (a + ODDNESS * odd[0], b + ODDNESS * odd[1]);
    if a < b || a == b && wins_ties { 0.5 - LEAD } else { 0.5 + LEAD }
}
