//! The items of a set, a board or a graph: which are present, and what adding or removing makes.

use super::figure::{Edge, Figure};
use crate::base::error::{Error, Result};
use crate::base::limits::{Budget, MeteredVec};
use crate::base::text::Span;
use crate::language::eval::{List, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Item {
    /// Also a member of a set, and the number of a cell.
    Vertex(i64),
    Edge(Edge),
}

impl Value {
    /// Itself as two integers, if it is a list of them.
    #[inline]
    pub fn as_pair(&self) -> Option<[i64; 2]> {
        let Self::List(list) = self else { return None };
        match (list.len() == 2).then(|| (list.at(0), list.at(1)))? {
            (Self::Int(first), Self::Int(second)) => Some([first, second]),
            _ => None,
        }
    }

    /// What `written` stands for in this set, board or graph, be it present or not. `None` is a cell
    /// off the board. `place` is where `written` came from, here and below.
    pub fn item(&self, written: &Value, place: &Span) -> Result<Option<Item>> {
        let expected = |what: &str| {
            Error::invalid(format!("expected {what}, found {}", written.brief())).at(place)
        };
        match (self, written, written.as_pair()) {
            (Self::Board(board), _, Some(cell)) => {
                Ok(board.grid().and_then(|grid| grid.number(cell)).map(Item::Vertex))
            }
            (Self::Board(_), Self::Int(_), _) => Err(expected("a cell `[row, column]`")
                .help("a list of one cell has two pairs of brackets: `[[r, c]]`, or `[p]`")),
            (Self::Board(_), ..) => Err(expected("a cell `[row, column]`")),
            (Self::Graph(graph), _, Some([from, to])) => {
                Ok(Some(Item::Edge(if graph.is_directed() {
                    [from, to]
                } else {
                    [from.min(to), from.max(to)]
                })))
            }
            (_, Self::Int(vertex), _) => Ok(Some(Item::Vertex(*vertex))),
            (Self::Graph(_), ..) => Err(expected("a vertex or an edge `[u, v]`")),
            _ => written.int(place).map(|_| None),
        }
    }

    /// `written` as a list of items of this set, board or graph.
    pub fn list_of_items(&self, written: &Value, place: &Span) -> Result<List> {
        match (self, written) {
            // Its cells would pass for edges.
            (Self::Graph(_), Self::Board(board)) => Ok(List::vertices_of(board)),
            _ => written.clone().list(place),
        }
    }

    /// The vertices and the edges that a list stands for in this board or graph, both ascending.
    fn items(
        &self,
        written: &Value,
        place: &Span,
        budget: &Budget,
    ) -> Result<(MeteredVec<i64>, MeteredVec<Edge>)> {
        let (mut vertices, mut edges) = (MeteredVec::default(), MeteredVec::default());
        for written in self.list_of_items(written, place)?.iter() {
            budget.tick(1)?;
            match self.item(&written, place)? {
                Some(Item::Vertex(vertex)) => vertices.push(vertex, budget)?,
                Some(Item::Edge(edge)) => edges.push(edge, budget)?,
                None => {}
            }
        }
        vertices.sort_and_dedup(budget)?;
        edges.sort_and_dedup(budget)?;
        Ok((vertices, edges))
    }
}

/// The operators on a board or a graph. In each, `whole` is the value that holds the figure.
impl Figure {
    /// `written in whole`
    pub fn has(&self, whole: &Value, written: &Value, place: &Span) -> Result<bool> {
        Ok(match whole.item(written, place)? {
            Some(Item::Vertex(vertex)) => self.has_vertex(vertex),
            Some(Item::Edge(edge)) => self.has_edge(edge),
            None => false,
        })
    }

    /// `whole except list`
    pub fn except(
        &self,
        whole: &Value,
        list: &Value,
        place: &Span,
        budget: &Budget,
    ) -> Result<Value> {
        let (vertices, edges) = whole.items(list, place, budget)?;
        Ok(whole.like(self.without(&vertices, &edges, budget)?))
    }

    /// `whole union list`. A graph on the right brings its edges.
    pub fn union(
        &self,
        whole: &Value,
        list: &Value,
        place: &Span,
        budget: &Budget,
    ) -> Result<Value> {
        let (mut vertices, mut edges) = whole.items(list, place, budget)?;
        vertices.extend_from_slice(self.vertices(), budget)?;
        if let (Value::Board(_), Some(grid)) = (whole, self.grid()) {
            let is_off = |cell: &Value| matches!(whole.item(cell, place), Ok(None));
            if let Some(off) = list.clone().list(place)?.iter().find(is_off) {
                return Err(Error::invalid(format!("the cell {off} is off the board")).at(place));
            }
            vertices.sort_and_dedup(budget)?;
            return Ok(whole.like(Self::on_grid(grid, &vertices, budget)?));
        }
        edges.extend_from_slice(&self.edges(budget)?, budget)?;
        if let Some(other) = list.as_figure() {
            if other.is_directed() != self.is_directed() {
                return Err(Error::invalid("one of these graphs is directed, and one is not"));
            }
            edges.extend_from_slice(&other.edges(budget)?, budget)?;
        }
        Ok(whole.like(Self::graph(self.is_directed(), edges, vertices, budget)?))
    }
}
