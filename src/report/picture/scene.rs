//! A board or a graph, laid out to be drawn.

use super::palette::{FAINT_LINE, SOFT_INK};
use super::stress::{self, distance};
use super::svg::{Anchor, Font, Point, Svg, at, fill, stroke};
use crate::language::state::State;
use crate::language::state::figure::{Board, Graph};

/// The side of a cell, and the radius of a vertex, at full size.
pub const CELL: f64 = 56.0;
pub const RADIUS: f64 = 15.0;
/// The room for the numbers of rows and columns, or around a graph.
const BORDER: f64 = 20.0;

pub struct Scene<'a> {
    figure: &'a State,
    /// 1 at full size.
    scale: f64,
    /// Of a graph's vertices.
    centres: Vec<Point>,
}

impl<'a> Scene<'a> {
    /// `figure` is a board or a graph.
    pub fn new(figure: &'a State) -> Self {
        let mut centres = Vec::new();
        if let State::Graph(graph) = figure {
            let index = |vertex| graph.vertices().partition_point(|&other| other < vertex);
            let edges: Vec<_> = graph.edges().iter().map(|edge| edge.map(index)).collect();
            centres = stress::lay_out(graph.vertices().len(), &edges);
            let pairs = centres
                .iter()
                .enumerate()
                .flat_map(|(i, &a)| centres[..i].iter().map(move |&b| (a, b)));
            let closest = pairs.map(|(a, b)| distance(a, b)).fold(1.0, f64::min);
            let unit = (4.2 * RADIUS / closest).clamp(90.0, 220.0);
            centres.iter_mut().for_each(|centre| *centre = at(unit * centre.x, unit * centre.y));
        }
        Self { figure, scale: 1.0, centres }
    }

    /// Small enough to be one of many.
    pub fn shrunk(self) -> Self {
        Self { scale: if self.board().is_some() { 0.3 } else { 0.5 }, ..self }
    }

