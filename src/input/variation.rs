//! Runs through every way to give some params values from sets, as `--vary` asks.

use std::fmt;
use std::sync::Arc;

use crate::base::error::{Error, Result};
use crate::base::text::Source;
use crate::exact::analysis::Analysis;
use crate::language::eval::{List, Value};
use crate::language::program::GlobalId;
use crate::language::syntax::{ast, parse_variation};

/// A value for each varied param. It displays as `k = 2, S = [1, 2]`.
#[derive(Clone, Debug)]
pub struct Assignment {
    /// In the order of the variations.
    pub(crate) values: Vec<(Arc<str>, Value)>,
}

impl Assignment {
    /// Each param's name, and its value as the language writes it. Sets are written as lists,
    /// and a thousand or more consecutive integers as a range.
    pub fn params(&self) -> impl Iterator<Item = (&str, String)> {
        self.values.iter().map(|(name, value)| (&**name, value.to_string()))
    }
}

impl fmt::Display for Assignment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let params = self.values.iter().map(|(name, value)| format!("{name} = {}", value.brief()));
        f.write_str(&params.collect::<Vec<_>>().join(", "))
    }
}

/// The iterator of [`assignments`](crate::Solver::assignments). It ends after an error.
pub struct Assignments {
    /// Holds the params as they are chosen, for later sets to use.
    scratch: Analysis,
    variations: Vec<Variation>,
    /// For each of the first variations, its set and how many members have been chosen.
    chosen: Vec<(List, usize)>,
    is_started: bool,
}

struct Variation {
    name: Arc<str>,
    param: GlobalId,
    set: ast::Expr,
}

impl Analysis {
    pub fn assignments(&self, variations: &[&str]) -> Result<Assignments> {
        let mut parsed: Vec<Variation> = Vec::new();
        for text in variations {
            let (name, set) = parse_variation(&Source::new("<vary>", text), self.world.budget())?;
            let param = self.param(&name.text).map_err(|error| error.at(&name.span))?;
            if parsed.iter().any(|earlier| earlier.param == param) {
                return Err(
                    Error::invalid(format!("`{}` is varied twice", name.text)).at(&name.span)
                );
            }
            parsed.push(Variation { name: name.text, param, set });
        }
        Ok(Assignments {
            scratch: self.fork(),
            variations: parsed,
            chosen: Vec::new(),
            is_started: false,
        })
    }

    pub fn apply(&mut self, assignment: &Assignment) -> Result<()> {
        for (name, value) in &assignment.values {
            self.assign(self.param(name)?, value.clone());
        }
        Ok(())
    }
}

impl Assignments {
    fn advance(&mut self) -> Result<Option<Assignment>> {
        let is_first = !std::mem::replace(&mut self.is_started, true);
        if !is_first && !self.choose_next()? {
            return Ok(None);
        }
        while let Some(Variation { set, .. }) = self.variations.get(self.chosen.len()) {
            let members = self.scratch.value_of(set)?.list(&set.span)?;
            self.chosen.push((members, 0));
            if !self.choose_next()? {
                return Ok(None);
            }
        }
        let values = (self.variations.iter().zip(&self.chosen))
            .map(|(variation, (set, count))| (Arc::clone(&variation.name), set.at(count - 1)));
        Ok(Some(Assignment { values: values.collect() }))
    }

    /// Moves on in the last set that has a member left, if there is one.
    fn choose_next(&mut self) -> Result<bool> {
        self.scratch.world.budget().tick(1)?;
        while let Some((set, count)) = self.chosen.pop() {
            if count < set.len() {
                let Variation { param, set: written, .. } = &self.variations[self.chosen.len()];
                let value = set.at(count).finite(&written.span)?;
                self.scratch.assign_checked(*param, value, &written.span)?;
                self.chosen.push((set, count + 1));
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl Iterator for Assignments {
    type Item = Result<Assignment>;

    fn next(&mut self) -> Option<Self::Item> {
        self.advance().inspect_err(|_| self.chosen.clear()).transpose()
    }
}

impl fmt::Debug for Assignments {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Assignments").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::solver;

    fn listed(variations: &[&str]) -> Result<Vec<String>, String> {
        let solver = solver("param k = 1\nparam S = {1}\ntake-from-set S union {k}");
        let all = solver.assignments(variations).and_then(Iterator::collect::<Result<Vec<_>, _>>);
        all.map(|all| all.iter().map(ToString::to_string).collect())
            .map_err(|error| error.diagnostics()[0].message().to_owned())
    }

    #[test]
    fn a_later_set_may_use_an_earlier_name_and_may_be_empty() {
        assert_eq!(
            listed(&["k in [2, 1, 3]", "S in subsets(1..k, 2)"]).unwrap(),
            ["k = 2, S = [1, 2]", "k = 3, S = [1, 2]", "k = 3, S = [1, 3]", "k = 3, S = [2, 3]"]
        );
    }

    #[test]
    fn a_param_is_varied_once() {
        assert_eq!(listed(&["k in 1..2", "k in 1..3"]).unwrap_err(), "`k` is varied twice");
    }
}
