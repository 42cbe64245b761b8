//! All the enrolled speakers against one test.

use std::fmt;

use eval_metrics::Costs;
use phonoprint_report::printable;
use phonoprint_systems::Ratio;
use serde::Serialize;

/// The ranking of the enrolled speakers, and the decision that follows from it.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Identification {
    /// The best candidate, or `None` for "none of them".
    pub speaker: Option<String>,
    /// The likeliest first.
    pub ranking: Vec<Candidate>,
    /// The posterior probability that the speaker is not enrolled.
    pub p_none: f64,
    /// The prior that the speaker is enrolled, and the costs.
    #[serde(flatten)]
    pub costs: Costs,
    /// Caveats, as whole sentences.
    pub notes: Vec<String>,
}

/// One enrolled speaker's standing.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Candidate {
    /// Their name.
    pub speaker: String,
    /// The system's score.
    pub score: f64,
    /// The calibrated natural-log likelihood ratio.
    pub llr: f64,
    /// The probability that it is they, with the prior shared equally among the enrolled.
    pub posterior: f64,
}

pub(crate) struct Rated {
    pub speaker: String,
    pub score: f64,
    pub ratio: Ratio,
}

impl Identification {
    /// `rated` is not empty.
    pub(crate) fn new(mut rated: Vec<Rated>, costs: Costs, mut notes: Vec<String>) -> Self {
        rated.sort_by(|Rated { ratio: a, .. }, Rated { ratio: b, .. }| {
            b.llr
                .total_cmp(&a.llr)
                .then(b.unbounded.total_cmp(&a.unbounded))
        });
        let prior = costs.p_target() / rated.len() as f64;
        let weight = |rated: &Rated| prior * rated.ratio.llr.exp();
        let total = rated.iter().map(weight).sum::<f64>() + 1.0 - costs.p_target();
        let p_none = (1.0 - costs.p_target()) / total;
        let best = &rated[0];
        let is_named = weight(best) / total * costs.c_miss() >= p_none * costs.c_fa();
        if !is_named && best.ratio.llr == best.ratio.bounds.upper {
            let note = "The first ratio is held at the most that the background supports, which is \
                        too little among so many speakers.";
            notes.push(note.into());
        }
        let ranking = rated.iter().map(|rated| Candidate {
            speaker: rated.speaker.clone(),
            score: rated.score,
            llr: rated.ratio.llr,
            posterior: weight(rated) / total,
        });
        Self {
            speaker: is_named.then(|| best.speaker.clone()),
            ranking: ranking.collect(),
            p_none,
            costs,
            notes,
        }
    }
}

impl fmt::Display for Identification {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "rank       score       llr  posterior  speaker")?;
        for (rank, row) in (1..).zip(&self.ranking) {
            let (score, llr, posterior) = (row.score, row.llr, row.posterior);
            let speaker = printable(&row.speaker);
            writeln!(
                f,
                "{rank:>4}  {score:>10.4}  {llr:>8.3}  {posterior:>9.3}  {speaker}"
            )?;
        }
        let answer = self
            .speaker
            .as_deref()
            .map_or("none of them".into(), printable);
        let (p_none, costs) = (self.p_none, self.costs);
        writeln!(
            f,
            "decision: {answer} (posterior of someone else {p_none:.3}, at {costs})"
        )?;
        for note in &self.notes {
            writeln!(f, "note: {}", printable(note))?;
        }
        Ok(())
    }
}
