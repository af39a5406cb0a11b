//! The search for one value at a time, after Lemoine and Viennot, and Beling and Rogalski.
//!
//! A position is worth `n` if no option is, and every smaller value has an option. So "is it `n`?"
//! is settled by the first option that is worth `n`, long before the value is known.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::classes::{Class, Classifier};
use super::crew::Crew;
use super::facts::Facts;
use super::mask::Mask;
use super::moves::Moves;
use super::order::{History, SEARCHED_BONUS, symmetry_bonus};
use super::survey::{Piece, Successor};
use super::table::{Key, Label, Table};
use crate::base::error::Error;
use crate::base::limits::{Budget, MeteredVec, with_stack};

/// From so many moves on, a position's options are looked up by class before any is searched.
const LARGE: u32 = 28;
/// All threads search so many options of a position together, since one of the first often settles it.
const SHARED_OPTIONS: usize = 2;

/// Why a search stopped short.
pub(super) enum Halt {
    /// The table must be rebuilt.
    Crowded,
    /// Another thread has finished, or failed.
    Dismissed,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub(super) type Run<T> = Result<T, Halt>;

/// What a thread keeps from one search to the next.
pub(super) struct Scratch<const W: usize> {
    /// The options of every position on the path.
    pub options: MeteredVec<Successor<W>>,
    pub pieces: MeteredVec<Piece<W>>,
    /// The options that were in hand when a search was halted, outermost last. It goes on with them.
    path: Vec<Mask<W>>,
    classifier: Classifier<W>,
    history: History,
}

impl<const W: usize> Scratch<W> {
    pub fn new() -> Self {
        let (options, pieces, path) = Default::default();
        Self { options, pieces, path, classifier: Classifier::new(), history: History::new() }
    }
}

pub(super) struct Search<'a, const W: usize> {
    pub starts: &'a [Moves<W>],
    pub table: &'a Table<W>,
    pub misere: bool,
    pub crew: Option<&'a Crew>,
    pub budget: &'a Budget,
    /// Whether this thread tells how far the search has come.
    pub reports: bool,
    pub scratch: &'a mut Scratch<W>,
}

impl<'a, const W: usize> Search<'a, W> {
    /// Facts that settle whether a position is worth `value`. It has a move, and under normal play
    /// it is connected.
    pub fn run(&mut self, position: Key<W>, value: u32) -> Run<Facts> {
        self.scratch.options.clear();
        with_stack(|| self.ask(position, value, false))
    }

    /// With `may_defer`, the facts settle nothing if another thread is at work on the position.
    fn ask(&mut self, position: Key<W>, value: u32, may_defer: bool) -> Run<Facts> {
        let (table, label) = (self.table, Label::of_position(position));
        let mut facts = table.facts(label, position);
        if facts.settle(value) {
            return Ok(facts);
        }
        let class = match self.classify(position) {
            Class::Known(slot) => slot,
            Class::New(label, key, facts) => {
                table.insert(label, key, facts).ok_or(Halt::Crowded)?
            }
        };
        facts = facts.and(class.facts());
        if !facts.settle(value) {
            let claim = self.crew.and_then(|crew| crew.claim(class.hash(), position.moves.len()));
            if may_defer && claim.as_ref().is_some_and(|claim| claim.is_contested) {
                return Ok(facts);
            }
            // The position that stands for the class is searched, as its options may be known.
            let base = self.scratch.options.len();
            let mut expand = || self.expand(class.key(), value, facts);
            facts = if W > 4 { with_stack(expand) } else { expand() }?;
            self.scratch.options.truncate(base);
            class.learn(facts);
        }
        table.record(label, position, facts).ok_or(Halt::Crowded)?;
        Ok(facts)
    }

