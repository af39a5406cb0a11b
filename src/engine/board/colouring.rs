//! Colour refinement: moves that play different parts in a position get different colours.

use fearless_simd::{Level, dispatch, prelude::*, u8x64};

use super::mask::{Mask, ODD};
use super::moves::{Bytes, Moves, SPOILS};

/// The colours of the moves of one position. They do not depend on how the moves are numbered.
pub(super) struct Colouring<const W: usize> {
    pub position: Mask<W>,
    /// Each move of the position, with its colour.
    pub members: Vec<(usize, u64)>,
    level: Level,
}

/// What a move adds to its neighbours' sums.
#[inline(always)]
fn byte(colour: u64) -> u8 {
    (colour >> 56) as u8
}

#[inline(always)]
fn recoloured(colour: u64, sum: u8) -> u64 {
    (colour.rotate_left(32) ^ u64::from(sum)).wrapping_mul(ODD)
}

impl<const W: usize> Colouring<W> {
    pub fn new() -> Self {
        Self { position: Mask::EMPTY, members: Vec::new(), level: Level::new() }
    }

    /// Colours each move by its degree, and then a few times by its neighbours' colours. Returns a
    /// fingerprint of the position.
    #[inline(never)]
    pub fn refine(&mut self, moves: &Moves<W>, position: Mask<W>) -> u64 {
        dispatch!(self.level, simd => self.refine_with(simd, moves, position))
    }

    #[inline(always)]
    fn refine_with<S: Simd>(&mut self, simd: S, moves: &Moves<W>, position: Mask<W>) -> u64 {
        self.position = position;
        self.members.clear();
        for member in position.members() {
            // While all have one colour, a count gives the sum.
            let sum = |all: &[Mask<W>], bits: u8| {
                (all[member] & position).len() * u32::from(byte(ODD) & bits)
            };
            let sum = sum(&moves.spoils, SPOILS) + sum(&moves.spoiled, !SPOILS);
            self.members.push((member, recoloured(ODD, sum as u8)));
        }
        for _ in 0..(2 + self.members.len() / 40).min(7) {
            let sums = self.sums(simd, moves);
            for (member, colour) in &mut self.members {
                let sum = sums.as_flattened()[*member % (64 * W)];
                *colour = recoloured(*colour, sum);
            }
        }
        self.members.iter().fold(0, |sum, &(_, colour)| sum.wrapping_add(colour ^ colour >> 29))
    }

    /// For each move, the sum of a byte of each neighbour's colour.
    #[inline(always)]
    fn sums<S: Simd>(&self, simd: S, moves: &Moves<W>) -> Bytes<W> {
        let mut sums = [u8x64::splat(simd, 0); W];
        for &(member, colour) in &self.members {
            // With a fixed range, the sums stay in registers.
            for word in if W <= 2 { 0..W } else { moves.spans[member].clone() } {
                let links = u8x64::from_slice(simd, &moves.links[member][word]);
                sums[word] += links & byte(colour);
            }
        }
        let mut bytes = [[0; 64]; W];
        for word in 0..W {
            sums[word].store_slice(&mut bytes[word]);
        }
        bytes
    }

    /// Roughly the share of the moves that have the colour of an earlier one.
    pub fn repetition(&self) -> f32 {
        let (mut seen, mut repeats) = ([0u64; 64], 0);
        for &(_, colour) in &self.members {
            let (word, bit) = (&mut seen[(colour >> 58) as usize], colour >> 52 & 63);
            repeats += *word >> bit & 1;
            *word |= 1 << bit;
        }
        repeats as f32 / self.members.len() as f32
    }

    /// Whether each colour may have an even number of moves.
    pub fn is_paired(&self) -> bool {
        self.members.iter().fold(0, |odd, &(_, colour)| odd ^ colour) == 0
    }
}
