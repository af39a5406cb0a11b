//! A formula with all that is needed to show it and to use it.

use std::sync::Arc;

use super::{Lists, Pins, Point, Sieve, Space, Term};
use crate::base::answer::Basis;
use crate::base::error::Result;
use crate::base::limits::Budget;
use crate::language::program::{CoordinateType, GameId, GameSignature, Program};

/// A formula for a game's values, or for whether the player to move wins. It displays as an
/// expression of the rule language, in the game's coordinates and the varied params.
#[derive(Clone)]
pub struct Formula {
    pub(crate) term: Term,
    pub(crate) is_outcome: bool,
    pub(crate) theorem: Option<&'static str>,
    pub(crate) setting: Setting,
}

/// What a formula is about, and what it was checked on.
#[derive(Clone)]
pub(crate) struct Setting {
    pub program: Arc<Program>,
    pub game: GameId,
    pub misere: bool,
    /// The names of the params that are arguments.
    pub varied: Vec<Arc<str>>,
    /// The other params that the game depends on, such as `k = 3`.
    pub fixed: Vec<String>,
    /// What the sample looked like. It lacks the pinned coordinates.
    pub space: Space,
    pub lists: Lists,
    pub pins: Pins,
    /// What the integer arguments must meet: the pins, and how the params compare.
    pub domain: Term,
    /// Clauses that range over some small positions that were checked.
    pub clauses: String,
    /// Whether a position that is not won may be a draw.
    pub has_draws: bool,
    pub checked: u64,
    pub extent: String,
}

impl Setting {
    pub fn signature(&self) -> &GameSignature {
        self.program.signature(self.game)
    }

    /// The coordinates, then the varied params.
    pub fn arguments(&self) -> impl Iterator<Item = (&str, CoordinateType)> {
        let coordinates =
            self.signature().coordinates().iter().map(|(name, kind)| (&**name, *kind));
        coordinates.chain(self.varied.iter().map(|name| (&**name, CoordinateType::Int)))
    }
}

impl Formula {
    /// [`Basis::Proved`] or [`Basis::Conjectured`].
    pub fn basis(&self) -> Basis {
        if self.theorem.is_some() { Basis::Proved } else { Basis::Conjectured }
    }

    /// The name of the theorem that proves it, if one does.
    pub fn theorem(&self) -> Option<&'static str> {
        self.theorem
    }

    /// Whether it is claimed for a position.
    pub(crate) fn covers(&self, point: Point) -> bool {
        let Setting { lists, domain, .. } = &self.setting;
        lists.contains(point.list)
            && (matches!(domain, Term::Bool(true)) || domain.at(point) == Some(1))
    }

    /// `None` outside the positions that it is claimed for.
    pub(crate) fn at(&self, point: Point, sieve: &Sieve, budget: &Budget) -> Result<Option<u64>> {
        if !self.covers(point) {
            return Ok(None);
        }
        let mut sorted = if self.setting.lists.sorts { point.list.to_vec() } else { Vec::new() };
        sorted.sort_unstable();
        let list = if sorted.is_empty() { point.list } else { &sorted };
        let (value, calls) = self.term.counted_at(Point { list, ..point }, sieve);
        budget.tick(1 + list.len() as u64 + calls / 8)?;
        Ok(value.and_then(|value| value.try_into().ok()))
    }
}
