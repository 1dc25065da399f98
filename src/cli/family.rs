//! `fontblend family`: the styles that two families share, as one linked family with a stylesheet.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use fontblend::{Blender, Destination, Error, Font, Format, Options, Pair, Pairing, Result};

use super::args::Common;
use super::job::{self, Job};
use super::report::{self, Made};
use super::template::{self, Claims};
use super::{folders, interrupt};

/// One style to make.
pub struct Member<'a> {
    pub fonts: [&'a Font; 2],
    pub common: Common,
}

pub fn run(sources: [&Path; 2], outputs: &[PathBuf], common: &Common) -> Result<bool> {
    check(common)?;
    if common.flags.0.contains_key("style") || common.inputs().next().is_some() {
        return Err(Error::Option("--style and --corrections are for one font; a recipe can give them to each".into()));
    }
    let blender = common.blender()?;
    let mut is_whole = true;
    let mut open = |source: &Path| -> Result<Vec<Font>> {
        if folders::is_font(source) {
            return Font::open_styles(source);
        }
        let fonts = folders::parents_in(source, &places(outputs, common))?.into_iter().map(Font::open_styles);
        let report = |error: Error| {
            report::complain(error);
            is_whole = false;
        };
        let (good, bad): (Vec<_>, Vec<_>) = fonts.partition(Result::is_ok);
        bad.into_iter().filter_map(Result::err).for_each(report);
        Ok(good.into_iter().flatten().flatten().collect())
    };
    let families = [open(sources[0])?, open(sources[1])?];
    let pairing = Pairing::new([&families[0], &families[1]]);
    let alone = [0, 1].map(|side| pairing.alone[side].iter().map(|font| font.style()).collect::<Vec<_>>().join(", "));
    if pairing.pairs.is_empty() {
        let has = |side: usize| {
            format!("{} has {}", sources[side].display(), if alone[side].is_empty() { "none" } else { &alone[side] })
        };
        return Err(Error::Build(format!("the families share no style: {}, and {}", has(0), has(1))));
    }
    make(&blender, pairing.pairs.iter().map(|&fonts| Member { fonts, common: common.clone() }).collect(), outputs)?;
    for (source, styles) in sources.iter().zip(alone).filter(|(_, styles)| !styles.is_empty()) {
        report::note(common, format_args!("These styles of {} have no partner: {styles}", source.display()));
    }
    let doubles = BTreeSet::from_iter(pairing.doubles.iter().map(|font| font.path().display().to_string()));
    if !doubles.is_empty() {
        report::note(
            common,
            format_args!("These repeat the style of another font: {}", Vec::from_iter(doubles).join(", ")),
        );
    }
    Ok(is_whole)
}

fn check(common: &Common) -> Result<()> {
    let problem = if !common.flags.0.contains_key("name") {
        "a family needs a --name, or a name in its recipe"
    } else if common.shares().len() * common.methods().len() > 1 {
        "a family has one lambda and one method"
    } else {
        return common.check();
    };
    Err(Error::Option(problem.into()))
}

/// The family's name, as it is safe for a file's.
fn stem(common: &Common) -> String {
    common.flags.0["name"].replace(|c: char| !c.is_alphanumeric(), "")
}

fn places(outputs: &[PathBuf], common: &Common) -> Vec<PathBuf> {
    if outputs.is_empty() { vec![stem(common).into()] } else { outputs.into() }
}

