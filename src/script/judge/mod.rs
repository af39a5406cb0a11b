//! Runs a `judge` or `generate` block. Output is held until the block ends, so bad input never
//! yields a winner.

mod quick;
mod reader;

use std::fmt::Write;
use std::io::Read;
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;

use quick::{Put, Quick};
use reader::Reader;
use smallvec::SmallVec;

use super::queries::Adviser;
use super::random::Random;
use crate::base::error::{Error, Result};
use crate::base::limits::{Budget, Lease, with_stack};
use crate::base::text::{Encoding, Input, Span, plain};
use crate::exact::analysis::Analysis;
use crate::language::eval::{Change, Evaluator, Frame, List, ListBuilder, Value};
use crate::language::program::{Expr, Place, Reading, Statement};

/// What becomes of the params that a block sets.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Params {
    StaySet,
    AreRestored,
}

pub(crate) fn run(
    analysis: &mut Analysis,
    input: &mut dyn Read,
    encoding: Encoding,
    params: Params,
) -> Result<String> {
    let program = Arc::clone(analysis.world.program());
    let judge = program.judge_block()?;
    let input = Input::read("the input", input, encoding, analysis.world.budget())?;
    let mut fork = (judge.sets_params && params == Params::AreRestored).then(|| analysis.fork());
    let mut run = Run::new(fork.as_mut().unwrap_or(analysis), Some(Reader::new(&input)));
    if run.block(&judge.body)? != Break(Leave::Block) {
        (run.reader.map_or(Ok(()), Reader::finish))
            .map_err(|error| error.at(&judge.keyword).label("this block has ended"))?;
    }
    Ok(run.output)
}

pub(crate) fn generate(analysis: &mut Analysis, seed: u64, size: i64) -> Result<String> {
    let program = Arc::clone(analysis.world.program());
    let generator = program.generator.as_ref().ok_or_else(|| {
        Error::invalid(format!("{} has no `generate` block", program.source.name)).help(
            "add one, such as `generate { print size; print [random(1, size) for i in 1..size] }`",
        )
    })?;
    let mut fork = generator.sets_params.then(|| analysis.fork());
    let mut run = Run::new(fork.as_mut().unwrap_or(analysis), None);
    (run.random, run.frame) = (Random(seed), vec![Some(Value::Int(size))]);
    _ = (run.block(&generator.body))
        .map_err(|error| error.note(format!("with the seed {seed} and the size {size}")))?;
    Ok(run.output)
}

#[derive(Clone, Copy, PartialEq)]
enum Leave {
    Loop,
    Block,
}

type Step = Result<ControlFlow<Leave>>;

struct Run<'a> {
    analysis: &'a mut Analysis,
    /// A `generate` block has none.
    reader: Option<Reader<'a>>,
    random: Random,
    frame: Frame,
    output: String,
    lease: Lease,
}

impl<'a> Run<'a> {
    fn new(analysis: &'a mut Analysis, reader: Option<Reader<'a>>) -> Self {
        let (random, frame, output, lease) = Default::default();
        Self { analysis, reader, random, frame, output, lease }
    }

