//! What the states that a `judge` block asks about have in common.

use crate::base::operator::Arith;
use crate::formula::{Pin, Pins};
use crate::language::eval::{Value, World};
use crate::language::program::{
    Expr, GameId, Node, Query, Slot, StateExpr, Statement, Symbol, Target,
};

/// The pins that hold in every question about a game, as far as the text shows.
pub(super) fn pins(world: &World, game: GameId) -> Pins {
    let mut questions = Questions { world, game, shared: None };
    if let Some(judge) = &world.program().judge {
        questions.statements(&judge.body);
    }
    let mut pins = questions.shared.unwrap_or_default();
    let coordinates = world.program().signature(game).coordinates().len();
    pins.truncate(coordinates.saturating_sub(1));
    Pins(pins)
}

struct Questions<'a> {
    world: &'a World,
    game: GameId,
    /// `None` until there has been a question.
    shared: Option<Vec<Pin>>,
}

impl Questions<'_> {
    fn statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            match statement {
                Statement::Read(_) => {}
                Statement::Let { value, .. } | Statement::Break(value) | Statement::Stop(value) => {
                    self.expression(value)
                }
                Statement::Print { values, .. } => values.iter().for_each(|it| self.expression(it)),
                Statement::For { source, body, .. } => {
                    self.expression(source);
                    self.statements(body);
                }
                Statement::UntilEof { body, .. } => self.statements(body),
                Statement::If { arms, otherwise } => {
                    for (condition, body) in arms {
                        self.expression(condition);
                        self.statements(body);
                    }
                    self.statements(otherwise);
                }
            }
        }
    }

    fn expression(&mut self, expr: &Expr) {
        if let Node::Query(query, target, _) = &expr.node {
            // Any other question is about the options too.
            self.target(target, matches!(query, Query::Sg | Query::Wins | Query::Loses));
        }
        expr.clone().for_each_child(&mut |child| self.expression(child));
    }

    fn target(&mut self, target: &Target, may_pin: bool) {
        match target {
            Target::State { game, state, .. } if *game == self.game => {
                let pins = match state {
                    StateExpr::Fields(fields) if may_pin => self.pins_of(fields),
                    _ => Vec::new(),
                };
                self.shared.get_or_insert_with(|| pins.clone()).retain(|pin| pins.contains(pin));
            }
            Target::State { .. } => {}
            Target::Sum(parts) => parts.iter().for_each(|part| self.target(part, may_pin)),
            Target::Copies { of, .. } | Target::Each { of, .. } => self.target(of, may_pin),
            Target::Choice { then, otherwise, .. } => {
                self.target(then, may_pin);
                self.target(otherwise, may_pin);
            }
        }
    }

    fn pins_of(&self, fields: &[Expr]) -> Vec<Pin> {
        let kinds = self.world.program().signature(self.game).coordinates().iter();
        let integers = fields.iter().zip(kinds).filter(|(_, (_, kind))| kind.is_integer());
        let sums: Vec<_> = integers.map(|(field, _)| self.variable_and_offset(field)).collect();
        let pin = |(at, sum): (usize, &Option<(Option<Slot>, i64)>)| match (*sum)? {
            (None, offset) => Some(Pin { at, beside: None, offset }),
            (variable, offset) => {
                let beside = sums[..at].iter().position(|it| it.is_some_and(|it| it.0 == variable));
                Some(Pin { at, beside, offset: offset.checked_sub(sums[beside?]?.1)? })
            }
        };
        sums.iter().enumerate().filter_map(pin).collect()
    }

    /// If it is a constant, or a variable plus a constant.
    fn variable_and_offset(&self, expr: &Expr) -> Option<(Option<Slot>, i64)> {
        match &expr.node {
            Node::Int(number) => Some((None, *number)),
            Node::Local(slot) => Some((Some(*slot), 0)),
            Node::Global(id) => {
                let program = self.world.program();
                let unsettled = program.affected_by_any(program.symbols.params().map(|it| it.0));
                let is_settled = !unsettled.contains(&Symbol::Global(*id));
                let Ok(&Value::Int(number)) = is_settled.then(|| self.world.global(*id))? else {
                    return None;
                };
                Some((None, number))
            }
            Node::Arith(arith @ (Arith::Add | Arith::Subtract), a, b) => {
                let (variable, offset) = self.variable_and_offset(a)?;
                let (_, more) = self.variable_and_offset(b).filter(|it| it.0.is_none())?;
                let more = if *arith == Arith::Add { more } else { more.checked_neg()? };
                Some((variable, offset.checked_add(more)?))
            }
            _ => None,
        }
    }
}
