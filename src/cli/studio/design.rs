//! A recipe in the form in which the page edits it.

use std::collections::BTreeMap;
use std::path::Path;

use fontblend::{Axes, Error, Font, Instance, Kind, Options, Recipe, Result, Setting, Settings, Value, tidy_share};
use serde::{Deserialize, Serialize};

#[derive(Deserialize, Serialize)]
pub struct Design {
    pub parents: [Parent; 2],
    lambda: f64,
    /// The traits that do not follow λ.
    #[serde(default)]
    mix: BTreeMap<String, f64>,
    #[serde(default)]
    glyphs: BTreeMap<char, Fix>,
    /// Every other option, as text.
    #[serde(default)]
    settings: Settings,
}

/// Names a font on the shelf. Its `file` is only ever compared with others, and never opened.
#[derive(Deserialize, Serialize)]
pub struct Parent {
    pub file: String,
    pub hash: Option<String>,
    face: u32,
    axes: Axes,
}

/// What was chosen for one character.
#[derive(Default, Deserialize, Serialize)]
struct Fix {
    /// The parent whose construction it has.
    from: Option<usize>,
    share: Option<f64>,
    /// As text, since JavaScript's numbers do not hold every seed.
    seed: Option<String>,
}

impl Parent {
    fn new(file: &Path, hash: Option<String>, Instance { face, axes }: Instance) -> Self {
        Self { file: file.file_name().unwrap_or_default().to_string_lossy().into(), hash, face, axes }
    }

    pub fn of(font: &Font) -> Self {
        Self::new(font.path(), Some(font.hash()), font.instance().clone())
    }

    pub fn instance(&self) -> Instance {
        Instance { face: self.face, axes: self.axes.clone() }
    }
}

impl Design {
    /// A variable font's recipe opens at its middle.
    pub fn from_recipe(text: &str) -> Result<Self> {
        let recipes =
            Recipe::parse(text).map_err(|problem| Error::Option(format!("the recipe cannot be opened: {problem}")))?;
        let Ok([recipe]) = <[Recipe; 1]>::try_from(recipes) else {
            return Err(Error::Option(
                "the recipe is for a family, and the studio holds one font; use fontblend make".into(),
            ));
        };
        let (options, mut glyphs) = (read_options(&recipe.settings)?, BTreeMap::<char, Fix>::new());
        for (side, characters) in [&options.from_a, &options.from_b].into_iter().enumerate() {
            characters.iter().for_each(|c| glyphs.entry(*c).or_default().from = Some(side));
        }
        options.shares.iter().for_each(|(c, share)| glyphs.entry(*c).or_default().share = Some(*share));
        options.seeds.iter().for_each(|(c, seed)| glyphs.entry(*c).or_default().seed = Some(seed.text()));
        let mut settings = recipe.settings;
        settings.retain(|key, _| !["mix", "from-a", "from-b", "shares", "seeds"].contains(&key.as_str()));
        Ok(Self {
            parents: recipe.parents.map(|parent| Parent::new(parent.file.as_ref(), parent.hash, parent.instance)),
            lambda: recipe.share.unwrap_or(0.5),
            mix: options.mix.iter().map(|(which, share)| (which.to_string(), share)).collect(),
            glyphs,
            settings,
        })
    }

    /// λ, as a recipe would be read.
    pub fn share(&self) -> f64 {
        tidy_share(self.lambda)
    }

    pub fn options(&self) -> Result<Options> {
        let mut options = read_options(&self.settings)?;
        self.mix.iter().try_for_each(|(which, share)| options.mix.set(which.parse()?, *share))?;
        for (&character, Fix { from, share, seed }) in &self.glyphs {
            let wrong = |problem| Error::Option(format!("for {character}, {problem}"));
            options.from_a.extend((*from == Some(0)).then_some(character));
            options.from_b.extend((*from == Some(1)).then_some(character));
            if let Some(share) = share {
                options.shares.insert(character, f64::read(&share.text()).map_err(wrong)?);
            }
            if let Some(seed) = seed {
                options.seeds.insert(character, u64::read(seed).map_err(wrong)?);
            }
        }
        Ok(options)
    }
}

/// Refuses any option that would read a file, since a request must not name one.
fn read_options(settings: &Settings) -> Result<Options> {
    let paths = Setting::all().iter().filter(|setting| setting.kind == Kind::Path);
    if let Some(key) = paths.map(|setting| &setting.key).find(|key| settings.contains_key(*key)) {
        return Err(Error::Option(format!("the studio opens no file for {key}; use fontblend make")));
    }
    let options = Options::from_settings(settings)?;
    options.check().map(|()| options)
}
