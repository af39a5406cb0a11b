//! Computes a state, binds its coordinates, and tests whether it is in range.

use super::{Evaluator, Value, World};
use crate::base::error::{Error, Result};
use crate::language::check::unknown_vertex;
use crate::language::position::Component;
use crate::language::program::{Bounds, CoordinateType, Expr, GameId, Layout, StateExpr};
use crate::language::state::State;
use crate::language::sum::{Part, Sum};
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
                    match kind.is_integer() {
                        true => sum.push_word(self.int(field)?, budget)?,
                        false => kind.write(self.value(field)?, &field.span, sum, budget)?,
                    }
                }
                Ok(())
            }
            (Layout::Coordinates(coordinates), StateExpr::Packed(list)) => {
                let row = self.value(list)?.row(coordinates.len(), &list.span)?;
                row.iter()
                    .zip(coordinates)
                    .try_for_each(|(value, (_, kind))| kind.write(value, &list.span, sum, budget))
            }
            (Layout::NamedVertex(vertices), StateExpr::Fields(only)) => {
                sum.push_word(self.vertex_index(&only[0], vertices)?, budget)
            }
            (_, StateExpr::Fields(only)) => sum.push_word(self.int(&only[0])?, budget),
            (_, StateExpr::Packed(_)) => unreachable!("a vertex is one field"),
        }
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
    pub fn bind_state(&mut self, game: GameId, state: &[i64]) -> Result<()> {
        for (slot, (kind, words)) in self.world.fields(game, state).enumerate() {
            self.set(slot, kind.value(words, self.world.budget())?);
        }
        Ok(())
    }

    /// The index of the first coordinate that is out of range, if any is.
    #[inline]
    pub fn stray_coordinate(&mut self, game: GameId, state: &[i64]) -> Result<Option<usize>> {
        let Some(rules) = self.world.program().rules(game) else { return Ok(None) };
        let first_stray = |this: &mut Self| {
            for (index, ((kind, words), bounds)) in
                this.world.fields(game, state).zip(&rules.bounds).enumerate()
            {
                let (lowest, highest) = this.ends(bounds)?;
                if kind.is_bounded() && !words.iter().all(|word| (lowest..=highest).contains(word))
                {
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
        let subject = if kind.is_integer() { "" } else { "each element of " };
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
    /// The kind and the field of each coordinate of a state.
    #[inline]
    pub fn fields<'a>(
        &'a self,
        game: GameId,
        state: &'a [i64],
    ) -> impl Iterator<Item = (CoordinateType, &'a [i64])> {
        self.program().signature(game).fields(state)
    }

    /// A state in the form that users see.
    pub fn state(&self, game: GameId, words: &[i64]) -> State {
        self.program().signature(game).state(words)
    }

    /// A state for a message: named if the file has several games, and cut short if it is long.
    #[cold]
    pub fn describe(&self, game: GameId, state: &[i64]) -> String {
        const LONGEST_SHOWN: usize = 10_000;
        if state.len() > LONGEST_SHOWN {
            return format!("of {}", self.program().signature(game).size_in_words(state));
        }
        let component =
            Component::new(self, Part { game, state, copies: 1 }, self.program().games.len() > 1);
        crate::base::diagnostic::abridged(&component.to_string())
    }
}
