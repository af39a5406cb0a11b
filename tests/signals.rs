//! The command as a Unix process: under signals, and at a terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use tempfile::TempDir;

const GRUNDY: &str = env!("CARGO_BIN_EXE_grundy");

/// Starts an endless search after some lines of shell, and waits until it has saved some values.
fn search(folder: &Path, prelude: &str) -> Child {
    let script = format!(r#"{prelude} exec "$0" period 0.6 --max 1e9 --checkpoint saved"#);
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, GRUNDY]).current_dir(folder).stderr(Stdio::piped());
    let mut child = shell.spawn().unwrap();
    wait_for_more_than(1000, folder, &mut child);
    child
}

fn saved_bytes(folder: &Path) -> u64 {
    folder.join("saved").metadata().map_or(0, |file| file.len())
}

fn wait_for_more_than(bytes: u64, folder: &Path, child: &mut Child) {
    while saved_bytes(folder) <= bytes {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(20));
    }
}

fn send(signal: Signal, child: &Child) {
    kill(Pid::from_raw(child.id() as i32), signal).unwrap();
}

#[test]
fn a_signal_to_stop_saves_the_checkpoint_first() {
    let mut signals = vec![(Signal::SIGINT, 130), (Signal::SIGTERM, 143)];
    // Tests that are themselves run under `nohup` pass that on.
    if !Command::new("sh").args(["-c", "kill -HUP $$"]).status().unwrap().success() {
        signals.push((Signal::SIGHUP, 129));
    }
    for (signal, code) in signals {
        let folder = TempDir::new().unwrap();
        let child = search(folder.path(), "");
        send(signal, &child);
        let output = child.wait_with_output().unwrap();
        // No forced exit comes before the last save, so a process that exits has made it.
        let said = String::from_utf8(output.stderr).unwrap();
        assert_eq!((output.status.code(), said.matches("interrupted").count()), (Some(code), 1));
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}

#[test]
fn a_search_under_nohup_outlasts_a_hang_up() {
    let folder = TempDir::new().unwrap();
    let mut child = search(folder.path(), "trap '' HUP;");
    send(Signal::SIGHUP, &child);
    for _ in 0..2 {
        wait_for_more_than(saved_bytes(folder.path()), folder.path(), &mut child);
    }
    send(Signal::SIGTERM, &child);
    assert_eq!(child.wait().unwrap().code(), Some(143));
}

#[test]
fn lines_that_are_typed_ahead_are_all_played() {
    let terminal = nix::pty::openpty(None, None).unwrap();
    let mut person = File::from(terminal.master);
    person.write_all(b"take 1\ntake 1\ntake 1\n").unwrap();
    let end = || terminal.slave.try_clone().unwrap();
    let mut child = Command::new(GRUNDY)
        .args(["play", "take-from-set {1}", "5"])
        .env("TERM", "xterm")
        .stdin(end())
        .stdout(end())
        .spawn()
        .unwrap();
    drop(terminal.slave);
    let (sender, receiver) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        let mut screen = Vec::new();
        // Linux reports the end of a terminal as an error.
        _ = person.read_to_end(&mut screen);
        sender.send(screen)
    });
    // With a line lost, the game would wait for ever.
    let screen = receiver.recv_timeout(Duration::from_secs(120));
    _ = child.kill().and_then(|()| child.wait());
    assert!(String::from_utf8_lossy(&screen.unwrap()).contains("You win!"));
}
