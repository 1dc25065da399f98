//! Finds the fonts in folders, and short names that tell them apart.

use std::collections::{BTreeSet, HashMap};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use fontblend::{Error, Result, Stamp};
use unicode_normalization::UnicodeNormalization;

use super::template;

const FONT_EXTENSIONS: [&str; 7] = ["ttf", "otf", "ttc", "otc", "woff", "woff2", "ufo"];

pub fn unreadable(path: &Path, problem: impl ToString) -> Error {
    Error::Read { path: path.into(), source: std::io::Error::other(problem.to_string()) }
}

/// A file in UTF-8, or in UTF-16 with a byte-order mark.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = std::fs::read(path).map_err(|error| unreadable(path, error))?;
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into()),
        _ => Err(unreadable(path, "it is not UTF-8 text; save it as UTF-8, or from a spreadsheet as \"CSV UTF-8\"")),
    }
}

/// A path that a list or a recipe names starts from its folder if the file is there, and otherwise from the current one.
pub fn locate(document: &Path, path: &str) -> PathBuf {
    // macOS spells accented file names in parts, and most other programs whole.
    let spellings = [path.to_string(), path.nfc().collect(), path.nfd().collect()];
    let places = spellings.iter().flat_map(|path| [document.with_file_name("").join(path), path.into()]);
    places.into_iter().find(|place| place.exists()).unwrap_or_else(|| path.into())
}

pub fn has_font_extension(path: &Path) -> bool {
    path.extension().is_some_and(|found| FONT_EXTENSIONS.iter().any(|known| found.eq_ignore_ascii_case(known)))
}

/// Whether a path is one font's, and not a folder of them.
pub fn is_font(path: &Path) -> bool {
    path.is_file() || has_font_extension(path) && path.join("metainfo.plist").exists()
}

/// The fonts in a folder and those below it, without hidden files such as macOS's sidecars. A font stands for itself.
pub fn fonts_in(source: &Path) -> Result<Vec<PathBuf>> {
    if is_font(source) {
        return Ok(vec![source.into()]);
    }
    let mut fonts = Vec::new();
    for entry in std::fs::read_dir(source).map_err(|error| unreadable(source, error))? {
        let entry = entry.map_err(|error| unreadable(source, error))?;
        let path = entry.path();
        if entry.file_name().as_encoded_bytes().starts_with(b".") {
            continue;
        } else if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            fonts.extend(fonts_in(&path)?);
        } else if has_font_extension(&path) {
            fonts.push(path);
        }
    }
    fonts.sort();
    Ok(fonts)
}

/// The same, without the blends that an earlier run wrote among them, to these `outputs`.
pub fn parents_in(source: &Path, outputs: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let folders: Vec<_> = outputs.iter().flat_map(|output| template::fixed_folder(output).canonicalize()).collect();
    let is_output = |font: &Path| {
        font.canonicalize().is_ok_and(|font| folders.iter().any(|folder| font.starts_with(folder)))
            && Stamp::read(font).is_some()
    };
    Ok(fonts_in(source)?.into_iter().filter(|font| font == source || !is_output(font)).collect())
}

/// What `{a}` and `{b}` stand for: a font's stem, and as much more of its path as tells it from the others.
pub struct Stems(HashMap<PathBuf, OsString>);

impl Stems {
    pub fn new<'a>(fonts: impl IntoIterator<Item = &'a PathBuf>) -> Self {
        let mut groups: HashMap<_, Vec<_>> = HashMap::new();
        for font in BTreeSet::from_iter(fonts) {
            // The file itself may be a link, whose name is the one that the user knows.
            let folder = Path::new(".").join(font).with_file_name("").canonicalize();
            let real =
                folder.ok().filter(|_| font.exists()).map(|folder| folder.join(font.file_name().unwrap_or_default()));
            groups
                .entry(stem(font).to_string_lossy().to_lowercase())
                .or_default()
                .extend(real.map(|real| (font, real)));
        }
        let mut stems = HashMap::new();
        for group in groups.values() {
            for (font, real) in group {
                let others = || group.iter().map(|other| &other.1).filter(|other| *other != real);
                let shared = others().map(|other| other.iter().zip(real).take_while(|(a, b)| a == b).count()).min();
                let Some((shared, folder)) = shared.zip(real.parent()) else { continue };
                let extension = real.extension().filter(|_| others().any(|other| other.parent() == Some(folder)));
                let parts: Vec<&OsStr> = folder.iter().skip(shared).chain([stem(font)]).chain(extension).collect();
                stems.insert((*font).clone(), parts.join("-".as_ref()));
            }
        }
        Self(stems)
    }

    pub fn of<'a>(&'a self, font: &'a Path) -> &'a OsStr {
        self.0.get(font).map_or(stem(font), OsString::as_os_str)
    }
}

pub fn stem(font: &Path) -> &OsStr {
    font.file_stem().unwrap_or_default()
}
