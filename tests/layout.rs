//! The source keeps to the map in `docs/architecture.md`.

use std::fs;
use std::path::Path;

use crate::support::{ROOT, files_under};

/// A file of the library, without its tests and comments.
struct Module {
    /// As in `["engine", "heap", "table"]`.
    path: Vec<String>,
    code: String,
}

impl Module {
    fn new(file: &Path, text: &str) -> Self {
        let steps = file.with_extension("");
        let steps = steps.iter().map(|step| step.to_string_lossy().into_owned());
        let lines = text.lines().take_while(|line| !line.starts_with("mod tests {"));
        let code: Vec<_> = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
        Self { path: steps.filter(|step| step != "mod").collect(), code: code.join("\n") }
    }

    /// The names that it takes from the crate's root.
    fn imports(&self) -> Vec<&str> {
        let roots = ["crate::".to_owned(), "super::".repeat(self.path.len())];
        let paths = roots.iter().flat_map(|root| self.code.split(root.as_str()).skip(1));
        paths.flat_map(first_names).collect()
    }
}

/// `a` of `a::b`, and `a` and `c` of `{a::{b}, c}`.
fn first_names(path: &str) -> Vec<&str> {
    let mut starts = vec![0];
    let mut depth = 0;
    for (place, letter) in path.char_indices() {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        match (letter, depth) {
            (_, ..=0) => break,
            ('{' | ',', 1) => starts.push(place + 1),
            _ => {}
        }
    }
    let names = starts.into_iter().filter_map(|start| words(path[start..].trim_start()).next());
    names.filter(|name| !name.is_empty()).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
}

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(Path::new(ROOT).join(path)).unwrap()
}

fn library() -> Vec<Module> {
    let source = Path::new(ROOT).join("src");
    let module = |file: &_| Module::new(Path::strip_prefix(file, &source).unwrap(), &read(file));
    let mut modules: Vec<_> = files_under("src", "rs").iter().map(|file| module(file)).collect();
    let outside = ["lib", "cli", "tests", "testing", "model"];
    modules.retain(|module| !module.path.iter().any(|step| outside.contains(&step.as_str())));
    modules
}

/// The first column of the map's first table.
fn layers() -> Vec<String> {
    let map = read("docs/architecture.md");
    let rows = map.lines().skip_while(|line| !line.starts_with("| `"));
    let rows = rows.take_while(|line| line.starts_with("| `"));
    rows.map(|row| words(&row[3..]).next().unwrap().to_owned()).collect()
}

/// The imports that run against the order of the layers. `face` is the text of `lib.rs`.
fn backward_imports(modules: &[Module], layers: &[String], face: &str) -> Vec<String> {
    let place = |name: &str| {
        let exports = face.split("pub use ").skip(1).filter_map(|rest| rest.split(';').next());
        let mut homes = exports.filter(|export| words(export).any(|word| word == name));
        let home = homes.next().and_then(|export| words(export).next());
        let position = |name| layers.iter().position(|layer| layer == name);
        position(name).or_else(|| position(home?))
    };
    let mut faults = Vec::new();
    for module in modules {
        let own = place(&module.path[0]);
        assert!(own.is_some(), "the map lacks {}", module.path[0]);
        for name in module.imports().into_iter().filter(|name| place(name) > own) {
            faults.push(format!("{} imports {name}", module.path.join("/")));
        }
    }
    faults
}

#[test]
fn imports_run_one_way() {
    let faults = backward_imports(&library(), &layers(), &read("src/lib.rs"));
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_backward_import_is_seen_however_it_is_written() {
    let layers = ["base", "engine", "exact"].map(String::from);
    let faults = |code| {
        let module = Module::new(Path::new("engine/heap/mod.rs"), code);
        backward_imports(&[module], &layers, "pub use exact::{One, Two};\npub use base::Zero;")
            .len()
    };
    assert_eq!(faults("use crate::{Zero, base::{exact}}; use super::exact; // fine"), 0);
    assert_eq!(faults("use crate::exact::One;"), 1);
    assert_eq!(faults("use crate::{\n    base::Zero,\n    exact::One, Two};"), 2);
    assert_eq!(faults("let one = super::super::exact::one();"), 1);
}

#[test]
fn the_library_assumes_no_desktop() {
    for module in library() {
        let mut barred = vec!["print!", "println!", "process::exit"];
        match module.path[0].as_str() {
            "base" => {}
            "report" | "ide" => barred.extend(["std::fs", "std::env", "time::Instant"]),
            _ => barred.extend(["time::Instant", "SystemTime"]),
        }
        barred.retain(|name| module.code.contains(name));
        assert!(barred.is_empty(), "{} uses {barred:?}", module.path.join("/"));
    }
}
