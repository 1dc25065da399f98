//! Any bytes as a parent: reading, kerning and naming must give a font or an error.
#![no_main]

use std::sync::LazyLock;

use fontblend::{Blender, Device, Font, Format, Instance, Method, Options, Pair};

static BLENDER: LazyLock<Blender> = LazyLock::new(|| Blender::new(Device::Builtin).unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(font) = Font::from_bytes("fuzzed", bytes.into(), &Instance::default()) else { return };
    let mut options = Options::default();
    (options.method, options.allow_restricted) = (Method::Geometric, true);
    options.chars = Some("AVfié\u{301}".chars().collect());
    if let Ok(blend) = Pair::new(&BLENDER, &font, &font, options).and_then(|mut pair| pair.blend(0.5)) {
        blend.encode(Format::Ttf).ok();
    }
});
