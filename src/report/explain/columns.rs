//! Values in binary, one under another, with their xor.

use unicode_width::UnicodeWidthStr;

use super::{Sheet, faint};
use crate::report::layout;
use crate::report::styled::{Style, Text};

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

    pub fn write(&self, sheet: &mut Sheet, rows: &[Row]) {
        let (total, bits) = (xor(rows), self.bits as usize);
        let margin = 2 + self.name_width + 2 + self.value_width + 3;
        let gap = if bits <= 16 && margin + 2 * bits + 8 <= sheet.look.width { " " } else { "" };
        let digits = |value: u64, [zero, one]: [&str; 2]| {
            let digit = |bit: u32| match (value >> bit & 1, total >> bit & 1) {
                (1, 1) => Text::styled(Style::Bad, one),
                (1, _) => one.into(),
                _ => zero.into(),
            };
            (0..self.bits)
                .rev()
                .map(digit)
                .reduce(|all, next| all.then(gap).then(next))
                .unwrap_or_default()
        };
        // Sixty bits leave room for a name and no more. They go first, where no wrapping breaks them.
        let is_tight = margin + bits + 8 > sheet.look.width;
        let line = |name: &str, value: &str, digits: Text| match is_tight {
            true => digits.then(" ").then(name),
            false => {
                let (name, value) =
                    (layout::right(name, self.name_width), layout::right(value, self.value_width));
                Text::from(format!("  {name}  {value}   ")).then(digits)
            }
        };
        sheet.gap();
        if !is_tight {
            sheet.line(faint(line("part", "value", "bits".into())));
        }
        for row in rows {
            let mut line = line(&row.name, &row.value.to_string(), digits(row.value, ["0", "1"]));
            if row.is_moved && !is_tight {
                line.push("   ").push(Text::styled(Style::Good, "<-"));
            }
            sheet.line(line);
        }
        sheet.line(line("", "", faint("-".repeat(bits + gap.len() * (bits - 1)))));
        sheet.line(line("xor", &total.to_string(), digits(total, ["0", "1"])));
        if total != 0 {
            sheet.line(line("", "", digits(total, [" ", "^"])));
        }
    }
}
