//! Finds the positions that can follow from some. Nothing is solved until they are known to fit.

use std::collections::{BTreeSet, HashMap};

use crate::base::error::{Error, Result};
use crate::base::remedy::Remedy;
use crate::language::position::{Component, Position};
use crate::language::state::State;
use crate::report::picture::network::{Edge, Network, Node};
use crate::report::{positions, words};
use crate::solver::Solver;

/// How large a graph may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Room {
    positions: usize,
    moves: usize,
}

/// Over all the names of the positions, which may hold long lists.
const MOST_NAME_BYTES: usize = 4 << 20;

impl Room {
    /// What a picture can hold.
    pub const PICTURE: Self = Self { positions: 200, moves: 1000 };
    /// What is worth handing to Graphviz.
    pub const DOT: Self = Self { positions: 20_000, moves: 200_000 };

    pub(super) fn refusal(self, excess: &str) -> Error {
        let error = Error::limit(format!("this graph is too large to draw: it has {excess}"));
        let error = error.refused().remedy(Remedy::LessDepth).remedy(Remedy::PlotOrTable);
        if self == Self::DOT { error } else { error.remedy(Remedy::Dot) }
    }
}

pub struct Reach {
    room: Room,
    /// In the order found, each with the fewest moves that lead to it.
    positions: Vec<(Position, usize)>,
    indices: HashMap<Position, usize>,
    edges: BTreeSet<Edge>,
    name_bytes: usize,
    /// The moves of a position this deep are left out.
    depth: Option<usize>,
}

impl Reach {
    pub fn explore(
        solver: &mut Solver,
        roots: &[Position],
        depth: Option<usize>,
        room: Room,
    ) -> Result<Self> {
        let (positions, indices, edges) = Default::default();
        let mut reach = Self { room, positions, indices, edges, name_bytes: 0, depth };
        for root in roots {
            reach.index_of(simplified(solver, root.clone())?, 0)?;
        }
        let mut next = 0;
        while reach.positions.get(next).is_some_and(|&(_, distance)| Some(distance) != depth) {
            reach.add_moves(solver, next)?;
            next += 1;
        }
        Ok(reach)
    }

    fn add_moves(&mut self, solver: &mut Solver, from: usize) -> Result<()> {
        let (position, distance) = self.positions[from].clone();
        let too_many = |room: Room| room.refusal(&format!("more than {} moves", room.moves));
        let mut first_copy = 0u64;
        for component in position.components() {
            // Every copy has the same moves, so one stands for all.
            let one = positions::alone(component);
            if solver.count_moves(&one, self.room.moves + 1)? > self.room.moves {
                return Err(too_many(self.room));
            }
            for mut played in solver.moves(&one, self.room.moves)? {
                played.index = first_copy;
                let after = position
                    .after(&played)
                    .ok_or_else(|| self.room.refusal("too many components"))?;
                let to = self.index_of(simplified(solver, after)?, distance + 1)?;
                self.edges.insert(Edge { from, to });
                if self.edges.len() > self.room.moves {
                    return Err(too_many(self.room));
                }
            }
            first_copy = first_copy.saturating_add(component.copies());
        }
        Ok(())
    }

    fn index_of(&mut self, position: Position, distance: usize) -> Result<usize> {
        if let Some(&index) = self.indices.get(&position) {
            return Ok(index);
        }
        let index = self.positions.len();
        if index == self.room.positions {
            return Err(self.room.refusal(&format!("more than {index} positions")));
        }
        self.name_bytes += position.to_string().len();
        if self.name_bytes > MOST_NAME_BYTES {
            return Err(self.room.refusal("positions that are too long to write out"));
        }
        self.indices.insert(position.clone(), index);
        self.positions.push((position, distance));
        Ok(index)
    }

    pub fn solve(self, solver: &mut Solver) -> Result<Network> {
        let mut nodes = Vec::new();
        for (position, distance) in &self.positions {
            let verdict = solver.solve(position)?;
            let letter = || words::letter(verdict.outcome).to_owned();
            let detail = words::value(&verdict).map_or_else(letter, |value| format!("g = {value}"));
            let name = match position.components() {
                [only] if only.copies() == 1 && only.game() == solver.game_name() => bare(only),
                _ => position.to_string(),
            };
            let is_cut_off = Some(*distance) == self.depth && solver.count_moves(position, 1)? > 0;
            nodes.push(Node { name, detail, outcome: verdict.outcome, is_cut_off });
        }
        Ok(Network { nodes, edges: self.edges.into_iter().collect() })
    }
}

/// In a box of its own, a vertex needs no quotes.
fn bare(component: &Component) -> String {
    match component.state() {
        State::Vertex(name) => name.clone(),
        other => other.to_string(),
    }
}

/// Sorted and without its empty heaps, so that what is the same position is drawn once.
fn simplified(solver: &mut Solver, position: Position) -> Result<Position> {
    let position = position.sorted();
    let live = positions::without_empty_heaps(solver, &position)?;
    Ok(match (live.components(), position.components()) {
        ([], [empty, ..]) => positions::alone(empty),
        _ => live,
    })
}
