//! Runs compiled rules.

use fearless_simd::i64x8;
use fearless_simd::prelude::*;

use super::KeySink;
use super::key::{FIRST_ITEM, Key, MARK_BITS, Packing};
use super::list_ops::Items;
use super::op::{
    Column, FIRST_COORDINATE, FIRST_ROW, Function, INDICES, ITEM_BOUND, LONGEST_LIST, Op, Part,
    ROW_NUMBERS, ROWS, Remembered, STATE_LIST, TRUTHS,
};
use crate::base::error::{Error, Result};
use crate::language::eval::{Flow, Value, World};
use crate::lower::Interpreter;

/// The rows in one vector.
pub(super) const BLOCK: usize = 8;
/// How many results of one operation are kept.
const MOST_REMEMBERED: usize = 1 << 12;

pub(super) enum Stop {
    GaveUp,
    /// The sink wants no more.
    Enough,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub(super) type Step<T = ()> = Result<T, Stop>;

#[inline(always)]
pub(super) fn require(condition: bool) -> Step {
    if condition { Ok(()) } else { Err(Stop::GaveUp) }
}

fn go_on(flow: Flow) -> Step {
    if flow.is_break() { Err(Stop::Enough) } else { Ok(()) }
}

/// Without optimisation, vector code has huge frames, which nested loops must not pile up.
#[cfg_attr(debug_assertions, inline(never))]
#[cfg_attr(not(debug_assertions), inline(always))]
fn apart<S: Simd, T>(simd: S, work: impl FnOnce() -> T) -> T {
    simd.vectorize(work)
}

/// Where each vector starts, in so many rows.
#[inline(always)]
pub(super) fn blocks(rows: usize) -> impl Iterator<Item = usize> {
    (0..rows.div_ceil(BLOCK).min(ROWS / BLOCK)).map(|block| block * BLOCK)
}

/// A column, with room for a vector to overrun its end.
#[derive(Clone)]
#[repr(C, align(64))]
pub(super) struct Cells(pub [i64; ROWS + BLOCK]);

impl Cells {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, at: usize) -> i64x8<S> {
        i64x8::from_slice(simd, &self.0[at..at + BLOCK])
    }

    /// The remainder changes nothing in an active row, and saves a bounds check.
    #[inline(always)]
    pub fn at(&self, row: usize) -> i64 {
        self.0[row % ROWS]
    }
}

/// The numbers of the active rows.
pub(super) struct ActiveRows {
    pub rows: [u8; ROWS + BLOCK],
    pub len: usize,
}

/// For each set of rows in a vector, their numbers, a byte each.
static ROWS_OF: [u64; 1 << BLOCK] = {
    let (mut table, mut set) = ([0; 1 << BLOCK], 1usize);
    while set < table.len() {
        table[set] = table[set & (set - 1)] << u8::BITS | set.trailing_zeros() as u64;
        set += 1;
    }
    table
};

impl ActiveRows {
    pub const NONE: Self = Self { rows: [0; ROWS + BLOCK], len: 0 };

    #[inline(always)]
    pub fn find<S: Simd>(&mut self, simd: S, active: &Cells, rows: usize) -> &mut Self {
        let mut len = 0;
        for at in blocks(rows) {
            let set = active.load(simd, at).simd_lt(0).to_bitmask() as u8;
            let numbers = ROWS_OF[usize::from(set)] + u64::from_le_bytes([at as u8; BLOCK]);
            self.rows[len % ROWS..][..BLOCK].copy_from_slice(&numbers.to_le_bytes());
            len += set.count_ones() as usize;
        }
        self.len = len;
        self
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.rows[..self.len.min(ROWS)].iter().map(|&row| usize::from(row))
    }
}

/// The registers that compiled rules need.
pub(super) struct Plan {
    pub packing: Packing,
    /// For each column, the constant that it holds, if any.
    pub columns: Vec<Option<i64>>,
    pub lists: usize,
    pub table_bytes: usize,
}

impl Plan {
    pub fn bytes(&self) -> usize {
        self.columns.len() * size_of::<Cells>() + self.lists * size_of::<Items>() + self.table_bytes
    }
}

/// Aligned, so that no key lies across two lines of the cache.
#[repr(C, align(64))]
pub(super) struct Keys(pub [Key; ROWS]);

pub(super) struct Machine {
    packing: Packing,
    pub columns: Vec<Cells>,
    pub lists: Vec<Items>,
    pub keys: Box<Keys>,
}

