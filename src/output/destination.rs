//! A checked place to write. Each write replaces the old file whole, or not at all.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::{Built, Stamp, extension, picture, proof};
use crate::error::{Error, Result};

/// A path that may be written: it is no input, and holds nothing of the user's unless that was forced.
#[derive(Clone, Debug)]
pub struct Destination {
    path: PathBuf,
    /// With links followed, so that a link stays one and its target is replaced.
    real: PathBuf,
}

impl Destination {
    /// Checks the path before any work is done. Without `force`, it may only replace what fontblend
    /// wrote and nothing has changed since.
    pub fn new(path: impl AsRef<Path>, inputs: &[&Path], force: bool) -> Result<Self> {
        let path = path.as_ref();
        let refuse = |problem: &str| Error::Write { path: path.into(), problem: problem.into() };
        let name = path.file_name().ok_or_else(|| refuse("it names no file"))?;
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let real = path.canonicalize().or_else(|_| Ok(folder.canonicalize()?.join(name))).map_err(
            |error: std::io::Error| {
                refuse(&if error.kind() == ErrorKind::NotFound {
                    format!("there is no folder {}", folder.display())
                } else {
                    error.to_string()
                })
            },
        )?;
        if inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input.starts_with(&real))) {
            return Err(refuse("it would replace an input"));
        }
        let destination = Self { path: path.into(), real };
        match fs::metadata(&destination.real) {
            Ok(found) if !(found.is_file() || found.is_dir() && extension(path) == "ufo") => {
                return Err(refuse(if found.is_dir() { "it is a folder" } else { "it is not a plain file" }));
            }
            Ok(found) if !force && found.permissions().readonly() => {
                return Err(Error::Occupied { path: path.into(), problem: "it is read-only".into() });
            }
            Ok(_) if !force && !destination.is_ours() => {
                let problem = "it exists, and fontblend did not write it or it was changed since".into();
                return Err(Error::Occupied { path: path.into(), problem });
            }
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(destination.failed(error)),
            _ => {}
        }
        tempfile::tempfile_in(destination.folder()).map_err(|error| destination.failed(error))?;
        Ok(destination)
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
        let attempt = || -> std::io::Result<()> {
            let mut builder = staging();
            #[cfg(unix)]
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
            let mut file = builder.tempfile_in(self.folder())?;
            file.as_file_mut().write_all(bytes)?;
            file.as_file().sync_data()?;
            file.persist(&self.real)?;
            Ok(())
        };
        attempt().map_err(|error| self.failed(error))
    }

    /// Has `fill` make a folder at the path that it is given, then moves that into place.
    pub(super) fn write_folder(&self, fill: impl FnOnce(&Path) -> Built<()>) -> Result<()> {
        /// Times to try again when another run puts its own folder there in between.
        const TRIES: usize = 20;
        let attempt = || -> Built<()> {
            let stage = staging().tempdir_in(self.folder())?;
            let new = stage.path().join("new");
            fill(&new)?;
            let mut outcome = Ok(());
            for old in (0..TRIES).map(|count| stage.path().join(count.to_string())) {
                let moved = fs::rename(&self.real, &old).is_ok();
                outcome = fs::rename(&new, &self.real);
                if outcome.is_ok() || moved && fs::rename(&old, &self.real).is_ok() {
                    break;
                }
            }
            Ok(outcome?)
        };
        attempt().map_err(|error| self.failed(error))
    }

    fn is_ours(&self) -> bool {
        match extension(&self.path).as_str() {
            "png" => picture::is_ours(&self.real),
            "html" | "htm" => proof::is_ours(&self.real),
            _ => self.stamp().is_some(),
        }
    }

    fn folder(&self) -> &Path {
        self.real.parent().unwrap_or(&self.real)
    }

    fn failed(&self, error: impl ToString) -> Error {
        Error::Write { path: self.path.clone(), problem: error.to_string() }
    }
}

fn staging() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".fontblend-").suffix(".tmp");
    builder
}
