//! Checks a whole file, and reports a mistake in each declaration that has one.

use std::sync::Arc;

use super::declare::declare;
use super::hoist::hoist;
use super::judge::{check_judge, for_each_assigned};
use super::memory::{DECLARATION_BYTES, LITERAL_BYTES};
use super::scope::{Findings, Scope};
use super::usage::record_usage;
use crate::base::arrange::Arrange;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Error, Result};
use crate::base::limits::{Budget, with_stack};
use crate::base::text::{Source, Span};
use crate::language::program::{
    Claim, Edge, GameId, Layout, Moves, Program, RuleSet, Symbol, Symbols, Type,
};
use crate::language::syntax::ast::{self, Declaration};

/// More would only bury the first.
const MOST_ERRORS: usize = 10;

/// `name` is what loose rules are called.
pub(crate) fn check_file(
    source: &Arc<Source>,
    name: &str,
    declarations: &[Declaration],
    budget: &Budget,
) -> Result<Program> {
    let mut findings = Findings::default();
    declarations
        .iter()
        .try_for_each(|declaration| findings.memory.add(footprint(declaration), budget))?;
    let symbols = declare(declarations, name)?;
    if symbols.games.is_empty() {
        return Err(Error::invalid(format!("{} has no rules", source.name))
            .help("a game needs at least one, such as `take-from-set {1, 3, 4}`"));
    }
    let program = Program {
        source: Arc::clone(source),
        symbols,
        games: Vec::new(),
        globals: Vec::new(),
        functions: Vec::new(),
        start: None,
        misere: false,
        loopy: false,
        claims: Vec::new(),
        judge: None,
        generator: None,
        mentioned_by: foldhash::HashMap::default(),
        amount_sources: Vec::new(),
        warnings: Vec::new(),
        memory: Vec::new(),
    };
    let mut file = File { program, declarations, budget, findings, errors: Vec::new() };
    with_stack(|| {
        file.values();
        file.loose_rules();
        declarations.iter().for_each(|declaration| file.declaration(declaration));
        file.finish()
    })
}

/// The memory that a declaration takes, besides its expressions.
fn footprint(declaration: &Declaration) -> usize {
    let parts = match declaration {
        Declaration::Graph { chains, .. } => {
            chains.iter().map(|chain| chain.path.len() + chain.ends.len()).sum::<usize>() / 2
        }
        Declaration::Game { coordinates: Some(coordinates), .. } => 4 * coordinates.len(),
        Declaration::Function { arguments, .. } => 2 * arguments.len(),
        _ => 0,
    };
    DECLARATION_BYTES + parts * LITERAL_BYTES
}

struct File<'a> {
    program: Program,
    declarations: &'a [Declaration],
    budget: &'a Budget,
    findings: Findings,
    errors: Vec<Error>,
}

