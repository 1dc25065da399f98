//! The arguments, which are also the text of `--help` and of the man page.

use std::path::{Path, PathBuf};

use clap::{Args, Parser, Subcommand};
use fontblend::{
    Axes, Blender, Device, Font, Instance, Kind, Method, Options, Recipe, Result, Setting, Settings, Value, read_share,
    tidy_share,
};

use super::flags::{EXPERT, Flags, choice};
use super::list::Row;
use super::report;

const EXAMPLES: &str = "Examples:
  fontblend a.ttf b.otf --lambda 0.4 -o new.ttf
  fontblend a.ttf b.otf --sweep 7 -o 'out/{a}-{b}-{lambda}.ttf' --proof sweep.png
  fontblend a.ttf b.otf --variable -o both.woff2 --proof explore.html
  fontblend family Montserrat Lora --name Montora -o out
  fontblend recipe new.ttf > new.toml && fontblend make new.toml";

/// Blends two fonts into a new, installable one.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES, arg_required_else_help = true)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub blend: BlendArgs,
}

#[derive(Subcommand)]
pub enum Command {
    /// Blend by eye, in the browser
    Studio(super::studio::StudioArgs),
    /// Blend every pair in a CSV list, or in one or two folders
    Batch(Box<BatchArgs>),
    /// Blend two families, style by style, into a linked family with a stylesheet
    Family(Box<FamilyArgs>),
    /// Print the recipe of a blend, or of the styles of a family
    Recipe {
        /// Fonts that fontblend wrote
        #[arg(required = true)]
        fonts: Vec<PathBuf>,
    },
    /// Make the font or the family that a recipe describes; options take the place of the recipe's
    Make(Box<MakeArgs>),
    /// Say which engine would run the models, and how to get a faster one
    Doctor,
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    Man,
}

#[derive(Args)]
pub struct BlendArgs {
    /// The two parents: TTF, OTF, TTC, WOFF, WOFF2 or UFO
    #[arg(required = true, num_args = 2, value_names = ["A", "B"], action = clap::ArgAction::Set)]
    pub fonts: Vec<PathBuf>,
    #[command(flatten)]
    pub work: Work,
    /// The face to take from A if it is a collection, from 0
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    face_a: u32,
    /// The same for B
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    face_b: u32,
    /// The instance to take from A if it is variable, such as wght=700,wdth=80
    #[arg(long, value_name = "AXES", value_parser = Axes::read)]
    axes_a: Option<Axes>,
    /// The same for B
    #[arg(long, value_name = "AXES", value_parser = Axes::read)]
    axes_b: Option<Axes>,
}

impl BlendArgs {
    pub fn sources(&self) -> [Source; 2] {
        [(0, self.face_a, &self.axes_a), (1, self.face_b, &self.axes_b)].map(|(side, face, axes)| Source {
            path: self.fonts[side].clone(),
            instance: Instance { face, axes: axes.clone().unwrap_or_default() },
        })
    }
}

/// Where a parent is.
pub struct Source {
    pub path: PathBuf,
    pub instance: Instance,
}

impl Source {
    pub fn open(&self) -> Result<Font> {
        Font::open_instance(&self.path, &self.instance)
    }
}

/// What to make of one pair.
#[derive(Args, Clone)]
pub struct Work {
    /// Where to write a .ttf, .otf, .woff2, .ufo or .designspace; may be repeated, and may hold {a}, {b}, {lambda}, {method} and {name} [default: {name}.ttf]
    #[arg(short, long, value_name = "PATH")]
    pub output: Vec<PathBuf>,
    /// Also write a specimen (.png) or a page with a lambda slider (.html); may be repeated, and may hold {a} and {b}
    #[arg(long, value_name = "PATH")]
    pub proof: Vec<PathBuf>,
    #[command(flatten)]
    pub common: Common,
    /// Write the models' image of each glyph to this folder, as PNG
    #[arg(long, value_name = "DIR", help_heading = EXPERT)]
    pub drawings: Option<PathBuf>,
}

