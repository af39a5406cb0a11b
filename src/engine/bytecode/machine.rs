//! Runs compiled rules.

use std::ops::{Index, IndexMut};

use fearless_simd::Simd;

use super::editor::Editor;
use super::ints::Ints;
use super::op::{Int, Label, List, Offering, Op};
use super::row::Row;
use super::small::{self, SmallState};
use super::{Options, lanes};
use crate::base::error::{Error, Result};
use crate::base::limits::Budget;
use crate::base::number;
use crate::base::operator::Arith;
use crate::base::optimiser::keep_the_branch;
use crate::base::ranges::len_of;
use crate::language::eval::{Value, World};
use crate::language::program::{Builtin, CoordinateType};
use crate::language::sum::Sum;

/// A longer list is left to the evaluator, which counts its memory.
pub(super) const LONGEST_LIST: usize = 1 << 12;

pub(super) enum Stop {
    GaveUp,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub(super) type Step<T = ()> = Result<T, Stop>;

pub(super) fn or_give_up<T>(result: Option<T>) -> Step<T> {
    result.ok_or(Stop::GaveUp)
}

fn require(condition: bool) -> Step {
    or_give_up(condition.then_some(()))
}

/// The coordinates are in the first registers of their kind.
#[derive(Default)]
pub(super) struct Machine {
    pub ints: Ints,
    pub lists: Vec<Row>,
    option: Sum,
    editor: Editor,
    small: SmallState,
    is_state_too_long: bool,
}

impl Index<Int> for Machine {
    type Output = i64;

    #[inline(always)]
    fn index(&self, register: Int) -> &i64 {
        &self.ints[register]
    }
}

impl IndexMut<Int> for Machine {
    #[inline(always)]
    fn index_mut(&mut self, register: Int) -> &mut i64 {
        &mut self.ints[register]
    }
}

impl Index<List> for Machine {
    type Output = Row;

