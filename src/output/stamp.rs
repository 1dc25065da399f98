//! The record by which fontblend knows its own, unchanged, output. `docs/formats.md` specifies it.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use skrifa::raw::{FontRef, TableProvider};
use write_fonts::tables::meta::{DataMapRecord, Meta, Metadata};
use write_fonts::types::Tag;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Built;
use crate::source;

const FORMAT: u32 = 1;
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
}

#[derive(Serialize, Deserialize)]
struct Sealed {
    format: u32,
    #[serde(flatten)]
    stamp: Stamp,
    /// A hash of the rest of the font.
    contents: String,
}

impl Stamp {
    pub(crate) fn new(fingerprint: String, doubtful: String) -> Self {
        Self { fingerprint, doubtful }
    }

    /// The `meta` table for a font that is otherwise complete.
    pub(super) fn table(&self, font: &FontRef) -> Built<Meta> {
        Ok(Meta::new(vec![DataMapRecord::new(TAG, Metadata::Other(self.sealed(table_digest(font))?))]))
    }

    /// Adds the stamp to a UFO that is otherwise complete.
    pub(super) fn add_to_folder(&self, folder: &Path) -> Built<()> {
        let (bytes, file) = (self.sealed(folder_digest(folder)?)?, folder.join(FILE));
        fs::create_dir_all(file.parent().unwrap_or(folder))?;
        Ok(fs::write(file, bytes)?)
    }

    /// The stamp of a font file or a UFO, if fontblend wrote it and it is unchanged.
    pub fn read(path: &Path) -> Option<Self> {
        let (bytes, digest) = if path.is_dir() {
            (fs::read(path.join(FILE)).ok()?, folder_digest(path).ok()?)
        } else {
            let file = source::unpack(source::read(path).ok()?, 0).ok()?;
            let font = FontRef::new(&file).ok()?;
            let meta = font.meta().ok()?;
            // The table is left out of the digest, so another entry in it has to count as an edit here.
            let [record] = meta.data_maps() else { return None };
            (record.tag() == TAG).then_some(())?;
            let range = record.data_offset().to_u32() as usize..;
            (
                meta.offset_data().as_bytes().get(range)?.get(..record.data_length() as usize)?.to_vec(),
                table_digest(&font),
            )
        };
        let sealed: Sealed = serde_json::from_slice(&bytes).ok()?;
        (sealed.contents == format!("{digest:016x}")).then_some(sealed.stamp)
    }

    fn sealed(&self, digest: u64) -> serde_json::Result<Vec<u8>> {
        serde_json::to_vec(&Sealed { format: FORMAT, stamp: self.clone(), contents: format!("{digest:016x}") })
    }
}

/// Leaves out the checksum in `head`, and its flags, which WOFF2 changes.
fn table_digest(font: &FontRef) -> u64 {
    let mut tags: Vec<Tag> = font.table_directory().table_records().iter().map(|record| record.tag()).collect();
    tags.sort();
    tags.retain(|tag| *tag != Tag::new(b"meta"));
    let parts = tags.iter().filter_map(|tag| Some((tag, font.table_data(*tag)?.as_bytes()))).flat_map(
        |(tag, table)| match *tag == Tag::new(b"head") {
            true => [table.get(..8), table.get(18..)],
            false => [Some(table), None],
        },
    );
    parts.flatten().fold(0, |seed, part| xxh3_64_with_seed(part, seed))
}

fn folder_digest(folder: &Path) -> std::io::Result<u64> {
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
    files.iter().try_fold(0, |seed, file| {
        let named = xxh3_64_with_seed(file.file_name().unwrap_or_default().as_encoded_bytes(), seed);
        Ok(xxh3_64_with_seed(&fs::read(file)?, named))
    })
}
