//! What a user could change to get an answer. The library names it, and a front end says how.

/// Advice that concerns how the solver is run, and so is worded differently by each front end.
/// See [`Diagnostic::worded`](super::diagnostic::Diagnostic::worded).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remedy {
    /// A longer timeout.
    MoreTime,
    /// A higher limit on memory.
    MoreMemory,
    /// Answering from a formula that is not proved.
    Conjecture,
    /// Asking who wins, and not for the value.
    OutcomeOnly,
    /// Naming the encoding of a text.
    Encoding,
    /// Setting a param from outside the rules.
    SetParam,
    /// Setting a param to the empty list.
    EmptyParam,
    /// Reading a param from a file.
    ParamFile,
    /// Keeping no checkpoint.
    NoCheckpoint,
    /// Keeping the checkpoint in another file.
    OtherCheckpoint,
}

impl Remedy {
    /// The advice in words that suit any front end.
    pub fn advice(self) -> &'static str {
        match self {
            Self::MoreTime => "allow more time, or ask about a smaller position",
            Self::MoreMemory => "allow more memory, or ask about a smaller position",
            Self::Conjecture => "look for a formula, and allow answers that rest on it",
            Self::OutcomeOnly => "ask about the outcomes instead",
            Self::Encoding => "save the file as UTF-8, or name its encoding",
            Self::SetParam => "to vary the param, set it from outside or with `for` in `judge`",
            Self::EmptyParam => "for an empty list, set the param to `[]`",
            Self::ParamFile => "keep large data in a file of its own, and read it into a param",
            Self::NoCheckpoint => "do without a checkpoint",
            Self::OtherCheckpoint => "use another file, or remove this one to start afresh",
        }
    }
}
