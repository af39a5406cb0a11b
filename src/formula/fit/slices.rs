//! A formula of its own for each value of the coordinates that have only a few, or for each residue
//! of a param.

use super::{Fitter, residues};
use crate::base::error::Result;
use crate::formula::function::Op;
use crate::formula::sample::{Sample, Space};
use crate::formula::term::Term;

const MOST_SLICES: i64 = 16;
/// No formula with cases is shorter.
const SHORTEST: usize = 12;

pub(super) fn search(fitter: &mut Fitter) -> Result<()> {
    let space = &fitter.sample.space;
    if fitter.best_cost() <= SHORTEST {
        return Ok(());
    }
    let (mut key, mut count, mut narrow) = (Term::Int(0), 1, Vec::new());
    for (index, range) in space.coordinates.iter().enumerate() {
        let width = range.end().saturating_sub(*range.start()).saturating_add(1);
        if width.saturating_mul(count) <= MOST_SLICES {
            let offset = Term::Argument(index).with(Op::Subtract, *range.start());
            key = key.with(Op::Multiply, width).with(Op::Add, offset);
            count *= width;
            narrow.push(index);
        }
    }
    if !narrow.is_empty() {
        split(fitter, &key, count, &narrow)?;
    }
    if space.params == 1 {
        let param = space.arity() - 1;
        for modulus in 1..=4 {
            split(fitter, &Term::Argument(param).with(Op::Remainder, modulus), modulus, &[param])?;
        }
    }
    Ok(())
}

/// A formula for the even values of a param and one for the odd, in which the param may appear
/// again. It doubles the work, so it is the last resort.
pub(super) fn by_parity(fitter: &mut Fitter) -> Result<()> {
    let space = &fitter.sample.space;
    for param in space.coordinates.len()..space.arity() {
        if fitter.best.is_some() {
            break;
        }
        let key = Term::Argument(param).with(Op::Remainder, 2);
        if let Some(even) = for_class(fitter, &key, 0)?
            && let Some(odd) = for_class(fitter, &key, 1)?
        {
            fitter.offer(residues::by_key(&key, vec![(0, even), (1, odd)]))?;
        }
    }
    Ok(())
}

/// The formula for the points where `key` is `class`, unless they are all the points.
fn for_class(fitter: &Fitter, key: &Term, class: i128) -> Result<Option<Term>> {
    let part =
        fitter.sample.derived(fitter.sample.space.clone(), fitter.budget, |point, value| {
            (key.at(point) == Some(class)).then(|| (point.ints.to_vec(), value))
        })?;
    match part.len() < fitter.sample.len() && part.fitting.len() > 0 {
        true => fitter.formula_for(&part, true),
        false => Ok(None),
    }
}

/// Splits by `key`, which is below `count`, into samples without the `dropped` arguments.
fn split(fitter: &mut Fitter, key: &Term, count: i64, dropped: &[usize]) -> Result<()> {
    let mut slices = Vec::new();
    let kept: Vec<usize> =
        (0..fitter.sample.space.arity()).filter(|index| !dropped.contains(index)).collect();
    for value in 0..count {
        match slice(fitter, key, value, &kept)? {
            Some(slice) if slice.len() > 0 => slices.push((value, slice)),
            _ => return Ok(()),
        }
    }
    let mut terms = Vec::new();
    for (value, slice) in slices {
        let Some(term) = fitter.formula_for(&slice, false)? else { return Ok(()) };
        terms.push((value, term.substituted(&|index| Term::Argument(kept[index]))));
    }
    fitter.offer(residues::by_key(key, terms)).map(drop)
}

/// `None` if the arguments that are kept do not settle the value. If a param is dropped, two of
/// its values must bear that out.
fn slice(fitter: &Fitter, key: &Term, wanted: i64, kept: &[usize]) -> Result<Option<Sample>> {
    let whole = &fitter.sample.space;
    let ranges = kept.iter().filter_map(|&index| whole.coordinates.get(index).cloned());
    let coordinates: Vec<_> = ranges.collect();
    let params = kept.len() - coordinates.len();
    let space = Space { params, coordinates, steady: Vec::new(), ..whole.clone() };
    let mut is_borne_out = space.params == whole.params;
    let _lease = fitter.budget.lease(fitter.sample.len() * 128)?;
    let (mut seen, mut is_settled) = (foldhash::HashMap::default(), true);
    let slice = fitter.sample.derived(space, fitter.budget, |point, value| {
        if !is_settled || key.at(point) != Some(wanted.into()) {
            return None;
        }
        let ints: Vec<i64> = kept.iter().map(|&index| point.ints[index]).collect();
        let Some(before) = seen.insert((ints.clone(), point.list.to_vec()), value) else {
            return Some((ints, value));
        };
        (is_settled, is_borne_out) = (before == value, true);
        None
    })?;
    Ok((is_settled && is_borne_out).then_some(slice))
}
