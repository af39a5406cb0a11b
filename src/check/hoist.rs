//! The last pass: moves what would be computed again and again, always to the same value, into a
//! global of its own, and records which symbols mention which.
//!
//! Globals are computed when first needed, so hoisting raises no error that play would not.

use crate::limits::with_stack;
use crate::program::{
    Clause, Expr, FunctionId, GameId, GlobalId, Moves, Node, Program, Slot, Statement, Symbol,
};

pub(super) fn hoist(program: &mut Program) {
    let mut pass = Pass {
        first_id: program.globals.len(),
        hoisted: Vec::new(),
        mentions: Vec::new(),
        user: None,
    };
    for (index, global) in program.globals.iter_mut().enumerate() {
        pass.user = Some(Symbol::Global(GlobalId::new(index)));
        pass.once(global);
    }
    for (index, function) in program.functions.iter_mut().enumerate() {
        pass.user = Some(Symbol::Function(FunctionId::new(index)));
        pass.repeated(function);
    }
    for (index, moves) in program.games.iter_mut().enumerate() {
        pass.user = Some(Symbol::Game(GameId::new(index)));
        pass.game(moves);
    }
    pass.user = None;
    for claim in &mut program.claims {
        pass.clauses(&mut claim.clauses);
        pass.repeated(&mut claim.condition);
    }
    if let Some(judge) = &mut program.judge {
        pass.statements(&mut judge.body);
    }
    program.globals.append(&mut pass.hoisted);
    for (mentioned, user) in pass.mentions {
        program.mentioned_by.entry(mentioned).or_default().push(user);
    }
}

struct Pass {
    first_id: usize,
    hoisted: Vec<Expr>,
    /// A symbol, and one whose definition mentions it.
    mentions: Vec<(Symbol, Symbol)>,
    /// Whose definition is being walked.
    user: Option<Symbol>,
}

impl Pass {
    fn mention(&mut self, symbol: Symbol) {
        self.mentions.extend(self.user.map(|user| (symbol, user)));
    }

    fn game(&mut self, moves: &mut Moves) {
        let rules = match moves {
            Moves::Rules(rules) => rules,
            Moves::EdgesFrom(edges) => return self.once(edges),
            Moves::Edges(_) => return,
        };
        for bounds in &mut rules.bounds {
            [&mut bounds.lowest]
                .into_iter()
                .chain(&mut bounds.highest)
                .for_each(|end| self.repeated(end));
        }
        for rule in &mut rules.rules {
            self.clauses(&mut rule.clauses);
            rule.target.for_each_expr(&mut |expr| self.repeated(expr));
            rule.target.for_each_game(&mut |game| self.mention(Symbol::Game(game)));
        }
    }

    fn clauses(&mut self, clauses: &mut [Clause]) {
        clauses.iter_mut().for_each(|clause| clause.for_each_expr(&mut |expr| self.repeated(expr)));
    }

    fn statements(&mut self, statements: &mut [Statement]) {
        for statement in statements {
            match statement {
                Statement::Read(_) => {}
                Statement::Let { value, .. } | Statement::Break(value) | Statement::Stop(value) => {
                    self.repeated(value)
                }
                Statement::Print { values, .. } => {
                    values.iter_mut().for_each(|value| self.repeated(value))
                }
                Statement::For { source, body, .. } => {
                    self.repeated(source);
                    self.statements(body);
                }
                Statement::UntilEof { body, .. } => self.statements(body),
                Statement::If { arms, otherwise } => {
                    for (condition, arm) in arms {
                        self.repeated(condition);
                        self.statements(arm);
                    }
                    self.statements(otherwise);
                }
            }
        }
    }

    /// Walks an expression that is computed once.
    fn once(&mut self, expr: &mut Expr) {
        self.record(expr);
        let loops = matches!(expr.node, Node::ListOf(_) | Node::SetOf(_));
        with_stack(|| {
            expr.for_each_child(&mut |child| {
                if loops { self.repeated(child) } else { self.once(child) }
            })
        });
    }

    /// Walks an expression that may be computed many times.
    fn repeated(&mut self, expr: &mut Expr) {
        if expr.is_constant() || !is_closed(expr) {
            self.record(expr);
            return with_stack(|| expr.for_each_child(&mut |child| self.repeated(child)));
        }
        // The place is held now, because walking the definition may hoist more.
        let index = self.hoisted.len();
        let id = GlobalId::new(self.first_id + index);
        let mut definition =
            std::mem::replace(expr, Expr { node: Node::Global(id), span: expr.span.clone() });
        self.hoisted.push(expr.clone());
        self.record(expr);
        let user = self.user.replace(Symbol::Global(id));
        self.once(&mut definition);
        self.user = user;
        self.hoisted[index] = definition;
    }

    fn record(&mut self, expr: &Expr) {
        match expr.node {
            Node::Global(id) => self.mention(Symbol::Global(id)),
            Node::Call(id, _) => self.mention(Symbol::Function(id)),
            _ => {}
        }
    }
}

/// Whether `expr` asks nothing about positions and uses no variable from outside it.
fn is_closed(expr: &mut Expr) -> bool {
    /// Variables bound inside have slots from `inner` up.
    fn closed_from(expr: &mut Expr, mut inner: Slot) -> bool {
        match &expr.node {
            Node::Local(slot) => return *slot >= inner,
            Node::Query(..) => return false,
            Node::ListOf(comprehension) | Node::SetOf(comprehension) => {
                let first = comprehension.clauses.iter().flat_map(Clause::variables).next();
                inner = first.map_or(inner, |variable| variable.slot.min(inner));
            }
            _ => {}
        }
        let mut closed = true;
        expr.for_each_child(&mut |child| closed = closed && closed_from(child, inner));
        closed
    }
    closed_from(expr, Slot::MAX)
}
