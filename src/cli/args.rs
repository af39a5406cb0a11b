//! The arguments that commands share.

use std::num::NonZeroUsize;
use std::time::Duration;

use clap::{Args, ColorChoice, Parser};
use grundy::{Encoding, Measure};

use crate::commands::Command;
use crate::numbers;

/// Solve impartial games from a few lines of rules.
#[derive(Parser)]
#[command(name = "grundy", version, max_term_width = 100, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub shared: Shared,
}

const EXAMPLES: &str = "Examples:
  grundy run kayles
  grundy solve nim 3 4 5
  grundy table 'take-from-set {1, 3, 4}' 0..20";

#[derive(Args)]
#[command(next_help_heading = "Shared options")]
pub struct Shared {
    /// Print JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// How rules, param files and input without a byte-order mark are read, such as gbk
    #[arg(long, global = true, value_name = "NAME", default_value = "utf-8", value_parser = encoding)]
    pub encoding: Encoding,
    /// The memory budget, such as 500M or 8G [default: 4G, or half the machine's]
    #[arg(long, global = true, value_name = "SIZE", value_parser = numbers::size)]
    pub max_memory: Option<u64>,
    /// Give up after this long, with exit code 3
    #[arg(long, global = true, value_name = "SECONDS", value_parser = numbers::seconds)]
    pub timeout: Option<Duration>,
    /// The most threads to use [default: one per core]
    #[arg(long, global = true, value_name = "N", value_parser = numbers::positive)]
    pub threads: Option<NonZeroUsize>,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub color: ColorChoice,
    /// Show no warnings and no progress
    #[arg(short, long, global = true)]
    pub quiet: bool,
    /// Say which engine ran, and why
    #[arg(short, long, global = true)]
    pub verbose: bool,
}

fn encoding(label: &str) -> Result<Encoding, String> {
    label.parse().map_err(|error: grundy::Error| error.diagnostics()[0].message().to_owned())
}

/// A game, and how to set it up.
#[derive(Args)]
pub struct GameArgs {
    /// A .game file, a built-in name, a code such as 0.77, or rule text
    #[arg(value_name = "GAME")]
    pub source: String,
    #[command(flatten)]
    pub setup: Setup,
}

#[derive(Args, Clone)]
pub struct Setup {
    /// Set a param to an expression, or with NAME=@FILE to a file's integers
    #[arg(short, long = "param", value_name = "NAME=EXPR")]
    pub params: Vec<String>,
    /// Use another game of the file than its main one
    #[arg(long, value_name = "NAME")]
    pub game: Option<String>,
    /// The player who cannot move wins
    #[arg(long)]
    pub misere: bool,
    /// How to compute
    #[arg(long, default_value = "auto")]
    pub engine: Engine,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Engine {
    /// The fastest method that suits the rules
    Auto,
    /// The definition alone, with no shortcut
    Reference,
}

#[derive(Args)]
pub struct PositionArgs {
    /// Such as `3 4 5`, `(3, 5)`, `kayles(7) and nim(3)`, `5x7`, `0-1,1-2` or `@FILE` [default: the file's start]
    #[arg(value_name = "POSITION", allow_negative_numbers = true)]
    pub words: Vec<String>,
}

#[derive(Args)]
pub struct RangeArgs {
    /// LO..HI (both included) or one number, for each coordinate [default: a screenful]
    #[arg(value_name = "RANGE", allow_negative_numbers = true)]
    pub written: Vec<String>,
}

/// `--of`, for the searches for a period or a formula.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Of {
    /// The Sprague-Grundy values
    Sg,
    /// Who wins
    Outcome,
}

impl Of {
    pub fn measure(self) -> Measure {
        match self {
            Self::Sg => Measure::Value,
            Self::Outcome => Measure::Outcome,
        }
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Language {
    /// Python 3.8 or later
    #[value(alias = "py")]
    Python,
    /// C++17
    #[value(alias = "c++")]
    Cpp,
}

impl From<Language> for grundy::Language {
    fn from(language: Language) -> Self {
        match language {
            Language::Python => Self::Python,
            Language::Cpp => Self::Cpp,
        }
    }
}

/// `--trust-pattern`
#[derive(Args)]
pub struct TrustArgs {
    /// Answer positions that are too large to compute from a formula that is not proved
    #[arg(long)]
    pub trust_pattern: bool,
}

impl TrustArgs {
    pub fn apply(&self, solver: &mut grundy::Solver) {
        if self.trust_pattern {
            solver.trust_patterns();
        }
    }
}

/// `--format`, for the commands that print either text or JSON.
#[derive(Args)]
pub struct FormatArgs {
    /// The form of the output
    #[arg(long, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

impl FormatArgs {
    pub fn is_json(&self, shared: &Shared) -> bool {
        shared.json || self.format == Format::Json
    }
}

/// Refuses a flag whose dashes a web page or a Chinese keyboard has changed.
pub fn refuse_typeset_dashes() {
    for arg in std::env::args_os().map(|arg| arg.to_string_lossy().into_owned()) {
        let name = arg.trim_start_matches(['—', '–', '−', '－']);
        if name.len() < arg.len() && name.starts_with(|c: char| c.is_ascii_alphabetic()) {
            let dashes = if name.len() == 1 { "-" } else { "--" };
            let message = format!("`{arg}` starts with a typeset dash: write `{dashes}{name}`\n");
            clap::Error::raw(clap::error::ErrorKind::InvalidValue, message).exit();
        }
    }
}

/// Refuses what a shell makes of `-p S={1,3}` without quotes: `-p S=1 S=3`.
pub fn refuse_expanded_braces() {
    let args: Vec<_> = std::env::args_os().map(|arg| arg.to_string_lossy().into_owned()).collect();
    for [flag, first, second] in args.windows(3).filter_map(|three| three.first_chunk()) {
        if let ("-p" | "--param", Some((name, _))) = (flag.as_str(), first.split_once('='))
            && second.starts_with(&format!("{name}="))
        {
            let message =
                format!("the shell has expanded the braces: put quotes around `{name}={{...}}`\n");
            clap::Error::raw(clap::error::ErrorKind::InvalidValue, message).exit();
        }
    }
}
