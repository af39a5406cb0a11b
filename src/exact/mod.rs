//! Chooses an engine for each question, and answers exactly.

pub(crate) mod analysis;
pub(crate) mod answers;
mod audit;
pub(crate) mod best_move;
mod checkpoints;
pub(crate) mod engines;
pub(crate) mod legal;
pub(crate) mod moves;
mod normal;
mod periods;
mod play;
mod quotients;
pub(crate) mod table;
mod tables;
