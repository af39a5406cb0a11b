//! `grundy solve`

use std::io::{self, Write};

use grundy::report::{Look, Solution, VerdictLine};
use grundy::{Measure, Position, Solver};

use crate::args::{FormatArgs, GameArgs, PositionArgs, TrustArgs};
use crate::failure::{Exit, Result};
use crate::numbers;
use crate::session::Session;

/// Say who wins a position, its value, and a winning move
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  grundy solve nim 3 4 5 --explain\n  grundy solve wythoff '(8, 12)' --all\n  grundy solve kayles 1e18\n  grundy solve cram 4x5\n  geng -c 8 | grundy solve node_kayles -"
)]
pub struct Solve {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    position: PositionArgs,
    /// What to find [default: who wins, and the value if it is in reach]
    #[arg(long)]
    of: Option<Of>,
    /// List every winning move
    #[arg(long)]
    all: bool,
    /// Show why: the mex of each component, their xor, and how the move balances it
    #[arg(long)]
    explain: bool,
    /// With --all, cut the list short after this many
    #[arg(long, value_name = "N", default_value = "100000", value_parser = numbers::count)]
    max_moves: usize,
    #[command(flatten)]
    trust: TrustArgs,
    #[command(flatten)]
    format: FormatArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Of {
    /// The Sprague-Grundy value, however long it takes
    Sg,
    /// Only who wins, which can be far quicker
    Outcome,
    /// The value, and the misère values beside Nim heaps of size 2, as in Winning Ways
    Genus,
}

impl Solve {
    fn measure(&self) -> Option<Measure> {
        self.of.map(|of| match of {
            Of::Sg => Measure::Value,
            Of::Outcome => Measure::Outcome,
            Of::Genus => Measure::Genus,
        })
    }

    pub fn run(&self, session: &mut Session) -> Result {
        let (_, mut solver) = session.open(&self.game)?;
        self.trust.apply(&mut solver);
        if self.format.is_json(&session.shared) {
            session.look.width = Look::default().width;
        }
        if self.position.are_lines(&solver) {
            return self.solve_lines(&mut solver, session);
        }
        let position = self.position.read(&solver)?;
        let most = self.all.then_some(self.max_moves);
        let mut solution = Solution::of(&mut solver, position, self.measure(), most)?;
        session.conclude(&mut solver);
        if self.explain {
            solution.explain(&mut solver, session.look)?;
        }
        session.show(&solution, &self.format)
    }

    fn solve_lines(&self, solver: &mut Solver, session: &mut Session) -> Result {
        let mut is_first = true;
        solver.for_each_position(
            "standard input",
            io::stdin().lock(),
            |solver, line, position| {
                let may_be_crowded = !std::mem::take(&mut is_first);
                match self.answer(solver, line, &position, session) {
                    // What earlier lines left in memory must not stop this one.
                    Err(failure) if may_be_crowded && failure.exit() == Exit::Limit => {
                        session.conclude(solver);
                        *solver = solver.fork();
                        self.trust.apply(solver);
                        self.answer(solver, line, &position, session)
                    }
                    answered => answered,
                }
            },
        )?;
        session.conclude(solver);
        Ok(())
    }

    fn answer(
        &self,
        solver: &mut Solver,
        line: &str,
        position: &Position,
        session: &mut Session,
    ) -> Result {
        if self.all || self.explain || self.format.is_json(&session.shared) {
            let most = self.all.then_some(self.max_moves);
            let mut solution =
                Solution::of(solver, position.clone(), self.measure(), most)?.typed_as(line);
            if self.explain {
                solution.explain(solver, session.look)?;
            }
            session.bar.clear();
            session.show(&solution, &self.format)?;
        } else {
            let verdict = VerdictLine::of(solver, line, position, self.measure())?;
            session.bar.clear();
            session.print(&verdict)?;
        }
        Ok(session.out.flush()?)
    }
}
