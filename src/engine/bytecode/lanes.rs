//! A comprehension with one loop and no condition runs one operator at a time over all its cases.
//!
//! Both arms of a choice are computed, so only operators that fail by overflow alone are allowed:
//! an overflow in an arm that is not chosen merely sends the state to the evaluator.

use fearless_simd::i64x8;
use fearless_simd::prelude::*;

use super::compiler::Compiler;
use super::loops::Column;
use super::machine::{LONGEST_LIST, Machine, Step, or_give_up};
use super::op::{Int, LaneOp, LaneOperator, Lanes, List, Op};
use super::row::LANES;
use crate::base::operator::{Arith, Comparison, Relation};
use crate::language::program::{Builtin, Comprehension, Expr, Node, Slot};

/// The variables of the loop, and its number of cases.
struct Loop {
    variables: Vec<(Slot, List)>,
    len: Int,
}

impl Compiler<'_> {
    pub(super) fn in_lanes(&mut self, cases: &Comprehension) -> Option<List> {
        let [clause] = cases.clauses.as_slice() else { return None };
        let (columns, len) = self.columns(clause)?;
        let mut variables = Vec::new();
        for (variable, column) in columns {
            let values = match column {
                Column::Index => self.list_register((0..LONGEST_LIST as i64).collect())?,
                Column::Items(list) => self.held_list(list)?,
            };
            variables.push((variable.slot, values));
        }
        // A body that is just a variable is left out: its list may be longer than the loop.
        let is_computed = !matches!(cases.body.node, Node::Local(_));
        match self.lane_ints(&cases.body, &Loop { variables, len })? {
            Lanes::Each(list) if is_computed => Some(list),
            _ => None,
        }
    }

    fn lane_ints(&mut self, expr: &Expr, cases: &Loop) -> Option<Lanes> {
        let (operator, left, right) = match &expr.node {
            Node::Local(slot) if loop_variable(cases, *slot).is_some() => {
                return loop_variable(cases, *slot);
            }
            Node::Local(_) | Node::Int(_) | Node::Global(_) => {
                return self.int(expr).map(Lanes::Same);
            }
            Node::Arith(operator, left, right) => {
                let always_defined = matches!(
                    operator,
                    Arith::Add
                        | Arith::Subtract
                        | Arith::Multiply
                        | Arith::BitAnd
                        | Arith::BitOr
                        | Arith::Xor
                );
                (always_defined || matches!(right.node, Node::Int(1..))).then_some((
                    LaneOperator::Arith(*operator),
                    &**left,
                    &**right,
                ))?
            }
            Node::Builtin(Builtin::Min, both) if both.len() == 2 => {
                (LaneOperator::Min, &both[0], &both[1])
            }
            Node::Builtin(Builtin::Max, both) if both.len() == 2 => {
                (LaneOperator::Max, &both[0], &both[1])
            }
            Node::Choice { condition, then, otherwise } => {
                (LaneOperator::Choose(self.lane_truths(condition, cases)?), &**then, &**otherwise)
            }
            _ => return None,
        };
        let (left, right) = (self.lane_ints(left, cases)?, self.lane_ints(right, cases)?);
        self.lane_op(operator, left, right, cases).map(Lanes::Each)
    }

    fn lane_truths(&mut self, condition: &Expr, cases: &Loop) -> Option<List> {
        match &condition.node {
            Node::Compare(left, links) => {
                let [(Comparison::Order(relation), right)] = links.as_slice() else { return None };
                let (left, right) = (self.lane_ints(left, cases)?, self.lane_ints(right, cases)?);
                self.lane_op(LaneOperator::Is(*relation), left, right, cases)
            }
            Node::And(left, right) | Node::Or(left, right) => {
                let operator = if matches!(condition.node, Node::And(..)) {
                    Arith::BitAnd
                } else {
                    Arith::BitOr
                };
                let (left, right) =
                    (self.lane_truths(left, cases)?, self.lane_truths(right, cases)?);
                self.lane_op(
                    LaneOperator::Arith(operator),
                    Lanes::Each(left),
                    Lanes::Each(right),
                    cases,
                )
            }
            _ => None,
        }
    }

    fn lane_op(
        &mut self,
        operator: LaneOperator,
        left: Lanes,
        right: Lanes,
        cases: &Loop,
    ) -> Option<List> {
        let to = self.list_register(Vec::new())?;
        self.emit(Op::Lanes(LaneOp { to, len: cases.len, operator, left, right })).map(|()| to)
    }
}

fn loop_variable(cases: &Loop, slot: Slot) -> Option<Lanes> {
    cases.variables.iter().find(|(own, _)| *own == slot).map(|&(_, values)| Lanes::Each(values))
}

#[inline(always)]
pub(super) fn run<S: Simd>(simd: S, machine: &mut Machine, op: &LaneOp) -> Step {
    let len = machine[op.len] as usize;
    machine[op.to].set_len(len);
    let (zeros, ones) = (i64x8::splat(simd, 0), i64x8::splat(simd, -1));
    // The operator is matched once, outside the loop.
    macro_rules! each_vector {
        (|$a:ident, $b:ident, $first:pat_param| $result:expr) => {{
            let mut first = 0;
            while first < len {
                let $a = vector(simd, machine, op.left, first);
                let $b = vector(simd, machine, op.right, first);
                let $first = first;
                let result = $result;
                machine[op.to].set_vector(first, result);
                first += LANES;
            }
        }};
    }
    match op.operator {
        LaneOperator::Arith(operator) => return arithmetic(machine, op, operator, len),
        LaneOperator::Min => each_vector!(|a, b, _| a.min(b)),
        LaneOperator::Max => each_vector!(|a, b, _| a.max(b)),
        LaneOperator::Is(relation) => each_vector!(|a, b, _| {
            let holds = match relation {
                Relation::Equal => a.simd_eq(b),
                Relation::Unequal => a.simd_ne(b),
                Relation::Less => a.simd_lt(b),
                Relation::AtMost => a.simd_le(b),
                Relation::Greater => a.simd_gt(b),
                Relation::AtLeast => a.simd_ge(b),
            };
            holds.select(ones, zeros)
        }),
        LaneOperator::Choose(truths) => {
            each_vector!(|a, b, first| b ^ ((a ^ b) & machine[truths].vector(simd, first)))
        }
    }
    Ok(())
}

#[inline(always)]
fn vector<S: Simd>(simd: S, machine: &Machine, operand: Lanes, first: usize) -> i64x8<S> {
    match operand {
        Lanes::Same(register) => i64x8::splat(simd, machine[register]),
        Lanes::Each(register) => machine[register].vector(simd, first),
    }
}

#[inline(never)]
fn arithmetic(machine: &mut Machine, op: &LaneOp, operator: Arith, len: usize) -> Step {
    let mut results = std::mem::take(&mut machine[op.to]);
    let [left, right] = [op.left, op.right].map(|operand| match operand {
        Lanes::Same(register) => (std::slice::from_ref(&machine[register]), 0),
        Lanes::Each(register) => (&machine[register][..len], 1),
    });
    let filled = results.iter_mut().enumerate().try_for_each(|(lane, result)| {
        operator
            .apply(left.0[lane * left.1], right.0[lane * right.1])
            .map(|value| *result = value)
            .ok()
    });
    machine[op.to] = results;
    or_give_up(filled)
}
