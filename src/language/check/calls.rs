//! Calls: of the user's functions, of built-in ones, and questions about positions.

use super::expressions::not_a_value;
use super::scope::Scope;
use crate::base::diagnostic::counted;
use crate::base::error::{Error, Result};
use crate::base::text::Span;
use crate::language::program::{Builtin, FunctionId, Node, Query, Symbol, Symbols, Type};
use crate::language::syntax::ast;

impl Scope<'_> {
    pub(super) fn call(
        &mut self,
        name: &ast::Name,
        arguments: &[ast::Expr],
        span: &Span,
    ) -> Result<(Node, Type)> {
        let symbol = self.symbols.names.get(&name.text);
        if let Some(&Symbol::Function(id)) = symbol {
            self.own_function(id, arguments, span)
        } else if let Some(query) = Query::named(&name.text) {
            self.query(query, name, arguments, span)
        } else if let Some(function) = Builtin::named(&name.text) {
            self.built_in(function, arguments, span)
        } else if self.symbols.game_named(&name.text).is_some() {
            Err(not_a_value(span))
        } else if symbol.is_some() || self.slot_of(&name.text).is_some() {
            Err(Error::invalid(format!("`{}` is not a function", name.text)).at(&name.span).help(
                format!("write `{0}[i]` for an element, or `{0} * (...)` to multiply", name.text),
            ))
        } else {
            Err(self.unknown_function(name))
        }
    }

    fn own_function(
        &mut self,
        id: FunctionId,
        arguments: &[ast::Expr],
        span: &Span,
    ) -> Result<(Node, Type)> {
        let function = &self.symbols.functions[id.index()];
        if arguments.len() != function.arguments.len() {
            let wanted = counted(function.arguments.len(), "argument");
            return Err(Error::invalid(format!(
                "`{}` takes {wanted}, not {}",
                function.name,
                arguments.len()
            ))
            .at(span)
            .help(format!(
                "it is declared as `{}({})`",
                function.name,
                function.arguments.join(", ")
            )));
        }
        let arguments = arguments.iter().map(|one| self.typed(one, Type::Unknown));
        Ok((Node::Call(id, arguments.collect::<Result<_>>()?), function.result))
    }

    fn built_in(
        &mut self,
        function: Builtin,
        arguments: &[ast::Expr],
        span: &Span,
    ) -> Result<(Node, Type)> {
        let (count, name) = (arguments.len(), function.name());
        if function.is_random() && !self.is_generating {
            return Err(Error::invalid(format!("`{name}` can be used only in `generate`"))
                .at(span)
                .note("rules and answers are the same on every run"));
        }
        let Some(form) = function.forms().iter().find(|form| form.takes(count)) else {
            let usages: Vec<&str> = function.forms().iter().map(|form| form.usage).collect();
            let given = counted(count, "argument");
            return Err(Error::invalid(format!("`{name}` does not take {given}"))
                .at(span)
                .note(format!("it gives {}", function.meaning()))
                .help(format!("write `{}`", usages.join("` or `"))));
        };
        let arguments = (arguments.iter().enumerate())
            .map(|(index, one)| self.typed(one, form.argument(index).value_type()));
        Ok((Node::Builtin(function, arguments.collect::<Result<_>>()?), form.result.value_type()))
    }

    fn query(
        &mut self,
        query: Query,
        name: &ast::Name,
        arguments: &[ast::Expr],
        span: &Span,
    ) -> Result<(Node, Type)> {
        if !self.may_ask {
            return Err(Error::invalid(format!(
                "`{}` can be used only in `expect`, `judge` and `generate`",
                name.text
            ))
            .at(&name.span)
            .note("rules say what a move is, so they cannot depend on who wins"));
        }
        if query.is_a_count() {
            return self.count(query, name, arguments, span);
        }
        let target = match arguments {
            [position] => self.target(position, Symbols::MAIN)?,
            [_, _, ..] if self.symbols.games[0].coordinates().len() == arguments.len() => {
                self.state(Symbols::MAIN, arguments, span)?
            }
            _ => {
                return Err(Error::invalid(format!("`{}` takes one position", name.text))
                    .at(span)
                    .help("join components with `and`, as in `wins(3 and 4)`"));
            }
        };
        Ok((Node::Query(query, Box::new(target), Vec::new()), query.result()))
    }

    fn count(
        &mut self,
        query: Query,
        name: &ast::Name,
        arguments: &[ast::Expr],
        span: &Span,
    ) -> Result<(Node, Type)> {
        let (takes, usage) = match query {
            Query::ValueCounts => (1..=1, "(STATES)`"),
            _ => (2..=3, "(STATES, K)` for sums of K states, and add M for the count modulo M"),
        };
        if !takes.contains(&arguments.len()) {
            let given = counted(arguments.len(), "argument");
            return Err(Error::invalid(format!("`{}` does not take {given}", name.text))
                .at(span)
                .help(format!("write `{}{usage}", name.text)));
        }
        let states = self.nested(|scope| scope.each(&arguments[0], Symbols::MAIN))?;
        let rest = arguments[1..].iter().map(|one| self.typed(one, Type::Int));
        Ok((Node::Query(query, Box::new(states), rest.collect::<Result<_>>()?), query.result()))
    }
}
