//! Kerning classes that hold for both parents: glyphs share one where both kern them alike.

use std::collections::HashMap;

use crate::geometry::mix;
use crate::repertoire::Entry;
use crate::source::Font;

/// Both parents' kerning of one pair, in quarter units so that equal values compare equal.
type Values = [i16; 2];
const STEPS_PER_UNIT: f64 = 4.0;

pub struct KerningClasses {
    /// Each entry's class as the first and as the second glyph of a pair.
    pub of_entry: Vec<[Option<usize>; 2]>,
    rows: Vec<Vec<Values>>,
}

impl KerningClasses {
    pub fn new(fonts: [&Font; 2], entries: &[Entry]) -> Self {
        let character = |entry: &Entry| entry.character.unwrap_or(if entry.joins.is_some() { 'f' } else { ' ' });
        let parents =
            [0, 1].map(|side| fonts[side].kerning(entries.iter().map(|e| (e.ids[side], character(e))).collect()));
        let mut of_entry = vec![[None; 2]; entries.len()];
        let mut rows = Classes::default();
        for (first, classes) in of_entry.iter_mut().enumerate() {
            let both = parents.each_ref().map(|parent| parent.row(first));
            if both.iter().any(Option::is_some) {
                let value = |row: &Option<Vec<f32>>, second: usize| {
                    row.as_ref().map_or(0, |row| (f64::from(row[second]) * STEPS_PER_UNIT).round() as i16)
                };
                classes[0] =
                    rows.of((0..entries.len()).map(|second| (second, both.each_ref().map(|row| value(row, second)))));
            }
        }
        let mut by_second = vec![Vec::new(); entries.len()];
        for (row, class) in rows.in_order().iter().zip(0..) {
            row.iter().for_each(|(second, values)| by_second[*second].push((class, *values)));
        }
        let mut columns = Classes::default();
        of_entry.iter_mut().zip(by_second).for_each(|(classes, column)| classes[1] = columns.of(column));
        let mut table = vec![vec![[0; 2]; columns.0.len()]; rows.0.len()];
        for (column, class) in &columns.0 {
            column.iter().for_each(|(row, values)| table[*row][*class] = *values);
        }
        Self { of_entry, rows: table }
    }

    /// The kerning between each two classes at `share`, in units.
    pub fn values(&self, share: f64) -> Vec<Vec<i16>> {
        let blended = |[a, b]: &Values| (mix((*a).into(), (*b).into(), share) / STEPS_PER_UNIT).round() as i16;
        self.rows.iter().map(|row| row.iter().map(blended).collect()).collect()
    }
}

/// Numbers distinct sparse rows in the order in which they first appear.
#[derive(Default)]
struct Classes(HashMap<Vec<(usize, Values)>, usize>);

impl Classes {
    fn of(&mut self, row: impl IntoIterator<Item = (usize, Values)>) -> Option<usize> {
        let row: Vec<_> = row.into_iter().filter(|(_, values)| *values != [0; 2]).collect();
        let next = self.0.len();
        (!row.is_empty()).then(|| *self.0.entry(row).or_insert(next))
    }

    fn in_order(&self) -> Vec<&Vec<(usize, Values)>> {
        let mut rows: Vec<_> = self.0.iter().collect();
        rows.sort_by_key(|row| row.1);
        rows.into_iter().map(|row| row.0).collect()
    }
}
