//! Defines a game's function by a conjectured formula, within the limits that it was checked in.

use super::Translator;
use super::kind::Kind;
use super::phrase::Phrase;
use crate::base::diagnostic::abridged;
use crate::base::error::Result;
use crate::base::text::Span;
use crate::emit::expression::Level;
use crate::emit::source;
use crate::formula::{Formula, Lists, Order, Term};
use crate::language::program::{GameId, GlobalId};
use crate::language::state::ListOrder;

impl Translator<'_> {
    pub(super) fn by_conjecture(
        &mut self,
        game: GameId,
        function: &Phrase,
        formula: &Formula,
    ) -> Result<()> {
        let place = self.place_of(game);
        let text = abridged(&formula.to_string());
        self.conjectures.push(format!(
            "{} = {text}, checked only for {}",
            formula.subject(),
            formula.setting.extent
        ));
        let (_, is_whole) = self.apart(|this| {
            let state = this.arguments(game)?;
            Ok(this.limits_of(formula, &state, place)?.is_empty()
                && formula.setting.varied.is_empty())
        })?;
        let name = if is_whole { function.text.clone() } else { self.name_for("formula", game) };
        let about = format!("A conjecture, not proved: {}", source::evidence(formula));
        let (mut definitions, definition) =
            source::parts(formula, self.language, &name, &mut self.formula_names);
        self.definitions.append(&mut definitions);
        self.add_definition(&about, &definition);
        if is_whole {
            return Ok(());
        }
        let searched = self.fallback(game, function)?;
        self.of_state(
            game,
            "Where the formula was not checked, the rules decide.",
            function,
            |this, state| {
                let limits = this.limits_of(formula, state, place)?;
                let params = this.params_of(formula, place)?;
                this.returns_if(
                    &this.junction(true, limits),
                    &Phrase::call(&name, state.iter().chain(&params), Kind::Int),
                )?;
                this.give(
                    &Phrase::call(&searched.text, state, searched.kind).returned_by(function),
                );
                Ok(())
            },
        )
    }

    fn params_of(&mut self, formula: &Formula, place: &Span) -> Result<Vec<Phrase>> {
        let all = || self.program.symbols.params();
        let ids: Vec<GlobalId> = formula
            .setting
            .varied
            .iter()
            .filter_map(|name| all().find(|(_, it)| *it == &**name))
            .map(|(id, _)| id)
            .collect();
        ids.into_iter().map(|id| self.global(id, place)).collect()
    }

    /// What must hold of a state and the params for the formula to be claimed.
    fn limits_of(
        &mut self,
        formula: &Formula,
        state: &[Phrase],
        place: &Span,
    ) -> Result<Vec<Phrase>> {
        let (setting, mut limits) = (&formula.setting, Vec::new());
        if setting.domain != Term::Bool(true) {
            let params = self.params_of(formula, place)?;
            let names = state.iter().chain(&params).map(|argument| &*argument.text);
            limits.push(Phrase::new(
                source::domain(formula, self.language, names),
                Level::And,
                Kind::Bool,
            ));
        }
        let Lists { least, order, longest, .. } = setting.lists;
        for (list, (_, kind)) in state
            .iter()
            .zip(setting.signature().coordinates())
            .filter(|(list, _)| list.kind != Kind::Int)
        {
            let test = |name: &str, of: &[i64]| {
                Phrase::call(
                    name,
                    [list]
                        .into_iter()
                        .chain(&of.iter().copied().map(Phrase::int).collect::<Vec<_>>()),
                    Kind::Bool,
                )
            };
            limits.extend((least > 0).then(|| test("has_none_below", &[least])));
            limits.extend(match order {
                Order::Any => None,
                Order::Ascending if kind.as_list() == Some(ListOrder::Sorted) => None,
                Order::Ascending => Some(test("rises_by", &[0])),
                Order::Increasing => Some(test("rises_by", &[1])),
                Order::Descending => Some(test("never_rises", &[])),
            });
            limits.extend(
                longest.map(|longest| self.len(list).compared("<=", &Phrase::int(longest as i64))),
            );
        }
        Ok(limits)
    }
}
