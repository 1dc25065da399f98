//! Reads and writes the values that people type.

use std::collections::{BTreeMap, BTreeSet};

use super::Kind;
use crate::design::{Mix, SHARES};
use crate::remark::Constructions;

/// A value with a text from which it can be read back.
pub trait Value: Sized {
    /// The form of the text.
    const KIND: Kind;

    /// The value, or what is wrong with the text.
    fn read(text: &str) -> Result<Self, String>;

    /// The text, which is empty for a value that stands for "not set".
    fn text(&self) -> String;
}

/// Makes a [`Value`] of a type that has `FromStr` and `Display`.
macro_rules! from_str {
    ($type:ty, $kind:expr) => {
        impl $crate::setting::Value for $type {
            const KIND: $crate::setting::Kind = $kind;

            fn read(text: &str) -> std::result::Result<Self, String> {
                text.parse::<Self>().map_err(|error| error.to_string())
            }

            fn text(&self) -> String {
                self.to_string()
            }
        }
    };
}
pub(crate) use from_str;

/// Declares an enum that is typed as a word. The first choice is the default.
macro_rules! choices {
    (#[doc = $about:literal] $name:ident { $(#[doc = $help:literal] $choice:ident = $word:literal,)* }) => {
        #[doc = $about]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub enum $name {
            #[default]
            $(#[doc = $help] $choice,)*
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str(match self { $(Self::$choice => $word,)* })
            }
        }

        impl std::str::FromStr for $name {
            type Err = String;

            fn from_str(text: &str) -> std::result::Result<Self, String> {
                match text.to_lowercase().as_str() {
                    $($word => Ok(Self::$choice),)*
                    _ => Err(format!("{text:?} is not one of {}", [$($word),*].join(", "))),
                }
            }
        }

        $crate::setting::from_str!($name, $crate::setting::Kind::Choice(&[$(($word, $help.trim_ascii())),*]));
    };
}
pub(crate) use choices;

from_str!(u32, Kind::Number);
from_str!(u64, Kind::Number);
from_str!(f32, Kind::Number);
from_str!(Mix, Kind::Text("TRAITS"));

impl Value for String {
    const KIND: Kind = Kind::Text("NAME");

    fn read(text: &str) -> Result<Self, String> {
        Ok(text.into())
    }

    fn text(&self) -> String {
        self.clone()
    }
}

impl Value for bool {
    const KIND: Kind = Kind::Switch;

    fn read(text: &str) -> Result<Self, String> {
        text.to_lowercase().parse().map_err(|_| format!("{text:?} is neither true nor false"))
    }

    fn text(&self) -> String {
        if *self { "true" } else { "" }.into()
    }
}

impl<T: Value> Value for Option<T> {
    const KIND: Kind = T::KIND;

    fn read(text: &str) -> Result<Self, String> {
        T::read(text).map(Some)
    }

    fn text(&self) -> String {
        self.as_ref().map(T::text).unwrap_or_default()
    }
}

/// The only `f64` that people type is a share.
impl Value for f64 {
    const KIND: Kind = Kind::Number;

    fn read(text: &str) -> Result<Self, String> {
        read_share(text)
    }

    fn text(&self) -> String {
        self.to_string()
    }
}

/// Rounds a share to four places, so that 40% and 0.4 are one number and sweeps have short file names.
pub fn tidy_share(share: f64) -> f64 {
    (share * 1e4).round() / 1e4 + 0.0
}

/// A share of the first parent, typed as `0.4` or `40%`.
pub fn read_share(text: &str) -> Result<f64, String> {
    let number = |text: &str| match text.trim().strip_suffix('%') {
        Some(percent) => percent.trim().parse::<f64>().ok().map(|percent| percent / 100.0),
        None => text.trim().parse().ok(),
    };
    let valid = |text: &str| number(text).filter(|share| SHARES.contains(share)).map(tidy_share);
    valid(text).ok_or_else(|| {
        let as_percent = || valid(&format!("{text}%")).filter(|share| *share >= 0.05);
        let meant = valid(&text.replace(',', ".")).or_else(as_percent);
        let advice = meant.map_or(String::new(), |meant| format!("; did you mean {meant}?"));
        format!("a share runs from {} to {}, such as 0.4 or 40%{advice}", SHARES.start(), SHARES.end())
    })
}

/// Plain text, or a list such as `U+20-7E,U+20AC` in which text may stand too.
impl Value for BTreeSet<char> {
    const KIND: Kind = Kind::Text("CHARS");

    fn read(text: &str) -> Result<Self, String> {
        fn code_points(word: &str) -> Option<&str> {
            word.strip_prefix("U+").or(word.strip_prefix("u+")).filter(|rest| !rest.is_empty())
        }
        let words = || text.split([',', ' ']);
        if !words().any(|word| code_points(word).is_some()) {
            return Ok(text.chars().collect());
        }
        let mut found = BTreeSet::new();
        for word in words() {
            let Some(range) = code_points(word) else {
                found.extend(word.chars());
                continue;
            };
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            let read = |hex: &str| char::from_u32(u32::from_str_radix(code_points(hex).unwrap_or(hex), 16).ok()?);
            match read(first).zip(read(last)) {
                Some((first, last)) if first <= last => found.extend(first..=last),
                _ => return Err(format!("{word} is not a character or a rising range such as U+20-7E")),
            }
        }
        Ok(found)
    }

