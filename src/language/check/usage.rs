//! Finds which params the rules use as rows or as edges, which settles how their files are read.

use std::sync::Arc;

use crate::base::limits::with_stack;
use crate::base::operator::{Comparison, Relation};
use crate::language::program::{
    Builtin, Clause, Expr, FunctionId, GlobalId, Item, Moves, Node, Program, Slot, Usage,
};

/// Each round follows a list back through one more constant or call.
const MOST_ROUNDS: usize = 8;

pub(super) fn record_usage(program: &mut Program) {
    if program.symbols.params().next().is_none() {
        return;
    }
    let mut walk = Walk::default();
    for _ in 0..MOST_ROUNDS {
        walk.round(program);
        if !std::mem::take(&mut walk.has_changed) {
            break;
        }
    }
    for (index, global) in program.symbols.globals.iter_mut().enumerate() {
        let is_so_named = global.name.to_lowercase().contains("edge");
        global.usage = match walk.of(Holder::Global(GlobalId::new(index))) {
            Usage::Rows if is_so_named => Usage::Edges,
            usage => usage,
        };
    }
}

/// Something that may hold a list.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    Global(GlobalId),
    Argument(FunctionId, Slot),
    Result(FunctionId),
}

/// A loop's variable, which is a whole element of the holder's list or a field of one.
struct Bound {
    slot: Slot,
    holder: Holder,
    is_field: bool,
    /// Whether the loop makes a list of edges.
    makes_edges: bool,
}

#[derive(Default)]
struct Walk {
    usage: foldhash::HashMap<Holder, Usage>,
    has_changed: bool,
    /// The function in hand, and how many arguments it has.
    function: Option<(FunctionId, usize)>,
    bound: Vec<Bound>,
}

impl Walk {
    fn of(&self, holder: Holder) -> Usage {
        self.usage.get(&holder).copied().unwrap_or_default()
    }

    fn raise(&mut self, holder: Holder, usage: Usage) {
        if usage > self.of(holder) {
            self.usage.insert(holder, usage);
            self.has_changed = true;
        }
    }

    fn round(&mut self, program: &mut Program) {
        for moves in &mut program.games {
            match moves {
                Moves::EdgesFrom(edges) => self.expr(edges, Usage::Pairs),
                Moves::Edges(_) => {}
                Moves::Rules(rules) => rules.rules.iter_mut().for_each(|rule| {
                    self.clauses(&mut rule.clauses, Usage::Any);
                    rule.target.for_each_expr(&mut |expr| self.expr(expr, Usage::Any));
                    self.bound.clear();
                }),
            }
        }
        if let Some(start) = &mut program.start {
            start.for_each_expr(&mut |expr| {
                expr.walk(&mut |part| {
                    if let Node::Builtin(Builtin::Undirected | Builtin::Directed, _) = part.node {
                        self.expr(&mut part.clone(), Usage::Any);
                    }
                })
            });
        }
        for (index, body) in program.functions.iter_mut().enumerate() {
            let id = FunctionId::new(index);
            self.function = Some((id, program.symbols.functions[index].arguments.len()));
            self.expr(body, self.of(Holder::Result(id)));
        }
        self.function = None;
        for (index, definition) in program.globals.iter_mut().enumerate().rev() {
            self.expr(definition, self.of(Holder::Global(GlobalId::new(index))));
        }
    }

    fn holder(&self, expr: &Expr) -> Option<Holder> {
        match (&expr.node, self.function) {
            (&Node::Global(id), _) => Some(Holder::Global(id)),
            (&Node::Call(id, _), _) => Some(Holder::Result(id)),
            (&Node::Local(slot), Some((id, arguments))) if slot < arguments => {
                Some(Holder::Argument(id, slot))
            }
            _ => None,
        }
    }

