//! Moves out of a loop the instructions that would give the same result at every turn.

use super::compiler::Compiler;
use super::op::{Int, LaneOp, LaneOperator, Lanes, List, Op};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Register {
    Int(Int),
    List(List),
}

impl Compiler<'_> {
    /// The loop's body is all the code from `top` on, and its last instruction ends the loop.
    pub(super) fn hoist_invariants(&mut self, mut top: usize) {
        let mut writers = foldhash::HashMap::<Register, usize>::default();
        for register in self.code[top..].iter().filter_map(written) {
            *writers.entry(register).or_default() += 1;
        }
        for place in top..self.code.len() {
            let op = &self.code[place];
            if let (Some(result), Some(inputs)) = (written(op), inputs_if_harmless(op))
                && writers[&result] == 1
                && !inputs.iter().any(|input| writers.contains_key(input))
            {
                writers.remove(&result);
                self.code[top..=place].rotate_right(1);
                let passed = self.labels.iter_mut().filter(|at| (top..=place).contains(at));
                passed.for_each(|at| *at += 1);
                top += 1;
            }
        }
    }
}

/// What an instruction reads, if it cannot fail, and so may run where a condition would skip it.
fn inputs_if_harmless(op: &Op) -> Option<Vec<Register>> {
    Some(match *op {
        Op::Len(_, list) => vec![Register::List(list)],
        Op::Min(_, a, b) | Op::Max(_, a, b) => vec![Register::Int(a), Register::Int(b)],
        Op::Lanes(LaneOp { len, operator, left, right, .. }) => {
            let truths = match operator {
                LaneOperator::Arith(_) => return None,
                LaneOperator::Choose(truths) => Some(Lanes::Each(truths)),
                LaneOperator::Min | LaneOperator::Max | LaneOperator::Is(_) => None,
            };
            let register = |operand| match operand {
                Lanes::Same(int) => Register::Int(int),
                Lanes::Each(list) => Register::List(list),
            };
            [Lanes::Same(len), left, right].into_iter().chain(truths).map(register).collect()
        }
        _ => return None,
    })
}

fn written(op: &Op) -> Option<Register> {
    use Op::*;
    match *op {
        Copy(to, ..) | Add(to, ..) | Subtract(to, ..) | Arith(to, ..) | Min(to, ..) | Max(to, ..)
        | Function(to, ..) | Gcd(to, ..) | Len(to, ..) | Index(to, ..) | Fold(to, ..)
        | Order(to, ..) | Contains(to, ..) | Member(to, ..) | Next { counter: to, .. } => Some(Register::Int(to)),
        Clear(to) | Push(to, ..) | Append(to, ..) | AppendSlice(to, ..) | AppendRange(to, ..)
        | AppendRepeat { to, .. } | AppendRow(to, ..) | AppendFactors(to, ..) | Set { list: to, .. }
        | Remove(to, ..) | Sort { list: to, .. } | Reverse(to) | Except(to, ..) | KeepAmounts(to, ..)
        | Lanes(LaneOp { to, .. }) => Some(Register::List(to)),
        RequireNatural(_) | Jump(_) | JumpIf(..) | OfferSmall { .. } | Begin | WriteInt { .. }
        | WriteList { .. } | Close { .. } | Offer => None,
    }
}
