//! Counts of states and of sums, and ranges of heaps that are too long to go through.

use super::Translator;
use super::kind::Kind;
use super::phrase::Phrase;
use super::positions::{Component, Position, parts_in};
use crate::base::error::Result;
use crate::base::operator::Arith::{Add, Divide, Subtract};
use crate::base::text::Span;
use crate::language::program::{Builtin, GameId, Query};
use crate::lower::{Expr, Step};

impl Translator<'_> {
    pub(super) fn count_states(
        &mut self,
        query: Query,
        states: &Position,
        arguments: &[Expr],
        place: &Span,
    ) -> Result<Phrase> {
        let name = self.names.helper("counts");
        let none = self.fitted(self.list(Vec::new(), place)?, &Kind::Int.list(), place)?;
        let counts = self.declare(&name, &none);
        self.representatives(states, place, &mut |this, state| {
            let arguments = [
                counts.clone(),
                this.value_of(state)?,
                state.copies.clone().unwrap_or(Phrase::int(1)),
            ];
            this.say(Phrase::call("tally", &arguments, Kind::Open).text);
            Ok(())
        })?;
        if query == Query::ValueCounts {
            return Ok(counts);
        }
        let mut all = vec![counts, self.truth(query == Query::CountLosing)];
        for argument in arguments {
            all.push(self.integer(argument)?);
        }
        Ok(Phrase::call("count_sums", &all, Kind::Int).at_least(0))
    }

    /// Components with the same values as those of the position. If the judge block asks about a
    /// range of heaps whose values repeat, each heap of one round has a copy for each later round.
    pub(super) fn representatives(
        &mut self,
        position: &Position,
        place: &Span,
        visit: &mut dyn FnMut(&mut Self, &Component) -> Result<()>,
    ) -> Result<()> {
        let Position::Reached([earlier @ .., Step::For(heap, first, last), Step::Part(part)]) =
            position
        else {
            return self.components(position, visit);
        };
        let is_range = matches!(&part.fields[..], [only] if only.value.as_variable() == Some(*heap))
            && part.copies.as_int() == Some(1)
            && parts_in(earlier).is_empty();
        let cycle =
            if is_range && self.unfinished.is_empty() { self.cycle(part.game)? } else { None };
        let Some((start, period)) = cycle else { return self.components(position, visit) };
        self.cases(earlier, &mut |this| {
            let (first, last) = (this.integer(first)?, this.integer(last)?);
            let (first, last) = (this.named("first", first), this.named("last", last));
            let from = this.pair(Builtin::Max, first.clone(), start.clone());
            let round = this.arithmetic(period.clone(), Subtract, Phrase::int(1));
            // No sum may pass `last`, which can be the largest integer.
            let rest = this.pair(
                Builtin::Min,
                this.arithmetic(last.clone(), Subtract, from.clone()),
                round,
            );
            let end = this.arithmetic(from, Add, rest);
            let end = this.named("end_of_round", end);
            this.count("heap", first, Some(end), false, &mut |this, heap| {
                let beyond = this.arithmetic(last.clone(), Subtract, heap.clone()).at_least(0);
                let rounds = this.arithmetic(
                    this.arithmetic(beyond, Divide, period.clone()),
                    Add,
                    Phrase::int(1),
                );
                let copies = match start.as_int() {
                    Some(0) => rounds,
                    _ => this.choice(&heap.compared("<", &start), place, &mut |_, arm| {
                        Ok([Phrase::int(1), rounds.clone()][arm].clone())
                    })?,
                };
                visit(
                    this,
                    &Component { game: part.game, fields: vec![heap], copies: Some(copies) },
                )
            })
        })
    }

    /// The heap from which the values are proved to repeat, and their period.
    fn cycle(&mut self, game: GameId) -> Result<Option<(Phrase, Phrase)>> {
        if let Some(ends) = self.interval(game)? {
            return self.with_ends(&ends, |this, fewest, most| {
                let period = most.map(|most| this.arithmetic(fewest, Add, most));
                let period = period.map(|it| {
                    if it.least > 0 { it } else { this.pair(Builtin::Max, it, Phrase::int(1)) }
                });
                Ok(period.map(|period| (Phrase::int(0), this.named("period", period))))
            });
        }
        let Some(shape) = self.shape(game)?.filter(|_| self.formulas.takes_shortcuts()) else {
            return Ok(None);
        };
        let found = self
            .formulas
            .law(game, &shape, false)?
            .map(|law| law.repetition)
            .filter(|it| it.saltus == 0);
        Ok(found.map(|it| (Phrase::int(it.preperiod), Phrase::int(it.period as i64))))
    }
}
