//! Positions from outside the file: reading them, and turning them into the engines' form.

use super::plain_position;
use crate::base::error::{Error, Result};
use crate::base::limits::with_stack;
use crate::base::text::Source;
use crate::exact::analysis::Analysis;
use crate::exact::moves;
use crate::language::check::check_position;
use crate::language::eval::Evaluator;
use crate::language::position::{Component, Position, State};
use crate::language::program::{CoordinateType, GameSignature, Layout, Target};
use crate::language::sum::{Part, Sum};
use crate::language::syntax::ast::Vertex;
use crate::language::syntax::parse_value;

impl Analysis {
    pub fn position(&self, text: &str) -> Result<Position> {
        let (symbols, budget) = (&self.world.program().symbols, self.world.budget());
        let source = Source::new("<position>", text);
        let written = match plain_position::read(&source, &symbols.games[self.selected.index()])? {
            Some(components) => components,
            None => vec![parse_value(&source, budget)?],
        };
        let targets = written.iter().map(|one| check_position(symbols, self.selected, one, budget));
        self.position_of(&Target::Sum(targets.collect::<Result<_>>()?))
    }

    pub fn start(&self) -> Result<Option<Position>> {
        self.world.program().start.as_ref().map(|start| self.position_of(start)).transpose()
    }

    fn position_of(&self, target: &Target) -> Result<Position> {
        let sum = with_stack(|| Evaluator::new(&self.world).position(target))
            .map_err(Error::showing_variables)?;
        self.world.budget().lease(moves::footprint(&sum))?;
        Ok(Position::new(&self.world, &sum, self.selected))
    }

    /// The position may have come from other rules or other params, so it is checked again.
    pub(crate) fn sum_of(&self, position: &Position) -> Result<Sum> {
        let (mut sum, mut evaluator) = (Sum::default(), Evaluator::new(&self.world));
        for component in position.components() {
            let signature = self.world.program().symbols.games.get(component.game.index());
            let words = signature.and_then(|signature| words_of(component, signature));
            let state = &words.ok_or_else(|| {
                Error::invalid(format!("`{component}` is a position of other rules"))
            })?;
            if let Some(index) = evaluator.stray_coordinate(component.game, state)? {
                return Err(evaluator.out_of_range(component.game, state, index));
            }
            sum.push(
                Part { game: component.game, state, copies: component.copies },
                self.world.budget(),
            )?;
        }
        Ok(sum)
    }
}

fn words_of(component: &Component, signature: &GameSignature) -> Option<Vec<i64>> {
    let index_of = |vertices: &[Vertex], vertex| {
        vertices.binary_search(&vertex).ok().map(|index| vec![index as i64])
    };
    let fields = match (&signature.layout, component.state()) {
        _ if component.game() != &*signature.name => return None,
        (Layout::NumberedVertex, State::Int(vertex)) => return Some(vec![*vertex]),
        (Layout::NamedVertex(vertices), State::Int(number)) => {
            return index_of(vertices, Vertex::Number(*number));
        }
        (Layout::NamedVertex(vertices), State::Vertex(name)) => {
            return index_of(vertices, Vertex::Name(name.as_str().into()));
        }
        (_, State::Tuple(fields)) => fields.as_slice(),
        (_, only) => std::slice::from_ref(only),
    };
    let coordinates =
        Some(signature.coordinates()).filter(|coordinates| coordinates.len() == fields.len())?;
    let mut words = Vec::new();
    for (field, (_, kind)) in fields.iter().zip(coordinates) {
        match (field, kind) {
            (State::Int(value), CoordinateType::Int) => words.push(*value),
            (State::List(elements), CoordinateType::List | CoordinateType::Bag) => {
                words.push(elements.len() as i64);
                words.extend(elements);
            }
            _ => return None,
        }
    }
    Some(words)
}
