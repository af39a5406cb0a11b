//! Conway's genus, which tells how a position behaves in misère sums with Nim heaps.

use std::fmt;
use std::sync::Arc;

use crate::base::answer::Nimber;

/// A position's value under normal play, with its *exponents*: the misère values of the position
/// plus 0, 1, 2, ... Nim heaps of size 2. These always end by alternating between two values.
///
/// It displays as in *Winning Ways*, with the exponents up to the first two that alternate for
/// ever: `4^146` stands for 4 with 1, 4, 6, 4, 6, ... If any has two digits, they are set apart,
/// as in `8^(8,10)`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Genus {
    value: u64,
    /// At least two, and as few as can be. The last two alternate for ever.
    exponents: Arc<[u64]>,
}

impl Genus {
    /// The last two of `exponents` alternate for ever.
    pub(crate) fn new(value: u64, mut exponents: &[u64]) -> Self {
        while let [.., earlier, _, last] = exponents
            && earlier == last
        {
            exponents = &exponents[..exponents.len() - 1];
        }
        Self { value, exponents: exponents.into() }
    }

    /// The value under normal play.
    pub fn value(&self) -> Nimber {
        self.value.into()
    }

    /// The misère value of the position plus `twos` Nim heaps of size 2.
    pub fn exponent(&self, twos: usize) -> Nimber {
        let settled = self.settled_from();
        self.exponents[twos.checked_sub(settled).map_or(twos, |past| settled + past % 2)].into()
    }

    /// The exponents alternate from this one on.
    pub(crate) fn settled_from(&self) -> usize {
        self.exponents.len() - 2
    }
}

impl fmt::Display for Genus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let exponents: Vec<String> = self.exponents.iter().map(u64::to_string).collect();
        match self.exponents.iter().all(|&exponent| exponent < 10) {
            true => write!(f, "{}^{}", self.value, exponents.concat()),
            false => write!(f, "{}^({})", self.value, exponents.join(",")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exponents_stop_where_they_start_to_alternate() {
        let genus = Genus::new(4, &[1, 4, 6, 4, 6, 4]);
        assert_eq!(genus.to_string(), "4^146");
        assert_eq!([0, 1, 2, 3, 100].map(|twos| u64::from(genus.exponent(twos))), [1, 4, 6, 4, 6]);
        assert_eq!(Genus::new(8, &[8, 10, 8]).to_string(), "8^(8,10)");
    }
}
