//! `take ITEMS then clear ITEMS` as a general move, and back.

use super::{Binder, Builtin, Clause, Expr, Node, Rule, Slot, StateExpr, Target};

/// The parts of a `take` rule.
pub(crate) struct Take<'a> {
    /// The set, board or graph that it takes from.
    pub coordinate: Slot,
    /// As they were written.
    pub clauses: &'a [Clause],
    pub needs: &'a Expr,
    /// The variable that holds its value.
    pub taken: Slot,
    /// It is computed only if all that is needed is present.
    pub clears: Option<&'a Expr>,
}

/// The last clauses of a `take`, and the new value of its coordinate. `taken` is a fresh variable.
pub(crate) fn lowered(
    coordinate: Slot,
    taken: Binder,
    needs: Expr,
    clears: Option<Expr>,
) -> ([Clause; 2], Expr) {
    let at = |node| Expr { node, span: needs.span.clone() };
    let both = [coordinate, taken.slot].map(|slot| at(Node::Local(slot)));
    let test = at(Node::Builtin(Builtin::CanTake, both.to_vec()));
    let left = at(Node::Builtin(Builtin::AfterTaking, both.into_iter().chain(clears).collect()));
    ([Clause::Where { variable: taken, value: needs }, Clause::If(test)], left)
}

impl Rule {
    /// Its parts, if it was written as a `take`.
    pub fn as_take(&self) -> Option<Take<'_>> {
        let [clauses @ .., Clause::Where { value: needs, variable }, Clause::If(_)] =
            &self.clauses[..]
        else {
            return None;
        };
        let Target::State { state: StateExpr::Fields(fields), .. } = &self.target else {
            return None;
        };
        fields.iter().enumerate().find_map(|(coordinate, field)| match &field.node {
            Node::Builtin(Builtin::AfterTaking, arguments) => Some(Take {
                coordinate,
                clauses,
                needs,
                taken: variable.slot,
                clears: arguments.get(2),
            }),
            _ => None,
        })
    }
}
