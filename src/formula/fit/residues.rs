//! Sequences that are linear on each residue class, after finitely many exceptions.

use super::{Fitter, exceptions};
use crate::base::arrange::Arrange;
use crate::base::error::Result;
use crate::base::limits::Budget;
use crate::formula::function::Op;
use crate::formula::sample::Series;
use crate::formula::term::Term;

/// From `start` on, the value at `period * m + r` is `slopes[r] * m + offsets[r]`.
pub(super) struct Lines {
    pub start: i64,
    slopes: Vec<i64>,
    offsets: Vec<i64>,
}

pub(super) fn search(fitter: &mut Fitter, row: &Series) -> Result<()> {
    let Some(lines) = Lines::fit(row, fitter.budget)? else { return Ok(()) };
    if !exceptions::may_go_on(row, &lines.exceptions(row), row.first + fitter.sample.len() as i64) {
        fitter.offer(lines.term(&Term::Argument(0), row, fitter.sample.space.is_outcome))?;
    }
    Ok(())
}

/// The formula for values that rise by `saltus` in each `period`. `row` ends with a whole period.
pub(crate) fn periodic(row: &Series, period: i64, saltus: i64, is_outcome: bool) -> Term {
    let lines = Lines::through(row, row.end() - period, period, |_| saltus);
    lines.term(&Term::Argument(0), row, is_outcome)
}

/// `entries[index]`, written by its period if that is shorter.
pub(crate) fn tabled(
    entries: Vec<i64>,
    index: &Term,
    is_outcome: bool,
    budget: &Budget,
) -> Result<Term> {
    let (row, plain) =
        (Series { first: 0, values: entries.clone() }, table(&entries, index.clone()));
    let by_period = Lines::fit(&row, budget)?.map(|lines| lines.term(index, &row, is_outcome));
    Ok(shortest(by_period.into_iter().chain([if is_outcome { plain.truth() } else { plain }])))
}

impl Lines {
    /// The one with the least to write down, of those that go round at least three times.
    pub fn fit(row: &Series, budget: &Budget) -> Result<Option<Self>> {
        let values = &row.values;
        let mut best: Option<(usize, usize)> = None;
        for period in 1..=values.len() / 3 {
            if best.is_some_and(|(start, shorter)| start + shorter <= period) {
                break;
            }
            let bends = |&i: &usize| values[i] + values[i + 2 * period] != 2 * values[i + period];
            let start = (0..values.len() - 2 * period).rfind(bends).map_or(0, |last| last + 1);
            budget.tick((values.len() - 2 * period - start) as u64 / 4 + 1)?;
            let is_seen = values.len() - start >= (3 * period).max(values.len() / 8);
            if is_seen && best.is_none_or(|(other, shorter)| start + period < other + shorter) {
                best = Some((start, period));
            }
        }
        Ok(best.map(|(start, period)| {
            let rise = |index: usize| values[index + period] - values[index];
            Self::through(row, row.first + start as i64, period as i64, rise)
        }))
    }

    /// `rise` is given an index into the row.
    fn through(row: &Series, start: i64, period: i64, rise: impl Fn(usize) -> i64) -> Self {
        let (mut slopes, mut offsets) = (vec![0; period as usize], vec![0; period as usize]);
        for x in start..start + period {
            let (index, class) = ((x - row.first) as usize, (x % period) as usize);
            slopes[class] = rise(index);
            offsets[class] = row.values[index] - slopes[class] * (x / period);
        }
        Self { start, slopes, offsets }
    }

    pub fn period(&self) -> i64 {
        self.slopes.len() as i64
    }

    fn exceptions(&self, row: &Series) -> Vec<i64> {
        let strays = |&(x, value): &(i64, i64)| {
            let class = (x % self.period()) as usize;
            value != self.slopes[class] * (x / self.period()) + self.offsets[class]
        };
        row.iter().take_while(|&(x, _)| x < self.start).filter(strays).map(|(x, _)| x).collect()
    }

    /// As a function of `x`, with the exceptions that `row` shows.
    pub fn term(&self, x: &Term, row: &Series, is_outcome: bool) -> Term {
        let regular = if is_outcome { self.regular(x).truth() } else { self.regular(x) };
        exceptions::patched(regular, x, row, &self.exceptions(row), is_outcome)
    }

