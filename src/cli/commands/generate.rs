//! `grundy generate`

use std::io::Write;

use crate::args::{GameArgs, TrustArgs};
use crate::failure::Result;
use crate::numbers;
use crate::session::Session;

/// Print a random input, from the game's `generate` block
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grundy generate my.game --seed 7 --size 1e5 > input.txt")]
pub struct Generate {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    trust: TrustArgs,
    /// The same seed gives the same input
    #[arg(long, value_name = "N", default_value = "1", value_parser = numbers::natural)]
    seed: u64,
    /// The block's `size`
    #[arg(long, value_name = "N", default_value = "10", value_parser = numbers::natural)]
    size: u64,
}

impl Generate {
    pub fn run(&self, session: &mut Session) -> Result {
        session.refuse_json("generate", "the `generate` block says what is printed")?;
        let (_, mut solver) = session.open(&self.game)?;
        self.trust.apply(&mut solver);
        let printed = solver.generate(self.seed, self.size.try_into().unwrap_or(i64::MAX))?;
        session.conclude(&mut solver);
        Ok(session.out.write_all(printed.as_bytes())?)
    }
}
