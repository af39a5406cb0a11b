//! Several threads on one search. All run the same search on one table, and each puts off the
//! positions that another is at work on, as in Weill's ABDADA.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

/// A position with fewer moves will soon be done, so it is not claimed.
const FEWEST_MOVES: u32 = 20;

pub(super) struct Crew {
    /// The hashes of the positions in hand. A clash only changes who searches what.
    in_hand: Vec<AtomicU32>,
    is_dismissed: AtomicBool,
}

/// Says that a thread is at work on a position, until it is dropped.
pub(super) struct Claim<'a> {
    place: &'a AtomicU32,
    /// Whether another thread was first.
    pub is_contested: bool,
}

impl Crew {
    pub fn new() -> Self {
        let in_hand = (0..1 << 12).map(|_| AtomicU32::new(0)).collect();
        Self { in_hand, is_dismissed: AtomicBool::new(false) }
    }

    #[inline]
    pub fn claim(&self, hash: u32, moves: u32) -> Option<Claim<'_>> {
        let place = &self.in_hand[hash as usize % self.in_hand.len()];
        (moves >= FEWEST_MOVES)
            .then(|| Claim { place, is_contested: place.swap(hash, Relaxed) == hash })
    }

    pub fn dismiss(&self) {
        self.is_dismissed.store(true, Relaxed);
    }

    #[inline]
    pub fn is_dismissed(&self) -> bool {
        self.is_dismissed.load(Relaxed)
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        if !self.is_contested {
            self.place.store(0, Relaxed);
        }
    }
}
