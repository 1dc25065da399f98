//! The models, ready to run.

use std::path::Path;

use crate::engine::{Backend, Device, Engine};
use crate::error::Result;
use crate::options::Method;

/// The models on an engine. Make one and use it for every pair, from any thread.
pub struct Blender {
    pub(crate) engine: Engine,
}

impl Blender {
    /// Chooses an engine for the embedded models.
    ///
    /// This sets `ORT_DISABLE_TELEMETRY` for ONNX Runtime, so call it before starting
    /// any thread that reads the environment from C.
    pub fn new(device: Device) -> Result<Self> {
        Ok(Self { engine: Engine::new(device, None)? })
    }

    /// The same, with the `.onnx` files of a folder in place of the embedded models of those names.
    pub fn with_models(device: Device, folder: &Path) -> Result<Self> {
        Ok(Self { engine: Engine::new(device, Some(folder))? })
    }

    /// What runs the models.
    pub fn backend(&self) -> Backend {
        self.engine.backend()
    }

    /// The release, and the engine and models if `method` needs them. A recipe gives the same bytes while this stays.
    pub fn description(&self, method: Method) -> String {
        let release = concat!("fontblend ", env!("CARGO_PKG_VERSION"));
        match method {
            Method::Geometric => release.into(),
            _ => format!("{release}, {}, models {:016x}", self.backend(), self.engine.digest()),
        }
    }

    /// What was tried in choosing the backend, a line each.
    pub fn attempts(&self) -> &[String] {
        self.engine.attempts()
    }

    /// The shell command that would install a faster backend, if this machine can run one.
    pub fn upgrade(&self) -> Option<String> {
        self.engine.upgrade()
    }
}
