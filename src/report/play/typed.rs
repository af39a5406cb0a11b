//! Finds the legal move that a person means, or says why there is none. It never guesses: words
//! that could mean two different moves are refused.

use std::collections::HashSet;

use super::change::{Change, key};
use super::order::{MOST_LISTED, Written};
use crate::base::error::{Error, ErrorKind, Result};
use crate::language::position::{Component, Move, Position};
use crate::language::state::State;
use crate::report::positions::{self, in_game_of};
use crate::report::{layout, words};
use crate::solver::Solver;

/// How many moves a refusal offers.
const MOST_OFFERED: usize = 6;

/// A refusal is a mistake that the person can put right.
pub fn resolve(written: &Written, solver: &mut Solver, position: &Position) -> Result<Move> {
    let mut reader = Reader { solver, position };
    match *written {
        Written::Numbered(number) => reader.numbered(number),
        Written::Take { amount, from } => reader.take(amount, from),
        Written::Arrow { from, to } => reader.arrow(from, to),
        Written::Result(text) => reader.result(text),
    }
}

struct Reader<'a> {
    solver: &'a mut Solver,
    position: &'a Position,
}

impl<'a> Reader<'a> {
    fn numbered(&mut self, number: usize) -> Result<Move> {
        let mut moves = self.solver.moves(self.position, number.min(MOST_LISTED))?;
        let is_there = moves.len() == number;
        moves.pop().filter(|_| is_there).ok_or_else(|| {
            mistake(format!("There is no move #{number} in the list that `moves` shows."))
        })
    }

    fn take(&mut self, amount: u64, from: Option<u64>) -> Result<Move> {
        let (mut found, mut heaps) = (Vec::new(), Vec::new());
        for component in self.different_components() {
            if let &State::Int(heap) = component.state()
                && from.is_none_or(|from| u64::try_from(heap) == Ok(from))
            {
                let left = i128::from(heap) - i128::from(amount);
                found.extend(self.perhaps_becoming(component, &left.to_string())?);
                heaps.push(component);
            }
        }
        only(found).unwrap_or_else(|| {
            Err(match (&heaps[..], from) {
                ([], Some(from)) => absent(&from.to_string()),
                ([], None) => mistake("There is no heap to take from. Type FROM -> TO."),
                ([heap], _) => self.illegal(heap, &format!("lose just {amount}"))?,
                _ => mistake(format!("No heap can lose just {amount}.")),
            })
        })
    }

    fn arrow(&mut self, from: &str, to: &str) -> Result<Move> {
        let from = read(self.solver, from)?;
        let is_named = |component: &&Component| matches!(from.components(), [only] if *only == component.single());
        if let Some(component) = self.position.components().iter().find(is_named) {
            let to = in_game_of(component, self.solver, |solver| read(solver, to))?;
            let illegal = format!("become {}", words::position(&to));
            return self
                .becoming(component, &to)?
                .map_or_else(|| Err(self.illegal(component, &illegal)?), Ok);
        }
        if !Change::between(self.position, &from).is_none() {
            return Err(absent(&words::position(&from)));
        }
        let after = read(self.solver, to)?;
        only(self.reaching(self.position, &after)?).unwrap_or_else(|| self.loosely_reaching(&after))
    }

    fn result(&mut self, text: &str) -> Result<Move> {
        let after = read(self.solver, text);
        let mut found =
            after.as_ref().map_or(Ok(Vec::new()), |after| self.reaching(self.position, after))?;
        for component in self.different_components() {
            if found.len() <= MOST_OFFERED + 1 {
                found.extend(self.perhaps_becoming(component, text)?);
            }
        }
        only(found).unwrap_or_else(|| self.loosely_reaching(&after?))
    }

