//! <https://learn.microsoft.com/typography/opentype/spec/name>

use write_fonts::tables::name::{Name, NameRecord};
use write_fonts::types::NameId;

use super::Stamp;
use super::variations::postscript_prefix;
use crate::typeface::Typeface;

pub const VERSION: &str = concat!("Version 1.000; fontblend ", env!("CARGO_PKG_VERSION"));

/// The first name ID that a font may give its own meaning.
const FIRST_LABEL: u16 = 256;

/// The names that other tables refer to.
#[derive(Default)]
pub struct Labels(Vec<String>);

impl Labels {
    pub fn id(&mut self, text: &str) -> NameId {
        let index = self.0.iter().position(|known| known == text).unwrap_or_else(|| {
            self.0.push(text.into());
            self.0.len() - 1
        });
        NameId::new(FIRST_LABEL + index as u16)
    }
}

pub fn table(typeface: &Typeface, stamp: &Stamp, labels: Labels) -> Name {
    let identity = &typeface.identity;
    let mut names = vec![
        (NameId::COPYRIGHT_NOTICE, identity.copyright.clone()),
        (NameId::FAMILY_NAME, identity.linked_family()),
        (NameId::SUBFAMILY_NAME, identity.style.linked().into()),
        // Font caches go by this, so it changes whenever the outlines may have.
        (NameId::UNIQUE_ID, format!("{};{}", identity.postscript_name, stamp.fingerprint)),
        (NameId::FULL_NAME, identity.full_name()),
        (NameId::VERSION_STRING, VERSION.into()),
        (NameId::POSTSCRIPT_NAME, identity.postscript_name.clone()),
        (NameId::DESCRIPTION, identity.description.clone()),
        (NameId::LICENSE_DESCRIPTION, identity.licence.clone()),
        (NameId::LICENSE_URL, identity.licence_url.unwrap_or_default().into()),
    ];
    if identity.style.name != identity.style.linked() {
        names.push((NameId::TYPOGRAPHIC_FAMILY_NAME, identity.family.clone()));
        names.push((NameId::TYPOGRAPHIC_SUBFAMILY_NAME, identity.style.name.clone()));
    }
    if typeface.is_variable() {
        names.push((NameId::VARIATIONS_POSTSCRIPT_NAME_PREFIX, postscript_prefix(typeface)));
    }
    let filled =
        names.into_iter().chain((FIRST_LABEL..).map(NameId::new).zip(labels.0)).filter(|(_, text)| !text.is_empty());
    // Windows, Unicode, American English: the one set that every platform reads.
    Name::new(filled.map(|(id, text)| NameRecord::new(3, 1, 0x409, id, text.into())).collect())
}
