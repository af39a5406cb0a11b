//! Moves that go any distance in a fixed direction, as in Wythoff's game.
//!
//! Such a move reaches every earlier cell of a line, so each line keeps the set of its values, and
//! a state's options are the union of the sets of the lines through it. Cells that follow each
//! other on a line are a fixed distance apart in the table, so the lines in use form a ring.

mod directions;
mod runs;

use std::ops::Range;

pub(super) use directions::directions;
use directions::distance;
pub(super) use runs::Beside;

use super::machine::Mask;
use super::region::{Cell, Point, Region};
use crate::base::arrange::Arrange;
use crate::base::error::Result;
use crate::base::limits::{Budget, MeteredVec};
use crate::language::eval::{Evaluator, World};

const CHUNK_WORDS: usize = 8;
const CHUNK_VALUES: usize = 64 * CHUNK_WORDS;

/// Part of a set of values, a bit for each.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(align(64))]
struct Chunk([u64; CHUNK_WORDS]);

impl Chunk {
    const FULL: Self = Self([u64::MAX; CHUNK_WORDS]);
}

/// The sets of all lines, for a sweep that visits each cell of the region in turn.
pub(super) struct Rays {
    rings: Vec<Ring>,
    /// The chunks in a line's set.
    width: usize,
    /// By axis, the greatest coordinate that is in range.
    highest: Point,
}

/// The lines in one direction.
struct Ring {
    step: Point,
    /// The guards of the rules that move along it. One is `None` if its rule has no guard.
    guards: Vec<Option<usize>>,
    /// The lanes of the current batch that may move along it.
    open: Mask,
    /// For each axis along which it moves, the coordinates from which a step stays in the box.
    inner: Vec<(usize, Range<i64>)>,
    lines: MeteredVec<Line>,
    sets: MeteredVec<Chunk>,
    /// The line through the current cell.
    current: usize,
}

#[derive(Clone, Copy, Default)]
struct Line {
    /// How many chunks at the start of its set are full.
    full: u32,
    has_failed: bool,
}

impl Line {
    #[inline(always)]
    fn count_full(&mut self, set: &[Chunk]) {
        while set.get(self.full as usize) == Some(&Chunk::FULL) {
            self.full += 1;
        }
    }
}

impl Rays {
    /// Each step comes with the guard of its rule.
    pub fn new(
        world: &World,
        region: &Region,
        mut steps: Vec<(Point, Option<usize>)>,
    ) -> Result<Self> {
        steps.arrange();
        let bounds = &world.program().rules(region.game).expect("rays come from rules").bounds;
        let highest = bounds.iter().map(|bounds| Ok(Evaluator::new(world).ends(bounds)?.1));
        let ring = |alike: &[(Point, Option<usize>)]| {
            let (step, guards) = (alike[0].0.clone(), alike.iter().map(|it| it.1).collect());
            let len = distance(&step, region) as usize;
            let lines = MeteredVec::filled(len, Line::default(), world.budget())?;
            let moving =
                region.axes.iter().zip(&step).enumerate().filter(|(_, (_, step))| **step != 0);
            let inner = moving
                .map(|(index, (axis, step))| (index, axis.first - step..axis.last + 1 - step))
                .collect();
            Ok(Ring {
                step,
                guards,
                open: Mask::default(),
                inner,
                lines,
                sets: MeteredVec::filled(len, Chunk::default(), world.budget())?,
                current: 0,
            })
        };
        let rings = steps.chunk_by(|a, b| a.0 == b.0).map(ring).collect::<Result<_>>()?;
        Ok(Self { rings, width: 1, highest: highest.collect::<Result<_>>()? })
    }

    pub fn direction_count(&self) -> usize {
        self.rings.len()
    }

    /// Starts on a batch, whose lanes have `passed` each guard.
    pub fn open(&mut self, passed: &[Mask]) {
        for ring in &mut self.rings {
            let lanes = ring.guards.iter().map(|it| it.map_or(!Mask::default(), |it| passed[it]));
            ring.open = lanes.fold(Mask::default(), |all, lanes| all | lanes);
        }
    }

