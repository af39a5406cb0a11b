//! Defines each game's `sg` or `wins` in the best way that is known: by a theorem, by a conjecture
//! if that is allowed, or else by the rules.

use std::rc::Rc;

use super::Translator;
use super::formulas::Law;
use super::kind::Kind;
use super::phrase::Phrase;
use super::subtraction::Ends;
use super::translator::{Holder, Purpose};
use crate::base::error::Result;
use crate::base::operator::Arith::{Add, Divide, Multiply, Remainder, Subtract};
use crate::engine::period::{Interval, Repetition};
use crate::engine::shape::HeapShape;
use crate::formula::Formula;
use crate::language::eval::Value;
use crate::language::program::{GameId, GlobalId, Symbol, Symbols};
use crate::lower::{Expr, Interpreter, Node, Step};

/// A longer table of a period is computed by the program.
const LONGEST_TABLE: usize = 10_000;

enum Method {
    Interval(Ends),
    Law(Rc<Law>),
    Conjecture(Rc<Formula>),
    Rules,
}

impl<'w> Translator<'w> {
    /// The params of a game that the judge block sets.
    fn open_params(&self, game: GameId) -> Vec<GlobalId> {
        let params = self.params.iter().map(|(param, _)| *param);
        params
            .filter(|&param| self.program.affected_by(param).contains(&Symbol::Game(game)))
            .collect()
    }

    /// Only rules that the input cannot change have one.
    pub(super) fn shape(&self, game: GameId) -> Result<Option<HeapShape>> {
        if self.open_params(game).is_empty() { HeapShape::of(self.world, game) } else { Ok(None) }
    }

    /// The ends of the amounts, if the interval theorem gives the values. Under misère play it
    /// does if they start at 1, as each heap then plays like a Nim heap of its value.
    pub(super) fn interval(&mut self, game: GameId) -> Result<Option<Ends>> {
        let ends = if self.formulas.takes_shortcuts() { self.ends(game)? } else { None };
        let Some(ends) = ends.filter(|ends| !self.is_misere || ends.fewest.as_int() == Some(1))
        else {
            return Ok(None);
        };
        let now = |end: &Expr| {
            let steps =
                ends.steps.iter().filter(|step| matches!(step, Step::Let(..))).cloned().collect();
            let end = Expr { node: Node::Given(steps, Box::new(end.clone())), ..end.clone() };
            Interpreter::new(self.world).value(&end).ok()??.int(&end.span).ok()
        };
        let (fewest, most) = (now(&ends.fewest), ends.most.as_ref().map_or(Some(i64::MAX), now));
        let holds = self.formulas.holds(game, &|state| {
            let (fewest, most) = (fewest.filter(|&fewest| fewest > 0)?, most?);
            let value =
                if most < fewest { 0 } else { state[0] % fewest.saturating_add(most) / fewest };
            Some(value ^ i64::from(self.is_misere && value < 2))
        })?;
        Ok(holds.then_some(ends))
    }

    /// Runs `write` on the fewest and, if there is one, the most.
    pub(super) fn with_ends<T>(
        &mut self,
        ends: &Ends,
        write: impl FnOnce(&mut Self, Phrase, Option<Phrase>) -> Result<T>,
    ) -> Result<T> {
        self.given(&ends.steps, |this| {
            let (fewest, most) = (
                this.integer(&ends.fewest)?,
                ends.most.as_ref().map(|most| this.integer(most)).transpose()?,
            );
            let fewest = this.named("fewest", fewest).at_least(1);
            let most = most.map(|most| this.named("most", most));
            write(this, fewest, most)
        })
    }

    fn method(&mut self, game: GameId, is_outcome: bool) -> Result<Method> {
        if !self.formulas.takes_shortcuts() || self.program.rules(game).is_none() {
            return Ok(Method::Rules);
        }
        if let Some(ends) = self.interval(game)? {
            return Ok(Method::Interval(ends));
        }
        if let Some(shape) = self.shape(game)? {
            for of_outcomes in
                [false, true].into_iter().filter(|&of_outcomes| is_outcome || !of_outcomes)
            {
                if let Some(law) = self.formulas.law(game, &shape, of_outcomes)? {
                    return Ok(Method::Law(law));
                }
            }
        }
        let open = self.open_params(game);
        let is_integer = |&id: &GlobalId| match self.facts.kinds.get(&Holder::Param(id)) {
            None | Some(Kind::Open) => matches!(self.world.global(id), Ok(Value::Int(_))),
            Some(kind) => *kind == Kind::Int,
        };
        let found = match open.iter().all(is_integer) {
            true => self.formulas.conjecture(game, &open, is_outcome)?,
            false => None,
        };
        Ok(found.map_or(Method::Rules, Method::Conjecture))
    }

    /// A name such as `wins`, or `wins_ring` for a game other than the main one.
    pub(super) fn name_for(&mut self, word: &str, game: GameId) -> String {
        match game {
            Symbols::MAIN if word == "sg" => self.symbols[&Symbol::Game(game)].clone(),
            Symbols::MAIN => self.names.global(word),
            _ => self.names.global(&format!("{word}_{}", self.program.signature(game).name)),
        }
    }

