//! The order in which formulas are looked for: quickly before thoroughly, and for much of a game
//! before little of it.

use crate::base::error::Result;
use crate::conjecture::patterns::{
    Family, Region, largest_constant, pins_through, values_of, with_point,
};
use crate::exact::analysis::Analysis;
use crate::formula::{Effort, Lists, Pins, Point};
use crate::language::eval::World;
use crate::language::sum::Part;

/// With a larger param a sample shows few rounds of what the param does.
const LARGEST_FITTED_FIRST: i64 = 100;

#[derive(Clone, PartialEq)]
pub(super) struct Search {
    pub region: Region,
    pub effort: Effort,
}

/// For one game.
#[derive(Default)]
pub(super) struct Searches {
    done: Vec<Search>,
    /// Params that have changed since a search will change again, and one should serve them all.
    has_changed: bool,
    /// These depend on the params, and are worked out when they are first needed.
    families: Option<Vec<Option<Family>>>,
    narrower_lists: Option<Vec<Lists>>,
}

impl Searches {
    pub fn note(&mut self, search: Search) {
        self.done.push(search);
    }

    pub fn forget(&mut self) {
        self.has_changed |= !self.done.is_empty();
        self.done.retain(|search| search.region.family.is_some());
        (self.families, self.narrower_lists) = (None, None);
    }

    pub fn next(
        &mut self,
        world: &World,
        part: Part,
        scratch: &dyn Fn() -> Analysis,
        is_wanted: &dyn Fn(&Search) -> bool,
    ) -> Result<Option<Search>> {
        let signature = world.program().signature(part.game);
        let Some(whole) = Region::whole(signature) else { return Ok(None) };
        let has_list = !signature.is_integers();
        if has_list && self.narrower_lists.is_none() {
            self.narrower_lists = Some(scratch().lists_that_play_keeps(whole.lists)?);
        }
        let families = self.families.get_or_insert_with(|| families(&scratch(), self.has_changed));
        let (kinds, pins) = with_point(signature, part.state, &[], |Point { ints, list }| {
            let kinds =
                [whole.lists].into_iter().chain(self.narrower_lists.iter().flatten().copied());
            let kinds: Vec<Lists> = kinds.filter(|lists| lists.contains(list)).collect();
            (kinds, [vec![Pins::default()], pins_through(ints, has_list)].concat())
        });
        for effort in [Effort::Quick, Effort::Full] {
            for (pins, &lists) in
                pins.iter().flat_map(|pins| kinds.iter().map(move |it| (pins, it)))
            {
                for family in families.iter().cloned() {
                    let search =
                        Search { region: Region { lists, pins: pins.clone(), family }, effort };
                    if is_wanted(&search) && !self.done.contains(&search) {
                        return Ok(Some(search));
                    }
                }
            }
        }
        Ok(None)
    }
}

/// `None` stands for the params as they are.
fn families(analysis: &Analysis, has_changed: bool) -> Vec<Option<Family>> {
    let params = analysis.params_in_play();
    let values = values_of(&analysis.world, &params).unwrap_or_default();
    let general = Family::around(analysis, &params, false).into_iter();
    let mut families: Vec<_> = general.filter(|family| family.holds(&values)).map(Some).collect();
    let is_last = !families.is_empty()
        && (has_changed
            || largest_constant(&analysis.world, analysis.selected) > LARGEST_FITTED_FIRST);
    families.insert(if is_last { families.len() } else { 0 }, None);
    families
}
