//! Three blends of one pair through the library: `cargo run --release --example blend -- A B`.

use fontblend::{Blender, Device, Font, Options, Pair};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let paths: Vec<_> = std::env::args_os().skip(1).collect();
    let [a, b] = &paths[..] else { return Err("usage: blend A B".into()) };
    let blender = Blender::new(Device::Auto)?;
    let (a, b) = (Font::open(a)?, Font::open(b)?);
    let mut pair = Pair::new(&blender, &a, &b, Options::default())?;
    for lambda in [0.25, 0.5, 0.75] {
        let blend = pair.blend(lambda)?;
        blend.save(format!("{}.otf", blend.family()))?;
        println!("{}: {}", blend.family(), pair.summary(Some(lambda)));
    }
    Ok(())
}
