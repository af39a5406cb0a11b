//! What some keys have in common, byte by byte.

use crate::engine::columns::Key;

pub(super) const BYTES: usize = size_of::<Key>();

pub(super) type KeyBytes = [u8; BYTES];

#[inline(always)]
fn bytes_of(key: &Key) -> KeyBytes {
    std::array::from_fn(|at| key[at / 8].to_le_bytes()[at % 8])
}

pub(super) struct Extent {
    pub least: KeyBytes,
    pub most: KeyBytes,
    /// All ones where a byte has been above the one before it, and below it.
    pub has_risen: KeyBytes,
    pub has_fallen: KeyBytes,
}

impl Extent {
    pub fn of(keys: impl Iterator<Item = Key>) -> Self {
        let (most, has_risen, has_fallen) = Default::default();
        let mut all = Self { least: [u8::MAX; BYTES], most, has_risen, has_fallen };
        keys.for_each(|key| {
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
}
