//! What a run prints: summaries or JSON on stdout, and errors and progress on stderr.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use fontblend::{Backend, Blend, Destination, Error, Method, Pair};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};

use super::args::Common;
use super::job::Job;

/// Characters named in a line of the summary; JSON has them all.
const LISTED: usize = 40;
const LICENCE_GUIDE: &str = "docs/licences.md in fontblend's sources";

static LOST_OUTPUT: AtomicBool = AtomicBool::new(false);

/// Prints a line. A reader that has gone, such as `head`, is no reason to stop blending.
pub fn say(line: impl Display) {
    let written = std::io::stdout().write_all(format!("{line}\n").as_bytes());
    if let Err(error) = written
        && error.kind() != ErrorKind::BrokenPipe
        && !LOST_OUTPUT.swap(true, Ordering::Relaxed)
    {
        complain(format_args!("cannot write to stdout: {error}"));
    }
}

/// Whether anything that was said failed to arrive.
pub fn lost_output() -> bool {
    LOST_OUTPUT.load(Ordering::Relaxed)
}

/// Prints one line on stderr, whatever control characters a file name holds.
pub fn complain(problem: impl Display) {
    let line = problem.to_string().replace(char::is_control, " ");
    std::io::stderr().write_all(format!("fontblend: {line}\n").as_bytes()).ok();
}

/// Says something on stderr that does not stop the run.
pub fn warn(common: &Common, line: impl Display) {
    if !common.quiet {
        complain(line);
    }
}

/// Adds a line to the summary, which goes to stderr where stdout is for JSON.
pub fn note(common: &Common, line: impl Display) {
    if common.json || common.quiet { warn(common, line) } else { say(line) }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The library's error, and the flag that overrides it.
pub fn explained(error: &Error) -> String {
    match error {
        Error::Occupied { .. } => format!("{error}; --force replaces it"),
        Error::Restricted(_) => format!("{error}; if your licence lets you modify it, pass --allow-restricted"),
        _ => error.to_string(),
    }
}

/// A bar on stderr, which draws only on a terminal.
pub fn progress(common: &Common, total: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {percent}% {eta} left")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    if common.quiet { ProgressBar::hidden() } else { ProgressBar::new(total as u64).with_style(style) }
}

/// A blend that was written.
pub struct Made<'a> {
    pub pair: &'a Pair<'a>,
    pub blend: &'a Blend,
    pub backend: Backend,
    /// The time spent blending, and then writing.
    pub times: [Duration; 2],
}

