//! Options as text. Flags, recipes, lists, fingerprints and proofs all go by this one description of them.

mod value;

use std::collections::BTreeMap;

pub use value::{Value, read_share, tidy_share};
pub(crate) use value::{choices, from_str};

use crate::error::{Error, Result};
use crate::options::Options;

/// The text of some options, by their keys.
pub type Settings = BTreeMap<String, String>;

/// The form of an option's text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// `true` or `false`.
    Switch,
    /// A number.
    Number,
    /// One of these words, each with its meaning.
    Choice(&'static [(&'static str, &'static str)]),
    /// The path of a file that the option reads. The value's own text is only the file's name.
    Path,
    /// Other text, with a word for what it holds.
    Text(&'static str),
}

/// What an option bears on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The whole font.
    Design,
    /// The whole font, and few people need it.
    Expert,
    /// Details of a font that stays the same one, so its made-up name stays too.
    Fix,
    /// Only whether the font may be made, so no font records it.
    Permission,
}

/// One field of [`Options`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Setting {
    /// The field's name, with hyphens.
    pub key: String,
    /// What it does, in a line.
    pub help: &'static str,
    /// The form of its text.
    pub kind: Kind,
    /// What it bears on.
    pub role: Role,
    pub(crate) get: fn(&Options) -> String,
    pub(crate) set: fn(&mut Options, &str) -> std::result::Result<(), String>,
}

impl Setting {
    /// Every option that has a text.
    pub fn all() -> &'static [Self] {
        &crate::options::SETTINGS
    }

    /// The option with this key.
    pub fn named(key: &str) -> Option<&'static Self> {
        Self::all().iter().find(|setting| setting.key == key)
    }

    /// The key, of an option or one of `others`, that `word` seems to be a misspelling of.
    pub fn meant<'a>(word: &str, others: &[&'a str]) -> Option<&'a str> {
        /// The share of a word's letters that must be right.
        const ALIKE: f64 = 0.65;
        let keys = Self::all().iter().map(|setting| setting.key.as_str()).chain(others.iter().copied());
        let scored = keys.map(|key| (strsim::normalized_damerau_levenshtein(&word.to_lowercase(), key), key));
        scored.filter(|(score, _)| *score >= ALIKE).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, key)| key)
    }

    /// Its text in these options, which is empty where it is not set.
    pub fn text(&self, options: &Options) -> String {
        (self.get)(options)
    }

    /// Says what is wrong with a text, if anything.
    pub fn check(&self, text: &str) -> std::result::Result<(), String> {
        (self.set)(&mut Options::default(), text)
    }
}

impl Options {
    /// The defaults, or the paper's with `as-published`, as `settings` change them.
    pub fn from_settings(settings: &Settings) -> Result<Self> {
        let changed = |base: Self| {
            settings.iter().try_fold(base, |mut options, (key, text)| {
                let setting = Setting::named(key).ok_or_else(|| Error::Option(format!("there is no option {key}")))?;
                (setting.set)(&mut options, text).map_err(|problem| Error::Option(format!("{key}: {problem}")))?;
                Ok(options)
            })
        };
        let options = changed(Self::default())?;
        if options.as_published { changed(Self::published()) } else { Ok(options) }
    }

    /// Each option that shapes the font and is set, with its text.
    pub fn settings(&self) -> impl Iterator<Item = (&'static Setting, String)> {
        let shaping = Setting::all().iter().filter(|setting| setting.role != Role::Permission);
        shaping.map(|setting| (setting, setting.text(self))).filter(|(_, text)| !text.is_empty())
    }
}

/// Declares [`Options`], its defaults and its settings from one list of `field: Type = default, Role;`.
/// A field's first line of documentation is its help.
macro_rules! options {
    ($(#[doc = $help:literal] $(#[doc = $more:literal])* $field:ident: $type:ty = $default:expr, $role:ident;)*) => {
        /// Everything that shapes a blend except its parents and λ. Start from [`Options::default`].
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct Options {
            $(#[doc = $help] $(#[doc = $more])* pub $field: $type,)*
            /// Keep the models' images in the blend.
            pub keep_drawings: bool,
        }

        impl Default for Options {
            fn default() -> Self {
                Self { $($field: $default,)* keep_drawings: false }
            }
        }

        pub static SETTINGS: std::sync::LazyLock<Vec<$crate::setting::Setting>> = std::sync::LazyLock::new(|| {
            use $crate::setting::{Role, Setting, Value};
            vec![$(Setting {
                key: stringify!($field).replace('_', "-"),
                help: $help.trim().trim_end_matches('.'),
                kind: <$type>::KIND,
                role: Role::$role,
                get: |options| Value::text(&options.$field),
                set: |options, text| <$type as Value>::read(text).map(|value| options.$field = value),
            }),*]
        });
    };
}
pub(crate) use options;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::options::Outlines;

    fn options(settings: &[(&str, &str)]) -> Result<Options> {
        Options::from_settings(&settings.iter().map(|(key, text)| (key.to_string(), text.to_string())).collect())
    }

    #[test]
    fn options_come_back_from_their_text() {
        let given = [("as-published", "true"), ("steps", "3"), ("chars", "U+0-FF"), ("from-a", "g,"), ("name", "7")];
        let made = options(&given).unwrap();
        assert_eq!((made.outlines, made.steps, made.guidance), (Outlines::Traced, 3, 3.0));
        let settings = made.settings().map(|(setting, text)| (setting.key.clone(), text)).collect();
        assert_eq!(Options::from_settings(&settings).unwrap(), made);
    }

    #[test]
    fn a_wrong_key_or_text_is_named() {
        assert_eq!(options(&[("sed", "1")]).unwrap_err().to_string(), "there is no option sed");
        assert!(options(&[("method", "magic")]).unwrap_err().to_string().contains("condition, noise"));
        assert_eq!([Setting::meant("Lamda", &["lambda"]), Setting::meant("date", &[])], [Some("lambda"), None]);
    }
}
