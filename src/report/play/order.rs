//! What a line typed at the prompt asks for.

use crate::base::number::saturating_usize;
use crate::base::text::plain;
use crate::language::syntax::parse_integer;

const LISTED: usize = 20;
pub const MOST_LISTED: usize = 100_000;
/// The last four are what a Chinese keyboard makes of `->`.
const ARROWS: [&str; 8] = ["->", "=>", "→", " to ", "-》", "－》", "-＞", "－＞"];

#[derive(Debug, PartialEq)]
pub enum Order<'a> {
    Nothing,
    Help,
    Hint,
    Undo,
    Quit,
    Moves(usize),
    Move(Written<'a>),
}

/// A move as it was typed.
#[derive(Debug, PartialEq)]
pub enum Written<'a> {
    /// From 1, in the list of legal moves.
    Numbered(usize),
    Take {
        amount: u64,
        from: Option<u64>,
    },
    /// `from` is a component, or the whole position.
    Arrow {
        from: &'a str,
        to: &'a str,
    },
    /// What a component becomes, or the whole new position.
    Result(&'a str),
}

impl<'a> Order<'a> {
    /// A short form gives way to a vertex or a coordinate that is spelt the same.
    pub fn read(line: &'a str, is_position: impl Fn(&str) -> bool) -> Self {
        let line = line.trim();
        let plain = plain(line).to_lowercase();
        let words: Vec<&str> = plain.split_whitespace().collect();
        let natural = |text: &str| parse_integer(text).map(i64::unsigned_abs).ok();
        let count = |text: &str| Some(saturating_usize(natural(text)?));
        let take = |amount: &str, from: Option<&str>| {
            let from = from.map_or(Some(None), |from| natural(from).map(Some))?;
            Some(Self::Move(Written::Take { amount: natural(amount)?, from }))
        };
        let numbered = |number: &str| Some(Self::Move(Written::Numbered(count(number)?)));
        let order = match words[..] {
            [] => Some(Self::Nothing),
            ["help" | "?"] => Some(Self::Help),
            ["hint"] => Some(Self::Hint),
            ["undo"] => Some(Self::Undo),
            ["quit"] => Some(Self::Quit),
            ["moves"] => Some(Self::Moves(LISTED)),
            ["moves", most] => count(most).map(|most| Self::Moves(most.min(MOST_LISTED))),
            ["move" | "#", number] => numbered(number),
            [word] if word.starts_with('#') => numbered(&word[1..]),
            ["take", amount] => take(amount, None),
            ["take", amount, "from", heap] => take(amount, Some(heap)),
            [_] if is_position(line) => None,
            ["q" | "exit"] => Some(Self::Quit),
            ["h"] => Some(Self::Hint),
            ["u"] => Some(Self::Undo),
            ["m"] => Some(Self::Moves(LISTED)),
            [word] if word.starts_with('-') => take(&word[1..], None),
            _ => None,
        };
        order.unwrap_or_else(|| {
            Self::Move(match split_at_arrow(line) {
                Some(("", to)) => Written::Result(to),
                Some((from, to)) => Written::Arrow { from, to },
                None => Written::Result(line),
            })
        })
    }
}

/// At the first arrow that is not in a vertex's quotes.
fn split_at_arrow(line: &str) -> Option<(&str, &str)> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    for (at, c) in line.char_indices() {
        let rest = ARROWS.iter().find_map(|arrow| line[at..].strip_prefix(arrow));
        if let Some(rest) = rest.filter(|_| !is_quoted) {
            return Some((line[..at].trim(), rest.trim()));
        }
        is_quoted ^= c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_read_however_they_are_typed() {
        let arrow = |from, to| Order::Move(Written::Arrow { from, to });
        for (line, order) in [
            ("5->3", arrow("5", "3")),
            ("５ -》 ３", arrow("５", "３")),
            (r#""a \" -> b" to c"#, arrow(r#""a \" -> b""#, "c")),
            ("＃２", Order::Move(Written::Numbered(2))),
            ("-2", Order::Move(Written::Take { amount: 2, from: None })),
            ("Take 1e3 from 2_000", Order::Move(Written::Take { amount: 1000, from: Some(2000) })),
            (" HINT ", Order::Hint),
            ("q", Order::Quit),
            ("exit", Order::Move(Written::Result("exit"))),
            ("-> quit", Order::Move(Written::Result("quit"))),
        ] {
            assert_eq!(Order::read(line, |text| text == "exit"), order, "{line}");
        }
    }
}
