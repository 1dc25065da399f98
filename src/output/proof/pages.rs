//! Web pages. Names and text reach them only as JSON, which their scripts put into text nodes.

use std::collections::BTreeSet;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use serde_json::{Value, json};

use crate::output::seal;
use crate::remark::Remark;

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
    /// The characters that are worth a look.
    pub doubtful: String,
    /// Each reason why characters are worth a look or built as in one parent, with those characters.
    pub remarks: Vec<(&'static str, String)>,
    /// The quoted command that makes this blend as a web font.
    pub command: String,
    /// The family name that the command gives it.
    pub family: String,
    /// The file that the command writes.
    pub file: String,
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
}

/// A self-contained page with a λ slider. `fonts` are WOFF2 files.
pub fn proof_page(parents: [&str; 2], fonts: &[Vec<u8>], stops: &[Stop], characters: &str, text: &str) -> String {
    let fonts: Vec<_> = fonts.iter().map(|font| BASE64_STANDARD.encode(font)).collect();
    page(
        include_str!("proof.html"),
        &json!({ "parents": parents, "fonts": fonts, "stops": stops, "characters": characters, "text": text }),
    )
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
    page(include_str!("gallery.html"), &json!({ "items": items, "text": text }))
}

fn page(template: &str, data: &Value) -> String {
    // Escaped, no `<` can end the script element or open a comment in it.
    let body = template
        .replace("/*STYLE*/", include_str!("style.css"))
        .replace("\"DATA\"", &data.to_string().replace('<', "\\u003c"));
    seal::PAGE.after(&body)
}
