//! A few cases, each a small condition and a small answer. An answer may also follow from the value
//! of a position that is smaller along one coordinate.

use std::cmp::Reverse;

use super::bank::{Bank, UNDEFINED, narrow, pick_lanes};
use super::{Effort, Fate, Fitter};
use crate::base::arrange::Arrange;
use crate::base::error::Result;
use crate::base::limits::MeteredVec;
use crate::base::operator::Relation;
use crate::formula::evaluate::AXES;
use crate::formula::function::{Function, Op};
use crate::formula::term::Term;

/// A formula no longer than this is not worth trying to beat.
const SHORTEST: usize = 14;
const WORDS: usize = 4;
const LANES: usize = 64 * WORDS;
/// Each round after the first puts in the points that misled the one before.
const ROUNDS: usize = 4;
const TERMS: usize = 6_000;
const COMPARISONS: usize = 60_000;
/// A quick search has this fraction of them.
const QUICK_SHARE: usize = 8;
/// Without params, a call goes to a place that takes no more than this to write.
const LONGEST_INDEX: usize = 4;
/// How many first cases are followed up, then how many second cases, and so on.
const BREADTH: [usize; 4] = [5, 2, 1, 1];
/// Conditions are paired with this many of the best answers, and answers with this many of the
/// simplest conditions.
const SHORTLIST: usize = 100;

/// One bit per lane.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Mask([u64; WORDS]);

impl Mask {
    #[inline]
    fn of(a: &[i32], b: &[i32], test: impl Fn(i32, i32) -> bool) -> Self {
        let mut mask = Self::default();
        for (word, (a, b)) in mask.0.iter_mut().zip(a.chunks(64).zip(b.chunks(64))) {
            *word = a.iter().zip(b).fold(0, |word, (&a, &b)| word << 1 | u64::from(test(a, b)));
        }
        mask
    }

    fn and(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] & other.0[index]))
    }

    fn without(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] & !other.0[index]))
    }

    fn or(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] | other.0[index]))
    }

    #[inline]
    fn is_within(&self, other: &Self) -> bool {
        let ([a, b, c, d], [w, x, y, z]) = (self.0, other.0);
        a & !w | b & !x | c & !y | d & !z == 0
    }

    fn count(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }
}

/// The numbers are ids in the bank.
#[derive(Clone, Copy)]
enum Form {
    Bool(bool),
    Value(usize),
    /// Along an axis.
    Recur(usize, usize, Twist),
    Compare(Relation, usize, usize),
}

/// What is done to the value of a smaller position.
#[derive(Clone, Copy)]
enum Twist {
    Same,
    Flipped,
    Next,
}

#[derive(Clone, Copy)]
struct Piece {
    form: Form,
    size: usize,
    /// Where a condition holds, or where an answer is right.
    holds: Mask,
    defined: Mask,
}

struct Pieces<'a> {
    bank: &'a Bank<'a>,
    is_outcome: bool,
    /// Both are in order of size, with no two alike.
    conditions: MeteredVec<Piece>,
    answers: MeteredVec<Piece>,
}

pub(super) fn search(fitter: &mut Fitter) -> Result<()> {
    if fitter.best_cost() <= SHORTEST {
        return Ok(());
    }
    let (sample, budget) = (fitter.sample, fitter.budget);
    let leaves = fitter.leaves()?;
    let mut lanes = pick_lanes(sample, LANES);
    let mut replaced = 0;
    for _ in 0..ROUNDS {
        let mut bank =
            Bank::new(sample, &leaves, &lanes, TERMS / fitter.effort.pick(QUICK_SHARE, 1), budget)?;
        while !bank.is_full() && bank.depth() < 7 {
            bank.grow()?;
        }
        let _lease = budget.lease(4 * COMPARISONS * size_of::<Mask>())?;
        let pieces = Pieces::new(fitter, &bank, &lanes)?;
        let mut found = Vec::new();
        let all = Mask::of(&vec![0; lanes.len()], &vec![0; lanes.len()], |_, _| true);
        pieces.cover(fitter, all, &mut Vec::new(), &mut found)?;
        found.arrange_by_key(Term::cost);
        let (mut misleading, before) = (Vec::new(), fitter.best_cost());
        for term in found {
            if let Fate::Refuted(_) = fitter.offer_guess(term.clone())? {
                let wrong =
                    sample.fitting.iter().enumerate().rev().filter(|&(index, (point, value))| {
                        // The empty list is mended apart, and would leave most terms undefined.
                        let is_empty = sample.space.has_list && point.list.is_empty();
                        !is_empty && !super::agrees(&term, point, value) && !lanes.contains(&index)
                    });
                misleading.extend(wrong.map(|(index, _)| index).take(4));
            }
        }
        let is_content = fitter.best_cost() < before && fitter.effort == Effort::Quick;
        if misleading.is_empty() || is_content {
            break;
        }
        for index in misleading.into_iter().take(LANES / 8) {
            if !lanes.contains(&index) {
                let slot = replaced % lanes.len();
                lanes[slot] = index;
                replaced += 1;
            }
        }
    }
    Ok(())
}

