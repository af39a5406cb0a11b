//! Generalised Sprague-Grundy values (Smith 1966, Fraenkel and Perl 1975).
//!
//! Labelling goes in rounds. Let m be the mex of the labels that a position's options have so far.
//! The position gets the label m once each option with no label has an option labelled m, so that
//! a move there can be reversed. Positions that never get a label have infinite values.
//!
//! A sum is labelled with the xor of its components once they all are. If just one is not, the
//! sum's labelled options are that component's, plus the rest; if several are not, it has none.
//! So the labels are those of the graph of whole positions, even where that graph is endless.

use super::graph::{Graph, Sources};
use crate::base::error::Result;
use crate::base::limits::{Budget, MeteredVec};
use crate::engine::explore::positions::Node;

#[derive(Clone, Copy, Debug)]
pub(super) struct Label {
    pub value: u64,
    /// The round that gave it, from 1. A leaf has 0.
    pub round: u32,
}

#[derive(Default)]
pub(super) struct Labels {
    /// By node.
    labels: MeteredVec<Option<Label>>,
    /// At a node's k-th edge: whether one of its options is labelled k. Kept until it has a label.
    reached: MeteredVec<bool>,
}

impl Labels {
    pub fn len(&self) -> usize {
        self.labels.len()
    }

    pub fn get(&self, node: Node) -> Option<Label> {
        self.labels[node as usize]
    }

    /// Labels the nodes that the graph has gained. One with no move gets `ended`.
    pub fn extend(&mut self, graph: &mut Graph, ended: u64, budget: &Budget) -> Result<()> {
        let first = self.len() as Node;
        self.labels.resize(graph.len(), None, budget)?;
        self.reached.resize(graph.edge_count(), false, budget)?;
        let sources = Sources::new(graph, first, budget)?;
        let pending = MeteredVec::filled(graph.len() - first as usize, Pending::default(), budget)?;
        let agenda = Agenda { first, pending, ..Agenda::default() };
        Labelling { known: self, graph, agenda, ended, budget }.run(&sources)
    }

    /// Whether a node with no label has an option labelled `value`.
    pub fn reaches(&self, graph: &Graph, node: Node, value: u64) -> bool {
        let reached = &self.reached[graph.edges(node)];
        let flag = usize::try_from(value).ok().and_then(|value| reached.get(value));
        flag.copied().unwrap_or_else(|| self.option_values(graph, node).any(|found| found == value))
    }

    pub fn option_values(&self, graph: &Graph, node: Node) -> impl Iterator<Item = u64> {
        graph.targets(node).iter().filter_map(|&option| Some(self.get(option)?.value))
    }

    /// The sum of some components.
    pub fn total(&self, parts: &[(Node, u64)]) -> Total {
        let (mut finite, mut infinite) = (0, None);
        for &(node, copies) in parts {
            match self.get(node) {
                Some(label) => finite ^= if copies % 2 == 1 { label.value } else { 0 },
                None if copies == 1 && infinite.is_none() => infinite = Some(node),
                None => return Total::ManyInfinite,
            }
        }
        infinite.map_or(Total::Finite(finite), |node| Total::OneInfinite { node, rest: finite })
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Total {
    Finite(u64),
    /// Just `node` has no label, and the others add up to `rest`.
    OneInfinite {
        node: Node,
        rest: u64,
    },
    ManyInfinite,
}

/// What is kept for a new node while it has no label.
#[derive(Clone, Copy, Default)]
struct Pending {
    mex: u32,
    /// How many options are known not to stand in the way of `mex`.
    cleared: u32,
    /// For a sum: how many of its components have no label.
    missing: u32,
    /// The first of those who wait for news of this node, as an index into the watches.
    watchers: Option<u32>,
    is_due: bool,
}

/// The nodes to look at in the next round. A node that cannot be labelled yet watches the option
/// in its way, and is left alone until that or its own options change.
#[derive(Default)]
struct Agenda {
    first: Node,
    pending: MeteredVec<Pending>,
    due: MeteredVec<Node>,
    /// Linked lists: a watcher, and the next watch.
    watches: MeteredVec<(Node, Option<u32>)>,
    spare_watches: MeteredVec<u32>,
}

impl Agenda {
    fn pending(&mut self, node: Node) -> &mut Pending {
        &mut self.pending[(node - self.first) as usize]
    }

    fn schedule(&mut self, node: Node, budget: &Budget) -> Result<()> {
        match std::mem::replace(&mut self.pending(node).is_due, true) {
            true => Ok(()),
            false => self.due.push(node, budget),
        }
    }

    fn watch(&mut self, watcher: Node, watched: Node, budget: &Budget) -> Result<()> {
        // There will be no more news of an older node.
        if watched >= self.first {
            let index = self.spare_watches.pop().unwrap_or(self.watches.len() as u32);
            self.watches.resize(self.watches.len().max(index as usize + 1), (0, None), budget)?;
            self.watches[index as usize] = (watcher, self.pending(watched).watchers.replace(index));
        }
        Ok(())
    }

    fn wake_watchers(&mut self, watched: Node, budget: &Budget) -> Result<()> {
        let mut link = self.pending(watched).watchers.take();
        while let Some(index) = link {
            let (watcher, next) = self.watches[index as usize];
            self.schedule(watcher, budget)?;
            self.spare_watches.push(index, budget)?;
            link = next;
        }
        Ok(())
    }
}

struct Labelling<'a> {
    known: &'a mut Labels,
    graph: &'a mut Graph,
    agenda: Agenda,
    ended: u64,
    budget: &'a Budget,
}

impl Labelling<'_> {
    /// A round sees only the labels of earlier rounds. So in a graph that is labelled in one go,
    /// a node's round depends on nothing but the game below it.
    fn run(&mut self, sources: &Sources) -> Result<()> {
        let (mut earned, mut due, mut round) = (self.start()?, MeteredVec::default(), 0);
        let (mut done, total) = (0, self.agenda.pending.len() as u64);
        loop {
            while let Some((node, value)) = earned.pop() {
                self.known.labels[node as usize] = Some(Label { value, round });
                done += 1;
                self.budget.tick(sources.of(node).len() as u64 + 1)?;
                for &source in sources.of(node) {
                    self.tell(source, value, &mut earned)?;
                }
            }
            if self.agenda.due.is_empty() {
                return Ok(());
            }
            self.budget.report("positions", done, Some(total));
            std::mem::swap(&mut due, &mut self.agenda.due);
            round += 1;
            while let Some(node) = due.pop() {
                self.agenda.pending(node).is_due = false;
                if self.known.get(node).is_none()
                    && let Some(value) = self.examine(node)?
                {
                    earned.push((node, value), self.budget)?;
                }
            }
        }
    }

