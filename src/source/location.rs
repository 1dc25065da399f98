//! Where in its design space a variable font is read, and what style it has there.
//!
//! <https://learn.microsoft.com/typography/opentype/spec/dvaraxisreg>

use skrifa::{Font, Tag};

use super::Axes;

const WEIGHT: Tag = Tag::new(b"wght");
const WIDTH: Tag = Tag::new(b"wdth");
const SLOPES: [Tag; 2] = [Tag::new(b"ital"), Tag::new(b"slnt")];
const REGULAR: f32 = 400.0;

/// A value on each of a font's axes. A static font has none.
#[derive(Clone)]
pub struct Location<'a> {
    font: &'a Font,
    pub values: Vec<(Tag, f32)>,
}

impl<'a> Location<'a> {
    /// The font's Regular, as `axes` change it.
    pub fn new(font: &'a Font, axes: &[(String, f32)]) -> Result<Self, String> {
        let mut location = Self::regular(font);
        for (name, value) in axes {
            let Some(axis) = font.axes().iter().find(|axis| axis.tag().to_string().trim_end() == name) else {
                let tags: Vec<_> = font.axes().iter().map(|axis| axis.tag().to_string()).collect();
                let others = match tags.is_empty() {
                    true => "it is not a variable font".into(),
                    false => format!("it has {}", tags.join(", ")),
                };
                return Err(format!("it has no axis '{name}': {others}"));
            };
            let (least, most) = (axis.min_value(), axis.max_value());
            if !(least..=most).contains(value) {
                return Err(format!("its axis '{name}' runs from {least} to {most}, not to {value}"));
            }
            location.values[axis.index() as usize].1 = *value;
        }
        Ok(location)
    }

    fn default(font: &'a Font) -> Self {
        Self { font, values: font.axes().iter().map(|axis| (axis.tag(), axis.default_value())).collect() }
    }

    /// Weight 400 or the nearest where that means Regular, and otherwise the Regular instance or the default one.
    fn regular(font: &'a Font) -> Self {
        match has_weight_classes(font) {
            true => Self::default(font).with(WEIGHT, REGULAR),
            false => Self::regular_instance(font).unwrap_or_else(|| Self::default(font)),
        }
    }

    fn regular_instance(font: &'a Font) -> Option<Self> {
        let named = |wanted: &str| Self::named(font).find(|(name, _)| name.eq_ignore_ascii_case(wanted));
        ["Regular", "Normal", "Roman", "Italic"].into_iter().find_map(named).map(|(_, location)| location)
    }

    /// The font's named instances.
    fn named(font: &'a Font) -> impl Iterator<Item = (String, Self)> {
        font.named_instances().iter().map(move |instance| {
            let values = font.axes().iter().map(|axis| axis.tag()).zip(instance.user_coords()).collect();
            (super::info::name(font, &[instance.subfamily_name()], super::info::MAX_NAME), Self { font, values })
        })
    }

    /// With an axis as near to `value` as it goes, if the font has it.
    fn with(mut self, tag: Tag, value: f32) -> Self {
        if let Some(axis) = self.font.axes().get_by_tag(tag) {
            self.values[axis.index() as usize].1 = value.min(axis.max_value()).max(axis.min_value());
        }
        self
    }

    fn value(&self, tag: Tag) -> Option<f32> {
        self.values.iter().find(|axis| axis.0 == tag).map(|axis| axis.1)
    }

    /// The name of the instance that is here, if one is.
    pub fn name(&self) -> Option<String> {
        Self::named(self.font).find(|(_, location)| location.values == self.values).map(|(name, _)| name)
    }

    /// The axes that are not where the Regular has them.
    pub fn changes(&self) -> Axes {
        let axes = self.values.iter().zip(Self::regular(self.font).values);
        let changed = axes.filter(|(here, regular)| *here != regular);
        changed.map(|((tag, value), _)| (tag.to_string().trim_end().into(), *value)).collect()
    }

    /// The changes that give each style besides the Regular: every weight class at each named width and slope, or
    /// where weights are on a scale of their own, the named ones. Other axes stay.
    pub fn styles(font: &'a Font) -> Vec<Axes> {
        let has_classes = has_weight_classes(font);
        let styled = |(_, named): (String, Self)| {
            let tags = SLOPES.into_iter().chain([WIDTH]).chain((!has_classes).then_some(WEIGHT));
            tags.fold(Self::regular(font), |style, tag| style.with(tag, named.value(tag).unwrap_or_default()))
        };
        let slopes = [Self::regular(font), Self::regular(font).with(SLOPES[0], 1.0)];
        let range =
            font.axes().get_by_tag(WEIGHT).filter(|_| has_classes).map(|axis| axis.min_value()..=axis.max_value());
        let weights = (1..=9u8).map(|step| 100.0 * f32::from(step));
        let weights: Vec<f32> =
            weights.filter(|weight| range.as_ref().is_some_and(|range| range.contains(weight))).collect();
        let mut found = Vec::new();
        for style in slopes.into_iter().chain(Self::named(font).map(styled)) {
            let weighted = weights.iter().map(|weight| style.clone().with(WEIGHT, *weight).changes());
            for changes in [style.changes()].into_iter().chain(weighted) {
                if !changes.is_empty() && !found.contains(&changes) {
                    found.push(changes);
                }
            }
        }
        found
    }

    /// The weight class, where an axis gives it.
    pub fn weight(&self) -> Option<f64> {
        self.value(WEIGHT).filter(|_| has_weight_classes(self.font)).map(f64::from)
    }

    /// The width in percent of normal, given the one that the font declares for its default instance.
    pub fn width(&self, declared: f64) -> f64 {
        /// An axis that goes past this is not in percent.
        const WIDEST: f32 = 300.0;
        let Some((axis, value)) = self.font.axes().get_by_tag(WIDTH).zip(self.value(WIDTH)) else { return declared };
        if (50.0..=200.0).contains(&axis.default_value()) && axis.max_value() <= WIDEST {
            value.into()
        } else if axis.default_value() > 0.0 {
            declared * f64::from(value / axis.default_value())
        } else {
            declared
        }
    }

    /// Whether it is italic, where an axis has left the default for which the font declares that.
    pub fn is_italic(&self) -> Option<bool> {
        let slopes = |location: &Self| SLOPES.map(|tag| location.value(tag).unwrap_or(0.0));
        let here @ [italic, slant] = slopes(self);
        let is_italic = italic >= 0.5 || slant != 0.0;
        (is_italic || here != slopes(&Self::default(self.font))).then_some(is_italic)
    }
}

/// Whether the weight axis is in weight classes. Early variable fonts have it in units of stem, or around 1.
fn has_weight_classes(font: &Font) -> bool {
    let regular = Location::regular_instance(font).and_then(|location| location.value(WEIGHT));
    font.axes().get_by_tag(WEIGHT).is_some_and(|axis| (300.0..=1000.0).contains(&axis.max_value()))
        && regular.is_none_or(|weight| weight == REGULAR)
}
