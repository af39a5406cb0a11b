//! The family of a case that leaves several heaps.

use super::affine::Affine;
use super::region::{Piece, Region, heap, narrow, whole_amounts};
use super::{Amounts, Kind};

fn part(index: usize) -> Affine {
    Affine::variable(1 + index)
}

/// How a case orders its parts. Only unordered sets of parts matter, so an order merely avoids
/// repeats, unless it is strict.
struct Order {
    /// The parts from smallest to largest, or `None` if they come in every order.
    ascending: Option<Vec<usize>>,
    unequal: bool,
}

impl Order {
    /// Removes the constraints between two parts.
    fn take(region: &mut Region, count: usize) -> Option<Self> {
        // (smaller, larger, the least gap)
        let mut links = Vec::new();
        for (a, b) in (0..count).flat_map(|a| (a + 1..count).map(move |b| (a, b))) {
            match region.take_range(part(b) - part(a)).into_inner() {
                (i64::MIN, i64::MAX) => {}
                (gap @ (0 | 1), i64::MAX) => links.push((a, b, gap)),
                (i64::MIN, gap @ (0 | -1)) => links.push((b, a, -gap)),
                _ => return None,
            }
        }
        let Some(&(.., gap)) = links.first() else {
            return Some(Self { ascending: None, unequal: false });
        };
        let mut ascending: Vec<usize> = Vec::new();
        while ascending.len() < count {
            let is_ready = |next: &usize| {
                links
                    .iter()
                    .all(|(smaller, larger, _)| larger != next || ascending.contains(smaller))
            };
            ascending.push((0..count).filter(|next| !ascending.contains(next)).find(is_ready)?);
        }
        let is_chain = ascending.windows(2).all(|pair| links.contains(&(pair[0], pair[1], gap)));
        is_chain.then_some(Self { ascending: Some(ascending), unequal: gap == 1 })
    }

    /// The least that each part can be, given its own bound and the order.
    fn least_parts(&self, bounds: &[i64]) -> Vec<i64> {
        let mut least = bounds.to_vec();
        for pair in self.ascending.iter().flat_map(|ascending| ascending.windows(2)) {
            least[pair[1]] = least[pair[1]].max(least[pair[0]].saturating_add(self.unequal.into()));
        }
        least
    }

    /// Whether `form` cannot fall when the parts rise from their least and keep their order.
    fn never_falls(&self, form: &Affine, count: usize) -> bool {
        let factor = |index: usize| form.coefficients[1 + index];
        match &self.ascending {
            Some(ascending) => (0..count).all(|first| {
                ascending[first..].iter().map(|&index| factor(index)).sum::<i128>() >= 0
            }),
            None => (0..count).all(|index| factor(index) >= 0),
        }
    }
}

/// `None` unless every part is a smaller heap, no error can arise, and the moves make up a family.
pub(super) fn classify(
    mut region: Region,
    count: usize,
    lowest: i64,
    refuses_strays: bool,
) -> Option<Piece> {
    let total = (0..count).map(part).fold(Affine::default(), |total, part| total + part);
    let (amounts, scattered) = region.take_amounts(heap() - total);
    let Some(least_amount) = amounts.least().filter(|_| region.heaps.least().is_some()) else {
        return Some(Piece::none_from(0));
    };
    region.memberships.is_empty().then_some(())?;
    if least_amount == i64::MIN {
        let is_free = count == 2 && scattered.is_none() && amounts == (i64::MIN..=i64::MAX).into();
        return is_free.then(|| two_smaller(region, lowest, refuses_strays))?;
    }
    // From here on variable 0 is the amount taken, unless there is only one.
    let amount = if amounts.count() == 1 { least_amount.into() } else { Affine::variable(0) };
    region
        .constraints
        .iter_mut()
        .for_each(|constraint| *constraint = constraint.substitute(0, amount + total).reduced());
    let order = Order::take(&mut region, count)?;
    let bounds = (0..count).map(|index| match region.take_range(part(index)).into_inner() {
        (least, i64::MAX) => Some(if refuses_strays { least } else { least.max(lowest) }),
        _ => None,
    });
    let own_least = order.least_parts(&bounds.collect::<Option<Vec<_>>>()?);
    let (least_part, highest_least) = (*own_least.iter().min()?, *own_least.iter().max()?);
    if least_part < lowest
        || least_amount < 0
        || least_part == 0 && (count > 2 || least_amount == 0)
    {
        return None;
    }
    // The family bounds only the smallest part. Any other condition must follow from that, or
    // stop mattering once the parts add up to enough.
    let family_bounds = order.least_parts(&vec![least_part; count]);
    region.ignore_heaps_below(
        family_bounds.iter().fold(least_amount, |sum, &part| sum.saturating_add(part)),
    );
    let mut least_total = 0;
    if own_least != family_bounds {
        (count == 2).then_some(())?;
        least_total = highest_least.saturating_mul(2);
    }
    for constraint in region.constraints.iter().filter(|constraint| constraint.coefficients[0] >= 0)
    {
        let at_least_amount = constraint.substitute(0, least_amount.into());
        let at_least = (0..count).fold(at_least_amount, |form, index| {
            form.substitute(1 + index, family_bounds[index].into())
        });
        if !(order.never_falls(constraint, count) && at_least.as_constant()? >= 0) {
            least_total =
                least_total.max(narrow((total - at_least_amount.reduced()).as_constant()?));
        }
    }
    region.constraints.iter().all(|constraint| constraint.coefficients[0] >= 0).then_some(())?;
    let from = if least_total == 0 {
        0
    } else {
        Some(amounts.greatest()?.saturating_add(least_total)).filter(|&from| from < i64::MAX)?
    };
    let parts = (count as i64..=count as i64).into();
    Some(region.piece(
        vec![Kind::Split {
            amounts: whole_amounts((amounts, scattered))?,
            parts,
            least_part,
            unequal: order.unequal,
        }],
        from,
    ))
}

