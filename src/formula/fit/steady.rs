//! A coordinate that no move changes is a param in disguise, and gets the families for params.

use super::Fitter;
use crate::base::error::Result;
use crate::formula::sample::Space;
use crate::formula::term::Term;

/// What a param does shows only where the other coordinates are many times larger.
const VALUES: i64 = 10;

pub(super) fn search(fitter: &mut Fitter) -> Result<()> {
    let whole = &fitter.sample.space;
    if whole.steady.is_empty() {
        return Ok(());
    }
    let moving: Vec<usize> =
        (0..whole.coordinates.len()).filter(|index| !whole.steady.contains(index)).collect();
    let space = Space {
        coordinates: moving.iter().map(|&index| whole.coordinates[index].clone()).collect(),
        params: whole.params + whole.steady.len(),
        steady: Vec::new(),
        ..whole.clone()
    };
    let params = whole.steady.iter().copied().chain(whole.coordinates.len()..whole.arity());
    let order: Vec<usize> = moving.into_iter().chain(params).collect();
    let sample = fitter.sample.derived(space, fitter.budget, |point, value| {
        let is_small = |&at: &usize| point.ints[at] - whole.coordinates[at].start() < VALUES;
        let ints = order.iter().map(|&index| point.ints[index]);
        whole.steady.iter().all(is_small).then(|| (ints.collect(), value))
    })?;
    let mut inner = Fitter::new(&sample, fitter.effort, fitter.budget);
    inner.run()?;
    let Some(term) = inner.best else { return Ok(()) };
    fitter.offer(term.substituted(&|index| Term::Argument(order[index]))).map(drop)
}
