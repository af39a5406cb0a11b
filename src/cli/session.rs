//! What every command works with: the limits, the output, and the game that it was given.

use std::io;
use std::path::Path;
use std::process::ExitCode;

use grundy::report::{Look, Style};
use grundy::{Diagnostic, Game, Limits, Position, Solver};

use crate::args::{Engine, GameArgs, PositionArgs, Setup, Shared};
use crate::failure::{Exit, Failure, Result};
use crate::output::{self, Out, Painter, to_stderr};
use crate::watch::{self, Bar};
use crate::{files, lookup};

pub struct Session {
    pub shared: Shared,
    pub limits: Limits,
    pub look: Look,
    pub painter: Painter,
    pub out: Out,
    pub bar: Bar,
    errors: Painter,
}

impl Session {
    pub fn new(shared: Shared) -> Self {
        let (painter, bar) = (Painter::for_stream(&io::stdout(), shared.color), Bar::default());
        let errors = Painter::for_stream(&io::stderr(), shared.color);
        Self {
            limits: watch::start(&shared, &bar),
            out: output::stdout(painter),
            shared,
            look: output::look(),
            painter,
            bar,
            errors,
        }
    }

    /// Loads the game, and shows its warnings.
    pub fn open(&self, args: &GameArgs) -> Result<(Game, Solver)> {
        let game = lookup::game(&args.source, self)?;
        let solver = self.solver(&game, &args.setup)?;
        Ok((game, solver))
    }

    pub fn solver(&self, game: &Game, setup: &Setup) -> Result<Solver> {
        self.warn(game.warnings());
        self.quiet_solver(game, setup)
    }

    /// A solver for a game whose warnings have been shown.
    pub fn quiet_solver(&self, game: &Game, setup: &Setup) -> Result<Solver> {
        let mut solver = Solver::new(game, self.limits.clone());
        solver.use_encoding(self.shared.encoding);
        if let Some(name) = &setup.game {
            solver.select_game(name)?;
        }
        setup.choose_play(&mut solver);
        for param in &setup.params {
            let (name, value) = param.split_once(['=', '＝']).ok_or_else(|| {
                Failure::invalid(format!("`-p {param}` has no `=`"))
                    .help("write `-p NAME=EXPR`, in quotes if it has braces or spaces")
            })?;
            match value.trim().strip_prefix('@') {
                Some(file) => {
                    solver.read_param(name.trim(), file, files::open(Path::new(file))?)?
                }
                None => solver.set_param(name.trim(), value)?,
            }
        }
        Ok(solver)
    }

    /// For a command that has no JSON form.
    pub fn refuse_json(&self, command: &str, advice: &str) -> Result {
        match self.shared.json {
            true => Err(Failure::invalid(format!("`{command}` has no JSON form")).help(advice)),
            false => Ok(()),
        }
    }

    /// To be called once the answers are computed, and before they are printed.
    pub fn conclude(&self, solver: &mut Solver) {
        let warnings = if self.shared.quiet { Vec::new() } else { solver.warnings() };
        self.bar.clear();
        self.warn(&warnings);
        // Said even under `--quiet`: it is part of the answer.
        for conjecture in solver.conjectures() {
            self.remark("conjectured, not proved", &conjecture);
        }
        if self.shared.verbose {
            solver.methods().iter().for_each(|method| self.remark("engine", method));
        }
    }

    pub fn warn(&self, warnings: &[Diagnostic]) {
        warnings.iter().filter(|_| !self.shared.quiet).for_each(|warning| self.diagnose(warning));
    }

    /// A line on standard error, such as `note: ...`.
    pub fn remark(&self, label: &str, text: &str) {
        self.bar.clear();
        to_stderr(format_args!("{}: {text}", self.errors.paint(Style::Strong, label)));
    }

    fn diagnose(&self, diagnostic: &Diagnostic) {
        to_stderr(format_args!("{}\n", rendered(diagnostic, self.errors)));
    }

