//! The pairs of a batch. Those of folders are made as they are needed, since there may be millions.

use std::collections::HashSet;
use std::path::PathBuf;

use fontblend::Result;

use super::args::{BatchArgs, Common};
use super::folders::{parents_in, unreadable};
use super::list::{self, Row};

pub enum Pairs {
    Listed(Vec<Row>),
    Within(Vec<PathBuf>),
    Crossed([Vec<PathBuf>; 2]),
}

impl Pairs {
    pub fn new(args: &BatchArgs) -> Result<Self> {
        let fonts = |source: &PathBuf| parents_in(source, &args.output);
        let pairs = match &args.sources[..] {
            [list] if !list.is_dir() => Self::Listed(list::read(list, &args.common)?),
            [first, second] => Self::Crossed([fonts(first)?, fonts(second)?]),
            folder => Self::Within(fonts(&folder[0])?),
        };
        match pairs.count() {
            0 => Err(unreadable(
                &args.sources[0],
                "it holds no pair of fonts, apart from any blends in the output folder",
            )),
            _ => Ok(pairs),
        }
    }

    pub fn count(&self) -> usize {
        match self {
            Self::Listed(rows) => rows.len(),
            Self::Within(fonts) => fonts.len() * fonts.len().saturating_sub(1) / 2,
            Self::Crossed([firsts, seconds]) => {
                firsts.len() * seconds.len()
                    - HashSet::<_>::from_iter(firsts).intersection(&HashSet::from_iter(seconds)).count()
            }
        }
    }

    /// Every parent, at least once.
    pub fn fonts(&self) -> Vec<&PathBuf> {
        match self {
            Self::Listed(rows) => rows.iter().flat_map(|row| &row.parents).collect(),
            Self::Within(fonts) => fonts.iter().collect(),
            Self::Crossed(sides) => sides.iter().flatten().collect(),
        }
    }

    /// The parents, and the files that options name.
    pub fn inputs(&self, common: &Common) -> Vec<PathBuf> {
        let rows = if let Self::Listed(rows) = self { &rows[..] } else { &[] };
        let named = rows.iter().chain([&Row::default()]).map(|row| common.with(row)).collect::<Vec<_>>();
        named.iter().flat_map(Common::inputs).map(Into::into).chain(self.fonts().into_iter().cloned()).collect()
    }

    pub fn rows(&self) -> Box<dyn Iterator<Item = Row> + Send + '_> {
        fn with<'a>(a: &'a PathBuf, others: &'a [PathBuf]) -> impl Iterator<Item = Row> {
            others.iter().filter(move |b| a != *b).map(|b| Row { parents: [a.clone(), b.clone()], ..Row::default() })
        }
        match self {
            Self::Listed(rows) => Box::new(rows.iter().cloned()),
            Self::Within(fonts) => Box::new(fonts.iter().zip(1..).flat_map(|(a, next)| with(a, &fonts[next..]))),
            Self::Crossed([firsts, seconds]) => Box::new(firsts.iter().flat_map(|a| with(a, seconds))),
        }
    }
}
