//! Reads a file that holds one board or graph: a picture, a short form, or any file of edges.

use super::number_file;
use crate::base::error::{Error, Result};
use crate::base::limits::{Budget, MeteredVec};
use crate::base::text::{Input, Source, Span};
use crate::language::program::{Type, Usage};
use crate::language::state::figure::Figure;
use crate::language::state::typed::figures::Form;

/// What a file is read as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    Board,
    Torus,
    /// A board will do.
    Graph,
    /// The same, where rows of numbers are arcs.
    DirectedGraph,
}

pub(super) fn read(input: &Input, wanted: Wanted, budget: &Budget) -> Result<Figure> {
    let is_graph = matches!(wanted, Wanted::Graph | Wanted::DirectedGraph);
    let _copies = budget.lease(2 * Source::footprint(&input.text))?;
    let name = input.name;
    let whole = Span::whole(&Source::in_plain_characters(name, &input.text));
    let place = whole.of(whole.text().trim());
    let form = match place.text() {
        "" => return Err(Error::invalid(format!("{name} is empty"))),
        text if is_graph => form_of_graph(text),
        text => Form::of(text).or(Some(Form::Picture)),
    };
    let Some(form) = form else { return edge_file(input, wanted == Wanted::DirectedGraph, budget) };
    if input.damage_in(&input.text).is_some() {
        return Err(input.undecodable());
    }
    if let Some(second) = place.text().lines().nth(1).filter(|_| form == Form::Graph6) {
        return Err(Error::invalid(format!("{name} has more than one graph"))
            .at(&place.of(second))
            .help("to solve each, give `-` as the position, and the file as the input"));
    }
    let value_type = if is_graph { Type::Graph } else { Type::Board };
    form.read(&place, value_type, wanted == Wanted::Torus, budget)
}

/// `None` for rows of numbers, whose comments and headings may look like anything.
fn form_of_graph(text: &str) -> Option<Form> {
    let first_line = text.lines().next().unwrap_or_default().trim_end();
    let has_digits = text.contains(|c: char| c.is_ascii_digit());
    // In `0 -1` the dash is a sign.
    let links_vertices = |line: &str| {
        let rest = line.trim_start().strip_prefix(|c: char| c.is_ascii_digit());
        let rest = rest.unwrap_or_default().trim_start_matches(|c: char| c.is_ascii_digit());
        ["-", ">", " - ", " -- ", " ->", " >"].iter().any(|link| rest.starts_with(link))
    };
    match Form::of(first_line) {
        Some(Form::Picture) if has_digits => None,
        Some(Form::Edges) if !text.split([',', '\n']).any(links_vertices) => None,
        Some(Form::Size) if first_line.len() < text.len() => None,
        None if !has_digits && first_line.chars().all(Figure::is_graph6) => Some(Form::Graph6),
        form => form,
    }
}

fn edge_file(input: &Input, is_directed: bool, budget: &Budget) -> Result<Figure> {
    let file = number_file::parse(input, Usage::Pairs, budget)?;
    let edges = MeteredVec::collect(file.rows().map(|edge| [edge[0], edge[1]]), budget)?;
    let first = i64::from(!edges.as_flattened().contains(&0));
    let count = file.vertex_count.unwrap_or(0);
    let vertices = MeteredVec::collect((0..count).map(|index| first + index), budget)?;
    let is_dimacs_arc = |line: &str| count > 0 && line.split_whitespace().next() == Some("a");
    let is_directed = is_directed || input.text.split(['\n', '\r']).any(is_dimacs_arc);
    Figure::graph(is_directed, edges, vertices, budget)
        .map_err(|error| error.note(format!("while reading {}", input.name)))
}
