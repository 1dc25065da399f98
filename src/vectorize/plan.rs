//! Chooses a glyph's node structure once for a pair, so that λ moves only coordinates.

use super::candidate::Candidate;
use super::prune::pruned;
use super::restyle::restyled;
use super::template::Template;
use super::track::Track;
use super::{Draft, Setting, cuts};
use crate::draw::{Drawing, Flow};
use crate::frame::Frame;
use crate::geometry::Outline;
use crate::source::Font;

/// From this badness on, the parents build the letter differently.
const DIFFERENT: f64 = 1.2;
/// The same where they do so however well they match.
const NEVER: f64 = f64::NEG_INFINITY;
/// The same for a letter that is known to have two constructions, with more evidence of that and without.
const RIVAL: (f64, f64) = (0.42, 0.62);
/// The letters that have a one-storey and a two-storey form.
const STOREYED: &str = "agаªæ";
/// The letters whose middle strokes may cross, which matches well except for the two loose ends.
const CROSSED: &str = "Ww";
/// A letter that is taller than its small capital by this share of the x-height has an ascender or a descender.
const EXTENDER: f64 = 0.15;
/// The letters within the x-height that are built unlike their capitals, and the badness up to which a font of capitals
/// turns out to have the lowercase form.
const TWO_CASED: &str = "aemnr";
const SAME: f64 = 0.2;
/// The badness that a cut adds, since the parents are known to differ there.
const CUT: f64 = 0.3;
/// From this badness on, the drawing has its full say.
const UNLIKE: f64 = 0.5;
/// From this badness on, the critic is asked; and from this product of badness and flaw on, the match is given up.
const SUSPECT: f64 = 0.3;
const FLAWED: f64 = 0.078;
/// From this badness on, a glyph is worth a look.
const DOUBTFUL: f64 = 0.7;

/// How two fonts differ throughout.
#[derive(Clone, Copy)]
pub struct Kinship {
    /// False where gaps are one parent's style, as in a stencil, and all must be kept or none.
    pub(super) may_cut: bool,
    /// The x-heights, if one parent has capitals, small or not, where the other has lowercase.
    pub(super) unlike_cases: Option<[f64; 2]>,
    /// How many times as thick the first parent's thin strokes are.
    pub(super) bolder: f64,
}

impl Kinship {
    pub fn new([a, b]: [&Font; 2]) -> Self {
        let alike = a
            .letters()
            .iter()
            .filter_map(|(letter, own)| Some(b.letters().get(letter)?.outline.topology() == own.outline.topology()));
        let may_cut = alike.map(|alike| if alike { 1 } else { -1 }).sum::<i32>() > 0;
        let thin = |font: &Font| font.measures.bar.min(font.measures.stem).max(1.0);
        Self {
            may_cut,
            bolder: thin(a) / thin(b),
            unlike_cases: (a.measures.has_ascenders() != b.measures.has_ascenders())
                .then(|| [a, b].map(|font| font.measures.x_height - font.measures.baseline)),
        }
    }
}

/// The badness from which the parents count as building a letter differently. It falls with other evidence of that.
fn tolerance(parents: &[Outline; 2], character: Option<char>, kinship: Kinship, has_lone_limb: bool) -> f64 {
    let is_among = |letters: &str| character.is_some_and(|c| letters.contains(c));
    if let Some(x_heights) = kinship.unlike_cases.filter(|_| character.is_some_and(char::is_lowercase)) {
        let [a, b] = [0, 1].map(|side| parents[side].bounds().height() / x_heights[side]);
        return match (a - b).abs() > EXTENDER {
            true => NEVER,
            false if is_among(TWO_CASED) => SAME,
            false => RIVAL.0,
        };
    }
    match has_lone_limb {
        true if is_among(CROSSED) => NEVER,
        true if is_among(STOREYED) => RIVAL.0,
        false if is_among(STOREYED) => RIVAL.1 + if parents[0].topology() == parents[1].topology() { 0.0 } else { CUT },
        _ => DIFFERENT,
    }
}

pub enum GlyphPlan {
    /// Both parents' contours, matched.
    Matched(Candidate),
    /// Whichever parent leads at λ, whole.
    Either,
    /// One parent at every λ: by the user's choice, or because it is the only one to draw the glyph.
    Chosen { side: usize, is_only: bool },
}

impl GlyphPlan {
    pub fn new(parents: &[Outline; 2], character: Option<char>, kinship: Kinship, frame: &Frame, flow: &Flow) -> Self {
        let still = Flow::default();
        let flows = if flow.is_zero() { &[flow][..] } else { &[&still, flow][..] };
        let is_cut = parents[0].topology() != parents[1].topology();
        let candidates = if !is_cut {
            Candidate::all(parents, frame, flows, kinship.bolder)
        } else {
            let cut = kinship.may_cut.then(|| cuts::paired(parents, frame)).flatten();
            let candidates = cut.iter().flat_map(|parents| Candidate::all(parents, frame, flows, kinship.bolder));
            candidates.map(|candidate| Candidate { badness: candidate.badness + CUT, ..candidate }).collect()
        };
        let best = candidates.into_iter().min_by(|a, b| a.badness.total_cmp(&b.badness));

        best.filter(|best| best.badness < tolerance(parents, character, kinship, best.has_lone_limb))
            .map_or(Self::Either, Self::Matched)
    }

    /// The half-way blend and the flaw that it may have, if the match was strained enough to need a second opinion.
    pub fn suspect(&self) -> Option<(Outline, f64)> {
        let Self::Matched(Candidate { template, badness, .. }) = self else { return None };
        (*badness > SUSPECT).then(|| (template.at(0.5), FLAWED / badness))
    }

    /// An outline with the draft's nodes, without the flaws that matching left and the drawing mended.
    pub fn pruned(&self, outline: Outline, drawing: Option<&Drawing>, setting: &Setting) -> Outline {
        match self {
            Self::Matched(Candidate { template, .. }) => pruned(outline, template, drawing, setting),
            _ => outline,
        }
    }

    /// Whether the glyph is that parent's own outline at the parent's end.
    pub fn meets(&self, side: usize) -> bool {
        !matches!(self, Self::Chosen { side: chosen, .. } if *chosen != side)
    }

    /// Whether the glyph changes construction with the lead.
    pub fn switches(&self) -> bool {
        matches!(self, Self::Either)
    }

    pub fn is_doubtful(&self) -> bool {
        match self {
            Self::Matched(candidate) => candidate.badness > DOUBTFUL,
            Self::Either => true,
            Self::Chosen { .. } => false,
        }
    }

    /// The template at the setting's λ, before any drawing. Its nodes are the same at every λ, for one `lead`.
    pub fn draft(&self, setting: &Setting, lead: usize) -> Draft {
        let whole = |side: usize, is_only: bool| {
            let template = Template::alone(&Track::all(&setting.parents[side], &setting.frame));
            let (own, smooth) = (template.at(0.0), template.smooth);
            let is_own_end = setting.share == [1.0, 0.0][side];
            Draft {
                outline: if is_own_end { own } else { restyled(&own, &smooth, side, is_only, setting) },
                smooth,
                certainty: 0.0,
            }
        };
        match self {
            Self::Matched(Candidate { template, badness, .. }) => Draft {
                outline: template.at(setting.share),
                smooth: template.smooth.clone(),
                certainty: (1.0 - badness / UNLIKE).max(0.0),
            },
            Self::Either => whole(lead, false),
            Self::Chosen { side, is_only } => whole(*side, *is_only),
        }
    }
}
