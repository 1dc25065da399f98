//! The pairs of a batch: the rows of a CSV file as spreadsheets save it, or folders crossed.

use std::path::{Path, PathBuf};

use fontblend::{Error, Result};

const FONT_EXTENSIONS: [&str; 6] = ["ttf", "otf", "ttc", "otc", "woff", "woff2"];

/// One pair to blend.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    pub parents: [PathBuf; 2],
    pub share: Option<f64>,
    pub name: Option<String>,
    /// Why the row cannot be blended, with its line number.
    pub problem: Option<String>,
}

/// Folders give their fonts, except those that are `skipped`.
pub fn read(sources: &[PathBuf], skipped: &dyn Fn(&Path) -> bool) -> Result<Vec<Row>> {
    let fonts_in = |source: &PathBuf| {
        fonts_in(source)
            .map(|fonts| fonts.into_iter().filter(|font| font == source || !skipped(font)).collect::<Vec<_>>())
    };
    let row = |a: &PathBuf, b: &PathBuf| Row { parents: [a.clone(), b.clone()], ..Row::default() };
    let rows: Vec<Row> = match sources {
        [list] if !list.is_dir() => csv_rows(list)?,
        [first, second] => {
            let (firsts, seconds) = (fonts_in(first)?, fonts_in(second)?);
            firsts.iter().flat_map(|a| seconds.iter().filter(move |b| a != *b).map(move |b| row(a, b))).collect()
        }
        _ => {
            let fonts = fonts_in(&sources[0])?;
            fonts.iter().enumerate().flat_map(|(at, a)| fonts[at + 1..].iter().map(move |b| row(a, b))).collect()
        }
    };
    if rows.is_empty() {
        Err(unreadable(&sources[0], "it holds no pair of fonts, apart from any blends in the output folder"))
    } else {
        Ok(rows)
    }
}

fn unreadable(path: &Path, problem: impl ToString) -> Error {
    Error::Read { path: path.into(), source: std::io::Error::other(problem.to_string()) }
}

/// The fonts in a folder and those below it, without hidden files such as macOS's sidecars. A file stands for itself.
fn fonts_in(source: &Path) -> Result<Vec<PathBuf>> {
    if source.is_file() {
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
        } else if path
            .extension()
            .is_some_and(|found| FONT_EXTENSIONS.iter().any(|known| found.eq_ignore_ascii_case(known)))
        {
            fonts.push(path);
        }
    }
    fonts.sort();
    Ok(fonts)
}

fn csv_rows(list: &Path) -> Result<Vec<Row>> {
    let bytes = std::fs::read(list).map_err(|error| unreadable(list, error))?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed {
        return Err(unreadable(list, "it is not UTF-8 text; save it as \"CSV UTF-8\""));
    }
    let found = b",;\t|".iter().find_map(|delimiter| parse(&text, *delimiter, list).transpose());
    found.unwrap_or_else(|| Err(unreadable(list, "it has no header row with the columns a and b")))
}

/// `None` if this delimiter shows no header. Whatever stands above the header is a title.
fn parse(text: &str, delimiter: u8, list: &Path) -> Result<Option<Vec<Row>>> {
    let mut reader =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes());
    let mut records = reader.records();
    let columns = |record: &csv::StringRecord| {
        [&["a"][..], &["b"], &["lambda", "λ"], &["name"]]
            .map(|names| record.iter().position(|cell| names.contains(&&*cell.trim().to_lowercase())))
    };
    let Some(header) = records.by_ref().flatten().find(|record| matches!(columns(record), [Some(_), Some(_), ..]))
    else {
        return Ok(None);
    };
    let mut rows = Vec::new();
    for record in records {
        let record = record.map_err(|error| unreadable(list, error))?;
        let [a, b, share, name] =
            columns(&header).map(|column| Some(record.get(column?)?.trim()).filter(|cell| !cell.is_empty()));
        if a.or(b).is_none() || record == header {
            continue;
        }
        // A cell holds one number, so its comma can only be a decimal one.
        let share = share
            .map(|cell| {
                fontblend::read_share(&cell.replace(',', ".")).map_err(|problem| format!("{cell:?}: {problem}"))
            })
            .transpose();
        let problem = if a.and(b).is_none() {
            Some("it needs a font in both a and b".into())
        } else if record.iter().skip(header.len()).any(|cell| !cell.trim().is_empty()) {
            Some("it has more cells than the header; quote a value that holds the separator".into())
        } else {
            share.clone().err()
        };
        // The reader's position is where the record before ended, which may be some line breaks earlier.
        let after = record.position().map_or(0, |position| position.byte() as usize);
        let line =
            || 1 + text[..text.len() - text[after..].trim_start_matches(['\r', '\n']).len()].matches('\n').count();
        rows.push(Row {
            parents: [a, b].map(|cell| locate(list, cell.unwrap_or_default())),
            share: share.unwrap_or_default(),
            name: name.map(Into::into),
            problem: problem.map(|problem| format!("{}, line {}: {problem}", list.display(), line())),
        });
    }
    Ok(Some(rows))
}

/// A relative path starts from the list's folder if the font is there, and otherwise from the current one.
fn locate(list: &Path, cell: &str) -> PathBuf {
    Some(list.with_file_name("").join(cell)).filter(|beside| beside.is_file()).unwrap_or_else(|| cell.into())
}
