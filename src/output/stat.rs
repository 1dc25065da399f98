//! <https://learn.microsoft.com/typography/opentype/spec/stat>

use write_fonts::tables::stat::{AxisRecord, AxisValue, AxisValueTableFlags, Stat};
use write_fonts::types::{Fixed, NameId, Tag};

use super::name::Labels;
use super::variations::{AXIS, AXIS_NAME, instance_name};
use crate::typeface::Typeface;

/// None for a static style that is more than a weight and a slope, which Windows would then misname.
pub fn table(typeface: &Typeface, labels: &mut Labels) -> Option<Stat> {
    let style = &typeface.identity.style;
    let flags = |name: &str| {
        if ["Regular", "Roman"].contains(&name) {
            AxisValueTableFlags::ELIDABLE_AXIS_VALUE_NAME
        } else {
            AxisValueTableFlags::empty()
        }
    };
    let mut plain =
        |axis, name: &str, value: f64| AxisValue::format_1(axis, flags(name), labels.id(name), Fixed::from_f64(value));
    let (axes, values) = if typeface.is_variable() {
        let values =
            typeface.masters.iter().map(|master| plain(0, &instance_name(typeface, master), 100.0 * master.share));
        (vec![(AXIS, AXIS_NAME)], values.collect())
    } else {
        let weight = plain(0, style.plain_weight()?, style.weight_class.into());
        let slope = match style.is_italic {
            true => plain(1, "Italic", 1.0),
            false => AxisValue::format_3(1, flags("Roman"), labels.id("Roman"), Fixed::ZERO, Fixed::ONE),
        };
        (vec![(Tag::new(b"wght"), "Weight"), (Tag::new(b"ital"), "Italic")], vec![weight, slope])
    };
    let axes = axes.into_iter().zip(0..).map(|((tag, name), order)| AxisRecord::new(tag, labels.id(name), order));
    Some(Stat::new(axes.collect(), values, NameId::SUBFAMILY_NAME))
}
