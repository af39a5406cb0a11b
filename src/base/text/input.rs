//! Data from outside: a judge's input or a param's file, read whole within the budget.

use std::borrow::Cow;
use std::io::{ErrorKind, Read};

use super::{decode, plain};
use crate::base::error::{Error, Result};
use crate::base::limits::{Budget, Lease, MeteredVec};

/// Decoded text, with the memory for it.
pub(crate) struct Input {
    pub text: String,
    _lease: Lease,
}

impl Input {
    /// Errors call the input `name`.
    pub fn read(name: &str, mut reader: impl Read, budget: &Budget) -> Result<Self> {
        let (mut bytes, mut chunk) = (MeteredVec::default(), vec![0; 1 << 16]);
        loop {
            match reader.read(&mut chunk) {
                Ok(0) => break,
                Ok(len) => bytes.extend_from_slice(&chunk[..len], budget)?,
                Err(cause) if cause.kind() == ErrorKind::Interrupted => {}
                Err(cause) => return Err(Error::invalid(format!("cannot read {name}: {cause}"))),
            }
            budget.tick(1 << 10)?;
        }
        let decoding = budget.lease(if is_as_read(&bytes) { 0 } else { 3 * bytes.len() })?;
        let text = match decode(name, &bytes)? {
            Cow::Borrowed(text) => {
                let mark = bytes.len() - text.len();
                let mut text =
                    String::from_utf8(bytes.into_vec()).expect("it was borrowed as text");
                text.drain(..mark);
                text
            }
            Cow::Owned(converted) => {
                drop(bytes);
                converted
            }
        };
        drop(decoding);
        Ok(Self { _lease: budget.lease(text.len())?, text })
    }
}

/// Whether the bytes are UTF-8 already, so that decoding copies nothing.
fn is_as_read(bytes: &[u8]) -> bool {
    str::from_utf8(bytes).is_ok_and(|text| !text.contains('\0'))
}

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
