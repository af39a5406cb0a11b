//! Games whose moves take finitely many amounts and leave at most two heaps: octal games, Grundy's
//! game and their like.
//!
//! Heap `n` has about `n / 2` splits, and the kernel avoids nearly all of them. It works in
//! stages, each of which lasts until the table has grown about fourfold:
//!
//! - A short table is filled from the definition ([`moves`]).
//! - A table that provably repeats is copied ([`period`]).
//! - Any other is filled in blocks of some hundreds of heaps, bit-sliced ([`sliced`]).
//!
//! # The bit-sliced method
//!
//! Keep a bitmap of the heaps of each value ([`bitmaps`]). For a *target* value `t` and a known
//! heap `i`, the bitmap of `t xor g(i)`, shifted by `i`, marks every size in the block that has a
//! split of value `t` with `i` as one part. That is a *window*, and it costs a few vector loads
//! ([`windows`]). Each target has a list of them ([`lists`]).
//!
//! Most targets are reached from nearly every size, and a few hundred windows show it. To show
//! that one is *not* reached takes a *cover*: for each two values that xor to it, all heaps of one
//! of the two ([`covers`]). In most games the values that keep occurring have small covers, and a
//! count of the table finds them ([`census`]). What goes into each list, and how wide a block is,
//! follows from those counts and from the work of the last stage ([`planner`]).
//!
//! The marks of a block are transposed into a set of candidates for each size ([`candidates`]).
//! The sizes are then settled in order. Windows cannot see the heaps of the block itself, so the
//! splits with a part there are tried one by one where a cover leaves few ([`near`]), and scanned
//! otherwise. A candidate with no cover is looked for among all splits ([`scanner`]), and a split
//! found in that way joins its list.
//!
//! The statistics decide only how fast a value is found, never what it is.

mod across;
mod bitmaps;
mod candidates;
mod census;
mod covers;
mod distant;
mod kernel;
mod lists;
mod moves;
mod near;
mod options;
mod period;
mod planner;
mod rescan;
mod scan;
mod scanner;
mod sliced;
#[cfg(test)]
pub(super) mod testing;
#[cfg(test)]
mod tests;
mod windows;

pub(super) use across::{AcrossAmounts, SetsByTotal, ValueSets};
pub(super) use kernel::kernel;
pub(super) use options::{Pairs, option_values};
