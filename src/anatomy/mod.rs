//! Studies one font, always from its own letters so that a subset equals the whole: its proportions and its parts.

mod corners;
mod part;
mod proportions;
mod serifs;
mod way;

use std::collections::BTreeMap;

use rayon::prelude::*;

pub use corners::Seat;
pub use part::{Corner, Part, Size};
pub use proportions::{Case, OVERSHOOT, Proportions};
pub use serifs::Cut;

use crate::geometry::{Outline, Spline, Track, quantile};
use crate::source::Font;

/// The letters on which stem serifs are easy to find, by case, and those with beaks.
const SERIFED: [&str; 2] = ["HIPU", "hlnp"];
const BEAKED: &str = "EFLT";
/// A case has serifs if those letters have so many halves each.
const ENOUGH: f64 = 1.5;
/// So many halves of those capitals are alike in a text face.
const REGULAR: f64 = 9.0;
/// What reaches less far than this, in pixels, is a flare, and no sign of serifs.
const FLARE: f64 = 1.5;
/// A part reaches at least the most that it can over this.
const LEAST: f64 = 14.0;
/// Knots are spread as if a capital were this many pixels high.
const PIXELS: f64 = 52.0;
/// A glyph of more segments is a texture, and has no parts.
const MAX_SEGMENTS: usize = 400;

pub struct Anatomy {
    pub proportions: Proportions,
    /// The upright letters and their advances.
    pub letters: BTreeMap<char, (Outline, f64)>,
    /// The largest that its stem serifs and its beaks can be, if it has them.
    limits: [Option<Size>; 2],
    /// From 0 to 1, how far its serifs are those of a text face: on every stem, and all alike.
    pub regularity: f64,
    /// Whether its stems have round ends.
    pub is_rounded: bool,
    /// The corners of its letters, each with its letter and its part.
    seats: Vec<(char, Seat, Option<Part>)>,
}

/// A glyph, ready to be taken apart.
pub struct Dissection {
    outline: Outline,
    /// Where it could be cut, and whether that is sure from its own font's evidence.
    cuts: Vec<(Cut, bool)>,
    pub seats: Vec<Seat>,
}

/// A glyph as a body and its parts.
#[derive(Clone, Debug)]
pub struct Figure {
    pub body: Outline,
    pub cuts: Vec<Cut>,
    /// The corners that were squared, and how much of the side and of the sole their rounding took.
    pub roundings: Vec<(Corner, [f64; 2])>,
}

impl Anatomy {
    pub fn new(font: &Font) -> Self {
        let upright = |(letter, glyph): (&char, &crate::source::Glyph)| {
            (*letter, (font.measures.upright(&glyph.outline), glyph.advance))
        };
        let letters = font.letters().iter().map(upright).collect();
        Self::of_letters(Proportions::new(font.measures, &letters), letters)
    }

    pub fn of_letters(proportions: Proportions, letters: BTreeMap<char, (Outline, f64)>) -> Self {
        let mut anatomy =
            Self { proportions, letters, limits: [None; 2], regularity: 0.0, is_rounded: false, seats: Vec::new() };
        // The sizes of the parts of one kind on some letters, if there are enough to be the font's habit.
        let sizes = |set: &str, is_beak: bool, enough: f64| {
            let found: Vec<_> =
                set.chars().filter_map(|c| Some(anatomy.candidates(&anatomy.letters.get(&c)?.0))).collect();
            let cuts = found.iter().flat_map(|(_, cuts)| apart(cuts.iter()));
            let sizes: Vec<Size> = cuts
                .filter(|cut| cut.corner.is_beak == is_beak && cut.part.size.reach > FLARE * anatomy.pixel())
                .map(|cut| cut.part.size)
                .collect();
            if sizes.len() as f64 >= enough * found.len().max(2) as f64 { sizes } else { Vec::new() }
        };
        let stem = proportions.cases[0].stem;
        let limit = |sizes: &[Size], spread: f64| {
            let usual = |measure: fn(&Size) -> f64| quantile(sizes.iter().map(|size| (measure(size), 1.0)), 0.6);
            let (reach, thickness) = (usual(|size| size.reach)?, usual(|size| size.thickness)?);
            Some(Size {
                reach: spread * reach + 0.55 * stem,
                thickness: spread * thickness + 0.4 * stem,
                height: f64::INFINITY,
            })
        };
        let found = SERIFED.map(|set| sizes(set, false, ENOUGH));
        let serifs = limit(&found.concat(), 1.9);
        anatomy.limits = [serifs, serifs.and_then(|_| limit(&sizes(BEAKED, true, 0.5), 1.4))];
        let seats = SERIFED[0]
            .chars()
            .filter_map(|c| anatomy.letters.get(&c))
            .flat_map(|letter| anatomy.dissect(&letter.0, false).seats);
        anatomy.is_rounded =
            serifs.is_none() && seats.map(|seat| if seat.rounding.is_some() { 1 } else { -1 }).sum::<i32>() > 0;
        let are_alike =
            |a: &Size, b: &Size| (a.reach - b.reach).abs().max((a.thickness - b.thickness).abs()) < 0.2 * a.reach;
        let repeats = found[0].iter().map(|size| found[0].iter().filter(|other| are_alike(size, other)).count());
        anatomy.regularity = (repeats.max().unwrap_or(0) as f64 / REGULAR).min(1.0).powi(2);
        if anatomy.has_serifs() || anatomy.is_rounded {
            anatomy.seats = anatomy.inventory();
        }
        anatomy
    }

