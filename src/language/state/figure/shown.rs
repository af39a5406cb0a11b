//! Boards and graphs as users see them, and their two written forms: the short one that is typed as
//! a position, and an expression of the language.

use std::fmt::{self, Display, Formatter, Write};

use super::{Edge, Figure, Grid, Parts, RECTANGLE};
use crate::base::error::Result;
use crate::language::state::{State, write_items};

/// The free cells of a rectangle or a torus. It displays as it would be typed: `3x4`, or `..#/...`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Board(Vec<i64>);

impl Board {
    fn grid(&self) -> Grid {
        Parts::of(&self.0).grid.expect("a board has a grid")
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.grid().height as usize
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.grid().width as usize
    }

    /// Whether its opposite sides are joined.
    pub fn is_torus(&self) -> bool {
        self.grid().is_torus
    }

    /// Whether it has a free cell there. Rows and columns count from 0.
    pub fn is_free(&self, row: usize, column: usize) -> bool {
        let cell = [row, column].map(|at| i64::try_from(at).unwrap_or(-1));
        self.grid().number(cell).and_then(|cell| Parts::of(&self.0).index_of(cell)).is_some()
    }
}

/// Vertices and edges. It displays as it would be typed: `0-1,1-2,7`, or `0>1`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Graph(Vec<i64>);

impl Graph {
    /// Its vertices, ascending.
    pub fn vertices(&self) -> &[i64] {
        Parts::of(&self.0).vertices
    }

    /// Its edges, ascending. Unless they are directed, each has its lesser end first.
    pub fn edges(&self) -> &[[i64; 2]] {
        Parts::of(&self.0).edges
    }

    /// Whether each edge leads one way only.
    pub fn is_directed(&self) -> bool {
        Parts::of(&self.0).is_directed
    }
}

impl State {
    /// With every cell free.
    pub(crate) fn rectangle(height: i64, width: i64) -> Result<Self> {
        let cells = 0..Grid::new(height, width, false)?.area();
        Ok(Self::Board(Board([RECTANGLE, height, width].into_iter().chain(cells).collect())))
    }

    pub(in crate::language::state) fn of_figure(words: &[i64]) -> Self {
        match Parts::of(words).grid {
            Some(_) => Self::Board(Board(words.to_vec())),
            None => Self::Graph(Graph(words.to_vec())),
        }
    }

    /// The words of a board or a graph.
    pub(in crate::language::state) fn figure_words(&self) -> Option<&[i64]> {
        match self {
            Self::Board(Board(words)) | Self::Graph(Graph(words)) => Some(words),
            _ => None,
        }
    }
}

impl Display for Board {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (parts, grid) = (Parts::of(&self.0), self.grid());
        f.write_str(if grid.is_torus { "torus:" } else { "" })?;
        match parts.is_full(grid) {
            true => write!(f, "{}x{}", grid.height, grid.width),
            false => parts.write_picture(grid, f),
        }
    }
}

impl Display for Graph {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let parts = Parts::of(&self.0);
        // The short form could not show these.
        if parts.vertices.is_empty() || parts.is_directed && parts.edges.is_empty() {
            return Expression(&self.0).fmt(f);
        }
        let link = if parts.is_directed { '>' } else { '-' };
        let edges = parts.edges.iter().map(|[from, to]| format!("{from}{link}{to}"));
        let lone = parts.lone_vertices().into_iter().map(|vertex| vertex.to_string());
        write_items(f, ["", ",", ""], edges.chain(lone))
    }
}

/// The words of a figure, which display as an expression for it.
pub(in crate::language::state) struct Expression<'a>(pub &'a [i64]);

impl Display for Expression<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (parts, brackets) = (Parts::of(self.0), ["[", ", ", "]"]);
        let pair = |[first, second]: Edge| format!("[{first}, {second}]");
        match parts.grid {
            Some(grid) if grid.is_torus || parts.is_full(grid) => {
                let function = if grid.is_torus { "torus" } else { "rectangle" };
                write!(f, "{function}({}, {})", grid.height, grid.width)?;
                if parts.is_full(grid) {
                    return Ok(());
                }
                let taken = (0..grid.area()).filter(|&cell| parts.index_of(cell).is_none());
                write_items(f, [" except [", ", ", "]"], taken.map(|cell| pair(grid.cell(cell))))
            }
            Some(grid) => {
                f.write_str("picture(\"")?;
                parts.write_picture(grid, f)?;
                f.write_str("\")")
            }
            None => {
                f.write_str(if parts.is_directed { "directed(" } else { "undirected(" })?;
                write_items(f, brackets, parts.edges.iter().copied().map(pair))?;
                let lone = parts.lone_vertices();
                if !lone.is_empty() {
                    write_items(f, [", [", ", ", "]"], lone)?;
                }
                f.write_str(")")
            }
        }
    }
}

impl Display for Figure {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Expression(&self.words).fmt(f)
    }
}

impl Figure {
    pub fn state(&self) -> State {
        State::of_figure(&self.words)
    }
}

impl Parts<'_> {
    fn is_full(self, grid: Grid) -> bool {
        self.vertices.len() as i64 == grid.area()
    }

    fn write_picture(self, grid: Grid, f: &mut Formatter) -> fmt::Result {
        let mut free = self.vertices.iter().peekable();
        for cell in 0..grid.area() {
            if cell > 0 && cell % grid.width == 0 {
                f.write_char('/')?;
            }
            f.write_char(if free.next_if_eq(&&cell).is_some() { '.' } else { '#' })?;
        }
        Ok(())
    }

    fn lone_vertices(self) -> Vec<i64> {
        let ends: foldhash::HashSet<&i64> = self.edges.iter().flatten().collect();
        self.vertices.iter().filter(|vertex| !ends.contains(vertex)).copied().collect()
    }
}
