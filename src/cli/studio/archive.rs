//! A UFO as a zip archive, since a browser downloads no folder.

use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;

use fontblend::{Blend, Error, Result};
use zip::ZipWriter;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;

use crate::cli::interrupt;

/// The UFO library writes only to disk, so the folder passes through a temporary one.
pub fn zipped_ufo(blend: &Blend, name: &str) -> Result<Vec<u8>> {
    let failed = |problem: String| Error::Write { path: name.into(), problem };
    let folder = tempfile::tempdir().map_err(|error| failed(error.to_string()))?;
    interrupt::deferred(move || {
        let (path, mut zip) = (folder.path().join(name), ZipWriter::new(Cursor::new(Vec::new())));
        blend.save(&path)?;
        let archive = add(&mut zip, &path, name).and_then(|()| zip.finish());
        archive.map(Cursor::into_inner).map_err(|error| failed(error.to_string()))
    })
}

fn add(zip: &mut ZipWriter<Cursor<Vec<u8>>>, path: &Path, name: &str) -> ZipResult<()> {
    if path.is_file() {
        zip.start_file(name, SimpleFileOptions::default())?;
        return Ok(zip.write_all(&fs::read(path)?)?);
    }
    let mut names = fs::read_dir(path)?.map(|entry| Ok(entry?.file_name())).collect::<ZipResult<Vec<_>>>()?;
    names.sort();
    names.iter().try_for_each(|inner| add(zip, &path.join(inner), &format!("{name}/{}", inner.display())))
}