#[derive(Args)]
pub struct FamilyArgs {
    /// The two families: each a folder of fonts, a collection or a variable font
    #[arg(required = true, num_args = 2, value_names = ["A", "B"], action = clap::ArgAction::Set)]
    pub families: Vec<PathBuf>,
    /// The folder to write to, or a path such as web/{name}.woff2; may be repeated [default: a folder named after the family]
    #[arg(short, long, value_name = "PATH")]
    pub output: Vec<PathBuf>,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub struct MakeArgs {
    /// A TOML file, such as `fontblend recipe` prints
    pub recipe: PathBuf,
    /// A folder in which to look for the parents, besides the recipe's and the current one; may be repeated
    #[arg(long, value_name = "DIR")]
    pub fonts: Vec<PathBuf>,
    #[command(flatten)]
    pub work: Work,
}

#[derive(Args)]
pub struct BatchArgs {
    /// A CSV file with the columns a, b and optionally lambda and any other option; a folder, for all of its pairs; or two folders to cross
    #[arg(required = true, num_args = 1..=2)]
    pub sources: Vec<PathBuf>,
    /// The folder to write to, or a path with {a}, {b}, {lambda}, {method} and {name}; may be repeated
    #[arg(short, long, value_name = "PATH", default_value = "blends")]
    pub output: Vec<PathBuf>,
    /// Also write a page that shows every blend, the cleanest first
    #[arg(long, value_name = "PATH.html")]
    pub gallery: Option<PathBuf>,
    #[command(flatten)]
    pub common: Common,
}

/// What all ways of blending share.
#[derive(Args, Clone)]
pub struct Common {
    /// The share of the first font, as 0.4 or 40%, from -0.5 to 1.5; may be repeated [default: 0.5]
    #[arg(short, long, value_name = "SHARE", value_parser = read_share, allow_hyphen_values = true)]
    lambda: Vec<f64>,
    /// Make N even steps between the parents
    #[arg(long, value_name = "N", conflicts_with = "lambda", value_parser = clap::value_parser!(u16).range(1..1000))]
    sweep: Option<u16>,
    /// Make one variable font, whose BLND axis runs from B at 0 to A at 100
    #[arg(long, conflicts_with_all = ["lambda", "sweep"])]
    pub variable: bool,
    #[arg(short, long, value_parser = choice::<Method>())]
    #[arg(help = format!("How the letters are drawn; may be repeated [default: {}]", Method::default()))]
    method: Vec<Method>,
    #[command(flatten)]
    pub flags: Flags,
    /// The text of proofs and galleries
    #[arg(long, default_value = "Hamburgefonstiv & Quick Wax 123")]
    pub text: String,
    /// Replace files that fontblend did not write, or that were changed since
    #[arg(short, long)]
    pub force: bool,
    /// Print one line of JSON for each blend, in place of the summary
    #[arg(long)]
    pub json: bool,
    /// Print only errors
    #[arg(short, long)]
    pub quiet: bool,
    /// Where the models run
    #[arg(long, value_parser = choice::<Device>(), default_value_t, help_heading = EXPERT)]
    device: Device,
    /// Use the .onnx files in this folder in place of the embedded models
    #[arg(long, value_name = "DIR", help_heading = EXPERT)]
    pub models: Option<PathBuf>,
    /// What a recipe says that its font was made with.
    #[arg(skip)]
    made_with: Option<String>,
}

impl Common {
    /// Each λ to make, where `None` is the variable font.
    pub fn shares(&self) -> Vec<Option<f64>> {
        match self.sweep.map(f64::from) {
            _ if self.variable => vec![None],
            Some(steps) => (1..=steps as u16).map(|step| Some(tidy_share(f64::from(step) / (steps + 1.0)))).collect(),
            None if self.lambda.is_empty() => vec![Some(0.5)],
            None => self.lambda.iter().copied().map(Some).collect(),
        }
    }

    pub fn methods(&self) -> Vec<Method> {
        if self.method.is_empty() { vec![Method::default()] } else { self.method.clone() }
    }

    /// These arguments with a list's row in place of whichever it has a value for.
    pub fn with(&self, row: &Row) -> Self {
        let mut common = self.clone();
        if let Some(share) = row.share {
            (common.lambda, common.sweep) = (vec![share], None);
        }
        common.set(row.settings.clone());
        common
    }

    /// These arguments, with a recipe's values for whichever were not given.
    pub fn over(&self, recipe: &Recipe) -> Self {
        let mut common = Self { made_with: recipe.made_with.clone(), ..self.clone() };
        if self.lambda.is_empty() && self.sweep.is_none() && !self.variable {
            (common.lambda, common.variable) = (Vec::from_iter(recipe.share), recipe.share.is_none());
        }
        let is_given = |key: &str| self.flags.0.contains_key(key) || key == "method" && !self.method.is_empty();
        common.set(recipe.settings.clone().into_iter().filter(|(key, _)| !is_given(key)).collect());
        common
    }

    /// Takes settings as if they had been given as flags.
    pub fn set(&mut self, mut settings: Settings) {
        if let Some(method) = settings.remove("method") {
            self.method = Vec::from_iter(method.parse().ok());
        }
        self.flags.0.extend(settings);
    }

    /// The files that options name, which like parents are never written over.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        let paths = Setting::all().iter().filter(|setting| setting.kind == Kind::Path);
        paths.filter_map(|setting| self.flags.0.get(&setting.key)).map(Path::new)
    }

    /// The options that were given, for one of the methods.
    pub fn settings(&self, method: Method) -> Settings {
        let method = (method != Method::default()).then(|| ("method".into(), method.to_string()));
        self.flags.0.clone().into_iter().chain(method).collect()
    }

    pub fn options(&self, method: Method) -> Result<Options> {
        Options::from_settings(&self.settings(method))
    }

    /// Refuses options that no pair could be blended with.
    pub fn check(&self) -> Result<()> {
        self.methods().into_iter().try_for_each(|method| {
            let options = self.options(method)?;
            options.check().and_then(|()| if self.variable { options.check_variable() } else { Ok(()) })
        })
    }

    pub fn blender(&self) -> Result<Blender> {
        let needs_no_model =
            self.device != Device::Cuda && self.methods().iter().all(|method| *method == Method::Geometric);
        let device = if needs_no_model { Device::Builtin } else { self.device };
        let blender =
            self.models.as_ref().map_or_else(|| Blender::new(device), |folder| Blender::with_models(device, folder))?;
        if let Some(then) = &self.made_with
            && let now = blender.description(self.methods()[0])
            && *then != now
        {
            report::warn(self, format_args!("the recipe was made with {then}; this is {now}, so the bytes may differ"));
        }
        Ok(blender)
    }
}
