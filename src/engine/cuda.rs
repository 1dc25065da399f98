//! NVIDIA's driver and libraries: whether a runtime can use them, and what to say when it cannot.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use libloading::Library;

use super::search::{self, LAYOUT};
use crate::error::with_causes;

/// The CUDA releases that ONNX Runtime is built for, the newest first, each with its oldest driver and its package.
const RELEASES: [(u32, u32, &str); 2] =
    [(13, 580, "onnxruntime-gpu[cuda,cudnn]>=1.21"), (12, 525, "onnxruntime-gpu[cuda,cudnn]>=1.21,<1.27")];
/// How the names of the libraries that the provider may need begin, each after those that it needs itself.
const LIBRARIES: [&str; 8] = ["cudart", "nvJitLink", "cublasLt", "cublas", "nvrtc", "curand", "cufft", "cudnn"];
const NO_DRIVER: &str = "no NVIDIA GPU or driver was found (check with nvidia-smi)";
const OLD_DRIVER: &str = "the NVIDIA driver is too old for this ONNX Runtime";
const OTHER_CARD: &str = "this ONNX Runtime has no code for this GPU";
/// NVIDIA's words for troubles that no installation of libraries cures.
const INCURABLE: [(&str, &str); 7] = [
    ("not supported in the installed CUDA driver", OLD_DRIVER),
    ("driver version is insufficient", OLD_DRIVER),
    ("unsupported display driver", "the NVIDIA driver's parts are of different versions; a restart often mends that"),
    ("no CUDA-capable device", "the NVIDIA driver offers no GPU (check nvidia-smi and CUDA_VISIBLE_DEVICES)"),
    ("no kernel image", OTHER_CARD),
    ("ARCH_MISMATCH", OTHER_CARD),
    ("out of memory", "the GPU is out of memory"),
];

/// The newest CUDA release that the driver runs, if there is a driver.
static DRIVER: LazyLock<Option<u32>> = LazyLock::new(ask_driver);

/// Why CUDA cannot be used.
#[derive(Debug, PartialEq)]
pub struct Obstacle {
    pub reason: String,
    /// The Python package that would remove it.
    pub cure: Option<&'static str>,
}

#[expect(unsafe_code, reason = "only the driver's own library knows its version")]
fn ask_driver() -> Option<u32> {
    let windows = || Some(Path::new(&std::env::var_os("SystemRoot")?).join("System32").join("nvcuda.dll"));
    let path = if cfg!(windows) { windows()? } else { "libcuda.so.1".into() };
    let mut version = 0;
    // SAFETY: this is the function's signature in cuda.h, and it may be called before the driver is initialised.
    let status = unsafe {
        let driver = std::mem::ManuallyDrop::new(Library::new(path).ok()?);
        driver.get::<unsafe extern "system" fn(*mut u32) -> u32>("cuDriverGetVersion").ok()?(&raw mut version)
    };
    (status == 0).then_some(version / 1000)
}

fn has_driver() -> bool {
    DRIVER.is_some()
}

pub fn has_provider(runtime: &Path) -> bool {
    runtime.with_file_name(LAYOUT.provider).exists()
}

/// The CUDA release that a runtime from pip says that it was built for.
fn built_for(runtime: &Path) -> Option<u32> {
    let notes = std::fs::read_to_string(runtime.with_file_name("build_and_package_info.py")).ok()?;
    let version = notes.split_once("cuda_version")?.1.trim_start_matches(|c: char| !c.is_ascii_digit());
    version.split('.').next()?.parse().ok()
}

/// The libraries whose names begin so, which pip put beside a runtime's package, where the system does not look.
fn beside(runtime: &Path, name: &str) -> Vec<PathBuf> {
    let Some(packages) = runtime.ancestors().nth(3) else { return Vec::new() };
    let patterns = match cfg!(windows) {
        true => vec![format!("nvidia/*/bin/{name}*.dll"), format!("nvidia/*/bin/*/{name}*.dll")],
        false => vec![format!("nvidia/*/lib/lib{name}*.so.*")],
    };
    patterns.iter().flat_map(|pattern| search::matches(packages, pattern)).collect()
}

/// That the driver is older than a CUDA release needs, if it is.
fn old_driver(release: u32) -> Option<String> {
    let driver = DRIVER.filter(|driver| *driver < release)?;
    let needed =
        RELEASES.iter().find(|known| known.0 == release).map(|known| format!(" (driver {} or later)", known.1));
    Some(format!("{OLD_DRIVER}: it runs CUDA {driver}, not {release}{}", needed.unwrap_or_default()))
}

