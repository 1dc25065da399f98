//! Output paths with placeholders, and the check that no two of them collide.

use std::collections::HashSet;
use std::ffi::OsString;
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

/// The paths that a run will write.
#[derive(Default)]
pub struct Claims(HashSet<String>);

impl Claims {
    /// Refuses a path that was claimed before. Case is ignored, as macOS and Windows ignore it.
    pub fn add(&mut self, path: &Path) -> Result<()> {
        if self.0.insert(std::path::absolute(path).unwrap_or(path.into()).to_string_lossy().to_lowercase()) {
            return Ok(());
        }
        let advice = "tell the outputs apart with {a}, {b}, {lambda}, {method} or {name} in -o";
        Err(Error::Option(format!("{} would be written twice; {advice}", path.display())))
    }

    /// The same by where the paths really lead, for destinations that have been checked.
    pub fn check<'a>(destinations: impl IntoIterator<Item = &'a Destination>) -> Result<()> {
        let mut claims = Self::default();
        destinations.into_iter().try_for_each(|destination| claims.add(destination.resolved()))
    }
}
