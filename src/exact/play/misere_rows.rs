//! Misère values of a lone heap that never splits.
//!
//! They obey the same mex rule as normal values, except that a heap with no move has the value 1.
//! So once the table is past the last such heap, the kernels and theorems of normal play take over.

use crate::base::error::Result;
use crate::base::values::Values;
use crate::engine::period::{Interval, Theorem};
use crate::engine::shape::{Amounts, HeapShape, Kind, Line};
use crate::exact::normal::heaps::Heaps;
use crate::language::eval::World;
use crate::language::program::GameId;

/// The heaps before the kernel starts are solved state by state, so they should be few.
const LATEST_START: i64 = 1 << 20;

#[derive(Default)]
pub(crate) struct MisereRows(foldhash::HashMap<GameId, Option<MisereRow>>);

struct MisereRow {
    shape: HeapShape,
    /// Made when a heap from there on is first asked about.
    heaps: Option<Heaps>,
}

impl MisereRows {
    /// The engine for heaps of `game` up to `heap`, if there is one. Its first values come from `seed`.
    pub fn reaching(
        &mut self,
        world: &World,
        game: GameId,
        shape: &HeapShape,
        heap: i64,
        mut seed: impl FnMut(i64) -> Result<u64>,
    ) -> Result<Option<&mut Heaps>> {
        let row = self.0.entry(game).or_insert_with(|| MisereRow::of(shape, world));
        let Some(MisereRow { shape, heaps }) =
            row.as_mut().filter(|row| heap >= row.shape.settled_from)
        else {
            return Ok(None);
        };
        if heaps.is_none() {
            let mut first = Values::default();
            for heap in 0..shape.settled_from {
                first.push(if heap < shape.lowest { 0 } else { seed(heap)? }, world.budget())?;
            }
            *heaps = Some(Heaps::starting_with(game, shape.clone(), first));
        }
        Ok(heaps.as_mut())
    }

    pub fn get(&self, game: GameId) -> Option<&Heaps> {
        self.0.get(&game)?.as_ref()?.heaps.as_ref()
    }

    pub fn forget(&mut self, game: GameId) {
        self.0.remove(&game);
    }
}

impl MisereRow {
    fn of(shape: &HeapShape, world: &World) -> Option<Self> {
        // A subtraction game has its values from normal play. All that a row can add is a period
        // of the outcomes, where that of the values is out of reach.
        let may_add =
            Interval::of(shape).is_none() && Theorem::of(shape).is_some_and(Theorem::is_local);
        if super::classes::is_subtraction(shape) && !may_add {
            return None;
        }
        Some(Self { shape: past_the_last_end(shape, world)?, heaps: None })
    }
}

/// The shape that misère values obey: settled only past every heap that has no move.
pub(crate) fn past_the_last_end(shape: &HeapShape, world: &World) -> Option<HeapShape> {
    let kinds = || shape.families.iter().map(|family| &family.kind);
    if kinds().any(|kind| matches!(kind, Kind::Split { .. } | Kind::TwoSmaller { .. })) {
        return None;
    }
    let start = kinds().filter_map(|kind| always_moves_from(kind, world)).min()?;
    let settled_from = start.max(shape.settled_from);
    (settled_from <= LATEST_START).then(|| HeapShape { settled_from, ..shape.clone() })
}

/// A heap from which on these moves always offer at least one.
fn always_moves_from(kind: &Kind, world: &World) -> Option<i64> {
    let mut trial_heaps = (0..=LATEST_START.ilog2()).map(|power| 1 << power);
    match *kind {
        Kind::Take { amounts: Amounts::Runs(ref amounts), least } => {
            least.checked_add(amounts.least()?)
        }
        // A fault in the set is left for the rules to report, if play comes to it.
        Kind::Take { ref amounts, least } => trial_heaps
            .find_map(|most| least.checked_add(*amounts.up_to(most, world).ok()?.first()? as i64)),
        // Rounding hides less than 1, so ends that are 2 apart and never close in stay apart.
        Kind::Window { first, last, least } => {
            let rise = |line: Line, other: Line| i128::from(line.slope) * i128::from(other.divisor);
            let is_wide =
                |&heap: &i64| last.at(heap) >= first.at(heap).saturating_add(2).max(least);
            trial_heaps.find(is_wide).filter(|_| rise(last, first) >= rise(first, last))
        }
        Kind::Divisors { takes: true, least_divisor: ..=1, least } => {
            Some(least.checked_add(1)?.max(2))
        }
        Kind::Divisors { takes: false, least_divisor: ..=1, least: ..=1 } => Some(2),
        _ => None,
    }
}
