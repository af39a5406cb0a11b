//! Tests of the `grundy` command and of the public API, as users meet them.

mod boards;
mod conventions;
mod counting;
mod diagnostics;
mod docs;
mod emit;
mod explain;
mod files;
mod games;
mod input;
mod judge;
mod layout;
mod lsp;
mod mutations;
mod pattern;
mod periods;
mod pictures;
mod play;
mod programs;
mod quotients;
mod saved_files;
#[cfg(unix)]
mod signals;
mod solve;
mod stored;
mod stress;
mod support;
mod test_command;
mod text_tables;
