//! `verify`, `identify` and `explain`.

use crate::{Claim, Costs};
use anyhow::{Result, ensure};
use clap::Args;
use phonoprint_corpus::ListedCase;

use crate::command::cases::{CasesArgs, speaker_of};
use crate::command::options::{Answer, CacheArgs, SideArgs, StoreArgs};
use crate::command::terminal::{ignoring_closed_pipe, print, print_answer, print_json};

/// Judge whether some speech is by a given enrolled speaker
///
/// This prints a likelihood ratio, which says how many times as likely the evidence is if the claim is
/// true as if someone else spoke. It then accepts or rejects the claim, using the prior and the costs
/// under "Decision".
#[derive(Args)]
#[command(verbatim_doc_comment)]
#[command(after_help = "\
Examples:
  phonoprint verify store alice call.wav --channel A
  phonoprint verify store alice call.wav --p-target 0.5 --c-miss 1 --json
  phonoprint verify store --cases claims.csv > verdicts.tsv

The exit status is 0 if the claim is accepted, 3 if it is rejected, and 1 if it gets no answer.
For a list it is 0 only if every claim is accepted.")]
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
        let store = self.answer.tell(self.store.open()?);
        let workspace = self.cache.workspace()?;
        if let Some(list) = self.cases.list()? {
            let claim = |case: &ListedCase, material| {
                let speaker = speaker_of(case)?;
                Ok(Claim { speaker, material })
            };
            let mut are_all_accepted = true;
            let verify_each = |claims: &[Claim], print: &mut dyn FnMut(_)| {
                store.verify_each(claims, costs, &workspace, |verdict| {
                    are_all_accepted &= verdict.as_ref().is_ok_and(|verdict| verdict.accept);
                    print(verdict);
                })
            };
            list.answer(claim, verify_each, self.answer.json)?;
            return Rejected::unless(are_all_accepted);
        }
        let speaker = self.speaker.unwrap_or_default();
        let material = self.side.material(&store)?;
        let verdict = store.verify(&speaker, &material, costs, &workspace);
        let verdict = self.answer.print_bare_score(verdict)?;
        ignoring_closed_pipe(print_answer(self.answer.json, &verdict, &verdict))?;
        Rejected::unless(verdict.accept)
    }
}

/// Ends the command with a status of its own, so that a script cannot take a rejection for success.
#[derive(Debug, thiserror::Error)]
#[error("the claim is rejected")]
pub struct Rejected;

impl Rejected {
    pub const STATUS: u8 = 3;

    fn unless(is_accepted: bool) -> Result<()> {
        ensure!(is_accepted, Self);
        Ok(())
    }
}

/// Find which enrolled speaker, if any, spoke some speech
///
/// This ranks everyone who is enrolled. It names the first only if the evidence is strong enough, given
/// how many are enrolled and that the speaker may be none of them.
#[derive(Args)]
#[command(verbatim_doc_comment)]
#[command(
    after_help = "Examples:\n  phonoprint identify store call.wav --p-target 0.9\n  phonoprint identify store --cases \
        calls.csv\n\nHere --p-target is the prior probability that the speaker is enrolled at all.\nIts default is 0.5, and that of --c-miss is 1."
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
        let store = self.answer.tell(self.store.open()?);
        let workspace = self.cache.workspace()?;
        if let Some(list) = self.cases.list()? {
            let identify = |cases: &[_], print: &mut dyn FnMut(_)| {
                store.identify_each(cases, costs, &workspace, print)
            };
            return list.answer(|_, material| Ok(material), identify, self.answer.json);
        }
        let identification = store.identify(&self.side.material(&store)?, costs, &workspace)?;
        print_answer(self.answer.json, &identification, &identification)
    }
}

/// Show which sounds or words count for and against a claimed speaker
///
/// This divides the score that `verify` gives among the kinds of evidence, and lists the n-grams (short
/// sequences of phones or words) that raise and lower it most.
#[derive(Args)]
#[command(verbatim_doc_comment)]
#[command(after_help = "\
Examples:
  phonoprint explain store alice call.wav --top 20
  phonoprint explain store alice call.wav --html > evidence.html")]
pub struct Explain {
    #[command(flatten)]
    store: StoreArgs,
    /// The claimed speaker
    speaker: String,
    /// How many n-grams to list for the claim, and how many against it
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    /// List every n-gram that contributes
    #[arg(long, conflicts_with = "top")]
    all: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// State that the samples were recorded and processed as the store's background was, where the store cannot check
    /// it
    #[arg(long)]
    same_conditions: bool,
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
        let mut store = self.store.open()?;
        if self.same_conditions {
            store.state_same_conditions();
        }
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