    fn regular(&self, x: &Term) -> Term {
        let period = self.period();
        let rounds = x.clone().with(Op::Divide, period);
        let class = x.clone().with(Op::Remainder, period);
        let slope = self.slopes[0];
        if self.slopes.iter().any(|&other| other != slope) {
            let tabled = (table(&self.slopes, class.clone()).with(Op::Multiply, rounds.clone()))
                .with(Op::Add, table(&self.offsets, class.clone()));
            let lines = self.slopes.iter().zip(&self.offsets);
            let lines = lines.map(|(&slope, &offset)| rounds.clone().affine(slope, offset));
            return shortest([by_class(&class, lines.collect()), tabled]);
        }
        if slope == 0 {
            return cyclic(&self.offsets, x);
        }
        let plain = rounds.affine(slope, 0).with(Op::Add, cyclic(&self.offsets, x));
        let classes = || (0..).zip(&self.offsets);
        let whole = (slope % period == 0).then(|| {
            let rest: Vec<i64> = classes().map(|(r, offset)| offset - slope / period * r).collect();
            x.clone().affine(slope / period, 0).with(Op::Add, cyclic(&rest, x))
        });
        let shift = classes().map(|(r, offset)| offset * period - slope * r).max().unwrap_or(0);
        let is_floor =
            classes().all(|(r, &offset)| (slope * r + shift).div_euclid(period) == offset);
        let floor = (is_floor && slope > 0).then(|| {
            let rounded =
                x.clone().affine(slope, shift.rem_euclid(period)).with(Op::Divide, period);
            rounded.with(Op::Add, shift.div_euclid(period))
        });
        shortest([whole, floor, Some(plain)].into_iter().flatten())
    }
}

fn shortest(terms: impl IntoIterator<Item = Term>) -> Term {
    terms.into_iter().min_by_key(Term::cost).expect("there is a term to choose")
}

/// `terms[class]`, as cases. The commonest comes last, and needs no condition.
pub(super) fn by_class(class: &Term, terms: Vec<Term>) -> Term {
    by_key(class, (0..).zip(terms).collect())
}

/// The term that goes with the value of `key`. The keys are ascending.
pub(super) fn by_key(key: &Term, terms: Vec<(i64, Term)>) -> Term {
    let mut groups: Vec<(Term, Vec<i64>)> = Vec::new();
    for (value, term) in terms {
        match groups.iter_mut().find(|(other, _)| *other == term) {
            Some((_, values)) => values.push(value),
            None => groups.push((term, vec![value])),
        }
    }
    groups.arrange_by_key(|(term, values)| (values.len(), term.recurs()));
    let (last, _) = groups.pop().expect("there is a case");
    let cases = groups.into_iter().rev();
    cases.fold(last, |rest, (term, values)| key.clone().among(values).choose(term, rest))
}

/// `entries[x % entries.len()]`, in closed form if it is a staircase that starts anywhere.
pub(super) fn cyclic(entries: &[i64], x: &Term) -> Term {
    let period = entries.len();
    let falls = (1..period).find(|&index| entries[index] < entries[index - 1]);
    let turned = falls.map(|start| {
        let class =
            x.clone().with(Op::Add, (period - start) as i64).with(Op::Remainder, period as i64);
        table(&[&entries[start..], &entries[..start]].concat(), class)
    });
    let plain = table(entries, x.clone().with(Op::Remainder, period as i64));
    shortest([plain].into_iter().chain(turned.filter(|term| !matches!(term, Term::Table(..)))))
}

/// `entries[index]`, in closed form if it is a staircase.
pub(super) fn table(entries: &[i64], index: Term) -> Term {
    let Some(width) = entries.iter().position(|&entry| entry != entries[0]) else {
        return Term::Int(entries[0]);
    };
    let step = entries[width] - entries[0];
    let is_even =
        |(place, &entry): (usize, &i64)| entry == entries[0] + step * (place / width) as i64;
    match entries.iter().enumerate().all(is_even) {
        true => index.with(Op::Divide, width as i64).affine(step, entries[0]),
        false => Term::Table(entries.to_vec(), index.into()),
    }
}
