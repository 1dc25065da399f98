//! The fonts that the studio may blend: those given at its start, dropped on its page, or installed.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use fontblend::{Error, Font, Instance, Result};

use super::bench::lock;
use super::design::Parent;

/// The most that dropped files may hold together, in bytes. Nothing leaves the shelf, so that undo always finds its fonts.
const MAX_DROPPED: usize = 1 << 30;

#[derive(Default)]
pub struct Shelf {
    fonts: Mutex<Vec<Shelved>>,
    installed: OnceLock<Vec<Installed>>,
}

#[derive(Clone, Copy)]
struct Shelved {
    font: &'static Font,
    /// A dropped file, from which other instances are read. Any other font is read again from its path.
    bytes: Option<&'static [u8]>,
}

pub struct Installed {
    /// The family and the PostScript name, to sort and to search by.
    pub names: [String; 2],
    path: PathBuf,
    face: u32,
}

impl Installed {
    pub fn open(&self) -> Result<Font> {
        Font::open_instance(&self.path, &Instance { face: self.face, ..Instance::default() })
    }
}

impl Shelf {
    /// Keeps a font that was read from its path.
    pub fn add(&self, font: Font) -> &'static Font {
        self.keep(font, || None)
    }

    pub fn add_dropped(&self, name: &str, bytes: &[u8]) -> Result<&'static Font> {
        let font = Font::from_bytes(name, bytes.into(), &Instance::default())?;
        let held: usize = lock(&self.fonts).iter().filter_map(|shelved| shelved.bytes).map(<[u8]>::len).sum();
        if held + bytes.len() > MAX_DROPPED {
            let limit = MAX_DROPPED >> 20;
            return Err(Error::Option(format!("the studio holds its limit of {limit} MB of fonts; start it again")));
        }
        Ok(self.keep(font, || Some(bytes.to_vec().leak())))
    }

    fn keep(&self, font: Font, bytes: impl FnOnce() -> Option<&'static [u8]>) -> &'static Font {
        let mut fonts = lock(&self.fonts);
        let identity = |font: &Font| (font.path().to_owned(), font.hash(), font.instance().clone());
        if let Some(same) = fonts.iter().find(|shelved| identity(shelved.font) == identity(&font)) {
            return same.font;
        }
        let font = Box::leak(Box::new(font));
        fonts.push(Shelved { font, bytes: bytes() });
        font
    }

    /// The font that a design names: by its hash if it has one, and from a file of its name if there is one.
    pub fn find(&self, parent: &Parent) -> Result<&'static Font> {
        let instance = parent.instance();
        let is_namesake = |path: &Path| path.file_name() == Some(parent.file.as_ref());
        let is_meant = |font: &Font| parent.hash.as_ref().map_or(is_namesake(font.path()), |hash| *hash == font.hash());
        let rank = |shelved: &Shelved| (is_namesake(shelved.font.path()), *shelved.font.instance() == instance);
        let best = lock(&self.fonts).iter().copied().filter(|shelved| is_meant(shelved.font)).max_by_key(rank);
        let open = |path: &Path| Font::open_instance(path, &instance);
        let found = match best {
            Some(Shelved { font, .. }) if *font.instance() == instance => return Ok(font),
            Some(Shelved { font, bytes: Some(bytes) }) => Some(Font::from_bytes(font.path(), bytes.into(), &instance)?),
            Some(Shelved { font, bytes: None }) => Some(open(font.path())?).filter(is_meant),
            None => {
                let namesakes = self.installed().iter().filter(|each| is_namesake(&each.path));
                namesakes.flat_map(|each| open(&each.path)).find(is_meant)
            }
        };
        let missing = || Error::Option(format!("the blend needs its {}; drop that file here", parent.file));
        Ok(self.keep(found.ok_or_else(missing)?, || best?.bytes))
    }

    /// The system's fonts, in the order of their names.
    pub fn installed(&self) -> &[Installed] {
        self.installed.get_or_init(|| {
            let mut database = fontdb::Database::new();
            database.load_system_fonts();
            let faces = database.faces().filter_map(|face| {
                let fontdb::Source::File(path) = &face.source else { return None };
                let names = [face.families.first()?.0.clone(), face.post_script_name.clone()];
                // macOS hides its own interface fonts behind a full stop.
                (!names[0].starts_with('.')).then(|| Installed { names, path: path.clone(), face: face.index })
            });
            let mut faces: Vec<_> = faces.collect();
            faces.sort_by_cached_key(|face| face.names.each_ref().map(|name| name.to_lowercase()));
            faces
        })
    }
}
