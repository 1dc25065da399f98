//! The comment at the end of a page or a stylesheet, by which fontblend knows it for its own and unchanged.

use std::path::Path;

use xxhash_rust::xxh3::xxh3_64;

/// What stands before and after the hash of everything above.
pub struct Seal(&'static str, &'static str);

pub const PAGE: Seal = Seal("<!-- fontblend ", " -->\n");
pub const STYLESHEET: Seal = Seal("/* fontblend ", " */\n");

impl Seal {
    pub fn after(&self, body: &str) -> String {
        format!("{body}{}{:016x}{}", self.0, xxh3_64(body.as_bytes()), self.1)
    }

    pub fn closes(&self, path: &Path) -> bool {
        std::fs::read_to_string(path)
            .is_ok_and(|text| text.rfind(self.0).is_some_and(|end| text == self.after(&text[..end])))
    }
}