impl Machine {
    pub fn new(plan: &Plan) -> Self {
        let filled = |constant: &Option<i64>| Cells([constant.unwrap_or(0); ROWS + BLOCK]);
        let mut columns: Vec<Cells> = plan.columns.iter().map(filled).collect();
        columns[ROW_NUMBERS].0 = std::array::from_fn(|row| row as i64);
        columns[FIRST_ROW].0[0] = -1;
        let mut lists = vec![Items::default(); plan.lists];
        lists[INDICES].row_mut(0)[FIRST_ITEM..].iter_mut().zip(0..).for_each(|(it, at)| *it = at);
        lists[TRUTHS].row_mut(0).fill(-1);
        Self { packing: plan.packing, columns, lists, keys: Box::new(Keys([[0; 4]; ROWS])) }
    }

    pub fn load(&mut self, state: &[i64]) -> bool {
        let [before, items, after] = self.packing.split(state);
        let columns = &mut self.columns[FIRST_COORDINATE..];
        columns.iter_mut().zip(before).for_each(|(to, &x)| to.0[0] = x);
        if self.packing.list_at.is_none() {
            return true;
        }
        columns[before.len()].0[0] = items.len() as i64;
        columns[before.len() + 1..].iter_mut().zip(after).for_each(|(to, &x)| to.0[0] = x);
        let lanes = &mut self.lists[STATE_LIST].row_mut(0)[FIRST_ITEM..];
        let mut all_bits = 0;
        for (lane, &item) in lanes.iter_mut().zip(items) {
            (*lane, all_bits) = (item as i16, all_bits | item);
        }
        items.len() <= LONGEST_LIST && (0..ITEM_BOUND).contains(&all_bits)
    }

    #[inline]
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        code: &[Op],
        rows: usize,
        world: &World,
        sink: &mut dyn KeySink,
    ) -> Step {
        world.budget().tick((code.len() * (BLOCK + rows) / 32) as u64 + 1)?;
        simd.vectorize(
            #[inline(always)]
            move || {
                let rows = rows.min(ROWS);
                for op in code {
                    self.step(simd, op, rows, world, sink)?;
                }
                Ok(())
            },
        )
    }

    #[inline(always)]
    fn step<S: Simd>(
        &mut self,
        simd: S,
        op: &Op,
        rows: usize,
        world: &World,
        sink: &mut dyn KeySink,
    ) -> Step {
        let columns = &mut self.columns[..];
        macro_rules! fill {
            ($to:expr, |$at:ident| $vector:expr) => {
                for $at in blocks(rows) {
                    let vector: i64x8<S> = $vector;
                    vector.store_slice(&mut columns[$to].0[$at..$at + BLOCK]);
                }
            };
        }
        match *op {
            Op::Kernel { kernel, to, a, b, active } => {
                if !apart(
                    simd,
                    #[inline(always)]
                    || kernel.run(simd, columns, [to, a, b, active], rows),
                ) {
                    apply(columns, [to, a, b, active], rows, &|a, b| {
                        kernel.exactly(a, b).ok_or(Stop::GaveUp)
                    })?;
                }
            }
            Op::Apply { ref function, to, a, b, active } => {
                for row in { ActiveRows::NONE }.find(simd, &columns[active], rows).iter() {
                    columns[to].0[row] =
                        function.apply(columns[a].0[row], columns[b].0[row], world)?;
                }
            }
            Op::Select { to, test, then, otherwise } => fill!(to, |at| {
                let (then, otherwise) =
                    (columns[then].load(simd, at), columns[otherwise].load(simd, at));
                otherwise ^ ((then ^ otherwise) & columns[test].load(simd, at))
            }),
            Op::Spread { to, from } => {
                let all = i64x8::splat(simd, columns[from].0[0]);
                fill!(to, |at| all);
            }
            Op::Carry { to, from, rows: parents } => {
                let (earlier, later) = columns.split_at_mut(to);
                let (from, parents, to) = (&earlier[from], &earlier[parents], &mut later[0]);
                for at in blocks(rows) {
                    for row in at..at + BLOCK {
                        to.0[row] = from.at(parents.0[row] as usize);
                    }
                }
            }
            Op::LookUp { to, ref table, index } => {
                for row in 0..rows {
                    let entry =
                        usize::try_from(columns[index].0[row]).ok().and_then(|at| table.get(at));
                    columns[to].0[row] = *entry.unwrap_or(&0);
                }
            }
            Op::Require { test, active } => {
                for at in blocks(rows) {
                    let failed = columns[active].load(simd, at) & !columns[test].load(simd, at);
                    require(!failed.simd_lt(0).any_true())?;
                }
            }
            Op::RequireIndex { index, end, active } => {
                let mut outside = i64x8::splat(simd, 0);
                for at in blocks(rows) {
                    let (index, end) = (columns[index].load(simd, at), columns[end].load(simd, at));
                    outside |= (index | !(index - end)) & columns[active].load(simd, at);
                }
                require(!outside.simd_lt(0).any_true())?;
            }
            Op::Fold { into, rows: parents, from, active, function } => {
                for row in { ActiveRows::NONE }.find(simd, &columns[active], rows).iter() {
                    let (parent, item) = (columns[parents].0[row] as usize, columns[from].0[row]);
                    let so_far = &mut columns[into].0[parent % ROWS];
                    *so_far = function(*so_far, item).ok_or(Stop::GaveUp)?;
                }
            }
            Op::Limit { to, ref limit } => limit.run(simd, columns, to, rows)?,
            Op::Nest(ref nest) => self.nest(simd, nest, rows, world, sink)?,
            Op::List(ref op) => apart(
                simd,
                #[inline(always)]
                move || self.list_op(simd, op, rows),
            )?,
            Op::OpenSums { to } => {
                let first = sink.open_sums(rows)?;
                fill!(to, |at| columns[ROW_NUMBERS].load(simd, at) + first);
            }
            Op::Part(ref part) => apart(
                simd,
                #[inline(always)]
                move || self.part(simd, part, rows, sink),
            )?,
            Op::CloseSums => go_on(sink.close_sums(rows))?,
        }
        Ok(())
    }

    #[inline(always)]
    fn part<S: Simd>(&mut self, simd: S, part: &Part, rows: usize, sink: &mut dyn KeySink) -> Step {
        let (mut active, mut ints) = (ActiveRows::NONE, &part.ints[..]);
        active.find(simd, &self.columns[part.active], rows);
        if let Some(list) = part.list {
            self.list_keys(simd, part, list, &mut active)?;
        } else if let Some(&(first, place)) = ints.split_off_first() {
            let (first, mut all_bits) = (&self.columns[first], 0);
            for (key, row) in self.keys.0.iter_mut().zip(active.iter()) {
                let x = first.0[row] as u64;
                *key = [x << MARK_BITS, x >> (u64::BITS - MARK_BITS), 0, 0];
                all_bits |= first.0[row];
            }
            require(place.holds(all_bits))?;
        }
        for &(column, place) in ints {
            let (column, mut all_bits) = (&self.columns[column], 0);
            for (key, row) in self.keys.0.iter_mut().zip(active.iter()) {
                place.put(column.0[row], key);
                all_bits |= column.0[row];
            }
            require(place.holds(all_bits))?;
        }
        let keys = &self.keys.0[..active.len];
        let Some(sums) = part.sums else {
            return go_on(sink.add_states(part.game, keys)?);
        };
        let mut numbers = [0; ROWS];
        numbers.iter_mut().zip(active.iter()).for_each(|(it, row)| *it = self.columns[sums].0[row]);
        Ok(sink.add_parts(part.game, keys, &numbers[..keys.len()])?)
    }
}

