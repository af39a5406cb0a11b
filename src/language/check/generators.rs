//! Lowers `take-any`, `split-into-two` and the rest to general moves, so that no engine needs to
//! know how a rule was spelt.

use super::memory::LITERAL_BYTES;
use super::octal::{self, Code, Stretch};
use super::scope::Scope;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Error, Result};
use crate::base::operator::Arith::{self, Divide, Remainder, Subtract};
use crate::base::operator::{Comparison, Relation, SetOp};
use crate::base::text::Span;
use crate::language::program::{
    Builtin, Clause, Expr, GameId, Item, Node, StateExpr, Target, Type,
};
use crate::language::syntax::ast::{self, Amounts, Head, Sizes};

/// `move to TARGET CLAUSES`.
type Move = (Vec<Clause>, Target);

impl Scope<'_> {
    pub(super) fn generator(
        &mut self,
        head: &Head,
        span: &Span,
        game: GameId,
    ) -> Result<Vec<Move>> {
        let signature = &self.symbols.games[game.index()];
        if !signature.is_heap() {
            return Err(Error::invalid("this rule needs a game with one integer coordinate")
                .at(span)
                .note(format!("it stands in `{}`", signature.heading()))
                .help(match signature.coordinates().iter().any(|(_, kind)| kind.has_items()) {
                    true => {
                        "remove items with `take ITEMS`, or say where a move leads with `move to`"
                    }
                    false => "say where a move leads with `move to`",
                }));
        }
        let mut writer = Writer { scope: self, span, game, clauses: Vec::new(), moves: Vec::new() };
        match head {
            Head::Take { amounts, then } => writer.take_then(amounts, then.as_ref())?,
            Head::Split(split) => writer.split(&writer.heap(), split)?,
            Head::Octal { code, span } => {
                // Each bit of a digit becomes a literal, which is copied once.
                writer.scope.charge(code.len() * 2 * octal::BITS_PER_LETTER * LITERAL_BYTES)?;
                writer.code(&Code::parse(code).map_err(|error| error.at(span))?)
            }
            Head::MoveTo(_) | Head::TakeItems { .. } => unreachable!("these are not for heaps"),
        }
        Ok(writer.moves)
    }

    /// Looks for a 0 or a negative number written in a set of amounts, and for the globals that
    /// could bring one in.
    fn inspect_amounts(&mut self, set: &Expr) -> Result<()> {
        match &set.node {
            Node::Int(0) => self.findings.warn(zero_amount(&set.span)),
            Node::Int(amount @ ..0) => return Err(negative_amount(*amount, &set.span)),
            Node::Global(id) => self.findings.amount_sources.push((*id, set.span.clone())),
            Node::Range(first, _) | Node::From(first) => self.inspect_amounts(first)?,
            Node::SetOp(SetOp::Union, left, right) => {
                self.inspect_amounts(left)?;
                self.inspect_amounts(right)?;
            }
            Node::Set(items) | Node::List(items) => {
                items.iter().try_for_each(|(Item::One(item) | Item::Spread(item))| {
                    self.inspect_amounts(item)
                })?;
            }
            _ => {}
        }
        Ok(())
    }
}

pub(crate) fn zero_amount(place: &Span) -> Diagnostic {
    Diagnostic::warning(
        "the amount 0 is ignored",
        place,
        "taking nothing is not a move; for a pass, write `move to n` and declare the game `loopy`",
    )
}

pub(crate) fn negative_amount(amount: i64, place: &Span) -> Error {
    Error::invalid(format!("an amount cannot be negative, and here is {amount}"))
        .at(place)
        .help("to add to a heap, write `move to n + k`")
}

/// Writes general moves on the user's behalf.
struct Writer<'a, 'b> {
    scope: &'a mut Scope<'b>,
    span: &'a Span,
    game: GameId,
    /// The clauses that the next move will have.
    clauses: Vec<Clause>,
    moves: Vec<Move>,
}

