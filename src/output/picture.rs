//! Grey PNG images.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use super::build_error;
use crate::error::Result;

const KEYWORD: &str = "Software";

/// The text that marks an image as fontblend's, and unchanged.
fn seal(pixels: &[u8]) -> String {
    format!("fontblend {:016x}", xxhash_rust::xxh3::xxh3_64(pixels))
}

/// Encodes rows of `width` grey levels.
pub fn grey_png(pixels: &[u8], width: u32) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encode = || {
        let mut encoder = png::Encoder::new(&mut bytes, width, pixels.len() as u32 / width);
        encoder.set_color(png::ColorType::Grayscale);
        encoder.add_text_chunk(KEYWORD.into(), seal(pixels))?;
        let mut writer = encoder.write_header()?;
        writer.write_image_data(pixels)?;
        writer.finish()
    };
    encode().map_err(build_error)?;
    Ok(bytes)
}

pub fn is_ours(path: &Path) -> bool {
    let is_sealed = || {
        let mut reader = png::Decoder::new(BufReader::new(File::open(path).ok()?)).read_info().ok()?;
        let stated = reader.info().uncompressed_latin1_text.iter().find(|chunk| chunk.keyword == KEYWORD)?.text.clone();
        let mut pixels = vec![0; reader.output_buffer_size().filter(|_| stated.starts_with("fontblend"))?];
        reader.next_frame(&mut pixels).ok()?;
        Some(stated == seal(&pixels))
    };
    is_sealed().unwrap_or(false)
}
