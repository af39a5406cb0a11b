//! Standard output, and colour.

use std::fmt::{self, Display};
use std::io::{self, BufWriter, IsTerminal, Write};

use anstream::AutoStream;
use anstream::stream::RawStream;
use anstyle::{AnsiColor, Style};
use clap::ColorChoice;

pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::BrightRed.on_default().bold();
/// For positions that the player to move loses.
pub const LOSING: Style = AnsiColor::Yellow.on_default().bold();

/// Applies styles, or leaves text plain.
#[derive(Clone, Copy)]
pub struct Painter {
    pub coloured: bool,
}

impl Painter {
    pub const PLAIN: Self = Self { coloured: false };

    pub fn for_stream(stream: &impl RawStream, choice: ColorChoice) -> Self {
        let coloured = match choice {
            ColorChoice::Always => true,
            ColorChoice::Never => false,
            ColorChoice::Auto => AutoStream::choice(stream) != anstream::ColorChoice::Never,
        };
        Self { coloured }
    }

    /// Any width in the format applies to the text alone.
    pub fn paint(self, style: Style, text: impl Display) -> impl Display {
        Painted { style: if self.coloured { style } else { Style::new() }, text }
    }
}

struct Painted<T> {
    style: Style,
    text: T,
}

impl<T: Display> Display for Painted<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.style.render())?;
        self.text.fmt(f)?;
        write!(f, "{}", self.style.render_reset())
    }
}

/// How text should look where it is going.
#[derive(Clone, Copy)]
pub struct Look {
    pub painter: Painter,
    /// In terminal columns.
    pub width: usize,
}

impl Look {
    /// The same on every machine, for pipes and snapshots.
    pub const FIXED: Self = Self { painter: Painter::PLAIN, width: 100 };

    pub fn of_stdout(choice: ColorChoice) -> Self {
        let stdout = io::stdout();
        let terminal = stdout.is_terminal().then(terminal_size::terminal_size).flatten();
        let width = terminal.map_or(Self::FIXED.width, |(width, _)| width.0.into());
        Self { painter: Painter::for_stream(&stdout, choice), width }
    }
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
