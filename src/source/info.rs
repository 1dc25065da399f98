//! What a font says of itself: names, notices, style and line spacing.

use skrifa::raw::TableProvider;
use skrifa::raw::types::{F48Dot16, NameId};
use skrifa::{Font, Tag};

use super::EM;

/// The longest name or notice that is kept, in characters; all of them share one 64 KB table.
const MAX_NOTICE: usize = 6000;
const MAX_NAME: usize = 100;

/// What a font's vendor allows documents to do with it, from the freest to the strictest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Embedding {
    Installable = 0,
    Editable = 1,
    PreviewAndPrint = 2,
    Restricted = 3,
}

/// The distances that set the spacing of lines, in units of the common em.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LineMetrics {
    pub ascender: f64,
    pub descender: f64,
    pub line_gap: f64,
}

#[derive(Clone, Debug)]
pub struct Info {
    pub family: String,
    /// The family, with the style unless it is Regular.
    pub full_name: String,
    pub copyright: String,
    pub licence: String,
    pub licence_url: String,
    pub embedding: Embedding,
    /// The bits of `fsType` that forbid subsetting and outline embedding.
    pub embedding_flags: u16,
    pub weight_class: f64,
    pub width_class: f64,
    pub is_italic: bool,
    pub line: LineMetrics,
}

impl Info {
    /// `fallback` names a font that has no names, and `axes` is where a variable font was read.
    pub fn new(font: &Font, fallback: &str, axes: &[(Tag, f32)]) -> Self {
        let name = |ids: &[NameId], limit: usize| {
            let text = ids.iter().find_map(|id| font.names().get(*id)?.english_or_first());
            let text: String = text.iter().flat_map(|text| text.name().chars()).take(limit).collect();
            let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
            words.collect::<Vec<_>>().join(" ")
        };
        let family = name(&[NameId::TYPOGRAPHIC_FAMILY_NAME, NameId::FAMILY_NAME], MAX_NAME);
        let family = if family.is_empty() { fallback.into() } else { family };
        let axis = |tag: &[u8; 4]| {
            let (range, set) = (font.axes().get_by_tag(Tag::new(tag))?, axes.iter().rfind(|a| a.0 == Tag::new(tag))?);
            Some(f64::from(set.1.min(range.max_value()).max(range.min_value())))
        };
        let style = match axis(b"wght") {
            Some(weight) => weight.to_string(),
            None => name(&[NameId::TYPOGRAPHIC_SUBFAMILY_NAME, NameId::SUBFAMILY_NAME], MAX_NAME),
        };
        let style = style.strip_suffix(" Regular").unwrap_or(&style);
        let os2 = font.tables().os2().ok();
        let fs_type = os2.as_ref().map_or(0, |os2| os2.fs_type());
        let class = |value: Option<u16>, valid: std::ops::RangeInclusive<u16>| {
            value.filter(|v| valid.contains(v)).map(f64::from)
        };
        let declared_italic = !matches!(font.default_attributes().style, skrifa::font::attribute::Style::Normal);
        Self {
            full_name: if style.is_empty() || ["Regular", "Book", "400"].contains(&style) {
                family.clone()
            } else {
                format!("{family} {style}")
            },
            family,
            copyright: name(&[NameId::COPYRIGHT_NOTICE], MAX_NOTICE / 4),
            licence: name(&[NameId::LICENSE_DESCRIPTION], MAX_NOTICE),
            licence_url: name(&[NameId::LICENSE_URL], 2 * MAX_NAME),
            // Where old fonts set several bits, the freest holds.
            embedding: [(8, Embedding::Editable), (4, Embedding::PreviewAndPrint), (2, Embedding::Restricted)]
                .into_iter()
                .find_map(|(bit, level)| (fs_type & bit != 0).then_some(level))
                .unwrap_or(Embedding::Installable),
            embedding_flags: fs_type & 0x300,
            weight_class: axis(b"wght")
                .or(class(os2.as_ref().map(|t| t.us_weight_class()), 100..=1000))
                .unwrap_or(400.0),
            width_class: class(os2.as_ref().map(|t| t.us_width_class()), 1..=9).unwrap_or(5.0),
            is_italic: declared_italic || axis(b"ital").or(axis(b"slnt")).is_some_and(|value| value != 0.0),
            line: line_metrics(font),
        }
    }

    pub fn is_ofl(&self) -> bool {
        let notices = format!("{} {} {}", self.copyright, self.licence, self.licence_url).to_lowercase();
        ["open font license", "openfontlicense.org", "sil.org/ofl"].iter().any(|mark| notices.contains(mark))
    }
}

/// The first of the font's three sets of line metrics that makes sense.
fn line_metrics(font: &Font) -> LineMetrics {
    let metrics = font.metrics();
    let units = |value: F48Dot16| value.to_f64() * EM / f64::from(font.units_per_em());
    let typo = metrics.typo_line.filter(|_| metrics.use_typo_metrics);
    let mut sets = [typo, metrics.hhea_line, metrics.typo_line].into_iter().flatten().map(|line| LineMetrics {
        ascender: units(line.ascender),
        descender: -units(line.descender).abs(),
        line_gap: units(line.line_gap).clamp(0.0, EM),
    });
    sets.find(|line| line.ascender > 0.0 && line.ascender - line.descender < 4.0 * EM).unwrap_or(LineMetrics {
        ascender: 0.95 * EM,
        descender: -0.25 * EM,
        line_gap: 0.0,
    })
}
