//! Self-similar sequences: for a small base `b`, each value at `b * m + r` is linear in `m`, or a
//! small function of the value at a smaller linear index. Or each follows from the value at its root.

use super::{Fitter, residues};
use crate::base::error::Result;
use crate::formula::function::{Function, Op};
use crate::formula::sample::{Point, Series};
use crate::formula::term::Term;

/// Keeps the calls from 10^18 within the 1,000 that Python and the language allow.
const LARGEST_BASE: i64 = 16;
const FEWEST_CASES: usize = 5;
/// A function of an earlier value may be a table, if the values are below this.
const LONGEST_TABLE: usize = 8;
const FEWEST_CHANGES: usize = 4;

pub(super) fn search(fitter: &mut Fitter, row: &Series) -> Result<()> {
    let n = Term::Argument(0);
    for base in 2..=LARGEST_BASE {
        fitter.budget.tick(row.values.len() as u64)?;
        let classes = (0..base).map(|class| Class::new(row, base, class)?.rule());
        if let Some(rules) = classes.collect::<Option<Vec<Term>>>() {
            fitter.offer(residues::by_class(&n.clone().with(Op::Remainder, base), rules))?;
        }
    }
    through_roots(fitter, row)
}

/// Such values change only where the roots' do, so a sample shows a handful of changes at most.
fn through_roots(fitter: &mut Fitter, row: &Series) -> Result<()> {
    if fitter.surprises.iter().sum::<usize>() < FEWEST_CHANGES {
        return Ok(());
    }
    let root = |less| Term::Argument(0).with(Op::Subtract, less).apply(Function::Isqrt);
    for index in [root(0), root(1), root(0).with(Op::Subtract, 1), root(1).with(Op::Add, 1)] {
        let earlier =
            |x: i64| row.at(index.at(Point { ints: &[x], list: &[] })?.try_into().ok()?);
        let pairs = row.iter().filter(|&(x, _)| x > 2).map(|(x, value)| Some((earlier(x)?, value)));
        let call = || Term::Recur(0, index.clone().into());
        match mapping(pairs) {
            None => continue,
            Some(_) if fitter.sample.space.is_outcome => fitter.offer(call().negated())?,
            Some(entries) => {
                fitter.offer(call().with(Op::Add, 1))?;
                fitter.offer(call().with(Op::Xor, 1))?;
                let is_closed = entries.iter().all(|&entry| entry < entries.len() as i64);
                if !is_closed {
                    continue;
                }
                fitter.offer(Term::Table(entries, call().into()))?
            }
        };
    }
    Ok(())
}

/// The second number that goes with each first one, if those are few.
fn mapping(pairs: impl Iterator<Item = Option<(i64, i64)>>) -> Option<Vec<i64>> {
    let mut entries = [None; LONGEST_TABLE];
    for pair in pairs {
        let (earlier, value) = pair?;
        if *entries.get_mut(usize::try_from(earlier).ok()?)?.get_or_insert(value) != value {
            return None;
        }
    }
    let seen = entries.iter().rposition(Option::is_some)? + 1;
    Some(entries[..seen].iter().map(|entry| entry.unwrap_or(0)).collect())
}

/// The values at `base * m + class`, from where exceptions are taken to have ended.
struct Class<'a> {
    row: &'a Series,
    base: i64,
    class: i64,
    rounds: std::ops::Range<i64>,
}

impl<'a> Class<'a> {
    fn new(row: &'a Series, base: i64, class: i64) -> Option<Self> {
        let settled = row.first + (row.values.len() as i64 / 4).min(48);
        let rounds = settled / base + 1..(row.end() - class + base - 1) / base;
        (rounds.clone().count() >= FEWEST_CASES).then_some(Self { row, base, class, rounds })
    }

    fn value(&self, m: i64) -> Option<i64> {
        self.row.at(self.base * m + self.class)
    }

    fn m(&self) -> Term {
        Term::Argument(0).with(Op::Divide, self.base)
    }

    fn rule(&self) -> Option<Term> {
        if let Some((slope, offset)) = self.line(|m| self.value(m)) {
            return Some(self.m().affine(slope, offset));
        }
        let indices = (1..self.base).flat_map(|scale| (-2..=scale + 1).map(move |by| (scale, by)));
        indices.flat_map(|(scale, shift)| self.rules_from(scale, shift)).min_by_key(Term::cost)
    }

    /// The slope and offset of `f`, if it is linear in `m`.
    fn line(&self, f: impl Fn(i64) -> Option<i64>) -> Option<(i64, i64)> {
        let start = self.rounds.start;
        let slope = f(start + 1)? - f(start)?;
        let offset = f(start)? - slope * start;
        self.rounds.clone().all(|m| f(m) == Some(slope * m + offset)).then_some((slope, offset))
    }

    /// The rules that call for the value at `scale * m + shift`.
    fn rules_from(&self, scale: i64, shift: i64) -> impl Iterator<Item = Term> {
        let earlier = move |m: i64| self.row.at(scale * m + shift);
        let call = move || Term::Recur(0, self.index(scale, shift).into());
        let linear = [1, -1, 2, 3, 4, self.base].into_iter().filter_map(move |factor| {
            let (slope, offset) = self.line(|m| Some(self.value(m)? - factor * earlier(m)?))?;
            Some(match factor {
                -1 => self.m().affine(slope, offset).with(Op::Subtract, call()),
                _ => call().affine(factor, 0).with(Op::Add, self.m().affine(slope, offset)),
            })
        });
        let flipped = self.line(|m| Some(self.value(m)? ^ earlier(m)?));
        let flipped = flipped.filter(|&(slope, mask)| slope == 0 && mask > 0);
        let is_truth = self.row.values.iter().all(|&value| value <= 1);
        let others = [
            flipped.map(|(_, mask)| call().with(Op::Xor, mask)),
            mapping(self.rounds.clone().map(|m| earlier(m).zip(self.value(m))))
                .map(|entries| Term::Table(entries, call().into())),
        ];
        linear.chain(others.into_iter().flatten().filter(move |_| !is_truth))
    }

    /// `scale * m + shift`, in a form that neighbouring classes share where they can.
    fn index(&self, scale: i64, shift: i64) -> Term {
        match scale + 1 == self.base && scale > 1 {
            true => {
                Term::Argument(0).with(Op::Subtract, self.m()).with(Op::Add, shift - self.class)
            }
            false => self.m().affine(scale, shift),
        }
    }
}
