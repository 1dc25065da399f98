//! What a blend is called, and what it says of its parents, its recipe and its licence.

use std::collections::BTreeSet;

use unicode_normalization::UnicodeNormalization;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::style::{Style, abbreviated};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::options::Options;
use crate::setting::{Role, Setting};
use crate::source::{Embedding, Font, LineMetrics, MIXED_TERMS};

/// The longest family name that Word and other GDI programs find.
const MAX_FAMILY: usize = 31;
const OFL: &str = "This Font Software is licensed under the SIL Open Font License, Version 1.1.";
const OFL_URL: &str = "https://openfontlicense.org";

/// All that decides a blend, apart from the models.
#[derive(Clone, Copy)]
pub struct Ingredients<'a> {
    pub fonts: [&'a Font; 2],
    pub options: &'a Options,
    /// λ, or `None` for a variable font.
    pub share: Option<f64>,
}

impl Ingredients<'_> {
    /// A hash of all that shapes the font, wherever the parents' files are.
    pub fn fingerprint(&self, engine: &Engine) -> String {
        let corrections = self.options.corrections.as_ref().map(|corrections| corrections.digest);
        let made_of = (self.digest(self.options.settings()), corrections, engine.digest(), env!("CARGO_PKG_VERSION"));
        format!("{:016x}", xxh3_64(format!("{made_of:?}").as_bytes()))
    }

    fn digest(&self, settings: impl Iterator<Item = (&'static Setting, String)>) -> u64 {
        let settings: Vec<_> = settings.map(|(setting, text)| (&setting.key, text)).collect();
        xxh3_64(
            format!("{:?}", (self.fonts.map(|font| (font.hash(), font.instance())), self.share, settings)).as_bytes(),
        )
    }

    /// The settings that are not at their defaults.
    fn choices(&self) -> impl Iterator<Item = (&'static Setting, String)> {
        self.options.settings().filter(|(setting, text)| *text != setting.text(&Options::default()))
    }

    /// A named font is one of a family, whose styles must agree whatever their λ.
    fn line(&self) -> LineMetrics {
        let [a, b] = self.fonts.map(|font| &font.info.line);
        self.options.line_spacing.unwrap_or_else(|| match self.options.name {
            Some(_) => LineMetrics::shared(a, b),
            None => LineMetrics::mix(a, b, self.share.map_or(0.5, |share| share.clamp(0.0, 1.0))),
        })
    }

    /// Such as "40% Lato + 60% Spectral", and then the first one's share of each trait that has its own.
    pub fn summary(&self) -> String {
        let [a, b] = self.fonts.map(Font::name);
        let percent = |share: f64| (share * 1000.0).round() / 10.0;
        let shares = self.share.map_or_else(
            || format!("{a} to {b}, variable"),
            |share| format!("{}% {a} + {}% {b}", percent(share), percent(1.0 - share)),
        );
        self.options.mix.iter().fold(shares, |line, (which, share)| format!("{line}, {which} {}%", percent(share)))
    }

    /// Four syllables, which make 41 million names, and never a parent's: the OFL often reserves those.
    fn invented_name(&self) -> String {
        const SOUNDS: [&[u8]; 2] = [b"bdfghjklmnprstvz", b"aeiou"];
        let reserved = self.fonts.map(|font| font.info.family.to_lowercase());
        let mut digest = self.digest(self.choices().filter(|(setting, _)| setting.role != Role::Fix));
        loop {
            digest = xxh3_64_with_seed(b"name", digest);
            let sounds = digest.to_le_bytes().into_iter().zip(SOUNDS.iter().cycle());
            let name: String = sounds.map(|(byte, set)| char::from(set[usize::from(byte) % set.len()])).collect();
            if !reserved.iter().flat_map(|family| family.split(' ')).any(|word| word.len() > 1 && name.contains(word)) {
                return name[..1].to_uppercase() + &name[1..];
            }
        }
    }
}

#[derive(Clone, Debug)]
pub struct Identity {
    pub family: String,
    pub style: Style,
    pub postscript_name: String,
    pub width_class: u16,
    pub line: LineMetrics,
    pub description: String,
    pub copyright: String,
    pub licence: String,
    pub licence_url: Option<&'static str>,
    /// The stricter of the parents' embedding settings.
    pub fs_type: u16,
    /// The parents that are not known to be under the OFL.
    pub unlicensed: Vec<String>,
    /// The parents' Reserved Font Names that the family name uses.
    pub reserved: Vec<String>,
}

