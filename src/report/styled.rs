//! Styled text, which a front end turns into ANSI, HTML or plain text.

use std::fmt::{self, Arguments, Display};
use std::io;

use serde::Serialize;

use crate::base::remedy::Remedy;

/// What a piece of text is, so that a front end can choose its looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Style {
    /// Most text.
    Plain,
    /// A heading, or the answer itself.
    Strong,
    /// Labels and asides.
    Faint,
    /// A proof, or a move that wins.
    Good,
    /// What is out of balance, or has failed.
    Bad,
    /// A position that the player to move loses.
    Losing,
}

/// What a report needs to know of the place where it is shown.
#[derive(Clone, Copy, Debug)]
pub struct Look {
    /// In columns of a fixed-width font.
    pub width: usize,
    /// Says how to ask for more, in terms of the front end's own controls.
    pub advice: fn(Remedy) -> String,
}

impl Default for Look {
    fn default() -> Self {
        Self { width: 100, advice: Remedy::advice }
    }
}

/// Takes a report's text piece by piece, so that a long one is never held whole.
pub trait Page {
    /// Adds a piece. It may hold users' words, so a page of HTML must escape it.
    fn put(&mut self, style: Style, text: Arguments) -> io::Result<()>;
}

impl dyn Page + '_ {
    pub(super) fn write_fmt(&mut self, text: Arguments) -> io::Result<()> {
        self.put(Style::Plain, text)
    }

    /// A piece in `style`, and then a plain one.
    pub(super) fn lead(&mut self, style: Style, text: impl Display, rest: &str) -> io::Result<()> {
        self.put(style, format_args!("{text}"))?;
        write!(self, "{rest}")
    }
}

/// An answer that people can read.
pub trait Report {
    /// Writes it in whole lines. It fails only if the page does.
    fn write(&self, page: &mut dyn Page, look: Look) -> io::Result<()>;

    /// All of it at once.
    fn to_text(&self, look: Look) -> Text {
        let mut text = Text::default();
        _ = self.write(&mut text, look);
        text
    }
}

/// Styled text in memory. It displays as plain text, and serialises as pairs of a style and a text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Text(Vec<(Style, String)>);

impl Text {
    /// Its pieces, in order.
    pub fn pieces(&self) -> &[(Style, String)] {
        &self.0
    }

    pub(super) fn styled(style: Style, text: impl Display) -> Self {
        Self(vec![(style, text.to_string())])
    }

    pub(super) fn push(&mut self, more: impl Into<Self>) -> &mut Self {
        for (style, text) in more.into().0 {
            match self.0.last_mut() {
                Some((Style::Plain, last)) if style == Style::Plain => *last += &text,
                _ => self.0.push((style, text)),
            }
        }
        self
    }

    pub(super) fn then(mut self, more: impl Into<Self>) -> Self {
        self.push(more);
        self
    }

    /// Adds the rest of a line, without spaces at its end.
    pub(super) fn line(&mut self, rest: impl Into<Self>) {
        if let Some((Style::Plain, last)) = self.push(rest).0.last_mut() {
            last.truncate(last.trim_end_matches(' ').len());
        }
        self.push("\n");
    }
}

impl<T: AsRef<str>> From<T> for Text {
    fn from(text: T) -> Self {
        Self::styled(Style::Plain, text.as_ref())
    }
}

impl Page for Text {
    fn put(&mut self, style: Style, text: Arguments) -> io::Result<()> {
        self.push(Self::styled(style, text));
        Ok(())
    }
}

impl Report for Text {
    fn write(&self, page: &mut dyn Page, _: Look) -> io::Result<()> {
        self.0.iter().try_for_each(|(style, text)| page.put(*style, format_args!("{text}")))
    }
}

impl Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(_, text)| f.write_str(text))
    }
}
