//! Remoteness on a graph with cycles, working back from the positions with no move.

use super::graph::{Graph, Sources};
use crate::base::error::Result;
use crate::base::limits::{Budget, MeteredVec};
use crate::engine::explore::Remoteness;
use crate::engine::explore::positions::Node;

/// Extends `lengths`, the remoteness of each node so far, to the whole of a plain graph.
///
/// Positions are settled in order of remoteness, so a win hears first of its quickest winning
/// move, and a loss hears last of its slowest. Those never settled are draws.
pub(super) fn extend(
    lengths: &mut MeteredVec<Option<u32>>,
    graph: &Graph,
    misere: bool,
    budget: &Budget,
) -> Result<()> {
    let first = lengths.len() as Node;
    let sources = Sources::new(graph, first, budget)?;
    lengths.resize(graph.len(), None, budget)?;
    // By new node: how many of its options are not yet known to be won.
    let mut hopes = MeteredVec::default();
    let (mut settled, mut from_older) = (MeteredVec::default(), MeteredVec::default());
    for node in first..graph.len() as Node {
        let options = graph.targets(node);
        hopes.push(options.len() as u32, budget)?;
        if options.is_empty() {
            lengths[node as usize] = Some(0);
            settled.push((0, node), budget)?;
        }
        let older = options.iter().filter(|&&option| option < first);
        for length in older.filter_map(|&option| lengths[option as usize]) {
            from_older.push((length, node), budget)?;
        }
    }
    from_older.sort_unstable();
    let (mut from_older, mut next) = (from_older.iter().peekable(), 0);
    loop {
        let newer = settled.get(next).copied();
        let older = from_older.next_if(|older| newer.is_none_or(|newer| older.0 <= newer.0));
        let (length, hearers) = match (older, newer) {
            (Some((length, node)), _) => (*length, std::slice::from_ref(node)),
            (None, Some((length, node))) => {
                next += 1;
                (length, sources.of(node))
            }
            (None, None) => return Ok(()),
        };
        budget.tick(hearers.len() as u64)?;
        for &node in hearers {
            let hopes = &mut hopes[(node - first) as usize];
            *hopes -= 1;
            let is_decided = *hopes == 0 || Remoteness::is_lost(length, misere);
            if is_decided && lengths[node as usize].is_none() {
                lengths[node as usize] = Some(length + 1);
                settled.push((length + 1, node), budget)?;
            }
        }
    }
}
