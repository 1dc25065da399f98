//! The forms that characters take under a feature or a language, in both parents.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::builder::{Builder, Found, Ids};
use super::{accents, glyph_name, upright};
use crate::source::Setting;

#[derive(Clone, Copy)]
pub struct Form {
    pub ids: Ids,
    pub entry: usize,
}

/// Characters as they are in one setting.
#[derive(Clone, Default)]
pub struct Forms {
    /// What the names of its glyphs end in.
    pub suffix: String,
    pub settings: [Setting; 2],
    pub of: BTreeMap<char, Form>,
}

/// What to do with a character that only one parent changes, although both draw it.
#[derive(Clone, Copy, PartialEq)]
pub enum Alone {
    Skip,
    /// Blend it with the other's unchanged glyph.
    Blend,
    /// Take it from that parent.
    Borrow,
}

/// A change of setting.
#[derive(Clone, Copy)]
pub struct Change<'a> {
    /// The feature, or what names the language.
    pub name: &'a str,
    pub apply: &'a (dyn Fn(&mut Setting) + Sync),
    /// The characters to try, and what to do with each.
    pub takes: fn(char) -> Option<Alone>,
    /// Whether the forms stand at their characters' usual size and height.
    pub is_usual: bool,
}

impl Forms {
    /// Each entry with the one that its character has in `other`.
    pub fn to<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (usize, usize)> + 'a {
        other.of.iter().filter_map(|(character, form)| Some((self.of.get(character)?.entry, form.entry)))
    }

    pub fn entries(&self, characters: impl IntoIterator<Item = char>) -> Vec<usize> {
        characters.into_iter().filter_map(|character| Some(self.of.get(&character)?.entry)).collect()
    }

    /// These forms, with those of `changed` in place of their own.
    pub fn with(&self, changed: &Self) -> Self {
        Self { of: self.of.iter().chain(&changed.of).map(|(c, form)| (*c, *form)).collect(), ..changed.clone() }
    }

    pub fn only(&self, is_kept: impl Fn(char) -> bool) -> Self {
        let of = self.of.iter().filter(|(character, _)| is_kept(**character)).map(|(c, form)| (*c, *form)).collect();
        Self { suffix: self.suffix.clone(), settings: self.settings.clone(), of }
    }
}

impl Builder<'_> {
    /// The setting after a change, still without forms, and the glyphs of the characters that it changes.
    pub fn shaped(&self, from: &Forms, change: Change) -> (Forms, Vec<(char, Ids)>) {
        let mut settings = from.settings.clone();
        settings.iter_mut().for_each(change.apply);
        let characters: Vec<char> = from.of.keys().copied().filter(|c| (change.takes)(*c).is_some()).collect();
        let shaped = [0, 1].map(|side| self.fonts[side].forms(&characters, &settings[side]));
        let changed = characters.iter().enumerate().filter_map(|(at, character)| {
            let old = from.of[character].ids;
            let new = [0, 1].map(|side| shaped[side][at].filter(|new| old[side].is_some_and(|old| old != *new)));
            let ids = match (change.takes)(*character)? {
                _ if new == [None; 2] => return None,
                Alone::Skip if new.map(|id| id.is_some()) != old.map(|id| id.is_some()) => return None,
                Alone::Blend => [new[0].or(old[0]), new[1].or(old[1])],
                _ => new,
            };
            Some((*character, ids))
        });
        let changed = changed.collect();
        (Forms { suffix: format!("{}.{}", from.suffix, change.name), settings, of: BTreeMap::new() }, changed)
    }

    /// A form's glyphs, if they can be read.
    pub fn read(&self, character: char, suffix: &str, ids: Ids, is_usual: bool) -> Option<Found> {
        let glyphs = [0, 1].map(|side| Some(upright(self.fonts[side], self.fonts[side].form(ids[side]?)?)));
        (glyphs.each_ref().map(Option::is_some) == ids.map(|id| id.is_some())).then(|| Found {
            name: glyph_name(character) + suffix,
            form_of: character,
            is_usual,
            ids,
            glyphs,
            bases: Vec::new(),
            like: None,
        })
    }

    /// Adds the forms that a change gives, and returns them.
    pub fn vary(&mut self, from: &Forms, change: Change) -> Forms {
        let (mut forms, mut changed) = self.shaped(from, change);
        // What one parent lacks takes its size from what both have.
        changed.sort_by_key(|(_, ids)| ids.contains(&None));
        let read = |(character, ids): &(char, Ids)| {
            (!self.by_ids.contains_key(ids)).then(|| self.read(*character, &forms.suffix, *ids, change.is_usual))?
        };
        let found: Vec<_> = changed.par_iter().map(read).collect();
        for ((character, ids), found) in changed.into_iter().zip(found) {
            let entry = self.by_ids.get(&ids).copied().or_else(|| {
                // A smaller í has its own i under the accent.
                let dotted = accents::bases(character).into_iter().flat_map(|base| match base {
                    'ı' => vec![base, 'i'],
                    'ȷ' => vec![base, 'j'],
                    _ => vec![base],
                });
                let models = if character.is_numeric() { "2341" } else { "hH" };
                let like = forms.entries(models.chars()).first().copied().filter(|_| !change.is_usual);
                Some(self.add(Found { bases: forms.entries(dotted), like, ..found? }))
            });
            if let Some(entry) = entry {
                self.by_ids.insert(ids, entry);
                forms.of.insert(character, Form { ids, entry });
            }
        }
        forms
    }

    /// The same for switching a feature on, if both parents have it.
    pub fn feature(&mut self, from: &Forms, tag: &'static str, takes: fn(char) -> Option<Alone>) -> Forms {
        if !self.both_have(tag) {
            return Forms::default();
        }
        self.vary(from, Change { name: tag, apply: &|setting| setting.features.push(tag), takes, is_usual: false })
    }

    pub fn both_have(&self, tag: &str) -> bool {
        self.fonts.iter().all(|font| font.has_feature(tag))
    }
}
