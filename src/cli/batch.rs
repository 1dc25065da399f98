//! `fontblend batch`: many pairs on all cores, going on past bad fonts and skipping what is up to date.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use fontblend::proof::{self, GalleryItem};
use fontblend::{Blender, Destination, Error, Font, Pair, Result};
use indicatif::ProgressBar;

use super::args::{BatchArgs, Common};
use super::folders::Stems;
use super::interrupt;
use super::job::{self, Job};
use super::list::Row;
use super::pairs::Pairs;
use super::report::{self, Made};
use super::template::{self, Claims};

/// So many rows are checked for colliding outputs before any work. Later ones are checked as they come.
const CHECKED_AHEAD: usize = 20_000;

struct Batch<'a> {
    args: &'a BatchArgs,
    blender: Blender,
    bar: ProgressBar,
    stems: Stems,
    /// Every input of the run, none of which may be written over.
    inputs: HashSet<PathBuf>,
    gallery: Option<Destination>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    written: usize,
    unchanged: usize,
    failed: usize,
    /// The errors so far. A bad font gives the same one in each of its pairs.
    said: HashSet<String>,
    claims: Claims,
    /// Each with its row, for an order that does not depend on the threads.
    items: Vec<(usize, GalleryItem)>,
}

pub fn run(args: &BatchArgs) -> Result<bool> {
    let common = &args.common;
    common.check()?;
    template::check(&template::in_folders(&args.output, "{name}"), common.variable)?;
    let gallery = args.gallery.as_deref().map(|path| gallery(path, args)).transpose()?;
    let blender = common.blender()?;
    let pairs = Pairs::new(args)?;
    let batch = Batch {
        args,
        blender,
        bar: report::progress(common, pairs.count()),
        stems: Stems::new(pairs.fonts()),
        inputs: pairs.inputs(common).into_iter().flat_map(|input| input.canonicalize()).collect(),
        gallery,
        state: Mutex::default(),
    };
    let mut claims = Claims::default();
    pairs.rows().take(CHECKED_AHEAD).try_for_each(|row| batch.claim(&row, &mut claims))?;
    report::note(common, report::counted(pairs.count(), "pair") + " to blend");
    let rows = Mutex::new(pairs.rows().enumerate());
    // Plain threads, because a pool's worker would take up a new pair whenever it waited, and memory would grow.
    std::thread::scope(|scope| {
        for _ in 0..rayon::current_num_threads() {
            scope.spawn(|| std::iter::from_fn(|| lock(&rows).next()).for_each(|(index, row)| batch.row(index, &row)));
        }
    });
    batch.finish()
}

fn gallery(path: &Path, args: &BatchArgs) -> Result<Destination> {
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("html")) {
        return Err(Error::Option(format!("the gallery {} must end in .html", path.display())));
    }
    if !template::in_folders(&args.output, "{name}").iter().any(|output| template::is_font_file(output)) {
        return Err(Error::Option("a gallery needs a .ttf, .otf or .woff2 output to show".into()));
    }
    Destination::new(path, &args.sources.iter().map(PathBuf::as_path).collect::<Vec<_>>(), args.common.force)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn open(row: &Row) -> Result<[Font; 2]> {
    let open = |path: &PathBuf| job::guarded(path.display(), || Font::open(path));
    row.problem
        .clone()
        .map_or_else(|| Ok([open(&row.parents[0])?, open(&row.parents[1])?]), |problem| Err(Error::Option(problem)))
}

