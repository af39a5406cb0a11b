//! A checked rule file.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use include_dir::{Dir, include_dir};

use crate::base::arrange::Arrange;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Error, Result};
use crate::base::limits::{Budget, Limits, MAX_SOURCE_BYTES};
use crate::base::text::{Encoding, Input, Source};
use crate::language::program::{Program, Symbols};
use crate::language::{check, syntax};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/games");

/// A rule file that has been parsed and checked. Clones are cheap.
#[derive(Clone)]
pub struct Game {
    pub(crate) program: Arc<Program>,
}

impl Game {
    /// Checks rule text. Errors call it `file_name`, and loose rules are named after that, without
    /// its folder and any `.game`.
    ///
    /// # Errors
    /// If the text has mistakes, or passes the limits on size and nesting.
    pub fn parse(file_name: &str, text: &str) -> Result<Self> {
        Self::parse_within(file_name, text, &Limits::default())
    }

    /// Like [`Game::parse`], within `limits`. The game keeps its share of their memory.
    ///
    /// # Errors
    /// As for [`Game::parse`], or if a limit is reached.
    pub fn parse_within(file_name: &str, text: &str, limits: &Limits) -> Result<Self> {
        let budget = Budget::new(limits.clone());
        let name =
            Path::new(file_name).file_name().and_then(|name| name.to_str()).unwrap_or(file_name);
        let name = match name.rsplit_once('.') {
            Some((stem, ending)) if ending.eq_ignore_ascii_case("game") => stem,
            _ => name,
        };
        let read = || {
            let text_memory = budget.lease(Source::footprint(text))?;
            let source = Source::new(file_name, text);
            let (declarations, _tree_memory) =
                syntax::parse_file(&source, &budget).map_err(syntax::with_comment_hints)?;
            let mut program = check::check_file(&source, name, &declarations, &budget)
                .map_err(syntax::with_comment_hints)?;
            program.memory.push(text_memory);
            Ok(Self { program: Arc::new(program) })
        };
        read().map_err(|error: Error| match error.diagnostics()[0].place {
            None if !error.is_invalid() => error.note(format!("while reading {file_name}")),
            _ => error,
        })
    }

    /// Reads and checks a file, in UTF-8 or as its byte-order mark says.
    ///
    /// # Errors
    /// If the file cannot be read, or as for [`Game::parse`].
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_within(path, &Limits::default())
    }

    /// Like [`Game::load`], within `limits`.
    ///
    /// # Errors
    /// As for [`Game::load`], or if a limit is reached.
    pub fn load_within(path: impl AsRef<Path>, limits: &Limits) -> Result<Self> {
        Self::load_encoded(path, Encoding::default(), limits)
    }

    /// Like [`Game::load_within`], for a file in `encoding`.
    ///
    /// # Errors
    /// As for [`Game::load_within`].
    pub fn load_encoded(
        path: impl AsRef<Path>,
        encoding: Encoding,
        limits: &Limits,
    ) -> Result<Self> {
        let name = path.as_ref().display().to_string();
        let file = File::open(&path)
            .map_err(|cause| Error::invalid(format!("cannot read {name}: {cause}")))?;
        let mut head = file.take(MAX_SOURCE_BYTES as u64 + 1);
        let budget = Budget::new(limits.clone());
        let input = Input::read(&name, &mut head, encoding, &budget);
        if head.limit() == 0 {
            return Err(syntax::too_large(&name));
        }
        let input = input?;
        input.refuse_damaged_code(&budget)?;
        Self::parse_within(&name, &input.text, limits)
    }

    /// The name and the rule text of each built-in game, by name. Programs for online judges are
    /// named `judges/NAME`.
    pub fn built_in() -> impl Iterator<Item = (&'static str, &'static str)> {
        let files = BUILT_IN.files().chain(BUILT_IN.dirs().flat_map(Dir::files));
        let mut games: Vec<_> = files
            .filter_map(|file| {
                Some((file.path().to_str()?.strip_suffix(".game")?, file.contents_utf8()?))
            })
            .collect();
        games.arrange();
        games.into_iter()
    }

    /// The name of the main game.
    pub fn name(&self) -> &str {
        &self.program.signature(Symbols::MAIN).name
    }

    /// The rule text.
    pub fn source(&self) -> &str {
        &self.program.source.text
    }

    /// What looks like a mistake in the text alone. Playing may show more: see
    /// [`Solver::warnings`](crate::Solver::warnings).
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.program.warnings
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Game").field("name", &self.name()).finish_non_exhaustive()
    }
}
