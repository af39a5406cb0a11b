//! Why a command did not finish, and the exit code for each reason.

use std::io;

use grundy::{ErrorKind, Remedy};

pub type Result<T = (), E = Failure> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Done = 0,
    TestFailed = 1,
    Invalid = 2,
    Limit = 3,
    Interrupted = 130,
}

#[derive(Debug)]
pub enum Failure {
    Library(grundy::Error),
    Refusal {
        exit: Exit,
        message: String,
        help: Vec<String>,
    },
    /// Writing to standard output failed.
    Output(io::Error),
    /// All that there is to say has been said.
    Reported(Exit),
}

impl Failure {
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::Refusal { exit: Exit::Invalid, message: message.into(), help: Vec::new() }
    }

    pub fn limit(message: impl Into<String>) -> Self {
        Self::Refusal { exit: Exit::Limit, message: message.into(), help: Vec::new() }
    }

    #[must_use]
    pub fn help(mut self, advice: impl Into<String>) -> Self {
        if let Self::Refusal { help, .. } = &mut self {
            help.push(advice.into());
        }
        self
    }

    pub fn exit(&self) -> Exit {
        match self {
            Self::Library(error) => match error.kind() {
                ErrorKind::Limit => Exit::Limit,
                ErrorKind::Interrupted => Exit::Interrupted,
                _ => Exit::Invalid,
            },
            Self::Refusal { exit, .. } | Self::Reported(exit) => *exit,
            Self::Output(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Exit::Done,
            Self::Output(_) => Exit::Invalid,
        }
    }
}

/// A remedy in terms of this command's flags.
pub fn advice(remedy: Remedy) -> String {
    String::from(match remedy {
        Remedy::MoreTime => "allow more time with `--timeout`, or ask about a smaller position",
        Remedy::MoreMemory => "allow more with `--max-memory`, or ask about a smaller position",
        Remedy::Conjecture => {
            "`grundy pattern` looks for a formula, and `--trust-pattern` answers from one"
        }
        Remedy::OutcomeOnly => "ask about the outcomes instead, with `--of outcome`",
        Remedy::Encoding => "save the file as UTF-8, or name its encoding with `--encoding NAME`",
        Remedy::SetParam => "to vary the param, use `-p`, `--vary` or a `for` statement in `judge`",
        Remedy::EmptyParam => "for an empty list, write `-p 'NAME=[]'`",
        Remedy::ParamFile => {
            "keep large data in a file of its own, and pass it with `-p NAME=@FILE`"
        }
        Remedy::NoCheckpoint => "leave out `--checkpoint`",
        Remedy::OtherCheckpoint => {
            "give `--checkpoint` another file, or remove this one to start afresh"
        }
        Remedy::Csv => "try `--format csv`",
        Remedy::CsvOrOutcomes => "try `--format csv`, or `--of outcome`",
        Remedy::DrawGraph => "`grundy graph` draws the positions that can follow from one",
        Remedy::FixCoordinates => "give one number for each of the others, as in `0..40 0..40 3`",
        Remedy::LessDepth => "start from a smaller position, or show fewer moves with `--depth`",
        Remedy::PlotOrTable => "`grundy plot` and `grundy table` show the values of many positions",
        Remedy::Dot => {
            "without `-o`, up to 20000 positions and 200000 moves are printed as DOT, for Graphviz"
        }
        Remedy::OutcomeFormula => "there is one for who wins: add `--of outcome`",
        Remedy::LookAtValues => {
            "`table` and `plot` show the values, and `period` looks much further"
        }
        Remedy::SeeOutcomeFormula => "as `--of outcome` gives",
        Remedy::ShowMethods => "`--verbose` names it",
        Remedy::GivePosition => "Give `grundy solve` a position",
        Remedy::SearchTo(heap) => return format!("`--max {heap}` will prove it"),
        other => return other.advice(),
    })
}

impl From<grundy::Error> for Failure {
    fn from(error: grundy::Error) -> Self {
        if !error.is_refusal() {
            return Self::Library(error);
        }
        let (refusal, is_limit) = (&error.diagnostics()[0], error.kind() == ErrorKind::Limit);
        let failure = if is_limit { Self::limit } else { Self::invalid }(refusal.message());
        refusal.remedies().iter().fold(failure, |failure, &remedy| failure.help(advice(remedy)))
    }
}

impl From<io::Error> for Failure {
    fn from(cause: io::Error) -> Self {
        Self::Output(cause)
    }
}

impl From<serde_json::Error> for Failure {
    fn from(cause: serde_json::Error) -> Self {
        Self::Output(cause.into())
    }
}
