//! Fits a whole letter to its drawing: first its proportions, and then its edges for as long as they come nearer.

use kurbo::Affine;

use super::attach::attach;
use super::placement::Placement;
use super::register::Target;
use super::{Draft, stretch};
use crate::draw::Drawing;
use crate::geometry::{Knots, Spline};

/// Registration ends after so many steps, or after one that leaves this share of the misfit.
const STEPS: (usize, f64) = (8, 0.93);
/// A sign, or a letter at its parents' weight, is near enough at this misfit. More steps would only roughen it.
const NEAR_ENOUGH: f64 = 0.015;
/// Within this share of that weight, a letter keeps its strokes' thickness.
const NEAR_WEIGHT: f64 = 0.2;
/// From this misfit on a letter is fitted afresh, and that is kept if it leaves no more than the second share of it.
const ASTRAY: (f64, f64) = (0.04, 0.7);
/// The drawing shows what is usual in a style. For each share of the lead, so much stays as geometry had it.
const PECULIAR: f64 = 0.3;

impl Draft<'_> {
    /// With the proportions and the strokes of a drawing.
    pub fn following(self, drawing: &Drawing) -> Self {
        let (fitted, misfit) = self.fitted(drawing, self.parents_weight());
        let afresh = self.unthinned().filter(|_| misfit > ASTRAY.0).map(|draft| draft.fitted(drawing, None));
        let body = match afresh {
            Some((body, left)) if left < ASTRAY.1 * misfit => body,
            _ => self.body.clone().mix(&fitted, PECULIAR * self.design.share),
        };
        Self { body: body.smoothed(), ..self }.weighed()
    }

    /// The lead's letter in place but at its own weight, if the blend is lighter. Thinning a black letter by geometry
    /// alone can twist it past mending.
    fn unthinned(&self) -> Option<Self> {
        let fonts = [&self.design.parents[0], &self.design.natural];
        let ([from, to], own) = (fonts.map(|font| font.case(self.form.is_lowercase())), &self.form.template.own);
        (to.stem < from.stem || to.bar < from.bar).then(|| {
            let outline = Placement::new(self.form, self.design).apply(&own.outline, from.stem, to.stem / from.stem).0;
            Self { body: Spline { outline, smooth: own.smooth.clone() }.smoothed(), ..*self }
        })
    }

    /// The body that is as near to a drawing as it will go, and its misfit. One that has been given its parents'
    /// `weight` already needs only to come near.
    fn fitted(&self, drawing: &Drawing, weight: Option<f64>) -> (Spline, f64) {
        let (mut body, drawing) = self.stretched(drawing);
        let target = Target::new(&drawing, &self.design.natural, self.form.is_lowercase());
        let field = |body: &Spline| target.field(&attach(body, self.sites, self.design).outline);
        let mut own = field(&body);
        let mut misfit = target.misfit(&own);
        for _ in 0..STEPS.0 {
            if misfit < NEAR_ENOUGH && (weight.is_some() || !self.form.is_letter()) {
                break;
            }
            let keeps_weight = weight.is_some_and(|weight| (body.outline.weight() / weight - 1.0).abs() < NEAR_WEIGHT);
            let moved = target.step(&body, &own, keeps_weight);
            own = field(&moved);
            let (before, after) = (misfit, target.misfit(&own));
            if after < before {
                (body, misfit) = (moved, after);
            }
            if after >= STEPS.1 * before {
                break;
            }
        }
        (body, misfit)
    }

    /// The body with the drawing's proportions, and the drawing laid over it. That says how wide a letter is only where
    /// the parents do not.
    fn stretched(&self, drawing: &Drawing) -> (Spline, Drawing) {
        let (natural, before) = (&self.design.natural, self.outline());
        let mut placement = stretch::placement(&before, drawing, natural, self.form.is_lowercase());
        let (ink, mut drawing) = (before.bounds(), drawing.clone());
        let drawn = [ink.x0, ink.x1].map(|x| placement.x.at(x));
        let width = if self.form.spaces.is_some() { drawn[1] - drawn[0] } else { ink.width() };
        placement.x = placement.x.then(&Knots::new([(drawn[0], ink.x0), (drawn[1], ink.x0 + width)], 0.0));
        let scale = (drawn[1] - drawn[0]) / width;
        drawing.to_field *= Affine::new([scale, 0.0, 0.0, 1.0, drawn[0] - scale * ink.x0, 0.0]);
        (self.moved(placement, natural, &|_| 0.0), drawing)
    }
}
