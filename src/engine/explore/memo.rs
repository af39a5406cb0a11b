//! Evaluates a recurrence over numbered nodes, depth first on an explicit stack.

use super::positions::Node;
use crate::base::error::{Error, Result};
use crate::base::limits::{Budget, MeteredVec};

/// Defines the value of a node by the values of others.
pub(crate) trait Recurrence {
    type Value: Copy;

    /// Gives the value outright, or appends the nodes that it needs. The last is valued first.
    fn enter(&mut self, node: Node, needs: &mut MeteredVec<Node>) -> Result<Option<Self::Value>>;

    /// The value, given those of the nodes that it needs, in their order.
    fn leave(&mut self, node: Node, needed: &[Self::Value]) -> Result<Self::Value>;

    /// The error for nodes that each need the next, while the last needs the first.
    fn cycle(&self, path: &[Node]) -> Error;
}

pub(crate) struct Memo<T> {
    slots: MeteredVec<Slot<T>>,
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self { slots: MeteredVec::default() }
    }
}

#[derive(Clone, Copy)]
enum Slot<T> {
    Unseen,
    OnPath,
    Done(T),
}

/// A node whose needs are the top of a shared stack. Those from `unmet` on have been valued.
#[derive(Clone, Copy)]
struct Visit {
    node: Node,
    first_need: usize,
    unmet: usize,
}

impl<T: Copy> Memo<T> {
    pub fn value(
        &mut self,
        recurrence: &mut impl Recurrence<Value = T>,
        root: Node,
        budget: &Budget,
    ) -> Result<T> {
        if let Some(value) = self.get(root) {
            return Ok(value);
        }
        let mut path = MeteredVec::default();
        let result = self.walk(recurrence, root, &mut path, budget);
        // After an error, what was finished is kept for the next question.
        path.iter().for_each(|visit| self.slots[visit.node as usize] = Slot::Unseen);
        result.map(|()| self.get(root).expect("the walk ends at its root"))
    }

    pub fn get(&self, node: Node) -> Option<T> {
        match self.slots.get(node as usize) {
            Some(&Slot::Done(value)) => Some(value),
            _ => None,
        }
    }

    fn walk(
        &mut self,
        recurrence: &mut impl Recurrence<Value = T>,
        root: Node,
        path: &mut MeteredVec<Visit>,
        budget: &Budget,
    ) -> Result<()> {
        let (mut needs, mut needed) = (MeteredVec::default(), MeteredVec::default());
        self.enter(recurrence, root, path, &mut needs, budget)?;
        while let Some(visit) = path.last_mut() {
            budget.tick(1)?;
            if visit.unmet == visit.first_need {
                let Visit { node, first_need, .. } = *visit;
                needed.clear();
                for value in needs[first_need..].iter().filter_map(|&need| self.get(need)) {
                    needed.push(value, budget)?;
                }
                self.slots[node as usize] = Slot::Done(recurrence.leave(node, &needed)?);
                needs.truncate(first_need);
                path.pop();
                continue;
            }
            visit.unmet -= 1;
            let next = needs[visit.unmet];
            match self.slots.get(next as usize) {
                Some(Slot::Done(_)) => {}
                Some(Slot::OnPath) => {
                    let nodes = path.iter().map(|visit| visit.node);
                    let cycle: Vec<Node> = nodes.skip_while(|&node| node != next).collect();
                    return Err(recurrence.cycle(&cycle));
                }
                _ => self.enter(recurrence, next, path, &mut needs, budget)?,
            }
        }
        Ok(())
    }

    fn enter(
        &mut self,
        recurrence: &mut impl Recurrence<Value = T>,
        node: Node,
        path: &mut MeteredVec<Visit>,
        needs: &mut MeteredVec<Node>,
        budget: &Budget,
    ) -> Result<()> {
        let (index, first_need) = (node as usize, needs.len());
        self.slots.resize(self.slots.len().max(index + 1), Slot::Unseen, budget)?;
        self.slots[index] = match recurrence.enter(node, needs)? {
            Some(value) => Slot::Done(value),
            None => {
                path.push(Visit { node, first_need, unmet: needs.len() }, budget)?;
                Slot::OnPath
            }
        };
        Ok(())
    }
}
