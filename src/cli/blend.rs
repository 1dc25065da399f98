//! `fontblend A B`: one pair, at any number of λ and methods.

use std::path::{Path, PathBuf};
use std::time::Instant;

use fontblend::{Backend, Blend, Destination, Font, Method, Pair, Result};

use super::args::{BlendArgs, Common};
use super::interrupt;
use super::proofs::Proofs;
use super::report::{self, Job, Made};
use super::template::{self, Claims, Fields};

/// From this many shapes on, the run says how long it will take.
const MANY: usize = 3000;

pub fn run(args: &BlendArgs) -> Result<bool> {
    let (parents, shares) = ([args.fonts[0].as_path(), args.fonts[1].as_path()], args.common.shares());
    let jobs =
        args.common.method.iter().flat_map(|&method| shares.iter().map(move |&share| Job { parents, method, share }));
    let (jobs, mut done) = (jobs.collect::<Vec<_>>(), 0);
    let outcome = make_all(args, &jobs, &mut done);
    if let Err(error) = &outcome {
        jobs[done..].iter().for_each(|job| job.failed(&args.common, error));
    }
    outcome.map(|()| true)
}

fn make_all(args: &BlendArgs, jobs: &[Job], done: &mut usize) -> Result<()> {
    let (common, parents) = (&args.common, jobs[0].parents);
    let templates = if args.output.is_empty() { &["{name}.ttf".into()][..] } else { &args.output };
    templates.iter().try_for_each(|template| template::check_format(template, common.variable))?;
    common.check()?;
    templates.iter().chain(&args.proof).try_for_each(|template| template::check_placeholders(template))?;
    let instances = args.instances();
    let open = |side: usize| Font::open_instance(parents[side], &instances[side]);
    // The blender comes first, while there is only one thread; but a bad font is the more useful error.
    let blender = common.blender();
    let (a, b) = rayon::join(|| open(0), || open(1));
    let (a, b, blender) = (a?, b?, blender?);
    let bar = report::progress(common, 0);
    let advance = |shapes: usize| bar.inc(shapes as u64);
    let pairs = common.method.iter().map(|method| {
        let mut options = common.options(*method, None)?;
        options.keep_drawings = args.drawings.is_some();
        Ok(Pair::new(&blender, &a, &b, options)?.with_progress(&advance))
    });
    let mut pairs = pairs.collect::<Result<Vec<_>>>()?;
    let each = jobs.len() / pairs.len();

    let (mut paths, mut claims, mut names) = (Vec::new(), Claims::default(), Vec::new());
    for (index, job) in jobs.iter().enumerate() {
        names.push(pairs[index / each].file_stem(job.share)?);
        let filled: Vec<_> = templates.iter().map(|template| fields(job, &names[index]).fill(template)).collect();
        filled.iter().try_for_each(|path| claims.add(path, job))?;
        paths.push(filled);
    }
    let mut proofs = Proofs::new(args, &fields(&jobs[0], &names[0]), &pairs[0])?;
    let outputs =
        paths.iter().map(|paths| destinations(templates, paths, &parents, common)).collect::<Result<Vec<_>>>()?;
    Claims::check(outputs.iter().flatten().chain(proofs.destinations()))?;
    args.drawings.iter().try_for_each(|folder| template::create_folder(folder))?;

    if let Some(name) =
        (1..names.len()).find(|at| names[..*at].contains(&names[*at]) && !common.quiet).map(|at| &names[at])
    {
        report::complain(format_args!(
            "several of these fonts are named {name}, so only one of them can be installed at a time"
        ));
    }
    let shapes =
        pairs[0].shapes() * (jobs.len() * if common.variable { 5 } else { 1 } + proofs.extra_blends() * pairs.len());
    bar.set_length(shapes as u64);
    if pairs[0].shapes() > MANY && !common.quiet {
        let seconds = estimate(shapes, common.method[0], blender.backend());
        report::complain(format_args!(
            "the parents share {} glyphs; this will take about {seconds:.0} seconds",
            pairs[0].shapes()
        ));
    }
    for (index, (job, outputs)) in jobs.iter().zip(&outputs).enumerate() {
        let pair = &mut pairs[index / each];
        let (blend, times) = make(pair, job.share, outputs)?;
        if let Some(folder) = &args.drawings {
            let folder = if jobs.len() > 1 {
                folder.join(fields(job, "").fill("{method}-{lambda}".as_ref()))
            } else {
                folder.clone()
            };
            write_drawings(&blend, &folder, &parents, common.force)?;
        }
        bar.suspend(|| {
            job.made(
                common,
                outputs,
                &Made { pair, blend: &blend, backend: blender.backend(), times },
                index % each == 0,
            )
        });
        *done += 1;
        proofs.add(job, pair, &blend)?;
        if done.is_multiple_of(each) {
            proofs.fill_in(job, pair)?;
        }
    }
    bar.finish_and_clear();
    proofs.write([&a, &b])
}

pub fn fields<'a>(job: &Job<'a>, name: &'a str) -> Fields<'a> {
    Fields { parents: job.parents, share: job.share, method: job.method, name }
}

/// Checks each path. A template's folders are made, since nobody could have made them beforehand.
pub fn destinations(
    templates: &[PathBuf],
    paths: &[PathBuf],
    inputs: &[&Path],
    common: &Common,
) -> Result<Vec<Destination>> {
    let check = |(template, path): (&PathBuf, &PathBuf)| {
        path.parent().filter(|_| template::has_placeholder(template)).map_or(Ok(()), template::create_folder)?;
        interrupt::deferred(|| Destination::new(path, inputs, common.force))
    };
    templates.iter().zip(paths).map(check).collect()
}

/// Blends and writes, and says how long each took.
pub fn make(pair: &mut Pair, share: Option<f64>, outputs: &[Destination]) -> Result<(Blend, [std::time::Duration; 2])> {
    let start = Instant::now();
    let blend = match share {
        Some(share) => pair.blend(share)?,
        None => pair.variable()?,
    };
    let blended = start.elapsed();
    outputs.iter().try_for_each(|output| interrupt::deferred(|| blend.save_to(output)))?;
    Ok((blend, [blended, start.elapsed().saturating_sub(blended)]))
}

fn write_drawings(blend: &Blend, folder: &Path, inputs: &[&Path], force: bool) -> Result<()> {
    template::create_folder(folder)?;
    blend.drawings().try_for_each(|drawing| {
        let (name, png) = drawing?;
        // As in a UFO, an underscore after each capital keeps A and a apart where case is ignored.
        let file: String = name.chars().flat_map(|c| [c].into_iter().chain(c.is_uppercase().then_some('_'))).collect();
        interrupt::deferred(|| Destination::new(folder.join(file + ".png"), inputs, force)?.write(&png))
    })
}

/// Seconds, from the time of a shape on one core of a recent server.
fn estimate(shapes: usize, method: Method, backend: Backend) -> f64 {
    let each = match (method, backend) {
        (Method::Geometric, _) | (_, Backend::Cuda) => 0.005,
        (_, Backend::Cpu) => 0.015,
        (_, Backend::Builtin) => 0.025,
    };
    each * shapes as f64 / rayon::current_num_threads() as f64
}
