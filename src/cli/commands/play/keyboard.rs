//! Reads the person's lines: with editing at a terminal, and plainly from a pipe.

use std::io::{self, BufRead, IsTerminal, Read, Write};

use grundy::Solver;
use rustyline::error::ReadlineError;
use rustyline::{Config, DefaultEditor};

use crate::failure::{Failure, Result};
use crate::output::Out;
use crate::watch;

const PROMPT: &str = "> ";
const LONGEST_LINE: usize = 1 << 20;

pub enum Typed {
    Line(String),
    End,
    /// Ctrl-C.
    Interrupt,
}

pub struct Keyboard {
    has_person: bool,
    editor: Option<DefaultEditor>,
}

impl Keyboard {
    pub fn new() -> Self {
        let has_person = io::stdin().is_terminal();
        let editor = (has_person && io::stdout().is_terminal())
            .then(|| DefaultEditor::with_config(Config::builder().auto_add_history(true).build()));
        Self { has_person, editor: editor.and_then(Result::ok) }
    }

    pub fn has_person(&self) -> bool {
        self.has_person
    }

    /// A person's time does not count towards the timeout. A pipe's does, so that it cannot hang.
    pub fn read(&mut self, out: &mut Out, solver: &mut Solver) -> Result<Typed> {
        if self.editor.is_none() {
            write!(out, "{PROMPT}")?;
        }
        out.flush()?;
        let typed = match &mut self.editor {
            Some(editor) => return watch::untimed(solver, || edited_line(editor)),
            None if self.has_person => watch::untimed(solver, plain_line)?,
            None => plain_line()?,
        };
        match &typed {
            Typed::Line(_) if self.has_person => {}
            // The output of a piped game reads like one that was typed.
            Typed::Line(line) => writeln!(out, "{}", line.replace(char::is_control, " "))?,
            Typed::End | Typed::Interrupt => writeln!(out)?,
        }
        Ok(typed)
    }
}

fn edited_line(editor: &mut DefaultEditor) -> Result<Typed> {
    match editor.readline(PROMPT) {
        Ok(line) => Ok(Typed::Line(line)),
        Err(ReadlineError::Eof) => Ok(Typed::End),
        Err(ReadlineError::Interrupted) => Ok(Typed::Interrupt),
        Err(ReadlineError::Io(cause)) if cause.kind() == io::ErrorKind::InvalidData => {
            Ok(Typed::Line(char::REPLACEMENT_CHARACTER.into()))
        }
        Err(cause) => Err(unreadable(cause)),
    }
}

fn plain_line() -> Result<Typed> {
    let mut bytes = Vec::new();
    let mut input = io::stdin().lock().take(LONGEST_LINE as u64 + 1);
    match input.read_until(b'\n', &mut bytes).map_err(unreadable)? {
        0 => Ok(Typed::End),
        1..=LONGEST_LINE => {
            let line = String::from_utf8_lossy(&bytes);
            Ok(Typed::Line(line.trim_start_matches('\u{feff}').trim_end().to_owned()))
        }
        _ => Err(unreadable("a line is longer than 1 MiB")),
    }
}

fn unreadable(cause: impl std::fmt::Display) -> Failure {
    Failure::invalid(format!("cannot read the input: {cause}"))
}
