//! The recipe of a blend, apart from its parents and λ.

use std::collections::{BTreeMap, BTreeSet};

use crate::design::Mix;
use crate::error::{Error, Result};
use crate::remark::Constructions;
use crate::setting::{choices, options};
use crate::source::{Corrections, LineMetrics};

choices! {
    /// How the in-between letters are drawn.
    Method {
        /// Diffusion with the parents' style vectors blended
        Condition = "condition",
        /// Diffusion with each parent's prediction blended
        Noise = "noise",
        /// Diffusion from the union of both letters, with no style
        Image = "image",
        /// FANnet's decoder on the blended style vector
        Fannet = "fannet",
        /// The aligner alone
        Sketch = "sketch",
        /// No model: the fast preview
        Geometric = "geometric",
    }
}

choices! {
    /// How drawings become curves.
    Outlines {
        /// The parents' own curves, fitted to the drawing
        Fitted = "fitted",
        /// The drawing's edge, traced
        Traced = "traced",
    }
}

// An entry here is also a flag, a key of recipes and a column of lists. Its type is a `setting::Value`.
options! {
    /// The family name; by default one is made up from the recipe.
    name: Option<String> = None, Design;
    /// The style name, such as "Bold Italic"; by default it is inferred from the parents.
    style: Option<String> = None, Design;
    /// Give traits shares of their own, such as weight=1,serifs=20%.
    /// The traits are weight, width, contrast, x-height, slant, serifs and spacing; the rest follow lambda.
    mix: Mix = Mix::default(), Design;
    /// How the letters are drawn.
    method: Method = Method::default(), Design;
    /// Blend only these characters: text, or ranges such as U+20-7E,U+20AC.
    /// The space is always there.
    chars: Option<BTreeSet<char>> = None, Design;
    /// Keep these scripts although only one parent covers them, such as Cyrillic,Greek.
    scripts: Option<String> = None, Design;
    /// Build these characters as the first font does.
    from_a: BTreeSet<char> = BTreeSet::new(), Fix;
    /// Build these characters as the second font does.
    from_b: BTreeSet<char> = BTreeSet::new(), Fix;
    /// Give the shapes of single characters shares of their own, such as g=1,ae=20%.
    /// They keep the font's weight and proportions.
    shares: BTreeMap<char, f64> = BTreeMap::new(), Fix;
    /// Draw single characters from seeds of their own, such as g=7.
    seeds: BTreeMap<char, u64> = BTreeMap::new(), Fix;
    /// A UFO whose glyphs replace the blend's.
    corrections: Option<Corrections> = None, Fix;
    /// Accept a parent that its vendor marks as restricted.
    allow_restricted: bool = false, Permission;
    /// The line spacing in ems, such as ascender=0.95,descender=-0.25; by default it lies between the parents'.
    line_spacing: Option<LineMetrics> = None, Expert;
    /// The parent whose constructions are taken where they differ, and any more characters to take from it: a, or b:gQ.
    /// [`Pair::constructions`](crate::Pair::constructions) gives those that a pair would choose.
    constructions: Option<Constructions> = None, Expert;
    /// How drawings become curves.
    outlines: Outlines = Outlines::default(), Expert;
    /// Chooses another drawing of the letters that diffusion redraws; 0 gives the likeliest.
    seed: u64 = 0, Expert;
    /// Denoising steps, from 1 to 1,000. The last only sharpens edges, so fitted outlines go without it.
    steps: u32 = 2, Expert;
    /// The classifier-free guidance scale, from 0 to 20; any but 1 doubles the denoiser's work.
    guidance: f32 = 1.0, Expert;
    /// Sample as the paper does: from pure noise in 16 steps, with guidance 3, and traced.
    /// This field only leaves out the aligner and the sketch; [`Options::published`] sets the rest.
    as_published: bool = false, Expert;
}

impl Options {
    /// The paper's recipe, as near as the embedded models come.
    pub fn published() -> Self {
        Self { as_published: true, outlines: Outlines::Traced, steps: 16, guidance: 3.0, ..Self::default() }
    }

    /// Whether diffusion redraws each glyph's draft.
    pub(crate) fn starts_from_drafts(&self) -> bool {
        !self.as_published && matches!(self.method, Method::Condition | Method::Noise | Method::Image)
    }

    /// Whether the given constructions name a character.
    pub(crate) fn takes_whole(&self, character: char) -> bool {
        self.constructions.as_ref().is_some_and(|given| given.whole.contains(&character))
    }

    /// Checks that the options can make a variable font.
    pub fn check_variable(&self) -> Result<()> {
        let problem = match self.outlines {
            Outlines::Traced => "traced outlines cannot make a variable font, since their points differ at each lambda",
            _ if self.corrections.is_some() => {
                "corrections cannot go into a variable font, since they are for one lambda"
            }
            Outlines::Fitted => return Ok(()),
        };
        Err(Error::Option(problem.into()))
    }

    /// Checks that every value is in its range.
    pub fn check(&self) -> Result<()> {
        let problem = if !(1..=1000).contains(&self.steps) {
            format!("the steps must be from 1 to 1000, not {}", self.steps)
        } else if !(0.0..=20.0).contains(&self.guidance) {
            format!("the guidance must be from 0 to 20, not {}", self.guidance)
        } else if self.as_published && matches!(self.method, Method::Sketch | Method::Geometric) {
            format!("{} is not one of the paper's methods, so it cannot be sampled as published", self.method)
        } else if let Some(both) = self.from_a.intersection(&self.from_b).next() {
            format!("{both:?} cannot come from both parents")
        } else if let Some(name) = [&self.name, &self.style].into_iter().flatten().find(|name| !is_name(name)) {
            format!("{name:?} cannot be a name: it needs a letter or a digit, and no control character or noncharacter")
        } else {
            return Ok(());
        };
        Err(Error::Option(problem))
    }
}

fn is_name(name: &str) -> bool {
    // XML, and so a UFO, cannot hold the two noncharacters.
    let is_banned = |c: char| c.is_control() || matches!(c, '\u{FFFE}' | '\u{FFFF}');
    name.chars().any(char::is_alphanumeric) && !name.chars().any(is_banned)
}
