//! Loads ONNX Runtime, which can be done only once for a process.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::{Once, OnceLock};

use ort::environment::Environment;

use super::{cuda, search};
use crate::error::with_causes;

/// Names the library outright, and stops the search.
const VARIABLE: &str = "ORT_DYLIB_PATH";

static ENVIRONMENT: OnceLock<Environment> = OnceLock::new();

/// The loaded runtime.
pub fn environment() -> Result<&'static Environment, String> {
    ENVIRONMENT.get().ok_or_else(|| "ONNX Runtime is not loaded".into())
}

/// Loads the best library there is, and notes what was tried.
pub fn load(attempts: &mut Vec<String>) -> Option<PathBuf> {
    static LOADED: OnceLock<(Option<PathBuf>, Vec<String>)> = OnceLock::new();
    let (path, tried) = LOADED.get_or_init(|| {
        let mut tried = Vec::new();
        let path = candidates(&mut tried).into_iter().find(|path| {
            let result = open(path);
            tried.push(format!("{}: {}", path.display(), result.as_ref().err().map_or("loaded", String::as_str)));
            result.is_ok()
        });
        if tried.is_empty() {
            tried.push(format!("ONNX Runtime: not beside fontblend, any Python on PATH or the system's libraries, and {VARIABLE} names none"));
        }
        (path, tried)
    });
    attempts.extend_from_slice(tried);
    path.clone()
}

#[expect(unsafe_code, reason = "the runtime reads its telemetry switch from the environment as it loads")]
pub fn disable_telemetry() {
    static SET: Once = Once::new();
    // SAFETY: Rust's own accesses to the environment are locked, and `Blender::new` tells callers
    // to come here before any C code of theirs reads it on another thread.
    SET.call_once(|| unsafe { env::set_var("ORT_DISABLE_TELEMETRY", "1") });
}

fn open(path: &Path) -> Result<(), String> {
    let builder = ort::init_from(path).map_err(|error| match error {
        ort::LoadDynamicError::Dlopen { error, .. } => with_causes(&error),
        error => error.to_string(),
    })?;
    let environment = builder.with_telemetry(false).build().map_err(|error| error.to_string())?;
    ENVIRONMENT.get_or_init(|| environment).set_log_level(ort::logging::LogLevel::Fatal);
    Ok(())
}

/// Those that can use CUDA come first. There is no second try, so that is judged before any is loaded.
fn candidates(tried: &mut Vec<String>) -> Vec<PathBuf> {
    if let Some(named) = env::var_os(VARIABLE).filter(|value| !value.is_empty()) {
        return std::path::absolute(named).into_iter().collect();
    }
    let (mut for_cuda, others): (Vec<_>, _) = search::runtimes().into_iter().partition(|path| cuda::has_provider(path));
    if for_cuda.len() > 1 {
        for_cuda.sort_by_cached_key(|path| {
            let lack = cuda::lack(path);
            tried.extend(lack.iter().map(|lack| format!("{}: {lack}", path.display())));
            lack.is_some()
        });
    }
    [for_cuda, others].concat()
}
