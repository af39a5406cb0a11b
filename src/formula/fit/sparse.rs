//! Sequences in which something happens rarely: a break in a short period, or a change of value.
//! The places where it does follow a linear recurrence, or a quadratic.

use super::Fitter;
use super::residues::{self, Lines};
use crate::base::arrange::Arrange;
use crate::base::error::Result;
use crate::base::number::gcd;
use crate::base::operator::Relation;
use crate::formula::function::{Function, Op};
use crate::formula::progression::Progression;
use crate::formula::sample::Series;
use crate::formula::term::Term;

const LONGEST_PERIOD: i64 = 12;
const LONGEST_LAG: usize = 8;
/// This many of the first places may be exceptions.
const MOST_SKIPPED: usize = 5;

pub(super) fn search(fitter: &mut Fitter, row: &Series) -> Result<()> {
    breaks(fitter, row)?;
    runs(fitter, row)
}

fn breaks(fitter: &mut Fitter, row: &Series) -> Result<()> {
    let n = Term::Argument(0);
    for period in 1..=LONGEST_PERIOD.min(row.values.len() as i64 / 4) {
        let usual: Vec<i64> = (0..period).map(|class| commonest(row, period, class)).collect();
        let unusual: Vec<(i64, i64)> =
            row.iter().filter(|&(x, value)| value != usual[(x % period) as usize]).collect();
        let Some(&(_, value)) = unusual.last() else { break };
        let places: Vec<i64> =
            unusual.iter().filter(|&&(_, it)| it == value).map(|&(x, _)| x).collect();
        let sets = progressions(fitter, &places)?.into_iter();
        let tests = sets.map(|set| Term::Within(set, n.clone().into())).chain(quadratic(&places));
        for test in tests {
            fitter.offer_sparse(test.choose(value.into(), residues::cyclic(&usual, &n)))?;
        }
    }
    Ok(())
}

/// The value that most of a class has, if most have one.
fn commonest(row: &Series, period: i64, class: i64) -> i64 {
    let mut values: Vec<i64> =
        row.iter().filter(|&(x, _)| x % period == class).map(|(_, value)| value).collect();
    let middle = values.len() / 2;
    *values.select_nth_unstable(middle).1
}

fn runs(fitter: &mut Fitter, row: &Series) -> Result<()> {
    let changes = row.iter().filter(|&(x, value)| row.at(x - 1).is_some_and(|last| last != value));
    let starts: Vec<i64> = changes.map(|(x, _)| x).collect();
    let sets = progressions(fitter, &starts)?.into_iter();
    let ranks = sets.map(|set| (set.seeds[0], Term::Rank(set, Term::Argument(0).into())));
    for (first, rank) in ranks.chain(quadratic_rank(&starts)) {
        let places =
            [first - 1].into_iter().chain(starts.iter().copied().filter(|&it| it >= first));
        let by_rank = Series { first: 0, values: places.filter_map(|x| row.at(x)).collect() };
        if let Some(lines) = Lines::fit(&by_rank, fitter.budget)? {
            fitter.offer_sparse(lines.term(&rank, &by_rank, fitter.sample.space.is_outcome))?;
        }
    }
    Ok(())
}

/// If all but the first few places are the values of a quadratic: the first of those, and how many
/// of them are at most the heap.
fn quadratic_rank(places: &[i64]) -> Option<(i64, Term)> {
    let bend = |three: &[i64]| three[2] - 2 * three[1] + three[0];
    let last = bend(places.last_chunk::<3>()?);
    let skipped = places.windows(3).rposition(|three| bend(three) != last).map_or(0, |at| at + 1);
    let &[first, second, _, _, _, ..] = &places[skipped..] else { return None };
    if last <= 0 || skipped > MOST_SKIPPED {
        return None;
    }
    // Place j, counted from 1, is (last * j^2 + linear * j) / 2 + zeroth.
    let linear = 2 * (second - first) - 3 * last;
    let zeroth = first - (last + linear) / 2;
    let (slope, offset) = (8 * last, linear.checked_pow(2)? - 8 * last * zeroth);
    let shared = gcd(2 * last as u64, linear.unsigned_abs()) as i64;
    let by = (1..=shared)
        .rfind(|by| shared % by == 0 && slope % (by * by) == 0 && offset % (by * by) == 0)?;
    let root =
        Term::Argument(0).affine(slope / (by * by), offset / (by * by)).apply(Function::Isqrt);
    Some((first, root.with(Op::Subtract, linear / by).with(Op::Divide, 2 * last / by)))
}

/// The progressions that give all but the first few of `places`, with at most two weights each.
fn progressions(fitter: &Fitter, places: &[i64]) -> Result<Vec<Progression>> {
    let mut found = Vec::new();
    // Growth by a tenth at each step passes the end of any sample sooner than this.
    if places.len() > 120 {
        return Ok(found);
    }
    for (skipped, lag) in (0..=MOST_SKIPPED).flat_map(|s| (1..=LONGEST_LAG).map(move |l| (s, l))) {
        // One place sets the constant, and the others must bear it out.
        let Some(places) = places.get(skipped..).filter(|rest| rest.len() >= lag + 2) else {
            continue;
        };
        let latest_weights = if lag == 1 { 0..=0 } else { 0..=10 };
        for (oldest, latest) in (-2..=36).flat_map(|a| latest_weights.clone().map(move |b| (a, b)))
        {
            fitter.budget.tick(1)?;
            let mut rests =
                places.windows(lag + 1).map(|w| w[lag] - oldest * w[0] - latest * w[lag - 1]);
            let constant = rests.next().unwrap_or(0);
            if oldest == 0 || constant.abs() > 40 || !rests.all(|rest| rest == constant) {
                continue;
            }
            let mut weights = vec![0; lag];
            weights[0] = oldest;
            weights[lag - 1] += latest;
            found.push(Progression { seeds: places[..lag].to_vec(), weights, constant });
        }
    }
    found.retain(Progression::is_exponential);
    found.arrange_by_key(Progression::cost);
    found.truncate(16);
    Ok(found)
}

/// If the last places are the values of a quadratic, the test that its discriminant is a square.
fn quadratic(places: &[i64]) -> Option<Term> {
    let &[a, b, c, d] = places.last_chunk()?;
    let bend = c - 2 * b + a;
    if bend <= 0 || d - 2 * c + b != bend {
        return None;
    }
    let (mut slope, mut offset) = (8 * bend, (2 * (b - a) - bend).pow(2) - 8 * bend * a);
    let common = gcd(slope as u64, offset.unsigned_abs()) as i64;
    let square = (1..=common.isqrt()).map(|root| root * root).rfind(|it| common % it == 0)?;
    (slope, offset) = (slope / square, offset / square);
    let discriminant = Term::Argument(0).affine(slope, offset);
    let root = discriminant.clone().apply(Function::Isqrt);
    Some(root.clone().with(Op::Multiply, root).is(Relation::Equal, discriminant))
}
