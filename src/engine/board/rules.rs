//! Tells whether a game's rules are static, and runs them once to get the moves of a position.
//!
//! A rule is static if whatever it asks of the state is whether some items are present. A move is
//! then possible for as long as the items that it asked about are, and it removes the same ones
//! whenever it is made.

use foldhash::HashMap;

use super::conflicts::{Source, Takes};
use crate::base::error::Result;
use crate::base::limits::{Lease, MeteredVec};
use crate::base::operator::{Arith, Comparison, SetOp};
use crate::language::eval::{CONTINUE, Evaluator, Value, World};
use crate::language::program::{
    self, Builtin, Clause, Comprehension, CoordinateType, Expr, GameId, Node, Program, Rule, Slot,
};
use crate::language::state::Item;
use crate::language::sum::Sum;

pub(crate) struct StaticRules {
    game: GameId,
    coordinate: Slot,
    /// By rule.
    readings: Vec<Reading>,
}

/// What the state must hold for a rule's move to stay what it is. Each expression is a list of items.
#[derive(Default)]
struct Reading {
    /// What its clauses have found present.
    witnesses: Vec<Expr>,
    /// The vertices whose neighbours it clears.
    centres: Vec<Expr>,
}

impl StaticRules {
    pub fn of(program: &Program, game: GameId) -> Option<Self> {
        let set = program.rules(game)?;
        let coordinate = set.rules.first()?.as_take()?.coordinate;
        let kind = program.signature(game).coordinates()[coordinate].1;
        let reader = Reader { coordinate, kind };
        let mut ends = set.bounds.iter().flat_map(|it| it.highest.iter().chain([&it.lowest]));
        ends.all(|end| reader.is_fixed(end)).then_some(())?;
        let readings = set.rules.iter().map(|rule| reader.rule(rule)).collect::<Option<_>>()?;
        Some(Self { game, coordinate, readings })
    }

    /// Adds the moves of the state with this `number`, on items of their own.
    /// `false` if, on this state, the rules turn
    /// out not to be static: a neighbour is cleared only while there is an edge to it.
    pub fn add_moves(
        &self,
        world: &World,
        state: &[i64],
        number: usize,
        takes: &mut Takes,
    ) -> Result<bool> {
        let rules = &world.program().rules(self.game).expect("static rules are rules").rules;
        let (budget, mut evaluator) = (world.budget(), Evaluator::new(world));
        evaluator.bind_state(self.game, state)?;
        let whole = evaluator.variable(self.coordinate).expect("the state is bound").clone();
        let mut items = Numbering::new(whole, takes.range());
        let (mut needs, mut removes, mut centres) = Default::default();
        let (mut cuts_edges, mut clears_near, mut is_static) = (false, false, true);
        let mut cases = 0;
        for ((rule, reading), index) in rules.iter().zip(&self.readings).zip(0..) {
            let take = rule.as_take().expect("static rules take");
            _ = evaluator.for_each_case(&rule.clauses, &mut |evaluator| {
                let needed = reading.witnesses.iter().chain([take.needs]);
                items.list(evaluator, &mut needed.into_iter(), &mut needs)?;
                items.list(
                    evaluator,
                    &mut take.clears.into_iter().chain([take.needs]),
                    &mut removes,
                )?;
                items.list(evaluator, &mut reading.centres.iter(), &mut centres)?;
                let has = |list: &[Item], vertex| list.binary_search(&Item::Vertex(vertex)).is_ok();
                cuts_edges |= removes.iter().any(|item| {
                    matches!(*item, Item::Edge([a, b]) if !has(&removes, a) && !has(&removes, b))
                });
                clears_near |= !centres.is_empty();
                // An edge is there for as long as it and both of its ends are.
                for at in 0..needs.len() {
                    if let Item::Edge(ends) = needs[at] {
                        needs.extend_from_slice(&ends.map(Item::Vertex), budget)?;
                    }
                }
                needs.sort_and_dedup(budget)?;
                is_static &= centres.iter().all(|centre| needs.binary_search(centre).is_ok());
                let name =
                    needs.iter().flat_map(|&item| items.name(item)).chain([number as i64, index]);
                let name = Takes::name(name);
                let [needs, removes] = [&needs, &removes].map(|list| items.numbers(list, world));
                let source = Source { state: number, case: cases };
                cases += 1;
                takes.push(name, source, [&needs?, &removes?], budget).and(CONTINUE)
            })?;
        }
        Ok(is_static && !(cuts_edges && clears_near))
    }

