//! Turns a mix into what every glyph of the blend must have: its proportions, and a kit of parts.

mod kit;
mod mix;
#[cfg(test)]
mod tests;

pub use mix::{Mix, SHARES, Trait};

use crate::anatomy::{Case, Proportions};
use crate::geometry::mix as between;
use crate::source::{Measures, mix_slants};

/// Beyond the parents, a length stops at this share of the lesser parent's.
const LEAST: f64 = 0.5;
/// Stems stop at this share of a letter's width, and level strokes at this share of its height, unless a parent's are thicker.
const HEAVIEST: (f64, f64) = (0.42, 0.28);

/// One blend, as seen from a parent: every share here is that parent's.
#[derive(Clone, Debug)]
pub struct Design {
    pub parents: [Proportions; 2],
    /// The share in which shapes are blended, from 0 to 1, and the proportions that they then have.
    pub share: f64,
    pub natural: Proportions,
    /// The proportions that they are given.
    pub target: Proportions,
    pub serifs: f64,
    /// Which of two unlike parts lends its shape: that of the parent which leads the font.
    pub lender: usize,
    /// The traits that were stopped short of their shares, to keep the letters sound.
    pub limited: Vec<Trait>,
}

impl Design {
    /// The blend at `lambda` of two fonts, as seen from one `side`.
    pub fn new(fonts: [&Proportions; 2], lambda: f64, mix: &Mix, side: usize) -> Self {
        let parents = [*fonts[side], *fonts[1 - side]];
        let share_of = |which: Trait| own_share(mix.get(which).unwrap_or(lambda), side);
        let share = own_share(lambda, side).clamp(0.0, 1.0);
        let natural = Proportions::mix(&parents[0], &parents[1], share);
        let mut design = Self {
            parents,
            share,
            natural,
            target: natural,
            serifs: share_of(Trait::Serifs),
            lender: 0,
            limited: Vec::new(),
        };
        if Trait::ALL.iter().any(|which| *which != Trait::Serifs && share_of(*which) != share) {
            design.aim(share_of);
        }
        design
    }

    /// The same font, for a glyph whose shape has a λ of its own.
    pub fn with_shape(&self, lambda: f64, side: usize) -> Self {
        let share = own_share(lambda, side).clamp(0.0, 1.0);
        Self { share, natural: Proportions::mix(&self.parents[0], &self.parents[1], share), ..self.clone() }
    }

    /// Whether every glyph of the parent is wanted just as it is.
    pub fn is_parent(&self) -> bool {
        self.share == 1.0 && self.serifs == 1.0 && self.target == self.natural
    }

    fn aim(&mut self, share_of: impl Fn(Trait) -> f64) {
        let ([a, b], natural, mut limited) = (&self.parents, self.natural, Vec::new());
        let mut within = |which: Trait, value: f64, least: f64, most: f64| {
            let sound = value.min(most).max(least);
            limited.extend(((sound - value).abs() > 0.01 * value.abs()).then_some(which));
            sound
        };
        let plain = |which: Trait, a: f64, b: f64| between(a, b, share_of(which));
        let (m, n) = (&a.measures, &b.measures);
        // The lowercase stays under the ascenders, which follow λ.
        let tallest =
            between(natural.measures.ascender, natural.measures.x_height, 0.75).max(natural.measures.x_height);
        let x_height = within(
            Trait::XHeight,
            plain(Trait::XHeight, m.x_height, n.x_height),
            LEAST * m.x_height.min(n.x_height),
            tallest,
        );
        let cases = [0, 1].map(|case| {
            let (a, b) = (&a.cases[case], &b.cases[case]);
            let height = [natural.measures.cap_height, x_height][case] - natural.measures.baseline;
            let width = within(
                Trait::Width,
                plain(Trait::Width, a.width, b.width),
                LEAST * a.width.min(b.width),
                f64::INFINITY,
            );
            let heaviest = width * HEAVIEST.0.max(a.stem / a.width).max(b.stem / b.width);
            let stem =
                within(Trait::Weight, plain(Trait::Weight, a.stem, b.stem), LEAST * a.stem.min(b.stem), heaviest);
            let stems = plain(Trait::Contrast, a.stem, b.stem).max(LEAST * a.stem.min(b.stem));
            let bar = stem * plain(Trait::Contrast, a.bar, b.bar) / stems;
            let thickest =
                (HEAVIEST.1 * height).max(a.bar).max(b.bar).min(stem * (a.bar / a.stem).max(b.bar / b.stem).max(1.0));
            let bar = within(Trait::Contrast, bar, LEAST * a.bar.min(b.bar).min(stem), thickest);
            let tightest = a.bearing.min(b.bearing) - (1.0 - LEAST) * a.bearing.min(b.bearing).abs();
            let bearing = within(Trait::Spacing, plain(Trait::Spacing, a.bearing, b.bearing), tightest, f64::INFINITY);
            Case { stem, bar, width, bearing, ..natural.cases[case] }
        });
        let scaled = |measure: fn(&Case) -> f64| {
            cases.iter().map(measure).sum::<f64>() / natural.cases.iter().map(measure).sum::<f64>()
        };
        let measures = Measures {
            slant: mix_slants(m.slant, n.slant, share_of(Trait::Slant)),
            x_height,
            stem: natural.measures.stem * scaled(|case| case.stem),
            bar: natural.measures.bar * scaled(|case| case.bar),
            ..natural.measures
        };
        limited.sort_unstable();
        limited.dedup();
        (self.target, self.limited) = (Proportions { measures, cases }, limited);
    }
}

/// One side's share of a λ, rounded so that it is the same whichever parent was given first.
fn own_share(lambda: f64, side: usize) -> f64 {
    (if side == 0 { lambda } else { 1.0 - lambda } * 1e9).round() / 1e9
}
