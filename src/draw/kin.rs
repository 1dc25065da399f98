//! A glyph's *kin*: the letters most like it in its own font. Seen in both fonts, they show what becomes of its strokes.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::canvas::on_canvas;
use crate::anatomy::Anatomy;
use crate::geometry::{AREA, Field, SIDE};

/// Images that the denoiser is shown: two letters, each in two styles.
pub const IMAGES: usize = 4;
/// Letters are compared in cells of so many pixels a side.
const CELL: usize = 4;

/// One font's letters on the canvas.
pub struct Specimen(BTreeMap<char, (Field, Vec<f32>)>);

impl Specimen {
    pub fn new(font: &Anatomy) -> Self {
        let letters = font.letters.par_iter().map(|(letter, (outline, _))| {
            let field = on_canvas(outline, &font.proportions.measures);
            let coarse = coarse(&field);
            (*letter, (field, coarse))
        });
        Self(letters.collect())
    }

    pub fn get(&self, letter: char) -> Option<&Field> {
        self.0.get(&letter).map(|found| &found.0)
    }
}

/// The ink in each cell, as a unit vector.
fn coarse(field: &Field) -> Vec<f32> {
    let mut cells = vec![0.0; AREA / (CELL * CELL)];
    for (at, ink) in field.ink().enumerate() {
        cells[at / SIDE / CELL * (SIDE / CELL) + at % SIDE / CELL] += ink + 1.0;
    }
    let length = cells.iter().map(|cell| cell * cell).sum::<f32>().sqrt().max(1e-9);
    cells.iter().map(|cell| cell / length).collect()
}

/// The ink of each of a source's kin that both fonts have: as it is, and then with `share` of the source's font.
pub fn kin([own, other]: [&Specimen; 2], character: Option<char>, source: &Field, share: f64) -> Vec<f32> {
    let (cells, others) = (coarse(source), own.0.iter().filter(|(letter, _)| Some(**letter) != character));
    let rated = others.filter_map(|(letter, (field, coarse))| {
        Some((coarse.iter().zip(&cells).map(|(a, b)| a * b).sum::<f32>(), field, other.get(*letter)?))
    });
    let mut rated: Vec<_> = rated.collect();
    rated.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut inks = Vec::with_capacity(IMAGES * AREA);
    for (_, own, other) in rated.into_iter().take(IMAGES / 2) {
        inks.extend(own.ink());
        inks.extend(own.0.iter().zip(&other.0).map(|(a, b)| (b + (a - b) * share as f32).clamp(-1.0, 1.0)));
    }
    inks.resize(IMAGES * AREA, -1.0);
    inks
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Font;

    #[test]
    fn kin_are_the_likest_other_letters_that_both_fonts_have() {
        let [own, mut other] = ["Lato-Regular.ttf", "Vollkorn-Regular.ttf"]
            .map(|file| Specimen::new(&Anatomy::new(&Font::open(format!("fonts/{file}")).unwrap())));
        let first = |other: &Specimen| {
            let inks = kin([&own, other], Some('Q'), own.get('Q').unwrap(), 0.0);
            let letter = |font: &Specimen, ink: &[f32]| {
                font.0.iter().find(|(_, (field, _))| field.ink().eq(ink.iter().copied())).map(|found| *found.0)
            };
            (letter(&own, &inks[..AREA]), letter(other, &inks[AREA..2 * AREA]))
        };
        assert_eq!(first(&other), (Some('O'), Some('O')));
        other.0.retain(|letter, _| "CHQx".contains(*letter));
        assert_eq!(first(&other), (Some('C'), Some('C')));
        other.0.clear();
        assert_eq!(kin([&own, &other], None, own.get('Q').unwrap(), 0.0), [-1.0; IMAGES * AREA]);
    }
}