impl Identity {
    pub fn new(ingredients: &Ingredients) -> Result<Self> {
        let Ingredients { fonts: fonts @ [a, b], options, share } = *ingredients;
        let middle = share.unwrap_or(0.5);
        let family = options.name.as_deref().map_or_else(|| ingredients.invented_name(), tidy);
        let inferred = Style::inferred(fonts, |which| options.mix.get(which).unwrap_or(middle));
        let style =
            options.style.as_deref().map_or(inferred.clone(), |name| Style::named(&tidy(name), inferred.width_class));
        let notices = |text: &dyn Fn(&Font) -> String| {
            let mut each: Vec<_> = fonts.into_iter().map(text).filter(|text| !text.is_empty()).collect();
            each.dedup();
            each.join(" ")
        };
        let unlicensed: Vec<String> =
            fonts.iter().filter(|font| !font.info.is_ofl()).map(|font| font.name().into()).collect();
        let terms = |font: &Font| match format!("{} {}", font.info.licence, font.info.licence_url).trim() {
            "" => format!("{} states no licence.", font.name()),
            stated => format!("The licence of {}: {stated}", font.name()),
        };
        let own_terms = if unlicensed.is_empty() { OFL } else { MIXED_TERMS };
        let embedding = match a.info.embedding.max(b.info.embedding) {
            Embedding::Installable => 0,
            Embedding::Editable => 8,
            Embedding::PreviewAndPrint => 4,
            Embedding::Restricted => 2,
        };
        let reserved = BTreeSet::from_iter(fonts.iter().flat_map(|font| font.info.reserves(&family)));
        let identity = Self {
            postscript_name: format!("{}-{}", postscript(&family), postscript(&style.name)),
            family,
            width_class: style.width_class,
            style,
            line: ingredients.line(),
            description: description(ingredients),
            copyright: notices(&|font| font.info.copyright.clone()),
            licence: format!("{own_terms} {}", notices(&terms)),
            licence_url: unlicensed.is_empty().then_some(OFL_URL),
            fs_type: embedding | a.info.embedding_flags | b.info.embedding_flags,
            unlicensed,
            reserved: reserved.into_iter().collect(),
        };
        let linked = identity.linked_family();
        if linked.encode_utf16().count() > MAX_FAMILY {
            return Err(Error::Option(format!(
                "the name {linked:?} is over the {MAX_FAMILY} characters that Windows allows a family"
            )));
        }
        Ok(identity)
    }

    /// The name under which programs that know only Regular, Bold and their italics list the font.
    pub fn linked_family(&self) -> String {
        let with = |word: fn(&str) -> &str| {
            [self.family.as_str()].into_iter().chain(self.style.unlinked().map(word)).collect::<Vec<_>>().join(" ")
        };
        Some(with(|word| word))
            .filter(|name| name.encode_utf16().count() <= MAX_FAMILY)
            .unwrap_or_else(|| with(abbreviated))
    }

    /// `Family-Style`, in letters and digits of any script, so that it is safe as a file name.
    pub fn file_stem(&self) -> String {
        [&self.family, &self.style.name].map(|name| name.replace(|c: char| !c.is_alphanumeric(), "")).join("-")
    }

    pub fn full_name(&self) -> String {
        format!("{} {}", self.family, self.style.name)
    }
}

/// One spelling for names that look the same, so that their styles fall into one family.
fn tidy(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ").nfc().collect()
}

fn description(ingredients: &Ingredients) -> String {
    let settings = ingredients.options.settings().map(|(setting, text)| format!("{} {text:.200}", setting.key));
    format!("{}. Blended by fontblend: {}.", ingredients.summary(), settings.collect::<Vec<_>>().join("; "))
}

/// ASCII letters and digits, with a hash in place of any others, so that unlike names stay unlike.
fn postscript(name: &str) -> String {
    let ascii: String = name.chars().filter(char::is_ascii_alphanumeric).collect();
    if name.is_ascii() { ascii } else { format!("{:.24}{:06X}", ascii, xxh3_64(name.as_bytes()) >> 40) }
}
