//! The `phonoprint` command: arguments, logging and printing. The binary and the Python package
//! both start it.

mod cases;
mod commands;
mod hints;
mod interrupt;
mod options;
mod page;
mod terminal;

use std::ffi::OsString;

use clap::{CommandFactory, FromArgMatches, Parser};

pub use self::commands::Invocation;
use self::commands::{Command, Rejected};

/// Recognise speakers by how they pronounce and phrase things.
#[derive(Parser)]
#[command(
    version,
    after_help = "\
Examples:
  phonoprint init recordings/                   describe a folder with a subfolder for each speaker
  phonoprint run recordings/experiment.toml     measure error rates on it
  phonoprint train recordings/experiment.toml --out store
  phonoprint enrol store alice alice-1.wav
  phonoprint verify store alice call.wav

`phonoprint COMMAND --help` has more."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Worker threads [default: one for each core]
    #[arg(long, global = true, value_name = "N", help_heading = "General")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Also log tuned values and the time of each step
    #[arg(short, long, global = true, help_heading = "General")]
    verbose: bool,
    /// Log only warnings, and show no progress
    #[arg(short, long, global = true, help_heading = "General")]
    #[arg(conflicts_with = "verbose")]
    quiet: bool,
}

/// Runs the command, and returns its exit status.
///
/// It takes the process over: it installs a logger, a thread pool and signal handlers, and it may exit.
pub fn main(invocation: &Invocation) -> u8 {
    let name = [OsString::from("phonoprint")];
    let matches = Cli::command().get_matches_from(name.iter().chain(&invocation.arguments));
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    terminal::start_logging(cli.verbose, cli.quiet);
    let Err(error) = terminal::ignoring_closed_pipe(run(cli, invocation)) else {
        return 0;
    };
    if error.is::<Rejected>() {
        return Rejected::STATUS;
    }
    let all = Cli::command();
    let command = matches
        .subcommand_name()
        .and_then(|name| all.find_subcommand(name));
    terminal::report(
        &error,
        command.and_then(|command| hints::hint(&error, command)),
    );
    1
}

fn run(cli: Cli, invocation: &Invocation) -> anyhow::Result<()> {
    let threads = cli.threads.map_or(0, usize::from);
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build_global()?;
    let _scratch = interrupt::prepare();
    // Work that starts inside the pool needs no hand-over to it.
    rayon::scope(|_| cli.command.run(invocation, Cli::command))
}
