//! How a font or a family is made, as TOML that people may edit. `docs/recipes.md` specifies it.

use std::fmt::Write;

use toml::{Table, Value as Toml};

use crate::options::Options;
use crate::setting::{Kind, Setting, Settings, Value, read_share};
use crate::source::{Axes, Font, Instance};

const FORMAT: i64 = 1;
/// The keys that are not options, in the order in which they are written.
const OWN_KEYS: [(&str, Kind); 11] = [
    ("made-with", TEXT),
    ("a", TEXT),
    ("hash-a", TEXT),
    ("face-a", Kind::Number),
    ("axes-a", TEXT),
    ("b", TEXT),
    ("hash-b", TEXT),
    ("face-b", Kind::Number),
    ("axes-b", TEXT),
    ("lambda", Kind::Number),
    ("variable", Kind::Switch),
];
const TEXT: Kind = Kind::Text("");
/// The list of a family's fonts.
const STYLES: &str = "styles";

/// How one font is made.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Recipe {
    /// The first parent and the second.
    pub parents: [Parent; 2],
    /// λ, or `None` for a variable font.
    pub share: Option<f64>,
    /// The options, for [`Options::from_settings`].
    pub settings: Settings,
    /// What [`Blender::description`](crate::Blender::description) was when the font was made.
    pub made_with: Option<String>,
}

/// A parent, as a recipe names it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Parent {
    /// The file. A font records only its name, and never a folder, since fonts get shared.
    pub file: String,
    /// What [`Font::hash`] must be.
    pub hash: Option<String>,
    /// The face or instance to take from the file.
    pub instance: Instance,
}

impl Recipe {
    pub(crate) fn new(fonts: [&Font; 2], share: Option<f64>, options: &Options, made_with: String) -> Self {
        let parents = fonts.map(|font| Parent {
            file: font.path().file_name().unwrap_or_default().to_string_lossy().into(),
            hash: Some(font.hash()),
            instance: font.instance().clone(),
        });
        let settings = options.settings().map(|(setting, text)| (setting.key.clone(), text)).collect();
        Self { parents, share, settings, made_with: Some(made_with) }
    }

    /// The recipe of each font that a text describes, or what is wrong with it.
    pub fn parse(text: &str) -> Result<Vec<Self>, String> {
        let mut table: Table = text.parse().map_err(|error: toml::de::Error| {
            let line = 1 + text.bytes().take(error.span().map_or(0, |span| span.start)).filter(|c| *c == b'\n').count();
            format!("it is not TOML: line {line}: {}", error.message())
        })?;
        match table.remove("format") {
            Some(Toml::Integer(FORMAT)) => {}
            Some(Toml::Integer(newer)) if newer > FORMAT => {
                return Err(format!("its format is {newer}, and this release reads up to {FORMAT}; update fontblend"));
            }
            _ => return Err(format!("it needs the line format = {FORMAT} at its top")),
        }
        let styles = match table.remove(STYLES).map(Toml::try_into::<Vec<Table>>) {
            None => return Ok(vec![Self::from_entries(entries(&table)?)?]),
            Some(styles) => styles.ok().filter(|styles| !styles.is_empty()),
        };
        let (shared, styles) = (entries(&table)?, styles.ok_or(format!("each style needs a [[{STYLES}]] above it"))?);
        let recipe = |style: &Table| Self::from_entries(shared.clone().into_iter().chain(entries(style)?).collect());
        styles
            .iter()
            .zip(1..)
            .map(|(style, at)| recipe(style).map_err(|problem| format!("style {at}: {problem}")))
            .collect()
    }

    /// The text of one recipe, or of a family, in which what the styles share stands above them.
    pub fn to_toml(recipes: &[Self]) -> String {
        let mut styles: Vec<Settings> = recipes.iter().map(Self::entries).collect();
        let mut shared = styles.first().cloned().unwrap_or_default();
        shared.retain(|key, text| styles.iter().all(|style| style.get(key) == Some(text)));
        let mut toml = format!("format = {FORMAT}\n{}", lines(&shared));
        for style in styles.iter_mut().filter(|_| recipes.len() > 1) {
            style.retain(|key, _| !shared.contains_key(key));
            write!(toml, "\n[[{STYLES}]]\n{}", lines(style)).ok();
        }
        toml
    }

    fn entries(&self) -> Settings {
        let share = self.share.map_or(("variable", true.text()), |share| ("lambda", share.text()));
        let mut own = vec![(share.0.to_string(), share.1), ("made-with".into(), self.made_with.text())];
        for (side, Parent { file, hash, instance }) in ["a", "b"].iter().zip(&self.parents) {
            let face = Some(instance.face).filter(|face| *face > 0);
            let texts =
                [("", file.clone()), ("hash-", hash.text()), ("face-", face.text()), ("axes-", instance.axes.text())];
            own.extend(texts.map(|(prefix, text)| (format!("{prefix}{side}"), text)));
        }
        own.into_iter().filter(|(_, text)| !text.is_empty()).chain(self.settings.clone()).collect()
    }

