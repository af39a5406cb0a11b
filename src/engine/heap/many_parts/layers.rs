//! Splits whose parts may be equal: one into `r` parts is its smallest part, and one into `r - 1`.

use super::{Top, unite, words_for, xor_places};
use crate::base::error::Result;
use crate::base::limits::{Budget, Lease, MeteredVec};
use crate::base::values::Values;
use crate::engine::heap::splits::{Pairs, SetsByTotal, ValueSets};
use crate::engine::shape::Runs;

pub(super) struct Layers {
    parts: Runs,
    least_part: usize,
    top: Top,
    pairs: Pairs,
    /// For two parts, three parts and so on, as far as the totals so far allow.
    layers: Vec<ValueSets>,
    small_layers: Lease,
    next_total: usize,
    /// The bits of the values of all heaps that are parts so far.
    bits: u64,
    groups: Groups,
    set: MeteredVec<u64>,
}

impl Layers {
    pub fn new(parts: Runs, least_part: usize) -> Self {
        Self {
            parts,
            least_part,
            top: Top::default(),
            pairs: Pairs::new(least_part, false),
            layers: Vec::new(),
            small_layers: Lease::default(),
            next_total: 0,
            bits: 0,
            groups: Groups::default(),
            set: MeteredVec::default(),
        }
    }

    /// Gives each layer the set of the next total.
    fn add_total(&mut self, values: &Values, budget: &Budget) -> Result<()> {
        let (total, least) = (self.next_total, self.least_part);
        self.bits |= total.checked_sub(least).map_or(0, |largest| values.at(largest));
        let words = words_for(self.bits);
        self.groups.words.resize(words.saturating_mul(64), 0, budget)?;
        for parts in 2..=self.top.parts.min(total / least) {
            let layer = parts - 2;
            if layer == self.layers.len() {
                self.small_layers.cover(2048 * layer, budget)?;
                self.layers.push(ValueSets::starting_at(total));
            }
            budget.tick(((total / parts + 1) * words) as u64)?;
            self.set.clear();
            self.set.resize(words, 0, budget)?;
            match layer.checked_sub(1) {
                None => unite(&mut self.set, self.pairs.set_of(total, values, budget)?),
                Some(below) => self.add_a_part(below, total, values),
            }
            if self.top == (Top { parts, or_more: true }) {
                self.add_a_part(layer, total, values);
            }
            self.groups.drain_into(&mut self.set);
            self.layers[layer].push(&self.set, budget)?;
        }
        self.next_total += 1;
        Ok(())
    }

    /// Gathers the splits of `total` that are one of `layer` and a smallest part.
    fn add_a_part(&mut self, layer: usize, total: usize, values: &Values) {
        let parts = layer + 3;
        for smallest in self.least_part..=total / parts {
            self.groups.add(self.layers[layer].get(total - smallest), values.at(smallest));
        }
    }
}

impl SetsByTotal for Layers {
    fn set_of(&mut self, total: usize, values: &Values, budget: &Budget) -> Result<&[u64]> {
        let possible = total / self.least_part;
        if self.parts.least().is_none_or(|fewest| fewest > possible as i64) {
            return Ok(&[]);
        }
        let top = Top::of(&self.parts, possible);
        if top != self.top {
            (self.top, self.next_total) = (top, 0);
            self.layers.clear();
        }
        while self.next_total <= total {
            self.add_total(values, budget)?;
        }
        self.set.fill(0);
        for (parts, layer) in (2..).zip(&self.layers) {
            if self.parts.contains(parts) {
                unite(&mut self.set, layer.get(total));
            }
        }
        Ok(&self.set)
    }

    fn describe(&self) -> String {
        "splits into many heaps, built on the values of splits into fewer".to_owned()
    }
}

/// A union of sets, each xored with a value. Moving bits within words is the slow part, so it is
/// done once for all the values that agree in their low six bits.
#[derive(Default)]
struct Groups {
    /// 64 sets, one after the other.
    words: MeteredVec<u64>,
    /// A bit for each that is in use.
    used: u64,
}

impl Groups {
    #[inline]
    fn add(&mut self, set: &[u64], value: u64) {
        let (len, group, high) = (self.words.len() / 64, value % 64, (value / 64) as usize);
        let words = &mut self.words[group as usize * len..][..len];
        for (index, word) in set.iter().enumerate() {
            words[index ^ high] |= word;
        }
        self.used |= 1 << group;
    }

    fn drain_into(&mut self, set: &mut [u64]) {
        while self.used != 0 {
            let group = self.used.trailing_zeros();
            let words = &mut self.words[group as usize * set.len()..][..set.len()];
            xor_places(words, group.into());
            unite(set, words);
            words.fill(0);
            self.used &= self.used - 1;
        }
    }
}
