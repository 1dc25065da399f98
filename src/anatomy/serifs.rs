//! Finds half serifs. Extend the straight side of a stroke until it leaves the ink: what that cuts off, if it is small
//! and ends the stroke squarely, may be one.

use kurbo::{ParamCurve, Point, Vec2};

use super::part::{Corner, Part};
use super::way::Way;
use crate::geometry::{Contour, Polygons, Segment, Spline, turn, unit};

/// The shortest line, in units, that is a side; and the length over which a curve must turn less than so many radians.
const MIN_SIDE: f64 = 30.0;
const FLAT_SIDE: (f64, f64) = (160.0, 0.06);
/// How far the contour must leave the side's line, in units, to be more than a waver.
const WAVER: f64 = 10.0;
/// How far a stroke may narrow toward its serif, in stems.
const WAIST: f64 = 0.2;
/// The most that a part reaches, and runs along its stroke, as shares of the cap height.
const LARGEST: (f64, f64) = (0.36, 0.36);
/// How far a part may reach past its sole, or turn back up its stroke as a hook does, as a share of the cap height.
const OVERHANG: f64 = 0.035;
/// The sines of the angles within which a side is an arm, a sole is square, and the far side of a stroke is parallel.
const ARM: f64 = 0.25;
const SQUARE: f64 = 0.62;
const PARALLEL: f64 = 0.3;
/// A sole that rises by this slope across its stroke is the back of a hook.
const HOOK: f64 = 0.3;
/// A stroke is at most this many stems thick.
const STROKE: f64 = 2.0;
/// Steps in which a curve is followed.
const STEPS: usize = 12;

/// A place where a part could be cut off.
#[derive(Clone, Debug)]
pub struct Cut {
    pub way: Way,
    pub corner: Corner,
    pub part: Part,
    /// Of two cuts that overlap, the one with less is taken: a serif, and not the arm that bears it.
    pub extent: f64,
}

#[derive(Clone, Copy)]
struct Station {
    time: f64,
    along: f64,
    point: Point,
    /// On arriving.
    tangent: Vec2,
}

/// One contour, followed one way.
struct Walk<'a> {
    contour: Contour,
    smooth: Vec<bool>,
    is_reversed: bool,
    /// Three laps, so that the middle one can look both ways.
    stations: Vec<Station>,
    polygons: &'a Polygons,
}

/// Every cut of a glyph whose stems and capitals have these sizes, the least first.
pub fn cuts(spline: &Spline, stem: f64, capital: f64) -> Vec<Cut> {
    let (polygons, mut found) = (Polygons::new(&spline.outline), Vec::new());
    for (index, (contour, smooth)) in spline.outline.contours.iter().zip(&spline.smooth).enumerate() {
        let count = smooth.len();
        let backward = (contour.reversed(), (0..count).map(|node| smooth[(count - node) % count]).collect(), true);
        for (contour, smooth, is_reversed) in [(contour.clone(), smooth.clone(), false), backward] {
            let walk = Walk { stations: stations(&contour), contour, smooth, is_reversed, polygons: &polygons };
            let lap = walk.stations.len() / 3;
            found.extend((lap..2 * lap).filter_map(|end| walk.cut(end, index, stem, capital)));
        }
    }
    found.sort_by(|a, b| a.extent.total_cmp(&b.extent));
    found
}

fn stations(contour: &Contour) -> Vec<Station> {
    let (mut stations, mut along, mut last) = (Vec::new(), 0.0, contour.segments[0].curve.p0);
    for index in 0..3 * contour.segments.len() {
        let segment = contour.segment(index);
        let steps = if segment.is_line { 1 } else { STEPS };
        for t in (1..=steps).map(|step| step as f64 / steps as f64) {
            let point = segment.curve.eval(t);
            along += std::mem::replace(&mut last, point).distance(point);
            stations.push(Station { time: index as f64 + t, along, point, tangent: segment.tangent(t) });
        }
    }
    stations
}

