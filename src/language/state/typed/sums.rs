//! Cuts a typed position into boards or graphs in a short form, and the rest, which is the language's.

use super::figures::{Form, TIMES};
use crate::base::error::{Error, Result};
use crate::base::text::Span;
use crate::language::syntax::parse_integer;

pub(crate) struct Summand {
    pub place: Span,
    /// `None` if it is written in the language.
    pub form: Option<Form>,
    pub copies: u64,
}

/// `None` if no short form is in it. The text is in plain characters.
pub(crate) fn summands(whole: &Span) -> Result<Option<Vec<Summand>>> {
    let words: Vec<&str> = whole.text().split_whitespace().collect();
    let mut depth = 0;
    let is_top_level_and = |word: &&str| {
        if Form::of(word) != Some(Form::Graph6) {
            depth += word.matches(['(', '[', '{']).count().cast_signed();
            depth -= word.matches([')', ']', '}']).count().cast_signed();
        }
        depth == 0 && word.eq_ignore_ascii_case("and")
    };
    let pieces: Vec<&[&str]> = words.split(is_top_level_and).collect();
    if pieces.iter().all(|words| short_words(words).is_none()) {
        return Ok(None);
    }
    let mut all = Vec::new();
    for words in pieces {
        let Some((count, short)) = short_words(words) else {
            let missing = || Error::invalid("`and` needs a component on each side").at(whole);
            let place = spanning(whole, words).ok_or_else(missing)?;
            all.push(Summand { place, form: None, copies: 1 });
            continue;
        };
        refuse_lone_edges(whole, short)?;
        let count = count.map(|count| parse_integer(count).map_err(|e| e.at(&whole.of(count))));
        let mut copies = count.transpose()?.map(i64::unsigned_abs);
        for words in short.chunk_by(|before, after| is_one_figure(whole, before, after)) {
            let written = spanning(whole, words).expect("a chunk has a word");
            let place = whole.of(written.text().trim_end_matches(','));
            let form = Form::of(place.text());
            all.push(Summand { place, form, copies: copies.take().unwrap_or(1) });
        }
    }
    Ok(Some(all))
}

/// If the words are short forms: the count of any `copies of`, and the words after that.
fn short_words<'a>(words: &'a [&'a str]) -> Option<(Option<&'a str>, &'a [&'a str])> {
    let is_copies = |word: &str| word.eq_ignore_ascii_case("copies");
    let (count, rest) = match words {
        [count, copies, of, rest @ ..] if is_copies(copies) && of.eq_ignore_ascii_case("of") => {
            (Some(*count), rest)
        }
        _ => (None, words),
    };
    let is_plain_count = count.is_none_or(|count| count.starts_with(|c: char| c.is_ascii_digit()));
    let is_short = Form::of(rest.first()?).is_some() && !rest.iter().any(|word| is_copies(word));
    (is_plain_count && is_short).then_some((count, rest))
}

fn spanning(whole: &Span, words: &[&str]) -> Option<Span> {
    Some(whole.of(words.first()?).to(&whole.of(words.last()?)))
}

/// Whether two words belong together, as in `0-1, 1-2`, `5 x 7` and the lines of a picture.
fn is_one_figure(whole: &Span, before: &str, after: &str) -> bool {
    let form = Form::of(before);
    let gap = whole.of(before).bytes().end..whole.of(after).bytes().start;
    let is_next_line = whole.source().text[gap].contains('\n') && form == Form::of(after);
    match form {
        _ if before.ends_with(':') => true,
        Some(Form::Graph6) => false,
        Some(Form::Size) => before.ends_with(TIMES),
        Some(Form::Picture) => is_next_line || before.ends_with('/') || after.starts_with('/'),
        Some(Form::Edges) | None => {
            let joins = |c: char| matches!(c, ',' | '-' | '>' | '/') || TIMES.contains(&c);
            is_next_line || before.ends_with(joins) || after.starts_with(joins)
        }
    }
}

/// `0-1 1-2` would be a sum of two edges, and is likelier to be meant as a path.
fn refuse_lone_edges(whole: &Span, words: &[&str]) -> Result<()> {
    let is_edge = |word: &&str| {
        let rest = word.trim_matches(|c: char| c.is_ascii_digit());
        matches!(rest, "-" | ">" | "--" | "->") && !word.starts_with(rest) && !word.ends_with(rest)
    };
    let is_doubtful = |pair: &&[&str]| {
        pair.iter().all(is_edge) && pair[0] != pair[1] && !is_one_figure(whole, pair[0], pair[1])
    };
    match words.windows(2).find(is_doubtful).and_then(|pair| spanning(whole, pair)) {
        Some(place) => Err(Error::invalid("these edges could be one graph, or a sum of graphs")
            .at(&place)
            .help("join the edges of one graph with commas, and graphs with `and`")),
        None => Ok(()),
    }
}
