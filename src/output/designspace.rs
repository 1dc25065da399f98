//! A variable font's sources: a UFO for each master, and the document that ties them together.
//!
//! <https://fonttools.readthedocs.io/en/latest/designspaceLib/xml.html>

use norad::Name;
use norad::designspace::{
    Axis, Condition, ConditionSet, DesignSpaceDocument, Dimension, Instance, Rule, Source, Substitution,
};

use super::variations::{AXIS, AXIS_NAME, instance_name};
use super::{Built, Destination, Stamp, build_error, seal, ufo};
use crate::error::Result;
use crate::typeface::{Master, Typeface};

/// Writes the masters beside the document, once it is known that all of them may be written.
pub fn save(typeface: &Typeface, stamp: &Stamp, destination: &Destination) -> Result<()> {
    let stem = destination.resolved().file_stem().unwrap_or_default().to_string_lossy();
    let files: Vec<_> = typeface.masters.iter().map(|master| format!("{stem}-{}.ufo", value(master))).collect();
    let places = files.iter().map(|file| destination.beside(file)).collect::<Result<Vec<_>>>()?;
    let document = document(typeface, files).map_err(build_error)?;
    for (master, place) in typeface.masters.iter().zip(places) {
        place.write_folder(|folder| ufo::write(typeface, master, stamp, folder))?;
    }
    destination.write(seal::PAGE.after(&document).as_bytes())
}

fn value(master: &Master) -> f64 {
    100.0 * master.share
}

fn document(typeface: &Typeface, files: Vec<String>) -> Built<String> {
    let (masters, default) = (&typeface.masters, typeface.default_master());
    let location =
        |master| vec![Dimension { name: AXIS_NAME.into(), xvalue: Some(value(master)), ..Default::default() }];
    let family = || ufo::text(&typeface.identity.family);
    let sources = masters.iter().zip(files).map(|(master, filename)| Source {
        familyname: family(),
        stylename: ufo::text(&instance_name(typeface, master)),
        filename,
        location: location(master),
        ..Source::default()
    });
    let instances = masters.iter().map(|master| Instance {
        familyname: family(),
        stylename: ufo::text(&instance_name(typeface, master)),
        location: location(master),
        ..Instance::default()
    });
    let axis = Axis {
        name: AXIS_NAME.into(),
        tag: AXIS.to_string(),
        default: value(default),
        minimum: masters.first().map(value),
        maximum: masters.last().map(value),
        ..Axis::default()
    };
    let mut document = DesignSpaceDocument {
        format: 5.0,
        axes: vec![axis],
        sources: sources.collect(),
        instances: instances.collect(),
        ..DesignSpaceDocument::default()
    };
    let (range, swaps) = &typeface.alternates;
    if !swaps.is_empty() {
        let name = |glyph: usize| Name::new(&default.glyphs[glyph].name);
        let substitutions = swaps.iter().map(|swap| Ok(Substitution { name: name(swap.0)?, with: name(swap.1)? }));
        let [minimum, maximum] = range.map(|share| Some((1e4 * share).round() / 100.0));
        let conditions = vec![Condition { name: AXIS_NAME.into(), minimum, maximum }];
        document.rules.rules.push(Rule {
            name: Some("constructions".into()),
            condition_sets: vec![ConditionSet { conditions }],
            substitutions: substitutions.collect::<Built<_>>()?,
        });
    }
    Ok(document.serialize_to_string()?.trim_end().to_owned() + "\n")
}
