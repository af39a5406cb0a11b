//! Clauses, and the steps that go through each kind of list without building it.

use super::{Expr, Lowerer, Node, Operation, Order, Step, Type, Var};
use crate::base::limits::with_stack;
use crate::base::operator::Relation;
use crate::language::eval::{List, Value};
use crate::language::program::{Binder, Builtin, Clause};

/// Whether it matters how often an item comes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Repeats {
    Matter,
    Harmless,
}

/// Keeps only the members up to `most`, which is an atom.
pub(super) struct Cut {
    /// `Amounts` also drops 0, and refuses what is negative. The other is `Upto`.
    function: Builtin,
    most: Expr,
}

/// A long table whose rows are picked by a field stays a name. No machine takes that, so the rule is
/// left to the evaluator, which has an index.
fn unless_looked_up(list: Expr, clause: &Clause, later: &[Clause]) -> Expr {
    const FEWEST_ROWS: usize = 256;
    let mut tests =
        later.iter().map_while(|it| if let Clause::If(test) = it { Some(test) } else { None });
    match &list.node {
        Node::Constant(Value::List(rows), Some(name))
            if rows.as_mixed().is_some_and(|rows| rows.len() >= FEWEST_ROWS)
                && tests.any(|test| clause.is_keyed_by(test)) =>
        {
            Expr { node: Node::Global(*name), ..list }
        }
        _ => list,
    }
}

