//! What the GAME argument stands for.

use std::path::Path;

use grundy::{Game, Limits};

use crate::failure::{Failure, Result};

/// Tries a file, a built-in name, a take-and-break code, and rule text.
pub fn game(argument: &str, limits: &Limits) -> Result<Game> {
    let path = Path::new(argument);
    if path.exists() && !path.is_dir() {
        return Ok(Game::load_within(path, limits)?);
    }
    let typed: String = argument.trim().chars().map(half_width).collect();
    if let Some((name, text)) = built_in(&typed) {
        return Ok(Game::parse(&format!("{name}.game"), text)?);
    }
    if is_code(&typed) {
        return Ok(Game::parse_within(&typed, &format!("octal {typed}"), limits)?);
    }
    let is_one_word = !argument.contains(|c: char| c.is_whitespace() || "{}();｛（".contains(c));
    let is_name = argument.ends_with(".game")
        || is_one_word
            && !["take-", "take_", "split-"]
                .iter()
                .any(|start| typed.to_lowercase().starts_with(start));
    Game::parse_within("rules", argument, limits).map_err(|error| match is_name {
        true if path.is_dir() => {
            Failure::invalid(format!("{argument} is a folder")).help("name one .game file")
        }
        true => unknown(argument, "file or built-in game"),
        false => error.into(),
    })
}

/// What a Chinese keyboard gives for a character of a name or a code.
pub fn half_width(c: char) -> char {
    match c {
        '。' => '.',
        '！'..='～' => char::from((u32::from(c) - u32::from('！')) as u8 + b'!'),
        _ => c,
    }
}

/// Like [`game`], for a path that need not be valid Unicode.
pub fn game_at(path: &Path, limits: &Limits) -> Result<Game> {
    path.to_str().map_or_else(|| Ok(Game::load_within(path, limits)?), |name| game(name, limits))
}

/// The full name and the text of a built-in game. Its folder may be left out.
pub fn built_in(name: &str) -> Option<(&'static str, &'static str)> {
    let name = name.to_lowercase().replace('-', "_");
    Game::built_in().find(|(full, _)| *full == name || short_name(full) == name)
}

pub fn short_name(full: &str) -> &str {
    full.rsplit('/').next().unwrap_or(full)
}

pub fn is_code(argument: &str) -> bool {
    let is_digits =
        |text: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || "[]".contains(c));
    let is_leading = |text: &str| text.len() <= 1 && text.chars().all(|c| c.is_ascii_digit());
    argument.split_once('.').is_some_and(|(before, after)| {
        is_leading(before) && is_digits(after) && after != "game" && argument != "."
    })
}

/// The error for a name that is no `what`, with the nearest that is.
pub fn unknown(argument: &str, what: &str) -> Failure {
    let path = Path::new(argument);
    let folder = path.parent().unwrap_or(Path::new(""));
    let beside = std::fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
    let files = beside
        .map(|entry| folder.join(entry.file_name()).display().to_string())
        .filter(|name| name.ends_with(".game"));
    let names = Game::built_in().map(|(full, _)| short_name(full).to_owned());
    let bare = |name: &str| name.trim_end_matches(".game").to_lowercase();
    let nearest = files
        .chain(names)
        .map(|name| (strsim::osa_distance(&bare(argument), &bare(&name)), name))
        .min();
    let failure = Failure::invalid(format!("there is no {what} called `{argument}`"));
    match nearest {
        Some((distance, name)) if 3 * distance <= bare(argument).chars().count() + 1 => {
            failure.help(format!("did you mean `{name}`?"))
        }
        _ => failure.help("`grundy list` shows the built-in games"),
    }
}
