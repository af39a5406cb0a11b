//! Setting params from outside the file.

use std::io::Read;
use std::ops::RangeInclusive;

use super::figure_file::{self, Wanted};
use super::number_file;
use crate::base::diagnostic::abridged;
use crate::base::error::{Error, Result};
use crate::base::limits::with_stack;
use crate::base::text::{Encoding, Input, Source, Span, plain};
use crate::exact::analysis::Analysis;
use crate::language::check::{check_value, mismatch};
use crate::language::eval::{Evaluator, List, Value};
use crate::language::program::{Builtin, GlobalId, GlobalSignature, Node, Symbol, Type};
use crate::language::syntax::{ast, parse_value};

impl Analysis {
    pub fn set_param(&mut self, name: &str, expression: &str) -> Result<()> {
        let param = self.param(name)?;
        let (value, place) = self.evaluate(&format!("<param {name}>"), expression)?;
        self.assign_checked(param, value, &place)
    }

    /// Gives a param a value that came from `place`, unless it is of the wrong type.
    pub(crate) fn assign_checked(
        &mut self,
        param: GlobalId,
        value: Value,
        place: &Span,
    ) -> Result<()> {
        let wanted = self.world.program().symbols.globals[param.index()].value_type;
        // `split-into K` takes a number or a set, so either may stand for the other until it is used.
        let numeric = |value_type| matches!(value_type, Type::Int | Type::List);
        if !(value.value_type().fits(wanted) || numeric(wanted) && numeric(value.value_type())) {
            return Err(mismatch(wanted, value.value_type(), place));
        }
        self.assign(param, value);
        Ok(())
    }

    pub fn read_param(
        &mut self,
        name: &str,
        file_name: &str,
        file: &mut dyn Read,
        encoding: Encoding,
    ) -> Result<()> {
        let param = self.param(name)?;
        let GlobalSignature { usage, value_type, .. } =
            self.world.program().symbols.globals[param.index()];
        let budget = self.world.budget();
        let input = Input::read(file_name, file, encoding, budget)?;
        let figure = |wanted| figure_file::read(&input, wanted, budget).map(Into::into);
        let default = &self.world.program().globals[param.index()].node;
        let value = match value_type {
            Type::Board => Value::Board(figure(Wanted::Board)?),
            Type::Graph if matches!(default, Node::Builtin(Builtin::Directed, _)) => {
                Value::Graph(figure(Wanted::DirectedGraph)?)
            }
            Type::Graph => Value::Graph(figure(Wanted::Graph)?),
            _ => {
                let numbers = number_file::parse(&input, usage, budget)?;
                drop(input);
                numbers.into_list(usage, budget)?.into()
            }
        };
        self.assign(param, value);
        Ok(())
    }

    pub fn range(&self, text: &str) -> Result<RangeInclusive<i64>> {
        let (value, place) = self.evaluate("<range>", text)?;
        let run = match value {
            Value::Int(only) => return Ok(only..=only),
            Value::List(list) if list.len() == 0 => {
                return Err(Error::invalid("this range is empty")
                    .at(&place)
                    .help("the smaller end comes first"));
            }
            Value::List(list) => List::as_run(&list),
            _ => None,
        };
        run.ok_or_else(|| {
            Error::invalid("expected a range with both ends, such as `0..100`, or one number")
                .at(&place)
        })
    }

    pub(crate) fn param(&self, name: &str) -> Result<GlobalId> {
        let name = &*plain(name);
        let symbols = &self.world.program().symbols;
        let names: Vec<&str> = symbols.params().map(|(_, name)| name).collect();
        let unknown = Error::invalid(format!("there is no param `{name}`"));
        match symbols.names.get(name) {
            Some(&Symbol::Global(id)) if symbols.globals[id.index()].is_param => Ok(id),
            Some(Symbol::Global(_)) => Err(unknown.help(format!(
                "`{name}` is a constant: declare it with `param` in place of `let`"
            ))),
            _ if names.is_empty() => Err(unknown.note("these rules declare none")),
            _ => Err(unknown
                .note(format!("the params are `{}`", abridged(&names.join("`, `"))))
                .suggest(name, names)),
        }
    }

    /// The value of an expression from outside the file, which errors call `name`, and its place.
    fn evaluate(&self, name: &str, text: &str) -> Result<(Value, Span)> {
        let written = parse_value(&Source::new(name, text), self.world.budget())?;
        Ok((self.value_of(&written)?, written.span))
    }

    pub(crate) fn value_of(&self, written: &ast::Expr) -> Result<Value> {
        let checked = check_value(&self.world.program().symbols, written, self.world.budget())?;
        with_stack(|| Evaluator::new(&self.world).value(&checked)).map_err(Error::showing_variables)
    }
}
