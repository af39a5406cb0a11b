//! An endless comprehension is read long after it was made, perhaps under other params. So it keeps
//! the globals that it uses, as they were.

use std::collections::BTreeSet;

use super::{Evaluator, Value};
use crate::base::error::Result;
use crate::base::limits::with_stack;
use crate::language::program::{Comprehension, Expr, FunctionId, GlobalId, Node, Program};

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
    let mut found = Mentions::default();
    found.add(&mut comprehension.body.clone());
    for clause in &comprehension.clauses[1..] {
        clause.clone().for_each_expr(&mut |expr| found.add(expr));
    }
    while let Some(function) = found.unread.pop() {
        found.add(&mut program.functions[function.index()].clone());
    }
    found.globals.into_iter().collect()
}

#[derive(Default)]
struct Mentions {
    globals: BTreeSet<GlobalId>,
    functions: BTreeSet<FunctionId>,
    unread: Vec<FunctionId>,
}

impl Mentions {
    fn add(&mut self, expr: &mut Expr) {
        match expr.node {
            Node::Global(id) => _ = self.globals.insert(id),
            Node::Call(id, _) if self.functions.insert(id) => self.unread.push(id),
            _ => {}
        }
        with_stack(|| expr.for_each_child(&mut |child| self.add(child)));
    }
}
