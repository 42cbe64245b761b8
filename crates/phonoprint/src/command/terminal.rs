//! Results go to standard output. Logs, progress and errors go to standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::{Progress, Workspace};
use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use phonoprint_report::printable;
use serde::Serialize;
use tracing::{Dispatch, Level};
use tracing_subscriber::fmt::format::FmtSpan;

/// The bar of the task in hand. Dropping it clears it from the terminal.
static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);

pub fn start_logging(verbose: bool, quiet: bool) {
    let logger = tracing_subscriber::fmt()
        .with_writer(io::stderr)
        .with_ansi(false)
        .log_internal_errors(false)
        .with_target(false);
    // The builder's own `init` would also take in what other crates write through `log`.
    let dispatch: Dispatch = if verbose {
        let timed = logger.with_timer(tracing_subscriber::fmt::time::uptime());
        timed
            .with_span_events(FmtSpan::CLOSE)
            .with_max_level(Level::DEBUG)
            .into()
    } else {
        let level = if quiet { Level::WARN } else { Level::INFO };
        logger.without_time().with_max_level(level).into()
    };
    tracing::dispatcher::set_global_default(dispatch).expect("logging starts once");
}

/// Prints an error. Control characters from users' files are spelled out.
pub fn report(error: &anyhow::Error, hint: Option<&str>) {
    *bar() = None;
    let mut lines: Vec<String> = error.to_string().lines().map(printable).collect();
    lines.extend(hint.map(|hint| format!("hint: {hint}")));
    // There is nowhere left to report a failure to.
    let _ = writeln!(io::stderr(), "error: {}", lines.join("\n"));
}

pub fn print_with(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    write(&mut out)?;
    Ok(out.flush()?)
}

pub fn print(text: impl Display) -> Result<()> {
    let print = || print_with(|out| write!(out, "{text}"));
    match bar().as_ref() {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    print(serde_json::to_string_pretty(value)? + "\n")
}

/// Prints an answer as JSON if that is asked for, and otherwise its `text`.
pub fn print_answer(json: bool, answer: &impl Serialize, text: impl Display) -> Result<()> {
    if json {
        print_json(answer)
    } else {
        print(text)
    }
}

/// A reader that has had enough, as `head` has, is no failure.
pub fn ignoring_closed_pipe(result: Result<()>) -> Result<()> {
    let is_closed = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    match result {
        Err(error) if error.downcast_ref().is_some_and(is_closed) => Ok(()),
        result => result,
    }
}

/// A workspace without a cache, which shows progress bars if there is a terminal to show them on.
pub fn workspace() -> Workspace {
    if tracing::enabled!(Level::INFO) && io::stderr().is_terminal() {
        Workspace::default().with_progress(show)
    } else {
        Workspace::default()
    }
}

fn show(progress: Progress) {
    let mut bar = bar();
    if progress.done >= progress.total {
        *bar = None;
    } else if progress.done == 0 {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {eta} left");
        let new = ProgressBar::new(progress.total as u64)
            .with_style(style.expect("the template is valid"))
            .with_message(printable(progress.task))
            .with_finish(ProgressFinish::AndClear);
        bar.insert(new)
            .enable_steady_tick(Duration::from_millis(250));
    } else if let Some(bar) = &*bar {
        bar.set_position(progress.done as u64);
    }
}

fn bar() -> MutexGuard<'static, Option<ProgressBar>> {
    BAR.lock().unwrap_or_else(PoisonError::into_inner)
}
