//! One module for each family of commands.

mod casework;
mod compare;
mod count;
mod eval;
mod experiment;
mod export;
mod setup;
mod store;
mod tokenize;
mod validate;

use std::ffi::OsString;
use std::path::PathBuf;

pub use self::casework::Rejected;

/// How the command was started.
pub struct Invocation {
    /// The file that starts it again, as a cluster's jobs do.
    pub program: PathBuf,
    /// The words after the program's name.
    pub arguments: Vec<OsString>,
}

#[derive(clap::Subcommand)]
pub enum Command {
    Init(setup::Init),
    Check(experiment::Check),
    Run(experiment::Run),
    Privacy(experiment::Privacy),
    Export(export::Export),
    Train(store::Train),
    #[command(alias = "enroll")]
    Enrol(store::Enrol),
    #[command(alias = "speakers")]
    List(store::List),
    Remove(store::Remove),
    Validate(validate::Validate),
    Verify(casework::Verify),
    Identify(casework::Identify),
    Compare(compare::Compare),
    Explain(casework::Explain),
    Tokenize(tokenize::Tokenize),
    Count(count::Count),
    Eval(eval::Eval),
    Cache(setup::CacheCommand),
    Schema(setup::Schema),
    Completions(setup::Completions),
}

impl Command {
    /// `definition` gives the whole command line, for completions.
    pub fn run(
        self,
        invocation: &Invocation,
        definition: fn() -> clap::Command,
    ) -> anyhow::Result<()> {
        match self {
            Self::Init(command) => command.run(),
            Self::Check(command) => command.run(),
            Self::Run(command) => command.run(&invocation.program),
            Self::Privacy(command) => command.run(),
            Self::Export(command) => command.run(),
            Self::Train(command) => command.run(),
            Self::Enrol(command) => command.run(),
            Self::List(command) => command.run(),
            Self::Remove(command) => command.run(),
            Self::Validate(command) => command.run(),
            Self::Verify(command) => command.run(),
            Self::Identify(command) => command.run(),
            Self::Compare(command) => command.run(&invocation.arguments),
            Self::Explain(command) => command.run(),
            Self::Tokenize(command) => command.run(),
            Self::Count(command) => command.run(),
            Self::Eval(command) => command.run(),
            Self::Cache(command) => command.run(),
            Self::Schema(command) => command.run(),
            Self::Completions(command) => command.run(definition()),
        }
    }
}