    /// The function of a game's coordinates that gives their value. If `is_outcome`, it may give
    /// only whether they win, as a truth or a number.
    pub(super) fn solver(&mut self, game: GameId, is_outcome: bool) -> Result<Phrase> {
        let purpose =
            if is_outcome { Purpose::Outcome(game) } else { Purpose::Symbol(Symbol::Game(game)) };
        if let Some(known) = self.defined.get(&purpose) {
            return Ok(known.clone());
        }
        let method = self.method(game, is_outcome)?;
        let gives_values = match &method {
            Method::Interval(_) => true,
            Method::Law(law) => !law.is_outcome,
            Method::Conjecture(found) => !found.is_outcome,
            Method::Rules => {
                self.facts.valued.contains(&game) || !self.is_misere && self.splits(game)
            }
        };
        if is_outcome && gives_values {
            let values = self.solver(game, false)?;
            self.defined.insert(purpose, values.clone());
            return Ok(values);
        }
        self.facts.valued.extend((!is_outcome).then_some(game));
        let name = self.name_for(if is_outcome { "wins" } else { "sg" }, game);
        let function = Phrase::variable(&name, if is_outcome { Kind::Bool } else { Kind::Int });
        self.defined.insert(purpose, function.clone());
        match method {
            Method::Interval(ends) => self.by_interval(game, &function, &ends)?,
            Method::Law(law) => self.by_law(game, &function, &law)?,
            Method::Conjecture(found) => self.by_conjecture(game, &function, &found)?,
            Method::Rules => self.by_rules(game, &function)?,
        }
        Ok(function)
    }

    /// Defines a function of the game's coordinates.
    pub(super) fn of_state(
        &mut self,
        game: GameId,
        about: &str,
        function: &Phrase,
        write: impl FnOnce(&mut Self, &[Phrase]) -> Result<()>,
    ) -> Result<()> {
        let (body, head) = self.apart(|this| {
            let state = this.arguments(game)?;
            this.unfinished.push((function.text.clone(), None));
            write(this, &state)?;
            this.unfinished.pop();
            Ok(this.head(&function.text, &state, &function.kind))
        })?;
        self.define(about, &head, &body, self.place_of(game))
    }

    /// Lets C++ call such a function before its definition.
    pub(super) fn announce(&mut self, game: GameId, function: &Phrase) -> Result<String> {
        let (_, state) = self.apart(|this| this.arguments(game))?;
        Ok(format!("{};", self.head(&function.text, &state, &function.kind)))
    }

    fn by_interval(&mut self, game: GameId, function: &Phrase, ends: &Ends) -> Result<()> {
        let about = match self.is_misere {
            true => "The size of the Nim heap that this plays like.".to_owned(),
            false => format!("Proved, by the {}.", Interval::THEOREM),
        };
        self.of_state(game, &about, function, |this, state| {
            this.with_ends(ends, |this, fewest, most| {
                let mut value = state[0].clone().at_least(0);
                if let Some(most) = most {
                    if most.least < fewest.as_int().unwrap_or(i64::MAX) {
                        this.returns_if(&most.compared("<", &fewest), &Phrase::int(0))?;
                    }
                    let round = this.arithmetic(most.at_least(1), Add, fewest.clone());
                    value = this.arithmetic(value, Remainder, round);
                }
                this.give(&if fewest.as_int() == Some(1) {
                    value
                } else {
                    this.arithmetic(value, Divide, fewest)
                });
                Ok(())
            })
        })
    }

    pub(super) fn returns_if(&mut self, test: &Phrase, result: &Phrase) -> Result<()> {
        self.when(test, |this| {
            this.give(result);
            Ok(())
        })
    }

    fn by_law(&mut self, game: GameId, function: &Phrase, law: &Law) -> Result<()> {
        let (Repetition { preperiod, period, saltus, .. }, place) =
            (law.repetition, self.place_of(game));
        let rise = if saltus > 0 { format!(", rising by {saltus},") } else { String::new() };
        let about =
            format!("Period {period}{rise} from heap {preperiod}: proved, by the {}.", law.theorem);
        let computed = (law.values.len() > LONGEST_TABLE)
            .then(|| self.fallback(game, function))
            .transpose()?;
        self.of_state(game, &about, function, |this, state| {
            let (heap, first, period) = (
                state[0].clone().at_least(law.lowest),
                Phrase::int(preperiod),
                Phrase::int(period as i64),
            );
            let look_up = |this: &mut Self, heap: Phrase| match &computed {
                Some(computed) => Ok(Phrase::call(&computed.text, [&heap], computed.kind.clone())),
                None => {
                    let values =
                        this.list(law.values.iter().copied().map(Phrase::int).collect(), place)?;
                    let values = this.table(None, "VALUES", values);
                    let value = this.element(
                        values,
                        &this.arithmetic(heap, Subtract, Phrase::int(law.lowest)),
                        place,
                    );
                    value.map(|value| value.returned_by(function))
                }
            };
            if preperiod > law.lowest {
                let early = look_up(this, heap.clone())?;
                this.returns_if(&heap.compared("<", &first), &early)?;
            }
            let beyond = this.arithmetic(heap, Subtract, first.clone()).at_least(0);
            let like = this.arithmetic(
                first,
                Add,
                this.arithmetic(beyond.clone(), Remainder, period.clone()),
            );
            let gain = this.arithmetic(
                this.arithmetic(beyond, Divide, period),
                Multiply,
                Phrase::int(saltus as i64),
            );
            let value = look_up(this, like)?;
            this.give(&if saltus > 0 { this.arithmetic(value, Add, gain) } else { value });
            Ok(())
        })
    }

    /// A function that plays by the rules, for where `function` has nothing better.
    pub(super) fn fallback(&mut self, game: GameId, function: &Phrase) -> Result<Phrase> {
        if function.kind == Kind::Bool && !self.is_misere && self.splits(game) {
            return self.solver(game, false);
        }
        if self.is_cpp() {
            let head = self.announce(game, function)?;
            self.definitions.push(head);
        }
        let searched = Phrase::variable(
            &self.names.global(&format!("searched_{}", function.text)),
            function.kind.clone(),
        );
        self.by_rules(game, &searched).map(|()| searched)
    }
}
