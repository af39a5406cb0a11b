//! What a rule file says about play, without what it may change and stay the same game.

use std::sync::Arc;

use super::{Rule, parse};
use crate::base::error::Result;
use crate::base::limits::Budget;
use crate::base::text::Source;

/// A line for each declaration but `start`, `expect` and the blocks, in plain characters, with no
/// comment, and with no space but between two words. Checkpoints hold this text, so it must never
/// change.
pub(crate) fn canonical_rules(source: &Arc<Source>, budget: &Budget) -> Result<String> {
    let lines = parse(source, Rule::file, budget, |_, declarations| {
        let is_aside =
            |rule| matches!(rule, Rule::start | Rule::expect | Rule::judge | Rule::generate);
        let kept = declarations.filter(|declaration| !is_aside(declaration.as_rule()));
        Ok(kept.map(|declaration| squeezed(declaration.as_str()) + "\n").collect())
    });
    Ok(lines?.0)
}

/// Each comment of the normalised text is a bare `#`.
fn squeezed(text: &str) -> String {
    let is_in_word = |c: char| !c.is_ascii_punctuation() || c == '_';
    let (mut kept, mut chars) = (String::new(), text.chars());
    let (mut is_quoted, mut follows_gap) = (false, false);
    while let Some(c) = chars.next() {
        if !is_quoted && matches!(c, ' ' | '\t' | '\n' | '#') {
            follows_gap = true;
            continue;
        }
        if std::mem::take(&mut follows_gap) && is_in_word(c) && kept.ends_with(is_in_word) {
            kept.push(' ');
        }
        kept.push(c);
        let copied = match c {
            '\\' => 1,
            '\'' if !is_quoted => 2 + usize::from(chars.as_str().starts_with('\\')),
            _ => 0,
        };
        kept.extend(chars.by_ref().take(copied));
        is_quoted ^= c == '"';
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_bears_on_play_is_kept() {
        let text =
            "# A game.\nparam S = ｛1，' ', '#'｝ # amounts\nstart 3\ntake-from-set  S\n  if n > 1
            graph g { \"a  #\" -> b }\nexpect sg(1) == 0; judge { print 1 } generate { }";
        assert_eq!(
            canonical_rules(&Source::new("f", text), &Budget::default()).unwrap(),
            "param S={1,' ','#'}\ntake-from-set S if n>1\ngraph g{\"a  #\"->b}\n"
        );
    }
}
