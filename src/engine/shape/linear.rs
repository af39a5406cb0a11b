//! Reads a rule as linear conditions on its coordinates and loop variables, by running it with
//! those left unknown. Whatever this accepts can raise no error, except for a part out of range.

use smallvec::SmallVec;

use super::affine::{Affine, MAX_VARIABLES, Term};
use super::{Amounts, Runs};
use crate::base::error::Result;
use crate::language::eval::{Evaluator, Value, World};
use crate::language::program::{
    Binder, Clause, CoordinateType, Expr, GameId, Node, Rule, Slot, StateExpr, Stray, Target,
};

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
    game: GameId,
    rule: &Rule,
    mut classify: impl FnMut(&LinearCase) -> Result<Option<T>>,
) -> Result<Option<Vec<T>>> {
    let coordinates = world.program().signature(game).coordinates();
    if coordinates.len() > MAX_VARIABLES / 2
        || coordinates.iter().any(|(_, kind)| *kind != CoordinateType::Int)
    {
        return Ok(None);
    }
    let mut reader = Reader {
        world,
        game,
        evaluator: Evaluator::new(world),
        unknown: (0..coordinates.len())
            .map(|variable| Some(Affine::variable(variable).into()))
            .collect(),
        case: LinearCase { variables: coordinates.len(), ..LinearCase::default() },
        accepted: 0,
        effort: 0,
        open_choices: 0,
    };
    let mut classified = Vec::new();
    let linear = reader.clauses(&rule.clauses, &mut |reader| {
        let Some(case) = reader.finished(rule)? else { return Ok(false) };
        let Some(class) = classify(&case)? else { return Ok(false) };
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
    pub game: GameId,
    /// Holds the variables whose values are known.
    evaluator: Evaluator<'w>,
    /// By slot, the others.
    unknown: Vec<Option<Term>>,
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
        let LinearCase { variables, partition, .. } = self.case;
        let (constraints, memberships, accepted) =
            (self.case.constraints.len(), self.case.memberships.len(), self.accepted);
        self.open_choices += 1;
        let linear = crate::base::limits::with_stack(|| attempt(self))?;
        self.open_choices -= 1;
        self.case.constraints.truncate(constraints);
        self.case.memberships.truncate(memberships);
        (self.case.variables, self.case.partition) = (variables, partition);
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

    pub fn new_variable(&mut self) -> Option<Affine> {
        self.case.variables += 1;
        (self.case.variables <= MAX_VARIABLES / 2 + 1)
            .then(|| Affine::variable(self.case.variables - 1))
    }

    /// The value of `expr`, if it needs no unknown variable and raises no error.
    pub fn known(&mut self, expr: &Expr) -> Result<Option<Value>> {
        if matches!(expr.node, Node::Local(slot) if self.unknown_at(slot).is_some()) {
            return Ok(None);
        }
        Ok(match self.evaluator.value(expr) {
            // An endless comprehension may need an unknown variable later.
            Ok(Value::Endless(_)) if !expr.is_constant() => None,
            Ok(value) => Some(value),
            Err(error) if error.is_invalid() => None,
            Err(error) => return Err(error),
        })
    }

    pub fn unknown_at(&self, slot: Slot) -> Option<&Term> {
        self.unknown.get(slot)?.as_ref()
    }

    pub fn clauses(&mut self, clauses: &[Clause], rest: Rest<'_, 'w>) -> Linear {
        let Some((first, later)) = clauses.split_first() else { return rest(self) };
        let rest: Rest = &mut |reader| reader.clauses(later, rest);
        match first {
            Clause::If(condition) => self.assume(condition, true, rest),
            Clause::Where { variable, value } => match self.element(value)? {
                Some(element) => self.bind(variable, element, rest),
                None => Ok(false),
            },
            Clause::For { variable, source } => {
                self.members(source, false, &mut |reader, element| {
                    reader.bind(variable, element, rest)
                })
            }
            Clause::Unpack { variables, source } => {
                let Some(Value::List(rows)) = self.known(source)? else { return Ok(false) };
                self.each_of(rows.iter(), |reader, row| match row {
                    Value::List(row) if row.len() == variables.len() => {
                        variables.iter().zip(row.iter()).for_each(|(variable, value)| {
                            reader.set(variable.slot, Element::Known(value))
                        });
                        rest(reader)
                    }
                    _ => Ok(false),
                })
            }
            Clause::Partition { total, parts, unequal, .. } => {
                let (Some(total), Some(parts)) = (self.affine(total)?, self.affine(parts)?) else {
                    return Ok(false);
                };
                self.case.partition = Some(Partition { total, parts, unequal: *unequal });
                rest(self)
            }
        }
    }

    pub fn element(&mut self, expr: &Expr) -> Result<Option<Element>> {
        Ok(match self.known(expr)? {
            Some(value) => Some(Element::Known(value)),
            None => self.term(expr)?.map(Element::Unknown),
        })
    }

    fn set(&mut self, slot: Slot, element: Element) {
        self.unknown.resize(self.unknown.len().max(slot + 1), None);
        self.unknown[slot] = match element {
            Element::Known(value) => {
                self.evaluator.set(slot, value);
                None
            }
            Element::Unknown(term) => {
                self.evaluator.unset(slot);
                Some(term)
            }
        };
    }

    fn bind(&mut self, variable: &Binder, element: Element, rest: Rest<'_, 'w>) -> Linear {
        self.set(variable.slot, element);
        rest(self)
    }

    /// Runs `rest`, and then restores the variables. A comprehension's slots are used again by
    /// what follows it, and its later cases must not see that.
    pub fn keeping_variables(&mut self, rest: impl FnOnce(&mut Self) -> Linear) -> Linear {
        let saved = |slot: Slot| {
            self.unknown[slot]
                .clone()
                .map(Element::Unknown)
                .or_else(|| self.evaluator.variable(slot).cloned().map(Element::Known))
        };
        let saved: Vec<Option<Element>> = (0..self.unknown.len()).map(saved).collect();
        let linear = rest(self)?;
        saved.into_iter().enumerate().for_each(|(slot, element)| {
            element.into_iter().for_each(|element| self.set(slot, element))
        });
        Ok(linear)
    }

    /// The current case, with the rule's target.
    fn finished(&mut self, rule: &Rule) -> Result<Option<LinearCase>> {
        let is_alone = matches!(rule.target, Target::State { .. });
        let refuses_strays =
            rule.stray == Stray::Refused || rule.stray == Stray::SkippedIfAlone && !is_alone;
        let mut case = LinearCase { refuses_strays, ..self.case.clone() };
        // Only generators make partitions, and they leave exactly its parts.
        let parts = match &rule.target {
            _ if case.partition.is_some() => &[],
            Target::Sum(parts) => parts.as_slice(),
            alone => std::slice::from_ref(alone),
        };
        for part in parts {
            let Target::State { game, state: StateExpr::Fields(fields), .. } = part else {
                return Ok(None);
            };
            let fields: Option<_> =
                fields.iter().map(|field| self.affine(field)).collect::<Result<_>>()?;
            let Some(fields) = fields.filter(|_| *game == self.game) else { return Ok(None) };
            case.components.push(fields);
        }
        Ok(Some(case))
    }
}

/// A variable's value in one case.
#[derive(Clone)]
pub(super) enum Element {
    Known(Value),
    Unknown(Term),
}

impl Element {
    pub fn term(&self) -> Option<Term> {
        match self {
            Self::Known(Value::Int(value)) => Some(Affine::from(*value).into()),
            Self::Known(_) => None,
            Self::Unknown(term) => Some(term.clone()),
        }
    }
}

impl Members {
    pub(super) fn runs(runs: Runs) -> Self {
        Self::Set(Amounts::Runs(runs))
    }
}