    /// The rings that the state in this lane moves along.
    #[inline(always)]
    fn open_rings(&self, lane: usize) -> impl Iterator<Item = &Ring> {
        self.rings.iter().filter(move |ring| ring.open.has(lane))
    }

    /// Starts the lines that begin at the current cell, and tells whether all its rays have values.
    #[inline(always)]
    pub fn arrive(
        &mut self,
        lane: usize,
        state: &[i64],
        region: &Region,
        escapes: &mut [i64],
    ) -> bool {
        let mut has_failed = false;
        for ring in &mut self.rings {
            let next = || state.iter().zip(&ring.step[..]).map(|(x, step)| x + step);
            let mut is_inner = true;
            for (axis, inner) in &ring.inner {
                is_inner &= inner.contains(&state[*axis]);
            }
            if !is_inner {
                let ends = region.axes.iter().zip(&self.highest);
                let is_in_range = next()
                    .zip(ends)
                    .all(|(x, (axis, &highest))| (axis.first..=highest).contains(&x));
                if is_in_range {
                    escapes.iter_mut().zip(next()).for_each(|(most, x)| *most = x.max(*most));
                }
                ring.lines[ring.current] = Line { full: 0, has_failed: is_in_range };
                ring.sets[ring.current * self.width..][..self.width].fill(Chunk::default());
            }
            has_failed |= ring.lines[ring.current].has_failed & ring.open.has(lane);
        }
        !has_failed
    }

    /// The first word in which the current cell's rays miss a value.
    #[inline(always)]
    pub fn first_open_word(&self, lane: usize) -> usize {
        let mut full = 0;
        for ring in self.open_rings(lane) {
            full = full.max(ring.lines[ring.current].full as usize);
        }
        for index in full..self.width {
            let mut union = [0; CHUNK_WORDS];
            for ring in self.open_rings(lane) {
                let Chunk(words) = &ring.sets[ring.current * self.width + index];
                (0..CHUNK_WORDS).for_each(|word| union[word] |= words[word]);
            }
            let open = (0..CHUNK_WORDS)
                .fold(0, |open, word| open | u32::from(union[word] != u64::MAX) << word);
            if open != 0 {
                return index * CHUNK_WORDS + open.trailing_zeros() as usize;
            }
        }
        self.width * CHUNK_WORDS
    }

    /// The bits for the 64 values from `64 * word` on that the current cell's rays reach.
    #[inline(always)]
    pub fn word(&self, lane: usize, word: usize) -> u64 {
        let mut union = 0;
        for ring in self.open_rings(lane).filter(|_| word < self.width * CHUNK_WORDS) {
            union |=
                ring.sets[ring.current * self.width + word / CHUNK_WORDS].0[word % CHUNK_WORDS];
        }
        union
    }

    /// Adds the current cell to its lines, and moves on to the next.
    #[inline(always)]
    pub fn leave(&mut self, cell: Cell, budget: &Budget) -> Result<()> {
        while cell >= 0 && cell as usize / CHUNK_VALUES >= self.width {
            self.widen(budget)?;
        }
        for ring in &mut self.rings {
            let (line, set) = (
                &mut ring.lines[ring.current],
                &mut ring.sets[ring.current * self.width..][..self.width],
            );
            if let Ok(value) = usize::try_from(cell) {
                let word = &mut set[value / CHUNK_VALUES].0[value / 64 % CHUNK_WORDS];
                *word |= 1 << (value % 64);
                if *word == u64::MAX {
                    line.count_full(set);
                }
            } else {
                line.has_failed = true;
            }
            ring.current = if ring.current + 1 == ring.lines.len() { 0 } else { ring.current + 1 };
        }
        Ok(())
    }

    #[cold]
    fn widen(&mut self, budget: &Budget) -> Result<()> {
        let (old, new) = (self.width, (self.width * 3).div_ceil(2));
        for ring in &mut self.rings {
            ring.sets.resize(ring.lines.len() * new, Chunk::default(), budget)?;
        }
        for ring in &mut self.rings {
            for line in (0..ring.lines.len()).rev() {
                ring.sets.copy_within(line * old..(line + 1) * old, line * new);
                ring.sets[line * new + old..(line + 1) * new].fill(Chunk::default());
            }
        }
        self.width = new;
        Ok(())
    }
}
