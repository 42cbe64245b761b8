//! `verify`, `identify`, `compare` and `explain`.

use std::fmt::Display;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{ArgAction, ArgMatches, Args, FromArgMatches};
use phonoprint::{Claim, Costs};
use phonoprint_corpus::ListedCase;

use crate::cases::speaker_of;
use crate::options::{CacheArgs, CasesArgs, CostArgs, SelectionArgs, SideArgs, StoreArgs};
use crate::terminal::{self, print, print_json};

#[derive(Args)]
struct Answer {
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    costs: CostArgs,
}

impl Answer {
    fn print(&self, answer: &(impl Display + serde::Serialize)) -> Result<()> {
        if self.json {
            print_json(answer)
        } else {
            print(answer)
        }
    }
}

/// Judge the claim that some speech is an enrolled speaker's
#[derive(Args)]
#[command(after_help = "\
Examples:
  phonoprint verify store alice call.wav --channel A
  phonoprint verify store alice call.wav --p-target 0.5 --c-miss 1 --json
  phonoprint verify store --cases claims.csv > verdicts.tsv

The exit status is 0 whether the claim is accepted or not.")]
pub struct Verify {
    #[command(flatten)]
    store: StoreArgs,
    /// The claimed speaker
    #[arg(required = true, conflicts_with = "cases")]
    speaker: Option<String>,
    #[command(flatten)]
    cases: CasesArgs,
    #[command(flatten)]
    answer: Answer,
    #[command(flatten)]
    side: SideArgs,
    #[command(flatten)]
    cache: CacheArgs,
}

impl Verify {
    pub fn run(self) -> Result<()> {
        let costs = self.answer.costs.or(Costs::default())?;
        let store = self.store.open()?;
        let workspace = self.cache.workspace()?;
        if let Some(list) = self.cases.list()? {
            let claim = |case: &ListedCase, material| {
                Ok(Claim {
                    speaker: speaker_of(case)?,
                    material,
                })
            };
            return list.answer(
                claim,
                |claims| store.verify_all(claims, costs, &workspace),
                self.answer.json,
            );
        }
        let (speaker, material) = (
            self.speaker.unwrap_or_default(),
            self.side.material(&store)?,
        );
        let verdict = store.verify(&speaker, &material, costs, &workspace)?;
        self.answer.print(&verdict)
    }
}

/// Rank all the enrolled speakers, and name one or none of them
#[derive(Args)]
#[command(
    after_help = "Examples:\n  phonoprint identify store call.wav --p-target 0.9\n  phonoprint identify store --cases calls.csv\n\n--p-target is the prior that the speaker is enrolled at all."
)]
pub struct Identify {
    #[command(flatten)]
    store: StoreArgs,
    #[command(flatten)]
    cases: CasesArgs,
    #[command(flatten)]
    answer: Answer,
    #[command(flatten)]
    side: SideArgs,
    #[command(flatten)]
    cache: CacheArgs,
}

impl Identify {
    pub fn run(self) -> Result<()> {
        let costs = self.answer.costs.or(Costs::new(0.5, 1.0, 1.0)?)?;
        let store = self.store.open()?;
        let workspace = self.cache.workspace()?;
        if let Some(list) = self.cases.list()? {
            let identify = |cases: &[_]| store.identify_all(cases, costs, &workspace);
            return list.answer(|_, material| Ok(material), identify, self.answer.json);
        }
        let identification = store.identify(&self.side.material(&store)?, costs, &workspace)?;
        self.answer.print(&identification)
    }
}

/// Compare known and questioned speech, storing and caching nothing
#[derive(Args)]
#[command(after_help = "\
Examples:
  phonoprint compare store --known interview.wav --questioned call.wav --group male
  phonoprint compare store --known day1.wav --known day2.wav --questioned call.wav --channel B --known-channel 1

--channel, --segments and --speaker-label choose from the questioned files. --channel and --tier also
hold for the known ones, unless --known-channel is given.")]
pub struct Compare {
    #[command(flatten)]
    store: StoreArgs,
    #[command(flatten)]
    known: Known,
    /// The files of the questioned side
    #[arg(long, required = true, num_args = 1.., value_name = "FILE")]
    questioned: Vec<PathBuf>,
    /// The background's group that the known speaker is to be compared with
    #[arg(long)]
    group: Option<String>,
    #[command(flatten)]
    answer: Answer,
    #[command(flatten)]
    selection: SelectionArgs,
    /// The channel of the known files
    #[arg(long, value_name = "CHANNEL")]
    known_channel: Option<String>,
    /// The times to take from a known side; give it once for each --known
    #[arg(long, value_name = "FILE")]
    known_segments: Vec<PathBuf>,
    /// The speaker, as the known transcripts or --known-segments name them
    #[arg(long, value_name = "NAME")]
    known_speaker_label: Option<String>,
}

/// The files after each `--known`, which the derive macro would run together.
struct Known(Vec<Vec<PathBuf>>);

impl Args for Known {
    fn augment_args(command: clap::Command) -> clap::Command {
        let known = clap::arg!(--known <FILE> "The files of one known side; repeat the option for more sides");
        command.arg(
            known
                .required(true)
                .num_args(1..)
                .action(ArgAction::Append)
                .value_parser(clap::value_parser!(PathBuf)),
        )
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Known {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let occurrences = matches.get_occurrences("known").into_iter().flatten();
        Ok(Self(
            occurrences.map(|files| files.cloned().collect()).collect(),
        ))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|known| *self = known)
    }
}

impl Compare {
    pub fn run(self) -> Result<()> {
        let costs = self.answer.costs.or(Costs::default())?;
        let Known(sides) = &self.known;
        ensure!(
            self.known_segments.is_empty() || self.known_segments.len() == sides.len(),
            "give --known-segments once for each --known"
        );
        let store = self.store.open()?;
        let mut known = Vec::new();
        for (index, files) in sides.iter().enumerate() {
            let selection = SelectionArgs {
                channel: self
                    .known_channel
                    .clone()
                    .or(self.selection.channel.clone()),
                segments: self.known_segments.get(index).cloned(),
                speaker_label: self.known_speaker_label.clone(),
                recording: None,
                tier: self.selection.tier.clone(),
            };
            known.push(selection.material(&store, files)?);
        }
        let questioned = self.selection.material(&store, &self.questioned)?;
        let group = self.group.as_deref();
        let verdict = store.compare(&known, group, &questioned, costs, &terminal::workspace())?;
        self.answer.print(&verdict)
    }
}

/// List the n-grams that argue most for and against a claim, and when they occur
#[derive(Args)]
#[command(after_help = "\
Examples:
  phonoprint explain store alice call.wav --top 20
  phonoprint explain store alice call.wav --html > evidence.html")]
pub struct Explain {
    #[command(flatten)]
    store: StoreArgs,
    /// The claimed speaker
    speaker: String,
    /// How many n-grams to list on each side
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    /// List every n-gram that contributes
    #[arg(long, conflicts_with = "top")]
    all: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Print a self-contained web page
    #[arg(long, conflicts_with = "json")]
    html: bool,
    #[command(flatten)]
    side: SideArgs,
    #[command(flatten)]
    cache: CacheArgs,
}

impl Explain {
    pub fn run(self) -> Result<()> {
        let store = self.store.open()?;
        let material = self.side.material(&store)?;
        let top = if self.all { usize::MAX } else { self.top };
        let explanation = store.explain(&self.speaker, &material, top, &self.cache.workspace()?)?;
        if self.json {
            print_json(&explanation)
        } else if self.html {
            print(explanation.html())
        } else {
            print(explanation.table())
        }
    }
}