    fn reader(&mut self) -> &mut Reader<'a> {
        self.reader.as_mut().expect("only a judge reads")
    }

    fn block(&mut self, statements: &[Statement]) -> Step {
        self.analysis.world.budget().tick(1)?;
        for statement in statements {
            if let leave @ Break(_) = self.statement(statement)? {
                return Ok(leave);
            }
        }
        Ok(Continue(()))
    }

    /// Only a block that holds others can lead deep.
    fn inner_block(&mut self, statements: &[Statement]) -> Step {
        match statements.iter().any(|statement| matches!(statement, Statement::If { .. })) {
            true => with_stack(|| self.block(statements)),
            false => self.block(statements),
        }
    }

    #[inline]
    fn statement(&mut self, statement: &Statement) -> Step {
        match statement {
            Statement::Read(reading) => self.read(reading)?,
            Statement::Let { place, value } => self.assign(place, value)?,
            Statement::Print { values, ends_line } => self.print(values, *ends_line)?,
            Statement::For { places, source, body } => {
                let flow = with_stack(|| self.for_loop(places, source, body));
                return flow.map(after_loop).map_err(|error| error.at(&source.span));
            }
            Statement::UntilEof { body, keyword } => {
                let flow = with_stack(|| self.until_eof(body, keyword));
                return flow.map(after_loop).map_err(|error| error.at(keyword));
            }
            Statement::If { arms, otherwise } => {
                for (condition, arm) in arms {
                    if self.truth(condition)? {
                        return self.inner_block(arm);
                    }
                }
                return self.inner_block(otherwise);
            }
            Statement::Break(condition) if self.truth(condition)? => return Ok(Break(Leave::Loop)),
            Statement::Stop(condition) if self.truth(condition)? => return Ok(Break(Leave::Block)),
            Statement::Break(_) | Statement::Stop(_) => {}
        }
        Ok(Continue(()))
    }

    fn for_loop(&mut self, places: &[Place], source: &Expr, body: &[Statement]) -> Step {
        let set = match self.value(source)? {
            endless @ Value::Endless(_) => endless,
            finite => finite.list(&source.span)?.into(),
        };
        let (mut index, mut from) = (0, Some(i64::MIN));
        loop {
            let item = match (&set, from) {
                (Value::List(list), _) if index < list.len() => Some(list.at(index)),
                (Value::Endless(set), Some(least)) => {
                    let member = set.least_in(least, i64::MAX, &self.analysis.world)?;
                    from = member.and_then(|member| member.checked_add(1));
                    member.map(Value::Int)
                }
                _ => None,
            };
            match (item, places) {
                (None, _) => return Ok(Continue(())),
                (Some(item), [only]) => self.set(only, item),
                (Some(item), _) => places
                    .iter()
                    .zip(item.row(places.len(), &source.span)?.iter())
                    .for_each(|(place, value)| self.set(place, value)),
            }
            if let leave @ Break(_) = self.block(body)? {
                return Ok(leave);
            }
            index += 1;
        }
    }

    fn until_eof(&mut self, body: &[Statement], keyword: &Span) -> Step {
        /// A round may do other work before it reads, but not for ever.
        const MOST_IDLE_ROUNDS: u32 = 1 << 20;
        let mut idle_rounds = 0;
        while !self.reader().is_at_end() {
            let (offset, printed) = (self.reader().offset(), self.output.len());
            if let leave @ Break(_) = self.block(body)? {
                return Ok(leave);
            }
            idle_rounds = if self.reader().offset() == offset {
                idle_rounds + 1 + (self.output.len() - printed).min(1 << 10) as u32
            } else {
                0
            };
            if idle_rounds > MOST_IDLE_ROUNDS {
                return Err(
                    Error::invalid("this loop reads nothing, so it would never end").at(keyword)
                );
            }
        }
        Ok(Continue(()))
    }

    #[inline(never)]
    fn read(&mut self, reading: &Reading) -> Result<()> {
        let mut lengths = SmallVec::<[_; 2]>::new();
        for length in &reading.lengths {
            let known = length.as_ref().map(|length| {
                checked_length(self.value(length)?.int(&length.span)?, self.reader())
                    .map_err(|error| error.at(&length.span))
            });
            lengths.push(known.transpose()?);
        }
        let reader = self.reader.as_mut().expect("only a judge reads");
        let value = read_value(reader, &lengths, reading.word, self.analysis.world.budget());
        self.set(
            &reading.place,
            value.map_err(|error| error.at(&reading.span).label("while reading this"))?,
        );
        Ok(())
    }

    #[inline(never)]
    fn print(&mut self, values: &[Expr], ends_line: bool) -> Result<()> {
        let mut separator = "";
        for expr in values {
            let value = self.value(expr)?.finite(&expr.span)?;
            let budget = self.analysis.world.budget();
            if let Value::Text(text) = &value {
                self.lease.cover(self.output.len() + text.len(), budget)?;
                self.output.extend([std::mem::replace(&mut separator, " "), text]);
                continue;
            }
            value.for_each_word(&mut |word| {
                _ = write!(self.output, "{}{word}", std::mem::replace(&mut separator, " "));
                self.lease.cover(self.output.capacity(), budget)?;
                budget.tick(1)
            })?;
        }
        self.output.extend(ends_line.then_some('\n'));
        self.lease.cover(self.output.capacity(), self.analysis.world.budget())
    }

    fn quick(&self) -> Quick<'_> {
        Quick { world: &self.analysis.world, frame: &self.frame }
    }

    #[inline]
    fn assign(&mut self, place: &Place, expr: &Expr) -> Result<()> {
        if let Some(int) = self.quick().int(expr) {
            self.set(place, Value::Int(int));
            return Ok(());
        }
        if let Place::Variable(variable) = place
            && let Some(Put { index, int }) = self.quick().put(expr, variable.slot)
            && let Some(Some(Value::List(list))) = self.frame.get_mut(variable.slot)
            && list.put_in_place(index, int)
        {
            return Ok(());
        }
        self.replace(place, expr)
    }

    /// A list that is made from the one it replaces is changed in place.
    #[inline(never)]
    fn replace(&mut self, place: &Place, expr: &Expr) -> Result<()> {
        let old = match place {
            Place::Param(param) => self.analysis.world.computed(*param),
            Place::Variable(variable) => self.frame.get(variable.slot).and_then(Option::as_ref),
        };
        let Some(Value::List(mut list)) = old.filter(|old| matches!(old, Value::List(_))).cloned()
        else {
            return self.value(expr).map(|value| self.set(place, value));
        };
        match self.evaluate(|evaluator| evaluator.change(expr, &list))? {
            Change::To(value) => self.set(place, value),
            // A param that is given its own value again keeps all that is known under it.
            Change::By(edits) if edits.is_empty() => self.set(place, list.into()),
            Change::By(edits) => {
                self.set(place, Value::Bool(false));
                let applied = edits.apply(&mut list, self.analysis.world.budget());
                self.set(place, list.into());
                applied.map_err(|error| self.placed(error.at(&expr.span)))?;
            }
        }
        Ok(())
    }

    #[inline]
    fn set(&mut self, place: &Place, value: Value) {
        match place {
            Place::Param(param) => self.analysis.assign(*param, value),
            Place::Variable(variable) => {
                if variable.slot >= self.frame.len() {
                    self.frame.resize(variable.slot + 1, None);
                }
                self.frame[variable.slot] = Some(value);
            }
        }
    }

    fn truth(&mut self, condition: &Expr) -> Result<bool> {
        let quick = self.quick().truth(condition);
        quick.map_or_else(|| self.evaluate(|evaluator| evaluator.truth(condition)), Ok)
    }

    fn value(&mut self, expr: &Expr) -> Result<Value> {
        self.evaluate(|evaluator| evaluator.value(expr))
    }

    #[inline]
    fn evaluate<T>(&mut self, work: impl FnOnce(&mut Evaluator) -> Result<T>) -> Result<T> {
        let Analysis { world, answers, .. } = &mut *self.analysis;
        let mut adviser = Adviser { answers: &mut **answers, random: &mut self.random };
        let mut evaluator = Evaluator::asking(world, &mut adviser, std::mem::take(&mut self.frame));
        let result = work(&mut evaluator);
        self.frame = evaluator.into_frame();
        result.map_err(|error| self.placed(error))
    }

    #[cold]
    fn placed(&self, error: Error) -> Error {
        let Some(reader) = &self.reader else { return error };
        error.during(&format!("after reading up to line {} of the input", reader.line()))
    }
}

