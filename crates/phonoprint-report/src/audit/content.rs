//! What an audit found.

use serde::Serialize;

use crate::{Report, ResultMetrics};

/// The findings of a privacy audit.
#[derive(Debug, Clone)]
pub struct Audit {
    /// Each system's results under each attacker.
    pub attacks: Report,
    /// The same systems on speech that is not anonymised.
    pub original: Report,
    /// The speakers under the [widest](Self::widest) attack, the most exposed first.
    pub speakers: Vec<Exposure>,
    /// The systems that read material which the anonymiser left as it is, such as reference transcripts.
    pub untouched: Vec<String>,
}

/// How easily one speaker is found.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Exposure {
    /// Their name.
    pub speaker: String,
    /// The number of their target trials.
    pub trials: usize,
    /// How often they come first in the largest crowd.
    pub top1: f64,
    /// The mean of their own score less the best other speaker's. It orders equal rates.
    pub margin: f64,
    /// What each system but the fusions makes of them under the same attacker, the most telling first.
    pub evidence: Vec<Giveaway>,
}

/// One kind of evidence about one speaker.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Giveaway {
    /// The system's name.
    pub system: String,
    /// How often it puts the speaker first in the largest crowd.
    pub top1: f64,
    /// What adds most to the speaker's scores, in words. Only the most exposed speakers have any, and
    /// only under systems that can be explained.
    pub features: Vec<String>,
}

impl Audit {
    /// Whether a system counts towards the headline. One that is [untouched](Self::untouched) does only
    /// if there is no other.
    pub fn counts(&self, system: &str) -> bool {
        let is_untouched = |name: &str| self.untouched.iter().any(|own| own == name);
        !is_untouched(system) || self.attacks.results().all(|own| is_untouched(&own.system))
    }

    /// The results of the systems that count, among the attacks or on the original speech.
    pub(super) fn counted<'a>(
        &'a self,
        report: &'a Report,
    ) -> impl Iterator<Item = &'a ResultMetrics> {
        report
            .results()
            .filter(|result| self.counts(&result.system))
    }

    /// The result with the lowest EER, over all attackers, enrolment sizes and systems that
    /// [count](Self::counts).
    pub fn strongest(&self) -> Option<&ResultMetrics> {
        self.counted(&self.attacks)
            .min_by(|a, b| a.eer.total_cmp(&b.eer))
    }

    /// The strongest attack at the smallest enrolment size, at which most speakers have trials.
    pub fn widest(&self) -> Option<&ResultMetrics> {
        let results = self.counted(&self.attacks);
        results.min_by(|a, b| a.by_size_then_eer(b))
    }
}
