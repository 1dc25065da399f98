//! The rows of a batch's list, as spreadsheets save it and people type it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use csv::StringRecord;
use fontblend::{Kind, Mix, Options, Result, Setting, Settings, Trait, Value, read_share};

use super::args::Common;
use super::folders::{locate, read_text, unreadable};
use super::report;

/// The columns that are neither options nor traits.
const OWN_KEYS: [&str; 3] = ["a", "b", "lambda"];

/// One pair to blend.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    pub parents: [PathBuf; 2],
    pub share: Option<f64>,
    pub settings: Settings,
    /// Why the row cannot be blended, with its line number.
    pub problem: Option<String>,
}

/// A row that would only make an earlier one's fonts again is left out.
pub fn read(list: &Path, common: &Common) -> Result<Vec<Row>> {
    let text = read_text(list)?.replace("\r\n", "\n").replace('\r', "\n");
    let (header, records) = [',', ';', '\t', '|']
        .into_iter()
        .find_map(|delimiter| table(&text, delimiter))
        .ok_or_else(|| unreadable(list, "it has no header row with the columns a and b"))?;
    let unused = header.unused().map_err(|problem| unreadable(list, problem))?;
    if !unused.is_empty() {
        report::warn(
            common,
            format_args!("{}: these columns mean nothing here: {}", list.display(), unused.join(", ")),
        );
    }
    let (mut rows, mut seen) = (Vec::new(), HashMap::new());
    for (line, record) in records {
        let Some(mut row) = header.row(&record, list, common) else { continue };
        let place = format!("{}, line {line}", list.display());
        row.problem = row.problem.map(|problem| format!("{place}: {problem}"));
        let parents = row.parents.each_ref().map(|font| std::path::absolute(font).unwrap_or(font.clone()));
        let own = common.with(&row);
        let first = *seen
            .entry((parents, format!("{:?}", (own.shares(), own.methods(), own.flags.0, &row.problem))))
            .or_insert(line);
        if first == line {
            rows.push(row);
        } else {
            report::warn(common, format_args!("{place} repeats line {first}, and is blended once"));
        }
    }
    Ok(rows)
}

/// The header and each record with its line, if this delimiter shows a header. What stands above it is a title.
fn table(text: &str, delimiter: char) -> Option<(Header, Vec<(u64, StringRecord)>)> {
    let text = without_spaces_before_cells(text, delimiter);
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).flexible(true).trim(csv::Trim::All).delimiter(delimiter as u8);
    let mut records = reader.from_reader(text.as_bytes()).into_records().flatten();
    let header =
        records.by_ref().map(Header::new).find(|header| header.column("a").and(header.column("b")).is_some())?;
    // The reader's position is where the record before ended, which may be some blank lines earlier.
    let line =
        |at: &csv::Position| at.line() + text[at.byte() as usize..].bytes().take_while(|c| *c == b'\n').count() as u64;
    Some((header, records.map(|record| (record.position().map_or(0, line), record)).collect()))
}

/// The reader takes a quote for text unless it is the very first character of its cell.
fn without_spaces_before_cells(text: &str, delimiter: char) -> String {
    let (mut is_start, mut has_quotes, mut is_inside) = (true, false, false);
    let keeps = |c: &char| {
        if is_start && matches!(c, ' ' | '\u{a0}') {
            return false;
        }
        has_quotes = if is_start { *c == '"' } else { has_quotes };
        is_inside ^= has_quotes && *c == '"';
        is_start = !is_inside && [delimiter, '\n'].contains(c);
        true
    };
    text.chars().filter(keeps).collect()
}

struct Header {
    titles: StringRecord,
    /// Each title as a key, without any unit: `From A` is `from-a`, and `λ (%)` is `lambda`.
    keys: Vec<String>,
}

impl Header {
    fn new(titles: StringRecord) -> Self {
        let key = |title: &str| {
            let name = title.split(['(', '[', '%']).next().unwrap_or_default().to_lowercase().replace('λ', "lambda");
            name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
        };
        Self { keys: titles.iter().map(key).collect(), titles }
    }

    fn column(&self, key: &str) -> Option<usize> {
        self.keys.iter().position(|known| known == key)
    }

    /// The titles of the columns that are for people, or why one of them seems to be meant for fontblend.
    fn unused(&self) -> std::result::Result<Vec<&str>, String> {
        let (mut unused, others) = (Vec::new(), [&OWN_KEYS[..], &Trait::ALL.map(Trait::name)].concat());
        for (at, (key, title)) in self.keys.iter().zip(&self.titles).enumerate() {
            match Setting::meant(key, &others) {
                Some(meant) if meant != key => {
                    return Err(format!("there is no column {title:?}; did you mean {meant}?"));
                }
                Some(_) if self.column(key) != Some(at) => return Err(format!("it has two columns for {key}")),
                None if !title.is_empty() => unused.push(title),
                _ => {}
            }
        }
        Ok(unused)
    }

