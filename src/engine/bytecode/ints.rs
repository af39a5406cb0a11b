//! The integer registers. Their number is fixed, so that using one needs no bounds check.

use std::ops::{Index, IndexMut};

use super::op::Int;

const MOST: usize = 1 << 11;

pub(super) struct Ints {
    values: [i64; MOST],
    /// How many are in use.
    pub len: usize,
}

impl Default for Ints {
    fn default() -> Self {
        Self { values: [0; MOST], len: 0 }
    }
}

impl Ints {
    /// A new register, which starts with `value`, if there is one left.
    pub fn push(&mut self, value: i64) -> Option<Int> {
        *self.values.get_mut(self.len)? = value;
        self.len += 1;
        Some(Int(self.len as u16 - 1))
    }
}

impl Index<Int> for Ints {
    type Output = i64;

    #[inline(always)]
    fn index(&self, register: Int) -> &i64 {
        &self.values[usize::from(register.0) % MOST]
    }
}

impl IndexMut<Int> for Ints {
    #[inline(always)]
    fn index_mut(&mut self, register: Int) -> &mut i64 {
        &mut self.values[usize::from(register.0) % MOST]
    }
}
