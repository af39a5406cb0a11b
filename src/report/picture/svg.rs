//! Writes SVG. Words enter only through [`Svg::text`] and [`Svg::tooltip`], which escape them.

use std::fmt::{self, Write};

use unicode_width::UnicodeWidthChar;

use super::palette::{INK, SOFT_INK};

/// A whole SVG document.
pub struct Picture {
    /// Its markup.
    pub svg: String,
}

#[derive(Clone, Copy)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

pub const fn at(x: f64, y: f64) -> Point {
    Point { x, y }
}

/// As in a path.
impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.1} {:.1}", self.x, self.y)
    }
}

#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
    /// In the middle, and reading upwards.
    Upright,
}

#[derive(Clone, Copy)]
pub struct Font {
    pub size: f64,
    pub bold: bool,
    pub colour: &'static str,
}

impl Font {
    pub const TITLE: Self = Self { size: 18.0, bold: true, colour: INK };
    pub const LABEL: Self = Self { size: 13.0, bold: false, colour: INK };
    pub const SMALL: Self = Self { size: 12.0, bold: false, colour: SOFT_INK };

    /// An estimate on the generous side, since the reader's machine picks the typeface.
    pub fn width(self, text: &str) -> f64 {
        let ems = |c: char| match c {
            ' ' | ',' | '.' | ':' | ';' | 'i' | 'j' | 'l' => 0.33,
            '(' | ')' | '[' | ']' | '-' | 'f' | 'r' | 't' => 0.41,
            'm' | 'w' | 'M' | 'W' | '%' | '@' | '…' => 1.0,
            'A'..='Z' | '<' | '=' | '>' | '+' | '&' | '#' => 0.8,
            _ if c.width() == Some(2) => 1.0,
            _ => 0.64,
        };
        text.chars().map(ems).sum::<f64>() * self.size * if self.bold { 1.13 } else { 1.0 }
    }

    /// As much of the text as fits.
    pub fn fit(self, text: &str, room: f64) -> String {
        if self.width(text) <= room {
            return text.to_owned();
        }
        let mut left = room - self.width("…");
        let fits = |c: &char| {
            left -= self.width(c.encode_utf8(&mut [0; 4]));
            left >= 0.0
        };
        text.chars().take_while(fits).chain(['…']).collect()
    }
}

#[derive(Default)]
pub struct Svg {
    body: String,
}

impl Svg {
    /// Adds a line of markup.
    pub fn add(&mut self, markup: fmt::Arguments) {
        _ = writeln!(self.body, "{markup}");
    }

    /// The point is half-way up the letters.
    pub fn text(&mut self, point: Point, anchor: Anchor, font: Font, text: &str) {
        let Font { size, colour, .. } = font;
        let (x, y) = (point.x, point.y + 0.35 * size);
        let placing = match anchor {
            Anchor::Start => String::new(),
            Anchor::Middle => r#" text-anchor="middle""#.to_owned(),
            Anchor::End => r#" text-anchor="end""#.to_owned(),
            Anchor::Upright => format!(r#" text-anchor="middle" transform="rotate(-90 {point})""#),
        };
        let weight = if font.bold { r#" font-weight="bold""# } else { "" };
        let (style, text) =
            (format!(r#"font-size="{size}" fill="{colour}"{weight}"#), escape(text));
        self.add(format_args!(r#"<text x="{x:.1}" y="{y:.1}" {style}{placing}>{text}</text>"#));
    }

    /// Names the group that it is in.
    pub fn tooltip(&mut self, text: &str) {
        self.add(format_args!("<title>{}</title>", escape(text)));
    }

    /// `style` is the element's other attributes, here and below.
    pub fn rectangle(&mut self, corner: Point, width: f64, height: f64, style: &str) {
        let Point { x, y } = corner;
        self.add(format_args!(
            r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" {style}/>"#
        ));
    }

    pub fn circle(&mut self, Point { x, y }: Point, radius: f64, style: &str) {
        self.add(format_args!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" {style}/>"#));
    }

    pub fn path(&mut self, steps: &str, style: &str) {
        if !steps.is_empty() {
            self.add(format_args!(r#"<path d="{steps}" {style}/>"#));
        }
    }

    /// Adds another drawing, moved by `offset`.
    pub fn include(&mut self, other: Self, offset: Point) {
        self.add(format_args!("<g transform=\"translate({offset})\">\n{}</g>", other.body));
    }

    pub fn finish(self, width: f64, height: f64, title: &str) -> Picture {
        let (width, height, title, body) = (width.ceil(), height.ceil(), escape(title), self.body);
        let svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="DejaVu Sans, Helvetica, Arial, sans-serif">
<title>{title}</title>
<rect width="{width}" height="{height}" fill="white"/>
{body}</svg>
"#
        );
        Picture { svg }
    }
}

pub fn fill(colour: &str) -> String {
    format!(r#"fill="{colour}""#)
}

pub fn stroke(colour: &str, width: f64) -> String {
    format!(r#"fill="none" stroke="{colour}" stroke-width="{width:.1}""#)
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            // XML has no way to hold most of these.
            _ if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') => {
                escaped.extend(c.escape_default())
            }
            _ => escaped.push(c),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        assert_eq!(escape("<b>&\u{1}石"), "&lt;b&gt;&amp;\\u{1}石");
    }

    #[test]
    fn a_long_text_is_cut_to_fit() {
        let cut = Font::LABEL.fit(&"石子".repeat(50), 100.0);
        assert!(cut.ends_with("石子…") && Font::LABEL.width(&cut) <= 100.0, "{cut}");
    }
}
