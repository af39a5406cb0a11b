//! A long row of values, each stored in as few bytes as the largest needs.

use std::ops::Range;

use crate::base::error::Result;
use crate::base::limits::{Budget, MeteredVec};

/// Pushing a value that does not fit widens the whole row: nothing ever wraps.
#[derive(Debug)]
pub(crate) enum Values {
    U8(MeteredVec<u8>),
    U16(MeteredVec<u16>),
    U32(MeteredVec<u32>),
    U64(MeteredVec<u64>),
}

/// Evaluates `$body` with `$row` bound to the vector inside, whatever its width.
macro_rules! with_row {
    ($values:expr, $row:ident => $body:expr) => {
        match $values {
            $crate::base::values::Values::U8($row) => $body,
            $crate::base::values::Values::U16($row) => $body,
            $crate::base::values::Values::U32($row) => $body,
            $crate::base::values::Values::U64($row) => $body,
        }
    };
}
pub(crate) use with_row;

/// An integer type that a row may be stored in.
pub(crate) trait Width: Copy + Default + Eq + Into<u64> + TryFrom<u64> {
    fn wrap(row: MeteredVec<Self>) -> Values;

    #[inline]
    fn wide(self) -> u64 {
        self.into()
    }

    #[inline]
    fn narrow(value: u64) -> Option<Self> {
        value.try_into().ok()
    }
}

macro_rules! width {
    ($($int:ty => $variant:ident),*) => {$(
        impl Width for $int {
            fn wrap(row: MeteredVec<Self>) -> Values {
                Values::$variant(row)
            }
        }
    )*};
}
width!(u8 => U8, u16 => U16, u32 => U32, u64 => U64);

impl Default for Values {
    fn default() -> Self {
        Self::U8(MeteredVec::default())
    }
}

impl Values {
    #[inline]
    pub fn len(&self) -> usize {
        with_row!(self, row => row.len())
    }

    #[inline]
    pub fn at(&self, index: usize) -> u64 {
        with_row!(self, row => row[index].wide())
    }

    /// How many more bytes the row needs to hold `len` values as wide as its present ones.
    pub fn bytes_to_reach(&self, len: usize) -> usize {
        fn bytes<T>(row: &MeteredVec<T>, len: usize) -> usize {
            len.saturating_sub(row.capacity()).saturating_mul(size_of::<T>())
        }
        with_row!(self, row => bytes(row, len))
    }

    /// Makes room for `len` values in all, or refuses.
    pub fn reserve_total(&mut self, len: usize, budget: &Budget) -> Result<()> {
        with_row!(self, row => row.reserve(len.saturating_sub(row.len()), budget))
    }

    #[inline]
    pub fn push(&mut self, value: u64, budget: &Budget) -> Result<()> {
        with_row!(self, row => if let Some(narrow) = Width::narrow(value) {
            return row.push(narrow, budget);
        });
        self.widen(budget)?;
        self.push(value, budget)
    }

    pub fn extend_from_bytes(&mut self, values: &[u8], budget: &Budget) -> Result<()> {
        match self {
            Self::U8(row) => row.extend_from_slice(values, budget),
            _ => values.iter().try_for_each(|&value| self.push(value.into(), budget)),
        }
    }

    #[cold]
    fn widen(&mut self, budget: &Budget) -> Result<()> {
        fn widened<A: Width, B: Width + From<A>>(
            row: &MeteredVec<A>,
            budget: &Budget,
        ) -> Result<Values> {
            let mut wider = MeteredVec::default();
            wider.reserve(row.capacity(), budget)?;
            row.iter().try_for_each(|&value| wider.push(B::from(value), budget))?;
            Ok(B::wrap(wider))
        }
        *self = match self {
            Self::U8(row) => widened::<_, u16>(row, budget)?,
            Self::U16(row) => widened::<_, u32>(row, budget)?,
            Self::U32(row) => widened::<_, u64>(row, budget)?,
            Self::U64(_) => unreachable!("every value fits in 64 bits"),
        };
        Ok(())
    }

    pub fn copy_of(&self, indices: Range<usize>, budget: &Budget) -> Result<Self> {
        with_row!(self, row => {
            let mut copy = MeteredVec::default();
            copy.extend_from_slice(&row[indices], budget)?;
            Ok(Width::wrap(copy))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_widens_and_keeps_its_values() {
        let (mut row, budget) = (Values::default(), Budget::default());
        let pushed = [3, 255, 256, 7, 1 << 16, 1 << 40, u64::MAX];
        pushed.iter().for_each(|&value| row.push(value, &budget).unwrap());
        assert_eq!((0..row.len()).map(|index| row.at(index)).collect::<Vec<_>>(), pushed);
    }
}
