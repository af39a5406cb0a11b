//! Puts questions about games with static rules to the board engine.

use foldhash::{HashMap, HashSet};

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits::{Allowance, Lease};
use crate::engine::board::{BoardEngine, MAX_MOVES, Question, Split, StaticRules, Takes};
use crate::exact::moves::Choice;
use crate::language::eval::World;
use crate::language::position::Position;
use crate::language::program::GameId;
use crate::language::sum::{Part, Sum};

/// The most words of states that are kept with their values.
const MOST_WORDS_KEPT: usize = 1 << 20;
const WORDS_PER_STATE: usize = 12;

pub(crate) struct Boards {
    /// `None` for a game whose rules are not static.
    rules: HashMap<GameId, Option<StaticRules>>,
    normal: BoardEngine,
    misere: BoardEngine,
    /// The states that were asked about, and their values under normal play where those are known.
    asked: HashMap<GameId, HashMap<Box<[i64]>, Option<u64>>>,
    words_kept: usize,
    lease: Lease,
    /// The games that the engine has answered for.
    used: HashSet<GameId>,
}

impl Boards {
    pub fn new() -> Self {
        let (rules, asked, lease, used) = Default::default();
        let (normal, misere) = (BoardEngine::new(false), BoardEngine::new(true));
        Self { rules, normal, misere, asked, words_kept: 0, lease, used }
    }

    pub fn is_static(&mut self, world: &World, game: GameId) -> bool {
        self.rules.entry(game).or_insert_with(|| StaticRules::of(world.program(), game)).is_some()
    }

    /// The moves of states with static rules, unless the explorer must play it. It also reports any fault in the rules.
    fn takes(&mut self, world: &World, parts: &[Part]) -> Result<Option<Takes>> {
        let mut takes = Takes::default();
        for (number, &Part { game, state, .. }) in parts.iter().enumerate() {
            let rules = self.rules[&game].as_ref().expect("the rules are static");
            // On so many items, rules that take more than linear time have too many moves as well.
            let steps = if state.len() > 4 * MAX_MOVES {
                (1 << 24) + 256 * state.len() as u64
            } else {
                u64::MAX
            };
            let run = || rules.add_moves(world, state, number, &mut takes);
            match world.budget().within(Allowance::Steps(steps), run) {
                Ok(Some(true)) => {}
                Err(error) if matches!(error.kind(), ErrorKind::Limit | ErrorKind::Interrupted) => {
                    return Err(error);
                }
                _ => return Ok(None),
            }
        }
        Ok(Some(takes))
    }

