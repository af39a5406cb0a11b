//! Tests of the `grundy` command and of the public API, as users meet them.

mod docs;
mod solve;
mod support;
