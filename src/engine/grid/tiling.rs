//! Chooses the length of a tile: the batches of a region then start at its multiples, and their
//! rules are compiled knowing so. It goes by the numbers that the rules divide by.

use super::compile::{Compiled, Lanes, Tile, compile};
use super::machine::LANES;
use super::region::Region;
use crate::base::error::Result;
use crate::language::builtin::integers;
use crate::language::eval::World;
use crate::lower::Rule;

/// A smaller region would not repay compiling its rules again.
const FEWEST_CELLS: usize = 1 << 9;
/// Nor would a rule that has to build larger tables than this again.
const MOST_ENTRIES: usize = 1 << 14;
const MOST_TRIED: usize = 4;
/// What a batch costs beside its rules, in the units of [`Compiled::cost`].
const BATCH_COST: f64 = 40.0;

/// Gives the best length, if any helps, and replaces the routines that it makes cheaper.
pub(super) fn tile(
    world: &World,
    regions: &[Region],
    own: usize,
    batched: &mut [(Rule, Compiled)],
) -> Result<Option<usize>> {
    let region = &regions[own];
    if region.cells.len() < FEWEST_CELLS || !region.can_be_tiled() {
        return Ok(None);
    }
    let row_cost =
        |len: usize, rules: f64| (BATCH_COST + rules) * region.row_len.div_ceil(len) as f64;
    let mut least = row_cost(LANES, batched.iter().map(|(_, plain)| plain.cost).sum());
    let mut best = None;
    for len in lengths(batched.iter().flat_map(|(_, plain)| &plain.divisors).copied()) {
        let (mut all, mut rules) = (Vec::new(), 0.0);
        for (rule, plain) in &*batched {
            let tiled = cheaper_in_tiles(world, regions, own, (rule, plain), len)?;
            rules += tiled.as_ref().unwrap_or(plain).cost;
            all.push(tiled);
        }
        if row_cost(len, rules) < least {
            (least, best) = (row_cost(len, rules), Some((len, all)));
        }
    }
    let Some((len, all)) = best else { return Ok(None) };
    for ((_, plain), tiled) in batched.iter_mut().zip(all) {
        if let Some(tiled) = tiled {
            *plain = tiled;
        }
    }
    Ok(Some(len))
}

/// The rule compiled for tiles of `len`, if that costs less than its `plain` routine.
fn cheaper_in_tiles(
    world: &World,
    regions: &[Region],
    own: usize,
    (rule, plain): (&Rule, &Compiled),
    len: usize,
) -> Result<Option<Compiled>> {
    if plain.table_entries() > MOST_ENTRIES {
        return Ok(None);
    }
    let in_tiles = |unrolls| compile(world, regions, own, rule, Lanes::Tile(Tile { len, unrolls }));
    let tiled = match in_tiles(true)? {
        None => in_tiles(false)?,
        unrolled => unrolled,
    };
    Ok(tiled.filter(|tiled| tiled.cost < plain.cost))
}

/// A common multiple of as many divisors as fit, and for each, a length that divides its powers.
fn lengths(divisors: impl Iterator<Item = i64> + Clone) -> Vec<usize> {
    let most = LANES as i64;
    let common = (divisors.clone())
        .fold(1, |all, one| integers::lcm(all, one).filter(|&it| it <= most).unwrap_or(all));
    let in_powers = divisors.map(|base| {
        let power = base.pow(most.ilog(base));
        power * (1..=most / power).rfind(|factor| base % factor == 0).unwrap_or(1)
    });
    let mut lengths = Vec::new();
    for len in (common > 1).then(|| most / common * common).into_iter().chain(in_powers) {
        if lengths.len() < MOST_TRIED && !lengths.contains(&(len as usize)) {
            lengths.push(len as usize);
        }
    }
    lengths
}

#[cfg(test)]
mod tests {
    use super::lengths;

    #[test]
    fn lengths_suit_the_divisors() {
        assert_eq!(lengths([2].into_iter()), [256]);
        assert_eq!(lengths([10].into_iter()), [250, 200]);
        assert_eq!(lengths([2, 3].into_iter()), [252, 256, 243]);
        assert_eq!(lengths([].into_iter()), [0; 0]);
    }
}
