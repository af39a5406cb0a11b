//! Sets whose members follow a linear recurrence, and grow exponentially.

use smallvec::SmallVec;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Progression {
    /// The first members, ascending.
    pub seeds: Vec<i64>,
    /// One per seed. The next member is the sum of the products with the latest members, oldest
    /// first, plus `constant`.
    pub weights: Vec<i64>,
    pub constant: i64,
}

impl Progression {
    /// Ends far beyond 64 bits.
    pub fn members(&self) -> impl Iterator<Item = i128> {
        let mut window: SmallVec<[i128; 8]> = self.seeds.iter().map(|&seed| seed.into()).collect();
        std::iter::from_fn(move || {
            let oldest = window[0];
            let products = window.iter().zip(&self.weights).map(|(x, &by)| x * i128::from(by));
            let next = products.sum::<i128>() + i128::from(self.constant);
            window.remove(0);
            window.push(next);
            (next.abs() < 1 << 110).then_some(oldest)
        })
    }

    /// Whether it rises past 64 bits in few enough steps to be walked for every question.
    pub fn is_exponential(&self) -> bool {
        const MOST_MEMBERS: usize = 400;
        let members: Vec<i128> = self.members().take(MOST_MEMBERS).collect();
        members.is_sorted_by(|a, b| a < b) && members.last() > Some(&i64::MAX.into())
    }

    pub fn cost(&self) -> usize {
        let coefficients = self.weights.iter().chain([&self.constant]);
        self.seeds.len() + coefficients.filter(|&&weight| weight != 0).count()
    }
}
