//! For each game, the best way known to get its values without exploring.

use std::ops::RangeInclusive;

use super::boards::Boards;
use super::heaps::Heaps;
use crate::base::answer::{Basis, Valued};
use crate::base::error::Result;
use crate::base::table::Measure;
use crate::base::values::Values;
use crate::engine::board::Question;
use crate::engine::explore::Known;
use crate::engine::grid::{Grid, Imports, Turn};
use crate::engine::shape::HeapShape;
use crate::language::eval::World;
use crate::language::program::GameId;

pub(crate) struct Shortcuts {
    /// By game. Chosen when first needed, since a judge may set the params before that.
    chosen: Vec<Option<Shortcut>>,
    /// The games whose shortcut is a grid.
    grids: Vec<GameId>,
    /// Whether the file has a game that a grid could hold.
    may_have_grids: bool,
    pub boards: Boards,
    /// The least sure basis of any value given to the explorer or a grid, which keep none.
    pub weakest_basis: Basis,
}

enum Shortcut {
    Heaps(Box<Heaps>),
    Grid(Box<Grid>),
    /// The rules are static, so [`Shortcuts::boards`] answers.
    Board,
    None,
}

impl Shortcuts {
    pub fn new(world: &World) -> Self {
        let program = world.program();
        let may_have_grids = program.game_ids().any(|game| Grid::new(program, game).is_some());
        Self {
            chosen: program.game_ids().map(|_| None).collect(),
            grids: Vec::new(),
            may_have_grids,
            boards: Boards::new(),
            weakest_basis: Basis::Computed,
        }
    }

    #[inline]
    fn of(&mut self, world: &World, game: GameId) -> Result<&mut Shortcut> {
        Ok(match &mut self.chosen[game.index()] {
            Some(shortcut) => shortcut,
            unchosen if self.boards.is_static(world, game) => unchosen.insert(Shortcut::Board),
            unchosen => {
                let shortcut = Shortcut::choose(world, game)?;
                self.grids.extend(matches!(shortcut, Shortcut::Grid(_)).then_some(game));
                unchosen.insert(shortcut)
            }
        })
    }

    /// The engine for a game on one heap, if its rules have a known shape.
    pub fn heaps(&mut self, world: &World, game: GameId) -> Result<Option<&mut Heaps>> {
        Ok(match self.of(world, game)? {
            Shortcut::Heaps(heaps) => Some(heaps),
            _ => None,
        })
    }

    pub fn grid(&mut self, world: &World, game: GameId) -> Result<Option<&mut Grid>> {
        Ok(match self.of(world, game)? {
            Shortcut::Grid(grid) => Some(grid),
            _ => None,
        })
    }

    pub fn may_have_grids(&self) -> bool {
        self.may_have_grids
    }

    fn all_grids(&self) -> impl Iterator<Item = &Grid> {
        self.grids.iter().filter_map(|game| match &self.chosen[game.index()] {
            Some(Shortcut::Grid(grid)) => Some(&**grid),
            _ => None,
        })
    }

    /// Starts on a new question, about the states of a box. What the explorer then asks for in vain
    /// is wanted too.
    pub fn want(
        &mut self,
        world: &World,
        game: GameId,
        ranges: &[RangeInclusive<i64>],
    ) -> Result<()> {
        self.forget_wants();
        self.grid(world, game)?.into_iter().for_each(|grid| grid.want(Some(ranges)));
        Ok(())
    }

    /// The same for one state.
    pub fn want_only(&mut self, world: &World, game: GameId, state: &[i64]) -> Result<()> {
        self.forget_wants();
        self.grid(world, game)?.into_iter().for_each(|grid| _ = grid.value(state));
        Ok(())
    }

    fn forget_wants(&mut self) {
        for game in &self.grids {
            if let Some(Shortcut::Grid(grid)) = &mut self.chosen[game.index()] {
                grid.want(None);
            }
        }
    }

    /// How many cells the boxes around the wanted states have.
    pub fn wanted_cells(&self) -> u64 {
        self.all_grids().map(Grid::wanted_cells).fold(0, u64::saturating_add)
    }

    /// Shares `credit` among the grids whose states are wanted, and gives the best that came of it.
    pub fn advance_grids(&mut self, world: &World, credit: u64) -> Result<Turn> {
        let share = credit / self.all_grids().filter(|grid| grid.has_wants()).count().max(1) as u64;
        let mut best = Turn::Hopeless;
        for index in 0..self.grids.len() {
            // The grid is taken out, so that it can ask about the other games.
            let slot = self.grids[index].index();
            let Some(Shortcut::Grid(mut grid)) = self.chosen[slot].replace(Shortcut::None) else {
                unreachable!("only grids are listed")
            };
            let turn = grid.take_turn(world, share, self);
            self.chosen[slot] = Some(Shortcut::Grid(grid));
            best = best.min(turn?);
        }
        Ok(best)
    }

