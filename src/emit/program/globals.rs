//! The user's constants, params and functions, and the indices that speed up searches of a list.

use super::kind::Kind;
use super::phrase::Phrase;
use super::sets::has_comprehension;
use super::translator::{Holder, Purpose};
use super::{Translator, refusal};
use crate::base::error::Result;
use crate::base::limits::with_stack;
use crate::base::operator::Relation;
use crate::base::text::Span;
use crate::language::eval::Value;
use crate::language::program::{Binder, FunctionId, GlobalId, Symbol};
use crate::lower::{Expr, Node, Operation, Step, Type, Var};

/// A constant with more numbers than this is computed, if the rules say how.
const MOST_WRITTEN_OUT: usize = 200;
/// A longer list is defined once, and not written where it is used.
const LONGEST_INLINE: usize = 28;
const WIDEST_LINE: usize = 96;

impl Translator<'_> {
    pub(super) fn constant(
        &mut self,
        value: &Value,
        global: Option<GlobalId>,
        place: &Span,
    ) -> Result<Phrase> {
        let is_large = matches!(value, Value::List(list) if list.as_run().is_none() && list.weight() > MOST_WRITTEN_OUT);
        if let Some(id) = global
            .filter(|&id| (is_large || has_comprehension(Some(value))) && !self.world.was_given(id))
        {
            self.facts.computed.insert(id);
            return Ok(Phrase::variable("unsettled", Kind::Open));
        }
        if let Value::List(list) = value {
            self.charge(if list.as_run().is_some() { 1 } else { list.weight() })?;
        }
        let (literal, symbol) = (self.literal(value, place)?, global.map(Symbol::Global));
        let own_name = symbol.and_then(|symbol| self.symbols.get(&symbol)).cloned();
        if own_name.is_none()
            && (literal.kind.item().is_none() && !literal.kind.is_figure()
                || literal.text.len() <= LONGEST_INLINE)
        {
            return Ok(literal);
        }
        Ok(self.table(own_name, "NUMBERS", literal))
    }

    /// Defines a constant, once, under the user's name for it or else under one like `wanted`.
    pub(super) fn table(
        &mut self,
        own_name: Option<String>,
        wanted: &str,
        literal: Phrase,
    ) -> Phrase {
        let purpose = Purpose::Constant(own_name.clone().unwrap_or_else(|| literal.text.clone()));
        if !self.defined.contains_key(&purpose) {
            self.has_users_globals |= own_name.is_some();
            let name = own_name.unwrap_or_else(|| self.names.global(wanted));
            let definition = self.pick(
                format!("const {} {name} = {};", literal.kind.spelt(), literal.text),
                format!("{name} = {}", literal.text),
            );
            let has_text = literal.text.contains('"');
            self.add_definition("", &if has_text { definition } else { wrapped(&definition) });
            self.defined.insert(
                purpose.clone(),
                Phrase::variable(&name, literal.kind).at_least(literal.least),
            );
        }
        self.defined[&purpose].clone()
    }

    /// Notes that what `symbol` stands for is used now, with the params as they are.
    pub(super) fn touch(&mut self, symbol: Symbol) {
        let unset = self.params.iter().filter(|(_, is_set)| !is_set).map(|(param, _)| *param);
        self.facts
            .defaults
            .extend(unset.filter(|&param| self.program.affected_by(param).contains(&symbol)));
    }

    pub(super) fn global(&mut self, id: GlobalId, place: &Span) -> Result<Phrase> {
        let symbol = Symbol::Global(id);
        self.touch(symbol);
        if self.params.iter().any(|(param, _)| *param == id) {
            let kind = self.hold(Holder::Param(id), &Kind::Open, place)?;
            return Ok(Phrase::variable(&self.symbols[&symbol], kind));
        }
        let own_name = self.symbols.get(&symbol).cloned();
        self.has_users_globals |= own_name.is_some();
        let name = |this: &mut Self| own_name.unwrap_or_else(|| this.names.global("precomputed"));
        self.kept(Purpose::Symbol(symbol), symbol, place, name, |this| {
            let definition = this.lowerer.definition(id);
            this.expr(&definition).map(|value| (value.kind.spelt(), value))
        })
    }

    /// The declarations of the params that the judge block sets.
    pub(super) fn param_declarations(&mut self) -> Result<Vec<String>> {
        let mut declarations = Vec::new();
        for (id, _) in self.params.clone() {
            let (name, place) =
                (self.symbols[&Symbol::Global(id)].clone(), &self.program.globals[id.index()].span);
            let mut value = None;
            if self.facts.defaults.contains(&id) {
                let others =
                    self.params.iter().map(|(param, _)| *param).filter(|&other| other != id);
                if self.program.affected_by_any(others).contains(&Symbol::Global(id))
                    && !self.world.was_given(id)
                {
                    return Err(refusal(
                        "this default follows another param that the judge block sets",
                        place,
                    ));
                }
                let literal = self.literal(self.world.global(id)?, place)?;
                let kind = self.hold(Holder::Param(id), &literal.kind, place)?;
                value = Some(format!(" = {}", self.fitted(literal, &kind, place)?.text));
            }
            let kind = self.hold(Holder::Param(id), &Kind::Open, place)?;
            declarations.extend(match self.is_cpp() {
                true => Some(format!("{} {name}{};", kind.spelt(), value.unwrap_or_default())),
                false => value.map(|value| format!("{name}{value}")),
            });
        }
        Ok(declarations)
    }

    /// A value that is computed when it is first needed, and again once a param has changed what
    /// `depends_on` stands for. `compute` also gives its type in C++.
    pub(super) fn kept(
        &mut self,
        purpose: Purpose,
        depends_on: Symbol,
        place: &Span,
        name: impl FnOnce(&mut Self) -> String,
        compute: impl FnOnce(&mut Self) -> Result<(String, Phrase)>,
    ) -> Result<Phrase> {
        match self.defined.get(&purpose) {
            Some(known) if known.text.is_empty() => {
                return Err(refusal("this is defined in terms of itself", place));
            }
            Some(known) => return Ok(known.clone()),
            None => self.defined.insert(purpose.clone(), Phrase::variable("", Kind::Open)),
        };
        let name = name(self);
        let store = self.names.global(&format!("known_{name}"));
        let (body, (spelt, value)) = self.apart(|this| {
            this.unfinished.push((name.clone(), None));
            if this.is_cpp() {
                this.say(format!("if ({store}) return *{store}"));
            }
            let (spelt, value) = compute(this)?;
            this.say(this.pick(
                format!("return {store}.emplace({})", value.text),
                format!("return {}", value.text),
            ));
            this.unfinished.pop();
            Ok((spelt, value))
        })?;
        let head = self.pick(
            format!("std::optional<{spelt}> {store};\n{spelt}& {name}()"),
            format!("@lru_cache(None)\ndef {name}()"),
        );
        self.define("", &head, &body, place)?;
        self.add_store(
            self.pick(format!("{store}.reset()"), format!("{name}.cache_clear()")),
            depends_on,
        );
        let mention = Phrase::variable(&format!("{name}()"), value.kind).at_least(value.least);
        self.defined.insert(purpose, mention.clone());
        Ok(mention)
    }

    /// The rows of a list by their entries in one column. It reads as a list with any index.
    pub(super) fn grouped(
        &mut self,
        symbol: Symbol,
        column: i64,
        wanted: &str,
        place: &Span,
        rows: impl FnOnce(&mut Self) -> Result<Phrase>,
    ) -> Result<Phrase> {
        self.kept(
            Purpose::Index(symbol, Some(column)),
            symbol,
            place,
            |this| this.names.global(wanted),
            |this| {
                let rows = rows(this)?;
                let key = rows.kind.item().and_then(|row| row.item()).unwrap_or_default();
                let spelt = format!("std::unordered_map<{}, {}>", key.spelt(), rows.kind.spelt());
                Ok((
                    spelt,
                    Phrase::call(
                        "grouped",
                        [&rows, &Phrase::int(column)],
                        rows.kind.clone().list(),
                    ),
                ))
            },
        )
    }

    /// For a loop over a table whose `later` steps keep only the rows with some entry, those rows.
    pub(super) fn rows_that_match(
        &mut self,
        row: Var,
        table: &Expr,
        later: &[&Step],
    ) -> Result<Option<Phrase>> {
        let Node::Global(id) = table.node else { return Ok(None) };
        let Some((column, key, wanted)) = equation_on(row, later) else { return Ok(None) };
        let (rows, key) = (self.expr(table)?, self.expr(key)?);
        if rows.kind != Kind::Int.list().list() || key.kind != Kind::Int {
            return Ok(None);
        }
        let wanted =
            format!("rows_by_{}", wanted.map_or(column.to_string(), |entry| self.name_of(entry)));
        let index = self.grouped(Symbol::Global(id), column, &wanted, &table.span, |_| Ok(rows))?;
        self.element(index, &key, &table.span).map(Some)
    }

    /// For a set of integers that the input decides, or a long one, a form that is quick to search.
    pub(super) fn index_of_members(&mut self, set: &Expr) -> Result<Option<Phrase>> {
        let id = match &set.node {
            Node::Global(id) => *id,
            Node::Constant(Value::List(list), Some(id)) if list.len() > 16 => *id,
            _ => return Ok(None),
        };
        let symbol = Symbol::Global(id);
        let name = |this: &mut Self| {
            let wanted =
                format!("members_of_{}", this.symbols.get(&symbol).map_or("set", |name| name));
            this.names.global(&wanted)
        };
        let index = self.kept(Purpose::Index(symbol, None), symbol, &set.span, name, |this| {
            let list = this.typed(set, Kind::Int.list())?;
            Ok((
                list.kind.spelt(),
                Phrase::call(this.pick("sorted", "set"), [&list], list.kind.clone()),
            ))
        });
        index.map(Some)
    }

    pub(super) fn call(
        &mut self,
        id: FunctionId,
        operands: &[Expr],
        place: &Span,
    ) -> Result<Phrase> {
        let (symbol, mut arguments) = (Symbol::Function(id), Vec::new());
        self.touch(symbol);
        for (at, operand) in operands.iter().enumerate() {
            let argument = self.expr(operand)?;
            let kind = self.hold(Holder::Argument(id, at), &argument.kind, &operand.span)?;
            arguments.push(self.fitted(argument, &kind, &operand.span)?);
        }
        let name = self.symbols[&symbol].clone();
        if self
            .defined
            .insert(Purpose::Symbol(symbol), Phrase::variable(&name, Kind::Open))
            .is_none()
        {
            self.function(id, &name, &arguments)?;
        }
        // In C++, a function that calls back its caller needs that declared.
        let callers = self.unfinished.iter_mut().rev().skip(1);
        if let Some(head) =
            callers.filter(|(caller, _)| *caller == name).find_map(|(_, head)| head.take())
        {
            self.definitions.push(format!("{head};"));
        }
        Ok(Phrase::call(&name, &arguments, self.hold(Holder::Result(id), &Kind::Open, place)?))
    }

    fn function(&mut self, id: FunctionId, name: &str, like: &[Phrase]) -> Result<()> {
        let (signature, body) =
            (&self.program.symbols.functions[id.index()], &self.program.functions[id.index()]);
        self.has_users_globals = true;
        let (lines, head) = self.apart(|this| {
            let mut arguments = Vec::new();
            for (slot, (wanted, like)) in signature.arguments.iter().zip(like).enumerate() {
                let argument = Phrase::variable(&this.names.local(wanted), like.kind.clone());
                let variable = this.lowerer.declare(
                    &Binder { slot, name: wanted.clone() },
                    lowered(&like.kind),
                    &body.span,
                );
                this.bind(variable, argument.clone());
                arguments.push(argument);
            }
            let result = this.hold(Holder::Result(id), &Kind::Open, &body.span)?;
            let head = this.head(name, &arguments, &result);
            this.unfinished.push((name.to_owned(), this.is_cpp().then(|| head.clone())));
            let lowered = this.lowerer.expr(body);
            this.finish_with(id, &lowered)?;
            this.unfinished.pop();
            Ok(head)
        })?;
        self.define("", &head, &lines, &body.span)
    }

    /// A `return` for each arm of a choice.
    fn finish_with(&mut self, id: FunctionId, result: &Expr) -> Result<()> {
        if let Some((Operation::Choice, [test, then, otherwise])) = result.applied() {
            let test = self.test(test)?;
            self.when(&test, |this| this.finish_with(id, then))?;
            return with_stack(|| self.finish_with(id, otherwise));
        }
        let value = self.expr(result)?;
        let kind = self.hold(Holder::Result(id), &value.kind, &result.span)?;
        self.give(&self.fitted(value, &kind, &result.span)?);
        Ok(())
    }
}

