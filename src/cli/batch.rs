//! `fontblend batch`: many pairs on all cores, going on past bad fonts and skipping what is up to date.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use fontblend::proof::{self, GalleryItem};
use fontblend::{Blender, Destination, Error, Font, Format, Method, Pair, Result, Stamp};
use indicatif::ProgressBar;

use super::args::BatchArgs;
use super::blend::{destinations, fields, make};
use super::interrupt;
use super::list::{self, Row};
use super::report::{self, Job, Made};
use super::template::{self, Claims};

struct Batch<'a> {
    args: &'a BatchArgs,
    blender: Blender,
    bar: ProgressBar,
    /// Every parent of the run, none of which may be written over.
    inputs: HashSet<PathBuf>,
    gallery: Option<Destination>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    written: usize,
    unchanged: usize,
    failed: usize,
    claims: Claims,
    /// Each with its row, for an order that does not depend on the threads.
    items: Vec<(usize, GalleryItem)>,
}

pub fn run(args: &BatchArgs) -> Result<bool> {
    let common = &args.common;
    common.check()?;
    for template in args.output.iter().filter(|output| !is_folder(output)) {
        template::check_format(template, common.variable)?;
    }
    args.output.iter().try_for_each(|template| template::check_placeholders(template))?;
    if args.gallery.is_some()
        && args.output.iter().all(|output| Format::of(output).is_ok_and(|format| format == Format::Ufo))
    {
        return Err(Error::Option("a gallery needs a .ttf, .otf or .woff2 output to show".into()));
    }
    let blender = common.blender()?;
    // An earlier run's blends are not parents, when they were written among the fonts.
    let folders: Vec<_> = args.output.iter().filter_map(|output| fixed_folder(output).canonicalize().ok()).collect();
    let is_output = |font: &Path| {
        font.canonicalize().is_ok_and(|font| folders.iter().any(|folder| font.starts_with(folder)))
            && Stamp::read(font).is_some()
    };
    let rows = list::read(&args.sources, &is_output)?;
    check_collisions(args, &rows, &blender)?;
    let sources: Vec<&Path> = args.sources.iter().map(PathBuf::as_path).collect();
    let gallery = args.gallery.as_ref().map(|path| {
        if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("html")) {
            return Err(Error::Option(format!("the gallery {} must end in .html", path.display())));
        }
        path.parent().map_or(Ok(()), template::create_folder)?;
        Destination::new(path, &sources, common.force)
    });
    let parents: HashSet<&PathBuf> = rows.iter().flat_map(|row| &row.parents).collect();
    let inputs = parents.into_iter().flat_map(|parent| parent.canonicalize()).collect();
    let batch = Batch {
        args,
        blender,
        bar: report::progress(common, rows.len()),
        inputs,
        gallery: gallery.transpose()?,
        state: Mutex::default(),
    };
    // Plain threads, because a pool's worker would take up a new pair whenever it waited, and memory would grow.
    let next = AtomicUsize::new(0);
    std::thread::scope(|scope| {
        for _ in 0..rayon::current_num_threads() {
            scope.spawn(|| {
                let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                indices
                    .map_while(|index| Some((index, rows.get(index)?)))
                    .for_each(|(index, row)| batch.row(index, row));
            });
        }
    });
    batch.finish()
}

fn jobs<'a>(args: &BatchArgs, row: &'a Row, method: Method) -> Vec<Job<'a>> {
    let shares = if row.share.is_some() && !args.common.variable { vec![row.share] } else { args.common.shares() };
    shares
        .into_iter()
        .map(|share| Job { parents: row.parents.each_ref().map(PathBuf::as_path), method, share })
        .collect()
}

/// The row's output paths, still with their placeholders. A folder gets file names that tell the jobs apart.
fn templates(args: &BatchArgs, row: &Row) -> Vec<PathBuf> {
    let is_one = row.share.is_some() || args.common.shares().len() == 1;
    let stem = match &row.name {
        Some(_) if is_one => "{name}",
        Some(_) => "{name}-{lambda}",
        None => "{a}-{b}-{lambda}",
    };
    let file = format!("{stem}{}.ttf", if args.common.method.len() > 1 { "-{method}" } else { "" });
    args.output.iter().map(|output| if is_folder(output) { output.join(&file) } else { output.clone() }).collect()
}

fn is_folder(output: &Path) -> bool {
    output.extension().is_none()
        || output.is_dir() && Format::of(output).is_err()
        || output.to_string_lossy().ends_with(std::path::is_separator)
}

/// The folder that holds everything which an output path can stand for.
fn fixed_folder(output: &Path) -> PathBuf {
    let folder = if is_folder(output) { output } else { output.parent().unwrap_or(output) };
    Path::new(".").join(folder.iter().take_while(|part| !template::has_placeholder(part.as_ref())).collect::<PathBuf>())
}

