//! `fontblend A B`: one pair, at any number of λ and methods.

use std::path::Path;

use fontblend::{Blend, Destination, Pair, Result};

use super::args::{Source, Work};
use super::interrupt;
use super::job::{self, Job};
use super::proofs::Proofs;
use super::report::{self, Made};
use super::template::{self, Claims};

/// From this many shapes on, the run says how long it will take.
const MANY: usize = 3000;

pub fn run(sources: &[Source; 2], args: &Work) -> Result<bool> {
    let (jobs, mut done) = (Job::all([&sources[0].path, &sources[1].path], &args.common), 0);
    let outcome = job::guarded("this pair", || make_all(sources, args, &jobs, &mut done));
    if let Err(error) = &outcome {
        jobs[done..].iter().for_each(|job| job.failed(&args.common, error));
    }
    outcome.map(|()| true)
}

fn make_all(sources: &[Source; 2], args: &Work, jobs: &[Job], done: &mut usize) -> Result<()> {
    let common = &args.common;
    let inputs: Vec<&Path> = jobs[0].parents.into_iter().chain(common.inputs()).collect();
    let templates = if args.output.is_empty() { &["{name}.ttf".into()][..] } else { &args.output };
    template::check(templates, common.variable)?;
    common.check()?;
    args.proof.iter().try_for_each(|template| template::check_placeholders(template))?;
    // The blender comes first, while there is only one thread; but a bad font is the more useful error.
    let blender = common.blender();
    let (a, b) = rayon::join(|| sources[0].open(), || sources[1].open());
    let (a, b, blender) = (a?, b?, blender?);
    let bar = report::progress(common, 0);
    let advance = |shapes: usize| bar.inc(shapes as u64);
    let pairs = common.methods().into_iter().map(|method| {
        let mut options = common.options(method)?;
        options.keep_drawings = args.drawings.is_some();
        Ok(Pair::new(&blender, &a, &b, options)?.with_progress(&advance))
    });
    let mut pairs = pairs.collect::<Result<Vec<_>>>()?;
    let each = jobs.len() / pairs.len();

    let (mut outputs, mut claims, mut names) = (Vec::new(), Claims::default(), Vec::new());
    for (index, job) in jobs.iter().enumerate() {
        names.push(pairs[index / each].file_stem(job.share)?);
        outputs.push(job.destinations(templates, &names[index], &inputs, common.force)?);
        job::check_parents(templates, &outputs[index], [&a, &b], common)?;
        outputs[index].iter().try_for_each(|output| claims.add(output.resolved(), job))?;
    }
    let mut proofs = Proofs::new(sources, args, &jobs[0], &pairs[0])?;
    proofs.destinations().try_for_each(|proof| claims.add(proof.resolved(), "a proof"))?;

    if let Some(name) = (1..names.len()).find(|at| names[..*at].contains(&names[*at])).map(|at| &names[at]) {
        let problem =
            format!("several of these fonts are named {name}, so only one of them can be installed at a time");
        report::warn(common, problem);
    }
    let blends = each * if common.variable { 5 } else { 1 } + proofs.extra_blends();
    bar.set_length((pairs[0].shapes() * blends * pairs.len()) as u64);
    if pairs[0].shapes() > MANY {
        let seconds = estimate(pairs[0].shapes() * pairs.len(), blends);
        report::warn(
            common,
            format_args!("the parents share {} glyphs; this will take about {seconds:.0} seconds", pairs[0].shapes()),
        );
    }
    for (index, (job, outputs)) in jobs.iter().zip(&outputs).enumerate() {
        let pair = &mut pairs[index / each];
        let (blend, blending) = job.blend(pair)?;
        let times = [blending, job::save(&blend, outputs)?];
        if let Some(folder) = &args.drawings {
            let folder = if jobs.len() > 1 {
                folder.join(template::fill("{method}-{lambda}".as_ref(), job, ""))
            } else {
                folder.clone()
            };
            write_drawings(&blend, &folder, &inputs, common.force)?;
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

fn write_drawings(blend: &Blend, folder: &Path, inputs: &[&Path], force: bool) -> Result<()> {
    blend.drawings().try_for_each(|drawing| {
        let (name, png) = drawing?;
        // As in a UFO, an underscore after each capital keeps A and a apart where case is ignored.
        let file: String = name.chars().flat_map(|c| [c].into_iter().chain(c.is_uppercase().then_some('_'))).collect();
        interrupt::deferred(|| Destination::new(folder.join(file + ".png"), inputs, force)?.write(&png))
    })
}

/// Seconds, from the times of an ideograph on one core of a recent server: to plan it under a lead, and to finish it.
fn estimate(shapes: usize, blends: usize) -> f64 {
    shapes as f64 * (0.004 * blends.min(2) as f64 + 0.0004 * blends as f64) / rayon::current_num_threads() as f64
}
