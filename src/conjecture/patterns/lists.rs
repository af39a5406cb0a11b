//! Samples of states that make no box: those with the least sums, for each length of list.

use super::sampling::{Case, Drawn, Plan, Quota, ends_sample};
use super::states::state_of;
use crate::base::error::Result;
use crate::base::limits::{Allowance, MeteredVec};
use crate::base::table::Entry;
use crate::exact::analysis::Analysis;
use crate::formula::{Lists, Order, Point, Points, Space, fitted_count};
use crate::language::eval::{BREAK, CONTINUE, Evaluator};

const LONGEST: usize = 7;
const LARGEST_SUM: i64 = 400;

/// The states with one length of list, by the sum of their numbers.
#[derive(Default)]
struct Stream {
    points: Points,
    entries: MeteredVec<Entry>,
    next_sum: i64,
    last_sum: i64,
}

impl Analysis {
    /// Gives the greatest value of each free coordinate, then of any list the greatest length and element.
    pub(super) fn draw_by_sums(
        &mut self,
        plan: &Plan,
        space: &Space,
        quota: Quota,
        case: &Case,
        drawn: &mut Drawn,
    ) -> Result<Option<Vec<i64>>> {
        let (longest, most_points, last_sum) = match space.has_list {
            true => (LONGEST, quota.points / (2 * LONGEST), LARGEST_SUM),
            false => (0, quota.points, quota.points as i64),
        };
        if !case.is_within(last_sum) {
            return Ok(None);
        }
        let mut streams: Vec<_> =
            (0..=longest).map(|_| Stream { last_sum, ..Stream::default() }).collect();
        let grown = self.within(quota.steps, quota.time, |solver| {
            let mut wanted = 4;
            while wanted < most_points {
                wanted += wanted / 2;
                for (len, stream) in streams.iter_mut().enumerate() {
                    match solver.extend_stream(stream, len, wanted, plan, space) {
                        // Rules often take it for granted that there is an element.
                        Err(error) if len < longest.min(1) && error.is_invalid() => {
                            stream.next_sum = i64::MAX
                        }
                        result => result?,
                    }
                }
            }
            Ok(())
        });
        grown.or_else(|error| if ends_sample(&error) { Ok(None) } else { Err(error) })?;
        let points =
            || streams.iter().flat_map(|stream| stream.points.iter()).map(|(point, _)| point);
        let greatest =
            |of: &dyn Fn(Point) -> Option<i64>| points().filter_map(of).max().unwrap_or(0);
        let element = greatest(&|point| point.list.iter().max().copied());
        let integers =
            (0..space.coordinates.len()).map(|index| greatest(&|point| Some(point.ints[index])));
        if !case.is_within(if space.has_list {
            element
        } else {
            integers.clone().max().unwrap_or(0)
        }) {
            return Ok(None);
        }
        for stream in &streams {
            for (index, ((point, _), entry)) in
                stream.points.iter().zip(stream.entries.iter()).enumerate()
            {
                let is_fitted = case.is_fitted && index < fitted_count(stream.entries.len());
                let ints = [point.ints, &case.params].concat();
                drawn.add(Point { ints: &ints, ..point }, entry, is_fitted, self)?;
            }
        }
        Ok(Some(
            integers.chain([greatest(&|point| Some(point.list.len() as i64)), element]).collect(),
        ))
    }

