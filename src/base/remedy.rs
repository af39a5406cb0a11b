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
    /// Writing a table as CSV.
    Csv,
    /// Writing a table as CSV, or asking only who wins.
    CsvOrOutcomes,
    /// Drawing a game graph in place of a plot.
    DrawGraph,
    /// Letting fewer coordinates vary.
    FixCoordinates,
    /// Drawing fewer moves of a game graph.
    LessDepth,
    /// A plot or a table in place of a game graph.
    PlotOrTable,
    /// Handing a game graph to Graphviz.
    Dot,
    /// Taking the formula for who wins, where the values have none.
    OutcomeFormula,
    /// Looking at values that have no formula.
    LookAtValues,
    /// In a report, after "There is one for who wins,".
    SeeOutcomeFormula,
    /// In a report, a sentence on where a theorem is named.
    ShowMethods,
    /// In a report, a sentence that asks for a position.
    GivePosition,
    /// In a report, after "If it lasts,": searching up to this heap will prove a period.
    SearchTo(i64),
}

impl Remedy {
    /// The advice in words that suit any front end.
    pub fn advice(self) -> String {
        String::from(match self {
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
            Self::Csv => "write it as CSV",
            Self::CsvOrOutcomes => "write it as CSV, or ask about the outcomes",
            Self::DrawGraph => "a game graph shows the positions that can follow from one",
            Self::FixCoordinates => "give one number for each of the others",
            Self::LessDepth => "start from a smaller position, or show fewer moves",
            Self::PlotOrTable => "a plot or a table shows the values of many positions",
            Self::Dot => "a larger graph can be written as DOT, for Graphviz",
            Self::OutcomeFormula => "there is one for who wins",
            Self::LookAtValues => {
                "a table or a plot shows the values, and a search for a period looks much further"
            }
            Self::SeeOutcomeFormula => "which is this",
            Self::ShowMethods => "The list of methods names it",
            Self::GivePosition => "Ask about a position",
            Self::SearchTo(heap) => return format!("a search up to heap {heap} will prove it"),
        })
    }
}
