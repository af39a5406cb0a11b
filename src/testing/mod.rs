//! What the unit and property tests share.

pub(crate) mod expressions;
mod heap_rules;

pub(crate) use heap_rules::heap_rules;
use proptest::test_runner::{Config, RngSeed};

use crate::{Entry, Game, Limits, Measure, Solver};

/// Seeded, so that every run tries the same cases.
pub(crate) fn cases(count: u32) -> Config {
    Config {
        cases: count,
        rng_seed: RngSeed::Fixed(1939),
        failure_persistence: None,
        ..Config::default()
    }
}

#[track_caller]
pub(crate) fn solver(rules: &str) -> Solver {
    let game = Game::parse("rules", rules).unwrap_or_else(|error| panic!("{rules}\n{error}"));
    Solver::new(&game, Limits::default())
}

#[track_caller]
pub(crate) fn reference(rules: &str) -> Solver {
    let mut solver = solver(rules);
    solver.use_reference_engine();
    solver
}

/// The values from each coordinate's lowest up to `last`, or the error as it would be shown.
pub(crate) fn values(solver: &mut Solver, last: &[i64]) -> Result<Vec<Option<u64>>, String> {
    let axes = solver.axes().map_err(|error| error.to_string())?;
    let ranges: Vec<_> =
        axes.iter().zip(last).map(|(axis, &last)| *axis.range.start()..=last).collect();
    let table = solver.table(&ranges, Measure::Value).map_err(|error| error.to_string())?;
    Ok(table
        .entries()
        .map(|entry| if let Entry::Value(value) = entry { Some(value.into()) } else { None })
        .collect())
}

/// The vector instructions that this machine has, down to the portable ones.
pub(crate) fn levels() -> Vec<fearless_simd::Level> {
    let mut levels = vec![fearless_simd::Level::new(), fearless_simd::Level::baseline()];
    #[cfg(target_arch = "x86_64")]
    levels.extend(fearless_simd::Level::new().as_avx2().map(fearless_simd::Level::Avx2));
    levels
}
