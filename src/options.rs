//! The recipe of a blend, apart from its parents and λ.

use std::collections::BTreeSet;

use clap::ValueEnum;

use crate::error::{Error, Result};

/// How the in-between letters are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Method {
    /// Diffusion with the parents' style vectors blended
    #[default]
    Condition,
    /// Diffusion with each parent's prediction blended
    Noise,
    /// Diffusion from the union of both letters, with no style
    Image,
    /// FANnet's decoder on the blended style vector
    Fannet,
    /// The aligner alone
    Sketch,
    /// No model: the fast preview
    Geometric,
}

impl std::fmt::Display for Method {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// How drawings become curves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Outlines {
    /// The parents' own curves, fitted to the drawing
    #[default]
    Fitted,
    /// The drawing's edge, traced
    Traced,
}

/// Everything that shapes a blend except its parents and λ. Start from [`Options::default`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// How the letters are drawn.
    pub method: Method,
    /// How drawings become curves.
    pub outlines: Outlines,
    /// Chooses the noise from which diffusion starts.
    pub seed: u64,
    /// Denoising steps, from 1 to 1,000.
    pub steps: u32,
    /// The classifier-free guidance scale, from 0 to 20; at 1 it costs no second pass.
    pub guidance: f32,
    /// Sample as the paper does: with no aligner and no sketch, from pure noise or from the noised union of the
    /// parents. [`Options::published`] sets the rest of its recipe too.
    pub as_published: bool,
    /// The characters to blend, or all that both parents draw. The space is always there.
    pub chars: Option<BTreeSet<char>>,
    /// Characters that take the first parent's construction.
    pub from_a: BTreeSet<char>,
    /// Characters that take the second parent's construction.
    pub from_b: BTreeSet<char>,
    /// The family name; by default one is made up from the recipe.
    pub name: Option<String>,
    /// The style name; by default it is inferred from the parents.
    pub style: Option<String>,
    /// Accept a parent whose vendor restricts embedding.
    pub allow_restricted: bool,
    /// Keep the models' images in the blend.
    pub keep_drawings: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            method: Method::default(),
            outlines: Outlines::default(),
            seed: 0,
            steps: 3,
            guidance: 1.0,
            as_published: false,
            chars: None,
            from_a: BTreeSet::new(),
            from_b: BTreeSet::new(),
            name: None,
            style: None,
            allow_restricted: false,
            keep_drawings: false,
        }
    }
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

    /// Checks that the options can make a variable font.
    pub fn check_variable(&self) -> Result<()> {
        match self.outlines {
            Outlines::Fitted => Ok(()),
            Outlines::Traced => Err(Error::Option(
                "traced outlines cannot make a variable font, since their points differ at each lambda".into(),
            )),
        }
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
            format!("{name:?} cannot be a name: it needs a letter or a digit, and no control character")
        } else {
            return Ok(());
        };
        Err(Error::Option(problem))
    }
}

fn is_name(name: &str) -> bool {
    name.chars().any(char::is_alphanumeric) && !name.chars().any(char::is_control)
}
