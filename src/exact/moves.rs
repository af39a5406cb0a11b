//! Lists moves in their one order: by component, then by what it turns into.

use std::collections::BTreeMap;

use crate::base::error::Result;
use crate::base::limits::{Lease, MeteredVec};
use crate::language::eval::{CONTINUE, World};
use crate::language::position::{Component, Move, Position};
use crate::language::program::GameId;
use crate::language::sum::{Part, Sum};

/// Something that a component can turn into.
#[derive(Clone, Debug)]
pub(crate) struct Choice {
    /// Sorted.
    pub to: Position,
    pub line: usize,
}

/// Roughly the memory that a position takes in the form that users see.
pub(crate) fn footprint(position: &Sum) -> usize {
    const BYTES_PER_PART: usize = 128;
    position.parts().map(|part| BYTES_PER_PART + 4 * size_of_val(part.state)).sum::<usize>()
        + BYTES_PER_PART
}

pub(crate) fn too_many_to_count() -> crate::Error {
    crate::Error::limit("there are too many winning moves to count in 128 bits")
}

/// The first `most` different options of a component that `keep` accepts, found by its rules.
pub(crate) fn choices(
    world: &World,
    part: Part,
    main: GameId,
    most: usize,
    mut keep: impl FnMut(&Sum) -> Result<bool>,
) -> Result<Vec<Choice>> {
    let (mut first, mut lease, mut largest) = (BTreeMap::new(), Lease::default(), 0);
    world.for_each_move(part.game, part.state, &mut |option, origin| {
        if keep(option)? {
            largest = footprint(option).max(largest);
            lease.cover((first.len() + 1).saturating_mul(largest), world.budget())?;
            first.entry(Position::new(world, option, main).sorted()).or_insert(origin.line);
            if first.len() > most {
                first.pop_last();
            }
        }
        CONTINUE
    })?;
    Ok(first.into_iter().map(|(to, line)| Choice { to, line }).collect())
}

/// The first `most` moves of a position, given the first so many choices of each component.
pub(crate) fn by_component(
    world: &World,
    position: &Sum,
    main: GameId,
    most: usize,
    mut choices_of: impl FnMut(Part, usize) -> Result<Vec<Choice>>,
) -> Result<Vec<Move>> {
    let (mut moves, mut lease, mut bytes) = (MeteredVec::default(), Lease::default(), 0);
    let mut first_index = 0u64;
    for part in position.parts() {
        if moves.len() == most {
            break;
        }
        let choices = choices_of(part, most - moves.len())?;
        let copies = if choices.is_empty() { 0 } else { part.copies };
        let each_copy =
            (0..copies).flat_map(|copy| choices.iter().map(move |choice| (copy, choice)));
        for (copy, choice) in each_copy.take(most - moves.len()) {
            bytes += (1 + choice.to.components().len())
                * (size_of::<Component>() + 2 * size_of_val(part.state));
            lease.cover(bytes, world.budget())?;
            world.budget().tick(1)?;
            let from = Component::new(world, Part { copies: 1, ..part }, part.game != main);
            let index = first_index.checked_add(copy).ok_or_else(|| {
                crate::Error::limit("this position has too many components to number")
            })?;
            moves.push(
                Move { index, from, to: choice.to.clone(), line: choice.line },
                world.budget(),
            )?;
        }
        first_index = first_index.saturating_add(part.copies);
    }
    Ok(moves.into_vec())
}
