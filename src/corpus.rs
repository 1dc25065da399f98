//! Training data, made by the same code that feeds the models when they blend.

use crate::draw::ALPHABET;
use crate::draw::canvas::on_canvas;
use crate::error::Result;
use crate::geometry::{AREA, REACH};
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
            let field = on_canvas(&self.measures.upright(&glyph.outline), &self.measures);
            bytes.extend(field.0.iter().map(|distance| ((distance / REACH * 127.0).round() as i8).cast_unsigned()));
        }
        Ok(bytes)
    }
}
