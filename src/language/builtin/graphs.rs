//! The functions that make graphs and follow their edges, and those that `take` lowers to.

use std::sync::Arc;

use super::Call;
use crate::base::error::{Error, Result};
use crate::base::limits::{Budget, MeteredVec};
use crate::base::operator::SetOp;
use crate::language::check::mismatch;
use crate::language::eval::{CONTINUE, List, ListBuilder, Value};
use crate::language::program::Type;
use crate::language::state::Item;
use crate::language::state::figure::Figure;

pub(super) fn from_pairs(call: &mut Call, is_directed: bool) -> Result<Value> {
    let (budget, mut edges) = (call.budget(), MeteredVec::default());
    call.for_each_item(&mut |pair, place| {
        let edge = pair.as_pair().ok_or_else(|| {
            Error::invalid(format!("expected an edge `[u, v]` of integers, found {}", pair.brief()))
                .at(place)
        });
        edges.push(edge?, budget).and(CONTINUE)
    })?;
    let vertices = match call.count() {
        1 => MeteredVec::default(),
        _ => MeteredVec::collect(call.list(1)?.ints(call.place(1))?, budget)?,
    };
    Ok(Value::Graph(Figure::graph(is_directed, edges, vertices, budget)?.into()))
}

pub(super) fn graph6(call: &mut Call) -> Result<Value> {
    match call.value(0)? {
        Value::Text(code) => Ok(Value::Graph(Figure::from_graph6(&code, call.budget())?.into())),
        other => Err(mismatch(Type::Text, other.value_type(), call.place(0))),
    }
}

/// The first argument, and the figure that it holds.
fn whole(call: &mut Call) -> Result<(Value, Arc<Figure>)> {
    let whole = call.value(0)?;
    let figure = whole.graph(call.place(0))?;
    Ok((whole, figure))
}

pub(super) fn edges(call: &mut Call) -> Result<Value> {
    let ((whole, figure), mut edges) = (whole(call)?, ListBuilder::new(call.budget()));
    for &edge in figure.edges(call.budget())?.iter() {
        edges.push(match (&whole, figure.grid()) {
            (Value::Board(_), Some(grid)) => {
                call.list_of(edge.into_iter().map(|cell| Value::pair(grid.cell(cell))))?
            }
            _ => Value::pair(edge),
        })?;
    }
    edges.finish().map(Value::List)
}

/// The vertices that `find` gives for the vertex in the second argument.
pub(super) fn from_vertex(
    call: &mut Call,
    find: fn(&Figure, i64, &Budget) -> Result<MeteredVec<i64>>,
) -> Result<Value> {
    let ((whole, figure), written, budget) = (whole(call)?, call.value(1)?, call.budget());
    let found = match whole.item(&written, call.place(1))? {
        Some(Item::Vertex(vertex)) => find(&figure, vertex, budget)?,
        Some(Item::Edge(_)) => {
            let error = Error::invalid(format!("expected a vertex, found {written}"));
            return Err(error.at(call.place(1)).note("the vertices of a graph are integers"));
        }
        None => MeteredVec::default(),
    };
    Ok(Value::List(match (&whole, figure.grid()) {
        (Value::Board(_), Some(grid)) => {
            List::cells_of(&Figure::on_grid(grid, &found, budget)?.into())
        }
        _ => List::of_ints(&found, budget)?,
    }))
}

pub(super) fn components(call: &mut Call) -> Result<Value> {
    let ((whole, figure), mut all) = (whole(call)?, ListBuilder::new(call.budget()));
    figure.for_each_component(call.budget(), |component| all.push(whole.like(component)))?;
    all.finish().map(Value::List)
}

pub(super) fn can_take(call: &mut Call) -> Result<Value> {
    let whole = call.value(0)?;
    let taken = whole.list_of_items(&call.value(1)?, call.place(1))?;
    for item in taken.iter() {
        if !call.evaluator.is_member(&item, &whole, call.place(1))? {
            return Ok(Value::Bool(false));
        }
    }
    Ok(Value::Bool(taken.len() > 0))
}

pub(super) fn after_taking(call: &mut Call) -> Result<Value> {
    (1..call.count()).try_fold(call.value(0)?, |left, index| {
        let removed = call.collection(index)?;
        call.evaluator.combine(SetOp::Except, left, removed, call.place(index))
    })
}