impl Writer<'_, '_> {
    fn take_then(&mut self, amounts: &Amounts, then: Option<&ast::Then>) -> Result<()> {
        let amounts = match amounts {
            Amounts::Any => self.range(self.int(1), self.heap()),
            Amounts::From(set) => {
                let (set, bytes) = self.scope.measured(|scope| scope.typed(set, Type::List))?;
                // Each move gets a copy.
                self.scope.charge(if then.is_some() { 2 * bytes } else { bytes })?;
                self.scope.inspect_amounts(&set)?;
                self.up_to_heap(set)
            }
        };
        let amount = self.each("amount", amounts);
        let rest = self.arith(Subtract, self.heap(), amount);
        if then.is_none_or(|then| then.optional) {
            self.offer(self.state(rest.clone()));
        }
        then.map_or(Ok(()), |then| self.split(&rest, &then.split))
    }

    fn split(&mut self, total: &Expr, split: &ast::Split) -> Result<()> {
        let counts = match (&split.counts, split.sizes) {
            (None, Sizes::Any | Sizes::Unequal) => {
                self.two_parts(total, split.sizes == Sizes::Unequal);
                return Ok(());
            }
            (None, Sizes::Smaller) => {
                self.two_smaller(total);
                return Ok(());
            }
            (None, Sizes::Equal) => self.int(2),
            (Some(_), Sizes::Smaller) => {
                return Err(Error::invalid("`smaller` goes only with `split-into-two`")
                    .at(&split.span)
                    .help(
                        "write `move to a and b and c for a in 0..<n for b in 0..a for c in 0..b`",
                    ));
            }
            (Some(counts), _) => {
                let (counts, bytes) = self.scope.measured(|scope| scope.value(counts))?;
                self.scope.charge(bytes)?;
                let wanted = if counts.value_type == Type::Int { Type::Int } else { Type::List };
                counts.expecting(wanted)?
            }
        };
        let span = counts.span.clone();
        let counts =
            Expr { node: Node::Builtin(Builtin::PartCounts, vec![counts, total.clone()]), span };
        let count = self.each("parts", counts);
        match split.sizes {
            Sizes::Equal => self.equal_parts(total, count),
            sizes => self.many_parts(total, count, sizes == Sizes::Unequal),
        }
        Ok(())
    }

    fn two_parts(&mut self, total: &Expr, unequal: bool) {
        let both =
            if unequal { self.arith(Subtract, total.clone(), self.int(1)) } else { total.clone() };
        let smaller =
            self.each("part", self.range(self.int(1), self.arith(Divide, both, self.int(2))));
        let larger = self.arith(Subtract, total.clone(), smaller.clone());
        self.offer(Target::Sum(vec![self.state(smaller), self.state(larger)]));
    }

    fn two_smaller(&mut self, total: &Expr) {
        let below = self.arith(Subtract, total.clone(), self.int(1));
        let larger = self.each("larger", self.range(self.int(0), below));
        let smaller = self.each("smaller", self.range(self.int(0), larger.clone()));
        self.offer(Target::Sum(vec![self.state(smaller), self.state(larger)]));
    }

    fn equal_parts(&mut self, total: &Expr, count: Expr) {
        self.require(
            self.arith(Remainder, total.clone(), count.clone()),
            Relation::Equal,
            self.int(0),
        );
        let part = self.state(self.arith(Divide, total.clone(), count.clone()));
        self.offer(Target::Copies { count, of: Box::new(part) });
    }

    fn many_parts(&mut self, total: &Expr, parts: Expr, unequal: bool) {
        let heaps = self.partition(total, parts, unequal);
        self.offer_each(heaps);
    }

    /// Loops over the ways to split `total`, and gives the list of the parts.
    fn partition(&mut self, total: &Expr, parts: Expr, unequal: bool) -> Expr {
        let variable = self.scope.bind_hidden("heaps", Type::List);
        let heaps = self.node(Node::Local(variable.slot));
        self.clauses.push(Clause::Partition { variable, total: total.clone(), parts, unequal });
        heaps
    }

    fn offer_each(&mut self, heaps: Expr) {
        let target = self.scope.each_of(heaps, self.game);
        self.offer(target);
    }

    /// One move for each thing that may be left, for all the amounts whose digits allow it.
    fn code(&mut self, code: &Code) {
        for stretch in &code.stretches {
            for (&remainder, places) in &stretch.places {
                let outer = self.scope.variables.len();
                self.clauses.clear();
                let amount = self.amounts_at(stretch, places);
                self.leave(self.arith(Subtract, self.heap(), amount), remainder);
                self.scope.variables.truncate(outer);
            }
        }
    }

