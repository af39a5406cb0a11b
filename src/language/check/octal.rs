//! Reads a take-and-break code such as `0.77`, `4.3`, `0.3F` or `0.1[37]`.

use crate::base::error::{Error, Result};

pub(super) struct Code {
    /// From the digit before the point on.
    head: Vec<u32>,
    /// Repeats for ever after the head, unless it is empty.
    tail: Vec<u32>,
}

/// A stretch of a code. A digit's place is the amount that it takes.
pub(super) struct Digits<'a> {
    pub first_place: i64,
    pub values: &'a [u32],
    pub repeats: bool,
}

impl Digits<'_> {
    pub fn places_with_bit(&self, bit: u32) -> Vec<i64> {
        let places = (self.first_place..).zip(self.values);
        places.filter(|&(_, digit)| digit >> bit & 1 == 1).map(|(place, _)| place).collect()
    }
}

impl Code {
    /// The bits of a digit. Bit i allows leaving i heaps.
    pub const BITS: u32 = 4;

    pub fn parse(written: &str) -> Result<Self> {
        let malformed = |problem: &str| {
            Error::invalid(format!("this code {problem}"))
                .help("codes look like `0.77`, `.007`, `4.3`, `0.3F` or `0.[3]`")
        };
        let (before, after) = written.split_once('.').ok_or_else(|| malformed("has no point"))?;
        let (head, tail) = match after.strip_suffix(']').and_then(|open| open.split_once('[')) {
            Some((_, "")) => return Err(malformed("repeats nothing")),
            Some(parts) => parts,
            None => (after, ""),
        };
        let digits = |text: &str| -> Result<Vec<u32>> {
            let digit = |c: char| {
                c.to_digit(16).ok_or_else(|| {
                    malformed(&format!("has `{c}`, which is not a digit from 0 to F"))
                })
            };
            text.chars().map(digit).collect()
        };
        let leading = match digits(before)?.as_slice() {
            [] if after.is_empty() => return Err(malformed("has no digit")),
            [] => 0,
            &[digit] => digit,
            _ => return Err(malformed("has more than one digit before its point")),
        };
        if leading & 0b11 != 0 {
            return Err(Error::invalid(format!("the digit before the point cannot be {before}"))
                .note("it takes nothing, so it can only split: leaving one heap or none would not be a move")
                .help("use 0, 4 (split into two), 8 (into three) or C (either)"));
        }
        Ok(Self { head: [vec![leading], digits(head)?].concat(), tail: digits(tail)? })
    }

    pub fn digits(&self) -> [Digits<'_>; 2] {
        [
            Digits { first_place: 0, values: &self.head, repeats: false },
            Digits { first_place: self.head.len() as i64, values: &self.tail, repeats: true },
        ]
    }
}
