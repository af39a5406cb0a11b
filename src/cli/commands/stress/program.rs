//! Runs the user's program on one input, and leaves nothing of it running.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use crate::failure::{Exit, Failure, Result};
use crate::watch;

const LONGEST_NAP: Duration = Duration::from_millis(5);

pub enum End {
    Exited(ExitStatus),
    OutOfTime,
    Flooded,
}

pub struct Ran {
    pub end: End,
    pub output: String,
    pub errors: String,
}

/// Ends the program, and all that it has started, when dropped.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        #[cfg(unix)]
        if let Ok(group) = libc::pid_t::try_from(self.0.id()) {
            // SAFETY: the call takes no pointer, and the group is the one made for this child.
            #[allow(unsafe_code)]
            unsafe {
                libc::killpg(group, libc::SIGKILL)
            };
        }
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// Its streams are files, on which neither side can block. Each may get `most_bytes`.
pub fn run(command: &[OsString], input: &str, time: Duration, most_bytes: u64) -> Result<Ran> {
    let cannot_run = |cause: io::Error| {
        Failure::invalid(format!("cannot run `{}`: {cause}", command[0].display()))
            .help("give the program and its arguments as words of their own, as in `-- ./a.out`")
    };
    let no_file = |cause| Failure::invalid(format!("cannot use a temporary file: {cause}"));
    let file_with = |text: &str| -> io::Result<(File, File)> {
        let mut file = tempfile::tempfile()?;
        file.write_all(text.as_bytes())?;
        file.rewind()?;
        Ok((file.try_clone()?, file))
    };
    let [input, output, errors] = [input, "", ""].map(|text| file_with(text).map_err(no_file));
    let ((stdin, _), (stdout, output), (stderr, errors)) = (input?, output?, errors?);
    let mut program = Command::new(&command[0]);
    program.args(&command[1..]).stdin(stdin).stdout(stdout).stderr(stderr);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut program, 0);

    let (mut running, started) = (Running(program.spawn().map_err(cannot_run)?), Instant::now());
    let is_flooded = |file: &File| file.metadata().is_ok_and(|about| about.len() > most_bytes);
    let end = loop {
        let status = running.0.try_wait().map_err(cannot_run)?;
        if watch::is_interrupted() {
            return Err(Failure::Reported(Exit::Interrupted));
        } else if is_flooded(&output) || is_flooded(&errors) {
            break End::Flooded;
        } else if let Some(status) = status {
            break End::Exited(status);
        } else if started.elapsed() > time {
            break End::OutOfTime;
        }
        std::thread::sleep((started.elapsed() / 8).min(LONGEST_NAP));
    };
    drop(running);
    let text = |mut file: File| -> io::Result<String> {
        let mut bytes = Vec::new();
        file.rewind()?;
        file.take(most_bytes).read_to_end(&mut bytes)?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    };
    Ok(Ran { end, output: text(output).map_err(no_file)?, errors: text(errors).map_err(no_file)? })
}
