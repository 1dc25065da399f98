//! Where ONNX Runtime may be installed. Only absolute paths come out, so nothing is taken from the current folder.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// The environment under the home folder that the suggested command installs into. Many systems
/// forbid pip elsewhere, and the CPU and GPU packages cannot share one.
const OWN_PREFIX: &str = ".local/share/fontblend";

/// How a system lays out its packages.
pub struct Layout {
    library: &'static str,
    pub provider: &'static str,
    /// Folders under an installation prefix: those of pip's wheel, then of conda and system packages.
    folders: &'static [&'static str],
    /// Prefixes under the home folder: pip's `--user`, and pipx's where it copies programs out of them.
    home_prefixes: &'static [&'static str],
}

const WINDOWS: Layout = Layout {
    library: "onnxruntime.dll",
    provider: "onnxruntime_providers_cuda.dll",
    folders: &["Lib/site-packages/onnxruntime/capi", "Python3*/site-packages/onnxruntime/capi", "Library/bin"],
    home_prefixes: &["AppData/Roaming/Python", "pipx/venvs/fontblend", "AppData/Local/pipx/pipx/venvs/fontblend"],
};
const LINUX: Layout = Layout {
    library: "libonnxruntime.so.1*",
    provider: "libonnxruntime_providers_cuda.so",
    folders: &["lib/python*/*-packages/onnxruntime/capi", "lib", "lib64", "lib/*-linux-gnu"],
    home_prefixes: &[".local"],
};
const MACOS: Layout =
    Layout { library: "libonnxruntime.*dylib", provider: "libonnxruntime_providers_cuda.dylib", ..LINUX };

pub const LAYOUT: Layout = if cfg!(windows) {
    WINDOWS
} else if cfg!(target_os = "macos") {
    MACOS
} else {
    LINUX
};

/// The runtimes on this machine, the likeliest to be meant first.
pub fn runtimes() -> Vec<PathBuf> {
    let program = env::current_exe().and_then(|program| program.canonicalize()).ok();
    LAYOUT.runtimes(program.as_deref(), env::home_dir().as_deref(), &|name| env::var_os(name))
}

impl Layout {
    fn runtimes(
        &self,
        program: Option<&Path>,
        home: Option<&Path>,
        var: &dyn Fn(&str) -> Option<OsString>,
    ) -> Vec<PathBuf> {
        let search_path = var("PATH").unwrap_or_default();
        let has_python = |folder: &PathBuf| ["python3", "python.exe"].iter().any(|name| folder.join(name).exists());
        let own = program.and_then(Path::parent).map(Path::to_owned);
        let programs = own.into_iter().chain(env::split_paths(&search_path).filter(has_python));
        // Outside a virtual environment, Windows has Python in the prefix itself.
        let around = |bin: PathBuf| [bin.parent().map(Path::to_owned), bin.join("python.exe").exists().then_some(bin)];
        let mut prefixes: Vec<PathBuf> = programs.flat_map(around).flatten().collect();
        prefixes.extend(["VIRTUAL_ENV", "CONDA_PREFIX"].into_iter().filter_map(var).map(PathBuf::from));
        prefixes.extend(var("PIPX_HOME").map(|pipx| Path::new(&pipx).join("venvs").join("fontblend")));
        let under_home = [OWN_PREFIX].into_iter().chain(self.home_prefixes.iter().copied());
        prefixes.extend(under_home.flat_map(|prefix| home.map(|home| matches(home, prefix))).flatten());
        prefixes.extend(["/usr/local", "/usr", "/opt/homebrew"].map(PathBuf::from));
        let mut found = Vec::new();
        for (index, prefix) in prefixes.iter().enumerate() {
            if prefix.is_absolute() && !prefixes[..index].contains(prefix) {
                let patterns = self.folders.iter().map(|folder| format!("{folder}/{}", self.library));
                found.extend(patterns.flat_map(|pattern| matches(prefix, &pattern)));
            }
        }
        found
    }
}

/// The paths under `folder` that fit a pattern. The folder itself is never read as one: `glob` cannot search
/// Windows' `\\?\` paths, nor any that is not UTF-8.
pub fn matches(folder: &Path, pattern: &str) -> Vec<PathBuf> {
    let mut found = pattern.split('/').fold(vec![folder.to_owned()], |folders, part| {
        let Some(wild) = glob::Pattern::new(part).ok().filter(|_| part.contains('*')) else {
            return folders.iter().map(|folder| folder.join(part)).filter(|path| path.exists()).collect();
        };
        let entries = folders.iter().flat_map(|folder| folder.read_dir()).flatten().flatten();
        entries.filter(|entry| wild.matches(&entry.file_name().to_string_lossy())).map(|entry| entry.path()).collect()
    });
    found.sort();
    found
}

/// The shell command that installs a Python package where it will be found.
pub fn installation(package: &str) -> String {
    if cfg!(windows) {
        format!("py -m venv --clear $HOME/{OWN_PREFIX}; & $HOME/{OWN_PREFIX}/Scripts/pip install '{package}'")
    } else {
        format!("python3 -m venv --clear ~/{OWN_PREFIX} && ~/{OWN_PREFIX}/bin/pip install '{package}'")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_finds_the_programs_own_environment_and_pipxs() {
        let temporary = tempfile::tempdir().unwrap();
        // On Windows this is a verbatim path. Elsewhere, a folder's name stands in for that.
        let root = temporary.path().canonicalize().unwrap().join(if cfg!(windows) { "[1]" } else { r"\\?\C: [1]" });
        let install = |prefix: &str| {
            let parts = prefix.split('/').chain(["Lib", "site-packages", "onnxruntime", "capi", "onnxruntime.dll"]);
            let library = parts.fold(root.clone(), |path, part| path.join(part));
            std::fs::create_dir_all(library.parent().unwrap()).unwrap();
            std::fs::write(&library, "").unwrap();
            library
        };
        let installed = ["env", "tools/venvs/fontblend", "home/pipx/venvs/fontblend"].map(install);
        let program = root.join("env").join("Scripts").join("fontblend.exe");
        let var = |name: &str| (name == "PIPX_HOME").then(|| root.join("tools").into());
        assert_eq!(WINDOWS.runtimes(Some(&program), Some(&root.join("home")), &var), installed);
    }
}
