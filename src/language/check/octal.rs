//! Reads a take-and-break code such as `0.77`, `0.3F` or `0.1[37]`, or one in CGSuite's wider
//! spelling, such as `4!.0` or `0.{2,3}`.

use std::collections::BTreeMap;

use crate::base::arrange::Arrange;
use crate::base::error::{Error, Result};

/// As in CGSuite, where a digit is the bits of a word.
const MOST_HEAPS: u32 = 63;

/// The most things to leave that one letter of a code can allow.
pub(super) const BITS_PER_LETTER: usize = 4;

pub(super) struct Code {
    /// The digits that are written once, and those after them that repeat for ever.
    pub stretches: [Stretch; 2],
}

/// A digit's place is the amount that it takes. Left of the one before the point, that is negative.
pub(super) struct Stretch {
    pub first_place: i64,
    pub len: usize,
    pub repeats: bool,
    /// The places, ascending, of the digits that allow each thing to be left.
    pub places: BTreeMap<Remainder, Vec<i64>>,
}

/// What a move may leave.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Remainder {
    pub heaps: u32,
    /// Only with two heaps or more.
    pub or_more: bool,
    pub sizes: Sizes,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sizes {
    Any,
    /// `!`
    Unequal,
    /// `?`
    NotAllEqual,
    /// `=`
    Equal,
}

impl Remainder {
    fn new(heaps: u32, or_more: bool, sizes: Sizes) -> Self {
        let sizes = match sizes {
            _ if heaps < 2 => Sizes::Any,
            Sizes::NotAllEqual if heaps == 2 && !or_more => Sizes::Unequal,
            _ => sizes,
        };
        Self { heaps, or_more, sizes }
    }
}

impl Code {
    pub fn parse(written: &str) -> Result<Self> {
        let (before, after) = written.split_once('.').ok_or_else(|| malformed("has no point"))?;
        let (head, tail) = match after.strip_suffix(']').and_then(|open| open.split_once('[')) {
            Some((_, "")) => return Err(malformed("repeats nothing")),
            Some(parts) => parts,
            None => (after, ""),
        };
        if before.is_empty() && after.is_empty() {
            return Err(malformed("has no digit"));
        }
        let mut once = Stretch { first_place: 0, len: 0, repeats: false, places: BTreeMap::new() };
        let mut leading = 0;
        for_each_digit(before, |_| leading += 1)?;
        once.first_place = 1 - leading;
        once.read(before)?;
        once.check_leading(before)?;
        once.read(head)?;
        let first_place = once.first_place + once.len as i64;
        let mut again = Stretch { first_place, len: 0, repeats: true, places: BTreeMap::new() };
        again.read(tail)?;
        Ok(Self { stretches: [once, again] })
    }
}

impl Stretch {
    fn read(&mut self, digits: &str) -> Result<()> {
        for_each_digit(digits, |digit| {
            let place = self.first_place + self.len as i64;
            self.len += 1;
            for &remainder in digit {
                let places = self.places.entry(remainder).or_default();
                places.extend((places.last() != Some(&place)).then_some(place));
            }
        })
    }

    /// A move that adds `k` counters must leave `k + 2` heaps, so that each is smaller than before.
    fn check_leading(&self, written: &str) -> Result<()> {
        let mut allowed = self.places.iter();
        if allowed.all(|(left, places)| i64::from(left.heaps) >= 2 - places[0]) {
            return Ok(());
        }
        Err(match self.len {
            1 => Error::invalid(format!("the digit before the point cannot be {written}"))
                .note("it takes nothing, so it can only split: leaving one heap or none would not be a move")
                .help("use 0, 4 (split into two), 8 (into three) or C (either)"),
            _ => Error::invalid(format!("the digits before the point cannot be {written}"))
                .note("from right to left they add 0, 1, 2, ... counters, so they must leave at least 2, 3, 4, ... heaps"),
        })
    }
}

fn for_each_digit(mut text: &str, mut visit: impl FnMut(&[Remainder])) -> Result<()> {
    let mut digit = Vec::new();
    while let Some(first) = text.chars().next() {
        let end = match first {
            '{' => text.find('}').ok_or_else(|| malformed("has a `{` that is not closed"))? + 1,
            '&' => text.find(';').ok_or_else(|| malformed("has a `&` with no `;` after it"))? + 1,
            _ => first.len_utf8(),
        };
        let (body, rest) = text.split_at(end);
        let mark = rest.chars().next().and_then(sizes_marked);
        text = &rest[usize::from(mark.is_some())..];
        digit.clear();
        match first {
            '{' => read_counts(&body[1..end - 1], mark, &mut digit)?,
            '*' => read_counts("0+", mark, &mut digit)?,
            _ => {
                let (bits, sizes) = (bits_of(body)?, mark.unwrap_or(Sizes::Any));
                let counts = (0..=MOST_HEAPS).filter(|count| bits >> count & 1 == 1);
                digit.extend(counts.map(|count| Remainder::new(count, false, sizes)));
            }
        }
        visit(&digit);
    }
    Ok(())
}

fn sizes_marked(mark: char) -> Option<Sizes> {
    match mark {
        '!' => Some(Sizes::Unequal),
        '?' => Some(Sizes::NotAllEqual),
        '=' => Some(Sizes::Equal),
        _ => None,
    }
}

/// Of `7` or `&16;`. Bit i allows leaving i heaps.
fn bits_of(digit: &str) -> Result<u64> {
    if let Some(decimal) = digit.strip_prefix('&') {
        return (decimal.trim_end_matches(';').parse()).map_err(|_| {
            malformed(&format!("has `{digit}`, which is not a number below 2 ** 64"))
        });
    }
    u64::from_str_radix(digit, 16).map_err(|_| {
        let error = malformed(&format!("has `{digit}`, which is not a digit from 0 to F"));
        match u64::from_str_radix(digit, 32) {
            Ok(bits) => error.help(format!("for the digit {bits}, write `&{bits};`")),
            Err(_) => error,
        }
    })
}

/// What is between the braces of `{1,3!}` or `{2+}`, whose `+` goes with the greatest count.
fn read_counts(list: &str, mark: Option<Sizes>, digit: &mut Vec<Remainder>) -> Result<()> {
    let closed = list.trim().strip_suffix('+');
    let mut counts = Vec::new();
    for item in closed.unwrap_or(list).split(',').map(str::trim) {
        let own = item.chars().next_back().and_then(sizes_marked);
        if own.and(mark).is_some() {
            return Err(malformed(&format!("limits the sizes both inside and after `{{{list}}}`")));
        }
        let count = item[..item.len() - usize::from(own.is_some())].parse::<u32>().ok();
        let count = count.filter(|&count| count <= MOST_HEAPS).ok_or_else(|| {
            malformed(&format!(
                "has `{{{list}}}`, which is not a list of counts from 0 to {MOST_HEAPS}"
            ))
        })?;
        counts.push((count, own.or(mark).unwrap_or(Sizes::Any)));
    }
    if closed.is_some() {
        counts.arrange();
        let (greatest, sizes) = counts.pop().expect("a list has at least one item");
        counts.extend((greatest..2).map(|count| (count, sizes)));
        digit.push(Remainder::new(greatest.max(2), true, sizes));
    }
    digit.extend(counts.into_iter().map(|(count, sizes)| Remainder::new(count, false, sizes)));
    Ok(())
}

fn malformed(problem: &str) -> Error {
    Error::invalid(format!("this code {problem}"))
        .help("codes look like `0.77`, `.007`, `4.3`, `0.3F`, `0.[3]`, `4!.0` or `0.{2,3}`")
}
