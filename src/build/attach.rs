//! Puts the kit's parts on a body. What a part covers shrinks to a point and is kept, so that masters stay compatible.

use kurbo::{CubicBez, Point};

use crate::anatomy::{Corner, Part, Size};
use crate::correspond::Site;
use crate::design::Design;
use crate::geometry::{Contour, Polygons, Segment, Spline, turn, unit};

/// The share of an edge that a part may take, and where another takes the far end.
const EDGE: (f64, f64) = (0.92, 0.49);
/// The share of the white space in front of it that any part may take.
const CROWDING: f64 = 0.4;
/// An edge runs on through a join that is straight to within this cosine.
const STRAIGHT: f64 = 0.95;
/// Below this share, a serif gives way to the other parent's rounded corner.
const FAINT: f64 = 0.25;

pub fn attach(body: &Spline, sites: &[Site], design: &Design) -> Spline {
    if sites.is_empty() {
        return body.clone();
    }
    let (polygons, mut whole) = (Polygons::new(&body.outline), Spline::default());
    for (index, (contour, smooth)) in body.outline.contours.iter().zip(&body.smooth).enumerate() {
        let sites: Vec<&Site> = sites.iter().filter(|site| site.contour == index).collect();
        let contour = &tilted(contour, &sites, design.share);
        let mut ring = Ring {
            body: contour,
            segments: contour.segments.clone(),
            smooth: smooth.clone(),
            seats: sites.iter().map(|site| site.node).collect(),
            parts: vec![Vec::new(); smooth.len()],
        };
        sites.iter().for_each(|site| ring.attach(site, &polygons, design));
        let own = ring.segments.into_iter().zip(ring.smooth);
        whole.push(ring.parts.into_iter().zip(own).flat_map(|(part, own)| part.into_iter().chain([own])));
    }
    whole.smoothed()
}

/// The contour with the soles of head serifs turned about their far ends, toward the slope that the other font gives them.
fn tilted(contour: &Contour, sites: &[&Site], share: f64) -> Contour {
    let (mut contour, count) = (contour.clone(), contour.segments.len());
    for (site, slope) in sites.iter().filter_map(|site| Some((site, site.slope?))) {
        let (before, after) = ((site.node + count - 1) % count, site.node);
        let (arriving, leaving) = (contour.segments[before], contour.segments[after]);
        let (side, sole, far) = match site.is_reversed {
            true => (leaving.tangent(0.0), arriving.chord(), before),
            false => (-arriving.tangent(1.0), -leaving.chord(), (after + 1) % count),
        };
        if sites.iter().all(|other| other.node != far || other.slope.is_none()) && side.y.abs() > 0.5 {
            let rise = (1.0 - share) * (slope * sole.x.abs() - sole.y * side.y.signum());
            let corner =
                leaving.curve.p0 + side * (rise / side.y.abs()).min(arriving.length().max(leaving.length()) / 4.0);
            contour.segments[before] = arriving.between(arriving.curve.p0, corner);
            contour.segments[after] = leaving.between(corner, leaving.curve.p3);
        }
    }
    contour
}

/// A contour that is being given its parts.
struct Ring<'a> {
    body: &'a Contour,
    segments: Vec<Segment>,
    smooth: Vec<bool>,
    /// The nodes that take parts, and what goes in at each node.
    seats: Vec<usize>,
    parts: Vec<Vec<(Segment, bool)>>,
}

/// One of the two edges of a corner.
struct Edge {
    /// Its segments, from the corner to the next one.
    indices: Vec<usize>,
    /// Whether the contour runs away from the corner along it.
    leaves: bool,
    /// The length that a part may take.
    room: f64,
}

impl Edge {
    /// A segment as it runs toward the corner, or back.
    fn turned(&self, segment: Segment) -> Segment {
        if self.leaves { segment.reversed() } else { segment }
    }
}

