//! A snapshot of every error and warning: each file in `faulty/` draws one.
//!
//! A file is given to `grundy run`, unless a line `# run: ARGS` says otherwise, with `{}` for the
//! file. A line `# input: TEXT` fills standard input and `input.txt`.

use std::fs;

use tempfile::TempDir;

use crate::support::grundy_in;

#[test]
fn each_faulty_file_gets_its_message() {
    insta::glob!("faulty/*.game", |path| {
        let text = fs::read_to_string(path).unwrap();
        let directive = |name| text.lines().find_map(|line| line.strip_prefix(name));
        let name = path.file_name().unwrap().to_str().unwrap();
        let command = directive("# run: ").unwrap_or("run {}").replacen("{}", name, 1);
        let input = directive("# input: ").unwrap_or_default().replace("\\n", "\n");
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join(name), &text).unwrap();
        fs::write(folder.path().join("input.txt"), &input).unwrap();

        let ran =
            grundy_in(folder.path(), &command.split(' ').collect::<Vec<_>>(), input.as_bytes());
        assert!(ran.code < 2 || ran.stdout.is_empty(), "{name} was refused, but printed a result");
        let message = if ran.code == 1 { ran.stdout } else { ran.stderr };
        assert!(message.contains("error") || message.contains("warning"), "{name} has no fault");
        insta::with_settings!({snapshot_path => "snapshots/faulty", prepend_module_to_snapshot => false, omit_expression => true}, {
            insta::assert_snapshot!("message", format!("{}\n\nexit code {}", message.trim_end(), ran.code));
        });
    });
}