impl Job<'_> {
    fn json(&self, status: &str, outputs: &[Destination], more: Value) {
        let [a, b] = self.parents.map(Path::to_string_lossy);
        let outputs: Vec<_> = outputs.iter().map(|output| output.path().to_string_lossy()).collect();
        let mut line = json!({ "status": status, "a": a, "b": b, "lambda": self.share, "method": self.method.to_string(), "outputs": outputs });
        if let (Some(line), Value::Object(more)) = (line.as_object_mut(), more) {
            line.extend(more);
        }
        say(line);
    }

    pub fn failed(&self, common: &Common, error: &Error) {
        if common.json {
            self.json("failed", &[], json!({ "error": explained(error) }));
        }
    }

    pub fn unchanged(&self, common: &Common, outputs: &[Destination], doubtful: &str) {
        if common.json {
            self.json("unchanged", outputs, json!({ "worth_a_look": doubtful }));
        }
    }

    /// `in_full` adds what the pair's other blends would only repeat.
    pub fn made(&self, common: &Common, outputs: &[Destination], made: &Made, in_full: bool) {
        let Made { pair, blend, backend, times } = made;
        let left_out = pair.left_out();
        let engine = match (self.method, backend) {
            (Method::Geometric, _) => "none",
            (_, Backend::Cuda) => "cuda",
            (_, Backend::Cpu) => "cpu",
            (_, Backend::Builtin) => "builtin",
        };
        let dropped: Vec<&str> = left_out.features.iter().map(String::as_str).collect();
        let limited: Vec<_> = blend.limited().iter().map(|limited| limited.name()).collect();
        let remarks = |is_damage: bool| -> serde_json::Map<_, _> {
            let found = blend.remarks().iter().filter(|(remark, _)| remark.is_damage() == is_damage);
            found.map(|(remark, characters)| (remark.name().into(), characters.as_str().into())).collect()
        };
        if common.json {
            let details = json!({
                "family": blend.family(), "style": blend.style(), "engine": engine, "characters": blend.characters().count(),
                "seconds": { "blend": times[0].as_secs_f64(), "write": times[1].as_secs_f64() },
                "worth_a_look": blend.doubtful(), "damaged": remarks(true), "taken_whole": remarks(false), "limited": limited,
                "left_out": String::from_iter(&left_out.unshared),
                "from_one_parent": String::from_iter(&left_out.borrowed), "scripts_left_out": left_out.scripts,
                "features_dropped": dropped, "licences_to_check": blend.licences_to_check(),
                "reserved_names": blend.reserved_names(),
                "corrected": blend.corrected().used, "corrections_unused": blend.corrected().unused,
            });
            return self.json("written", outputs, details);
        }
        if common.quiet {
            return;
        }
        let paths: Vec<_> = outputs.iter().map(|output| output.path().display().to_string()).collect();
        let mut lines = vec![format!(
            "{} {} = {} -> {}",
            blend.family(),
            blend.style(),
            pair.summary(self.share),
            paths.join(", ")
        )];
        let mut note =
            |label: &str, text: String| lines.extend((!text.is_empty()).then(|| format!("  {label}: {text}")));
        for (remark, characters) in blend.remarks().iter().filter(|(remark, _)| remark.is_damage()) {
            note(&format!("Worth a look ({})", remark.reason()), listed(characters.chars()));
        }
        note("Stopped short, to keep the letters sound", limited.join(", "));
        note("Corrected", shortened(blend.corrected().used.clone()));
        note("Corrections of glyphs that it lacks", shortened(blend.corrected().unused.clone()));
        if in_full {
            let engine = if self.method == Method::Geometric { "no model".into() } else { backend.to_string() };
            let (count, seconds) = (blend.characters().count(), (times[0] + times[1]).as_secs_f64());
            note("Drawn", format!("{count} characters in {seconds:.1} s, by the {} method with {engine}", self.method));
            for (remark, characters) in blend.remarks().iter().filter(|(remark, _)| !remark.is_damage()) {
                note(&format!("Built as in one parent ({})", remark.reason()), listed(characters.chars()));
            }
            note("Left out, since a parent lacks them", listed(left_out.unshared.iter().copied()));
            note("Left out, since they need shaping", Vec::from_iter(left_out.scripts.iter().copied()).join(", "));
            note("Features dropped", dropped.join(" "));
        }
        if let names @ [_, ..] = blend.licences_to_check() {
            lines.push(format!(
                "  Check the licence of {} before you use or share this; see {LICENCE_GUIDE}",
                names.join(" and ")
            ));
        }
        if let names @ [_, ..] = blend.reserved_names() {
            lines.push(format!(
                "  Choose another name before you share this: a parent reserves {}",
                names.join(" and ")
            ));
        }
        say(lines.join("\n"));
    }
}

/// Characters that a terminal might act on, such as direction marks, are given as codes.
fn listed(characters: impl Iterator<Item = char>) -> String {
    let shown = |c: char| {
        if c.is_ascii() || c.escape_debug().len() == 1 { c.to_string() } else { format!("U+{:04X}", u32::from(c)) }
    };
    shortened(characters.map(shown).collect())
}

fn shortened(all: Vec<String>) -> String {
    let more = (all.len() > LISTED).then(|| format!("and {} more", all.len() - LISTED));
    all.into_iter().take(LISTED).chain(more).collect::<Vec<_>>().join(" ")
}
