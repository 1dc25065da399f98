//! The ways in which one glyph can be built: from both parents matched, or from one whole. Neither depends on λ, so
//! sweeps do not flicker and masters are compatible. The *lead*, whose details are kept, is always the first parent here.

use std::cell::OnceCell;

use kurbo::{Point, Rect};

use super::Frame;
use super::candidate::Candidate;
use super::soundness::is_sound;
use super::template::{AT_CORNER, Rounding, Template};
use crate::anatomy::{Anatomy, Corner, Cut, Figure, Part, Seat};
use crate::geometry::{Outline, Spline, Track, onto};

/// Two parents' parts are on the same corner if they lie within this share of a glyph's height, in one box.
const SAME_CORNER: f64 = 0.2;
/// The other parent's part may sit on a corner of the lead whose edges run within this cosine of its own.
const LIKE_CORNER: f64 = 0.72;
/// A letter whose advance is this many times what its construction needs has another, which says nothing of its width.
const OTHER_WIDTH: f64 = 1.45;

/// The stem of a regular weight, in the pixels of a glyph's frame.
const REGULAR: f64 = 6.0;

/// One glyph of both parents, upright.
#[derive(Clone, Copy)]
pub struct Glyphs<'a> {
    pub character: Option<char>,
    pub outlines: [&'a Outline; 2],
    pub advances: [f64; 2],
    pub fonts: [&'a Anatomy; 2],
    /// Whether the second outline only stands in for one that its font lacks.
    pub is_lone: bool,
}

#[derive(Clone, Debug)]
pub struct Form {
    pub template: Template,
    pub character: Option<char>,
    pub is_whole: bool,
    /// The box of the lead's body, and the box that it would have in the other parent, if that is known.
    pub boxes: (Rect, Option<Rect>),
    pub advances: [f64; 2],
    /// Whether the blend has one advance for all its letters.
    pub is_monospaced: bool,
    /// For a glyph whose parents are not alike throughout, the mean thickness of each one's strokes.
    pub weights: Option<[f64; 2]>,
    /// For a glyph that is spaced anew, the white on each side of the lead's ink, and of its flanks.
    pub spaces: Option<[[f64; 2]; 2]>,
}

impl Form {
    pub fn is_lowercase(&self) -> bool {
        self.character.is_some_and(char::is_lowercase)
    }

    pub fn is_letter(&self) -> bool {
        self.character.is_some_and(char::is_alphabetic)
    }

    /// Whether its serifs would differ under the other lead.
    pub fn has_unlike_parts(&self) -> bool {
        self.template.sites.iter().any(|site| matches!(&site.parts, [Some(a), Some(b)] if !a.is_like(b)))
    }
}

/// Both parents' bodies, ready to be matched.
pub struct Bodies<'a> {
    glyphs: Glyphs<'a>,
    figures: [Figure; 2],
    tracks: [Vec<Track>; 2],
    pub frame: Frame,
}

impl<'a> Glyphs<'a> {
    fn is_lowercase(&self) -> bool {
        self.character.is_some_and(char::is_lowercase)
    }

    /// The arms of a bracket are not serifs.
    fn may_have_parts(&self) -> bool {
        self.character.is_none_or(|c| c.is_alphanumeric() || "£¥¶".contains(c))
            && (self.fonts.iter().any(|font| font.has_serifs()) || self.fonts[0].is_rounded != self.fonts[1].is_rounded)
    }

