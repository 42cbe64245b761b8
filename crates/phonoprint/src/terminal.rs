//! Results go to standard output; logs, progress and errors to standard error.

use std::io::{self, BufWriter, Write};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use phonoprint_extract::Progress;
use phonoprint_report::printable;
use tracing::Level;
use tracing_subscriber::fmt::format::FmtSpan;

pub fn start_logging(verbose: bool, quiet: bool) {
    let logger = tracing_subscriber::fmt()
        .with_writer(io::stderr)
        .log_internal_errors(false)
        .with_target(false)
        .without_time();
    match (verbose, quiet) {
        (true, _) => logger
            .with_timer(tracing_subscriber::fmt::time::uptime())
            .with_span_events(FmtSpan::CLOSE)
            .with_max_level(Level::DEBUG)
            .init(),
        (_, true) => logger.with_max_level(Level::WARN).init(),
        _ => logger.with_max_level(Level::INFO).init(),
    }
}

/// Prints an error. Control characters from users' files are spelled out.
pub fn report(error: &anyhow::Error) {
    let lines: Vec<String> = error.to_string().lines().map(printable).collect();
    // There is nowhere left to report a failure to.
    let _ = writeln!(io::stderr(), "error: {}", lines.join("\n"));
}

pub fn print_with(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    write(&mut out)?;
    Ok(out.flush()?)
}

pub fn print(text: impl std::fmt::Display) -> anyhow::Result<()> {
    print_with(|out| write!(out, "{text}"))
}

pub fn print_json(value: &impl serde::Serialize) -> anyhow::Result<()> {
    print(serde_json::to_string_pretty(value)? + "\n")
}

/// Progress bars, which show only on a terminal.
pub struct Bars;

impl Progress for Bars {
    fn start(&self, label: &str, total: usize) -> Box<dyn Fn(usize) + Sync + '_> {
        if !tracing::enabled!(Level::INFO) || !io::IsTerminal::is_terminal(&io::stderr()) {
            return Box::new(|_| ());
        }
        let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {eta} left")
            .expect("the template is valid");
        let bar = ProgressBar::new(total as u64)
            .with_style(style)
            .with_message(printable(label))
            .with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(Duration::from_millis(250));
        Box::new(move |done| bar.inc(done as u64))
    }
}
