//! The file of `sweep -o`, which is only ever added to, a line at a time.

use std::collections::HashSet;
use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use crate::failure::{Failure, Result};
use crate::files::cannot;
use crate::watch::uninterrupted;

/// The version of the format of a line.
pub const FORMAT: u32 = 1;
/// Far more than any line of ours, and little enough to read whatever the file is.
const LONGEST_LINE: u64 = 64 << 20;

pub struct Log {
    path: PathBuf,
    file: File,
    /// A pipe or a terminal can be written to, but holds nothing to resume from.
    is_plain_file: bool,
    done: HashSet<String>,
    lines_before: u64,
}

/// What tells a line's game from the others.
pub fn key(line: &Map<String, Value>) -> String {
    let mut name = line.get("game").or(line.get("params")).cloned().unwrap_or_default();
    name.sort_all_objects();
    name.to_string()
}

impl Log {
    /// Makes the file, or reads it. Its lines must agree with `settings`.
    pub fn open(path: &Path, settings: &Map<String, Value>) -> Result<Self> {
        let is_plain_file = path.metadata().map_or(true, |found| found.is_file());
        if path.metadata().is_ok_and(|found| found.permissions().readonly()) {
            return Err(cannot("write", path, "it is read-only"));
        }
        // Windows cannot cut a torn line from a file that was opened only to append.
        let file =
            File::options().read(is_plain_file).write(true).create(true).truncate(false).open(path);
        let file = file.map_err(|cause| cannot("write", path, cause))?;
        let path = path.to_owned();
        let mut log = Self { path, file, is_plain_file, done: HashSet::new(), lines_before: 0 };
        if is_plain_file {
            // Some network file systems have no locks, and a sweep can do without.
            if let Err(TryLockError::WouldBlock) = log.file.try_lock() {
                return Err(cannot("write", &log.path, "another sweep is writing it")
                    .help("give each shard a file of its own"));
            }
            log.resume(settings)?;
        }
        Ok(log)
    }

    fn resume(&mut self, settings: &Map<String, Value>) -> Result {
        let failed = |cause| cannot("resume from", &self.path, cause);
        let (mut reader, mut text, mut kept) = (BufReader::new(&self.file), Vec::new(), 0);
        for number in 1u64.. {
            text.clear();
            let len =
                (&mut reader).take(LONGEST_LINE).read_until(b'\n', &mut text).map_err(failed)?;
            let is_last = !text.ends_with(b"\n") && (len as u64) < LONGEST_LINE;
            if is_last && is_torn(&text) {
                break;
            }
            kept += len as u64;
            if !text.trim_ascii().is_empty() {
                let line = checked(&text, settings).map_err(|fault| {
                    cannot("resume from", &self.path, format_args!("line {number} {fault}"))
                        .help("the file has been left as it is: give `-o` another")
                })?;
                self.done.insert(key(&line));
                self.lines_before += 1;
            }
            if is_last {
                return (&self.file).write_all(b"\n").map_err(failed);
            }
        }
        if text.is_empty() { Ok(()) } else { self.file.set_len(kept).map_err(failed) }
    }

    /// The [`key`] of each line that was there.
    pub fn take_done(&mut self) -> HashSet<String> {
        std::mem::take(&mut self.done)
    }

    pub fn append(&mut self, line: &str) -> Result {
        if self.is_plain_file {
            self.file.seek(SeekFrom::End(0)).map_err(|cause| self.failed(cause))?;
        }
        uninterrupted(|| self.file.write_all(line.as_bytes())).map_err(|cause| self.failed(cause))
    }

    /// Makes sure that all is on the disk, and says what was done.
    pub fn close(self, written: u64) -> Result<String> {
        if self.is_plain_file {
            self.file.sync_all().map_err(|cause| self.failed(cause))?;
        }
        let added = format!(
            "{} added to {}",
            grundy::report::counted(written, "line"),
            self.path.display()
        );
        Ok(match self.lines_before {
            0 => added,
            before => format!("{added}, which had {before}"),
        })
    }

    fn failed(&self, cause: io::Error) -> Failure {
        cannot("write", &self.path, cause).help("the same command resumes from the last whole line")
    }
}

/// Whether `text` is the start of a line of ours and not all of it. A crash can leave zeros too.
fn is_torn(text: &[u8]) -> bool {
    let written = &text[..text.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
    let written = &*String::from_utf8_lossy(written);
    let is_whole = serde_json::from_slice::<Value>(text).is_ok();
    let is_json = serde_json::from_str::<Value>(written).map_or_else(|end| end.is_eof(), |_| true);
    !is_whole
        && is_json
        && after_label(written).and_then(|rest| after(rest, r#","status":""#)).is_some()
}

/// What follows the field that names a line's game. It is empty if the text ends inside the field.
fn after_label(text: &str) -> Option<&str> {
    if let Some(code) = after(text, r#"{"game":""#) {
        let is_of_code =
            |letter: char| letter.is_ascii_hexdigit() || ".[]{},+!=*&; ".contains(letter);
        return after(code.trim_start_matches(is_of_code), "\"");
    }
    let params = after(text, r#"{"params":"#).filter(|params| after(params, "{\"").is_some())?;
    let mut values = serde_json::Deserializer::from_str(params).into_iter::<Value>();
    Some(values.next().and_then(Result::ok).map_or("", |_| &params[values.byte_offset()..]))
}

/// What follows `start` in `text`, which may end inside it.
fn after<'a>(text: &'a str, start: &str) -> Option<&'a str> {
    text.strip_prefix(start).or(start.starts_with(text).then_some(""))
}

/// The line, or what is wrong with it.
fn checked(text: &[u8], settings: &Map<String, Value>) -> Result<Map<String, Value>, String> {
    let is_ours = |line: &Map<_, _>| {
        line.contains_key("status") && (line.contains_key("game") || line.contains_key("params"))
    };
    let line =
        serde_json::from_slice(text).ok().filter(is_ours).ok_or("is not a line of a sweep")?;
    let differs =
        |(name, value): &(&String, &Value)| line.get(*name).is_some_and(|old| old != *value);
    match settings.iter().rfind(differs).map(|(name, _)| name.as_str()) {
        None => Ok(line),
        Some("format") => Err(format!("is in format {}, from a later release", line["format"])),
        Some("setup") => Err("is from a sweep of other rules, params or play".to_owned()),
        Some(flag) if line[flag].is_null() => Err(format!("is from a sweep without `--{flag}`")),
        Some(flag) => {
            let old = line[flag].to_string();
            Err(format!("is from a sweep with `--{flag} {}`", old.trim_matches('"')))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_start_of_a_line_of_ours_is_torn() {
        for label in [r#""game":"4.7[3]""#, r#""params":{"石":[-1,true],"S":"1..5000"}"#] {
            let line = format!(r#"{{{label},"status":"none","period":null,"format":1}}"#);
            for end in 0..line.len() {
                assert!(is_torn(&line.as_bytes()[..end]), "{label} at {end}");
                assert!(is_torn(&[&line.as_bytes()[..end], b"\0\0"].concat()));
            }
            assert!(!is_torn(line.as_bytes()));
        }
        for foreign in [
            r#"{"game": my notes"#,
            r#"{"game":"chess","moves":["e4""#,
            r#"{"game":"0.77","mine":1"#,
            r#"{"game":"0.77","status":"mine"} and more"#,
            r#"{"params":[1,2"#,
            r#"{"params":{"rate":1},"weights":[1,"#,
        ] {
            assert!(!is_torn(foreign.as_bytes()), "{foreign}");
        }
    }
}
