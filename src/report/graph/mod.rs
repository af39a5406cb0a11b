//! The positions that can follow from some, with their values and their moves.

mod dot;
mod reach;

use crate::base::diagnostic::counted;
use crate::base::error::Result;
use crate::language::position::Position;
use crate::report::picture::network::Network;
use crate::report::picture::{Heading, Picture};
use crate::solver::Solver;
use reach::Reach;
pub use reach::Room;

/// A game graph, ready to be drawn.
pub struct GameGraph {
    network: Network,
    heading: Heading,
}

impl GameGraph {
    /// Every vertex, if the game is a graph in braces, as roots that show it whole.
    pub fn vertices(solver: &Solver) -> Result<Vec<Position>> {
        let vertices = solver.axes()?.into_iter().flat_map(|axis| axis.vertices);
        vertices.map(|vertex| solver.position(&vertex.to_string())).collect()
    }

    /// What is within `depth` moves of `roots`. It is refused unsolved if it outgrows `room`.
    pub fn of(
        solver: &mut Solver,
        roots: &[Position],
        depth: Option<usize>,
        room: Room,
        title: String,
    ) -> Result<Self> {
        let network = Reach::explore(solver, roots, depth, room)?.solve(solver)?;
        let play = if solver.is_misere() { "Misère play" } else { "Normal play" };
        let (positions, moves) =
            (counted(network.nodes.len(), "position"), counted(network.edges.len(), "move"));
        let subtitle = format!("{play}: {positions} and {moves}");
        Ok(Self { network, heading: Heading { title, subtitle } })
    }

    /// As a picture, unless its moves are too tangled to lay out.
    pub fn draw(&self) -> Result<Picture> {
        let tangled = || Room::PICTURE.refusal("too many moves that skip over other positions");
        self.network.draw(&self.heading).ok_or_else(tangled)
    }

    /// In Graphviz's language.
    pub fn dot(&self) -> String {
        dot::of(&self.network, &self.heading)
    }
}
