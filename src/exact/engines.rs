//! Sends each question to the way of play that takes its position.

use std::ops::RangeInclusive;

use super::answers::Answers;
use super::moves::MoveCollector;
use super::normal::Normal;
use super::normal::heaps::Heaps;
use super::play::{self, Classes, Context, WayOfPlay};
use crate::base::answer::{Basis, Outcome, Verdict};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits::MeteredVec;
use crate::base::remedy::Remedy;
use crate::base::table::{Cells, Entry, Measure};
use crate::base::value_run::ValueRun;
use crate::engine::explore::{Remoteness, Whole};
use crate::engine::quotient::Quotient;
use crate::language::eval::World;
use crate::language::position::Move;
use crate::language::program::GameId;
use crate::language::sum::Sum;

/// The work spent, where a value is refused, on whether the outcome could be had.
const GLANCE: u64 = 1 << 20;

pub(crate) struct Engines {
    /// Changed only by [`Answers::use_misere`].
    pub misere: bool,
    /// Changed only by [`Engines::use_reference`].
    pub is_reference: bool,
    pub(super) normal: Normal,
    classes: Classes,
    whole: Whole,
    /// Made when first needed.
    ways: Vec<Box<dyn WayOfPlay>>,
}

impl Engines {
    pub fn new(world: &World) -> Self {
        Self {
            misere: world.program().misere,
            is_reference: false,
            normal: Normal::new(world),
            classes: Classes::default(),
            whole: Whole::default(),
            ways: Vec::new(),
        }
    }

    pub fn use_reference(&mut self) {
        self.is_reference = true;
        self.ways.clear();
    }

    /// Puts a question to the way of play for a sum of `games`.
    fn ask_under<T>(
        &mut self,
        world: &World,
        misere: bool,
        games: impl Iterator<Item = GameId> + Clone,
        question: impl FnOnce(&mut dyn WayOfPlay, &mut Context) -> Result<T>,
    ) -> Result<T> {
        if self.ways.is_empty() {
            self.ways = play::ways(world, self.misere, self.is_reference);
        }
        let Self { normal, classes, whole, ways, .. } = self;
        let mut cx = Context { world, misere, normal, classes, whole };
        question(play::choose(ways, &mut cx, games)?, &mut cx)
    }

    pub(super) fn ask<T>(
        &mut self,
        world: &World,
        position: &Sum,
        question: impl FnOnce(&mut dyn WayOfPlay, &mut Context) -> Result<T>,
    ) -> Result<T> {
        self.ask_under(world, self.misere, position.parts().map(|part| part.game), question)
    }

    fn outcome_and_basis(&mut self, world: &World, position: &Sum) -> Result<(Outcome, Basis)> {
        (self.ask(world, position, |way, cx| way.outcome(cx, position)))
            .map_err(|error| self.offering_a_formula(world, position, error))
    }

    /// A formula needs rules and numbers to go by, and answers for a sum only if values add by xor.
    fn offering_a_formula(&self, world: &World, position: &Sum, error: Error) -> Error {
        let program = world.program();
        let has_numbers = |game| {
            let mut kinds = program.signature(game).coordinates().iter().map(|(_, kind)| kind);
            program.rules(game).is_some() && !kinds.any(|kind| kind.has_items())
        };
        let could_answer = position.parts().all(|part| has_numbers(part.game))
            && (position.lone().is_some() || !self.misere && !program.loopy);
        if error.is_of_size() && could_answer { error.remedy(Remedy::Conjecture) } else { error }
    }

    pub(super) fn remoteness(&mut self, world: &World, position: &Sum) -> Result<Remoteness> {
        self.ask(world, position, |way, cx| way.remoteness(cx, position))
    }

    pub fn quotient_behind(
        &mut self,
        world: &World,
        position: &Sum,
        main: GameId,
    ) -> Result<Option<Quotient>> {
        self.ask(world, position, |way, cx| way.quotient(cx, position, main))
    }

    /// The engine for a game on one heap of a known shape, unless the definition must answer.
    pub(super) fn heaps(&mut self, world: &World, game: GameId) -> Result<Option<&mut Heaps>> {
        if self.is_reference { Ok(None) } else { self.normal.heaps(world, game) }
    }

    /// The first `most` legal moves. Components of games other than `main` show their game's name.
    pub fn moves(
        &mut self,
        world: &World,
        position: &Sum,
        main: GameId,
        most: usize,
    ) -> Result<Vec<Move>> {
        let mut found = MoveCollector::first(world, position, main, most);
        while let Some(part) = found.next_part() {
            let heaps = self.heaps(world, part.game)?;
            if !heaps.map_or(Ok(false), |heaps| found.add_by_shape(heaps, None))? {
                found.add_if(|_| Ok(true))?;
            }
        }
        Ok(found.into_moves())
    }

