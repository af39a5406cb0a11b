//! What is particular to files of edges: DIMACS, networkx's attributes, and a line of counts.

use super::NumberFile;
use crate::base::diagnostic::counted;
use crate::base::error::{Error, Result};
use crate::language::program::Usage;

/// The DIMACS format, and PACE's, whose edges have no letter before them.
pub(super) struct Dimacs {
    /// The vertices and edges of the line `p KIND n m`.
    counts: Option<(i64, usize)>,
}

impl Dimacs {
    pub fn of(text: &str) -> Option<Self> {
        let lines = text.split(['\n', '\r']).map(|line| line.split_whitespace().take(5));
        let mut lines = lines.map(Vec::from_iter);
        match lines.find(|words| !matches!(words[..], [] | ["c" | "#" | "%", ..]))?[..] {
            ["p", _, n, m] => Some(Self { counts: Some((n.parse().ok()?, m.parse().ok()?)) }),
            ["e", from, _] => from.parse::<i64>().ok().map(|_| Self { counts: None }),
            _ => None,
        }
    }

    /// The numbers of the line if it is an edge, and nothing if it is some other line of the format.
    pub fn edge(line: &str, usage: Usage) -> &str {
        let line = line.trim_start();
        let (letter, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        match letter {
            "c" | "p" | "n" => "",
            "e" | "a" if usage == Usage::Pairs && rest.split_whitespace().count() == 3 => {
                rest.trim_end_matches(|c: char| !c.is_whitespace()).trim()
            }
            "e" | "a" => rest.trim_start(),
            _ => line,
        }
    }

    /// Holds the file to its counts, so that one that is cut short is not taken for a smaller graph.
    pub fn conclude(&self, file: &mut NumberFile, name: &str) -> Result<()> {
        let Some((vertices, edges)) = self.counts else { return Ok(()) };
        let found = file.rows().len();
        // Some files list each edge both ways, and some only count it so.
        if found != edges
            && found.checked_mul(2) != Some(edges)
            && edges.checked_mul(2) != Some(found)
        {
            let found = counted(found, "edge");
            return Err(Error::invalid(format!(
                "{name} has {found}, but its `p` line says {edges}"
            )));
        }
        file.vertex_count = Some(vertices);
        let mut ends = file.rows().flat_map(|edge| edge.iter().take(2));
        match ends.find(|&&end| end < 0 || Some(end) > file.vertex_count) {
            Some(end) => Err(Error::invalid(format!(
                "{name} has the vertex {end}, but its `p` line says that there are {vertices}"
            ))),
            None => Ok(()),
        }
    }
}

/// The line without networkx's `{}` or, for edges, its `{'weight': 3}`, if it ends in one.
pub(super) fn without_attributes(line: &str, usage: Usage) -> Option<&str> {
    let (ends, attributes) = line.strip_suffix('}')?.split_once('{')?;
    let is_edge = super::Cells::of(ends).words().count() == 2 && !ends.contains(['#', '%']);
    (is_edge && (attributes.is_empty() || usage >= Usage::Edges)).then_some(ends)
}

const IF_A_COUNT: &str = "if the first row is a count, remove it or put `# ` before it";

pub(super) fn check_pair(width: usize, is_first: bool) -> Result<()> {
    if width == 2 {
        return Ok(());
    }
    let mut error =
        Error::invalid(format!("this row has {}, and an edge has 2", counted(width, "number")));
    if is_first {
        error = error.help(IF_A_COUNT);
    }
    if width == 3 {
        error = error.help("to leave out weights, write `[[a, b] for a, b, w in EDGES]`");
    }
    Err(error)
}

/// Refuses a first row that could be `n m`, as judges write above a list of m edges on n vertices.
pub(super) fn refuse_count(file: &NumberFile) -> Result<()> {
    let Some(&[n, m]) = file.rows().next() else { return Ok(()) };
    if usize::try_from(m) != Ok(file.rows().len() - 1) {
        return Ok(());
    }
    let ends = || file.rows().skip(1).flat_map(|edge| edge.iter().take(2));
    let are_few_labels = || {
        let labels: foldhash::HashSet<&i64> = ends().collect();
        !labels.contains(&n) && usize::try_from(n).is_ok_and(|n| labels.len() <= n)
    };
    match n > 0 && (ends().all(|&end| end <= n) || are_few_labels()) {
        true => Err(Error::invalid(format!(
            "`{n} {m}` could be an edge, or the count of the vertices and edges below it"
        ))
        .help(IF_A_COUNT)
        .help("if it is an edge, put the header `from to` above it")),
        false => Ok(()),
    }
}
