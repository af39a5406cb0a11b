//! Between values and the words of a state, and whether a state is in range.

use super::{Evaluator, List, Value, World};
use crate::base::error::{Error, Result};
use crate::base::text::Span;
use crate::language::check::unknown_vertex;
use crate::language::position::{Component, State};
use crate::language::program::{Bounds, CoordinateType, Expr, GameId, Layout, StateExpr};
use crate::language::sum::Sum;
use crate::language::syntax::ast::Vertex;

impl Evaluator<'_> {
    /// Writes the words of a state into `sum`, leaving the component open.
    #[inline]
    pub(super) fn write_state(
        &mut self,
        game: GameId,
        state: &StateExpr,
        sum: &mut Sum,
    ) -> Result<()> {
        let budget = self.world.budget();
        match (&self.world.program().signature(game).layout, state) {
            (Layout::Coordinates(coordinates), StateExpr::Fields(fields)) => {
                for (field, (_, kind)) in fields.iter().zip(coordinates) {
                    match kind {
                        CoordinateType::Int => sum.push_word(self.int(field)?, budget)?,
                        _ => {
                            let list = self.value(field)?;
                            self.write_coordinate(list, *kind, &field.span, sum)?;
                        }
                    }
                }
                Ok(())
            }
            (Layout::Coordinates(coordinates), StateExpr::Packed(list)) => {
                let row = self.value(list)?.row(coordinates.len(), &list.span)?;
                row.iter().zip(coordinates).try_for_each(|(value, (_, kind))| {
                    self.write_coordinate(value, *kind, &list.span, sum)
                })
            }
            (Layout::NamedVertex(vertices), StateExpr::Fields(only)) => {
                sum.push_word(self.vertex_index(&only[0], vertices)?, budget)
            }
            (_, StateExpr::Fields(only)) => sum.push_word(self.int(&only[0])?, budget),
            (_, StateExpr::Packed(_)) => unreachable!("a vertex is one field"),
        }
    }

    fn write_coordinate(
        &self,
        value: Value,
        kind: CoordinateType,
        place: &Span,
        sum: &mut Sum,
    ) -> Result<()> {
        let budget = self.world.budget();
        if kind == CoordinateType::Int {
            return sum.push_word(value.int(place)?, budget);
        }
        let list = value.list(place)?;
        budget.tick(list.len() as u64 / 4)?;
        budget.lease(list.len().saturating_mul(size_of::<i64>()))?;
        sum.push_word(list.len() as i64, budget)?;
        list.ints(place)?.try_for_each(|element| sum.push_word(element, budget))?;
        if kind == CoordinateType::Bag {
            let words = sum.open_words();
            let start = words.len() - list.len();
            words[start..].sort_unstable();
        }
        Ok(())
    }

    fn vertex_index(&mut self, expr: &Expr, vertices: &[Vertex]) -> Result<i64> {
        let (vertex, written) = match self.value(expr)? {
            Value::Text(name) => (Vertex::Name(name.as_str().into()), name.to_string()),
            other => (Vertex::Number(other.int(&expr.span)?), other.to_string()),
        };
        let found = vertices.binary_search(&vertex).map(|index| index as i64);
        found.map_err(|_| unknown_vertex(&written, vertices).at(&expr.span))
    }

    /// Sets the first slots of the frame to the coordinates.
    pub(super) fn bind_state(&mut self, game: GameId, state: &[i64]) -> Result<()> {
        for (slot, (kind, words)) in self.world.fields(game, state).enumerate() {
            let value = match kind {
                CoordinateType::Int => Value::Int(words[0]),
                _ => List::of_ints(words, self.world.budget())?.into(),
            };
            self.set(slot, value);
        }
        Ok(())
    }

    /// The index of the first coordinate that is out of range, if any is.
    #[inline]
    pub fn stray_coordinate(&mut self, game: GameId, state: &[i64]) -> Result<Option<usize>> {
        let Some(rules) = self.world.program().rules(game) else { return Ok(None) };
        let first_stray = |this: &mut Self| {
            for (index, ((_, words), bounds)) in
                this.world.fields(game, state).zip(&rules.bounds).enumerate()
            {
                let (lowest, highest) = this.ends(bounds)?;
                if !words.iter().all(|word| (lowest..=highest).contains(word)) {
                    return Ok(Some(index));
                }
            }
            Ok(None)
        };
        if rules.bounds.iter().all(Bounds::is_constant) {
            return first_stray(self);
        }
        self.in_new_frame(|this| this.bind_state(game, state).and_then(|()| first_stray(this)))
    }

    /// The least and greatest values of a coordinate. Those before it must be bound, if it uses them.
    #[inline]
    pub fn ends(&mut self, bounds: &Bounds) -> Result<(i64, i64)> {
        Ok((
            self.int(&bounds.lowest)?,
            bounds.highest.as_ref().map_or(Ok(i64::MAX), |highest| self.int(highest))?,
        ))
    }

    /// The error for a state whose coordinate at `index` is out of range.
    #[cold]
    pub fn out_of_range(&mut self, game: GameId, state: &[i64], index: usize) -> Error {
        let program = self.world.program();
        let bounds = &program.rules(game).expect("only rules have bounds").bounds[index];
        let allowed = match self
            .in_new_frame(|this| this.bind_state(game, state).and_then(|()| this.ends(bounds)))
        {
            Ok((lowest, i64::MAX)) => format!("at least {lowest}"),
            Ok((lowest, highest)) => format!("in {lowest}..{highest}"),
            Err(error) => return error,
        };
        let (name, kind) = &program.signature(game).coordinates()[index];
        let subject = if *kind == CoordinateType::Int { "" } else { "each element of " };
        Error::invalid(format!("the position {} is out of range", self.world.describe(game, state)))
            .note(format!("{subject}`{name}` must be {allowed}"))
    }
}