    /// Where one parent surely has a part, a doubtful cut at the same corner of the other is one too, and a round end
    /// is squared where the other parent's is sharp. For a letter that is taken whole, the other font's kit is the evidence.
    fn figures(&self, is_whole: bool) -> [Figure; 2] {
        let outlines = self.outlines;
        if !self.may_have_parts() {
            return outlines.map(|outline| Figure { body: outline.clone(), cuts: Vec::new(), roundings: Vec::new() });
        }
        let dissections = [0, 1].map(|side| self.fonts[side].dissect(outlines[side], self.is_lowercase()));
        let sure = [0, 1].map(|side| dissections[side].figure(outlines[side], |_| false, |_| false));
        [0, 1].map(|side| {
            let (own, other) = (sure[side].body.bounds(), &sure[1 - side]);
            let across = onto(other.body.bounds(), own);
            let is_near = |other: &Corner, corner: &Corner| {
                (across * other.point).distance(corner.point) < 1.5 * SAME_CORNER * own.height()
            };
            let echoes = |corner: &Corner| {
                let alike = other.cuts.iter().filter(|known| !self.is_lone && faces_alike(&known.corner, corner));
                alike.filter(|known| is_near(&known.corner, corner)).map(|known| known.part.size.reach).reduce(f64::min)
            };
            let is_sharp_there = |seat: &Seat| {
                let sharp = dissections[1 - side].seats.iter().filter(|other| other.rounding.is_none());
                sharp
                    .filter(|other| faces_alike(&other.corner, &seat.corner))
                    .any(|other| is_near(&other.corner, &seat.corner))
            };
            let is_only_round = self.fonts[side].is_rounded && !self.fonts[1 - side].is_rounded;
            let square = |seat: &Seat| match is_whole {
                true => side == 0 && (is_only_round || self.gift(seat).is_some()),
                false => echoes(&seat.corner).is_some() || is_only_round && is_sharp_there(seat),
            };
            let is_echoed = |cut: &Cut| echoes(&cut.corner).is_some_and(|reach| cut.part.size.reach > reach / 2.0);
            dissections[side].figure(outlines[side], is_echoed, square)
        })
    }

    /// The serif that the other font gives a plain corner of a sans letter.
    fn gift(&self, seat: &Seat) -> Option<&Part> {
        let is_bare = !self.fonts[0].has_serifs() && !seat.is_stub && self.character.is_some_and(char::is_alphabetic);
        is_bare.then(|| self.fonts[1].likest(seat, self.character)?.1).flatten()
    }

