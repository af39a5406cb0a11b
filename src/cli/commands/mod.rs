//! One file per command.

mod check;
mod completions;
mod emit;
mod generate;
mod graph;
mod judge;
mod list;
mod lsp;
mod moves;
mod pattern;
mod period;
mod play;
mod plot;
mod quotient;
mod run;
mod show;
mod solve;
mod stress;
mod sweep;
mod table;
mod test;

use clap::Subcommand;

use crate::failure::Result;
use crate::session::Session;

#[derive(Subcommand)]
pub enum Command {
    Run(run::Run),
    Table(table::TableCommand),
    Solve(solve::Solve),
    Moves(moves::Moves),
    Judge(judge::Judge),
    Emit(emit::Emit),
    Generate(generate::Generate),
    Stress(stress::Stress),
    Check(check::Check),
    Test(test::Test),
    Period(period::PeriodCommand),
    Quotient(quotient::QuotientCommand),
    Pattern(pattern::PatternCommand),
    Sweep(sweep::Sweep),
    Plot(plot::Plot),
    Graph(graph::Graph),
    Play(play::Play),
    List(list::List),
    Show(show::Show),
    Lsp(lsp::Lsp),
    Completions(completions::Completions),
}

impl Command {
    pub fn run(&self, session: &mut Session) -> Result {
        match self {
            Self::Run(command) => command.run(session),
            Self::Table(command) => command.run(session),
            Self::Solve(command) => command.run(session),
            Self::Moves(command) => command.run(session),
            Self::Judge(command) => command.run(session),
            Self::Emit(command) => command.run(session),
            Self::Generate(command) => command.run(session),
            Self::Stress(command) => command.run(session),
            Self::Check(command) => command.run(session),
            Self::Test(command) => command.run(session),
            Self::Period(command) => command.run(session),
            Self::Quotient(command) => command.run(session),
            Self::Pattern(command) => command.run(session),
            Self::Sweep(command) => command.run(session),
            Self::Plot(command) => command.run(session),
            Self::Graph(command) => command.run(session),
            Self::Play(command) => command.run(session),
            Self::List(command) => command.run(session),
            Self::Show(command) => command.run(session),
            Self::Lsp(command) => command.run(session),
            Self::Completions(command) => command.run(session),
        }
    }
}
