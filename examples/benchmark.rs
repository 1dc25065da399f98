//! Times whole processes side by side, then the library:
//!
//! ```text
//! cargo build --release && cargo run --release --example benchmark -- [--peer COMMAND]... A1 B1 A2 B2...
//! ```
//!
//! A peer is called as `COMMAND A B --lambda 0.5 -o OUT.ttf`. Each figure is the mean over the
//! pairs of the median of the rounds, and the commands take turns so that all meet the same load.
//! A pair on which any command fails is named and left out.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use clap::Parser;
use fontblend::{Blender, Device, Font, Format, Options, Pair};

/// The options of each timed run of fontblend.
const CASES: [&str; 12] = [
    "-o x.ttf",
    "-o x.ttf --device builtin",
    "-o x.ttf --method geometric",
    "-o x.ttf --method noise",
    "-o x.ttf --outlines traced",
    "-o x.otf",
    "-o x.woff2",
    "-o x.ufo",
    "-o x.ttf --variable",
    "-o {lambda}.ttf --sweep 7",
    "-o x.ttf --proof x.png",
    "-o x.ttf --proof x.html",
];

#[derive(Parser)]
struct Args {
    /// Another blender's command; may be repeated
    #[arg(long)]
    peer: Vec<String>,
    #[arg(long, default_value = "3")]
    rounds: std::num::NonZeroUsize,
    /// The fonts, two to a pair
    #[arg(required = true, num_args = 2..)]
    fonts: Vec<PathBuf>,
}

fn seconds(words: &[String], folder: &Path) -> Result<f64, Box<dyn Error>> {
    let start = Instant::now();
    let status = Command::new(&words[0])
        .args(&words[1..])
        .current_dir(folder)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .status()?;
    if status.success() { Ok(start.elapsed().as_secs_f64()) } else { Err(format!("{words:?} failed").into()) }
}

fn main() -> Result<(), Box<dyn Error>> {
    let args = Args::parse();
    let program = std::env::current_exe()?.with_file_name("../fontblend").display().to_string();
    let fonts = args
        .fonts
        .iter()
        .map(|font| Ok(font.canonicalize()?.display().to_string()))
        .collect::<std::io::Result<Vec<_>>>()?;
    let pairs = fonts.as_chunks::<2>().0;
    let folder = tempfile::tempdir()?;
    let split = |text: &str| shlex::split(text).unwrap_or_default();
    let own = CASES.map(|case| (format!("fontblend {case}"), vec![program.clone()], split(case)));
    let written = folder.path().join("peer.ttf").display().to_string();
    let peers = args
        .peer
        .iter()
        .map(|peer| (peer.clone(), split(peer), ["--lambda", "0.5", "-o", &written].map(String::from).into()));
    let commands: Vec<_> = own.into_iter().chain(peers).collect();
    let (mut sums, mut timed) = (vec![0.0; commands.len()], Vec::new());
    for pair in pairs {
        let round = |_| -> Result<Vec<f64>, Box<dyn Error>> {
            let time = |(_, before, after): &(_, Vec<_>, Vec<_>)| {
                seconds(&[before, &pair[..], after].concat(), tempfile::tempdir()?.path())
            };
            commands.iter().map(time).collect()
        };
        match (0..args.rounds.get()).map(round).collect::<Result<Vec<_>, _>>() {
            Ok(rounds) => {
                for (command, sum) in sums.iter_mut().enumerate() {
                    let mut times: Vec<f64> = rounds.iter().map(|round| round[command]).collect();
                    times.sort_by(f64::total_cmp);
                    *sum += times[times.len() / 2];
                }
                timed.push(pair.clone());
            }
            Err(error) => eprintln!("left out: {error}"),
        }
    }
    let pairs = Some(&timed[..]).filter(|timed| !timed.is_empty()).ok_or("no pair could be timed")?;
    commands.iter().zip(sums).for_each(|((name, ..), sum)| println!("{:7.3} s  {name}", sum / pairs.len() as f64));

    let mut list = csv::Writer::from_path(folder.path().join("list.csv"))?;
    [["a".into(), "b".into()]].iter().chain(pairs).try_for_each(|row: &[String; 2]| list.write_record(row))?;
    list.flush()?;
    let batch = seconds(&[program, "batch".into(), "list.csv".into()], folder.path())?;
    println!("{:7.3} s  fontblend batch, for each pair", batch / pairs.len() as f64);

    let (blender, start) = (Blender::new(Device::Auto)?, Instant::now());
    for [a, b] in pairs {
        Pair::new(&blender, &Font::open(a)?, &Font::open(b)?, Options::default())?.blend(0.5)?.encode(Format::Ttf)?;
    }
    println!(
        "{:7.3} s  the library with {}, for each pair",
        start.elapsed().as_secs_f64() / pairs.len() as f64,
        blender.backend()
    );
    Ok(())
}
