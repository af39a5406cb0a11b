//! The statements of the judge block.

use super::Translator;
use super::code::Line;
use super::figures::refuse_figures;
use super::folds::Fold;
use super::globals::lowered;
use super::kind::Kind;
use super::phrase::{Phrase, listed};
use super::sets::{Set, is_in_order};
use super::translator::Holder;
use crate::base::error::Result;
use crate::base::text::Span;
use crate::emit::expression::Level;
use crate::language::program::{self, Binder, Judge, Place, Reading, Statement, Symbol};
use crate::lower::{Expr, Node, Operation};

/// Each place that the statements set, in order.
pub(super) fn places(statements: &[Statement]) -> Vec<&Place> {
    let mut all = Vec::new();
    for statement in statements {
        match statement {
            Statement::Read(Reading { place, .. }) | Statement::Let { place, .. } => {
                all.push(place)
            }
            Statement::For { places: own, body, .. } => all.extend(own.iter().chain(places(body))),
            Statement::UntilEof { body, .. } => all.extend(places(body)),
            Statement::If { arms, otherwise } => all.extend(
                arms.iter().map(|(_, arm)| arm).chain([otherwise]).flat_map(|arm| places(arm)),
            ),
            Statement::Print { .. } | Statement::Break(_) | Statement::Stop(_) => {}
        }
    }
    all
}

/// A variable is declared where it is first set, and is in view to the end of that block. One that
/// is used elsewhere too is declared at the top.
struct Block<'a, 'w> {
    translator: &'a mut Translator<'w>,
    scope: &'a mut Scope,
}

#[derive(Default)]
struct Scope {
    binders: Vec<Binder>,
    in_view: Vec<(Binder, String, Holder)>,
    declarations: usize,
    loops: usize,
}

impl Translator<'_> {
    /// The body of the function that does what the block does.
    pub(super) fn judge(&mut self, judge: &Judge) -> Result<Vec<Line>> {
        let mut scope = Scope::default();
        for place in places(&judge.body) {
            if let Place::Variable(binder) = place
                && scope.binders.iter().all(|known| known.slot != binder.slot)
            {
                scope.binders.push(binder.clone());
                self.names.judges.push(binder.name.to_string());
                self.names.avoid(&binder.name);
            }
        }
        let (lines, ()) = self.nest(|this| {
            if !this.is_cpp() && !this.params.is_empty() {
                let names: Vec<&str> = this
                    .params
                    .iter()
                    .map(|(id, _)| &*this.symbols[&Symbol::Global(*id)])
                    .collect();
                this.say(format!("global {}", names.join(", ")));
            }
            for binder in scope
                .binders
                .iter()
                .filter(|binder| this.facts.escaping.contains(&binder.slot))
                .cloned()
                .collect::<Vec<_>>()
            {
                let (name, holder) =
                    (this.names.local(&binder.name), Holder::Variable(binder.slot, None));
                if this.is_cpp() {
                    let kind = this.hold(holder, &Kind::Open, &judge.keyword)?;
                    this.say(format!("{} {name}{{}}", kind.spelt()));
                }
                scope.in_view.push((binder, name, holder));
            }
            Block { translator: this, scope: &mut scope }.statements(&judge.body)
        })?;
        Ok(lines)
    }
}