    fn extend_stream(
        &mut self,
        stream: &mut Stream,
        len: usize,
        wanted: usize,
        plan: &Plan,
        space: &Space,
    ) -> Result<()> {
        let (world, game, count) = (&self.world, self.selected, space.coordinates.len());
        let ascending_from = if plan.region.lists.is_ordered() { count } else { usize::MAX };
        while stream.entries.len() < wanted && stream.next_sum <= stream.last_sum {
            let mut visit = |numbers: &[i64]| {
                world.budget().tick(1)?;
                let mut numbers = numbers.to_vec();
                let (ints, list) = numbers.split_at_mut(count);
                ints.iter_mut()
                    .zip(&space.coordinates)
                    .for_each(|(x, range)| *x = x.saturating_add(*range.start()));
                plan.region.lists.member(list);
                let point = Point { ints, list };
                let ints = &plan.region.pins.filled(ints);
                let state = state_of(Point { ints, list }, world.program().signature(game));
                if Evaluator::new(world).stray_coordinate(game, &state)?.is_some() {
                    return Ok(());
                }
                let (entry, _) = self.answers.entry(world, game, &state, plan.measure)?;
                stream.entries.reserve(1, world.budget())?;
                stream.points.push(point, 0, world.budget())?;
                stream.entries.push(entry, world.budget())
            };
            for_each_split(
                stream.next_sum,
                count + len,
                ascending_from,
                &mut Vec::new(),
                &mut visit,
            )?;
            stream.next_sum += 1;
        }
        Ok(())
    }

    /// The narrower kinds of list that no small move leaves, for a game with one list.
    pub(crate) fn lists_that_play_keeps(&self, whole: Lists) -> Result<Vec<Lists>> {
        let orders = [whole.order, Order::Increasing, Order::Ascending, Order::Descending];
        let orders = orders.into_iter().take(if whole == Lists::ALL { 4 } else { 2 });
        let mut kept: Vec<Lists> = Vec::new();
        for lists in orders.flat_map(|order| [0, 1].map(|least| Lists { least, order, ..whole })) {
            let attempt =
                self.world.budget().within(Allowance::Steps(1 << 20), || self.play_keeps(lists));
            match attempt {
                Err(error) if !error.is_invalid() => return Err(error),
                Ok(Some(true)) if lists != whole => kept.push(lists),
                _ => {}
            }
        }
        kept.truncate(3);
        Ok(kept)
    }

    fn play_keeps(&self, lists: Lists) -> Result<bool> {
        let (world, game) = (&self.world, self.selected);
        let signature = world.program().signature(game);
        let (ints, mut is_kept) = (vec![2; signature.coordinates().len() - 1], true);
        for (sum, len) in (0..=7).flat_map(|sum| (1..=4).map(move |len| (sum, len))) {
            let ascending_from = if lists.is_ordered() { 0 } else { usize::MAX };
            for_each_split(sum, len, ascending_from, &mut Vec::new(), &mut |numbers| {
                let mut list = numbers.to_vec();
                lists.member(&mut list);
                let state = state_of(Point { ints: &ints, list: &list }, signature);
                if Evaluator::new(world).stray_coordinate(game, &state)?.is_some() {
                    return Ok(());
                }
                world.for_each_move(game, &state, &mut |option, _| {
                    let parts = option.parts().filter(|part| part.game == game);
                    let mut fields = parts.flat_map(|part| world.fields(game, part.state));
                    is_kept &=
                        fields.all(|(kind, words)| kind.is_integer() || lists.contains(words));
                    if is_kept { CONTINUE } else { BREAK }
                })
            })?;
        }
        Ok(is_kept)
    }
}

/// Visits each way to go on from `chosen` to `count` numbers, with the further ones adding up to
/// `sum`, and all from the index `ascending_from` on ascending.
fn for_each_split(
    sum: i64,
    count: usize,
    ascending_from: usize,
    chosen: &mut Vec<i64>,
    visit: &mut dyn FnMut(&[i64]) -> Result<()>,
) -> Result<()> {
    let left = (count - chosen.len()) as i64;
    if left == 0 {
        return if sum == 0 { visit(chosen) } else { Ok(()) };
    }
    let least = chosen.last().copied().filter(|_| chosen.len() > ascending_from).unwrap_or(0);
    let most = if chosen.len() >= ascending_from { sum / left } else { sum };
    for number in if left == 1 { least.max(sum) } else { least }..=most {
        chosen.push(number);
        for_each_split(sum - number, count, ascending_from, chosen, visit)?;
        chosen.pop();
    }
    Ok(())
}
