//! What a font says of itself: names, notices, style and line spacing.

use skrifa::Font;
use skrifa::raw::TableProvider;
use skrifa::raw::types::NameId;

use super::LineMetrics;
use super::location::Location;
use crate::setting::Value;

/// The longest name or notice that is kept, in characters; all of them share one 64 KB table.
pub const MAX_NOTICE: usize = 6000;
pub const MAX_NAME: usize = 100;
/// The width classes, from 1, in percent of the normal width.
const WIDTHS: [f64; 9] = [50.0, 62.5, 75.0, 87.5, 100.0, 112.5, 125.0, 150.0, 200.0];

/// What a font's vendor allows documents to do with it, from the freest to the strictest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Embedding {
    Installable = 0,
    Editable = 1,
    PreviewAndPrint = 2,
    Restricted = 3,
}

#[derive(Clone, Debug)]
pub struct Info {
    pub family: String,
    pub style: String,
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
    /// `fallback` names a font that has no names.
    pub fn new(font: &Font, fallback: &str, location: &Location) -> Self {
        let name = |ids: &[NameId], limit: usize| name(font, ids, limit);
        let family = name(&[NameId::TYPOGRAPHIC_FAMILY_NAME, NameId::FAMILY_NAME], MAX_NAME);
        let family = if family.is_empty() { fallback.into() } else { family };
        let os2 = font.tables().os2().ok();
        let fs_type = os2.as_ref().map_or(0, |os2| os2.fs_type());
        let weight = os2.as_ref().map(|os2| os2.us_weight_class()).filter(|class| (100..=1000).contains(class));
        let width = os2.as_ref().and_then(|os2| WIDTHS.get(usize::from(os2.us_width_class()).wrapping_sub(1)));
        let width = location.width(width.copied().unwrap_or(100.0));
        let declared_italic = !matches!(font.default_attributes().style, skrifa::font::attribute::Style::Normal);
        let is_italic = location.is_italic().unwrap_or(declared_italic);
        let style = location.name().unwrap_or_else(|| match location.values.is_empty() {
            true => name(&[NameId::TYPOGRAPHIC_SUBFAMILY_NAME, NameId::SUBFAMILY_NAME], MAX_NAME),
            false => format!("{} {}", if is_italic { "Italic" } else { "" }, location.changes().text()).trim().into(),
        });
        let shown = style.strip_suffix(" Regular").unwrap_or(&style);
        Self {
            full_name: if ["", "Regular", "Book"].contains(&shown) {
                family.clone()
            } else {
                format!("{family} {shown}")
            },
            family,
            style,
            copyright: name(&[NameId::COPYRIGHT_NOTICE], MAX_NOTICE / 4),
            licence: name(&[NameId::LICENSE_DESCRIPTION], MAX_NOTICE),
            licence_url: name(&[NameId::LICENSE_URL], 2 * MAX_NAME),
            // Where old fonts set several bits, the freest holds.
            embedding: [(8, Embedding::Editable), (4, Embedding::PreviewAndPrint), (2, Embedding::Restricted)]
                .into_iter()
                .find_map(|(bit, level)| (fs_type & bit != 0).then_some(level))
                .unwrap_or(Embedding::Installable),
            embedding_flags: fs_type & 0x300,
            weight_class: location.weight().or(weight.map(f64::from)).unwrap_or(400.0),
            width_class: 1.0 + WIDTHS.windows(2).filter(|pair| pair[0].midpoint(pair[1]) < width).count() as f64,
            is_italic,
            line: LineMetrics::new(font),
        }
    }
}

/// The first of these names that the font has, on one line, and without what XML cannot hold.
pub fn name(font: &Font, ids: &[NameId], limit: usize) -> String {
    let text = ids.iter().find_map(|id| font.names().get(*id)?.english_or_first());
    let text: String = text.iter().flat_map(|text| text.name().chars()).take(limit).collect();
    let is_gap = |c: char| c.is_whitespace() || c.is_control() || matches!(c, '\u{FFFE}' | '\u{FFFF}');
    text.split(is_gap).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}
