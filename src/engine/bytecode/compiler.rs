//! Compiles the steps of a rule. `None` means that the machine has no way to do something, and the
//! rule is left to the evaluator.

use super::machine::Machine;
use super::op::{Int, Label, List, Op};
use crate::base::limits::with_stack;
use crate::base::operator::Relation;
use crate::language::eval::World;
use crate::language::program::GameId;
use crate::language::state::ListOrder;
use crate::lower::{Expr, Part, Rule, Step, Var};

/// These keep the machine's memory small enough not to be counted.
const MOST_LISTS: usize = 1 << 8;
const MOST_OPS: usize = 1 << 13;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Register {
    Int(Int),
    List(List),
}

/// Writes the code for one case.
pub(super) type Rest<'a, 'w> = &'a mut dyn FnMut(&mut Compiler<'w>) -> Option<()>;

pub(super) struct Compiler<'w> {
    pub world: &'w World,
    pub machine: Machine,
    coordinates: Vec<Register>,
    pub variables: foldhash::HashMap<Var, Register>,
    code: Vec<Op>,
    /// By label: its place in the code.
    labels: Vec<usize>,
    /// Past the option being written.
    no_move: Label,
}

impl<'w> Compiler<'w> {
    /// `None` unless every coordinate is an integer or a list of them.
    pub fn new(world: &'w World, game: GameId) -> Option<Self> {
        let (machine, coordinates, variables, code, labels) = Default::default();
        let no_move = Label(0);
        let mut this = Self { world, machine, coordinates, variables, code, labels, no_move };
        for (_, kind) in world.program().signature(game).coordinates() {
            let register = match kind.as_list() {
                Some(_) => Register::List(this.list_register(Vec::new())?),
                None if kind.is_integer() => Register::Int(this.number(0)?),
                None => return None,
            };
            this.coordinates.push(register);
        }
        Some(this)
    }

    pub fn rule(&mut self, rule: &Rule) -> Option<Vec<Op>> {
        let (ints, lists) = (self.machine.ints.len, self.machine.lists.len());
        self.variables = (0..).map(Var).zip(self.coordinates.iter().copied()).collect();
        self.labels.clear();
        let compiled = self.steps(&rule.steps, &mut |_| Some(()));
        let mut code = std::mem::take(&mut self.code);
        if compiled.is_none() {
            self.machine.ints.len = ints;
            self.machine.lists.truncate(lists);
            return None;
        }
        for label in code.iter_mut().filter_map(Op::label_mut) {
            label.0 = self.labels[usize::from(label.0)] as u16;
        }
        Some(code)
    }

    pub fn emit(&mut self, op: Op) -> Option<()> {
        push(&mut self.code, op, MOST_OPS).map(drop)
    }

    /// A new register, which starts with `value`.
    pub fn number(&mut self, value: i64) -> Option<Int> {
        self.machine.ints.push(value)
    }

    /// A new register with the result of `op`.
    pub fn computed(&mut self, op: impl FnOnce(Int) -> Op) -> Option<Int> {
        let to = self.number(0)?;
        self.emit(op(to)).map(|()| to)
    }

    /// A new register, which starts with `items`.
    pub fn list_register(&mut self, items: Vec<i64>) -> Option<List> {
        push(&mut self.machine.lists, items, MOST_LISTS).map(List)
    }

    /// Compiles `body`, which may jump to its own end.
    pub fn block(&mut self, body: impl FnOnce(&mut Self, Label) -> Option<()>) -> Option<()> {
        let end = push(&mut self.labels, 0, MOST_OPS)?;
        with_stack(|| body(self, Label(end)))?;
        self.labels[usize::from(end)] = self.code.len();
        Some(())
    }

