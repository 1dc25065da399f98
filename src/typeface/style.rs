//! Style names, and the weight and slope that they stand for.

use crate::geometry::mix;
use crate::source::Font;

/// The usual names of the weight classes, from 100 to 900.
const WEIGHTS: [&str; 9] =
    ["Thin", "ExtraLight", "Light", "Regular", "Medium", "SemiBold", "Bold", "ExtraBold", "Black"];
/// Other names for them.
const SYNONYMS: [(&str, u16); 5] =
    [("hairline", 100), ("ultralight", 200), ("demibold", 600), ("ultrabold", 800), ("heavy", 900)];
/// From this slant on (two degrees), a blend with an italic parent is an italic.
const ITALIC_SLANT: f64 = 0.035;

#[derive(Clone, Debug, PartialEq)]
pub struct Style {
    pub name: String,
    pub weight_class: u16,
    pub is_italic: bool,
}

impl Style {
    /// The style that lies between the parents' own.
    pub fn inferred([a, b]: [&Font; 2], share: f64) -> Self {
        let step = (mix(a.info.weight_class, b.info.weight_class, share) / 100.0).round().clamp(1.0, 9.0);
        let italic = mix(f64::from(a.info.is_italic), f64::from(b.info.is_italic), share);
        let is_italic =
            italic > 0.0 && mix(a.measures.slant, b.measures.slant, share).abs() >= ITALIC_SLANT || italic == 1.0;
        Self { name: plain_name(WEIGHTS[step as usize - 1], is_italic), weight_class: step as u16 * 100, is_italic }
    }

    /// The style that a name stands for.
    pub fn named(name: &str) -> Self {
        let letters: String = name.to_lowercase().chars().filter(|c| c.is_alphabetic()).collect();
        let known = WEIGHTS.into_iter().zip((100..).step_by(100)).chain(SYNONYMS);
        let weight =
            known.filter(|(word, _)| letters.contains(&word.to_lowercase())).max_by_key(|(word, _)| word.len());
        Self {
            name: name.into(),
            weight_class: weight.map_or(400, |(_, class)| class),
            is_italic: letters.contains("italic") || letters.contains("oblique"),
        }
    }

    /// The name of the weight, if the style's name says nothing more than that and its slope.
    pub fn plain_weight(&self) -> Option<&'static str> {
        WEIGHTS.into_iter().find(|weight| plain_name(weight, self.is_italic) == self.name)
    }

    pub fn is_bold(&self) -> bool {
        self.weight_class == 700
    }

    /// Which of the four styles that Windows links into a family this is.
    pub fn linked(&self) -> &'static str {
        match (self.is_bold(), self.is_italic) {
            (false, false) => "Regular",
            (true, false) => "Bold",
            (false, true) => "Italic",
            (true, true) => "Bold Italic",
        }
    }

    /// The words that those four do not express, which go into the linked family's name.
    pub fn unlinked(&self) -> impl Iterator<Item = &str> {
        let expressed = |word: &str| match word.to_lowercase().as_str() {
            "regular" | "italic" | "oblique" => true,
            "bold" | "bolditalic" => self.is_bold(),
            _ => false,
        };
        self.name.split(' ').filter(move |word| !expressed(word))
    }
}

fn plain_name(weight: &str, is_italic: bool) -> String {
    match (weight, is_italic) {
        ("Regular", true) => "Italic".into(),
        (weight, true) => format!("{weight} Italic"),
        (weight, false) => weight.into(),
    }
}
