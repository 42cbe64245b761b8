//! The `phonoprint` command: arguments, logging and printing. The binary and the Python package
//! both start it.

mod cases;
mod cluster;
mod commands;
mod hints;
mod interrupt;
mod options;
mod page;
mod terminal;

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser};

use self::commands::casework::{self, Rejected};
use self::commands::{
    adapt, compare, count, describe, eval, experiment, export, link, setup, store, tokenize, turns,
    validate,
};

/// Recognise speakers by how they pronounce and phrase things.
#[derive(Parser)]
#[command(
    version,
    after_help = "\
Examples:
  phonoprint compare --known a.m4a --questioned b.opus --references others/
  phonoprint init recordings/                   set up a folder that has a subfolder for each speaker
  phonoprint run recordings/experiment.toml     measure error rates on those speakers
  phonoprint train recordings/experiment.toml --out store
  phonoprint enrol store alice alice-1.wav
  phonoprint verify store alice call.wav

Words that the help uses:
  side        one speaker's part of one recording or transcript
  manifest    a table that lists a corpus's utterances, with their sides and speakers
  config      a TOML file that describes an experiment: its corpus, streams and systems
  stream      one source of data in a config, such as recordings, lattices or transcripts
  system      a method of scoring how alike two sides are
  fold        one of the sets into which a corpus's speakers are divided for testing
  background  the speech of other speakers, on which a system is trained
  store       a folder that holds a trained system and the speakers who are enrolled in it
  references  ten or more other speakers who are like a case, and stand for who else could have spoken
  ratio       a likelihood ratio: above 1 it supports the same speaker, and below 1 a different one

Run `phonoprint COMMAND --help` for a command's options and examples."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// How many threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", help_heading = "General")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Also log the values that tuning chose, and how long each step took
    #[arg(short, long, global = true, help_heading = "General")]
    verbose: bool,
    /// Log only warnings, and show no progress
    #[arg(short, long, global = true, help_heading = "General")]
    #[arg(conflicts_with = "verbose")]
    quiet: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    Init(setup::Init),
    Check(experiment::Check),
    Run(experiment::Run),
    Privacy(experiment::Privacy),
    Export(export::Export),
    Train(store::Train),
    Adapt(adapt::Adapt),
    #[command(alias = "enroll")]
    Enrol(store::Enrol),
    #[command(alias = "speakers")]
    List(store::List),
    Remove(store::Remove),
    Validate(validate::Validate),
    Verify(casework::Verify),
    Identify(casework::Identify),
    Compare(Box<compare::Compare>),
    Link(link::Link),
    Describe(describe::Describe),
    Explain(casework::Explain),
    Turns(turns::Turns),
    Tokenize(tokenize::Tokenize),
    Count(count::Count),
    Eval(eval::Eval),
    Cache(setup::CacheCommand),
    Schema(setup::Schema),
    Completions(setup::Completions),
}

/// How the command was started.
pub struct Invocation {
    /// The file that starts it again, as a cluster's jobs do.
    pub program: PathBuf,
    /// The words after the program's name.
    pub arguments: Vec<OsString>,
}

/// Runs the command, and returns its exit status.
///
/// It takes the process over: it installs a logger, a thread pool and signal handlers, and it may exit.
pub fn main(invocation: &Invocation) -> u8 {
    let name = [OsString::from("phonoprint")];
    let matches = Cli::command().get_matches_from(name.iter().chain(&invocation.arguments));
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    terminal::start_logging(cli.verbose, cli.quiet);
    let Err(error) = terminal::ignoring_closed_pipe(run(cli, invocation, &matches)) else {
        return 0;
    };
    if error.is::<Rejected>() {
        return Rejected::STATUS;
    }
    let all = Cli::command();
    let command = all.find_subcommand(matches.subcommand_name().unwrap_or_default());
    let hint = command.and_then(|command| hints::hint(&error, command));
    terminal::report(&error, hint);
    1
}

fn run(cli: Cli, invocation: &Invocation, matches: &ArgMatches) -> anyhow::Result<()> {
    rayon::ThreadPoolBuilder::new()
        .num_threads(cli.threads.map_or(0, usize::from))
        .build_global()?;
    let _scratch = interrupt::prepare();
    // Work that starts inside the pool needs no hand-over to it.
    rayon::scope(|_| match cli.command {
        Command::Init(command) => command.run(),
        Command::Check(command) => command.run(),
        Command::Run(command) => command.run(&invocation.program),
        Command::Privacy(command) => command.run(&invocation.program),
        Command::Export(command) => command.run(),
        Command::Train(command) => command.run(&invocation.program),
        Command::Adapt(command) => command.run(),
        Command::Enrol(command) => command.run(),
        Command::List(command) => command.run(),
        Command::Remove(command) => command.run(),
        Command::Validate(command) => command.run(),
        Command::Verify(command) => command.run(),
        Command::Identify(command) => command.run(),
        Command::Compare(command) => command.run(&invocation.arguments, matches),
        Command::Link(command) => command.run(),
        Command::Describe(command) => command.run(),
        Command::Explain(command) => command.run(),
        Command::Turns(command) => command.run(),
        Command::Tokenize(command) => command.run(),
        Command::Count(command) => command.run(),
        Command::Eval(command) => command.run(),
        Command::Cache(command) => command.run(),
        Command::Schema(command) => command.run(),
        Command::Completions(command) => command.run(Cli::command()),
    })
}
