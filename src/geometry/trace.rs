//! Follows a drawing's edge between pixels and fits it with lines, corners and Béziers.

use kurbo::{Line, Point, Vec2};

use super::{Contour, Field, Outline, Segment, fit_cubic, turn, unit};

/// The distance between samples of the edge, in pixels.
const STEP: f64 = 0.4;
/// Samples on each side over which the raster rounds a corner.
const BLUR: usize = 3;
/// The turn across that blur, in radians, from which there is a corner.
const CORNER: f64 = 0.8;
/// How far a curve, and a line, may stray from the edge, in pixels.
const CURVE_TOLERANCE: f64 = 0.13;
const LINE_TOLERANCE: f64 = 0.12;
/// The shortest line inside a smooth stretch, in samples.
const MIN_LINE: usize = 22;
/// Pieces and holes under this area, in square pixels, are the model's noise.
const SPECK: f64 = 3.0;
/// A stroke is never thinned below twice this, in pixels.
const CORE: f64 = 0.2;

/// The outline, in pixels, that lies `depth` inside the field's zero.
pub fn trace(field: &Field, depth: f64) -> Outline {
    let loops = field.fine_edges().loops.into_iter().filter(|points| Contour::polygon(points).area().abs() > SPECK);
    Outline { contours: loops.map(|points| Edge(inset(&Edge(resampled(&points)), field, depth)).fit()).collect() }
}

fn resampled(points: &[Point]) -> Vec<Point> {
    let polygon = Contour::polygon(points);
    let step = polygon.length() / (polygon.length() / STEP).ceil();
    let (mut samples, mut ahead) = (Vec::new(), step / 2.0);
    for edge in &polygon.segments {
        let length = edge.length();
        while ahead < length {
            samples.push(edge.curve.p0.lerp(edge.curve.p3, ahead / length));
            ahead += step;
        }
        ahead -= length;
    }
    samples
}

/// Moves the edge to where the strokes have their true weight, without closing thin strokes or gaps.
fn inset(edge: &Edge, field: &Field, depth: f64) -> Vec<Point> {
    let sign = depth.signum();
    let moved = (0..edge.0.len()).map(|index| {
        let (point, normal) = (edge.at(index), sign * edge.tangent(index).turn_90());
        let steps = (1..).map(|step| f64::from(step) * STEP).take_while(|far| *far < 2.0 * (depth.abs() + STEP + CORE));
        let room = steps.into_iter().find(|far| sign * f64::from(field.at(point + *far * normal)) < 0.0);
        point + normal * room.map_or(depth.abs(), |room| (room / 2.0 - 2.0 * CORE).clamp(0.0, depth.abs()))
    });
    let moved = Edge(moved.collect());
    let count = moved.0.len();
    let smoothed = (0..count).map(|i| moved.at(i).midpoint(moved.at(i + 1).midpoint(moved.at(i + count - 1))));
    resampled(&smoothed.collect::<Vec<_>>())
}

/// A closed loop of evenly spaced samples, indexed round and round.
struct Edge(Vec<Point>);

/// A place where segments meet.
#[derive(Clone, Copy)]
struct Node {
    index: usize,
    point: Point,
    arriving: Vec2,
    leaving: Vec2,
    /// Samples on each side that belong to a corner's blur and not to the segments.
    blur: usize,
}

impl Edge {
    fn at(&self, index: usize) -> Point {
        self.0[index % self.0.len()]
    }

    /// The direction of the chord between two samples near `index`.
    fn chord(&self, index: usize, from: isize, to: isize) -> Vec2 {
        let near = |offset: isize| self.0[(index as isize + offset).rem_euclid(self.0.len() as isize) as usize];
        unit(near(to) - near(from))
    }

    fn tangent(&self, index: usize) -> Vec2 {
        self.chord(index, -3, 3)
    }

    fn smooth_node(&self, index: usize, tangent: Vec2) -> Node {
        Node { index, point: self.at(index), arriving: tangent, leaving: tangent, blur: 0 }
    }