    fn classify(&mut self, position: Key<W>) -> Class<'a, W> {
        self.scratch.classifier.classify(self.starts, self.table, position, self.misere)
    }

    fn expand(&mut self, position: Key<W>, value: u32, mut facts: Facts) -> Run<Facts> {
        self.account(position)?;
        if value >= Facts::EXCLUDABLE {
            return self.mex(position).map(Facts::exactly);
        }
        let (start, base) = (position.start, self.scratch.options.len());
        facts = facts.and(self.survey(position)?);
        let options = base..self.scratch.options.len();
        if options.is_empty() && facts.least() < Facts::EXCLUDABLE {
            return Ok(Facts::exactly(facts.least()));
        }
        if position.moves.len() >= LARGE {
            for index in options.clone() {
                if facts.settle(value) {
                    break;
                }
                facts = facts.and(self.look_up_class(start, index, value)?);
            }
        }
        if facts.settle(value) {
            return Ok(facts);
        }
        self.sort(position, value, base);
        for wanted in std::iter::once(value).chain(0..value) {
            if self.crew.is_some() {
                // What another thread is searching is left for the second pass.
                facts = self.seek(start, options.clone(), (wanted, facts), SHARED_OPTIONS)?;
            }
            facts = self.seek(start, options.clone(), (wanted, facts), usize::MAX)?;
            match facts.settle(wanted) {
                _ if facts.settle(value) => return Ok(facts),
                // It is the least value that no option has, as the smaller ones came before it.
                false if wanted < value => return Ok(Facts::exactly(wanted)),
                _ => {}
            }
        }
        Ok(Facts::exactly(value))
    }

    /// Searches options until `facts` exclude `wanted`, and adds what they exclude. After the first
    /// `undeferred` of them, one may be passed over.
    #[inline]
    fn seek(
        &mut self,
        start: usize,
        options: Range<usize>,
        (wanted, mut facts): (u32, Facts),
        undeferred: usize,
    ) -> Run<Facts> {
        let mut searched = 0;
        for index in options {
            if facts.settle(wanted) {
                break;
            }
            let option = self.resolved(start, index)?;
            let needed = option.known ^ wanted;
            if !option.facts.settle(needed) {
                searched += 1;
                let found =
                    (self.ask(Key { start, moves: option.largest }, needed, searched > undeferred))
                        .inspect_err(|_| self.scratch.path.push(option.largest))?;
                self.scratch.options[index].facts = found;
                if found.settle(needed) {
                    self.scratch.history.note(option.context, found.value() == Some(needed));
                }
            }
            facts = facts.and(self.scratch.options[index].excluded());
        }
        Ok(facts)
    }

    /// Counts the work of searching a position, and stops if it must.
    #[inline]
    fn account(&self, position: Key<W>) -> Run<()> {
        if self.crew.is_some_and(Crew::is_dismissed) {
            return Err(Halt::Dismissed);
        } else if self.reports {
            self.budget.report("positions", self.table.len() as u64, None);
        }
        Ok(self.budget.tick(4 * u64::from(position.moves.len()))?)
    }

    /// Learns what is known of an option's class, and gives what that excludes.
    fn look_up_class(&mut self, start: usize, index: usize, value: u32) -> Run<Facts> {
        let option = self.resolved(start, index)?;
        if !option.facts.settle(option.known ^ value) {
            let key = Key { start, moves: option.largest };
            let facts = option.facts.and(match self.classify(key) {
                Class::Known(slot) => slot.facts(),
                Class::New(_, _, facts) => facts,
            });
            self.scratch.options[index].cost =
                -symmetry_bonus(self.scratch.classifier.repetition());
            if facts != option.facts {
                self.table.record(Label::of_position(key), key, facts).ok_or(Halt::Crowded)?;
                self.scratch.options[index].facts = facts;
            }
        }
        Ok(self.scratch.options[index].excluded())
    }

    #[inline(never)]
    fn sort(&mut self, position: Key<W>, value: u32, base: usize) {
        // Newer processors count bits in one instruction.
        dispatch!(Level::new(), _ => self.set_costs(position, value, base));
        self.scratch.options[base..].sort_unstable_by(|a, b| a.cost.total_cmp(&b.cost));
    }

    #[inline(always)]
    fn set_costs(&mut self, position: Key<W>, value: u32, base: usize) {
        let moves = &self.starts[position.start];
        let Scratch { options, history, path, .. } = &mut *self.scratch;
        let resumed = path.pop();
        for option in &mut options[base..] {
            option.context = History::context(moves, position.moves, option.played.into());
            let is_idle =
                |value| option.others.is_empty() && option.facts.settle(option.known ^ value);
            option.cost = if resumed == Some(option.largest) || (0..=value).all(is_idle) {
                f32::MIN
            } else {
                option.cost + history.cost(moves, option.largest, option.size, option.context)
                    - SEARCHED_BONUS * f32::from(option.facts != Facts::default())
            };
        }
    }

    /// An option, once the values of all but its largest component are known.
    #[inline(always)]
    fn resolved(&mut self, start: usize, index: usize) -> Run<Successor<W>> {
        let moves = self.scratch.options[index].others;
        if !moves.is_empty() {
            let value = self.value(Key { start, moves })?;
            self.scratch.options[index].others = Mask::EMPTY;
            self.scratch.options[index].known ^= value;
        }
        Ok(self.scratch.options[index])
    }

    /// The value of any position.
    fn value(&mut self, position: Key<W>) -> Run<u32> {
        let (mut rest, mut total) = (position.moves, 0);
        while !rest.is_empty() {
            let start = &self.starts[position.start];
            let moves = if self.misere { rest } else { start.first_component(rest) };
            let mut facts = Facts::default();
            total ^= loop {
                match facts.value() {
                    Some(value) => break value,
                    None => {
                        facts =
                            facts.and(self.ask(Key { moves, ..position }, facts.least(), false)?)
                    }
                }
            };
            rest = rest - moves;
        }
        Ok(if position.moves.is_empty() { self.misere.into() } else { total })
    }

    /// The value from those of all options. Where values are large, that is the quicker way.
    fn mex(&mut self, position: Key<W>) -> Run<u32> {
        let mut seen = Mask::<W>::EMPTY;
        for played in position.moves.members() {
            let moves = self.starts[position.start].after(position.moves, played);
            seen = seen | Mask::only(self.value(Key { moves, ..position })? as usize);
        }
        let missing = Mask([u64::MAX; W]) - seen;
        Ok(if missing.is_empty() { 64 * W } else { missing.first() } as u32)
    }
}
