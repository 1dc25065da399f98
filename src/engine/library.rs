//! Finds and loads ONNX Runtime and NVIDIA's libraries. Only absolute paths are ever loaded, so
//! nothing comes from the current folder.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use ort::environment::Environment;

use super::Backend;

/// Names the library outright, and stops the search.
const VARIABLE: &str = "ORT_DYLIB_PATH";
/// The environment under the home folder that the suggested command installs into. Many systems
/// forbid pip elsewhere, and the CPU and GPU packages cannot share one.
const OWN_PREFIX: &str = ".local/share/fontblend";
/// Prefixes under the home folder: that, pip's `--user`, and pipx's on Windows, where it copies programs out.
const HOME_PREFIXES: &[&str] = if cfg!(windows) {
    &[OWN_PREFIX, "AppData/Roaming/Python", "pipx/venvs/fontblend", "AppData/Local/pipx/pipx/venvs/fontblend"]
} else {
    &[OWN_PREFIX, ".local"]
};
const CPU_PACKAGE: &str = "onnxruntime";
const CUDA_PACKAGE: &str = "onnxruntime-gpu[cuda,cudnn]";

/// The library's file name, and that of its CUDA provider.
const NAMES: (&str, &str) = if cfg!(windows) {
    ("onnxruntime.dll", "onnxruntime_providers_cuda.dll")
} else if cfg!(target_os = "macos") {
    ("libonnxruntime.*dylib", "libonnxruntime_providers_cuda.dylib")
} else {
    ("libonnxruntime.so.1*", "libonnxruntime_providers_cuda.so")
};

/// Folders under an installation prefix: those of pip's wheel, then of conda and system packages.
const FOLDERS: &[&str] = if cfg!(windows) {
    &["Lib/site-packages/onnxruntime/capi", "Python3*/site-packages/onnxruntime/capi", "Library/bin"]
} else {
    &["lib/python*/*-packages/onnxruntime/capi", "lib", "lib64", "lib/*-linux-gnu"]
};

static ENVIRONMENT: OnceLock<Environment> = OnceLock::new();

/// The loaded runtime.
pub fn environment() -> Result<&'static Environment, String> {
    ENVIRONMENT.get().ok_or_else(|| "ONNX Runtime is not loaded".into())
}

