//! The library's errors name no flags. This adds the flag that would cure one.

use crate::{Argument, Error};

/// How to supply what an error asks for, if `command` has a way.
pub fn hint(error: &anyhow::Error, command: &clap::Command) -> Option<&'static str> {
    let argument = match error.downcast_ref::<Error>() {
        Some(error) => error.argument,
        None => error.downcast_ref::<phonoprint_corpus::Error>()?.argument(),
    };
    let hint = match argument? {
        Argument::ExportedTrials => return Some("`phonoprint export --trials` lists them"),
        Argument::Stream => return Some("give each file as STREAM=FILE"),
        Argument::References if command.get_name() == "compare" => "--references PATH",
        Argument::References => {
            return Some(
                "`phonoprint adapt STORE --references PATH --out NEW` makes a store with references",
            );
        }
        Argument::SameConditions if command.get_name() == "compare" => {
            "--references PATH, or --same-conditions"
        }
        Argument::SameConditions => {
            return Some(
                "--same-conditions, or `phonoprint adapt STORE --references PATH --out NEW`",
            );
        }
        Argument::AllowedCommand => "--allow-command TOKEN, or set PHONOPRINT_ALLOW_COMMAND",
        Argument::Anonymised => "--anonymised DIR",
        Argument::Cache => "--cache DIR or --no-cache",
        Argument::Channel if command.get_name() == "compare" => {
            "--channel CHANNEL; it also applies to the known files, unless you give --known-channel"
        }
        Argument::Channel => "--channel CHANNEL",
        Argument::Column => "--column NAME",
        Argument::ExcludeFold => "--exclude-fold FOLD",
        Argument::Format => "--format FORMAT",
        Argument::Group => "--group GROUP",
        Argument::KnownChannel => "--known-channel CHANNEL",
        Argument::KnownSpeakerLabel => "--known-speaker-label NAME",
        Argument::KnownTurns => "--known-segments FILE --known-speaker-label NAME",
        Argument::Key => "--key FILE",
        Argument::Out => "--out DIR",
        Argument::Override => "--set KEY=VALUE",
        Argument::Recording => "--recording NAME",
        Argument::Root => "--set corpus.root=DIR",
        Argument::Scale => "--scale SCALE",
        Argument::Scheduler => "--partition NAME and --sbatch OPTION, or --shard I/N",
        Argument::SpeakerLabel => "--speaker-label NAME",
        Argument::Symbols => "--symbols FILE",
        Argument::System => "--system NAME",
        Argument::Tier => "--tier NAME",
        Argument::Turns => "--segments FILE --speaker-label NAME",
    };
    let flag = hint.trim_start_matches('-').split(' ').next();
    let mut flags = command.get_arguments().map(clap::Arg::get_long);
    flags.any(|long| long == flag).then_some(hint)
}
