//! Writes the training data of a folder of fonts: `cargo run --release --example fields -- FONTS OUT`.
//!
//! `OUT/fields.i8` holds the fields of one font after another, and `OUT/index.json` their file
//! names and the alphabet.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use fontblend::{ALPHABET, Font};
use rayon::prelude::*;

/// Fonts held in memory at once.
const CHUNK: usize = 64;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [fonts, out] = &arguments[..] else { return Err("usage: fields FONTS OUT".into()) };
    let mut paths = fs::read_dir(fonts)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    paths.sort();
    fs::create_dir_all(out)?;
    let (mut fields, mut files) = (File::create(out.join("fields.i8"))?, Vec::new());
    for chunk in paths.chunks(CHUNK) {
        let results: Vec<_> = chunk.par_iter().map(|path| Font::open(path)?.training_fields()).collect();
        for (path, result) in chunk.iter().zip(results) {
            match result {
                Ok(bytes) => {
                    fields.write_all(&bytes)?;
                    files.push(path.strip_prefix(fonts)?.to_string_lossy());
                }
                Err(error) => eprintln!("skipped: {error}"),
            }
        }
    }
    let index = serde_json::json!({ "alphabet": ALPHABET, "folder": fonts.canonicalize()?, "files": files });
    fs::write(out.join("index.json"), index.to_string())?;
    println!("{} fonts", files.len());
    Ok(())
}