    fn from_entries(mut entries: Settings) -> Result<Self, String> {
        fn take<T: Value>(entries: &mut Settings, key: &str) -> Result<Option<T>, String> {
            entries.remove(key).map(|text| T::read(&text).map_err(|problem| format!("{key}: {problem}"))).transpose()
        }
        let mut parent = |side: &str| -> Result<_, String> {
            let (face, axes) =
                (take(&mut entries, &format!("face-{side}"))?, take::<Axes>(&mut entries, &format!("axes-{side}"))?);
            Ok(Parent {
                file: entries.remove(side).ok_or(format!("it names no parent {side}"))?,
                hash: entries.remove(&format!("hash-{side}")),
                instance: Instance { face: face.unwrap_or_default(), axes: axes.unwrap_or_default() },
            })
        };
        let parents = [parent("a")?, parent("b")?];
        let share = match (entries.remove("lambda"), take(&mut entries, "variable")?) {
            (Some(_), Some(true)) => return Err("a variable font has no lambda".into()),
            (None, Some(true)) => None,
            (share, _) => {
                Some(share.map_or(Ok(0.5), |text| read_share(&text)).map_err(|problem| format!("lambda: {problem}"))?)
            }
        };
        let made_with = entries.remove("made-with");
        for (key, text) in &entries {
            // Only the caller knows where a path starts from.
            let setting = Setting::named(key).filter(|setting| setting.kind != Kind::Path);
            setting.map_or(Ok(()), |setting| setting.check(text)).map_err(|problem| format!("{key}: {problem}"))?;
        }
        Ok(Self { parents, share, settings: entries, made_with })
    }
}

/// Every key with the form of its value, in the order in which they are written.
fn keys() -> impl Iterator<Item = (&'static str, Kind)> {
    OWN_KEYS.into_iter().chain(Setting::all().iter().map(|setting| (setting.key.as_str(), setting.kind)))
}

fn lines(entries: &Settings) -> String {
    let line = |(key, kind): (&str, Kind)| {
        let text = entries.get(key)?;
        let is_bare = matches!(kind, Kind::Number | Kind::Switch) && text.parse::<Toml>().is_ok();
        Some(format!("{key} = {}\n", if is_bare { text.clone() } else { Toml::from(text.as_str()).to_string() }))
    };
    keys().filter_map(line).collect()
}

/// Each value as it would be typed after its flag. A table stands for `key=value,key=value`.
fn entries(table: &Table) -> Result<Settings, String> {
    fn text(value: &Toml) -> Option<String> {
        match value {
            Toml::String(text) => Some(text.clone()),
            Toml::Table(table) => {
                let items = table.iter().map(|(key, value)| Some(format!("{key}={}", text(value)?)));
                Some(items.collect::<Option<Vec<_>>>()?.join(","))
            }
            Toml::Array(_) | Toml::Datetime(_) => None,
            number => Some(number.to_string()),
        }
    }
    let entry = |(key, value): (&String, &Toml)| {
        if keys().all(|known| known.0 != key) {
            let others: Vec<_> = OWN_KEYS.iter().map(|own| own.0).chain([STYLES]).collect();
            let advice = Setting::meant(key, &others).map(|meant| format!("; did you mean {meant}?"));
            return Err(format!("there is no key {key:?}{}", advice.unwrap_or_default()));
        }
        Ok((key.clone(), text(value).ok_or(format!("{key} takes one text, number or table"))?))
    };
    table.iter().map(entry).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const FAMILY: &str = r#"format = 1
lambda = 0.4
name = "7"
seed = "18446744073709551615"

[[styles]]
a = 'it"s.ttf'
axes-a = "wght=700"
b = "b.ttc"
face-b = 1

[[styles]]
a = "a.ttf"
b = "c.ttf"
as-published = true
"#;

    #[test]
    fn a_family_is_written_as_it_is_read() {
        let recipes = Recipe::parse(FAMILY).unwrap();
        assert_eq!(
            (recipes[1].share, &recipes[0].parents[0].instance.axes),
            (Some(0.4), &vec![("wght".into(), 700.0)])
        );
        assert_eq!(Recipe::to_toml(&recipes), FAMILY);
    }

    #[test]
    fn each_mistake_is_named() {
        let mistakes = [
            ("lambda", "lamda", "there is no key \"lamda\"; did you mean lambda?"),
            ("format = 1", "format = 2", "its format is 2"),
            ("format = 1", "", "format = 1"),
            ("b = \"c.ttf\"", "", "style 2: it names no parent b"),
            ("0.4", "0,4", "line 2"),
            ("0.4", "40", "did you mean 0.4?"),
            ("as-published", "variable", "a variable font has no lambda"),
        ];
        for (right, wrong, cause) in mistakes {
            let said = Recipe::parse(&FAMILY.replace(right, wrong)).unwrap_err();
            assert!(said.contains(cause), "{said}");
        }
    }
}
