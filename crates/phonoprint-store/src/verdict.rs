//! A likelihood ratio in numbers and words, and the decision that follows from it.

use std::fmt;

use eval_metrics::Costs;
use phonoprint_report::{in_numbers, interval_in_words, printable};
use serde::Serialize;

use crate::Finding;

/// The answer to one claim.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
#[must_use = "a verdict may be a rejection; look at `accept`"]
pub struct Verdict {
    /// Who was claimed.
    pub speaker: String,
    /// The system's score, as `run` gives it.
    pub score: f64,
    /// The natural log of how much likelier the evidence is if the claim is true than if the speaker is
    /// someone else from the population.
    pub llr: f64,
    /// The 95% interval of the `llr` over other backgrounds of the same population, with as many
    /// speakers or up to twice as many. A store of version 1 has none.
    pub llr_interval: Option<[f64; 2]>,
    /// e to the `llr`.
    pub likelihood_ratio: f64,
    /// The ratio in words. Absent if the background marks no sessions.
    pub verbal: Option<String>,
    /// Whether accepting the claim has the lower expected cost.
    pub accept: bool,
    /// The `llr` from which a claim is accepted.
    pub threshold: f64,
    /// The prior and costs behind the threshold.
    #[serde(flatten)]
    pub costs: Costs,
    /// The least and greatest `llr` that the background can test. They are no interval.
    pub llr_bounds: [f64; 2],
    /// How many sides the speaker is enrolled on.
    pub enrol_sides: usize,
    /// The population, if the speaker has one.
    pub group: Option<String>,
    /// The condition and length of the known speech.
    pub known: Finding,
    /// Those of the questioned speech.
    pub questioned: Finding,
    /// Caveats, as whole sentences.
    pub notes: Vec<String>,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let group = self.group.as_ref().map_or(String::new(), |group| {
            format!(", group {}", printable(group))
        });
        let plural = if self.enrol_sides == 1 { "" } else { "s" };
        writeln!(
            f,
            "speaker           {} ({} side{plural}{group})",
            printable(&self.speaker),
            self.enrol_sides
        )?;
        writeln!(f, "known             {}", self.known)?;
        writeln!(f, "questioned        {}", self.questioned)?;
        writeln!(f, "score             {:.6}", self.score)?;
        writeln!(f, "llr               {:.3} (natural log)", self.llr)?;
        let verbal = self
            .verbal
            .as_ref()
            .map_or(String::new(), |words| format!(": {words}"));
        writeln!(f, "likelihood ratio  {}{verbal}", in_numbers(self.llr))?;
        if let Some(interval) = self.llr_interval {
            writeln!(
                f,
                "95% interval      {}",
                interval_in_words(interval, self.llr_bounds)
            )?;
        }
        let decision = if self.accept { "accept" } else { "reject" };
        writeln!(
            f,
            "decision          {decision} (threshold {:.3} at {})",
            self.threshold, self.costs
        )?;
        for note in &self.notes {
            writeln!(f, "note: {}", printable(note))?;
        }
        Ok(())
    }
}