impl File<'_> {
    /// Runs `check` in a fresh scope, and keeps its error if it has one.
    fn attempt<T>(&mut self, check: impl FnOnce(&mut Scope) -> Result<T>) -> Option<T> {
        if is_enough(&self.errors) {
            return None;
        }
        let mut scope = Scope::new(&self.program.symbols, self.budget);
        scope.findings = std::mem::take(&mut self.findings);
        let result = check(&mut scope);
        self.findings = scope.findings;
        result.map_err(|error| self.errors.push(error)).ok()
    }

    /// Params, constants and functions come first, so that rules can rely on their types.
    fn values(&mut self) {
        let mut set_by_judge = foldhash::HashSet::default();
        for declaration in self.declarations {
            if let Declaration::Judge { body, .. } | Declaration::Generate { body, .. } =
                declaration
            {
                for_each_assigned(body, &mut |name| _ = set_by_judge.insert(&name.text));
            }
        }
        for declaration in self.declarations {
            let (name, arguments, value) = match declaration {
                Declaration::Param { name, default: value }
                | Declaration::Constant { name, value } => (name, &[][..], value),
                Declaration::Function { name, arguments, body } => (name, &arguments[..], body),
                _ => continue,
            };
            let Some(checked) = self.attempt(|scope| {
                arguments
                    .iter()
                    .for_each(|argument| drop(scope.bind(&argument.text, Type::Unknown)));
                scope.value(value)
            }) else {
                continue;
            };
            let symbols = &mut self.program.symbols;
            match symbols.names[&name.text] {
                Symbol::Function(id) => {
                    symbols.functions[id.index()].result = checked.value_type;
                    self.program.functions.push(checked.expr);
                }
                Symbol::Global(id) => {
                    if !set_by_judge.contains(&name.text) {
                        symbols.globals[id.index()].value_type = checked.value_type;
                    }
                    self.program.globals.push(checked.expr);
                }
                Symbol::Game(_) => unreachable!("names are declared once"),
            }
        }
    }

    fn loose_rules(&mut self) {
        let rules: Vec<&ast::Rule> =
            (self.declarations.iter())
                .filter_map(|declaration| {
                    if let Declaration::Rule(rule) = declaration { Some(rule) } else { None }
                })
                .collect();
        if let Some(first) = rules.first() {
            self.game(Symbols::MAIN, &[], &rules, &first.span);
        }
    }

    fn declaration(&mut self, declaration: &Declaration) {
        let id_of = |name: &ast::Name| {
            self.program.symbols.game_named(&name.text).expect("it was declared")
        };
        match declaration {
            Declaration::Game { name, coordinates, rules } => {
                let rules: Vec<&ast::Rule> = rules.iter().collect();
                self.game(
                    id_of(name),
                    coordinates.as_deref().unwrap_or_default(),
                    &rules,
                    &name.span,
                );
            }
            Declaration::Graph { name, chains } => {
                let edges = edges(chains, &self.program.signature(id_of(name)).layout);
                self.program.games.push(Moves::Edges(edges));
            }
            Declaration::GraphFrom { edges, .. } => {
                let edges = self.attempt(|scope| scope.typed(edges, Type::List));
                self.program.games.extend(edges.map(Moves::EdgesFrom));
            }
            Declaration::Start(position) if self.program.start.is_some() => {
                self.repeated("start", &position.span)
            }
            Declaration::Start(position) => {
                self.program.start = self.attempt(|scope| scope.target(position, Symbols::MAIN))
            }
            Declaration::Misere => self.program.misere = true,
            Declaration::Loopy => self.program.loopy = true,
            Declaration::Expect { claim, clauses, span } => {
                let claim = self.attempt(|scope| {
                    scope.may_ask = true;
                    let clauses = scope.clauses(clauses)?;
                    Ok(Claim {
                        clauses,
                        condition: scope.typed(claim, Type::Bool)?,
                        span: span.clone(),
                    })
                });
                self.program.claims.extend(claim);
            }
            Declaration::Judge { keyword, .. } if self.program.judge.is_some() => {
                self.repeated("judge", keyword)
            }
            Declaration::Judge { body, keyword } => {
                self.program.judge = self.attempt(|scope| check_judge(scope, body, keyword));
            }
            Declaration::Generate { keyword, .. } if self.program.generator.is_some() => {
                self.repeated("generate", keyword)
            }
            Declaration::Generate { body, keyword } => {
                self.program.generator = self.attempt(|scope| {
                    scope.is_generating = true;
                    check_judge(scope, body, keyword)
                });
            }
            Declaration::Param { .. }
            | Declaration::Constant { .. }
            | Declaration::Function { .. }
            | Declaration::Rule(_) => {}
        }
    }

    fn repeated(&mut self, keyword: &str, place: &Span) {
        self.attempt::<()>(|_| {
            Err(Error::invalid(format!("a file can have only one `{keyword}`")).at(place))
        });
    }

    fn game(
        &mut self,
        game: GameId,
        coordinates: &[ast::Coordinate],
        rules: &[&ast::Rule],
        name: &Span,
    ) {
        let mut errors = Vec::new();
        let checked = self.attempt(|scope| {
            let bounds = scope.coordinates(game, coordinates, name)?;
            let mut lowered = Vec::new();
            for (index, rule) in rules.iter().enumerate() {
                match scope.rule(rule, index, game) {
                    Ok(general) => lowered.extend(general),
                    Err(error) => errors.push(error),
                }
                if is_enough(&errors) {
                    break;
                }
            }
            Ok(RuleSet {
                bounds,
                rules: lowered,
                written: rules.iter().map(|rule| rule.span.clone()).collect(),
            })
        });
        self.errors.append(&mut errors);
        self.program.games.extend(checked.map(Moves::Rules));
    }

    fn finish(mut self) -> Result<Program> {
        if let Some(limit) = self.errors.pop_if(|error| !error.is_invalid()) {
            return Err(limit);
        }
        self.errors.truncate(MOST_ERRORS);
        if let Some(error) = Error::together(std::mem::take(&mut self.errors)) {
            return Err(error);
        }
        self.warn_of_unused_params();
        self.findings
            .warnings
            .arrange_by_key(|warning| warning.place.as_ref().map(|span| span.bytes().start));

        self.program.warnings = self.findings.warnings;
        self.program.amount_sources = self.findings.amount_sources;
        record_usage(&mut self.program);
        hoist(&mut self.program);
        self.program.memory.push(self.findings.memory.lease);
        Ok(self.program)
    }

    fn warn_of_unused_params(&mut self) {
        let main = self.program.signature(Symbols::MAIN);
        let coordinates: foldhash::HashSet<_> =
            main.coordinates().iter().map(|(name, _)| name).collect();
        let used: foldhash::HashSet<Symbol> =
            self.findings.used_globals.iter().map(|&id| Symbol::Global(id)).collect();
        for declaration in self.declarations {
            if let Declaration::Param { name, .. } = declaration
                && !used.contains(&self.program.symbols.names[&name.text])
            {
                let message = format!("the param `{}` is never used", name.text);

                let help = match coordinates.contains(&name.text) {
                    true => "in the rules, the coordinate of this name hides it",
                    false => "use it in a rule, or remove it",
                };
                self.findings.warn(Diagnostic::warning(message, &name.span, help));
            }
        }
    }
}

/// Whether there is no point in looking for more: a limit ends the work at once.
fn is_enough(errors: &[Error]) -> bool {
    errors.len() >= MOST_ERRORS || errors.last().is_some_and(|error| !error.is_invalid())
}

fn edges(chains: &[ast::Chain], layout: &Layout) -> Vec<Edge> {
    let Layout::NamedVertex(vertices) = layout else {
        unreachable!("a graph in braces names its vertices")
    };
    let index = |vertex| vertices.partition_point(|other| other < vertex) as i64;
    let mut edges = Vec::new();
    for chain in chains {
        let along = chain.path.iter().zip(chain.path.iter().skip(1));
        let to_ends = chain
            .path
            .last()
            .into_iter()
            .flat_map(|last| chain.ends.iter().map(move |end| (last, end)));
        edges.extend(along.chain(to_ends).map(|(from, to)| Edge {
            from: index(from),
            to: index(to),
            line: chain.line,
        }));
    }
    edges.sort_unstable();
    edges
}
