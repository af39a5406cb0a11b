//! What each name means. The checker knows too, but stops at a declaration's first mistake.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;

use super::tokens::{Token, TokenKind};
use super::{Role, glossary};
use crate::base::limits::with_stack;
use crate::language::syntax::ast::{Amounts, Head, Piece, Rule, Statement};
use crate::language::syntax::ast::{Clause, CoordinateKind, Declaration, Expr, ExprKind, Name};

/// Something that has a name.
pub(super) struct Binding {
    pub name: Arc<str>,
    pub role: Role,
    /// Nothing declares the heap `n`, or the `size` of a generated input.
    pub declared: Option<Range<usize>>,
    /// Where the value of a param or a constant is written.
    pub value: Option<Range<usize>>,
    /// Where it can be used, roughly: its rule, its block or its declaration.
    pub reach: Range<usize>,
}

impl Binding {
    pub fn is_global(&self) -> bool {
        matches!(self.role, Role::Game | Role::Param | Role::Constant | Role::Function)
    }
}

#[derive(Default)]
pub(super) struct Names {
    pub bindings: Vec<Binding>,
    /// By where a name starts: its binding, unless it is built in or unknown.
    mentions: HashMap<usize, Option<usize>>,
    /// Where the position of `start` is written.
    pub start: Option<Range<usize>>,
}

impl Names {
    pub fn of(declarations: &[Declaration], tokens: &[Token]) -> Self {
        let mut walk = Walk { tokens, ..Walk::default() };
        declarations.iter().for_each(|declaration| walk.declare(declaration));
        declarations.iter().for_each(|declaration| walk.declaration(declaration));
        walk.names
    }

    pub fn meant_by(&self, token: &Token) -> Option<usize> {
        self.mentions.get(&token.bytes.start).copied().flatten()
    }

    /// Otherwise it is a keyword that is not reserved, or it was not parsed.
    pub fn is_used_as_name(&self, token: &Token) -> bool {
        self.mentions.contains_key(&token.bytes.start)
    }
}

#[derive(Default)]
struct Walk<'a> {
    tokens: &'a [Token],
    names: Names,
    globals: HashMap<Arc<str>, usize>,
    vertices: HashMap<Arc<str>, usize>,
    /// The variables in view, the innermost last.
    locals: Vec<usize>,
    reach: Range<usize>,
}

