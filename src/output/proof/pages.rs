//! Web pages. Names and text reach them only as JSON, which their scripts put into text nodes.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use serde_json::{Value, json};

use crate::output::seal;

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
    /// Such as "40% Lato + 60% Spectral".
    pub summary: String,
    /// The parts of the path from the page's folder to the font.
    pub path: Vec<String>,
    /// The characters worth a look.
    pub doubtful: String,
}

/// A self-contained page with a λ slider. `fonts` are WOFF2 files.
pub fn proof_page(parents: [&str; 2], fonts: &[Vec<u8>], stops: &[Stop], characters: &str, text: &str) -> String {
    let fonts: Vec<_> = fonts.iter().map(|font| BASE64_STANDARD.encode(font)).collect();
    page(
        include_str!("proof.html"),
        &json!({ "parents": parents, "fonts": fonts, "stops": stops, "characters": characters, "text": text }),
    )
}

/// A page that sets `text` in each font, those with the fewest doubtful glyphs first.
pub fn gallery(mut items: Vec<GalleryItem>, text: &str) -> String {
    items.sort_by_key(|item| item.doubtful.chars().filter(char::is_ascii).count());
    page(include_str!("gallery.html"), &json!({ "items": items, "text": text }))
}

fn page(template: &str, data: &Value) -> String {
    // Escaped, no `<` can end the script element or open a comment in it.
    let body = template
        .replace("/*STYLE*/", include_str!("style.css"))
        .replace("\"DATA\"", &data.to_string().replace('<', "\\u003c"));
    seal::PAGE.after(&body)
}
