//! Advice to the optimiser.

/// For the taken side of an interpreter's jump. As a conditional move, the jump would make every
/// later instruction wait for its condition.
#[cold]
#[inline]
pub(crate) fn keep_the_branch() {}
