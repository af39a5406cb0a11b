//! The lists that a formula is claimed for. Rules for coins on a strip, say, accept any list, but
//! make sense only for increasing ones.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Lists {
    /// The least element: 0 or 1.
    pub least: i64,
    pub order: Order,
    /// `None` if they may have any length.
    pub longest: Option<usize>,
    /// Whether the formula is applied to the elements in ascending order, whatever theirs is.
    pub sorts: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    Any,
    Ascending,
    Increasing,
    Descending,
}

impl Lists {
    pub const ALL: Self = Self { least: 0, order: Order::Any, longest: None, sorts: false };
    pub const BAGS: Self = Self { order: Order::Ascending, ..Self::ALL };

    pub fn contains(self, list: &[i64]) -> bool {
        let in_order = |a: &i64, b: &i64| match self.order {
            Order::Any => true,
            Order::Ascending => a <= b,
            Order::Increasing => a < b,
            Order::Descending => a >= b,
        };
        self.longest.is_none_or(|longest| list.len() <= longest)
            && list.iter().all(|&element| element >= self.least)
            && list.is_sorted_by(in_order)
    }

    /// Whether [`Lists::member`] wants its numbers ascending.
    pub fn is_ordered(self) -> bool {
        self.order != Order::Any
    }

    /// Turns any numbers from 0 up into a member. Each member comes from just one list.
    pub fn member(self, numbers: &mut [i64]) {
        for (index, number) in (0..).zip(numbers.iter_mut()) {
            *number += self.least + if self.order == Order::Increasing { index } else { 0 };
        }
        if self.order == Order::Descending {
            numbers.reverse();
        }
    }

    /// A member whose sublists are members too, and small enough to compute.
    pub fn example(self) -> Vec<i64> {
        let mut numbers = match self.order {
            Order::Any => vec![3, 0, 1, 2, 1],
            Order::Increasing => vec![0, 0, 1, 1, 3],
            Order::Ascending | Order::Descending => vec![0, 1, 1, 2, 3],
        };
        self.member(&mut numbers);
        numbers
    }

    /// Such as "increasing lists of positive numbers".
    pub fn describe(self) -> String {
        let order = match self.order {
            Order::Any => "",
            Order::Ascending => "ascending ",
            Order::Increasing => "strictly increasing ",
            Order::Descending => "descending ",
        };
        let positive = if self.least > 0 { " of positive numbers" } else { "" };
        let short = self.longest.map(|longest| format!(", up to {longest} long"));
        format!("{order}lists{positive}{}", short.unwrap_or_default())
    }
}
