//! Tables over a box of coordinates.

use std::ops::RangeInclusive;

use crate::base::answer::Basis;
use crate::base::diagnostic::counted;
use crate::base::error::{Error, Result};
use crate::base::limits::MeteredVec;
use crate::base::ranges::{count_points, for_each_point};
use crate::base::table::{Cells, Entry, Measure};
use crate::exact::analysis::Analysis;
use crate::exact::table::{Axis, Table};
use crate::language::eval::Evaluator;
use crate::language::program::{Bounds, Layout};
use crate::language::state::State;

impl Analysis {
    pub fn axes(&self) -> Result<Vec<Axis>> {
        let (program, game) = (self.world.program(), self.selected);
        let vertex_axis = |range, vertices| {
            vec![Axis { name: "vertex".to_owned(), range, vertices, is_side: false }]
        };
        let coordinates = match &program.signature(game).layout {
            Layout::NamedVertex(vertices) => {
                let indices = 0..=vertices.len() as i64 - 1;
                return Ok(vertex_axis(
                    indices.clone(),
                    indices.map(|index| self.world.state(game, &[index])).collect(),
                ));
            }
            Layout::NumberedVertex => {
                let ends = || {
                    self.world
                        .edges(game)
                        .map(|edges| edges.iter().flat_map(|edge| [edge.from, edge.to]))
                };
                return Ok(vertex_axis(
                    ends()?.min().unwrap_or(0)..=ends()?.max().unwrap_or(0),
                    Vec::new(),
                ));
            }
            _ if program.signature(game).figure_type().is_some() => {
                let side = |name: &str| Axis {
                    name: name.into(),
                    range: 0..=i64::MAX,
                    vertices: Vec::new(),
                    is_side: true,
                };
                return Ok(vec![side("height"), side("width")]);
            }
            _ if !program.signature(game).is_integers() => return Ok(Vec::new()),
            Layout::Coordinates(coordinates) => coordinates,
        };
        let mut evaluator = Evaluator::new(&self.world);
        let axes = coordinates.iter().zip(self.bounds()).map(|((name, _), bounds)| {
            let mut end = |end: Option<&crate::language::program::Expr>, open| {
                end.filter(|end| end.is_constant()).map_or(Ok(open), |end| evaluator.int(end))
            };
            let range = end(Some(&bounds.lowest), 0)?..=end(bounds.highest.as_ref(), i64::MAX)?;
            Ok(Axis { name: name.to_string(), range, vertices: Vec::new(), is_side: false })
        });
        axes.collect()
    }

    pub fn table(&mut self, ranges: &[RangeInclusive<i64>], measure: Measure) -> Result<Table> {
        let axes = self.axes_over(ranges)?;
        let budget = self.world.budget();
        let count = count_points(ranges);
        budget.lease(count).map_err(|error| {
            let at_least = if count == usize::MAX { "over " } else { "" };
            error.note(format!("the table would have {at_least}{count} entries"))
        })?;
        let (cells, basis) = self.work_on(self.selected, |it| it.cells(ranges, measure))?;
        Ok(Table { axes, measure, cells, basis })
    }

    pub(crate) fn bounds(&self) -> &[Bounds] {
        self.world.program().rules(self.selected).map_or(&[], |rules| &rules.bounds)
    }

    fn axes_over(&self, ranges: &[RangeInclusive<i64>]) -> Result<Vec<Axis>> {
        let signature = self.world.program().signature(self.selected);
        let mut axes = self.axes()?;
        if axes.is_empty() {
            return Err(Error::invalid(format!(
                "`{}` has more than integers in its state, so it has no table",
                signature.heading()
            ))
            .help("ask about one position with `solve` or `moves`"));
        }
        if axes.len() != ranges.len() {
            let wanted = counted(axes.len(), "range");
            return Err(Error::invalid(format!(
                "a table of `{}` needs {wanted}, not {}",
                signature.heading(),
                ranges.len()
            ))
            .help("give one `LO..HI` for each coordinate, as in `0..20`"));
        }
        for (index, (axis, range)) in axes.iter_mut().zip(ranges).enumerate() {
            let is_bounded = self
                .bounds()
                .get(index)
                .map_or(!matches!(signature.layout, Layout::NumberedVertex), Bounds::is_constant);
            if range.is_empty() {
                return Err(Error::invalid(format!("the range of `{}` is empty", axis.name)));
            }
            if is_bounded
                && !(axis.range.contains(range.start()) && axis.range.contains(range.end()))
            {
                let end = if *axis.range.end() == i64::MAX {
                    String::new()
                } else {
                    axis.range.end().to_string()
                };
                return Err(Error::invalid(format!(
                    "{}..{} is out of range for `{}`",
                    range.start(),
                    range.end(),
                    axis.name
                ))
                .note(format!("`{}` is in {}..{end}", axis.name, axis.range.start()))
                .help("a range is written `LO..HI`"));
            }
            axis.range = range.clone();
        }
        Ok(axes)
    }

    fn cells(
        &mut self,
        ranges: &[RangeInclusive<i64>],
        measure: Measure,
    ) -> Result<(Cells, Basis)> {
        let (world, game, budget) = (&self.world, self.selected, self.world.budget());
        let signature = world.program().signature(game);
        if signature.figure_type().is_some() {
            State::rectangle(*ranges[0].end(), *ranges[1].end())?;
        } else if let Some(block) = self.answers.block(world, game, ranges, measure)? {
            return Ok(block);
        }
        let (mut entries, mut basis, mut evaluator) =
            (MeteredVec::default(), Basis::Computed, Evaluator::new(world));
        let total = count_points(ranges);
        entries.reserve(total, budget)?;
        for_each_point(ranges, |point| {
            let rectangle = signature.figure_type().map(|_| State::rectangle(point[0], point[1]));
            let words = rectangle.transpose()?.and_then(|rectangle| signature.words_of(&rectangle));
            let state = words.as_deref().unwrap_or(point);
            let (entry, own_basis) = match evaluator.stray_coordinate(game, state)? {
                Some(_) => (Entry::OutOfRange, Basis::Computed),
                None => self.answers.entry(world, game, state, measure)?,
            };
            basis = basis.max(own_basis);
            budget.report("states", entries.len() as u64, Some(total as u64));
            budget.tick(1)?;
            entries.push(entry, budget)
        })?;
        Ok((Cells::Entries(entries), basis))
    }
}