pub(super) fn lowered(kind: &Kind) -> Type {
    match kind {
        Kind::Int => Type::Int,
        Kind::Bool => Type::Bool,
        Kind::Text => Type::Text,
        Kind::List(item) => lowered(item).list(),
        _ => Type::Unknown,
    }
}

/// If the first test of `steps` needs an entry of `row` to equal what is known before the loop: its
/// column, that value, and the entry's variable.
fn equation_on<'s>(row: Var, steps: &[&'s Step]) -> Option<(i64, &'s Expr, Option<Var>)> {
    let mut named: Vec<(Var, &Expr)> = Vec::new();
    let mut steps = steps.iter().filter(|step| !matches!(step, Step::Require(_)));
    let test = loop {
        match steps.next()? {
            Step::Let(variable, value) => named.push((*variable, value)),
            Step::If(test) => break test,
            _ => return None,
        }
    };
    let definition =
        |expr: &Expr| named.iter().find(|(variable, _)| expr.as_variable() == Some(*variable));
    let matching = |entry: &Expr, key: &'s Expr| {
        let (Operation::Index, [list, column]) =
            definition(entry).map_or(entry, |(_, value)| value).applied()?
        else {
            return None;
        };
        let is_known = matches!(key.node, Node::Global(_))
            || key.is_atom() && definition(key).is_none() && key.as_variable() != Some(row);
        (is_known && list.as_variable() == Some(row)).then_some((
            column.as_int()?,
            key,
            entry.as_variable(),
        ))
    };
    let first = match test.applied()? {
        (Operation::And, tests) => &tests[0],
        _ => test,
    };
    let (Operation::Compare(Relation::Equal), [a, b]) = first.applied()? else { return None };
    matching(a, b).or_else(|| matching(b, a))
}

/// Broken into lines after commas.
fn wrapped(definition: &str) -> String {
    let mut lines = vec![String::new()];
    for piece in definition.split_inclusive(", ") {
        match lines.last_mut() {
            Some(line) if line.is_empty() || line.len() + piece.len() <= WIDEST_LINE => {
                *line += piece
            }
            _ => lines.push(format!("    {piece}")),
        }
    }
    lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
}
