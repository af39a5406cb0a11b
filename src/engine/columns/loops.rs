//! Compiles loops that count, and notes what is known of their counters.

use super::compiler::{Compiler, Held, Int, Rest};
use super::op::{BitTest, Count, Limit, Op, Sieve};
use crate::base::limits::with_stack;
use crate::base::operator::{Arith, Relation};
use crate::lower::{Expr, Operation, Step, Type, Var};

/// A loop inside an expression is run to its end, where the evaluator might stop at once.
const MOST_TURNS_IN_AN_EXPRESSION: u64 = 1 << 12;
/// A loop with constant ends has few values if it has no more turns than this.
const FEW_TURNS: u64 = 64;

/// The numbers from `first` to `end - short_by`.
pub(super) struct Turns {
    first: Int,
    end: Int,
    short_by: i64,
    sieve: Option<Sieve>,
}

impl Turns {
    pub fn new(first: Int, end: Int, short_by: i64) -> Self {
        Self { first, end, short_by, sieve: None }
    }
}

/// The test that `mask >> index & pattern == wanted`, however it is written.
pub(super) struct Bits<'a> {
    pub mask: &'a Expr,
    pub index: &'a Expr,
    pub pattern: i64,
    pub wanted: i64,
    /// If it is written with `pattern << index`, a large index overflows.
    pub may_overflow: bool,
}

impl<'a> Bits<'a> {
    pub fn of(relation: Relation, a: &'a Expr, b: &Expr) -> Option<Self> {
        let shifted_down = |shifted: &'a Expr, pattern| match arith(shifted)? {
            (Arith::ShiftRight, mask, index) => Some((mask, index, pattern, false)),
            (Arith::Divide, mask, by) => {
                shifted_up(by).filter(|it| it.0 == 1).map(|it| (mask, it.1, pattern, true))
            }
            _ => None,
        };
        let picked = |mask, picker| {
            let (pattern, index) = shifted_up(picker).filter(|_| b.as_int() == Some(0))?;
            Some((mask, index, pattern, true))
        };
        let (mask, index, pattern, may_overflow) = match arith(a)? {
            (Arith::Remainder, x, two) if two.as_int() == Some(2) => shifted_down(x, 1)?,
            (Arith::BitAnd, x, y) => match y.as_int() {
                Some(pattern) => shifted_down(x, pattern)?,
                None => picked(x, y).or_else(|| picked(y, x))?,
            },
            _ => return None,
        };
        let wanted = match (relation, b.as_int()?, pattern) {
            (Relation::Equal, wanted, 1..256) if wanted & !pattern == 0 => wanted,
            (Relation::Unequal | Relation::Greater, 0, 1) => 1,
            (Relation::Unequal, 1, 1) => 0,
            _ => return None,
        };
        Some(Self { mask, index, pattern, wanted, may_overflow })
    }
}

fn arith(expr: &Expr) -> Option<(Arith, &Expr, &Expr)> {
    if let (Operation::Arith(it), [a, b]) = expr.applied()? { Some((it, a, b)) } else { None }
}

/// The parts of `constant << index`, or of `2 ** index`.
fn shifted_up(expr: &Expr) -> Option<(i64, &Expr)> {
    match arith(expr)? {
        (Arith::ShiftLeft, constant, index) => Some((constant.as_int()?, index)),
        (Arith::Power, two, index) if two.as_int() == Some(2) => Some((1, index)),
        _ => None,
    }
}

/// Takes a small constant off the end of a sum.
fn with_offset(expr: &Expr) -> (&Expr, i64) {
    match arith(expr).map(|(operator, a, b)| (operator, a, b.as_int())) {
        Some((Arith::Add, a, Some(offset @ 0..32))) => (a, offset),
        Some((Arith::Subtract, a, Some(offset @ 0..32))) => (a, -offset),
        _ => (expr, 0),
    }
}

/// Adds the tests that must all hold for `test` to, in order.
fn add_conjuncts<'a>(test: &'a Expr, all: &mut Vec<&'a Expr>) {
    match test.applied() {
        Some((Operation::And, parts)) => {
            parts.iter().for_each(|part| with_stack(|| add_conjuncts(part, all)));
        }
        _ => all.push(test),
    }
}

impl<'w> Compiler<'w> {
    /// A `for` over a range, with the steps that it governs.
    pub(super) fn range_loop(
        &mut self,
        variable: Var,
        [first, last]: [&Expr; 2],
        mut later: &[Step],
        rest: Rest<'_, 'w>,
    ) -> Option<()> {
        let (end, offset) = with_offset(last);
        let (is_natural, start) = (self.is_natural(first), self.int(first)?);
        let mut turns = Turns::new(start, self.int(end)?, -offset);
        let mut tests = Vec::new();
        while let [Step::If(test), others @ ..] = later {
            add_conjuncts(test, &mut tests);
            later = others;
        }
        let bound = match offset {
            ..0 => Some(turns.end.column),
            0 => self.below.get(&turns.end.column).copied(),
            1.. => None,
        };
        let is_taken = |test: &&&Expr| {
            let Some((Operation::Compare(relation), [a, b])) = test.applied() else { return false };
            match Bits::of(relation, a, b) {
                _ if !self.hoists => false,
                Some(bits) => self.sift(&mut turns, variable, &bits).is_some(),
                // The sieve must see every turn that reaches its tests, as one may raise an error.
                None if turns.sieve.is_some() => false,
                None => self.limit(&mut turns, variable, relation, [a, b]).is_some(),
            }
        };
        let taken = tests.iter().take_while(is_taken).count();
        let guards: Vec<Step> = tests[taken..].iter().map(|&it| Step::If(it.clone())).collect();
        let is_long =
            first.as_int().zip(last.as_int()).is_some_and(|(a, b)| b.abs_diff(a) >= FEW_TURNS);
        let has_few = !is_long && self.has_few_values(first) && self.has_few_values(last);
        self.note_values(variable, has_few);
        self.nest(Some(turns), &mut |this, counter| {
            this.variables.insert(variable, Held::Int(counter));
            this.below.extend(bound.filter(|_| is_natural).map(|it| (counter.column, it)));
            this.steps(&guards, &mut |this| this.steps(later, rest))
        })
    }

