//! A half serif on a corner, as in a font editor's corner components.
//!
//! The corner lies between the *side* of a stroke and the *sole* that ends it. A part leaves the side, goes out round its
//! tip and comes back along the sole to the corner. It is kept in the frame of those two edges, x along the sole and y
//! along the side, so that it follows a diagonal and is the same on the left as on the right.

use kurbo::{Affine, ParamCurve, Point, Vec2};

use crate::geometry::{Knots, Segment, smooth_join, unit};

/// A part's tip is what lies beyond this share of its reach.
const TIP: f64 = 0.7;
/// Two parts are drawn alike if their segments run within this cosine of each other, at one size.
const ALIKE: f64 = 0.8;
/// A sole that slopes within this of the part's own is the same sole, a little more or less cupped.
const CUPPED: f64 = 0.1;
/// The most by which a part tilts to follow another sole, as a slope.
const TILT: f64 = 0.45;

/// A convex corner of a body.
#[derive(Clone, Copy, Debug)]
pub struct Corner {
    pub point: Point,
    /// From the corner along the side, and from the corner out along the line of the sole.
    pub side: Vec2,
    pub sole: Vec2,
    /// Whether the contour runs along the sole first.
    pub is_reversed: bool,
    /// Whether the sole is upright, as at the end of an arm, and not level.
    pub is_beak: bool,
}

impl Corner {
    /// The axes nearest to the sole and the side.
    pub fn axes(&self) -> [Vec2; 2] {
        let [x, y] = [Vec2::new(1.0, 0.0), Vec2::new(0.0, 1.0)];
        let [out, up] = if self.is_beak { [y, x] } else { [x, y] };
        [out * out.dot(self.sole).signum(), up * up.dot(self.side).signum()]
    }

    /// How far the side and the sole lean from their axes, as run over rise.
    pub fn slopes(&self) -> Vec2 {
        let [out, up] = self.axes();
        let slope = |edge: Vec2, along: Vec2, across: Vec2| edge.dot(across) / edge.dot(along).max(0.3);
        Vec2::new(slope(self.side, up, out), slope(self.sole, out, up))
    }

    fn frame(&self) -> Affine {
        let [out, up] = self.axes();
        Affine::new([out.x, out.y, up.x, up.y, self.point.x, self.point.y])
    }
}

/// The measures of a part, in units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size {
    /// Out from the side.
    pub reach: f64,
    /// Along the side: at the tip, and where the bracket leaves the stroke.
    pub thickness: f64,
    pub height: f64,
}

#[derive(Clone, Debug)]
pub struct Part {
    /// From the side to the corner, each with whether it starts smoothly.
    segments: Vec<(Segment, bool)>,
    /// Those of the corner on which it was drawn.
    slopes: Vec2,
    /// Along the sole.
    length: f64,
    pub size: Size,
    /// The share of the white space in front of it that it takes up.
    pub crowding: f64,
}

impl Part {
    /// `segments` run from the side to the corner, which has `room` in front of it.
    pub fn new(segments: &[(Segment, bool)], corner: &Corner, room: f64) -> Self {
        let slopes = corner.slopes();
        let into = (corner.frame() * Affine::new([1.0, slopes.y, slopes.x, 1.0, 0.0, 0.0])).inverse();
        let segments: Vec<_> =
            segments.iter().map(|(segment, smooth)| (segment.map(|point| into * point), *smooth)).collect();
        let points: Vec<Point> = segments
            .iter()
            .flat_map(|(segment, _)| (0..8).map(|step| segment.curve.eval(f64::from(step) / 8.0)))
            .collect();
        let reach = points.iter().map(|point| point.x).fold(1.0, f64::max);
        let thickness = points.iter().filter(|point| point.x > TIP * reach).map(|point| point.y).fold(1.0, f64::max);
        let shown = (reach - slopes.x.max(0.0) * thickness).max(reach / 5.0);
        let size = Size { reach: shown, thickness, height: points[0].y.max(1.0) };
        Self { segments, slopes, length: reach, size, crowding: reach / room }
    }