fn after_loop(flow: ControlFlow<Leave>) -> ControlFlow<Leave> {
    if flow == Break(Leave::Loop) { Continue(()) } else { flow }
}

fn checked_length(length: i64, reader: &Reader) -> Result<usize> {
    usize::try_from(length).map_err(|_| {
        Error::invalid(format!("a list cannot have {length} items"))
            .note(format!("after reading up to line {} of the input", reader.line()))
    })
}

/// `lengths` are those of the nested lists, outermost first; `None` is read from the input.
fn read_value(
    reader: &mut Reader,
    lengths: &[Option<usize>],
    word: bool,
    budget: &Budget,
) -> Result<Value> {
    let Some((length, inner)) = lengths.split_first() else {
        return match word {
            true => List::collect(
                plain(reader.word()?).chars().map(|c| Value::Int(u32::from(c).into())),
                budget,
            )
            .map(Value::List),
            false => reader.int().map(Value::Int),
        };
    };
    let length = length.map_or_else(|| checked_length(reader.int()?, reader), Ok)?;
    if inner.is_empty() && !word {
        return reader.ints(length, budget).map(Value::List);
    }
    let mut list = ListBuilder::new(budget);
    for index in 0..length {
        let item = read_value(reader, inner, word, budget);
        list.push(item.map_err(|error| error.note(format!("at item {} of {length}", index + 1)))?)?;
    }
    list.finish().map(Value::List)
}
