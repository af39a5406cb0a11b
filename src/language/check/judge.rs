//! A `judge` or `generate` block: one flat scope, whose variables may also be the file's params.

use super::memory::NODE_BYTES;
use super::scope::{Scope, distinct};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Error, Result};
use crate::base::limits::with_stack;
use crate::base::text::Span;
use crate::language::program::{Binder, Judge, Place, Reading, Slot, Statement, Symbol, Type};
use crate::language::syntax::ast;

pub(super) fn check_judge(
    scope: &mut Scope,
    body: &[ast::Statement],
    keyword: &Span,
) -> Result<Judge> {
    scope.may_ask = true;
    // Every variable gets its slot now, below those of comprehensions, and its name once it is set.
    let mut slots = foldhash::HashMap::default();
    if scope.is_generating {
        if let Some(Symbol::Global(_)) = scope.symbols.names.get("size") {
            return Err(Error::invalid(
                "this block has a `size` of its own, which says how large an input to make",
            )
            .at(keyword)
            .help("rename the param or constant `size`"));
        }
        let size = scope.bind(&"size".into(), Type::Unknown);
        scope.variables[size.slot].is_used = true;
        slots.insert("size", (size.slot, 1));
    }
    for_each_assigned(body, &mut |name| {
        let new = || (scope.bind_hidden(&name.text, Type::Unknown).slot, 0);
        slots.entry(&*name.text).or_insert_with(new).1 += 1;
    });
    let mut checker = Checker { scope, slots, loops: 0, settings: Vec::new(), sets_params: false };
    let body = checker.block(body)?;
    checker.report_unused()?;
    Ok(Judge { body, keyword: keyword.clone(), sets_params: checker.sets_params })
}

/// Visits every name that the statements set.
pub(super) fn for_each_assigned<'a>(
    body: &'a [ast::Statement],
    visit: &mut dyn FnMut(&'a ast::Name),
) {
    use ast::Statement::*;
    for statement in body {
        match statement {
            Read(readings) => readings.iter().for_each(|reading| visit(&reading.name)),
            Let { name, .. } => visit(name),
            For { names, body, .. } => {
                names.iter().for_each(&mut *visit);
                for_each_assigned(body, visit);
            }
            UntilEof { body, .. } => for_each_assigned(body, visit),
            If { arms, otherwise } => {
                arms.iter()
                    .map(|(_, arm)| arm)
                    .chain([otherwise])
                    .for_each(|arm| for_each_assigned(arm, visit));
            }
            Print { .. } | Break { .. } | Stop { .. } => {}
        }
    }
}

struct Checker<'a, 'b> {
    scope: &'a mut Scope<'b>,
    /// Each variable's slot, and how many statements set it.
    slots: foldhash::HashMap<&'a str, (Slot, usize)>,
    loops: usize,
    /// Where each variable is set, and how.
    settings: Vec<(Slot, Span, Setter)>,
    sets_params: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Setter {
    Read,
    Let,
    For,
}

impl Checker<'_, '_> {
    /// A variable that is never used may have been meant for a param, which then keeps its default.
    fn report_unused(&mut self) -> Result<()> {
        let params = self.scope.symbols.params().map(|(_, name)| name);
        let unset: foldhash::HashMap<String, &str> = params
            .filter(|param| !self.slots.contains_key(param))
            .map(|param| (param.to_lowercase(), param))
            .collect();
        let mut reported = foldhash::HashSet::default();
        for (slot, place, setter) in &self.settings {
            let variable = &self.scope.variables[*slot];
            let name = variable.name.as_deref().unwrap_or_default();
            if variable.is_used || name.starts_with('_') {
                continue;
            }
            let skip = format!("to skip it, call it `_{name}`");
            let (message, help) = match unset.get(&name.to_lowercase()) {
                Some(param) => (
                    format!("`{name}` is never used, and the param `{param}` keeps its default"),
                    format!("to set the param, write `{param}`; {skip}"),
                ),
                None if *setter == Setter::Read => (
                    format!("`{name}` is read and never used"),
                    format!("to change the rules, declare `param {name}`; {skip}"),
                ),
                None => continue,
            };
            // A loop's variable may only count the rounds.
            if unset.contains_key(&name.to_lowercase()) && *setter != Setter::For {
                return Err(Error::invalid(message).at(place).help(help));
            } else if reported.insert(slot) {
                self.scope.findings.warn(Diagnostic::warning(message, place, &help));
            }
        }
        Ok(())
    }

    fn block(&mut self, body: &[ast::Statement]) -> Result<Vec<Statement>> {
        let mut checked = Vec::new();
        for statement in body {
            with_stack(|| self.statement(statement, &mut checked))?;
        }
        Ok(checked)
    }