    /// Loops over the amounts that some places of a stretch stand for.
    fn amounts_at(&mut self, stretch: &Stretch, places: &[i64]) -> Expr {
        let listed =
            self.node(Node::Set(places.iter().map(|&place| Item::One(self.int(place))).collect()));
        if !stretch.repeats {
            let amounts = self.node(Node::Builtin(Builtin::Upto, vec![listed, self.heap()]));
            return self.each("amount", amounts);
        }
        let amount = self.each("amount", self.range(self.int(stretch.first_place), self.heap()));
        if places.len() < stretch.len {
            let offset = self.arith(Subtract, amount.clone(), self.int(stretch.first_place));
            let in_cycle = self.arith(Remainder, offset, self.int(stretch.len as i64));
            let place = self.arith(Arith::Add, in_cycle, self.int(stretch.first_place));
            self.clauses.push(Clause::If(
                self.node(Node::Compare(Box::new(place), vec![(Comparison::In, listed)])),
            ));
        }
        amount
    }

    /// Leaves `rest` as non-empty heaps.
    fn leave(&mut self, rest: Expr, octal::Remainder { heaps, or_more, sizes }: octal::Remainder) {
        use octal::Sizes::{Any, Equal, NotAllEqual, Unequal};
        let mut count = self.int(heaps.into());
        if or_more || sizes == Equal {
            let counts = if or_more { self.node(Node::From(Box::new(count))) } else { count };
            let counts = Node::Builtin(Builtin::PartCounts, vec![counts, rest.clone()]);
            count = self.each("parts", self.node(counts));
        }
        match (heaps, sizes) {
            (0 | 1, _) => {
                let relation = if heaps == 0 { Relation::Equal } else { Relation::Greater };
                self.require(rest.clone(), relation, self.int(0));
                self.offer(self.state(rest));
            }
            (2, Any | Unequal) if !or_more => self.two_parts(&rest, sizes == Unequal),
            (_, Any | Unequal) => self.many_parts(&rest, count, sizes == Unequal),
            (_, Equal) => self.equal_parts(&rest, count),
            (_, NotAllEqual) => {
                let parts = self.partition(&rest, count.clone(), false);
                // They ascend, so they are all equal just when the first is their mean.
                let least = self.node(Node::Index(Box::new(parts.clone()), Box::new(self.int(0))));
                self.require(self.arith(Arith::Multiply, least, count), Relation::Less, rest);
                self.offer_each(parts);
            }
        }
    }

    fn offer(&mut self, target: Target) {
        self.moves.push((self.clauses.clone(), target));
    }

    /// Adds `for ROLE in SOURCE`, and gives the variable.
    fn each(&mut self, role: &str, source: Expr) -> Expr {
        let variable = self.scope.bind_hidden(role, Type::Int);
        let value = self.node(Node::Local(variable.slot));
        self.clauses.push(Clause::For { variable, source });
        value
    }

    fn require(&mut self, left: Expr, relation: Relation, right: Expr) {
        let condition = Node::Compare(Box::new(left), vec![(Comparison::Order(relation), right)]);
        self.clauses.push(Clause::If(self.node(condition)));
    }

    fn up_to_heap(&self, set: Expr) -> Expr {
        let span = set.span.clone();
        Expr { node: Node::Builtin(Builtin::Amounts, vec![set, self.heap()]), span }
    }

    fn state(&self, heap: Expr) -> Target {
        Target::State {
            game: self.game,
            state: StateExpr::Fields(vec![heap]),
            span: self.span.clone(),
        }
    }

    fn heap(&self) -> Expr {
        self.node(Node::Local(0))
    }

    fn int(&self, value: i64) -> Expr {
        self.node(Node::Int(value))
    }

    fn range(&self, first: Expr, last: Expr) -> Expr {
        self.node(Node::Range(Box::new(first), Box::new(last)))
    }

    fn arith(&self, operator: Arith, left: Expr, right: Expr) -> Expr {
        self.node(Node::Arith(operator, Box::new(left), Box::new(right)))
    }

    fn node(&self, node: Node) -> Expr {
        Expr { node, span: self.span.clone() }
    }
}