    /// What one of those moves leaves, and the line of its rule. No other option is written out.
    pub fn option(&self, world: &World, state: &[i64], source: Source) -> Result<(Sum, usize)> {
        let rules = &world.program().rules(self.game).expect("static rules are rules").rules;
        let (mut evaluator, mut cases, mut found) = (Evaluator::new(world), 0.., None);
        evaluator.bind_state(self.game, state)?;
        for rule in rules {
            _ = evaluator.for_each_case(&rule.clauses, &mut |evaluator| {
                if cases.next() == Some(source.case) {
                    found = Some((evaluator.position(&rule.target)?, rule.line));
                }
                CONTINUE
            })?;
        }
        Ok(found.expect("the rules have the cases that they had"))
    }
}

/// Gives each item of a state a number.
struct Numbering {
    whole: Value,
    first: usize,
    numbers: HashMap<Item, usize>,
    lease: Lease,
}

impl Numbering {
    fn new(whole: Value, first: usize) -> Self {
        Self { whole, first, numbers: HashMap::default(), lease: Lease::default() }
    }

    /// Makes `items` those of some lists, ascending.
    fn list(
        &self,
        evaluator: &mut Evaluator,
        lists: &mut dyn Iterator<Item = &Expr>,
        items: &mut MeteredVec<Item>,
    ) -> Result<()> {
        let budget = evaluator.world().budget();
        items.clear();
        for list in lists {
            for written in self.whole.list_of_items(&evaluator.value(list)?, &list.span)?.iter() {
                budget.tick(1)?;
                if let Some(item) = self.whole.item(&written, &list.span)? {
                    items.push(item, budget)?;
                }
            }
        }
        items.sort_and_dedup(budget)
    }

    fn numbers(&mut self, items: &[Item], world: &World) -> Result<Vec<usize>> {
        let bytes = (self.numbers.len() + items.len()) * 3 * size_of::<(Item, usize)>();
        self.lease.cover(bytes, world.budget())?;
        let number = |&item| {
            let next = self.first + self.numbers.len();
            *self.numbers.entry(item).or_insert(next)
        };
        Ok(items.iter().map(number).collect())
    }

    /// A cell is called the same on a board of any width.
    fn name(&self, item: Item) -> [i64; 2] {
        match (item, self.whole.as_figure().and_then(|figure| figure.grid())) {
            (Item::Vertex(cell), Some(grid)) if grid.width > 0 => grid.cell(cell),
            (Item::Vertex(vertex), _) => [vertex, -1],
            (Item::Edge(ends), _) => ends,
        }
    }
}

/// Each method gives `None` for what is not static.
struct Reader {
    coordinate: Slot,
    kind: CoordinateType,
}

impl Reader {
    /// Whether it is the same however many items have been taken.
    fn is_fixed(&self, expr: &Expr) -> bool {
        let mut is_fixed = true;
        expr.clone().walk(&mut |inner| is_fixed &= !self.is_state(inner));
        is_fixed
    }

    fn is_state(&self, expr: &Expr) -> bool {
        matches!(expr.node, Node::Local(slot) if slot == self.coordinate)
    }

    fn is_fixed_clause(&self, clause: &Clause) -> bool {
        let mut is_fixed = true;
        clause.clone().for_each_expr(&mut |expr| is_fixed &= self.is_fixed(expr));
        is_fixed
    }

