//! What can go wrong, each as one line that names the cause.

use std::path::PathBuf;

/// A failure to read, blend or write a font.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read.
    #[error("cannot read {}: {source}", path.display())]
    Read {
        /// The file.
        path: PathBuf,
        /// The system's reason.
        source: std::io::Error,
    },
    /// A file is not a font that can be blended.
    #[error("{}: {problem}", path.display())]
    Font {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        problem: String,
    },
    /// A parent's vendor restricts it, and [`Options::allow_restricted`](crate::Options) is not set.
    #[error("{}: its vendor marks it as restricted", .0.display())]
    Restricted(PathBuf),
    /// An output would replace something that may be somebody's work, and that was not forced.
    #[error("cannot write {}: {problem}", path.display())]
    Occupied {
        /// The output.
        path: PathBuf,
        /// Why it was kept.
        problem: String,
    },
    /// An output could not be written. Whatever was at its path is still there.
    #[error("cannot write {}: {problem}", path.display())]
    Write {
        /// The output.
        path: PathBuf,
        /// Why not.
        problem: String,
    },
    /// An option has a value that means nothing.
    #[error("{0}")]
    Option(String),
    /// The requested device cannot be used.
    #[error("{0}")]
    Device(String),
    /// A model could not be loaded or run.
    #[error("the model {name} failed: {problem}")]
    Model {
        /// The model's file name.
        name: String,
        /// The engine's reason.
        problem: String,
    },
    /// The blend does not fit the font format.
    #[error("cannot build the font: {0}")]
    Build(String),
}

/// The result of anything here that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// An error with its causes, among which libraries often leave the system's own reason.
pub(crate) fn with_causes(error: &dyn std::error::Error) -> String {
    let causes = std::iter::successors(error.source(), |error| error.source()).map(ToString::to_string);
    causes.fold(error.to_string(), |line, cause| if line.contains(&cause) { line } else { format!("{line}: {cause}") })
}
