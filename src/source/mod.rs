//! Reads a font once into simple, valid data. The only code that knows that fonts are messy.

mod container;
mod corrections;
mod features;
mod glyphs;
mod info;
mod kerning;
mod licence;
mod line;
mod location;
mod measures;
mod ufo;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use skrifa::raw::TableProvider;
use skrifa::{GlyphId, ScalerFont, Tag};
use xxhash_rust::xxh3::xxh3_64;

pub use container::{read, unpack};
pub use corrections::{Correction, Corrections};
pub use features::{Setting, shape, tags};
pub use glyphs::{Glyph, raw_path};
pub use info::{Embedding, Info};
pub use kerning::Kerning;
pub use licence::MIXED_TERMS;
pub use line::LineMetrics;
pub use measures::{Measures, mix_slants};

use crate::error::{Error, Result};
use location::Location;

/// Units per em of everything after reading: fine enough that rounding leaves no kinks.
pub const EM: f64 = 2000.0;
/// A parent needs this many of the 52 letters.
const MIN_LETTERS: usize = 20;

/// Axis tags and values of a variable font, such as `("wght", 700.0)`.
pub type Axes = Vec<(String, f32)>;

/// Which font to take from a file that holds several.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Instance {
    /// The face of a collection, counted from 0.
    pub face: u32,
    /// Where to read a variable font, if not at its Regular.
    pub axes: Axes,
}

/// A parent font.
pub struct Font {
    path: PathBuf,
    scaler: ScalerFont,
    letters: BTreeMap<char, Glyph>,
    pub(crate) measures: Measures,
    pub(crate) info: Info,
    hash: u64,
    instance: Instance,
}

impl Font {
    /// Reads a TTF, OTF, TTC, WOFF or WOFF2 file, or a UFO: its first face, its Regular if it is variable.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_instance(path, &Instance::default())
    }

    /// Reads one face of a collection, or one instance of a variable font.
    pub fn open_instance(path: impl AsRef<Path>, instance: &Instance) -> Result<Self> {
        let path = path.as_ref();
        let bytes = match path.is_dir() {
            true => ufo::compile(path).map_err(|problem| Error::Font { path: path.into(), problem })?,
            false => container::read(path).map_err(|source| Error::Read { path: path.into(), source })?,
        };
        Self::from_bytes(path, bytes, instance)
    }

    /// Reads every style in a file: each face of a collection, and each weight, width and slope of a variable font.
    pub fn open_styles(path: impl AsRef<Path>) -> Result<Vec<Self>> {
        let (path, mut styles) = (path.as_ref(), Vec::new());
        for face in 0..container::faces(path) {
            let regular = Self::open_instance(path, &Instance { face, axes: Axes::new() })?;
            let others = Location::styles(regular.scaler.font());
            styles.push(regular);
            for axes in others {
                styles.push(Self::open_instance(path, &Instance { face, axes })?);
            }
        }
        Ok(styles)
    }

    /// Reads a font from memory. `path` is only for messages.
    pub fn from_bytes(path: impl AsRef<Path>, bytes: Vec<u8>, instance: &Instance) -> Result<Self> {
        let path = path.as_ref();
        Self::parse(path, bytes, instance).map_err(|problem| Error::Font { path: path.into(), problem })
    }

    fn parse(path: &Path, bytes: Vec<u8>, instance: &Instance) -> std::result::Result<Self, String> {
        let hash = xxh3_64(&bytes);
        let font = skrifa::Font::new(container::unpack(bytes, instance.face)?, instance.face);
        let font = font.ok_or("its tables are damaged")?;
        check_tables(&font)?;
        kerning::check(&font)?;
        let location = Location::new(&font, &instance.axes)?;
        let info = Info::new(&font, &path.file_stem().unwrap_or_default().to_string_lossy(), &location);
        let font = font.instance_builder().variations(&location.values).build();
        let scaler = ScalerFont::force_unhinted(font.clone(), None);
        let mut letters = BTreeMap::new();
        for letter in ('A'..='Z').chain('a'..='z') {
            letters.extend(read_char(&scaler, letter)?.map(|glyph| (letter, glyph)));
        }
        if letters.len() < MIN_LETTERS {
            let (count, likeness) = (letters.len(), likeness(&font));
            return Err(format!(
                "it draws {count} of the letters A-Z and a-z, and {MIN_LETTERS} are needed: {likeness}"
            ));
        }
        Ok(Self {
            path: path.into(),
            measures: Measures::new(&letters),
            scaler,
            letters,
            info,
            hash,
            instance: instance.clone(),
        })
    }

    /// The file that the font came from.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Tells files apart by their content, whatever their path.
    pub fn hash(&self) -> String {
        format!("{:016x}", self.hash)
    }

    /// The face or instance that was taken from the file.
    pub fn instance(&self) -> &Instance {
        &self.instance
    }

    /// The family name, with the style unless it is Regular.
    pub fn name(&self) -> &str {
        &self.info.full_name
    }

    /// The glyph of a character. One without ink is missing, unless it is white space.
    pub(crate) fn glyph(&self, character: char) -> Result<Option<Glyph>> {
        if character.is_ascii_alphabetic() {
            return Ok(self.letters.get(&character).cloned());
        }
        read_char(&self.scaler, character).map_err(|problem| self.error(problem))
    }

    /// The glyph that the font sets for these letters, if it joins them.
    pub(crate) fn ligature(&self, letters: &str) -> Result<Option<(GlyphId, Glyph)>> {
        let Some(id) = features::ligature(self.scaler.font(), letters) else { return Ok(None) };
        let glyph = glyphs::read(&self.scaler, id)
            .map_err(|problem| self.error(format!("its {letters} ligature {problem}")))?;
        Ok((!glyph.outline.is_empty()).then_some((id, glyph)))
    }

    pub(crate) fn glyph_id(&self, character: char) -> Option<GlyphId> {
        glyph_id(self.scaler.font(), character)
    }

    /// Every character that is mapped to a glyph, inked or not.
    pub(crate) fn characters(&self) -> BTreeSet<char> {
        let charmap = self.scaler.font().charmap();
        // A symbol font keeps its letters in the private use area, and answers for both places.
        let shift = |code: u32| if charmap.unicode_is_symbol() && code >> 8 == 0xF0 { code & 0xFF } else { code };
        charmap.unicodes().filter_map(|(code, _)| char::from_u32(shift(code))).filter(|c| !c.is_control()).collect()
    }

    /// The highest and the lowest ink that the font declares.
    pub(crate) fn reach(&self) -> [f64; 2] {
        let font = self.scaler.font();
        let bounds = font.metrics().bounds;
        [bounds.y_max, bounds.y_min].map(|y| y.to_f64() * EM / f64::from(font.units_per_em()))
    }

    pub(crate) fn letters(&self) -> &BTreeMap<char, Glyph> {
        &self.letters
    }

    /// How elaborate the letters are: the mean of their outlines' length over their size, and their contours.
    pub(crate) fn ornament(&self) -> f64 {
        let each = |glyph: &Glyph| {
            let size = glyph.outline.bounds().size();
            glyph.outline.length() / (size.width + size.height) + glyph.outline.contours.len() as f64
        };
        self.letters.values().map(each).sum::<f64>() / self.letters.len() as f64
    }

    pub(crate) fn kerning(&self, glyphs: Vec<kerning::Kerned>) -> Kerning<'_> {
        Kerning::new(self.scaler.font(), glyphs)
    }

    pub(crate) fn feature_tags(&self) -> Vec<String> {
        features::tags(self.scaler.font())
    }

    pub(crate) fn scaler(&self) -> &ScalerFont {
        &self.scaler
    }

    pub(crate) fn error(&self, problem: impl Into<String>) -> Error {
        Error::Font { path: self.path.clone(), problem: problem.into() }
    }
}

