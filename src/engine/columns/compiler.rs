//! Compiles the steps of a rule. `None` means that the machine has no way to do something.

use foldhash::{HashMap, HashSet};

use super::kernels::Kernel;
use super::key::Packing;
use super::lists::{List, Short};
use super::loops::Turns;
use super::machine::Plan;
use super::op::{
    self, Column, FIRST_COORDINATE, FIRST_ROW, Lengths, Nest, Op, ROW_NUMBERS, TRUTHS,
};
use crate::base::limits::with_stack;
use crate::language::eval::World;
use crate::language::program::GameId;
use crate::language::state::ListOrder;
use crate::lower::{Expr, Part, Rule, Step, Type, Var};

const MOST_COLUMNS: usize = 1 << 11;

/// An integer or a truth.
#[derive(Clone, Copy)]
pub(super) struct Int {
    pub column: Column,
    /// How many loops are around the rows that it is for. A constant has 0.
    pub depth: usize,
}

#[derive(Clone)]
pub(super) enum Held {
    Int(Int),
    List(List),
}

/// The body of a loop, or the rule itself, which has one row.
struct Body {
    ops: Vec<Op>,
    active: Column,
    parents: Column,
    /// Columns of outer loops, and their copies for these rows.
    carried: HashMap<Column, Column>,
}

/// Writes the code for the cases that have come this far.
pub(super) type Rest<'a, 'w> = &'a mut dyn FnMut(&mut Compiler<'w>) -> Option<()>;

pub(super) struct Compiler<'w> {
    pub world: &'w World,
    pub plan: Plan,
    pub hoists: bool,
    pub variables: HashMap<Var, Held>,
    /// For a counter that is never negative, a column that it is less than.
    pub below: HashMap<Column, Column>,
    /// See [`Compiler::has_few_values`].
    pub few_valued: HashSet<Var>,
    /// How many lists and folds are being made by loops.
    pub open_expressions: usize,
    /// The depth of the list whose items are being made in order.
    pub ordered_from: Option<usize>,
    coordinates: Vec<Held>,
    /// Outermost first.
    bodies: Vec<Body>,
    /// The numbers of the sums being written.
    sums: Option<Int>,
}

impl<'w> Compiler<'w> {
    pub fn new(world: &'w World, game: GameId, hoists: bool) -> Option<Self> {
        let packing = Packing::of(world.program(), game)?;
        let count = world.program().signature(game).coordinates().len();
        let coordinate = |index| {
            let int = Int { column: FIRST_COORDINATE + index, depth: 0 };
            match packing.list_at == Some(index) {
                true => Held::List(List::Short(Short::of_state(int))),
                false => Held::Int(int),
            }
        };
        let columns = vec![None; FIRST_COORDINATE + count];
        Some(Self {
            world,
            plan: Plan { packing, columns, lists: TRUTHS + 1, table_bytes: 0 },
            hoists,
            variables: HashMap::default(),
            below: HashMap::default(),
            few_valued: HashSet::default(),
            open_expressions: 0,
            ordered_from: None,
            coordinates: (0..count).map(coordinate).collect(),
            bodies: Vec::new(),
            sums: None,
        })
    }

    pub fn rule(&mut self, rule: &Rule) -> Option<Vec<Op>> {
        let (columns, lists) = (self.plan.columns.len(), self.plan.lists);
        self.variables = (0..).map(Var).zip(self.coordinates.iter().cloned()).collect();
        (self.below, self.few_valued, self.open_expressions, self.ordered_from) =
            Default::default();
        self.bodies = vec![Body::new(FIRST_ROW, ROW_NUMBERS)];
        if self.steps(&rule.steps, &mut |_| Some(())).is_none() {
            self.plan.columns.truncate(columns);
            self.plan.lists = lists;
            return None;
        }
        self.bodies.pop().map(|body| body.ops)
    }

    pub fn depth(&self) -> usize {
        self.bodies.len() - 1
    }

    fn body(&mut self) -> &mut Body {
        self.bodies.last_mut().expect("a rule is being compiled")
    }

    pub fn active(&self) -> Column {
        self.bodies[self.depth()].active
    }

    /// Those of the innermost loop, so far.
    pub fn ops(&mut self) -> &mut Vec<Op> {
        &mut self.body().ops
    }

    pub fn emit(&mut self, op: Op) {
        self.ops().push(op);
    }