    /// How far it reaches past its sole, or turns back up the side on its way to the tip.
    pub fn curl(&self) -> f64 {
        let (mut lowest, mut curl) = (f64::INFINITY, 0.0);
        for Point { x, y } in self.segments.iter().flat_map(|(segment, _)| [0.5, 1.0].map(|t| segment.curve.eval(t))) {
            let height = y + x * self.slopes.y.min(0.0);
            lowest = lowest.min(height);
            curl = f64::max(
                curl,
                if x > self.length / 2.0 && y > self.size.thickness / 2.0 { height - lowest } else { -y },
            );
        }
        curl
    }

    /// How far along the sole it runs at a size, under a side of this slope. An overhanging side hides some of that.
    pub fn length(size: Size, slope: f64) -> f64 {
        size.reach + slope.max(0.0) * size.thickness
    }

    /// The segments at another size, whose reach is along the sole. The tip and the bracket scale apart, so a serif can thicken without flaring.
    fn sized(&self, to: Size) -> impl Iterator<Item = Segment> {
        let from = self.size;
        let (along, up) = (to.reach / self.length, to.thickness / from.thickness);
        let has_bracket = from.height > 1.2 * from.thickness && to.height > to.thickness;
        let bracket = has_bracket.then_some((from.height, to.height));
        let heights = Knots::new([(0.0, 0.0), (from.thickness, to.thickness)].into_iter().chain(bracket), 0.0);
        let map = move |Point { x, y }: Point| {
            Point::new(
                x * along,
                if has_bracket && y > 0.0 { heights.at(y) } else { y * if y > 0.0 { up } else { along } },
            )
        };
        self.segments.iter().map(move |(segment, _)| segment.map(&map))
    }

    /// How far up the side it starts at another size.
    pub fn foot(&self, size: Size) -> f64 {
        self.sized(size).next().map_or(0.0, |segment| segment.curve.p0.y)
    }

    /// Whether the two have the same nodes, and so interpolate.
    pub fn is_like(&self, other: &Self) -> bool {
        let size = Size { reach: self.length, ..self.size };
        let directions = self.sized(size).zip(other.sized(size)).map(|(a, b)| unit(a.chord()).dot(unit(b.chord())));
        let joins = |part: &Self| part.segments.iter().map(|segment| segment.1).collect::<Vec<_>>();
        joins(self) == joins(other) && directions.fold(1.0, f64::min) > ALIKE
    }

    /// With `share` of this part and the rest of a like one.
    pub fn mix(&self, other: &Self, share: f64) -> Self {
        let mixed = |((own, smooth), other): (&(Segment, bool), Segment)| (own.mix(&other, share), *smooth);
        Self {
            segments: self
                .segments
                .iter()
                .zip(other.sized(Size { reach: self.length, ..self.size }))
                .map(mixed)
                .collect(),
            ..*self
        }
    }

    /// The part at a size on a corner, from the side to the corner.
    pub fn placed(&self, size: Size, corner: &Corner) -> Vec<(Segment, bool)> {
        let (frame, slopes) = (corner.frame(), corner.slopes());
        let slopes = Vec2::new(slopes.x, slopes.y.clamp(self.slopes.y - TILT, self.slopes.y + TILT));
        let size = Size { reach: Self::length(size, slopes.x), ..size };
        let aspect = (size.reach / self.length + 1e-9) / (size.thickness / self.size.thickness + 1e-9);
        // Away from the corner's edges these slopes leave the tip as upright, and the top as level, as they were drawn.
        let kept = Vec2::new(self.slopes.x * aspect, self.slopes.y / aspect);
        let kept = Vec2::new(kept.x, if (kept.y - slopes.y).abs() < CUPPED { kept.y } else { slopes.y });
        let map = |Point { x, y }: Point| {
            let (out, up) =
                ((x / (TIP * size.reach + 1e-9)).clamp(0.0, 1.0), (2.0 * y / (size.thickness + 1e-9)).clamp(0.0, 1.0));
            frame
                * Point::new(
                    x + y * (slopes.x + out * (kept.x - slopes.x)),
                    y + x * (slopes.y + up * (kept.y - slopes.y)),
                )
        };
        let mut placed: Vec<_> =
            self.sized(size).zip(&self.segments).map(|(segment, own)| (segment.map(map), own.1)).collect();
        for at in (1..placed.len()).filter(|at| self.segments[*at].1) {
            [placed[at - 1].0, placed[at].0] = smooth_join(placed[at - 1].0, placed[at].0);
        }
        placed
    }
}
