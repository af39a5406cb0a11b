//! Runs a file's `expect` lines.

use std::sync::Arc;

use super::queries::Adviser;
use super::random::Random;
use crate::base::diagnostic::{Diagnostic, abridged};
use crate::base::error::{Error, Result};
use crate::base::limits::with_stack;
use crate::exact::analysis::Analysis;
use crate::language::eval::{BREAK, CONTINUE, Evaluator};
use crate::language::program::{Claim, Clause, Node};

/// What became of one `expect` line.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Expectation {
    /// Where it starts.
    pub line: usize,
    /// Why it failed, with the first counterexample; `None` if it holds.
    pub failure: Option<Diagnostic>,
}

pub(crate) fn test(analysis: &mut Analysis) -> Result<Vec<Expectation>> {
    let program = Arc::clone(analysis.world.program());
    let test = |claim: &Claim| {
        let failure = test_claim(analysis, claim)?.map(|error| error.diagnostics()[0].clone());
        Ok(Expectation { line: claim.span.line(), failure })
    };
    program.claims.iter().map(test).collect()
}

/// Why the claim is false, if it is.
pub(crate) fn test_claim(analysis: &mut Analysis, claim: &Claim) -> Result<Option<Error>> {
    let mut adviser = Adviser { answers: &mut *analysis.answers, random: &mut Random::default() };
    let mut evaluator = Evaluator::asking(&analysis.world, &mut adviser, Vec::new());
    with_stack(|| failure(&mut evaluator, claim))
        .map_err(|error| error.at(&claim.span).showing_variables())
}

fn failure(evaluator: &mut Evaluator, claim: &Claim) -> Result<Option<Error>> {
    let (mut has_case, mut failure) = (false, None);
    _ = evaluator.for_each_case(&claim.clauses, &mut |evaluator| {
        has_case = true;
        if evaluator.truth(&claim.condition)? {
            return CONTINUE;
        }
        failure = Some(counterexample(evaluator, claim));
        BREAK
    })?;
    let vacuous = || {
        Error::invalid("this claim tests nothing").at(&claim.span).note("its clauses yield no case")
    };
    Ok(if has_case { failure } else { Some(vacuous()) })
}

/// Describes the case that the evaluator's variables are set to.
fn counterexample(evaluator: &mut Evaluator, claim: &Claim) -> Error {
    let shown = claim.clauses.iter().flat_map(Clause::variables).filter_map(|variable| {
        evaluator
            .variable(variable.slot)
            .map(|value| format!("{} = {}", variable.name, value.brief()))
    });
    let case = shown.collect::<Vec<_>>().join(", ");
    let message = if case.is_empty() {
        "this claim is false".to_owned()
    } else {
        format!("this claim is false for {case}")
    };
    let mut culprit = &claim.condition;
    while let Node::And(left, right) = &culprit.node {
        culprit = if evaluator.truth(left).unwrap_or(false) { right } else { left };
    }
    let mut error = Error::invalid(message).at(&culprit.span);
    if let Node::Compare(first, rest) = &culprit.node {
        for side in std::iter::once(&**first).chain(rest.iter().map(|(_, side)| side)) {
            let written = abridged(side.span.text());
            match evaluator.value(side).map(|value| value.brief()) {
                Ok(value) if value != written => {
                    error = error.note(format!("`{written}` is {value}"))
                }
                _ => {}
            }
        }
    }
    error
}
