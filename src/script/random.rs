//! The numbers that a `generate` block draws. A seed gives the same ones in every release.

/// SplitMix64, by Steele, Lea and Flood.
#[derive(Default)]
pub(super) struct Random(pub u64);

impl Random {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ mixed >> 31
    }

    /// Takes as many top bits as `most` has, until they are no more than it.
    pub fn up_to(&mut self, most: u64) -> u64 {
        loop {
            let drawn = self.next().checked_shr(most.leading_zeros()).unwrap_or(0);
            if drawn <= most {
                return drawn;
            }
        }
    }
}
