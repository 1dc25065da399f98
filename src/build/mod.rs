//! Builds a glyph for a design: solves for its body, attaches its parts and finishes its curves.

mod attach;
mod body;
mod finish;
mod follow;
mod pen;
mod placement;
mod register;
mod stretch;
#[cfg(test)]
mod tests;

pub use finish::{eased, finish};

use kurbo::Vec2;

use crate::anatomy::Proportions;
use crate::correspond::{Form, Site, Template};
use crate::design::Design;
use crate::draw::Drawing;
use crate::geometry::{Outline, Probe, Spline, mix};
use body::Change;
use pen::Pen;
use placement::Placement;

/// A letter is brought to within the first share of the parents' mean weight, and its stems to within the second.
const WEIGHT: (f64, f64) = (0.03, 0.2);
/// A matched letter is left as it is within this share.
const MATCHED_WEIGHT: f64 = 0.1;
/// The least share of its font's white that a borrowed glyph has beside its ink, unless it had less.
const CLEAR: f64 = 0.15;

/// An upright glyph on its way. Its nodes are the same for every design.
pub struct Draft<'a> {
    form: &'a Form,
    pub design: &'a Design,
    body: Spline,
    sites: &'a [Site],
    pub advance: f64,
}

impl<'a> Draft<'a> {
    /// With the proportions that the blend has by nature, before any drawing.
    pub fn new(form: &'a Form, design: &'a Design) -> Self {
        let (from, to, is_lowercase) = (&design.parents[0], &design.natural, form.is_lowercase());

        let body = match form.is_whole && design.share == 1.0 {
            true => form.template.own.clone(),
            false => {
                let change = Change { from, to, is_lowercase, placement: Placement::new(form, design) };
                change.solve(&form.template, design.share, &|_| 0.0)
            }
        };
        Self::with_body(form, design, body).weighed()
    }

    /// With a body that was solved before.
    pub fn with_body(form: &'a Form, design: &'a Design, body: Spline) -> Self {
        let advance = mix(form.advances[0], form.advances[1], design.share);
        Self { form, design, body, sites: &form.template.sites, advance }
    }

    pub fn into_body(self) -> Spline {
        self.body
    }

    /// The mean of the parents' own weights for this glyph.
    fn parents_weight(&self) -> Option<f64> {
        self.form.weights.map(|[own, other]| mix(own, other, self.design.share))
    }

    /// A font's stems say little of the weight of a script's or an ornamented letter, which the parents' own show.
    fn weighed(self) -> Self {
        let Some(wanted) = self.parents_weight() else { return self };
        let weight = self.outline().weight().max(1.0);
        let lacking = wanted / weight - 1.0;
        let excess = |allowed: f64| (lacking - lacking.clamp(-allowed, allowed)).clamp(-0.5, 1.0);
        if excess(if self.form.is_whole { WEIGHT.0 } else { MATCHED_WEIGHT }) == 0.0 {
            return self;
        }
        let case = self.design.natural.case(self.form.is_lowercase());
        let pen = Pen::new(case, case, &self.body.outline, &[]);
        let thicker = |probe: &Probe| {
            let allowed = if pen.is_stem(probe) { WEIGHT.1 } else { WEIGHT.0 };
            1.3 * excess(allowed) * probe.depth.min(case.stem.max(weight))
        };
        Self { body: self.moved(Placement::default(), &self.design.natural, &thicker), ..self }
    }

    fn moved(&self, placement: Placement, to: &Proportions, thicker: body::Thicker) -> Spline {
        let change = Change { from: &self.design.natural, to, is_lowercase: self.form.is_lowercase(), placement };
        change.solve(&Template::alone(self.body.clone()), 1.0, thicker)
    }

    /// With the drawing's own edge in place of its body and parts.
    pub fn traced(self, drawing: &Drawing) -> Self {
        let outline = drawing.traced(&self.outline(), self.design.natural.thin());
        let smooth = outline.contours.iter().map(|contour| vec![false; contour.segments.len()]).collect();
        Self { body: Spline { outline, smooth }, sites: &[], ..self }
    }

    /// With side bearings of its own, where the other parent gives none: the lead's, as much looser or tighter as the blend
    /// is, but never so tight as to collide.
    pub fn spaced(mut self) -> Self {
        let Some([ink, flanks]) = self.form.spaces else { return self };
        let (is_lowercase, outline) = (self.form.is_lowercase(), self.outline());
        let [from, to] = [&self.design.parents[0], &self.design.natural].map(|font| font.case(is_lowercase).bearing);
        let [new_ink, new_flanks] = self.design.natural.spaces(&outline, 0.0, is_lowercase);
        // A serif that has shrunk leaves white behind it.
        let (own, new) = (self.form.boxes.0, self.body.outline.bounds());
        let bodies = [[own.x0, new.x0], [self.form.advances[0] - own.x1, -new.x1]];
        let [left, right] = [0, 1].map(|side| {
            let freed = ((bodies[side][0] - ink[side]) - (bodies[side][1] - new_ink[side])).max(0.0);
            // A flank that stands back, as a diagonal's does, keeps its shape and not its distance.
            let white = flanks[side] + (to - from) * (flanks[side] / from.max(1.0)).clamp(0.0, 1.0);
            let spaced = (white - (new_flanks[side] - new_ink[side])).min(ink[side] + freed + (to - from).max(0.0));
            spaced.max(mix(ink[side], (to * CLEAR).min(ink[side].max(-to)), self.design.share))
        });
        self.body.outline = self.body.outline.map(|point| point + Vec2::new(left - new_ink[0], 0.0));
        Self { advance: (left + outline.bounds().width() + right).max(1.0), ..self }
    }

    /// With the proportions that the design's traits ask for.
    pub fn aimed(self) -> Self {
        let (Design { natural, target, .. }, is_lowercase) = (self.design, self.form.is_lowercase());
        if natural.cases == target.cases && natural.measures.x_height == target.measures.x_height {
            return self;
        }
        let placement = Placement::by_fonts(self.body.outline.bounds(), natural, target, is_lowercase);
        let advance = natural.widths(target, is_lowercase).advance(self.advance);
        Self { body: self.moved(placement, target, &|_| 0.0), advance, ..self }
    }

    /// The body with its parts.
    pub fn outline(&self) -> Outline {
        attach::attach(&self.body, self.sites, self.design).outline
    }
}

/// Whether the outline has more pieces or counters than either parent, or fewer counters.
pub fn is_broken(outline: &Outline, parents: [&Outline; 2]) -> bool {
    let ((pieces, counters), [a, b]) = (outline.topology(), parents.map(Outline::topology));
    pieces == 0 || pieces > a.0.max(b.0) || counters > a.1.max(b.1) || counters < a.1.min(b.1)
}