impl<'a> Pieces<'a> {
    fn new(fitter: &Fitter, bank: &'a Bank<'a>, lanes: &[usize]) -> Result<Self> {
        let (sample, budget) = (fitter.sample, fitter.budget);
        let values: Vec<i32> =
            lanes.iter().map(|&at| narrow(Some(sample.fitting.get(at).1))).collect();
        let conditions = conditions(fitter, bank)?;
        let (mut answers, mut seen) = (MeteredVec::default(), foldhash::HashSet::default());
        let mut add = |form, size, holds| match seen.insert(holds) {
            true => answers.push(Piece { form, size, holds, defined: holds }, budget),
            false => Ok(()),
        };
        if sample.space.is_outcome {
            let [losses, wins] =
                [0, 1].map(|it| Mask::of(&values, &values, |value, _| value == it));
            add(Form::Bool(false), 0, losses)?;
            add(Form::Bool(true), 0, wins)?;
            for test in conditions.iter() {
                let right = test.holds.and(wins).or(test.defined.without(test.holds).and(losses));
                add(test.form, test.size, right)?;
            }
        }
        let space = &sample.space;
        let axes = if space.has_list { 0 } else { space.coordinates.len().min(AXES) };
        for id in 0..bank.len() {
            budget.tick(lanes.len() as u64)?;
            if !space.is_outcome {
                add(
                    Form::Value(id),
                    bank.size(id),
                    Mask::of(bank.vector(id), &values, |a, b| a == b),
                )?;
            }
            let may_call =
                |&axis: &usize| !bank.is_constant(id) && is_far_back(fitter, bank, lanes, axis, id);
            for axis in (0..axes).filter(may_call) {
                let earlier = bank.vector(id).iter().zip(lanes).map(|(&index, &lane)| {
                    let point = sample.fitting.get(lane).0;
                    let is_smaller = i64::from(index) < point.ints[axis];
                    narrow(is_smaller.then(|| fitter.value_at(point, axis, index.into())).flatten())
                });
                let earlier: Vec<i32> = earlier.collect();
                let twists = [
                    (Twist::Same, 3, Mask::of(&earlier, &values, |a, b| a == b)),
                    (Twist::Flipped, 4, Mask::of(&earlier, &values, |a, b| a ^ 1 == b)),
                    (
                        Twist::Next,
                        4,
                        Mask::of(&earlier, &values, |a, b| a.checked_add(1) == Some(b)),
                    ),
                ];
                for (twist, more, right) in
                    twists.into_iter().take(3 - usize::from(space.is_outcome))
                {
                    add(Form::Recur(axis, id, twist), bank.size(id) + more, right)?;
                }
            }
        }
        answers.arrange_by_key(|answer| answer.size);
        Ok(Self { bank, is_outcome: sample.space.is_outcome, conditions, answers })
    }

    fn term(&self, piece: &Piece) -> Term {
        match piece.form {
            Form::Bool(truth) => Term::Bool(truth),
            Form::Value(id) => self.bank.term(id),
            Form::Recur(axis, id, twist) => {
                match (Term::Recur(axis, self.bank.term(id).into()), twist) {
                    (call, Twist::Same) => call,
                    (call, _) if self.is_outcome => call.negated(),
                    (call, Twist::Flipped) => call.with(Op::Xor, 1),
                    (call, Twist::Next) => call.with(Op::Add, 1),
                }
            }
            Form::Compare(relation, a, b) => self.bank.term(a).is(relation, self.bank.term(b)),
        }
    }

    /// Adds to `found` the formulas that start with `cases`, and are right on the lanes `left`.
    fn cover(
        &self,
        fitter: &Fitter,
        left: Mask,
        cases: &mut Vec<(Piece, Piece)>,
        found: &mut Vec<Term>,
    ) -> Result<()> {
        if let Some(last) = self.answers.iter().find(|answer| left.is_within(&answer.holds)) {
            found.push(cases.iter().rev().fold(self.term(last), |rest, (test, answer)| {
                self.term(test).choose(self.term(answer), rest)
            }));
            return Ok(());
        }
        let Some(&breadth) = BREADTH.get(cases.len()) else { return Ok(()) };
        for (test, answer) in self.best_cases(fitter, left, breadth)? {
            cases.push((test, answer));
            self.cover(fitter, left.without(test.holds), cases, found)?;
            cases.pop();
        }
        Ok(())
    }

