//! Reads a rule as linear conditions on its coordinates and loop variables, by running it with
//! those left unknown. Whatever this accepts can raise no error, except for a part out of range.

use smallvec::SmallVec;

use super::Amounts;
use super::affine::{Affine, MAX_VARIABLES, Term};
use crate::base::error::Result;
use crate::base::limits::with_stack;
use crate::base::operator::Relation;
use crate::language::eval::{Value, World};
use crate::language::program::Builtin;
use crate::lower::{Expr, Field, Interpreter, Node, Operation, Rule, Step, Type, Var};

/// The most cases that a rule is unrolled into.
const MOST_CASES: usize = 1 << 17;
/// Each choice that is open takes machine stack.
const MOST_OPEN_CHOICES: usize = 200;

/// Some of a rule's moves: one for each integer value of the loop variables that meets the
/// conditions. The cases of a rule may overlap, and may be empty.
#[derive(Clone, Debug, Default)]
pub(crate) struct LinearCase {
    /// How many there are, with the coordinates.
    pub variables: usize,
    /// Each is at least 0. They do not include the bounds of the coordinates.
    pub constraints: Vec<Affine>,
    pub memberships: Vec<(Affine, Members)>,
    /// The coordinates of each component that the move leaves. All are of the rule's own game.
    pub components: Vec<SmallVec<[Affine; 1]>>,
    /// If present there are no components: the move leaves any such partition.
    pub partition: Option<Partition>,
    /// Whether a component out of range is an error, where otherwise it is no move.
    pub refuses_strays: bool,
}

impl LinearCase {
    /// All its conditions as constraints, if each membership is in one finite range.
    pub fn as_constraints(&self) -> Option<Vec<Affine>> {
        let mut constraints = self.constraints.clone();
        for (member, set) in &self.memberships {
            let Members::Set(Amounts::Runs(runs)) = set else { return None };
            let [run] = runs.runs() else { return None };
            let [first, last] = [run.start(), run.end()].map(|&end| Affine::from(end));
            constraints.extend([*member - first, last - *member]);
        }
        Some(constraints)
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Members {
    Set(Amounts),
    /// The positive divisors of the first coordinate.
    Divisors,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Partition {
    pub total: Affine,
    pub parts: Affine,
    pub unequal: bool,
}

/// What `classify` makes of each case of a rule, or `None` if the rule is not linear or it refuses
/// a case. A loop over a constant set is first offered whole, and if refused, member by member.
pub(crate) fn linear_cases<T>(
    world: &World,
    rule: &Rule,
    mut classify: impl FnMut(&LinearCase) -> Result<Option<T>>,
) -> Result<Option<Vec<T>>> {
    let variables = rule.state.len();
    if variables > MAX_VARIABLES / 2 || rule.state.iter().any(|it| it.value.value_type != Type::Int)
    {
        return Ok(None);
    }
    let mut reader = Reader {
        world,
        rule,
        interpreter: Interpreter::new(world),
        unknown: (0..variables).map(|axis| (Var(axis), Affine::variable(axis).into())).collect(),
        case: LinearCase { variables, ..LinearCase::default() },
        accepted: 0,
        effort: 0,
        open_choices: 0,
    };
    let mut classified = Vec::new();
    let linear = reader.steps(&rule.steps, &mut |reader| {
        let Some(class) = classify(&reader.case)? else { return Ok(false) };
        classified.truncate(reader.accepted);
        classified.push(class);
        reader.accepted += 1;
        Ok(true)
    })?;
    classified.truncate(reader.accepted);
    Ok(linear.then_some(classified))
}

/// Whether all that followed was linear and accepted.
pub(super) type Linear = Result<bool>;
/// What is still to be read, in the current case.
pub(super) type Rest<'a, 'w> = &'a mut dyn FnMut(&mut Reader<'w>) -> Linear;

pub(super) struct Reader<'w> {
    pub world: &'w World,
    rule: &'w Rule,
    /// Holds the variables whose values are known.
    pub interpreter: Interpreter<'w>,
    /// The others.
    pub unknown: foldhash::HashMap<Var, Term>,
    pub case: LinearCase,
    accepted: usize,
    effort: usize,
    open_choices: usize,
}

impl<'w> Reader<'w> {
    /// Runs `attempt` on a copy of the current case. What a failed attempt accepted is dropped.
    pub fn branch(&mut self, attempt: impl FnOnce(&mut Self) -> Linear) -> Linear {
        self.effort += 1;
        self.world.budget().tick(1)?;
        if self.effort > 8 * MOST_CASES
            || self.accepted > MOST_CASES
            || self.open_choices == MOST_OPEN_CHOICES
        {
            return Ok(false);
        }
        let LinearCase { variables, partition, refuses_strays, .. } = self.case;
        let components = self.case.components.len();
        let (constraints, memberships, accepted) =
            (self.case.constraints.len(), self.case.memberships.len(), self.accepted);
        self.open_choices += 1;
        let linear = with_stack(|| attempt(self))?;
        self.open_choices -= 1;
        self.case.constraints.truncate(constraints);
        self.case.memberships.truncate(memberships);
        self.case.components.truncate(components);
        (self.case.variables, self.case.partition) = (variables, partition);
        self.case.refuses_strays = refuses_strays;
        self.accepted = if linear { self.accepted } else { accepted };
        Ok(linear)
    }