    /// `None` unless they have the same pieces and counters.
    pub fn bodies(self) -> Option<Bodies<'a>> {
        let figures = (self.outlines[0].topology() == self.outlines[1].topology()).then(|| self.figures(false))?;
        let frame = Frame::new(figures.each_ref().map(|figure| &figure.body));
        let tracks = figures.each_ref().map(|figure| Track::all(&figure.body, frame.pixel()));
        let is_paired = figures[0].body.topology() == figures[1].body.topology();
        is_paired.then_some(Bodies { glyphs: self, figures, tracks, frame })
    }

    /// The lead's glyph alone, with the parts that the other font would give it.
    pub fn whole(&self) -> Form {
        let [own, other] = self.figures(true);
        let mut template = Template::alone(Spline::new(&Track::all(&own.body, Frame::new([&own.body; 2]).pixel())));
        let seats =
            if self.may_have_parts() { self.fonts[0].seats(&own.body, self.is_lowercase()) } else { Vec::new() };
        for cut in &own.cuts {
            template.seat(&cut.corner, [Some(cut.part.clone()), self.kit_part(cut, &seats)], None);
        }
        for (seat, part) in seats.iter().filter_map(|seat| Some((seat, self.gift(seat)?))) {
            template.seat(&seat.corner, [None, Some(part.clone())], rounding(&own, &seat.corner));
        }
        for (corner, size) in &own.roundings {
            template.seat(corner, [None, None], Some((0, *size)));
        }
        for seat in seats
            .iter()
            .filter(|_| self.fonts[1].is_rounded && !self.fonts[0].is_rounded && !self.fonts[0].has_serifs())
        {
            if let Some((_, size)) = self.fonts[1].likest(seat, self.character).and_then(|(like, _)| like.rounding) {
                template.seat(&seat.corner, [None, None], Some((1, size)));
            }
        }
        for site in template.sites.iter_mut().filter(|site| site.parts.iter().any(Option::is_some) && !site.is_beak) {
            let point = template.own.outline.contours[site.contour].segments[site.node].curve.p0;
            let seat = seats.iter().find(|seat| {
                seat.corner.is_reversed == site.is_reversed && seat.corner.point.distance(point) < AT_CORNER
            });
            site.slope = seat.and_then(|seat| self.likest_end(seat));
        }
        let widths = self.fonts[0].proportions.widths(&self.fonts[1].proportions, self.is_lowercase());
        let surplus = (self.advances[1] / widths.advance(self.advances[0])).ln().abs();
        let has_other_width = surplus > OTHER_WIDTH.ln() && !self.fonts.iter().any(|font| font.is_monospaced());
        let is_unknown = self.character.is_some_and(char::is_alphabetic) && (self.is_lone || has_other_width);
        let boxes = self.boxes([&own.body, &other.body]);
        let form = self.form(template, (boxes[0], (!is_unknown).then_some(boxes[1])));
        let spaces = self.fonts[0].proportions.spaces(self.outlines[0], self.advances[0], self.is_lowercase());
        Form {
            is_whole: true,
            spaces: (is_unknown && !form.is_monospaced && self.advances[0] > 0.0).then_some(spaces),
            ..form
        }
    }

    fn form(&self, template: Template, boxes: (Rect, Option<Rect>)) -> Form {
        let (character, advances, is_monospaced) =
            (self.character, self.advances, self.fonts.iter().all(|font| font.is_monospaced()));
        let weights = (!self.is_lone && !template.is_all_like()).then(|| self.outlines.map(Outline::weight));
        Form { template, character, is_whole: false, boxes, advances, is_monospaced, weights, spaces: None }
    }

    /// The slope of the other font's sole at the end of a stroke. A sans has no kit to ask, and square ends.
    fn likest_end(&self, seat: &Seat) -> Option<f64> {
        let like = self.fonts[1].likest(seat, self.character).map(|(like, _)| like.corner.slopes().y);
        like.or((!self.fonts[1].has_serifs()).then_some(0.0)).filter(|_| seat.is_stroke_end())
    }

    /// The other font's part for the corner of one of the lead's.
    fn kit_part(&self, cut: &Cut, seats: &[Seat]) -> Option<Part> {
        self.fonts[1].likest(seats.iter().find(|seat| cut.is_on(seat))?, self.character)?.1.cloned()
    }

    /// The bodies' boxes, with the other parent's side bearings as they would be for the lead's construction. A swash or
    /// a tail that only one of them has says nothing of where the strokes stand.
    fn boxes(&self, bodies: [&Outline; 2]) -> [Rect; 2] {
        let mut boxes = bodies.map(Outline::bounds);
        if self.character.is_some_and(char::is_alphabetic) {
            let [[own, own_flanks], [other, other_flanks]] = [0, 1].map(|side| {
                self.fonts[side].proportions.spaces(bodies[side], self.advances[side], self.is_lowercase())
            });
            let [left, right] = [0, 1].map(|edge| {
                (own[edge] + other_flanks[edge] - own_flanks[edge])
                    .clamp(own[edge].min(other[edge]), own[edge].max(other[edge]))
            });
            if left + right < self.advances[1] {
                (boxes[1].x0, boxes[1].x1) = (left, self.advances[1] - right);
            }
        }
        boxes
    }
}

fn faces_alike(a: &Corner, b: &Corner) -> bool {
    a.is_reversed == b.is_reversed && a.axes() == b.axes()
}

