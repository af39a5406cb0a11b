//! Positions and moves as users see them. They display in the language's own syntax.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::language::eval::World;
use crate::language::program::GameId;
use crate::language::state::State;
use crate::language::sum::{Part, Sum};

/// One independent part of a position, or several copies of one.
#[derive(Clone, Debug)]
pub struct Component {
    pub(crate) game: GameId,
    name: Arc<str>,
    state: State,
    pub(crate) copies: u64,
    shows_name: bool,
}

impl Component {
    pub(crate) fn new(world: &World, part: Part, shows_name: bool) -> Self {
        let name = Arc::clone(&world.program().signature(part.game).name);
        Self {
            game: part.game,
            name,
            state: world.state(part.game, part.state),
            copies: part.copies,
            shows_name,
        }
    }

    /// The name of its game.
    pub fn game(&self) -> &str {
        &self.name
    }

    /// Its state.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// How many there are: at least one.
    pub fn copies(&self) -> u64 {
        self.copies
    }

    /// Just one of its copies.
    #[must_use]
    pub fn single(&self) -> Self {
        Self { copies: 1, ..self.clone() }
    }

    /// The same state with another number of copies, or `None` for no copies.
    pub fn with_copies(&self, copies: u64) -> Option<Self> {
        (copies > 0).then(|| Self { copies, ..self.clone() })
    }

    fn key(&self) -> (&State, GameId) {
        (&self.state, self.game)
    }
}

/// Whether it shows its game's name does not count.
impl PartialEq for Component {
    fn eq(&self, other: &Self) -> bool {
        (self.key(), &self.name, self.copies) == (other.key(), &other.name, other.copies)
    }
}

impl Eq for Component {}

impl Hash for Component {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.key(), self.copies).hash(hasher);
    }
}

impl fmt::Display for Component {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.copies > 1 {
            write!(f, "{} copies of ", self.copies)?;
        }
        match (&self.state, self.shows_name) {
            (state, false) => write!(f, "{state}"),
            (state @ State::Tuple(_), true) => write!(f, "{}{state}", self.name),
            (state, true) => write!(f, "{}({})", self.name, state.expression()),
        }
    }
}

/// A sum of components. A move is made in exactly one of them.
///
/// Positions are ordered as the lists of their states are, with copies written out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Position {
    components: Vec<Component>,
}

impl Position {
    /// Components of games other than `main` show their game's name.
    pub(crate) fn new(world: &World, sum: &Sum, main: GameId) -> Self {
        sum.parts().map(|part| Component::new(world, part, part.game != main)).collect()
    }

    /// Its components, in the order written.
    pub fn components(&self) -> &[Component] {
        &self.components
    }

    /// The same position with its components ascending and equal ones merged, so that positions
    /// that differ only in their order become equal.
    #[must_use]
    pub fn sorted(mut self) -> Self {
        self.components.sort_by(|a, b| a.key().cmp(&b.key()));
        self.components.dedup_by(|next, kept| {
            let merged = kept.copies.checked_add(next.copies).filter(|_| next.key() == kept.key());
            merged.map(|copies| kept.copies = copies).is_some()
        });
        self
    }

    /// The position after a move, or `None` if the move is not from one of its components.
    pub fn after(&self, played: &Move) -> Option<Self> {
        let mut before = played.index;
        let at = self.components.iter().position(|component| {
            match before.checked_sub(component.copies) {
                Some(rest) => {
                    before = rest;
                    false
                }
                None => true,
            }
        })?;
        let moved =
            Some(&self.components[at]).filter(|component| component.key() == played.from.key())?;
        let middle = moved
            .with_copies(before)
            .into_iter()
            .chain(played.to.components.iter().cloned())
            .chain(moved.with_copies(moved.copies - before - 1));
        Some(
            self.components[..at]
                .iter()
                .cloned()
                .chain(middle)
                .chain(self.components[at + 1..].iter().cloned())
                .collect(),
        )
    }
}

impl FromIterator<Component> for Position {
    fn from_iter<T: IntoIterator<Item = Component>>(components: T) -> Self {
        Self { components: components.into_iter().collect() }
    }
}

impl Ord for Position {
    fn cmp(&self, other: &Self) -> Ordering {
        let [mut ours, mut theirs] = [self, other]
            .map(|position| position.components.iter().map(|one| (one.key(), one.copies)));
        let (mut a, mut b) = (ours.next(), theirs.next());
        while let (Some((a_key, a_left)), Some((b_key, b_left))) = (a, b) {
            if a_key != b_key {
                return a_key.cmp(&b_key);
            }
            let shared = a_left.min(b_left);
            a = if a_left > shared { Some((a_key, a_left - shared)) } else { ours.next() };
            b = if b_left > shared { Some((b_key, b_left - shared)) } else { theirs.next() };
        }
        // Equal lists may still be written differently, and the order must agree with equality.
        let spelling = |one: &Component| (one.copies, Arc::clone(&one.name));
        let by_spelling =
            || self.components.iter().map(spelling).cmp(other.components.iter().map(spelling));
        a.is_some().cmp(&b.is_some()).then_with(by_spelling)
    }
}

impl PartialOrd for Position {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words: Vec<String> = (self.components.iter())
            .map(|one| {
                if one.copies == 2 { format!("{0} and {0}", one.single()) } else { one.to_string() }
            })
            .collect();
        if words.is_empty() { f.write_str("nothing") } else { f.write_str(&words.join(" and ")) }
    }
}

/// A move: one component turns into others.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Move {
    /// Which component, from 0. Each copy counts.
    pub index: u64,
    /// That component.
    pub from: Component,
    /// What it turns into, ascending.
    pub to: Position,
    /// The line of the first rule that allows it.
    pub line: usize,
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} -> {}", self.from, self.to)
    }
}
