//! The built-in functions.

use super::Translator;
use super::figures::refuse_figures;
use super::folds::Fold;
use super::kind::Kind;
use super::phrase::{Phrase, endless, least_of, listed};
use crate::base::error::Result;
use crate::base::operator::Arith;
use crate::base::text::Span;
use crate::emit::expression::Level;
use crate::language::program::Builtin;
use crate::lower::Expr;

impl Translator<'_> {
    pub(super) fn builtin(
        &mut self,
        function: Builtin,
        operands: &[Expr],
        whole: &Expr,
    ) -> Result<Phrase> {
        use Builtin::*;
        let place = &whole.span;
        let (name, kind, least) = match (function, operands) {
            (Len, [list]) => return self.fold_over(Fold::Count, list),
            (Sum, [list]) => return self.fold_over(Fold::Sum, list),
            (XorAll, [list]) => return self.fold_over(Fold::Xor, list),
            (Any, [list]) => return self.fold_over(Fold::Any, list),
            (All, [list]) => return self.fold_over(Fold::All, list),
            (Upto | Amounts | PartCounts, _) => return self.set(whole),
            (Min | Max | Gcd | Lcm, [_, _, ..]) => return self.pairwise(function, operands),
            (
                Min | Max | Gcd | Lcm | Sorted | Reversed | With | Without | Subsets | Enumerate
                | Zip,
                _,
            ) => {
                return self.of_lists(function, operands, place);
            }
            (Repeat, [item, count]) => {
                let (item, count) = (self.expr(item)?, self.integer(count)?);
                let (item, least) = (self.wide(item.clone()), item.least);
                return Ok(Phrase::call("repeat", [&item, &count], item.kind.clone().list())
                    .at_least(least));
            }
            (Abs, _) => (self.pick("std::llabs", "abs"), Kind::Int, 0),
            (Isqrt, _) => ("isqrt", Kind::Int, 0),
            (Popcount, _) => ("popcount", Kind::Int, 0),
            (BitLength, _) => (self.pick("bit_length", "int.bit_length"), Kind::Int, 0),
            (IsPrime, _) => ("is_prime", Kind::Bool, 0),
            (NimMul, _) => (self.pick("nim_product", "nim_mul"), Kind::Int, 0),
            (Divisors, _) => ("divisors", Kind::Int.list(), 1),
            (PrimeFactors, _) => ("prime_factors", Kind::Int.list(), 2),
            (Digits, _) => ("digits", Kind::Int.list(), 0),
            (Powers, _) => return Err(endless(place)),
            _ => return self.on_figures(function, operands, place),
        };
        let integers = operands.iter().map(|one| self.integer(one)).collect::<Result<Vec<_>>>()?;
        Ok(Phrase::call(name, &integers, kind).at_least(least))
    }

    fn pairwise(&mut self, function: Builtin, operands: &[Expr]) -> Result<Phrase> {
        let mut result = self.integer(&operands[0])?;
        for operand in &operands[1..] {
            let next = self.integer(operand)?;
            result = self.pair(function, result, next);
        }
        Ok(result)
    }

    /// The least, the greatest, the gcd or the lcm of two integers.
    pub(super) fn pair(&self, function: Builtin, a: Phrase, b: Phrase) -> Phrase {
        let (name, least) = match function {
            Builtin::Min => ("min", least_of([&a, &b])),
            Builtin::Max => ("max", a.least.max(b.least)),
            Builtin::Gcd => ("gcd", 0),
            _ => ("lcm", 0),
        };
        let bounds = [&a, &b].into_iter().flat_map(|one| one.below.iter().chain([&one.text]));
        let below = bounds.filter(|_| function == Builtin::Min).cloned().collect();
        let name = format!("{}{name}", self.pick("std::", ""));
        Phrase { below, least, ..Phrase::call(&name, [&self.wide(a), &self.wide(b)], Kind::Int) }
    }

    fn of_lists(&mut self, function: Builtin, operands: &[Expr], place: &Span) -> Result<Phrase> {
        let (list, item) = self.uniform(&operands[0])?;
        if matches!(function, Builtin::Min | Builtin::Max | Builtin::Sorted) {
            refuse_figures(&item, "order", place)?;
        }
        let (mut kind, mut least, mut all) = (list.kind.clone(), list.least, vec![list]);
        for (at, operand) in operands.iter().enumerate().skip(1) {
            all.push(match function {
                Builtin::Zip => self.uniform(operand)?.0,
                Builtin::With if at == 2 => self.typed(operand, item.clone())?,
                _ => self.integer(operand)?,
            });
        }
        match function {
            Builtin::Min | Builtin::Max | Builtin::Gcd | Builtin::Lcm => kind = item,
            Builtin::Subsets => kind = kind.list(),
            Builtin::With => least = least.min(all[2].least),
            Builtin::Enumerate => {
                let list = self.named("items", all.remove(0));
                let last = self.arithmetic(self.len(&list), Arith::Subtract, Phrase::int(1));
                return self.rows(vec![self.range(&Phrase::int(0), &last), list], place);
            }
            Builtin::Zip => return self.rows(all, place),
            _ => {}
        }
        let name = match function {
            Builtin::Min => self.pick("least_of", "min"),
            Builtin::Max => self.pick("greatest_of", "max"),
            Builtin::Gcd => "gcd_of",
            Builtin::Lcm => "lcm_of",
            Builtin::Sorted => "sorted",
            Builtin::Reversed => self.pick("reversed", "backwards"),
            Builtin::With => "replaced",
            Builtin::Without => "without",
            _ => "subsets",
        };
        let least = if matches!(function, Builtin::Gcd | Builtin::Lcm) { 0 } else { least };
        Ok(Phrase::call(name, &all, kind).at_least(least))
    }

    pub(super) fn len(&self, list: &Phrase) -> Phrase {
        match &list.kind {
            Kind::Tuple(kinds) => Phrase::int(kinds.len() as i64),
            _ => Phrase::call("len", [list], Kind::Int).at_least(0),
        }
    }

    /// The rows of some columns, as far as all of them go.
    fn rows(&self, columns: Vec<Phrase>, place: &Span) -> Result<Phrase> {
        let row =
            Kind::row(columns.iter().map(|one| one.kind.item().unwrap_or_default()).collect());
        let least = least_of(&columns);
        let columns = if row.item().is_some() { self.alike(columns, place)?.0 } else { columns };
        let name = self.pick(format!("zipped<{}>", row.spelt()), "zipped".to_owned());
        Ok(Phrase::new(format!("{name}({})", listed(&columns)), Level::Atom, row.list())
            .at_least(least))
    }
}
