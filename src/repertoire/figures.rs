//! Figures: lining or oldstyle, and proportional or tabular. Like is only ever blended with like.

use std::collections::BTreeSet;

use kurbo::Affine;

use super::builder::{Builder, Found};
use super::forms::{Alone, Change, Form, Forms};
use super::lookups::Lookup;
use super::stand_in::FIGURE_SPACE;
use super::{Side, upright};
use crate::geometry::quantile;
use crate::source::{Font, Setting};

pub const DIGITS: [char; 10] = ['0', '1', '2', '3', '4', '5', '6', '7', '8', '9'];
/// Figures are oldstyle if 3, 4, 5, 7 and 9 hang lower than the rest by this share of the cap height.
const HANG: f64 = 0.08;

/// The features of lining and of oldstyle figures. A style is an index into them.
const STYLES: [&str; 2] = ["lnum", "onum"];

/// Which figures the blend has.
pub struct Figures {
    style: usize,
    /// How each parent shows figures of each style, if it can.
    settings: [[Option<Setting>; 2]; 2],
}

impl Figures {
    /// Where the parents' styles differ, the blend has one that both can show, lining before oldstyle, or else the
    /// lining figures of one. A parent that the user chose for any figure has its way.
    pub fn new(fonts: [&Font; 2], chosen: [&BTreeSet<char>; 2]) -> Self {
        let own = fonts.map(|font| style(font, &Setting::default()));
        let setting = |wanted: usize, side: Side| match own[side].is_none_or(|own| own == wanted) {
            true => Some(Setting::default()),
            false => Some(Setting { features: vec![STYLES[wanted]], ..Setting::default() })
                .filter(|setting| style(fonts[side], setting) == Some(wanted)),
        };
        let settings = [0, 1].map(|wanted| [0, 1].map(|side| setting(wanted, side)));
        let chosen = (0..2).find(|side| DIGITS.iter().any(|digit| chosen[*side].contains(digit)));
        let shared = (0..2).find(|style| own.contains(&Some(*style)) && settings[*style].iter().all(Option::is_some));
        Self { style: chosen.and_then(|side| own[side]).or(shared).unwrap_or(0), settings }
    }

    /// How a parent shows a character in the blend's default style, or `None` if it cannot.
    pub fn setting(&self, side: Side, character: char) -> Option<Setting> {
        match &self.settings[self.style][side] {
            None if character.is_ascii_digit() => None,
            Some(setting) if follows_figures(character) => Some(setting.clone()),
            _ => Some(Setting::default()),
        }
    }

    /// Adds the other sets of figures. `default` has the glyphs that the characters were given.
    pub fn lookups(&self, builder: &mut Builder, default: &Forms) -> Vec<Lookup> {
        let settings = |style: usize| self.settings[style].clone().map(Option::unwrap_or_default);
        let mut styles = vec![Forms { settings: settings(self.style), ..default.clone() }];
        let mut lookups = Vec::new();
        let other = 1 - self.style;
        if self.settings[other].iter().all(Option::is_some) {
            let apply = |setting: &mut Setting| setting.features = vec![STYLES[other]];
            let takes = |character| takes(character).filter(|_| follows_figures(character));
            let from = Forms { of: builder.with_own_ids(default), ..Forms::default() };
            let changed = builder.vary(&from, Change { name: STYLES[other], apply: &apply, takes, is_usual: true });
            lookups.push(Lookup::single(STYLES[self.style], changed.to(default)));
            lookups.push(Lookup::single(STYLES[other], default.to(&changed)));
            styles.extend((!changed.of.is_empty()).then(|| default.with(&changed)));
        }
        let (mut proportional, mut tabular, mut sets) = (Vec::new(), Vec::new(), styles.clone());
        for style in &styles {
            let apply = |setting: &mut Setting| setting.features.push("pnum");
            let narrow = builder.vary(style, Change { name: "pnum", apply: &apply, takes, is_usual: true });
            let even = builder.tabular(style);
            proportional.extend(style.to(&narrow));
            tabular.extend(style.to(&even));
            sets.extend([narrow, even]);
        }
        if let (Some(space), Some(zero)) =
            (builder.by_character.get(&FIGURE_SPACE), sets[styles.len() + 1].of.get(&'0'))
        {
            builder.entries[*space].advances = builder.entries[zero.entry].advances;
        }
        lookups.extend([Lookup::single("pnum", proportional), Lookup::single("tnum", tabular)]);
        let slashed: Vec<_> = sets.iter().flat_map(|set| builder.slashed_zero(set)).collect();
        lookups.push(Lookup::single("zero", slashed));
        lookups
    }
}

