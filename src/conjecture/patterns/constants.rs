//! The largest number at which a game's rules may change what they do. A sample that stops short of
//! it says nothing of what happens there: below 10^9, taking at most 10^9 looks just like Nim.
//!
//! It need not be written out: `n / 1000 != 200` changes at 200,000. So each number that something
//! is compared with is followed back through the arithmetic, to the variables.

use foldhash::{HashMap, HashSet};

use crate::base::number::gcd;
use crate::base::operator::Arith;
use crate::language::eval::{Value, World};
use crate::language::program::{Builtin, Clause, Expr, FunctionId, GameId, Node, Slot, Symbol};

/// A number is followed into calls that nest this deep.
const MOST_DEPTH: usize = 8;

/// How large each variable must get.
type Marks = HashMap<Slot, i64>;

/// Bounds on coordinates do not count, as they only say where the game ends.
pub(crate) fn largest(world: &World, game: GameId) -> i64 {
    let (seen, waiting, calls) = Default::default();
    let mut walk = Walk { world, largest: 0, round: 1, depth: 0, seen, waiting, calls };
    let params: Vec<_> = world.program().symbols.params().map(|(param, _)| param).collect();
    let unsettled = world.program().affected_by_any(params.iter().copied());
    walk.reach(Symbol::Game(game));
    while let Some(symbol) = walk.waiting.pop() {
        let (program, marks) = (world.program(), &mut Marks::default());
        match symbol {
            Symbol::Game(game) => {
                for rule in program.rules(game).into_iter().flat_map(|rules| &rules.rules) {
                    walk.round = 1;
                    marks.clear();
                    rule.target.clone().for_each_expr(&mut |expr| walk.follow(expr, 0, marks));
                    rule.target.for_each_game(&mut |game| walk.reach(Symbol::Game(game)));
                    for clause in rule.clauses.iter().rev() {
                        let mark = match clause {
                            Clause::Where { variable, .. } => marks.remove(&variable.slot),
                            _ => None,
                        };
                        let mark = mark.unwrap_or(0);
                        clause.clone().for_each_expr(&mut |expr| walk.follow(expr, mark, marks));
                    }
                }
            }
            Symbol::Function(id) => walk.follow(&program.functions[id.index()], 0, marks),
            Symbol::Global(id) => {
                let value = world.global(id).ok().filter(|it| !matches!(it, Value::Endless(_)));
                walk.largest = walk.largest.max(value.map_or(0, magnitude));
                // Under other params the cap in `min(K, 250)` may show.
                if value.is_none() || unsettled.contains(&symbol) && !params.contains(&id) {
                    walk.follow(&program.globals[id.index()], 0, marks);
                }
            }
        }
    }
    walk.largest
}

struct Walk<'a> {
    world: &'a World,
    largest: i64,
    /// After how many steps all the remainders of one rule come round together.
    round: i64,
    depth: usize,
    seen: HashSet<Symbol>,
    waiting: Vec<Symbol>,
    calls: HashMap<(FunctionId, i64), Marks>,
}

impl Walk<'_> {
    fn reach(&mut self, symbol: Symbol) {
        if self.seen.insert(symbol) {
            self.waiting.push(symbol);
        }
    }

    fn constant(&self, expr: &Expr) -> Option<i64> {
        match expr.node {
            Node::Int(number) => Some(number.saturating_abs()),
            Node::Global(id) => self.world.global(id).ok().map(magnitude),
            _ => None,
        }
    }

    /// Notes how large the variables must get for `expr` to pass `mark`.
    fn follow(&mut self, expr: &Expr, mark: i64, marks: &mut Marks) {
        let power = |base: i64, to: i64| base.saturating_pow(to.min(64) as u32);
        match &expr.node {
            Node::Int(number) => self.largest = self.largest.max(number.saturating_abs()),
            Node::Global(id) => self.reach(Symbol::Global(*id)),
            Node::Local(slot) => {
                self.largest = self.largest.max(mark);
                marks.entry(*slot).and_modify(|it| *it = mark.max(*it)).or_insert(mark);
            }
            Node::Compare(first, rest) => {
                let sides = || rest.iter().map(|(_, side)| side).chain([&**first]);
                let mark = sides().filter_map(|side| self.constant(side)).max().unwrap_or(0);
                sides().for_each(|side| self.follow(side, mark, marks));
            }
            Node::Arith(arith, a, b) => {
                let inner = match (arith, self.constant(b)) {
                    (Arith::Divide, Some(by)) => mark.max(1).saturating_mul(by),
                    (Arith::ShiftRight, Some(by)) => mark.max(1).saturating_mul(power(2, by)),
                    (Arith::Subtract, Some(less)) if mark > 0 => mark.saturating_add(less),
                    (Arith::Remainder, Some(modulus @ 1..)) => {
                        let shared = gcd(self.round as u64, modulus as u64) as i64;
                        self.round = (self.round / shared).saturating_mul(modulus);
                        self.round
                    }
                    _ => mark,
                };
                self.follow(a, inner, marks);
                self.follow(b, mark, marks);
            }
            Node::Builtin(builtin, arguments) => {
                let inner = match builtin {
                    Builtin::Isqrt => mark.saturating_mul(mark),
                    Builtin::BitLength | Builtin::Popcount => power(2, mark),
                    Builtin::Len if is_digits(&arguments[0]) => power(10, mark - mark.min(1)),
                    _ => mark,
                };
                arguments.iter().for_each(|argument| self.follow(argument, inner, marks));
            }
            Node::Call(id, arguments) => {
                let inner = self.call(*id, mark);
                for (slot, argument) in arguments.iter().enumerate() {
                    self.follow(argument, inner.get(&slot).copied().unwrap_or(0), marks);
                }
            }
            _ => expr.clone().for_each_child(&mut |child| self.follow(child, 0, marks)),
        }
    }

    fn call(&mut self, id: FunctionId, mark: i64) -> Marks {
        if self.depth == MOST_DEPTH {
            self.reach(Symbol::Function(id));
        } else if !self.calls.contains_key(&(id, mark)) {
            let (world, mut marks) = (self.world, Marks::default());
            // A call of itself finds this entry, and ends there.
            self.calls.insert((id, mark), Marks::default());
            self.depth += 1;
            self.follow(&world.program().functions[id.index()], mark, &mut marks);
            self.depth -= 1;
            self.calls.insert((id, mark), marks);
        }
        self.calls.get(&(id, mark)).cloned().unwrap_or_default()
    }
}

fn is_digits(expr: &Expr) -> bool {
    matches!(expr.node, Node::Builtin(Builtin::Digits, _))
}

fn magnitude(value: &Value) -> i64 {
    match value {
        Value::Int(number) => number.saturating_abs(),
        Value::List(list) => match list.as_run() {
            Some(run) => run.start().saturating_abs().max(run.end().saturating_abs()),
            None => list.iter().map(|item| magnitude(&item)).max().unwrap_or(0),
        },
        _ => 0,
    }
}
