//! What a glyph would be in the parent that lacks it.

use kurbo::Affine;

use crate::source::{EM, Font, Glyph, Measures};

/// The width of a space that a parent lacks.
const SPACE: f64 = 0.26 * EM;
/// Characters that look like another, which more fonts have.
const TWINS: [(char, char); 3] = [('\u{2010}', '-'), ('\u{2011}', '-'), ('\u{2BC}', '’')];

/// How wide a space is.
#[derive(Clone, Copy)]
enum Width {
    Ems(f64),
    /// A share of a character's width.
    Of(char, f64),
}

const SPACES: [(char, Width); 12] = [
    (' ', Width::Of(' ', 1.0)),
    ('\u{A0}', Width::Of(' ', 1.0)),
    ('\u{2002}', Width::Ems(0.5)),
    ('\u{2003}', Width::Ems(1.0)),
    ('\u{2004}', Width::Ems(1.0 / 3.0)),
    ('\u{2005}', Width::Ems(0.25)),
    ('\u{2006}', Width::Ems(1.0 / 6.0)),
    (FIGURE_SPACE, Width::Of('0', 1.0)),
    ('\u{2008}', Width::Of('.', 1.0)),
    ('\u{2009}', Width::Of(' ', 0.6)),
    ('\u{200A}', Width::Of(' ', 0.3)),
    ('\u{202F}', Width::Of(' ', 0.6)),
];
pub const FIGURE_SPACE: char = '\u{2007}';

/// The characters that can be made from others.
pub fn derived() -> impl Iterator<Item = char> {
    TWINS.iter().map(|twin| twin.0).chain(SPACES.iter().map(|space| space.0))
}

/// The character whose glyph serves for this one in a font that lacks it.
pub fn twin(character: char) -> Option<char> {
    TWINS.iter().find(|twin| twin.0 == character).map(|twin| twin.1)
}

/// One of the usual spaces, as the font has it or would have it.
pub fn space(font: &Font, character: char) -> Option<Glyph> {
    let width = SPACES.iter().find(|space| space.0 == character)?.1;
    let advance = |c: char| Some(font.glyph(c).ok()??.advance).filter(|advance| *advance > 0.0);
    let mut letters = font.letters().values().map(|letter| letter.advance);
    let pitch = letters.next().filter(|first| letters.all(|advance| advance == *first));
    // The no-break space is always as wide as the space.
    let own = advance(if character == '\u{A0}' { ' ' } else { character });
    let advance = own.or(pitch).unwrap_or_else(|| match width {
        Width::Ems(share) => share * EM,
        Width::Of(other, share) => share * advance(other).unwrap_or(SPACE),
    });
    Some(Glyph { advance, ..Glyph::default() })
}

/// An upright glyph of `owner`, scaled to the width and heights of `other`. `like` is the advance, the bottom and the top, in
/// each of them, of a glyph that it resembles.
pub fn of(glyph: &Glyph, [owner, other]: [&Font; 2], like: Option<[[f64; 3]; 2]>) -> Glyph {
    let (from, to) = (&owner.measures, &other.measures);
    let [own, theirs] = like.unwrap_or_else(|| {
        let top = glyph.outline.bounds().y1;
        let heights: [fn(&Measures) -> f64; 3] = [|m| m.x_height, |m| m.cap_height, |m| m.ascender];
        let distance = |height: &fn(&Measures) -> f64| (height(from) - top).abs();
        let height = heights.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(heights[1]);
        let shared = owner.letters().iter().filter_map(|(c, own)| Some((own.advance, other.letters().get(c)?.advance)));
        let widths = shared.reduce(|a, b| (a.0 + b.0, a.1 + b.1)).unwrap_or((height(from), height(to)));
        [[widths.0, from.baseline, height(from)], [widths.1, to.baseline, height(to)]]
    });
    let (wide, tall) = (ratio(theirs[0], own[0]), ratio(theirs[2] - theirs[1], own[2] - own[1]));
    let scaling = Affine::new([wide, 0.0, 0.0, tall, 0.0, theirs[1] - tall * own[1]]);
    Glyph { outline: glyph.outline.transformed(scaling), advance: glyph.advance * wide }
}

pub fn ratio(to: f64, from: f64) -> f64 {
    if to > 0.0 && from > 0.0 { (to / from).clamp(0.25, 4.0) } else { 1.0 }
}