impl Walk<'_> {
    /// Whether the way to a station is straight for a good while.
    fn is_flat(&self, end: usize) -> bool {
        let last = &self.stations[end];
        let before = self.stations[..end].iter().rev();
        let near = before.take_while(|station| last.along - station.along < FLAT_SIDE.0).count();
        let way = &self.stations[end.saturating_sub(near + 1)..=end];
        way.windows(2).all(|step| turn(step[1].point - step[0].point, last.tangent).abs() < FLAT_SIDE.1)
    }

    /// The cut that runs on from a station, if a side ends there.
    fn cut(&self, end: usize, contour: usize, stem: f64, capital: f64) -> Option<Cut> {
        let (before, start) = (self.stations[end - 1], self.stations[end]);
        let is_line = self.contour.segment(start.time.ceil() as usize - 1).is_line;
        let is_side =
            if is_line { start.along - before.along > MIN_SIDE } else { self.is_flat(end) && !self.is_flat(end + 1) };
        if !is_side {
            return None;
        }
        let along = if is_line { start.tangent } else { unit(start.point - before.point) };
        let outward = along.turn_90() * if self.is_reversed { 1.0 } else { -1.0 };
        let out = |point: Point| (point - start.point).dot(outward);

        let ahead = &self.stations[end..end + self.stations.len() / 3];
        let leaves = ahead.iter().position(|station| !(-WAIST * stem..WAVER).contains(&out(station.point)))?;
        let is_out = |station: &Station| (0.0..LARGEST.0 * capital).contains(&out(station.point));
        let back = leaves + ahead[leaves..].iter().position(|station| !is_out(station))?;
        let (last, next) = (ahead[back - 1], ahead[back]);
        // A crossbar comes back to the side's line and goes on along it.
        let runs_on = |station: &Station| out(station.point) < 2.0 * WAVER && station.tangent.dot(along) > 0.9;
        let tip = (leaves..back).max_by(|a, b| out(ahead[*a].point).total_cmp(&out(ahead[*b].point)))?;
        if out(next.point) > 0.0 || ahead[tip + 1..back].iter().any(runs_on) {
            return None;
        }
        let time = last.time + (next.time - last.time) * out(last.point) / (out(last.point) - out(next.point));
        let sole = self.contour.segment(time as usize);
        let (point, leaving) = (sole.curve.eval(time.fract()), sole.tangent(time.fract()));
        let run = (point - start.point).dot(along);
        let is_beak = along.y.abs() < ARM;
        let is_square = if is_beak { leaving.x } else { leaving.y }.abs() < SQUARE && leaving.cross(along).abs() > 0.45;
        if !is_square || !(0.0..LARGEST.1 * capital).contains(&run) {
            return None;
        }

        // The sole must go on across a stroke that lies behind the side, all the way to the corner.
        let across = |from: Point| self.polygons.exit(from - outward * 0.4 * WAVER, -outward);
        let length = if is_line { start.along - before.along } else { FLAT_SIDE.0 };
        let crossings = [0.1, 0.5, 0.9].into_iter().filter_map(|part| across(start.point - along * part * length));
        let strokes = crossings.filter(|(depth, far)| *depth < STROKE * stem && far.cross(along).abs() < PARALLEL);
        let depth = strokes.map(|stroke| stroke.0).reduce(f64::min)?;
        let goes_on = ahead[back..].iter().take_while(|station| station.tangent.dot(outward) < -0.3);
        let is_end = goes_on.map(|station| -out(station.point)).any(|beyond| beyond > 0.35 * depth);
        let inset = (WAIST * stem).min(depth / 2.0);
        let is_solid =
            self.polygons.exit(start.point - outward * inset, along).is_some_and(|(free, _)| free > run - 2.0 * inset);
        // The far side of a hook curves away up the stroke.
        let [level, up] = if is_beak {
            [Vec2::new(0.0, 1.0), Vec2::new(-along.x.signum(), 0.0)]
        } else {
            [Vec2::new(1.0, 0.0), Vec2::new(0.0, -along.y.signum())]
        };
        let mut across = ahead[back..]
            .iter()
            .take_while(|station| station.tangent.dot(outward) < 0.0)
            .map(|station| station.point - point);
        let is_hook = across
            .find(|way| way.dot(level).abs() > 0.7 * depth)
            .is_some_and(|way| way.dot(up) > HOOK * way.dot(level).abs());
        if !is_end || !is_solid || is_hook {
            return None;
        }

        let corner =
            Corner { point, side: unit(start.point - point), sole: -leaving, is_reversed: self.is_reversed, is_beak };
        let smooth =
            (start.time as usize..).map(|node| (node as f64) < start.time || self.smooth[node % self.smooth.len()]);
        let segments: Vec<_> = self.contour.way(start.time, time).zip(smooth).collect();
        let part = Part::new(&segments, &corner, room(self.polygons, &corner, &segments));
        // A designer starts a bracket where a line ends.
        let extent = part.size.reach + if is_line { 0.0 } else { MIN_SIDE };
        (part.curl() < OVERHANG * capital && part.size.reach > WAVER).then_some(Cut {
            way: Way::new(contour, [start.time, time], self.smooth.len(), self.is_reversed),
            corner,
            part,
            extent,
        })
    }
}

/// The white space in front of a corner whose part has these segments.
fn room(polygons: &Polygons, corner: &Corner, segments: &[(Segment, bool)]) -> f64 {
    let [out, up] = corner.axes();
    let reach = segments.iter().map(|(segment, _)| (segment.curve.p3 - corner.point).dot(out)).fold(0.0, f64::max);
    reach + polygons.entry(corner.point + out * reach + up * WAVER, out)
}
