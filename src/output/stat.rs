//! <https://learn.microsoft.com/typography/opentype/spec/stat>

use write_fonts::tables::stat::{AxisRecord, AxisValue, AxisValueTableFlags, Stat};
use write_fonts::types::{Fixed, NameId, Tag};

use super::name::Labels;
use super::variations::{AXIS, AXIS_NAME, position_name};
use crate::typeface::Typeface;

/// None for a static style that is more than a weight and a slope, which Windows would then misname.
pub fn table(typeface: &Typeface, labels: &mut Labels) -> Option<Stat> {
    let style = &typeface.identity.style;
    let weight = style.plain_weight().map(String::from).or_else(|| {
        let words: Vec<_> = style.name.split(' ').filter(|word| *word != "Italic").collect();
        typeface.is_variable().then(|| words.join(" "))
    })?;
    let flags = |is_elided: bool| {
        if is_elided { AxisValueTableFlags::ELIDABLE_AXIS_VALUE_NAME } else { AxisValueTableFlags::empty() }
    };
    let (mut axes, mut values) = (Vec::new(), Vec::new());
    let mut value = |axis: usize, name: &str, is_elided: bool, value: f64| {
        AxisValue::format_1(axis as u16, flags(is_elided), labels.id(name), Fixed::from_f64(value))
    };
    if typeface.is_variable() {
        let middle = typeface.default_master().share;
        values.extend(typeface.masters.iter().map(|m| value(0, &position_name(m), m.share == middle, 100.0 * m.share)));
        axes.push((AXIS, AXIS_NAME));
    }
    values.push(value(axes.len(), &weight, weight == "Regular", style.weight_class.into()));
    axes.push((Tag::new(b"wght"), "Weight"));
    values.push(match style.is_italic {
        true => value(axes.len(), "Italic", false, 1.0),
        false => AxisValue::format_3(axes.len() as u16, flags(true), labels.id("Roman"), Fixed::ZERO, Fixed::ONE),
    });
    axes.push((Tag::new(b"ital"), "Italic"));
    let axes = axes.into_iter().zip(0..).map(|((tag, name), order)| AxisRecord::new(tag, labels.id(name), order));
    Some(Stat::new(axes.collect(), values, NameId::SUBFAMILY_NAME))
}
