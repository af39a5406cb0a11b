//! One board or graph in a short form: `5x7`, `..#/...`, `torus:5x7`, `0-1,1-2,7`, `0>1` or `g6:Bw`.
//! The text is in plain characters, so `×` has become `*`.

use crate::base::diagnostic::abridged;
use crate::base::error::{Error, Result};
use crate::base::limits::{Budget, MeteredVec};
use crate::base::text::Span;
use crate::language::program::Type;
use crate::language::state::figure::{Figure, Grid, Picture};

const TORUS: &str = "torus:";
const GRAPH6: &str = "g6:";
pub(super) const TIMES: [char; 3] = ['x', 'X', '*'];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Size,
    Picture,
    Edges,
    Graph6,
}

impl Form {
    /// The form that a word starts, if any.
    pub fn of(word: &str) -> Option<Self> {
        let on_torus = after(word, TORUS);
        match on_torus.unwrap_or(word).trim_start().chars().next() {
            _ if after(word, GRAPH6).or(after(word, Figure::GRAPH6_HEADER)).is_some() => {
                Some(Self::Graph6)
            }
            Some('.' | '#') => Some(Self::Picture),
            _ if on_torus.is_some() => Some(Self::Size),
            Some('0'..='9') if word.contains(TIMES) => Some(Self::Size),
            Some('0'..='9') => Some(Self::Edges),
            _ => None,
        }
    }

    /// Reads the text at `place` as a value of the `wanted` type: a board, or a graph.
    pub fn read(
        self,
        place: &Span,
        wanted: Type,
        is_torus: bool,
        budget: &Budget,
    ) -> Result<Figure> {
        let on_torus = after(place.text(), TORUS);
        let (text, is_torus) = (on_torus.unwrap_or(place.text()), is_torus || on_torus.is_some());
        let figure = match self {
            Self::Size => size(text, is_torus, budget),
            Self::Picture => picture(&place.of(text), is_torus, budget),
            _ if wanted == Type::Board || is_torus => Err(not_a_board(text)),
            Self::Edges => edges(place, budget),
            Self::Graph6 => Figure::from_graph6(after(text, GRAPH6).unwrap_or(text), budget),
        };
        figure.map_err(|error| error.at(place))
    }
}

/// The rest of `text`, if it starts with `prefix` in any letter case.
fn after<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

fn not_a_board(text: &str) -> Error {
    let first_line = text.trim().lines().next().unwrap_or_default();
    Error::invalid(format!("expected a board, found `{}`", abridged(first_line)))
        .help("give its rows and columns, as in `5x7`, or draw it, as in `..#/...`")
}

fn size(text: &str, is_torus: bool, budget: &Budget) -> Result<Figure> {
    let side = |digits: &str| {
        let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
        is_number.then(|| digits.parse().unwrap_or(i64::MAX))
    };
    match text.split_once(TIMES).map(|(height, width)| (side(height.trim()), side(width.trim()))) {
        Some((Some(height), Some(width))) => {
            Figure::full(Grid::new(height, width, is_torus)?, budget)
        }
        _ => Err(not_a_board(text)),
    }
}

fn picture(place: &Span, is_torus: bool, budget: &Budget) -> Result<Figure> {
    let mut picture = Picture::default();
    for row in Picture::rows(place.text()) {
        let cells = row.char_indices().filter(|(_, c)| !c.is_whitespace());
        let mut cells = cells.map(|(at, c)| match c {
            '.' | '#' => Ok(c == '.'),
            _ => Err(Error::invalid(format!("a board cannot have {c:?} in it"))
                .at(&place.of(&row[at..at + c.len_utf8()]))
                .help("`.` is a free cell and `#` is not; a row ends at `/` or a line break")),
        });
        picture.add_row(&mut cells, budget).map_err(|error| error.at(&place.of(row)))?;
    }
    picture.finish(is_torus, budget)
}

/// Vertices with links between some of them, and commas or space between the others.
fn edges(place: &Span, budget: &Budget) -> Result<Figure> {
    let (mut edges, mut vertices) = (MeteredVec::default(), MeteredVec::default());
    let (mut rest, mut is_directed, mut from) = (place.text().trim(), None, None);
    while !rest.is_empty() || from.is_some() {
        let digits;
        (digits, rest) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
        let vertex = digits.parse().map_err(|_| match digits {
            "" => Error::invalid("expected a vertex, which is an integer from 0 up")
                .at(&place.of(&rest[..rest.chars().next().map_or(0, char::len_utf8)]))
                .help("write edges as `0-1,1-2`, arcs as `0>1,1>2`, and a lone vertex as `7`"),
            _ => Error::overflow().at(&place.of(digits)),
        })?;
        budget.tick(1)?;
        match from.take() {
            Some(from) => edges.push([from, vertex], budget)?,
            None => vertices.push(vertex, budget)?,
        }
        let next = rest.trim_start();
        let Some(link) = ["->", "--", "-", ">"].into_iter().find(|link| next.starts_with(link))
        else {
            rest = next.strip_prefix(',').unwrap_or(next).trim_start();
            continue;
        };
        if *is_directed.get_or_insert(link.ends_with('>')) != link.ends_with('>') {
            return Err(Error::invalid("a graph cannot have both edges and arcs")
                .at(&place.of(&next[..link.len()]))
                .help("write an edge as two arcs: `0>1,1>0`"));
        }
        (from, rest) = (Some(vertex), next[link.len()..].trim_start());
    }
    Figure::graph(is_directed == Some(true), edges, vertices, budget)
}
