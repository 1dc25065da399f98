//! A writer for each format, and the care that keeps files safe. The only code that knows tables.

pub(crate) mod cff;
mod designspace;
mod destination;
mod fea;
mod glyf;
mod gpos;
mod gsub;
mod headers;
mod hints;
pub(crate) mod lookups;
mod name;
mod os2;
mod picture;
pub(crate) mod proof;
mod seal;
mod sfnt;
mod stamp;
mod stat;
mod stylesheet;
mod ufo;
mod variations;

use std::path::Path;

pub use destination::Destination;
pub use picture::grey_png;
pub use stamp::Stamp;
pub use stylesheet::stylesheet;

use crate::error::{Error, Result};
use crate::typeface::Typeface;

/// A kind of font file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// TrueType, with quadratic outlines.
    Ttf,
    /// OpenType with cubic CFF outlines.
    Otf,
    /// TrueType packed for the web.
    Woff2,
    /// A folder of sources for a font editor.
    Ufo,
    /// The sources of a variable font: this document, and beside it a UFO for each master.
    Designspace,
}

impl Format {
    /// The format that a path's extension names.
    pub fn of(path: &Path) -> Result<Self> {
        match extension(path).as_str() {
            "ttf" => Ok(Self::Ttf),
            "otf" => Ok(Self::Otf),
            "woff2" => Ok(Self::Woff2),
            "ufo" => Ok(Self::Ufo),
            "designspace" => Ok(Self::Designspace),
            _ => Err(Error::Option(format!("{} must end in .ttf, .otf, .woff2, .ufo or .designspace", path.display()))),
        }
    }

    /// Checks that the format can hold a variable font.
    pub fn check_variable(self) -> Result<()> {
        match self {
            Self::Ttf | Self::Woff2 | Self::Designspace => Ok(()),
            _ => Err(Error::Option("a variable font must be written as .ttf or .woff2, or as a .designspace".into())),
        }
    }

    /// Checks that the format can hold a static font.
    pub fn check_static(self) -> Result<()> {
        match self {
            Self::Designspace => Err(Error::Option("only a variable font can be written as a .designspace".into())),
            _ => Ok(()),
        }
    }

    fn check(self, typeface: &Typeface) -> Result<()> {
        if typeface.is_variable() { self.check_variable() } else { self.check_static() }
    }
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Whatever a table builder reports.
pub(crate) type Built<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn build_error(error: impl ToString) -> Error {
    Error::Build(error.to_string().split_whitespace().collect::<Vec<_>>().join(" "))
}

/// The bytes of a font file.
pub fn encode(typeface: &Typeface, stamp: &Stamp, format: Format) -> Result<Vec<u8>> {
    /// Brotli's last two levels take ten times as long, for a few percent.
    const WOFF2_QUALITY: u8 = 9;
    format.check(typeface)?;
    let sfnt = || sfnt::build(typeface, stamp, format).map_err(build_error);
    match format {
        Format::Ttf | Format::Otf => sfnt(),
        Format::Woff2 => ttf2woff2::encode_no_transform(&sfnt()?, WOFF2_QUALITY.into()).map_err(build_error),
        Format::Ufo | Format::Designspace => Err(Error::Option("a UFO is a folder, so it can only be saved".into())),
    }
}

/// Writes a font in the format that the destination's extension names.
pub fn save(typeface: &Typeface, stamp: &Stamp, destination: &Destination) -> Result<()> {
    let format = Format::of(destination.path())?;
    format.check(typeface)?;
    match format {
        Format::Ufo => {
            destination.write_folder(|folder| ufo::write(typeface, typeface.default_master(), stamp, folder))
        }
        Format::Designspace => designspace::save(typeface, stamp, destination),
        format => destination.write(&encode(typeface, stamp, format)?),
    }
}
