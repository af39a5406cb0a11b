//! Who wins a wild sum under misère play, by a search that stops at the first winning move.
//!
//! Normal play is usually right about which moves win, so it orders them. It decides nothing.

use std::cmp::Reverse;

use super::forms::{Form, Forms};
use crate::base::error::Result;
use crate::base::limits::{Budget, MeteredVec};

#[derive(Default)]
pub(super) struct FormSearch {
    /// By form, where known: whether the player to move loses.
    lost: MeteredVec<Option<bool>>,
}

/// A form whose options are being tried, in rounds: those of normal value 0, then 1, then the rest.
#[derive(Clone, Copy)]
struct Visit {
    form: Form,
    rounds_begun: u64,
    first_untried: usize,
}

const LAST_ROUND: u64 = 2;

impl FormSearch {
    /// The misère value: the size of the one Nim heap that makes the sum with `form` a loss.
    pub fn value(&mut self, forms: &mut Forms, form: Form, budget: &Budget) -> Result<u64> {
        let normal = forms.traits(form, budget)?.profile.normal;
        for size in [normal, normal ^ 1].into_iter().chain(0..) {
            let heap = forms.nim_heap(size, budget)?;
            let sum = forms.sum([(form, 1), (heap, 1)], budget)?;
            if self.is_lost(forms, sum, budget)? {
                return Ok(size);
            }
        }
        unreachable!("the value is at most the number of options")
    }

    pub fn is_lost(&mut self, forms: &mut Forms, root: Form, budget: &Budget) -> Result<bool> {
        let (mut path, mut untried) = (MeteredVec::default(), MeteredVec::default());
        self.lost.resize(forms.len(), None, budget)?;
        if self.lost[root as usize].is_none() {
            self.lost[root as usize] = tame_result(forms, root, budget)?.0;
        }
        if self.lost[root as usize].is_none() {
            path.push(Visit { form: root, rounds_begun: 0, first_untried: 0 }, budget)?;
        }
        let mut round = Round::default();
        while let Some(visit) = path.last_mut() {
            budget.report("positions", forms.len() as u64, None);
            let is_lost = match untried[visit.first_untried..].last() {
                Some(&form) => match self.lost[form as usize] {
                    Some(true) => false,
                    Some(false) => {
                        untried.pop();
                        continue;
                    }
                    None => {
                        let first_untried = untried.len();
                        path.push(Visit { form, rounds_begun: 0, first_untried }, budget)?;
                        continue;
                    }
                },
                None if visit.rounds_begun > LAST_ROUND => true,
                None => {
                    self.begin_round(forms, visit, &mut round, budget)?;
                    round.ranked.iter().try_for_each(|ranked| untried.push(ranked.1, budget))?;
                    continue;
                }
            };
            self.lost[visit.form as usize] = Some(is_lost);
            untried.truncate(visit.first_untried);
            path.pop();
        }
        Ok(self.lost[root as usize] == Some(true))
    }

    /// Ranks the next round's options so that the cheapest to settle comes last.
    fn begin_round(
        &mut self,
        forms: &mut Forms,
        visit: &mut Visit,
        Round { options, ranked }: &mut Round,
        budget: &Budget,
    ) -> Result<()> {
        let round = visit.rounds_begun;
        visit.rounds_begun += 1;
        options.clear();
        ranked.clear();
        let is_known_lost = |option| {
            options.push(option, budget)?;
            Ok(self.lost.get(option as usize) == Some(&Some(true)))
        };
        let in_round = |normal: u64| normal.min(LAST_ROUND) == round;
        let winning = forms.find_option(visit.form, in_round, is_known_lost, budget)?;
        self.lost.resize(forms.len(), None, budget)?;
        if let Some(winning) = winning {
            return ranked.push((0, winning), budget);
        }
        for &option in options.iter() {
            let (lost, mut cost) = (&mut self.lost[option as usize], 0);
            if lost.is_none() {
                (*lost, cost) = tame_result(forms, option, budget)?;
            }
            match lost {
                Some(true) => {
                    ranked.clear();
                    return ranked.push((0, option), budget);
                }
                Some(false) => {}
                None => ranked.push((cost, option), budget)?,
            }
        }
        ranked.sort_unstable_by_key(|&ranked| Reverse(ranked));
        Ok(())
    }
}

/// Scratch space for one round.
#[derive(Default)]
struct Round {
    options: MeteredVec<Form>,
    ranked: MeteredVec<(u64, Form)>,
}

/// Whether a form is lost, if it is tame, and a guess at how hard it is to search.
fn tame_result(forms: &mut Forms, form: Form, budget: &Budget) -> Result<(Option<bool>, u64)> {
    let traits = forms.traits(form, budget)?;
    Ok((traits.profile.misere_value().map(|value| value == 0), traits.height))
}
