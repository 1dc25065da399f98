//! Box drawing and blocks, U+2500 to U+259F, made to fill the blend's cell so that they join and tile.
//!
//! Contours may overlap, and are the same in number whatever the cell and the weight.

use kurbo::{Affine, BezPath, Point, Rect, Vec2};

use crate::geometry::{Contour, Outline, mix};

/// For each piece of box drawing, its left, upper, right and lower arm: none, light, heavy or double.
const ARMS: &str = "\
    1010 2020 0101 0202 1010 2020 0101 0202 1010 2020 0101 0202 0011 0021 0012 0022 \
    1001 2001 1002 2002 0110 0120 0210 0220 1100 2100 1200 2200 0111 0121 0211 0112 \
    0212 0221 0122 0222 1101 2101 1201 1102 1202 2201 2102 2202 1011 2011 1021 2021 \
    1012 2012 1022 2022 1110 2110 1120 2120 1210 2210 1220 2220 1111 2111 1121 2121 \
    1211 1112 1212 2211 1221 2112 1122 2221 2122 2212 1222 2222 1010 2020 0101 0202 \
    3030 0303 0031 0013 0033 3001 1003 3003 0130 0310 0330 3100 1300 3300 0131 0313 \
    0333 3101 1303 3303 3031 1013 3033 3130 1310 3330 3131 1313 3333 0011 1001 1100 \
    0110 0000 0000 0000 1000 0100 0010 0001 2000 0200 0020 0002 1020 0102 2010 0201";
const DOUBLE: u8 = 3;
/// From ▖ on, which quarters are inked: the lower left, lower right, upper left and upper right, as bits from the lowest.
const QUARTERS: [u8; 10] = [0b0001, 0b0010, 0b0100, 0b0111, 0b0110, 0b1101, 0b1110, 0b1000, 0b1001, 0b1011];
/// The dots of a shade, across and up.
const DOTS: (u32, u32) = (4, 8);
/// The length of the handles of a quarter circle.
const KAPPA: f64 = 0.5523;

/// `stroke` is the thickness of the blend's strokes.
pub fn tile(character: char, cell: Rect, stroke: f64) -> Outline {
    // An even thickness about a whole centre puts every edge on a whole unit.
    let half = (stroke.min(cell.size().min_side() / 5.0) / 2.0).round().max(2.0);
    let lines = Lines { cell, centre: cell.center().round(), half };
    let part = |x0: f64, y0: f64, x1: f64, y1: f64| {
        let at = |x, y| Point::new(mix(cell.x1, cell.x0, x), mix(cell.y1, cell.y0, y)).round();
        rectangle(Rect::from_points(at(x0, y0), at(x1, y1)))
    };
    let dots = |inked: f64| {
        let (margin, across, up) = ((1.0 - inked.sqrt()) / 2.0, f64::from(DOTS.0), f64::from(DOTS.1));
        let places = (0..DOTS.0).flat_map(|x| (0..DOTS.1).map(move |y| (f64::from(x), f64::from(y))));
        places.map(move |(x, y)| {
            part((x + margin) / across, (y + margin) / up, (x + 1.0 - margin) / across, (y + 1.0 - margin) / up)
        })
    };
    let after = |first: char| u32::from(character) - u32::from(first);
    let arms = || std::array::from_fn(|arm| ARMS.as_bytes()[5 * after('─') as usize + arm] - b'0');
    let contours = match character {
        '┄'..='┇' => lines.dashes(arms(), 3),
        '┈'..='┋' => lines.dashes(arms(), 4),
        '╌'..='╏' => lines.dashes(arms(), 2),
        '╭'..='╰' => vec![lines.arc(arms())],
        '╱' => vec![lines.diagonal(true)],
        '╲' => vec![lines.diagonal(false)],
        '╳' => vec![lines.diagonal(true), lines.diagonal(false)],
        '─'..='╿' => (0..4).flat_map(|arm| lines.arm(arms(), arm)).collect(),
        '▀' => vec![part(0.0, 0.5, 1.0, 1.0)],
        '▁'..='█' => vec![part(0.0, 0.0, 1.0, f64::from(after('▀')) / 8.0)],
        '▉'..='▏' => vec![part(0.0, 0.0, 1.0 - f64::from(after('█')) / 8.0, 1.0)],
        '▐' => vec![part(0.5, 0.0, 1.0, 1.0)],
        '░' => dots(0.25).collect(),
        '▒' => dots(0.5).collect(),
        '▓' => [rectangle(cell)].into_iter().chain(dots(0.25).map(|hole| hole.reversed())).collect(),
        '▔' => vec![part(0.0, 0.875, 1.0, 1.0)],
        '▕' => vec![part(0.875, 0.0, 1.0, 1.0)],
        '▖'..='▟' => {
            let inked = (0..4u8).filter(|bit| QUARTERS[after('▖') as usize] >> bit & 1 == 1);
            let corners = inked.map(|bit| (f64::from(bit % 2) / 2.0, f64::from(bit / 2) / 2.0));
            corners.map(|(x, y)| part(x, y, x + 0.5, y + 0.5)).collect()
        }
        _ => Vec::new(),
    };
    Outline { contours }
}

