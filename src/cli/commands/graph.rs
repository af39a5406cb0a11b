//! `grundy graph`

mod dot;
mod reach;

use std::io::Write;
use std::path::PathBuf;

use grundy::{Position, Solver};

use crate::args::{GameArgs, PositionArgs};
use crate::failure::Result;
use crate::picture::{self, Format, Heading};
use crate::session::Session;
use crate::{files, numbers, words};
use reach::{Reach, Room};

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
        let image = self.output.as_ref().filter(|path| !dot::is_for(path));
        let format = image.map(|path| Format::of(path, ".svg, .png or .dot")).transpose()?;
        let (game, mut solver) = session.open(&self.game)?;
        let roots = self.roots(&solver)?;
        let room = if format.is_some() { Room::PICTURE } else { Room::DOT };
        let network = Reach::explore(&mut solver, &roots, self.depth, room)?.solve(&mut solver)?;
        session.conclude(&mut solver);

        let subtitle = format!(
            "{}: {} and {}",
            if solver.is_misere() { "Misère play" } else { "Normal play" },
            words::counted(network.nodes.len() as u64, "position"),
            words::counted(network.edges.len() as u64, "move")
        );
        let title =
            self.title.clone().unwrap_or_else(|| picture::title(&self.game, &game, &solver));
        let heading = Heading { title, subtitle };
        match (&self.output, format) {
            (Some(path), Some(format)) => {
                let picture = network
                    .draw(&heading)
                    .ok_or_else(|| room.refusal("too many moves that skip over other positions"))?;
                format.save(&picture, path, session)
            }
            (Some(path), None) => {
                files::write_atomically(path, dot::of(&network, &heading).as_bytes())
            }
            (None, _) => Ok(session.out.write_all(dot::of(&network, &heading).as_bytes())?),
        }
    }

    /// A graph in braces that is given no position is shown whole.
    fn roots(&self, solver: &Solver) -> Result<Vec<Position>> {
        if self.position.words.is_empty()
            && solver.start()?.is_none()
            && let [axis] = &solver.axes()?[..]
            && !axis.vertices.is_empty()
        {
            let vertices = axis.vertices.iter().map(|vertex| solver.position(&vertex.to_string()));
            return Ok(vertices.collect::<Result<_, _>>()?);
        }
        Ok(vec![self.position.read(solver)?])
    }
}