impl Walk<'_> {
    fn add(&mut self, name: &Arc<str>, role: Role, declared: Option<Range<usize>>) -> usize {
        let binding = self.names.bindings.len();
        self.names.mentions.extend(declared.as_ref().map(|bytes| (bytes.start, Some(binding))));
        let (name, reach) = (Arc::clone(name), self.reach.clone());
        self.names.bindings.push(Binding { name, role, declared, value: None, reach });
        binding
    }

    fn bind(&mut self, name: &Name, role: Role) {
        let binding = self.add(&name.text, role, Some(name.span.bytes()));
        self.locals.push(binding);
    }

    /// Walks a part whose variables end with it.
    fn within(&mut self, reach: Range<usize>, walk: impl FnOnce(&mut Self)) {
        let (outer, reach) = (self.locals.len(), std::mem::replace(&mut self.reach, reach));
        with_stack(|| walk(self));
        self.locals.truncate(outer);
        self.reach = reach;
    }

    /// The tokens from `start` to the end of the first block after it.
    fn block_from(&self, start: usize) -> Range<usize> {
        let first = self.tokens.partition_point(|token| token.bytes.start < start);
        let mut depth = 0;
        let closing = self.tokens[first..].iter().position(|token| {
            let is = |brackets: &str| {
                token.kind == TokenKind::Bracket && brackets.contains(&*token.text)
            };
            depth += i32::from(is("([{")) - i32::from(is(")]}"));
            depth == 0 && is("}")
        });
        first..closing.map_or(self.tokens.len(), |closing| first + closing)
    }

    fn reach_of_block(&self, start: usize) -> Range<usize> {
        let closing = self.tokens.get(self.block_from(start).end);
        start..closing.map_or(usize::MAX, |closing| closing.bytes.start)
    }

    fn declare(&mut self, declaration: &Declaration) {
        self.reach = 0..usize::MAX;
        let (name, role) = match declaration {
            Declaration::Game { name, .. }
            | Declaration::Graph { name, .. }
            | Declaration::GraphFrom { name, .. } => (name, Role::Game),
            Declaration::Param { name, .. } => (name, Role::Param),
            Declaration::Constant { name, .. } => (name, Role::Constant),
            Declaration::Function { name, .. } => (name, Role::Function),
            _ => return,
        };
        let binding = self.add(&name.text, role, Some(name.span.bytes()));
        if let Declaration::Param { default: value, .. } | Declaration::Constant { value, .. } =
            declaration
        {
            self.names.bindings[binding].value = Some(value.span.bytes());
        }
        self.globals.entry(Arc::clone(&name.text)).or_insert(binding);
        if let Declaration::Graph { .. } = declaration {
            let body = &self.tokens[self.block_from(name.span.bytes().end)];
            for word in body.iter().filter(|token| token.kind == TokenKind::Word) {
                let name = Arc::from(&*word.text);
                let known = self.vertices.get(&name).copied();
                let vertex = known
                    .unwrap_or_else(|| self.add(&name, Role::Vertex, Some(word.bytes.clone())));
                self.vertices.insert(name, vertex);
                self.names.mentions.insert(word.bytes.start, Some(vertex));
            }
        }
    }

    fn declaration(&mut self, declaration: &Declaration) {
        match declaration {
            Declaration::Game { name, coordinates, rules } => {
                self.within(self.reach_of_block(name.span.bytes().start), |walk| {
                    if coordinates.is_none() {
                        walk.bind_given("n", Role::Coordinate);
                    }
                    for coordinate in coordinates.iter().flatten() {
                        if let CoordinateKind::Within(bounds) = &coordinate.kind {
                            walk.expr(bounds);
                        }
                        walk.bind(&coordinate.name, Role::Coordinate);
                    }
                    rules.iter().for_each(|rule| walk.rule(rule));
                })
            }
            Declaration::Rule(rule) => self.within(rule.span.bytes(), |walk| {
                walk.bind_given("n", Role::Coordinate);
                walk.rule(rule);
            }),
            Declaration::GraphFrom { edges: value, .. }
            | Declaration::Param { default: value, .. }
            | Declaration::Constant { value, .. } => self.expr(value),
            Declaration::Start(position) => {
                self.names.start = Some(position.span.bytes());
                self.expr(position);
            }
            Declaration::Function { name, arguments, body } => {
                self.within(name.span.to(&body.span).bytes(), |walk| {
                    arguments.iter().for_each(|argument| walk.bind(argument, Role::Variable));
                    walk.expr(body);
                })
            }
            Declaration::Expect { claim, clauses, span } => self.within(span.bytes(), |walk| {
                walk.clauses(clauses);
                walk.expr(claim);
            }),
            Declaration::Judge { body, keyword } => {
                let reach = self.reach_of_block(keyword.bytes().start);
                self.within(reach, |walk| walk.statements(body));
            }
            Declaration::Generate { body, keyword } => {
                self.within(self.reach_of_block(keyword.bytes().start), |walk| {
                    walk.bind_given("size", Role::Variable);
                    walk.statements(body);
                })
            }
            Declaration::Graph { .. } | Declaration::Misere | Declaration::Loopy => {}
        }
    }

    fn bind_given(&mut self, name: &str, role: Role) {
        let binding = self.add(&name.into(), role, None);
        self.locals.push(binding);
    }

    fn rule(&mut self, rule: &Rule) {
        self.within(rule.span.bytes(), |walk| {
            walk.clauses(&rule.clauses);
            match &rule.head {
                Head::MoveTo(target) => walk.expr(target),
                Head::Octal { .. } => {}
                Head::Take { amounts, then } => {
                    if let Amounts::From(set) = amounts {
                        walk.expr(set);
                    }
                    walk.all(then.iter().flat_map(|then| &then.split.counts));
                }
                Head::TakeItems { needs, clears } => walk.all([needs].into_iter().chain(clears)),
                Head::Split(split) => walk.all(&split.counts),
            }
        });
    }

    fn clauses(&mut self, clauses: &[Clause]) {
        for clause in clauses {
            self.expr(clause.expr());
            match clause {
                Clause::For { names, .. } => {
                    names.iter().for_each(|name| self.bind(name, Role::Variable))
                }
                Clause::Where { name, .. } => self.bind(name, Role::Variable),
                Clause::If(_) => {}
            }
        }
    }

    fn statements(&mut self, body: &[Statement]) {
        for statement in body {
            with_stack(|| match statement {
                Statement::Read(readings) => readings.iter().for_each(|reading| {
                    self.all(reading.lengths.iter().flatten());
                    self.set(&reading.name);
                }),
                Statement::Let { name, value } => {
                    self.expr(value);
                    self.set(name);
                }
                Statement::Print { values, .. } => self.all(values),
                Statement::For { names, source, body } => {
                    self.expr(source);
                    names.iter().for_each(|name| self.set(name));
                    self.statements(body);
                }
                Statement::UntilEof { body, .. } => self.statements(body),
                Statement::If { arms, otherwise } => {
                    for (condition, arm) in arms {
                        self.expr(condition);
                        self.statements(arm);
                    }
                    self.statements(otherwise);
                }
                Statement::Break { condition, .. } | Statement::Stop { condition } => {
                    self.expr(condition)
                }
            });
        }
    }

    /// A statement sets a param or an earlier variable, or else makes a variable.
    fn set(&mut self, name: &Name) {
        match self.value_named(&name.text) {
            Some(binding) => _ = self.names.mentions.insert(name.span.bytes().start, Some(binding)),
            None => self.bind(name, Role::Variable),
        }
    }

    fn global(&self, name: &str, roles: &[Role]) -> Option<usize> {
        let binding = *self.globals.get(name)?;
        roles.contains(&self.names.bindings[binding].role).then_some(binding)
    }

    fn value_named(&self, name: &str) -> Option<usize> {
        let local = self.locals.iter().rfind(|&&local| &*self.names.bindings[local].name == name);
        local.copied().or_else(|| self.global(name, &[Role::Param, Role::Constant]))
    }

    fn all<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) {
        exprs.into_iter().for_each(|expr| self.expr(expr));
    }

    fn expr(&mut self, expr: &Expr) {
        with_stack(|| match &expr.kind {
            ExprKind::Name(name) => {
                let binding = self.value_named(name).or_else(|| self.vertices.get(name).copied());
                self.names.mentions.insert(expr.span.bytes().start, binding);
            }
            ExprKind::Call(name, arguments) => {
                // A game with a function's name is told from it by where it stands.
                let is_built_in = glossary::built_in(&name.text).is_some();
                let game = self.global(&name.text, &[Role::Game]).filter(|_| !is_built_in);
                let binding = self.global(&name.text, &[Role::Function]).or(game);
                self.names.mentions.insert(name.span.bytes().start, binding);
                self.all(arguments);
            }
            ExprKind::Comprehension(_, element, clauses) => {
                self.within(expr.span.bytes(), |walk| {
                    walk.clauses(clauses);
                    walk.expr(element);
                })
            }
            ExprKind::Text(pieces) => self.all(pieces.iter().filter_map(|piece| match piece {
                Piece::Hole(hole) => Some(hole),
                Piece::Plain(_) => None,
            })),
            ExprKind::Bracketed(_, items) => self.all(items),
            ExprKind::Group(inner)
            | ExprKind::Negate(inner)
            | ExprKind::Not(inner)
            | ExprKind::Each(inner) => self.expr(inner),
            ExprKind::Binary(_, left, right) | ExprKind::Index(left, right) => {
                self.all([&**left, right])
            }
            ExprKind::Compare(first, rest) => {
                self.expr(first);
                self.all(rest.iter().map(|(_, side)| side));
            }
            ExprKind::Choice { condition, then, otherwise } => {
                self.all([&**condition, then, otherwise])
            }
            ExprKind::Int(_) | ExprKind::Bool(_) | ExprKind::OpenEnd | ExprKind::Nothing => {}
        });
    }
}
