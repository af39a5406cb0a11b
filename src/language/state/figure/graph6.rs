//! Brendan McKay's graph6 format: six bits to a character, for the order of the graph and then the
//! upper triangle of its matrix, column by column.

use super::Figure;
use crate::base::diagnostic::counted;
use crate::base::error::{Error, Result};
use crate::base::limits::{Budget, MeteredVec};

impl Figure {
    pub const GRAPH6_HEADER: &str = ">>graph6<<";

    /// Whether graph6 uses the character.
    pub fn is_graph6(c: char) -> bool {
        ('?'..='~').contains(&c)
    }

    pub fn from_graph6(text: &str, budget: &Budget) -> Result<Self> {
        let code = text.trim().trim_start_matches(Self::GRAPH6_HEADER);
        if let Some(stray) = code.chars().find(|&c| !Self::is_graph6(c)) {
            let error = Error::invalid(format!("a graph6 code cannot have {stray:?} in it"));
            return Err(match code.starts_with([':', ';', '&']) {
                true => error.help("this looks like sparse6 or digraph6; list its edges instead"),
                false => error.note("its characters run from `?` to `~`"),
            });
        }
        let (skipped, digits) = match code.as_bytes() {
            [b'~', b'~', ..] => (2, 6),
            [b'~', ..] => (1, 3),
            _ => (0, 1),
        };
        let (order, matrix) = (code.as_bytes()[skipped..].split_at_checked(digits))
            .ok_or_else(|| Error::invalid("this graph6 code ends before its number of vertices"))?;
        let order = order.iter().fold(0, |order, digit| order << 6 | i64::from(digit - b'?'));
        let needed = (i128::from(order) * i128::from(order - 1) / 2 + 5) / 6;
        if needed != matrix.len() as i128 {
            let (found, needed) =
                (counted(code.len(), "character"), needed + (skipped + digits) as i128);
            return Err(Error::invalid(format!(
                "this graph6 code has {found}, and one for {order} vertices has {needed}"
            )));
        }
        let six_bits = |digit: &u8| {
            let bits = digit - b'?';
            (0..6).rev().map(move |place| bits >> place & 1 == 1)
        };
        let mut bits = matrix.iter().flat_map(six_bits);
        let pairs = (0..order).flat_map(|to| (0..to).map(move |from| [from, to]));
        let edges = MeteredVec::collect(pairs.filter(|_| bits.next() == Some(true)), budget)?;
        if bits.any(|bit| bit) {
            return Err(Error::invalid("this graph6 code has bits beyond its last edge"));
        }
        Self::graph(false, edges, MeteredVec::collect(0..order, budget)?, budget)
    }
}
