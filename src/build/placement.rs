//! Lays one font's outline out for another's proportions by a rising map of x and one of y.

use kurbo::{Point, Rect};

use crate::anatomy::{OVERSHOOT, Proportions};
use crate::correspond::Form;
use crate::design::Design;
use crate::geometry::{Knots, Outline, mix, mix_boxes, onto};

/// The most that a glyph is stretched one way against the other, beyond what its font is.
const MAX_STRETCH: f64 = 1.35;
/// The least and the most that a tail or a swash keeps of its reach past the body.
const REACH: (f64, f64) = (0.55, 1.5);
/// A piece is a dot if it is less than so many stems across.
const DOT: f64 = 2.2;

#[derive(Default)]
pub struct Placement {
    pub x: Knots,
    pub y: Knots,
}

impl Placement {
    /// By the fonts' heights, widths and spacing alone. `bounds` is the glyph's box.
    pub fn by_fonts(bounds: Rect, from: &Proportions, to: &Proportions, is_lowercase: bool) -> Self {
        let widths = from.widths(to, is_lowercase);
        let x = Knots::new([bounds.x0, bounds.x1].map(|x| (x, widths.x(x))), 0.0);
        Self { x, y: from.levels(to, is_lowercase, []) }
    }

    /// The lead's body in the blend: between the parents' boxes, but a letter on the blend's heights.
    pub fn new(form: &Form, design: &Design) -> Self {
        let ([from, other_font], to, is_lowercase) = (&design.parents, &design.natural, form.is_lowercase());
        let (own, by_fonts) = (form.boxes.0, Self::by_fonts(form.boxes.0, from, to, is_lowercase));
        let Some(other) = form.boxes.1 else { return by_fonts };
        let (mut wanted, stem) = (mix_boxes([own, other], design.share), from.case(is_lowercase).stem);
        let width = by_fonts.x.at(own.x1) - by_fonts.x.at(own.x0);
        let y = if form.is_letter() {
            let levels = other_font.levels(to, is_lowercase, []);
            let m = &from.measures;
            let ends =
                [(own.y0, other.y0, m.baseline, m.descender), (own.y1, other.y1, from.top(is_lowercase), m.ascender)];
            // A tail, a swash or the top of a t has no height of its font's to go to.
            let loose = ends.into_iter().filter(|(own, _, body, height)| {
                (own - body).abs().min(2.0 * (own - height).abs()) > 2.0 * OVERSHOOT
                    || !is_lowercase && (own - body).abs() > 2.0 * OVERSHOOT
            });
            let loose = loose.map(|(own, other, body, _)| {
                let (body, reach) = (by_fonts.y.at(body), by_fonts.y.at(own) - by_fonts.y.at(body));
                (own, body + reach * mix(1.0, (levels.at(other) - body) / reach, design.share).clamp(REACH.0, REACH.1))
            });
            let stretch =
                (wanted.width() / width).clamp(1.0 / MAX_STRETCH, MAX_STRETCH.powf(2.0 - roomy(own.width(), stem)));
            wanted = Rect::from_center_size(wanted.center(), (width * stretch, wanted.height()));
            from.levels(to, is_lowercase, loose)
        } else {
            // A sign keeps its shape by shrinking within the box, unless it is a stroke, which has none to keep.
            let aspect =
                (wanted.width() / width) / (wanted.height() / (by_fonts.y.at(own.y1) - by_fonts.y.at(own.y0)).max(1.0));
            let excess =
                (aspect / aspect.clamp(1.0 / MAX_STRETCH, MAX_STRETCH)).powf(roomy(own.size().min_side(), stem));
            wanted = Rect::from_center_size(
                wanted.center(),
                (wanted.width() / excess.max(1.0), wanted.height() * excess.min(1.0)),
            );
            Knots::new([(own.y0, wanted.y0), (own.y1, wanted.y1)], 0.0)
        };
        Self { x: Knots::new([(own.x0, wanted.x0), (own.x1, wanted.x1)], 0.0), y }
    }

    pub fn at(&self, point: Point) -> Point {
        Point::new(self.x.at(point.x), self.y.at(point.y))
    }

    /// The outline in place, and which contours are dots. Those have no skeleton to stretch, and grow by `bolder`.
    pub fn apply(&self, outline: &Outline, stem: f64, bolder: f64) -> (Outline, Vec<bool>) {
        let is_dot = |bounds: Rect| bounds.size().max_side() < (DOT * stem).min(1.5 * bounds.size().min_side());
        let may_have_dots = outline.topology().0 > 1;
        let contours = outline.contours.iter().map(|contour| {
            let own = contour.bounds();
            let is_counter_of =
                |other: &crate::geometry::Contour| other.area() < 0.0 && own.contains_rect(other.bounds());
            if !may_have_dots || !is_dot(own) || outline.contours.iter().any(is_counter_of) || contour.area() < 0.0 {
                return (contour.map(|point| self.at(point)), false);
            }
            let placed = Rect::from_points(self.at(own.origin()), self.at(Point::new(own.x1, own.y1)));
            let size = own.size() * bolder.powf(0.8).min(1.6 * placed.height() / own.height());
            // A dot at the foot of a glyph stands on the line.
            let stands = own.y0 < outline.bounds().y0 + OVERSHOOT;
            let centre =
                if stands { Point::new(placed.center().x, placed.y0 + size.height / 2.0) } else { placed.center() };
            let scaling = onto(own, Rect::from_center_size(centre, size));
            (contour.map(|point| scaling * point), true)
        });
        let (contours, dots) = contours.unzip();
        (Outline { contours }, dots)
    }
}

/// From 0 for a glyph that is one stroke across, and so has no skeleton to stretch or shrink, to 1.
pub fn roomy(size: f64, stroke: f64) -> f64 {
    (size / stroke - 1.5).clamp(0.0, 1.0)
}
