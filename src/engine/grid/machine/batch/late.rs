//! Moves into a batch that go back a block of lanes or more. A whole block reads their values at
//! once, when the blocks before it have theirs.

use fearless_simd::{i32x16, prelude::*};

use super::recent::NEAR;
use crate::engine::grid::machine::Mask;
use crate::engine::grid::machine::seen::bit_in_plane;
use crate::engine::grid::machine::tables::Places;
use crate::engine::grid::machine::vector::{Vector, for_blocks, masked};
use crate::engine::grid::region::{Cell, LIMIT};

/// A move that is not near leaves a block of so many lanes.
pub(super) const BLOCK: usize = NEAR + 1;
const MOST_MOVES: usize = 1 << 7;

#[derive(Default)]
pub(super) struct Late {
    /// With the lanes that have each.
    moves: Vec<(Target, Mask)>,
    /// By move, the cells of a [`Target::Each`].
    columns: Vec<Vector<i32>>,
}

#[derive(Clone, Copy)]
enum Target {
    /// The cell for lane 0, and the next for each next lane.
    Slice(i64),
    Each,
}

impl Late {
    pub fn clear(&mut self) {
        self.moves.clear();
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.moves.is_empty()
    }

    /// Tells whether it has taken the move.
    #[inline(always)]
    pub fn take<S: Simd>(&mut self, simd: S, places: Places, lanes: Mask, words: usize) -> bool {
        let target = match places {
            _ if self.moves.len() == MOST_MOVES => return false,
            Places::Ramp { first, step: 1 } => Target::Slice(first),
            Places::Ramp { .. } => return false,
            Places::Each(cells) => {
                self.columns
                    .resize_with(self.columns.len().max(self.moves.len() + 1), Vector::default);
                let column = &mut self.columns[self.moves.len()];
                for_blocks!(at in words, by 16 => {
                    column.store(at, masked(&lanes, at, cells.load(simd, at & cells.wrap), 0))
                });
                Target::Each
            }
        };
        self.moves.push((target, lanes));
        true
    }

    /// The cells that one lane's moves lead to.
    #[inline(always)]
    pub fn cells_of(&self, lane: usize) -> impl Iterator<Item = usize> {
        let own = self.moves.iter().enumerate().filter(move |(_, (_, lanes))| lanes.has(lane));
        own.map(move |(index, (target, _))| match target {
            Target::Slice(first) => (first + lane as i64) as usize,
            Target::Each => self.columns[index].at(lane) as usize,
        })
    }

    /// For the 16 lanes from `at`, the bits for the values below 32 and for the next 32. `None` if
    /// some cell has no value.
    #[inline(always)]
    pub fn values<S: Simd>(&self, simd: S, cells: &[Cell], at: usize) -> Option<[i32x16<S>; 2]> {
        let none = i32x16::splat(simd, 0);
        let (mut bits, mut marks) = ([none; 2], none);
        for (index, (target, lanes)) in self.moves.iter().enumerate() {
            if lanes.bits_from(at) & 0xffff == 0 {
                continue;
            }
            let values = match target {
                Target::Slice(first) => {
                    i32x16::from_slice(simd, &cells[(first + at as i64) as usize..][..16])
                }
                Target::Each => {
                    let places = &self.columns[index].lanes[at..][..16];
                    i32x16::from_fn(
                        simd,
                        #[inline(always)]
                        |lane| cells[places[lane] as u32 as usize],
                    )
                }
            };
            let values = masked(lanes, at, values, LIMIT as i32);
            bits = [bits[0] | bit_in_plane(values, 0), bits[1] | bit_in_plane(values, 1)];
            marks |= values;
        }
        (!marks.simd_lt(0).any_true()).then_some(bits)
    }
}
