//! The models' part: they draw one parent's letter in the blend's style, and judge what geometry has built.

mod align;
pub mod canvas;
mod critic;
mod kin;
mod sampler;
mod sketch;
mod style;

use kurbo::{Affine, Point};
use unicode_script::{Script, UnicodeScript};

pub use align::Flow;
pub use critic::{flaws, oddness};
pub use style::Parent;

use crate::correspond::Glyphs;
use crate::engine::Engine;
use crate::error::Result;
use crate::geometry::{Field, Outline, SIDE};
use crate::options::{Method, Options};
use crate::source::Measures;
use canvas::{on_canvas, to_canvas};
use sampler::Sampler;

/// The characters that the models know, in the order of their classes. Any other has the null class.
pub const ALPHABET: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789\
                            !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~ÆæßØøÞþÐðŒœ£€§ı\
                            ΓΔΘΛΞΠΣΦΨΩαβγδεζηθικλμνξπρςστυφχψω\
                            БДЖЗИЛУФЦЧШЩЪЫЬЭЮЯбвгджзиклмнптфцчшщъыьэюя";
const NULL_CLASS: i32 = 185;
/// The most by which a drawing's edge is moved to restore its weight, in pixels.
const MAX_INSET: f64 = 2.5;
/// Strokes thinner than this, in pixels, fall between pixels, and are traced bolder by at most the second figure a side.
const THINNEST: (f64, f64) = (2.0, 0.6);
/// A glyph smaller than this either way, in pixels, is a stroke or a dot, and has no proportions to draw.
const SMALLEST: f64 = 12.0;

/// One glyph to draw or to judge.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    /// The parent whose construction it has comes first.
    pub glyphs: &'a Glyphs<'a>,
    /// What geometry has made of it.
    pub draft: &'a Outline,
    /// Which of the pair the first of `glyphs` is, and its share.
    pub side: usize,
    pub share: f64,
    pub seed: u64,
    /// Whether the draft is one parent's letter, which the drawing need not keep to.
    pub is_whole: bool,
}

impl<'a> Subject<'a> {
    pub fn new(glyphs: &'a Glyphs<'a>, draft: &'a Outline, side: usize, share: f64, seed: u64) -> Self {
        Self { glyphs, draft, side, share, seed, is_whole: false }
    }

    fn class(&self) -> i32 {
        ALPHABET.chars().position(|c| Some(c) == self.glyphs.character).map_or(NULL_CLASS, |class| class as i32)
    }

    fn measures(&self) -> Measures {
        Measures::mix(
            &self.glyphs.fonts[0].proportions.measures,
            &self.glyphs.fonts[1].proportions.measures,
            self.share,
        )
    }

    /// One parent's glyph on its own canvas.
    fn parent(&self, which: usize) -> Field {
        on_canvas(self.glyphs.outlines[which], &self.glyphs.fonts[which].proportions.measures)
    }

    fn start(&self) -> Field {
        on_canvas(self.draft, &self.measures())
    }
}

/// The box of the first parent's glyph on its canvas.
fn extent(glyphs: &Glyphs) -> kurbo::Rect {
    let bounds = glyphs.outlines[0].bounds();
    to_canvas(&glyphs.fonts[0].proportions.measures, bounds.center().x).transform_rect_bbox(bounds)
}

/// Whether a glyph is a character that fits the canvas, but for the tip of a tail.
pub fn can_draw(glyphs: &Glyphs) -> bool {
    const BLEED: f64 = 4.0;
    let canvas = kurbo::Rect::new(0.0, 0.0, SIDE as f64, SIDE as f64);
    glyphs.character.is_some() && canvas.inflate(BLEED, BLEED).contains_rect(extent(glyphs))
}

/// Whether the models can judge it. They have seen no ideographs, whose strokes run together on the canvas.
pub fn can_judge(glyphs: &Glyphs) -> bool {
    can_draw(glyphs) && !matches!(glyphs.character.map(|c| c.script()), Some(Script::Han | Script::Hangul))
}

/// Whether it is large enough for a drawing to say how it should be laid out.
pub fn has_proportions(glyphs: &Glyphs) -> bool {
    extent(glyphs).size().min_side() > SMALLEST
}

/// An in-between glyph as an image.
#[derive(Clone)]
pub struct Drawing {
    /// Positive in the ink, and a distance within a pixel of the edge.
    pub field: Field,
    /// From upright units to its pixels.
    pub to_field: Affine,
    /// Whether it is to be traced at the weight that it has, and not at its draft's.
    is_raw: bool,
}

impl Drawing {
    pub fn new(field: Field, to_field: Affine) -> Self {
        Self { field, to_field, is_raw: false }
    }

    /// Its field on the canvas of a font with these measures.
    fn on_canvas(&self, measures: &Measures) -> Field {
        let centre = self.to_field.inverse() * Point::new(SIDE as f64 / 2.0, SIDE as f64 / 2.0);
        let back = self.to_field * to_canvas(measures, centre.x).inverse();
        let scale = back.determinant().abs().sqrt() as f32;
        Field::from_fn(|point| self.field.at(back * point) / scale)
    }

    /// The image as grey levels, black ink on white.
    pub fn grey(&self) -> Vec<u8> {
        // The models' estimates only approach full ink.
        const FULL: f32 = 0.98;
        self.field.ink().map(|ink| ((1.0 - ink / FULL) * 127.5).round() as u8).collect()
    }

    /// Its own edge as an upright outline, at the weight of a draft whose thin strokes are so thick.
    pub fn traced(&self, draft: &Outline, thin: f64) -> Outline {
        let scale = self.to_field.determinant().abs().sqrt();
        let bolder = if self.is_raw { 0.0 } else { ((THINNEST.0 - thin * scale) / 2.0).clamp(0.0, THINNEST.1) };
        let field = self.field.clone().grown(bolder);
        let surplus = field.edges().outline().weight() - draft.weight() * scale;
        let depth = if self.is_raw { 0.0 } else { (surplus / 2.0).clamp(-MAX_INSET, MAX_INSET) };
        crate::geometry::trace(&field, depth).transformed(self.to_field.inverse())
    }
}

/// The engine and what it knows of the parents, for the methods that need them.
pub struct Models<'a> {
    pub engine: &'a Engine,
    pub parents: &'a [Parent; 2],
}

impl Models<'_> {
    /// The font of the first or the second of a subject's glyphs.
    fn parent(&self, subject: &Subject, which: usize) -> &Parent {
        &self.parents[subject.side ^ which]
    }
}

/// Draws each subject, to be shown or only to be followed. Without models the drawing is the sketch.
pub fn draw(
    subjects: &[Subject],
    options: &Options,
    engine: &Engine,
    models: Option<&Models>,
    is_shown: bool,
) -> Result<Vec<Drawing>> {
    let Some(models) = models else {
        return sketch::sketches(subjects, (options.method == Method::Sketch).then_some(engine));
    };
    let fields = match options.method {
        Method::Fannet => {
            // The decoder draws from the class alone, so it has nothing for a character that it does not know.
            let decoded = subjects.iter().zip(style::decode(models, subjects)?);
            decoded
                .map(|(subject, field)| if subject.class() == NULL_CLASS { subject.start() } else { field })
                .collect()
        }
        _ => Sampler { models, options, is_shown }.sample(subjects)?,
    };
    let drawing = |(subject, field): (&Subject, Field)| {
        let to_field = to_canvas(&subject.measures(), subject.draft.bounds().center().x);
        Drawing { is_raw: options.as_published, ..Drawing::new(field, to_field) }
    };
    Ok(subjects.iter().zip(fields).map(drawing).collect())
}
