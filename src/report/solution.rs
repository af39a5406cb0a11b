//! Who wins a position, and how.

use std::io;

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::base::answer::{Basis, Outcome, Valued, Verdict};
use crate::base::diagnostic::counted;
use crate::base::error::{ErrorKind, Result};
use crate::base::genus::Genus;
use crate::base::table::{Entry, Measure};
use crate::exact::legal::Taking;
use crate::language::position::{Move, Position};
use crate::report::styled::{Look, Page, Report, Style, Text};
use crate::report::{explain, figures, words};
use crate::solver::Solver;

/// The verdict on a position, with the moves that bear it out.
#[derive(Debug)]
pub struct Solution {
    position: Position,
    verdict: Verdict,
    genus: Option<Genus>,
    moves: Vec<Taking>,
    /// How many winning moves there are, if `moves` was cut short.
    total: Option<u128>,
    /// Why `moves` is empty, if winning moves could not be found.
    shortfall: Option<String>,
    /// A move that keeps a draw.
    drawing: Option<Move>,
    explanation: Option<Text>,
    is_list: bool,
    /// The line of input that the position came from.
    line: Option<String>,
}

impl Solution {
    /// With the best move, or else with all the winning moves, up to `most_listed`. It is `of`
    /// the outcome alone, the value or the genus, or by default of the value if that is in reach.
    pub fn of(
        solver: &mut Solver,
        position: Position,
        of: Option<Measure>,
        most_listed: Option<usize>,
    ) -> Result<Self> {
        let (verdict, genus) = find(solver, &position, of)?;
        let is_conjectured = verdict.basis == Basis::Conjectured;
        let moves = match most_listed {
            Some(most) => solver.winning_moves(&position, most.saturating_add(1)),
            None if of == Some(Measure::Outcome) => {
                solver.some_winning_move(&position).map(Vec::from_iter)
            }
            None if verdict.outcome == Outcome::Win => {
                solver.best_move(&position).map(Vec::from_iter)
            }
            None => Ok(Vec::new()),
        };
        // A formula can tell who wins where it cannot show how.
        let (mut moves, shortfall) = match moves {
            Err(error) if is_conjectured && error.kind() == ErrorKind::Limit => {
                (Vec::new(), Some(error.diagnostics()[0].message().to_owned()))
            }
            moves => (moves?, None),
        };
        let is_drawn = verdict.outcome == Outcome::Draw;
        let drawing = if is_drawn { solver.best_move(&position)? } else { None };
        let is_cut_short = most_listed.is_some_and(|most| moves.len() > most);
        let total = is_cut_short.then(|| solver.count_winning_moves(&position)).transpose()?;
        moves.truncate(moves.len() - usize::from(is_cut_short));
        let is_list = most_listed.is_some();
        Ok(Self {
            position,
            verdict,
            genus,
            moves: figures::takings(solver, moves)?,
            total,
            shortfall,
            drawing,
            explanation: None,
            is_list,
            line: None,
        })
    }

    /// Lets its JSON say which line of input it answers.
    #[must_use]
    pub fn typed_as(self, line: &str) -> Self {
        Self { line: Some(line.to_owned()), ..self }
    }

    /// The winning moves that it shows.
    pub fn moves(&self) -> impl Iterator<Item = &Move> {
        self.moves.iter().map(|way| &way.played)
    }

    /// What [`Solution::explain`] has added.
    pub fn explanation(&self) -> Option<&Text> {
        self.explanation.as_ref()
    }

    /// Adds why: the mex of each component, their xor, and how the move balances it.
    pub fn explain(&mut self, solver: &mut Solver, look: Look) -> Result<()> {
        self.explanation = Some(match self.verdict.basis {
            Basis::Conjectured => {
                format!("\nThis rests on a formula: {}.\n", solver.conjectures().join("; ")).into()
            }
            _ => explain::explain(solver, &self.position, &self.verdict, look)?,
        });
        Ok(())
    }
}

