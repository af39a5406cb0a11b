//! Values in binary, one under another, with their xor.

use unicode_width::UnicodeWidthStr;

use super::Page;
use crate::output::{BAD, GOOD};
use crate::text;

#[derive(Clone)]
pub struct Row {
    pub name: String,
    pub value: u64,
    /// Whether the move is made in it, or left it.
    pub is_moved: bool,
}

pub fn xor(rows: &[Row]) -> u64 {
    rows.iter().fold(0, |total, row| total ^ row.value)
}

/// The measurements that the tables before and after a move share.
pub struct Columns {
    bits: u32,
    name_width: usize,
    value_width: usize,
}

impl Columns {
    pub fn fitting(tables: &[&[Row]]) -> Self {
        let rows = || tables.iter().copied().flatten();
        let all_bits = rows().fold(1, |bits, row| bits | row.value);
        Self {
            bits: all_bits.ilog2() + 1,
            name_width: rows().map(|row| row.name.width()).fold("part".len(), usize::max),
            value_width: all_bits.to_string().len().max("value".len()),
        }
    }

    pub fn write(&self, page: &mut Page, rows: &[Row]) {
        let (painter, total, bits) = (page.look.painter, xor(rows), self.bits as usize);
        let margin = 2 + self.name_width + 2 + self.value_width + 3;
        let gap = if bits <= 16 && margin + 2 * bits + 8 <= page.look.width { " " } else { "" };
        let digits = |value: u64, [zero, one]: [&str; 2]| {
            let digit = |bit: u32| match (value >> bit & 1, total >> bit & 1) {
                (1, 1) => painter.paint(BAD, one).to_string(),
                (1, _) => one.to_owned(),
                _ => zero.to_owned(),
            };
            (0..self.bits).rev().map(digit).collect::<Vec<_>>().join(gap)
        };
        // Sixty bits leave room for a name and no more. They go first, where no wrapping breaks them.
        let is_tight = margin + bits + 8 > page.look.width;
        let line = |name: &str, value: &str, digits: &str| match is_tight {
            true => format!("{digits} {name}"),
            false => {
                let (name, value) =
                    (text::right(name, self.name_width), text::right(value, self.value_width));
                format!("  {name}  {value}   {digits}")
            }
        };
        page.gap();
        if !is_tight {
            page.line(&page.faint(&line("part", "value", "bits")));
        }
        for row in rows {
            let mark = if row.is_moved && !is_tight {
                format!("   {}", painter.paint(GOOD, "<-"))
            } else {
                String::new()
            };
            page.line(
                &(line(&row.name, &row.value.to_string(), &digits(row.value, ["0", "1"])) + &mark),
            );
        }
        page.line(&line("", "", &page.faint(&"-".repeat(bits + gap.len() * (bits - 1)))));
        page.line(&line("xor", &total.to_string(), &digits(total, ["0", "1"])));
        if total != 0 {
            page.line(&line("", "", &digits(total, [" ", "^"])));
        }
    }
}