    fn clauses(&mut self, clauses: &mut [Clause], made: Usage) {
        let makes_edges = made >= Usage::Edges;
        for clause in clauses {
            let is_field = matches!(clause, Clause::Unpack { .. });
            if let Clause::For { source, .. } | Clause::Unpack { source, .. } = &*clause
                && let Some(holder) = self.holder(source)
            {
                let slots = clause.variables().iter().map(|variable| variable.slot);
                self.bound.extend(slots.map(|slot| Bound { slot, holder, is_field, makes_edges }));
            }
            let usage = if is_field { rows(makes_edges) } else { Usage::Any };
            clause.for_each_expr(&mut |expr| self.expr(expr, usage));
        }
    }

    fn variable(&self, expr: &Expr) -> Option<&Bound> {
        let Node::Local(slot) = expr.node else { return None };
        self.bound.iter().find(|bound| bound.slot == slot)
    }

    /// The list of whose row `expr` is a field or, on the right of `in`, holds the fields.
    fn field(&self, expr: &Expr, is_right_of_in: bool) -> Option<Holder> {
        let bound = match &expr.node {
            Node::Index(row, _) => self.variable(row).filter(|bound| !bound.is_field),
            Node::List(items) | Node::Set(items) => match items.first() {
                Some(Item::One(first)) => return self.field(first, false),
                _ => None,
            },
            _ => self.variable(expr).filter(|bound| bound.is_field != is_right_of_in),
        };
        bound.map(|bound| bound.holder)
    }

    /// Walks an expression whose value has this usage.
    fn expr(&mut self, expr: &mut Expr, usage: Usage) {
        self.holder(expr).into_iter().for_each(|holder| self.raise(holder, usage));
        let mut inner = Usage::Any;
        match &mut expr.node {
            Node::Arith(..) | Node::SetOp(..) | Node::Choice { .. } => inner = usage,
            // A slice may be meant to drop a row of counts.
            Node::Slice { .. } => inner = usage.min(Usage::Rows),
            Node::Builtin(Builtin::Sorted | Builtin::Reversed, _) => inner = usage,
            Node::Builtin(Builtin::Undirected | Builtin::Directed, arguments) => {
                for (argument, usage) in arguments.iter_mut().zip([Usage::Pairs, Usage::Any]) {
                    with_stack(|| self.expr(argument, usage));
                }
                return;
            }
            Node::Call(id, arguments) => {
                for (slot, argument) in arguments.iter_mut().enumerate() {
                    with_stack(|| self.expr(argument, self.of(Holder::Argument(*id, slot))));
                }
                return;
            }
            Node::ListOf(comprehension) | Node::SetOf(comprehension) => {
                let (comprehension, outer) = (Arc::make_mut(comprehension), self.bound.len());
                self.clauses(&mut comprehension.clauses, usage);
                // In `[e for e in rows if ...]`, the rows are passed on as they are.
                let passed = self.variable(&comprehension.body).filter(|bound| !bound.is_field);
                if let Some(&Bound { holder, .. }) = passed {
                    self.raise(holder, usage.min(Usage::Edges));
                }
                with_stack(|| self.expr(&mut comprehension.body, Usage::Any));
                return self.bound.truncate(outer);
            }
            Node::Index(row, _) => {
                let found = match &row.node {
                    Node::Index(list, _) => self.holder(list).map(|holder| (holder, false)),
                    _ => (self.variable(row).filter(|bound| !bound.is_field))
                        .map(|bound| (bound.holder, bound.makes_edges)),
                };
                found.into_iter().for_each(|(holder, is_edges)| self.raise(holder, rows(is_edges)));
            }
            // Rows that are picked by one of their fields are edges, picked by an end.
            Node::Compare(left, rest) => {
                if let [(test @ (Comparison::Order(Relation::Equal) | Comparison::In), right)] =
                    &rest[..]
                    && !left.is_constant()
                    && !right.is_constant()
                {
                    let ends =
                        [self.field(left, false), self.field(right, *test == Comparison::In)];
                    ends.into_iter().flatten().for_each(|holder| self.raise(holder, Usage::Edges));
                }
            }
            _ => {}
        }
        with_stack(|| expr.for_each_child(&mut |child| self.expr(child, inner)));
    }
}

fn rows(are_edges: bool) -> Usage {
    if are_edges { Usage::Edges } else { Usage::Rows }
}
