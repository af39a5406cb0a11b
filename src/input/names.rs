//! Games that a word stands for: the built-in ones, and take-and-break codes.

use crate::base::diagnostic::nearest;
use crate::base::error::Result;
use crate::base::limits::Limits;
use crate::base::text::plain;
use crate::language::game::Game;

impl Game {
    /// The game that a person means by `text`: a built-in name, a take-and-break code, or rules.
    ///
    /// # Errors
    /// As for [`Game::parse_within`].
    pub fn from_argument(text: &str, limits: &Limits) -> Result<Self> {
        if let Some((name, rules)) = Self::find_built_in(text) {
            return Self::parse(&format!("{name}.game"), rules);
        }
        match Self::code_in(text) {
            Some(code) => Self::parse_within(&code, &format!("octal {code}"), limits),
            None => Self::parse_within("rules", text, limits),
        }
    }

    /// The full name and the text of a built-in game. Case does not matter, `-` may stand for `_`,
    /// and the folder may be left out.
    pub fn find_built_in(name: &str) -> Option<(&'static str, &'static str)> {
        let name = plain(name).trim().to_lowercase().replace('-', "_");
        Self::built_in().find(|(full, _)| *full == name || Self::short_name(full) == name)
    }

    /// A built-in game's name without its folder.
    pub fn short_name(full: &str) -> &str {
        full.rsplit('/').next().unwrap_or(full)
    }

    /// `word` in plain characters, if it is meant as a take-and-break code, such as `0.77` or `C.0`.
    /// It need not be a valid one.
    pub fn code_in(word: &str) -> Option<String> {
        let word = plain(word).trim().to_owned();
        let (before, after) = word.split_once('.')?;
        let is_made_of = |text: &str, is_digit: fn(&char) -> bool| {
            let is_space = |c| c == ' ' && text.contains('{');
            text.chars().all(|c| is_digit(&c) || "[]{},+!?=*&;".contains(c) || is_space(c))
        };
        // After a letter, only what could be a code is taken for one: `c.txt` is a file.
        let is_code = match before.as_bytes() {
            [] | [b'0'..=b'9'] => is_made_of(after, char::is_ascii_alphanumeric),
            [_, _, ..] if before.contains(char::is_lowercase) => false,
            _ => is_made_of(&[before, after].concat(), char::is_ascii_hexdigit),
        };
        (is_code && after != "game" && word != ".").then_some(word)
    }

    /// Whether `word`, which is no valid game, was meant as the name of one and not as rules.
    pub fn looks_like_a_name(word: &str) -> bool {
        let word = plain(word).to_lowercase();
        let is_rule = ["take-", "take_", "split-"].iter().any(|start| word.starts_with(start));
        let is_one_word = !word.contains(|c: char| c.is_whitespace() || "{}();".contains(c));
        word.ends_with(".game") || is_one_word && !is_rule && Self::code_in(&word).is_none()
    }

    /// The one of `files` or of the built-in games that `word` is most likely a slip for.
    pub fn nearest_name<'a>(word: &str, files: &'a [String]) -> Option<&'a str> {
        let bare = |name: &'a str| name.trim_end_matches(".game");
        let built_in = Self::built_in().map(|(full, _)| Self::short_name(full));
        let names = files.iter().map(|file| bare(file)).chain(built_in.map(|name| name as &str));
        let found = nearest(word.trim_end_matches(".game"), names)?;
        files.iter().map(String::as_str).find(|file| bare(file) == found).or(Some(found))
    }
}
