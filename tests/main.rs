//! Tests of the `grundy` command and of the public API, as users meet them.

mod diagnostics;
mod docs;
mod games;
mod input;
mod judge;
mod mutations;
mod periods;
mod solve;
mod support;
mod test_command;
