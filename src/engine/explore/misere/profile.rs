//! Conway's theory of tame games: those that behave like Nim under misère play.
//!
//! Write a position's normal and misère values as a pair. The pairs (0, 1) and (1, 0) are *fickle*
//! and the pairs (k, k) are *firm*. A position is *tame* if it, and everything that play can reach
//! from it, is one or the other. A sum of tame positions is tame, and is fickle only if they all
//! are. For Nim this is Bouton's rule.

use crate::base::error::Result;
use crate::base::genus::Genus;
use crate::base::limits::{Budget, MeteredVec};
use crate::engine::explore::Mex;

/// What is known of a position without searching sums.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Profile {
    /// The value under normal play.
    pub normal: u64,
    pub temper: Temper,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Temper {
    Fickle,
    Firm,
    /// Not known to be tame. It holds the misère value, if the options gave it.
    Wild(Option<u32>),
}

impl Profile {
    /// The position with no move.
    pub const ENDED: Self = Self::nim_heap(0);

    pub const fn nim_heap(size: u64) -> Self {
        Self { normal: size, temper: if size < 2 { Temper::Fickle } else { Temper::Firm } }
    }

    pub fn is_tame(self) -> bool {
        !matches!(self.temper, Temper::Wild(_))
    }

    pub fn misere_value(self) -> Option<u64> {
        match self.temper {
            Temper::Fickle => Some(self.normal ^ 1),
            Temper::Firm => Some(self.normal),
            Temper::Wild(value) => value.map(u64::from),
        }
    }

    /// The whole genus, if the position is tame.
    pub fn genus(self) -> Option<Genus> {
        let normal = self.normal;
        match self.temper {
            Temper::Fickle => Some(Genus::new(normal, &[normal ^ 1, normal ^ 2, normal])),
            Temper::Firm => Some(Genus::new(normal, &[normal, normal ^ 2])),
            Temper::Wild(_) => None,
        }
    }

    /// The sum of this position and one or more copies of another.
    #[must_use]
    pub fn plus(self, other: Self, copies: u64) -> Self {
        let temper = match (self.temper, other.temper) {
            (Temper::Wild(_), _) | (_, Temper::Wild(_)) => Temper::Wild(None),
            (Temper::Fickle, Temper::Fickle) => Temper::Fickle,
            _ => Temper::Firm,
        };
        Self { normal: self.normal ^ if copies % 2 == 1 { other.normal } else { 0 }, temper }
    }
}

/// Scratch space for making a position's profile from those of its options.
#[derive(Default)]
pub(super) struct Profiler {
    mex: Mex,
    values: MeteredVec<u64>,
}

impl Profiler {
    pub fn of_options(
        &mut self,
        mut options: impl ExactSizeIterator<Item = Profile> + Clone,
        budget: &Budget,
    ) -> Result<Profile> {
        if options.len() == 0 {
            return Ok(Profile::ENDED);
        }
        let normal = self.mex(options.clone().map(|option| option.normal), budget)?;
        let misere = self.mex(options.clone().map_while(Profile::misere_value), budget)?;
        let temper = if self.values.len() < options.len() {
            Temper::Wild(None)
        } else {
            match (options.all(Profile::is_tame), normal, misere) {
                (true, 0, 1) | (true, 1, 0) => Temper::Fickle,
                (true, ..) if normal == misere => Temper::Firm,
                _ => Temper::Wild(misere.try_into().ok()),
            }
        };
        Ok(Profile { normal, temper })
    }

    fn mex(&mut self, mut values: impl Iterator<Item = u64>, budget: &Budget) -> Result<u64> {
        self.values.clear();
        values.try_for_each(|value| self.values.push(value, budget))?;
        self.mex.of(&self.values, budget)
    }
}
