//! Verifying a claim, comparing two sets of material, and identifying a speaker.

use std::fmt;

use eval_metrics::Costs;
use phonoprint_experiment::NO_SESSIONS;
use phonoprint_extract::{Material, Side, Workspace};
use phonoprint_report::printable;
use phonoprint_systems::{Ratio, Trials};
use serde::Serialize;

use crate::speakers::Speaker;
use crate::verdict::{in_numbers, in_words};
use crate::{Error, Result, Store, Verdict};

/// A speaker and a test side that may be compared.
pub struct Claim {
    pub(crate) speaker: Speaker,
    pub(crate) test: Side,
    pub(crate) material: Material,
}

/// All the enrolled speakers against one test.
#[derive(Debug, Clone, PartialEq, Serialize)]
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

impl Store {
    /// The claim that `material` is by the enrolled speaker `name`.
    pub fn claim(&self, name: &str, material: Material, workspace: &Workspace) -> Result<Claim> {
        self.claim_of(self.speakers.get(name)?, material, workspace)
    }

    /// The claim that `questioned` is by the speaker of the `known` sides, who is not stored.
    pub fn case(
        &self,
        known: &[Material],
        group: Option<&str>,
        questioned: Material,
        workspace: &Workspace,
    ) -> Result<Claim> {
        let mut speaker = Speaker::new(
            "the known speaker",
            group.map(|group| self.group(group)).transpose()?,
        );
        known
            .iter()
            .try_for_each(|side| speaker.add(self.accept(side, workspace)?))?;
        self.claim_of(speaker, questioned, workspace)
    }

    fn claim_of(
        &self,
        speaker: Speaker,
        material: Material,
        workspace: &Workspace,
    ) -> Result<Claim> {
        let test = self.accept(&material, workspace)?;
        speaker.refuse_own(&test)?;
        Ok(Claim {
            speaker,
            test: test.side,
            material,
        })
    }

    /// Scores a claim, calibrates the score and decides at `costs`.
    pub fn verify(&self, Claim { speaker, test, .. }: &Claim, costs: Costs) -> Result<Verdict> {
        let (
            score,
            Ratio {
                llr,
                unbounded,
                bounds,
                ..
            },
        ) = self.rate(std::slice::from_ref(speaker), test)?[0];
        let (threshold, background) = (costs.bayes_threshold(), &self.trained.background);
        let mut notes = self.caveats()?;
        if llr != unbounded {
            notes.push(format!(
                "The ratio is held at {}, the most that a background of {} speakers supports.",
                in_numbers(llr),
                background.speakers
            ));
        }
        if threshold > bounds.1 {
            notes.push("No ratio from this background can reach the threshold; use a larger background, or other costs.".into());
        }
        if let Some(group) = speaker
            .group
            .as_ref()
            .filter(|group| !self.trained.calibrator.knows(group))
        {
            notes.push(format!(
                "The group {group:?} has too few background speakers for a calibration of its own."
            ));
        }
        Ok(Verdict {
            speaker: speaker.name.clone(),
            score,
            llr,
            likelihood_ratio: llr.exp(),
            verbal: background.has_sessions.then(|| in_words(llr)),
            accept: llr >= threshold,
            threshold,
            costs,
            llr_bounds: bounds,
            enrol_sides: speaker.sides.len(),
            group: speaker.group.clone(),
            notes,
        })
    }