    /// A state's value, or `None` if the explorer should find it.
    #[inline]
    pub fn value(&mut self, world: &World, game: GameId, state: &[i64]) -> Result<Option<Valued>> {
        let basis = self.weakest_basis;
        match self.of(world, game)? {
            Shortcut::Heaps(heaps) => heaps.answer(world, state[0], Measure::Value),
            Shortcut::Grid(grid) => Ok(grid.value(state).map(|value| Valued { value, basis })),
            Shortcut::Board => self.by_board(world, game, state, Question::Value),
            Shortcut::None => Ok(None),
        }
    }

    /// A number that is zero just if the state's value is, where that may be easier to tell.
    pub fn sign(&mut self, world: &World, game: GameId, state: &[i64]) -> Result<Option<Valued>> {
        match self.of(world, game)? {
            Shortcut::Heaps(heaps) => heaps.answer(world, state[0], Measure::Outcome),
            Shortcut::Board => self.by_board(world, game, state, Question::Is(0)),
            Shortcut::Grid(_) | Shortcut::None => Ok(None),
        }
    }

    #[inline(never)]
    fn by_board(
        &mut self,
        world: &World,
        game: GameId,
        state: &[i64],
        question: Question,
    ) -> Result<Option<Valued>> {
        Ok(self.boards.of_state(world, game, state, question)?.map(Valued::computed))
    }

    /// The values or signs in a box, or `None` if they should be found one by one.
    pub fn block(
        &mut self,
        world: &World,
        game: GameId,
        ranges: &[RangeInclusive<i64>],
        measure: Measure,
    ) -> Result<Option<(Values, Basis)>> {
        match self.of(world, game)? {
            Shortcut::Heaps(heaps) => heaps.answers(world, &ranges[0], measure),
            Shortcut::Grid(_) | Shortcut::Board | Shortcut::None => Ok(None),
        }
    }

    pub fn forget(&mut self, game: GameId) {
        self.chosen[game.index()] = None;
        self.boards.forget(game);
        self.grids.retain(|&other| other != game);
    }

    pub fn states<'a>(
        &'a self,
        world: &'a World,
        game: GameId,
    ) -> Box<dyn Iterator<Item = Vec<i64>> + 'a> {
        match &self.chosen[game.index()] {
            Some(Shortcut::Heaps(heaps)) => Box::new(heaps.asked().map(|heap| vec![heap])),
            _ => Box::new(
                self.all_grids()
                    .flat_map(move |grid| grid.states(world, game))
                    .chain(self.boards.states(game)),
            ),
        }
    }

    pub fn methods(&self, game: GameId) -> Vec<String> {
        match &self.chosen[game.index()] {
            Some(Shortcut::Heaps(heaps)) => heaps.methods(),
            _ => self
                .all_grids()
                .filter_map(|grid| grid.method(game))
                .take(1)
                .chain(self.boards.method(game))
                .collect(),
        }
    }
}

impl Shortcut {
    #[cold]
    fn choose(world: &World, game: GameId) -> Result<Self> {
        Ok(match HeapShape::of(world, game)? {
            Some(shape) => Self::Heaps(Box::new(Heaps::new(game, shape))),
            None => Grid::new(world.program(), game)
                .map_or(Self::None, |grid| Self::Grid(Box::new(grid))),
        })
    }
}

impl Imports for Shortcuts {
    fn has(&mut self, world: &World, game: GameId) -> Result<bool> {
        Ok(self.heaps(world, game)?.is_some())
    }

    fn import(&mut self, world: &World, game: GameId, state: &[i64]) -> Result<Option<u64>> {
        self.known_value(world, game, state)
    }
}

impl Known for Shortcuts {
    fn has_table(&mut self, world: &World, game: GameId) -> Result<bool> {
        self.has(world, game)
    }

    #[inline]
    fn known_value(&mut self, world: &World, game: GameId, state: &[i64]) -> Result<Option<u64>> {
        let Some(valued) = self.value(world, game, state)? else { return Ok(None) };
        self.weakest_basis = self.weakest_basis.max(valued.basis);
        Ok(Some(valued.value))
    }
}
