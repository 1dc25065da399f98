//! Blends any two fonts into a new one.
//!
//! Each letter is rasterized, interpolated by diffusion models, and given curves that come from
//! the parents' own outlines. Throughout, λ is the share of the first font.
//!
//! ```
//! use fontblend::{Blender, Device, Font, Format, Options, Pair};
//!
//! let (a, b) = (Font::open("fonts/Lato-Regular.ttf")?, Font::open("fonts/EBGaramond12-Regular.otf")?);
//! let blender = Blender::new(Device::Auto)?;
//! let mut options = Options::default();
//! options.chars = Some("Hello".chars().collect());
//! let blend = Pair::new(&blender, &a, &b, options)?.blend(0.4)?;
//! assert!(blend.encode(Format::Otf)?.starts_with(b"OTTO"));
//! # Ok::<(), fontblend::Error>(())
//! ```

mod anatomy;
mod blend;
mod blender;
mod build;
mod corpus;
mod correspond;
mod design;
mod draw;
mod engine;
mod error;
mod family;
mod geometry;
mod options;
mod output;
mod pair;
mod pipeline;
mod recipe;
mod remark;
mod repertoire;
mod setting;
mod source;
mod typeface;

pub use blend::Blend;
pub use blender::Blender;
pub use design::{Mix, SHARES, Trait};
pub use draw::ALPHABET;
pub use engine::{Backend, Device};
pub use error::{Error, Result};
pub use family::Pairing;
pub use options::{Method, Options, Outlines};
pub use output::{Destination, Format, Stamp, stylesheet};
pub use pair::{Pair, Progress};
pub use recipe::{Parent, Recipe};
pub use remark::{Constructions, Remark};
pub use repertoire::LeftOut;
pub use setting::{Kind, Role, Setting, Settings, Value, read_share, tidy_share};
pub use source::{Axes, Corrections, Font, Instance, LineMetrics};
pub use typeface::Corrected;

/// Specimens and web pages that show blends.
pub mod proof {
    pub use crate::output::proof::*;
}
