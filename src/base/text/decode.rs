//! From bytes to text: a rule file, a judge's input or a param's file, read whole within the budget.

use std::borrow::Cow;
use std::io::{ErrorKind, Read};
use std::str::FromStr;

use super::{Normalised, Source, line_at};
use crate::base::error::{Error, Result};
use crate::base::limits::{Budget, Lease, MeteredVec};
use crate::base::remedy::Remedy;

/// How files without a byte-order mark are read. The default is UTF-8.
///
/// It parses from any label of the WHATWG Encoding Standard, such as `gbk` or `utf-16le`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(pub(super) &'static encoding_rs::Encoding);

impl Default for Encoding {
    fn default() -> Self {
        Self(encoding_rs::UTF_8)
    }
}

impl Encoding {
    /// A label that it parses from.
    pub fn name(self) -> &'static str {
        self.0.name()
    }
}

impl FromStr for Encoding {
    type Err = Error;

    fn from_str(label: &str) -> Result<Self> {
        encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()).map(Self).ok_or_else(
            || {
                Error::invalid(
                    "expected a name such as gbk, big5, shift_jis, windows-1252 or utf-16le",
                )
            },
        )
    }
}

/// What stands in the text for bytes that could not be decoded.
pub(crate) const UNDECODED: char = char::REPLACEMENT_CHARACTER;

/// Decoded text, with the memory for it. Bytes that could not be decoded do no harm in a comment or
/// a header, so it is for the reader of the text to refuse them.
pub(crate) struct Input<'a> {
    pub name: &'a str,
    pub text: String,
    encoding: Encoding,
    is_damaged: bool,
    _lease: Lease,
}

impl<'a> Input<'a> {
    /// Errors call the input `name`.
    pub fn read(
        name: &'a str,
        reader: &mut dyn Read,
        encoding: Encoding,
        budget: &Budget,
    ) -> Result<Self> {
        let bytes = read_all(name, reader, budget)?;
        let is_as_read = encoding == Encoding::default() && str::from_utf8(&bytes).is_ok();
        let decoding = budget.lease(if is_as_read { 0 } else { bytes.len().saturating_mul(3) })?;
        let (decoded, encoding, is_damaged) = encoding.0.decode(&bytes);
        let text = match decoded {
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
        let (encoding, _lease) = (Encoding(encoding), budget.lease(text.len())?);
        let input = Self { name, text, encoding, is_damaged, _lease };
        match input.text.find('\0') {
            Some(at) => Err(input.undecodable().note(format!(
                "line {} has a zero byte, as in UTF-16 or in a binary file",
                line_at(&input.text, at)
            ))),
            None => Ok(input),
        }
    }

    /// Where in a part of the text the first bytes are that could not be decoded.
    pub fn damage_in(&self, part: &str) -> Option<usize> {
        self.is_damaged.then(|| part.find(UNDECODED))?
    }

    /// The error for damage that matters. It has no place yet.
    pub fn undecodable(&self) -> Error {
        Error::invalid(format!("{} is not {} text", self.name, self.encoding.name()))
            .remedy(Remedy::Encoding)
    }

    /// For a rule file: refuses damage outside its comments.
    pub fn refuse_damaged_code(&self, budget: &Budget) -> Result<()> {
        if !self.is_damaged {
            return Ok(());
        }
        let _copy = budget.lease(Source::footprint(&self.text))?;
        let code = Normalised::new(&Source::new(self.name, &self.text), budget)?;
        self.damage_in(&code.text).map_or(Ok(()), |at| {
            let place = code.span(at..at + UNDECODED.len_utf8());
            Err(self.undecodable().at(&place).label("these bytes cannot be decoded"))
        })
    }
}

fn read_all(name: &str, reader: &mut dyn Read, budget: &Budget) -> Result<MeteredVec<u8>> {
    let (mut bytes, mut chunk) = (MeteredVec::default(), vec![0; 1 << 16]);
    loop {
        match reader.read(&mut chunk) {
            Ok(0) => return Ok(bytes),
            Ok(len) => bytes.extend_from_slice(&chunk[..len], budget)?,
            Err(cause) if cause.kind() == ErrorKind::Interrupted => {}
            Err(cause) => return Err(Error::invalid(format!("cannot read {name}: {cause}"))),
        }
        budget.tick(1 << 10)?;
    }
}
