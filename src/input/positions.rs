//! Positions from outside the file: reading them, and turning them into the engines' form.

use super::figure_file::{self, Wanted};
use crate::base::error::{Error, Result};
use crate::base::limits::with_stack;
use crate::base::text::{Input, Source, Span};
use crate::exact::analysis::Analysis;
use crate::exact::moves;
use crate::language::check::check_position;
use crate::language::eval::Evaluator;
use crate::language::position::Position;
use crate::language::program::{Target, Type};
use crate::language::state::figure::Figure;
use crate::language::state::typed::{self, sums::Summand};
use crate::language::sum::{Part, Sum};
use crate::language::syntax::parse_value;

impl Analysis {
    pub fn position(&self, text: &str) -> Result<Position> {
        let sum = match self.sum_of_figures(text)? {
            Some(sum) => sum,
            None => self.sum_written(text)?,
        };
        self.shown(&sum)
    }

    /// The position on a line of input, where graph6 needs no `g6:` before it.
    pub fn position_on_line(&self, line: &str) -> Result<Position> {
        let is_name =
            |word: &str| self.world.program().symbols.names.contains_key(word) || word == "nothing";
        let is_graph6 = line.chars().all(Figure::is_graph6) || line.starts_with([':', ';', '&']);
        match self.figure_type() == Some(Type::Graph) && is_graph6 && !is_name(line) {
            true => self.position(&format!("g6:{line}")),
            false => self.position(line),
        }
    }

    /// The position in a file. For a game on a board or a graph, that is one of them.
    pub fn position_in(&self, file: &Input, is_torus: bool) -> Result<Position> {
        let (mut sum, budget) = (Sum::default(), self.world.budget());
        let wanted = match (self.figure_type(), is_torus) {
            (None, true) => return Err(Error::invalid("this game is not on one board or graph")),
            (None, false) => return self.position(&file.text),
            (Some(_), true) => Wanted::Torus,
            (Some(Type::Board), false) => Wanted::Board,
            (Some(_), false) => Wanted::Graph,
        };
        self.push_figure(&figure_file::read(file, wanted, budget)?, 1, &mut sum)?;
        self.shown(&sum)
    }

    pub fn start(&self) -> Result<Option<Position>> {
        let start = self.world.program().start.as_ref();
        start.map(|start| self.shown(&self.sum_at(start)?)).transpose()
    }

    fn figure_type(&self) -> Option<Type> {
        self.world.program().signature(self.selected).figure_type()
    }

    /// `None` unless the text has a board or a graph of the selected game in a short form.
    fn sum_of_figures(&self, text: &str) -> Result<Option<Sum>> {
        let Some(wanted) = self.figure_type() else { return Ok(None) };
        let whole = Span::whole(&Source::in_plain_characters("<position>", text));
        let Some(summands) = typed::sums::summands(&whole)? else { return Ok(None) };
        let (mut sum, budget) = (Sum::default(), self.world.budget());
        for Summand { place, form, copies } in summands {
            let Some(form) = form else {
                for part in self.sum_written(place.text())?.parts() {
                    sum.push(part, budget)?;
                }
                continue;
            };
            self.push_figure(&form.read(&place, wanted, false, budget)?, copies, &mut sum)?;
        }
        Ok(Some(sum))
    }

    fn push_figure(&self, figure: &Figure, copies: u64, sum: &mut Sum) -> Result<()> {
        if copies == 0 {
            return Ok(());
        }
        sum.push_list(figure.words(), false, self.world.budget())?;
        sum.close(self.selected, copies, self.world.budget())
    }

    /// Reads plain numbers, or the language.
    fn sum_written(&self, text: &str) -> Result<Sum> {
        let (symbols, budget) = (&self.world.program().symbols, self.world.budget());
        let source = Source::new("<position>", text);
        let written = match typed::numbers::read(&source, &symbols.games[self.selected.index()])? {
            Some(components) => components,
            None => vec![parse_value(&source, budget)?],
        };
        let targets = written.iter().map(|one| check_position(symbols, self.selected, one, budget));
        self.sum_at(&Target::Sum(targets.collect::<Result<_>>()?))
    }

    fn sum_at(&self, target: &Target) -> Result<Sum> {
        with_stack(|| Evaluator::new(&self.world).position(target))
            .map_err(Error::showing_variables)
    }

    fn shown(&self, sum: &Sum) -> Result<Position> {
        self.world.budget().lease(moves::footprint(sum))?;
        Ok(Position::new(&self.world, sum, self.selected))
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
