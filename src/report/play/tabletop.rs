//! A position laid out to be clicked on: its stones, cells or vertices, and which of them mean which move.

use std::ops::Range;

use serde::Serialize;

use crate::base::error::Result;
use crate::exact::legal::Taking;
use crate::language::position::{Component, Move, Position};
use crate::language::state::State;
use crate::language::state::figure::{Board, Graph};
use crate::report::figures::figure_in;
use crate::report::picture::stress;
use crate::report::words;
use crate::solver::Solver;

const MOST_PARTS: usize = 40;
const MOST_OFFERS: usize = 2000;
const MOST_STONES: i64 = 200;
const MOST_CELLS: usize = 400;
const MOST_VERTICES: usize = 60;
const STONES_IN_A_ROW: i64 = 20;
/// The length of an edge, where a spot is 1 wide.
const EDGE: f64 = 2.0;

/// What a front end needs to let a person move in a [`Match`](super::Match) by pointing. It is data
/// to serialise.
#[derive(Debug, Serialize)]
pub struct Tabletop {
    parts: Vec<Part>,
    offers: Vec<Offer>,
    is_cut_short: bool,
}

/// One component. It has no spots if it is too large, or of another kind.
#[derive(Debug, Default, Serialize)]
struct Part {
    name: String,
    kind: Kind,
    spots: Vec<Spot>,
    links: Vec<[usize; 2]>,
    is_directed: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Heap,
    Board,
    Graph,
    #[default]
    Other,
}

#[derive(Debug, Serialize)]
struct Spot {
    x: f64,
    y: f64,
    name: String,
    is_present: bool,
    /// Its number in its board or graph.
    #[serde(skip)]
    vertex: i64,
}

#[derive(Debug, Serialize)]
struct Offer {
    text: String,
    /// What to tell [`Match::obey`](super::Match::obey).
    order: String,
    part: u64,
    gestures: Vec<Gesture>,
}

/// The spots to click, and those that then go.
#[derive(Debug, PartialEq, Serialize)]
struct Gesture {
    chosen: Vec<usize>,
    removed: Vec<usize>,
}

impl Tabletop {
    /// A graph's vertices stay where they were in `start`.
    pub fn of(solver: &mut Solver, start: &Position, now: &Position) -> Result<Self> {
        let heap_game = solver.is_one_heap().then(|| solver.game_name().to_owned());
        let each = now.components().iter().flat_map(|one| (0..one.copies()).map(|_| one.single()));
        let each: Vec<Component> = each.take(MOST_PARTS + 1).collect();
        let part = |(index, one): (usize, &Component)| {
            let first = start.components().get(index).and_then(|first| figure_in(first.state()));
            let is_heap = heap_game.as_deref() == Some(one.game());
            Part { name: one.to_string(), ..Part::of(one.state(), first, is_heap) }
        };
        let parts: Vec<Part> = match each.len() {
            ..=MOST_PARTS => each.iter().enumerate().map(part).collect(),
            _ => vec![Part { name: words::position(now), ..Part::default() }],
        };

        let mut moves = solver.moves(now, MOST_OFFERS + 1)?;
        let is_cut_short = moves.len() > MOST_OFFERS;
        moves.truncate(MOST_OFFERS);
        let (mut offers, mut number, plain) = (Vec::new(), 0, Part::default());
        for moves in moves.chunk_by(|one, next| one.index == next.index) {
            let index = moves[0].index;
            let part = usize::try_from(index).ok().and_then(|at| parts.get(at)).unwrap_or(&plain);
            let ways = solver.ways_to_move(&moves[0].from)?;
            let is_row =
                moves.iter().any(|played| heaps_left(played).is_some_and(|left| left[0] > 0));
            for played in moves {
                number += 1;
                let offer = |text, order: Option<String>, gestures| {
                    let order = order.unwrap_or_else(|| format!("#{number}"));
                    Offer { text, order, part: index, gestures }
                };
                let named: Vec<_> = ways.iter().filter(|way| way.played.to == played.to).collect();
                offers.extend(named.iter().map(|way| {
                    let is_unique =
                        ways.iter().filter(|other| other.taken == way.taken).count() == 1;
                    let items = way.items().filter(|_| is_unique);
                    let order = items.map(|items| format!("{}: {items}", index + 1));
                    offer(way.name(), order, part.taking(way).into_iter().collect())
                }));
                if named.is_empty() {
                    offers.push(offer(played.to_string(), None, part.removals(played, is_row)));
                }
            }
        }
        Ok(Self { parts, offers, is_cut_short })
    }
}

impl Part {
    fn of(state: &State, first: Option<&State>, is_heap: bool) -> Self {
        match figure_in(state).unwrap_or(state) {
            &State::Int(size @ 0..=MOST_STONES) if is_heap => {
                let stone = |at: i64| {
                    let [x, y] =
                        [at % STONES_IN_A_ROW, at / STONES_IN_A_ROW].map(|step| step as f64);
                    Spot { x, y, name: (at + 1).to_string(), is_present: true, vertex: at }
                };
                Self { kind: Kind::Heap, spots: (0..size).map(stone).collect(), ..Self::default() }
            }
            State::Board(board) if board.height() * board.width() <= MOST_CELLS => {
                Self::board(board)
            }
            State::Graph(graph) if graph.vertices().len() <= MOST_VERTICES => match first {
                Some(State::Graph(first))
                    if first.vertices().len() <= MOST_VERTICES
                        && graph.vertices().iter().all(|one| first.vertices().contains(one)) =>
                {
                    Self::graph(graph, first)
                }
                _ => Self::graph(graph, graph),
            },
            _ => Self::default(),
        }
    }

