//! The blend axis: `fvar`,  `HVAR`, and deltas for the other tables.
//!
//! <https://learn.microsoft.com/typography/opentype/spec/otvaroverview>

use write_fonts::FontBuilder;
use write_fonts::tables::fvar::{AxisInstanceArrays, Fvar, InstanceRecord, VariationAxisRecord};
use write_fonts::tables::hvar::Hvar;
use write_fonts::tables::layout::builders::{DeviceOrDeltas, Metric};

use write_fonts::tables::variations::ivs_builder::VariationStoreBuilder;
use write_fonts::tables::variations::{RegionAxisCoordinates, VariationRegion};
use write_fonts::types::{F2Dot14, Fixed, Tag};

use super::Built;
use super::name::Labels;
use crate::typeface::{Master, Typeface};

pub const AXIS: Tag = Tag::new(b"BLND");
pub const AXIS_NAME: &str = "Blend";

/// λ as a normalised coordinate: the axis runs from 0 to 100, with its default at 50.
pub fn coordinate(share: f64) -> F2Dot14 {
    F2Dot14::from_f32(2.0 * share as f32 - 1.0)
}

/// Each master but the default, with the start, peak and end of a region that reaches to its neighbours.
pub fn regions(typeface: &Typeface) -> impl Iterator<Item = (usize, [F2Dot14; 3])> {
    let count = typeface.masters.len();
    let at = move |master: usize| coordinate(typeface.masters[master.min(count - 1)].share);
    (0..count)
        .filter(move |master| *master != count / 2)
        .map(move |master| (master, [master.saturating_sub(1), master, master + 1].map(at)))
}

fn deltas(typeface: &Typeface, value: impl Fn(&Master) -> f64) -> Vec<(VariationRegion, i16)> {
    let delta = |master: usize| (value(&typeface.masters[master]) - value(typeface.default_master())) as i16;
    regions(typeface)
        .map(|(master, [start, peak, end])| {
            (VariationRegion::new(vec![RegionAxisCoordinates::new(start, peak, end)]), delta(master))
        })
        .collect()
}

/// A whole number that may vary along the axis.
pub fn metric(typeface: &Typeface, value: impl Fn(&Master) -> f64) -> Metric {
    let deltas = deltas(typeface, &value);
    let varies = deltas.iter().any(|delta| delta.1 != 0);
    Metric {
        default: value(typeface.default_master()) as i16,
        device_or_deltas: if varies { deltas.into() } else { DeviceOrDeltas::None },
    }
}

/// What a master's place on the axis is called.
pub fn position_name(master: &Master) -> String {
    format!("{AXIS_NAME} {}", 100.0 * master.share)
}

/// With the style, so that the instances of a family's Regular and Italic differ.
pub fn instance_name(typeface: &Typeface, master: &Master) -> String {
    match &*typeface.identity.style.name {
        style if master.share == typeface.default_master().share => style.into(),
        "Regular" => position_name(master),
        style => format!("{} {style}", position_name(master)),
    }
}

/// What programs start an instance's PostScript name with: letters and digits only.
pub fn postscript_prefix(typeface: &Typeface) -> String {
    typeface.identity.postscript_name.replace('-', "")
}

pub fn add(font: &mut FontBuilder, typeface: &Typeface, labels: &mut Labels) -> Built<()> {
    let [least, default, most] = [0, 50, 100].map(Fixed::from_i32);
    let axis = VariationAxisRecord::new(AXIS, least, default, most, 0, labels.id(AXIS_NAME));
    let instances = typeface.masters.iter().map(|master| InstanceRecord {
        subfamily_name_id: labels.id(&instance_name(typeface, master)),
        coordinates: vec![Fixed::from_f64(100.0 * master.share)],
        ..InstanceRecord::default()
    });
    font.add_table(&Fvar::new(AxisInstanceArrays::new(vec![axis], instances.collect())))?;
    let mut advances = VariationStoreBuilder::new_with_implicit_indices(1);
    for glyph in 0..typeface.default_master().glyphs.len() {
        advances.add_deltas(deltas(typeface, |master| master.glyphs[glyph].advance));
    }
    font.add_table(&Hvar::new(advances.build().0, None, None, None))?;
    Ok(())
}