    fn inventory(&self) -> Vec<(char, Seat, Option<Part>)> {
        let each = self.letters.par_iter().flat_map_iter(|(letter, (outline, _))| {
            let Figure { body, cuts, .. } =
                self.dissect(outline, letter.is_lowercase()).figure(outline, |_| false, |_| false);
            self.all_seats(&body, letter.is_lowercase()).into_iter().map(move |seat| {
                let cut = cuts.iter().find(|cut| cut.is_on(&seat));
                (*letter, seat, cut.map(|cut| cut.part.clone()))
            })
        });
        each.collect()
    }

    pub fn has_serifs(&self) -> bool {
        self.limits[0].is_some()
    }

    pub fn is_monospaced(&self) -> bool {
        let mut advances = self.letters.values().map(|letter| letter.1);
        advances.next().is_some_and(|first| advances.all(|advance| (advance - first).abs() <= 2.0))
    }

    /// The size of a pixel of a capital's frame.
    pub fn pixel(&self) -> f64 {
        (self.proportions.measures.cap_height - self.proportions.measures.baseline).max(PIXELS) / PIXELS
    }

    fn candidates(&self, outline: &Outline) -> (Spline, Vec<Cut>) {
        if outline.segments().count() > MAX_SEGMENTS {
            return (Spline::default(), Vec::new());
        }
        let spline = Spline::new(&Track::all(outline, self.pixel()));
        let cuts = serifs::cuts(&spline, self.proportions.cases[0].stem, self.pixel() * PIXELS);
        (spline, cuts)
    }

    /// Local rules alone would cut the legs off an A, so a cut is sure only if it resembles those of the easy letters.
    pub fn dissect(&self, outline: &Outline, is_lowercase: bool) -> Dissection {
        let (spline, cuts) = self.candidates(outline);
        let is_sure = |cut: &Cut| {
            let Size { reach, thickness, .. } = cut.part.size;
            self.limits[usize::from(cut.corner.is_beak)]
                .is_some_and(|most| (most.reach / LEAST..most.reach).contains(&reach) && thickness < most.thickness)
        };
        let sure: Vec<bool> = cuts.iter().map(is_sure).collect();
        let seats = corners::seats(&spline, &self.proportions, is_lowercase);
        Dissection { outline: spline.outline, cuts: cuts.into_iter().zip(sure).collect(), seats }
    }

    /// The sharp corners of a body, which could bear parts.
    pub fn seats(&self, body: &Outline, is_lowercase: bool) -> Vec<Seat> {
        let mut seats = self.all_seats(body, is_lowercase);
        seats.retain(|seat| seat.rounding.is_none());
        // A corner between a stem and an arm could take either kind, and a stem's serif comes first.
        seats.sort_by_key(|seat| seat.corner.is_beak);
        seats
    }

    fn all_seats(&self, body: &Outline, is_lowercase: bool) -> Vec<Seat> {
        corners::seats(&Spline::new(&Track::all(body, self.pixel())), &self.proportions, is_lowercase)
    }

    /// The corner of this font's letters that is likest to one of some character, with its part.
    pub fn likest(&self, seat: &Seat, character: Option<char>) -> Option<(&Seat, Option<&Part>)> {
        /// What it is worth that a corner belongs to the same letter.
        const SAME_LETTER: f64 = 0.3;
        let rated = self.seats.iter().map(|(letter, own, part)| {
            (own.unlikeness(seat) - if character == Some(*letter) { SAME_LETTER } else { 0.0 }, (own, part.as_ref()))
        });
        rated.filter(|(unlikeness, _)| *unlikeness < 1.0).min_by(|a, b| a.0.total_cmp(&b.0)).map(|found| found.1)
    }
}

impl Cut {
    pub fn is_on(&self, seat: &Seat) -> bool {
        self.corner.is_reversed == seat.corner.is_reversed
            && self.corner.point.distance(seat.corner.point) < OVERSHOOT / 2.0
    }
}

impl Dissection {
    pub fn sure(&self) -> impl Iterator<Item = &Cut> {
        self.cuts.iter().filter(|cut| cut.1).map(|cut| &cut.0)
    }

    /// Makes the sure cuts and those others for which there is `evidence`, and sharpens the rounded corners that it is told to
    /// `square`. Without any of those, the body is `whole` itself.
    pub fn figure(&self, whole: &Outline, evidence: impl Fn(&Cut) -> bool, square: impl Fn(&Seat) -> bool) -> Figure {
        let doubtful = self.cuts.iter().filter(|(cut, is_sure)| !is_sure && evidence(cut)).map(|cut| &cut.0);
        let cuts = apart(self.sure().chain(doubtful));
        let mut corners: Vec<_> = cuts.iter().map(|cut| (cut.way, cut.corner.point)).collect();
        let mut roundings = Vec::new();
        for (seat, (way, size)) in self.seats.iter().filter_map(|seat| Some((seat, seat.rounding?))) {
            if corners.iter().all(|(other, _)| !other.overlaps(&way)) && square(seat) {
                corners.push((way, seat.corner.point));
                roundings.push((seat.corner, size));
            }
        }
        Figure {
            body: if corners.is_empty() { whole.clone() } else { way::squared(&self.outline, corners) },
            cuts,
            roundings,
        }
    }
}

/// Each cut that overlaps none before it, and leaves a sole between their corners.
fn apart<'a>(cuts: impl Iterator<Item = &'a Cut>) -> Vec<Cut> {
    let mut kept: Vec<Cut> = Vec::new();
    for cut in cuts {
        if !kept.iter().any(|other| {
            other.way.overlaps(&cut.way) || other.corner.point.distance(cut.corner.point) < OVERSHOOT / 2.0
        }) {
            kept.push(cut.clone());
        }
    }
    kept
}
