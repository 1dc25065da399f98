//! The record by which fontblend knows its own, unchanged, output. `docs/formats.md` specifies it.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use skrifa::raw::{FontRef, TableProvider};
use write_fonts::tables::meta::{DataMapRecord, Meta, Metadata};
use write_fonts::types::Tag;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Built;
use crate::error::{Error, Result};
use crate::remark::Remark;
use crate::source;

const FORMAT: u32 = 2;
/// The private entry of the `meta` table.
const TAG: Tag = Tag::new(b"FBLD");
/// The file inside a UFO.
const FILE: &str = "data/org.fontblend.stamp.json";

/// What a written font records of how it was made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stamp {
    /// A hash of the parents, the options, λ, the models and fontblend's version.
    pub fingerprint: String,
    /// The characters worth a look.
    pub doubtful: String,
    /// The parents' full names. They are empty in format 1.
    #[serde(default)]
    pub parents: [String; 2],
    /// The text for [`Recipe::parse`](crate::Recipe::parse). It is empty in format 1.
    #[serde(default)]
    pub recipe: String,
    /// What [`Blend::remarks`](crate::Blend::remarks) was. It is empty in format 1.
    #[serde(default)]
    pub remarks: Vec<(Remark, String)>,
}

#[derive(Serialize, Deserialize)]
struct Sealed {
    format: u32,
    #[serde(flatten)]
    stamp: Stamp,
    /// A hash of the stamp, from format 2 on, and of the rest of the font.
    contents: String,
}

impl Stamp {
    /// The `meta` table for a font that is otherwise complete.
    pub(super) fn table(&self, font: &FontRef) -> Built<Meta> {
        Ok(Meta::new(vec![DataMapRecord::new(
            TAG,
            Metadata::Other(self.sealed(table_digest(font, self.digest(FORMAT)))?),
        )]))
    }

    /// Adds the stamp to a UFO that is otherwise complete.
    pub(super) fn add_to_folder(&self, folder: &Path) -> Built<()> {
        let (bytes, file) = (self.sealed(folder_digest(folder, FORMAT, self.digest(FORMAT))?)?, folder.join(FILE));
        fs::create_dir_all(file.parent().unwrap_or(folder))?;
        Ok(fs::write(file, bytes)?)
    }

    /// The stamp of a font file or a UFO, if fontblend wrote it and it is unchanged.
    pub fn read(path: &Path) -> Option<Self> {
        Self::find(path).ok()?.and_then(|(stamp, is_unchanged)| is_unchanged.then_some(stamp))
    }

    /// The stamp of a font file or a UFO if it has one, and whether the font is as it was written.
    pub fn find(path: &Path) -> Result<Option<(Self, bool)>> {
        let judged = |bytes: &[u8], digest: &dyn Fn(u32, u64) -> Option<u64>| {
            let Sealed { format, stamp, contents } = serde_json::from_slice(bytes).ok()?;
            let is_unchanged =
                digest(format, stamp.digest(format)).is_some_and(|found| contents == format!("{found:016x}"));
            Some((stamp, is_unchanged))
        };
        if path.is_dir() {
            let bytes = fs::read(path.join(FILE)).unwrap_or_default();
            return Ok(judged(&bytes, &|format, seed| folder_digest(path, format, seed).ok()));
        }
        let bytes = source::read(path).map_err(|source| Error::Read { path: path.into(), source })?;
        let file = source::unpack(bytes, 0).map_err(|problem| Error::Font { path: path.into(), problem })?;
        Ok(FontRef::new(&file).ok().and_then(|font| {
            let meta = font.meta().ok()?;
            let record = meta.data_maps().iter().find(|record| record.tag() == TAG)?;
            let start = meta.offset_data().as_bytes().get(record.data_offset().to_u32() as usize..)?;
            // The table is left out of the digest, so another entry in it has to count as an edit here.
            let digest = |_, seed| (meta.data_maps().len() == 1).then(|| table_digest(&font, seed));
            judged(start.get(..record.data_length() as usize)?, &digest)
        }))
    }

    fn digest(&self, format: u32) -> u64 {
        let texts = [&self.fingerprint, &self.doubtful, &self.parents[0], &self.parents[1], &self.recipe];
        let remarks = self.remarks.iter().flat_map(|(remark, characters)| [remark.name(), characters]);
        texts
            .map(String::as_str)
            .into_iter()
            .chain(remarks)
            .filter(|_| format > 1)
            .fold(0, |seed, text| xxh3_64_with_seed(text.as_bytes(), seed))
    }

    fn sealed(&self, digest: u64) -> serde_json::Result<Vec<u8>> {
        serde_json::to_vec(&Sealed { format: FORMAT, stamp: self.clone(), contents: format!("{digest:016x}") })
    }
}

/// Leaves out the checksum in `head`, and its flags, which WOFF2 changes.
fn table_digest(font: &FontRef, seed: u64) -> u64 {
    let mut tags: Vec<Tag> = font.table_directory().table_records().iter().map(|record| record.tag()).collect();
    tags.sort();
    tags.retain(|tag| *tag != Tag::new(b"meta"));
    let parts = tags.iter().filter_map(|tag| Some((tag, font.table_data(*tag)?.as_bytes()))).flat_map(
        |(tag, table)| match *tag == Tag::new(b"head") {
            true => [table.get(..8), table.get(18..)],
            false => [Some(table), None],
        },
    );
    parts.flatten().fold(seed, |seed, part| xxh3_64_with_seed(part, seed))
}

fn folder_digest(folder: &Path, format: u32, seed: u64) -> std::io::Result<u64> {
    let (mut files, mut waiting) = (Vec::<PathBuf>::new(), vec![folder.to_owned()]);
    while let Some(next) = waiting.pop() {
        for entry in fs::read_dir(next)? {
            let entry = entry?;
            if entry.file_type()?.is_dir() { &mut waiting } else { &mut files }.push(entry.path());
        }
    }
    // The Finder leaves its file in any folder that was only looked at.
    files.retain(|file| *file != folder.join(FILE) && !file.ends_with(".DS_Store"));
    files.sort();
    files.iter().try_fold(seed, |seed, file| {
        // Format 1 has only a file's name, and so misses that it was moved to another layer.
        let skipped = if format > 1 { folder.iter().count() } else { file.iter().count() - 1 };
        let named = file.iter().skip(skipped).fold(seed, |seed, part| xxh3_64_with_seed(part.as_encoded_bytes(), seed));
        Ok(xxh3_64_with_seed(&fs::read(file)?, named))
    })
}
