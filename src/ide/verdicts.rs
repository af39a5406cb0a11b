//! What a little play shows, beside `start` and each `expect`.

use std::ops::Range;

use serde::Serialize;

use super::{Document, Problem, Stretch};
use crate::base::error::{Error, ErrorKind};
use crate::base::limits::Limits;
use crate::report::verdict;
use crate::script::expectations;
use crate::solver::Solver;

/// How a question ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Finding {
    /// The position is solved, or the claim holds.
    Settled,
    /// The claim is false, or play met an error.
    Failed,
    /// It needs more time or memory than it was given.
    Unknown,
}

/// A few words to show after a part of the text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Remark {
    /// The position or the claim.
    pub range: Stretch,
    /// How its question ended.
    pub finding: Finding,
    /// Such as "the first player wins (value 3)".
    pub text: String,
    /// Why it failed, to be marked like the document's other problems.
    pub problem: Option<Problem>,
}

impl Document {
    /// Solves `start` and tests each `expect`, one at a time. Each gets the whole timeout of
    /// `limits`, and their cancel flag ends the series. A constant with an error ends it too.
    pub fn remarks(&self, limits: Limits) -> impl Iterator<Item = Remark> {
        self.game.iter().flat_map(move |game| {
            let mut solver = Solver::new(game, limits.clone());
            let faulty = solver.check().err().filter(Error::is_invalid);
            let (start, claims) = match faulty {
                Some(_) => (None, &[][..]),
                None => (self.names.start.clone(), &game.program.claims[..]),
            };
            let faulty = faulty.and_then(|error| {
                let place = error.diagnostics()[0].place.as_ref();
                self.remark(&place.map_or(0..0, |span| span.bytes()), Err(error))
            });
            let questions = start.into_iter().map(|bytes| (bytes, None));
            let questions = questions.chain(claims.iter().map(|one| (one.span.bytes(), Some(one))));
            faulty.into_iter().chain(questions.map_while(move |(bytes, claim)| {
                solver.restart_timeout();
                let answer = match claim {
                    Some(claim) => expectations::test_claim(&mut solver.analysis, claim)
                        .and_then(|failure| failure.map_or(Ok("holds".to_owned()), Err)),
                    None => solve_start(&mut solver),
                };
                self.remark(&bytes, answer)
            }))
        })
    }

    fn remark(&self, bytes: &Range<usize>, answer: Result<String, Error>) -> Option<Remark> {
        let range = self.lines.stretch(bytes);
        let (finding, text, problem) = match answer {
            Ok(text) => (Finding::Settled, text, None),
            Err(error) => match error.kind() {
                ErrorKind::Interrupted => return None,
                ErrorKind::Limit => {
                    (Finding::Unknown, "too large for a quick look".to_owned(), None)
                }
                ErrorKind::Invalid => {
                    let diagnostic = &error.diagnostics()[0];
                    let mut problem = Problem::new(diagnostic, &self.lines);
                    problem.range = diagnostic.place.as_ref().map_or(range, |_| problem.range);
                    (Finding::Failed, diagnostic.message().to_owned(), Some(problem))
                }
            },
        };
        Some(Remark { range, finding, text, problem })
    }
}

fn solve_start(solver: &mut Solver) -> Result<String, Error> {
    let position = solver.start()?.expect("the file has a start");
    Ok(verdict(&solver.solve(&position)?))
}