fn two_smaller(mut region: Region, lowest: i64, refuses_strays: bool) -> Option<Piece> {
    let order = Order::take(&mut region, 2)?;
    let mut lower_bound = |form| {
        Some(region.take_range(form).into_inner())
            .filter(|&(_, most)| most == i64::MAX)
            .map(|(least, _)| least)
    };
    let mut least = [lower_bound(part(0))?, lower_bound(part(1))?];
    let gaps = [lower_bound(heap() - part(0))?, lower_bound(heap() - part(1))?];
    least = least.map(|least| if refuses_strays { least } else { least.max(lowest) });
    let (smaller, larger) =
        order.ascending.as_ref().map_or((0, 1), |ascending| (ascending[0], ascending[1]));
    let slack = i64::from(order.unequal);
    let others_follow = match order.ascending {
        Some(_) => {
            least[larger] <= least[smaller].saturating_add(slack)
                && gaps[smaller] <= gaps[larger].saturating_add(slack)
        }
        None => least[0] == least[1] && gaps[0] == gaps[1],
    };
    let (least, gap) = (least[smaller], gaps[larger]);
    let is_family = others_follow && region.constraints.is_empty() && least >= lowest && gap >= 1;
    is_family
        .then(|| region.piece(vec![Kind::TwoSmaller { least, gap, unequal: order.unequal }], 0))
}

/// A generator's partitions: variable 1 is their total, and variable 2 their number of parts.
pub(super) fn classify_partition(mut region: Region, unequal: bool, lowest: i64) -> Option<Piece> {
    let (total, count) = (Affine::variable(1), Affine::variable(2));
    let taken = region.take_amounts(heap() - total);
    let counts = region.take_runs(count).within(1..=i64::MAX);
    let (Some(least_amount), Some(least_count)) = (taken.0.least(), counts.least()) else {
        return Some(Piece::none_from(0));
    };
    if taken.0.count() == 1 {
        region.constraints.iter_mut().for_each(|constraint| {
            *constraint = constraint.substitute(0, total + least_amount.into())
        });
    }
    let mut follows = |form, known| {
        let (least, most) = region.take_range(form).into_inner();
        least <= known && most == i64::MAX
    };
    let is_family = follows(total, least_count)
        && follows(total - count, 0)
        && region.constraints.is_empty()
        && region.memberships.is_empty();
    (is_family && least_amount >= i64::from(least_count == 1)).then_some(())?;
    region.ignore_heaps_below(least_amount.saturating_add(least_count));
    let (amounts, least): (Amounts, i64) = (whole_amounts(taken)?, lowest.max(1));
    let parts = counts.within(2..=i64::MAX);
    let whole = (least_count == 1).then(|| Kind::Take { amounts: amounts.clone(), least });
    let split = parts.least().map(|_| Kind::Split {
        amounts,
        parts: parts.clone(),
        least_part: least,
        unequal,
    });
    Some(region.piece(whole.into_iter().chain(split).collect(), 0))
}
