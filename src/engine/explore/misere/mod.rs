//! Misère play without cycles, for any sum of any games.
//!
//! Each component first gets a [`Profile`], which costs no more than its normal value. That settles
//! tame games, and single components that never split. Only what is left is turned into
//! [`forms`] and searched.

mod forms;
mod profile;
mod search;

use forms::{Form, Forms};
use profile::Profiler;
pub(crate) use profile::{Profile, Temper};
use search::FormSearch;

use super::Known;
use super::genera::{Genera, GenusId};
use super::memo::{Memo, Recurrence};
use super::positions::{Node, Positions};
use crate::base::error::{Error, Result};
use crate::base::genus::Genus;
use crate::base::limits::{Budget, MeteredVec};
use crate::language::eval::World;
use crate::language::sum::Sum;

/// Its methods take `nim_heaps`, which knows the components that equal a Nim heap in misère play.
#[derive(Default)]
pub(crate) struct MisereExplorer {
    positions: Positions,
    profiles: Memo<Profile>,
    profiler: Profiler,
    form_of: Memo<Form>,
    /// Made when first needed.
    forms: Option<Forms>,
    search: FormSearch,
    /// By form.
    genus_ids: Memo<GenusId>,
    genera: Genera,
}

impl MisereExplorer {
    pub fn positions(&self) -> &Positions {
        &self.positions
    }

    /// Whether profiles have not been enough.
    pub fn has_searched(&self) -> bool {
        self.forms.is_some()
    }

    pub fn profile(
        &mut self,
        world: &World,
        nim_heaps: &mut dyn Known,
        position: &Sum,
    ) -> Result<Profile> {
        let root = self.positions.position(world, position)?;
        let source = Source { world, positions: &mut self.positions, nim_heaps };
        let mut recurrence = Profiles { source, profiler: &mut self.profiler };
        self.profiles.value(&mut recurrence, root, world.budget())
    }

    pub fn is_lost(&mut self, world: &World, nim_heaps: &mut dyn Known, sum: &Sum) -> Result<bool> {
        let (form, forms, search) = self.form(world, nim_heaps, sum)?;
        search.is_lost(forms, form, world.budget())
    }

    pub fn value(&mut self, world: &World, nim_heaps: &mut dyn Known, sum: &Sum) -> Result<u64> {
        let (form, forms, search) = self.form(world, nim_heaps, sum)?;
        search.value(forms, form, world.budget())
    }

    /// The endless row of exponents is only certain if every position below has been seen.
    pub fn genus(&mut self, world: &World, nim_heaps: &mut dyn Known, sum: &Sum) -> Result<Genus> {
        let (form, budget) = (self.form(world, nim_heaps, sum)?.0, world.budget());
        let forms = self.forms.as_mut().expect("a form has just been made");
        let mut recurrence = GenusIds { forms, genera: &mut self.genera, budget };
        let id = self.genus_ids.value(&mut recurrence, form, budget)?;
        Ok(self.genera.get(id).clone())
    }

    fn form(
        &mut self,
        world: &World,
        nim_heaps: &mut dyn Known,
        position: &Sum,
    ) -> Result<(Form, &mut Forms, &mut FormSearch)> {
        let forms = match &mut self.forms {
            Some(forms) => forms,
            unmade => unmade.insert(Forms::new(world.budget())?),
        };
        let root = self.positions.position(world, position)?;
        let source = Source { world, positions: &mut self.positions, nim_heaps };
        let form = self.form_of.value(&mut FormOf { source, forms }, root, world.budget())?;
        Ok((form, forms, &mut self.search))
    }
}

/// Positions taken apart: a sum rests on its components, and a component on its options.
struct Source<'a> {
    world: &'a World,
    positions: &'a mut Positions,
    nim_heaps: &'a mut dyn Known,
}

impl Source<'_> {
    /// The size of the Nim heap that a node is known to equal. Failing that, appends its makings.
    fn enter(&mut self, node: Node, needs: &mut MeteredVec<Node>) -> Result<Option<u64>> {
        if !self.positions.is_sum(node) {
            let (game, state) = self.positions.state(node, self.world.budget())?;
            if let Some(size) = self.nim_heaps.known_value(self.world, game, &state)? {
                return Ok(Some(size));
            }
        }
        self.positions.makings(self.world, node, needs).map(|()| None)
    }

    /// For a sum, how many copies it has of each component.
    fn copies(&mut self, node: Node) -> Result<Option<impl Iterator<Item = u64> + use<>>> {
        if !self.positions.is_sum(node) {
            return Ok(None);
        }
        Ok(Some(self.positions.parts(node, self.world.budget())?.into_iter().map(|part| part.1)))
    }
}

struct Profiles<'a> {
    source: Source<'a>,
    profiler: &'a mut Profiler,
}

impl Recurrence for Profiles<'_> {
    type Value = Profile;

    fn enter(&mut self, node: Node, needs: &mut MeteredVec<Node>) -> Result<Option<Profile>> {
        Ok(self.source.enter(node, needs)?.map(Profile::nim_heap))
    }

    fn leave(&mut self, node: Node, needed: &[Profile]) -> Result<Profile> {
        match self.source.copies(node)? {
            Some(copies) => Ok((needed.iter().zip(copies))
                .fold(Profile::ENDED, |sum, (&part, copies)| sum.plus(part, copies))),
            None => self.profiler.of_options(needed.iter().copied(), self.source.world.budget()),
        }
    }

    fn cycle(&self, path: &[Node]) -> Error {
        self.source.positions.cycle_error(self.source.world, path)
    }
}

struct FormOf<'a> {
    source: Source<'a>,
    forms: &'a mut Forms,
}

impl Recurrence for FormOf<'_> {
    type Value = Form;

    fn enter(&mut self, node: Node, needs: &mut MeteredVec<Node>) -> Result<Option<Form>> {
        let size = self.source.enter(node, needs)?;
        size.map(|size| self.forms.nim_heap(size, self.source.world.budget())).transpose()
    }

    fn leave(&mut self, node: Node, needed: &[Form]) -> Result<Form> {
        let budget = self.source.world.budget();
        match self.source.copies(node)? {
            Some(copies) => self.forms.sum(needed.iter().copied().zip(copies), budget),
            None => self.forms.with_options(needed, budget),
        }
    }

    fn cycle(&self, path: &[Node]) -> Error {
        self.source.positions.cycle_error(self.source.world, path)
    }
}

struct GenusIds<'a> {
    forms: &'a mut Forms,
    genera: &'a mut Genera,
    budget: &'a Budget,
}

impl Recurrence for GenusIds<'_> {
    type Value = GenusId;

    fn enter(&mut self, form: Form, needs: &mut MeteredVec<Form>) -> Result<Option<GenusId>> {
        self.budget.report("positions", self.forms.len() as u64, None);
        match self.forms.traits(form, self.budget)?.profile.genus() {
            Some(tame) => self.genera.intern(tame, self.budget).map(Some),
            None => self.forms.options(form, |_| true, needs, self.budget).map(|()| None),
        }
    }

    fn leave(&mut self, _: Form, options: &[GenusId]) -> Result<GenusId> {
        self.genera.of_options(options, self.budget)
    }

    fn cycle(&self, _: &[Form]) -> Error {
        unreachable!("a form is taller than its options")
    }
}
