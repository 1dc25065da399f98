//! A checked place to write. Each write replaces the old file whole, or not at all.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};

use super::{Built, Stamp, extension, picture, seal};
use crate::error::{Error, Result};

/// A path that may be written: it is no input, and holds nothing of the user's unless that was forced.
#[derive(Clone, Debug)]
pub struct Destination {
    path: PathBuf,
    /// With links followed, so that a link stays one and its target is replaced.
    real: PathBuf,
    force: bool,
    /// With links followed too.
    inputs: Vec<PathBuf>,
}

impl Destination {
    /// Checks the path before any work is done, as each write does again. Without `force`, it may only replace what
    /// fontblend wrote and nothing has changed since. Missing folders are made when it is written.
    pub fn new(path: impl AsRef<Path>, inputs: &[&Path], force: bool) -> Result<Self> {
        let path = path.as_ref();
        let refuse = |problem: &str| Error::Write { path: path.into(), problem: problem.into() };
        path.file_name().ok_or_else(|| refuse("it names no file"))?;
        let real = resolve(path).map_err(|error| refuse(&error.to_string()))?;
        let inputs: Vec<_> = inputs.iter().flat_map(|input| input.canonicalize()).collect();
        if inputs.iter().any(|input| input.starts_with(&real) || real.starts_with(input) && extension(input) == "ufo") {
            return Err(refuse("it would replace an input"));
        }
        let destination = Self { path: path.into(), real, force, inputs };
        destination.replaceable(&destination.real)?;
        let nearest = destination.folder().ancestors().find(|folder| folder.exists()).unwrap_or(Path::new("."));
        tempfile::tempfile_in(nearest).map_err(|error| destination.failed(&error))?;
        Ok(destination)
    }

    /// Another place in the same folder, checked in the same way.
    pub(super) fn beside(&self, name: &str) -> Result<Self> {
        Self::new(self.folder().join(name), &self.inputs.iter().map(PathBuf::as_path).collect::<Vec<_>>(), self.force)
    }

    /// The path as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The absolute path with links followed, by which two destinations can be told to collide.
    pub fn resolved(&self) -> &Path {
        &self.real
    }

    /// The stamp of the font that is there now, if fontblend wrote it and it is unchanged.
    pub fn stamp(&self) -> Option<Stamp> {
        Stamp::read(&self.real)
    }

    /// Writes a file.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        let failed = |error: io::Error| self.failed(&error);
        let stage = || {
            fs::create_dir_all(self.folder())?;
            let mut builder = staging();
            #[cfg(unix)]
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
            let mut file = builder.tempfile_in(self.folder())?;
            if let Ok(old) = fs::metadata(&self.real) {
                // Some file systems have no permissions to set.
                file.as_file().set_permissions(old.permissions()).ok();
            }
            file.as_file_mut().write_all(bytes)?;
            file.as_file().sync_data().map(|()| file)
        };
        let Err(taken) = stage().map_err(failed)?.persist_noclobber(&self.real) else { return Ok(()) };
        self.replaceable(&self.real)?;
        taken.file.persist(&self.real).map(drop).map_err(|error| failed(error.error))
    }

    /// Has `fill` make a folder at the path that it is given, then moves that into place.
    pub(super) fn write_folder(&self, fill: impl FnOnce(&Path) -> Built<()>) -> Result<()> {
        /// Times to try again when another run puts its own folder there in between.
        const TRIES: usize = 20;
        let failed = |error: io::Error| self.failed(&error);
        let stage = fs::create_dir_all(self.folder()).and_then(|()| staging().tempdir_in(self.folder()));
        let mut stage = stage.map_err(failed)?;
        let new = stage.path().join("new");
        fill(&new).map_err(|error| self.failed(&*error))?;
        let mut outcome = Ok(());
        for count in 0..TRIES {
            // The old folder is examined once it is out of the way, where nothing more can be saved into it.
            let old = stage.path().join(count.to_string());
            let moved = fs::rename(&self.real, &old).is_ok();
            let permissions = self.replaceable(&old).or_else(|refusal| {
                fs::rename(&old, &self.real).map_err(|error| {
                    stage.disable_cleanup(true);
                    let problem = format!("{error}; what was there is now {}", old.display());
                    Error::Write { path: self.path.clone(), problem }
                })?;
                Err(refusal)
            })?;
            outcome = fs::rename(&new, &self.real);
            if let (Ok(()), Some(permissions)) = (&outcome, permissions) {
                fs::set_permissions(&self.real, permissions).ok();
            }
            if outcome.is_ok() || moved && fs::rename(&old, &self.real).is_ok() {
                break;
            }
        }
        outcome.map_err(failed)
    }

    /// The permissions of what is at `place`, if anything is, or why it may not be replaced.
    fn replaceable(&self, place: &Path) -> Result<Option<fs::Permissions>> {
        let found = match fs::metadata(place) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            found => found.map_err(|error| self.failed(&error))?,
        };
        let (path, extension) = (self.path.clone(), extension(&self.path));
        let is_ours = || match extension.as_str() {
            "png" => picture::is_ours(place),
            "html" | "htm" | "designspace" => seal::PAGE.closes(place),
            "css" => seal::STYLESHEET.closes(place),
            _ => Stamp::read(place).is_some(),
        };
        if !(found.is_file() || found.is_dir() && extension == "ufo") {
            let problem = if found.is_dir() { "it is a folder" } else { "it is not a plain file" };
            Err(Error::Write { path, problem: problem.into() })
        } else if !self.force && found.permissions().readonly() {
            Err(Error::Occupied { path, problem: "it is read-only".into() })
        } else if !self.force && !is_ours() {
            let problem = "it exists, and fontblend did not write it or it was changed since";
            Err(Error::Occupied { path, problem: problem.into() })
        } else {
            Ok(Some(found.permissions()))
        }
    }

    fn folder(&self) -> &Path {
        self.real.parent().unwrap_or(&self.real)
    }

    fn failed(&self, error: &dyn std::error::Error) -> Error {
        Error::Write { path: self.path.clone(), problem: crate::error::with_causes(error) }
    }
}

/// The absolute path, with links followed as far as it exists.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    match (path.canonicalize(), path.parent(), path.components().next_back()) {
        (Err(error), Some(folder), Some(last)) if error.kind() == ErrorKind::NotFound && path != Path::new(".") => {
            let mut real = resolve(if folder.as_os_str().is_empty() { Path::new(".") } else { folder })?;
            if last == Component::ParentDir {
                real.pop();
            } else {
                real.push(last);
            }
            // Past a missing folder and `..`, the path may exist again.
            Ok(real.canonicalize().unwrap_or(real))
        }
        (real, ..) => real,
    }
}

fn staging() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".fontblend-").suffix(".tmp");
    builder
}