impl Bounds {
    pub fn is_constant(&self) -> bool {
        self.lowest.is_constant() && self.highest.as_ref().is_none_or(Expr::is_constant)
    }
}

impl World {
    /// The type and the integers of each coordinate of a state.
    #[inline]
    pub fn fields<'a>(
        &'a self,
        game: GameId,
        mut state: &'a [i64],
    ) -> impl Iterator<Item = (CoordinateType, &'a [i64])> {
        self.program().signature(game).coordinates().iter().map(move |&(_, kind)| {
            let (start, len) =
                if kind == CoordinateType::Int { (0, 1) } else { (1, state[0] as usize) };
            let (field, rest) = state[start..].split_at(len);
            state = rest;
            (kind, field)
        })
    }

    /// A state in the form that users see.
    pub fn state(&self, game: GameId, words: &[i64]) -> State {
        let mut fields: Vec<State> = match &self.program().signature(game).layout {
            Layout::NumberedVertex => return State::Int(words[0]),
            Layout::NamedVertex(vertices) => {
                return match &vertices[words[0] as usize] {
                    Vertex::Number(number) => State::Int(*number),
                    Vertex::Name(name) => State::Vertex(name.to_string()),
                };
            }
            Layout::Coordinates(_) => (self.fields(game, words))
                .map(|(kind, ints)| {
                    if kind == CoordinateType::Int {
                        State::Int(ints[0])
                    } else {
                        State::List(ints.to_vec())
                    }
                })
                .collect(),
        };
        if fields.len() == 1 { fields.remove(0) } else { State::Tuple(fields) }
    }

    /// A state for a message: named if the file has several games, and cut short if it is long.
    #[cold]
    pub fn describe(&self, game: GameId, state: &[i64]) -> String {
        const LONGEST_SHOWN: usize = 10_000;
        if state.len() > LONGEST_SHOWN {
            return format!("of {} numbers", state.len());
        }
        let component = Component::new(
            self,
            crate::language::sum::Part { game, state, copies: 1 },
            self.program().games.len() > 1,
        );
        crate::base::diagnostic::abridged(&component.to_string())
    }
}