fn find(
    solver: &mut Solver,
    position: &Position,
    of: Option<Measure>,
) -> Result<(Verdict, Option<Genus>)> {
    let measure = match of {
        None => return Ok((solver.solve(position)?, None)),
        Some(Measure::Outcome) => return Ok((solver.who_wins(position)?, None)),
        Some(measure) => measure,
    };
    let (entry, basis) = solver.measure(position, measure)?;
    let outcome = entry.outcome().expect("a position is in range");
    let mut verdict = Verdict { outcome, value: None, infinite: None, basis };
    match entry {
        Entry::Value(value) => verdict.value = Some(value),
        Entry::Infinite(infinite) => verdict.infinite = Some(infinite),
        Entry::Genus(genus) => {
            let value = if solver.is_misere() { genus.exponent(0) } else { genus.value() };
            return Ok((Valued { value: value.into(), basis }.into(), Some(genus)));
        }
        _ => {}
    }
    Ok((verdict, None))
}

impl Serialize for Solution {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_map(None)?;
        if let Some(line) = &self.line {
            object.serialize_entry("position", line)?;
        }
        object.serialize_entry("winner", words::winner(self.verdict.outcome))?;
        object.serialize_entry("sg", &self.verdict.value)?;
        object.serialize_entry("basis", &self.verdict.basis)?;
        object.serialize_entry("moves", &self.moves)?;
        object.serialize_entry("truncated", &(self.total.is_some() || self.shortfall.is_some()))?;
        if let Some(total) = &self.total {
            object.serialize_entry("total_moves", total)?;
        }
        if let Some(infinite) = &self.verdict.infinite {
            object.serialize_entry("infinite", infinite)?;
        }
        if let Some(genus) = &self.genus {
            object.serialize_entry("genus", &Entry::Genus(genus.clone()))?;
        }
        if let Some(drawing) = &self.drawing {
            object.serialize_entry("drawing_move", drawing)?;
        }
        if let Some(explanation) = &self.explanation {
            object.serialize_entry("explanation", explanation.to_string().trim_start())?;
        }
        object.end()
    }
}

impl Report for Solution {
    fn write(&self, page: &mut dyn Page, look: Look) -> io::Result<()> {
        write!(page, "{}: ", words::position(&self.position))?;
        page.lead(Style::Strong, words::verdict(&self.verdict), ".\n")?;
        if let Some(genus) = &self.genus {
            writeln!(page, "Genus: {genus}")?;
        }
        if let Some(drawing) = &self.drawing {
            writeln!(page, "A drawing move: {}", words::move_in(&self.position, drawing))?;
        }
        if let Some(shortfall) = &self.shortfall {
            writeln!(page, "No move to show: {shortfall}.")?;
        }
        match self.moves.as_slice() {
            _ if self.verdict.outcome != Outcome::Win || self.shortfall.is_some() => {}
            [] if self.total.is_none() => writeln!(page, "There is no move to make.")?,
            [best] if !self.is_list => {
                writeln!(page, "A winning move: {}", best.in_position(&self.position))?;
                figures::gallery(best.block().as_slice(), look.width).write(page, look)?
            }
            listed => {
                let total = counted(self.total.unwrap_or(listed.len() as u128), "winning move");
                let cut =
                    self.total.map(|_| format!(", of which these are the first {}", listed.len()));
                writeln!(page, "{total}{}:", cut.unwrap_or_default())?;
                listed.iter().try_for_each(|played| {
                    writeln!(page, "  {}", played.in_position(&self.position))
                })?;
                let blocks: Vec<_> = listed.iter().filter_map(Taking::block).collect();
                figures::gallery(&blocks, look.width).write(page, look)?;
            }
        }
        self.explanation.iter().try_for_each(|explanation| explanation.write(page, look))
    }
}

/// One line on the position in a line of input.
#[derive(Debug)]
pub struct VerdictLine<'a> {
    line: &'a str,
    verdict: Verdict,
    genus: Option<Genus>,
}

impl<'a> VerdictLine<'a> {
    /// For a position that was typed as `line`. It is `of` the same things as a [`Solution`].
    pub fn of(
        solver: &mut Solver,
        line: &'a str,
        position: &Position,
        of: Option<Measure>,
    ) -> Result<Self> {
        find(solver, position, of).map(|(verdict, genus)| Self { line, verdict, genus })
    }
}

impl Report for VerdictLine<'_> {
    fn write(&self, page: &mut dyn Page, _: Look) -> io::Result<()> {
        write!(page, "{}: ", self.line)?;
        page.lead(Style::Strong, words::verdict(&self.verdict), ".")?;
        self.genus.iter().try_for_each(|genus| write!(page, " Genus: {genus}"))?;
        writeln!(page)
    }
}