impl Lowerer<'_> {
    /// Lowers the clause at `index`.
    pub(super) fn clause(
        &mut self,
        all: &[Clause],
        index: usize,
        repeats: Repeats,
        steps: &mut Vec<Step>,
    ) {
        let (clause, later) = (&all[index], &all[index + 1..]);
        match clause {
            Clause::If(test) => steps.extend(Step::guarding(self.expr(test))),
            Clause::Where { variable, value } => {
                let value = self.expr(value);
                let atom = self.named(&variable.name, value, steps);
                self.assign(variable, atom);
            }
            Clause::For { variable, source } => {
                let list = unless_looked_up(self.expr(source), clause, later);
                let item = self.unbound(variable, list.value_type.item(), &list.span);
                self.members(item, list, repeats, None, steps);
            }
            Clause::Unpack { variables, source } => {
                let rows = unless_looked_up(self.expr(source), clause, later);
                self.unpack(variables, rows, repeats, steps);
            }
            Clause::Partition { variable, total, parts, unequal } => {
                let (total, parts) = (self.expr(total), self.expr(parts));
                let variable = self.declare(variable, Type::Int.list(), &total.span);
                steps.push(Step::Partition { variable, total, parts, unequal: *unequal });
            }
        }
    }

    fn unpack(&mut self, binders: &[Binder], rows: Expr, repeats: Repeats, steps: &mut Vec<Step>) {
        let span = &rows.span.clone();
        let (index, lists) = match (rows.applied(), self.columns(&rows, binders.len())) {
            (_, Some(columns)) => (None, columns),
            (Some((Operation::Builtin(Builtin::Enumerate), list)), _) if binders.len() == 2 => {
                (Some(self.declare(&binders[0], Type::Int, span)), list.to_vec())
            }
            (Some((Operation::Builtin(Builtin::Zip), all)), _) if binders.len() == all.len() => {
                (None, all.to_vec())
            }
            _ => {
                let row = self.variable("row", rows.value_type.item());
                self.members(row, rows, repeats, None, steps);
                let items = self.items(&self.mention(row, span), binders.len(), steps);
                for (binder, item) in binders.iter().zip(items) {
                    let atom = self.named(&binder.name, item, steps);
                    self.assign(binder, atom);
                }
                return;
            }
        };
        let column = |(binder, list): (&Binder, Expr)| {
            (self.declare(binder, list.value_type.item(), span), list)
        };
        let lists = binders[index.iter().len()..].iter().zip(lists).map(column).collect();
        steps.push(Step::Each { index, lists });
    }

    /// The columns of a constant table of this width.
    fn columns(&self, rows: &Expr, width: usize) -> Option<Vec<Expr>> {
        let Value::List(table) = rows.as_constant()? else { return None };
        let row = |row: Value| row.row(width, &rows.span).ok();
        let table: Vec<List> = table.iter().map(row).collect::<Option<_>>()?;
        let column = |index| {
            let items = List::collect(table.iter().map(|row| row.at(index)), self.world.budget());
            Some(Expr::constant(items.ok()?.into(), &rows.span))
        };
        (0..width).map(column).collect()
    }

    /// The items of an atom, which must be a list with `count` of them.
    pub(super) fn items(&self, list: &Expr, count: usize, steps: &mut Vec<Step>) -> Vec<Expr> {
        let int = |value: usize| Expr::constant(Value::Int(value as i64), &list.span);
        let len = self.apply(Operation::Builtin(Builtin::Len), vec![list.clone()], &list.span);
        steps.extend(Step::requiring(self.compare(&len, Relation::Equal, &int(count))));
        let item = |index| self.apply(Operation::Index, vec![list.clone(), int(index)], &list.span);
        (0..count).map(item).collect()
    }

    /// Adds the steps that bind `item` to each member of `list`.
    pub(super) fn members(
        &mut self,
        item: Var,
        list: Expr,
        repeats: Repeats,
        cut: Option<&Cut>,
        steps: &mut Vec<Step>,
    ) {
        use Operation::{Builtin as Function, Choice, Except, From, Join, List, Range, Union};
        let (span, is_set) = (&list.span.clone(), repeats == Repeats::Harmless);
        let (member, int) = (self.mention(item, span), |x| Expr::constant(Value::Int(x), span));
        let inside = |this: &mut Self, list, cut, mut steps| {
            with_stack(|| this.members(item, list, repeats, cut, &mut steps));
            steps
        };
        let is_endless = list.is_endless();
        let more = match (list.node, cut) {
            (Node::Apply(Range, mut ends), None) => {
                vec![self.count(item, ends.remove(0), ends.remove(0))]
            }
            (Node::Constant(Value::List(list), _), None) if list.as_run().is_some() => {
                let (first, last) = list.as_run().expect("it is a run").into_inner();
                vec![self.count(item, int(first), int(last))]
            }
            (node, _) if self.order == Order::Kept => vec![self.each(item, Expr { node, ..list })],
            (Node::Given(first, list), _) => inside(self, *list, cut, first),
            (Node::Apply(Union, sets), _) if is_set && list.value_type.is_list() => {
                branch(sets.into_iter().map(|set| inside(self, set, cut, Vec::new())).collect())
            }
            (Node::Apply(Except, mut sets), _) if is_set && member.value_type == Type::Int => {
                let is_excepted = self.membership(&member, sets.remove(1), true, steps);
                let mut kept = inside(self, sets.remove(0), cut, Vec::new());
                kept.extend(Step::guarding(is_excepted.negated()));
                kept
            }
            (Node::Apply(Choice, mut all), _) => {
                let guards = self.alternatives(all.remove(0), steps);
                let arms = all.into_iter().zip(guards);
                branch(arms.map(|(arm, guard)| inside(self, arm, cut, guard)).collect())
            }
            (node @ Node::Constant(Value::List(_) | Value::Endless(_), _), Some(cut)) => {
                let operands = vec![Expr { node, ..list }, cut.most.clone()];
                vec![self.each(item, self.apply(Function(cut.function), operands, span))]
            }
            (Node::Apply(Range | From, ends), Some(cut)) => self.cut_range(item, ends, cut),
            (node, Some(Cut { function, most })) if is_endless => {
                let operands = vec![Expr { node, ..list }, most.clone()];
                vec![self.each(item, self.apply(Function(*function), operands, span))]
            }
            (node, Some(Cut { function, most })) => {
                let mut all = inside(self, Expr { node, ..list }, None, Vec::new());
                let takes = *function == Builtin::Amounts;
                all.extend(Step::requiring(self.is_natural(&member)).filter(|_| takes));
                all.push(Step::If(match takes {
                    true => self.between(&int(1), &member, most),
                    false => self.compare(&member, Relation::AtMost, most),
                }));
                all
            }
            (Node::Apply(Function(function @ (Builtin::Amounts | Builtin::Upto)), mut both), _)
                if is_set =>
            {
                let cut = Cut { function, most: self.named("most", both.remove(1), steps) };
                return self.members(item, both.remove(0), repeats, Some(&cut), steps);
            }
            (Node::Apply(Function(Builtin::PartCounts), mut both), _) => {
                if both[0].value_type == Type::Int {
                    both[0] = self.apply(List, vec![both[0].clone()], span);
                }
                inside(self, self.apply(Function(Builtin::Amounts), both, span), None, Vec::new())
            }
            (Node::Apply(List, all), _) => {
                branch(all.into_iter().map(|one| vec![self.binding(item, one)]).collect())
            }
            (Node::Apply(Join, all), _) => {
                branch(all.into_iter().map(|one| inside(self, one, None, Vec::new())).collect())
            }
            (Node::Cases(mut cases, body), _) => {
                cases.push(self.binding(item, *body));
                cases
            }
            (node, _) => vec![self.each(item, Expr { node, ..list })],
        };
        steps.extend(more);
    }

    /// The steps that start each arm of a choice.
    pub(super) fn alternatives(&mut self, test: Expr, steps: &mut Vec<Step>) -> [Vec<Step>; 2] {
        let test = self.named("choice", test, steps);
        [test.clone(), test.negated()].map(|test| Step::guarding(test).into_iter().collect())
    }

    fn count(&mut self, item: Var, first: Expr, last: Expr) -> Step {
        self.may_be(item, self.least(&first));
        Step::For(item, first, last)
    }

    fn each(&mut self, item: Var, list: Expr) -> Step {
        let least = match (list.as_constant(), list.applied()) {
            (Some(Value::List(all)), _) => all.as_ints().and_then(|all| all.iter().min().copied()),
            (
                _,
                Some((
                    Operation::Builtin(
                        Builtin::Amounts | Builtin::Divisors | Builtin::PrimeFactors,
                    ),
                    _,
                )),
            ) => Some(1),
            (_, Some((Operation::Builtin(Builtin::Digits), _))) => Some(0),
            _ => None,
        };
        self.may_be(item, least.unwrap_or(i64::MIN));
        Step::Each { index: None, lists: vec![(item, list)] }
    }

    /// `ends` are those of a range, which may have no last.
    fn cut_range(&mut self, item: Var, ends: Vec<Expr>, cut: &Cut) -> Vec<Step> {
        let mut steps = Vec::new();
        let ends: Vec<Expr> =
            ends.into_iter().map(|end| self.named("end", end, &mut steps)).collect();
        let (mut first, mut last, span) = (ends[0].clone(), cut.most.clone(), &ends[0].span);
        if let Some(own) = ends.get(1)
            && own.as_variable().is_none_or(|own| Some(own) != last.as_variable())
        {
            last = self.apply(Operation::Builtin(Builtin::Min), vec![own.clone(), last], span);
        }
        if cut.function == Builtin::Amounts && self.least(&first) < 1 {
            let is_empty = ends.get(1).map(|last| self.compare(last, Relation::Less, &first));
            let either = [self.is_natural(&first)].into_iter().chain(is_empty).collect();
            steps.extend(Step::requiring(Expr::junction(Operation::Or, either, span)));
            let one = Expr::constant(Value::Int(1), span);
            first = self.apply(Operation::Builtin(Builtin::Max), vec![first, one], span);
        }
        steps.push(self.count(item, first, last));
        steps
    }
}

pub(super) fn branch(mut alternatives: Vec<Vec<Step>>) -> Vec<Step> {
    if alternatives.len() == 1 { alternatives.remove(0) } else { vec![Step::Branch(alternatives)] }
}
