//! Style names, and the weight, width and slope that they stand for.

use crate::design::Trait;
use crate::geometry::mix;
use crate::source::Font;

/// The usual names of the weight classes, from 100 to 900, each with its abbreviation.
const WEIGHTS: [(&str, &str); 9] = [
    ("Thin", "Th"),
    ("ExtraLight", "XLt"),
    ("Light", "Lt"),
    ("Regular", "Rg"),
    ("Medium", "Md"),
    ("SemiBold", "SmBd"),
    ("Bold", "Bd"),
    ("ExtraBold", "XBd"),
    ("Black", "Blk"),
];
/// Other names for them.
const SYNONYMS: [(&str, u16); 5] =
    [("hairline", 100), ("ultralight", 200), ("demibold", 600), ("ultrabold", 800), ("heavy", 900)];
/// The same for the width classes, from 1 to 9.
const WIDTHS: [(&str, &str); 9] = [
    ("UltraCondensed", "UltCn"),
    ("ExtraCondensed", "XCn"),
    ("Condensed", "Cn"),
    ("SemiCondensed", "SmCn"),
    ("", ""),
    ("SemiExpanded", "SmExp"),
    ("Expanded", "Exp"),
    ("ExtraExpanded", "XExp"),
    ("UltraExpanded", "UltExp"),
];
pub const NORMAL_WIDTH: u16 = 5;
/// From this slant on (two degrees), a blend with an italic parent is an italic.
const ITALIC_SLANT: f64 = 0.035;

/// A style's name and classes.
#[derive(Clone, Debug, PartialEq)]
pub struct Style {
    pub name: String,
    pub weight_class: u16,
    pub width_class: u16,
    pub is_italic: bool,
}

impl Style {
    /// The style that is nearest to these classes, under its usual name.
    pub fn new(weight: f64, width: f64, is_italic: bool) -> Self {
        let step = (weight / 100.0).round().clamp(1.0, 9.0) as u16;
        // Half way between two widths, the more normal one names it.
        let off = width.clamp(1.0, 9.0) - f64::from(NORMAL_WIDTH);
        let width_class = (f64::from(NORMAL_WIDTH) + (off.abs() - 0.5).ceil().copysign(off)) as u16;
        let words = [WIDTHS[usize::from(width_class) - 1].0, WEIGHTS[usize::from(step) - 1].0];
        let words =
            words.into_iter().filter(|word| !["", "Regular"].contains(word)).chain(is_italic.then_some("Italic"));
        let name = Some(words.collect::<Vec<_>>().join(" ")).filter(|name| !name.is_empty());
        Self { name: name.unwrap_or("Regular".into()), weight_class: 100 * step, width_class, is_italic }
    }

    /// The style that a font claims, under its usual name.
    pub fn declared(font: &Font) -> Self {
        Self::new(declared_weight(font), font.info.width_class, font.info.is_italic)
    }

    /// The style that the parents' own give, with the first one's `share` of each trait.
    pub fn inferred([a, b]: [&Font; 2], share: impl Fn(Trait) -> f64) -> Self {
        let slope = share(Trait::Slant);
        let italic = mix(f64::from(a.info.is_italic), f64::from(b.info.is_italic), slope.clamp(0.0, 1.0));
        let is_italic =
            italic > 0.0 && mix(a.measures.slant, b.measures.slant, slope).abs() >= ITALIC_SLANT || italic == 1.0;
        let weight = mix(real_weight(a), real_weight(b), share(Trait::Weight));
        Self::new(weight, mix(a.info.width_class, b.info.width_class, share(Trait::Width)), is_italic)
    }

    /// The style that a name stands for. One that names no width has `width_class`.
    pub fn named(name: &str, width_class: u16) -> Self {
        let widths = WIDTHS.into_iter().map(|width| width.0).zip(1..).filter(|(word, _)| !word.is_empty());
        Self {
            name: name.into(),
            weight_class: weight_in(name).unwrap_or(400),
            width_class: class_in(name, widths).unwrap_or(width_class),
            is_italic: class_in(name, [("italic", 1), ("oblique", 1)]).is_some(),
        }
    }

    /// The name of the weight, if the style's name says nothing more than that and its slope.
    pub fn plain_weight(&self) -> Option<&'static str> {
        let plain = Self::new(self.weight_class.into(), NORMAL_WIDTH.into(), self.is_italic);
        (plain.name == self.name).then(|| WEIGHTS[usize::from(plain.weight_class / 100) - 1].0)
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

/// The weight class that a font claims. Where that is the default or an odd one, as 250 for Thin is, its name counts.
fn declared_weight(font: &Font) -> f64 {
    let class = font.info.weight_class;
    weight_in(&font.info.style).filter(|_| class == 400.0 || class % 100.0 != 0.0).map_or(class, f64::from)
}

/// The declared weight, unless it is Regular and the stems belie it: a lone style is mostly called that, however black.
fn real_weight(font: &Font) -> f64 {
    /// The median stem of each weight class, against the cap height, in 1,480 sans and serif fonts.
    const STEMS: [f64; 9] = [0.037, 0.055, 0.083, 0.128, 0.15, 0.176, 0.202, 0.244, 0.274];
    /// How far designers' own classes stray from those.
    const LEEWAY: f64 = 250.0;
    let stem = font.measures.stem / font.measures.cap_height;
    let steps: f64 = STEMS.windows(2).map(|pair| ((stem - pair[0]) / (pair[1] - pair[0])).clamp(0.0, 1.0)).sum();
    let (declared, measured) = (declared_weight(font), 100.0 * (1.0 + steps));
    if declared == 400.0 && (measured - declared).abs() > LEEWAY { measured } else { declared }
}

fn weight_in(name: &str) -> Option<u16> {
    class_in(name, WEIGHTS.into_iter().map(|weight| weight.0).zip((100..).step_by(100)).chain(SYNONYMS))
}

/// The class of the longest of these words that a name holds, however it is spaced.
fn class_in(name: &str, words: impl IntoIterator<Item = (&'static str, u16)>) -> Option<u16> {
    let letters: String = name.to_lowercase().chars().filter(|c| c.is_alphabetic()).collect();
    let held = words.into_iter().filter(|(word, _)| letters.contains(&word.to_lowercase()));
    held.max_by_key(|(word, _)| word.len()).map(|(_, class)| class)
}

/// A word of a style's name, shortened if it has a usual abbreviation.
pub fn abbreviated(word: &str) -> &str {
    WEIGHTS.iter().chain(&WIDTHS).find(|known| known.0 == word).map_or(word, |known| known.1)
}
