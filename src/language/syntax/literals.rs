//! Numbers, characters and quoted text.

use super::ast::Piece;
use super::{Builder, Pair, Parts, Rule};
use crate::base::diagnostic::abridged;
use crate::base::error::{Error, Result};

/// Reads an integer as the language writes it: `1_000`, `1e6`, `0b101`, `0xff`. There is no sign.
///
/// # Errors
/// If it is malformed, or does not fit in 64 bits.
pub fn parse_integer(written: &str) -> Result<i64> {
    let bare = crate::base::text::plain(written).replace('_', "").to_ascii_lowercase();
    let (digits, radix, exponent) = match (bare.strip_prefix("0x"), bare.strip_prefix("0b")) {
        (Some(digits), _) => (digits, 16, "0"),
        (_, Some(digits)) => (digits, 2, "0"),
        _ => bare.split_once('e').map_or((&*bare, 10, "0"), |(digits, power)| (digits, 10, power)),
    };
    let all_in = |text: &str, radix| !text.is_empty() && text.chars().all(|c| c.is_digit(radix));
    if !all_in(digits, radix) || !all_in(exponent, 10) {
        return Err(not_an_integer(written));
    }
    let scaled = |base: i64| base.checked_mul(10i64.checked_pow(exponent.parse().ok()?)?);
    i64::from_str_radix(digits, radix).ok().and_then(scaled).ok_or_else(|| {
        Error::invalid(format!("`{}` does not fit in 64 bits", abridged(written)))
            .note(format!("the largest integer is {}", i64::MAX))
    })
}

fn not_an_integer(written: &str) -> Error {
    let error = Error::invalid(format!("`{}` is not an integer", abridged(written)));
    let is_decimal = |text: &str| !text.is_empty() && text.bytes().all(|c| c.is_ascii_digit());
    match written.find(|c: char| !c.is_ascii_digit()).map(|end| written.split_at(end)) {
        Some((_, rest)) if rest.starts_with('.') => {
            error.help("there are no fractions: write `n * 3 / 2`, or `15e5` for 1.5 million")
        }
        Some((height, rest)) if rest.strip_prefix(['x', 'X']).is_some_and(is_decimal) => {
            let (height, width) = (abridged(height), abridged(&rest[1..]));
            error.help(format!(
                "write `{height} * {width}` to multiply, or `rectangle({height}, {width})` for a board"
            ))
        }
        Some((factor, name)) if !matches!(factor, "" | "0") && super::is_name(name) => {
            error.help(format!("to multiply, write `{}`", abridged(&format!("{factor} * {name}"))))
        }
        _ => error.help("integers look like `1000`, `1_000`, `1e3`, `0b101` or `0xff`"),
    }
}

impl Builder<'_> {
    pub(super) fn number(&self, pair: &Pair) -> Result<i64> {
        parse_integer(pair.as_str()).map_err(|error| error.at(&self.span(pair)))
    }

    pub(super) fn character(&self, pair: &Pair) -> Result<i64> {
        let quoted = pair.as_str();
        Ok(u32::from(self.unescape(&quoted[1..quoted.len() - 1], pair)?).into())
    }

    pub(super) fn pieces(&self, text: Pair) -> Result<Vec<Piece>> {
        let mut pieces = Vec::new();
        for part in Parts::of(text) {
            let plain = match part.as_rule() {
                Rule::hole => {
                    pieces.push(Piece::Hole(self.value(Parts::of(part).required())?));
                    continue;
                }
                Rule::escape => self.unescape(part.as_str(), &part)?.to_string(),
                _ => part.as_str().to_owned(),
            };
            match pieces.last_mut() {
                Some(Piece::Plain(before)) => before.push_str(&plain),
                _ => pieces.push(Piece::Plain(plain)),
            }
        }
        Ok(pieces)
    }

    fn unescape(&self, written: &str, place: &Pair) -> Result<char> {
        let mut characters = written.chars();
        match (characters.next(), characters.next()) {
            (Some('\\'), Some('n')) => Ok('\n'),
            (Some('\\'), Some('t')) => Ok('\t'),
            (Some('\\'), Some(c @ ('"' | '\'' | '\\'))) => Ok(c),
            (Some(c), _) if c != '\\' => Ok(c),
            _ => Err(Error::invalid(format!("unknown escape `{written}`"))
                .at(&self.span(place))
                .help(r#"the escapes are \n \t \" \\ {{ and }}"#)),
        }
    }
}
