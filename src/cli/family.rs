//! `fontblend family`: the styles that two families share, as one linked family with a stylesheet.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use fontblend::{Blend, Blender, Constructions, Destination, Error, Font, Format, Options, Pair, Pairing, Result};
use indicatif::ProgressBar;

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
        let mut fonts = Vec::new();
        for styles in folders::parents_in(source, &places(outputs, common))?.into_iter().map(Font::open_styles) {
            is_whole &= styles.map(|styles| fonts.extend(styles)).inspect_err(|error| report::complain(error)).is_ok();
        }
        Ok(fonts)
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
    let members: Vec<_> = pairing.pairs.iter().map(|&fonts| Member { fonts, common: common.clone() }).collect();
    make(&blender, &members, &[&pairing.alone[0][..], &pairing.alone[1], &pairing.doubles].concat(), outputs)?;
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

/// The styles, as they are settled with one another.
struct Family<'a> {
    fonts: Vec<[&'a Font; 2]>,
    pairs: Vec<Pair<'a>>,
    jobs: Vec<Job<'a>>,
    options: Vec<Options>,
}

impl<'a> Family<'a> {
    fn new(blender: &'a Blender, members: &[Member<'a>]) -> Result<Self> {
        let jobs: Vec<_> =
            members.iter().flat_map(|member| Job::all(member.fonts.map(Font::path), &member.common)).collect();
        let options: Vec<Options> =
            members.iter().zip(&jobs).map(|(member, job)| member.common.options(job.method)).collect::<Result<_>>()?;
        let fonts: Vec<_> = members.iter().map(|member| member.fonts).collect();
        let pairs = fonts.iter().zip(&options).map(|([a, b], options)| Pair::new(blender, a, b, options.clone()));
        let mut family = Self { pairs: pairs.collect::<Result<_>>()?, fonts, jobs, options };
        let line =
            family.options.iter().find_map(|options| options.line_spacing).or(Pairing::line_spacing(&family.fonts));
        family.options.iter_mut().for_each(|options| options.line_spacing = line);
        // Real weights can fall together where declared ones do not.
        if HashSet::<String>::from_iter(family.names()?).len() < members.len() {
            for (options, [a, _]) in family.options.iter_mut().zip(&family.fonts) {
                options.style.get_or_insert(a.style());
            }
        }
        Ok(family)
    }

    /// A style's pair, with its options as they now stand.
    fn pair(&mut self, at: usize) -> Result<&mut Pair<'a>> {
        self.pairs[at].set_options(self.options[at].clone())?;
        Ok(&mut self.pairs[at])
    }

    fn names(&mut self) -> Result<Vec<String>> {
        self.jobs.clone().iter().enumerate().map(|(at, job)| self.pair(at)?.file_stem(job.share)).collect()
    }

    /// Has the plainest style choose the leading parent for all. A letter that one style must take whole is taken whole
    /// in each of that slope; italics are other letters, whose likeness says nothing of the uprights'.
    fn agree_on_constructions(&mut self, bar: &ProgressBar) -> Result<()> {
        let mut open: Vec<usize> =
            (0..self.jobs.len()).filter(|at| self.options[*at].constructions.is_none()).collect();
        open.sort_by_key(|at| Some(*at) != Pairing::plainest(&self.fonts));
        let mut lead = self.options.iter().find_map(|options| Some(options.constructions.as_ref()?.second_leads));
        let mut by_slope = [BTreeSet::new(), BTreeSet::new()];
        let slopes: Vec<usize> = self.fonts.iter().map(|[a, _]| a.is_italic().into()).collect();
        for &at in &open {
            self.options[at].constructions =
                lead.map(|second_leads| Constructions { second_leads, whole: BTreeSet::new() });
            let lambda = self.jobs[at].share.unwrap_or(0.5);
            let own = self.pair(at)?.constructions(lambda)?;
            lead = Some(own.second_leads);
            by_slope[slopes[at]].extend(own.whole);
            bar.inc(1);
        }
        for at in open {
            self.options[at].constructions =
                lead.map(|second_leads| Constructions { second_leads, whole: by_slope[slopes[at]].clone() });
        }
        Ok(())
    }

    /// Each style's blend, and how long that took.
    fn blend(&mut self, bar: &ProgressBar) -> Result<Vec<(Blend, Duration)>> {
        let blend_all = |family: &mut Self| {
            bar.reset();
            let jobs = family.jobs.clone().into_iter().enumerate();
            jobs.map(|(at, job)| job.blend(family.pair(at)?)).inspect(|_| bar.inc(1)).collect::<Result<Vec<_>>>()
        };
        let (blends, line) = (blend_all(self)?, self.options[0].line_spacing);
        // A font makes room for ink beyond the family's, and its lines would then differ on Windows.
        let needed = line.map(|line| blends.iter().fold(line, |line, (blend, _)| blend.enclosed_by(line)));
        self.options.iter_mut().for_each(|options| options.line_spacing = needed);
        if needed == line { Ok(blends) } else { blend_all(self) }
    }
}

