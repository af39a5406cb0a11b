//! Computes what a file defines outside its rules, to find errors that need no play.

use crate::base::error::{Error, Result};
use crate::exact::analysis::Analysis;
use crate::language::program::{GlobalId, Symbol};

pub(crate) fn check(analysis: &Analysis) -> Result<()> {
    let program = analysis.world.program();
    let unsettled: foldhash::HashSet<Symbol> =
        match program.judge.as_ref().or(program.generator.as_ref()) {
            Some(_) => program
                .affected_by_any(program.symbols.params().map(|(id, _)| id))
                .into_iter()
                .collect(),
            None => analysis.start().map(|_| foldhash::HashSet::default())?,
        };
    let mut constants = (0..program.symbols.globals.len())
        .map(GlobalId::new)
        .filter(|&id| !unsettled.contains(&Symbol::Global(id)));
    constants
        .try_for_each(|id| analysis.world.global(id).map(drop).map_err(Error::showing_variables))
}
