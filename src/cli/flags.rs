//! A flag for each of the library's options, made from its description of them.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, ValueHint};
use fontblend::{Kind, Options, Role, Setting, Settings, Value};

pub const EXPERT: &str = "Expert options";

/// The options that were given, as they were typed.
#[derive(Clone, Default)]
pub struct Flags(pub Settings);

/// `--method` is declared beside `--lambda`, since it may be repeated to make several fonts.
fn settings() -> impl Iterator<Item = &'static Setting> {
    Setting::all().iter().filter(|setting| setting.key != "method")
}

fn possible(kind: Kind) -> PossibleValuesParser {
    let choices = if let Kind::Choice(choices) = kind { choices } else { &[] };
    PossibleValuesParser::new(choices.iter().map(|(word, help)| PossibleValue::new(word).help(help)))
}

/// Parses one of the library's enums, and lists its words in the help and in completions.
pub fn choice<T: Value + Clone + Send + Sync + 'static>() -> impl TypedValueParser<Value = T> {
    possible(T::KIND).try_map(|word| T::read(&word))
}

fn flag(setting: &'static Setting) -> Arg {
    let default = setting.text(&Options::default());
    let help = if default.is_empty() { setting.help.into() } else { format!("{} [default: {default}]", setting.help) };
    let flag = Arg::new(&setting.key).long(&setting.key).help(help);
    let flag = if setting.role == Role::Expert { flag.help_heading(EXPERT) } else { flag };
    let checked = |text: &str| setting.check(text).map(|()| text.to_string());
    match setting.kind {
        Kind::Switch => flag.action(ArgAction::Set).num_args(0).default_missing_value("true"),
        Kind::Choice(_) => flag.value_name(setting.key.to_uppercase()).value_parser(possible(setting.kind)),
        Kind::Number => flag.value_name("N").value_parser(checked),
        Kind::Path => flag.value_name("PATH").value_hint(ValueHint::AnyPath),
        Kind::Text(name) => flag.value_name(name).value_parser(checked).allow_hyphen_values(name.starts_with("CHARS")),
    }
}

impl Args for Flags {
    fn augment_args(command: Command) -> Command {
        command.args(settings().map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Flags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = |setting: &Setting| Some((setting.key.clone(), matches.get_one::<String>(&setting.key)?.clone()));
        Ok(Self(settings().filter_map(given).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|given| self.0.extend(given.0))
    }
}

/// The arguments that give these flags their values.
pub fn words(settings: &Settings) -> impl Iterator<Item = String> {
    settings.iter().flat_map(|(key, text)| match Setting::named(key).map(|setting| setting.kind) {
        Some(Kind::Switch) => Vec::from_iter((bool::read(text) == Ok(true)).then(|| format!("--{key}"))),
        _ if text.starts_with('-') => vec![format!("--{key}={text}")],
        _ => vec![format!("--{key}"), text.clone()],
    })
}
