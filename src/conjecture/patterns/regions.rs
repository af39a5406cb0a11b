//! The parts of a game that one formula may be for: kinds of list, pinned coordinates, and params
//! in a given order.

use std::sync::Arc;

use super::constants;
use crate::base::arrange::Arrange;
use crate::base::error::Result;
use crate::base::operator::Relation;
use crate::base::ranges::for_each_point;
use crate::exact::analysis::Analysis;
use crate::formula::{Lists, Pin, Pins, Point, Term};
use crate::input::variation::Assignment;
use crate::language::eval::{Value, World};
use crate::language::program::{GameSignature, GlobalId, Symbol};
use crate::language::state::ListOrder;

/// By the number of params: the largest value that each is tried with.
const LARGEST_TRIED: [i64; 4] = [0, 12, 7, 6];
/// A sample must go well past a pinned coordinate.
const LARGEST_PINNED: i64 = 1000;
/// How far from another a coordinate may be, to be taken to follow it.
const NEAR: u64 = 2;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Region {
    pub lists: Lists,
    pub pins: Pins,
    /// If there is one, the formula takes params. Otherwise they stay as they are.
    pub family: Option<Family>,
}

impl Region {
    /// `None` unless the state is made of integers and at most one list.
    pub fn whole(signature: &GameSignature) -> Option<Self> {
        let others = signature.coordinates().iter().filter(|(_, kind)| !kind.is_integer());
        let lists = match others.map(|(_, kind)| kind.as_list()).collect::<Vec<_>>()[..] {
            [] | [Some(ListOrder::Kept)] if !signature.coordinates().is_empty() => Lists::ALL,
            [Some(ListOrder::Sorted)] => Lists::BAGS,
            _ => return None,
        };
        Some(Self { lists, pins: Pins::default(), family: None })
    }

    /// What the integers of a point must meet.
    pub fn domain(&self) -> Term {
        self.family.iter().fold(self.pins.hold(), |all, family| all.and(family.condition.clone()))
    }
}

/// The ways to pin the smallest of these coordinates, or those that are nearly equal, that leave
/// something free.
pub(crate) fn pins_through(ints: &[i64], has_list: bool) -> Vec<Pins> {
    let mut small: Vec<Pin> = (ints.iter().enumerate())
        .filter(|(_, x)| x.unsigned_abs() <= LARGEST_PINNED as u64)
        .map(|(at, &offset)| Pin { at, beside: None, offset })
        .collect();
    small.arrange_by_key(|pin| (pin.offset.abs(), std::cmp::Reverse(pin.at)));
    small.truncate((ints.len() + usize::from(has_list)).saturating_sub(1));
    let mut followers: Vec<Pin> = Vec::new();
    for (at, &x) in ints.iter().enumerate() {
        let is_free = |&other: &usize| followers.iter().all(|pin| pin.at != other);
        let near = (0..at).filter(is_free).find(|&other| ints[other].abs_diff(x) <= NEAR);
        followers.extend(near.map(|other| Pin { at, beside: near, offset: x - ints[other] }));
    }
    let each = (1..=small.len()).map(|count| small[..count].to_vec()).chain([followers]);
    let in_order = |mut pins: Vec<Pin>| {
        pins.arrange_by_key(|pin| pin.at);
        Pins(pins)
    };
    each.filter(|pins| !pins.is_empty()).map(in_order).collect()
}

/// The values of some params that one formula is for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Family {
    pub params: Vec<GlobalId>,
    /// A truth over the formula's arguments, of which the params come last.
    condition: Term,
    /// How many arguments come before them.
    coordinates: usize,
}

impl Family {
    /// Those in which `params` compare with one another as they do now. Many rules refuse a param
    /// of 1, or are a different game with it, so each comes once more without that.
    pub fn around(analysis: &Analysis, params: &[GlobalId], may_be_equal: bool) -> Vec<Self> {
        let values = values_of(&analysis.world, params);
        let Some(values) = values.filter(|it| (1..LARGEST_TRIED.len()).contains(&it.len())) else {
            return Vec::new();
        };
        let kinds = analysis.world.program().signature(analysis.selected).coordinates().iter();
        let coordinates = kinds.filter(|(_, kind)| kind.is_integer()).count();
        let param = |index: usize| Term::Argument(coordinates + index);
        let mut condition = Term::Bool(true);
        for (a, b) in (0..values.len()).flat_map(|b| (0..b).map(move |a| (a, b))) {
            let (a, b) = if values[a] <= values[b] { (a, b) } else { (b, a) };
            let relation = match values[a] == values[b] {
                _ if may_be_equal => Relation::AtMost,
                true => Relation::Equal,
                false => Relation::Less,
            };
            condition = condition.and(param(a).is(relation, param(b)));
        }
        let from = |least: i64| {
            let each = (0..values.len()).map(|index| param(index).is(Relation::AtLeast, least));
            let condition = each.fold(condition.clone(), Term::and);
            Self { params: params.to_vec(), condition, coordinates }
        };
        (1..=2).map(from).collect()
    }

    pub fn holds(&self, values: &[i64]) -> bool {
        let ints = [&vec![0; self.coordinates], values].concat();
        self.condition.at(Point { ints: &ints, list: &[] }) == Some(1)
    }

    /// The small members to fit to. There are none if a number in the rules lies beyond them, as it
    /// may be where a param starts to act otherwise.
    pub(super) fn assignments(&self, analysis: &mut Analysis) -> Result<Vec<Assignment>> {
        let globals = &analysis.world.program().symbols.globals;
        let names = || self.params.iter().map(|param| Arc::clone(&globals[param.index()].name));
        let (largest, mut members) = (LARGEST_TRIED[self.params.len()], Vec::new());
        for_each_point(&vec![1..=largest; self.params.len()], |values| -> Result<()> {
            let named = names().zip(values.iter().map(|&value| Value::Int(value)));
            members.extend(self.holds(values).then(|| Assignment { values: named.collect() }));
            Ok(())
        })?;
        analysis.apply(&members[0])?;
        let is_covered = constants::largest(&analysis.world, analysis.selected) < largest;
        Ok(if is_covered { members } else { Vec::new() })
    }
}

/// `None` unless they are all integers.
pub(crate) fn values_of(world: &World, params: &[GlobalId]) -> Option<Vec<i64>> {
    let value = |&param: &GlobalId| match world.global(param) {
        Ok(&Value::Int(value)) => Some(value),
        _ => None,
    };
    params.iter().map(value).collect()
}

impl Analysis {
    /// The params that the selected game depends on.
    pub(crate) fn params_in_play(&self) -> Vec<GlobalId> {
        let program = self.world.program();
        let params = program.symbols.params().map(|(param, _)| param);
        params
            .filter(|&param| program.affected_by(param).contains(&Symbol::Game(self.selected)))
            .collect()
    }
}
