//! Boards and graphs. Both are a *figure*: numbered vertices, joined by listed edges or by lying
//! side by side on a grid. Rules see the vertices of a board as cells.

mod connections;
mod graph6;
mod grid;
mod picture;
mod shown;

use std::sync::OnceLock;

use connections::Adjacency;
pub(crate) use grid::Grid;
pub(crate) use picture::Picture;
pub(super) use shown::Expression;
pub use shown::{Board, Graph};

use crate::base::error::{Error, Result};
use crate::base::limits::{Budget, MeteredVec};

/// Unless it is directed, its lesser end is first.
pub(crate) type Edge = [i64; 2];

/// The first word of a figure. On a grid, the height, the width and the vertices follow. Otherwise
/// the number of vertices does, then they, and then the ends of the edges. Both ascend.
const RECTANGLE: i64 = 0;
const TORUS: i64 = 1;
const UNDIRECTED: i64 = 2;
const DIRECTED: i64 = 3;

/// The words of a figure, taken apart.
#[derive(Clone, Copy)]
struct Parts<'a> {
    grid: Option<Grid>,
    is_directed: bool,
    vertices: &'a [i64],
    /// None are listed on a grid.
    edges: &'a [Edge],
}

impl<'a> Parts<'a> {
    #[inline]
    fn of(words: &'a [i64]) -> Self {
        match *words {
            [form @ (RECTANGLE | TORUS), height, width, ref vertices @ ..] => {
                let grid = Some(Grid { height, width, is_torus: form == TORUS });
                Self { grid, is_directed: false, vertices, edges: &[] }
            }
            _ => {
                let (vertices, ends) = words[2..].split_at(words[1] as usize);
                let is_directed = words[0] == DIRECTED;
                Self { grid: None, is_directed, vertices, edges: ends.as_chunks().0 }
            }
        }
    }

    /// Where a vertex is among the vertices. Usually they have no gaps, and there is no search.
    #[inline]
    fn index_of(self, vertex: i64) -> Option<usize> {
        let guess = usize::try_from(vertex.checked_sub(*self.vertices.first()?)?).ok();
        let guess = guess.filter(|&guess| self.vertices.get(guess) == Some(&vertex));
        guess.or_else(|| self.vertices.binary_search(&vertex).ok())
    }
}

pub(super) fn vertex_count(words: &[i64]) -> usize {
    Parts::of(words).vertices.len()
}

#[derive(Debug)]
pub(crate) struct Figure {
    words: MeteredVec<i64>,
    adjacency: OnceLock<Box<Adjacency>>,
}

impl Figure {
    fn new(header: &[i64], vertices: &[i64], edges: &[Edge], budget: &Budget) -> Result<Self> {
        let (mut words, pieces) = (MeteredVec::default(), [header, vertices, edges.as_flattened()]);
        words.reserve(pieces.iter().map(|piece| piece.len()).sum(), budget)?;
        pieces.iter().try_for_each(|piece| words.extend_from_slice(piece, budget))?;
        budget.tick(1 + words.len() as u64 / 8)?;
        Ok(Self { words, adjacency: OnceLock::new() })
    }

    /// The inverse of [`Self::words`].
    pub(super) fn from_words(words: &[i64], budget: &Budget) -> Result<Self> {
        Self::new(words, &[], &[], budget)
    }

    /// `cells` are the numbers of the free ones, ascending.
    pub fn on_grid(grid: Grid, cells: &[i64], budget: &Budget) -> Result<Self> {
        let form = if grid.is_torus { TORUS } else { RECTANGLE };
        Self::new(&[form, grid.height, grid.width], cells, &[], budget)
    }

    /// With every cell free.
    pub fn full(grid: Grid, budget: &Budget) -> Result<Self> {
        Self::on_grid(grid, &MeteredVec::collect(0..grid.area(), budget)?, budget)
    }

    /// Both lists ascend, and the ends of the edges are among the vertices.
    fn listed(directed: bool, vertices: &[i64], edges: &[Edge], budget: &Budget) -> Result<Self> {
        let form = if directed { DIRECTED } else { UNDIRECTED };
        Self::new(&[form, vertices.len() as i64], vertices, edges, budget)
    }

    /// The graph with these edges, their ends and these other vertices. Order and repeats do not
    /// count.
    pub fn graph(
        is_directed: bool,
        mut edges: MeteredVec<Edge>,
        mut vertices: MeteredVec<i64>,
        budget: &Budget,
    ) -> Result<Self> {
        if !is_directed {
            edges.iter_mut().for_each(|edge| edge.sort_unstable());
        }
        edges.sort_and_dedup(budget)?;
        vertices.extend_from_slice(edges.as_flattened(), budget)?;
        vertices.sort_and_dedup(budget)?;
        match vertices.first() {
            Some(negative @ ..0) => {
                Err(Error::invalid(format!("a vertex is an integer from 0 up, not {negative}")))
            }
            _ => Self::listed(is_directed, &vertices, &edges, budget),
        }
    }

    /// Equal figures have equal words.
    pub fn words(&self) -> &[i64] {
        &self.words
    }

    /// The memory that it takes.
    pub fn footprint(&self) -> usize {
        size_of::<Self>() + self.words.capacity() * size_of::<i64>()
    }

    #[inline]
    fn parts(&self) -> Parts<'_> {
        Parts::of(&self.words)
    }

    #[inline]
    pub fn grid(&self) -> Option<Grid> {
        self.parts().grid
    }

    pub fn is_directed(&self) -> bool {
        self.parts().is_directed
    }

    /// Ascending. On a grid, they are the numbers of the free cells.
    #[inline]
    pub fn vertices(&self) -> &[i64] {
        self.parts().vertices
    }

    /// Ascending.
    pub fn edges(&self, budget: &Budget) -> Result<MeteredVec<Edge>> {
        let Parts { grid, vertices, edges, .. } = self.parts();
        let Some(grid) = grid else { return MeteredVec::collect(edges.iter().copied(), budget) };
        let from = |&cell: &i64| {
            let later = grid.beside(cell).into_iter().filter(move |&other| other > cell);
            later.filter(|&other| self.has_vertex(other)).map(move |other| [cell, other])
        };
        MeteredVec::collect(vertices.iter().flat_map(from), budget)
    }

    #[inline]
    pub fn has_vertex(&self, vertex: i64) -> bool {
        self.parts().index_of(vertex).is_some()
    }

    pub fn has_edge(&self, edge @ [from, to]: Edge) -> bool {
        match self.grid() {
            Some(grid) => {
                self.has_vertex(from) && self.has_vertex(to) && grid.beside(from).contains(&to)
            }
            None => self.parts().edges.binary_search(&edge).is_ok(),
        }
    }

    /// What is left when these vertices, with their edges, and these edges go. Both lists ascend.
    pub fn without(&self, vertices: &[i64], edges: &[Edge], budget: &Budget) -> Result<Self> {
        let stays = |vertex: &i64| vertices.binary_search(vertex).is_err();
        let left = MeteredVec::collect(self.vertices().iter().copied().filter(stays), budget)?;
        let keeps_its_ends = |edge: &Edge| edge.iter().all(stays);
        let is_cut = |edge: &Edge| self.has_edge(*edge) && keeps_its_ends(edge);
        if let Some(grid) = self.grid().filter(|_| !edges.iter().any(is_cut)) {
            return Self::on_grid(grid, &left, budget);
        }
        let mut kept = self.edges(budget)?;
        kept.retain(|edge| keeps_its_ends(edge) && edges.binary_search(edge).is_err());
        Self::listed(self.is_directed(), &left, &kept, budget)
    }
}
