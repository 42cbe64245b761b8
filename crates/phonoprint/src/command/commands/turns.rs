//! `turns`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::Args;
use phonoprint_corpus::{check_writable, write_atomically};

use crate::command::terminal::print;
use crate::{Turn, TurnOptions, Workspace, turns_as_rttm, turns_as_textgrid};

/// Work out who speaks when in a recording of several people
///
/// The turns are only a proposal. Correct them by ear, and then give the file to another command as
/// --segments, with --speaker-label to choose one speaker.
#[derive(Args)]
#[command(verbatim_doc_comment)]
#[command(after_help = "\
Examples:
  phonoprint turns interview.m4a --out interview.TextGrid
  phonoprint enrol store ann interview.m4a --segments interview.TextGrid --speaker-label voice2")]
pub struct Turns {
    /// The recording
    file: PathBuf,
    /// Write the turns to this new file, whose name ends in .rttm or .TextGrid [default: print RTTM]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// How many people speak, if you know
    #[arg(long, value_name = "N")]
    speakers: Option<usize>,
    /// The channel to listen to: 1, 2, A or B, or mix for all of them together
    #[arg(long)]
    channel: Option<String>,
}

impl Turns {
    pub fn run(self) -> Result<()> {
        let options = TurnOptions {
            channel: self.channel.as_deref(),
            speakers: self.speakers,
        };
        let find = || crate::turns(&self.file, options, &Workspace::default());
        let Some(path) = &self.out else {
            return print(turns_as_rttm(&find()?));
        };
        let (as_text, name) = (format_of(path)?, path.display());
        ensure!(
            !path.exists(),
            "{name} exists already, and may hold your corrections; choose another name, or remove it"
        );
        check_writable(path)?;
        let turns = find()?;
        write_atomically(path, |out| out.write_all(as_text(&turns).as_bytes()))?;
        print(format!(
            "{}wrote {name}; check the turns by ear\n",
            summary(&turns)
        ))
    }
}

fn format_of(path: &Path) -> Result<fn(&[Turn]) -> String> {
    match path.extension().unwrap_or_default() {
        ending if ending.eq_ignore_ascii_case("rttm") => Ok(turns_as_rttm),
        ending if ending.eq_ignore_ascii_case("textgrid") => Ok(turns_as_textgrid),
        _ => bail!(
            "{}: give a name that ends in .rttm or .TextGrid",
            path.display()
        ),
    }
}

/// A line for each speaker.
fn summary(turns: &[Turn]) -> String {
    let mut by_speaker: BTreeMap<&str, Vec<&Turn>> = BTreeMap::new();
    for turn in turns {
        by_speaker.entry(&turn.speaker).or_default().push(turn);
    }
    let line = |(speaker, own): (&str, Vec<&Turn>)| {
        let seconds: f64 = own
            .iter()
            .map(|turn| turn.segment.end - turn.segment.start)
            .sum();
        format!(
            "{speaker} speaks for {seconds:.1} s, first at {:.1} s\n",
            own[0].segment.start
        )
    };
    by_speaker.into_iter().map(line).collect()
}
