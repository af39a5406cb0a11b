//! What stands above the first number: comments, titles and one header. A row of data with a slip
//! in it must not pass for one of those.

use super::cells::{self, Cells, empty_cell, not_an_integer, words};
use crate::base::diagnostic::abridged;
use crate::base::error::Error;
use crate::base::text::UNDECODED;

#[derive(Default)]
pub(super) struct Headings {
    /// The last two rows of words, of which the later could be the header.
    rows: [Option<Heading>; 2],
    has_comment: bool,
    /// A row of `#` alone, and its offset: a rule around a comment, or a number too wide to show.
    hashes: Option<(String, usize)>,
}

struct Heading {
    text: String,
    offset: usize,
    has_gap_below: bool,
}

impl Heading {
    fn cells(&self) -> Cells<'_> {
        Cells::of(&self.text)
    }

    fn width(&self) -> usize {
        let cells = self.cells();
        if cells.is_parted() { cells.filled().count() } else { cells.words().count() }
    }

    /// Whether it could be the header of a table this wide, and need not be a title.
    fn could_head(&self, width: usize) -> bool {
        match self.cells().is_parted() {
            true => self.width() >= width,
            false => self.width() == width && !self.has_gap_below,
        }
    }
}

impl Headings {
    /// Up here a comment needs no space after its `#`, unless it looks like a spreadsheet's error.
    pub fn without_comment<'a>(&mut self, line: &'a str) -> &'a str {
        let data = match line.split_once('#') {
            Some((above, _)) if is_words(&Cells::of(above)) => {
                let cell = line[above.len()..].split([',', ';', '\t', ' ', '"']).next();
                let is_remark = line[above.len()..].split(' ').skip(1).any(has_letters);
                if cell.is_some_and(is_error_value) && !is_remark { line } else { above }
            }
            _ => line,
        };
        let data = cells::without_comment(data);
        self.has_comment |= data.len() < line.len();
        data
    }

    /// Takes the row, unless it is data.
    pub fn take(&mut self, cells: &Cells, offset: usize) -> bool {
        let is_all =
            |marks: &str| cells.words().all(|word| word.chars().all(|c| marks.contains(c)));
        if cells.is_blank() {
            self.rows[1].iter_mut().for_each(|above| above.has_gap_below = true);
        } else if is_all("-=+|") && cells.words().all(|word| word.len() > 1) {
            // A rule under a title or a header.
        } else if cells.text().starts_with("sep=") {
            // Excel's hint.
        } else if is_all("#") && cells.words().count() == 1 && self.rows[1].is_none() {
            self.hashes = Some((abridged(cells.text().trim()), offset));
        } else if is_words(cells) {
            let row = Heading { text: cells.text().to_owned(), offset, has_gap_below: false };
            self.rows = [self.rows[1].take(), Some(row)];
        } else {
            return false;
        }
        true
    }

    /// Refuses, with its offset, what could be data now that the first row of data is known.
    pub fn settle(&self, first: &Cells, offset: usize) -> Result<(), (Error, usize)> {
        let width = first.words().count();
        match (&self.rows, &self.hashes) {
            ([_, None], Some((hashes, at))) if !self.has_comment => {
                Err((not_an_integer(hashes), *at))
            }
            ([Some(above), Some(row)], _) if above.could_head(width) && row.width() == width => {
                let (header, text) = (abridged(above.text.trim()), abridged(row.text.trim()));
                let error = Error::invalid(format!("`{text}` is not a row of integers"))
                    .note(format!("`{header}` above it could be the header"))
                    .help("if neither is data, put `# ` before one of them");
                Err((error, row.offset))
            }
            ([_, Some(header)], _)
                if header.cells().is_parted() && header.cells().margin() < first.margin() =>
            {
                Err((empty_cell(), offset))
            }
            _ => Ok(()),
        }
    }

    /// Whether the header is the like of `to,from`.
    pub fn puts_the_target_first(&self) -> bool {
        const TARGETS: [&str; 6] = ["to", "target", "dst", "dest", "destination", "终点"];
        self.rows[1].as_ref().is_some_and(|header| {
            let first = header.cells().words().next().unwrap_or_default().to_lowercase();
            header.width() >= 2 && TARGETS.contains(&first.as_str())
        })
    }

    /// Whether the header shows that the first row is an edge. Not `n,m`, nor `Sample input`.
    pub fn names_the_ends_of_edges(&self) -> bool {
        const COUNTS: [&str; 6] = ["m", "e", "edges", "arcs", "links", "边数"];
        const STARTS: [&str; 8] =
            ["from", "source", "src", "start", "tail", "node", "vertex", "起"];
        self.rows[1].as_ref().is_some_and(|header| {
            let text = header.text.to_lowercase();
            let cells = Cells::of(&text);
            let is_name = |word: &str| {
                word.trim_end_matches(|c: char| c.is_ascii_digit()).len() == 1
                    || STARTS.iter().any(|start| word.starts_with(start))
            };
            header.width() >= 2
                && !cells
                    .words()
                    .flat_map(|word| word.split('_'))
                    .any(|word| COUNTS.contains(&word))
                && (cells.is_parted() || cells.words().next().is_some_and(is_name))
        })
    }
}

/// Whether no cell starts like a number or marks a missing one.
fn is_words(cells: &Cells) -> bool {
    let looked_at = if cells.is_parted() { 1 } else { usize::MAX };
    !cells.filled().flat_map(|cell| words(cell).take(looked_at)).any(is_data)
        && (cells.is_blank()
            || cells.words().any(|word| has_letters(word) || word.contains(UNDECODED)))
}

fn is_data(word: &str) -> bool {
    const MISSING: [&str; 7] = ["nan", "n/a", "na", "<na>", "null", "none", "inf"];
    let before_digits =
        word.find(|c: char| c.is_numeric() && !c.is_alphabetic()).map(|at| &word[..at]);
    before_digits.is_some_and(|before| !has_letters(before) || before == "Err:")
        || word.starts_with('#') && word != "#"
        || MISSING.iter().any(|mark| mark.eq_ignore_ascii_case(word.trim_start_matches('-')))
}

/// One undecoded byte may be a sign or a quote. It takes two to make a Chinese letter.
fn has_letters(text: &str) -> bool {
    text.contains(char::is_alphabetic) || text.matches(UNDECODED).count() > 1
}

/// The like of `#NV`, `#ЗНАЧ!`, `#值!` or `####`.
fn is_error_value(cell: &str) -> bool {
    let is_marked = cell.ends_with(['!', '?']) || cell.len() > 1 && cell.chars().all(|c| c == '#');
    let has_capitals = cell.contains(char::is_uppercase) && !cell.contains(UNDECODED);
    (is_marked || has_capitals) && !cell.contains(char::is_lowercase)
}
