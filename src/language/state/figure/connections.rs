//! What is joined to what: neighbours, the vertices in reach, and components.

use super::{Edge, Figure};
use crate::base::error::Result;
use crate::base::limits::{Budget, Lease, MeteredVec};

/// For each vertex of a figure with listed edges, the arcs that leave it, as indices of vertices.
pub(super) type Adjacency = Groups<[usize; 2]>;

impl Figure {
    /// The ends of an edge, as indices of vertices.
    fn ends_of(&self, edge: &Edge) -> [usize; 2] {
        edge.map(|end| self.parts().index_of(end).expect("the ends of an edge are vertices"))
    }

    fn adjacency(&self, budget: &Budget) -> Result<&Adjacency> {
        if let Some(known) = self.adjacency.get() {
            return Ok(known);
        }
        let parts = self.parts();
        let arcs = parts.edges.iter().flat_map(|edge| {
            let [from, to] = self.ends_of(edge);
            let back = (!parts.is_directed && from != to).then_some([to, from]);
            std::iter::once([from, to]).chain(back)
        });
        let arcs = MeteredVec::collect(arcs, budget)?;
        let groups = Groups::new(&arcs, parts.vertices.len(), |index| arcs[index][0], budget)?;
        Ok(self.adjacency.get_or_init(|| Box::new(groups)))
    }

    /// Visits, ascending, the index of each vertex that an edge leads to from the one at `index`.
    fn for_each_neighbour(
        &self,
        index: usize,
        budget: &Budget,
        mut visit: impl FnMut(usize) -> Result<()>,
    ) -> Result<()> {
        let parts = self.parts();
        if let Some(grid) = parts.grid {
            let beside = grid.beside(parts.vertices[index]);
            return beside.into_iter().filter_map(|cell| parts.index_of(cell)).try_for_each(visit);
        }
        let arcs = self.adjacency(budget)?.of(index);
        budget.tick(arcs.len() as u64)?;
        arcs.iter().try_for_each(|&[_, to]| visit(to))
    }

    /// Ascending. A vertex that is absent has none.
    pub fn near(&self, vertex: i64, budget: &Budget) -> Result<MeteredVec<i64>> {
        let (mut near, vertices) = (MeteredVec::default(), self.vertices());
        if let Some(index) = self.parts().index_of(vertex) {
            self.for_each_neighbour(index, budget, |next| near.push(vertices[next], budget))?;
        }
        Ok(near)
    }

    /// Ascending, with the vertex itself unless it is absent.
    pub fn reach(&self, vertex: i64, budget: &Budget) -> Result<MeteredVec<i64>> {
        // A set, so that a small component of a large graph costs little.
        let mut reached = MeteredVec::collect(self.parts().index_of(vertex), budget)?;
        let mut seen: foldhash::HashSet<usize> = reached.iter().copied().collect();
        let (mut lease, mut done) = (Lease::default(), 0);
        while let Some(&index) = reached.get(done) {
            budget.tick(1)?;
            lease.cover(3 * size_of::<usize>() * seen.capacity(), budget)?;
            self.for_each_neighbour(index, budget, |next| match seen.insert(next) {
                true => reached.push(next, budget),
                false => Ok(()),
            })?;
            done += 1;
        }
        reached.sort_unstable();
        MeteredVec::collect(reached.iter().map(|&index| self.vertices()[index]), budget)
    }

    /// Visits its connected parts, in the order of their least vertices. Directions do not count.
    pub fn for_each_component(
        &self,
        budget: &Budget,
        mut visit: impl FnMut(Self) -> Result<()>,
    ) -> Result<()> {
        let parts = self.parts();
        let (count, labels) = self.component_labels(budget)?;
        let label_of = |index: usize| labels[self.ends_of(&parts.edges[index])[0]];
        let vertices = Groups::new(parts.vertices, count, |index| labels[index], budget)?;
        let edges = Groups::new(parts.edges, count, label_of, budget)?;
        (0..count).try_for_each(|label| {
            visit(match parts.grid {
                Some(grid) => Self::on_grid(grid, vertices.of(label), budget)?,
                None => {
                    Self::listed(parts.is_directed, vertices.of(label), edges.of(label), budget)?
                }
            })
        })
    }

    /// How many components there are, and the number of each vertex's.
    fn component_labels(&self, budget: &Budget) -> Result<(usize, MeteredVec<usize>)> {
        // A forest in which each vertex points to an earlier one of its component, or to itself.
        let mut links = MeteredVec::collect(0..self.vertices().len(), budget)?;
        for edge in self.edges(budget)?.iter() {
            budget.tick(1)?;
            let [a, b] = self.ends_of(edge).map(|mut index| {
                while links[index] != index {
                    links[index] = links[links[index]];
                    index = links[index];
                }
                index
            });
            links[a.max(b)] = a.min(b);
        }
        let mut count = 0;
        for index in 0..links.len() {
            let is_root = links[index] == index;
            links[index] = if is_root { count } else { links[links[index]] };
            count += usize::from(is_root);
        }
        Ok((count, links))
    }
}

/// Items sorted by their labels, and otherwise in their old order.
#[derive(Debug)]
pub(super) struct Groups<T> {
    starts: MeteredVec<usize>,
    items: MeteredVec<T>,
}

impl<T: Copy> Groups<T> {
    /// `label_at` gives the label, below `count`, of the item at an index.
    fn new(
        items: &[T],
        count: usize,
        label_at: impl Fn(usize) -> usize,
        budget: &Budget,
    ) -> Result<Self> {
        let labels = MeteredVec::collect((0..items.len()).map(label_at), budget)?;
        let mut starts = MeteredVec::filled(count + 1, 0, budget)?;
        labels.iter().for_each(|&label| starts[label] += 1);
        (1..=count).for_each(|label| starts[label] += starts[label - 1]);
        let mut sorted = MeteredVec::collect(items.iter().copied(), budget)?;
        for (&item, &label) in items.iter().zip(labels.iter()).rev() {
            starts[label] -= 1;
            sorted[starts[label]] = item;
        }
        Ok(Self { starts, items: sorted })
    }

    #[inline]
    fn of(&self, label: usize) -> &[T] {
        &self.items[self.starts[label]..self.starts[label + 1]]
    }
}
