//! The command line: it parses, calls the library, and reports.

mod args;
mod batch;
mod blend;
mod family;
mod flags;
mod folders;
mod interrupt;
mod job;
mod list;
mod pairs;
mod proofs;
mod recipe;
mod report;
mod studio;
mod template;

use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};
use fontblend::{Blender, Device, Error, Result};

use args::{Cli, Command};

/// The exit codes of a failure and of a wrong call.
const FAILED: u8 = 1;
const WRONG_CALL: u8 = 2;

pub fn run() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) if error.use_stderr() && error.kind() != ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            // The cause and any tip, without the usage that would bury them in a loop's output.
            let text = error.render().to_string();
            let cause = text.lines().take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more"));
            report::complain(cause.flat_map(str::split_whitespace).skip(1).collect::<Vec<_>>().join(" "));
            return WRONG_CALL.into();
        }
        Err(help) => help.exit(),
    };
    interrupt::install();
    if std::env::var_os("RUST_BACKTRACE").is_none() {
        // `job::guarded` reports a panic as one line.
        std::panic::set_hook(Box::new(|_| {}));
    }
    let done = job::guarded("this run", || match cli.command {
        None => blend::run(&cli.blend.sources(), &cli.blend.work),
        Some(Command::Batch(args)) => batch::run(&args),
        Some(Command::Family(args)) => family::run([&args.families[0], &args.families[1]], &args.output, &args.common),
        Some(Command::Recipe { fonts }) => recipe::print(&fonts),
        Some(Command::Make(args)) => recipe::make(&args),
        Some(Command::Studio(args)) => studio::run(&args),
        Some(Command::Doctor) => doctor(),
        Some(Command::Completions { shell }) => print(|out| {
            clap_complete::generate(shell, &mut Cli::command(), "fontblend", out);
            Ok(())
        }),
        Some(Command::Man) => print(|out| clap_mangen::Man::new(Cli::command()).render(out)),
    });
    match done {
        Ok(true) if !report::lost_output() => ExitCode::SUCCESS,
        Ok(_) => FAILED.into(),
        Err(error) => {
            report::complain(report::explained(&error));
            if matches!(error, Error::Option(_)) { WRONG_CALL } else { FAILED }.into()
        }
    }
}

fn print(render: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>) -> Result<bool> {
    let mut text = Vec::new();
    render(&mut text).map_err(|error| Error::Build(error.to_string()))?;
    report::say(String::from_utf8_lossy(&text).trim_end());
    Ok(true)
}

fn doctor() -> Result<bool> {
    let blender = Blender::new(Device::Auto)?;
    report::say(format_args!("fontblend {} would use {}.", env!("CARGO_PKG_VERSION"), blender.backend()));
    blender.attempts().iter().for_each(|attempt| report::say(format_args!("  {attempt}")));
    match blender.upgrade() {
        Some(command) => report::say(format_args!("For a faster engine, run: {command}")),
        None => report::say("No faster engine can be installed for this machine."),
    }
    Ok(true)
}
