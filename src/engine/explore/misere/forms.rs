//! Games up to misère equality, so that a search meets equal positions only once.
//!
//! A *form* is a multiset of *atoms*, and an atom is a set of forms: its options. Three facts
//! merge games, each true in every sum (Grundy and Smith; Conway):
//!
//! - Games whose options are equal are equal.
//! - Two Nim heaps of size 1 cancel.
//! - G equals H if G has all the options of H, and each of its others has H as an option. If H
//!   has no move, G must also be a win.

use super::profile::{Profile, Profiler};
use crate::base::error::Result;
use crate::base::limits::{Budget, MeteredVec};
use crate::base::number::saturating_usize;
use crate::engine::explore::positions::{Node, sort_tail_as_set};
use crate::engine::explore::store::Store;

pub(super) type Form = Node;

/// The game with no move.
pub(super) const ZERO: Form = 0;
/// A Nim heap of size 1.
const STAR: Form = 1;

/// An index into the atoms, as a word of the store. The first is the only atom of [`STAR`].
type AtomId = i64;
const STAR_ATOM: AtomId = 0;

#[derive(Default)]
pub(super) struct Forms {
    /// Each form's atoms, ascending.
    store: Store,
    atoms: MeteredVec<Atom>,
    /// The options of each atom in turn, with their normal values.
    atom_options: MeteredVec<(Form, u64)>,
    /// The sets of options that have been met, and the form that each makes.
    option_sets: Store,
    made: MeteredVec<Option<Form>>,
    nim_heaps: MeteredVec<Form>,
    profiler: Profiler,
    /// Scratch lists of atoms.
    left: MeteredVec<AtomId>,
    right: MeteredVec<AtomId>,
}

#[derive(Clone, Copy)]
struct Atom {
    traits: Traits,
    first_option: usize,
    end_of_options: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Traits {
    pub profile: Profile,
    /// The length of the longest play.
    pub height: u64,
}

impl Forms {
    pub fn new(budget: &Budget) -> Result<Self> {
        let mut forms = Self::default();
        forms.store.intern(&[], budget)?;
        forms.new_atom(&[ZERO], Profile::nim_heap(1), 1, budget)?;
        forms.nim_heaps.extend_from_slice(&[ZERO, STAR], budget)?;
        Ok(forms)
    }

    pub fn len(&self) -> usize {
        self.store.len()
    }

    pub fn traits(&mut self, form: Form, budget: &Budget) -> Result<Traits> {
        self.store.read(form, &mut self.left, budget)?;
        let mut total = Traits { profile: Profile::ENDED, height: 0 };
        for &atom in self.left.iter() {
            let Traits { profile, height } = self.atoms[atom as usize].traits;
            total =
                Traits { profile: total.profile.plus(profile, 1), height: total.height + height };
        }
        Ok(total)
    }

    pub fn nim_heap(&mut self, size: u64, budget: &Budget) -> Result<Form> {
        let size = saturating_usize(size);
        // Its options and theirs are all kept, so a large heap is refused at once.
        budget.lease(size.saturating_mul(size).saturating_mul(size_of::<Form>()))?;
        while self.nim_heaps.len() <= size {
            let smaller = self.nim_heaps.to_vec();
            let next = self.with_options(&smaller, budget)?;
            self.nim_heaps.push(next, budget)?;
        }
        Ok(self.nim_heaps[size])
    }

    /// The sum of so many copies of each form.
    pub fn sum(
        &mut self,
        parts: impl IntoIterator<Item = (Form, u64)>,
        budget: &Budget,
    ) -> Result<Form> {
        self.right.clear();
        for (form, copies) in parts {
            let copies = if form == ZERO || form == STAR { copies % 2 } else { copies };
            let copies = saturating_usize(copies);
            self.store.read(form, &mut self.left, budget)?;
            self.right.reserve(self.left.len().saturating_mul(copies), budget)?;
            (0..copies).try_for_each(|_| self.right.extend_from_slice(&self.left, budget))?;
        }
        self.intern_right(budget)
    }

    fn intern_right(&mut self, budget: &Budget) -> Result<Form> {
        budget.tick(self.right.len() as u64 + 1)?;
        self.right.sort_unstable();
        let stars = self.right.iter().take_while(|&&atom| atom == STAR_ATOM).count();
        self.store.intern(&self.right[stars - stars % 2..], budget)
    }

    /// Appends, ascending and each once, the options whose normal value is `wanted`.
    pub fn options(
        &mut self,
        form: Form,
        wanted: impl Fn(u64) -> bool,
        out: &mut MeteredVec<Form>,
        budget: &Budget,
    ) -> Result<()> {
        let first = out.len();
        self.find_option(form, wanted, |option| out.push(option, budget).map(|()| false), budget)?;
        sort_tail_as_set(out, first);
        Ok(())
    }

