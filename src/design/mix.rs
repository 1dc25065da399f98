//! Shares of their own for single traits.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::setting::read_share;

/// The shares that λ and each trait may have. Beyond 0 and 1, a blend goes on past a parent.
pub const SHARES: RangeInclusive<f64> = -0.5..=1.5;

/// Something that a blend can take from its parents in a share other than λ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trait {
    /// The thickness of the stems.
    Weight,
    /// The width of the letters.
    Width,
    /// The thickness of the level strokes against the stems'.
    Contrast,
    /// The height of the lowercase.
    XHeight,
    /// The lean of the stems.
    Slant,
    /// The size of the serifs.
    Serifs,
    /// The white space beside the letters.
    Spacing,
}

impl Trait {
    /// Every trait.
    pub const ALL: [Self; 7] =
        [Self::Weight, Self::Width, Self::Contrast, Self::XHeight, Self::Slant, Self::Serifs, Self::Spacing];

    /// Its name in a written mix.
    pub fn name(self) -> &'static str {
        ["weight", "width", "contrast", "x-height", "slant", "serifs", "spacing"][self as usize]
    }
}

impl Display for Trait {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Trait {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|known| known.name().eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
            Error::Option(format!(
                "{:?} is not a trait: they are {}",
                name.trim(),
                Self::ALL.map(Self::name).join(", ")
            ))
        })
    }
}

/// The first parent's share of some traits. The others follow λ.
///
/// ```
/// use fontblend::{Mix, Trait};
///
/// let mix: Mix = "weight=1,serifs=20%".parse()?;
/// assert_eq!((mix.get(Trait::Serifs), mix.get(Trait::Width)), (Some(0.2), None));
/// assert_eq!(mix.to_string(), "weight=1,serifs=0.2");
/// # Ok::<(), fontblend::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mix(BTreeMap<Trait, f64>);

impl Mix {
    /// Gives a trait a share from -0.5 to 1.5.
    pub fn set(&mut self, which: Trait, share: f64) -> Result<()> {
        if !SHARES.contains(&share) {
            return Err(Error::Option(format!(
                "{which} must be from {} to {}, not {share}",
                SHARES.start(),
                SHARES.end()
            )));
        }
        self.0.insert(which, share);
        Ok(())
    }

    /// The trait's own share, if it has one.
    pub fn get(&self, which: Trait) -> Option<f64> {
        self.0.get(&which).copied()
    }

    /// The traits that have shares of their own.
    pub fn iter(&self) -> impl Iterator<Item = (Trait, f64)> {
        self.0.iter().map(|(which, share)| (*which, *share))
    }

    /// Whether every trait follows λ.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Display for Mix {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.iter().map(|(which, share)| format!("{which}={share}")).collect::<Vec<_>>().join(","))
    }
}

impl FromStr for Mix {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut mix = Self::default();
        for item in text.split(',').map(str::trim).filter(|item| !item.is_empty()) {
            let malformed =
                || Error::Option(format!("{item:?} should be a trait and its share, such as weight=0.8 or serifs=20%"));
            let (name, share) = item.split_once('=').ok_or_else(malformed)?;
            let which: Trait = name.parse()?;
            if mix.get(which).is_some() {
                return Err(Error::Option(format!("{which} is given two shares")));
            }
            mix.set(which, read_share(share).map_err(|problem| Error::Option(format!("{which}: {problem}")))?)?;
        }
        Ok(mix)
    }
}