    #[inline(always)]
    fn index(&self, register: List) -> &Row {
        &self.lists[usize::from(register.0)]
    }
}

impl IndexMut<List> for Machine {
    #[inline(always)]
    fn index_mut(&mut self, register: List) -> &mut Row {
        &mut self.lists[usize::from(register.0)]
    }
}

impl Machine {
    pub fn load<'a>(&mut self, fields: impl Iterator<Item = (CoordinateType, &'a [i64])>) {
        let (mut ints, mut lists) = (0, 0);
        self.is_state_too_long = false;
        for (kind, words) in fields {
            if kind == CoordinateType::Int {
                self.ints[Int(ints)] = words[0];
                ints += 1;
            } else {
                self.is_state_too_long |= words.len() > LONGEST_LIST;
                let len = words.len().min(LONGEST_LIST);
                self.lists[lists].set_len(len);
                self.lists[lists].copy_from_slice(&words[..len]);
                if lists == 0 {
                    self.editor.load(words);
                }
                lists += 1;
            }
        }
    }

    #[inline(always)]
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        code: &[Op],
        world: &World,
        options: &mut impl Options,
    ) -> Step {
        require(!self.is_state_too_long)?;
        self.editor.clear();
        let (budget, mut next) = (world.budget(), 0);
        while let Some(op) = code.get(next) {
            next += 1;
            match *op {
                Op::Copy(to, from) => self[to] = self[from],
                Op::Add(to, a, b) => self[to] = or_give_up(self[a].checked_add(self[b]))?,
                Op::Subtract(to, a, b) => self[to] = or_give_up(self[a].checked_sub(self[b]))?,
                Op::Arith(to, operator, a, b) => {
                    self[to] = or_give_up(operator.apply(self[a], self[b]).ok())?
                }
                Op::Min(to, a, b) => self[to] = self[a].min(self[b]),
                Op::Max(to, a, b) => self[to] = self[a].max(self[b]),
                Op::Len(to, list) => self[to] = self[list].len() as i64,
                Op::Index(to, list, index) => self[to] = self[list][self.place(list, index)?],
                Op::Jump(label) => next = label.0.into(),
                Op::JumpIfEqual(a, b, label) => jump_if(self[a] == self[b], label, &mut next),
                Op::JumpIfUnequal(a, b, label) => jump_if(self[a] != self[b], label, &mut next),
                Op::JumpIfLess(a, b, label) => jump_if(self[a] < self[b], label, &mut next),
                Op::JumpIfAtMost(a, b, label) => jump_if(self[a] <= self[b], label, &mut next),
                Op::Next { counter, last, body } => {
                    if self.advance(counter, last, budget)? {
                        next = body.0.into();
                    }
                }
                Op::Clear(list) => self[list].set_len(0),
                Op::Push(list, item) => {
                    let item = self[item];
                    self.room(list, 1)?[0] = item;
                }
                Op::Set { list, index, item } => {
                    let (index, item) = (self.place(list, index)?, self[item]);
                    self[list][index] = item;
                }
                Op::Append(to, from) => self.append(to, from, 0..self[from].len())?,
                Op::Lanes(ref op) => lanes::run(simd, self, op)?,
                Op::OfferSmall(list, Offering { game, is_bag, done, .. }) => {
                    let list = &self.lists[usize::from(list.0)];
                    if self.small.set(simd, list) {
                        if is_bag {
                            small::sort(&mut self.small.chunks, list.len());
                        }
                        let state = std::slice::from_ref(&self.small.chunks);
                        options.add_small(game, state, small::size(list.len()))?;
                        next = done.0.into();
                    }
                }
                Op::OfferEdit(ref edit, offering) => {
                    let is_queued = self.editor.queue(simd, edit, &self.ints);
                    if !is_queued || self.editor.is_full() {
                        self.editor.flush(simd, edit, offering, options)?;
                    }
                    if is_queued {
                        keep_the_branch();
                        next = offering.done.0.into();
                        // Nearly always the end of a loop, which is run without a turn of its own.
                        if let Some(&Op::Next { counter, last, body }) = code.get(next) {
                            match self.advance(counter, last, budget)? {
                                true => next = body.0.into(),
                                false => next += 1,
                            }
                        }
                    }
                }
                Op::Begin => self.option.clear(),
                Op::WriteInt { value, bounds: [lowest, highest], stray } => {
                    match (self[lowest]..=self[highest]).contains(&self[value]) {
                        true => self.option.push_word(self.ints[value], budget)?,
                        false => next = or_give_up(stray)?.0.into(),
                    }
                }
                Op::WriteList { list, is_bag, stray } => match self[list]
                    .iter()
                    .fold(0, |bits, element| bits | element)
                {
                    0.. => {
                        self.option.push_list(&self.lists[usize::from(list.0)], is_bag, budget)?
                    }
                    _ => next = or_give_up(stray)?.0.into(),
                },
                Op::Close { game, copies } => {
                    self.option.close(game, self[copies] as u64, budget)?
                }
                Op::Offer => options.add(&self.option)?,
                _ => self.rarer(op, world)?,
            }
        }
        // A rule has at most one edit.
        for op in code {
            if let Op::OfferEdit(edit, offering) = op {
                return self.editor.flush(simd, edit, *offering, options);
            }
        }
        Ok(())
    }

    /// Raises a loop's counter, unless it has had its last value.
    #[inline(always)]
    fn advance(&mut self, counter: Int, last: Int, budget: &Budget) -> Result<bool> {
        budget.tick(1)?;
        let goes_on = self[counter] < self[last];
        if goes_on {
            self[counter] += 1;
        } else {
            keep_the_branch();
        }
        Ok(goes_on)
    }

    #[inline(never)]
    fn rarer(&mut self, op: &Op, world: &World) -> Step {
        match *op {
            Op::RequireNatural(x) => require(self[x] >= 0)?,
            Op::Function(to, function, x) => self[to] = or_give_up(of_integer(function, self[x]))?,
            Op::Gcd(to, a, b) => {
                self[to] = or_give_up(
                    number::gcd(self[a].unsigned_abs(), self[b].unsigned_abs()).try_into().ok(),
                )?
            }
            Op::Fold(to, function, list) => self[to] = or_give_up(of_list(function, &self[list]))?,
            Op::Order(to, a, b) => self[to] = self[a][..].cmp(&self[b]) as i64,
            Op::Contains(to, list, item) => self[to] = self[list].contains(&self[item]).into(),
            Op::Member(to, ref set, item) => {
                self[to] = match &**set {
                    Value::Endless(set) => set.contains(self[item], world)?.into(),
                    Value::List(list) => {
                        list.contains(&Value::Int(self[item]), world.budget())?.into()
                    }
                    _ => return Err(Stop::GaveUp),
                }
            }
            _ => self.change_list(op, world.budget())?,
        }
        Ok(())
    }

    fn change_list(&mut self, op: &Op, budget: &Budget) -> Step {
        match *op {
            Op::AppendSlice(_, _, first, last) if self[last] < self[first] => {}
            Op::AppendSlice(to, from, first, last) => {
                self.append(to, from, self.place(from, first)?..self.place(from, last)? + 1)?
            }
            Op::AppendRange(to, first, last) => {
                let range = self[first]..=self[last];
                self.room(to, len_of(&range))?
                    .iter_mut()
                    .zip(range)
                    .for_each(|(slot, item)| *slot = item);
            }
            Op::AppendRepeat { to, item, count } => {
                let (item, count) = (self[item], or_give_up(self[count].try_into().ok())?);
                self.room(to, count)?.fill(item);
            }
            Op::AppendRow(to, ref rows, index) => {
                let Value::List(rows) = &**rows else { return Err(Stop::GaveUp) };
                let index = or_give_up(
                    usize::try_from(self[index]).ok().filter(|&index| index < rows.len()),
                )?;
                let Value::List(row) = rows.at(index) else { return Err(Stop::GaveUp) };
                self.room(to, row.len())?.copy_from_slice(or_give_up(row.as_ints())?);
            }
            Op::AppendFactors(to, function, n) => {
                let n = or_give_up(u64::try_from(self[n]).ok())?;
                budget.tick(number::factorising_steps(n))?;
                let found = if function == Builtin::Divisors {
                    number::divisors(n)
                } else {
                    number::prime_factors(n)
                };
                self.room(to, found.len())?
                    .iter_mut()
                    .zip(found)
                    .for_each(|(slot, factor)| *slot = factor as i64);
            }
            Op::Remove(list, index) => {
                let index = self.place(list, index)?;
                let len = self[list].len();
                self[list].copy_within(index + 1.., index);
                self[list].set_len(len - 1);
            }
            Op::Sort { list, distinct } => {
                self[list].sort_unstable();
                if distinct {
                    self[list].retain(|last, item| last != Some(item));
                }
            }
            Op::Reverse(list) => self[list].reverse(),
            Op::Except(list, excluded) => {
                let mut kept = std::mem::take(&mut self[list]);
                kept.retain(|_, item| self[excluded].binary_search(&item).is_err());
                self[list] = kept;
            }
            Op::KeepAmounts(list, most) => {
                let most = self[most];
                require(self[list].iter().all(|&amount| amount >= 0))?;
                self[list].retain(|_, amount| (1..=most).contains(&amount));
            }
            _ => unreachable!("`run` and `rarer` handle the rest"),
        }
        Ok(())
    }

    #[inline(always)]
    fn place(&self, list: List, index: Int) -> Step<usize> {
        or_give_up(usize::try_from(self[index]).ok().filter(|&index| index < self[list].len()))
    }

    /// Adds `more` items to a list, and gives them to be overwritten.
    #[inline(always)]
    fn room(&mut self, list: List, more: usize) -> Step<&mut [i64]> {
        require(more <= LONGEST_LIST - self[list].len())?;
        Ok(self[list].grow(more))
    }

    #[inline]
    fn append(&mut self, to: List, from: List, indices: std::ops::Range<usize>) -> Step {
        self.room(to, indices.len())?;
        let [to, from] = self
            .lists
            .get_disjoint_mut([to, from].map(|list| usize::from(list.0)))
            .map_err(|_| Stop::GaveUp)?;
        let start = to.len() - indices.len();
        to[start..].copy_from_slice(&from[indices]);
        Ok(())
    }
}

#[inline(always)]
fn jump_if(condition: bool, label: Label, next: &mut usize) {
    if condition {
        keep_the_branch();
        *next = label.0.into();
    }
}

fn of_integer(function: Builtin, x: i64) -> Option<i64> {
    let natural = u64::try_from(x).ok();
    match function {
        Builtin::Abs => x.checked_abs(),
        Builtin::Isqrt => x.checked_isqrt(),
        Builtin::Popcount => Some(natural?.count_ones().into()),
        Builtin::BitLength => Some((u64::BITS - natural?.leading_zeros()).into()),
        Builtin::IsPrime => Some(natural.is_some_and(number::is_prime).into()),
        _ => None,
    }
}

fn of_list(function: Builtin, list: &[i64]) -> Option<i64> {
    let operator = match function {
        Builtin::Min => return list.iter().copied().min(),
        Builtin::Max => return list.iter().copied().max(),
        Builtin::Sum => Arith::Add,
        _ => Arith::Xor,
    };
    list.iter().try_fold(0, |so_far, &item| operator.apply(so_far, item).ok())
}
