//! Kerning classes that hold for both parents: glyphs share one where both kern them alike.

use std::collections::HashMap;
use std::hash::Hash;

use rayon::prelude::*;

use crate::geometry::mix;
use crate::repertoire::Entry;
use crate::source::{EM, Font};

/// Both parents' kerning of one pair, in quarter units so that equal values compare equal.
type Values = [i16; 2];
const STEPS_PER_UNIT: f64 = 4.0;
/// Less kerning than this is dropped: it is a fifth of a pixel in a headline of 72.
const VISIBLE: f64 = 0.003 * EM;

pub struct KerningClasses {
    /// Each entry's class as the first and as the second glyph of a pair.
    pub of_entry: Vec<[Option<usize>; 2]>,
    rows: Vec<Vec<Values>>,
}

impl KerningClasses {
    pub fn new(fonts: [&Font; 2], entries: &[Entry]) -> Self {
        let glyphs = |side: usize| entries.iter().map(move |entry| (entry.ids[side], entry.form_of.unwrap_or(' ')));
        let parents = [0, 1].map(|side| fonts[side].kerning(glyphs(side).collect()));
        let kinds: Vec<_> = parents.par_iter().map(|parent| parent.kinds()).collect();
        let [firsts, seconds] =
            [0, 1].map(|place| Groups::new(kinds[0].iter().zip(&kinds[1]).map(|(a, b)| Some([a[place], b[place]]))));
        let own: Vec<_> = parents.par_iter().map(|parent| parent.rows(&firsts.leaders, &seconds.leaders)).collect();

        let merged = firsts.leaders.par_iter().enumerate().map(|(row, first)| {
            let mut cells: Vec<(usize, Values)> = Vec::new();
            for (side, rows) in own.iter().enumerate() {
                cells.extend(rows[row].iter().map(|(column, value)| {
                    let value = (f64::from(*value) * STEPS_PER_UNIT).round() as i16;
                    // A parent that lacks one of the glyphs has no say.
                    let is_only =
                        [*first, seconds.leaders[*column]].iter().any(|at| entries[*at].ids[1 - side].is_none());
                    (*column, [0, 1].map(|of| if of == side || is_only { value } else { 0 }))
                }));
            }
            cells.sort_by_key(|cell| cell.0);
            let summed = cells.chunk_by(|a, b| a.0 == b.0).map(|both| {
                (both[0].0, [0, 1].map(|side| both.iter().map(|cell| cell.1[side]).fold(0, i16::saturating_add)))
            });
            let is_visible = |value: &i16| f64::from(*value).abs() >= VISIBLE * STEPS_PER_UNIT;
            summed.filter(|(_, values)| values.iter().any(is_visible)).collect::<Vec<_>>()
        });
        let merged: Vec<_> = merged.collect();
        let rows = Groups::new(merged.iter().map(|row| (!row.is_empty()).then_some(row)));
        let mut by_second = vec![Vec::new(); seconds.leaders.len()];
        for (class, row) in rows.leaders.iter().enumerate() {
            merged[*row].iter().for_each(|(second, values)| by_second[*second].push((class, *values)));
        }
        let columns = Groups::new(by_second.iter().map(|column| (!column.is_empty()).then_some(column)));
        let mut table = vec![vec![[0; 2]; columns.leaders.len()]; rows.leaders.len()];
        for (class, column) in columns.leaders.iter().enumerate() {
            by_second[*column].iter().for_each(|(row, values)| table[*row][class] = *values);
        }
        let classes =
            |entry: usize| [(&firsts, &rows), (&seconds, &columns)].map(|(kind, class)| class.of[kind.of[entry]?]);
        Self { of_entry: (0..entries.len()).map(classes).collect(), rows: table }
    }

    /// The kerning between each two classes at `share`, in units.
    pub fn values(&self, share: f64) -> Vec<Vec<i16>> {
        let blended = |[a, b]: &Values| {
            let value = (mix((*a).into(), (*b).into(), share) / STEPS_PER_UNIT).round();
            if value.abs() < VISIBLE { 0 } else { value as i16 }
        };
        self.rows.iter().map(|row| row.iter().map(blended).collect()).collect()
    }
}

/// Equal items in groups, numbered in the order in which they first appear.
struct Groups {
    /// Each item's group.
    of: Vec<Option<usize>>,
    /// Each group's first item.
    leaders: Vec<usize>,
}

impl Groups {
    fn new<T: Hash + Eq>(items: impl Iterator<Item = Option<T>>) -> Self {
        let (mut known, mut leaders) = (HashMap::new(), Vec::new());
        let of = items.enumerate().map(|(index, item)| {
            Some(*known.entry(item?).or_insert_with(|| {
                leaders.push(index);
                leaders.len() - 1
            }))
        });
        Self { of: of.collect(), leaders }
    }
}