impl Batch<'_> {
    /// The row's jobs, a list for each method.
    fn jobs<'a>(&'a self, row: &'a Row, common: &Common) -> Vec<Vec<Job<'a>>> {
        let parents = row.parents.each_ref().map(PathBuf::as_path);
        let stems = parents.map(|font| self.stems.of(font));
        let jobs = Job::all(parents, common);
        jobs.chunks(common.shares().len()).map(|jobs| jobs.iter().map(|job| Job { stems, ..*job }).collect()).collect()
    }

    fn pair<'a>(&'a self, [a, b]: &'a [Font; 2], job: &Job, common: &Common) -> Result<Pair<'a>> {
        job::guarded(job, || Pair::new(&self.blender, a, b, common.options(job.method)?))
    }

    /// The row's output paths, still with their placeholders. A folder gets file names that tell the jobs apart.
    fn templates(&self, row: &Row, common: &Common) -> Vec<PathBuf> {
        let is_named = common.flags.0.contains_key("name");
        let stem = match is_named {
            true if common.shares().len() == 1 => "{name}",
            true => "{name}-{lambda}",
            false if row.settings.keys().all(|key| key == "method") => "{a}-{b}-{lambda}",
            false => "{a}-{b}-{lambda}-{name}",
        };
        let has_methods = common.methods().len() > 1 || !is_named && row.settings.contains_key("method");
        template::in_folders(&self.args.output, &format!("{stem}{}", if has_methods { "-{method}" } else { "" }))
    }

    /// Made-up names differ for each recipe, so only a row that has a name needs its fonts read for this.
    fn claim(&self, row: &Row, claims: &mut Claims) -> Result<()> {
        let common = self.args.common.with(row);
        let fonts = common.flags.0.get("name").and_then(|_| open(row).ok());
        for jobs in self.jobs(row, &common).iter().filter(|_| row.problem.is_none()) {
            let pair = fonts.as_ref().and_then(|fonts| self.pair(fonts, &jobs[0], &common).ok());
            for job in jobs {
                let name = pair.as_ref().and_then(|pair| pair.file_stem(job.share).ok());
                for template in self.templates(row, &common) {
                    if name.is_some() || !template::holds(&template, "{name}") {
                        claims.add(&template::fill(&template, job, name.as_deref().unwrap_or_default()), job)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn row(&self, index: usize, row: &Row) {
        let (common, fonts) = (self.args.common.with(row), open(row));
        let templates = self.templates(row, &common);
        for jobs in self.jobs(row, &common) {
            let mut pair = fonts.as_ref().map(|fonts| (fonts, self.pair(fonts, &jobs[0], &common)));
            for job in &jobs {
                match &mut pair {
                    Ok((fonts, Ok(pair))) => job::guarded(job, || self.job(index, &templates, fonts, pair, job))
                        .unwrap_or_else(|error| self.fail(job, &error)),
                    Ok((_, Err(error))) => self.fail(job, error),
                    Err(error) => self.fail(job, error),
                }
            }
        }
        self.bar.inc(1);
    }

    fn fail(&self, job: &Job, error: &Error) {
        lock(&self.state).failed += 1;
        let is_new = lock(&self.state).said.insert(error.to_string());
        self.bar.suspend(|| {
            if is_new {
                report::complain(report::explained(error));
            }
            job.failed(&self.args.common, error);
        });
    }

    fn job(&self, index: usize, templates: &[PathBuf], fonts: &[Font; 2], pair: &mut Pair, job: &Job) -> Result<()> {
        let (common, name) = (&self.args.common, pair.file_stem(job.share)?);
        let paths = templates.iter().flat_map(|template| template::fill(template, job, &name).canonicalize());
        let endangered = paths.filter_map(|path| Some(self.inputs.get(&path)?.as_path()));
        let endangered: Vec<&Path> = endangered.chain(job.parents).collect();
        let outputs = job.destinations(templates, &name, &endangered, common.force)?;
        outputs.iter().try_for_each(|output| lock(&self.state).claims.add(output.resolved(), job))?;
        let fingerprint = pair.fingerprint(job.share);
        let current: Option<Vec<_>> =
            outputs.iter().map(|output| output.stamp().filter(|stamp| stamp.fingerprint == fingerprint)).collect();
        let remarks = if let Some(stamp) = current.and_then(|mut stamps| stamps.pop()) {
            self.bar.suspend(|| job.unchanged(common, &outputs, &stamp.doubtful));
            lock(&self.state).unchanged += 1;
            stamp.remarks
        } else {
            job::check_parents(templates, &outputs, fonts.each_ref(), common)?;
            let (blend, blending) = job.blend(pair)?;
            let times = [blending, job::save(&blend, &outputs)?];
            let made = Made { pair, blend: &blend, backend: self.blender.backend(), times };
            self.bar.suspend(|| job.made(common, &outputs, &made, false));
            lock(&self.state).written += 1;
            blend.remarks().into()
        };
        if let Some((gallery, font)) =
            self.gallery.as_ref().zip(outputs.iter().find(|font| template::is_font_file(font.path())))
        {
            let path = template::relative(gallery.resolved(), font.resolved());
            let coverage = proof::coverage(pair.characters());
            let (summary, method, notes) = (pair.summary(job.share), job.method.to_string(), proof::notes(&remarks));
            lock(&self.state).items.push((index, GalleryItem { name, summary, method, path, notes, coverage }));
        }
        Ok(())
    }

    fn finish(self) -> Result<bool> {
        self.bar.finish_and_clear();
        let State { written, unchanged, failed, mut items, .. } = std::mem::take(&mut *lock(&self.state));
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
