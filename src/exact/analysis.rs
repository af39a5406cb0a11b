//! A rule file under given params, and all that has been worked out about it.

use super::answers::Answers;
use super::audit::Audit;
use super::engines::Engines;
use crate::base::diagnostic::{Diagnostic, abridged};
use crate::base::error::{Error, Result};
use crate::base::limits::with_stack;
use crate::language::eval::{Value, World};
use crate::language::program::{GameId, GlobalId, Symbol};

pub(crate) struct Analysis {
    /// Its params change only by [`Analysis::assign`].
    pub world: World,
    /// The game that tables are of, and that a state without a game's name belongs to.
    pub selected: GameId,
    pub answers: Box<dyn Answers>,
    audit: Audit,
}

impl Analysis {
    pub fn new(world: World, selected: GameId) -> Self {
        Self { answers: Box::new(Engines::new(&world)), world, selected, audit: Audit::default() }
    }

    /// One whose work changes no params and fills no tables of `world`.
    pub fn beside(world: &World, selected: GameId, misere: bool) -> Self {
        let mut analysis = Self::new(world.fork(), selected);
        if misere {
            analysis.answers.use_misere();
        }
        analysis
    }

    /// The same rules, params, game, play and engine, with nothing computed. It answers exactly.
    pub fn fork(&self) -> Self {
        let mut fork = Self::beside(&self.world, self.selected, self.is_misere());
        if self.answers.exact().is_reference {
            fork.answers.exact_mut().use_reference();
        }
        fork
    }

    pub fn is_misere(&self) -> bool {
        self.answers.exact().misere
    }

    pub fn select_game(&mut self, name: &str) -> Result<()> {
        let program = self.world.program();
        self.selected = program.symbols.game_named(name).ok_or_else(|| {
            let names: Vec<&str> = program.symbols.games.iter().map(|game| &*game.name).collect();
            Error::invalid(format!("there is no game `{name}` in {}", program.source.name))
                .note(format!("its games are `{}`", abridged(&names.join("`, `"))))
                .suggest(name, names)
        })?;
        Ok(())
    }

    /// Gives a param a value, and forgets the games that depend on it.
    pub fn assign(&mut self, param: GlobalId, value: Value) {
        if self.world.is_given(param, &value) {
            return;
        }
        for symbol in self.world.program().affected_by(param) {
            if let Symbol::Game(game) = symbol {
                self.audit.review(&self.world, self.answers.exact(), game);
                self.answers.forget(game);
            }
        }
        self.world.set_param(param, value);
    }

    /// Does work on `game`. A timeout that comes inside no expression points at the game's rules.
    pub fn work_on<T>(
        &mut self,
        game: GameId,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        with_stack(|| work(self)).map_err(|error| {
            let program = self.world.program();
            let activity = format!("while solving `{}`", program.signature(game).name);
            match program.rules(game).and_then(|rules| rules.written.first()) {
                _ if !error.is_timeout_without_place() => error,
                Some(rule) => error.at(rule).label(activity),
                None => error.note(activity),
            }
        })
    }

    pub fn warnings(&mut self) -> Vec<Diagnostic> {
        // A position that was answered by assumption has not been played, so any rule might move there.
        let is_played = self.answers.assumptions().is_none_or(|assumed| assumed.is_empty());
        self.audit.warnings(&self.world, self.answers.exact(), is_played)
    }
}
