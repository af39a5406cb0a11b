//! Threads that take jobs from one queue.

use std::num::NonZeroUsize;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};

use crate::failure::{Failure, Result};

const MOST_THREADS: usize = 1024;
/// Enough that the library need not ask for more in the middle of a job, where it could not go on.
const STACK_BYTES: usize = 6 << 20;

pub struct Workers<Done> {
    /// Each with its job's number, as they come.
    pub results: Receiver<(usize, Done)>,
    threads: Vec<JoinHandle<()>>,
}

impl<Done> Workers<Done> {
    /// Once the results have ended, tells whether every job had one.
    pub fn join(self) -> Result {
        match self.threads.into_iter().all(|thread| thread.join().is_ok()) {
            true => Ok(()),
            false => Err(Failure::limit("a thread failed, so some games have no line")
                .help("if the system refused it memory, use fewer `--threads`")),
        }
    }
}

/// Starts on `jobs`. Dropping the workers does not wait for them, so that a closed pipe or an error
/// can end the command at once, however long the jobs in hand would take.
pub fn spawn<Job, Done: Send + 'static>(
    jobs: impl Iterator<Item = Job> + Send + 'static,
    threads: NonZeroUsize,
    work: impl Fn(Job) -> Done + Send + Sync + 'static,
) -> Result<Workers<Done>> {
    let shared = Arc::new((Mutex::new(jobs.enumerate().fuse()), work));
    let (sender, results) = mpsc::sync_channel(MOST_THREADS);
    let mut running = Vec::new();
    for _ in 0..threads.get().min(MOST_THREADS) {
        let (shared, sender) = (Arc::clone(&shared), sender.clone());
        let started = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            let (queue, work) = &*shared;
            let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
            _ = std::iter::from_fn(next)
                .try_for_each(|(number, job)| sender.send((number, work(job))));
        });
        match started {
            Ok(thread) => running.push(thread),
            Err(_) if !running.is_empty() => break,
            Err(cause) => return Err(Failure::limit(format!("cannot start a thread: {cause}"))),
        }
    }
    Ok(Workers { results, threads: running })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_job_that_panics_is_noticed_wherever_it_stands() {
        for (failing, is_whole) in [(0, false), (5, false), (9, false), (10, true)] {
            let threads = NonZeroUsize::new(3).unwrap();
            let workers = spawn(0..10, threads, move |job| assert_ne!(job, failing)).unwrap();
            assert_eq!(workers.results.iter().count(), 9 + usize::from(is_whole));
            assert_eq!(workers.join().is_ok(), is_whole);
        }
    }
}