impl Ring<'_> {
    fn edge(&self, node: usize, leaves: bool) -> Edge {
        let count = self.segments.len();
        let is_corner = |at: usize| {
            !self.smooth[at] && self.body.before(at).tangent(1.0).dot(self.body.segments[at].tangent(0.0)) < STRAIGHT
        };
        let nodes = (1..count).map(|step| if leaves { node + step } else { node + count - step } % count);
        let (passed, far) =
            nodes.enumerate().find(|(_, at)| is_corner(*at) || self.seats.contains(at)).unwrap_or((0, node));
        let indices: Vec<usize> =
            (0..=passed).map(|step| if leaves { node + step } else { node + count - 1 - step } % count).collect();
        let length: f64 = indices.iter().map(|at| self.body.segments[*at].length()).sum();
        Edge { indices, leaves, room: length * if self.seats.contains(&far) { EDGE.1 } else { EDGE.0 } }
    }

    /// Takes a length off an edge at its corner, and gives its new end.
    fn trim(&mut self, edge: &Edge, mut length: f64) -> Point {
        let mut end = Point::ZERO;
        for (passed, &at) in edge.indices.iter().enumerate() {
            let segment = edge.turned(self.segments[at]);
            let kept = shortened(segment, length);
            (self.segments[at], end) = (edge.turned(kept), kept.curve.p3);
            edge.indices[..passed].iter().for_each(|at| self.segments[*at] = self.segments[*at].map(|_| end));
            length -= segment.length();
            if length <= 0.0 {
                break;
            }
        }
        end
    }

    fn attach(&mut self, site: &Site, polygons: &Polygons, design: &Design) {
        let serif = design.serif(&site.parts);
        let (side, sole) = (self.edge(site.node, site.is_reversed), self.edge(site.node, !site.is_reversed));
        let inward = |edge: &Edge| {
            let mut segments = edge.indices.iter().map(|at| edge.turned(self.body.segments[*at]));
            segments.find(|segment| !segment.is_empty()).map(|segment| segment.tangent(1.0)).unwrap_or_default()
        };
        let point = self.body.segments[site.node].curve.p0;
        let mut corner = Corner {
            point,
            side: -inward(&side),
            sole: inward(&sole),
            is_reversed: site.is_reversed,
            is_beak: site.is_beak,
        };
        let mut pieces = Vec::new();
        if let Some((parent, [up, along])) = site.rounding {
            let share = serif
                .as_ref()
                .map_or([design.share, 1.0 - design.share][parent], |serif| (1.0 - serif.2 / FAINT).max(0.0));
            let (from, to) = (self.trim(&side, share * up), self.trim(&sole, share * along));
            pieces.push((fillet(from, point, to), true));
            corner.point = from;
        }
        if let Some((part, size, _)) = &serif {
            let size = fitted(part, *size, site, &corner, side.room - corner.point.distance(point), polygons);
            let foot = self.trim(&side, part.foot(size) / corner.side.dot(corner.axes()[1]).max(0.3));
            if foot.distance(corner.point) > 1.0 {
                corner.side = unit(foot - corner.point);
            }
            pieces.splice(..0, part.placed(size, &corner));
            pieces[0].0 = pieces[0].0.between(foot, pieces[0].0.curve.p3);
        }
        // They run smoothly into the sole, unless they have shrunk to nothing on a sharp corner.
        let is_drawn = pieces.iter().any(|piece| !piece.0.is_empty());
        let mut joins: Vec<bool> = pieces.iter().map(|piece| piece.1).chain([is_drawn]).collect();
        let mut segments: Vec<Segment> = pieces.iter().map(|piece| side.turned(piece.0)).collect();
        if site.is_reversed {
            joins.reverse();
            segments.reverse();
        }
        self.smooth[site.node] = joins[segments.len()];
        self.parts[site.node] = segments.into_iter().zip(joins).collect();
    }
}

/// A part's size, reduced to fit along a side of so much room and clear of the ink in front of it.
fn fitted(part: &Part, size: Size, site: &Site, corner: &Corner, side: f64, polygons: &Polygons) -> Size {
    let ([out, up], slope) = (corner.axes(), corner.slopes().x);
    let rise = corner.side.dot(up).max(0.3);
    let squeeze = (side * rise / part.foot(size).max(1e-9)).clamp(0.0, 1.0);
    // The bracket gives way first, but keeps half of what is left.
    let height = size.height * squeeze;
    let size = Size { height, thickness: size.thickness.min((height / 2.0).max(size.thickness * squeeze)), ..size };
    let ahead = polygons.entry(corner.point + corner.side * size.thickness / (2.0 * rise) + out, out)
        + slope * size.thickness / 2.0;
    let room = ahead * site.parts.iter().flatten().map(|part| part.crowding).fold(CROWDING, f64::max);
    Size { reach: (size.reach - (Part::length(size, slope) - room).max(0.0)).max(size.reach / 4.0), ..size }
}

/// The arc that rounds a corner between two points on its edges.
fn fillet(from: Point, corner: Point, to: Point) -> Segment {
    let angle = turn(corner - from, to - corner).abs().max(0.1);
    let tension = 4.0 / 3.0 * (angle / 4.0).tan() / (angle / 2.0).tan();
    Segment { curve: CubicBez::new(from, from.lerp(corner, tension), to.lerp(corner, tension), to), is_line: false }
}

/// The segment with about `length` less at its end.
fn shortened(segment: Segment, length: f64) -> Segment {
    let (whole, mut t) = (segment.length().max(1e-9), 1.0);
    for _ in 0..4 {
        t = (t - (length - segment.part(t, 1.0).length()) / whole).clamp(0.0, 1.0);
    }
    segment.part(0.0, t)
}
