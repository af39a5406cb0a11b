//! Positions from outside the file: reading them, and turning them into the engines' form.

use super::{Solver, moves};
use crate::check::check_position;
use crate::diagnostic::counted;
use crate::error::{Error, Result};
use crate::eval::Evaluator;
use crate::limits::with_stack;
use crate::position::{Component, Position, State};
use crate::program::{CoordinateType, GameSignature, Layout, Target};
use crate::sum::{Part, Sum};
use crate::syntax::ast::Vertex;
use crate::syntax::parse_value;
use crate::text::{Source, plain};

impl Solver {
    /// Reads a position in the language's syntax, such as `3 and 4` or `kayles(7)`, or as plain
    /// numbers split by spaces or commas: heaps, coordinates or a list's elements, as suits the
    /// selected game. For a graph, vertices may be listed in the same way.
    pub fn position(&self, text: &str) -> Result<Position> {
        let program = self.world.program();
        let spelt = spell_out(text, program.signature(self.selected))?;
        let written = parse_value(&Source::new("<position>", spelt.as_deref().unwrap_or(text)))?;
        self.position_of(&check_position(&program.symbols, self.selected, &written)?)
    }

    /// The file's `start`, if it has one.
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

/// Plain numbers or vertices in the language's syntax, or `None` if the text is anything else.
fn spell_out(text: &str, game: &GameSignature) -> Result<Option<String>> {
    let text = plain(text);
    let words: Vec<&str> = text
        .split(|c: char| c == ',' || c.is_whitespace())
        .filter(|word| !word.is_empty())
        .collect();
    let is_graph = matches!(game.layout, Layout::NamedVertex(_));
    let is_plain = |word: &&str| {
        let digits = word.strip_prefix('-').unwrap_or(word);
        let is_number = digits.starts_with(|c: char| c.is_ascii_digit())
            && digits.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        is_number || is_graph && crate::syntax::is_name(word)
    };
    if words.is_empty() || !words.iter().all(is_plain) {
        return Ok(None);
    }
    let listed = words.join(", ");
    Ok(Some(match game.coordinates() {
        [(_, CoordinateType::List | CoordinateType::Bag)] => format!("[{listed}]"),
        [] | [_] if is_graph || words.len() == 1 => words.join(" and "),
        [] | [_] => format!("each [{listed}]"),
        several if several.len() == words.len() => format!("({listed})"),
        several => {
            let (heading, wanted) = (game.heading(), counted(several.len(), "coordinate"));
            return Err(Error::invalid(format!(
                "a state of `{heading}` has {wanted}, not {}",
                words.len()
            ))
            .help("for a sum, put each state in brackets and join them with `and`"));
        }
    }))
}
