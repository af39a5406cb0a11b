//! The largest number in a game's rules. A sample that stops short of it says nothing about what
//! happens there: below 10^9, taking at most 10^9 looks just like Nim.

use foldhash::HashSet;

use crate::language::eval::{Value, World};
use crate::language::program::{Expr, GameId, Node, Symbol};

/// Bounds on coordinates do not count, as they only say where the game ends.
pub(crate) fn largest(world: &World, game: GameId) -> i64 {
    let mut walk = Walk { largest: 0, seen: HashSet::default(), waiting: Vec::new() };
    walk.reach(Symbol::Game(game));
    while let Some(symbol) = walk.waiting.pop() {
        let program = world.program();
        match symbol {
            Symbol::Game(game) => {
                for rule in program.rules(game).into_iter().flat_map(|rules| &rules.rules) {
                    let mut visit = |expr: &mut Expr| walk.expression(expr);
                    rule.clauses.iter().for_each(|clause| clause.clone().for_each_expr(&mut visit));
                    rule.target.clone().for_each_expr(&mut visit);
                    rule.target.for_each_game(&mut |game| walk.reach(Symbol::Game(game)));
                }
            }
            Symbol::Function(id) => walk.expression(&mut program.functions[id.index()].clone()),
            Symbol::Global(id) => match world.global(id) {
                Ok(Value::Endless(_)) | Err(_) => {
                    walk.expression(&mut program.globals[id.index()].clone())
                }
                Ok(value) => walk.value(value),
            },
        }
    }
    walk.largest
}

struct Walk {
    largest: i64,
    seen: HashSet<Symbol>,
    waiting: Vec<Symbol>,
}

impl Walk {
    fn reach(&mut self, symbol: Symbol) {
        if self.seen.insert(symbol) {
            self.waiting.push(symbol);
        }
    }

    fn expression(&mut self, expr: &mut Expr) {
        match expr.node {
            Node::Int(number) => self.value(&Value::Int(number)),
            Node::Global(id) => self.reach(Symbol::Global(id)),
            Node::Call(id, _) => self.reach(Symbol::Function(id)),
            _ => {}
        }
        expr.for_each_child(&mut |child| self.expression(child));
    }

    fn value(&mut self, value: &Value) {
        match value {
            Value::Int(number) => self.largest = self.largest.max(number.saturating_abs()),
            Value::List(list) => match list.as_run() {
                Some(run) => {
                    [*run.start(), *run.end()].iter().for_each(|&end| self.value(&Value::Int(end)))
                }
                None => list.iter().for_each(|item| self.value(&item)),
            },
            Value::Bool(_) | Value::Text(_) | Value::Endless(_) => {}
        }
    }
}
