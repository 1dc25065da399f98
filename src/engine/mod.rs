//! Runs the models, on ONNX Runtime where it is installed and on a built-in engine otherwise.

mod builtin;
mod cuda;
mod input;
mod library;
mod ort;
mod queue;
mod search;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::path::Path;
use std::sync::{Mutex, OnceLock, PoisonError};

pub use input::Input;

use crate::error::{Error, Result};
use cuda::Obstacle;
use input::Values;
use queue::Queue;

/// Wheels for Linux hold the library from this version on.
const CPU_PACKAGE: &str = "onnxruntime>=1.19";

crate::setting::choices! {
    /// Where the models should run.
    Device {
        /// CUDA where it works, else the CPU
        Auto = "auto",
        /// ONNX Runtime's CUDA provider, or an error
        Cuda = "cuda",
        /// ONNX Runtime's CPU provider if it is installed, else the built-in engine
        Cpu = "cpu",
        /// The built-in engine
        Builtin = "builtin",
    }
}

/// What runs the models.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    /// ONNX Runtime's CUDA provider.
    Cuda,
    /// ONNX Runtime's CPU provider.
    Cpu,
    /// The engine that is part of this crate.
    Builtin,
}

impl std::fmt::Display for Backend {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(match self {
            Self::Cuda => "ONNX Runtime on CUDA",
            Self::Cpu => "ONNX Runtime on the CPU",
            Self::Builtin => "the built-in engine",
        })
    }
}

/// The networks; `models/README.md` gives their inputs and outputs.
#[derive(Clone, Copy, Debug)]
pub enum Model {
    Encoder,
    Decoder,
    Aligner,
    Denoiser,
}

const EMBEDDED: [(&str, &[u8]); 4] = [
    ("encoder.onnx", include_bytes!("../../models/encoder.onnx")),
    ("decoder.onnx", include_bytes!("../../models/decoder.onnx")),
    ("aligner.onnx", include_bytes!("../../models/aligner.onnx")),
    ("denoiser.onnx", include_bytes!("../../models/denoiser.onnx")),
];

/// One loaded model, used by one thread at a time.
trait Session: Send {
    fn run(&mut self, batch: usize, inputs: &[Input]) -> std::result::Result<Vec<f32>, String>;
}

/// The backend, and how it was chosen.
struct Choice {
    backend: Backend,
    attempts: Vec<String>,
    /// The Python package of a faster backend.
    upgrade: Option<&'static str>,
    /// Why not CUDA, if that was tried.
    obstacle: Option<Obstacle>,
}

impl Choice {
    fn new(device: Device) -> Self {
        let mut attempts = Vec::new();
        let runtime = (device != Device::Builtin).then(|| library::load(&mut attempts)).flatten();
        let mut backend = if runtime.is_some() { Backend::Cpu } else { Backend::Builtin };
        let mut obstacle = None;
        if matches!(device, Device::Auto | Device::Cuda) {
            match cuda::start(runtime.as_deref(), device == Device::Cuda, || ort::try_cuda(EMBEDDED[0].1)) {
                Ok(()) => backend = Backend::Cuda,
                Err(found) => obstacle = Some(found),
            }
        }
        attempts.extend(obstacle.iter().map(|obstacle| format!("CUDA: {}", obstacle.reason)));
        let upgrade = obstacle.as_ref().and_then(|obstacle| obstacle.cure).or(runtime.is_none().then_some(CPU_PACKAGE));
        Self { backend, attempts, upgrade, obstacle }
    }
}

/// The models and the engine that runs them. Each loads at its first use, so that other work can go on beside that.
pub struct Engine {
    device: Device,
    choice: OnceLock<Choice>,
    models: [Cow<'static, [u8]>; 4],
    /// Sessions run on one core each and are made on demand, so that geometry and inference share the cores.
    idle: [Mutex<Vec<Box<dyn Session>>>; 4],
    /// On CUDA the threads take turns at one session of each model.
    queues: [Queue; 4],
}

impl Engine {
    /// A `folder` replaces those of the embedded models that it has files for.
    pub fn new(device: Device, folder: Option<&Path>) -> Result<Self> {
        let (models, choice) = (read_models(folder)?, OnceLock::new());
        let engine = Self { device, choice, models, idle: Default::default(), queues: Default::default() };
        if device != Device::Builtin {
            library::disable_telemetry();
        }
        if device == Device::Cuda
            && let Some(Obstacle { reason, cure }) = &engine.choice().obstacle
        {
            let advice = cure.map(|cure| format!("; for the libraries, run: {}", search::installation(cure)));
            return Err(Error::Device(format!("cannot use CUDA: {reason}{}", advice.unwrap_or_default())));
        }
        Ok(engine)
    }