    pub fn board(&self) -> Option<&'a Board> {
        if let State::Board(board) = self.figure { Some(board) } else { None }
    }

    fn border(&self) -> f64 {
        match self.board() {
            Some(_) if self.scale < 1.0 => 0.0,
            Some(_) => BORDER + 8.0,
            None => self.scale * (BORDER + 2.0 * RADIUS),
        }
    }

    pub fn size(&self) -> Point {
        let extent = match self.board() {
            Some(board) => at(CELL * board.width() as f64, CELL * board.height() as f64),
            None => self
                .centres
                .iter()
                .fold(at(0.0, 0.0), |most, p| at(most.x.max(p.x), most.y.max(p.y))),
        };
        at(self.scale * extent.x + 2.0 * self.border(), self.scale * extent.y + 2.0 * self.border())
    }

    /// The middle of a vertex. Those of a board are its cells, numbered row by row.
    pub fn centre(&self, vertex: i64) -> Point {
        let point = match self.figure {
            State::Board(board) => {
                let width = board.width() as i64;
                at(CELL * ((vertex % width) as f64 + 0.5), CELL * ((vertex / width) as f64 + 0.5))
            }
            State::Graph(graph) => {
                self.centres[graph.vertices().partition_point(|&other| other < vertex)]
            }
            _ => unreachable!("a scene is of a board or a graph"),
        };
        at(self.scale * point.x + self.border(), self.scale * point.y + self.border())
    }

    /// The middle of what joins two vertices, if anything does.
    pub fn between(&self, ends: [i64; 2]) -> Option<Point> {
        let [a, b] = ends.map(|end| self.centre(end));
        let middle = at((a.x + b.x) / 2.0, (a.y + b.y) / 2.0);
        match self.figure {
            State::Graph(graph) => {
                let is_edge =
                    graph.edges().contains(&ends) || graph.edges().contains(&[ends[1], ends[0]]);
                is_edge
                    .then(|| if ends[0] == ends[1] { at(a.x, a.y - 2.0 * RADIUS) } else { middle })
            }
            _ if distance(a, b) < CELL + 1.0 => Some(middle),
            // Round a torus, the two meet at its far side.
            State::Board(board) if board.is_torus() => {
                let far = at(a.x.max(b.x), a.y.max(b.y));
                let span = |cells: usize| (distance(a, b) - CELL * (cells - 1) as f64).abs() < 1.0;
                match ((a.x - b.x).abs() < 1.0, (a.y - b.y).abs() < 1.0) {
                    (true, _) if span(board.height()) => Some(at(far.x, far.y + CELL / 2.0)),
                    (_, true) if span(board.width()) => Some(at(far.x + CELL / 2.0, far.y)),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// Draws it, with these colours for the vertices and the edges that have one.
    pub fn draw(&self, svg: &mut Svg, colour_of: &dyn Fn(&[i64]) -> Option<&'static str>) {
        match self.figure {
            State::Board(board) => self.draw_board(svg, board, colour_of),
            State::Graph(graph) => self.draw_graph(svg, graph, colour_of),
            _ => unreachable!("a scene is of a board or a graph"),
        }
    }

    fn draw_board(
        &self,
        svg: &mut Svg,
        board: &Board,
        colour_of: &dyn Fn(&[i64]) -> Option<&'static str>,
    ) {
        let side = self.scale * CELL;
        for (cell, (row, column)) in (0..).zip(
            (0..board.height()).flat_map(|row| (0..board.width()).map(move |column| (row, column))),
        ) {
            let Point { x, y } = self.centre(cell);
            let plain = if board.is_free(row, column) { "white" } else { SOFT_INK };
            let style =
                format!(r#"{} stroke="{FAINT_LINE}""#, fill(colour_of(&[cell]).unwrap_or(plain)));
            svg.rectangle(at(x - side / 2.0, y - side / 2.0), side, side, &style);
            if row == 0 && self.scale == 1.0 {
                svg.text(at(x, BORDER - 4.0), Anchor::Middle, Font::SMALL, &column.to_string());
            }
            if column == 0 && self.scale == 1.0 {
                svg.text(at(BORDER, y), Anchor::End, Font::SMALL, &row.to_string());
            }
        }
    }

    fn draw_graph(
        &self,
        svg: &mut Svg,
        graph: &Graph,
        colour_of: &dyn Fn(&[i64]) -> Option<&'static str>,
    ) {
        let radius = RADIUS * self.scale.max(0.62);
        for edge in graph.edges() {
            let [from, to] = edge.map(|end| self.centre(end));
            let (colour, width) = colour_of(edge).map_or((FAINT_LINE, 1.5), |colour| (colour, 4.0));
            if edge[0] == edge[1] {
                svg.circle(at(from.x, from.y - 1.2 * radius), 0.8 * radius, &stroke(colour, width));
                continue;
            }
            svg.path(&format!("M{from}L{to}"), &stroke(colour, width));
            if graph.is_directed() {
                let length = distance(from, to).max(1.0);
                let (x, y) = ((from.x - to.x) / length, (from.y - to.y) / length);
                let corner = |back: f64, aside: f64| {
                    at(
                        to.x + (radius + back) * x - aside * y,
                        to.y + (radius + back) * y + aside * x,
                    )
                };
                svg.path(
                    &format!("M{}L{}L{}z", corner(0.0, 0.0), corner(10.0, 4.5), corner(10.0, -4.5)),
                    &fill(colour),
                );
            }
        }
        for &vertex in graph.vertices() {
            let (centre, inside) = (self.centre(vertex), colour_of(&[vertex]).unwrap_or("white"));
            svg.circle(centre, radius, &format!(r#"{} stroke="{SOFT_INK}""#, fill(inside)));
            let font = Font { size: radius.min(12.0), ..Font::LABEL };
            svg.text(centre, Anchor::Middle, font, &vertex.to_string());
        }
    }
}