/// Loads the best library there is, once for the process, and notes what was tried.
pub fn load(attempts: &mut Vec<String>) -> Option<PathBuf> {
    static LOADED: OnceLock<(Option<PathBuf>, Vec<String>)> = OnceLock::new();
    let (path, tried) = LOADED.get_or_init(|| {
        let mut tried = Vec::new();
        let path = candidates().into_iter().find(|path| {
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
fn open(path: &Path) -> Result<(), String> {
    // SAFETY: Rust's own accesses to the environment are locked, and `Blender::new` tells callers
    // to come here before any C code of theirs reads it on another thread.
    unsafe { env::set_var("ORT_DISABLE_TELEMETRY", "1") };
    let builder = ort::init_from(path).map_err(|error| error.to_string())?;
    let environment = builder.with_telemetry(false).build().map_err(|error| error.to_string())?;
    ENVIRONMENT.get_or_init(|| environment).set_log_level(ort::logging::LogLevel::Fatal);
    Ok(())
}

fn candidates() -> Vec<PathBuf> {
    if let Some(named) = env::var_os(VARIABLE).filter(|value| !value.is_empty()) {
        return std::path::absolute(named).into_iter().collect();
    }
    let own = env::current_exe().and_then(|exe| exe.canonicalize()).ok().and_then(|exe| Some(exe.parent()?.to_owned()));
    let search_path = env::var_os("PATH").unwrap_or_default();
    let has_python = |folder: &PathBuf| ["python3", "python.exe"].iter().any(|name| folder.join(name).exists());
    let programs = own.into_iter().chain(env::split_paths(&search_path).filter(has_python));
    let mut prefixes: Vec<PathBuf> =
        programs.flat_map(|bin| [bin.parent().map(Path::to_owned), cfg!(windows).then_some(bin)]).flatten().collect();
    prefixes.extend(["VIRTUAL_ENV", "CONDA_PREFIX"].iter().filter_map(env::var_os).map(PathBuf::from));
    prefixes.extend(env::home_dir().iter().flat_map(|home| HOME_PREFIXES.iter().map(|prefix| home.join(prefix))));
    prefixes.extend(["/usr/local", "/usr", "/opt/homebrew"].map(PathBuf::from));
    let mut found = Vec::new();
    for (index, prefix) in prefixes.iter().enumerate() {
        if prefix.is_absolute() && !prefixes[..index].contains(prefix) {
            found.extend(FOLDERS.iter().flat_map(|folder| matches(prefix, &format!("{folder}/{}", NAMES.0))));
        }
    }
    found.sort_by_key(|path| !has_cuda_provider(path));
    found
}

fn matches(folder: &Path, pattern: &str) -> Vec<PathBuf> {
    let pattern = format!("{}/{pattern}", glob::Pattern::escape(&folder.to_string_lossy()));
    glob::glob(&pattern).into_iter().flatten().flatten().collect()
}

fn has_cuda_provider(library: &Path) -> bool {
    library.with_file_name(NAMES.1).exists()
}

fn has_driver() -> bool {
    let windows = env::var_os("SystemRoot").map(|root| Path::new(&root).join("System32/nvcuda.dll"));
    // The second is how WSL passes a GPU through.
    ["/dev/nvidiactl", "/usr/lib/wsl/lib/libcuda.so.1"]
        .map(PathBuf::from)
        .into_iter()
        .chain(windows)
        .any(|path| path.exists())
}

/// Makes CUDA ready, or says what is missing and how to get it. Without a driver, `trial` is run
/// only if the caller `insists`, because loading NVIDIA's libraries takes longer than a blend.
pub fn cuda(runtime: Option<&Path>, insists: bool, trial: impl FnOnce() -> Result<(), String>) -> Result<(), String> {
    const NO_DRIVER: &str = "no NVIDIA GPU or driver was found (check with nvidia-smi)";
    let driver = has_driver();
    let problem = match runtime {
        _ if !driver && !insists => return Err(NO_DRIVER.into()),
        None => "ONNX Runtime is not installed".into(),
        Some(library) if !has_cuda_provider(library) => {
            format!("{} has no CUDA provider ", library.display())
        }
        Some(library) => {
            preload_nvidia(library);
            let Err(reason) = trial() else { return Ok(()) };
            // The loader's own words come last, after the runtime's source position.
            let reason = reason.rsplit("with error: ").next().unwrap_or_default();
            format!("the provider, which needs CUDA 13 and cuDNN 9, did not start ({reason})")
        }
    };
    let also = if driver { String::new() } else { format!(", and {NO_DRIVER}") };
    Err(format!("{problem}{also}; for the libraries, run: {}", installation(CUDA_PACKAGE)))
}

/// pip puts NVIDIA's libraries beside the runtime's package, where the system does not look.
fn preload_nvidia(library: &Path) {
    let Some(packages) = library.ancestors().nth(3) else { return };
    for name in ort::ep::cuda::CUDA_DYLIBS.iter().chain(ort::ep::cuda::CUDNN_DYLIBS) {
        for path in matches(packages, &format!("nvidia/*/{}/{name}", if cfg!(windows) { "bin/**" } else { "lib" })) {
            // The trial names whichever library it then lacks.
            ort::util::preload_dylib(path).ok();
        }
    }
}

fn installation(package: &str) -> String {
    if cfg!(windows) {
        format!("py -m venv --clear $HOME/{OWN_PREFIX}; & $HOME/{OWN_PREFIX}/Scripts/pip install '{package}'")
    } else {
        format!("python3 -m venv --clear ~/{OWN_PREFIX} && ~/{OWN_PREFIX}/bin/pip install '{package}'")
    }
}

pub fn upgrade(backend: Backend) -> Option<String> {
    match backend {
        Backend::Cuda => None,
        _ if has_driver() => Some(installation(CUDA_PACKAGE)),
        Backend::Builtin => Some(installation(CPU_PACKAGE)),
        Backend::Cpu => None,
    }
}
