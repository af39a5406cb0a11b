//! What goes on beside the work: signals, the timeout and the progress bar.
//!
//! The library stops by itself at both. The process is ended from here only if it does not stop
//! soon, as when it is waiting for input.

use std::io::{self, IsTerminal};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};

use grundy::{Limits, Progress, Solver};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::args::Shared;
use crate::failure::Exit;
use crate::output::to_stderr;

const GRACE: Duration = Duration::from_millis(700);
const WATCH_INTERVAL: Duration = Duration::from_millis(50);
/// Work that ends sooner than this shows no bar.
const QUIET_TIME: Duration = Duration::from_secs(1);

/// Held while a file is being written, so that the process is not ended in the middle of it.
static WRITING: Mutex<()> = Mutex::new(());

/// Set once the command has its result, after which a forced exit has nothing to add.
static HAS_RESULT: AtomicBool = AtomicBool::new(false);
/// 128 and the number of the signal that asked for a stop, as shells report it; or 0.
static SIGNAL_EXIT: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// Runs `report`, which gives the command's last words, and gives the code to exit with.
pub fn finish(report: impl FnOnce() -> ExitCode) -> ExitCode {
    uninterrupted(|| HAS_RESULT.store(true, Ordering::Relaxed));
    let exit = report();
    let was_interrupted = exit == ExitCode::from(Exit::Interrupted as u8);
    signal_exit().filter(|_| was_interrupted).map_or(exit, ExitCode::from)
}

pub fn is_interrupted() -> bool {
    signal_exit().is_some()
}

fn signal_exit() -> Option<u8> {
    u8::try_from(SIGNAL_EXIT.load(Ordering::Relaxed)).ok().filter(|&exit| exit != 0)
}

/// Runs `work`, and puts off any forced exit until it is done.
pub fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    let _writing = WRITING.lock().unwrap_or_else(PoisonError::into_inner);
    work()
}

/// When the timeout last started. It is held while the clock is stopped.
static STARTED: LazyLock<Mutex<Instant>> = LazyLock::new(|| Mutex::new(Instant::now()));

/// Waits for a person with the clock stopped, and then starts the timeout afresh.
pub fn untimed<T>(solver: &mut Solver, wait: impl FnOnce() -> T) -> T {
    let mut started = STARTED.lock().unwrap_or_else(PoisonError::into_inner);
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
        let excluded = (0..u64::BITS).filter(|value| progress.excluded >> value & 1 == 1);
        let excluded = excluded.map(|value| value.to_string()).collect::<Vec<_>>().join(" or ");
        bar.set_prefix(if excluded.is_empty() {
            excluded
        } else {
            format!("; the value is not {excluded}")
        });
        bar.update(|state| {
            state.set_len(progress.total.unwrap_or(u64::MAX));
            state.set_pos(progress.done);
        });
    }
}

fn new_bar(progress: &Progress) -> ProgressBar {
    let template = match progress.total {
        Some(_) => "{bar:30} {human_pos} of {human_len} {msg}, {per_sec:0}, {eta} left",
        None => "{spinner} {human_pos} {msg}, {per_sec:0}{prefix}",
    };
    let style = ProgressStyle::with_template(template).expect("the templates are well formed");
    let bar = ProgressBar::hidden().with_style(style).with_message(progress.unit);
    // The work so far is recorded out of sight and then forgotten, or it would inflate the rate.
    bar.update(|state| state.set_pos(progress.done));
    bar.reset_eta();
    bar.set_draw_target(ProgressDrawTarget::stderr());
    bar
}

/// The limits that the flags ask for, wired to signals and to the bar.
pub fn start(shared: &Shared, bar: &Bar) -> Limits {
    let cancel = Arc::new(AtomicBool::new(false));
    let mut limits = Limits::default().with_cancel_flag(Arc::clone(&cancel));
    let (timeout, watched_bar) = (shared.timeout, bar.clone());
    if let Some(timeout) = timeout {
        limits = limits.with_timeout(timeout);
    }
    // Without a watcher or a handler, a signal still ends the process, only less tidily.
    if std::thread::Builder::new().spawn(move || watch(timeout, &watched_bar)).is_ok() {
        for signal in stopping_signals() {
            _ = signal_hook::flag::register_usize(
                signal,
                SIGNAL_EXIT.clone(),
                128 + signal as usize,
            );
            _ = signal_hook::flag::register(signal, Arc::clone(&cancel));
        }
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

#[cfg(unix)]
fn stopping_signals() -> impl Iterator<Item = i32> {
    // SAFETY: ignoring a signal runs no code, and nothing has set a handler for this one.
    #[allow(unsafe_code)]
    let is_under_nohup = unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) == libc::SIG_IGN };
    [SIGINT, SIGTERM].into_iter().chain((!is_under_nohup).then_some(libc::SIGHUP))
}

#[cfg(not(unix))]
fn stopping_signals() -> impl Iterator<Item = i32> {
    [SIGINT, SIGTERM].into_iter()
}

/// Ends the process if it outlasts a signal or the timeout.
fn watch(timeout: Option<Duration>, bar: &Bar) {
    let has_passed = |timeout: &Duration| {
        STARTED.try_lock().is_ok_and(|started| started.elapsed() > timeout.saturating_add(GRACE))
    };
    let (exit, reason) = loop {
        if let Some(exit) = signal_exit() {
            std::thread::sleep(GRACE);
            break (exit, "interrupted".to_owned());
        } else if let Some(timeout) = timeout.filter(has_passed) {
            break (Exit::Limit as u8, format!("no answer within the time limit of {timeout:?}"));
        }
        std::thread::sleep(WATCH_INTERVAL);
    };
    // A command that was writing a file has more to say than this, so it gets the time to.
    if WRITING.try_lock().is_err() {
        uninterrupted(|| {});
        std::thread::sleep(GRACE);
    }
    uninterrupted(|| {
        if !HAS_RESULT.load(Ordering::Relaxed) {
            bar.clear();
            to_stderr(format_args!("error: {reason}"));
        }
        std::process::exit(exit.into())
    })
}