    /// Ranks everyone enrolled. The first is named if a miss of them would cost more than a false alarm
    /// on someone who is not enrolled; `costs` holds the prior that the speaker is enrolled at all.
    pub fn identify(
        &self,
        material: &Material,
        costs: Costs,
        workspace: &Workspace,
    ) -> Result<Identification> {
        let speakers = self.speakers.all()?;
        if speakers.is_empty() {
            return Err(Error::Request(
                "no one is enrolled; add speakers with `phonoprint enrol`".into(),
            ));
        }
        let test = self.accept(material, workspace)?;
        speakers
            .iter()
            .try_for_each(|speaker| speaker.refuse_own(&test))?;
        let mut rated: Vec<_> = speakers
            .iter()
            .zip(self.rate(&speakers, &test.side)?)
            .collect();
        rated.sort_by(|(_, (_, a)), (_, (_, b))| {
            b.llr
                .total_cmp(&a.llr)
                .then(b.unbounded.total_cmp(&a.unbounded))
        });

        let weight = |ratio: &Ratio| costs.p_target() / speakers.len() as f64 * ratio.llr.exp();
        let total = rated
            .iter()
            .map(|(_, (_, ratio))| weight(ratio))
            .sum::<f64>()
            + 1.0
            - costs.p_target();
        let candidate = |&(speaker, (score, ratio)): &(&Speaker, (f64, Ratio))| Candidate {
            speaker: speaker.name.clone(),
            score,
            llr: ratio.llr,
            posterior: weight(&ratio) / total,
        };
        let ranking: Vec<Candidate> = rated.iter().map(candidate).collect();
        let p_none = (1.0 - costs.p_target()) / total;
        let speaker = (ranking[0].posterior * costs.c_miss() >= p_none * costs.c_fa())
            .then(|| ranking[0].speaker.clone());
        let mut notes = self.caveats()?;
        if speaker.is_none() && ranking[0].llr == rated[0].1.1.bounds.1 {
            notes.push("The first ratio is held at the most that the background supports, which is too little among so many speakers.".into());
        }
        Ok(Identification {
            speaker,
            ranking,
            p_none,
            costs,
            notes,
        })
    }

    /// Each speaker's score and ratio against `test`.
    pub(crate) fn rate(&self, speakers: &[Speaker], test: &Side) -> Result<Vec<(f64, Ratio)>> {
        let mut trials = Trials::default();
        speakers
            .iter()
            .for_each(|speaker| trials.add(&speaker.name, &speaker.sides, [test]));
        let scores = self.trained.system.score(&trials)?;
        let rate =
            |((speaker, model), scores): ((&Speaker, &phonoprint_systems::Model), Vec<f64>)| {
                if !scores[0].is_finite() {
                    return Err(Error::Refused(format!(
                        "{} gives a score that is no number; check the material",
                        test.id
                    )));
                }
                let ratio = self.trained.calibrator.ratio(
                    &trials,
                    model,
                    model.tests[0],
                    scores[0],
                    speaker.group.as_deref(),
                );
                Ok((
                    if self.trained.reports_ratio_as_score {
                        ratio.llr
                    } else {
                        scores[0]
                    },
                    ratio,
                ))
            };
        speakers
            .iter()
            .zip(&trials.models)
            .zip(scores)
            .map(rate)
            .collect()
    }

    /// What holds for every answer of this store.
    fn caveats(&self) -> Result<Vec<String>> {
        let mut notes = Vec::new();
        if !self.trained.background.has_sessions {
            notes.push(format!(
                "{NO_SESSIONS} The ratio may be overstated, so it is not put in words."
            ));
        }
        for (name, stored) in &self.trained.streams {
            if self.streams[name].has_transcripts() {
                notes.push(format!("Stream {name:?} was trained on given transcripts but aligns recognised words here, so the ratio may be wrong; train without `transcript`."));
            }
            if self.streams[name].recogniser()? != stored.recogniser {
                notes.push(format!("The recogniser of stream {name:?} is not the one that the store was trained with, so the ratio may be wrong."));
            }
        }
        Ok(notes)
    }
}

impl fmt::Display for Identification {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "rank       score       llr  posterior  speaker")?;
        for (
            rank,
            Candidate {
                speaker,
                score,
                llr,
                posterior,
            },
        ) in (1..).zip(&self.ranking)
        {
            writeln!(
                f,
                "{rank:>4}  {score:>10.4}  {llr:>8.3}  {posterior:>9.3}  {}",
                printable(speaker)
            )?;
        }
        let answer = self
            .speaker
            .as_deref()
            .map_or("none of them".into(), printable);
        writeln!(
            f,
            "decision: {answer} (posterior of someone else {:.3}, at {})",
            self.p_none, self.costs
        )?;
        self.notes
            .iter()
            .try_for_each(|note| writeln!(f, "note: {}", printable(note)))
    }
}