/// Made-up names differ for each recipe, so only a row that has a name needs its fonts read for this.
fn check_collisions(args: &BatchArgs, rows: &[Row], blender: &Blender) -> Result<()> {
    let mut claims = Claims::default();
    for row in rows.iter().filter(|row| row.problem.is_none()) {
        let fonts =
            row.name.as_ref().and_then(|_| Font::open(&row.parents[0]).ok().zip(Font::open(&row.parents[1]).ok()));
        for &method in &args.common.method {
            let pair = fonts.as_ref().and_then(|(a, b)| {
                Pair::new(blender, a, b, args.common.options(method, row.name.as_deref()).ok()?).ok()
            });
            for job in jobs(args, row, method) {
                let name = pair.as_ref().and_then(|pair| pair.file_stem(job.share).ok());
                for template in templates(args, row)
                    .iter()
                    .filter(|path| name.is_some() || !path.to_string_lossy().contains("{name}"))
                {
                    claims.add(&fields(&job, name.as_deref().unwrap_or_default()).fill(template), job)?;
                }
            }
        }
    }
    Ok(())
}

impl Batch<'_> {
    fn state(&self) -> std::sync::MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn row(&self, index: usize, row: &Row) {
        let open = || Ok([Font::open(&row.parents[0])?, Font::open(&row.parents[1])?]);
        let fonts: Result<_> = row.problem.clone().map_or_else(open, |problem| Err(Error::Option(problem)));
        let mut said = None;
        let mut fail = |job: &Job, error: &Error| {
            self.state().failed += 1;
            let is_new = said.replace(error.to_string()) != said;
            self.bar.suspend(|| {
                if is_new {
                    report::complain(report::explained(error));
                }
                job.failed(&self.args.common, error);
            });
        };
        for &method in &self.args.common.method {
            let options = self.args.common.options(method, row.name.as_deref());
            let mut pair = fonts.as_ref().map(|[a, b]| Pair::new(&self.blender, a, b, options?));
            for job in jobs(self.args, row, method) {
                match &mut pair {
                    Ok(Ok(pair)) => self.job(index, row, pair, &job).unwrap_or_else(|error| fail(&job, &error)),
                    Ok(Err(error)) => fail(&job, error),
                    Err(error) => fail(&job, error),
                }
            }
        }
        self.bar.inc(1);
    }

    fn job(&self, index: usize, row: &Row, pair: &mut Pair, job: &Job) -> Result<()> {
        let (common, templates, name) = (&self.args.common, templates(self.args, row), pair.file_stem(job.share)?);
        let paths: Vec<_> = templates.iter().map(|template| fields(job, &name).fill(template)).collect();
        let endangered: Vec<&Path> =
            paths.iter().filter_map(|path| Some(self.inputs.get(&path.canonicalize().ok()?)?.as_path())).collect();
        let outputs = destinations(&templates, &paths, &endangered, common)?;
        outputs.iter().try_for_each(|output| self.state().claims.add(output.resolved(), job))?;
        let fingerprint = pair.fingerprint(job.share);
        let current: Option<Vec<_>> =
            outputs.iter().map(|output| output.stamp().filter(|stamp| stamp.fingerprint == fingerprint)).collect();
        let doubtful = if let Some(stamp) = current.and_then(|mut stamps| stamps.pop()) {
            self.bar.suspend(|| job.unchanged(common, &outputs, &stamp.doubtful));
            self.state().unchanged += 1;
            stamp.doubtful
        } else {
            let (blend, times) = make(pair, job.share, &outputs)?;
            self.bar.suspend(|| {
                job.made(common, &outputs, &Made { pair, blend: &blend, backend: self.blender.backend(), times }, false)
            });
            self.state().written += 1;
            blend.doubtful().into()
        };
        let shown = outputs.iter().find(|output| Format::of(output.path()).is_ok_and(|format| format != Format::Ufo));
        if let Some((gallery, font)) = self.gallery.as_ref().zip(shown) {
            let path = relative(gallery.resolved(), font.resolved());
            self.state().items.push((index, GalleryItem { summary: pair.summary(job.share), path, doubtful }));
        }
        Ok(())
    }

    fn finish(self) -> Result<bool> {
        self.bar.finish_and_clear();
        let State { written, unchanged, failed, mut items, .. } = std::mem::take(&mut *self.state());
        if let Some(gallery) = &self.gallery {
            items.sort_by_key(|item| item.0);
            let page = proof::gallery(items.into_iter().map(|item| item.1).collect(), &self.args.common.text);
            interrupt::deferred(|| gallery.write(page.as_bytes()))?;
        }
        if !self.args.common.quiet && !self.args.common.json {
            report::say(format_args!("{written} written, {unchanged} unchanged, {failed} failed"));
        }
        Ok(failed == 0)
    }
}

/// The parts of the path that leads from a page's folder to a file. Both are absolute.
fn relative(page: &Path, file: &Path) -> Vec<String> {
    let shared = page.iter().zip(file).take_while(|(a, b)| a == b).count();
    let up = page.iter().skip(shared + 1).map(|_| "..".to_string());
    up.chain(file.iter().skip(shared).map(|part| part.to_string_lossy().into())).collect()
}