#[cold]
fn apply(
    columns: &mut [Cells],
    [to, a, b, active]: [Column; 4],
    rows: usize,
    function: &dyn Fn(i64, i64) -> Step<i64>,
) -> Step {
    for row in 0..rows {
        if columns[active].0[row] != 0 {
            columns[to].0[row] = function(columns[a].0[row], columns[b].0[row])?;
        }
    }
    Ok(())
}

impl Function {
    #[inline(always)]
    fn apply(&self, a: i64, b: i64, world: &World) -> Step<i64> {
        let result = match self {
            Self::Unary(function) => function(a),
            Self::Binary(function) => function(a, b),
            Self::Remembered(remembered) => return remembered.result([a, b], world),
        };
        result.ok_or(Stop::GaveUp)
    }
}

impl Remembered {
    #[inline(never)]
    fn result(&self, ints: [i64; 2], world: &World) -> Step<i64> {
        if let Some(&known) = self.results.borrow().get(&ints) {
            return Ok(known);
        }
        let mut interpreter = Interpreter::new(world);
        for (variable, int) in self.variables.into_iter().zip(ints) {
            interpreter.set(variable, Some(Value::Int(int)));
        }
        let result = match interpreter.value(&self.expr) {
            Ok(Some(Value::Int(int))) => int,
            Ok(Some(Value::Bool(truth))) => truth.into(),
            _ => return Err(Stop::GaveUp),
        };
        let mut results = self.results.borrow_mut();
        if results.len() == MOST_REMEMBERED {
            results.clear();
        }
        results.insert(ints, result);
        Ok(result)
    }
}
