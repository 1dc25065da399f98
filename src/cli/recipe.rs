//! `fontblend recipe` and `fontblend make`: from a font to its recipe, and back.

use std::path::{Path, PathBuf};

use fontblend::{Error, Font, Kind, Parent, Recipe, Result, Setting, Stamp};
use unicode_normalization::UnicodeNormalization;

use super::args::{Common, MakeArgs, Source, Work};
use super::family::{self, Member};
use super::{blend, folders, report};

pub fn print(sources: &[PathBuf]) -> Result<bool> {
    let mut recipes = Vec::new();
    for font in sources.iter().map(|source| folders::fonts_in(source)).collect::<Result<Vec<_>>>()?.concat() {
        let refuse = |problem: &str| Error::Font { path: font.clone(), problem: problem.into() };
        let (stamp, is_unchanged) =
            Stamp::find(&font)?.ok_or_else(|| refuse("it has no recipe: fontblend did not write it"))?;
        if stamp.recipe.is_empty() {
            return Err(refuse("it has no recipe: fontblend 0.1.0 recorded none"));
        }
        if !is_unchanged {
            report::complain(format_args!(
                "{} was changed after it was made, and its recipe does not say how",
                font.display()
            ));
        }
        for recipe in Recipe::parse(&stamp.recipe).map_err(|problem| refuse(&format!("in its recipe, {problem}")))? {
            // One font may be there in several formats.
            if !recipes.contains(&recipe) {
                recipes.push(recipe);
            }
        }
    }
    if recipes.is_empty() {
        return Err(folders::unreadable(&sources[0], "it holds no font"));
    }
    report::say(Recipe::to_toml(&recipes).trim_end());
    Ok(true)
}

pub fn make(args: &MakeArgs) -> Result<bool> {
    let recipes = Recipe::parse(&folders::read_text(&args.recipe)?);
    let recipes = recipes.map_err(|problem| folders::unreadable(&args.recipe, problem))?;
    let elsewhere = args.fonts.iter().map(|folder| folders::fonts_in(folder)).collect::<Result<Vec<_>>>()?.concat();
    let search = Search { recipe: &args.recipe, elsewhere };
    let (work, first) = (&args.work, &recipes[0]);
    let named = first.parents.each_ref().map(|parent| folders::locate(&args.recipe, &parent.file));
    let has_folder = named.iter().any(|path| path.is_dir() && !folders::is_font(path));
    if recipes.len() == 1 && !has_folder {
        let sources =
            search.parents(first)?.map(|font| Source { path: font.path().into(), instance: font.instance().clone() });
        return blend::run(&sources, &Work { common: search.common(&work.common, first)?, ..work.clone() });
    }
    if !work.proof.is_empty() || work.drawings.is_some() {
        return Err(Error::Option("--proof and --drawings are for one font, and this recipe is for a family".into()));
    }
    if recipes.len() == 1 {
        return family::run([&named[0], &named[1]], &work.output, &search.common(&work.common, first)?);
    }
    let blender = work.common.over(first).blender()?;
    let fonts = recipes.iter().map(|recipe| search.parents(recipe)).collect::<Result<Vec<_>>>()?;
    let members = recipes
        .iter()
        .zip(&fonts)
        .map(|(recipe, fonts)| Ok(Member { fonts: fonts.each_ref(), common: search.common(&work.common, recipe)? }));
    family::make(&blender, &members.collect::<Result<Vec<_>>>()?, &[], &work.output).map(|()| true)
}

/// Finds the files that a recipe names.
struct Search<'a> {
    recipe: &'a Path,
    /// The fonts in the folders that were given for it.
    elsewhere: Vec<PathBuf>,
}

impl Search<'_> {
    /// Every file that a name may stand for, of which there is at least one.
    fn candidates(&self, file: &str) -> Result<Vec<PathBuf>> {
        let name = |path: &Path| String::from_iter(path.file_name().unwrap_or_default().to_string_lossy().nfc());
        let is_namesake = |font: &&PathBuf| name(font) == name(file.as_ref());
        let near = [folders::locate(self.recipe, file), file.into()].into_iter().filter(|path| path.exists());
        let found: Vec<_> = near.chain(self.elsewhere.iter().filter(is_namesake).cloned()).collect();
        let problem = "it is not beside the recipe or in the current folder; --fonts names a folder to look in";
        if found.is_empty() { Err(folders::unreadable(file.as_ref(), problem)) } else { Ok(found) }
    }

    fn parents(&self, recipe: &Recipe) -> Result<[Font; 2]> {
        Ok([self.parent(&recipe.parents[0], "a")?, self.parent(&recipe.parents[1], "b")?])
    }

    fn parent(&self, parent: &Parent, side: &str) -> Result<Font> {
        let open = |path: PathBuf| {
            let font = Font::open_instance(&path, &parent.instance)?;
            if parent.hash.as_ref().is_none_or(|hash| *hash == font.hash()) {
                return Ok(font);
            }
            let problem =
                format!("it is not the file that the recipe was made from; delete hash-{side} to use it all the same");
            Err(Error::Font { path, problem })
        };
        let mut tries = self.candidates(&parent.file)?.into_iter().map(open);
        let first = tries.next().expect("there is a candidate");
        first.or_else(|error| tries.find(Result::is_ok).unwrap_or(Err(error)))
    }

    /// The arguments over a recipe, with the files that its options name found.
    fn common(&self, common: &Common, recipe: &Recipe) -> Result<Common> {
        let mut recipe = recipe.clone();
        for (key, text) in &mut recipe.settings {
            if Setting::named(key).is_some_and(|setting| setting.kind == Kind::Path)
                && !common.flags.0.contains_key(key)
            {
                *text = self.candidates(text)?[0].to_string_lossy().into();
            }
        }
        Ok(common.over(&recipe))
    }
}
