//! Web pages. Names and text reach them only as JSON, which their scripts put into text nodes.

use std::collections::BTreeSet;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::output::seal;
use crate::remark::Remark;

/// The stylesheet of every page.
pub const STYLE: &str = include_str!("style.css");
/// The JavaScript module that every page uses.
pub const SCRIPT: &str = include_str!("shared.js");

/// A remark, as a page shows it.
#[derive(Clone, Debug, Serialize)]
pub struct Note {
    reason: &'static str,
    /// Whether the characters are worth a look, as against built as in one parent.
    damaged: bool,
    characters: String,
}

/// A blend's remarks, as a page shows them.
pub fn notes(remarks: &[(Remark, String)]) -> Vec<Note> {
    let note = |(remark, characters): &(Remark, String)| Note {
        reason: remark.reason(),
        damaged: remark.is_damage(),
        characters: characters.clone(),
    };
    remarks.iter().map(note).collect()
}

/// The first and the last code point of each run of characters.
pub type Coverage = Vec<[u32; 2]>;

/// What a font sets, so that a page can mark whatever the browser would take from another.
pub fn coverage(characters: impl Iterator<Item = char>) -> Coverage {
    let codes = Vec::from_iter(characters.map(u32::from).collect::<BTreeSet<_>>());
    codes.chunk_by(|a, b| a + 1 == *b).map(|run| [run[0], run[run.len() - 1]]).collect()
}

/// A page with a λ slider.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Proof {
    /// The parents' names.
    pub parents: [String; 2],
    /// The fonts that the stops show.
    pub fonts: Vec<WebFont>,
    /// The slider's positions. The page opens at the first.
    pub stops: Vec<Stop>,
    /// The characters of the fonts.
    pub coverage: Coverage,
    /// Whether only some characters were asked for.
    pub is_subset: bool,
    /// Whether the fonts are variable.
    pub is_variable: bool,
    /// The text to set.
    pub text: String,
}

/// A font that a proof holds.
#[derive(Clone, Debug, Serialize)]
pub struct WebFont {
    /// The WOFF2 file.
    #[serde(serialize_with = "as_base64")]
    pub bytes: Vec<u8>,
    /// The file's name.
    pub file: String,
    /// The family name.
    pub family: String,
    /// The quoted command that makes it, to install and for the web.
    pub command: String,
    /// What is said of its glyphs.
    pub notes: Vec<Note>,
}

fn as_base64<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&BASE64_STANDARD.encode(bytes))
}

/// One position of a proof page's slider.
#[derive(Clone, Debug, Serialize)]
pub struct Stop {
    /// λ.
    pub share: f64,
    /// The method's name.
    pub method: String,
    /// The index of the font that shows it.
    pub font: usize,
    /// Such as "40% Lato + 60% Spectral".
    pub summary: String,
    /// Where that font is variable, the quoted command that makes a static font at this λ.
    pub command: Option<String>,
}

/// One blend in a gallery.
#[derive(Clone, Debug, Serialize)]
pub struct GalleryItem {
    /// The font's `Family-Style`.
    pub name: String,
    /// The method's name.
    pub method: String,
    /// Such as "40% Lato + 60% Spectral".
    pub summary: String,
    /// The parts of the path from the page's folder to the font.
    pub path: Vec<String>,
    /// What is said of its glyphs.
    pub notes: Vec<Note>,
    /// Its characters.
    pub coverage: Coverage,
}

/// The proof as a self-contained page.
pub fn proof_page(proof: &Proof) -> String {
    page(include_str!("proof.html"), include_str!("proof.js"), &json!(proof))
}

/// A page that sets `text` in each font, those with the fewest damaged ASCII characters first, and among equals
/// those with the fewest that are built as in one parent.
pub fn gallery(mut items: Vec<GalleryItem>, text: &str) -> String {
    items.sort_by_cached_key(|item| {
        [true, false].map(|damaged| {
            let notes = item.notes.iter().filter(|note| note.damaged == damaged);
            notes.flat_map(|note| note.characters.chars()).filter(char::is_ascii).collect::<BTreeSet<_>>().len()
        })
    });
    page(include_str!("gallery.html"), include_str!("gallery.js"), &json!({ "items": items, "text": text }))
}

fn page(template: &str, script: &str, data: &Value) -> String {
    // A page is one file, so the shared module stands in place of its import.
    let own = script.lines().filter(|line| !line.starts_with("import "));
    let script = [SCRIPT].into_iter().chain(own).collect::<Vec<_>>().join("\n");
    // Escaped, no `<` can end the script element or open a comment in it.
    let body = template
        .replace("/*STYLE*/", STYLE)
        .replace("/*SCRIPT*/", &script)
        .replace("\"DATA\"", &data.to_string().replace('<', "\\u003c"));
    seal::PAGE.after(&body)
}
