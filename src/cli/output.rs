//! Standard output, and colour.

use std::fmt::{Arguments, Display};
use std::io::{self, BufWriter, IsTerminal, Write};

use anstream::AutoStream;
use anstream::stream::RawStream;
use anstyle::AnsiColor;
use clap::ColorChoice;
use grundy::report::{Look, Page, Report, Style, Text};
use serde::Serialize;

use crate::args::FormatArgs;
use crate::failure::{self, Result};
use crate::session::Session;

/// Applies styles, or leaves text plain.
#[derive(Clone, Copy)]
pub struct Painter {
    pub coloured: bool,
}

impl Painter {
    pub fn for_stream(stream: &impl RawStream, choice: ColorChoice) -> Self {
        let coloured = match choice {
            ColorChoice::Always => true,
            ColorChoice::Never => false,
            ColorChoice::Auto => AutoStream::choice(stream) != anstream::ColorChoice::Never,
        };
        Self { coloured }
    }

    pub fn paint(self, style: Style, text: impl Display) -> String {
        let ansi = match style {
            _ if !self.coloured => anstyle::Style::new(),
            Style::Plain => anstyle::Style::new(),
            Style::Strong => anstyle::Style::new().bold(),
            Style::Faint => anstyle::Style::new().dimmed(),
            Style::Good => AnsiColor::Green.on_default().bold(),
            Style::Bad => AnsiColor::BrightRed.on_default().bold(),
            Style::Losing => AnsiColor::Yellow.on_default().bold(),
        };
        format!("{ansi}{text}{ansi:#}")
    }

    pub fn paint_all(self, text: &Text) -> String {
        text.pieces().iter().map(|(style, piece)| self.paint(*style, piece)).collect()
    }
}

impl Page for Session {
    fn put(&mut self, style: Style, text: Arguments) -> io::Result<()> {
        match self.painter.coloured && style != Style::Plain {
            true => self.out.write_all(self.painter.paint(style, text).as_bytes()),
            false => self.out.write_fmt(text),
        }
    }
}

impl Session {
    pub fn print(&mut self, report: &dyn Report) -> Result {
        self.bar.clear();
        let look = self.look;
        Ok(report.write(self, look)?)
    }

    pub fn print_json(&mut self, report: &impl Serialize) -> Result {
        self.bar.clear();
        serde_json::to_writer(&mut self.out, report)?;
        Ok(writeln!(self.out)?)
    }

    /// Prints it in the form that the flags ask for.
    pub fn show(&mut self, report: &(impl Report + Serialize), format: &FormatArgs) -> Result {
        if format.is_json(&self.shared) { self.print_json(report) } else { self.print(report) }
    }
}

/// In a pipe it is the same on every machine.
pub fn look() -> Look {
    let terminal = io::stdout().is_terminal().then(terminal_size::terminal_size).flatten();
    let width = terminal.map_or(Look::default().width, |(width, _)| width.0.into());
    Look { width, advice: failure::advice }
}

pub type Out = BufWriter<Box<dyn Write>>;

pub fn stdout(painter: Painter) -> Out {
    // The adapter is for consoles that need escapes translated. Plain text goes straight through.
    let stream: Box<dyn Write> = match painter.coloured {
        true => Box::new(AutoStream::always(io::stdout())),
        false => Box::new(io::stdout()),
    };
    BufWriter::with_capacity(1 << 16, stream)
}

/// Writes a line to standard error. If that fails, there is nowhere left to say so.
pub fn to_stderr(text: impl Display) {
    _ = writeln!(AutoStream::always(io::stderr()), "{text}");
}
