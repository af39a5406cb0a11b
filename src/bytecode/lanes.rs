//! A comprehension with one loop and no condition runs one operator at a time over all its cases.
//!
//! Both arms of a choice are computed, so only operators that fail by overflow alone are allowed:
//! an overflow in an arm that is not chosen merely sends the state to the evaluator.

use super::compiler::{Compiler, Held};
use super::loops::Column;
use super::machine::{LONGEST_LIST, Machine, Step, or_give_up};
use super::op::{Int, Lanes, List, Op, Total};
use crate::operator::{Arith, Comparison, Relation};
use crate::program::{Builtin, Comprehension, Expr, Node, Slot};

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
        match &expr.node {
            Node::Local(slot) if loop_variable(cases, *slot).is_some() => {
                loop_variable(cases, *slot)
            }
            Node::Local(_) | Node::Int(_) | Node::Global(_) => {
                if let Held::Int(same) = self.value(expr)? { Some(Lanes::Same(same)) } else { None }
            }
            Node::Arith(operator, left, right) => {
                let is_safe = match operator {
                    Arith::Divide
                    | Arith::Remainder
                    | Arith::ShiftLeft
                    | Arith::ShiftRight
                    | Arith::Power => matches!(right.node, Node::Int(1..)),
                    _ => true,
                };
                let (left, right) = is_safe
                    .then(|| self.lane_ints(left, cases).zip(self.lane_ints(right, cases)))??;
                self.lane_op(|to| Op::LaneArith {
                    to,
                    len: cases.len,
                    operator: *operator,
                    left,
                    right,
                })
            }
            Node::Builtin(function @ (Builtin::Min | Builtin::Max), both) if both.len() == 2 => {
                self.lane_total(
                    if *function == Builtin::Min { Total::Min } else { Total::Max },
                    &both[0],
                    &both[1],
                    cases,
                )
            }
            Node::Choice { condition, then, otherwise } => {
                let Lanes::Each(condition) = self.lane_truths(condition, cases)? else {
                    return None;
                };
                let (then, otherwise) =
                    (self.lane_ints(then, cases)?, self.lane_ints(otherwise, cases)?);
                self.lane_op(|to| Op::LaneChoice { to, len: cases.len, condition, then, otherwise })
            }
            _ => None,
        }
    }

    fn lane_truths(&mut self, condition: &Expr, cases: &Loop) -> Option<Lanes> {
        match &condition.node {
            Node::Compare(left, links) => match links.as_slice() {
                [(Comparison::Order(relation), right)] => {
                    self.lane_total(Total::Is(*relation), left, right, cases)
                }
                _ => None,
            },
            Node::And(left, right) | Node::Or(left, right) => {
                let operator =
                    if matches!(condition.node, Node::And(..)) { Total::Min } else { Total::Max };
                let (left, right) =
                    (self.lane_truths(left, cases)?, self.lane_truths(right, cases)?);
                self.lane_op(|to| Op::LaneTotal { to, len: cases.len, operator, left, right })
            }
            _ => None,
        }
    }

    fn lane_total(
        &mut self,
        operator: Total,
        left: &Expr,
        right: &Expr,
        cases: &Loop,
    ) -> Option<Lanes> {
        let (left, right) = (self.lane_ints(left, cases)?, self.lane_ints(right, cases)?);
        self.lane_op(|to| Op::LaneTotal { to, len: cases.len, operator, left, right })
    }

    fn lane_op(&mut self, op: impl FnOnce(List) -> Op) -> Option<Lanes> {
        let to = self.list_register(Vec::new())?;
        self.emit(op(to)).map(|()| Lanes::Each(to))
    }
}

fn loop_variable(cases: &Loop, slot: Slot) -> Option<Lanes> {
    cases.variables.iter().find(|(own, _)| *own == slot).map(|&(_, values)| Lanes::Each(values))
}

/// The integers of an operand, without a test in the loop for which kind it is.
macro_rules! with_lanes {
    ($machine:ident, $operand:expr, $len:expr, $name:ident => $body:expr) => {
        match $operand {
            Lanes::Same(register) => {
                let same = $machine[register];
                let $name = move |_: usize| same;
                $body
            }
            Lanes::Each(register) => {
                let each = &$machine[register][..$len];
                let $name = move |lane: usize| each[lane];
                $body
            }
        }
    };
}

#[inline(always)]
fn fill(
    results: &mut [i64],
    machine: &Machine,
    left: Lanes,
    right: Lanes,
    mut operator: impl FnMut(usize, i64, i64) -> i64,
) {
    let len = results.len();
    with_lanes!(machine, left, len, a => with_lanes!(machine, right, len, b => {
        for (lane, result) in results.iter_mut().enumerate() {
            *result = operator(lane, a(lane), b(lane));
        }
    }));
}

#[inline(always)]
pub(super) fn run(machine: &mut Machine, op: &Op) -> Step {
    let (Op::LaneArith { to, len, .. }
    | Op::LaneTotal { to, len, .. }
    | Op::LaneChoice { to, len, .. }) = *op
    else {
        unreachable!("only these run in lanes")
    };
    let (mut results, mut is_defined) = (std::mem::take(&mut machine[to]), true);
    results.resize(machine[len] as usize, 0);
    match *op {
        Op::LaneArith { operator, left, right, .. } => {
            let mut checked = |result: Option<i64>| {
                is_defined &= result.is_some();
                result.unwrap_or(0)
            };
            match operator {
                Arith::Add => {
                    fill(&mut results, machine, left, right, |_, a, b| checked(a.checked_add(b)))
                }
                Arith::Subtract => {
                    fill(&mut results, machine, left, right, |_, a, b| checked(a.checked_sub(b)))
                }
                _ => fill(&mut results, machine, left, right, |_, a, b| {
                    checked(operator.apply(a, b).ok())
                }),
            }
        }
        Op::LaneTotal { operator, left, right, .. } => match operator {
            Total::Is(Relation::Equal) => {
                fill(&mut results, machine, left, right, |_, a, b| (a == b).into())
            }
            Total::Is(Relation::Unequal) => {
                fill(&mut results, machine, left, right, |_, a, b| (a != b).into())
            }
            Total::Is(Relation::Less) => {
                fill(&mut results, machine, left, right, |_, a, b| (a < b).into())
            }
            Total::Is(Relation::Greater) => {
                fill(&mut results, machine, right, left, |_, a, b| (a < b).into())
            }
            Total::Is(Relation::AtMost) => {
                fill(&mut results, machine, left, right, |_, a, b| (a <= b).into())
            }
            Total::Is(Relation::AtLeast) => {
                fill(&mut results, machine, right, left, |_, a, b| (a <= b).into())
            }
            Total::Min => fill(&mut results, machine, left, right, |_, a, b| a.min(b)),
            Total::Max => fill(&mut results, machine, left, right, |_, a, b| a.max(b)),
        },
        Op::LaneChoice { condition, then, otherwise, .. } => {
            let truths = &machine[condition][..results.len()];
            fill(&mut results, machine, then, otherwise, |lane, a, b| {
                b ^ ((a ^ b) & -truths[lane])
            });
        }
        _ => {}
    }
    machine[to] = results;
    or_give_up(is_defined.then_some(()))
}
