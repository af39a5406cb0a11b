//! `grundy solve`

use grundy::report::{Look, Solution};

use crate::args::{FormatArgs, GameArgs, PositionArgs, TrustArgs};
use crate::failure::Result;
use crate::numbers;
use crate::session::Session;

/// Say who wins a position, its value, and a winning move
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  grundy solve nim 3 4 5 --explain\n  grundy solve wythoff '(8, 12)' --all\n  grundy solve kayles 1e18"
)]
pub struct Solve {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    position: PositionArgs,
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

impl Solve {
    pub fn run(&self, session: &mut Session) -> Result {
        let (_, mut solver) = session.open(&self.game)?;
        self.trust.apply(&mut solver);
        let position = self.position.read(&solver)?;
        let mut solution = Solution::of(&mut solver, position, self.all.then_some(self.max_moves))?;
        session.conclude(&mut solver);
        if self.format.is_json(&session.shared) {
            session.look.width = Look::default().width;
        }
        if self.explain {
            solution.explain(&mut solver, session.look)?;
        }
        session.show(&solution, &self.format)
    }
}