impl<'w> Block<'_, 'w> {
    fn statements(&mut self, statements: &[Statement]) -> Result<()> {
        statements.iter().try_for_each(|statement| self.statement(statement))
    }

    /// What is set inside is not known to be set afterwards.
    fn inner(&mut self, write: impl FnOnce(&mut Block<'_, 'w>) -> Result<()>) -> Result<Vec<Line>> {
        let (in_view, params) = (self.scope.in_view.len(), self.translator.params.clone());
        let (lines, ()) = self
            .translator
            .nest(|translator| write(&mut Block { translator, scope: self.scope }))?;
        self.scope.in_view.truncate(in_view);
        self.translator.params = params;
        Ok(lines)
    }

    fn statement(&mut self, statement: &Statement) -> Result<()> {
        match statement {
            Statement::Read(reading) => {
                let value = self.reading(reading)?;
                self.set(&reading.place, value, &reading.span)?;
            }
            Statement::Let { place, value } => self.assignment(place, value)?,
            Statement::Print { values, ends_line } => {
                let printed = |expr: &program::Expr| {
                    let value = self.value(expr)?;
                    refuse_figures(&value.kind, "print", &expr.span).map(|()| value)
                };
                let values = values.iter().map(printed).collect::<Result<Vec<_>>>()?;
                self.translator.print(&values, *ends_line);
            }
            Statement::For { places, source, body } => {
                self.looping(|this| this.for_loop(places, source, body))?
            }
            Statement::UntilEof { body, .. } => self.looping(|this| {
                let lines = this.inner(|this| this.statements(body))?;
                let head = this.translator.pick("while (has_input())", "while unread");
                this.translator.block.push(Line::Loop(head.to_owned(), lines));
                Ok(())
            })?,
            Statement::If { arms, otherwise } => self.arms(arms, otherwise)?,
            Statement::Break(test) | Statement::Stop(test) => {
                let (test, word) = (
                    self.test(test)?,
                    if matches!(statement, Statement::Break(_)) { "break" } else { "return" },
                );
                self.translator.when(&test, |this| {
                    this.say(word);
                    Ok(())
                })?;
            }
        }
        Ok(())
    }

    fn looping(&mut self, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.scope.loops += 1;
        write(self)?;
        self.scope.loops -= 1;
        Ok(())
    }

    fn arms(
        &mut self,
        arms: &[(program::Expr, Vec<Statement>)],
        otherwise: &[Statement],
    ) -> Result<()> {
        let Some(((test, arm), later)) = arms.split_first() else {
            return self.statements(otherwise);
        };
        let test = self.test(test)?;
        let (then, otherwise) = (
            self.inner(|this| this.statements(arm))?,
            self.inner(|this| this.arms(later, otherwise))?,
        );
        self.translator.block.push(Line::If(test.at(Level::Or), then, otherwise));
        Ok(())
    }

    fn lower(&mut self, expr: &program::Expr) -> Result<Expr> {
        let (translator, mut unseen) = (&mut *self.translator, Vec::new());
        for binder in &self.scope.binders {
            let phrase =
                match self.scope.in_view.iter().find(|(known, ..)| known.slot == binder.slot) {
                    Some((_, name, holder)) => {
                        Phrase::variable(name, translator.hold(*holder, &Kind::Open, &expr.span)?)
                    }
                    None => Phrase::variable("", Kind::Open),
                };
            let variable = translator.lowerer.declare(binder, lowered(&phrase.kind), &expr.span);
            unseen.extend(phrase.text.is_empty().then_some((variable, binder.slot)));
            translator.bind(variable, phrase);
        }
        let expr = translator.lowerer.expr(expr);
        let used = expr.free_variables();
        translator.facts.escaping.extend(
            unseen.iter().filter(|(variable, _)| used.contains(variable)).map(|(_, slot)| slot),
        );
        Ok(expr)
    }

    fn value(&mut self, expr: &program::Expr) -> Result<Phrase> {
        self.lower(expr).and_then(|expr| self.translator.expr(&expr))
    }

    fn test(&mut self, expr: &program::Expr) -> Result<Phrase> {
        self.lower(expr).and_then(|expr| self.translator.test(&expr))
    }

    fn reading(&mut self, reading: &Reading) -> Result<Phrase> {
        let number = Phrase::call("read_int", [], Kind::Int);
        let mut value = if reading.word {
            Phrase::call("read_word", [], Kind::Int.list())
        } else {
            number.clone()
        };
        for length in reading.lengths.iter().rev() {
            let length = match length {
                Some(length) => {
                    self.lower(length).and_then(|length| self.translator.integer(&length))?
                }
                None => number.clone(),
            };
            let text = match value.kind {
                Kind::Int => format!("read_list({})", length.text),
                _ if self.translator.is_cpp() => {
                    format!("read_each({}, [&] {{ return {}; }})", length.text, value.text)
                }
                _ => format!("[{} for _ in range({})]", value.text, length.text),
            };
            value = Phrase::new(text, Level::Atom, value.kind.list());
        }
        Ok(value)
    }

    fn assignment(&mut self, place: &Place, value: &program::Expr) -> Result<()> {
        let (span, value) = (&value.span, self.lower(value)?);
        let is_new = |binder: &Binder| {
            self.scope.in_view.iter().all(|(known, ..)| known.slot != binder.slot)
        };
        let phrase = match (place, &value.node) {
            // The list that the loops fill can be the variable itself, unless that needs a wider type.
            (Place::Variable(binder), Node::Cases(..)) if is_new(binder) => {
                let list = self.translator.fold_as(&binder.name, Fold::Collect, &value)?;
                let holder = Holder::Variable(binder.slot, Some(self.scope.declarations));
                if list.is_word() && self.translator.hold(holder, &list.kind, span)? == list.kind {
                    return self.introduce(binder, &list.text, &list.kind, span).map(drop);
                }
                list
            }
            _ => self.translator.expr(&value)?,
        };
        self.set(place, phrase, span)
    }

    fn set(&mut self, place: &Place, value: Phrase, span: &Span) -> Result<()> {
        let translator = &mut *self.translator;
        let (name, holder) = match place {
            Place::Param(id) => {
                (translator.symbols[&Symbol::Global(*id)].clone(), Holder::Param(*id))
            }
            Place::Variable(binder) => {
                match self.scope.in_view.iter().find(|(known, ..)| known.slot == binder.slot) {
                    Some((_, name, holder)) => (name.clone(), *holder),
                    None => {
                        let name = translator.names.local(&binder.name);
                        let kind = self.introduce(binder, &name, &value.kind, span)?;
                        let value = self.translator.fitted(value, &kind, span)?;
                        self.translator.declare(&name, &value);
                        return Ok(());
                    }
                }
            }
        };
        let kind = translator.hold(holder, &value.kind, span)?;
        let statement = format!("{name} = {}", translator.fitted(value, &kind, span)?.text);
        let &Place::Param(id) = place else {
            translator.say(statement);
            return Ok(());
        };
        // Outside loops, only what has been used so far can be stale.
        let stores =
            if self.scope.loops > 0 { &translator.facts.stores } else { &translator.stores };
        let affected = translator.program.affected_by(id);
        let clearings: Vec<String> = stores
            .iter()
            .filter(|(_, symbol)| affected.contains(symbol))
            .map(|(line, _)| line.clone())
            .collect();
        while statement.ends_with("= read_int()")
            && matches!(translator.block.last(), Some(Line::Plain(last)) if clearings.contains(last))
        {
            translator.block.pop();
        }
        translator.block.extend([statement].into_iter().chain(clearings).map(Line::Plain));
        translator.params.iter_mut().for_each(|(param, is_set)| *is_set |= *param == id);
        Ok(())
    }

    /// Brings a variable into view, and gives its type.
    fn introduce(&mut self, binder: &Binder, name: &str, kind: &Kind, span: &Span) -> Result<Kind> {
        let holder = Holder::Variable(binder.slot, Some(self.scope.declarations));
        self.scope.declarations += 1;
        self.scope.in_view.push((binder.clone(), name.to_owned(), holder));
        self.translator.hold(holder, kind, span)
    }

    /// It is always one loop, so that `break` leaves it, and the body cannot change what it runs over.
    fn for_loop(
        &mut self,
        targets: &[Place],
        source: &program::Expr,
        body: &[Statement],
    ) -> Result<()> {
        let (span, source, set_inside) = (&source.span, self.lower(source)?, places(body));
        let is_set_inside = |binder: &Binder| {
            set_inside
                .iter()
                .any(|place| matches!(place, Place::Variable(set) if set.slot == binder.slot))
        };
        let own = match targets {
            [Place::Variable(binder)]
                if !is_set_inside(binder)
                    && self.scope.in_view.iter().all(|(known, ..)| known.slot != binder.slot) =>
            {
                Some(binder)
            }
            _ => None,
        };
        let wanted =
            own.map_or(if targets.len() > 1 { "row" } else { "item" }, |binder| &binder.name);
        let changes_param = targets
            .iter()
            .chain(set_inside.iter().copied())
            .any(|place| matches!(place, Place::Param(_)));
        let is_target = |name: &str| {
            targets
                .iter()
                .any(|place| matches!(place, Place::Variable(binder) if &*binder.name == name))
        };
        let changes_variable = source.free_variables().into_iter().any(|variable| {
            let name = self.translator.name_of(variable);
            is_target(&name)
                || self
                    .scope
                    .binders
                    .iter()
                    .any(|binder| *binder.name == name && is_set_inside(binder))
        });
        let is_plain = |expr: &Expr| {
            expr.is_atom()
                || matches!(expr.applied(), Some((Operation::Range | Operation::Arith(_), all)) if all.iter().all(Expr::is_atom))
        };
        let is_plain = is_plain(&source)
            || matches!(Set::of(&source), Set::Range(_, last) if last.iter().all(is_plain));
        let is_steady = !changes_variable && (is_plain || !changes_param);
        let (scope, translator) = (&mut *self.scope, &mut *self.translator);
        let mut write = |translator: &mut Translator<'w>, item: Phrase| {
            let lines = Block { translator, scope }.inner(|this| {
                match (own, targets) {
                    (Some(binder), _) => {
                        _ = this.introduce(binder, &item.text, &item.kind, span)?
                    }
                    (None, [only]) => this.set(only, item, span)?,
                    (None, _) => (0..).zip(targets).try_for_each(|(at, target)| {
                        let entry =
                            this.translator.element(item.clone(), &Phrase::int(at), span)?;
                        this.set(target, entry, span)
                    })?,
                }
                this.statements(body)
            })?;
            translator.block.extend(lines);
            Ok(())
        };
        match Set::of(&source) {
            Set::Range(first, last) => {
                let first = translator.integer(&first)?;
                let (mut end, is_excluded) =
                    last.map(|last| translator.end(&last)).transpose()?.unzip();
                if let Some(end) = end.as_mut().filter(|_| !is_steady && translator.is_cpp()) {
                    let name = translator.names.local("last");
                    *end = translator.declare(&name, end);
                }
                translator.count(wanted, first, end, is_excluded == Some(true), &mut write)
            }
            _ if is_steady && (source.is_endless() || !is_in_order(&source)) => {
                translator.items(wanted, &source, &mut write)
            }
            _ => {
                let mut list = translator.uniform(&source)?.0;
                if translator.is_cpp() && list.is_place && !is_steady {
                    list.text = format!("{}({})", list.kind.spelt(), list.text);
                }
                translator.each(wanted, list, span, &mut write)
            }
        }
    }
}

impl Translator<'_> {
    fn print(&mut self, values: &[Phrase], ends_line: bool) {
        let is_word = |value: &Phrase| matches!(value.kind, Kind::Int | Kind::Text);
        let whole = [Phrase::call("as_text", values, Kind::Text)];
        if self.is_cpp() {
            let values = if values.iter().all(is_word) { values } else { &whole };
            let words = values
                .iter()
                .map(|value| format!(" << {}", value.at(Level::Sum)))
                .collect::<Vec<_>>();
            let end = if ends_line { " << '\\n'" } else { "" };
            return self.say(format!("std::cout{}{end}", words.join(" << ' '")));
        }
        let spread = |value: &Phrase| match &value.kind {
            kind if *kind == Kind::Int.list() => Some(format!("*{}", value.at(Level::Atom))),
            _ => is_word(value).then(|| value.text.clone()),
        };
        let mut words = values
            .iter()
            .map(spread)
            .collect::<Option<Vec<_>>>()
            .unwrap_or_else(|| vec![listed(&whole)]);
        words.extend((!ends_line).then(|| "end=\"\"".to_owned()));
        self.say(format!("print({})", words.join(", ")));
    }
}