    fn choice(&self) -> &Choice {
        self.choice.get_or_init(|| Choice::new(self.device))
    }

    pub fn backend(&self) -> Backend {
        self.choice().backend
    }

    /// What was tried in choosing the backend, a line each.
    pub fn attempts(&self) -> &[String] {
        &self.choice().attempts
    }

    /// The command that would install a faster backend.
    pub fn upgrade(&self) -> Option<String> {
        self.choice().upgrade.map(search::installation)
    }

    /// Tells sets of models apart.
    pub fn digest(&self) -> u64 {
        self.models.iter().fold(0, |seed, bytes| xxhash_rust::xxh3::xxh3_64_with_seed(bytes, seed))
    }

    /// Glyphs in one run of a model. It is constant, so that no glyph's result depends on the others.
    pub fn batch(&self) -> usize {
        if self.backend() == Backend::Cuda { 64 } else { 2 }
    }

    /// The model's output for `count` glyphs, which must be `size` finite numbers for each.
    pub fn run(&self, model: Model, count: usize, inputs: &[Input], size: usize) -> Result<Vec<f32>> {
        let infer = |count: usize, inputs: &[Input]| self.infer(model, count, inputs, size);
        let output = match self.backend() {
            _ if count == 0 => Ok(Vec::new()),
            Backend::Cuda => self.queues[model as usize].run(count, inputs, infer),
            _ => infer(count, inputs),
        };
        output.map_err(|problem| Error::Model { name: EMBEDDED[model as usize].0.into(), problem })
    }

    fn infer(
        &self,
        model: Model,
        count: usize,
        inputs: &[Input],
        size: usize,
    ) -> std::result::Result<Vec<f32>, String> {
        let idle = || self.idle[model as usize].lock().unwrap_or_else(PoisonError::into_inner);
        let (bytes, batch) = (&self.models[model as usize], self.batch());
        let waiting = idle().pop();
        let mut session = match (waiting, self.backend()) {
            (Some(session), _) => session,
            (None, Backend::Builtin) => builtin::session(bytes)?,
            (None, backend) => ort::session(bytes, backend == Backend::Cuda)?,
        };
        let mut output = Vec::new();
        for start in (0..count).step_by(batch) {
            let slices: Vec<_> = inputs.iter().map(|input| input.slice(start, batch)).collect();
            let values = session.run(batch, &slices)?;
            if values.len() != batch * size {
                return Err(format!("it gave {} numbers for a glyph, not {size}", values.len() / batch));
            }
            output.extend(&values[..size * batch.min(count - start)]);
        }
        idle().push(session);
        if output.iter().all(|value: &f32| value.is_finite()) {
            Ok(output)
        } else {
            Err("its output is not finite".into())
        }
    }
}

fn read_models(folder: Option<&Path>) -> Result<[Cow<'static, [u8]>; 4]> {
    let mut models = EMBEDDED.map(|(_, bytes)| Cow::Borrowed(bytes));
    let Some(folder) = folder else { return Ok(models) };
    for (model, (name, _)) in models.iter_mut().zip(EMBEDDED) {
        let path = folder.join(name);
        if path.exists() {
            *model = std::fs::read(&path).map_err(|source| Error::Read { path, source })?.into();
        }
    }
    if models.iter().all(|model| matches!(model, Cow::Borrowed(_))) {
        let source = std::io::Error::other(format!("it holds none of {}", EMBEDDED.map(|model| model.0).join(", ")));
        return Err(Error::Read { path: folder.into(), source });
    }
    Ok(models)
}
