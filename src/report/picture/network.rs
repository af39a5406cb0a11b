//! A game graph as a picture: a box for each position and an arrow for each move.

use super::frame::{self, HEADER, Key, MARGIN};
use super::palette::{DRAWN, DRAWN_FILL, FAINT_LINE, LOSING, LOSING_FILL, SOFT_INK, WINNING};
use super::svg::{Anchor, Font, Picture, Point, Svg, at, fill, stroke};
use super::{Heading, arcs, layers};
use crate::base::answer::Outcome;

pub(super) const BOX_HEIGHT: f64 = 40.0;
/// A route stops this far short of its box, to leave room for the arrow's head.
pub(super) const HEAD_LENGTH: f64 = 7.0;
const WIDEST_LABEL: f64 = 260.0;
const NAME: Font = Font { bold: true, ..Font::LABEL };
const DETAIL: Font = Font { size: 11.0, ..Font::SMALL };

pub struct Network {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
}

pub struct Node {
    pub name: String,
    /// The value, as it is written under the name.
    pub detail: String,
    pub outcome: Outcome,
    /// Whether its moves are left out.
    pub is_cut_off: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
}

/// Where everything goes, in a rectangle with a corner at the origin.
pub(super) struct Layout {
    /// By node.
    pub centres: Vec<Point>,
    /// By edge.
    pub routes: Vec<Route>,
    pub size: Point,
}

pub(super) struct Route {
    pub steps: String,
    pub end: Point,
    /// The way that it runs at its end, of length 1.
    pub heading: Point,
}

impl Node {
    fn label(&self) -> String {
        NAME.fit(&self.name, WIDEST_LABEL)
    }

    pub(super) fn width(&self) -> f64 {
        (NAME.width(&self.label()).max(DETAIL.width(&self.detail)) + 16.0).ceil()
    }
}

impl Network {
    pub fn is_winning(&self, edge: Edge) -> bool {
        self.nodes[edge.to].outcome == Outcome::Loss
    }

    /// `None` if the moves are too tangled to lay out.
    pub fn draw(&self, heading: &Heading) -> Option<Picture> {
        let depths = layers::depths(self);
        // Layers of one position each would make a tall, thin tangle.
        let layer_count = depths.iter().max().map_or(0, |deepest| deepest + 1);
        let layout = match 5 * layer_count > 4 * self.nodes.len() {
            true => arcs::lay_out(self, &depths),
            false => layers::lay_out(self, &depths)?,
        };
        let mut drawing = Svg::default();
        for winning in [false, true] {
            let routes = self.edges.iter().zip(&layout.routes);
            let routes = routes.filter(|(edge, _)| self.is_winning(**edge) == winning);
            draw_arrows(&mut drawing, routes.map(|(_, route)| route), winning);
        }
        for (node, &centre) in self.nodes.iter().zip(&layout.centres) {
            draw_node(&mut drawing, node, centre);
        }
        let mut svg = Svg::default();
        let width = frame::header(&mut svg, heading, self.legend(), layout.size.x + 2.0 * MARGIN);
        svg.include(drawing, at((width - layout.size.x) / 2.0, HEADER + 4.0));
        Some(svg.finish(width, HEADER + 4.0 + layout.size.y + MARGIN, &heading.title))
    }

    fn legend(&self) -> Vec<Key> {
        let outcomes = [
            (Outcome::Loss, "losing (P)"),
            (Outcome::Win, "winning (N)"),
            (Outcome::Draw, "drawn (D)"),
        ];
        let boxes = (outcomes.into_iter())
            .filter(|(outcome, _)| self.nodes.iter().any(|node| node.outcome == *outcome))
            .map(|(outcome, label)| Key::swatch(label, &box_style(outcome, false)));
        let cut_off = (self.nodes.iter().any(|node| node.is_cut_off))
            .then(|| Key::swatch("its moves are left out", &box_style(Outcome::Win, true)));
        let sample =
            Route { steps: "M-10 0h13".to_owned(), end: at(3.0, 0.0), heading: at(1.0, 0.0) };
        let arrows = [(true, "winning move"), (false, "other move")]
            .into_iter()
            .filter(|(winning, _)| self.edges.iter().any(|&edge| self.is_winning(edge) == *winning))
            .map(|(winning, label)| {
                Key::new(label, |svg| draw_arrows(svg, [&sample].into_iter(), winning))
            });
        boxes.chain(cut_off).chain(arrows).collect()
    }
}

fn draw_arrows<'a>(svg: &mut Svg, routes: impl Iterator<Item = &'a Route>, winning: bool) {
    let (colour, width, barb) = if winning { (WINNING, 2.0, 3.6) } else { (FAINT_LINE, 1.0, 2.6) };
    let (mut lines, mut heads) = (String::new(), String::new());
    for Route { steps, end, heading } in routes {
        let corner = |ahead: f64, aside: f64| {
            let Point { x, y } = *heading;
            at(end.x + ahead * x - aside * y, end.y + ahead * y + aside * x)
        };
        lines += steps;
        heads += &format!(
            "M{}L{}L{}z",
            corner(HEAD_LENGTH, 0.0),
            corner(-0.5, barb),
            corner(-0.5, -barb)
        );
    }
    svg.path(&lines, &stroke(colour, width));
    svg.path(&heads, &fill(colour));
}

fn draw_node(svg: &mut Svg, node: &Node, centre: Point) {
    let (label, width) = (node.label(), node.width());
    let corner = at(centre.x - width / 2.0, centre.y - BOX_HEIGHT / 2.0);
    svg.add(format_args!("<g>"));
    if label != node.name {
        svg.tooltip(&node.name);
    }
    svg.rectangle(corner, width, BOX_HEIGHT, &box_style(node.outcome, node.is_cut_off));
    svg.text(at(centre.x, centre.y - 7.0), Anchor::Middle, NAME, &label);
    svg.text(at(centre.x, centre.y + 9.0), Anchor::Middle, DETAIL, &node.detail);
    svg.add(format_args!("</g>"));
}

fn box_style(outcome: Outcome, is_cut_off: bool) -> String {
    let (inside, outline, width) = match outcome {
        Outcome::Win => ("white", SOFT_INK, 1),
        Outcome::Loss => (LOSING_FILL, LOSING, 2),
        Outcome::Draw => (DRAWN_FILL, DRAWN, 1),
    };
    let dashes = if is_cut_off { r#" stroke-dasharray="4 3""# } else { "" };
    format!(r#"rx="4" fill="{inside}" stroke="{outline}" stroke-width="{width}"{dashes}"#)
}

/// Where the `rank`th of `count` arrows meets a side of a box, measured from its middle.
pub(super) fn port(rank: usize, count: usize, box_width: f64) -> f64 {
    let gap = ((box_width - 8.0) / count as f64).min(10.0);
    (rank as f64 - (count - 1) as f64 / 2.0) * gap
}
