//! `fontblend studio`: a page on which to blend by eye, and the local server that draws for it.

mod answers;
mod archive;
mod bench;
mod design;
mod server;
mod shelf;

use std::path::PathBuf;

use clap::Args;
use fontblend::{Blender, Device, Result};

use super::flags::choice;
use super::report;
use answers::Studio;
use server::Server;

#[derive(Args)]
pub struct StudioArgs {
    /// The two parents to start with
    #[arg(num_args = 2, value_names = ["A", "B"], action = clap::ArgAction::Set)]
    fonts: Vec<PathBuf>,
    /// Only print the address, and open no browser
    #[arg(long)]
    no_open: bool,
    /// The port on 127.0.0.1, or 0 for any that is free [default: 7365 if it is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Where the models run
    #[arg(long, value_parser = choice::<Device>(), default_value_t)]
    device: Device,
}

pub fn run(args: &StudioArgs) -> Result<bool> {
    // Pairs borrow the blender and their fonts, and are kept from one request to the next until the process ends.
    let studio = Studio::new(Box::leak(Box::new(Blender::new(args.device)?)), &args.fonts)?;
    let server = Server::new(args.port)?;
    let address = server.address();
    report::say(&address);
    if !args.no_open
        && let Err(error) = opener::open_browser(&address)
    {
        report::complain(format_args!("no browser opened ({error}); open the address yourself"));
    }
    server.serve(&studio);
    Ok(true)
}
