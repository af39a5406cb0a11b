//! Where each component's value comes from: the mex of its options, or a theorem.

use std::collections::HashSet;

use unicode_width::UnicodeWidthStr;

use super::{MOST_MOVES, Sheet, faint, name, set, value_of};
use crate::base::answer::{Basis, Verdict};
use crate::base::arrange::Arrange;
use crate::base::error::Result;
use crate::base::remedy::Remedy;
use crate::base::table::Measure;
use crate::engine::period::Repetition;
use crate::language::position::{Component, Move, Position};
use crate::language::state::State;
use crate::report::positions::{alone, in_game_of};
use crate::report::styled::Text;
use crate::report::{figures, layout, repetition, words};
use crate::solver::Solver;

const MOST_EXPLAINED: usize = 5;
const INDENT: &str = "      ";

pub fn explain(
    sheet: &mut Sheet,
    solver: &mut Solver,
    position: &Position,
    best: Option<&Move>,
) -> Result<()> {
    let mut seen = HashSet::new();
    let mut different: Vec<Component> =
        position.components().iter().map(Component::single).collect();
    different.retain(|component| seen.insert(component.clone()));
    if different.len() > MOST_EXPLAINED {
        different.truncate(MOST_EXPLAINED - 2);
        different
            .extend(best.map(|best| best.from.clone()).filter(|from| !different.contains(from)));
    }
    sheet
        .paragraph("A value g is the mex of the options' values: the least number not among them.");
    let mut stated = HashSet::new();
    for component in &different {
        let position = alone(component);
        let has_few_moves = solver.count_moves(&position, MOST_MOVES + 1)? <= MOST_MOVES;
        let basis = solver.solve(&position)?.basis;
        if basis == Basis::Proved && by_period(sheet, solver, component, &mut stated)? {
            continue;
        }
        sheet.gap();
        if has_few_moves {
            by_mex(sheet, solver, &position)?;
        } else {
            sheet.line(format!("  {} = {}", g(&position), value_of(solver, &position)?));
            sheet.prose(
                INDENT,
                &format!("It has more than {MOST_MOVES} options, too many to show."),
            );
        }
        match basis {
            Basis::Computed => {}
            Basis::Proved => {
                let advice = (sheet.look.advice)(Remedy::ShowMethods);
                sheet.prose(INDENT, &format!("This rests on a theorem. {advice}."));
            }
            _ => sheet.prose(INDENT, "This rests on a conjectured formula, which is not proved."),
        }
    }
    if seen.len() > different.len() {
        sheet.paragraph(&format!(
            "The other {} values are found in the same way.",
            seen.len() - different.len()
        ));
    }
    Ok(())
}

/// "g(5)", "g(3, 5)"
fn g(position: &Position) -> String {
    let name = name(position);
    if name.starts_with('(') { format!("g{name}") } else { format!("g({name})") }
}

fn by_mex(sheet: &mut Sheet, solver: &mut Solver, position: &Position) -> Result<()> {
    let mut options = Vec::new();
    let moves = solver.moves(position, MOST_MOVES)?;
    for way in figures::takings(solver, moves)? {
        let taken = way.items().map(|items| format!("take {items}"));
        options
            .push((taken.unwrap_or_else(|| name(&way.played.to)), solver.solve(&way.played.to)?));
    }
    let values = set(options.iter().filter_map(|(_, verdict)| verdict.value.map(u64::from)));
    sheet.line(format!("  {} = mex {values} = {}", g(position), value_of(solver, position)?));
    let has_infinite = options.iter().any(|(_, verdict)| verdict.value.is_none());
    list_options(sheet, options);
    if has_infinite {
        sheet.prose(
            INDENT,
            "An option of infinite value does not count: a move from it restores this value.",
        );
    }
    Ok(())
}

/// If they do not all fit, one option stands for each value.
fn list_options(sheet: &mut Sheet, mut options: Vec<(String, Verdict)>) {
    let value = |verdict: &Verdict| words::value(verdict).unwrap_or_default();
    let width = |(name, verdict): &(String, Verdict)| 3 + name.width().max(value(verdict).width());
    let (count, room) = (options.len(), sheet.look.width.min(80).saturating_sub(INDENT.len() + 6));
    let mut note = String::new();
    if options.iter().map(width).sum::<usize>() > room {
        note = format!("   ... {count} in all");
        options.arrange_by_key(|(name, verdict)| {
            (verdict.value.is_none(), verdict.value, name.width())
        });
        options.dedup_by_key(|(_, verdict)| verdict.value);
        let mut used = note.len();
        let fits = |option: &&(String, Verdict)| {
            used += width(option);
            used <= room
        };
        options.truncate(options.iter().take_while(fits).count().max(1));
    }
    if count > 0 {
        let names: String =
            options.iter().map(|option| layout::right(&option.0, width(option))).collect();
        let values: String =
            options.iter().map(|option| layout::right(&value(&option.1), width(option))).collect();
        let note = if options.len() < count { faint(note) } else { Text::default() };
        sheet.line(Text::from(INDENT).then(faint("option")).then(names).then(note));
        sheet.line(Text::from(INDENT).then(faint("value ")).then(values));
    }
}

/// Traces a large heap back to a small one. Gives whether a proved period does that.
fn by_period(
    sheet: &mut Sheet,
    solver: &mut Solver,
    component: &Component,
    stated: &mut HashSet<String>,
) -> Result<bool> {
    let &State::Int(heap) = component.state() else { return Ok(false) };
    let found = in_game_of(component, solver, |solver| repetition::brief(solver, Measure::Value))?;
    let Some((Repetition { preperiod, period, saltus, .. }, theorem, computed)) =
        found.and_then(|found| Some((found.repetition?, found.theorem?, found.computed)))
    else {
        return Ok(false);
    };
    let rounds = u64::try_from(heap - preperiod).map_or(0, |beyond| beyond / period);
    if rounds == 0 {
        return Ok(false);
    }
    let position = alone(component);
    let (small, value) = (heap - (rounds * period) as i64, value_of(solver, &position)?);
    // As in Nim, where stepping back one heap at a time would only obscure it.
    let is_own_size = (period, saltus) == (1, 1) && u64::try_from(heap) == Ok(value);
    let plus = |rise: u64| if rise > 0 { format!(" + {rise}") } else { String::new() };
    sheet.gap();
    if stated.insert(component.game().to_owned()) {
        let is_selected = component.game() == solver.game_name();
        let game = if is_selected { String::new() } else { format!("For {}, ", component.game()) };
        let article = if is_selected { "The" } else { "the" };
        let checked = (computed > 0).then(|| format!(", from the first {computed} values,"));
        let law = match is_own_size {
            true => "g(n) = n".to_owned(),
            false => format!("g(n + {period}) = g(n){}", plus(saltus)),
        };
        let claim = layout::unbroken(&format!("{law} for every n from {preperiod} on"));
        let checked = checked.unwrap_or_default();
        sheet.prose("  ", &format!("{game}{article} {theorem} proves{checked} that {claim}."));
        sheet.gap();
    }
    if is_own_size {
        sheet.line(format!("  {} = {value}", g(&position)));
    } else {
        sheet.line(format!("  {} = g({small}){} = {value}", g(&position), plus(rounds * saltus)));
        sheet.line(format!("{INDENT}since {heap} = {small} + {rounds} * {period}"));
    }
    Ok(true)
}
