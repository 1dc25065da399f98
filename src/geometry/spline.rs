//! Outlines as a designer draws them: few nodes, each known to be smooth or a corner.

use kurbo::Point;

use super::{Contour, Feature, Knot, Outline, Segment, Track, fit_cubic, unit};

/// A piece that stays this near to its chord, in units, is a line.
const STRAIGHT: f64 = 0.8;
/// Points at which a piece is compared with its curve.
const SAMPLES: usize = 12;
/// Pieces shorter than this, in units, are not split further.
const SHORTEST: f64 = 24.0;
/// A handle is never turned further than this, in radians, to make a join smooth.
const MAX_KINK: f64 = 0.8;

/// An outline that knows its smooth nodes.
#[derive(Clone, Debug, Default)]
pub struct Spline {
    pub outline: Outline,
    /// For each node of each contour, whether the segments that meet there share a tangent.
    pub smooth: Vec<Vec<bool>>,
}

impl Spline {
    /// The same shape with nodes at its corners, line ends and extrema, however it was saved.
    pub fn new(tracks: &[Track]) -> Self {
        let mut spline = Self::default();
        for track in tracks {
            let first = track.knots.iter().position(|knot| knot.feature != Feature::Plain).unwrap_or(0);
            let pieces = track.redrawn(track.knot(first), track.knot(first + track.knots.len()));
            spline.push(pieces.into_iter().map(|(knot, segment)| (segment, knot.feature != Feature::Corner)));
        }
        spline
    }

    /// Adds a contour of segments, each with whether it starts smoothly.
    pub fn push(&mut self, segments: impl IntoIterator<Item = (Segment, bool)>) {
        let (segments, smooth) = segments.into_iter().unzip();
        self.outline.contours.push(Contour { segments });
        self.smooth.push(smooth);
    }

    /// With `share` of this spline and the rest of another that has the same nodes.
    pub fn mix(mut self, other: &Self, share: f64) -> Self {
        let own = self.outline.contours.iter_mut().flat_map(|contour| &mut contour.segments);
        own.zip(other.outline.segments()).for_each(|(own, other)| *own = own.mix(other, share));
        self
    }

    /// With the handles at smooth nodes turned into line: interpolating or moving a smooth join leaves a kink.
    pub fn smoothed(mut self) -> Self {
        for (Contour { segments }, smooth) in self.outline.contours.iter_mut().zip(&self.smooth) {
            let count = segments.len();
            let drawn: Vec<usize> = (0..count).filter(|at| !segments[*at].is_empty()).collect();
            for (&before, &after) in drawn.iter().zip(drawn.iter().cycle().skip(1)) {
                // Segments that have shrunk to nothing pass the join on.
                if (1..=(after + count - before) % count).all(|step| smooth[(before + step) % count]) && before != after
                {
                    [segments[before], segments[after]] = smooth_join(segments[before], segments[after]);
                }
            }
        }
        self
    }
}

/// Two segments with the handles between them in line, unless they are far from it.
pub fn smooth_join(mut before: Segment, mut after: Segment) -> [Segment; 2] {
    let node = after.curve.p0;
    let (arriving, leaving) = (node - before.curve.p2, after.curve.p1 - node);
    // A line cannot turn, and a long handle has more say than a short one.
    let direction = unit(match (before.is_line, after.is_line) {
        (true, false) => arriving,
        (false, true) => leaving,
        _ => arriving * arriving.length() + leaving * leaving.length(),
    });
    if direction.dot(unit(arriving)).min(direction.dot(unit(leaving))) > MAX_KINK.cos() {
        if !before.is_line {
            before.curve.p2 = node - direction * arriving.length();
        }
        if !after.is_line {
            after.curve.p1 = node + direction * leaving.length();
        }
    }
    [before, after]
}

impl Track {
    /// The way between two knots, with a node at each feature. Each segment comes with the knot at its start.
    pub fn redrawn(&self, from: Knot, to: Knot) -> Vec<(Knot, Segment)> {
        let stops: Vec<[Knot; 1]> = self.between(from, to).into_iter().map(|knot| [knot]).collect();
        let is_node = |at: &usize| *at == 0 || at + 1 == stops.len() || stops[*at][0].feature != Feature::Plain;
        let nodes: Vec<usize> = (0..stops.len()).filter(is_node).collect();
        let mut pieces = Vec::new();
        nodes.windows(2).for_each(|pair| redraw([self], &stops[pair[0]..=pair[1]], &mut pieces));
        pieces.into_iter().map(|([knot], [segment])| (knot, segment)).collect()
    }
}

/// Redraws tracks side by side, from the first stop to the last, with as few segments as the tolerance allows.
pub fn redraw<const N: usize>(tracks: [&Track; N], stops: &[[Knot; N]], pieces: &mut Vec<([Knot; N], [Segment; N])>) {
    let (from, to) = (stops[0], stops[stops.len() - 1]);
    let fits: [_; N] = std::array::from_fn(|side| piece(tracks[side], &from[side], &to[side]));
    let lengths: [f64; N] = std::array::from_fn(|side| to[side].along - from[side].along);
    if (0..N).all(|side| fits[side].1 < tracks[side].tolerance) || lengths.iter().all(|length| *length < SHORTEST) {
        return pieces.push((from, fits.map(|fit| fit.0)));
    }
    let off_centre = |stop: &[Knot; N]| {
        let passed = (0..N).map(|side| stop[side].along - from[side].along).sum::<f64>() / lengths.iter().sum::<f64>();
        let extrema = stop.iter().filter(|knot| knot.feature == Feature::Extremum).count();
        (passed - 0.5).abs() - 0.2 * extrema as f64
    };
    // A stop at which one track has not moved on would make a piece that shrinks to nothing.
    let is_inside = |stop: &[Knot; N]| {
        (0..N).all(|side| {
            lengths[side] < 1e-6 || from[side].along < stop[side].along && stop[side].along < to[side].along
        })
    };
    let inner = (1..stops.len() - 1).filter(|at| is_inside(&stops[*at]));
    match inner.min_by(|a, b| off_centre(&stops[*a]).total_cmp(&off_centre(&stops[*b]))) {
        Some(at) => {
            redraw(tracks, &stops[..=at], pieces);
            redraw(tracks, &stops[at..], pieces);
        }
        None => {
            let middle = std::array::from_fn(|side| {
                if lengths[side] < 1e-6 { from[side] } else { tracks[side].at(from[side].along + lengths[side] / 2.0) }
            });
            redraw(tracks, &[from, middle], pieces);
            redraw(tracks, &[middle, to], pieces);
        }
    }
}

/// One segment between two knots, and how far it strays from the track.
fn piece(track: &Track, from: &Knot, to: &Knot) -> (Segment, f64) {
    let points: [Point; SAMPLES + 1] = std::array::from_fn(|step| match step {
        0 => from.point,
        SAMPLES => to.point,
        _ => track.point(from.along + (to.along - from.along) * step as f64 / SAMPLES as f64),
    });
    let chord = to.point - from.point;
    let astray = |point: &Point| match chord.length() < STRAIGHT {
        true => point.distance(from.point),
        false => unit(chord).cross(*point - from.point).abs(),
    };
    // A short arc hardly leaves its chord, but as a line it would put a kink at each end.
    let is_arc = chord.length() > STRAIGHT && from.leaving.dot(to.arriving) < 0.98;
    if !is_arc && points.iter().all(|point| astray(point) < STRAIGHT) {
        return (Segment::line(from.point, to.point), 0.0);
    }
    let (curve, error) = fit_cubic(&points, from.leaving, to.arriving);
    (Segment { curve, is_line: false }, error)
}
