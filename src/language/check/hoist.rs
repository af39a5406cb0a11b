//! The last pass: moves what would be computed again and again, always to the same value, into a
//! global of its own, and records which symbols mention which.
//!
//! Globals are computed when first needed, so hoisting raises no error that play would not.

use smallvec::SmallVec;

use crate::base::limits::with_stack;
use crate::language::program::{
    Clause, Expr, FunctionId, GameId, GlobalId, Moves, Node, Program, Slot, Statement, Symbol,
};

type Visit<'a> = dyn FnMut(&mut Expr) + 'a;

pub(super) fn hoist(program: &mut Program) {
    let mut pass = Pass { first_id: program.globals.len(), hoisted: Vec::new() };
    program.globals.iter_mut().for_each(|global| _ = pass.inside(global));
    program.functions.iter_mut().for_each(|function| pass.repeated(function));
    for moves in &mut program.games {
        match moves {
            Moves::EdgesFrom(edges) => _ = pass.inside(edges),
            _ => for_each_in_game(moves, &mut |expr| pass.repeated(expr)),
        }
    }
    for claim in &mut program.claims {
        for_each_in_clauses(&mut claim.clauses, &mut |expr| pass.repeated(expr));
        pass.repeated(&mut claim.condition);
    }
    for block in program.judge.iter_mut().chain(&mut program.generator) {
        for_each_in_statements(&mut block.body, &mut |expr| pass.repeated(expr));
    }
    program.globals.append(&mut pass.hoisted);
    record_mentions(program);
}

/// What an expression needs from outside itself, from most to least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    Solver,
    /// The outermost that it uses.
    Variable(Slot),
    Nothing,
}

struct Pass {
    first_id: usize,
    hoisted: Vec<Expr>,
}

impl Pass {
    /// Walks an expression that may be computed many times.
    fn repeated(&mut self, expr: &mut Expr) {
        if self.inside(expr) == Need::Nothing {
            self.lift(expr);
        }
    }

    /// Hoists the largest parts of `expr` that need nothing, unless they are computed only once
    /// for a whole that needs nothing either.
    fn inside(&mut self, expr: &mut Expr) -> Need {
        let (mut need, mut is_closed) = (Need::Nothing, SmallVec::<[bool; 16]>::new());
        with_stack(|| {
            expr.for_each_child(&mut |child| {
                let of_child = self.inside(child);
                is_closed.push(of_child == Need::Nothing);
                need = need.min(of_child);
            })
        });
        let mut loops = false;
        match &expr.node {
            Node::Local(slot) => need = Need::Variable(*slot),
            Node::Query(..) => need = Need::Solver,
            Node::Builtin(function, _) if function.is_random() => need = Need::Solver,
            Node::ListOf(comprehension) | Node::SetOf(comprehension) => {
                loops = true;
                let first = comprehension.clauses.iter().flat_map(Clause::variables).next();
                if first.is_some_and(|own| need >= Need::Variable(own.slot)) {
                    need = Need::Nothing;
                }
            }
            _ => {}
        }
        if loops || need != Need::Nothing {
            let mut is_closed = is_closed.into_iter();
            expr.for_each_child(&mut |child| {
                if is_closed.next() == Some(true) {
                    self.lift(child);
                }
            });
        }
        need
    }

    fn lift(&mut self, expr: &mut Expr) {
        if !expr.is_constant() {
            let node = Node::Global(GlobalId::new(self.first_id + self.hoisted.len()));
            self.hoisted.push(std::mem::replace(expr, Expr { node, span: expr.span.clone() }));
        }
    }
}

fn record_mentions(program: &mut Program) {
    let mut record = |mentioned: Symbol, user: Symbol| {
        let users = program.mentioned_by.entry(mentioned).or_default();
        if users.last() != Some(&user) {
            users.push(user);
        }
    };
    for (index, global) in program.globals.iter_mut().enumerate() {
        global.for_each_mention(&mut |symbol| record(symbol, Symbol::Global(GlobalId::new(index))));
    }
    for (index, body) in program.functions.iter_mut().enumerate() {
        body.for_each_mention(&mut |symbol| {
            record(symbol, Symbol::Function(FunctionId::new(index)))
        });
    }
    for (index, moves) in program.games.iter_mut().enumerate() {
        let mut mention = |symbol| record(symbol, Symbol::Game(GameId::new(index)));
        for_each_in_game(moves, &mut |expr| expr.for_each_mention(&mut mention));
        if let Moves::Rules(rules) = moves {
            for rule in &rules.rules {
                rule.target.for_each_game(&mut |game| mention(Symbol::Game(game)));
            }
        }
    }
}

fn for_each_in_game(moves: &mut Moves, visit: &mut Visit) {
    match moves {
        Moves::Edges(_) => {}
        Moves::EdgesFrom(edges) => visit(edges),
        Moves::Rules(rules) => {
            for bounds in &mut rules.bounds {
                [&mut bounds.lowest].into_iter().chain(&mut bounds.highest).for_each(&mut *visit);
            }
            for rule in &mut rules.rules {
                for_each_in_clauses(&mut rule.clauses, visit);
                rule.target.for_each_expr(visit);
            }
        }
    }
}

fn for_each_in_clauses(clauses: &mut [Clause], visit: &mut Visit) {
    clauses.iter_mut().for_each(|clause| clause.for_each_expr(visit));
}

fn for_each_in_statements(statements: &mut [Statement], visit: &mut Visit) {
    for statement in statements {
        match statement {
            Statement::Read(_) => {}
            Statement::Let { value, .. } | Statement::Break(value) | Statement::Stop(value) => {
                visit(value)
            }
            Statement::Print { values, .. } => values.iter_mut().for_each(&mut *visit),
            Statement::For { source, body, .. } => {
                visit(source);
                for_each_in_statements(body, visit);
            }
            Statement::UntilEof { body, .. } => for_each_in_statements(body, visit),
            Statement::If { arms, otherwise } => {
                for (condition, arm) in arms {
                    visit(condition);
                    for_each_in_statements(arm, visit);
                }
                for_each_in_statements(otherwise, visit);
            }
        }
    }
}
