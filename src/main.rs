//! The `fontblend` command.

mod cli;

/// The engines free and reallocate large buffers at every step, which the system allocator pays for in page faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cli::run()
}