    fn fit(&self) -> Contour {
        let count = self.0.len();
        let mut nodes = self.corners();
        if nodes.is_empty() {
            let top = (0..count).min_by(|a, b| self.at(*a).y.total_cmp(&self.at(*b).y)).unwrap_or(0);
            nodes.push(self.smooth_node(top, Vec2::new(self.tangent(top).x.signum(), 0.0)));
        }
        nodes.push(Node { index: nodes[0].index + count, ..nodes[0] });
        let mut segments = Vec::new();
        nodes.windows(2).for_each(|pair| self.fit_between(pair[0], pair[1], &mut segments));
        Contour { segments }
    }

    /// The peaks of turning, each moved out to where the edges on both sides of it meet.
    fn corners(&self) -> Vec<Node> {
        let (count, blur) = (self.0.len(), BLUR as isize);
        let bend: Vec<f64> = (0..count).map(|i| turn(self.chord(i, -blur, -1), self.chord(i, 1, blur)).abs()).collect();
        let is_peak = |i: usize| {
            (1..=BLUR).all(|k| bend[i] > bend[(i + k) % count] && bend[i] >= bend[(i + k * (count - 1)) % count])
        };
        let corners = (0..count).filter(|i| bend[*i] > CORNER && is_peak(*i)).map(|index| {
            let (arriving, leaving) = (self.chord(index, -blur - 2, 1 - blur), self.chord(index, blur - 1, blur + 2));
            let (before, after) = (self.at(index + (count - 1) * (BLUR - 1)), self.at(index + BLUR - 1));
            let meeting = Line::new(before, before + arriving).crossing_point(Line::new(after, after + leaving));
            let point = meeting.filter(|point| point.distance(self.at(index)) < 1.0).unwrap_or(self.at(index));
            Node { index, point, arriving, leaving, blur: BLUR - 1 }
        });
        corners.collect()
    }

    fn fit_between(&self, from: Node, to: Node, segments: &mut Vec<Segment>) {
        let inner = from.index + from.blur + 1..to.index.saturating_sub(to.blur);
        let points: Vec<Point> =
            [from.point].into_iter().chain(inner.clone().map(|i| self.at(i))).chain([to.point]).collect();
        let chord = unit(to.point - from.point);
        let keeps_tangent = |node: Node| node.blur > 0 || node.leaving.cross(chord).abs() < 0.05;
        let straight =
            chord != Vec2::ZERO && points.iter().all(|p| chord.cross(*p - from.point).abs() < 1.5 * LINE_TOLERANCE);
        if straight && (inner.len() < 3 || keeps_tangent(from) && keeps_tangent(to)) {
            return segments.push(Segment::line(from.point, to.point));
        }
        let (curve, error) = fit_cubic(&points, from.leaving, to.arriving);
        if error < CURVE_TOLERANCE || inner.len() < 7 {
            return segments.push(Segment::cubic(curve));
        }
        let node = self.split(inner.start + 3..inner.end - 3);
        self.fit_between(from, node, segments);
        self.fit_between(node, to, segments);
    }

    /// Where a designer would put a node: at the end of a line, else at an extremum, else half-way.
    fn split(&self, range: std::ops::Range<usize>) -> Node {
        let is_line = |from: usize, to: usize| {
            let chord = unit(self.at(to) - self.at(from));
            (from..to).all(|i| chord.cross(self.at(i) - self.at(from)).abs() < LINE_TOLERANCE / 2.0)
        };
        if let Some(start) = range.clone().step_by(2).find(|i| i + MIN_LINE < range.end && is_line(*i, i + MIN_LINE)) {
            let end = (start + MIN_LINE..range.end).take_while(|end| is_line(start, *end)).last().unwrap_or(start);
            let direction = unit(self.at(end) - self.at(start));
            if start > range.start || end + 1 < range.end {
                return self.smooth_node(if start > range.start { start } else { end }, direction);
            }
        }
        let middle = range.start.midpoint(range.end);
        let extrema = range.filter_map(|index| {
            let (before, after) = (self.chord(index, -3, 0), self.chord(index, 0, 3));
            let level = (before.y * after.y < 0.0).then(|| Vec2::new(before.x.signum(), 0.0));
            Some((index, level.or((before.x * after.x < 0.0).then(|| Vec2::new(0.0, before.y.signum())))?))
        });
        let flattest = extrema.filter(|(index, axis)| self.tangent(*index).cross(*axis).abs() < 0.04);
        let (index, tangent) =
            flattest.min_by_key(|(index, _)| index.abs_diff(middle)).unwrap_or((middle, self.tangent(middle)));
        self.smooth_node(index, tangent)
    }
}

