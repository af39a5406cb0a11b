//! Looks for a winning move among the first and last of very many. Most easy wins are there: take a
//! little, or take nearly all.

use super::Conjecturing;
use super::moves::Goal;
use super::probing::choice;
use crate::base::error::Result;
use crate::base::operator::Comparison;
use crate::exact::moves::Choice;
use crate::language::eval::{BREAK, CONTINUE, Flow, World};
use crate::language::program::{Builtin, Clause, Expr, GameId, Node, Rule};
use crate::language::sum::{Part, Sum};

/// How many moves are looked at, from one end of one rule.
const MOVES: usize = 1 << 12;
const STEPS: u64 = 1 << 21;

impl Conjecturing {
    pub(super) fn choice_near_an_end(
        &mut self,
        world: &World,
        part: Part,
        goal: Goal,
        main: GameId,
    ) -> Result<Option<Choice>> {
        let rules = world.program().rules(part.game).into_iter().flat_map(|rules| &rules.rules);
        for rule in rules {
            let lazy = one_amount_at_a_time(rule);
            // Each try has steps of its own, as one move can be too large to write down.
            let tries = lazy.iter().chain([rule]).flat_map(|it| [(it, false), (it, true)]);
            for (rule, from_last) in tries {
                let (mut seen, mut found) = (0, None);
                let mut look = |option: &Sum| {
                    seen += 1;
                    if self.meets(world, option, goal)? == Some(true) {
                        found = Some(choice(world, option, rule.line, main));
                    }
                    Ok(found.is_some() || seen >= MOVES)
                };
                world.budget().briefly(STEPS, || visit(world, rule, part, from_last, &mut look))?;
                if found.is_some() {
                    return Ok(found);
                }
            }
        }
        Ok(None)
    }
}

/// Shows `look` the moves of a rule until it has had enough, with the outermost loop run forwards
/// or backwards.
fn visit(
    world: &World,
    rule: &Rule,
    part: Part,
    from_last: bool,
    look: &mut dyn FnMut(&Sum) -> Result<bool>,
) -> Result<()> {
    let flow = |is_done: bool| -> Result<Flow> { if is_done { BREAK } else { CONTINUE } };
    if !from_last {
        let rules = std::slice::from_ref(rule);
        return world.for_each_move_by(rules, part.game, part.state, &mut |it, _| flow(look(it)?));
    }
    let is_loop = |clause: &Clause| matches!(clause, Clause::For { .. });
    let Some(outermost) = rule.clauses.iter().position(is_loop) else { return Ok(()) };
    world.for_each_loop((rule, outermost), part.game, part.state, &mut |along| {
        let mut is_done = false;
        for step in (0..along.len()).rev().take(MOVES) {
            along.for_each_move_at(step, &mut |option, _| {
                is_done = look(option)?;
                flow(is_done)
            })?;
            if is_done {
                break;
            }
        }
        flow(is_done)
    })
}

/// A rule that takes from a set, as `for k in 1..n if k in SET`, which does not list the set first.
fn one_amount_at_a_time(rule: &Rule) -> Option<Rule> {
    let (at, variable, set, heap) =
        rule.clauses.iter().enumerate().find_map(|(at, clause)| match clause {
            Clause::For {
                variable,
                source: Expr { node: Node::Builtin(Builtin::Amounts, of), .. },
            } => Some((at, variable.clone(), &of[0], &of[1])),
            _ => None,
        })?;
    // A set that is worked out in place may use the slot that the amount now fills.
    if !set.is_constant() {
        return None;
    }
    let expr = |node| Expr { node, span: set.span.clone() };
    let amount = expr(Node::Local(variable.slot));
    let is_allowed = expr(Node::Compare(amount.into(), vec![(Comparison::In, set.clone())]));
    let source = expr(Node::Range(expr(Node::Int(1)).into(), heap.clone().into()));
    let mut clauses = rule.clauses.clone();
    clauses.splice(at..=at, [Clause::For { variable, source }, Clause::If(is_allowed)]);
    Some(Rule { clauses, target: rule.target.clone(), ..*rule })
}
