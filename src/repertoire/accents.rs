//! Finds the base letter inside an accented one, whether or not the parent used components.

use kurbo::Vec2;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::{canonical_combining_class, compose};

use crate::geometry::{Contour, Outline};

/// The combining classes of marks that float above and below a letter. Those that touch it have lower ones.
pub const ABOVE: u8 = 230;
const BELOW: u8 = 220;
/// How far a copy of a contour may differ in size and place, in units: rounding, or a slight redrawing.
const SAME: f64 = 12.0;
/// How far its area may differ, as a share.
const SAME_AREA: f64 = 0.04;

/// The letters that may stand under a character's marks: the plain one, and that with its horn, cedilla or ogonek,
/// which is mostly fused to it. An i or j loses its dot to a mark above.
pub fn bases(character: char) -> Vec<char> {
    let mut parts = std::iter::once(character).nfd();
    let (Some(letter), marks) = (parts.next(), parts.collect::<Vec<_>>()) else { return Vec::new() };
    let classes: Vec<u8> = marks.iter().copied().map(canonical_combining_class).collect();
    if marks.is_empty() || classes.contains(&0) {
        return Vec::new();
    }
    let plain = match letter {
        'i' | 'і' if classes.contains(&ABOVE) => 'ı',
        'j' if classes.contains(&ABOVE) => 'ȷ',
        _ => letter,
    };
    let fused = compose(letter, marks[0]).filter(|_| marks.len() > 1 && classes[0] < BELOW);
    [plain].into_iter().chain(fused).collect()
}

/// Common letters with the same mark, which can lend it to a parent that lacks this one.
pub fn carriers(character: char) -> impl Iterator<Item = char> {
    let letters = if character.is_uppercase() { "AEOUSZ" } else { "aeousz" };
    let mark = std::iter::once(character).nfd().skip(1).last();
    letters.chars().filter_map(move |letter| compose(letter, mark?))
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
