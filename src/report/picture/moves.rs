//! The moves on boards and graphs, each with its value: on the figure itself if each has a place of
//! its own there, and otherwise on a small copy each.

use super::Heading;
use super::frame::{self, HEADER, Key, MARGIN};
use super::palette::{BAND, DRAWN_FILL, INK, LOSING_FILL, SOFT_INK, TAKEN, WINNING};
use super::scene::{RADIUS, Scene};
use super::stress::distance;
use super::svg::{Anchor, Font, Picture, Point, Svg, at, fill};
use crate::exact::legal::Taking;
use crate::language::state::State;

const GALLERY_WIDTH: f64 = 900.0;
const GAP: f64 = 16.0;

/// A board or a graph, with its moves.
pub struct Panel<'a> {
    pub figure: &'a State,
    pub moves: Vec<Rated>,
}

pub struct Rated {
    pub way: Taking,
    /// Of the whole position after it.
    pub value: String,
    pub wins: bool,
}

pub fn draw(panels: &[Panel], heading: &Heading) -> Picture {
    let (mut body, mut size, mut has_gallery) = (Svg::default(), at(0.0, 0.0), false);
    for panel in panels {
        let (mut svg, scene) = (Svg::default(), Scene::new(panel.figure));
        let extent = match places(&scene, &panel.moves) {
            Some(places) => overlay(&mut svg, &scene, &panel.moves, &places),
            None => {
                has_gallery = true;
                gallery(&mut svg, &scene.shrunk(), panel)
            }
        };
        body.include(svg, at(0.0, size.y));
        size = at(size.x.max(extent.x), size.y + extent.y + GAP);
    }
    let sample = |label: &str, wins| {
        Key::new(label, |svg| svg.circle(at(0.0, 0.0), 8.0, &badge_style(wins)))
    };
    let mut legend = vec![sample("a winning move", true), sample("another move", false)];
    if has_gallery {
        legend.push(Key::swatch("taken", &fill(TAKEN)));
        legend.push(Key::swatch("also removed", &fill(LOSING_FILL)));
    }
    let mut svg = Svg::default();
    let width = frame::header(&mut svg, heading, legend, size.x + 2.0 * MARGIN);
    svg.include(body, at((width - size.x) / 2.0, HEADER));
    svg.finish(width, HEADER + size.y, &heading.title)
}

fn vertices(scene: &Scene, way: &Taking) -> Vec<i64> {
    way.vertices(scene.board().map_or(0, |board| board.width()))
}

/// Where each move's value stands, if all take one item or two that are joined, and no two clash.
fn places(scene: &Scene, moves: &[Rated]) -> Option<Vec<Point>> {
    let mut places: Vec<Point> = Vec::new();
    for Rated { way, .. } in moves {
        let place = match vertices(scene, way)[..] {
            [cell] if scene.board().is_some() => scene.centre(cell),
            // The vertex has its own number in it.
            [vertex] => {
                at(scene.centre(vertex).x + 1.2 * RADIUS, scene.centre(vertex).y - 1.2 * RADIUS)
            }
            [from, to] => scene.between([from, to])?,
            _ => return None,
        };
        places.iter().all(|&other| distance(place, other) > 20.0).then(|| places.push(place))?;
    }
    Some(places)
}

fn overlay(svg: &mut Svg, scene: &Scene, moves: &[Rated], places: &[Point]) -> Point {
    let winning: Vec<i64> =
        moves.iter().filter(|it| it.wins).flat_map(|it| vertices(scene, &it.way)).collect();
    scene.draw(svg, &|item| matches!(item, [vertex] if winning.contains(vertex)).then_some(BAND));
    moves.iter().zip(places).for_each(|(rated, &place)| badge(svg, place, rated));
    scene.size()
}

fn gallery(svg: &mut Svg, scene: &Scene, panel: &Panel) -> Point {
    const CAPTION: f64 = 30.0;
    let captions: Vec<String> = panel.moves.iter().map(|rated| caption(&rated.way)).collect();
    let widest =
        captions.iter().map(|it| Font::SMALL.width(it).min(160.0) + CAPTION).fold(0.0, f64::max);
    let step = at(scene.size().x.max(widest) + GAP, scene.size().y + CAPTION + GAP);
    let across = ((GALLERY_WIDTH / step.x) as usize).clamp(1, panel.moves.len());
    for (index, (rated, caption)) in panel.moves.iter().zip(captions).enumerate() {
        let (mut one, taken) = (Svg::default(), vertices(scene, &rated.way));
        let is_named = |item: &[i64]| match item {
            [cell] if scene.board().is_some() => taken.contains(cell),
            [a, b] => rated.way.taken.iter().any(|named| *named == [*a, *b] || *named == [*b, *a]),
            _ => rated.way.taken.iter().any(|named| named == item),
        };
        let is_gone = |item: &[i64]| {
            has(panel.figure, item) && !rated.way.figure_left().is_some_and(|left| has(left, item))
        };
        scene.draw(&mut one, &|item| match is_gone(item) {
            true if is_named(item) || rated.way.taken.is_empty() && item.len() == 1 => Some(TAKEN),
            is_gone => is_gone.then_some(LOSING_FILL),
        });
        let corner = at(step.x * (index % across) as f64, step.y * (index / across) as f64);
        badge(svg, at(corner.x + 12.0, corner.y + 13.0), rated);
        svg.text(
            at(corner.x + CAPTION, corner.y + 13.0),
            Anchor::Start,
            Font::SMALL,
            &Font::SMALL.fit(&caption, 160.0),
        );
        svg.include(one, at(corner.x, corner.y + CAPTION));
    }
    at(step.x * across as f64 - GAP, step.y * panel.moves.len().div_ceil(across) as f64 - GAP)
}

/// Whether a board or a graph has a vertex or an edge.
fn has(figure: &State, item: &[i64]) -> bool {
    match (figure, item) {
        (State::Board(board), &[cell]) => {
            let (cell, width) = (usize::try_from(cell).unwrap_or(usize::MAX), board.width().max(1));
            board.is_free(cell / width, cell % width)
        }
        (State::Graph(graph), [vertex]) => graph.vertices().binary_search(vertex).is_ok(),
        (State::Graph(graph), &[from, to]) => graph.edges().binary_search(&[from, to]).is_ok(),
        _ => false,
    }
}

/// What the drawing cannot show: the coordinates besides the board or graph, after the move.
fn caption(way: &Taking) -> String {
    let [only] = way.played.to.components() else { return way.played.to.to_string() };
    let State::Tuple(fields) = only.state() else { return String::new() };
    let others = fields.iter().filter(|field| !field.has_figure());
    format!("to {}", others.map(State::to_string).collect::<Vec<_>>().join(", "))
}

fn badge_style(wins: bool) -> String {
    let (inside, outline) = if wins { (WINNING, WINNING) } else { (DRAWN_FILL, SOFT_INK) };
    format!(r#"fill="{inside}" stroke="{outline}" stroke-width="0.6""#)
}

fn badge(svg: &mut Svg, centre: Point, rated: &Rated) {
    svg.add(format_args!("<g>"));
    svg.tooltip(&rated.way.name());
    let font =
        Font { size: 12.0, bold: rated.wins, colour: if rated.wins { "white" } else { INK } };
    svg.circle(centre, (font.width(&rated.value) / 2.0 + 2.0).max(11.0), &badge_style(rated.wins));
    svg.text(centre, Anchor::Middle, font, &rated.value);
    svg.add(format_args!("</g>"));
}