    /// The first option that `is_sought` among those whose normal value is `wanted`.
    pub fn find_option(
        &mut self,
        form: Form,
        wanted: impl Fn(u64) -> bool,
        mut is_sought: impl FnMut(Form) -> Result<bool>,
        budget: &Budget,
    ) -> Result<Option<Form>> {
        self.store.read(form, &mut self.left, budget)?;
        let normal_of = |&atom: &AtomId| self.atoms[atom as usize].traits.profile.normal;
        let total = self.left.iter().map(normal_of).fold(0, |total, normal| total ^ normal);
        for index in 0..self.left.len() {
            if index > 0 && self.left[index - 1] == self.left[index] {
                continue;
            }
            let atom = self.atoms[self.left[index] as usize];
            budget.tick((atom.end_of_options - atom.first_option) as u64)?;
            for at in atom.first_option..atom.end_of_options {
                let (option, normal) = self.atom_options[at];
                if wanted(total ^ atom.traits.profile.normal ^ normal) {
                    self.store.read(option, &mut self.right, budget)?;
                    self.right.extend_from_slice(&self.left[..index], budget)?;
                    self.right.extend_from_slice(&self.left[index + 1..], budget)?;
                    let after = self.intern_right(budget)?;
                    if is_sought(after)? {
                        return Ok(Some(after));
                    }
                }
            }
        }
        Ok(None)
    }

    /// The game that has these options.
    pub fn with_options(&mut self, options: &[Form], budget: &Budget) -> Result<Form> {
        let mut set = MeteredVec::default();
        set.extend_from_slice(options, budget)?;
        sort_tail_as_set(&mut set, 0);
        self.left.clear();
        set.iter().try_for_each(|&option| self.left.push(option.into(), budget))?;
        let id = self.option_sets.intern(&self.left, budget)? as usize;
        self.made.resize(self.option_sets.len(), None, budget)?;
        let form = match self.made[id] {
            Some(form) => form,
            None => self.simplest(&set, budget)?,
        };
        self.made[id] = Some(form);
        Ok(form)
    }

    /// An older form that equals the game with this set of options, or else a new atom.
    fn simplest(&mut self, options: &[Form], budget: &Budget) -> Result<Form> {
        let mut traits = MeteredVec::default();
        options.iter().try_for_each(|&option| traits.push(self.traits(option, budget)?, budget))?;
        let Some(tallest) = (0..options.len()).max_by_key(|&index| traits[index].height) else {
            return Ok(ZERO);
        };
        let profile = self.profiler.of_options(traits.iter().map(|one| one.profile), budget)?;
        // If some options are extra then the tallest is, so the simpler game is an option of it.
        let mut candidates = MeteredVec::default();
        self.options(options[tallest], |normal| normal == profile.normal, &mut candidates, budget)?;
        // With none extra, the game may still be one of its options plus a heap of 1.
        for (&option, one) in options.iter().zip(traits.iter()) {
            if one.profile.normal == profile.normal ^ 1 && one.height == traits[tallest].height {
                candidates.push(self.sum([(option, 1), (STAR, 1)], budget)?, budget)?;
            }
        }
        let is_won = traits.iter().any(|one| one.profile.misere_value() == Some(0));
        for &candidate in candidates.iter().filter(|&&candidate| candidate != ZERO || is_won) {
            if self.simplifies_to(options, candidate, profile.normal, budget)? {
                return Ok(candidate);
            }
        }
        self.new_atom(options, profile, traits[tallest].height + 1, budget)
    }

    /// Whether `options` are those of `simpler`, whose value is `normal`, and others that lead to it.
    fn simplifies_to(
        &mut self,
        options: &[Form],
        simpler: Form,
        normal: u64,
        budget: &Budget,
    ) -> Result<bool> {
        let mut kept = MeteredVec::default();
        self.options(simpler, |_| true, &mut kept, budget)?;
        if kept.iter().any(|option| options.binary_search(option).is_err()) {
            return Ok(false);
        }
        for &extra in options.iter().filter(|option| kept.binary_search(option).is_err()) {
            let is_simpler = |reply| Ok(reply == simpler);
            if self.find_option(extra, |value| value == normal, is_simpler, budget)?.is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn new_atom(
        &mut self,
        options: &[Form],
        profile: Profile,
        height: u64,
        budget: &Budget,
    ) -> Result<Form> {
        let first_option = self.atom_options.len();
        for &option in options {
            let normal = self.traits(option, budget)?.profile.normal;
            self.atom_options.push((option, normal), budget)?;
        }
        let (traits, end_of_options) = (Traits { profile, height }, self.atom_options.len());
        self.atoms.push(Atom { traits, first_option, end_of_options }, budget)?;
        self.store.intern(&[self.atoms.len() as AtomId - 1], budget)
    }
}