    fn loop_body(&mut self, body: &[ast::Statement]) -> Result<Vec<Statement>> {
        self.loops += 1;
        let checked = self.block(body);
        self.loops -= 1;
        checked
    }

    fn statement(
        &mut self,
        statement: &ast::Statement,
        checked: &mut Vec<Statement>,
    ) -> Result<()> {
        self.scope.charge(NODE_BYTES)?;
        let no_input = |place| Error::invalid("a `generate` block has no input to read").at(place);
        let one = match statement {
            ast::Statement::Read(readings) if self.scope.is_generating => {
                return Err(
                    no_input(&readings[0].span).help("set it with `let` and `random(LO, HI)`")
                );
            }
            ast::Statement::UntilEof { keyword, .. } if self.scope.is_generating => {
                return Err(no_input(keyword).help("repeat with `for i in 1..size`"));
            }
            ast::Statement::Read(readings) => {
                for reading in readings {
                    checked.push(Statement::Read(self.reading(reading)?));
                }
                return Ok(());
            }
            ast::Statement::Let { name, value } => {
                let value = self.scope.value(value)?;
                let place = self.place(name, value.value_type, Setter::Let)?;
                Statement::Let { place, value: value.expr }
            }
            ast::Statement::Print { values, ends_line } => {
                let values = values.iter().map(|value| self.scope.typed(value, Type::Unknown));
                Statement::Print { values: values.collect::<Result<_>>()?, ends_line: *ends_line }
            }
            ast::Statement::For { names, source, body } => {
                distinct(names)?;
                let source = self.scope.typed(source, Type::List)?;
                let places = names
                    .iter()
                    .map(|name| self.place(name, Type::Unknown, Setter::For))
                    .collect::<Result<_>>()?;
                Statement::For { places, source, body: self.loop_body(body)? }
            }
            ast::Statement::UntilEof { body, keyword } => {
                Statement::UntilEof { body: self.loop_body(body)?, keyword: keyword.clone() }
            }
            ast::Statement::If { arms, otherwise } => {
                let arms = arms.iter().map(|(condition, arm)| {
                    Ok((self.scope.typed(condition, Type::Bool)?, self.block(arm)?))
                });
                Statement::If {
                    arms: arms.collect::<Result<_>>()?,
                    otherwise: self.block(otherwise)?,
                }
            }
            ast::Statement::Break { keyword, .. } if self.loops == 0 => {
                return Err(Error::invalid("`break` is not inside a loop")
                    .at(keyword)
                    .help("`stop if` ends the block"));
            }
            ast::Statement::Break { condition, .. } => {
                Statement::Break(self.scope.typed(condition, Type::Bool)?)
            }
            ast::Statement::Stop { condition } => {
                Statement::Stop(self.scope.typed(condition, Type::Bool)?)
            }
        };
        checked.push(one);
        Ok(())
    }

    fn reading(&mut self, reading: &ast::Reading) -> Result<Reading> {
        let lengths = (reading.lengths.iter())
            .map(|length| {
                length.as_ref().map(|length| self.scope.typed(length, Type::Int)).transpose()
            })
            .collect::<Result<Vec<_>>>()?;
        let is_list = reading.word || !lengths.is_empty();
        let value_type = if is_list { Type::List } else { Type::Int };
        let place = self.place(&reading.name, value_type, Setter::Read)?;
        Ok(Reading { place, word: reading.word, lengths, span: reading.span.clone() })
    }

    fn place(&mut self, name: &ast::Name, value_type: Type, setter: Setter) -> Result<Place> {
        self.scope.charge(3 * NODE_BYTES)?;
        let cannot_set = |what| {
            Error::invalid(format!("`{}` is {what}, and cannot be set", name.text)).at(&name.span)
        };
        match self.scope.symbols.names.get(&name.text) {
            Some(&Symbol::Global(id)) if self.scope.symbols.globals[id.index()].is_param => {
                self.sets_params = true;
                Ok(Place::Param(id))
            }
            Some(Symbol::Global(_)) => {
                Err(cannot_set("a constant").help("declare it with `param` in place of `let`"))
            }
            Some(Symbol::Game(_) | Symbol::Function(_)) | None => {
                let (slot, settings) = self.slots[&*name.text];
                if settings == 1 {
                    self.scope.variables[slot].value_type = value_type;
                }
                self.scope.reveal(slot, &name.text);
                self.settings.push((slot, name.span.clone(), setter));
                Ok(Place::Variable(Binder { slot, name: name.text.clone() }))
            }
        }
    }
}
