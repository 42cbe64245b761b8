//! Verifying a claim, comparing two sets of material, and identifying a speaker.

use eval_metrics::Costs;
use phonoprint_extract::{Error, ErrorKind, Extractor, Result, Side, SideInputs, Workspace};
use phonoprint_systems::{Ratio, Trials};

use crate::format::SpeakerFile;
use crate::identification::{Identification, Rated};
use crate::screen::refusal;
use crate::verdict::{Verdict, in_numbers, in_words};
use crate::{Material, Store};

/// Questioned material that has passed the store's checks.
pub(crate) struct Questioned {
    pub inputs: SideInputs,
    pub side: Side,
}

impl Store {
    /// Judges the claim that `material` is by the enrolled speaker `name`, and decides at `costs`.
    pub fn verify(
        &self,
        name: &str,
        material: &Material,
        costs: Costs,
        workspace: &Workspace,
    ) -> Result<Verdict> {
        let speaker = self.speakers.get(name)?;
        let workspace = workspace.for_speaker(Some(name));
        let extractor = Extractor::new(&self.streams, &workspace);
        let test = self.questioned(material, &extractor)?;
        self.judge(&speaker, &test.side, costs)
    }

    /// Judges the claim that `questioned` is by the speaker of the `known` sides, who is compared
    /// with the background's `group`. Nothing is stored or cached.
    pub fn compare(
        &self,
        known: &[Material],
        group: Option<&str>,
        questioned: &Material,
        costs: Costs,
        workspace: &Workspace,
    ) -> Result<Verdict> {
        if known.is_empty() {
            return Err(Error::new(
                ErrorKind::Request,
                "there is no known side; give one or more",
            ));
        }
        let workspace = workspace.for_speaker(None);
        let extractor = Extractor::new(&self.streams, &workspace);
        let mut speaker = SpeakerFile::new("the known speaker", self.group(group)?);
        for material in known {
            let inputs = material.inputs(&self.streams, &speaker.name, speaker.group.as_deref())?;
            speaker.add(&self.accept(&inputs, &extractor)?)?;
        }
        let test = self.questioned(questioned, &extractor)?;
        self.judge(&speaker, &test.side, costs)
    }

    /// Ranks everyone enrolled. `costs` holds the prior that the speaker is enrolled at all. The
    /// first is named if a miss of them would cost more than a false alarm on someone who is not.
    pub fn identify(
        &self,
        material: &Material,
        costs: Costs,
        workspace: &Workspace,
    ) -> Result<Identification> {
        let (speakers, damaged) = self.speakers.all()?;
        if speakers.is_empty() {
            let nobody = Error::new(
                ErrorKind::Request,
                "no one is enrolled; enrol speakers first",
            );
            return Err(damaged.into_iter().next().unwrap_or(nobody));
        }
        let workspace = workspace.for_speaker(None);
        let test = self.questioned(material, &Extractor::new(&self.streams, &workspace))?;
        let ratios = self.rate(&speakers, &test.side)?;
        let mut notes = self.caveats();
        let mut rated = Vec::new();
        let mut refused = Vec::new();
        for (speaker, ratio) in speakers.into_iter().zip(ratios) {
            if let Err(error) = self.refuse_uncalibrated(speaker.group.as_ref()) {
                notes.push(format!("{:?} is {error}.", speaker.name));
                refused.push(speaker.name);
                continue;
            }
            let (speaker, score) = (speaker.name, self.shown_score(&ratio));
            rated.push(Rated {
                speaker,
                score,
                ratio,
            });
        }
        notes.extend(
            damaged
                .iter()
                .map(|error| format!("A speaker is left out: {error}.")),
        );
        Ok(Identification::new(
            rated,
            refused,
            damaged.len(),
            costs,
            notes,
        ))
    }

    pub(crate) fn questioned(
        &self,
        material: &Material,
        extractor: &Extractor,
    ) -> Result<Questioned> {
        let inputs = material.inputs(&self.streams, "the questioned speaker", None)?;
        let side = self.accept(&inputs, extractor)?;
        Ok(Questioned { inputs, side })
    }

    pub(crate) fn judge(
        &self,
        speaker: &SpeakerFile,
        test: &Side,
        costs: Costs,
    ) -> Result<Verdict> {
        self.refuse_uncalibrated(speaker.group.as_ref())?;
        let ratio = self.rate(std::slice::from_ref(speaker), test)?[0];
        let threshold = costs.bayes_threshold();
        let mut notes = self.caveats();
        if ratio.llr != ratio.unbounded {
            notes.push(format!(
                "The ratio is held at {}, the most that a background of {} speakers supports.",
                in_numbers(ratio.llr),
                self.background.speakers
            ));
        }
        if threshold > ratio.bounds.upper {
            let note = "No ratio from this background can reach the threshold; use a larger \
                        background, or other costs.";
            notes.push(note.into());
        }
        Ok(Verdict {
            speaker: speaker.name.clone(),
            score: self.shown_score(&ratio),
            llr: ratio.llr,
            likelihood_ratio: ratio.llr.exp(),
            verbal: self.background.has_sessions.then(|| in_words(ratio.llr)),
            accept: ratio.llr >= threshold,
            threshold,
            costs,
            llr_bounds: [ratio.bounds.lower, ratio.bounds.upper],
            enrol_sides: speaker.sides.len(),
            group: speaker.group.clone(),
            notes,
        })
    }

    /// Each speaker's score and ratio against `test`.
    fn rate(&self, speakers: &[SpeakerFile], test: &Side) -> Result<Vec<Ratio>> {
        let ratios = self.system.ratios(&trials(speakers, test)?)?.concat();
        if !ratios.iter().all(|ratio| ratio.score.is_finite()) {
            let name = &test.id;
            return Err(refusal(format!(
                "{name} gives a score that is no number; check the material"
            )));
        }
        Ok(ratios)
    }

    /// The score as a run of the same system gives it.
    fn shown_score(&self, ratio: &Ratio) -> f64 {
        if self.reports_ratio_as_score {
            ratio.llr
        } else {
            ratio.score
        }
    }

    /// What holds for every answer of this store.
    fn caveats(&self) -> Vec<String> {
        if self.background.has_sessions {
            return Vec::new();
        }
        let note = "The manifest marks no sessions, so a speaker's sides may share a device and a \
                    room. The ratio may be overstated, so it is not put in words.";
        vec![note.into()]
    }
}

/// A trial of each speaker against `test`, which must hold none of their own material.
pub(crate) fn trials(speakers: &[SpeakerFile], test: &Side) -> Result<Trials> {
    let mut trials = Trials::default();
    trials.must_converge = true;
    for speaker in speakers {
        speaker.refuse_own(test)?;
        trials.add(&speaker.name, &speaker.enrolment(), [test]);
    }
    Ok(trials)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_solver_must_converge_in_casework() {
        let test = Side::new(Default::default(), []);
        assert!(trials(&[], &test).unwrap().must_converge);
    }
}