fn rectangle(r: Rect) -> Contour {
    Contour::polygon(&[(r.x0, r.y0), (r.x1, r.y0), (r.x1, r.y1), (r.x0, r.y1)].map(Point::from))
}

fn anticlockwise(contour: Contour) -> Contour {
    if contour.area() < 0.0 { contour.reversed() } else { contour }
}

struct Lines {
    cell: Rect,
    centre: Point,
    /// Half the thickness of a light line.
    half: f64,
}

impl Lines {
    /// An arm's direction, and the distance along it from the centre to the cell's edge.
    fn way(&self, arm: usize) -> (Vec2, f64) {
        let (cell, centre) = (self.cell, self.centre);
        [
            (Vec2::new(-1.0, 0.0), centre.x - cell.x0),
            (Vec2::new(0.0, 1.0), cell.y1 - centre.y),
            (Vec2::new(1.0, 0.0), cell.x1 - centre.x),
            (Vec2::new(0.0, -1.0), centre.y - cell.y0),
        ][arm % 4]
    }

    /// A stroke between two distances along an arm, and two across it toward the next arm.
    fn stroke(&self, arm: usize, along: [f64; 2], across: [f64; 2]) -> Contour {
        let corner =
            |end: usize| (self.centre + along[end] * self.way(arm).0 + across[end] * self.way(arm + 1).0).round();
        rectangle(Rect::from_points(corner(0), corner(1)))
    }

    fn arm(&self, arms: [u8; 4], arm: usize) -> Vec<Contour> {
        let [own, next, opposite, previous] = std::array::from_fn(|turn| arms[(arm + turn) % 4]);
        let (edge, half) = (self.way(arm).1, self.half);
        // A double line's rails lie from one half to three halves off the centre.
        let rail = |near: u8, far: u8, side: f64| {
            let start = match (near, far) {
                (DOUBLE, _) => half,
                (0, DOUBLE) => -3.0 * half,
                _ => -half,
            };
            self.stroke(arm, [start, edge], [side * half, side * 3.0 * half])
        };
        let start = match (opposite, next, previous) {
            (0, DOUBLE, DOUBLE) => half,
            _ => -half * f64::from(next.max(previous)),
        };
        match own {
            0 => Vec::new(),
            DOUBLE => vec![rail(next, previous, 1.0), rail(previous, next, -1.0)],
            _ => vec![self.stroke(arm, [start, edge], [-half, half].map(|side| side * f64::from(own)))],
        }
    }

    fn dashes(&self, arms: [u8; 4], count: u32) -> Vec<Contour> {
        let arm = usize::from(arms[0] == 0);
        let at = |dash: f64| mix(self.way(arm).1, -self.way(arm + 2).1, dash / f64::from(count));
        let across = [-self.half, self.half].map(|side| side * f64::from(arms[arm]));
        (0..count).map(f64::from).map(|dash| self.stroke(arm, [at(dash + 0.2), at(dash + 0.8)], across)).collect()
    }

    /// A rounded corner.
    fn arc(&self, arms: [u8; 4]) -> Contour {
        let ((level, width), (upright, height)) =
            (self.way(2 * usize::from(arms[2])), self.way(1 + 2 * usize::from(arms[3])));
        let radius = (0.8 * width.min(height)).round();
        let bend = |side: f64| {
            let near = mix(side, radius, KAPPA);
            [(width, side), (radius, side), (near, side), (side, near), (side, radius), (side, height)].map(Point::from)
        };
        let (outer, mut inner) = (bend(-self.half), bend(self.half));
        inner.reverse();
        let mut path = BezPath::new();
        path.move_to(inner[5]);
        for [start, first, second, third, fourth, end] in [outer, inner] {
            path.line_to(start);
            path.line_to(first);
            path.curve_to(second, third, fourth);
            path.line_to(end);
        }
        let frame = Affine::new([level.x, level.y, upright.x, upright.y, self.centre.x, self.centre.y]);
        anticlockwise(Outline::from_path(&(frame * path)).contours.pop().unwrap_or_default())
    }

    /// From corner to corner, cut level so that it meets the next one.
    fn diagonal(&self, rises: bool) -> Contour {
        let Rect { x0, y0, x1, y1 } = self.cell;
        let half = (self.half * self.cell.size().to_vec2().length() / self.cell.height()).round();
        let (foot, head) = if rises { (x0, x1) } else { (x1, x0) };
        Contour::polygon(&[(foot - half, y0), (foot + half, y0), (head + half, y1), (head - half, y1)].map(Point::from))
    }
}
