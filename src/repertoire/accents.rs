//! Finds the base letter inside an accented one, whether or not the parent used components.

use kurbo::Vec2;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::canonical_combining_class;

use crate::geometry::{Contour, Outline};

/// The combining class of marks that sit above a letter.
const ABOVE: u8 = 230;
/// How far a copy of a contour may differ in size and place, in units: rounding, or a slight redrawing.
const SAME: f64 = 12.0;
/// How far its area may differ, as a share.
const SAME_AREA: f64 = 0.04;

/// The letter under a character's marks; an i or j loses its dot to a mark above.
pub fn base(character: char) -> Option<char> {
    let mut parts = std::iter::once(character).nfd();
    let (base, marks) = (parts.next()?, parts.map(canonical_combining_class).collect::<Vec<_>>());
    if marks.is_empty() || marks.contains(&0) {
        return None;
    }
    Some(match base {
        'i' | 'і' if marks.contains(&ABOVE) => 'ı',
        'j' if marks.contains(&ABOVE) => 'ȷ',
        _ => base,
    })
}

/// The offset of `base` within `accented`, and the marks that remain. `None` if a mark is fused to it.
pub fn split(accented: &Outline, base: &Outline) -> Option<(Vec2, Outline)> {
    let offset = |copy: &Contour, original: &Contour| {
        let (found, wanted) = (copy.bounds(), original.bounds());
        let same_size = (found.size() - wanted.size()).to_vec2().length() < SAME;
        (same_size && (copy.area() / original.area() - 1.0).abs() < SAME_AREA).then(|| found.center() - wanted.center())
    };
    let body = base.contours.iter().max_by(|a, b| a.area().total_cmp(&b.area()))?;
    let shift = accented.contours.iter().find_map(|contour| offset(contour, body))?;
    let mut marks = accented.clone();
    for original in &base.contours {
        let is_copy = |copy: &Contour| offset(copy, original).is_some_and(|found| (found - shift).length() < SAME);
        marks.contours.remove(marks.contours.iter().position(is_copy)?);
    }
    // A base keeps to the line, whatever rounding did to its copy.
    let shift = if shift.y.abs() < SAME { Vec2::new(shift.x, 0.0) } else { shift };
    (marks.area() > 0.0).then_some((shift, marks))
}