    pub fn column(&mut self, constant: Option<i64>) -> Option<Column> {
        self.plan.columns.push(constant);
        Some(self.plan.columns.len() - 1).filter(|&column| column < MOST_COLUMNS)
    }

    pub fn number(&mut self, value: i64) -> Option<Int> {
        let known = self.plan.columns.iter().position(|&constant| constant == Some(value));
        Some(Int { column: known.or_else(|| self.column(Some(value)))?, depth: 0 })
    }

    pub fn constant(&self, int: Int) -> Option<i64> {
        self.plan.columns[int.column]
    }

    /// A new column with the result of `op`.
    pub fn computed(&mut self, op: impl FnOnce(Column) -> Op) -> Option<Int> {
        let column = self.column(None)?;
        self.emit(op(column));
        Some(self.own(column))
    }

    /// A column that is for the present rows.
    pub fn own(&self, column: Column) -> Int {
        Int { column, depth: self.depth() }
    }

    /// A column that has `int` for each of the present rows.
    pub fn here(&mut self, int: Int) -> Option<Column> {
        let from = int.column;
        if int.depth == self.depth() || self.constant(int).is_some() {
            return Some(from);
        } else if let Some(&copy) = self.body().carried.get(&from) {
            return Some(copy);
        }
        let copy = match int.depth {
            0 => self.computed(|to| Op::Spread { to, from })?,
            depth => {
                let rows = self.rows_at(depth)?;
                self.computed(|to| Op::Carry { to, from, rows })?
            }
        };
        self.body().carried.insert(from, copy.column);
        Some(copy.column)
    }

    /// For each of the present rows, the row at an outer depth that it came from.
    pub fn rows_at(&mut self, depth: usize) -> Option<Column> {
        match self.depth() - depth {
            0 => Some(ROW_NUMBERS),
            _ if depth == 0 => self.number(0).map(|zero| zero.column),
            1 => Some(self.body().parents),
            _ => {
                let outer = self.at_depth(self.depth() - 1, |this| {
                    this.rows_at(depth).map(|column| this.own(column))
                })?;
                self.here(outer)
            }
        }
    }

    /// Compiles `work` into an outer loop, ahead of those inside it.
    pub fn at_depth<T>(&mut self, depth: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        let inner = self.bodies.split_off(depth + 1);
        let result = work(self);
        self.bodies.truncate(depth + 1);
        self.bodies.extend(inner);
        result
    }

    /// Compiles `work` for the rows where `test` holds, which are among the active ones.
    pub fn under<T>(&mut self, test: Int, work: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let outer = std::mem::replace(&mut self.body().active, test.column);
        let result = work(self)?;
        self.body().active = outer;
        Some(result)
    }

    /// Compiles `work` for a row for each turn, or without them, for each active row.
    pub fn nest(
        &mut self,
        turns: Option<Turns>,
        work: &mut dyn FnMut(&mut Self, Int) -> Option<()>,
    ) -> Option<()> {
        let count = match turns {
            Some(turns) => Some(self.count(turns)?),
            None => None,
        };
        let (counter, parents, in_use) =
            (self.column(None)?, self.column(None)?, self.column(None)?);
        self.bodies.push(Body::new(in_use, parents));
        with_stack(|| work(self, self.own(counter)))?;
        let (body, active) = (self.bodies.pop()?.ops, self.active());
        self.emit(Op::Nest(Box::new(Nest { active, count, counter, body })));
        Some(())
    }

