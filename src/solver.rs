//! The public face of the engines, and the only place that chooses among them.

use std::fmt;
use std::sync::Arc;

use crate::base::answer::{Basis, Verdict};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Error, Result};
use crate::base::limits::{Budget, Limits, with_stack};
use crate::base::table::{Entry, Measure};
use crate::exact::engines::Engines;
use crate::language::eval::World;
use crate::language::game::Game;
use crate::language::position::{Move, Position};
use crate::language::program::{GameId, GlobalId, Symbol, Symbols};
use crate::script::audit::Audit;
use crate::script::judge;

/// Answers questions about a [`Game`], and remembers what it has computed.
///
/// Every method that returns a `Result` can fail because a rule raises an error in some position,
/// because play has a cycle, or because a limit is reached. The solver stays usable.
pub struct Solver {
    pub(crate) world: World,
    pub(crate) engines: Engines,
    /// The game that tables are of, and that a state without a game's name belongs to.
    pub(crate) selected: GameId,
    pub(crate) audit: Audit,
}

impl Solver {
    /// A solver for the file's main game, with its params at their defaults.
    pub fn new(game: &Game, limits: Limits) -> Self {
        Self::of(World::new(Arc::clone(&game.program), Budget::new(limits)), Symbols::MAIN)
    }

    pub(crate) fn of(world: World, selected: GameId) -> Self {
        Self { engines: Engines::new(&world), world, selected, audit: Audit::default() }
    }

    /// A solver whose work changes no params and fills no tables of `world`.
    pub(crate) fn beside(world: &World, selected: GameId, misere: bool) -> Self {
        let mut solver = Self::of(world.fork(), selected);
        if misere {
            solver.use_misere_play();
        }
        solver
    }

    /// A solver with the same rules, params, game, play and engine, and nothing computed yet. It
    /// shares this one's limits, and may work on another thread. It trusts no pattern until told to.
    #[must_use]
    pub fn fork(&self) -> Self {
        let mut fork = Self::beside(&self.world, self.selected, self.is_misere());
        if self.engines.normal.is_reference() {
            fork.use_reference_engine();
        }
        fork
    }

    /// Picks another game of the file for tables and for [`Solver::position`]. Inside the file,
    /// the main game stays the same.
    pub fn select_game(&mut self, name: &str) -> Result<()> {
        let symbols = &self.world.program().symbols;
        self.selected = symbols.game_named(name).ok_or_else(|| {
            let names: Vec<&str> = symbols.games.iter().map(|game| &*game.name).collect();
            Error::invalid(format!(
                "there is no game `{name}` in {}",
                self.world.program().source.name
            ))
            .note(format!(
                "its games are `{}`",
                crate::base::diagnostic::abridged(&names.join("`, `"))
            ))
            .suggest(name, names)
        })?;
        Ok(())
    }

    /// The name of the selected game.
    pub fn game_name(&self) -> &str {
        &self.world.program().signature(self.selected).name
    }

    /// From now on the player who cannot move wins, as if the file said `misere`.
    pub fn use_misere_play(&mut self) {
        self.engines.use_misere();
    }

    /// Whether the player who cannot move wins.
    pub fn is_misere(&self) -> bool {
        self.engines.misere
    }

    /// From now on computes by the definition alone, with no shortcut.
    pub fn use_reference_engine(&mut self) {
        self.engines.use_reference();
    }

    /// Gives the timeout of its [`Limits`] its full length again, counted from now. A solver that
    /// is kept between questions calls for this before each.
    pub fn restart_timeout(&mut self) {
        self.world.restart_timeout();
    }

    /// Who wins, and the value.
    pub fn solve(&mut self, position: &Position) -> Result<Verdict> {
        with_stack(|| self.engines.verdict(&self.world, &self.sum_of(position)?))
    }

    /// The first `most` legal moves, by component and then by what it turns into.
    pub fn moves(&mut self, position: &Position, most: usize) -> Result<Vec<Move>> {
        with_stack(|| self.engines.moves(&self.world, &self.sum_of(position)?, self.selected, most))
    }

    /// The first `most` winning moves, in the order of [`Solver::moves`].
    pub fn winning_moves(&mut self, position: &Position, most: usize) -> Result<Vec<Move>> {
        with_stack(|| {
            self.engines.winning_moves(&self.world, &self.sum_of(position)?, self.selected, most)
        })
    }

    /// The move of a perfect player, or `None` if there is no move.
    ///
    /// In a won position it wins, and a player who always follows it ends the game, even a loopy
    /// one. In a drawn position it keeps the draw. In a lost position it holds out longest, or, if
    /// that is too much work to find, changes little.
    pub fn best_move(&mut self, position: &Position) -> Result<Option<Move>> {
        with_stack(|| self.engines.best_move(&self.world, &self.sum_of(position)?, self.selected))
    }

    /// What a table would hold for a position, which may be any sum, and on what grounds.
    pub fn measure(&mut self, position: &Position, measure: Measure) -> Result<(Entry, Basis)> {
        with_stack(|| self.engines.measure(&self.world, &self.sum_of(position)?, measure))
    }

    /// How many winning moves there are.
    pub fn count_winning_moves(&mut self, position: &Position) -> Result<u128> {
        with_stack(|| self.engines.count_winning_moves(&self.world, &self.sum_of(position)?))
    }

    /// Runs the file's `judge` block on `input`, and gives what it printed. The params that the
    /// block reads stay set.
    pub fn judge(&mut self, input: impl std::io::Read) -> Result<String> {
        with_stack(|| judge::run(self, input))
    }

    /// Computes the file's constants and its `start`, to find errors that need no play. In a file
    /// with a `judge` block, a param's default may be only a placeholder, so `start` and the
    /// constants that depend on params are left.
    pub fn check(&mut self) -> Result<()> {
        let program = Arc::clone(self.world.program());
        let unsettled: foldhash::HashSet<Symbol> = match program.judge {
            Some(_) => program
                .affected_by_any(program.symbols.params().map(|(id, _)| id))
                .into_iter()
                .collect(),
            None => self.start().map(|_| foldhash::HashSet::default())?,
        };
        let mut constants = (0..program.symbols.globals.len())
            .map(GlobalId::new)
            .filter(|&id| !unsettled.contains(&Symbol::Global(id)));
        constants
            .try_for_each(|id| self.world.global(id).map(drop).map_err(Error::showing_variables))
    }

    /// What looks like a mistake, given all that has been asked so far. Those that show in the
    /// text alone are in [`Game::warnings`].
    pub fn warnings(&mut self) -> Vec<Diagnostic> {
        with_stack(|| self.audit.warnings(&self.world, &self.engines))
    }

    /// Which engines have run and why, one line each. The wording is for people, and may change.
    pub fn methods(&self) -> Vec<String> {
        self.engines.methods(&self.world)
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").field("game", &self.game_name()).finish_non_exhaustive()
    }
}
