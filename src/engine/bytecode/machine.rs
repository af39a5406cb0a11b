//! Runs compiled rules.

use std::ops::{Index, IndexMut};

use super::Options;
use super::ints::Ints;
use super::op::{Int, Label, List, Op};
use crate::base::error::{Error, Result};
use crate::base::limits::Budget;
use crate::base::number;
use crate::base::optimiser::keep_the_branch;
use crate::base::ranges::len_of;
use crate::language::eval::{Flow, Value, World};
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
    pub lists: Vec<Vec<i64>>,
    option: Sum,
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
    type Output = Vec<i64>;

    #[inline(always)]
    fn index(&self, register: List) -> &Vec<i64> {
        &self.lists[usize::from(register.0)]
    }
}

impl IndexMut<List> for Machine {
    #[inline(always)]
    fn index_mut(&mut self, register: List) -> &mut Vec<i64> {
        &mut self.lists[usize::from(register.0)]
    }
}

impl Machine {
    pub fn load<'a>(&mut self, fields: impl Iterator<Item = (CoordinateType, &'a [i64])>) {
        let (mut ints, mut lists) = (0, 0);
        self.is_state_too_long = false;
        for (kind, words) in fields {
            if kind.is_integer() {
                self.ints[Int(ints)] = words[0];
                ints += 1;
            } else {
                self.is_state_too_long |= words.len() > LONGEST_LIST;
                self.lists[lists].clear();
                self.lists[lists].extend_from_slice(&words[..words.len().min(LONGEST_LIST)]);
                lists += 1;
            }
        }
    }

    pub fn run(&mut self, code: &[Op], world: &World, options: &mut impl Options) -> Step<Flow> {
        require(!self.is_state_too_long)?;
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
                Op::Clear(list) => self[list].clear(),
                Op::Push(list, item) => {
                    let item = self[item];
                    self.with_room(list, 1)?.push(item);
                }
                Op::Set { list, index, item } => {
                    let (index, item) = (self.place(list, index)?, self[item]);
                    self[list][index] = item;
                }
                Op::Append(to, from) => self.append(to, from, 0..self[from].len())?,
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
                Op::Offer if options.add(&self.option)?.is_break() => return Ok(Flow::Break(())),
                Op::Offer => {}
                _ => self.rarer(op, world)?,
            }
        }
        Ok(Flow::Continue(()))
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
            Op::GiveUp => return Err(Stop::GaveUp),
            Op::Unary(to, x, apply) => self[to] = or_give_up(apply(self[x]))?,
            Op::Binary(to, a, b, apply) => self[to] = or_give_up(apply(self[a], self[b]))?,
            Op::Fold(to, start, list, apply) => {
                self[to] = or_give_up(self[list].iter().copied().try_fold(self[start], apply))?
            }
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
                self.with_room(to, len_of(&range))?.extend(range);
            }
            Op::AppendRepeat { to, item, count } => {
                let (item, count) = (self[item], or_give_up(self[count].try_into().ok())?);
                self.with_room(to, count)?.extend(std::iter::repeat_n(item, count));
            }
            Op::AppendRow(to, ref rows, index) => {
                let index = or_give_up(
                    usize::try_from(self[index]).ok().filter(|&index| index < rows.len()),
                )?;
                let Value::List(row) = rows.at(index) else { return Err(Stop::GaveUp) };
                self.with_room(to, row.len())?.extend_from_slice(or_give_up(row.as_ints())?);
            }
            Op::AppendFactors(to, function, n) => {
                let n = or_give_up(u64::try_from(self[n]).ok())?;
                budget.tick(number::factorising_steps(n))?;
                let found = if function == Builtin::Divisors {
                    number::divisors(n)
                } else {
                    number::prime_factors(n)
                };
                self.with_room(to, found.len())?.extend(found.iter().map(|&factor| factor as i64));
            }
            Op::Remove(list, index) => {
                let index = self.place(list, index)?;
                self[list].remove(index);
            }
            Op::Sort { list, distinct } => {
                self[list].sort_unstable();
                if distinct {
                    self[list].dedup();
                }
            }
            Op::Reverse(list) => self[list].reverse(),
            Op::Except(list, excluded) => {
                let mut kept = std::mem::take(&mut self[list]);
                kept.retain(|item| self[excluded].binary_search(item).is_err());
                self[list] = kept;
            }
            Op::KeepAmounts(list, most) => {
                let most = self[most];
                require(self[list].iter().all(|&amount| amount >= 0))?;
                self[list].retain(|amount| (1..=most).contains(amount));
            }
            _ => unreachable!("`run` and `rarer` handle the rest"),
        }
        Ok(())
    }

    #[inline(always)]
    fn place(&self, list: List, index: Int) -> Step<usize> {
        or_give_up(usize::try_from(self[index]).ok().filter(|&index| index < self[list].len()))
    }

    /// A list that may get `more` items.
    #[inline(always)]
    fn with_room(&mut self, list: List, more: usize) -> Step<&mut Vec<i64>> {
        require(more <= LONGEST_LIST - self[list].len())?;
        Ok(&mut self[list])
    }

    #[inline]
    fn append(&mut self, to: List, from: List, indices: std::ops::Range<usize>) -> Step {
        self.with_room(to, indices.len())?;
        let [to, from] = self
            .lists
            .get_disjoint_mut([to, from].map(|list| usize::from(list.0)))
            .map_err(|_| Stop::GaveUp)?;
        to.extend_from_slice(&from[indices]);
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
