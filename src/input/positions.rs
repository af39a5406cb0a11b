//! Positions from outside the file: reading them, and turning them into the engines' form.

use crate::base::error::{Error, Result};
use crate::base::limits::with_stack;
use crate::base::text::Source;
use crate::exact::analysis::Analysis;
use crate::exact::moves;
use crate::language::check::check_position;
use crate::language::eval::Evaluator;
use crate::language::position::Position;
use crate::language::program::Target;
use crate::language::state::typed;
use crate::language::sum::{Part, Sum};
use crate::language::syntax::parse_value;

impl Analysis {
    pub fn position(&self, text: &str) -> Result<Position> {
        let (symbols, budget) = (&self.world.program().symbols, self.world.budget());
        let source = Source::new("<position>", text);
        let written = match typed::numbers::read(&source, &symbols.games[self.selected.index()])? {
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
            let signature = signature.filter(|signature| &*signature.name == component.game());
            let words = signature.and_then(|signature| signature.words_of(component.state()));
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
