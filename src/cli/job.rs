//! One blend that was asked for, and the steps that every command takes with it.

use std::ffi::OsStr;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use fontblend::{Blend, Destination, Error, Font, Method, Pair, Recipe, Result};

use super::args::Common;
use super::{folders, interrupt, template};

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub parents: [&'a Path; 2],
    /// What `{a}` and `{b}` stand for.
    pub stems: [&'a OsStr; 2],
    pub method: Method,
    /// λ, or `None` for the variable font.
    pub share: Option<f64>,
}

impl<'a> Job<'a> {
    /// Each λ with the first method, then each with the next.
    pub fn all(parents: [&'a Path; 2], common: &Common) -> Vec<Self> {
        let (stems, shares) = (parents.map(folders::stem), common.shares());
        let with = |method| shares.iter().map(move |&share| Self { parents, stems, method, share });
        common.methods().into_iter().flat_map(with).collect()
    }

    pub fn lambda(&self) -> String {
        self.share.map_or("variable".into(), |share| share.to_string())
    }

    /// The checked places to which the templates lead, for a font whose `Family-Style` is `name`.
    pub fn destinations(
        &self,
        templates: &[PathBuf],
        name: &str,
        inputs: &[&Path],
        force: bool,
    ) -> Result<Vec<Destination>> {
        let check = |template: &PathBuf| Destination::new(template::fill(template, self, name), inputs, force);
        interrupt::deferred(|| templates.iter().map(check).collect())
    }

    pub fn blend(&self, pair: &mut Pair) -> Result<(Blend, Duration)> {
        let start = Instant::now();
        let blend = match self.share {
            Some(share) => pair.blend(share)?,
            None => pair.variable()?,
        };
        Ok((blend, start.elapsed()))
    }
}

impl Display for Job<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} + {} ({}, {})", self.parents[0].display(), self.parents[1].display(), self.lambda(), self.method)
    }
}

/// A path with `{a}` or `{b}` stands for a parent by its stem, which another font in another folder may have too.
/// Refuses to replace the blend of such a namesake, as against one of the same parent before it changed.
pub fn check_parents(templates: &[PathBuf], outputs: &[Destination], fonts: [&Font; 2], common: &Common) -> Result<()> {
    for (template, output) in templates.iter().zip(outputs).filter(|_| !common.force) {
        let Some(stamp) = output.stamp() else { continue };
        let Some(recipe) = Recipe::parse(&stamp.recipe).ok().and_then(|mut recipes| recipes.pop()) else { continue };
        for (side, placeholder) in ["{a}", "{b}"].into_iter().enumerate() {
            let (font, old) = (fonts[side], &stamp.parents[side]);
            if template::holds(template, placeholder)
                && recipe.parents[side].hash != Some(font.hash())
                && !is_revised(font, old, output.resolved()).unwrap_or(false)
            {
                let problem = format!("it is a blend of {old} from another file than {}", font.path().display());
                return Err(Error::Occupied { path: output.path().into(), problem });
            }
        }
    }
    Ok(())
}

/// Whether a font was edited in place since `blend` was written, or saved anew under the name that it had then.
/// Stamps hold no folders, so there is only that to go by.
fn is_revised(font: &Font, old_name: &str, blend: &Path) -> std::io::Result<bool> {
    let (file, written) = (font.path().metadata()?, blend.metadata()?.modified()?);
    Ok(if file.created().is_ok_and(|created| created >= written) {
        font.name() == old_name
    } else {
        file.modified()? >= written
    })
}

/// Writes a blend, and says how long that took.
pub fn save(blend: &Blend, outputs: &[Destination]) -> Result<Duration> {
    let start = Instant::now();
    outputs.iter().try_for_each(|output| interrupt::deferred(|| blend.save_to(output)))?;
    Ok(start.elapsed())
}

/// Turns a panic on any thread of the work into an error that names its `subject`, so that other work goes on.
pub fn guarded<T>(subject: impl Display, work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let words = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        let words = words.unwrap_or("no reason given");
        Err(Error::Build(format!("{subject} met a bug in fontblend ({words}); RUST_BACKTRACE=1 shows where")))
    })
}

#[cfg(test)]
mod tests {
    use rayon::prelude::*;

    use super::*;

    #[test]
    fn a_panic_on_a_worker_fails_only_its_own_job() {
        let sum = |last: usize| guarded("row 2", || Ok((0..=last).into_par_iter().map(|at| [1, 2][at]).sum::<u8>()));
        let said = sum(2).unwrap_err().to_string();
        assert!(said.contains("row 2") && said.contains("out of bounds"), "{said}");
        assert_eq!(sum(1).unwrap(), 3);
    }
}
