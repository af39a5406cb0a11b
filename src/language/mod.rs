//! What a rule file means: its syntax, its checked program, and the evaluator that defines it.

pub(crate) mod builtin;
pub(crate) mod check;
pub(crate) mod eval;
pub(crate) mod game;
pub(crate) mod position;
pub(crate) mod program;
pub(crate) mod state;
pub(crate) mod sum;
pub(crate) mod syntax;
