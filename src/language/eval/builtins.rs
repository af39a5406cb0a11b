//! The built-in functions. The checker has counted their arguments.

use super::expressions::{arithmetic, index_into};
use super::{Endless, Evaluator, List, ListBuilder, Recipe, Value};
use crate::base::error::{Error, Result};
use crate::base::limits::Budget;
use crate::base::number;
use crate::base::operator::Arith;
use crate::base::text::Span;
use crate::language::program::{Builtin, Expr};

impl Evaluator<'_> {
    pub(super) fn builtin(
        &mut self,
        function: Builtin,
        arguments: &[Expr],
        span: &Span,
    ) -> Result<Value> {
        use Builtin::*;
        let budget = self.world.budget();
        let first = &arguments[0];
        Ok(match function {
            Min | Max | Gcd | Lcm | Len | Sum | Any | All | XorAll => {
                self.fold(function, arguments, span)?
            }
            Abs => {
                let x = self.int(first)?;
                Value::Int(if x < 0 { arithmetic(Arith::Subtract, 0, x, span)? } else { x })
            }
            Isqrt => Value::Int(self.at_least(0, first)?.isqrt() as i64),
            Popcount => Value::Int(self.at_least(0, first)?.count_ones().into()),
            BitLength => Value::Int((u64::BITS - self.at_least(0, first)?.leading_zeros()).into()),
            IsPrime => Value::Bool(u64::try_from(self.int(first)?).is_ok_and(number::is_prime)),
            NimMul => {
                let product =
                    number::nim_product(self.at_least(0, first)?, self.at_least(0, &arguments[1])?);
                Value::Int(product.try_into().map_err(|_| Error::overflow())?)
            }
            Divisors | PrimeFactors => {
                let n = self.at_least(0, first)?;
                budget.tick(number::factorising_steps(n))?;
                naturals(
                    if function == Divisors {
                        number::divisors(n)
                    } else {
                        number::prime_factors(n)
                    },
                    budget,
                )?
            }
            Digits => {
                let n = self.at_least(0, first)?;
                let base = arguments.get(1).map_or(Ok(10), |base| self.at_least(2, base))?;
                let shifted = std::iter::successors(Some(n), |rest| {
                    Some(rest / base).filter(|&rest| rest > 0)
                });
                naturals(
                    shifted.map(|rest| rest % base).collect::<Vec<_>>().into_iter().rev(),
                    budget,
                )?
            }
            Powers => Endless::value(Recipe::Powers(self.at_least(2, first)? as i64))?,
            Upto | Amounts | PartCounts => {
                let (set, most) = (self.value(first)?, self.int(&arguments[1])?);
                match function {
                    Upto => self.members_between(&set, i64::MIN, most, &first.span)?.into(),
                    _ => self.positive_members(function, &set, most, &first.span)?.into(),
                }
            }
            Repeat => {
                let (item, count) = (self.value(first)?, self.at_least(0, &arguments[1])?);
                List::collect(std::iter::repeat_n(item, count as usize), budget)?.into()
            }
            Sorted | Reversed | Enumerate | Zip | With | Without | Subsets => {
                self.rearranged(function, arguments)?.into()
            }
        })
    }

    fn rearranged(&mut self, function: Builtin, arguments: &[Expr]) -> Result<List> {
        let budget = self.world.budget();
        let list = self.list(&arguments[0])?;
        match function {
            Builtin::Sorted => list.sorted(false, budget),
            Builtin::Reversed => List::collect(list.iter().rev(), budget),
            Builtin::Enumerate => {
                zip(&[List::range(0..=list.len() as i64 - 1, budget)?, list], budget)
            }
            Builtin::Zip => {
                let others = arguments[1..].iter().map(|other| self.list(other));
                zip(&std::iter::once(Ok(list)).chain(others).collect::<Result<Vec<_>>>()?, budget)
            }
            Builtin::Subsets => {
                let size = arguments.get(1).map(|size| self.at_least(0, size)).transpose()?;
                subsets(&list, size.map(|size| size as usize), budget)
            }
            _ => {
                let index = index_into(&list, self.int(&arguments[1])?, &arguments[1].span)?;
                let replacement = arguments.get(2).map(|value| self.value(value)).transpose()?;
                let after = (index + 1..list.len()).map(|index| list.at(index));
                List::collect(list.iter().take(index).chain(replacement).chain(after), budget)
            }
        }
    }

    fn at_least(&mut self, least: u64, expr: &Expr) -> Result<u64> {
        let value = self.int(expr)?;
        let fitting = u64::try_from(value).ok().filter(|&value| value >= least);
        fitting.ok_or_else(|| {
            Error::invalid(format!("this must be at least {least}, and is {value}")).at(&expr.span)
        })
    }
}

fn naturals(values: impl IntoIterator<Item = u64>, budget: &Budget) -> Result<Value> {
    List::collect(values.into_iter().map(|value| Value::Int(value as i64)), budget).map(Value::List)
}

/// As long as the shortest.
fn zip(lists: &[List], budget: &Budget) -> Result<List> {
    let len = lists.iter().map(List::len).min().unwrap_or(0);
    let mut rows = ListBuilder::new(budget);
    rows.expect(len)?;
    for index in 0..len {
        rows.push(List::collect(lists.iter().map(|list| list.at(index)), budget)?.into())?;
    }
    rows.finish()
}

/// Every choice of elements, or of `size` of them, each in the list's order. For an ascending list
/// they come in ascending order.
fn subsets(list: &List, size: Option<usize>, budget: &Budget) -> Result<List> {
    let mut all = ListBuilder::new(budget);
    all.expect(count_subsets(list.len(), size))?;
    all.expect(size.filter(|&size| size <= list.len()).unwrap_or(0))?;
    let mut chosen: Vec<usize> = Vec::new();
    let mut next = 0;
    loop {
        if size.is_none_or(|size| size == chosen.len()) {
            all.push(List::collect(chosen.iter().map(|&index| list.at(index)), budget)?.into())?;
        }
        // Extend the choice if that can still lead somewhere, and otherwise advance its last index.
        while size.map_or(next >= list.len(), |size| {
            chosen.len() == size || size - chosen.len() > list.len() - next
        }) {
            let Some(last) = chosen.pop() else { return all.finish() };
            next = last + 1;
        }
        budget.tick(1)?;
        chosen.push(next);
        next += 1;
    }
}

/// Saturates.
fn count_subsets(len: usize, size: Option<usize>) -> usize {
    let count = match size {
        None => u32::try_from(len).ok().and_then(|len| 1usize.checked_shl(len)),
        Some(size) if size > len => Some(0),
        Some(size) => (0..size.min(len - size))
            .try_fold(1usize, |count, taken| Some(count.checked_mul(len - taken)? / (taken + 1))),
    };
    count.unwrap_or(usize::MAX)
}