/// Nothing is written until every style is blended, so that a failure leaves no mixture of old and new ones.
/// `others` are fonts that were read and have no part in it.
pub fn make(blender: &Blender, members: &[Member], others: &[&Font], outputs: &[PathBuf]) -> Result<()> {
    members.iter().try_for_each(|member| check(&member.common))?;
    let common = &members[0].common;
    let templates = template::in_folders(&places(outputs, common), "{name}");
    members.iter().try_for_each(|member| template::check(&templates, member.common.variable))?;
    let mut family = Family::new(blender, members)?;

    let parents = members.iter().flat_map(|member| &member.fonts).chain(others).map(|font| font.path());
    let inputs: Vec<&Path> = parents.chain(members.iter().flat_map(|member| member.common.inputs())).collect();
    let (mut destinations, mut claims) = (Vec::new(), Claims::default());
    for (name, job) in family.names()?.into_iter().zip(&family.jobs) {
        let own = job.destinations(&templates, &name, &inputs, common.force)?;
        own.iter().try_for_each(|output| claims.add(output.resolved(), job))?;
        destinations.push(own);
    }
    let shown = templates.iter().find(|template| template::is_font_file(template));
    let sheet = shown.map(|font| template::fixed_folder(font).join(stem(common) + ".css"));
    let sheet = sheet
        .map(|path| Destination::new(path.strip_prefix(".").unwrap_or(&path), &inputs, common.force))
        .transpose()?;

    let bar = report::progress(common, members.len());
    family.agree_on_constructions(&bar)?;
    let blends = family.blend(&bar)?;
    bar.finish_and_clear();
    for (at, (blend, blending)) in blends.iter().enumerate() {
        let times = [*blending, job::save(blend, &destinations[at])?];
        let made = Made { pair: &family.pairs[at], blend, backend: blender.backend(), times };
        family.jobs[at].made(common, &destinations[at], &made, Some(at) == Pairing::plainest(&family.fonts));
    }
    let Some(sheet) = sheet else { return Ok(()) };
    let rules: Vec<_> =
        blends.iter().zip(&destinations).map(|((blend, _), outputs)| (blend, links(&sheet, outputs))).collect();
    interrupt::deferred(|| sheet.write(fontblend::stylesheet(&rules).as_bytes()))?;
    report::note(common, format_args!("The stylesheet is {}", sheet.path().display()));
    Ok(())
}

/// The paths from a stylesheet to a style's files, the smallest format first.
fn links(sheet: &Destination, outputs: &[Destination]) -> Vec<Vec<String>> {
    let mut fonts: Vec<_> = outputs.iter().filter(|output| template::is_font_file(output.path())).collect();
    fonts.sort_by_key(|font| !matches!(Format::of(font.path()), Ok(Format::Woff2)));
    fonts.iter().map(|font| template::relative(sheet.resolved(), font.resolved())).collect()
}
