//! Tells, without following play, that it reaches more states than could fit, or never ends.
//!
//! Take a rule whose conditions are linear inequalities. If it makes the same stride from both
//! ends of a line of states, it makes it from all between. Strides in different directions span a
//! box, whose corners are all that need be tried.

use crate::base::arrange::Arrange;
use crate::base::error::{Error, Result};
use crate::base::operator::{Arith, Comparison, Relation};
use crate::language::eval::{BREAK, CONTINUE, Evaluator, World};
use crate::language::program::{Builtin, Clause, Expr, GameId, Node, Rule, Target};

/// Well under what a state costs in any search.
pub(crate) const BYTES_PER_SEARCHED_STATE: usize = 16;
/// How many of a rule's first moves are looked at.
const MOVES_TRIED: usize = 8;
const MOST_CORNERS: usize = 64;
const STEPS_ALLOWED: u64 = 1 << 18;
/// A line that rises past this has nothing but overflow to stop it.
const UNBOUNDED: u64 = 1 << 61;

/// Refuses a state from which play surely reaches more states than fit, at `bytes` each.
pub(crate) fn check_reach(world: &World, game: GameId, state: &[i64], bytes: usize) -> Result<()> {
    let (program, budget) = (world.program(), world.budget());
    let Some(rules) = program.rules(game).filter(|_| program.signature(game).is_integers()) else {
        return Ok(());
    };
    let linear = rules.rules.iter().flat_map(with_loops_from_either_end);
    let probe = Probe { world, game, rules: linear.collect() };
    // An error in a rule is left for play to meet.
    let Ok(Some(reach)) = budget.briefly(STEPS_ALLOWED, || Ok(probe.reach(state))) else {
        return budget.check();
    };
    let from = world.describe(game, state);
    if let Some((rule, stride)) = reach.endless {
        let later = [1, 2].map(|times| moved(state, &stride, times));
        let later = later.iter().flatten().map(|state| world.describe(game, state));
        let line = later.fold(from, |line, state| format!("{line} -> {state}"));
        return Err(Error::limit(format!("play can go on for ever: {line} -> ..."))
            .at(&rules.written[rule.written])
            .label("this rule can be played again and again")
            .help("stop it with an `if`, or give a range, as in `game NAME(n in 0..1000)`"));
    }
    let needed = usize::try_from(reach.states).map_or(usize::MAX, |it| it.saturating_mul(bytes));
    budget.lease(needed).map(drop).map_err(|error| {
        error.note(format!("play from {from} reaches at least {} positions", reach.states))
    })
}

/// A linear rule, and the same with each loop over a range cut down to its last case.
fn with_loops_from_either_end(rule: &Rule) -> Vec<Rule> {
    let mut first = rule.clone();
    let mut is_linear = matches!(rule.target, Target::State { .. });
    let mut inspect = |expr: &mut Expr| expr.walk(&mut |expr| is_linear &= hides_no_gap(expr));
    first.clauses.iter_mut().for_each(|clause| clause.for_each_expr(&mut inspect));
    first.target.for_each_expr(&mut inspect);
    if !is_linear {
        return Vec::new();
    }
    let mut last = first.clone();
    for clause in &mut last.clauses {
        if let Clause::For { source: Expr { node: Node::Range(from, to), span }, .. } = clause {
            let node = Node::Builtin(Builtin::Max, vec![(**from).clone(), (**to).clone()]);
            **from = Expr { node, span: span.clone() };
        }
    }
    vec![first, last]
}

fn hides_no_gap(expr: &Expr) -> bool {
    match &expr.node {
        Node::Arith(Arith::Add | Arith::Subtract | Arith::Multiply, ..) => true,
        Node::Arith(Arith::Divide, _, divisor) => divisor.is_constant(),
        Node::Compare(_, links) => links.iter().all(|(comparison, _)| {
            matches!(comparison, Comparison::Order(relation) if *relation != Relation::Unequal)
        }),
        Node::Builtin(function, _) => {
            matches!(function, Builtin::Min | Builtin::Max | Builtin::Amounts)
        }
        Node::Local(_) | Node::Negate(_) | Node::And(..) | Node::Range(..) => true,
        _ => expr.is_constant(),
    }
}

fn moved(state: &[i64], stride: &[i64], times: i64) -> Option<Vec<i64>> {
    state.iter().zip(stride).map(|(x, step)| x.checked_add(step.checked_mul(times)?)).collect()
}

struct Probe<'a> {
    world: &'a World,
    game: GameId,
    rules: Vec<Rule>,
}

struct Reach<'a> {
    /// A lower bound.
    states: u128,
    endless: Option<(&'a Rule, Vec<i64>)>,
}

