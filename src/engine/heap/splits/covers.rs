//! Covers: the lists that are complete, so that they can prove a value absent.
//!
//! A split of value `t` has parts of values `a` and `a xor t`. If for every `a` the list has a
//! window for each heap of one of those two, then no split escapes it. That holds whichever of the
//! two is chosen; choosing the rarer keeps the list short.

use std::cmp::Reverse;

use super::census::{Census, Class};
use super::moves::Moves;
use crate::base::error::Result;
use crate::base::limits::{Budget, MeteredVec};

/// The splits of one value that its list is sure to find.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cover {
    None,
    /// Those whose parts add up to a total of this parity.
    Parity(usize),
    All,
}

pub(super) struct Covers {
    by_target: Vec<Cover>,
    /// By class, as the census found them.
    costs: Vec<u64>,
    /// By class: a bit for each target whose list must have a window for every heap of it.
    users: MeteredVec<u64>,
    /// The words for each class in `users`.
    groups: usize,
    /// By class: whether it has any users.
    is_used: Vec<bool>,
    /// The parity of every amount, if they agree.
    amount_parity: Option<usize>,
}

impl Covers {
    /// With no cover yet for any target below `values`.
    pub fn new(census: &Census, values: usize, moves: &Moves, budget: &Budget) -> Result<Self> {
        let costs: Vec<_> = classes(values).map(|class| census.cost(class)).collect();
        let (groups, parity) = (values.div_ceil(64), moves.amounts[0] % 2);
        Ok(Self {
            by_target: vec![Cover::None; values],
            users: MeteredVec::filled(costs.len() * groups, 0, budget)?,
            groups,
            is_used: vec![false; costs.len()],
            costs,
            amount_parity: moves.amounts.iter().all(|k| k % 2 == parity).then_some(parity),
        })
    }

    /// What each cover of `target` would cost, in windows.
    pub fn offers(&self, target: usize) -> impl Iterator<Item = (Cover, f64)> + use<> {
        let (mut all, mut by_parity) = (0, [0; 2]);
        let (costs, _) = self.costs.as_chunks::<2>();
        for (value, own) in costs.iter().enumerate() {
            let other = costs[value ^ target];
            all += (own[0] + own[1]).min(other[0] + other[1]);
            by_parity[0] += own[0].min(other[0]) + own[1].min(other[1]);
            by_parity[1] += own[0].min(other[1]) + own[1].min(other[0]);
        }
        let halves = [0, 1].map(|total| (Cover::Parity(total), by_parity[total]));
        let halves = self.amount_parity.map(|_| halves).into_iter().flatten();
        // Two different values have been counted from both sides.
        let sides = if target == 0 { 1.0 } else { 2.0 };
        [(Cover::All, all), (Cover::None, 0)]
            .into_iter()
            .chain(halves)
            .map(move |(cover, sum)| (cover, sum as f64 / sides))
    }

    /// Gives `target` a cover other than `None`.
    pub fn adopt(&mut self, target: usize, cover: Cover) {
        self.by_target[target] = cover;
        for class in classes(self.by_target.len()) {
            let is_included = self.is_cheaper_side(cover, class, class.value() ^ target);
            self.users[class.index() * self.groups + target / 64] |=
                u64::from(is_included) << (target % 64);
            self.is_used[class.index()] |= is_included;
        }
    }

    /// Ties go to the larger value, so that a value with no bitmap is never a window's partner.
    #[inline]
    fn is_cheaper_side(&self, cover: Cover, class: Class, partner: usize) -> bool {
        let cost = |class: Class| self.costs[class.index()];
        if let Cover::Parity(total) = cover {
            let rank = |class| (cost(class), Reverse(class));
            return rank(class) <= rank(Class::new(partner, class.parity() ^ total));
        }
        let rank =
            |value| (cost(Class::new(value, 0)) + cost(Class::new(value, 1)), Reverse(value));
        rank(class.value()) <= rank(partner)
    }

    /// A bit for each target whose list must have a window for every heap of `class`.
    #[inline]
    pub fn users(&self, class: Class) -> &[u64] {
        &self.users[class.index() * self.groups..][..self.groups]
    }

    #[inline]
    pub fn includes(&self, target: usize, class: Class) -> bool {
        self.users(class)[target / 64] >> (target % 64) & 1 == 1
    }

    #[inline]
    pub fn is_used(&self, class: Class) -> bool {
        self.is_used[class.index()]
    }

    /// Whether `cover` finds every split of its value from even heaps, and from odd ones.
    #[inline]
    pub fn scope(&self, cover: Cover) -> [bool; 2] {
        match cover {
            Cover::None => [false; 2],
            Cover::Parity(total) => {
                [Some(total) == self.amount_parity, Some(total ^ 1) == self.amount_parity]
            }
            Cover::All => [true; 2],
        }
    }

    /// Whether the list of `target` finds every split of that value from `heap`.
    #[inline]
    pub fn is_complete(&self, target: usize, heap: usize) -> bool {
        self.scope(self.by_target[target])[heap % 2]
    }
}

/// Those of every xor of values below `values`.
fn classes(values: usize) -> impl Iterator<Item = Class> {
    (0..2 * values.next_power_of_two()).map(|index| Class::new(index / 2, index))
}