    /// The cases that settle the most lanes for their size, and get none wrong.
    fn best_cases(&self, fitter: &Fitter, left: Mask, count: usize) -> Result<Vec<(Piece, Piece)>> {
        fitter.budget.tick((self.conditions.len() * SHORTLIST / 4) as u64)?;
        let merit = |settled: Mask, size: usize| Reverse(settled.count() * 1000 / (size + 6));
        let mut shortlist: Vec<&Piece> = self.answers.iter().collect();
        shortlist.arrange_by_key(|answer| merit(answer.holds.and(left), answer.size / 3));
        shortlist.truncate(SHORTLIST);
        shortlist.extend(self.answers.iter().take(SHORTLIST / 4));
        shortlist.arrange_by_key(|answer| answer.size);
        let mut cases = Vec::new();
        let usable = self.conditions.iter().filter(|test| left.is_within(&test.defined));
        for (rank, test) in usable.enumerate() {
            let settled = test.holds.and(left);
            let is_right = |answer: &&Piece| settled.is_within(&answer.holds);
            let answer = match settled.count() {
                0 => None,
                _ if rank < SHORTLIST => self.answers.iter().find(is_right),
                _ => shortlist.iter().copied().find(is_right),
            };
            cases.extend(
                answer.map(|answer| (merit(settled, test.size + answer.size), test, answer)),
            );
        }
        cases.arrange_by_key(|&(merit, ..)| merit);
        let mut seen = foldhash::HashSet::default();
        let different = cases.into_iter().filter(|(_, test, _)| seen.insert(test.holds.and(left)));
        Ok(different.take(count).map(|(_, test, answer)| (*test, *answer)).collect())
    }
}

/// Whether calls that go to this expression along `axis` are few enough to reach large positions.
fn is_far_back(fitter: &Fitter, bank: &Bank, lanes: &[usize], axis: usize, id: usize) -> bool {
    let (sample, term) = (fitter.sample, || bank.term(id));
    // Steps that grow with a param are taken many at a time.
    if sample.space.params > 0 && sample.space.coordinates.len() == 1 && !sample.space.is_outcome {
        return true;
    }
    let is_everywhere = |step: fn(i64) -> i64| {
        let from = lanes.iter().map(|&lane| sample.fitting.get(lane).0.ints[axis]);
        from.zip(bank.vector(id)).all(|(x, &to)| x < 8 || i64::from(to) <= x - step(x))
    };
    bank.size(id) <= LONGEST_INDEX
        && (is_everywhere(|x| x / 4)
            || is_everywhere(i64::isqrt) && term().uses(|function| function == Function::Isqrt))
}

/// Comparisons of two expressions, and their opposites.
fn conditions(fitter: &Fitter, bank: &Bank) -> Result<MeteredVec<Piece>> {
    use Relation::*;
    let most = COMPARISONS / fitter.effort.pick(QUICK_SHARE, 1);
    let (mut conditions, mut seen) = (MeteredVec::default(), foldhash::HashSet::default());
    let sizes =
        (2..=2 * bank.depth()).flat_map(|sum| (1..=sum / 2).map(move |less| (sum - less, less)));
    let pairs = sizes.flat_map(|(more, less)| {
        let smaller = move |a| bank.level(less).take_while(move |&b| b < a).map(move |b| (a, b));
        bank.level(more).flat_map(smaller)
    });
    for (a, b) in pairs.take(most) {
        let (a, b) = if bank.is_constant(a) { (b, a) } else { (a, b) };
        let (xs, ys) = (bank.vector(a), bank.vector(b));
        fitter.budget.tick(xs.len() as u64)?;
        let defined = Mask::of(xs, ys, |x, y| x != UNDEFINED && y != UNDEFINED);
        let (equal, less) = (Mask::of(xs, ys, |x, y| x == y), Mask::of(xs, ys, |x, y| x < y));
        let size = bank.size(a) + bank.size(b);
        for (relation, opposite, holds) in
            [(Equal, Unequal, equal), (Less, AtLeast, less), (AtMost, Greater, less.or(equal))]
        {
            for (relation, holds) in
                [(relation, defined.and(holds)), (opposite, defined.without(holds))]
            {
                if holds != defined && conditions.len() < most && seen.insert((holds, defined)) {
                    let form = Form::Compare(relation, a, b);
                    conditions.push(Piece { form, size, holds, defined }, fitter.budget)?;
                }
            }
        }
    }
    Ok(conditions)
}
