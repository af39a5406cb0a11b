//! Compiles conditions into jumps, so that what the evaluator would not look at is not run.

use super::compiler::{Compiler, Held};
use super::op::{Int, Label, Op};
use crate::base::operator::{Comparison, Relation};
use crate::language::eval::Value;
use crate::language::program::{Expr, Node};

impl Compiler<'_> {
    /// Jumps to `label` if `condition` has the truth `when`.
    pub(super) fn jump(&mut self, condition: &Expr, when: bool, label: Label) -> Option<()> {
        let past = self.label()?;
        match &condition.node {
            Node::Not(operand) => self.jump(operand, !when, label)?,
            Node::And(left, right) | Node::Or(left, right) => {
                let settles = matches!(condition.node, Node::Or(..));
                self.jump(left, settles, if settles == when { label } else { past })?;
                self.jump(right, when, label)?;
            }
            Node::Compare(first, links) => {
                let mut left = self.value(first)?;
                for (index, (comparison, right)) in links.iter().enumerate() {
                    let right = self.value(right)?;
                    let (relation, a, b) = self.link(left, *comparison, right.clone())?;
                    self.emit(match when && index + 1 == links.len() {
                        true => Op::jump_if(relation, a, b, label),
                        false => {
                            Op::jump_if(relation.opposite(), a, b, if when { past } else { label })
                        }
                    })?;
                    left = right;
                }
            }
            _ => {
                let Held::Bool(truth) = self.value(condition)? else { return None };
                let wanted = self.number(when.into())?;
                self.emit(Op::jump_if(Relation::Equal, truth, wanted, label))?;
            }
        }
        self.place(past);
        Some(())
    }

    /// One comparison, as a relation between two integers.
    fn link(
        &mut self,
        left: Held,
        comparison: Comparison,
        right: Held,
    ) -> Option<(Relation, Int, Int)> {
        let (relation, result) = match (comparison, left, right) {
            (Comparison::Order(relation), Held::Int(a), Held::Int(b))
            | (Comparison::Order(relation), Held::Bool(a), Held::Bool(b)) => {
                return Some((relation, a, b));
            }
            (Comparison::Order(relation), a, b) => {
                let (a, b) = (self.held_list(a)?, self.held_list(b)?);
                (relation, self.computed(|to| Op::Order(to, a, b))?)
            }
            (_, Held::Int(item), set) => {
                let found = match set {
                    Held::List(list) => self.computed(|to| Op::Contains(to, list, item))?,
                    Held::Constant(set @ (Value::List(_) | Value::Endless(_))) => {
                        self.computed(|to| Op::Member(to, Box::new(set), item))?
                    }
                    _ => return None,
                };
                (
                    if comparison == Comparison::In { Relation::Unequal } else { Relation::Equal },
                    found,
                )
            }
            _ => return None,
        };
        Some((relation, result, self.number(0)?))
    }

    pub(super) fn truth(&mut self, condition: &Expr) -> Option<Int> {
        self.decided(false, |compiler, unchanged| compiler.jump(condition, false, unchanged))
    }

    /// A register that holds `usual` if the code of `test` jumps to its label, and otherwise the
    /// opposite.
    pub(super) fn decided(
        &mut self,
        usual: bool,
        test: impl FnOnce(&mut Self, Label) -> Option<()>,
    ) -> Option<Int> {
        let (first, second, end) =
            (self.number(usual.into())?, self.number((!usual).into())?, self.label()?);
        let result = self.computed(|to| Op::Copy(to, first))?;
        test(self, end)?;
        self.emit(Op::Copy(result, second))?;
        self.place(end);
        Some(result)
    }

    /// Runs `then` or `otherwise`.
    pub(super) fn either(
        &mut self,
        condition: &Expr,
        mut arm: impl FnMut(&mut Self, bool) -> Option<()>,
    ) -> Option<()> {
        let (otherwise, end) = (self.label()?, self.label()?);
        self.jump(condition, false, otherwise)?;
        arm(self, true)?;
        self.emit(Op::Jump(end))?;
        self.place(otherwise);
        arm(self, false)?;
        self.place(end);
        Some(())
    }

    pub(super) fn choice(
        &mut self,
        condition: &Expr,
        then: &Expr,
        otherwise: &Expr,
    ) -> Option<Held> {
        let mut result: Option<Held> = None;
        self.either(condition, |compiler, is_then| {
            let value = compiler.value(if is_then { then } else { otherwise })?;
            let to = match (&result, &value) {
                (Some(to), _) => to.clone(),
                (None, Held::Int(_)) => Held::Int(compiler.number(0)?),
                (None, Held::Bool(_)) => Held::Bool(compiler.number(0)?),
                (None, _) => Held::List(compiler.list_register(Vec::new())?),
            };
            match (result.insert(to).clone(), value) {
                (Held::Int(to), Held::Int(from)) | (Held::Bool(to), Held::Bool(from)) => {
                    compiler.emit(Op::Copy(to, from))
                }
                (Held::List(to), list) => {
                    let from = compiler.held_list(list)?;
                    compiler.emit(Op::Clear(to))?;
                    compiler.emit(Op::Append(to, from))
                }
                _ => None,
            }
        })?;
        result
    }
}