    pub fn steps(&mut self, steps: &[Step], rest: Rest<'_, 'w>) -> Option<()> {
        self.world.budget().tick(1).ok()?;
        let Some((first, later)) = steps.split_first() else { return rest(self) };
        if let Step::For(variable, first, last) = first {
            return self.range_loop(*variable, [first, last], later, rest);
        }
        let rest: Rest = &mut |this| with_stack(|| this.steps(later, rest));
        match first {
            Step::Let(variable, value) => {
                self.note_values(
                    *variable,
                    value.value_type == Type::Int && self.has_few_values(value),
                );
                let held = self.value(value)?;
                self.variables.insert(*variable, held);
            }
            Step::Require(test) => self.test(test).map(|test| self.require(test))?,
            Step::Offer(parts) => self.offer(parts)?,
            Step::Part(part) => self.part(part, self.sums)?,
            Step::If(test) => return self.test(test).and_then(|test| self.under(test, rest)),
            Step::Each { index, lists } => {
                let all: Vec<List> =
                    lists.iter().map(|(_, it)| self.list(it)).collect::<Option<_>>()?;
                for (variable, list) in lists {
                    let has_ints = list.value_type.item() == Type::Int;
                    self.note_values(*variable, has_ints && self.has_few_values(list));
                }
                return self.each(&all, &mut |this, at, items| {
                    this.variables.extend(index.map(|index| (index, Held::Int(at))));
                    this.variables.extend(lists.iter().map(|(variable, _)| *variable).zip(items));
                    rest(this)
                });
            }
            // Inside a loop, one branch would make all its items before the next made any.
            Step::Branch(_) if self.ordered_from.is_some_and(|it| it < self.depth()) => {
                return None;
            }
            Step::Branch(all) => return all.iter().try_for_each(|one| self.steps(one, rest)),
            Step::For(..) | Step::Partition { .. } => return None,
        }
        rest(self)
    }

    pub fn require(&mut self, test: Int) {
        self.emit(Op::Require { test: test.column, active: self.active() });
    }

    fn offer(&mut self, parts: &[Step]) -> Option<()> {
        if let [Step::Part(part)] = parts
            && part.copies.as_int() == Some(1)
        {
            return self.part(part, None);
        }
        self.nest(None, &mut |this, _| {
            this.sums = Some(this.computed(|to| Op::OpenSums { to })?);
            this.steps(parts, &mut |_| Some(()))?;
            this.emit(Op::CloseSums);
            Some(())
        })
    }

    /// All the coordinates are computed before any is tested, as an error in one comes first.
    fn part(&mut self, part: &Part, sums: Option<Int>) -> Option<()> {
        let (program, game) = (self.world.program(), part.game);
        let packing = program.rules(game).and(Packing::of(program, game))?;
        let (mut ints, mut list) = (Vec::new(), None);
        for (field, (_, kind)) in part.fields.iter().zip(program.signature(game).coordinates()) {
            match kind.as_list() {
                Some(order) => {
                    let items = self.short(&field.value)?;
                    let items =
                        if order == ListOrder::Sorted { self.sorted(items)? } else { items };
                    let lengths = match items.len.depth {
                        0 => Lengths::Same(items.len.column),
                        _ => Lengths::Each(self.here(items.len)?),
                    };
                    list = Some((self.lists_at(items)?, lengths));
                }
                None => ints.push((self.int(&field.value)?, field)),
            }
        }
        let mut in_range = self.own(self.active());
        for &(value, field) in &ints {
            for (end, is_last) in [(&field.lowest, false), (&field.highest, true)] {
                in_range = self.under(in_range, |this| this.within(value, end, is_last))?;
            }
        }
        let may_stray = part.may_stray && sums.is_none();
        if !may_stray {
            self.require(in_range);
        }
        let sums = match sums {
            Some(numbers) => Some(self.negative_if_even(numbers, &part.copies)?),
            None => None,
        };
        let placed =
            ints.iter().enumerate().map(|(at, it)| Some((self.here(it.0)?, packing.place(at))));
        let (ints, active) = (placed.collect::<Option<_>>()?, in_range.column);
        self.emit(Op::Part(Box::new(op::Part {
            game,
            packing,
            ints,
            list,
            may_stray,
            sums,
            active,
        })));
        Some(())
    }

    /// Whether a coordinate is within one end of its range.
    fn within(&mut self, value: Int, end: &Expr, is_last: bool) -> Option<Int> {
        if end.as_int() == Some(if is_last { i64::MAX } else { i64::MIN }) {
            return Some(self.own(self.active()));
        }
        let end = self.int(end)?;
        let (a, b) = if is_last { (value, end) } else { (end, value) };
        self.kernel(Kernel::AtMost, a, b)
    }

    fn negative_if_even(&mut self, numbers: Int, copies: &Expr) -> Option<Column> {
        if copies.as_int() == Some(1) {
            return self.here(numbers);
        }
        let (copies, zero) = (self.int(copies)?, self.number(0)?);
        let is_even = self.kernel(Kernel::BitIs(false), copies, zero)?;
        self.kernel(Kernel::Or, numbers, is_even).map(|it| it.column)
    }
}

impl Body {
    fn new(active: Column, parents: Column) -> Self {
        Self { ops: Vec::new(), active, parents, carried: HashMap::default() }
    }
}