/// Nothing is written until every style is blended, so that a failure leaves no mixture of old and new ones.
pub fn make(blender: &Blender, members: Vec<Member>, outputs: &[PathBuf]) -> Result<()> {
    members.iter().try_for_each(|member| check(&member.common))?;
    let common = &members[0].common;
    let templates = template::in_folders(&places(outputs, common), "{name}");
    members.iter().try_for_each(|member| template::check(&templates, member.common.variable))?;
    let jobs: Vec<Job> =
        members.iter().flat_map(|member| Job::all(member.fonts.map(Font::path), &member.common)).collect();
    let mut options =
        members.iter().zip(&jobs).map(|(member, job)| member.common.options(job.method)).collect::<Result<Vec<_>>>()?;
    let fonts: Vec<_> = members.iter().map(|member| member.fonts).collect();
    let given = options.iter().find_map(|options| options.line_spacing);
    let line = given.or(Pairing::line_spacing(&fonts)).expect("a family has a style");
    let pairs_with = |options: &[Options], line| {
        let pair = |(&[a, b], options): (&[_; 2], &Options)| {
            let mut options = options.clone();
            options.line_spacing = Some(line);
            Pair::new(blender, a, b, options)
        };
        fonts.iter().zip(options).map(pair).collect::<Result<Vec<_>>>()
    };
    let names_of = |pairs: &[Pair]| {
        pairs.iter().zip(&jobs).map(|(pair, job)| pair.file_stem(job.share)).collect::<Result<Vec<_>>>()
    };

    let mut pairs = pairs_with(&options, line)?;
    if HashSet::<String>::from_iter(names_of(&pairs)?).len() < pairs.len() {
        // Real weights can fall together where declared ones do not.
        for (options, [a, _]) in options.iter_mut().zip(&fonts) {
            options.style.get_or_insert(a.style());
        }
        pairs = pairs_with(&options, line)?;
    }
    let inputs: Vec<&Path> =
        members.iter().zip(&jobs).flat_map(|(member, job)| member.common.inputs().chain(job.parents)).collect();
    let (mut destinations, mut claims) = (Vec::new(), Claims::default());
    for (job, name) in jobs.iter().zip(names_of(&pairs)?) {
        let own = job.destinations(&templates, &name, &inputs, common.force)?;
        own.iter().try_for_each(|output| claims.add(output.resolved(), job))?;
        destinations.push(own);
    }
    let folder =
        templates.iter().find(|template| template::is_font_file(template)).map(|font| template::fixed_folder(font));
    let sheet =
        folder.map(|folder| Destination::new(folder.join(stem(common) + ".css"), &inputs, common.force)).transpose()?;

    let bar = report::progress(common, pairs.len());
    let blend_all = |pairs: &mut [Pair]| {
        bar.reset();
        bar.wrap_iter(jobs.iter().zip(pairs)).map(|(job, pair)| job.blend(pair)).collect::<Result<Vec<_>>>()
    };
    let mut blends = blend_all(&mut pairs)?;
    // A font makes room for ink beyond the family's, and its lines would then differ on Windows.
    let needed = blends.iter().fold(line, |line, (blend, _)| blend.enclosed_by(line));
    if needed != line {
        pairs = pairs_with(&options, needed)?;
        blends = blend_all(&mut pairs)?;
    }
    bar.finish_and_clear();
    for (at, (blend, blending)) in blends.iter().enumerate() {
        let times = [*blending, job::save(blend, &destinations[at])?];
        let made = Made { pair: &pairs[at], blend, backend: blender.backend(), times };
        jobs[at].made(common, &destinations[at], &made, Some(at) == Pairing::plainest(&fonts));
    }
    let Some(sheet) = sheet else { return Ok(()) };
    let rules: Vec<_> =
        blends.iter().zip(&destinations).map(|((blend, _), outputs)| (blend, links(&sheet, outputs))).collect();
    interrupt::deferred(|| sheet.write(fontblend::stylesheet(&rules).as_bytes()))?;
    report::note(
        common,
        format_args!("The stylesheet is {}", sheet.path().strip_prefix(".").unwrap_or(sheet.path()).display()),
    );
    Ok(())
}

/// The paths from a stylesheet to a style's files, the smallest format first.
fn links(sheet: &Destination, outputs: &[Destination]) -> Vec<Vec<String>> {
    let mut fonts: Vec<_> = outputs.iter().filter(|output| template::is_font_file(output.path())).collect();
    fonts.sort_by_key(|font| !matches!(Format::of(font.path()), Ok(Format::Woff2)));
    fonts.iter().map(|font| template::relative(sheet.resolved(), font.resolved())).collect()
}
