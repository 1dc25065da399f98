//! The features that both parents can show, as lookups in the order in which they apply.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::{canonical_combining_class, is_combining_mark};
use unicode_script::{Script, UnicodeScript};

use super::builder::Builder;
use super::figures::{DIGITS, Figures};
use super::forms::{Alone, Change, Forms};
use super::lookups::{Context, Language, Lookup};
use super::{Content, Entry, accents};
use crate::source::Setting;

const fn language(script: &'static str, tag: &'static str, code: &'static str) -> Language {
    Language { script, tag, code }
}

/// The languages that have letterforms of their own.
const LOCAL: [Language; 8] = [
    language("cyrl", "BGR", "bg"),
    language("cyrl", "BSH", "ba"),
    language("cyrl", "CHU", "cv"),
    language("cyrl", "MKD", "mk"),
    language("cyrl", "SRB", "sr"),
    language("latn", "MOL", "mo"),
    language("latn", "PLK", "pl"),
    language("latn", "ROM", "ro"),
];
/// Those in which i and ı are different letters.
const TURKIC: [Language; 5] = [
    language("latn", "AZE", "az"),
    language("latn", "CRT", "crh"),
    language("latn", "KAZ", "kk"),
    language("latn", "TAT", "tt"),
    language("latn", "TRK", "tr"),
];
/// The letters that lose their dot under an accent.
const SOFT_DOTTED: &str = "ijįɨịḭіј";
/// The most figures in a numerator, and in a part of a date.
const NUMERATOR: usize = 9;
const DATE: usize = 4;

/// `plain` has the glyphs that the parents give each character, and `default` those that the blend took.
pub fn lookups(
    builder: &mut Builder,
    [plain, default]: [&Forms; 2],
    figures: &Figures,
    ligatures: Lookup,
) -> Vec<Lookup> {
    let undotted = builder.undotted();
    let local: Vec<_> = LOCAL.into_iter().map(|language| (language, builder.local(plain, language))).collect();
    let raised = ["numr", "dnom", "sups", "subs", "sinf"].map(|tag| {
        // A number is raised whole or not at all.
        let takes = |c: char| match c {
            '0'..='9' => Some(Alone::Borrow),
            _ => (c.is_ascii() || "è−¢£€".contains(c)).then_some(Alone::Skip),
        };
        (tag, builder.feature(plain, tag, takes))
    });
    let [small, capitals] = ["smcp", "c2sc"].map(|tag| builder.feature(plain, tag, small_capital));

    // Whatever replaced a letter must still become its small capital.
    let mut smcp: Vec<_> = plain.to(&small).collect();
    let mut c2sc: Vec<_> = plain.to(&capitals).collect();
    for (_, forms) in &local {
        for (tag, usual, swaps) in [("smcp", &small, &mut smcp), ("c2sc", &capitals, &mut c2sc)] {
            swaps.extend(forms.to(&builder.feature(forms, tag, small_capital)).chain(forms.to(usual)));
        }
    }
    let small_of = |letter: usize| smcp.iter().find(|swap| swap.0 == letter).map(|swap| swap.1);
    let mut more: Vec<_> = undotted.swaps.iter().filter_map(|(from, to)| Some((*to, small_of(from[0])?))).collect();

    let mut lookups = vec![undotted];
    let locl = |language, swaps: Vec<_>| Lookup { language: Some(language), ..Lookup::single("locl", swaps) };
    lookups.extend(local.iter().map(|(language, forms)| locl(*language, plain.to(forms).collect())));
    // A copy of i that ligatures pass over, and whose small capital has a dot.
    if let Some(&i) = builder.by_character.get(&'i')
        && (small_of(i).is_some() || ligatures.swaps.iter().any(|swap| swap.0.contains(&i)))
    {
        let content = Content::Parts(vec![builder.shown(i)]);
        let copy = Entry { name: "i.loclTRK".into(), character: None, content, ..builder.entries[i].clone() };
        let dotted = builder.push(copy);
        more.extend(small_of(i).map(|usual| (dotted, capitals.of.get(&'İ').map_or(usual, |form| form.entry))));
        lookups.extend(TURKIC.map(|language| locl(language, vec![(i, dotted)])));
    }
    smcp.extend(more);

    lookups.extend(builder.fractions(plain, &raised[0].1, &raised[1].1));
    lookups.extend(raised.iter().map(|(tag, forms)| Lookup::single(tag, plain.to(forms))));
    lookups.push(builder.ordinals(plain));
    lookups.extend([Lookup::single("smcp", smcp), Lookup::single("c2sc", c2sc)]);
    let sets = figures.lookups(builder, default);
    let case = builder.feature(plain, "case", |c| (!c.is_alphabetic()).then_some(Alone::Skip));
    lookups.push(Lookup::single("case", plain.to(&case)));
    lookups.extend(sets);
    lookups.push(ligatures);
    lookups
}

/// No letter may be left in lowercase among small capitals. Figures are left, since parents disagree on their style.
fn small_capital(character: char) -> Option<Alone> {
    let is_cased = character.is_lowercase() || character.is_uppercase();
    (!character.is_numeric()).then_some(if is_cased { Alone::Borrow } else { Alone::Skip })
}

