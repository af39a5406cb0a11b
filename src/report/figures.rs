//! Boards, and the moves on them, as text. A board is always drawn the way round that it was given.

use crate::base::error::Result;
use crate::exact::legal::Taking;
use crate::language::position::{Move, Position};
use crate::language::state::State;
use crate::language::state::figure::Board;
use crate::report::styled::{Style, Text};
use crate::report::words;
use crate::solver::Solver;

/// A board with a longer side is not drawn.
const LONGEST_SIDE: usize = 40;
const GAP: usize = 4;

/// The first board or graph in a state.
pub fn figure_in(state: &State) -> Option<&State> {
    match state {
        State::Board(_) | State::Graph(_) => Some(state),
        State::Tuple(fields) => fields.iter().find_map(figure_in),
        _ => None,
    }
}

fn board_in(state: &State) -> Option<&Board> {
    let State::Board(board) = figure_in(state)? else { return None };
    [board.height(), board.width()]
        .iter()
        .all(|side| (1..=LONGEST_SIDE).contains(side))
        .then_some(board)
}

/// Each of these moves, with what its rule names as taken.
pub fn takings(solver: &Solver, moves: impl IntoIterator<Item = Move>) -> Result<Vec<Taking>> {
    let (mut ways, mut found): (Vec<Taking>, _) = (Vec::new(), Vec::new());
    for played in moves {
        if ways.first().is_none_or(|way| way.played.from != played.from) {
            ways = solver.ways_to_move(&played.from)?;
        }
        let way = ways.iter().find(|way| way.played.to == played.to);
        let (taken, takes_cells) =
            way.map(|way| (way.taken.clone(), way.takes_cells)).unwrap_or_default();
        found.push(Taking { played, taken, takes_cells });
    }
    Ok(found)
}

pub fn taking(solver: &Solver, played: Move) -> Result<Taking> {
    Ok(takings(solver, [played])?.remove(0))
}

impl Taking {
    /// "1,2 1,3" for cells, "0 4" for vertices, or "0-4" for an edge. `None` unless the move is a `take`.
    pub(super) fn items(&self) -> Option<String> {
        let figure = figure_in(self.played.from.state());
        let item = |item: &Vec<i64>| match (&item[..], figure) {
            ([from, to], Some(State::Graph(graph))) => {
                format!("{from}{}{to}", if graph.is_directed() { '>' } else { '-' })
            }
            ([from, to], _) if !self.takes_cells => format!("{from}-{to}"),
            ([row, column], _) => format!("{row},{column}"),
            ([cell], Some(State::Board(board))) => {
                let width = board.width() as i64;
                format!("{},{}", cell / width, cell % width)
            }
            _ => item[0].to_string(),
        };
        (!self.taken.is_empty()).then(|| self.taken.iter().map(item).collect::<Vec<_>>().join(" "))
    }

    /// "take 1,2 1,3", or else "5 -> 3".
    pub(super) fn name(&self) -> String {
        self.items().map_or_else(|| self.played.to_string(), |items| format!("take {items}"))
    }

    /// The move, and what it leaves of `position`.
    pub(super) fn in_position(&self, position: &Position) -> String {
        match (self.items(), position.after(&self.played)) {
            (Some(items), Some(after)) => {
                let is_sum = after != self.played.to;
                let place =
                    if is_sum { format!(" from {}", self.played.from) } else { String::new() };
                format!("take {items}{place}, leaving {}", words::position(&after))
            }
            _ => words::move_in(position, &self.played),
        }
    }

    /// The vertices that it names, where a cell is numbered row by row on a board of this width.
    pub(super) fn vertices(&self, width: usize) -> Vec<i64> {
        let vertices = |item: &Vec<i64>| match item[..] {
            [row, column] if self.takes_cells => vec![row * width as i64 + column],
            _ => item.clone(),
        };
        self.taken.iter().flat_map(vertices).collect()
    }

    /// The board or graph after the move, if one is left.
    pub(super) fn figure_left(&self) -> Option<&State> {
        let [only] = self.played.to.components() else { return None };
        figure_in(only.state())
    }

    /// The board that it is made on: `X` is taken, and `x` goes with that.
    pub(super) fn block(&self) -> Option<Block> {
        let board = board_in(self.played.from.state())?;
        let left = match self.figure_left() {
            Some(State::Board(left)) => left,
            _ => return None,
        };
        let taken = self.vertices(board.width());
        Some(Block::of(board, |row, column| {
            match (board.is_free(row, column), left.is_free(row, column)) {
                (_, true) => (Style::Plain, '.'),
                (false, _) => (Style::Faint, '#'),
                _ if taken.is_empty()
                    || taken.contains(&((row * board.width() + column) as i64)) =>
                {
                    (Style::Strong, 'X')
                }
                _ => (Style::Plain, 'x'),
            }
        }))
    }
}

/// Lines that stand beside others, each with its width.
#[derive(Debug, Default)]
pub struct Block(Vec<(Text, usize)>);

impl Block {
    /// The board in a state, if it has one that can be drawn.
    pub fn of_state(state: &State) -> Option<Self> {
        let board = board_in(state)?;
        let cell = |row, column| {
            if board.is_free(row, column) { (Style::Plain, '.') } else { (Style::Faint, '#') }
        };
        Some(Self::of(board, cell))
    }

    /// With the numbers of the rows and columns.
    fn of(board: &Board, cell: impl Fn(usize, usize) -> (Style, char)) -> Self {
        let digits = |count: usize| (count - 1).to_string().len();
        let (margin, step) = (digits(board.height()), digits(board.width()) + 1);
        let width = margin + step * board.width();
        let numbers: String = (0..board.width()).map(|column| format!("{column:>step$}")).collect();
        let mut lines = vec![(Text::styled(Style::Faint, format!("{numbers:>width$}")), width)];
        for row in 0..board.height() {
            let mut line = Text::styled(Style::Faint, format!("{row:>margin$}"));
            for (style, mark) in (0..board.width()).map(|column| cell(row, column)) {
                line.push(" ".repeat(step - 1)).push(Text::styled(style, mark));
            }
            lines.push((line, width));
        }
        Self(lines)
    }

    /// With a line above it, which is ASCII.
    pub fn under(mut self, style: Style, caption: String) -> Self {
        self.0.insert(0, (Text::styled(style, &caption), caption.len()));
        self
    }

    fn width(&self) -> usize {
        self.0.iter().map(|line| line.1).max().unwrap_or(0)
    }
}

/// Blocks side by side, as many as fit in `width`. An empty line comes before each row of them.
pub fn gallery(blocks: &[Block], width: usize) -> Text {
    let widest = blocks.iter().map(Block::width).max().unwrap_or(0);
    let mut text = Text::default();
    for row in blocks.chunks(((width + GAP).saturating_sub(2) / (widest + GAP)).max(1)) {
        text.push("\n");
        for index in 0..row.iter().map(|block| block.0.len()).max().unwrap_or(0) {
            let mut line = Text::from("  ");
            for block in row {
                let (piece, used) = block.0.get(index).cloned().unwrap_or_default();
                line.push(piece).push(" ".repeat(widest + GAP - used));
            }
            text.line(line);
        }
    }
    text
}