    /// The states of a game that answers have rested on.
    pub(super) fn states<'a>(
        &'a self,
        world: &'a World,
        game: GameId,
    ) -> impl Iterator<Item = Vec<i64>> + 'a {
        (self.normal.states(world, game))
            .chain(self.ways.iter().flat_map(move |way| way.states(world, game)))
            .chain(self.whole.positions().states(world, game))
    }

    /// Whether states have been left unvisited, as no answer depended on them.
    pub(super) fn has_stopped_early(&self) -> bool {
        self.normal.has_stopped_early() || self.ways.iter().any(|way| way.has_stopped_early())
    }

    pub fn methods(&self, world: &World) -> Vec<String> {
        let mut lines = Vec::new();
        if self.is_reference {
            lines.push("the reference engine, as asked: the definition alone".to_owned());
        }
        for game in world.program().game_ids() {
            let name = &world.program().signature(game).name;
            let whole = (self.whole.positions().has_game(game))
                .then(|| "plain search over whole positions".to_owned());
            let by_way = self.ways.iter().flat_map(|way| way.methods(game));
            let methods = self.normal.methods(world, game).into_iter().chain(by_way).chain(whole);
            lines.extend(methods.map(|method| format!("{name}: {method}")));
        }
        lines
    }
}

impl Answers for Engines {
    fn exact(&self) -> &Engines {
        self
    }

    fn exact_mut(&mut self) -> &mut Engines {
        self
    }

    fn use_misere(&mut self) {
        (self.misere, self.whole) = (true, Whole::default());
        self.ways.clear();
    }

    fn forget(&mut self, game: GameId) {
        self.normal.forget(game);
        self.classes.forget(game);
        self.ways.iter_mut().for_each(|way| way.forget(game));
        if self.whole.positions().has_game(game) {
            self.whole = Whole::default();
        }
    }

    fn verdict(&mut self, world: &World, position: &Sum) -> Result<Verdict> {
        self.ask(world, position, |way, cx| way.verdict(cx, position))
            .map_err(|error| {
                let may_be_easier = error.kind() == ErrorKind::Limit && position.lone().is_some();
                let outcome = || self.outcome(world, position);
                match may_be_easier
                    && matches!(world.budget().briefly(GLANCE, outcome), Ok(Some(_)))
                {
                    true => error.remedy(Remedy::OutcomeOnly),
                    false => error,
                }
            })
            .map_err(|error| self.offering_a_formula(world, position, error))
    }

    fn outcome(&mut self, world: &World, position: &Sum) -> Result<Outcome> {
        Ok(self.outcome_and_basis(world, position)?.0)
    }

    fn measure(
        &mut self,
        world: &World,
        position: &Sum,
        measure: Measure,
    ) -> Result<(Entry, Basis)> {
        match measure {
            Measure::Value => {
                let Verdict { outcome, value, infinite, basis } =
                    self.ask(world, position, |way, cx| way.verdict_with_value(cx, position))?;
                let entry = value.map(Entry::Value).or(infinite.map(Entry::Infinite));
                Ok((entry.unwrap_or(Entry::Outcome(outcome)), basis))
            }
            Measure::Outcome => (self.outcome_and_basis(world, position))
                .map(|(outcome, basis)| (Entry::Outcome(outcome), basis)),
            Measure::Remoteness => Ok((self.remoteness(world, position)?.into(), Basis::Computed)),
            Measure::Genus if world.program().loopy => {
                Err(Error::invalid("a `loopy` game has no genus")
                    .note("the genus is defined for games whose play always ends"))
            }
            Measure::Genus => {
                let games = position.parts().map(|part| part.game);
                (self.ask_under(world, true, games, |way, cx| way.genus(cx, position)))
                    .map(|(genus, basis)| (Entry::Genus(genus), basis))
            }
        }
    }

    fn winning_moves(
        &mut self,
        world: &World,
        position: &Sum,
        main: GameId,
        most: usize,
    ) -> Result<Vec<Move>> {
        let mut found = MoveCollector::first(world, position, main, most);
        self.ask(world, position, |way, cx| way.winning_moves(cx, &mut found))?;
        Ok(found.into_moves())
    }

    fn count_winning_moves(&mut self, world: &World, position: &Sum) -> Result<u128> {
        let mut found = MoveCollector::counting(world, position);
        self.ask(world, position, |way, cx| way.winning_moves(cx, &mut found))?;
        Ok(found.count())
    }

    fn value_runs(
        &mut self,
        world: &World,
        game: GameId,
        heaps: &RangeInclusive<i64>,
        measure: Measure,
    ) -> Result<Option<MeteredVec<ValueRun>>> {
        if self.misere || world.program().loopy {
            return Ok(None);
        }
        self.heaps(world, game)?.map_or(Ok(None), |engine| engine.value_runs(world, heaps, measure))
    }

    fn block(
        &mut self,
        world: &World,
        game: GameId,
        ranges: &[RangeInclusive<i64>],
        measure: Measure,
    ) -> Result<Option<(Cells, Basis)>> {
        if !matches!(measure, Measure::Value | Measure::Outcome) {
            return Ok(None);
        }
        let games = std::iter::once(game);
        self.ask_under(world, self.misere, games, |way, cx| way.block(cx, game, ranges, measure))
    }
}