#[cfg(test)]
mod tests {
    use kurbo::{Affine, BezPath, ParamCurveNearest, Shape};

    use super::*;
    use crate::correspond::Frame;
    use crate::geometry::Polygons;
    use crate::geometry::{Field, SIDE};
    use crate::source::Font;

    /// vtracer's outline of the field, upsampled so many times, in the field's pixels.
    fn by_vtracer(field: &Field, zoom: usize) -> Outline {
        let side = SIDE * zoom;
        let inked = |i: usize| {
            field.at(Point::new(((i % side) as f64 + 0.5) / zoom as f64, ((i / side) as f64 + 0.5) / zoom as f64)) > 0.0
        };
        let pixels = (0..side * side).flat_map(|i| if inked(i) { [0, 0, 0, 255] } else { [255; 4] }).collect();
        let svg = vtracer::convert(
            vtracer::ColorImage { pixels, width: side, height: side },
            vtracer::Config::from_preset(vtracer::Preset::Bw),
        );
        let paths = svg.unwrap().paths.into_iter().flat_map(|found| {
            let (path, offset) = found.path.to_svg_string(true, visioncortex::PointF64::default(), None);
            Affine::translate((offset.x, offset.y)) * BezPath::from_svg(&path).unwrap()
        });
        Outline::from_path(&paths.collect()).transformed(Affine::scale(1.0 / zoom as f64))
    }

    /// The mean distance from the true outline to the traced one.
    fn error(traced: &Outline, truth: &Outline) -> f64 {
        let (path, edges) = (
            traced.to_path(),
            Polygons { loops: truth.contours.iter().map(|contour| contour.flatten(0.01)).collect() },
        );
        let distance = |point| {
            path.path_segments(0.1)
                .map(|segment| segment.nearest(point, 1e-3).distance_sq)
                .fold(f64::MAX, f64::min)
                .sqrt()
        };
        edges.edges().map(|edge| distance(edge.midpoint()) * edge.length()).sum::<f64>() / truth.length()
    }

    /// This is the reason to have a tracer of our own.
    #[test]
    fn the_tracer_has_half_the_error_of_vtracer_with_fewer_segments() {
        let mut totals = [(0.0, 0); 4];
        for file in ["Lato-Regular.ttf", "Vollkorn-Regular.ttf", "lobster.otf"] {
            for glyph in Font::open(format!("fonts/{file}")).unwrap().letters().values().step_by(3) {
                let truth = glyph.outline.transformed(Frame::new([&glyph.outline; 2]).to_field(1.0));
                let field = Field::new(&truth);
                let [small, middle, large] = [2, 4, 8].map(|zoom| by_vtracer(&field, zoom));
                for (total, traced) in totals.iter_mut().zip([trace(&field, 0.0), small, middle, large]) {
                    *total = (total.0 + error(&traced, &truth) / 54.0, total.1 + traced.segments().count());
                }
            }
        }
        println!("mean error in pixels, and segments: ours, then vtracer's at 2, 4 and 8 times: {totals:.3?}");
        let best = totals[1..].iter().min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        assert!(totals[0].0 <= best.0 / 2.0 && totals[0].1 < best.1);
    }
}