    fn board(board: &Board) -> Self {
        let cell = |at: usize| {
            let (row, column) = (at / board.width(), at % board.width());
            let (name, is_present) = (format!("{row},{column}"), board.is_free(row, column));
            Spot { x: column as f64, y: row as f64, name, is_present, vertex: at as i64 }
        };
        let spots = (0..board.height() * board.width()).map(cell).collect();
        Self { kind: Kind::Board, spots, ..Self::default() }
    }

    /// `whole` has all the vertices of `graph`, and gives their places.
    fn graph(graph: &Graph, whole: &Graph) -> Self {
        let index = |vertex| whole.vertices().partition_point(|&other| other < vertex);
        let links =
            |graph: &Graph| graph.edges().iter().map(|edge| edge.map(index)).collect::<Vec<_>>();
        let places = stress::lay_out(whole.vertices().len(), &links(whole));
        let spots = whole.vertices().iter().zip(places).map(|(&vertex, place)| {
            let (name, is_present) = (vertex.to_string(), graph.vertices().contains(&vertex));
            Spot { x: EDGE * place.x, y: EDGE * place.y, name, is_present, vertex }
        });
        let (spots, is_directed) = (spots.collect(), graph.is_directed());
        Self { kind: Kind::Graph, spots, links: links(graph), is_directed, ..Self::default() }
    }

    fn spots_where(&self, test: impl Fn(i64) -> bool) -> Vec<usize> {
        let spots = self.spots.iter().enumerate();
        spots.filter(|(_, spot)| spot.is_present && test(spot.vertex)).map(|(at, _)| at).collect()
    }

    /// A `take` is played by what it names, and another move by what it removes.
    fn taking(&self, way: &Taking) -> Option<Gesture> {
        let width = match figure_in(way.played.from.state())? {
            State::Board(board) => board.width().max(1),
            _ => 1,
        };
        let removed = self.spots_where(|vertex| match way.figure_left() {
            Some(State::Board(left)) => {
                !left.is_free(vertex as usize / width, vertex as usize % width)
            }
            Some(State::Graph(left)) => !left.vertices().contains(&vertex),
            _ => false,
        });
        let named = way.vertices(width);
        let chosen = match way.played.from.state() {
            _ if !named.is_empty() => self.spots_where(|vertex| named.contains(&vertex)),
            // What goes says nothing of the other coordinates.
            State::Tuple(_) => return None,
            _ => removed.clone(),
        };
        (!chosen.is_empty()).then_some(Gesture { chosen, removed })
    }

    /// In a row, which moves can split, each stone to go is clicked. In a heap, the first one is.
    fn removals(&self, played: &Move, is_row: bool) -> Vec<Gesture> {
        let size = self.spots.len();
        let left = heaps_left(played).filter(|_| self.kind == Kind::Heap);
        let Some([few, many]) = left.filter(|[few, many]| few.saturating_add(*many) < size) else {
            return Vec::new();
        };
        let gesture = |gone: Range<usize>| {
            let chosen = if is_row { gone.clone().collect() } else { vec![gone.start] };
            Gesture { chosen, removed: gone.collect() }
        };
        let mirrored = (is_row && few != many).then(|| gesture(few..size - many));
        [gesture(many..size - few)].into_iter().chain(mirrored).collect()
    }
}

/// The two heaps of its own game that a move leaves, the smaller first. Either may be empty.
fn heaps_left(played: &Move) -> Option<[usize; 2]> {
    let mut sizes = vec![0, 0];
    for one in played.to.components() {
        match *one.state() {
            State::Int(size) if one.game() == played.from.game() && one.copies() <= 2 => {
                let size = usize::try_from(size).ok()?;
                sizes.extend((0..one.copies()).map(|_| size).filter(|&size| size > 0));
            }
            _ => return None,
        }
    }
    sizes.last_chunk().copied().filter(|_| sizes.len() <= 4)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::{Match, Player};
    use crate::{Game, Limits};

    /// The spots of each gesture, and the position that its order leads to.
    fn clicks(rules: &str, position: &str) -> Vec<String> {
        let mut solver = Solver::new(&Game::parse("g", rules).unwrap(), Limits::default());
        let start = solver.position(position).unwrap();
        let offers = Tabletop::of(&mut solver, &start, &start).unwrap().offers;
        let shown = offers.iter().map(|offer| {
            let mut game = Match::on_tabletop(&mut solver, start.clone(), Player::Person).unwrap();
            game.obey(&mut solver, &offer.order).unwrap();
            let chosen: Vec<_> = offer.gestures.iter().map(|gesture| &gesture.chosen).collect();
            format!("{chosen:?} {}", game.position())
        });
        shown.collect()
    }

    #[test]
    fn clicks_lead_where_they_point() {
        assert_eq!(clicks("take-any", "2"), ["[[0]] 0", "[[1]] 1"]);
        assert_eq!(clicks("octal 0.7", "3"), ["[[1]] 1 and 1", "[[2], [0]] 2"]);
        assert_eq!(clicks("split-into-two", "2"), ["[] 1 and 1"]);
        assert_eq!(clicks("take-from-set {1}", "1e18"), ["[] 999999999999999999"]);
        let mut cram =
            clicks(r###"game g(b: board) { take c for c in placings(b, "##") }"###, "1x3");
        cram.sort();
        assert_eq!(cram, ["[[0, 1]] ##.", "[[1, 2]] .##"]);
        let spaced = "game g(g: graph) { take [v] then clear near(g, v) for v in g if v != 7 }";
        let mut spaced = clicks(spaced, "5-7,7-9");
        spaced.sort();
        assert_eq!(spaced, ["[[0]] 9", "[[2]] 5"]);
    }
}
