//! Whole rules, and the positions that they lead to.

use super::loops::{Repeats, branch};
use super::{Expr, Field, Lowerer, Operation, Part, Rule, Step, Type};
use crate::base::limits::with_stack;
use crate::base::operator::{Arith, Relation};
use crate::base::text::Span;
use crate::language::eval::Value;
use crate::language::program::{self, Bounds, GameId, StateExpr, Stray, Target};

impl Lowerer<'_> {
    /// The coordinates are the next variables.
    pub fn rule(&mut self, game: GameId, rule: &program::Rule) -> Rule {
        let program = self.world.program();
        let span = &program.rules(game).expect("the game has this rule").written[rule.written];
        let coordinate = |(name, kind): &(std::sync::Arc<str>, program::CoordinateType)| {
            let value_type = match kind.as_list() {
                Some(_) => Type::Int.list(),
                None => kind.value_type().into(),
            };
            let variable = self.variable(name, value_type);
            self.mention(variable, span)
        };
        let coordinates: Vec<Expr> =
            program.signature(game).coordinates().iter().map(coordinate).collect();
        self.frame = coordinates.iter().cloned().map(Some).collect();
        let (mut steps, variables) = (Vec::new(), coordinates.iter().flat_map(Expr::as_variable));
        variables.for_each(|variable| self.may_be(variable, i64::MIN));
        let state = self.fields(game, coordinates, &mut steps);
        for field in &state {
            let variable = field.value.as_variable().expect("a coordinate is a variable");
            self.variables[variable.0].least = self.least(&field.lowest);
        }
        for at in 0..rule.clauses.len() {
            self.clause(&rule.clauses, at, Repeats::Harmless, &mut steps);
            // What is switched off may need constants that take long to compute.
            if matches!(steps.last(), Some(Step::If(test)) if test.as_truth() == Some(false)) {
                return Rule { game, state, steps };
            }
        }
        self.offer(&rule.target, rule.stray, span, &mut steps);
        Rule { game, state, steps }
    }

    fn offer(&mut self, target: &Target, stray: Stray, span: &Span, steps: &mut Vec<Step>) {
        if let Target::Choice { condition, then, otherwise } = target {
            return self.choose(condition, [then, otherwise], steps, &mut |this, arm, steps| {
                this.offer(arm, stray, span, steps)
            });
        }
        let mut parts = Vec::new();
        self.parts(target, &Expr::constant(Value::Int(1), span), stray, &mut parts);
        let is_preparation = |step: &&Step| matches!(step, Step::Let(..) | Step::Require(_));
        let prepared = parts.iter().take_while(is_preparation).count();
        steps.extend(parts.drain(..prepared));
        steps.push(Step::Offer(parts));
    }

    /// A position that is asked about, so all of it must be in range.
    pub(super) fn position(&mut self, target: &Target, span: &Span) -> Vec<Step> {
        let mut steps = Vec::new();
        self.parts(target, &Expr::constant(Value::Int(1), span), Stray::Refused, &mut steps);
        steps
    }

    fn choose(
        &mut self,
        test: &program::Expr,
        arms: [&Target; 2],
        steps: &mut Vec<Step>,
        lower: &mut dyn FnMut(&mut Self, &Target, &mut Vec<Step>),
    ) {
        let test = self.expr(test);
        if let Some(holds) = test.as_truth() {
            return with_stack(|| lower(self, arms[usize::from(!holds)], steps));
        }
        let mut both = self.alternatives(test, steps);
        both.iter_mut().zip(arms).for_each(|(steps, arm)| with_stack(|| lower(self, arm, steps)));
        steps.push(Step::Branch(both.into()));
    }

    /// `copies` is an atom.
    fn parts(&mut self, target: &Target, copies: &Expr, stray: Stray, steps: &mut Vec<Step>) {
        let among_others = stray.among_others();
        with_stack(|| match target {
            Target::State { game, state, .. } => {
                let values = match state {
                    StateExpr::Fields(fields) => fields.iter().map(|one| self.expr(one)).collect(),
                    StateExpr::Packed(list) => {
                        let count = self.world.program().signature(*game).coordinates().len();
                        let list = self.expr(list);
                        let list = self.named("state", list, steps);
                        self.items(&list, count, steps)
                    }
                };
                let (fields, copies) = (self.fields(*game, values, steps), copies.clone());
                let may_stray = stray != Stray::Refused;
                steps.push(Step::Part(Box::new(Part { game: *game, fields, copies, may_stray })));
            }
            Target::Sum(targets) => {
                let mut all = vec![Vec::new(); targets.len()];
                for (target, steps) in targets.iter().zip(&mut all) {
                    self.parts(target, copies, among_others, steps);
                }
                let is_plain = |step: &Step| matches!(step, Step::Let(..) | Step::Part(_));
                let is_plain = all.iter().flatten().all(is_plain);
                steps.extend(if is_plain { all.concat() } else { branch(all) });
            }
            Target::Copies { count, of } => {
                let (count, zero) = (self.expr(count), Expr::constant(Value::Int(0), &count.span));
                let mut count = self.named("copies", count, steps);
                steps.extend(Step::requiring(self.is_natural(&count)));
                steps.extend(Step::guarding(self.compare(&count, Relation::Greater, &zero)));
                if copies.as_int() != Some(1) {
                    let both = vec![copies.clone(), count];
                    let product = self.apply(Operation::Arith(Arith::Multiply), both, &zero.span);
                    count = self.named("copies", product, steps);
                }
                self.parts(of, &count, among_others, steps);
            }
            Target::Each { clauses, of } => {
                (0..clauses.len()).for_each(|at| self.clause(clauses, at, Repeats::Matter, steps));
                self.parts(of, copies, among_others, steps);
            }
            Target::Choice { condition, then, otherwise } => {
                self.choose(condition, [then, otherwise], steps, &mut |this, arm, steps| {
                    this.parts(arm, copies, stray, steps)
                })
            }
        })
    }

    /// Gives the coordinates of a state their bounds. A vertex has none.
    fn fields(&mut self, game: GameId, mut values: Vec<Expr>, steps: &mut Vec<Step>) -> Vec<Field> {
        let program = self.world.program();
        let all_bounds = program.rules(game).map_or(&[][..], |rules| &rules.bounds);
        let mut frame = Vec::new();
        if !all_bounds.iter().all(Bounds::is_constant) {
            let names = program.signature(game).coordinates().iter().map(|(name, _)| name);
            values = names.zip(values).map(|(name, one)| self.named(name, one, steps)).collect();
            frame.extend(values.iter().cloned().map(Some));
        }
        let outer = std::mem::replace(&mut self.frame, frame);
        let field = |(index, value): (usize, Expr)| {
            let mut end = |end: Option<&program::Expr>, open| {
                end.map_or(Expr::constant(Value::Int(open), &value.span), |end| self.expr(end))
            };
            let bounds = all_bounds.get(index);
            let lowest = end(bounds.map(|bounds| &bounds.lowest), i64::MIN);
            let highest = end(bounds.and_then(|bounds| bounds.highest.as_ref()), i64::MAX);
            Field { value, lowest, highest }
        };
        let fields = values.into_iter().enumerate().map(field).collect();
        self.frame = outer;
        fields
    }
}
