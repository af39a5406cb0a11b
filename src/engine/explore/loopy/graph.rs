//! The explicit graph of everything that play can reach. It only grows, and no edge leads from an
//! older node to a newer batch, so what is known of the older ones stays true.

use std::ops::Range;

use crate::base::error::{Error, Result};
use crate::base::limits::{Budget, Lease, MeteredVec};
use crate::engine::explore::Known;
use crate::engine::explore::positions::{Node, Positions};
use crate::language::eval::World;

/// What the graph makes of a sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sums {
    /// Its edges lead to its components, which are solved apart.
    Apart,
    /// It is a position like any other, and its edges lead to its options.
    Whole,
}

/// Roughly what solving takes. It is set aside while the graph grows, so that an endless graph is
/// refused as soon as it could no longer be solved.
const SOLVING_BYTES_PER_NODE: usize = 64;
const SOLVING_BYTES_PER_EDGE: usize = 5;

pub(super) struct Graph {
    pub sums: Sums,
    pub positions: Positions,
    /// By node: where its targets end.
    ends: MeteredVec<usize>,
    targets: MeteredVec<Node>,
    /// Components whose value came from elsewhere, ascending. They have no edges.
    pub leaves: MeteredVec<(Node, u64)>,
    /// Whether every edge is a move, and every move an edge.
    pub is_plain: bool,
}

impl Graph {
    pub fn new(sums: Sums) -> Self {
        Self {
            sums,
            positions: Positions::default(),
            ends: MeteredVec::default(),
            targets: MeteredVec::default(),
            leaves: MeteredVec::default(),
            is_plain: true,
        }
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Gives every position its edges, until no new position turns up.
    pub fn close(&mut self, world: &World, mut known: Option<&mut dyn Known>) -> Result<()> {
        let (budget, mut for_solving) = (world.budget(), Lease::default());
        // An earlier call may have been cut short in the middle of a node.
        self.targets.truncate(self.ends.last().copied().unwrap_or(0));
        let (old_nodes, old_edges) = (self.len(), self.targets.len());
        while self.len() < self.positions.len() {
            let node = self.len() as Node;
            let leaf = match &mut known {
                Some(known) if !self.positions.is_sum(node) => {
                    let (game, state) = self.positions.state(node, budget)?;
                    known.known_value(world, game, &state)?
                }
                _ => None,
            };
            let bytes = (self.positions.len() - old_nodes) * SOLVING_BYTES_PER_NODE
                + (self.targets.len() - old_edges) * SOLVING_BYTES_PER_EDGE;
            let added = for_solving.cover(bytes, budget).and_then(|()| self.add(world, node, leaf));
            added.map_err(|error| self.explained(error))?;
        }
        Ok(())
    }

    fn add(&mut self, world: &World, node: Node, leaf: Option<u64>) -> Result<()> {
        match (leaf, self.sums) {
            (Some(value), _) => self.leaves.push((node, value), world.budget())?,
            (None, Sums::Apart) => self.positions.makings(world, node, &mut self.targets)?,
            (None, Sums::Whole) => self.positions.options(world, node, &mut self.targets)?,
        }
        self.ends.push(self.targets.len(), world.budget())?;
        self.is_plain &= leaf.is_none() && !self.is_split(node);
        Ok(())
    }

    /// Says what was being explored when a limit was reached.
    fn explained(&self, error: Error) -> Error {
        let nodes = match self.sums {
            _ if !error.is_out_of_memory() => return error,
            Sums::Apart => "state",
            Sums::Whole => "whole position",
        };
        let found = self.positions.len();
        error
            .note(format!("this needs every {nodes} that play can reach, and they are too many or endless: {found} so far"))
            .help("if a coordinate can grow without end, give it a range, as in `game NAME(n in 0..1000)`")
    }

    /// Whether the node is a sum whose edges lead to its components.
    pub fn is_split(&self, node: Node) -> bool {
        self.sums == Sums::Apart && self.positions.is_sum(node) && !self.edges(node).is_empty()
    }

    /// The numbers of a node's edges, among those of all nodes.
    pub fn edges(&self, node: Node) -> Range<usize> {
        let start = node.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        start..self.ends[node as usize]
    }

    pub fn edge_count(&self) -> usize {
        self.targets.len()
    }

    pub fn targets(&self, node: Node) -> &[Node] {
        &self.targets[self.edges(node)]
    }
}

/// The edges among the nodes from `first` on, reversed.
pub(super) struct Sources {
    first: Node,
    starts: MeteredVec<usize>,
    sources: MeteredVec<Node>,
}

impl Sources {
    pub fn new(graph: &Graph, first: Node, budget: &Budget) -> Result<Self> {
        let nodes = first..graph.len() as Node;
        let new_targets = |node| graph.targets(node).iter().filter_map(|to| to.checked_sub(first));
        let mut starts = MeteredVec::filled(nodes.len() + 1, 0, budget)?;
        for node in nodes.clone() {
            budget.tick(graph.edges(node).len() as u64)?;
            new_targets(node).for_each(|to| starts[to as usize] += 1);
        }
        // Each start is first its end, and moves down as the sources are filled in.
        (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        let mut sources = MeteredVec::filled(starts[nodes.len()], 0, budget)?;
        for node in nodes {
            budget.tick(graph.edges(node).len() as u64)?;
            for to in new_targets(node) {
                starts[to as usize] -= 1;
                sources[starts[to as usize]] = node;
            }
        }
        Ok(Self { first, starts, sources })
    }

    pub fn of(&self, node: Node) -> &[Node] {
        let index = (node - self.first) as usize;
        &self.sources[self.starts[index]..self.starts[index + 1]]
    }
}