    /// A position as the engine takes it, and the states in that. Under normal play, pairs cancel.
    fn split<'a>(
        &mut self,
        world: &World,
        position: &'a Sum,
        misere: bool,
    ) -> Result<Option<(Vec<Part<'a>>, Split)>> {
        if !position.parts().all(|part| self.is_static(world, part.game)) {
            return Ok(None);
        }
        // A misère sum of many components is better served by Conway's rule or by a quotient.
        const FEW_COMPONENTS: usize = 3;
        const FEW_MOVES: usize = 64;
        let copies = |part: Part| {
            if misere { part.copies.min(FEW_MOVES as u64 + 1) } else { part.copies % 2 }
        };
        let each = position.parts().flat_map(|part| (0..copies(part)).map(move |_| part));
        let parts: Vec<Part> = each.take(FEW_MOVES + 1).collect();
        if parts.is_empty() || parts.len() > FEW_MOVES {
            return Ok(None);
        }
        let is_suited =
            |takes: &Takes| !misere || parts.len() <= FEW_COMPONENTS || takes.len() <= FEW_MOVES;
        let Some(takes) = self.takes(world, &parts)?.filter(is_suited) else { return Ok(None) };
        let split = takes.split(misere, world.budget())?;
        if split.is_some() {
            parts.iter().try_for_each(|part| self.keep(world, *part, None))?;
        }
        Ok(split.map(|split| (parts, split)))
    }

    fn keep(&mut self, world: &World, part: Part, value: Option<u64>) -> Result<()> {
        self.used.insert(part.game);
        let asked = self.asked.entry(part.game).or_default();
        if let Some(known) = asked.get_mut(part.state) {
            *known = known.or(value);
        } else if self.words_kept < MOST_WORDS_KEPT {
            self.words_kept += part.state.len() + WORDS_PER_STATE;
            self.lease.cover(self.words_kept * size_of::<i64>(), world.budget())?;
            asked.insert(part.state.into(), value);
        }
        Ok(())
    }

    fn engine(&mut self, misere: bool) -> &mut BoardEngine {
        if misere { &mut self.misere } else { &mut self.normal }
    }

    /// Whether [`Boards::answer`] would answer.
    pub fn suits(&mut self, world: &World, position: &Sum, misere: bool) -> Result<bool> {
        Ok(self.split(world, position, misere)?.is_some())
    }

    /// `None` if the explorer should answer.
    pub fn answer(
        &mut self,
        world: &World,
        position: &Sum,
        misere: bool,
        question: Question,
    ) -> Result<Option<u64>> {
        let lone = position.lone().filter(|_| !misere);
        if let Some(value) = lone.and_then(|part| *self.asked.get(&part.game)?.get(part.state)?) {
            return Ok(Some(value));
        }
        let Some((_, split)) = self.split(world, position, misere)? else { return Ok(None) };
        let answer = self.engine(misere).answer(&split, question, world.budget())?;
        if let (Some(part), Question::Value) = (lone, question) {
            self.keep(world, part, Some(answer))?;
        }
        Ok(Some(answer))
    }

    /// The same for one state under normal play.
    pub fn of_state(
        &mut self,
        world: &World,
        game: GameId,
        state: &[i64],
        question: Question,
    ) -> Result<Option<u64>> {
        self.answer(world, &Sum::of(game, state, world.budget())?, false, question)
    }

    /// The error for a state that is left to the explorer for its size alone, should that fail too.
    pub fn excess(&mut self, world: &World, game: GameId, state: &[i64]) -> Result<Option<Error>> {
        let is_large = self.is_static(world, game)
            && (state.len() > 4 * MAX_MOVES
                || self.takes(world, &[Part { game, state, copies: 1 }])?.is_some());
        Ok(is_large.then(|| {
            Error::limit(format!("{} is too large to search", world.describe(game, state))).note(format!(
                "the board engine holds components of up to {MAX_MOVES} moves, and following the rules move by move did not finish"
            ))
        }))
    }

    /// In a won position that the engine can take, the winning move that is the easiest to prove.
    pub fn winning_move<'a>(
        &mut self,
        world: &World,
        position: &'a Sum,
        misere: bool,
        main: GameId,
    ) -> Result<Option<(Part<'a>, Choice)>> {
        let Some((parts, split)) = self.split(world, position, misere)? else { return Ok(None) };
        let Some(source) = self.engine(misere).winning_move(&split, world.budget())? else {
            return Ok(None);
        };
        let part = parts[source.state];
        let rules = self.rules[&part.game].as_ref().expect("the rules are static");
        let (option, line) = rules.option(world, part.state, source)?;
        let to = Position::new(world, &option, main);
        Ok(Some((part, Choice { to, line })))
    }

    /// The engine's own tables hold nothing that depends on the rules.
    pub fn forget(&mut self, game: GameId) {
        let forgotten = self.asked.remove(&game).into_iter().flat_map(HashMap::into_keys);
        if self.words_kept < MOST_WORDS_KEPT {
            self.words_kept -= forgotten.map(|state| state.len() + WORDS_PER_STATE).sum::<usize>();
        }
    }

    /// Every move of a later state is one of these states' too. None, if not all could be kept.
    pub fn states(&self, game: GameId) -> impl Iterator<Item = Vec<i64>> {
        let asked = self.asked.get(&game).filter(|_| self.words_kept < MOST_WORDS_KEPT);
        asked.into_iter().flat_map(|asked| asked.keys().map(|state| state.to_vec()))
    }

    pub fn method(&self, game: GameId) -> Option<String> {
        self.used.contains(&game).then(|| {
            "the board engine, as the rules are static: components and symmetries from the moves, \
             and a search for one value at a time"
                .to_owned()
        })
    }
}
