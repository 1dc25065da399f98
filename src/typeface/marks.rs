//! Anchors for combining marks, placed on the blend's own ink.

use kurbo::Point;
use unicode_normalization::char::canonical_combining_class;

use super::Master;
use crate::repertoire::Entry;
use crate::source::EM;

/// The least and the most white between a letter and a mark that floats by it.
const GAP: (f64, f64) = (0.035 * EM, 0.11 * EM);
/// Ink this near to one of the font's heights is an overshoot, and takes its marks at that height.
const OVERSHOOT: f64 = 0.02 * EM;

/// Where on a letter a mark sits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Top,
    Bottom,
}

impl Place {
    /// The name that font editors give the anchor.
    pub fn name(self) -> &'static str {
        match self {
            Self::Top => "top",
            Self::Bottom => "bottom",
        }
    }

    /// Where a combining character goes, and whether it touches the letter, as a cedilla does.
    fn of(character: char) -> Option<(Self, bool)> {
        match canonical_combining_class(character) {
            230 => Some((Self::Top, false)),
            220 => Some((Self::Bottom, false)),
            202 => Some((Self::Bottom, true)),
            _ => None,
        }
    }
}

/// Gives letters their anchors and marks their attachments, if the font has any marks.
pub fn attach(master: &mut Master, entries: &[Entry]) {
    if !master.glyphs.iter().any(|glyph| glyph.character.and_then(Place::of).is_some()) {
        return;
    }
    let measures = master.measures;
    for (entry, index) in entries.iter().zip(1..) {
        let Some(character) = entry.form_of else { continue };
        if !entry.joins.is_empty() {
            let starts = [0.0].into_iter().chain(master.glyphs[index].carets.iter().copied());
            let each = entry.joins.iter().zip(starts).map(|(letter, start)| {
                let anchors = master.glyphs[letter + 1].anchors.iter().flatten();
                anchors.map(|(place, point)| (*place, Point::new(point.x + start, point.y))).collect()
            });
            master.glyphs[index].anchors = each.collect();
            continue;
        }
        let ink = measures.upright(&master.flattened(&master.glyphs[index])).bounds();
        let at = |y: f64| (measures.lean() * Point::new(ink.center().x, y)).round();
        let level = |y: f64| measures.heights().into_iter().find(|height| (height - y).abs() < OVERSHOOT).unwrap_or(y);
        let glyph = &mut master.glyphs[index];
        if let Some((place, touches)) = Place::of(character) {
            let (meets, carries) = match place {
                Place::Top => (measures.x_height.clamp(ink.y0 - GAP.1, ink.y0 - GAP.0), ink.y1),
                Place::Bottom if touches => (measures.baseline.min(ink.y1), ink.y0),
                Place::Bottom => (measures.baseline.clamp(ink.y1 + GAP.0, ink.y1 + GAP.1), ink.y0),
            };
            (glyph.advance, glyph.attachment, glyph.anchors) =
                (0.0, Some((place, at(meets))), vec![vec![(place, at(carries))]]);
        } else if character.is_alphabetic() || character == '◌' {
            glyph.anchors = vec![vec![(Place::Top, at(level(ink.y1))), (Place::Bottom, at(level(ink.y0)))]];
        }
    }
}
