//! The `phonoprint` program: arguments, logging and printing.

mod commands;
mod options;
mod terminal;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;

use crate::commands::Command;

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
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024), help_heading = "General")]
    threads: Option<u16>,
    /// Also log tuned values and the time of each step
    #[arg(short, long, global = true, help_heading = "General")]
    verbose: bool,
    /// Log only warnings, and show no progress
    #[arg(
        short,
        long,
        global = true,
        conflicts_with = "verbose",
        help_heading = "General"
    )]
    quiet: bool,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    terminal::start_logging(cli.verbose, cli.quiet);
    let Err(error) = run(cli) else {
        return ExitCode::SUCCESS;
    };
    if error
        .downcast_ref::<std::io::Error>()
        .is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
    {
        return ExitCode::SUCCESS;
    }
    terminal::report(&error);
    ExitCode::FAILURE
}

fn run(cli: Cli) -> anyhow::Result<()> {
    rayon::ThreadPoolBuilder::new()
        .num_threads(cli.threads.map_or(0, usize::from))
        .build_global()?;
    let _scratch = scratch_folder();
    // Work that starts inside the pool needs no hand-over to it.
    rayon::scope(|_| cli.command.run())
}

/// One private folder for every temporary file, such as audio for a recogniser, removed on Ctrl-C too.
fn scratch_folder() -> Option<tempfile::TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    // Without one, only the work that needs it fails, and says so.
    let scratch = builder.prefix("phonoprint-").tempdir().ok();
    let path = scratch.as_ref().and_then(|scratch| {
        tempfile::env::override_temp_dir(scratch.path())
            .ok()
            .map(|()| scratch.path().to_owned())
    });
    let on_signal = move || {
        let _written = phonoprint_experiment::finish_writing();
        let _ = path.as_ref().map(std::fs::remove_dir_all);
        std::process::exit(130);
    };
    // A signal that the caller ignores, as under nohup, stays ignored.
    let _ = ctrlc::try_set_handler(on_signal);
    scratch
}
