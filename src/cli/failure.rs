//! Why a command did not finish, and the exit code for each reason.

use std::io;

use grundy::ErrorKind;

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

impl From<grundy::Error> for Failure {
    fn from(error: grundy::Error) -> Self {
        Self::Library(error)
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
