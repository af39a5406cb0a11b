//! Random small games, and answers for them that share no code with any engine.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;

use crate::{Outcome, Position, Solver, State};

/// The states of its components, ascending.
pub type Tokens = Vec<usize>;

/// For each state, what it can turn into.
#[derive(Clone, Debug)]
pub struct Model(Vec<Vec<Tokens>>);

/// Which moves a random game may have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cycles {
    None,
    /// Only within blocks of states, and a split leads to earlier blocks: positions are finitely many.
    WithoutGrowth,
    Any,
}

impl Model {
    pub const STATES: usize = 8;
    const BLOCK: usize = 4;

    pub fn random(cycles: Cycles) -> impl Strategy<Value = Self> {
        let state = || 0..Self::STATES;
        let option = prop_oneof![
            1 => Just(vec![]),
            6 => state().prop_map(|to| vec![to]),
            2 => prop::collection::vec(state(), 2..=3),
        ];
        let options = prop::collection::vec(option, 0..=4);
        prop::collection::vec(options, Self::STATES).prop_map(move |mut all| {
            for (from, options) in all.iter_mut().enumerate() {
                let block = from - from % Self::BLOCK;
                for option in options {
                    let end = match cycles {
                        Cycles::None => from,
                        Cycles::WithoutGrowth if option.len() > 1 => block,
                        Cycles::WithoutGrowth => block + Self::BLOCK,
                        Cycles::Any => Self::STATES,
                    };
                    *option = option.iter().filter_map(|to| to.checked_rem(end)).collect();
                }
            }
            Self(all)
        })
    }

    /// Its rules after `heading`, with Nim beside them.
    pub fn rules(&self, heading: &str) -> String {
        let mut text = format!("{heading}\ngame model {{\n");
        for (from, options) in self.0.iter().enumerate() {
            for option in options {
                text += &format!("  move to {} if n == {from}\n", spelt(option));
            }
        }
        text + "  move to nothing if n == 99\n}\ngame nim { take-any }\n"
    }

    fn options(&self, tokens: &Tokens) -> BTreeSet<Tokens> {
        let moves = tokens.iter().enumerate().flat_map(|(index, &from)| {
            self.0[from].iter().map(move |to| {
                let mut after = [&tokens[..index], to, &tokens[index + 1..]].concat();
                after.retain(|&state| !self.0[state].is_empty());
                after.sort_unstable();
                after
            })
        });
        moves.collect()
    }

    /// The outcome and the remoteness, if play can be forced to end within `horizon` moves.
    pub fn result(&self, tokens: &Tokens, misere: bool, horizon: u64) -> Option<(Outcome, u64)> {
        let (mut graph, mut frontier) = (BTreeMap::new(), BTreeSet::from([tokens.clone()]));
        for _ in 0..=horizon {
            frontier.retain(|position| !graph.contains_key(position));
            for position in std::mem::take(&mut frontier) {
                frontier.extend(self.options(&position));
                graph.insert(position.clone(), self.options(&position));
            }
        }
        let mut results: BTreeMap<&Tokens, (Outcome, u64)> = BTreeMap::new();
        for moves in 0..=horizon {
            let outcome_of = |option| results.get(option).map(|result| result.0);
            let open = graph.iter().filter(|(position, _)| !results.contains_key(position));
            let settled = open.filter_map(|(position, options)| {
                let is_won = options.iter().any(|option| outcome_of(option) == Some(Outcome::Loss))
                    || misere && options.is_empty();
                let is_lost = options.iter().all(|option| outcome_of(option) == Some(Outcome::Win));
                let outcome = if is_won { Outcome::Win } else { Outcome::Loss };
                (is_won || is_lost).then_some((position, (outcome, moves)))
            });
            let settled: Vec<_> = settled.collect();
            if settled.is_empty() {
                break;
            }
            results.extend(settled);
        }
        results.get(tokens).copied()
    }
}

pub fn tokens(most: usize) -> impl Strategy<Value = Tokens> {
    prop::collection::vec(0..Model::STATES, 1..=most)
}

pub fn spelt(tokens: &[usize]) -> String {
    let states: Vec<String> = tokens.iter().map(ToString::to_string).collect();
    if states.is_empty() { "nothing".to_owned() } else { states.join(" and ") }
}

pub fn tokens_of(position: &Position) -> Tokens {
    let copies = position.components().iter().flat_map(|one| match one.state() {
        State::Int(state) => vec![*state as usize; one.copies() as usize],
        other => panic!("{other} is not a state of a model"),
    });
    copies.collect()
}

/// Follows the advice from a won position against every defence, and panics if play can return
/// to where it was or end badly. `adviser` gives the solver to ask at each turn.
pub fn follow_advice(start: Position, adviser: &mut dyn FnMut() -> Solver) {
    fn win(
        position: Position,
        adviser: &mut dyn FnMut() -> Solver,
        finished: &mut BTreeMap<Position, bool>,
    ) {
        if let Some(&is_finished) = finished.get(&position) {
            return assert!(is_finished, "the advice returns to {position}");
        }
        finished.insert(position.clone(), false);
        let mut solver = adviser();
        match solver.best_move(&position).unwrap() {
            None => assert!(solver.is_misere(), "the advice ends with no move in {position}"),
            Some(best) => {
                let after = position.after(&best).unwrap();
                let replies = solver.moves(&after, usize::MAX).unwrap();
                assert!(!replies.is_empty() || !solver.is_misere(), "{best} is the last move");
                for reply in replies {
                    let next = after.after(&reply).unwrap().sorted();
                    let is_live = |one: &&crate::Component| {
                        let alone = std::iter::once((*one).clone()).collect();
                        !solver.moves(&alone, 1).unwrap().is_empty()
                    };
                    let live = next.components().iter().filter(is_live).cloned().collect();
                    win(live, adviser, finished);
                }
            }
        }
        finished.insert(position, true);
    }
    win(start.sorted(), adviser, &mut BTreeMap::new());
}
