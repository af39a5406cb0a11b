//! An endless comprehension is read long after it was made, perhaps under other params. So it keeps
//! the globals that it uses, as they were.

use std::collections::BTreeSet;

use super::{Evaluator, Value};
use crate::base::error::Result;
use crate::language::program::{Comprehension, GlobalId, Program, Symbol};

/// A global's value, or the error to raise if it is ever used.
pub(crate) type Captured = (GlobalId, Result<Value>);

impl<'a> Evaluator<'a> {
    #[inline]
    pub(super) fn global(&self, id: GlobalId) -> Result<&'a Value> {
        match self.captured.binary_search_by_key(&id, |(id, _)| *id) {
            Ok(index) => self.captured[index].1.as_ref().map_err(Clone::clone),
            Err(_) => self.world.global(id),
        }
    }

    pub(super) fn capture(&self, comprehension: &Comprehension) -> Result<Box<[Captured]>> {
        let find = || globals_of(comprehension, self.world.program());
        let capture = |&id| match self.global(id) {
            Err(error) if !error.is_invalid() => Err(error),
            value => Ok((id, value.cloned())),
        };
        comprehension.globals.get_or_init(find).iter().map(capture).collect()
    }
}

fn globals_of(comprehension: &Comprehension, program: &Program) -> Box<[GlobalId]> {
    let mut unread = vec![comprehension.body.clone()];
    for clause in &comprehension.clauses[1..] {
        clause.clone().for_each_expr(&mut |expr| unread.push(expr.clone()));
    }
    let (mut globals, mut functions) = (BTreeSet::new(), BTreeSet::new());
    while let Some(mut expr) = unread.pop() {
        expr.for_each_mention(&mut |symbol| match symbol {
            Symbol::Global(id) => _ = globals.insert(id),
            Symbol::Function(id) if functions.insert(id) => {
                unread.push(program.functions[id.index()].clone())
            }
            _ => {}
        });
    }
    globals.into_iter().collect()
}
