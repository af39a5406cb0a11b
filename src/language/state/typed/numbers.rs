//! A position written as plain numbers or vertices, split by spaces or commas.

use std::sync::Arc;

use crate::base::diagnostic::counted;
use crate::base::error::{Error, Result};
use crate::base::text::{Source, Span, is_blank, is_digit_group, plain};
use crate::language::program::Type;
use crate::language::state::{GameSignature, Layout};
use crate::language::syntax::ast::{Brackets, Expr, ExprKind, Piece, Vertex};
use crate::language::syntax::{is_name, parse_integer};

/// The components of the position, or `None` if the text has anything but plain words in it.
pub(crate) fn read(source: &Arc<Source>, game: &GameSignature) -> Result<Option<Vec<Expr>>> {
    let whole = Span::whole(source);
    if let Some(vertex) = vertex(&source.text, game) {
        return Ok(Some(vec![leaf(vertex, whole)]));
    }
    let mut items = Vec::new();
    for word in words(source) {
        match item(&word, game) {
            Some(kind) => items.push(kind.map(|kind| leaf(kind, word))),
            None => return Ok(None),
        }
    }
    let items = items.into_iter().collect::<Result<Vec<_>>>()?;
    let brackets = match game.coordinates() {
        _ if items.is_empty() => return Ok(None),
        [(_, only)] if only.value_type() == Type::List => Brackets::Square,
        [] | [_] => return Ok(Some(items)),
        several if several.len() == items.len() => Brackets::Round,
        several => {
            let (heading, wanted) = (game.heading(), counted(several.len(), "coordinate"));
            return Err(Error::invalid(format!(
                "a state of `{heading}` has {wanted}, not {}",
                items.len()
            ))
            .at(&whole)
            .help("for a sum, put each state in brackets and join them with `and`"));
        }
    };
    Ok(Some(vec![Expr { kind: ExprKind::Bracketed(brackets, items), span: whole, height: 2 }]))
}

fn leaf(kind: ExprKind, span: Span) -> Expr {
    Expr { kind, span, height: 1 }
}

fn is_comma(c: char) -> bool {
    plain(c.encode_utf8(&mut [0; 4])) == ","
}

fn words(source: &Arc<Source>) -> impl Iterator<Item = Span> {
    let ends_word = |c: char| c.is_whitespace() || is_comma(c);
    let mut start = 0;
    source.text.split_inclusive(ends_word).filter_map(move |piece| {
        let word = piece.trim_end_matches(ends_word);
        let span = Span::new(source, start..start + word.len());
        start += piece.len();
        (!word.chars().all(is_blank)).then_some(span)
    })
}

fn item(word: &Span, game: &GameSignature) -> Option<Result<ExprKind>> {
    let text = plain(word.text());
    let (sign, digits) = text.strip_prefix('-').map_or((1, &*text), |digits| (-1, digits));
    if digits.starts_with(|c: char| c.is_ascii_digit())
        && digits.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    {
        let value = refuse_thousands(word, digits).and_then(|()| parse_integer(digits));
        return Some(
            value.map(|value| ExprKind::Int(sign * value)).map_err(|error| error.at(word)),
        );
    }
    let is_graph = matches!(game.layout, Layout::NamedVertex(_));
    let name = || (is_graph && is_name(&text)).then(|| ExprKind::Name((*text).into()));
    // `and` between vertices is the language's own, even in a graph with a vertex of that name.
    vertex(word.text(), game).filter(|_| text != "and").or_else(name).map(Ok)
}

/// A vertex needs no quotes here, whatever its name.
fn vertex(name: &str, game: &GameSignature) -> Option<ExprKind> {
    let Layout::NamedVertex(vertices) = &game.layout else { return None };
    vertices.binary_search(&Vertex::Name(name.into())).ok()?;
    Some(ExprKind::Text(vec![Piece::Plain(name.to_owned())]))
}

/// `1,000` would be the heaps 1 and 0, which nobody means.
fn refuse_thousands(word: &Span, digits: &str) -> Result<()> {
    let after_comma = word.source().text[..word.bytes().start].ends_with(is_comma);
    match after_comma && is_digit_group(digits) {
        true => Err(Error::invalid("a comma parts two numbers, and cannot group digits")
            .help("write `1000`, `1_000` or `1e3`")),
        false => Ok(()),
    }
}