    pub fn report(&self, failure: &Failure) {
        self.bar.clear();
        let error = |message: &str| {
            to_stderr(format_args!(
                "{}: {}",
                self.errors.paint(Style::Bad, "error"),
                self.errors.paint(Style::Strong, message)
            ))
        };
        match failure {
            Failure::Library(error) => {
                error.diagnostics().iter().for_each(|diagnostic| self.diagnose(diagnostic))
            }
            Failure::Refusal { message, help, .. } => {
                error(message);
                help.iter().for_each(|advice| {
                    to_stderr(format_args!(
                        "  = {}: {advice}",
                        self.errors.paint(Style::Strong, "help")
                    ))
                });
            }
            Failure::Output(cause) if failure.exit() != Exit::Done => {
                error(&format!("cannot write the output: {cause}"))
            }
            Failure::Output(_) | Failure::Reported(_) => {}
        }
    }

    pub fn finish(self, result: Result) -> ExitCode {
        self.bar.clear();
        let exit = result
            .inspect_err(|failure| self.report(failure))
            .map_or_else(|failure| failure.exit(), |()| Exit::Done);
        ExitCode::from(exit as u8)
    }
}

pub fn rendered(diagnostic: &Diagnostic, painter: Painter) -> String {
    let diagnostic = diagnostic.worded(crate::failure::advice);
    if painter.coloured { diagnostic.to_ansi() } else { diagnostic.to_string() }
}

impl Setup {
    /// Applies `--misere` and `--engine`.
    pub fn choose_play(&self, solver: &mut Solver) {
        if self.misere {
            solver.use_misere_play();
        }
        if self.engine == Engine::Reference {
            solver.use_reference_engine();
        }
    }
}

/// The path in `@PATH` or `torus:@PATH`, and whether it is the second.
fn file_in(word: &str) -> Option<(&str, bool)> {
    let (before, path) = word.split_once(['@', '＠'])?;
    let is_torus = ["torus:", "torus："].iter().any(|torus| before.eq_ignore_ascii_case(torus));
    (is_torus || before.is_empty()).then_some((path, is_torus))
}

impl PositionArgs {
    /// Whether it is `-`, for a position on each line of the input, and not a vertex of that name.
    pub fn are_lines(&self, solver: &Solver) -> bool {
        self.words == ["-"] && solver.position("-").is_err()
    }

    fn read_with_files(&self, solver: &Solver) -> Result<Position> {
        let mut components = Vec::new();
        for words in self.words.chunk_by(|a, b| file_in(a).or(file_in(b)).is_none()) {
            let words = words.strip_prefix(&["and".to_owned()]).unwrap_or(words);
            let words = words.strip_suffix(&["and".to_owned()]).unwrap_or(words);
            let position = match words.first().map(|word| file_in(word)) {
                Some(Some((path, is_torus))) => {
                    solver.read_position(path, files::open(Path::new(path))?, is_torus)?
                }
                Some(None) => solver.position(&words.join(" "))?,
                None => continue,
            };
            components.extend_from_slice(position.components());
        }
        Ok(components.into_iter().collect())
    }

    /// The position given, or else the file's `start`.
    pub fn read(&self, solver: &Solver) -> Result<Position> {
        if !self.words.is_empty() {
            return match solver.position(&self.words.join(" ")) {
                Err(_) if self.are_lines(solver) => Err(Failure::invalid(
                    "only `solve` reads a position from each line of its input",
                )),
                Err(_) if self.words.iter().any(|word| file_in(word).is_some()) => {
                    self.read_with_files(solver)
                }
                position => Ok(position?),
            };
        }
        solver.start()?.ok_or_else(|| {
            Failure::invalid("no position was given, and the rules have no `start`")
                .help("put one after the game, as in `grundy solve nim 3 4 5`")
        })
    }
}
