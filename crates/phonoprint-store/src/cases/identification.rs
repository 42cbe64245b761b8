//! All the enrolled speakers against one test.

use std::collections::BTreeMap;
use std::fmt;

use eval_metrics::Costs;
use phonoprint_error::{Error, Result};
use phonoprint_report::printable;
use serde::Serialize;

use super::grounds;
use super::rating::Rating;
use crate::{Finding, Store};

/// The ranking of the enrolled speakers, and the decision that follows from it.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Identification {
    /// The best candidate, or `None` for "none of them".
    pub speaker: Option<String>,
    /// The likeliest first, and last those whose comparison is refused.
    pub ranking: Vec<Candidate>,
    /// The posterior probability that the speaker is none of those who have a ratio.
    pub p_none: f64,
    /// The prior that the speaker is enrolled, and the costs.
    #[serde(flatten)]
    pub costs: Costs,
    /// The condition and length of the speech.
    pub questioned: Finding,
    /// Caveats, as whole sentences.
    pub notes: Vec<String>,
}

/// One enrolled speaker's standing.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Candidate {
    /// Their name.
    pub speaker: String,
    /// The system's score. The next three are `None` where there is no ratio, and so is this where the
    /// comparison is refused.
    pub score: Option<f64>,
    /// The calibrated natural-log likelihood ratio.
    pub llr: Option<f64>,
    /// The probability that it is they, with the prior shared equally among the enrolled.
    pub posterior: Option<f64>,
    /// The condition and length of their enrolment, unless the comparison is refused.
    pub known: Option<Finding>,
}

impl Identification {
    /// The `outcomes` are by name. Speakers who have no ratio, or whose files are `damaged`, keep their share
    /// of the prior.
    pub(crate) fn new(
        store: &Store,
        outcomes: Vec<(String, Result<Rating>)>,
        damaged: &[Error],
        costs: Costs,
        questioned: Finding,
    ) -> Self {
        let (mut rated, mut without, mut notes) = (Vec::new(), Vec::new(), grounds::caveats(store));
        let mut withheld: BTreeMap<String, Vec<String>> = BTreeMap::new();
        let everyone = outcomes.len();
        for (speaker, outcome) in outcomes {
            let score = match outcome {
                Ok(Rating {
                    withheld: Some(reason),
                    score,
                    ..
                }) => {
                    withheld
                        .entry(reason.message)
                        .or_default()
                        .push(speaker.clone());
                    Some(score)
                }
                Ok(rating) => {
                    rated.push(rating);
                    continue;
                }
                Err(error) => {
                    notes.push(format!("{speaker:?} is {error}."));
                    None
                }
            };
            without.push(Candidate {
                speaker,
                score,
                llr: None,
                posterior: None,
                known: None,
            });
        }
        notes.extend(
            withheld
                .into_iter()
                .map(|(reason, names)| match names.len() == everyone {
                    true => format!("There is no ratio, since {reason}."),
                    false => format!("There is no ratio for {names:?}, since {reason}."),
                }),
        );
        notes.extend(
            damaged
                .iter()
                .map(|error| format!("A speaker is left out: {error}.")),
        );
        rated.sort_by(|Rating { ratio: a, .. }, Rating { ratio: b, .. }| {
            b.llr
                .total_cmp(&a.llr)
                .then(b.unbounded.total_cmp(&a.unbounded))
        });
        let score = |candidate: &Candidate| candidate.score.unwrap_or(f64::NEG_INFINITY);
        without.sort_by(|a, b| score(b).total_cmp(&score(a)));
        let unrated = without.len() + damaged.len();
        let prior = costs.p_target() / (rated.len() + unrated) as f64;
        let weight = |rated: &Rating| prior * rated.ratio.llr.exp();
        let of_others = 1.0 - costs.p_target() + prior * unrated as f64;
        let total = rated.iter().map(weight).sum::<f64>() + of_others;
        let is_named = |best: &&Rating| weight(best) * costs.c_miss() >= of_others * costs.c_fa();
        let speaker = rated
            .first()
            .filter(is_named)
            .map(|best| best.speaker.name.clone());
        let needed = (of_others * costs.c_fa() / (prior * costs.c_miss())).ln();
        let uppers = rated.iter().map(|rated| rated.ratio.bounds.upper);
        if let Some(upper) = uppers.reduce(f64::max).filter(|&upper| upper < needed) {
            notes.push(format!(
                "No one can be named among {} speakers, whatever the speech. {} With fewer candidates or other costs, \
                 a lower ratio would be enough.",
                rated.len() + unrated,
                 grounds::size_for(store, needed, upper, None)
            ));
        }
        let with_ratios = rated.iter().map(|rated| Candidate {
            speaker: rated.speaker.name.clone(),
            score: Some(rated.score),
            llr: Some(rated.ratio.llr),
            posterior: Some(weight(rated) / total),
            known: Some(rated.known.clone()),
        });
        Self {
            speaker,
            ranking: with_ratios.chain(without).collect(),
            p_none: of_others / total,
            costs,
            questioned,
            notes,
        }
    }
}

impl fmt::Display for Identification {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "rank       score       llr  posterior  speaker")?;
        for (rank, row) in (1..).zip(&self.ranking) {
            let figures = match (row.score, row.llr, row.posterior) {
                (Some(score), Some(llr), Some(posterior)) => {
                    format!("{score:>10.4}  {llr:>8.3}  {posterior:>9.3}")
                }
                (Some(score), ..) => format!("{score:>10.4}  {:>19}", "no ratio"),
                _ => "refused".into(),
            };
            writeln!(f, "{rank:>4}  {figures:>31}  {}", printable(&row.speaker))?;
        }
        if self.ranking.iter().all(|row| row.llr.is_none()) {
            writeln!(f, "decision: none can be made")?;
        } else {
            let answer = self
                .speaker
                .as_deref()
                .map_or("none of them".into(), printable);
            let (p_none, costs) = (self.p_none, self.costs);
            writeln!(
                f,
                "decision: {answer} (posterior of someone else {p_none:.3}, at {costs})"
            )?;
        }
        writeln!(f, "questioned: {}", self.questioned)?;
        for note in &self.notes {
            writeln!(f, "note: {}", printable(note))?;
        }
        Ok(())
    }
}
