//! Training data, made by the same code that feeds the models when they blend.

use crate::draw::ALPHABET;
use crate::error::Result;
use crate::frame::Frame;
use crate::raster::{AREA, Field, REACH};
use crate::source::Font;

impl Font {
    /// A 64×64 signed distance field for each character of [`ALPHABET`](crate::ALPHABET), for training.
    ///
    /// A signed byte is a pixel, with 127 for 8 pixels inside the ink. A missing glyph is all -127.
    pub fn training_fields(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        for character in ALPHABET.chars() {
            let Some(glyph) = self.glyph(character)? else {
                bytes.extend([(-i8::MAX).cast_unsigned(); AREA]);
                continue;
            };
            let field = Field::new(&Frame::alone(&self.measures.upright(&glyph.outline)));
            bytes.extend(field.0.iter().map(|distance| ((distance / REACH * 127.0).round() as i8).cast_unsigned()));
        }
        Ok(bytes)
    }
}
