//! Collects a run's blends into the proofs that were asked for.

use std::path::Path;

use fontblend::proof::{self, Proof, Stop, WebFont};
use fontblend::{Blend, Destination, Error, Font, Format, Pair, Result, Value, tidy_share};

use super::args::{Source, Work};
use super::job::Job;
use super::{flags, interrupt, template};

/// Steps of a page's slider, over static fonts and over a variable one.
const STATIC_STEPS: u32 = 10;
const VARIABLE_STEPS: u32 = 100;

pub struct Proofs<'a> {
    sources: &'a [Source; 2],
    args: &'a Work,
    images: Vec<Destination>,
    pages: Vec<Destination>,
    specimens: Vec<(String, Vec<u8>)>,
    page: Proof,
}

impl<'a> Proofs<'a> {
    pub fn new(sources: &'a [Source; 2], args: &'a Work, job: &Job, pair: &Pair) -> Result<Self> {
        let name = pair.file_stem(job.share)?;
        let (mut images, mut pages) = (Vec::new(), Vec::new());
        for path in args.proof.iter().map(|template| template::fill(template, job, &name)) {
            let kind = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
                Some("png") => &mut images,
                Some("html" | "htm") => &mut pages,
                _ => return Err(Error::Option(format!("the proof {} must end in .png or .html", path.display()))),
            };
            kind.push(Destination::new(path, &job.parents, args.common.force)?);
        }
        let proofs = Self {
            sources,
            args,
            images,
            pages,
            specimens: Vec::new(),
            page: Proof {
                is_subset: args.common.flags.0.contains_key("chars"),
                is_variable: args.common.variable,
                text: args.common.text.clone(),
                ..Proof::default()
            },
        };
        // Another step may have a longer style name.
        proofs.missing().into_iter().try_for_each(|share| pair.file_stem(Some(share)).map(drop))?;
        Ok(proofs)
    }

    pub fn destinations(&self) -> impl Iterator<Item = &Destination> {
        self.images.iter().chain(&self.pages)
    }

    /// The λ that a slider needs beyond those that are written: it always runs from parent to parent.
    fn missing(&self) -> Vec<f64> {
        let asked = self.args.common.shares();
        let steps = if asked.len() > 2 { 1 } else { STATIC_STEPS };
        let wanted = (0..=steps).map(|step| tidy_share(f64::from(step) / f64::from(steps)));
        wanted
            .filter(|share| !self.pages.is_empty() && !self.args.common.variable && !asked.contains(&Some(*share)))
            .collect()
    }

    pub fn extra_blends(&self) -> usize {
        self.missing().len()
    }

    pub fn add(&mut self, job: &Job, pair: &Pair, blend: &Blend) -> Result<()> {
        if !self.images.is_empty() {
            let method =
                if self.args.common.methods().len() > 1 { format!(" ({})", job.method) } else { String::new() };
            self.specimens.push((pair.summary(job.share) + &method, blend.encode(Format::Ttf)?));
        }
        if self.pages.is_empty() { Ok(()) } else { self.add_stops(job, pair, blend) }
    }

    /// Blends the rest of the slider's steps with one method.
    pub fn fill_in(&mut self, job: &Job, pair: &mut Pair) -> Result<()> {
        for share in self.missing() {
            let blend = pair.blend(share)?;
            self.add_stops(&Job { share: Some(share), ..*job }, pair, &blend)?;
        }
        Ok(())
    }

    fn add_stops(&mut self, job: &Job, pair: &Pair, blend: &Blend) -> Result<()> {
        // The page opens at its first stop, which for a variable font is the middle.
        let along_axis = (VARIABLE_STEPS / 2..=VARIABLE_STEPS)
            .chain(0..VARIABLE_STEPS / 2)
            .map(|step| f64::from(step) / f64::from(VARIABLE_STEPS));
        for share in job.share.map_or_else(|| along_axis.collect(), |share| vec![share]) {
            let command = job.share.is_none().then(|| self.command(&Job { share: Some(share), ..*job }, &[]));
            self.page.stops.push(Stop {
                share,
                method: job.method.to_string(),
                font: self.page.fonts.len(),
                summary: pair.summary(Some(share)),
                command: command.transpose()?,
            });
        }
        let stem = pair.file_stem(job.share)?;
        let file = format!("{stem}.woff2");
        self.page.fonts.push(WebFont {
            bytes: blend.encode(Format::Woff2)?,
            command: self.command(job, &[&format!("{stem}.ttf"), &file])?,
            file,
            family: blend.family().into(),
            notes: proof::notes(blend.remarks()),
        });
        self.page.coverage = proof::coverage(blend.characters());
        Ok(())
    }

    /// The command that makes this one blend, quoted for a POSIX shell.
    fn command(&self, job: &Job, files: &[&str]) -> Result<String> {
        let path = |path: &Path| {
            if path.to_string_lossy().starts_with('-') { Path::new(".").join(path) } else { path.into() }
                .display()
                .to_string()
        };
        let mut words = vec!["fontblend".into(), path(job.parents[0]), path(job.parents[1])];
        let mut settings = self.args.common.settings(job.method);
        settings.extend(job.share.map(|share| ("lambda".into(), share.to_string())));
        settings.extend(self.args.common.models.as_deref().map(|models| ("models".into(), path(models))));
        for (side, Source { instance, .. }) in ["a", "b"].iter().zip(self.sources) {
            settings.extend((instance.face > 0).then(|| (format!("face-{side}"), instance.face.to_string())));
            settings.extend((!instance.axes.is_empty()).then(|| (format!("axes-{side}"), instance.axes.text())));
        }
        words.extend(flags::words(&settings).chain(job.share.is_none().then(|| "--variable".into())));
        words.extend(files.iter().flat_map(|file| ["--output".into(), file.to_string()]));
        shlex::try_join(words.iter().map(String::as_str)).map_err(|error| Error::Option(error.to_string()))
    }

    pub fn write(mut self, parents: [&Font; 2]) -> Result<()> {
        let text = &self.args.common.text;
        // The specimen runs from the first parent down to the second.
        let shares = self.args.common.shares();
        let mut rows: Vec<_> = shares.iter().cycle().zip(std::mem::take(&mut self.specimens)).collect();
        rows.sort_by(|a, b| b.0.unwrap_or(0.5).total_cmp(&a.0.unwrap_or(0.5)));
        let rows: Vec<_> = rows.into_iter().map(|row| row.1).collect();
        for image in &self.images {
            let png = proof::specimen(parents, &rows, text)?;
            interrupt::deferred(|| image.write(&png))?;
        }
        self.page.parents = parents.map(|font| font.name().into());
        for page in &self.pages {
            let html = proof::proof_page(&self.page);
            interrupt::deferred(|| page.write(html.as_bytes()))?;
        }
        Ok(())
    }
}
