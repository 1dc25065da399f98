//! Draws blends, the few letters on screen before the whole font, and keeps each pair's plans between requests.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use fontblend::{Blend, Blender, Error, Font, Options, Pair, Progress, Result};

/// So many previews keep their plans: the text, a glyph, and each kept blend.
const PREVIEWS: usize = 10;
/// A whole font waits until no preview has been asked for this long.
const LULL: Duration = Duration::from_millis(200);

pub type Fonts = [&'static Font; 2];

pub struct Bench {
    blender: &'static Blender,
    /// The last used comes last.
    previews: Mutex<Vec<Planned>>,
    whole: Mutex<Whole>,
    /// Whole fonts have threads of their own, so that a preview never queues behind their work.
    background: rayon::ThreadPool,
    meter: &'static Meter,
    advance: Progress<'static>,
}

struct Planned {
    fonts: Fonts,
    options: Options,
    pair: Pair<'static>,
}

#[derive(Default)]
struct Whole {
    planned: Option<Planned>,
    /// Downloads take the font that is on screen.
    last: Option<Arc<Blend>>,
}

#[derive(Default)]
struct Meter {
    drawn: AtomicUsize,
    shapes: AtomicUsize,
    previewed: Mutex<Option<Instant>>,
}

/// A panic costs its own request only: whatever it held is replaced or planned again.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

impl Planned {
    fn has(&self, fonts: Fonts) -> bool {
        self.fonts.iter().zip(fonts).all(|(own, other)| std::ptr::eq(*own, other))
    }
}

impl Meter {
    fn advance(&self, shapes: usize) {
        self.drawn.fetch_add(shapes, Relaxed);
        while lock(&self.previewed).is_some_and(|then| then.elapsed() < LULL) {
            std::thread::sleep(LULL);
        }
    }
}

impl Bench {
    pub fn new(blender: &'static Blender) -> Result<Self> {
        let background = rayon::ThreadPoolBuilder::new().build().map_err(|error| Error::Device(error.to_string()))?;
        let meter: &Meter = Box::leak(Box::default());
        let advance = Box::leak(Box::new(|shapes| meter.advance(shapes)));
        Ok(Self { blender, previews: Mutex::default(), whole: Mutex::default(), background, meter, advance })
    }

    /// `earlier` with other options if it is of these fonts, or else a new pair.
    fn plan(
        &self,
        earlier: Option<Planned>,
        fonts: Fonts,
        options: Options,
        progress: Progress<'static>,
    ) -> Result<Planned> {
        let pair = match earlier.filter(|earlier| earlier.has(fonts)) {
            Some(Planned { mut pair, .. }) => pair.set_options(options.clone()).map(|()| pair)?,
            None => Pair::new(self.blender, fonts[0], fonts[1], options.clone())?.with_progress(progress),
        };
        Ok(Planned { fonts, options, pair })
    }

    /// A blend of a few characters, which `options` name.
    pub fn preview(&self, fonts: Fonts, options: Options, share: f64) -> Result<Blend> {
        *lock(&self.meter.previewed) = Some(Instant::now());
        let mut previews = lock(&self.previews);
        let is_alike = |each: &Planned| each.has(fonts) && each.options.chars == options.chars;
        let earlier = previews.iter().position(is_alike).map(|at| previews.remove(at));
        let mut planned = self.plan(earlier, fonts, options, &|_| {})?;
        let blend = planned.pair.blend(share);
        if previews.len() == PREVIEWS {
            previews.remove(0);
        }
        previews.push(planned);
        blend
    }

    /// Plans the last preview under each parent's lead, so that the slider does not stall where the lead changes.
    pub fn warm(&self) -> Result<()> {
        let mut previews = lock(&self.previews);
        let Some(Planned { pair, .. }) = previews.last_mut() else { return Ok(()) };
        [0.0, 1.0].into_iter().try_for_each(|share| pair.constructions(share).map(drop))
    }

    /// The whole font, variable for `None`, and its `Family-Style`.
    pub fn whole(&self, fonts: Fonts, options: Options, share: Option<f64>) -> Result<(Arc<Blend>, String)> {
        let Whole { planned, last } = &mut *lock(&self.whole);
        let is_same = planned.as_ref().is_some_and(|earlier| earlier.has(fonts));
        last.take_if(|_| !is_same);
        self.meter.drawn.store(0, Relaxed);
        let next = self.background.install(|| self.plan(planned.take(), fonts, options, self.advance))?;
        let pair = &mut planned.insert(next).pair;
        let blend = match last.take().filter(|last| last.stamp().fingerprint == pair.fingerprint(share)) {
            Some(last) => last,
            None => {
                self.meter.shapes.store(pair.shapes() * if share.is_some() { 1 } else { 5 }, Relaxed);
                Arc::new(self.background.install(|| match share {
                    Some(share) => pair.blend(share),
                    None => pair.variable(),
                })?)
            }
        };
        Ok((last.insert(blend).clone(), pair.file_stem(share)?))
    }

    /// How much of the whole font is drawn, from 0 to 1.
    pub fn progress(&self) -> f64 {
        self.meter.drawn.load(Relaxed) as f64 / self.meter.shapes.load(Relaxed).max(1) as f64
    }
}
