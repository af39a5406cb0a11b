//! Integer expressions that are linear in a few variables, or nearly so.

use std::ops::{Add, Mul, Neg, Sub};

/// A game's coordinates come first, then the loop variables.
pub(crate) type Variable = usize;

pub(crate) const MAX_VARIABLES: usize = 10;

/// Within these, no expression overflows on any heap that a table can hold.
const LARGEST_COEFFICIENT: i128 = 1 << 20;
const LARGEST_CONSTANT: i128 = 1 << 62;

/// `constant + Σ coefficients[v] * v`
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Affine {
    pub coefficients: [i128; MAX_VARIABLES],
    pub constant: i128,
}

impl From<i64> for Affine {
    fn from(constant: i64) -> Self {
        Self { constant: constant.into(), ..Self::default() }
    }
}

impl Affine {
    pub fn variable(variable: Variable) -> Self {
        let mut alone = Self::default();
        alone.coefficients[variable] = 1;
        alone
    }

    pub fn as_constant(&self) -> Option<i128> {
        (self.coefficients == [0; MAX_VARIABLES]).then_some(self.constant)
    }

    /// With `value` in the place of `variable`.
    pub fn substitute(mut self, variable: Variable, value: Affine) -> Self {
        match std::mem::take(&mut self.coefficients[variable]) {
            0 => self,
            coefficient => self + value * coefficient,
        }
    }

    /// The same condition `self >= 0` on integers, with coefficients that share no factor.
    pub fn reduced(self) -> Self {
        let gcd =
            |a: i128, b: &i128| crate::base::number::gcd(a as u64, b.unsigned_abs() as u64).into();
        match self.coefficients.iter().fold(0, gcd) {
            0 | 1 => self,
            factor => Self {
                coefficients: self.coefficients.map(|c| c / factor),
                constant: self.constant.div_euclid(factor),
            },
        }
    }

    pub fn is_modest(&self) -> bool {
        self.constant.abs() <= LARGEST_CONSTANT
            && self.coefficients.iter().all(|c| c.abs() <= LARGEST_COEFFICIENT)
    }
}

impl Add for Affine {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let coefficients = std::array::from_fn(|v| self.coefficients[v] + other.coefficients[v]);
        Self { coefficients, constant: self.constant + other.constant }
    }
}

impl Mul<i128> for Affine {
    type Output = Self;

    fn mul(self, factor: i128) -> Self {
        Self {
            coefficients: self.coefficients.map(|c| c * factor),
            constant: self.constant * factor,
        }
    }
}

impl Neg for Affine {
    type Output = Self;

    fn neg(self) -> Self {
        self * -1
    }
}

impl Sub for Affine {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

/// What a bound or a side of a comparison may be, and still give linear conditions.
#[derive(Clone, Debug)]
pub(super) enum Term {
    /// Rounded down. The divisor is positive.
    Quotient(Affine, i128),
    Min(Vec<Term>),
    Max(Vec<Term>),
}

impl From<Affine> for Term {
    fn from(affine: Affine) -> Self {
        Self::Quotient(affine, 1)
    }
}

impl From<i64> for Term {
    fn from(constant: i64) -> Self {
        Affine::from(constant).into()
    }
}

impl Term {
    pub fn as_int(&self) -> Option<i64> {
        self.as_affine()?.as_constant()?.try_into().ok()
    }

    pub fn as_affine(&self) -> Option<Affine> {
        if let Self::Quotient(affine, 1) = self { Some(*affine) } else { None }
    }

    /// Applies a change to each quotient. If it `reverses` their order, least and greatest swap.
    fn map(
        &self,
        reverses: bool,
        change: &dyn Fn(Affine, i128) -> Option<(Affine, i128)>,
    ) -> Option<Self> {
        let (Self::Min(terms) | Self::Max(terms)) = self else {
            let Self::Quotient(dividend, divisor) = self else { return None };
            let (dividend, divisor) = change(*dividend, *divisor)?;
            return (dividend.is_modest() && divisor <= LARGEST_COEFFICIENT)
                .then_some(Self::Quotient(dividend, divisor));
        };
        let terms = terms.iter().map(|term| term.map(reverses, change)).collect::<Option<_>>()?;
        Some(if matches!(self, Self::Min(_)) != reverses {
            Self::Min(terms)
        } else {
            Self::Max(terms)
        })
    }

    pub fn plus(&self, other: &Self) -> Option<Self> {
        let (term, affine) = other
            .as_affine()
            .map(|affine| (self, affine))
            .or_else(|| Some((other, self.as_affine()?)))?;
        term.map(false, &|dividend, divisor| Some((dividend + affine * divisor, divisor)))
    }

    pub fn minus(&self, other: &Self) -> Option<Self> {
        self.plus(&other.times(-1)?)
    }

    pub fn times(&self, factor: i128) -> Option<Self> {
        self.map(factor < 0, &|dividend, divisor| match (factor, divisor) {
            (1, _) | (_, 1) => Some((dividend * factor, divisor)),
            (-1, _) => Some((Affine::from(divisor as i64 - 1) - dividend, divisor)),
            _ => None,
        })
    }

    pub fn over(&self, by: i128) -> Option<Self> {
        self.map(false, &|dividend, divisor| (by > 0).then_some((dividend, divisor * by)))
    }
}
