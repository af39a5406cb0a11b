//! What some keys have in common, byte by byte.

use crate::engine::columns::Key;

pub(super) const BYTES: usize = size_of::<Key>();

pub(super) type KeyBytes = [u8; BYTES];

#[inline(always)]
fn bytes_of(key: &Key) -> KeyBytes {
    std::array::from_fn(|at| key[at / 8].to_le_bytes()[at % 8])
}

pub(crate) struct Extent {
    /// The bits of all the keys together.
    pub(super) used: Key,
    pub(super) least: KeyBytes,
    pub(super) most: KeyBytes,
    /// All ones where a byte has been above the one before it, and below it.
    pub(super) has_risen: KeyBytes,
    pub(super) has_fallen: KeyBytes,
}

impl Extent {
    pub fn of(keys: impl Iterator<Item = Key>) -> Self {
        let (used, most, has_risen, has_fallen) = Default::default();
        let mut all = Self { used, least: [u8::MAX; BYTES], most, has_risen, has_fallen };
        keys.for_each(|key| {
            all.used = std::array::from_fn(|at| all.used[at] | key[at]);
            let bytes = bytes_of(&key);
            let earlier = bytes_of(&std::array::from_fn(|at| {
                key[at] << 8 | at.checked_sub(1).map_or(0, |before| key[before] >> 56)
            }));
            for at in 0..BYTES {
                all.least[at] = all.least[at].min(bytes[at]);
                all.most[at] = all.most[at].max(bytes[at]);
                all.has_risen[at] |= u8::from(bytes[at] > earlier[at]).wrapping_neg();
                all.has_fallen[at] |= u8::from(bytes[at] < earlier[at]).wrapping_neg();
            }
        });
        all
    }

    /// How many words it takes to hold any of the keys.
    pub fn width(&self) -> usize {
        1 + self.used.iter().rposition(|&word| word != 0).unwrap_or(0)
    }
}