    /// Leaves a test to the loop's sieve, if it reads bits that the counter numbers. The counter must
    /// then stay where that raises no error.
    fn sift(&mut self, turns: &mut Turns, counter: Var, bits: &Bits) -> Option<()> {
        let (index, shift) = with_offset(bits.index);
        let top = i64::from(bits.pattern.ilog2());
        let (lowest, highest) = (-shift, if bits.may_overflow { 62 - shift - top } else { 63 });
        let (lowest, highest) = (lowest.max(0), highest.min(63));
        let fits = self.constant(turns.first).is_none_or(|first| lowest <= first)
            && self.constant(turns.end).is_none_or(|end| end <= highest + turns.short_by);
        let is_outer = !bits.mask.free_variables().contains(&counter);
        (fits && is_outer && index.as_variable() == Some(counter)).then_some(())?;
        let mask = self.int(bits.mask).and_then(|mask| self.here(mask))?;
        let sieve = turns.sieve.get_or_insert(Sieve { tests: Vec::new(), lowest, highest });
        (sieve.lowest, sieve.highest) = (sieve.lowest.max(lowest), sieve.highest.min(highest));
        let test = |bit| BitTest { mask, offset: shift + bit, is_set: bits.wanted >> bit & 1 == 1 };
        sieve.tests.extend((0..=top).filter(|bit| bits.pattern >> bit & 1 == 1).map(test));
        Some(())
    }

    /// Makes a comparison of sums and differences an end of the loop. It may have the counter once,
    /// one other term, and small constants.
    fn limit(
        &mut self,
        turns: &mut Turns,
        counter: Var,
        relation: Relation,
        sides: [&Expr; 2],
    ) -> Option<()> {
        let (sign, mut constant) = match relation {
            Relation::AtLeast => (1, 0),
            Relation::Greater => (1, -1),
            Relation::AtMost => (-1, 0),
            Relation::Less => (-1, -1),
            Relation::Equal | Relation::Unequal => return None,
        };
        // The test is that all of these add up to at least zero.
        let (mut open, mut own, mut other) =
            (vec![(sign, sides[0]), (-sign, sides[1])], None, None);
        while let Some((sign, term)) = open.pop() {
            (term.value_type == Type::Int).then_some(())?;
            let is_placed = match (term.as_int(), arith(term)) {
                (Some(int), _) if int.unsigned_abs() < 1 << 32 => {
                    constant += sign * int;
                    true
                }
                _ if !term.free_variables().contains(&counter) => {
                    other.replace((sign, term)).is_none()
                }
                (_, Some((operator @ (Arith::Add | Arith::Subtract), a, b))) => {
                    open.extend([
                        (sign, a),
                        (if operator == Arith::Add { sign } else { -sign }, b),
                    ]);
                    true
                }
                _ => term.as_variable() == Some(counter) && own.replace(sign).is_none(),
            };
            is_placed.then_some(())?;
        }
        let (own, (sign, other)) = match other {
            Some((sign, term)) => (own?, (sign, self.int(term)?)),
            None => (own?, (1, self.number(0)?)),
        };
        let is_lower = own > 0;
        let limit = Limit {
            ends: [self.here(turns.first)?, self.here(turns.end)?],
            is_lower,
            constant: if is_lower { -constant } else { constant + turns.short_by },
            sign: -own * sign,
            other: self.here(other)?,
            active: self.active(),
        };
        let end = self.computed(|to| Op::Limit { to, limit })?;
        *(if is_lower { &mut turns.first } else { &mut turns.end }) = end;
        Some(())
    }

    pub(super) fn count(&mut self, turns: Turns) -> Option<Count> {
        let Turns { first, end, short_by, sieve } = turns;
        let most = if self.open_expressions > 0 { MOST_TURNS_IN_AN_EXPRESSION } else { u64::MAX };
        Some(Count { first: self.here(first)?, end: self.here(end)?, short_by, most, sieve })
    }

    fn is_natural(&self, expr: &Expr) -> bool {
        let (base, offset) = with_offset(expr);
        let held = base.as_variable().and_then(|variable| self.variables.get(&variable));
        let is_index = matches!(held, Some(Held::Int(int)) if self.below.contains_key(&int.column));
        is_index && offset >= 0 || expr.as_int().is_some_and(|int| int >= 0)
    }

    /// Whether the loops around it keep `index` from 0 to below `end`.
    pub(super) fn is_below(&self, index: Int, end: Int) -> bool {
        let mut bounds =
            std::iter::successors(self.below.get(&index.column), |it| self.below.get(it));
        bounds.any(|&bound| bound == end.column)
    }

    pub(super) fn note_values(&mut self, variable: Var, are_few: bool) {
        _ = if are_few {
            self.few_valued.insert(variable)
        } else {
            self.few_valued.remove(&variable)
        };
    }

    /// Whether it depends only on short loops that are the same in every state.
    pub(super) fn has_few_values(&self, expr: &Expr) -> bool {
        expr.free_variables().iter().all(|variable| self.few_valued.contains(variable))
    }
}
