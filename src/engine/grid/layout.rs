//! Which games a table holds, how large their boxes are, and setting up a sweep over them.

use super::Imports;
use super::board::Board;
use super::machine::{MARGIN, Machine};
use super::plan::Plan;
use super::region::{LIMIT, Ranges, Region};
use super::survey::Survey;
use super::sweep::Sweep;
use crate::base::error::{Error, Result};
use crate::language::eval::{Evaluator, Value, World};
use crate::language::program::{GameId, Program, RuleSet, Target};

const MOST_GAMES: usize = 16;
const MOST_COORDINATES: usize = 8;
/// An axis with no more values than this is taken whole from the start.
const SMALL_AXIS: i64 = 32;

/// The games that play from `game` can reach, with `game` last, if all have only a few integer
/// coordinates.
pub(super) fn family_of(program: &Program, game: GameId) -> Option<Vec<GameId>> {
    let (mut games, mut next) = (vec![game], 0);
    while let Some(&member) = games.get(next) {
        let (rules, coordinates) =
            (program.rules(member)?, program.signature(member).coordinates());
        let are_integers = program.signature(member).is_integers();
        if !are_integers || coordinates.len() > MOST_COORDINATES || games.len() > MOST_GAMES {
            return None;
        }
        for rule in &rules.rules {
            rule.target.for_each_game(&mut |other| {
                if !games.contains(&other) {
                    games.push(other);
                }
            });
        }
        next += 1;
    }
    games.reverse();
    Some(games)
}

fn rules_of(world: &World, game: GameId) -> &RuleSet {
    world.program().rules(game).expect("a family has only games with rules")
}

/// The box from the lowest coordinates up to `ends`, as far as the game's bounds go. `None` if
/// the bounds raise an error, or the box is far too large.
pub(super) fn box_up_to(world: &World, game: GameId, ends: &[i64]) -> Result<Option<Ranges>> {
    let mut ranges = Ranges::new();
    for (bounds, &end) in rules_of(world, game).bounds.iter().zip(ends) {
        // Bounds that use earlier coordinates are tried at the corners. States that this misses
        // are left to the explorer.
        let (mut first, mut highest) = (i64::MAX, i64::MIN);
        for corner in 0..if bounds.is_constant() { 1 } else { 1 << ranges.len() } {
            let mut evaluator = Evaluator::new(world);
            for (slot, range) in ranges.iter().enumerate() {
                evaluator.set(
                    slot,
                    Value::Int(*if corner >> slot & 1 == 0 { range.start() } else { range.end() }),
                );
            }
            if let Some((low, high)) = super::attempt(world, || evaluator.ends(bounds))? {
                (first, highest) = (first.min(low), highest.max(high));
            }
        }
        let last = match bounds.is_constant() {
            true if highest.saturating_sub(first) < SMALL_AXIS => highest,
            true => end.min(highest).max(first),
            false => end.max(first),
        };
        if first <= -LIMIT || last >= LIMIT || last < first {
            return Ok(None);
        }
        ranges.push(first..=last);
    }
    Ok(Some(ranges))
}

/// A sweep over a box for each game, which keeps the values of an earlier board.
pub(super) fn sweep_over(
    world: &World,
    games: &[GameId],
    boxes: &[Ranges],
    old: Option<&Board>,
    imports: &mut dyn Imports,
) -> Result<Sweep> {
    let (mut regions, mut surveys, mut end) = (Vec::new(), Vec::new(), MARGIN);
    for (&game, ranges) in games.iter().zip(boxes) {
        let is_imported = Some(&game) != games.last() && imports.has(world, game)?;
        let rules = if is_imported { &[] } else { &rules_of(world, game).rules[..] };
        let survey = Survey::of(world, game, rules, ranges)?;
        let region = Region::new(game, ranges, &survey.order(ranges), end);
        end = region.cells.end;
        regions.push(region);
        surveys.push((!is_imported).then_some(survey));
    }
    if end >= LIMIT as usize {
        return Err(Error::limit("this table is too large"));
    }
    let targets =
        || games.iter().flat_map(|&game| &rules_of(world, game).rules).map(|rule| &rule.target);
    for region in regions.iter_mut().filter(|region| region.axes.len() == 1) {
        if targets().any(|target| has_each_of(target, region.game)) {
            region.running_xors = Some(end);
            end += region.cells.len() + 1;
        }
    }
    let mut machine = Machine::default();
    let plan = |(own, survey): (usize, &Option<Survey>)| {
        let rules = &rules_of(world, games[own]).rules;
        survey
            .as_ref()
            .map(|survey| Plan::new(world, &regions, own, rules, survey, &mut machine))
            .transpose()
    };
    let plans = surveys.iter().enumerate().map(plan).collect::<Result<_>>()?;
    let mut board = Board::new(regions, world.budget())?;
    old.into_iter().for_each(|old| board.inherit(old));
    Ok(Sweep::new(board, plans, machine))
}

fn has_each_of(target: &Target, game: GameId) -> bool {
    crate::base::limits::with_stack(|| match target {
        Target::State { .. } => false,
        Target::Each { of, .. } if matches!(**of, Target::State { game: other, .. } if other == game) => {
            true
        }
        Target::Each { of, .. } | Target::Copies { of, .. } => has_each_of(of, game),
        Target::Sum(parts) => parts.iter().any(|part| has_each_of(part, game)),
        Target::Choice { then, otherwise, .. } => {
            has_each_of(then, game) || has_each_of(otherwise, game)
        }
    })
}
