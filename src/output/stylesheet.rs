//! The `@font-face` rules of a family: <https://www.w3.org/TR/css-fonts-4/#font-face-rule>

use super::seal;
use crate::blend::Blend;

/// The width classes, from 1.
const STRETCHES: [&str; 9] = [
    "ultra-condensed",
    "extra-condensed",
    "condensed",
    "semi-condensed",
    "normal",
    "semi-expanded",
    "expanded",
    "extra-expanded",
    "ultra-expanded",
];

/// A rule for each blend, with its files in the order that browsers should try them. A file is the parts of its
/// path from the stylesheet's folder.
pub fn stylesheet(blends: &[(&Blend, Vec<Vec<String>>)]) -> String {
    let rule = |(blend, files): &(&Blend, Vec<Vec<String>>)| {
        let url = |parts: &Vec<String>| {
            format!("url(\"{}\")", Vec::from_iter(parts.iter().map(|part| encoded(part))).join("/"))
        };
        let style = &blend.identity().style;
        let descriptors = [
            format!("font-family: \"{}\"", escaped(blend.family())),
            format!("font-weight: {}", style.weight_class),
            format!("font-stretch: {}", STRETCHES[usize::from(style.width_class) - 1]),
            format!("font-style: {}", if style.is_italic { "italic" } else { "normal" }),
            format!("src: {}", Vec::from_iter(files.iter().map(url)).join(", ")),
        ];
        format!("@font-face {{\n{}}}\n", descriptors.map(|line| format!("  {line};\n")).concat())
    };
    let mut blends = Vec::from_iter(blends);
    blends.sort_by_key(|(blend, _)| {
        let style = &blend.identity().style;
        (style.is_italic, style.width_class, style.weight_class)
    });
    seal::STYLESHEET.after(&blends.into_iter().map(rule).collect::<String>())
}

/// Text for a CSS string, in ASCII, so that it means the same under any encoding and inside a page.
fn escaped(text: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || c == ' ' || c == '-';
    text.chars().map(|c| if is_plain(c) { c.into() } else { format!("\\{:x} ", u32::from(c)) }).collect()
}

/// A file's name as a part of a URL.
fn encoded(name: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-._".contains(&byte);
    name.bytes().map(|byte| if is_plain(byte) { char::from(byte).into() } else { format!("%{byte:02X}") }).collect()
}
