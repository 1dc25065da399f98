//! Times whole processes side by side, then the library and the studio's slider:
//!
//! ```text
//! cargo build --release && cargo run --release --example benchmark -- [--peer COMMAND]... A1 B1 A2 B2...
//! ```
//!
//! A peer is called as `COMMAND A B --lambda 0.5 -o OUT.ttf`. Each figure is the mean over the
//! pairs of the median of the rounds, and the commands take turns so that all meet the same load.
//! A pair on which any command fails is named and left out. `--slider` times only the slider.

use std::error::Error;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use clap::Parser;
use fontblend::{Blender, Device, Font, Format, Options, Pair};
use serde_json::{Value, json};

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

const SLIDER_TEXTS: [(&str, &str); 2] = [
    ("a line", "Hamburgefonstiv & Quick Wax 123"),
    ("a paragraph", "Hamburgefonstiv: A quick brown fox jumps over the lazy dog, 1234567890. Quiet."),
];

#[derive(Parser)]
struct Args {
    /// Another blender's command; may be repeated
    #[arg(long)]
    peer: Vec<String>,
    #[arg(long, default_value = "3")]
    rounds: std::num::NonZeroUsize,
    /// Time only the studio's slider
    #[arg(long)]
    slider: bool,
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

/// The seconds from asking a running studio for `text` until its font has arrived, at each step of a drag from
/// one parent to the other.
fn drag(address: &str, text: &str) -> Result<Vec<f64>, Box<dyn Error>> {
    let ask = |route: &str, body: Value| -> Result<Value, Box<dyn Error>> {
        let response = minreq::post(format!("{address}{route}")).with_body(body.to_string()).send()?;
        if response.status_code == 200 {
            Ok(serde_json::from_slice(response.as_bytes())?)
        } else {
            Err(response.as_str()?.into())
        }
    };
    let parents = ask("start", Value::Null)?["parents"].take();
    let order = |share: f64| json!({ "design": { "parents": parents, "lambda": share }, "text": text });
    // As the page does when it opens.
    ask("preview", order(0.5))?;
    ask("whole", order(0.5))?;
    let step = |step: u8| {
        let start = Instant::now();
        ask("preview", order(f64::from(step) / 50.0)).map(|_| start.elapsed().as_secs_f64())
    };
    (1..50).map(step).collect()
}

fn time_slider(program: &str, pairs: &[[String; 2]]) -> Result<(), Box<dyn Error>> {
    let mut times = SLIDER_TEXTS.map(|_| Vec::new());
    for pair in pairs {
        let mut command = Command::new(program);
        let mut studio =
            command.args(["studio", "--no-open", "--port", "0"]).args(pair).stdout(Stdio::piped()).spawn()?;
        let printed = studio.stdout.take().and_then(|out| BufReader::new(out).lines().next()?.ok());
        let drags = printed.map(|address| SLIDER_TEXTS.map(|(_, text)| drag(&address, text)));
        studio.kill()?;
        studio.wait()?;
        for (all, drag) in times.iter_mut().zip(drags.ok_or("the studio did not start")?) {
            all.extend(drag?);
        }
    }
    for ((name, _), mut times) in SLIDER_TEXTS.into_iter().zip(times) {
        times.sort_by(f64::total_cmp);
        let (median, slowest) = (times[times.len() / 2], times[times.len() - 1]);
        println!("{median:7.3} s  a step of the studio's slider for {name}; the slowest took {slowest:.3} s");
    }
    Ok(())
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
    if args.slider {
        return time_slider(&program, pairs);
    }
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
    let batch = seconds(&[program.clone(), "batch".into(), "list.csv".into()], folder.path())?;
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
    time_slider(&program, pairs)
}
