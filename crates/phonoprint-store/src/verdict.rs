//! A likelihood ratio in numbers and words, and the decision that follows from it.

use std::fmt;

use eval_metrics::Costs;
use phonoprint_report::printable;
use serde::Serialize;

use crate::Finding;

/// The answer to one claim.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// Who was claimed.
    pub speaker: String,
    /// The system's score, as `run` gives it.
    pub score: f64,
    /// The natural log of how much likelier the evidence is if the claim is true than if the speaker is
    /// someone else from the population.
    pub llr: f64,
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
    /// The least and greatest `llr` that the background supports.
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

/// The ratio on a verbal scale whose steps are powers of ten.
pub(crate) fn in_words(llr: f64) -> String {
    const STEPS: [(f64, &str); 5] = [
        (10.0, "weak"),
        (100.0, "moderate"),
        (1e3, "moderately strong"),
        (1e4, "strong"),
        (1e6, "very strong"),
    ];
    let size = llr.abs().exp();
    if size < 2.0 {
        return "no support for either proposition".into();
    }
    let step = STEPS.into_iter().find(|&(below, _)| size < below);
    let strength = step.map_or("extremely strong", |(_, words)| words);
    if llr > 0.0 {
        format!("{strength} support for the same speaker")
    } else {
        format!("{strength} support for a different speaker")
    }
}

/// A ratio to about two digits, as `35` or `1/12`.
pub(crate) fn in_numbers(llr: f64) -> String {
    let size = llr.abs().exp();
    let digits = if size < 9.95 {
        format!("{size:.1}")
    } else {
        format!("{size:.0}")
    };
    if llr < 0.0 {
        format!("1/{digits}")
    } else {
        digits
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_and_numbers_follow_the_size_and_direction() {
        assert_eq!(in_words(1.9_f64.ln()), "no support for either proposition");
        assert_eq!(
            in_words(35.0_f64.ln()),
            "moderate support for the same speaker"
        );
        assert_eq!(
            in_words(-(3.0_f64.ln())),
            "weak support for a different speaker"
        );
        assert_eq!(
            [in_numbers(35.2_f64.ln()), in_numbers(0.4_f64.ln())],
            ["35", "1/2.5"]
        );
    }
}
