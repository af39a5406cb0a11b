//! What goes on beside the work: Ctrl-C, the timeout and the progress bar.
//!
//! The library stops by itself at both. The process is ended from here only if it does not stop
//! soon, as when it is waiting for input.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use grundy::{Limits, Progress, Solver};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::args::Shared;
use crate::failure::Exit;
use crate::output::to_stderr;

const GRACE: Duration = Duration::from_millis(700);
/// Work that ends sooner than this shows no bar.
const QUIET_TIME: Duration = Duration::from_secs(1);

/// Held while a file is being written, so that the process is not ended in the middle of it.
static WRITING: Mutex<()> = Mutex::new(());

/// Runs `work`, and puts off any forced exit until it is done.
pub fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    let _writing = WRITING.lock().unwrap_or_else(PoisonError::into_inner);
    work()
}

/// When the timeout last started. It is held while the clock is stopped.
static STARTED: LazyLock<Mutex<Instant>> = LazyLock::new(|| Mutex::new(Instant::now()));

fn started() -> MutexGuard<'static, Instant> {
    STARTED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Waits for a person with the clock stopped, and then starts the timeout afresh.
pub fn untimed<T>(solver: &mut Solver, wait: impl FnOnce() -> T) -> T {
    let mut started = started();
    let answer = wait();
    *started = Instant::now();
    solver.restart_timeout();
    answer
}

#[derive(Clone, Default)]
pub struct Bar(Arc<Mutex<Option<(ProgressBar, Progress)>>>);

impl Bar {
    /// Must come before anything is printed.
    pub fn clear(&self) {
        if let Some((bar, _)) = self.0.lock().unwrap_or_else(PoisonError::into_inner).take() {
            bar.finish_and_clear();
        }
    }

    fn show(&self, progress: &Progress) {
        let mut shown = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_other_work = |last: &Progress| {
            last.unit != progress.unit || last.total.is_some() != progress.total.is_some()
        };
        if let Some((bar, _)) = shown.take_if(|(_, last)| is_other_work(last)) {
            bar.finish_and_clear();
        }
        let (bar, _) = shown.get_or_insert_with(|| (new_bar(progress), *progress));
        bar.update(|state| {
            state.set_len(progress.total.unwrap_or(u64::MAX));
            state.set_pos(progress.done);
        });
    }
}

fn new_bar(progress: &Progress) -> ProgressBar {
    let template = match progress.total {
        Some(_) => "{bar:30} {human_pos} of {human_len} {msg}, {per_sec:0}, {eta} left",
        None => "{spinner} {human_pos} {msg}, {per_sec:0}",
    };
    let style = ProgressStyle::with_template(template).expect("the templates are well formed");
    let bar = ProgressBar::hidden().with_style(style).with_message(progress.unit);
    // The work so far is recorded out of sight and then forgotten, or it would inflate the rate.
    bar.update(|state| state.set_pos(progress.done));
    bar.reset_eta();
    bar.set_draw_target(ProgressDrawTarget::stderr());
    bar
}

/// The limits that the flags ask for, wired to Ctrl-C and to the bar.
pub fn start(shared: &Shared, bar: &Bar) -> Limits {
    let cancel = Arc::new(AtomicBool::new(false));
    let mut limits = Limits::default().with_cancel_flag(Arc::clone(&cancel));
    let on_interrupt = bar.clone();
    // Without a handler Ctrl-C still ends the process, only less tidily.
    _ = ctrlc::set_handler(move || {
        cancel.store(true, Ordering::Relaxed);
        std::thread::sleep(GRACE);
        end(&on_interrupt, Exit::Interrupted, "interrupted");
    });
    if let Some(timeout) = shared.timeout {
        limits = limits.with_timeout(timeout);
        let bar = bar.clone();
        std::thread::spawn(move || {
            let left = || timeout.saturating_add(GRACE).checked_sub(started().elapsed());
            while let Some(left) = left() {
                std::thread::sleep(left);
            }
            end(&bar, Exit::Limit, &format!("no answer within the time limit of {timeout:?}"));
        });
    }
    if let Some(bytes) = shared.max_memory {
        limits = limits.with_memory(bytes);
    }
    if let Some(threads) = shared.threads {
        limits = limits.with_threads(threads);
    }
    if !shared.quiet && io::stderr().is_terminal() {
        let (bar, started) = (bar.clone(), Instant::now());
        limits = limits.with_progress(move |progress| {
            if started.elapsed() >= QUIET_TIME {
                bar.show(progress);
            }
        });
    }
    limits
}

fn end(bar: &Bar, exit: Exit, reason: &str) {
    uninterrupted(|| {
        bar.clear();
        to_stderr(format_args!("error: {reason}"));
        std::process::exit(exit as i32)
    })
}
