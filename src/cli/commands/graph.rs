//! `grundy graph`

use std::io::Write;
use std::path::PathBuf;

use grundy::report::{GameGraph, Room};
use grundy::{Position, Solver};

use crate::args::{GameArgs, PositionArgs};
use crate::failure::Result;
use crate::picture::{self, Format};
use crate::session::Session;
use crate::{files, numbers};

/// Draw every position that can follow from one, with its value and its moves
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  grundy graph 'take-from-set {1, 3, 4}' 10 -o coins.svg\n  grundy graph chomp '[3, 3]' > chomp.dot"
)]
pub struct Graph {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    position: PositionArgs,
    /// The file to write: SVG, PNG or DOT, by its ending [default: DOT on standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Show only what is within this many moves
    #[arg(long, value_name = "N", value_parser = numbers::count)]
    depth: Option<usize>,
    /// The words above the picture [default: the game's name]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
}

impl Graph {
    pub fn run(&self, session: &mut Session) -> Result {
        session.refuse_json("graph", "`grundy moves --json` lists the moves of a position")?;
        let is_dot = |path| matches!(picture::ending(path).as_str(), "dot" | "gv");
        let image = self.output.as_ref().filter(|path| !is_dot(path));
        let format = image.map(|path| Format::of(path, ".svg, .png or .dot")).transpose()?;
        let (game, mut solver) = session.open(&self.game)?;
        let roots = self.roots(&solver)?;
        let room = if format.is_some() { Room::PICTURE } else { Room::DOT };
        let title =
            self.title.clone().unwrap_or_else(|| picture::title(&self.game, &game, &solver));
        let graph = GameGraph::of(&mut solver, &roots, self.depth, room, title)?;
        session.conclude(&mut solver);
        match (&self.output, format) {
            (Some(path), Some(format)) => format.save(&graph.draw()?, path, session),
            (Some(path), None) => files::write_atomically(path, graph.dot().as_bytes()),
            (None, _) => Ok(session.out.write_all(graph.dot().as_bytes())?),
        }
    }

    /// A graph in braces that is given no position is shown whole.
    fn roots(&self, solver: &Solver) -> Result<Vec<Position>> {
        let is_given = !self.position.words.is_empty() || solver.start()?.is_some();
        let vertices = if is_given { Vec::new() } else { GameGraph::vertices(solver)? };
        Ok(if vertices.is_empty() { vec![self.position.read(solver)?] } else { vertices })
    }
}
