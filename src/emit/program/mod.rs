//! A whole program that does what a file's judge block does.
//!
//! The [`Translator`] reads the lowered form, in which the params that the block sets are left open.
//! It writes the block, and defines each constant, function and game when it first meets it.

mod builtins;
mod code;
mod conjectures;
mod counting;
mod expressions;
mod figures;
mod folds;
mod formulas;
mod games;
mod globals;
mod judge;
mod kind;
mod library;
mod names;
mod phrase;
mod positions;
mod questions;
mod searches;
mod sets;
mod steps;
mod subtraction;
mod translator;

use std::collections::HashMap;

use formulas::Formulas;
use names::Names;
use translator::{Facts, Holder, Translator};

use crate::base::arrange::Arrange;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits::with_stack;
use crate::base::text::Span;
use crate::emit::{Language, names::comment};
use crate::exact::analysis::Analysis;
use crate::language::program::{Builtin, FunctionId, GlobalId, Judge, Place, Symbol, Symbols};
use crate::lower::{Expr, Lowerer, Node, Operation, Order};

/// What judges take.
const MOST_BYTES: usize = 64 << 10;
/// Each settles at least one more type, so only a type that grows for ever needs more.
const MOST_PASSES: usize = 40;
/// A constant that takes more steps is left for the program to compute.
const STEPS_PER_CONSTANT: u64 = 1 << 22;

/// What [`Solver::emit`](crate::Solver::emit) wrote.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Submission {
    /// One file, which needs only the standard library.
    pub source: String,
    /// The conjectures that it rests on, each with how far it was checked, in words for people.
    pub conjectures: Vec<String>,
}

pub(crate) fn write(analysis: &Analysis, language: Language) -> Result<Submission> {
    let judge = analysis.world.program().judge_block()?;
    let mut formulas = Formulas::new(analysis);
    // A function that passes an endless set, or values of several types, works only in place.
    with_stack(|| settle(analysis, judge, language, &mut formulas, false)).or_else(|error| {
        if error.kind() == ErrorKind::Interrupted {
            return Err(error);
        }
        with_stack(|| settle(analysis, judge, language, &mut formulas, true)).map_err(|_| error)
    })
}

fn settle(
    analysis: &Analysis,
    judge: &Judge,
    language: Language,
    formulas: &mut Formulas,
    inlines: bool,
) -> Result<Submission> {
    let mut facts = Facts::default();
    for _ in 0..MOST_PASSES {
        let mut translator =
            Translator::new(analysis, judge, language, facts.clone(), formulas, inlines);
        let submission = translator.submission(judge);
        if translator.facts == facts {
            return submission;
        }
        facts = translator.facts;
    }
    Err(phrase::mixed(&judge.keyword))
}

fn refusal(reason: &str, place: &Span) -> Error {
    Error::limit(format!("cannot translate this: {reason}")).at(place)
}

fn too_long() -> Error {
    Error::limit(format!(
        "the program would be over {} KiB, which is more than judges take",
        MOST_BYTES >> 10
    ))
    .help("let the `judge` block read large data, in place of writing it into the rules")
}

impl<'w> Translator<'w> {
    fn new(
        analysis: &'w Analysis,
        judge: &Judge,
        language: Language,
        facts: Facts,
        formulas: &'w mut Formulas,
        inlines: bool,
    ) -> Self {
        let (world, program) = (&analysis.world, &**analysis.world.program());
        let mut params: Vec<GlobalId> = Vec::new();
        for place in judge::places(&judge.body) {
            if let Place::Param(id) = place {
                params.extend(Some(*id).filter(|id| !params.contains(id)));
            }
        }
        let mut lowerer = Lowerer::new(world, Order::Free);
        (lowerer.patience, lowerer.inlines) = (STEPS_PER_CONSTANT, inlines);
        lowerer.open = program.affected_by_any(params.iter().copied());
        lowerer.open.retain(|symbol| !matches!(symbol, Symbol::Global(id) if world.was_given(*id) && !params.contains(id)));
        lowerer.open.extend(facts.computed.iter().copied().map(Symbol::Global));
        for id in &params {
            let kind = facts.kinds.get(&Holder::Param(*id));
            lowerer.open_types.extend(kind.map(|kind| (*id, globals::lowered(kind))));
        }
        spell_out(&mut lowerer, &params, &program.symbols);

        let (mut names, declared) = (Names::new(language), &program.symbols);
        let globals = declared
            .globals
            .iter()
            .enumerate()
            .map(|(at, it)| (Symbol::Global(GlobalId::new(at)), it.name.to_string()));
        let functions = declared
            .functions
            .iter()
            .enumerate()
            .map(|(at, it)| (Symbol::Function(FunctionId::new(at)), it.name.to_string()));
        let all = [(Symbol::Game(Symbols::MAIN), "sg".to_owned())]
            .into_iter()
            .chain(globals)
            .chain(functions);
        let symbols: HashMap<Symbol, String> =
            all.map(|(symbol, wanted)| (symbol, names.global(&wanted))).collect();
        declared
            .games
            .iter()
            .flat_map(|game| game.coordinates())
            .for_each(|(name, _)| names.avoid(name));
        Self {
            world,
            program,
            language,
            is_misere: analysis.is_misere(),
            lowerer,
            facts,
            formulas,
            names,
            symbols,
            params: params.into_iter().map(|id| (id, false)).collect(),
            block: Vec::new(),
            variables: HashMap::new(),
            definitions: Vec::new(),
            defined: HashMap::new(),
            unfinished: Vec::new(),
            stores: Vec::new(),
            conjectures: Vec::new(),
            formula_names: Vec::new(),
            has_users_globals: false,
            bytes_written: 0,
        }
    }

