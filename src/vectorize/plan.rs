//! Chooses a glyph's node structure once for a pair, so that λ moves only coordinates.

use kurbo::Point;

use super::matching::{self, Mark};
use super::restyle::restyled;
use super::strokes::probes;
use super::template::Template;
use super::track::{Track, is_smooth, tidied};
use super::{Setting, fit};
use crate::draw::Flow;
use crate::frame::Frame;
use crate::geometry::{Contour, Outline, Polygons};

/// The most that knots lie apart, in pixels.
const KNOT_SPACING: f64 = 6.0;
/// Matching takes the product of the knots; beyond this both parents are textures, and one is taken whole.
const MAX_CELLS: usize = 300_000;
/// From this badness on, the parents build the letter differently.
const DIFFERENT: f64 = 1.0;
/// From this badness on, a glyph is worth a look.
const DOUBTFUL: f64 = 0.7;

pub enum GlyphPlan {
    /// Both parents' contours, matched.
    Matched { template: Template, badness: f64 },
    /// Whichever parent leads at λ, whole.
    Either,
    /// One parent at every λ: by the user's choice, or because it is the only one to draw the glyph.
    Chosen { side: usize, is_only: bool },
}

impl GlyphPlan {
    pub fn new(parents: &[Outline; 2], frame: &Frame, flow: &Flow) -> Self {
        let still = Flow::default();
        let flows = if flow.is_zero() { &[flow][..] } else { &[&still, flow][..] };
        let candidates = flows.iter().filter_map(|flow| matched(parents, frame, flow));
        let best = candidates.min_by(|a, b| a.1.total_cmp(&b.1));
        if std::env::var_os("DBG").is_some() { eprintln!("B {:.2}", best.as_ref().map_or(9.0, |b| b.1)); }
        match best {
            Some((template, badness)) if badness < tune("DIFFERENT", DIFFERENT) => Self::Matched { template, badness },
            _ => Self::Either,
        }
    }

    /// Whether the glyph changes construction with the lead.
    pub fn switches(&self) -> bool {
        matches!(self, Self::Either)
    }

    pub fn is_doubtful(&self) -> bool {
        match self {
            Self::Matched { badness, .. } => *badness > DOUBTFUL,
            Self::Either => true,
            Self::Chosen { .. } => false,
        }
    }

    /// The upright outline at the setting's λ. Its nodes are the same at every λ, for one `lead`.
    pub fn outline(&self, setting: &Setting, lead: usize) -> Outline {
        let whole = |side: usize, is_only: bool| {
            let own = Outline { contours: setting.parents[side].contours.iter().map(tidied).collect() };
            let smooth: Vec<_> = own.contours.iter().map(smooth_nodes).collect();
            let is_own_end = setting.share == [1.0, 0.0][side];
            (if is_own_end { own } else { restyled(&own, &smooth, side, is_only, setting) }, smooth)
        };
        let (outline, smooth) = match self {
            Self::Matched { template, .. } => (template.at(setting.share), template.smooth.clone()),
            Self::Either => whole(lead, false),
            Self::Chosen { side, is_only } => whole(*side, *is_only),
        };
        match setting.drawing {
            Some(drawing) => fit::to_drawing(&outline, &smooth, drawing, setting),
            None => outline,
        }
    }
}

pub fn tune(name: &str, default: f64) -> f64 { std::env::var(name).map_or(default, |v| v.parse().unwrap()) }

fn smooth_nodes(contour: &Contour) -> Vec<bool> {
    let before = contour.segments.iter().cycle().skip(contour.segments.len() - 1);
    before.zip(&contour.segments).map(|(before, after)| is_smooth(before, after)).collect()
}

/// The template of both parents and its badness, if their contours pair up.
fn matched(parents: &[Outline; 2], frame: &Frame, flow: &Flow) -> Option<(Template, f64)> {
    if parents[0].topology() != parents[1].topology() {
        return None;
    }
    let tracks = parents.each_ref().map(|outline| outline.contours.iter().map(|c| Track::new(c, KNOT_SPACING * frame.pixel())).collect::<Vec<_>>());
    if tracks.iter().map(|tracks| tracks.iter().map(|track| track.knots.len()).sum::<usize>()).product::<usize>() > MAX_CELLS {
        return None;
    }
    let marks = |side: usize, contour: usize| -> Vec<Mark> {
        let share = [1.0, 0.0][side];
        matching::marks(&tracks[side][contour], frame.to_field(share), |point: Point| flow.halfway(point, share))
    };
    let (mut template, mut cost) = (Template::default(), 0.0);
    for (i, j) in paired(&frame.place(parents)) {
        let found = matching::find(&marks(0, i), &marks(1, j))?;
        template.push([&tracks[0][i], &tracks[1][j]], &found.path);
        cost += found.cost;
    }
    let middle = template.at(0.5);
    let strain = cost / ((parents[0].length() + parents[1].length()) / frame.pixel());
    let distortion = distortion(&template, &middle, frame);
    let tangled = Polygons::new(&middle).crosses();
    if std::env::var_os("DBG").is_some() { eprintln!("  strain {strain:.2} dist {distortion:.3} {tangled}"); }
    Some((template, strain * tune("WS", 0.5) + distortion * tune("WD", 3.0) + if tangled { 0.5 } else { 0.0 }))
}

/// Each contour of the first outline with the nearest free one of its kind in the second.
fn paired([a, b]: &[Outline; 2]) -> Vec<(usize, usize)> {
    let describe = |outline: &Outline| outline.contours.iter().map(|c| (c.bounds(), c.area() > 0.0)).collect::<Vec<_>>();
    let (a, b) = (describe(a), describe(b));
    let mut options = Vec::new();
    for ((i, p), (j, q)) in a.iter().enumerate().flat_map(|p| b.iter().enumerate().map(move |q| (p, q))).filter(|(p, q)| p.1.1 == q.1.1) {
        options.push((p.0.center().distance(q.0.center()) + (p.0.size() - q.0.size()).to_vec2().length(), i, j));
    }
    options.sort_by(|x, y| x.0.total_cmp(&y.0));
    let (mut pairs, mut taken) = (Vec::new(), vec![[false; 2]; a.len()]);
    for (_, i, j) in options {
        if !taken[i][0] && !taken[j][1] {
            (taken[i][0], taken[j][1]) = (true, true);
            pairs.push((i, j));
        }
    }
    pairs.sort_unstable();
    pairs
}

/// How far the blend's strokes are from being strokes of both parents.
///
/// Two points that face each other across a stroke of one parent should do so in the other too.
/// Where the match tears them apart, the blend has a swelling or a pinch.
fn distortion(template: &Template, middle: &Outline, frame: &Frame) -> f64 {
    let weights = template.ends.each_ref().map(Outline::weight);
    let (mut sum, mut length) = (0.0, 0.0);
    for (side, end) in template.ends.iter().enumerate() {
        for probe in probes(end, 2.0 * frame.pixel()).iter().filter(|probe| probe.depth < 2.5 * weights[side]) {
            let Some(facing) = probe.facing else { continue };
            let across = probe.spot.on(middle) - facing.on(middle);
            let normal = -middle.contours[probe.spot.contour].segments[probe.spot.segment].tangent(probe.spot.t).turn_90();
            let other = 2.0 * across.dot(normal) - probe.depth;
            let excess = (-other).max(other - 2.2 * weights[1 - side]).max(0.0);
            sum += probe.length * (excess / (weights[0] + weights[1])).min(1.0);
            length += probe.length;
        }
    }
    sum / f64::max(length, 1.0)
}
