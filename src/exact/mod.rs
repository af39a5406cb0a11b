//! Chooses an engine for each question, and answers exactly.

pub(crate) mod analysis;
pub(crate) mod answers;
mod audit;
pub(crate) mod best_move;
pub(crate) mod checkpoints;
pub(crate) mod engines;
pub(crate) mod heaps;
pub(crate) mod legal;
pub(crate) mod lone_heap;
pub(crate) mod loopy;
pub(crate) mod misere;
pub(crate) mod misere_rows;
pub(crate) mod moves;
pub(crate) mod normal;
pub(crate) mod periods;
pub(crate) mod shapes;
pub(crate) mod shortcuts;
pub(crate) mod table;
pub(crate) mod tables;
pub(crate) mod turns;
pub(crate) mod winning;
