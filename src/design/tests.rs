//! Traits, measured in the written font just as a parent's are.

use super::*;
use crate::anatomy::Anatomy;
use crate::{Blender, Device, Font, Format, Instance, Method, Options, Pair};

/// The traits that are lengths or their ratios, of the lowercase.
fn measured(font: &Font) -> [(Trait, f64); 5] {
    let Proportions { measures, cases: [_, case] } = Anatomy::new(font).proportions;
    [
        (Trait::Weight, case.stem),
        (Trait::Width, case.width),
        (Trait::Contrast, case.bar / case.stem),
        (Trait::XHeight, measures.x_height),
        (Trait::Spacing, case.bearing),
    ]
}

#[test]
fn a_trait_moves_its_own_measure_and_leaves_the_others() {
    let (blender, mut errors) = (Blender::new(Device::Builtin).unwrap(), Vec::new());
    for names in [["Lato-Black.ttf", "Vollkorn-Regular.ttf"], ["Lato-Regular.ttf", "EBGaramond12-Regular.otf"]] {
        let parents = names.map(|name| Font::open(format!("fonts/{name}")).unwrap());
        let written = |mix: String| {
            let chars = Some(('a'..='z').chain('A'..='Z').collect());
            let options = Options { method: Method::Geometric, chars, mix: mix.parse().unwrap(), ..Options::default() };
            let blend = Pair::new(&blender, &parents[0], &parents[1], options).unwrap().blend(0.5).unwrap();
            measured(&Font::from_bytes("blend.otf", blend.encode(Format::Otf).unwrap(), &Instance::default()).unwrap())
        };
        let middle = written(String::new());
        for (parent, share) in parents.iter().zip([1, 0]) {
            for (at, (moved, own)) in measured(parent).into_iter().enumerate() {
                let mut wanted = middle;
                wanted[at].1 = own;
                for ((which, found), (_, wanted)) in written(format!("{moved}={share}")).into_iter().zip(wanted) {
                    let error = found / wanted - 1.0;
                    errors.extend(
                        (error.abs() > 0.03).then(|| format!("{} {moved}={share}: {which} {error:+.3}", names[0])),
                    );
                }
            }
        }
    }
    assert!(errors.is_empty(), "{errors:#?}");
}
