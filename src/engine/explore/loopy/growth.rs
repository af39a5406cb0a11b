//! Tells when whole positions are endlessly many although the states are not: when a component can
//! split and come back, leaving something more each time.

use super::graph::{Graph, Sums};
use crate::base::error::{Error, Result};
use crate::base::limits::{Budget, MeteredVec};
use crate::engine::explore::positions::Node;
use crate::language::eval::World;
use crate::language::sum::Sum;

pub(super) fn refuse_endless_growth(world: &World, position: &Sum) -> Result<()> {
    let (mut graph, budget) = (Graph::new(Sums::Apart), world.budget());
    for part in position.parts() {
        graph.positions.component(part.game, part.state, budget)?;
    }
    graph.close(world, None)?;
    let Some(component) =
        (!graph.is_plain).then(|| regrowing(&graph, budget)).transpose()?.flatten()
    else {
        return Ok(());
    };
    let (game, state) = graph.positions.state(component, budget)?;
    Err(Error::limit("this needs every whole position that play can reach, and they are endless")
        .note(format!(
            "{} can split and come back, with more each time",
            world.describe(game, &state)
        ))
        .note("only values and outcomes under normal play can be found component by component"))
}

/// A component on a cycle that goes through a sum, by Tarjan's search for strong components.
fn regrowing(graph: &Graph, budget: &Budget) -> Result<Option<Node>> {
    const UNSEEN: u32 = 0;
    const CLOSED: u32 = u32::MAX;
    // By node: the least height on the open stack that it is known to reach, counted from 1.
    let mut lowest = MeteredVec::filled(graph.len(), UNSEEN, budget)?;
    let (mut open, mut path) = (MeteredVec::default(), MeteredVec::default());
    for root in 0..graph.len() as Node {
        let mut entered = Some(root).filter(|&root| lowest[root as usize] == UNSEEN);
        loop {
            if let Some(node) = entered.take() {
                open.push(node, budget)?;
                lowest[node as usize] = open.len() as u32;
                path.push((node, open.len() as u32, graph.targets(node)), budget)?;
            }
            let Some((node, height, ahead)) = path.last_mut() else { break };
            budget.tick(1)?;
            match ahead.split_first() {
                Some((&next, _)) if lowest[next as usize] == UNSEEN => entered = Some(next),
                Some((&next, rest)) => {
                    lowest[*node as usize] = lowest[*node as usize].min(lowest[next as usize]);
                    *ahead = rest;
                }
                None if lowest[*node as usize] < *height => _ = path.pop(),
                None => {
                    let members = &open[*height as usize - 1..];
                    if members.len() > 1 && members.iter().any(|&member| graph.is_split(member)) {
                        return Ok(members.iter().copied().find(|&member| !graph.is_split(member)));
                    }
                    members.iter().for_each(|&member| lowest[member as usize] = CLOSED);
                    open.truncate(*height as usize - 1);
                    path.pop();
                }
            }
        }
    }
    Ok(None)
}
