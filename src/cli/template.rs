//! Output paths with placeholders, and the check that no two of them collide.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use fontblend::{Error, Format, Result};

use super::folders;
use super::job::Job;

const PLACEHOLDERS: [&str; 5] = ["{a}", "{b}", "{lambda}", "{method}", "{name}"];

/// The path of one job's font, whose `Family-Style` is `name`. Values are put in once, so that braces in a font's
/// file name stay text.
pub fn fill(template: &Path, job: &Job, name: &str) -> PathBuf {
    let values: [OsString; 5] =
        [job.stems[0].into(), job.stems[1].into(), job.lambda().into(), job.method.to_string().into(), name.into()];
    let (mut filled, mut rest) = (OsString::new(), template.as_os_str().as_encoded_bytes());
    let find = |text: &[u8], key: &str| text.windows(key.len()).position(|part| part == key.as_bytes());
    while let Some((at, which)) =
        PLACEHOLDERS.iter().zip(0..).filter_map(|(key, which)| Some((find(rest, key)?, which))).min()
    {
        filled.push(piece(&rest[..at]));
        // A font called "...ttf" must not lead out of the folder.
        filled.push(if values[which] == ".." { "__".as_ref() } else { values[which].as_os_str() });
        rest = &rest[at + PLACEHOLDERS[which].len()..];
    }
    filled.push(piece(rest));
    filled.into()
}

/// A piece of a path, which on Unix need not be UTF-8.
fn piece(bytes: &[u8]) -> OsString {
    #[cfg(unix)]
    return std::os::unix::ffi::OsStringExt::from_vec(bytes.into());
    #[cfg(not(unix))]
    return String::from_utf8_lossy(bytes).into_owned().into();
}

pub fn holds(template: &Path, placeholder: &str) -> bool {
    template.to_string_lossy().contains(placeholder)
}

fn has_placeholder(template: &Path) -> bool {
    PLACEHOLDERS.iter().any(|key| holds(template, key))
}

/// Whether the path is for a font that a browser can show, and not for its sources.
pub fn is_font_file(output: &Path) -> bool {
    matches!(Format::of(output), Ok(Format::Ttf | Format::Otf | Format::Woff2))
}

/// Where an output may be a folder, it is one unless its name seems meant for a font's.
fn is_folder(output: &Path) -> bool {
    let is_template =
        output.extension().is_some() && output.file_name().is_some_and(|name| has_placeholder(name.as_ref()));
    output.to_string_lossy().ends_with(std::path::is_separator)
        || Format::of(output).is_err() && (output.is_dir() || !(is_template || folders::has_font_extension(output)))
}

/// The outputs, with a `.ttf` of this stem in each that is a folder.
pub fn in_folders(outputs: &[PathBuf], stem: &str) -> Vec<PathBuf> {
    outputs.iter().map(|path| if is_folder(path) { path.join(format!("{stem}.ttf")) } else { path.clone() }).collect()
}

/// The folder that holds everything which an output can stand for.
pub fn fixed_folder(output: &Path) -> PathBuf {
    let folder = if is_folder(output) { output } else { output.parent().unwrap_or(output) };
    Path::new(".").join(folder.iter().take_while(|part| !has_placeholder(part.as_ref())).collect::<PathBuf>())
}

/// The parts of the path that leads from a page's folder to a file. Both are absolute.
pub fn relative(page: &Path, file: &Path) -> Vec<String> {
    let shared = page.iter().zip(file).take_while(|(a, b)| a == b).count();
    let up = page.iter().skip(shared + 1).map(|_| "..".to_string());
    up.chain(file.iter().skip(shared).map(|part| part.to_string_lossy().into())).collect()
}

/// Checks that each path names a format that can hold the font, and only placeholders that there are.
pub fn check(templates: &[PathBuf], variable: bool) -> Result<()> {
    templates.iter().try_for_each(|template| {
        Format::of(template)
            .and_then(|format| if variable { format.check_variable() } else { format.check_static() })?;
        check_placeholders(template)
    })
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
}
