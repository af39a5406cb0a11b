//! Numbers and lines in data from outside.

use super::plain;

/// A decimal integer, which may be typed in full-width digits or with a typeset minus sign.
pub(crate) fn decimal(word: &str) -> Result<i64, std::num::ParseIntError> {
    word.parse().or_else(|_| plain(word).parse())
}

/// Whether a word after a comma is the like of `000`, which nobody means as a number of its own.
pub(crate) fn is_digit_group(word: &str) -> bool {
    matches!(word.as_bytes(), [b'0', b'0'..=b'9', b'0'..=b'9'])
}

/// The line of `text` that the byte at `offset` is on, from 1. Lines may end in any way.
pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    let before = &text[..offset];
    1 + before.matches(['\n', '\r']).count() - before.matches("\r\n").count()
}
