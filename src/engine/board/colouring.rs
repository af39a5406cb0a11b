//! Colour refinement: moves that play different parts in a position get different colours.

use fearless_simd::{Level, dispatch, prelude::*, u8x64};

use super::mask::{Mask, ODD};
use super::moves::{Bytes, Moves};

/// The colours of the moves of one position. They do not depend on how the moves are numbered.
pub(super) struct Colouring<const W: usize> {
    pub position: Mask<W>,
    /// Each move of the position, with its colour.
    pub members: Vec<(usize, u64)>,
    level: Level,
}

impl<const W: usize> Colouring<W> {
    pub fn new() -> Self {
        Self { position: Mask::EMPTY, members: Vec::new(), level: Level::new() }
    }

    /// Colours each move by its degree, and then a few times by its neighbours' colours. Returns a
    /// fingerprint of the position.
    #[inline(never)]
    pub fn refine(&mut self, moves: &Moves<W>, position: Mask<W>) -> u64 {
        self.position = position;
        self.members.clear();
        self.members.extend(position.members().map(|member| (member, ODD)));
        for _ in 0..(3 + self.members.len() / 40).min(8) {
            let sums = dispatch!(self.level, simd => self.sums(simd, moves));
            for (member, colour) in &mut self.members {
                let sum = sums.as_flattened()[*member % (64 * W)];
                *colour = (colour.rotate_left(32) ^ u64::from(sum)).wrapping_mul(ODD);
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
                sums[word] += links & (colour >> 56) as u8;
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