    fn text(&self) -> String {
        /// More characters than this are shorter, or no harder to read, as ranges.
        const SPELT: usize = 64;
        if self.len() <= SPELT
            && self.iter().all(|c| c.is_ascii_graphic() || !c.is_ascii() && c.escape_debug().len() == 1)
        {
            return self.iter().collect();
        }
        let codes: Vec<u32> = self.iter().copied().map(u32::from).collect();
        let range = |run: &[u32]| match run {
            [first, .., last] => format!("U+{first:X}-{last:X}"),
            _ => format!("U+{:X}", run[0]),
        };
        codes.chunk_by(|a, b| a + 1 == *b).map(range).collect::<Vec<_>>().join(",")
    }
}

/// The leading parent, and after a colon the characters that are taken whole from it.
impl Value for Constructions {
    const KIND: Kind = Kind::Text("PARENT[:CHARS]");

    fn read(text: &str) -> Result<Self, String> {
        match text.split_once(':').unwrap_or((text, "")) {
            (lead @ ("a" | "b"), whole) => Ok(Self { second_leads: lead == "b", whole: BTreeSet::read(whole)? }),
            _ => Err(format!("{text:?} is not a parent and any characters, such as a or b:gQ")),
        }
    }

    fn text(&self) -> String {
        let lead = if self.second_leads { "b" } else { "a" };
        if self.whole.is_empty() { lead.into() } else { format!("{lead}:{}", self.whole.text()) }
    }
}

/// Named numbers, such as `wght=700,wdth=80`.
impl Value for Vec<(String, f32)> {
    const KIND: Kind = Kind::Text("AXES");

    fn read(text: &str) -> Result<Self, String> {
        let item = |part: &str| {
            part.split_once('=').and_then(|(name, value)| Some((name.trim().into(), value.trim().parse().ok()?)))
        };
        text.split(',')
            .map(|part| item(part).ok_or_else(|| format!("{part:?} is not a name, = and a number")))
            .collect()
    }

    fn text(&self) -> String {
        self.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(",")
    }
}

/// A value for each of some characters, such as `g=0.2,ae=1,U+30-39=0`.
impl<T: Value + Clone> Value for BTreeMap<char, T> {
    const KIND: Kind = Kind::Text("CHARS=N");

    fn read(text: &str) -> Result<Self, String> {
        let (mut found, mut rest) = (BTreeMap::new(), text);
        // An item's first character is never a separator, so that the comma and the equals sign can have values.
        while let Some(first) = rest.chars().next() {
            let end = rest[first.len_utf8()..].find('=').ok_or_else(|| format!("{rest:?} is not such as g=1"))?;
            let (characters, after) = rest.split_at(first.len_utf8() + end);
            let (value, more) = after[1..].split_once(',').unwrap_or((&after[1..], ""));
            let value = T::read(value.trim()).map_err(|problem| format!("for {characters}, {problem}"))?;
            found.extend(BTreeSet::read(characters.trim())?.into_iter().map(|character| (character, value.clone())));
            rest = more.trim_start();
        }
        Ok(found)
    }

    fn text(&self) -> String {
        let item =
            |(character, value): (&char, &T)| format!("{}={}", BTreeSet::from([*character]).text(), value.text());
        self.iter().map(item).collect::<Vec<_>>().join(",")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_is_a_fraction_or_a_percentage() {
        assert_eq!(["0.4", "40%", " 40 % "].map(read_share), [Ok(0.4), Ok(0.4), Ok(0.4)]);
        for mistake in ["40", "0,4"] {
            assert!(read_share(mistake).unwrap_err().ends_with("did you mean 0.4?"));
        }
        for nonsense in ["-0.6", "1.6", "nan", "151%", ""] {
            assert!(!read_share(nonsense).unwrap_err().contains("did you mean"));
        }
    }

    #[test]
    fn characters_are_text_or_ranges() {
        let read = |text| BTreeSet::read(text).map(String::from_iter);
        assert_eq!(read("b,a-U+"), Ok("+,-Uab".into()));
        assert_eq!(read("U+41-43, u+0078-U+0079,é"), Ok("ABCxyé".into()));
        assert!(read("U+43-41").is_err() && read("U+110000").is_err());
        assert_eq!(BTreeSet::from_iter("\0ab c€".chars()).text(), "U+0,U+20,U+61-63,U+20AC");
    }

    #[test]
    fn any_character_can_have_a_value() {
        let shares = BTreeMap::<char, f64>::read("ab=20%, ,=1,==0,U+20AC=0.5").unwrap();
        assert_eq!(shares, [('a', 0.2), ('b', 0.2), (',', 1.0), ('=', 0.0), ('€', 0.5)].into());
        assert_eq!(BTreeMap::read(&shares.text()), Ok(shares));
        assert!(BTreeMap::<char, f64>::read("g").is_err());
    }
}
