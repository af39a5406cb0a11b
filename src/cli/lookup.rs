//! What the GAME argument stands for.

use std::path::Path;

use grundy::Game;

use crate::failure::{Failure, Result};
use crate::session::Session;

/// Tries a file, a built-in name, a take-and-break code, and rule text.
pub fn game(path: impl AsRef<Path>, session: &Session) -> Result<Game> {
    let (path, limits) = (path.as_ref(), &session.limits);
    let Some(argument) = path.to_str().filter(|_| !path.exists() || path.is_dir()) else {
        return Ok(Game::load_encoded(path, session.shared.encoding, limits)?);
    };
    Game::from_argument(argument, limits).map_err(|error| match Game::looks_like_a_name(argument) {
        true if path.is_dir() => {
            Failure::invalid(format!("{argument} is a folder")).help("name one .game file")
        }
        true => unknown(argument, "file or built-in game"),
        false => error.into(),
    })
}

/// The error for a name that is no `what`, with the nearest that is.
pub fn unknown(argument: &str, what: &str) -> Failure {
    let folder = Path::new(argument).parent().unwrap_or(Path::new(""));
    let beside = std::fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
    let files: Vec<String> = beside
        .map(|entry| folder.join(entry.file_name()).display().to_string())
        .filter(|name| name.ends_with(".game"))
        .collect();
    let failure = Failure::invalid(format!("there is no {what} called `{argument}`"));
    match Game::nearest_name(argument, &files) {
        Some(name) => failure.help(format!("did you mean `{name}`?")),
        None => failure.help("`grundy list` shows the built-in games"),
    }
}
