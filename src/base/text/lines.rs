//! The lines of a stream, each as soon as it has come.

use std::io::{ErrorKind, Read};

use super::Encoding;
use crate::base::error::{Error, Result};
use crate::base::limits::MAX_SOURCE_BYTES;

pub(crate) struct Lines<'a> {
    name: &'a str,
    reader: &'a mut dyn Read,
    /// `None` at the end of the stream.
    decoder: Option<encoding_rs::Decoder>,
    text: String,
    /// Where the next line starts in `text`.
    start: usize,
    follows_return: bool,
}

impl<'a> Lines<'a> {
    /// Errors call the stream `name`.
    pub fn new(name: &'a str, reader: &'a mut dyn Read, encoding: Encoding) -> Self {
        let decoder = Some(encoding.0.new_decoder());
        Self { name, reader, decoder, text: String::new(), start: 0, follows_return: false }
    }

    /// Without its line break, which may be of any kind.
    pub fn next(&mut self) -> Result<Option<&str>> {
        let mut searched = 0;
        loop {
            if self.start < self.text.len() && std::mem::take(&mut self.follows_return) {
                self.start += usize::from(self.text[self.start..].starts_with('\n'));
            }
            let (start, len) = (self.start, self.text.len());
            if let Some(found) = self.text[start + searched..].find(['\n', '\r']) {
                let end = start + searched + found;
                (self.start, self.follows_return) = (end + 1, self.text[end..].starts_with('\r'));
                return Ok(Some(&self.text[start..end]));
            }
            searched = len - start;
            if !self.refill()? {
                self.start = searched;
                return Ok((searched > 0).then_some(&self.text));
            }
        }
    }

    /// Drops the lines that were given and reads on, unless the stream has ended.
    fn refill(&mut self) -> Result<bool> {
        self.text.drain(..std::mem::take(&mut self.start));
        if self.text.len() > MAX_SOURCE_BYTES {
            let (name, most) = (self.name, MAX_SOURCE_BYTES >> 20);
            return Err(Error::limit(format!("a line of {name} is longer than {most} MiB")));
        }
        let (Some(decoder), mut chunk) = (&mut self.decoder, [0; 1 << 13]) else {
            return Ok(false);
        };
        let len = match self.reader.read(&mut chunk) {
            Err(cause) if cause.kind() == ErrorKind::Interrupted => return Ok(true),
            read => read.map_err(|e| Error::invalid(format!("cannot read {}: {e}", self.name)))?,
        };
        self.text.reserve(decoder.max_utf8_buffer_length(len).expect("a chunk is small"));
        _ = decoder.decode_to_string(&chunk[..len], &mut self.text, len == 0);
        self.decoder.take_if(|_| len == 0);
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_do_not_depend_on_where_reads_end() {
        let text = "\u{FEFF}5×7\r\n\r\na\rb\n\nlast";
        let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [text.as_bytes(), &utf16] {
            for cut in 0..bytes.len() {
                let (mut reader, mut all) = (bytes[..cut].chain(&bytes[cut..]), Vec::new());
                let mut lines = Lines::new("input", &mut reader, Encoding::default());
                while let Some(line) = lines.next().unwrap() {
                    all.push(line.to_owned());
                }
                assert_eq!(all, ["5×7", "", "a", "b", "", "last"], "cut at {cut}");
            }
        }
    }
}
