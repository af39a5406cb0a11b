//! The questions that a judge block asks about positions.

use super::figures::refuse_figures;
use super::folds::Fold;
use super::kind::Kind;
use super::phrase::Phrase;
use super::positions::{Component, Position, parts_in};
use super::translator::Purpose;
use super::{Translator, refusal};
use crate::base::error::Result;
use crate::base::operator::Arith::{Add, Multiply, Remainder, Subtract, Xor};
use crate::base::text::Span;
use crate::language::program::{GameId, Query, Symbols};
use crate::lower::{Expr, Step};

impl Translator<'_> {
    pub(super) fn question(
        &mut self,
        query: Query,
        steps: &[Step],
        arguments: &[Expr],
        place: &Span,
    ) -> Result<Phrase> {
        let mut answer = None;
        self.position(steps, place, &mut |this, position| {
            answer = Some(match query {
                Query::Wins | Query::Loses | Query::Draws if this.program.loopy => {
                    this.loopy_outcome(query, position, place)?
                }
                _ if this.program.loopy => {
                    return Err(refusal(
                        "in a loopy game, a program can tell only who wins",
                        place,
                    ));
                }
                Query::Draws => this.truth(false),
                Query::Wins | Query::Loses => {
                    this.outcome(position, query == Query::Wins, place)?
                }
                Query::Genus => return Err(refusal("a program cannot tell a genus", place)),
                Query::Sg => this.value(position, place)?,
                _ if this.is_misere => {
                    return Err(refusal(
                        "under misère play, a program can tell only the value and who wins",
                        place,
                    ));
                }
                Query::ValueCounts | Query::CountLosing | Query::CountWinning => {
                    this.count_states(query, position, arguments, place)?
                }
                Query::CountWinningMoves => this.count_winning_moves(position, place)?,
                Query::WinningMoves => this.winning_moves(position, place)?,
            });
            Ok(())
        })?;
        Ok(answer.expect("a position that is asked about cannot stray"))
    }

    pub(super) fn value_of(&mut self, component: &Component) -> Result<Phrase> {
        let function = self.solver(component.game, false)?;
        Ok(Phrase::call(&function.text, &component.fields, Kind::Int).at_least(0))
    }

    pub(super) fn value(&mut self, position: &Position, place: &Span) -> Result<Phrase> {
        if self.is_misere {
            return self.misere_value(position, false, place);
        }
        self.fold(Fold::Xor, "", place, &mut |this| {
            this.representatives(position, place, &mut |this, component| {
                let value = this.value_of(component)?;
                let odd = component
                    .copies
                    .clone()
                    .map(|copies| this.arithmetic(copies, Remainder, Phrase::int(2)));
                this.add_item(
                    odd.into_iter().fold(value, |value, odd| this.arithmetic(odd, Multiply, value)),
                )
            })
        })
    }

    /// Whether the player to move wins, or else whether that player loses.
    pub(super) fn outcome(
        &mut self,
        position: &Position,
        wins: bool,
        place: &Span,
    ) -> Result<Phrase> {
        let answer = match position.lone() {
            _ if self.is_misere => self.misere_value(position, true, place)?,
            Some(only) => self
                .solver(only.game, true)
                .map(|it| Phrase::call(&it.text, &only.fields, it.kind))?,
            None => self.value(position, place)?,
        };
        Ok(match answer.kind {
            Kind::Bool if wins => answer,
            Kind::Bool => self.not(&answer),
            _ => answer.compared(if wins { "!=" } else { "==" }, &Phrase::int(0)),
        })
    }

    /// That of the first component. All must be of it, where states are listed.
    fn game_of(position: &Position) -> GameId {
        match position {
            Position::Listed(all) => all.first().map(|first| first.game),
            Position::Reached(steps) => parts_in(steps).first().map(|first| first.game),
        }
        .unwrap_or(Symbols::MAIN)
    }

    /// If `is_outcome`, it may be only whether the player to move wins, as a truth or a number.
    fn misere_value(
        &mut self,
        position: &Position,
        is_outcome: bool,
        place: &Span,
    ) -> Result<Phrase> {
        let game = Self::game_of(position);
        if matches!(position, Position::Listed(all) if all.is_empty()) {
            return Ok(Phrase::int(1));
        }
        if self.interval(game)?.is_some() {
            let heaps = self.fold(Fold::Collect, "nim_heaps", place, &mut |this| {
                this.components(position, &mut |this, component| {
                    if this.interval(component.game)?.is_none() {
                        return Err(refusal("under misère play, a sum must be of one game", place));
                    }
                    let heap = this.value_of(component)?;
                    let Some(copies) = &component.copies else { return this.add_item(heap) };
                    // One copy or two stand for any odd or even number.
                    let kept = this.arithmetic(
                        Phrase::int(2),
                        Subtract,
                        this.arithmetic(copies.clone(), Remainder, Phrase::int(2)),
                    );
                    this.count("copy", Phrase::int(0), Some(kept), true, &mut |this, _| {
                        this.add_item(heap.clone())
                    })
                })
            })?;
            return Ok(Phrase::call("misere_nim", [&heaps], Kind::Int));
        }
        if let Some(only) = position.lone() {
            return self
                .solver(game, is_outcome)
                .map(|it| Phrase::call(&it.text, &only.fields, it.kind));
        }
        let (sums, states) = (self.sums(game, is_outcome)?, self.states(position, game, place)?);
        Ok(Phrase::call(&sums.text, [&states], Kind::Int))
    }

    /// The misère search of any sum of a game's states.
    pub(super) fn sums(&mut self, game: GameId, is_outcome: bool) -> Result<Phrase> {
        let flag = self.pick("/*only_outcomes=*/", "only_outcomes=").to_owned()
            + &self.truth(is_outcome).text;
        let word = if is_outcome { "sum_wins" } else { "sg_of_sum" };
        self.over_options(Purpose::Sums(game, is_outcome), game, ("Misere", word), &[flag])
    }

    fn loopy_outcome(&mut self, query: Query, position: &Position, place: &Span) -> Result<Phrase> {
        let Some(only) = position.lone().filter(|only| !self.splits(only.game)) else {
            return Err(refusal(
                "in a loopy game, a program can answer only for one component that stays whole",
                place,
            ));
        };
        let flag =
            self.pick("/*stuck=*/", "stuck=").to_owned() + if self.is_misere { "1" } else { "-1" };
        let engine = self.over_options(
            Purpose::Outcome(only.game),
            only.game,
            ("Loopy", "result"),
            &[flag],
        )?;
        let result = Phrase::call(&engine.text, [&self.state(&only.fields, place)?], Kind::Int);
        let relation = match query {
            Query::Wins => ">",
            Query::Loses => "<",
            _ => "==",
        };
        Ok(result.compared(relation, &Phrase::int(0)))
    }

    /// An object of the library that works from the list of a state's options.
    fn over_options(
        &mut self,
        purpose: Purpose,
        game: GameId,
        (class, word): (&str, &str),
        more: &[String],
    ) -> Result<Phrase> {
        if !self.defined.contains_key(&purpose) {
            let (options, name) = (self.options(game)?, self.name_for(word, game));
            let engine = self.engine(game, class, &name, &options.text, more);
            self.definitions.push(engine);
            self.defined.insert(purpose.clone(), Phrase::variable(&name, Kind::Int));
        }
        Ok(self.defined[&purpose].clone())
    }

    fn options(&mut self, game: GameId) -> Result<Phrase> {
        if let Some(known) = self.defined.get(&Purpose::Options(game)) {
            return Ok(known.clone());
        }
        let (kind, place) = (self.state_kind(game)?, self.place_of(game));
        let function =
            Phrase::variable(&self.name_for("options", game), kind.clone().list().list());
        let (body, head) = self.apart(|this| {
            let mut fields = this.arguments(game)?;
            let mut state = fields[0].clone();
            if fields.len() > 1 {
                state = Phrase::variable(&this.names.local("state"), kind);
                for (at, field) in (0..).zip(&mut fields) {
                    let value = this.element(state.clone(), &Phrase::int(at), place)?;
                    this.names.release(&field.text);
                    *field = this.named(&field.text, value);
                }
            }
            let options = this.fold(Fold::Collect, "found", place, &mut |this| {
                this.moves(game, &fields, &mut |this, option| {
                    this.states(option, game, place).and_then(|states| this.add_item(states))
                })
            })?;
            this.give(&this.fitted(options, &function.kind, place)?);
            Ok(this.head(&function.text, &[state], &function.kind))
        })?;
        self.define("The states that each move leaves.", &head, &body, place)?;
        self.defined.insert(Purpose::Options(game), function.clone());
        Ok(function)
    }

    /// The function that lists what a state can become that has some value, ascending.
    fn options_worth(&mut self, game: GameId) -> Result<Phrase> {
        if let Some(known) = self.defined.get(&Purpose::OptionsWorth(game)) {
            return Ok(known.clone());
        }
        let (ends, place) = (self.interval(game)?, self.place_of(game));
        let (kind, about) = match ends {
            Some(_) => (
                Kind::Int.list(),
                "The first and the last heap of this value that a move can leave.",
            ),
            None => (
                self.state_kind(game)?.list().list(),
                "The states that each move to this value leaves.",
            ),
        };
        let function = Phrase::variable(&self.name_for("options_worth", game), kind);
        let (body, head) = self.apart(|this| {
            let mut arguments = this.arguments(game)?;
            let wanted = Phrase::variable(&this.names.local("value"), Kind::Int);
            match &ends {
                Some(ends) => this.with_ends(ends, |this, fewest, most| {
                    let most = most.unwrap_or_else(|| arguments[0].clone());
                    this.give(&Phrase::call(
                        "heaps_worth",
                        [&arguments[0], &wanted, &fewest, &most],
                        Kind::Int.list(),
                    ));
                    Ok(())
                })?,
                None => {
                    let options = this.fold(Fold::Collect, "found", place, &mut |this| {
                        this.moves(game, &arguments, &mut |this, option| {
                            let value = this.value(option, place)?;
                            this.when(&value.compared("==", &wanted), |this| {
                                this.states(option, game, place)
                                    .and_then(|states| this.add_item(states))
                            })
                        })
                    })?;
                    this.give(&Phrase::call(
                        "as_set",
                        [&this.fitted(options, &function.kind, place)?],
                        Kind::Open,
                    ));
                }
            }
            arguments.push(wanted);
            Ok(this.head(&function.text, &arguments, &function.kind))
        })?;
        self.define(about, &head, &body, place)?;
        self.defined.insert(Purpose::OptionsWorth(game), function.clone());
        Ok(function)
    }

    /// The options that make `total` 0: a list of them, or the ends of a range of heaps.
    fn winning_options(&mut self, component: &Component, total: &Phrase) -> Result<Phrase> {
        let value = self.value_of(component)?;
        let (wanted, function) =
            (self.arithmetic(value, Xor, total.clone()), self.options_worth(component.game)?);
        let options =
            Phrase::call(&function.text, component.fields.iter().chain([&wanted]), function.kind);
        Ok(if options.kind == Kind::Int.list() { self.named("ends", options) } else { options })
    }

    fn total(&mut self, position: &Position, place: &Span) -> Result<Phrase> {
        self.value(position, place).map(|total| self.named("total", total))
    }

    fn count_winning_moves(&mut self, position: &Position, place: &Span) -> Result<Phrase> {
        let total = self.total(position, place)?;
        self.fold(Fold::Sum, "count", place, &mut |this| {
            this.components(position, &mut |this, component| {
                let options = this.winning_options(component, &total)?;
                let mut count = this.len(&options);
                if options.kind == Kind::Int.list() {
                    let [first, last] =
                        [0, 1].map(|at| this.element(options.clone(), &Phrase::int(at), place));
                    count = this.arithmetic(
                        this.arithmetic(last?, Subtract, first?),
                        Add,
                        Phrase::int(1),
                    );
                }
                this.add_item(
                    component.copies.iter().fold(count, |count, copies| {
                        this.arithmetic(copies.clone(), Multiply, count)
                    }),
                )
            })
        })
    }

    fn winning_moves(&mut self, position: &Position, place: &Span) -> Result<Phrase> {
        let (total, name) = (self.total(position, place)?, self.names.helper("index"));
        let index = self.declare(&name, &Phrase::int(0));
        self.fold(Fold::Collect, "moves", place, &mut |this| {
            this.copies(position, &mut |this, component| {
                let options = this.winning_options(component, &total)?;
                refuse_figures(&options.kind, "order", place)?;
                let add = |this: &mut Self, states| {
                    this.add_item(this.list(vec![index.clone(), states], place)?)
                };
                if options.kind == Kind::Int.list() {
                    let [first, last] =
                        [0, 1].map(|at| this.element(options.clone(), &Phrase::int(at), place));
                    this.count("left", first?, Some(last?), false, &mut |this, left| {
                        add(this, this.list(vec![left], place)?)
                    })?;
                } else {
                    this.each("states", options, place, &mut |this, states| add(this, states))?;
                }
                this.say(format!("{name} += 1"));
                Ok(())
            })
        })
    }
}
