//! From a file to the bytes of an sfnt: web formats are unpacked, and other things named.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use skrifa::raw::{FileRef, FontRef};

/// The largest file, packed or unpacked, in bytes. The largest CJK collections have half of it.
const MAX_BYTES: u64 = 256 << 20;
/// The most that the decoder unpacks of a WOFF2, in bytes and against the size of the file.
const MAX_WOFF2: u64 = 128 << 20;
const MAX_RATIO: u64 = 100;

/// Reads a file, and stops one byte past the limit.
pub fn read(path: &Path) -> std::io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    let mut bytes = Vec::with_capacity(size.min(MAX_BYTES) as usize);
    if size <= MAX_BYTES {
        file.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    }
    if size.max(bytes.len() as u64) > MAX_BYTES {
        return Err(std::io::Error::other(format!("it is larger than the limit of {} MB", MAX_BYTES >> 20)));
    }
    Ok(bytes)
}

/// How many faces a file has. One that cannot be read has one, whose reading says why.
pub fn faces(path: &Path) -> u32 {
    let bytes = read(path).ok().and_then(|bytes| unpack(bytes, 0).ok()).unwrap_or_default();
    if let Ok(FileRef::Collection(collection)) = FileRef::new(&bytes) { collection.len() } else { 1 }
}

/// An sfnt file in which all of the tables of `face` are whole, or what is wrong.
pub fn unpack(bytes: Vec<u8>, face: u32) -> Result<Vec<u8>, String> {
    let bytes = match bytes.first_chunk() {
        Some(b"wOFF") => unpack_woff(&bytes, wuff::decompress_woff1)?,
        Some(b"wOF2") => unpack_woff(&bytes, wuff::decompress_woff2)?,
        Some(b"\0\x01\0\0" | b"OTTO" | b"true" | b"ttcf") => bytes,
        _ => return Err(format!("not a TTF, OTF, TTC, WOFF or WOFF2 font{}", likeness(&bytes))),
    };
    let damaged = |_| "its table directory is damaged or cut short".to_string();
    let faces = match FileRef::new(&bytes).map_err(damaged)? {
        FileRef::Font(_) => 1,
        FileRef::Collection(collection) => collection.len(),
    };
    if face >= faces {
        return Err(format!("there is no face {face}: it holds {faces}, numbered from 0"));
    }
    for record in FontRef::from_index(&bytes, face).map_err(damaged)?.table_directory().table_records() {
        if u64::from(record.offset()) + u64::from(record.length()) > bytes.len() as u64 {
            return Err(format!("its '{}' table runs past the end of the file; download it again", record.tag()));
        }
    }
    Ok(bytes)
}

fn unpack_woff(bytes: &[u8], decompress: fn(&[u8]) -> Result<Vec<u8>, wuff::WuffErr>) -> Result<Vec<u8>, String> {
    let number = |at: usize| {
        bytes.get(at..).and_then(<[u8]>::first_chunk).map_or(0, |field| u64::from(u32::from_be_bytes(*field)))
    };
    // The decoder limits WOFF2 itself, but trusts the sizes in a WOFF's table directory, which follows its 44-byte header.
    let (tables, limit) = if bytes.starts_with(b"wOFF") { (number(12) >> 16, MAX_BYTES) } else { (0, MAX_WOFF2) };
    let listed: u64 =
        (0..tables as usize).map(|table| number(44 + 20 * table + 8).max(number(44 + 20 * table + 12))).sum();
    let size = listed.max(number(16));
    if size > limit {
        return Err(format!("it would unpack to {} MB, which is over the limit of {} MB", size >> 20, limit >> 20));
    }
    let is_whole = number(8) == bytes.len() as u64;
    decompress(bytes).map_err(|_| match tables == 0 && is_whole && size > MAX_RATIO * number(8) {
        true => format!("it would unpack to over the limit of {MAX_RATIO} times its size"),
        false => "the web font is damaged or cut short; download it again".into(),
    })
}

/// What people have when they think that they have a font.
fn likeness(bytes: &[u8]) -> &'static str {
    match bytes.trim_ascii_start() {
        [] => ": the file is empty",
        [b'P', b'K', 3, 4, ..] => ": it seems to be a zip archive; unpack it first",
        [b'<', ..] => ": it seems to be a web page; download the font file itself",
        [0, 5, 0x16, 7, ..] => ": it seems to be a macOS sidecar; use the file without '._'",
        [0x80, 1, ..] | [b'%', b'!', ..] => ": it seems to be PostScript Type 1; convert it to OTF",
        text if text.starts_with(b"version https://git-lfs") => ": it seems to be a Git LFS pointer; run git lfs pull",
        _ => "",
    }
}