impl Probe<'_> {
    fn reach(&self, state: &[i64]) -> Reach<'_> {
        let mut strides: Vec<(&Rule, Vec<i64>)> = (self.rules.iter())
            .flat_map(|rule| self.strides(rule, state).into_iter().map(move |it| (rule, it)))
            .collect();
        strides.arrange_by_key(|(_, it)| {
            it.iter().map(|x| u128::from(x.unsigned_abs())).sum::<u128>()
        });
        let (mut corners, mut states) = (vec![state.to_vec()], 1u128);
        for (rule, stride) in &strides {
            let end = moved(state, stride, self.repeats(rule, stride, &corners[..1]));
            let rises =
                |(far, near): (&i64, &i64)| far.unsigned_abs() > UNBOUNDED.max(near.unsigned_abs());
            if end.is_some_and(|end| end.iter().zip(state).any(rises)) {
                return Reach { states, endless: Some((rule, stride.clone())) };
            }
        }
        for (rule, stride) in &strides {
            // A stride along a coordinate that the box does not yet span adds a dimension to it.
            let is_flat = |axis: usize| corners.iter().all(|corner| corner[axis] == state[axis]);
            if corners.len() < MOST_CORNERS
                && (0..state.len()).any(|x| stride[x] != 0 && is_flat(x))
            {
                let times = self.repeats(rule, stride, &corners);
                states = states.saturating_mul(times as u128 + 1);
                let far: Vec<_> = corners.iter().flat_map(|it| moved(it, stride, times)).collect();
                corners.extend(far.into_iter().filter(|_| times > 0));
            }
        }
        Reach { states, endless: None }
    }

    /// How many times in a row a stride can be made, from every corner.
    fn repeats(&self, rule: &Rule, stride: &[i64], corners: &[Vec<i64>]) -> i64 {
        let can_repeat = |times: i64| {
            let mut starts = corners.iter().map(|corner| moved(corner, stride, times - 1));
            starts.all(|from| {
                from.is_some_and(|it| self.strides(rule, &it).iter().any(|s| s == stride))
            })
        };
        let bits = (0..i64::BITS - 1).take_while(|bit| can_repeat(1 << bit)).count();
        (0..bits).rev().fold(0, |times, bit| times | i64::from(can_repeat(times | 1 << bit)) << bit)
    }

    /// What the first few moves of a rule add to a state.
    fn strides(&self, rule: &Rule, from: &[i64]) -> Vec<Vec<i64>> {
        let (mut strides, mut tried) = (Vec::new(), 0);
        if matches!(Evaluator::new(self.world).stray_coordinate(self.game, from), Ok(None)) {
            let rule = std::slice::from_ref(rule);
            _ = self.world.for_each_move_by(rule, self.game, from, &mut |option, _| {
                let to = option.lone().filter(|to| to.game == self.game && to.state != from);
                strides.extend(to.and_then(|to| moved(to.state, from, -1)));
                tried += 1;
                if tried < MOVES_TRIED { CONTINUE } else { BREAK }
            });
        }
        strides
    }
}

#[cfg(test)]
mod tests {
    use crate::{Error, Game, Limits, Remedy, Solver};

    fn refusal(rules: &str, position: &str) -> Option<Error> {
        let limits = Limits::default().with_memory(64 << 20);
        let mut solver = Solver::new(&Game::parse("rules", rules).unwrap(), limits);
        solver.solve(&solver.position(position).unwrap()).err()
    }

    #[test]
    fn endless_play_is_shown_with_no_remedy() {
        for (rules, position, line) in [
            ("move to n + 1", "5", "5 -> 6 -> 7"),
            ("loopy\nmove to n + k for k in 2..3 if n > 1", "5", ""),
            ("misere\ngame g(a, b) { move to (a + 1, b) if b > 0 }", "(0, 1)", "(0, 1) -> (1, 1)"),
            ("move to up(0) if n == 1\ngame up { move to n + 1 }", "1", "up("),
        ] {
            let error = refusal(rules, position).unwrap();
            assert!(error.to_string().contains(&format!("for ever: {line}")), "{error}");
            assert_eq!(error.diagnostics()[0].remedies(), []);
        }
    }

    #[test]
    fn what_cannot_fit_is_refused_with_the_remedies_that_could_work() {
        let taking = "game g(a, b) { move to (a - k, b) for k in 1..a; move to (a, b - 1) }";
        let leaving =
            "game g(a, b) { move to (x, b) for x in 0..<a; move to (a, y) for y in 0..<b }";
        for rules in [taking, leaving, &format!("misere\n{leaving}")] {
            for (position, remedies) in [
                ("(1e9, 2e9)", &[Remedy::Conjecture][..]),
                ("(2e4, 3e4)", &[Remedy::MoreMemory, Remedy::Conjecture]),
            ] {
                let error = refusal(rules, position).unwrap();
                assert!(error.to_string().contains("reaches at least"), "{error}");
                assert_eq!(error.diagnostics()[0].remedies(), remedies, "{rules}");
            }
        }
    }

    #[test]
    fn a_long_line_that_ends_is_followed() {
        for rules in ["move to n + 1 if n < 50000", "move to n + 1 if n != 50000"] {
            assert!(refusal(rules, "0").is_none(), "{rules}");
        }
    }
}
