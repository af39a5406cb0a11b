//! `x / m` takes only about `2 * sqrt(x)` values. If a rule sees no more of `m` than that, and
//! perhaps some parities, a few `m` from each run of equal quotients stand for all of them.
//!
//! The moves that are left out have the same parts as others, in numbers that differ by an even
//! count. So the values of the options are the same under normal play.

use super::{Expr, Lowerer, Node, Operation, Rule, Step, Type, Var};
use crate::base::limits::with_stack;
use crate::base::operator::{Arith, Relation};
use crate::language::eval::Value;
use crate::language::program::Builtin;

/// A loop that ends sooner is cheaper as it is.
const LONG_LOOP: i64 = 1 << 8;

/// How a value changes along a run, in which `m` is positive and `x` is not negative.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    /// It has nothing to do with `m`.
    Never,
    BetweenRuns,
    /// It follows the parity of `m`, and whether that is the last of the run.
    Alternates,
    /// The rest are linear in `m`. This is `m` itself.
    Counter,
    /// `x % m`, which can be 0 only at the end of a run, or else all along it.
    Remainder,
    /// `m - x % m`, which is positive.
    Shortfall,
    Linear,
}

/// Finds out what the steps inside a loop see of its counter.
struct Watcher<'a> {
    /// The variables bound from the loop on.
    inner: foldhash::HashMap<Var, Change>,
    dividend: Option<&'a Expr>,
    alternates: bool,
}

impl Lowerer<'_> {
    /// Shortens each loop of the rule that allows it.
    pub fn skip_equal_quotients(&mut self, rule: &mut Rule) {
        for at in 0..rule.steps.len() {
            let Step::For(counter, first, last) = &rule.steps[at] else { continue };
            let inner = [(*counter, Change::Counter)].into_iter().collect();
            let mut watcher = Watcher { inner, dividend: None, alternates: false };
            if last.as_int().is_none_or(|last| last > LONG_LOOP)
                && watcher.steps(&rule.steps[at + 1..]).is_some()
                && let Some(dividend) = watcher.dividend
            {
                rule.steps[at] =
                    self.samples(*counter, [first, last, dividend], watcher.alternates);
            }
        }
    }

    fn samples(&mut self, counter: Var, given: [&Expr; 3], alternates: bool) -> Step {
        let (span, mut steps) = (&given[0].span, Vec::new());
        let [first, last, x] = given.map(|it| self.named("end", it.clone(), &mut steps));
        let quotient = self.variable("quotient", Type::Int);
        let (q, int) = (self.mention(quotient, span), |it| Expr::constant(Value::Int(it), span));
        let call = |it, all: &[&Expr]| self.apply(it, all.iter().copied().cloned().collect(), span);
        let [min, max, isqrt] =
            [Builtin::Min, Builtin::Max, Builtin::Isqrt].map(Operation::Builtin);
        let [add, divide] = [Arith::Add, Arith::Divide].map(Operation::Arith);
        let next = |it: &Expr| call(add, &[it, &int(1)]);

        // Runs are short up to the root, so there each `m` has its turn. All do if `x` is negative.
        let natural = call(max, &[&x, &int(0)]);
        let root = call(isqrt, &[&natural]);
        let short = call(min, &[&last, &call(add, &[&root, &call(divide, &[&root, &int(2)])])]);
        let short = call(Operation::Choice, &[&self.is_natural(&x), &short, &last]);
        let first_long = call(max, &[&call(max, &[&first, &next(&short)]), &int(1)]);
        let start = call(max, &[&first_long, &next(&call(divide, &[&natural, &next(&q)]))]);
        let end = call(min, &[&last, &call(divide, &[&natural, &call(max, &[&q, &int(1)])])]);
        let end =
            call(Operation::Choice, &[&self.compare(&q, Relation::Equal, &int(0)), &last, &end]);
        let end = call(max, &[&end, &int(0)]);
        let mut picks = vec![start.clone()];
        if alternates {
            picks.extend([call(min, &[&next(&start), &end]), end.clone()]);
        }
        let picks = picks.iter().map(|it| vec![Step::Let(counter, call(max, &[it, &int(1)]))]);
        let by_runs = vec![
            Step::For(quotient, int(0), call(divide, &[&natural, &first_long])),
            Step::If(self.compare(&start, Relation::AtMost, &end)),
            Step::Branch(picks.collect()),
        ];
        steps.push(Step::Branch(vec![vec![Step::For(counter, first, short)], by_runs]));
        Step::Branch(vec![steps])
    }
}