    /// Tells the new nodes of the older ones, and gives those that have earned a label already.
    fn start(&mut self) -> Result<MeteredVec<(Node, u64)>> {
        let (first, mut earned) = (self.agenda.first, MeteredVec::default());
        let older_leaves = self.graph.leaves.partition_point(|leaf| leaf.0 < first);
        earned.extend_from_slice(&self.graph.leaves[older_leaves..], self.budget)?;
        for node in first..self.graph.len() as Node {
            let count = self.graph.edges(node).len();
            self.budget.tick(count as u64 + 1)?;
            match self.graph.is_split(node) {
                true => self.agenda.pending(node).missing = count as u32,
                false => self.agenda.schedule(node, self.budget)?,
            }
            for index in 0..count {
                if let Some(label) = self.known.get(self.graph.targets(node)[index]) {
                    self.tell(node, label.value, &mut earned)?;
                }
            }
        }
        Ok(earned)
    }

    /// Tells a node that one of its edges leads to the label `value`.
    fn tell(&mut self, node: Node, value: u64, earned: &mut MeteredVec<(Node, u64)>) -> Result<()> {
        if self.known.get(node).is_some() {
            return Ok(());
        }
        if self.graph.is_split(node) {
            self.agenda.pending(node).missing -= 1;
            if self.agenda.pending(node).missing == 0
                && let Total::Finite(sum) = self.total(node)?
            {
                earned.push((node, sum), self.budget)?;
            }
        } else {
            let reached = &mut self.known.reached[self.graph.edges(node)];
            if let Some(flag) = usize::try_from(value).ok().and_then(|at| reached.get_mut(at)) {
                *flag = true;
            }
            self.agenda.schedule(node, self.budget)?;
        }
        self.agenda.wake_watchers(node, self.budget)
    }

    fn total(&mut self, node: Node) -> Result<Total> {
        let parts = self.graph.positions.parts(node, self.budget)?;
        self.budget.tick(parts.len() as u64)?;
        Ok(self.known.total(&parts))
    }

    /// The label that a node has earned, if any.
    fn examine(&mut self, node: Node) -> Result<Option<u64>> {
        let reached = &self.known.reached[self.graph.edges(node)];
        if reached.is_empty() {
            return Ok(Some(self.ended));
        }
        let pending = self.agenda.pending(node);
        while reached.get(pending.mex as usize) == Some(&true) {
            (pending.mex, pending.cleared) = (pending.mex + 1, 0);
        }
        let (mex, cleared) = (u64::from(pending.mex), pending.cleared as usize);
        for index in cleared..reached.len() {
            self.budget.tick(1)?;
            if let Some(obstacle) = self.obstacle(self.graph.targets(node)[index], mex)? {
                self.agenda.pending(node).cleared = index as u32;
                return self.agenda.watch(node, obstacle, self.budget).map(|()| None);
            }
        }
        Ok(Some(mex))
    }

    /// The node to watch, unless `option` has a label or an option labelled `value`.
    fn obstacle(&mut self, option: Node, value: u64) -> Result<Option<Node>> {
        if self.known.get(option).is_some() {
            return Ok(None);
        }
        let (node, wanted) = match self.graph.is_split(option) {
            false => (option, value),
            true => match self.total(option)? {
                Total::OneInfinite { node, rest } => (node, value ^ rest),
                _ => return Ok(Some(option)),
            },
        };
        Ok((!self.known.reaches(self.graph, node, wanted)).then_some(node))
    }
}