/// What would keep a runtime from using CUDA, as far as can be told without loading it.
pub fn lack(runtime: &Path) -> Option<String> {
    let release = built_for(runtime)?;
    let file = |name, version| {
        if cfg!(windows) { format!("{name}64_{version}.dll") } else { format!("lib{name}.so.{version}") }
    };
    let mut needed =
        [("cublasLt", release), ("cudnn", 9)].into_iter().map(|(name, version)| (name, file(name, version)));
    let is_missing = |(name, file): &(&str, String)| {
        !beside(runtime, name).iter().any(|path| path.ends_with(file)) && !is_on_the_system(file)
    };
    old_driver(release).or_else(|| needed.find(is_missing).map(|(_, file)| format!("it lacks {file} for CUDA")))
}

#[expect(unsafe_code, reason = "only the system's loader knows where it looks")]
fn is_on_the_system(file: &str) -> bool {
    if cfg!(windows) {
        return std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).any(|bin| bin.join(file).exists());
    }
    // SAFETY: NVIDIA's libraries run nothing unsound as they load and unload.
    unsafe { Library::new(file) }.is_ok()
}

/// Makes CUDA ready. Without a driver, `trial` is run only if the caller `insists`, because loading NVIDIA's
/// libraries takes longer than a blend.
pub fn start(
    runtime: Option<&Path>,
    insists: bool,
    trial: impl FnOnce() -> Result<(), String>,
) -> Result<(), Obstacle> {
    let incurable = |reason: String| Err(Obstacle { reason, cure: None });
    if !has_driver() && !insists {
        return incurable(NO_DRIVER.into());
    }
    let (oldest, ..) = RELEASES[RELEASES.len() - 1];
    if let Some(reason) = old_driver(runtime.and_then(built_for).unwrap_or(oldest)) {
        return incurable(reason);
    }
    let problem = match runtime {
        None => "ONNX Runtime is not installed or did not load".into(),
        Some(runtime) if !has_provider(runtime) => format!("{} has no CUDA provider", runtime.display()),
        Some(runtime) => {
            let unloaded = preload(runtime);
            let Err(reason) = trial() else { return Ok(()) };
            if let Some(plain) = incurable_cause(&reason) {
                return incurable(if has_driver() { plain } else { NO_DRIVER }.into());
            }
            let reasons: Vec<&str> = [gist(&reason)].into_iter().chain(unloaded.as_deref()).collect();
            format!("the CUDA provider of {} did not start ({})", runtime.display(), reasons.join("; "))
        }
    };
    let cure = RELEASES.iter().find(|release| DRIVER.is_none_or(|driver| release.0 <= driver)).map(|release| release.2);
    Err(Obstacle { reason: if has_driver() { problem } else { format!("{problem}, and {NO_DRIVER}") }, cure })
}

/// The loader's or NVIDIA's own words, without the runtime's source positions around them.
fn gist(reason: &str) -> &str {
    let words = ["with error: ", "= void] "].iter().fold(reason, |rest, mark| rest.rsplit(mark).next().unwrap_or(rest));
    words.split(" ; ").next().unwrap_or(words)
}

fn incurable_cause(reason: &str) -> Option<&'static str> {
    INCURABLE.iter().find(|(words, _)| reason.contains(words)).map(|(_, plain)| *plain)
}

/// Loads the libraries beside a runtime, and gives the loader's reason for the first that would not.
fn preload(runtime: &Path) -> Option<String> {
    let mut waiting: Vec<PathBuf> = LIBRARIES.iter().flat_map(|name| beside(runtime, name)).collect();
    // NVRTC comes in two builds, of which only the plain one is wanted.
    waiting.retain(|path| !path.file_name().is_some_and(|name| name.to_string_lossy().contains(".alt.")));
    // cuDNN's parts need one another in an order that changes between its releases.
    loop {
        let (count, mut first) = (waiting.len(), None);
        waiting.retain(|path| {
            let failure = ort::util::preload_dylib(path).err();
            failure.inspect(|error| first = first.take().or_else(|| Some(with_causes(error)))).is_some()
        });
        if waiting.len() == count {
            return first;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_old_driver_or_card_is_told_from_a_missing_library() {
        let reasons = [
            "CUDA failure 35: CUDA driver version is insufficient for CUDA runtime version ; GPU=0",
            "CUDA error cudaErrorNoKernelImageForDevice:no kernel image is available for execution on the device",
            "CUDNN failure 3007: CUDNN_STATUS_NOT_SUPPORTED_ARCH_MISMATCH",
            "libcublasLt.so.12: cannot open shared object file",
        ];
        assert_eq!(reasons.map(incurable_cause), [Some(OLD_DRIVER), Some(OTHER_CARD), Some(OTHER_CARD), None]);
        let wrapped = "cuda_call.cc:121 CudaCall(int) [with Status> = void] CUDA failure 999: unknown error ; GPU=-1 ;";
        assert_eq!(gist(wrapped), "CUDA failure 999: unknown error");
    }
}