    pub fn steps(&mut self, steps: &[Step], rest: Rest<'_, 'w>) -> Option<()> {
        self.world.budget().tick(1).ok()?;
        let Some((first, later)) = steps.split_first() else { return rest(self) };
        let rest: Rest = &mut |this| with_stack(|| this.steps(later, rest));
        match first {
            Step::Let(variable, value) => {
                let register = self.value(value)?;
                self.variables.insert(*variable, register);
            }
            Step::Require(test) => {
                self.block(|this, end| this.jump(test, true, end).and(this.emit(Op::GiveUp)))?
            }
            Step::Offer(parts) => self.block(|this, no_move| this.offer(parts, no_move))?,
            Step::Part(part) => self.part(part)?,
            Step::If(test) => {
                return self
                    .block(|this, end| this.jump(test, false, end).and_then(|()| rest(this)));
            }
            Step::For(variable, first, last) => {
                let (first, last) = (self.int(first)?, self.int(last)?);
                return self.count(Some(*variable), first, last, &mut |this, _| rest(this));
            }
            Step::Each { index, lists } => return self.each(*index, lists, rest),
            Step::Branch(all) => return all.iter().try_for_each(|one| self.steps(one, rest)),
            Step::Partition { .. } => return None,
        }
        rest(self)
    }

    fn count(
        &mut self,
        variable: Option<Var>,
        first: Int,
        last: Int,
        body: &mut dyn FnMut(&mut Self, Int) -> Option<()>,
    ) -> Option<()> {
        let counter = self.computed(|to| Op::Copy(to, first))?;
        self.variables.extend(variable.map(|variable| (variable, Register::Int(counter))));
        self.block(|this, end| {
            this.emit(Op::jump_if(Relation::Greater, counter, last, end))?;
            let top = Label(push(&mut this.labels, this.code.len(), MOST_OPS)?);
            body(this, counter)?;
            this.emit(Op::Next { counter, last, body: top })
        })
    }

    fn each(
        &mut self,
        index: Option<Var>,
        lists: &[(Var, Expr)],
        rest: Rest<'_, 'w>,
    ) -> Option<()> {
        let columns: Vec<_> =
            lists.iter().map(|(_, list)| self.column(list)).collect::<Option<_>>()?;
        let mut len = self.length(&columns[0])?;
        for column in &columns[1..] {
            let other = self.length(column)?;
            len = self.computed(|to| Op::Min(to, len, other))?;
        }
        let (zero, last) = (self.number(0)?, self.before(len)?);
        self.count(index, zero, last, &mut |this, index| {
            for ((variable, _), column) in lists.iter().zip(&columns) {
                let item = this.element(column, index)?;
                this.variables.insert(*variable, item);
            }
            rest(this)
        })
    }

    fn offer(&mut self, parts: &[Step], no_move: Label) -> Option<()> {
        self.no_move = no_move;
        self.emit(Op::Begin)?;
        self.steps(parts, &mut |_| Some(()))?;
        self.emit(Op::Offer)
    }

    /// All the coordinates are computed before any is tested, as an error in one comes first.
    fn part(&mut self, part: &Part) -> Option<()> {
        let (program, stray) = (self.world.program(), part.may_stray.then_some(self.no_move));
        program.rules(part.game)?;
        let mut writes = Vec::new();
        for (field, (_, kind)) in part.fields.iter().zip(program.signature(part.game).coordinates())
        {
            writes.push(match kind.as_list() {
                Some(order) => {
                    let is_bag = order == ListOrder::Sorted;
                    Op::WriteList { list: self.list(&field.value)?, is_bag, stray }
                }
                None if kind.is_integer() => {
                    let bounds = [self.int(&field.lowest)?, self.int(&field.highest)?];
                    Op::WriteInt { value: self.int(&field.value)?, bounds, stray }
                }
                None => return None,
            });
        }
        writes.push(Op::Close { game: part.game, copies: self.int(&part.copies)? });
        writes.into_iter().try_for_each(|write| self.emit(write))
    }
}

/// Gives the item's index, if that is below `most`.
fn push<T>(items: &mut Vec<T>, item: T, most: usize) -> Option<u16> {
    items.push(item);
    (items.len() <= most).then(|| items.len() as u16 - 1)
}
