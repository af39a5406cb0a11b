//! Runs the examples in `README.md` and in every page of `docs/`, and follows their links.
//!
//! - A `game` block is checked, and its `expect` lines must hold, unless its last tag is `fails`.
//! - A block tagged `name=FILE`, as in `game,name=x.game`, is saved for the commands after it.
//! - In a `console` block, each `$ ` line is run (see [`shell`]) and must print the lines after it.
//!   A line `...` stands for any lines.
//!
//! Each page has a folder of its own, with a copy of `games/`. With `UPDATE_DOCS=1` in the
//! environment, output that differs is rewritten in the page.

mod shell;

use std::fs;
use std::path::{Path, PathBuf};

use shell::Shell;

use crate::support::{ROOT, files_under, grundy_in};

const ELISION: &str = "...";

fn pages() -> Vec<PathBuf> {
    let fronts = ["README.md", "README.zh-CN.md"].map(|name| Path::new(ROOT).join(name));
    fronts.into_iter().chain(files_under("docs", "md")).collect()
}

#[test]
fn every_example_prints_what_its_page_says() {
    let failures: Vec<String> = std::thread::scope(|scope| {
        let runs: Vec<_> =
            pages().into_iter().map(|page| scope.spawn(move || run(&page))).collect();
        runs.into_iter().flat_map(|run| run.join().unwrap()).collect()
    });
    assert!(
        failures.is_empty(),
        "\n{}\n\nUPDATE_DOCS=1 rewrites the output.",
        failures.join("\n\n")
    );
}

#[test]
fn every_link_leads_somewhere() {
    let mut broken = Vec::new();
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let prose = text.split('`').step_by(2).collect::<String>();
        let targets = prose.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for target in targets.filter(|target| !target.contains("://")) {
            let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
            let path = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            if !path.exists() || !anchor.is_empty() && !has_heading(&path, anchor) {
                broken.push(format!("{}: {target}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

fn has_heading(page: &Path, anchor: &str) -> bool {
    let text = fs::read_to_string(page).unwrap();
    text.lines().filter(|line| line.starts_with('#')).any(|line| {
        let mut slug = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        slug.retain(|c| c.is_alphanumeric() || c == '-' || c == '_');
        slug == anchor
    })
}

/// What is wrong with the page's examples.
fn run(path: &Path) -> Vec<String> {
    let text = fs::read_to_string(path).unwrap();
    let mut page = Page { shell: Shell::new(), updated: Vec::new(), failures: Vec::new() };
    let mut lines = (1..).zip(text.lines());
    while let Some((number, line)) = lines.next() {
        page.updated.push(line.to_owned());
        if let Some(tags) = line.strip_prefix("```") {
            let body = lines.by_ref().map(|(_, line)| line).take_while(|&line| line != "```");
            page.block(tags, &body.collect::<Vec<_>>(), number);
            page.updated.push("```".to_owned());
        }
    }
    if updating() && !text.lines().eq(&page.updated) {
        fs::write(path, page.updated.join("\n") + "\n").unwrap();
    }
    page.failures.iter().map(|failure| format!("{}:{failure}", path.display())).collect()
}

fn updating() -> bool {
    std::env::var_os("UPDATE_DOCS").is_some()
}

struct Page {
    shell: Shell,
    /// The page so far, with the output as it is now.
    updated: Vec<String>,
    failures: Vec<String>,
}

impl Page {
    fn block(&mut self, tags: &str, body: &[&str], number: usize) {
        let language = tags.split(',').next().unwrap_or_default();
        if language == "console" {
            return self.console(body, number + 1);
        }
        self.updated.extend(body.iter().map(|&line| line.to_owned()));
        let name = tags.split(',').find_map(|tag| tag.strip_prefix("name="));
        let Some(name) = name.or((language == "game").then_some("unnamed.game")) else { return };
        fs::write(self.shell.folder().join(name), body.join("\n") + "\n").unwrap();
        if language == "game" && !tags.ends_with(",fails") {
            let command =
                if body.iter().any(|line| line.starts_with("expect ")) { "test" } else { "check" };
            let ran = grundy_in(self.shell.folder(), &[command, name], b"");
            if ran.code != 0 {
                self.failures.push(format!("{number}:\n{}{}", ran.stdout, ran.stderr));
            }
        }
    }

    fn console(&mut self, body: &[&str], mut number: usize) {
        for example in body.chunk_by(|_, next| !next.starts_with("$ ")) {
            let (command, expected) = (example[0], without_blank_end(&example[1..]));
            let printed = match command.strip_prefix("$ ") {
                Some(command) => self.shell.run(command),
                None => Err("a `console` block starts with `$ `".to_owned()),
            };
            let mut shown = example.to_vec();
            match &printed {
                Ok(printed) => {
                    let printed: Vec<&str> =
                        printed.trim_end().lines().map(str::trim_end).collect();
                    if !matches(expected, &printed) {
                        shown.splice(1..1 + expected.len(), elided_like(expected, &printed));
                        let (old, new) = (example.join("\n") + "\n", shown.join("\n") + "\n");
                        let diff =
                            similar::TextDiff::from_lines(&old, &new).unified_diff().to_string();
                        self.failures
                            .extend((!updating()).then(|| format!("{number}: {command}\n{diff}")));
                    }
                }
                Err(problem) => self.failures.push(format!("{number}: {command}\n{problem}")),
            }
            self.updated.extend(shown.into_iter().map(str::to_owned));
            number += example.len();
        }
    }
}

fn without_blank_end<'a>(lines: &'a [&'a str]) -> &'a [&'a str] {
    &lines[..lines.iter().rposition(|line| !line.is_empty()).map_or(0, |last| last + 1)]
}

fn matches(expected: &[&str], printed: &[&str]) -> bool {
    match expected.split_first() {
        None => printed.is_empty(),
        Some((&ELISION, rest)) => (0..=printed.len()).any(|skip| matches(rest, &printed[skip..])),
        Some((first, rest)) => {
            printed.first() == Some(&first.trim_end()) && matches(rest, &printed[1..])
        }
    }
}

/// `printed`, with as many lines around an elision as `expected` has around its only one.
fn elided_like<'a>(expected: &[&str], printed: &[&'a str]) -> Vec<&'a str> {
    match expected.split(|&line| line == ELISION).collect::<Vec<_>>()[..] {
        [head, tail] if head.len() + tail.len() < printed.len() => {
            [&printed[..head.len()], &[ELISION], &printed[printed.len() - tail.len()..]].concat()
        }
        _ => printed.to_vec(),
    }
}

#[test]
fn an_elision_stands_for_any_lines_and_nothing_else_does() {
    assert!(matches(&["a", "...", "d"], &["a", "b", "d", "d"]));
    assert!(!matches(&["a", "...", "c"], &["a", "c", "d"]));
    assert!(!matches(&["a"], &["a", "b"]));
}
