//! Output paths with placeholders, and the check that no two of them collide.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use fontblend::{Destination, Error, Format, Method, Result};

const PLACEHOLDERS: [&str; 5] = ["{a}", "{b}", "{lambda}", "{method}", "{name}"];

/// What the placeholders stand for.
pub struct Fields<'a> {
    pub parents: [&'a Path; 2],
    pub share: Option<f64>,
    pub method: Method,
    pub name: &'a str,
}

impl Fields<'_> {
    /// Values are put in once, so that braces in a font's file name stay text.
    pub fn fill(&self, template: &Path) -> PathBuf {
        let Some(mut rest) = template.to_str() else { return template.into() };
        let stem = |path: &Path| path.file_stem().unwrap_or_default().to_owned();
        let share = self.share.map_or("variable".into(), |share| share.to_string());
        let values = [
            stem(self.parents[0]),
            stem(self.parents[1]),
            share.into(),
            self.method.to_string().into(),
            self.name.into(),
        ];
        let mut filled = OsString::new();
        while let Some((at, which)) =
            PLACEHOLDERS.iter().zip(0..).filter_map(|(key, which)| Some((rest.find(key)?, which))).min()
        {
            filled.push(&rest[..at]);
            // A font called "...ttf" must not lead out of the folder.
            filled.push(if values[which] == ".." { "__".as_ref() } else { values[which].as_os_str() });
            rest = &rest[at + PLACEHOLDERS[which].len()..];
        }
        filled.push(rest);
        filled.into()
    }
}

pub fn has_placeholder(template: &Path) -> bool {
    PLACEHOLDERS.iter().any(|key| template.to_string_lossy().contains(key))
}

/// Checks that a path names a format that can hold the font.
pub fn check_format(template: &Path, variable: bool) -> Result<()> {
    Format::of(template).and_then(|format| if variable { format.check_variable() } else { Ok(()) })
}

pub fn create_folder(folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder).map_err(|error| Error::Write { path: folder.into(), problem: error.to_string() })
}

/// Refuses a misspelt placeholder, which in a loop would send every output to one file.
pub fn check_placeholders(template: &Path) -> Result<()> {
    let text = template.to_string_lossy();
    let words = text.split('{').skip(1).filter_map(|rest| rest.split_once('}')).map(|(word, _)| word);
    let mut words = words.filter(|word| !word.is_empty() && word.chars().all(|c| c.is_ascii_alphabetic()));
    match words.find(|word| !PLACEHOLDERS.contains(&format!("{{{word}}}").as_str())) {
        Some(word) => Err(Error::Option(format!("{{{word}}} is not one of {}", PLACEHOLDERS.join(", ")))),
        None => Ok(()),
    }
}

/// The paths that a run will write, each with what it is for.
#[derive(Default)]
pub struct Claims(HashMap<String, String>);

impl Claims {
    /// Refuses a path that was claimed before. Case is ignored, as macOS and Windows ignore it.
    pub fn add(&mut self, path: &Path, purpose: impl Display) -> Result<()> {
        let key = std::path::absolute(path).unwrap_or(path.into()).to_string_lossy().to_lowercase();
        let Some(first) = self.0.insert(key, purpose.to_string()) else { return Ok(()) };
        let advice = "give -o a placeholder that tells them apart, such as {lambda} or {method}, or leave one out";
        Err(Error::Option(format!(
            "{} would be written twice, for {first} and for {purpose}; {advice}",
            path.display()
        )))
    }

    /// The same by where the paths really lead, for destinations that have been checked.
    pub fn check<'a>(destinations: impl IntoIterator<Item = &'a Destination>) -> Result<()> {
        let mut claims = Self::default();
        destinations
            .into_iter()
            .try_for_each(|destination| claims.add(destination.resolved(), destination.path().display()))
    }
}
