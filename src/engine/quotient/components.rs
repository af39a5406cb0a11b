//! The components of any other game, found by following its rules.

use super::builder::{Builder, Ticket};
use super::heaps::{DEAD, Heap};
use super::rows::Rows;
use crate::base::error::{Error, Result};
use crate::base::limits::{Budget, MeteredVec};
use crate::engine::explore::{Memo, Node, Positions, Recurrence, Store};
use crate::language::eval::{CONTINUE, World};
use crate::language::program::GameId;
use crate::language::sum::Sum;

/// Follows each option in a list of heaps.
const END_OF_OPTION: Heap = Heap::MAX;

#[derive(Default)]
pub(super) struct Components {
    positions: Positions,
    heaps: Memo<Heap>,
    /// In the order that they were taken in.
    members: MeteredVec<(Node, Heap)>,
    trees: Trees,
}

impl Components {
    pub fn positions(&self) -> &Positions {
        &self.positions
    }

    pub fn members(&self) -> &[(Node, Heap)] {
        &self.members
    }

    /// `None` if the component has not been taken in.
    pub fn heap(&mut self, game: GameId, state: &[i64], budget: &Budget) -> Result<Option<Heap>> {
        Ok(self.heaps.get(self.positions.component(game, state, budget)?))
    }

    pub fn take_in(
        &mut self,
        game: GameId,
        state: &[i64],
        rows: &mut Rows,
        builder: &mut Builder,
        world: &World,
    ) -> Result<()> {
        let Self { positions, heaps, members, trees } = self;
        let end_of_option = positions.position(world, &Sum::default())?;
        let root = positions.component(game, state, world.budget())?;
        let mut intake = Intake { world, positions, members, trees, rows, builder, end_of_option };
        heaps.value(&mut intake, root, world.budget()).map(drop)
    }

    pub fn nim_heap(
        &mut self,
        size: usize,
        builder: &mut Builder,
        budget: &Budget,
    ) -> Result<Heap> {
        let (mut heap, mut options) = (DEAD, Vec::new());
        for _ in 0..size {
            options.extend([heap, END_OF_OPTION]);
            heap = self.trees.heap_with(&options, builder, budget)?;
        }
        Ok(heap)
    }
}

/// Components with the same options are one heap, as the turns of a board often are.
#[derive(Default)]
struct Trees {
    option_sets: Store,
    /// By set of options.
    heaps: MeteredVec<Option<Heap>>,
}

impl Trees {
    fn heap_with(
        &mut self,
        options: &[Heap],
        builder: &mut Builder,
        budget: &Budget,
    ) -> Result<Heap> {
        budget.tick(options.len() as u64)?;
        let mut live = MeteredVec::default();
        options.iter().filter(|&&heap| heap != DEAD).try_for_each(|&it| live.push(it, budget))?;
        let mut sorted = MeteredVec::default();
        for option in live.split_inclusive_mut(|&heap| heap == END_OF_OPTION) {
            option.sort_unstable();
            sorted.push(&*option, budget)?;
        }
        sorted.sort_unstable();
        let distinct =
            || sorted.chunk_by(|a, b| a == b).map(|equal| &equal[0][..equal[0].len() - 1]);
        let mut words = MeteredVec::default();
        for &heap in distinct().flat_map(|parts| parts.iter().chain(&[DEAD])) {
            words.push(heap.into(), budget)?;
        }
        let set = self.option_sets.intern(&words, budget)?;
        self.heaps.resize(self.option_sets.len(), None, budget)?;
        let heap = match self.heaps[set as usize] {
            Some(known) => known,
            None => builder.admit(
                Ticket::Options(set),
                &mut |heaps| distinct().try_for_each(|parts| heaps.offer(parts, None, budget)),
                budget,
            )?,
        };
        Ok(*self.heaps[set as usize].insert(heap))
    }
}

struct Intake<'a> {
    world: &'a World,
    positions: &'a mut Positions,
    members: &'a mut MeteredVec<(Node, Heap)>,
    trees: &'a mut Trees,
    rows: &'a mut Rows,
    builder: &'a mut Builder,
    end_of_option: Node,
}

impl Recurrence for Intake<'_> {
    type Value = Heap;

    fn enter(&mut self, node: Node, needs: &mut MeteredVec<Node>) -> Result<Option<Heap>> {
        if node == self.end_of_option {
            return Ok(Some(END_OF_OPTION));
        }
        let (world, budget) = (self.world, self.world.budget());
        let (game, state) = self.positions.state(node, budget)?;
        if let Some(row) = self.rows.of(game, self.builder, world)? {
            return row.heap(state[0], self.builder, world).map(Some);
        }
        world.for_each_move(game, &state, &mut |option, _| {
            for part in option.parts() {
                let component = self.positions.component(part.game, part.state, budget)?;
                let copies = usize::try_from(part.copies).unwrap_or(usize::MAX);
                needs.resize(needs.len().saturating_add(copies), component, budget)?;
            }
            needs.push(self.end_of_option, budget)?;
            CONTINUE
        })?;
        Ok(None)
    }

    fn leave(&mut self, node: Node, options: &[Heap]) -> Result<Heap> {
        let budget = self.world.budget();
        budget.report("components", self.members.len() as u64, None);
        self.members.reserve(1, budget)?;
        let heap = self.trees.heap_with(options, self.builder, budget)?;
        self.members.push((node, heap), budget).map(|()| heap)
    }

    fn cycle(&self, path: &[Node]) -> Error {
        self.positions.cycle_error(self.world, path)
    }
}
