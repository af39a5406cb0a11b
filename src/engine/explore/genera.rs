//! The genus of a position from those of its options. A game has few, so each is kept once.

use super::Mex;
use crate::base::error::Result;
use crate::base::genus::Genus;
use crate::base::limits::{Budget, Lease, MeteredVec};

pub(crate) type GenusId = u32;

/// Roughly what a genus costs in the list and the map together.
const BYTES_PER_GENUS: usize = 200;

#[derive(Default)]
pub(crate) struct Genera {
    all: Vec<Genus>,
    ids: foldhash::HashMap<Genus, GenusId>,
    lease: Lease,
    mex: Mex,
    values: MeteredVec<u64>,
}

impl Genera {
    pub fn get(&self, id: GenusId) -> &Genus {
        &self.all[id as usize]
    }

    pub fn intern(&mut self, genus: Genus, budget: &Budget) -> Result<GenusId> {
        self.lease.cover((self.all.len() + 1) * BYTES_PER_GENUS, budget)?;
        Ok(*self.ids.entry(genus).or_insert_with_key(|genus| {
            self.all.push(genus.clone());
            self.all.len() as GenusId - 1
        }))
    }

    /// A move in an added heap of 2 leaves 0 or 1, and adding a heap of 1 flips the last bit of a
    /// misère value. So each exponent is the mex of the options' exponents, the one before, and
    /// that one flipped. Once the options all alternate, a repeat two apart lasts for ever.
    pub fn of_options(&mut self, options: &[GenusId], budget: &Budget) -> Result<GenusId> {
        let value = self.mex(options, &[], |genus| genus.value().into(), budget)?;
        let settled = options.iter().map(|&id| self.get(id).settled_from()).max().unwrap_or(0);
        let mut exponents = vec![match options {
            [] => 1,
            _ => self.mex(options, &[], |genus| genus.exponent(0).into(), budget)?,
        }];
        loop {
            let (twos, last) = (exponents.len(), exponents[exponents.len() - 1]);
            let next =
                self.mex(options, &[last, last ^ 1], |genus| genus.exponent(twos).into(), budget)?;
            if twos >= settled + 2 && next == exponents[twos - 2] {
                return self.intern(Genus::new(value, &exponents), budget);
            }
            exponents.push(next);
        }
    }

    fn mex(
        &mut self,
        options: &[GenusId],
        also: &[u64],
        value_of: impl Fn(&Genus) -> u64,
        budget: &Budget,
    ) -> Result<u64> {
        budget.tick(options.len() as u64 + 1)?;
        self.values.clear();
        self.values.extend_from_slice(also, budget)?;
        for &id in options {
            self.values.push(value_of(&self.all[id as usize]), budget)?;
        }
        self.mex.of(&self.values, budget)
    }
}