    /// `None` for an empty row, or the header again.
    fn row(&self, record: &StringRecord, list: &Path, common: &Common) -> Option<Row> {
        let cell = |key: &str| record.get(self.column(key)?).filter(|cell| !cell.is_empty());
        cell("a").or(cell("b")).filter(|_| *record != self.titles)?;
        let text = |setting: &Setting| {
            let cell = cell(&setting.key)?;
            let text = match setting.kind {
                // A cell holds one number, so its comma can only be a decimal one. Spreadsheets pad whole ones.
                Kind::Number => {
                    let number = cell.replace(',', ".");
                    number
                        .split_once('.')
                        .filter(|(_, rest)| rest.bytes().all(|c| c == b'0'))
                        .map_or(&*number, |n| n.0)
                        .into()
                }
                Kind::Path => locate(list, cell).to_string_lossy().into(),
                _ => cell.into(),
            };
            Some((setting.key.clone(), text))
        };
        let (share, mix) = (self.share(record, "lambda"), self.mix(record, common));
        let mut settings: Settings = Setting::all().iter().filter_map(text).collect();
        settings.extend(mix.iter().flatten().map(|mix| ("mix".into(), mix.text())));
        let problem = if cell("a").and(cell("b")).is_none() {
            Some("it needs a font in both a and b".into())
        } else if record.iter().skip(self.keys.len()).any(|cell| !cell.is_empty()) {
            Some("it has more cells than the header; quote a value that holds the separator".into())
        } else {
            let checked = || Options::from_settings(&settings).and_then(|options| options.check());
            share.clone().err().or(mix.err()).or_else(|| checked().err().map(|error| error.to_string()))
        };
        let parents = ["a", "b"].map(|side| locate(list, cell(side).unwrap_or_default()));
        let settings = if problem.is_none() { settings } else { Settings::new() };
        Some(Row { parents, share: share.unwrap_or_default(), settings, problem })
    }

    /// The row's mix, or else the run's, with the shares of the traits' own columns; `None` if those are empty.
    fn mix(&self, record: &StringRecord, common: &Common) -> std::result::Result<Option<Mix>, String> {
        let [own, next] = [0, 1].map(|after| record.get(self.column("mix")? + after).filter(|cell| !cell.is_empty()));
        if own.and(next).is_some_and(|next| Mix::read(next).is_ok()) {
            return Err("a comma has split its mix into two cells; put quotes around it".into());
        }
        let base = Mix::read(own.or(common.flags.0.get("mix").map(String::as_str)).unwrap_or_default())?;
        let mut mix = None;
        for which in Trait::ALL {
            if let Some(share) = self.share(record, which.name())? {
                mix.get_or_insert(base.clone()).set(which, share).map_err(|error| error.to_string())?;
            }
        }
        Ok(mix)
    }

    fn share(&self, record: &StringRecord, key: &str) -> std::result::Result<Option<f64>, String> {
        let Some(at) = self.column(key) else { return Ok(None) };
        let [cell, next] = [at, at + 1].map(|at| record.get(at).unwrap_or_default());
        let (number, in_percent) = (cell.replace(',', "."), self.titles[at].contains('%') && !cell.ends_with('%'));
        let is_whole = |text: &str| text.trim_end_matches('%').parse::<i64>().is_ok();
        // Two whole numbers are two values if the second suits its own column well.
        let is_its_own = self.keys.get(at + 1).is_some_and(|key| match Setting::named(key) {
            Some(setting) => in_percent && setting.kind == Kind::Number,
            None => (key == "lambda" || key.parse::<Trait>().is_ok()) && record.len() == self.keys.len(),
        });
        if cell.is_empty() {
            Ok(None)
        } else if is_whole(cell) && is_whole(next) && !cell.ends_with('%') && !is_its_own {
            Err(format!(
                "a decimal comma may have split {key} into {cell} and {next}; write {cell}.{next}, or else {cell}.0"
            ))
        } else if in_percent && number.parse().is_ok_and(|value: f64| value != 0.0 && value.abs() < 1.0) {
            Err(format!("{cell:?} stands under a title in percent; write it with a % sign"))
        } else {
            let share = read_share(&if in_percent { number + "%" } else { number });
            share.map(Some).map_err(|problem| format!("{key} is {cell:?}: {problem}"))
        }
    }
}
