//! Reads a file of integers or of edges, as a person, a spreadsheet or a graph tool saves it.
//! Whatever could be read in two ways, such as `1,000` or an empty cell, is refused.

mod cells;
mod edges;
mod headings;

use cells::Cells;
use edges::Dimacs;
use headings::Headings;

use crate::base::error::{Error, Result};
use crate::base::limits::{Budget, MeteredVec};
use crate::base::remedy::Remedy;
use crate::base::text::{Input, line_at, plain};
use crate::language::eval::{List, ListBuilder, Value};
use crate::language::program::Usage;

/// The integers of a file, row by row.
#[derive(Default)]
pub(crate) struct NumberFile {
    ints: MeteredVec<i64>,
    ends: MeteredVec<usize>,
    /// How many vertices a DIMACS file declares. They are numbered from 1, and need have no edge.
    pub vertex_count: Option<i64>,
}

/// Blank rows, comments, titles and the header are passed over.
pub(crate) fn parse(input: &Input, usage: Usage, budget: &Budget) -> Result<NumberFile> {
    let mut reader = Reader {
        input,
        usage,
        budget,
        dimacs: Dimacs::of(&input.text),
        headings: Headings::default(),
        first_row: None,
        margin: 0,
        has_only_edges: false,
        file: NumberFile::default(),
    };
    let mut offset = 0;
    for line in input.text.split_inclusive(['\n', '\r']) {
        budget.tick(1)?;
        let _copy = budget.lease(if line.is_ascii() { 0 } else { 3 * line.len() })?;
        // The line break of `\r\n` makes no blank row of its own.
        if !(line == "\n" && input.text[..offset].ends_with('\r')) {
            reader.line(line.trim_end(), offset)?;
        }
        offset += line.len();
    }
    reader.finish()
}

impl NumberFile {
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[i64]> + Clone {
        let start = |row: usize| row.checked_sub(1).map_or(0, |above| self.ends[above]);
        (0..self.ends.len()).map(move |row| &self.ints[start(row)..self.ends[row]])
    }

    /// A list of rows, or a flat list if there is one row or one column and `usage` allows.
    pub fn into_list(self, usage: Usage, budget: &Budget) -> Result<List> {
        if usage == Usage::Any && [1, self.ints.len()].contains(&self.ends.len()) {
            drop(self.ends);
            return List::of_ints(&self.ints, budget);
        }
        let mut rows = ListBuilder::new(budget);
        self.rows().try_for_each(|row| rows.push(Value::List(List::of_ints(row, budget)?)))?;
        rows.finish()
    }
}

struct Reader<'a> {
    input: &'a Input<'a>,
    usage: Usage,
    budget: &'a Budget,
    dimacs: Option<Dimacs>,
    headings: Headings,
    /// The offset of the first row of data.
    first_row: Option<usize>,
    /// How many empty columns stand to the left of the table.
    margin: usize,
    /// Whether the file's form shows that its first row is no count.
    has_only_edges: bool,
    file: NumberFile,
}

impl Reader<'_> {
    fn line(&mut self, written: &str, offset: usize) -> Result<()> {
        let plain = plain(written);
        let line = match &self.dimacs {
            Some(_) => Dimacs::edge(plain.trim_end(), self.usage),
            None => plain.trim_end(),
        };
        let bare = edges::without_attributes(line, self.usage);
        let data = match self.first_row {
            Some(_) => cells::without_comment(bare.unwrap_or(line)),
            None => self.headings.without_comment(bare.unwrap_or(line)),
        };
        let cells = Cells::of(data);
        if self.first_row.is_none() {
            if self.headings.take(&cells, offset) {
                return Ok(());
            }
            self.headings.settle(&cells, offset).map_err(|(error, at)| self.on_line(error, at))?;
            (self.first_row, self.margin) = (Some(offset), cells.margin());
            self.has_only_edges = bare.is_some() || self.headings.names_the_ends_of_edges();
        }
        if cells.is_blank() {
            return Ok(());
        }
        if self.input.damage_in(data).is_some() {
            return Err(self.on_line(self.input.undecodable(), offset));
        }
        self.row(&cells, written).map_err(|error| self.on_line(error, offset))
    }

    fn row(&mut self, cells: &Cells, written: &str) -> Result<()> {
        cells::refuse_typeset_groups(written.split(['#', '{']).next().unwrap_or(written))?;
        cells.refuse_doubts(self.margin)?;
        for word in cells.words() {
            self.budget.tick(1)?;
            self.file.ints.push(cells::integer(word)?, self.budget)?;
        }
        self.file.ends.push(self.file.ints.len(), self.budget)?;
        match self.usage == Usage::Pairs {
            true => edges::check_pair(cells.words().count(), self.file.ends.len() == 1),
            false => Ok(()),
        }
    }

    fn on_line(&self, error: Error, offset: usize) -> Error {
        error.note(format!("on line {} of {}", line_at(&self.input.text, offset), self.input.name))
    }

    fn finish(mut self) -> Result<NumberFile> {
        let name = self.input.name;
        match (&self.dimacs, self.first_row) {
            (Some(dimacs), _) => dimacs.conclude(&mut self.file, name)?,
            (None, None) if self.input.damage_in(&self.input.text).is_some() => {
                return Err(self.input.undecodable().note("no integers were found in it"));
            }
            (None, None) => {
                let error = Error::invalid(format!("{name} has no integers"));
                return Err(error.remedy(Remedy::EmptyParam));
            }
            (None, Some(_))
                if self.usage == Usage::Pairs && self.headings.puts_the_target_first() =>
            {
                return Err(Error::invalid(format!("the header of {name} names the target first"))
                    .help("an edge leads from its first vertex to its second: swap the columns"));
            }
            (None, Some(first)) if self.usage >= Usage::Edges && !self.has_only_edges => {
                edges::refuse_count(&self.file).map_err(|error| self.on_line(error, first))?
            }
            (None, Some(_)) => {}
        }
        Ok(self.file)
    }
}
