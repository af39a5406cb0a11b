//! The values of very many states, in few words.

/// The `len` values `first`, `first + step` and so on, each held by `times` states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ValueRun {
    pub first: u64,
    /// At least 1, as are `len` and `times`.
    pub step: u64,
    pub len: u64,
    pub times: u64,
}

impl ValueRun {
    /// One value, held by `times` states.
    pub fn of(value: u64, times: u64) -> Self {
        Self { first: value, step: 1, len: 1, times }
    }

    /// The values of `count` states, which rise by `step` from one to the next. It may be 0.
    pub fn rising(first: u64, step: u64, count: u64) -> Self {
        if step == 0 { Self::of(first, count) } else { Self { first, step, len: count, times: 1 } }
    }

    pub fn last(self) -> u64 {
        self.first + (self.len - 1) * self.step
    }

    pub fn values(self) -> impl Iterator<Item = u64> {
        (0..self.len).map(move |index| self.first + index * self.step)
    }

    /// The value of the sum of all its states.
    pub fn xor(self) -> u64 {
        let below = |end: u64| [0, end.wrapping_sub(1), 1, end][(end % 4) as usize];
        match self {
            Self { times, .. } if times % 2 == 0 => 0,
            Self { len: ..=16, .. } => self.values().fold(0, |all, value| all ^ value),
            Self { first, step, len, .. } if step.is_power_of_two() => {
                let (high, low) = (first / step, first % step);
                (below(high + len) ^ below(high)) * step + low * (len % 2)
            }
            // A bit of the xor is the parity of the sum of the values shifted down to it.
            Self { first, step, len, .. } => (0..u64::BITS)
                .map(|bit| {
                    (floor_sum(len.into(), 1 << bit, step.into(), first.into()) as u64 & 1) << bit
                })
                .sum(),
        }
    }
}

/// The sum of `(step * i + first) / divisor` for `i` below `len`, modulo 2^128. It counts the
/// lattice points under a line, and swaps the axes as Euclid's algorithm does.
fn floor_sum(len: u128, divisor: u128, step: u128, first: u128) -> u128 {
    if len == 0 {
        return 0;
    }
    let whole =
        (len * (len - 1) / 2).wrapping_mul(step / divisor).wrapping_add(len * (first / divisor));
    let (step, top) = (step % divisor, step % divisor * len + first % divisor);
    whole.wrapping_add(floor_sum(top / divisor, step, divisor, top % divisor))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_xor_of_a_run_is_that_of_its_values() {
        for (first, step) in [(0, 1), (5, 1), (7, 4), (3, 3), (1 << 60, 12), (99, (1 << 50) + 1)] {
            for len in 0..70 {
                let run = ValueRun { first, step, len, times: 3 };
                assert_eq!(run.xor(), run.values().fold(0, |all, value| all ^ value), "{run:?}");
            }
        }
    }
}
