//! Fits text to columns, where a Chinese character takes two.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Longer lines of prose are hard to read, however wide the terminal.
const WIDEST_PROSE: usize = 80;
const NO_BREAK: &str = "\u{a0}";

pub fn left(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

pub fn right(text: &str, width: usize) -> String {
    format!("{}{text}", " ".repeat(width.saturating_sub(text.width())))
}

/// As much of the text as fits.
pub fn shortened(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.to_owned();
    }
    let mut used = "...".len();
    let fits = |c: &char| {
        used += c.width().unwrap_or(0);
        used <= width
    };
    text.chars().take_while(fits).collect::<String>() + "..."
}

/// With its spaces made ones at which [`wrapped`] does not break a line.
pub fn unbroken(text: &str) -> String {
    text.replace(' ', NO_BREAK)
}

/// Broken at spaces into lines that each start with `indent` and end with a line break.
pub fn wrapped(text: &str, indent: &str, width: usize) -> String {
    let room = width.min(WIDEST_PROSE).saturating_sub(indent.len());
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.width() + 1 + word.width() <= room => line.extend([" ", word]),
            _ => lines.push(word.to_owned()),
        }
    }
    lines.iter().flat_map(|line| [indent, line, "\n"]).collect::<String>().replace(NO_BREAK, " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_stays_on_one_line() {
        assert_eq!(wrapped(&format!("play {}", unbroken("5 -> 3")), "", 9), "play\n5 -> 3\n");
    }

    #[test]
    fn a_chinese_character_takes_two_columns() {
        assert_eq!([left("石", 3), right("石", 3)], ["石 ", " 石"]);
        assert_eq!(shortened("一二三四五", 8), "一二...");
        assert_eq!(wrapped("一二 三 四五六", "  ", 9), "  一二 三\n  四五六\n");
    }
}