    fn different_components(&self) -> Vec<&'a Component> {
        let mut seen = HashSet::new();
        self.position.components().iter().filter(|component| seen.insert(key(component))).collect()
    }

    /// Like [`Self::becoming`], for words that need not be a position of the component's game.
    fn perhaps_becoming(&mut self, component: &Component, text: &str) -> Result<Option<Move>> {
        match in_game_of(component, self.solver, |solver| read(solver, text)) {
            Ok(to) => self.becoming(component, &to),
            Err(error) if error.is_refusal() => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Some rules write out a heap that they empty and some do not. A player need not know which.
    fn becoming(&mut self, component: &Component, to: &Position) -> Result<Option<Move>> {
        let mut found = self.solver.find_move(component, to)?;
        if found.is_none() {
            let live = positions::without_empty_heaps(self.solver, to)?;
            let zero = in_game_of(component, self.solver, |solver| {
                Ok(solver.position("0").unwrap_or_default())
            })?;
            let mut spellings = vec![live.clone()];
            if self.solver.count_moves(&zero, 1)? == 0 {
                spellings
                    .push(live.components().iter().chain(zero.components()).cloned().collect());
            }
            for spelling in spellings.iter().filter(|&spelling| spelling != to) {
                found = found.or(self.solver.find_move(component, spelling)?);
            }
        }
        let earlier =
            self.position.components().iter().take_while(|one| key(one) != key(component));
        Ok(found.map(|mut played| {
            played.index = earlier.map(Component::copies).fold(0, u64::saturating_add);
            played
        }))
    }

    /// The moves that make `after` of `before`, which is the position or a part of it.
    fn reaching(&mut self, before: &Position, after: &Position) -> Result<Vec<Move>> {
        let (change, mut found) = (Change::between(before, after), Vec::new());
        match &change.gone[..] {
            [gone] if gone.copies() == 1 => found.extend(self.becoming(gone, &change.come)?),
            // A component may turn into itself and others.
            [] => {
                for component in self.different_components() {
                    let to = change.come.components().iter().cloned().chain([component.single()]);
                    found.extend(self.becoming(component, &to.collect())?);
                }
            }
            _ => {}
        }
        // Of equal components, the one that was retyped is the one that moves.
        let (mut index, mut typed) = (0u64, after.components().iter());
        for component in self.position.components() {
            if typed.next() != Some(component) {
                let moved = found.iter_mut().filter(|played| key(&played.from) == key(component));
                moved.for_each(|played| played.index = index);
                break;
            }
            index = index.saturating_add(component.copies());
        }
        Ok(found)
    }

    /// The last resort: a whole position, whatever empty heaps it shows.
    fn loosely_reaching(&mut self, typed: &Position) -> Result<Move> {
        let before = positions::without_empty_heaps(self.solver, self.position)?;
        let after = positions::without_empty_heaps(self.solver, typed)?;
        if let Some(result) = only(self.reaching(&before, &after)?) {
            return result;
        }
        let (change, shown) = (Change::between(&before, &after), words::position(typed));
        Err(match (&change.gone[..], before.components()) {
            _ if change.is_none() => {
                mistake("That is the position as it stands, and passing is not a move.")
            }
            (_, [only]) if only.copies() == 1 => self.illegal(only, &format!("become {shown}"))?,
            ([gone], _) if gone.copies() == 1 => {
                let come = if change.come.components().is_empty() {
                    "empty".to_owned()
                } else {
                    words::position(&change.come)
                };
                self.illegal(gone, &format!("become {come}"))?
            }
            _ => mistake(format!("No move leaves {shown}, and no component can become that."))
                .help("A move changes just one component. `moves` lists the legal ones."),
        })
    }

    /// Says what a component cannot do, and what it can.
    fn illegal(&mut self, component: &Component, deed: &str) -> Result<Error> {
        let component = component.single();
        let moves = self.solver.moves(&positions::alone(&component), MOST_OFFERED + 1)?;
        let options = offered(moves.iter().map(|played| words::position(&played.to)));
        let failure = mistake(format!("{component} cannot {deed}."));
        Ok(failure.help(match moves.is_empty() {
            true => "It has no move.".to_owned(),
            false => format!("It can become: {options}"),
        }))
    }
}

/// Words that are no position are a refusal, and not an error in the game.
fn read(solver: &Solver, text: &str) -> Result<Position> {
    solver.position(text).map_err(|error| match error.kind() {
        ErrorKind::Invalid => {
            let (text, cause) = (
                layout::shortened(text, 40).replace(char::is_control, " "),
                error.diagnostics()[0].message(),
            );
            mistake(format!("`{text}` is not a position here: {cause}."))
                .help("`help` shows the ways to type a move.")
        }
        _ => error,
    })
}

/// The one move that all of `found` are, a refusal if they differ, or `None` if there is none.
fn only(mut found: Vec<Move>) -> Option<Result<Move>> {
    let mut seen = HashSet::new();
    found.retain(|played| seen.insert((played.from.clone(), played.to.clone())));
    if found.len() <= 1 {
        return found.pop().map(Ok);
    }
    let moves = offered(found.iter().map(Move::to_string));
    Some(Err(mistake(format!("That could mean more than one move. Type one of: {moves}"))))
}

pub fn mistake(message: impl Into<String>) -> Error {
    Error::invalid(message).refused()
}

fn absent(component: &str) -> Error {
    mistake(format!("There is no {component} in this position."))
}

fn offered(choices: impl ExactSizeIterator<Item = String>) -> String {
    let rest = (choices.len() > MOST_OFFERED).then(|| "...".to_owned());
    choices.take(MOST_OFFERED).chain(rest).collect::<Vec<_>>().join("; ")
}
