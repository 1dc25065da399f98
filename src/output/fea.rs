//! Substitutions as a feature file: <https://adobe-type-tools.github.io/afdko/OpenTypeFeatureFileSpecification.html>

use std::collections::BTreeSet;

use super::lookups::SCRIPTS;
use crate::repertoire::{Language, Lookup};
use crate::typeface::Typeface;

pub fn text(typeface: &Typeface) -> String {
    let name = |glyph: &usize| &*typeface.default_master().glyphs[*glyph].name;
    let names = |glyphs: &[usize]| glyphs.iter().map(name).collect::<Vec<_>>().join(" ");
    let languages: BTreeSet<Language> = typeface.lookups.iter().filter_map(|lookup| lookup.language).collect();
    // Without these, compilers register the marks for no script that has kerning.
    let mut lines: Vec<String> = SCRIPTS.iter().map(|script| format!("languagesystem {script} dflt;")).collect();
    lines.extend(languages.iter().map(|language| format!("languagesystem {} {};", language.script, language.tag)));

    for (index, lookup @ Lookup { feature, .. }) in typeface.lookups.iter().enumerate() {
        let swaps = lookup.swaps.iter().map(|(from, to)| format!("    sub {} by {};", names(from), name(to)));
        let label = format!("{feature}_{index}");
        let mut rules = Vec::new();
        rules.extend(lookup.language.map(|own| format!("    script {};\n    language {};", own.script, own.tag)));
        if lookup.contexts.is_empty() {
            rules.extend(swaps);
        } else {
            lines.extend(block("lookup", &label, swaps));
        }
        for context in &lookup.contexts {
            let class = |glyphs: &Vec<usize>| format!("[{}]", names(glyphs));
            let call = |place| if place == 0 && context.swaps { format!(" lookup {label}") } else { String::new() };
            let inputs = lookup.inputs();
            let inputs = inputs.iter().enumerate().map(|(place, glyphs)| format!("{}'{}", class(glyphs), call(place)));
            let all: Vec<_> =
                context.before.iter().map(class).chain(inputs).chain(context.after.iter().map(class)).collect();
            rules.push(format!("    {}sub {};", if context.swaps { "" } else { "ignore " }, all.join(" ")));
        }
        lines.extend(block("feature", feature, rules));
    }
    lines.join("\n") + "\n"
}

fn block(kind: &str, name: &str, body: impl IntoIterator<Item = String>) -> impl Iterator<Item = String> {
    [format!("\n{kind} {name} {{")].into_iter().chain(body).chain([format!("}} {name};")])
}
