//! `grundy emit`

use std::io::Write;
use std::path::PathBuf;

use crate::args::{GameArgs, Language, TrustArgs};
use crate::failure::Result;
use crate::session::Session;
use crate::{files, picture};

/// Write a program to submit, which does what the game's `judge` block does
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  grundy emit acwing_893\n  grundy emit my.game --trust-pattern -o main.py"
)]
pub struct Emit {
    #[command(flatten)]
    game: GameArgs,
    /// [default: python for a FILE that ends in .py, and otherwise cpp]
    #[arg(long)]
    language: Option<Language>,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    trust: TrustArgs,
}

impl Emit {
    pub fn run(&self, session: &mut Session) -> Result {
        session.refuse_json("emit", "it prints a source file")?;
        let (_, mut solver) = session.open(&self.game)?;
        self.trust.apply(&mut solver);
        let is_python = self.output.as_ref().is_some_and(|path| picture::ending(path) == "py");
        let usual = if is_python { Language::Python } else { Language::Cpp };
        let program = solver.emit(self.language.unwrap_or(usual).into())?;
        session.bar.clear();
        program.conjectures.iter().for_each(|it| session.remark("conjectured, not proved", it));
        if self.trust.trust_pattern && program.conjectures.is_empty() {
            session
                .remark("note", "the program is exact: no conjectured formula was found or needed");
        }
        match &self.output {
            Some(path) => files::write_atomically(path, program.source.as_bytes()),
            None => Ok(session.out.write_all(program.source.as_bytes())?),
        }
    }
}