    /// Goes on once for each alternative.
    pub fn each_of<T>(
        &mut self,
        alternatives: impl IntoIterator<Item = T>,
        mut attempt: impl FnMut(&mut Self, T) -> Linear,
    ) -> Linear {
        for alternative in alternatives {
            if !self.branch(|reader| attempt(reader, alternative))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn steps(&mut self, steps: &[Step], rest: Rest<'_, 'w>) -> Linear {
        let Some((first, later)) = steps.split_first() else { return rest(self) };
        let rest: Rest = &mut |reader| with_stack(|| reader.steps(later, rest));
        match first {
            Step::If(test) => self.assume(test, true, rest),
            Step::Require(test) => Ok(self.assume(test, false, &mut |_| Ok(false))? && rest(self)?),
            Step::Let(variable, value) => self.bind(*variable, value, rest),
            Step::For(variable, first, last) => self.split(first, &mut |reader, first| {
                reader.split(last, &mut |reader, last| reader.count(*variable, &first, &last, rest))
            }),
            Step::Each { index: None, lists } if lists.len() == 1 => {
                self.members(lists[0].0, &lists[0].1, rest)
            }
            Step::Each { index, lists } => self.unroll(*index, lists, rest),
            Step::Branch(all) => self.each_of(all, |reader, one| reader.steps(one, rest)),
            Step::Partition { total, parts, unequal, .. } => {
                let (Some(total), Some(parts)) = (self.affine(total)?, self.affine(parts)?) else {
                    return Ok(false);
                };
                self.case.partition = Some(Partition { total, parts, unequal: *unequal });
                rest(self)
            }
            // Only generators make partitions, and they leave exactly its parts.
            Step::Offer(_) if self.case.partition.is_some() => rest(self),
            Step::Offer(parts) => {
                let is_plain = |step: &Step| matches!(step, Step::Let(..) | Step::Part(_));
                Ok(parts.iter().all(is_plain) && self.steps(parts, rest)?)
            }
            Step::Part(part) if part.game == self.rule.game && part.copies.as_int() == Some(1) => {
                self.branch(|reader| {
                    reader.case.refuses_strays |= !part.may_stray;
                    reader.component(&part.fields, &[], rest)
                })
            }
            Step::Part(_) => Ok(false),
        }
    }

    /// Adds a component, of which some coordinates are `done`.
    fn component(&mut self, fields: &[Field], done: &[Affine], rest: Rest<'_, 'w>) -> Linear {
        let Some(field) = fields.get(done.len()) else {
            return self.branch(|reader| {
                reader.case.components.push(done.into());
                rest(reader)
            });
        };
        self.split(&field.value, &mut |reader, term| {
            reader.resolve(&term, &mut |it, next| {
                it.component(fields, &[done, &[next]].concat(), rest)
            })
        })
    }

    fn set_known(&mut self, variable: Var, value: Value) {
        self.unknown.remove(&variable);
        self.interpreter.set(variable, Some(value));
    }

    fn set_unknown(&mut self, variable: Var, term: Term) {
        self.unknown.insert(variable, term);
        self.interpreter.set(variable, None);
    }

    fn bind(&mut self, variable: Var, value: &Expr, rest: Rest<'_, 'w>) -> Linear {
        if let Some(known) = self.interpreter.value(value)? {
            self.set_known(variable, known);
            rest(self)
        } else if value.value_type == Type::Bool {
            self.each_of([true, false], |reader, truth| {
                reader.assume(value, truth, &mut |reader| {
                    reader.set_known(variable, Value::Bool(truth));
                    rest(reader)
                })
            })
        } else {
            self.split(value, &mut |reader, term| {
                reader.set_unknown(variable, term);
                rest(reader)
            })
        }
    }

    /// Goes on with `variable` as a new unknown, which `rest` is given.
    fn with_unknown(
        &mut self,
        variable: Var,
        rest: impl FnOnce(&mut Self, Affine) -> Linear,
    ) -> Linear {
        self.branch(|reader| {
            let unknown = Affine::variable(reader.case.variables);
            reader.case.variables += 1;
            reader.set_unknown(variable, unknown.into());
            Ok(reader.case.variables <= MAX_VARIABLES / 2 + 1 && rest(reader, unknown)?)
        })
    }

    fn count(&mut self, variable: Var, first: &Term, last: &Term, rest: Rest<'_, 'w>) -> Linear {
        let whole = self.with_unknown(variable, |reader, member| {
            reader.relate(&member.into(), Relation::AtLeast, first, &mut |reader| {
                reader.relate(&member.into(), Relation::AtMost, last, rest)
            })
        })?;
        match (whole, first.as_int(), last.as_int()) {
            (false, Some(first), Some(last)) if last.saturating_sub(first) < MOST_CASES as i64 => {
                self.one_by_one(variable, (first..=last).map(Value::Int), rest)
            }
            _ => Ok(whole),
        }
    }

    fn one_by_one(
        &mut self,
        variable: Var,
        values: impl Iterator<Item = Value>,
        rest: Rest<'_, 'w>,
    ) -> Linear {
        self.each_of(values, |reader, value| {
            reader.set_known(variable, value);
            rest(reader)
        })
    }

    fn member_of(&mut self, variable: Var, set: Members, rest: Rest<'_, 'w>) -> Linear {
        self.with_unknown(variable, |reader, member| reader.among(member, set, rest))
    }

    fn members(&mut self, variable: Var, list: &Expr, rest: Rest<'_, 'w>) -> Linear {
        match list.applied() {
            Some((cut @ Operation::Builtin(Builtin::Amounts | Builtin::Upto), [set, most])) => {
                let (Some(set), Some(most)) = (set.as_constant(), self.term(most)?) else {
                    return Ok(false);
                };
                // Cutting it anywhere raises any error that it has.
                if cut.apply(vec![set.clone(), Value::Int(0)], self.world, &list.span).is_err() {
                    return self.world.budget().check().map(|()| false);
                }
                let is_positive = cut == Operation::Builtin(Builtin::Amounts);
                self.known_members(variable, set, &mut |reader| {
                    let member = Expr::new(Node::Variable(variable), Type::Int, &list.span);
                    let Some(member) = reader.term(&member)? else { return Ok(false) };
                    reader.relate(&member, Relation::AtMost, &most, &mut |reader| match is_positive
                    {
                        true => reader.relate(&member, Relation::AtLeast, &1.into(), rest),
                        false => rest(reader),
                    })
                })
            }
            Some((Operation::Builtin(Builtin::Divisors), [heap]))
                if heap.as_variable() == Some(Var(0))
                    && self.rule.state[0].lowest.as_int() >= Some(0) =>
            {
                self.member_of(variable, Members::Divisors, rest)
            }
            _ => match self.interpreter.value(list)? {
                Some(list @ Value::List(_)) => self.known_members(variable, &list, rest),
                _ => Ok(false),
            },
        }
    }

    fn known_members(&mut self, variable: Var, set: &Value, rest: Rest<'_, 'w>) -> Linear {
        match (Amounts::of(set, self.world)?.map(Members::Set), set) {
            (Some(whole), _) if self.member_of(variable, whole.clone(), rest)? => Ok(true),
            (_, Value::List(list)) if list.len() <= MOST_CASES => {
                self.one_by_one(variable, list.iter(), rest)
            }
            _ => Ok(false),
        }
    }

    fn unroll(&mut self, index: Option<Var>, lists: &[(Var, Expr)], rest: Rest<'_, 'w>) -> Linear {
        let mut columns = Vec::new();
        for (variable, list) in lists {
            let Some(Value::List(list)) = self.interpreter.value(list)? else { return Ok(false) };
            columns.push((*variable, list));
        }
        let len = columns.iter().map(|(_, list)| list.len()).min().unwrap_or(0);
        self.each_of(0..len, |reader, at| {
            index.iter().for_each(|index| reader.set_known(*index, Value::Int(at as i64)));
            columns.iter().for_each(|(variable, list)| reader.set_known(*variable, list.at(at)));
            rest(reader)
        })
    }
}