/// Refuses a font that the reader would fill in with guesses.
fn check_tables(font: &skrifa::Font) -> std::result::Result<(), String> {
    let tables = font.tables();
    let em = tables.head().map_err(|_| "its 'head' table is missing or damaged")?.units_per_em();
    if !(16..=16384).contains(&em) {
        return Err(format!("its em has {em} units, and must have from 16 to 16384"));
    }
    match tables.hmtx() {
        Ok(hmtx) if !hmtx.h_metrics().is_empty() => Ok(()),
        _ => Err("it has no advances: its 'hmtx' or 'hhea' table is missing or damaged".into()),
    }
}

/// The glyph that the font sets for a character, which a variable font may swap from one instance to another.
fn glyph_id(font: &skrifa::Font, character: char) -> Option<GlyphId> {
    let mapped = font.charmap().map_unicode(character)?;
    // An instance that was saved as a static font keeps its swaps in `rvrn`.
    let list = font.tables().gsub().and_then(|gsub| gsub.feature_list());
    let swaps = font.feature_variations().gsub.is_some()
        || list.is_ok_and(|list| list.feature_records().iter().any(|record| record.feature_tag() == Tag::new(b"rvrn")));
    let shaped = || features::ligature(font, character.encode_utf8(&mut [0; 4]));
    // A shaper hides some characters, such as the soft hyphen, behind the space.
    let is_shown = |id: &GlyphId| Some(*id) != font.charmap().map_unicode(' ');
    Some(swaps.then(shaped).flatten().filter(is_shown).unwrap_or(mapped))
}

fn read_char(scaler: &ScalerFont, character: char) -> std::result::Result<Option<Glyph>, String> {
    let Some(id) = glyph_id(scaler.font(), character) else { return Ok(None) };
    let glyph = glyphs::read(scaler, id).map_err(|problem| format!("its glyph for {character:?} {problem}"))?;
    Ok(if character.is_whitespace() {
        Some(Glyph { advance: glyph.advance, ..Glyph::default() })
    } else {
        Some(glyph).filter(|glyph| !glyph.outline.is_empty())
    })
}

/// What a font without enough letters seems to be.
fn likeness(font: &skrifa::Font) -> &'static str {
    let tables = font.tables();
    let private = font.charmap().unicodes().filter(|(code, _)| (0xE000..=0xF8FF).contains(code)).count();
    if ["COLR", "SVG ", "sbix", "CBDT", "EBDT"]
        .iter()
        .any(|tag| tag.parse().is_ok_and(|tag| tables.data_for_tag(tag).is_some()))
    {
        "it seems to be a colour or bitmap font, without plain outlines"
    } else if 2 * private > font.charmap().unicodes().count() {
        "it seems to be an icon font"
    } else if ('A'..='Z').all(|letter| glyph_id(font, letter).is_some()) {
        "its letters are blank"
    } else {
        "it seems to be for symbols or another script, or one slice of a web font"
    }
}
