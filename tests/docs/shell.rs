//! The little of a shell that examples use, so that they run on every platform.
//!
//! A line is a pipeline of `grundy`, `echo`, `printf`, `cat`, `head -n N` and `tail -n N`, with
//! `< FILE` and `> FILE`. `grundy` must succeed unless `2>&1` follows it, which also shows its
//! standard error first. `echo $?` prints the last exit code.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::support::{ROOT, files_under, grundy_in};

pub struct Shell {
    folder: TempDir,
    last_code: i32,
}

impl Shell {
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        for game in files_under("games", "game") {
            let copy = folder.path().join(game.strip_prefix(ROOT).unwrap());
            fs::create_dir_all(copy.parent().unwrap()).unwrap();
            fs::copy(game, copy).unwrap();
        }
        Self { folder, last_code: 0 }
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// What the line prints, or why it could not be run.
    pub fn run(&mut self, line: &str) -> Result<String, String> {
        let words = shlex::split(line).ok_or("a quote is left open")?;
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        words
            .split(|&word| word == "|")
            .try_fold(String::new(), |input, stage| self.stage(stage, input))
    }

    fn stage(&mut self, words: &[&str], input: String) -> Result<String, String> {
        let lines: Vec<&str> = input.split_inclusive('\n').collect();
        let count = |text: &str| text.parse().map_or(0, |count: usize| count.min(lines.len()));
        match words {
            [command @ .., ">", file] => {
                let output = self.stage(command, input)?;
                fs::write(self.folder().join(file), output).map_err(|cause| cause.to_string())?;
                Ok(String::new())
            }
            [command @ .., "<", file] => self.stage(command, self.read(file)?),
            ["grundy", args @ .., "2>&1"] => {
                let ran = grundy_in(self.folder(), args, input.as_bytes());
                self.last_code = ran.code;
                Ok(ran.stderr + &ran.stdout)
            }
            ["grundy", args @ ..] => {
                let ran = grundy_in(self.folder(), args, input.as_bytes());
                self.last_code = ran.code;
                match ran.code {
                    0 => Ok(ran.stdout),
                    code => Err(format!("exit code {code}\n{}{}", ran.stderr, ran.stdout)),
                }
            }
            ["echo", "$?"] => Ok(format!("{}\n", self.last_code)),
            ["echo", words @ ..] => Ok(words.join(" ") + "\n"),
            ["printf", text] => Ok(text.replace("\\n", "\n")),
            ["cat", file] => self.read(file),
            ["head", "-n", most] => Ok(lines[..count(most)].concat()),
            ["tail", "-n", most] => Ok(lines[lines.len() - count(most)..].concat()),
            _ => Err("the tests cannot run this: put it in an `sh` block".to_owned()),
        }
    }

    fn read(&self, file: &str) -> Result<String, String> {
        fs::read_to_string(self.folder().join(file)).map_err(|cause| format!("{file}: {cause}"))
    }
}
