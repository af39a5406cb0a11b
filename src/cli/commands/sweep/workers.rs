//! Threads that take jobs from one queue.

use std::num::NonZeroUsize;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use crate::failure::{Failure, Result};

const MOST_THREADS: usize = 1024;

/// Starts on `jobs`, and gives their results as they come, each with its job's number.
///
/// The threads are not joined, so that a closed pipe or an error can end the command at once,
/// however long the jobs in hand would take.
pub fn spawn<Job, Done: Send + 'static>(
    jobs: impl Iterator<Item = Job> + Send + 'static,
    threads: NonZeroUsize,
    work: impl Fn(Job) -> Done + Send + Sync + 'static,
) -> Result<Receiver<(usize, Done)>> {
    let shared = Arc::new((Mutex::new(jobs.enumerate().fuse()), work));
    let (sender, receiver) = mpsc::sync_channel(MOST_THREADS);
    for running in 0..threads.get().min(MOST_THREADS) {
        let (shared, sender) = (Arc::clone(&shared), sender.clone());
        let started = thread::Builder::new().spawn(move || {
            let (queue, work) = &*shared;
            let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
            std::iter::from_fn(next).try_for_each(|(number, job)| sender.send((number, work(job))))
        });
        match started {
            Ok(_) => {}
            Err(_) if running > 0 => break,
            Err(cause) => return Err(Failure::limit(format!("cannot start a thread: {cause}"))),
        }
    }
    Ok(receiver)
}
