//! What the page may ask, and the answers, as JSON. `page/api.js` has their types.

use std::collections::BTreeSet;
use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use fontblend::proof::{self, Lettering};
use fontblend::{Blend, Blender, Error, Font, Format, Kind, Method, Result, SHARES, Trait, Value};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::archive;
use super::bench::{Bench, Fonts};
use super::design::{Design, Parent};
use super::shelf::{Installed, Shelf};

/// Every preview has these letters, so that it is a font whatever the text.
const ALWAYS: &str = "Hn";

pub struct Studio {
    shelf: Shelf,
    bench: Bench,
    /// The parents that were given at the start.
    given: Vec<Parent>,
}

/// A design, with the text to set in it or the kind of file to make of it.
#[derive(Deserialize)]
struct Order {
    design: Design,
    #[serde(default)]
    text: String,
    #[serde(default)]
    kind: String,
}

impl Studio {
    pub fn new(blender: &'static Blender, parents: &[PathBuf]) -> Result<Self> {
        let shelf = Shelf::default();
        let given = parents.iter().map(|path| Ok(Parent::of(shelf.add(Font::open(path)?)))).collect::<Result<_>>()?;
        Ok(Self { shelf, bench: Bench::new(blender)?, given })
    }

    pub fn answer(&self, route: &str, body: &[u8]) -> Result<Json> {
        match route {
            "start" => Ok(self.start()),
            "installed" => Ok(self.shelf.installed().iter().map(|font| json!(font.names)).collect()),
            "sample" => Ok(card(&self.installed(body)?.open()?)),
            "pick" => Ok(card(self.shelf.add(self.installed(body)?.open()?))),
            "parent" => Ok(card(self.shelf.find(&read(body)?)?)),
            "upload" => {
                // A file's name, a zero, and its bytes.
                let mut parts = body.splitn(2, |byte| *byte == 0);
                let name = String::from_utf8_lossy(parts.next().unwrap_or_default());
                Ok(card(self.shelf.add_dropped(&name, parts.next().unwrap_or_default())?))
            }
            "recipe" => Ok(json!(Design::from_recipe(&read::<String>(body)?)?)),
            "preview" => shown(&self.preview(&read(body)?)?),
            "glyph" => self.glyph(&read(body)?),
            "whole" => self.whole(&read(body)?),
            "progress" => Ok(json!(self.bench.progress())),
            "download" => self.download(&read(body)?),
            _ => Err(Error::Option("the studio does not know that request".into())),
        }
    }

    fn start(&self) -> Json {
        let methods = if let Kind::Choice(choices) = Method::KIND { choices } else { &[] };
        let (traits, shares) = (Trait::ALL.map(Trait::name), [SHARES.start(), SHARES.end()]);
        json!({ "parents": self.given, "traits": traits, "shares": shares, "methods": methods })
    }

    fn installed(&self, body: &[u8]) -> Result<&Installed> {
        self.shelf
            .installed()
            .get(read::<usize>(body)?)
            .ok_or_else(|| Error::Option("no such font is installed".into()))
    }

    fn fonts(&self, design: &Design) -> Result<Fonts> {
        Ok([self.shelf.find(&design.parents[0])?, self.shelf.find(&design.parents[1])?])
    }

    fn preview(&self, Order { design, text, .. }: &Order) -> Result<Blend> {
        let mut options = design.options()?;
        let mut wanted: BTreeSet<char> = text.chars().chain(ALWAYS.chars()).filter(|c| !c.is_control()).collect();
        if let Some(own) = &options.chars {
            wanted.retain(|character| own.contains(character));
            wanted.extend(own.iter().find(|character| character.is_alphanumeric()).or(own.last()));
        }
        options.chars = Some(wanted);
        self.bench.preview(self.fonts(design)?, options, design.share())
    }

    /// One character in the blend and in its parents, with the cubic curves that an editor would show.
    fn glyph(&self, order: &Order) -> Result<Json> {
        let blend = self.preview(order)?;
        let parents = self.fonts(&order.design)?.map(|font| Lettering::of_parent(font, &order.text));
        let own = Lettering::of_file(&blend.encode(Format::Otf)?, &order.text)?;
        Ok(json!({ "parents": parents, "blend": own, "notes": proof::notes(blend.remarks()) }))
    }

    fn whole(&self, Order { design, .. }: &Order) -> Result<Json> {
        self.bench.warm()?;
        shown(&self.bench.whole(self.fonts(design)?, design.options()?, Some(design.share()))?.0)
    }

    fn download(&self, Order { design, kind, .. }: &Order) -> Result<Json> {
        let share = (kind != "variable").then(|| design.share());
        let (blend, stem) = self.bench.whole(self.fonts(design)?, design.options()?, share)?;
        let (ending, bytes) = match kind.as_str() {
            "recipe" => ("toml", blend.stamp().recipe.clone().into_bytes()),
            "ufo" => ("ufo.zip", archive::zipped_ufo(&blend, &format!("{stem}.ufo"))?),
            "variable" => ("variable.ttf", blend.encode(Format::Ttf)?),
            ending => (ending, blend.encode(Format::of(format!("font.{ending}").as_ref())?)?),
        };
        Ok(json!({ "file": format!("{stem}.{ending}"), "bytes": BASE64_STANDARD.encode(bytes) }))
    }
}

fn read<'a, T: Deserialize<'a>>(body: &'a [u8]) -> Result<T> {
    serde_json::from_slice(body).map_err(|error| Error::Option(format!("the request is malformed: {error}")))
}

/// A parent, with its name in its own letters.
fn card(font: &Font) -> Json {
    json!({ "parent": Parent::of(font), "name": font.name(), "lettering": Lettering::of_parent(font, font.name()) })
}

fn shown(blend: &Blend) -> Result<Json> {
    let font = blend.encode(Format::Ttf)?;
    Ok(json!({
        "bytes": BASE64_STANDARD.encode(&font), "features": proof::features(&font)?,
        "coverage": proof::coverage(blend.characters()), "notes": proof::notes(blend.remarks()),
        "limited": Vec::from_iter(blend.limited().iter().map(|which| which.name())),
        "family": blend.family(), "style": blend.style(),
        "unlicensed": blend.licences_to_check(), "reserved": blend.reserved_names(),
    }))
}
