//! What a blend says of single glyphs.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

/// Why a glyph is taken whole from one parent, or why it is worth a look.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Remark {
    /// It has a piece or a counter more or less than either parent's.
    Broken,
    /// The denoiser mends it far more than it does either parent's.
    Misshapen,
    /// The parents build it differently, so it is built as the leading one does.
    BuiltDifferently,
    /// It is built as one parent does, because letters that share its construction are.
    Related,
    /// The user chose a parent for it.
    Chosen,
    /// Only one parent has it.
    Borrowed,
}

impl Remark {
    /// Whether the glyph is worth a look. Otherwise it is sound, and only says where its construction came from.
    pub fn is_damage(self) -> bool {
        matches!(self, Self::Broken | Self::Misshapen)
    }

    /// Its name in reports.
    pub fn name(self) -> &'static str {
        ["broken", "misshapen", "built_differently", "related", "chosen", "borrowed"][self as usize]
    }

    /// The reason in a few words.
    pub fn reason(self) -> &'static str {
        match self {
            Self::Broken => "pieces or counters unlike both parents'",
            Self::Misshapen => "the model finds them misshapen",
            Self::BuiltDifferently => "the parents build them differently",
            Self::Related => "their relatives are built so",
            Self::Chosen => "as chosen",
            Self::Borrowed => "only one parent has them",
        }
    }
}

/// A choice of constructions that several blends can share, as the styles of a family do.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Constructions {
    /// Whether the second parent's details and constructions are taken where the parents are unlike.
    pub second_leads: bool,
    /// The characters that are taken whole from the leading parent.
    pub whole: BTreeSet<char>,
}