    fn submission(&mut self, judge: &Judge) -> Result<Submission> {
        let body = self.judge(judge)?;
        self.define("", self.pick("void solve()", "def solve()"), &body, &judge.keyword)?;
        self.facts.stores = self.stores.clone();
        let params = self.param_declarations()?.join("\n");
        let gap = self.pick("\n\n", "\n\n\n");
        let own = Some(params)
            .filter(|params| !params.is_empty())
            .into_iter()
            .chain(self.definitions.drain(..));
        let own = own.collect::<Vec<_>>().join(gap);
        let mut sections: Vec<&str> = library::needed_by(&own, self.language);
        sections.push(&own);
        let code = self.with_entry(&sections.join(gap));
        let opening = [self.title()].into_iter().chain(library::imports(&code, self.language));
        let source = format!("{}{gap}{code}\n", opening.collect::<Vec<_>>().join("\n"));
        if source.len() > MOST_BYTES {
            return Err(too_long());
        }
        Ok(Submission { source, conjectures: std::mem::take(&mut self.conjectures) })
    }

    fn title(&self) -> String {
        let name = self.program.source.name.rsplit(['/', '\\']).next().unwrap_or_default();
        let play = if self.is_misere { ", under misere play" } else { "" };
        format!("{} Written by grundy from {}{play}.", self.pick("//", "#"), comment(name))
    }

    fn with_entry(&self, code: &str) -> String {
        if !self.is_cpp() {
            let recurses = self.defined.keys().any(translator::Purpose::is_function);
            let room = if recurses { "    sys.setrecursionlimit(10000)\n" } else { "" };
            return format!("{code}\n\n\nif __name__ == \"__main__\":\n{room}    solve()");
        }
        // The C library has taken names such as `y1` and `index`.
        let (code, scope) = match self.has_users_globals || !self.params.is_empty() {
            true => (
                format!("namespace solution {{\n\n{code}\n\n}}  // namespace solution"),
                "solution::",
            ),
            false => (code.to_owned(), ""),
        };
        format!(
            "{code}\n\nint main() {{\n    std::ios::sync_with_stdio(false);\n    std::cin.tie(nullptr);\n    {scope}solve();\n}}"
        )
    }
}

/// Chooses the open constants whose definitions stand in for them: ranges and endless sets, which
/// are never built, and the nameless ones that take no work.
fn spell_out(lowerer: &mut Lowerer, params: &[GlobalId], symbols: &Symbols) {
    fn is_light(expr: &Expr) -> bool {
        match &expr.node {
            Node::Apply(Operation::Call(_), _) => false,
            Node::Apply(
                Operation::Builtin(Builtin::Len | Builtin::Enumerate | Builtin::Zip),
                all,
            ) => all.iter().all(is_light),
            Node::Apply(Operation::Builtin(_), _) if expr.value_type.is_list() => false,
            Node::Apply(Operation::Builtin(_) | Operation::Member, all)
                if all.iter().any(|one| one.value_type.is_list()) =>
            {
                false
            }
            Node::Apply(Operation::Join | Operation::Slice, _) => false,
            Node::Apply(_, all) => all.iter().all(|one| with_stack(|| is_light(one))),
            Node::Given(..) | Node::Cases(..) => false,
            _ => true,
        }
    }
    let global = |symbol: &Symbol| if let Symbol::Global(id) = symbol { Some(*id) } else { None };
    let mut left: Vec<GlobalId> =
        lowerer.open.iter().filter_map(global).filter(|id| !params.contains(id)).collect();
    left.arrange();
    loop {
        let before = left.len();
        left.retain(|&id| {
            let definition = lowerer.definition(id);
            let is_spelt = definition.is_endless()
                || matches!(definition.applied(), Some((Operation::Range, _)))
                || id.index() >= symbols.globals.len() && is_light(&definition);
            lowerer.spelt_out.extend(is_spelt.then_some(id));
            !is_spelt
        });
        if left.len() == before {
            return;
        }
    }
}
