//! Values that repeat along each of several axes, perhaps with a saltus: the coordinates
//! themselves, or the diagonal and the distance from it.

use super::{Fitter, residues};
use crate::base::arrange::Arrange;
use crate::base::error::Result;
use crate::base::operator::Relation;
use crate::base::ranges::for_each_point;
use crate::formula::function::Op;
use crate::formula::term::Term;

const MOST_AXES: usize = 4;
const LONGEST_PERIOD: i64 = 32;
const LARGEST_TABLE: i64 = 1024;

type Place = [i64; MOST_AXES];
type Grid = foldhash::HashMap<Place, i64>;

pub(super) fn search(fitter: &mut Fitter) -> Result<()> {
    let space = &fitter.sample.space;
    let count = space.coordinates.len();
    if space.has_list || space.params > 0 || !(2..=MOST_AXES).contains(&count) {
        return Ok(());
    }
    let everywhere = Term::Bool(true);
    let coordinates: Vec<Term> = (0..count).map(Term::Argument).collect();
    let mut terms = vec![along(fitter, &coordinates, &everywhere)?];
    if let [a, b] = &coordinates[..] {
        let diagonal = [Op::Min, Op::Distance].map(|op| a.clone().with(op, b.clone()));
        terms.push(along(fitter, &diagonal, &everywhere)?);
        let is_above = a.clone().is(Relation::Less, b.clone());
        let side =
            |low: &Term, high: &Term| [low.clone(), high.clone().with(Op::Subtract, low.clone())];
        let above = along(fitter, &side(a, b), &is_above)?;
        let below = along(fitter, &side(b, a), &is_above.clone().negated())?;
        terms.push(above.zip(below).map(|(above, below)| is_above.choose(above, below)));
    }
    terms.into_iter().flatten().try_for_each(|term| fitter.offer(term).map(drop))
}

/// Along one axis from `start` on, the value rises by `saltus` in each `period`.
struct Repeat {
    least: i64,
    start: i64,
    period: i64,
    saltus: i64,
}

/// A table over `axes` for the points in `region`.
fn along(fitter: &Fitter, axes: &[Term], region: &Term) -> Result<Option<Term>> {
    let (mut grid, fitting) = (Grid::default(), &fitter.sample.fitting);
    let _lease = fitter.budget.lease(fitting.len() * 2 * size_of::<(Place, i64)>())?;
    for (point, value) in fitting.iter().filter(|&(point, _)| region.at(point) == Some(1)) {
        let mut place = Place::default();
        for (slot, axis) in place.iter_mut().zip(axes) {
            *slot = axis.at(point).map_or(-1, |x| x as i64);
        }
        if place.iter().any(|&x| x < 0) || *grid.entry(place).or_insert(value) != value {
            return Ok(None);
        }
    }
    let mut places: Vec<Place> = grid.keys().copied().collect();
    places.arrange();
    fitter.budget.tick(places.len() as u64 * LONGEST_PERIOD as u64)?;
    let repeats = (0..axes.len()).map(|axis| Repeat::fit(&grid, &places, axis));
    let Some(repeats) = repeats.collect::<Option<Vec<Repeat>>>() else { return Ok(None) };
    if repeats.iter().map(Repeat::len).product::<i64>() > LARGEST_TABLE.min(places.len() as i64 / 2)
    {
        return Ok(None);
    }
    let ranges: Vec<_> = repeats.iter().map(|it| it.least..=it.start + it.period - 1).collect();
    let mut entries = Vec::new();
    let is_full = for_each_point(&ranges, |point| {
        let mut place = Place::default();
        place[..point.len()].copy_from_slice(point);
        let risen: i64 = repeats.iter().zip(point).map(|(it, x)| x / it.period * it.saltus).sum();
        grid.get(&place).map(|value| entries.push(value - risen)).ok_or(())
    });
    let (mut index, mut risen) = (Term::Int(0), Term::Int(0));
    for (repeat, x) in repeats.iter().zip(axes) {
        index = index.with(Op::Multiply, repeat.len()).with(Op::Add, repeat.index(x));
        risen =
            risen.with(Op::Add, x.clone().with(Op::Divide, repeat.period).affine(repeat.saltus, 0));
    }
    Ok(is_full.ok().map(|()| risen.with(Op::Add, residues::table(&entries, index))))
}

impl Repeat {
    fn fit(grid: &Grid, places: &[Place], axis: usize) -> Option<Self> {
        let least = places.iter().map(|place| place[axis]).min()?;
        let most = places.iter().map(|place| place[axis]).max()?;
        let mut downwards = places.to_vec();
        downwards.arrange_by_key(|place| -place[axis]);
        let with_period = |period: i64| {
            let mut rises = downwards.iter().filter_map(|place| {
                let mut next = *place;
                next[axis] += period;
                Some((place[axis], grid.get(&next)? - grid[place]))
            });
            let (_, saltus) = rises.next()?;
            let start = rises.find(|&(_, rise)| rise != saltus).map_or(least, |(x, _)| x + 1);
            (start + 2 * period <= most + 1).then_some(Self { least, start, period, saltus })
        };
        (1..=LONGEST_PERIOD).filter_map(with_period).min_by_key(Self::len)
    }

    /// The number of entries that it needs.
    fn len(&self) -> i64 {
        self.start - self.least + self.period
    }

    fn index(&self, x: &Term) -> Term {
        let (offset, settled) = (x.clone().with(Op::Subtract, self.least), self.start - self.least);
        let class = x.clone().with(Op::Subtract, self.start).with(Op::Remainder, self.period);
        match (settled, self.period) {
            (0, _) => class,
            (_, 1) => offset.with(Op::Min, settled),
            _ => x
                .clone()
                .is(Relation::Less, self.start)
                .choose(offset, class.with(Op::Add, settled)),
        }
    }
}