impl Builder<'_> {
    fn local(&mut self, plain: &Forms, language: Language) -> Forms {
        let takes: fn(char) -> _ = match language.script {
            "cyrl" => |c| (c.script() == Script::Cyrillic).then_some(Alone::Skip),
            _ => |c| (c.script() == Script::Latin && !c.is_ascii() && c < '\u{180}').then_some(Alone::Skip),
        };
        let apply = |setting: &mut Setting| setting.language = Some(language.code);
        self.vary(plain, Change { name: &format!("locl{}", language.tag), apply: &apply, takes, is_usual: true })
    }

    /// Takes the dot off a letter that has a mark above it, even after two marks below.
    fn undotted(&mut self) -> Lookup {
        let marks = self.by_character.iter().filter(|(c, _)| is_combining_mark(**c));
        let (above, others): (Vec<_>, Vec<_>) =
            marks.partition(|(c, _)| canonical_combining_class(**c) == accents::ABOVE);
        let [above, others] = [above, others].map(|marks| marks.iter().map(|mark| *mark.1).collect::<Vec<_>>());
        let swaps = SOFT_DOTTED.chars().filter_map(|character| {
            let letter = *self.by_character.get(&character).filter(|_| self.has_dot(character))?;
            let name = format!("{}.dotless", self.entries[letter].name);
            let content = Content::Undotted(letter);
            Some((letter, self.push(Entry { name, character: None, content, ..self.entries[letter].clone() })))
        });
        let contexts = (0..3).map(|between| Context::between(&[], &[&vec![&*others; between][..], &[&above]].concat()));
        Lookup { contexts: contexts.collect(), ..Lookup::single("ccmp", swaps) }
    }

    /// Whether a letter has a separate piece above its body in every parent that draws it.
    pub fn has_dot(&self, character: char) -> bool {
        self.fonts.iter().all(|font| font.glyph(character).ok().flatten().is_none_or(|g| super::has_dot(font, &g)))
    }

    /// Any fraction where there are numerators and denominators, and otherwise those that are characters.
    fn fractions(&mut self, plain: &Forms, numerators: &Forms, denominators: &Forms) -> Vec<Lookup> {
        let (digits, slash) = (plain.entries(DIGITS), plain.entries(['/']));
        if slash.is_empty() || !self.both_have("frac") {
            return Vec::new();
        }
        let (digit, slash): (&[usize], &[usize]) = (&digits, &slash);
        // A fraction may have figures of its own. Ninths show them, since no font has those ready-made.
        let places = [("over", ("", "9/99"), numerators), ("under", ("99/9", ""), denominators)];
        let [above, below] = places.map(|(name, between, usual)| {
            let apply = |setting: &mut Setting| (setting.features, setting.between) = (vec!["frac"], between);
            let takes = |c: char| c.is_ascii_digit().then_some(Alone::Skip);
            let own = self.vary(plain, Change { name, apply: &apply, takes, is_usual: false });
            usual.with(&own).only(|c| c.is_ascii_digit())
        });
        let Some(&bar) = self.by_character.get(&'⁄').filter(|_| above.of.len() == 10 && below.of.len() == 10) else {
            let ready = self.by_character.iter().filter(|(c, _)| c.is_numeric()).filter_map(|(character, entry)| {
                let [over, '⁄', under] = std::iter::once(*character).nfkd().collect::<Vec<_>>()[..] else {
                    return None;
                };
                Some((plain.entries([over, '/', under]), *entry)).filter(|swap| swap.0.len() == 3)
            });
            let more = [digit, slash].concat();
            let contexts =
                vec![Context::never(&[&more], &[]), Context::never(&[], &[&more]), Context::between(&[], &[])];
            return vec![Lookup { feature: "frac", language: None, swaps: ready.collect(), contexts }];
        };
        let run = |count: usize| vec![digit; count];
        // Neither slash of a date makes a fraction.
        let dates = (1..=DATE).flat_map(|count| {
            let (before, after) = ([&[slash], &run(count)[..]].concat(), [&run(count)[..], &[slash]].concat());
            [Context::never(&before, &[]), Context::never(&[], &after)]
        });
        let bars: &[usize] = &[bar];
        let ahead = (0..NUMERATOR).map(|count| Context::between(&[], &[&run(count)[..], &[bars]].concat()));
        let behind = [bars, &below.entries(DIGITS)].concat();
        vec![
            Lookup {
                contexts: dates.chain([Context::between(&[digit], &[digit])]).collect(),
                ..Lookup::single("frac", [(slash[0], bar)])
            },
            Lookup { contexts: ahead.collect(), ..Lookup::single("frac", plain.to(&above)) },
            Lookup { contexts: vec![Context::between(&[&behind], &[])], ..Lookup::single("frac", plain.to(&below)) },
        ]
    }

    /// Raised letters after a figure, with or without a full stop between.
    fn ordinals(&mut self, plain: &Forms) -> Lookup {
        if !self.both_have("ordn") {
            return Lookup::default();
        }
        let apply = |setting: &mut Setting| (setting.features, setting.between) = (vec!["ordn"], ("1", ""));
        let takes = |c: char| (c.is_ascii_alphabetic() || c == 'è').then_some(Alone::Skip);
        let raised = self.vary(plain, Change { name: "ordn", apply: &apply, takes, is_usual: false });
        let (digits, stop) = (plain.entries(DIGITS), plain.entries(['.']));
        let before: Vec<_> = digits.iter().copied().chain(raised.of.values().map(|form| form.entry)).collect();
        let contexts = vec![Context::between(&[&before], &[]), Context::between(&[&digits, &stop], &[])];
        Lookup { contexts, ..Lookup::single("ordn", plain.to(&raised)) }
    }
}