impl Builder<'_> {
    /// The forms, with the glyphs that they were drawn from.
    fn with_own_ids(&self, forms: &Forms) -> std::collections::BTreeMap<char, Form> {
        let own = |side: Side, character: char, form: &Form| form.ids[side].or(self.fonts[side].glyph_id(character));
        forms.of.iter().map(|(c, form)| (*c, Form { ids: [0, 1].map(|side| own(side, *c, form)), ..*form })).collect()
    }

    /// Figures of exactly one width and no kerning. A parent without any has its own centred on the widest.
    fn tabular(&mut self, from: &Forms) -> Forms {
        let apply = |setting: &mut Setting| setting.features.push("tnum");
        let change = Change { name: "tnum", apply: &apply, takes, is_usual: true };
        let mut forms = self.vary(&from.only(|character| !character.is_ascii_digit()), change);
        let digits = from.only(|character| character.is_ascii_digit());
        let changed = self.shaped(&digits, change).1;
        let read = digits.of.iter().filter_map(|(digit, form)| {
            let ids = changed.iter().find(|changed| changed.0 == *digit).map_or(form.ids, |changed| changed.1);
            self.read(*digit, &forms.suffix, ids, true)
        });
        let found: Vec<_> = read.collect();
        let advances = |side: Side| found.iter().filter_map(move |found| Some(found.glyphs[side].as_ref()?.advance));
        let widths = [0, 1].map(|side| advances(side).reduce(f64::max));
        let mut widths = widths.map(|width| width.or(widths[0]).or(widths[1]).unwrap_or_default());
        for found in found {
            let (digit, ids) = (found.form_of, found.ids);
            let entry = self.add(centred(found, widths));
            if ids.contains(&None) && forms.entries(DIGITS).is_empty() {
                widths = self.entries[entry].advances;
            }
            (self.entries[entry].ids, self.entries[entry].advances) = ([None; 2], widths);
            forms.of.insert(digit, Form { ids, entry });
        }
        forms
    }

    /// A set's zero with its slashed form, which is as wide.
    fn slashed_zero(&mut self, set: &Forms) -> Option<(usize, usize)> {
        let plain = set.of.get(&'0').filter(|_| self.both_have("zero"))?.entry;
        let apply = |setting: &mut Setting| setting.features.push("zero");
        let change =
            Change { name: "zero", apply: &apply, takes: |c| (c == '0').then_some(Alone::Skip), is_usual: false };
        let (forms, changed) = self.shaped(set, change);
        let found = self.read('0', &forms.suffix, changed.first()?.1, false)?;
        let (ids, advances) = (self.entries[plain].ids, self.entries[plain].advances);
        let slashed = self.add(centred(found, advances));
        (self.entries[slashed].ids, self.entries[slashed].advances) = (ids, advances);
        Some((plain, slashed))
    }
}

fn centred(mut found: Found, widths: [f64; 2]) -> Found {
    for (glyph, width) in
        found.glyphs.iter_mut().zip(widths).filter_map(|(glyph, width)| Some((glyph.as_mut()?, width)))
    {
        glyph.outline = glyph.outline.transformed(Affine::translate(((width - glyph.advance) / 2.0, 0.0)));
        glyph.advance = width;
    }
    found
}

/// Figures, and the signs that are drawn to their height.
fn follows_figures(character: char) -> bool {
    character.is_ascii_digit() || "#$%¢£¤¥‰".contains(character) || ('\u{20A0}'..='\u{20CF}').contains(&character)
}

/// Figures, and the signs among them in a table. Spaces and dashes are left alone, since they stand in its text too.
fn takes(character: char) -> Option<Alone> {
    match character {
        '0'..='9' => Some(Alone::Blend),
        _ => (follows_figures(character) || "+−×÷±=<>≤≥≈≠".contains(character)).then_some(Alone::Skip),
    }
}

/// The style of a font's figures, by their ink, if it has them all.
fn style(font: &Font, setting: &Setting) -> Option<usize> {
    let bottom = |id: Option<_>| Some(upright(font, font.form(id?)?).outline.bounds().y0);
    let bottoms: Vec<f64> = font.forms(&DIGITS, setting).into_iter().map(bottom).collect::<Option<_>>()?;
    let median = |digits: [usize; 5]| quantile(digits.map(|digit| (bottoms[digit], 1.0)), 0.5);
    let hang = median([0, 1, 2, 6, 8])? - median([3, 4, 5, 7, 9])?;
    Some(usize::from(hang > HANG * (font.measures.cap_height - font.measures.baseline)))
}