impl Bodies<'_> {
    pub fn outlines(&self) -> [&Outline; 2] {
        self.figures.each_ref().map(|figure| &figure.body)
    }

    pub fn candidate(&self, meet: &dyn Fn(usize, Point) -> Point) -> Option<Candidate> {
        Candidate::new(self.outlines(), &self.tracks, &self.frame, meet)
    }

    pub fn form(&self, candidate: &Candidate) -> Form {
        let (glyphs, [own, other]) = (&self.glyphs, &self.figures);
        let boxes = glyphs.boxes(self.outlines());
        let reach = SAME_CORNER * boxes[0].height();
        let found = OnceCell::new();
        let seats = || found.get_or_init(|| glyphs.fonts[0].seats(&own.body, glyphs.is_lowercase()));
        // The other parent's corners, where the match puts them on the lead.
        let landed = |corner: &Corner| Some(Corner { point: landing(candidate, 1, corner)?.0, ..*corner });
        let mut others: Vec<(Corner, &Part)> =
            other.cuts.iter().filter_map(|cut| Some((landed(&cut.corner)?, &cut.part))).collect();
        let roundings: Vec<_> =
            other.roundings.iter().filter_map(|(corner, size)| Some((landed(corner)?, *size))).collect();

        let mut sites = Vec::new();
        for cut in &own.cuts {
            let partner = nearest(others.iter().map(|other| &other.0), &cut.corner, reach)
                .map(|at| others.swap_remove(at).1.clone());
            // Where the other parent has no plain corner either, its serif was not found, and its font's usual one stands in.
            let is_hidden =
                || glyphs.fonts[1].has_serifs() && !landing(candidate, 0, &cut.corner).is_some_and(|found| found.1);
            let partner = partner.or_else(|| is_hidden().then(|| glyphs.kit_part(cut, seats())).flatten());
            let rounding = nearest(roundings.iter().map(|rounding| &rounding.0), &cut.corner, reach)
                .map(|at| (1, roundings[at].1));
            sites.push((cut.corner, [Some(cut.part.clone()), partner], rounding));
        }
        for (corner, part) in others {
            if let Some(at) = nearest(seats().iter().map(|seat| &seat.corner), &corner, reach) {
                sites.push((seats()[at].corner, [None, Some(part.clone())], rounding(own, &seats()[at].corner)));
            }
        }
        // A sans lead takes the other font's usual serif where that parent's own was not found.
        if !glyphs.fonts[0].has_serifs() && glyphs.fonts[1].has_serifs() {
            let hidden =
                seats().iter().filter(|seat| landing(candidate, 0, &seat.corner).is_some_and(|found| !found.1));
            sites.extend(hidden.filter_map(|seat| {
                Some((seat.corner, [None, Some(glyphs.gift(seat)?.clone())], rounding(own, &seat.corner)))
            }));
        }
        sites.extend(own.roundings.iter().map(|(corner, size)| (*corner, [None, None], Some((0, *size)))));
        for (corner, size) in &roundings {
            let seat = nearest(seats().iter().map(|seat| &seat.corner), corner, reach / 2.0);
            sites.extend(seat.map(|at| (seats()[at].corner, [None, None], Some((1, *size)))));
        }
        let stem = glyphs.fonts.iter().map(|font| font.proportions.case(glyphs.is_lowercase()).stem).sum::<f64>() / 2.0;
        // A hairline's terminals are no smaller than a regular's.
        let stem = stem.max(REGULAR * self.frame.pixel());
        let corners: Vec<_> =
            sites.iter().map(|(corner, parts, _)| (*corner, parts[0].is_some() && parts[1].is_none())).collect();
        let mut template = Template::matched(candidate, &self.tracks, &corners, stem);
        sites.into_iter().for_each(|(corner, parts, rounding)| template.seat(&corner, parts, rounding));
        glyphs.form(template, (boxes[0], Some(boxes[1])))
    }
}

/// Which of some corners faces as one does and lies nearest to it, within reach.
fn nearest<'a>(corners: impl Iterator<Item = &'a Corner>, to: &Corner, reach: f64) -> Option<usize> {
    let alike = corners.enumerate().filter(|(_, corner)| faces_alike(corner, to));
    let distances = alike.map(|(at, corner)| (corner.point.distance(to.point), at)).filter(|found| found.0 < reach);
    distances.min_by(|a, b| a.0.total_cmp(&b.0)).map(|found| found.1)
}

/// How a figure's own corner was rounded.
fn rounding(figure: &Figure, corner: &Corner) -> Option<Rounding> {
    nearest(figure.roundings.iter().map(|rounding| &rounding.0), corner, AT_CORNER)
        .map(|at| (0, figure.roundings[at].1))
}

/// Where a corner of one side lies on the lead, and whether the other side has a like corner there.
fn landing(candidate: &Candidate, side: usize, corner: &Corner) -> Option<(Point, bool)> {
    candidate.laps.iter().find_map(|lap| {
        let count = lap.spans.len();
        let is_at = |node: usize| lap.span(node).from[side].point.distance(corner.point) < AT_CORNER;
        let first = (0..count).find(|node| is_at(*node) && !is_at(node + count - 1))?;
        let last = (first..first + count).find(|node| !is_at(node + 1))?;
        let (start, end) = (lap.span(first).from, lap.span(last).from);
        let is_plain = start[0].arriving.dot(start[1].arriving).min(end[0].leaving.dot(end[1].leaving)) > LIKE_CORNER
            && (first..last)
                .chain([if corner.is_reversed { last } else { first + count - 1 }])
                .all(|index| is_sound(lap, index));
        Some((start[0].point.midpoint(end[0].point), is_plain))
    })
}
