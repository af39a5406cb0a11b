//! A linear case of a game on one heap, restated without its loop variables.

use std::ops::RangeInclusive;

use super::affine::{Affine, MAX_VARIABLES};
use super::linear::{LinearCase, Members};
use super::{Amounts, Kind, Runs};

/// Conditions on the heap, which is variable 0, and on what a move leaves, which are the next.
pub(super) struct Region {
    /// Each is at least 0.
    pub constraints: Vec<Affine>,
    pub memberships: Vec<(Affine, Members)>,
    /// The heaps that meet the conditions on the heap alone, which are not listed above.
    pub heaps: Runs,
}

/// The moves of one case.
pub(super) enum Piece {
    /// Exactly these moves from the heap `from` on, and below it perhaps fewer.
    Settled { kinds: Vec<Kind>, from: i64 },
    /// To `n - k` for each amount that leaves a heap in `left`.
    Ending { amounts: Runs, left: RangeInclusive<i64> },
}

impl Piece {
    /// No move from this heap on.
    pub fn none_from(from: i64) -> Self {
        Self::Settled { kinds: Vec::new(), from }
    }
}

pub(super) fn heap() -> Affine {
    Affine::variable(0)
}

/// Saturates, so that a bound too far to matter becomes no bound.
pub(super) fn narrow(value: i128) -> i64 {
    value.clamp(i64::MIN.into(), i64::MAX.into()) as i64
}

impl Region {
    /// `None` unless every loop variable follows from the heap and `left`, or only has bounds.
    pub fn new(case: &LinearCase, left: &[Affine], lowest: i64) -> Option<Self> {
        if case.variables + left.len() > MAX_VARIABLES {
            return None;
        }
        // Each of these is 0. What is left gets new variables, after the case's own for now.
        let mut equations: Vec<Affine> =
            (case.variables..).zip(left).map(|(new, &old)| old - Affine::variable(new)).collect();
        let (mut constraints, mut memberships) =
            (case.constraints.clone(), case.memberships.clone());
        for variable in 1..case.variables {
            let Some(at) = equations.iter().position(|one| one.coefficients[variable].abs() == 1)
            else {
                let forms = equations.iter().chain(memberships.iter().map(|(form, _)| form));
                forms.into_iter().all(|form| form.coefficients[variable] == 0).then_some(())?;
                constraints = without(variable, &constraints)?;
                continue;
            };
            let equation = equations.swap_remove(at);
            let value = Affine::variable(variable) - equation * equation.coefficients[variable];
            let forms = equations
                .iter_mut()
                .chain(&mut constraints)
                .chain(memberships.iter_mut().map(|(form, _)| form));
            for form in forms {
                *form = Some(form.substitute(variable, value)).filter(Affine::is_modest)?;
            }
        }
        constraints.extend(equations.iter().flat_map(|&equation| [equation, -equation]));
        for form in constraints.iter_mut().chain(memberships.iter_mut().map(|(form, _)| form)) {
            form.coefficients[1..].rotate_left(case.variables - 1);
        }
        let constraints = constraints.into_iter().map(Affine::reduced).collect();
        let mut region = Self { constraints, memberships, heaps: Runs::default() };
        region.heaps = region.take_runs(heap()).within(lowest..=i64::MAX);
        if region.constraints.iter().any(|constraint| {
            constraint.as_constant() < Some(0) && constraint.as_constant().is_some()
        }) {
            region.heaps = Runs::default();
        }
        region.constraints.retain(|constraint| constraint.as_constant().is_none());
        Some(region)
    }

    /// Removes the constraints on `form` alone, and gives the range that they allow it.
    pub fn take_range(&mut self, form: Affine) -> RangeInclusive<i64> {
        let (mut least, mut most) = (i64::MIN, i64::MAX);
        self.constraints.retain(|&constraint| {
            match ((form - constraint).as_constant(), (form + constraint).as_constant()) {
                (Some(bound), _) => least = least.max(narrow(bound)),
                (_, Some(bound)) => most = most.min(narrow(bound)),
                _ => return true,
            }
            false
        });
        least..=most
    }

    /// Removes the constraints and the plain memberships on `form` alone, and gives its values.
    pub fn take_runs(&mut self, form: Affine) -> Runs {
        let mut values = Runs::from(self.take_range(form));
        self.memberships.retain(|(member, set)| {
            let (Some(offset), Members::Set(Amounts::Runs(runs))) =
                ((form - *member).as_constant(), set)
            else {
                return true;
            };
            values = values.except(&runs.shifted(narrow(offset)).complement());
            false
        });
        values
    }

    /// Removes all conditions on the amount taken, which is `form`. A scattered set comes with the
    /// range that it is cut to.
    pub fn take_amounts(&mut self, form: Affine) -> (Runs, Option<Amounts>) {
        let runs = self.take_runs(form);
        let at = self
            .memberships
            .iter()
            .position(|(member, set)| *member == form && matches!(set, Members::Set(_)));
        match at.map(|at| self.memberships.swap_remove(at)) {
            Some((_, Members::Set(scattered))) => (runs, Some(scattered)),
            _ => (runs, None),
        }
    }

    /// Drops the conditions on the heap if they exclude only heaps below `first_with_move`.
    pub fn ignore_heaps_below(&mut self, first_with_move: i64) {
        if Runs::from(first_with_move..=i64::MAX).except(&self.heaps).least().is_none() {
            self.heaps = (0..=i64::MAX).into();
        }
    }

    /// The moves of `kinds`, which hold from the heap `from` on for the heaps that the region allows.
    pub fn piece(&self, kinds: Vec<Kind>, from: i64) -> Piece {
        match self.heaps.runs().last() {
            Some(last) if self.heaps.is_endless() => {
                Piece::Settled { kinds, from: from.max(*last.start()) }
            }
            last => Piece::none_from(last.map_or(0, |last| last.end() + 1)),
        }
    }
}

/// The conditions under which some integer value of `variable` meets these. Each lower bound must
/// be at most each upper one, which is enough if either has the variable just once.
fn without(variable: usize, constraints: &[Affine]) -> Option<Vec<Affine>> {
    const MOST_CONSTRAINTS: usize = 64;
    let signed =
        |sign| constraints.iter().filter(move |it| it.coefficients[variable].signum() == sign);
    let joined = |(lower, upper): (&Affine, &Affine)| {
        let (up, down) = (lower.coefficients[variable], -upper.coefficients[variable]);
        Some(*lower * down + *upper * up).filter(|it| up.min(down) == 1 && it.is_modest())
    };
    let pairs = signed(1).flat_map(|lower| signed(-1).map(move |upper| (lower, upper)));
    let all: Vec<Affine> =
        signed(0).copied().map(Some).chain(pairs.map(joined)).collect::<Option<_>>()?;
    (all.len() <= MOST_CONSTRAINTS).then_some(all)
}

/// The amounts that `take_amounts` found as one set, if they can be.
pub(super) fn whole_amounts((runs, scattered): (Runs, Option<Amounts>)) -> Option<Amounts> {
    match scattered {
        None => Some(Amounts::Runs(runs)),
        Some(scattered) => (runs == Runs::from(1..=i64::MAX)).then_some(scattered),
    }
}
