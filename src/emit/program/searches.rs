//! Defines a game's function by its rules: a search that remembers, or a table of subtractions.

use super::Translator;
use super::code::Line;
use super::folds::Fold;
use super::kind::Kind;
use super::phrase::Phrase;
use super::subtraction::{Subtraction, amount_in};
use crate::base::error::Result;
use crate::emit::expression::Level;
use crate::engine::shape::{self, HeapShape};
use crate::language::program::{GameId, Symbol};
use crate::lower::Step;

impl Translator<'_> {
    /// Defines `engine` as an object of a class of the library, which is given `rule` and `more`.
    pub(super) fn engine(
        &mut self,
        game: GameId,
        class: &str,
        engine: &str,
        rule: &str,
        more: &[String],
    ) -> String {
        self.add_store(format!("{engine}.clear()"), Symbol::Game(game));
        let arguments = [&[rule.to_owned()], more].concat().join(", ");
        self.pick(
            format!("{class} {engine}({arguments});"),
            format!("{engine} = {class}({arguments})"),
        )
    }

    pub(super) fn by_rules(&mut self, game: GameId, function: &Phrase) -> Result<()> {
        let (is_outcome, place) = (function.kind == Kind::Bool, self.place_of(game));
        if self.is_misere && self.splits(game) {
            let sums = self.sums(game, is_outcome)?;
            return self.of_state(game, "", function, |this, state| {
                let position = this.list(vec![this.state(state, place)?], place)?;
                this.give(&Phrase::call(&sums.text, [&position], Kind::Int).returned_by(function));
                Ok(())
            });
        }
        let takes_shortcuts = self.formulas.takes_shortcuts();
        if let Some(rules) = self.subtraction(game).filter(|_| takes_shortcuts && !self.is_misere) {
            return self.by_subtraction(game, function, &rules);
        }
        let is_dense = |shape: &HeapShape| {
            shape.families.iter().any(|it| !matches!(it.kind, shape::Kind::Divisors { .. }))
        };
        let has_lists = self.coordinates(game)?.iter().any(|(_, kind)| *kind != Kind::Int);
        let (class, more) =
            match self.shape(game)?.filter(|shape| takes_shortcuts && is_dense(shape)) {
                Some(shape) => ("Table", vec![shape.lowest.to_string()]),
                None => (
                    "Memo",
                    Vec::from_iter((has_lists && !self.is_cpp()).then(|| "key=repr".to_owned())),
                ),
            };
        let rule = Phrase::variable(
            &self.names.global(&format!("{}_by_moves", function.text)),
            function.kind.clone(),
        );
        let engine = self.engine(game, class, &function.text, &rule.text, &more);
        if self.is_cpp() {
            let head = self.announce(game, &rule)?;
            self.definitions.push(format!("{head}\n{engine}"));
        }
        self.of_state(game, "", &rule, |this, state| {
            if is_outcome {
                this.has_winning_move(game, state)
            } else {
                this.mex_of_moves(game, state)
            }
        })?;
        self.definitions.extend((!self.is_cpp()).then_some(engine));
        Ok(())
    }

    fn mex_of_moves(&mut self, game: GameId, state: &[Phrase]) -> Result<()> {
        let place = self.place_of(game);
        let values = self.fold(Fold::Collect, "values", place, &mut |this| {
            this.moves(game, state, &mut |this, option| {
                this.value(option, place).and_then(|value| this.add_item(value))
            })
        })?;
        self.give(&Phrase::call(
            if self.is_misere { "misere_mex" } else { "mex" },
            [&values],
            Kind::Int,
        ));
        Ok(())
    }

    fn has_winning_move(&mut self, game: GameId, state: &[Phrase]) -> Result<()> {
        let (place, mut otherwise) = (self.place_of(game), self.truth(false));
        if self.is_misere {
            let name = self.names.local("is_stuck");
            otherwise = self.declare(&name, &self.truth(true));
        }
        self.moves(game, state, &mut |this, option| {
            let is_lost = this.outcome(option, false, place)?;
            this.returns_if(&is_lost, &this.truth(true))?;
            if this.is_misere {
                this.block.push(Line::Plain(format!(
                    "{} = {}",
                    otherwise.at(Level::Atom),
                    this.truth(false).text
                )));
            }
            Ok(())
        })?;
        self.give(&otherwise);
        Ok(())
    }

    fn by_subtraction(
        &mut self,
        game: GameId,
        function: &Phrase,
        found: &Subtraction,
    ) -> Result<()> {
        let (amounts, place) = (
            Phrase::variable(&self.name_for("amounts", game), Kind::Int.list()),
            self.place_of(game),
        );
        self.of_state(
            game,
            "What may be taken from a heap of this size.",
            &amounts,
            |this, state| {
                let all = this.fold(Fold::Collect, "all_amounts", place, &mut |this| {
                    found.rules.iter().try_for_each(|rule| {
                        this.bind(
                            rule.state[0].value.as_variable().expect("it is a coordinate"),
                            state[0].clone().at_least(0),
                        );
                        this.steps(&Vec::from_iter(&rule.steps), &mut |this, step| match step {
                            Some(Step::Offer(parts)) => {
                                let amount = this.integer(
                                    amount_in(rule, parts).expect("the rule takes an amount"),
                                )?;
                                this.add_item(amount)
                            }
                            _ => Ok(()),
                        })
                    })
                })?;
                this.give(&all);
                Ok(())
            },
        )?;
        let flags =
            [("only_outcomes", function.kind == Kind::Bool), ("is_finite", found.is_finite)];
        let flags = flags.map(|(name, flag)| {
            self.pick(format!("/*{name}=*/"), format!("{name}=")) + &self.truth(flag).text
        });
        let class =
            self.pick(format!("Subtraction<{}>", function.kind.spelt()), "Subtraction".into());
        let engine = self.engine(game, &class, &function.text, &amounts.text, &flags);
        self.definitions.push(engine);
        Ok(())
    }
}
