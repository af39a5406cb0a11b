//! The new value of a variable as edits to its old list, so that `let xs = with(xs, i, x)` and the
//! like copy nothing. Operands are computed in the usual order, all before the list changes.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::list::{Edit, checked_index};
use super::{Evaluator, List, Value};
use crate::base::error::{Error, Result};
use crate::base::limits::Budget;
use crate::base::operator::{Arith, SetOp};
use crate::language::program::{Builtin, Expr, Node};

pub(crate) enum Change {
    To(Value),
    By(Edits),
}

pub(crate) struct Edits {
    edits: Vec<Edit>,
    /// The length of the list after them.
    len: usize,
}

impl Edits {
    pub fn is_empty(&self) -> bool {
        self.edits.is_empty()
    }

    pub fn apply(&self, list: &mut List, budget: &Budget) -> Result<()> {
        self.edits.iter().try_for_each(|edit| list.edit(edit, budget))
    }

    fn splice(mut self, at: Range<usize>, items: SmallVec<[Value; 1]>) -> Self {
        self.len = self.len - at.len() + items.len();
        self.edits.push(Edit::Splice(at, items));
        self
    }

    /// Whether the item at `index` is still the one that was there.
    fn leave(&self, index: usize) -> bool {
        self.edits.iter().all(|edit| match edit {
            Edit::Splice(at, items) => {
                index < at.start || at.len() == items.len() && index >= at.end
            }
            Edit::Keep(_) => false,
            Edit::Inside(other, _) => index != *other,
        })
    }
}

impl Evaluator<'_> {
    /// The value of `expr`, which is to take the place of `old`.
    pub fn change(&mut self, expr: &Expr, old: &List) -> Result<Change> {
        let change = match &expr.node {
            Node::Choice { condition, then, otherwise } => {
                let chosen = if self.truth(condition)? { then } else { otherwise };
                return self.change(chosen, old);
            }
            Node::Arith(Arith::Add, left, right) => self.appended(left, right, expr, old),
            Node::SetOp(operator, left, right) => self.combined(*operator, left, right, expr, old),
            Node::Builtin(Builtin::With | Builtin::Without, arguments) => {
                self.edited(&arguments[0], old, &mut |this, edits, list| {
                    this.replaced(edits, list, &arguments[1], arguments.get(2))
                })
            }
            Node::Slice { list, first, last } => {
                self.edited(list, old, &mut |this, mut edits, _| {
                    let kept = this.slice_indices(edits.len as u64, first, last.as_deref())?;
                    let kept = kept.start as usize..kept.end as usize;
                    edits.len = kept.len();
                    edits.edits.push(Edit::Keep(kept));
                    Ok(edits)
                })
            }
            _ => self.value(expr).map(|value| match value {
                Value::List(list) if list.is(old) => Change::By(unchanged(old)),
                other => Change::To(other),
            }),
        };
        change.map_err(|error| error.at(&expr.span))
    }

    /// The list that `base` gives, after the edits that `more` adds to those made to it so far.
    fn edited(
        &mut self,
        base: &Expr,
        old: &List,
        more: &mut dyn FnMut(&mut Self, Edits, &List) -> Result<Edits>,
    ) -> Result<Change> {
        match self.change(base, old)? {
            Change::By(edits) => more(self, edits, editable(old)?).map(Change::By),
            Change::To(other) => {
                let mut other = other.list(&base.span)?;
                more(self, unchanged(&other), editable(&other)?)?
                    .apply(&mut other, self.world.budget())?;
                Ok(Change::To(other.into()))
            }
        }
    }

    fn replaced(
        &mut self,
        mut edits: Edits,
        list: &List,
        index: &Expr,
        item: Option<&Expr>,
    ) -> Result<Edits> {
        let at = checked_index(self.int(index)?, edits.len as u64, &index.span)? as usize;
        let change = match (item, (at < list.len() && edits.leave(at)).then(|| list.at(at))) {
            (None, _) => return Ok(edits.splice(at..at + 1, smallvec![])),
            (Some(item), Some(Value::List(inner))) => self.change(item, &inner)?,
            (Some(item), _) => Change::To(self.value(item)?),
        };
        match change {
            Change::To(item) => return Ok(edits.splice(at..at + 1, smallvec![item])),
            Change::By(inner) => edits.edits.push(Edit::Inside(at, inner.edits)),
        }
        Ok(edits)
    }

    fn appended(&mut self, left: &Expr, right: &Expr, sum: &Expr, old: &List) -> Result<Change> {
        let edits = match self.change(left, old)? {
            Change::By(edits) => edits,
            Change::To(first) => return self.add(first, left, right, &sum.span).map(Change::To),
        };
        let (more, end) = (self.list(right)?, edits.len);
        self.world.budget().lease(more.len().saturating_mul(size_of::<Value>()))?;
        Ok(Change::By(edits.splice(end..end, more.iter().collect())))
    }

    fn combined(
        &mut self,
        operator: SetOp,
        left: &Expr,
        right: &Expr,
        whole: &Expr,
        old: &List,
    ) -> Result<Change> {
        let (set, other) = (self.collection(left)?, self.collection(right)?);
        if let (Value::List(set), Value::List(other)) = (&set, &other)
            && set.is(old)
            && set.is_set()
            && other.len() == 1
            // To take an integer from a set of anything else is an error.
            && (operator == SetOp::Union || set.as_ints().is_some() || !matches!(other.at(0), Value::Int(_)))
        {
            let (member, at) = (other.at(0), set.rank(&other.at(0)) as usize);
            let is_there = at < set.len() && set.at(at).order(&member).is_eq();
            return Ok(Change::By(match (operator, is_there) {
                (SetOp::Union, false) => unchanged(old).splice(at..at, smallvec![member]),
                (SetOp::Except, true) => unchanged(old).splice(at..at + 1, smallvec![]),
                _ => unchanged(old),
            }));
        }
        self.combine(operator, set, other, &whole.span).map(Change::To)
    }
}

fn unchanged(list: &List) -> Edits {
    Edits { edits: Vec::new(), len: list.len() }
}

/// Edits count in `usize`, which a range can outgrow where that has 32 bits.
fn editable(list: &List) -> Result<&List> {
    let fits = list.size() == list.len() as u64;
    fits.then_some(list).ok_or_else(|| Error::limit("this range is too long to edit"))
}