    /// A function of the state and of fixed arguments, with those.
    fn call_on_state<'a>(&self, expr: &'a Expr) -> Option<(Builtin, &'a [Expr])> {
        let Node::Builtin(function, arguments) = &expr.node else { return None };
        let (first, rest) = arguments.split_first()?;
        (self.is_state(first) && rest.iter().all(|it| self.is_fixed(it)))
            .then_some((*function, rest))
    }

    fn rule(&self, rule: &Rule) -> Option<Reading> {
        let take = rule.as_take().filter(|take| self.is_fixed(take.needs))?;
        let mut reading = Reading::default();
        for clause in take.clauses.iter().filter(|clause| !self.is_fixed_clause(clause)) {
            match clause {
                Clause::If(condition) => self.condition(condition, &mut reading)?,
                _ => reading.witnesses.push(self.witnesses(clause)?),
            }
        }
        take.clears.map_or(Some(()), |clears| self.cleared(clears, &mut reading))?;
        Some(reading)
    }

    fn condition(&self, condition: &Expr, reading: &mut Reading) -> Option<()> {
        match &condition.node {
            _ if self.is_fixed(condition) => {}
            Node::And(first, second) => {
                self.condition(first, reading)?;
                self.condition(second, reading)?;
            }
            Node::Compare(item, rest) => match &rest[..] {
                [(Comparison::In, whole)] if self.is_state(whole) && self.is_fixed(item) => {
                    reading.witnesses.push(list([(**item).clone()], item));
                }
                _ => return None,
            },
            _ => return None,
        }
        Some(())
    }

    /// The items that a loop over the state has come to.
    fn witnesses(&self, clause: &Clause) -> Option<Expr> {
        let (source, element) = loop_of(clause)?;
        if self.is_state(source) {
            return Some(list([element], source));
        }
        let is_board = self.kind == CoordinateType::Board;
        match self.call_on_state(source).filter(|_| self.kind != CoordinateType::Set)? {
            (Builtin::Edges | Builtin::Placings, _) if is_board => Some(element),
            (Builtin::Edges, _) => Some(list([element], source)),
            (Builtin::Near, [centre]) => {
                let both = list([centre.clone(), element], source);
                Some(if is_board { both } else { list([both], source) })
            }
            _ => None,
        }
    }

    /// Accepts a list from which items drop out only by being removed themselves.
    fn cleared(&self, cleared: &Expr, reading: &mut Reading) -> Option<()> {
        match &cleared.node {
            _ if self.is_fixed(cleared) || self.is_state(cleared) => Some(()),
            Node::Arith(Arith::Add, first, second) | Node::SetOp(SetOp::Union, first, second)
                if !self.is_state(first) && !self.is_state(second) =>
            {
                self.cleared(first, reading)?;
                self.cleared(second, reading)
            }
            Node::SetOp(SetOp::Except, kept, spared) if self.is_fixed(spared) => {
                self.cleared(kept, reading)
            }
            Node::ListOf(filter) | Node::SetOf(filter) => {
                self.cleared(self.filtered(filter)?, reading)
            }
            _ => match self.call_on_state(cleared)? {
                (Builtin::Edges, _) if self.kind == CoordinateType::Graph => Some(()),
                (Builtin::Near, [centre]) if self.kind != CoordinateType::Set => {
                    reading.centres.push(list([centre.clone()], centre));
                    Some(())
                }
                _ => None,
            },
        }
    }

    /// The source of a comprehension that only judges each element by itself.
    fn filtered<'a>(&self, filter: &'a Comprehension) -> Option<&'a Expr> {
        let (first, rest) = filter.clauses.split_first()?;
        let (source, element) = loop_of(first)?;
        let is_filter = rest.iter().all(|clause| self.is_fixed_clause(clause));
        (is_filter && is_same(&filter.body, &element)).then_some(source)
    }
}

/// What a `for` clause runs over, and its element in terms of its variables.
fn loop_of(clause: &Clause) -> Option<(&Expr, Expr)> {
    let (Clause::For { source, .. } | Clause::Unpack { source, .. }) = clause else { return None };
    let local = |binder: &program::Binder| Expr {
        node: Node::Local(binder.slot),
        span: source.span.clone(),
    };
    Some(match clause {
        Clause::For { variable, .. } => (source, local(variable)),
        _ => (source, list(clause.variables().iter().map(local), source)),
    })
}

fn list(elements: impl IntoIterator<Item = Expr>, place: &Expr) -> Expr {
    let node = Node::List(elements.into_iter().map(program::Item::One).collect());
    Expr { node, span: place.span.clone() }
}

/// Whether two expressions are the same variable, or list of variables.
fn is_same(one: &Expr, other: &Expr) -> bool {
    use program::Item::One;
    match (&one.node, &other.node) {
        (Node::Local(a), Node::Local(b)) => a == b,
        (Node::List(a), Node::List(b)) => {
            a.len() == b.len()
                && a.iter().zip(b).all(|pair| matches!(pair, (One(a), One(b)) if is_same(a, b)))
        }
        _ => false,
    }
}
