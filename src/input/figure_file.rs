//! Reads a file that holds one board or graph: a picture, a short form, or any file of edges.

use super::number_file;
use crate::base::error::{Error, Result};
use crate::base::limits::{Budget, MeteredVec};
use crate::base::text::{Input, Source, Span, plain};
use crate::language::program::{Type, Usage};
use crate::language::state::figure::Figure;
use crate::language::state::typed::figures::Form;

/// `wanted` is a board or a graph.
pub(super) fn read(input: &Input, wanted: Type, is_torus: bool, budget: &Budget) -> Result<Figure> {
    let _copies = budget.lease(2 * Source::footprint(&input.text))?;
    let (name, text) = (input.name, plain(&input.text));
    let form = match text.trim() {
        "" => return Err(Error::invalid(format!("{name} is empty"))),
        text if wanted == Type::Graph && !is_torus => form_of_graph(text),
        text => Form::of(text).or(Some(Form::Picture)),
    };
    let Some(form) = form else { return edge_file(input, budget) };
    if input.damage_in(&input.text).is_some() {
        return Err(input.undecodable());
    }
    let whole = Span::whole(&Source::new(name, &text));
    let place = whole.of(whole.text().trim());
    if let Some(second) = place.text().lines().nth(1).filter(|_| form == Form::Graph6) {
        return Err(Error::invalid(format!("{name} has more than one graph"))
            .at(&place.of(second))
            .help("to solve each, give `-` as the position, and the file as the input"));
    }
    form.read(&place, wanted, is_torus, budget)
}

/// `None` for rows of numbers, whose comments and headings may look like anything.
fn form_of_graph(text: &str) -> Option<Form> {
    let first_line = text.lines().next().unwrap_or_default().trim_end();
    let has_digits = text.contains(|c: char| c.is_ascii_digit());
    let links_vertices = |line: &str| {
        line.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ').starts_with(['-', '>'])
    };
    match Form::of(first_line) {
        Some(Form::Picture) if has_digits => None,
        Some(Form::Edges) if !text.split([',', '\n', '\r']).any(links_vertices) => None,
        Some(Form::Size) if first_line.len() < text.len() => None,
        None if !has_digits && first_line.chars().all(Figure::is_graph6) => Some(Form::Graph6),
        form => form,
    }
}

fn edge_file(input: &Input, budget: &Budget) -> Result<Figure> {
    let file = number_file::parse(input, Usage::Pairs, budget)?;
    let edges = MeteredVec::collect(file.rows().map(|edge| [edge[0], edge[1]]), budget)?;
    let first = i64::from(!edges.as_flattened().contains(&0));
    let count = file.vertex_count.unwrap_or(0);
    let vertices = MeteredVec::collect((0..count).map(|index| first + index), budget)?;
    Figure::graph(false, edges, vertices, budget)
        .map_err(|error| error.note(format!("while reading {}", input.name)))
}
