//! Draws the in-between of each glyph as an image: align, sketch, then denoise.

mod align;
mod critic;
mod sampler;
mod sketch;
mod style;

use kurbo::Point;

pub use align::Flow;
pub use critic::{oddness, rejects};
pub use style::Style;

use crate::engine::Engine;
use crate::error::Result;
use crate::frame::Frame;
use crate::geometry::{Outline, mix, mix_boxes, onto};
use crate::options::{Method, Options};
use crate::raster::Field;
use crate::source::Measures;
use sampler::Sampler;
use sketch::Sketch;

/// The characters that the models know, in the order of their classes. Any other has the null class.
pub const ALPHABET: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789\
                            !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~ÆæßØøÞþÐðŒœ£€§ı";
const NULL_CLASS: i32 = 109;
/// Strokes thinner than this, in pixels, drown in noise or fall between pixels; they are drawn bolder.
const THINNEST: f64 = 2.2;
/// The most by which a drawing's edge is moved to restore its weight, in pixels.
const MAX_INSET: f64 = 2.5;

/// One glyph to draw.
pub struct Subject<'a> {
    pub character: Option<char>,
    /// Upright, in units.
    pub parents: &'a [Outline; 2],
    pub frame: &'a Frame,
    pub flow: &'a Flow,
    /// An outline to start from in place of the cross-fade, so that diffusion redraws one construction.
    pub draft: Option<&'a Outline>,
}

impl Subject<'_> {
    /// The pixels that each side of a stroke must gain for the models to see it.
    fn bolder(&self, measures: &Measures) -> f64 {
        (THINNEST - measures.stem.min(measures.bar) / self.frame.pixel()).max(0.0) / 2.0
    }
}

fn class(character: Option<char>) -> i32 {
    ALPHABET.chars().position(|c| Some(c) == character).map_or(NULL_CLASS, |class| class as i32)
}

/// An in-between glyph in the pixels of its frame.
pub struct Drawing {
    /// Positive in the ink, and a distance within a pixel of the edge.
    pub field: Field,
    /// How far inside the field's zero the true edge lies, in pixels.
    pub inset: f64,
}

impl Drawing {
    /// The image as grey levels, black ink on white.
    pub fn grey(&self) -> Vec<u8> {
        self.field.ink().map(|ink| ((1.0 - ink) * 127.5).round() as u8).collect()
    }
}

/// The engine and the parents' style vectors, for the methods that need them.
pub struct Models<'a> {
    pub engine: &'a Engine,
    pub styles: &'a [Style; 2],
}

/// Draws each subject with `share` of the first parent. Without models the drawing is the sketch.
pub fn draw(
    subjects: &[Subject],
    share: f64,
    measures: &Measures,
    options: &Options,
    models: Option<&Models>,
) -> Result<Vec<Drawing>> {
    let bolder = |subject: &Subject| if options.as_published { 0.0 } else { subject.bolder(measures) };
    let max_inset = if options.as_published { 0.0 } else { MAX_INSET };
    let placed: Vec<_> = subjects.iter().map(|subject| subject.frame.place(subject.parents)).collect();
    let start = |subject: &Subject| Some(subject.draft?.transformed(subject.frame.to_field(share)));
    let starts: Vec<_> = subjects.iter().map(start).collect();
    let sketches: Vec<_> = (0..subjects.len())
        .map(|at| Sketch::new(&placed[at], subjects[at].flow, starts[at].as_ref(), share, bolder(&subjects[at])))
        .collect();
    let classes: Vec<_> = subjects.iter().map(|subject| class(subject.character)).collect();
    let fields = match (models, options.method) {
        (Some(models), Method::Fannet) => {
            let decoded = style::decode(models.engine, &classes, &Style::mix(models.styles, share))?;
            let boxed = decoded.iter().zip(sketches).enumerate().map(|(at, (field, sketch))| {
                // The decoder draws from the class alone, so it has nothing for a character that it does not know.
                (classes[at] != NULL_CLASS).then(|| boxed(field, &placed[at], share)).flatten().unwrap_or(sketch.field)
            });
            boxed.collect()
        }
        (Some(models), _) => Sampler { models, options, share }.redraw(&sketches, &classes)?,
        (None, _) => sketches.into_iter().map(|sketch| sketch.field).collect(),
    };
    let weighed = fields.into_iter().zip(placed.iter().zip(&starts)).map(|(field, ([a, b], start)): (Field, _)| {
        let wanted = start.as_ref().map_or_else(|| mix(a.weight(), b.weight(), share), Outline::weight).abs();
        let inset = ((field.edges().outline().weight() - wanted) / 2.0).clamp(-max_inset, max_inset);
        Drawing { field, inset }
    });
    Ok(weighed.collect())
}

/// A field that was drawn in a frame of its own, stretched to the ink box between the parents'.
fn boxed(field: &Field, parents: &[Outline; 2], share: f64) -> Option<Field> {
    let drawn = Some(field.edges().outline()).filter(|outline| !outline.is_empty())?;
    let back = onto(mix_boxes(parents.each_ref().map(Outline::bounds), share), drawn.bounds());
    Some(Field::from_fn(|point: Point| field.at(back * point)))
}
