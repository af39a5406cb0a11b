//! Building sets, and cutting them short.

use std::sync::Arc;

use super::{Endless, Evaluator, List, ListBuilder, Recipe, Value};
use crate::base::error::{Error, Result};
use crate::base::operator::SetOp;
use crate::base::text::Span;
use crate::language::check::negative_amount;
use crate::language::program::{Builtin, Clause, Comprehension, Expr, Item, Node};

impl Evaluator<'_> {
    /// A list, an endless set, a board or a graph.
    pub fn collection(&mut self, expr: &Expr) -> Result<Value> {
        match self.value(expr)? {
            kept @ (Value::Endless(_) | Value::Board(_) | Value::Graph(_)) => Ok(kept),
            other => other.list(&expr.span).map(Value::List),
        }
    }

    pub(super) fn set_literal(&mut self, items: &[Item], span: &Span) -> Result<Value> {
        let is_endless =
            |item: &&Item| matches!(item, Item::Spread(range) if self.is_endless_range(range));
        let (endless, finite): (Vec<&Item>, Vec<&Item>) = items.iter().partition(is_endless);
        let mut set = self.list_literal(&finite)?.sorted(true, self.world.budget())?.into();
        for Item::One(range) | Item::Spread(range) in endless {
            let range = self.value(range)?;
            set = self.combine(SetOp::Union, range, set, span)?;
        }
        Ok(set)
    }

    fn is_endless_range(&self, range: &Expr) -> bool {
        match range.node {
            Node::Global(id) => {
                matches!(self.world.program().globals[id.index()].node, Node::From(_))
            }
            _ => matches!(range.node, Node::From(_)),
        }
    }

    pub(super) fn list_literal(
        &mut self,
        items: &[impl std::borrow::Borrow<Item>],
    ) -> Result<List> {
        let mut list = ListBuilder::new(self.world.budget());
        for item in items {
            match item.borrow() {
                Item::One(expr) => list.push(self.value(expr)?)?,
                Item::Spread(range) if items.len() == 1 => return self.list(range),
                Item::Spread(range) => list.extend(&self.list(range)?)?,
            }
        }
        list.finish()
    }

    pub(super) fn list_of(&mut self, comprehension: &Comprehension) -> Result<List> {
        let mut list = ListBuilder::new(self.world.budget());
        self.for_each_case(&comprehension.clauses, &mut |this| {
            list.push(this.value(&comprehension.body)?)?;
            super::CONTINUE
        })
        .map(drop)?;
        list.finish()
    }

    pub(super) fn set_of(&mut self, comprehension: &Arc<Comprehension>) -> Result<Value> {
        let budget = self.world.budget();
        let [Clause::For { variable, source }, rest @ ..] = comprehension.clauses.as_slice() else {
            return Ok(self.list_of(comprehension)?.sorted(true, budget)?.into());
        };
        let cases = match self.value(source)? {
            Value::Endless(source) => {
                let frame = self.stack[self.base..].iter().take(variable.slot).cloned().collect();
                return Endless::value(Recipe::Mapped {
                    source,
                    comprehension: Arc::clone(comprehension),
                    frame,
                    captured: self.capture(comprehension)?,
                });
            }
            finite => finite.list(&source.span)?,
        };
        let mut list = ListBuilder::new(budget);
        self.for_each_item(variable, &cases, rest, &mut |this| {
            list.push(this.value(&comprehension.body)?)?;
            super::CONTINUE
        })
        .map(drop)?;
        Ok(list.finish()?.sorted(true, budget)?.into())
    }

    /// `left` and `right` are collections. A board or a graph on the left stays one.
    pub fn combine(
        &mut self,
        operator: SetOp,
        left: Value,
        right: Value,
        span: &Span,
    ) -> Result<Value> {
        let budget = self.world.budget();
        match (left.as_figure(), operator) {
            (Some(figure), SetOp::Union) => return figure.union(&left, &right, span, budget),
            (Some(figure), SetOp::Except) => {
                let listed = self.cut_to(figure.vertices(), right, span)?;
                return figure.except(&left, &listed, span, budget);
            }
            (None, _) => {}
        }
        // What a list loses is whatever is `in` the right side, which for a graph includes edges.
        let is_filter = operator == SetOp::Except && matches!(left, Value::List(_));
        let as_set = |value: Value| match value {
            Value::Endless(_) => Ok(value),
            Value::Board(_) | Value::Graph(_) if is_filter => Ok(value),
            _ => value.list(span)?.sorted(true, budget).map(Value::List),
        };
        let (left, right) = (as_set(left)?, as_set(right)?);
        let mut result = ListBuilder::new(budget);
        match (operator, &left, &right) {
            (_, Value::List(_) | Value::Endless(_), Value::List(nothing)) if nothing.len() == 0 => {
                return Ok(left);
            }
            (SetOp::Union, Value::List(a), Value::List(b)) => {
                result.extend(a)?;
                result.extend(b)?;
            }
            (SetOp::Except, Value::List(all), _) => {
                result.expect(all.len())?;
                for item in all.iter() {
                    if !self.is_member(&item, &right, span)? {
                        result.push(item)?;
                    }
                }
            }
            _ => {
                for side in [&left, &right] {
                    if let Value::List(finite) = side {
                        finite.ints(span).map(drop)?;
                    }
                }
                return Endless::value(Recipe::Combined(operator, left, right));
            }
        }
        Ok(result.finish()?.sorted(true, budget)?.into())
    }

    /// A collection, or if it is endless or a long range, those of `vertices` that are in it.
    fn cut_to(&self, vertices: &[i64], set: Value, place: &Span) -> Result<Value> {
        let is_long = |list: &List| list.as_run().is_some() && list.len() > vertices.len();
        if !matches!(&set, Value::Endless(_)) && !matches!(&set, Value::List(list) if is_long(list))
        {
            return Ok(set);
        }
        let mut members = ListBuilder::new(self.world.budget());
        for &vertex in vertices {
            if self.is_member(&Value::Int(vertex), &set, place)? {
                members.push(Value::Int(vertex))?;
            }
        }
        members.finish().map(Value::List)
    }

    /// `place` is that of the item.
    pub fn is_member(&self, item: &Value, set: &Value, place: &Span) -> Result<bool> {
        self.world.budget().tick(1)?;
        match set {
            Value::Endless(set) => set.contains(item.int(place)?, self.world),
            Value::List(list) => {
                if list.len() > 0 && (list.as_ints().is_some() || list.as_run().is_some()) {
                    item.int(place)?;
                }
                list.contains(item, self.world.budget())
            }
            Value::Board(figure) | Value::Graph(figure) => figure.has(set, item, place),
            _ => unreachable!("callers pass collections"),
        }
    }

    /// The members of a list or an endless set from `least` to `most`, as a set.
    pub fn members_between(
        &self,
        set: &Value,
        least: i64,
        most: i64,
        place: &Span,
    ) -> Result<List> {
        let list = match set {
            Value::Endless(set) => return set.between(least, most, self.world),
            finite => finite.clone().list(place)?.sorted(true, self.world.budget())?,
        };
        list.ints(place).map(drop)?;
        let end = most.checked_add(1).map_or(list.size(), |past| list.rank(&Value::Int(past)));
        list.slice(list.rank(&Value::Int(least)).min(end)..end, self.world.budget())
    }

    /// The amounts that may be taken, or the numbers of parts that may be made, up to `most`.
    pub fn positive_members(
        &self,
        function: Builtin,
        set: &Value,
        most: i64,
        place: &Span,
    ) -> Result<List> {
        let set = match (function, set) {
            (Builtin::PartCounts, &Value::Int(count)) => {
                &List::of_ints(&[count], self.world.budget())?.into()
            }
            _ => set,
        };
        let negative = match set {
            Value::Endless(set) => set.least_in(i64::MIN, -1, self.world)?,
            finite => finite.clone().list(place)?.least_int(place)?.filter(|&least| least < 0),
        };
        match (negative, function) {
            (Some(amount), Builtin::Amounts) => Err(negative_amount(amount, place)),
            (Some(count), _) => {
                Err(Error::invalid(format!("a heap cannot be split into {count} parts")).at(place))
            }
            (None, _) => self.members_between(set, 1, most, place),
        }
    }
}

impl List {
    fn least_int(&self, place: &Span) -> Result<Option<i64>> {
        let mut ints = self.ints(place)?;
        Ok(if self.is_set() { ints.next() } else { ints.min() })
    }
}
