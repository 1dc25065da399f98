//! Grey PNG images.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use super::build_error;
use crate::error::Result;

/// The keyword and text that mark an image as fontblend's.
const SOFTWARE: (&str, &str) = ("Software", "fontblend");

/// Encodes rows of `width` grey levels.
pub fn grey_png(pixels: &[u8], width: u32) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encode = || {
        let mut encoder = png::Encoder::new(&mut bytes, width, pixels.len() as u32 / width);
        encoder.set_color(png::ColorType::Grayscale);
        encoder.add_text_chunk(SOFTWARE.0.into(), SOFTWARE.1.into())?;
        let mut writer = encoder.write_header()?;
        writer.write_image_data(pixels)?;
        writer.finish()
    };
    encode().map_err(build_error)?;
    Ok(bytes)
}

pub fn is_ours(path: &Path) -> bool {
    let reader = File::open(path).ok().and_then(|file| png::Decoder::new(BufReader::new(file)).read_info().ok());
    reader.is_some_and(|reader| {
        reader.info().uncompressed_latin1_text.iter().any(|chunk| (&*chunk.keyword, &*chunk.text) == SOFTWARE)
    })
}
