//! The misère quotient of a game, or of what can follow from a position.

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits::Allowance;
use crate::engine::period::Search;
use crate::engine::quotient::{Members, OUTCOMES, Quotient, QuotientEngine, Stop};
use crate::exact::analysis::Analysis;
use crate::language::sum::Sum;

const BRIEF_STEPS: u64 = 1 << 21;

impl Analysis {
    pub fn quotient(&self, position: Option<&Sum>, search: Search) -> Result<Quotient> {
        let (world, game, budget) = (&self.world, self.selected, self.world.budget());
        if world.program().loopy {
            return Err(Error::invalid("a `loopy` game has no misère quotient")
                .note("a quotient is defined for games whose play always ends"));
        }
        let is_of_heaps =
            self.is_one_heap() && position.is_none_or(|sum| sum.parts().all(|it| it.game == game));
        if !is_of_heaps && (position.is_none() || search.last_heap().is_some()) {
            return Err(self.needs_a_position(position.is_some()));
        }
        let heaps = is_of_heaps.then(|| self.heaps_to(search)).transpose()?;
        let asked =
            position.and_then(|sum| sum.parts().map(|part| part.state.first().copied()).max()?);
        let heaps = heaps.map(|heaps| match (position, search.last_heap()) {
            (Some(_), None) => *heaps.start()..=asked.unwrap_or(*heaps.start()),
            _ => heaps,
        });
        let allowance = match search {
            Search::Brief => Allowance::Steps(BRIEF_STEPS),
            Search::UpTo(_) => Allowance::Steps(u64::MAX),
            Search::Timed => Allowance::Time(budget.search_time()),
            Search::For(time) | Search::UpToWithin(_, time) => Allowance::Time(time),
        };
        let mut engine = QuotientEngine::new(OUTCOMES, budget)?;
        let finished = budget.within(allowance, || match (&heaps, position) {
            (Some(heaps), _) => engine.take_in_heaps(world, game, heaps.clone()),
            (None, position) => position.map_or(Ok(()), |sum| engine.cover(world, sum).map(drop)),
        });
        let stopped_by = match finished {
            Ok(Some(())) => None,
            Ok(None) => Some(Stop::Time),
            Err(error) if error.kind() != ErrorKind::Limit => return Err(error),
            Err(error) if error.is_out_of_memory() => Some(Stop::Memory),
            Err(_) if budget.check().is_err() => Some(Stop::Time),
            Err(_) => Some(Stop::Size),
        };
        engine.free_scratch();
        let mut quotient =
            engine.summary(world, game, heaps.as_ref().map(|it| *it.start()), position)?;
        quotient.stopped_by = stopped_by.filter(|_| quotient.repetition.is_none());
        // Dead heaps, and those that moves lead up to, can be known past the last one asked for.
        if let (Members::Heaps { first, elements }, Some(heaps), None) =
            (&mut quotient.members, heaps, quotient.repetition)
        {
            elements.truncate(crate::base::ranges::len_of(&(*first..=*heaps.end())));
        }
        Ok(quotient)
    }

    fn needs_a_position(&self, has_one: bool) -> Error {
        let heading = self.world.program().signature(self.selected).heading();
        match has_one {
            true => {
                Error::invalid("only the heaps of a game on one heap can be given a greatest size")
                    .note("for any other position, the quotient is of all that can follow from it")
            }
            false => Error::invalid(format!("`{heading}` is not a game on one heap")).help(
                "give a position, for the quotient of the components that can follow from it",
            ),
        }
    }
}
