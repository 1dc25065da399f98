//! Ctrl-C ends the run at once, except that a file which is being written is finished first.

use std::sync::RwLock;

/// The shell's code for a program that an interrupt ended.
const INTERRUPTED: i32 = 130;

static WRITING: RwLock<()> = RwLock::new(());

pub fn install() {
    // Without a handler the run is still safe; it could only leave a hidden temporary file.
    ctrlc::set_handler(|| {
        let _no_writer = WRITING.write();
        // Not `process::exit`, which would run ONNX Runtime's destructors under the workers that are using it.
        signal_hook::low_level::exit(INTERRUPTED);
    })
    .ok();
}

pub fn deferred<T>(write: impl FnOnce() -> T) -> T {
    let _writing = WRITING.read();
    write()
}
