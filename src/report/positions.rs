//! Small questions about the components of a position.

use crate::base::error::Result;
use crate::language::position::{Component, Position};
use crate::language::state::State;
use crate::solver::Solver;

/// One copy of the component, as a position.
pub fn alone(component: &Component) -> Position {
    Position::from_iter([component.single()])
}

/// Without the heaps of size 0 that have no move, which change nothing under any convention.
pub fn without_empty_heaps(solver: &mut Solver, position: &Position) -> Result<Position> {
    let mut kept = Vec::new();
    for component in position.components() {
        if *component.state() != State::Int(0) || solver.count_moves(&alone(component), 1)? > 0 {
            kept.push(component.clone());
        }
    }
    Ok(kept.into_iter().collect())
}

/// Runs `work` with a component's own game selected.
pub fn in_game_of<T>(
    component: &Component,
    solver: &mut Solver,
    work: impl FnOnce(&mut Solver) -> Result<T>,
) -> Result<T> {
    let selected = solver.game_name().to_owned();
    if selected == component.game() {
        return work(solver);
    }
    solver.select_game(component.game())?;
    let result = work(solver);
    solver.select_game(&selected)?;
    result
}