impl<'a> Watcher<'a> {
    fn steps(&mut self, steps: &'a [Step]) -> Option<()> {
        steps.iter().try_for_each(|step| match step {
            Step::Let(variable, value) => {
                self.change(value).and_then(|it| self.bind(*variable, it))
            }
            Step::If(test) | Step::Require(test) => self.slow([test]).map(drop),
            Step::For(variable, a, b) => self.slow([a, b]).and_then(|it| self.bind(*variable, it)),
            Step::Branch(all) => all.iter().try_for_each(|one| with_stack(|| self.steps(one))),
            Step::Offer(parts) => self.steps(parts),
            Step::Part(part) => {
                self.alternates |= self.change(&part.copies)? >= Change::Alternates;
                let fields = part.fields.iter();
                self.slow(fields.flat_map(|it| [&it.value, &it.lowest, &it.highest])).map(drop)
            }
            Step::Each { .. } | Step::Partition { .. } => None,
        })
    }

    /// The arms of a branch may bind one variable, and must then agree on how it changes.
    fn bind(&mut self, variable: Var, change: Change) -> Option<()> {
        self.inner.insert(variable, change).is_none_or(|other| other == change).then_some(())
    }

    /// The most that any of these changes, unless one is linear.
    fn slow(&mut self, all: impl IntoIterator<Item = &'a Expr>) -> Option<Change> {
        let most =
            all.into_iter().try_fold(Change::Never, |it, one| Some(it.max(self.change(one)?)))?;
        self.alternates |= most == Change::Alternates;
        (most <= Change::Alternates).then_some(most)
    }

    fn change(&mut self, expr: &'a Expr) -> Option<Change> {
        use Arith::{Add, BitAnd, Divide, Remainder, Subtract};
        let of = |variable: &Var| self.inner.get(variable).copied().unwrap_or(Change::Never);
        let (operation, operands) = match &expr.node {
            Node::Variable(variable) => return Some(of(variable)),
            Node::Given(steps, body) => return self.steps(steps).and_then(|()| self.change(body)),
            Node::Apply(operation, operands) => (*operation, operands),
            _ => {
                return expr
                    .free_variables()
                    .iter()
                    .map(of)
                    .all(|it| it == Change::Never)
                    .then_some(Change::Never);
            }
        };
        let changes: Vec<Change> =
            operands.iter().map(|one| with_stack(|| self.change(one))).collect::<Option<_>>()?;
        let most = changes.iter().copied().max().unwrap_or(Change::Never);
        let right = operands.get(1).and_then(Expr::as_int);
        Some(match (operation, &changes[..], right) {
            _ if most <= Change::Alternates => most,
            (Operation::Arith(it @ (Divide | Remainder)), [Change::Never, Change::Counter], _) => {
                let (x, known) = (&operands[0], *self.dividend.get_or_insert(&operands[0]));
                let is_outer = x.free_variables().iter().all(|it| !self.inner.contains_key(it));
                (is_outer && are_same(x, known)).then_some(())?;
                if it == Divide { Change::BetweenRuns } else { Change::Remainder }
            }
            (Operation::Arith(Subtract), [Change::Counter, Change::Remainder], _) => {
                Change::Shortfall
            }
            (Operation::Arith(Add | Subtract), [a, b], _) if *a.min(b) > Change::Alternates => {
                Change::Linear
            }
            (Operation::Arith(Add | Subtract), _, Some(-1..=1)) => Change::Linear,
            (Operation::Arith(Remainder), _, Some(2)) | (Operation::Arith(BitAnd), _, Some(1)) => {
                Change::Alternates
            }
            (Operation::Compare(_), _, Some(0)) if most != Change::Linear => Change::Alternates,
            _ => return None,
        })
    }
}

/// Whether two integer expressions are plainly equal.
fn are_same(a: &Expr, b: &Expr) -> bool {
    match (&a.node, &b.node) {
        (Node::Variable(a), Node::Variable(b)) => a == b,
        (Node::Apply(f, xs), Node::Apply(g, ys)) => {
            (f, xs.len()) == (g, ys.len())
                && xs.iter().zip(ys).all(|(x, y)| with_stack(|| are_same(x, y)))
        }
        _ => a.as_int().is_some() && a.as_int() == b.as_int(),
    }
}
