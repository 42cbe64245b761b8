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
        let extractor = Extractor::new(&self.streams, workspace);
        let test = self.questioned(material, &extractor)?;
        self.judge(&speaker, &test.side, costs, &extractor)
    }

    /// Judges the claim that `questioned` is by the speaker of the `known` sides, who is compared
    /// with the background's `group`. Nothing is added to the store.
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
        let extractor = Extractor::new(&self.streams, workspace);
        let mut speaker = SpeakerFile::new("the known speaker", self.group(group)?);
        for material in known {
            let inputs = material.inputs(&self.streams, &speaker.name, speaker.group.as_deref())?;
            speaker.add(&self.accept(&inputs, &extractor)?)?;
        }
        let test = self.questioned(questioned, &extractor)?;
        self.judge(&speaker, &test.side, costs, &extractor)
    }

    /// Ranks everyone enrolled. `costs` holds the prior that the speaker is enrolled at all. The
    /// first is named if a miss of them would cost more than a false alarm on someone who is not.
    pub fn identify(
        &self,
        material: &Material,
        costs: Costs,
        workspace: &Workspace,
    ) -> Result<Identification> {
        let speakers = self.speakers.all()?;
        if speakers.is_empty() {
            return Err(Error::new(
                ErrorKind::Request,
                "no one is enrolled; enrol speakers first",
            ));
        }
        let extractor = Extractor::new(&self.streams, workspace);
        let test = self.questioned(material, &extractor)?;
        let ratios = self.rate(&speakers, &test.side)?;
        let rated = speakers
            .into_iter()
            .zip(ratios)
            .map(|(speaker, ratio)| Rated {
                speaker: speaker.name,
                score: self.shown_score(&ratio),
                ratio,
            });
        Ok(Identification::new(
            rated.collect(),
            costs,
            self.caveats(&extractor)?,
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
        extractor: &Extractor,
    ) -> Result<Verdict> {
        let ratio = self.rate(std::slice::from_ref(speaker), test)?[0];
        let threshold = costs.bayes_threshold();
        let mut notes = self.caveats(extractor)?;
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
        if let Some(group) = &speaker.group
            && !self.system.knows(group)
        {
            notes.push(format!(
                "The group {group:?} has too few background speakers for a calibration of its own."
            ));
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
    fn caveats(&self, extractor: &Extractor) -> Result<Vec<String>> {
        let mut notes = Vec::new();
        if !self.background.has_sessions {
            let note = "The manifest marks no sessions, so a speaker's sides may share a device and \
                        a room. The ratio may be overstated, so it is not put in words.";
            notes.push(note.into());
        }
        for (name, stream) in &self.streams {
            if stream.transcript.is_some() {
                notes.push(format!(
                    "Stream {name:?} was trained on given transcripts but aligns recognised words \
                     here, so the ratio may be wrong; train without `transcript`."
                ));
            }
            if extractor.recogniser_digest(name)? != self.recognisers[name] {
                notes.push(format!(
                    "The recogniser of stream {name:?} is not the one that the store was trained \
                     with, so the ratio may be wrong."
                ));
            }
        }
        Ok(notes)
    }
}

/// A trial of each speaker against `test`, which must hold none of their own material.
pub(crate) fn trials(speakers: &[SpeakerFile], test: &Side) -> Result<Trials> {
    let mut trials = Trials::default();
    for speaker in speakers {
        speaker.refuse_own(test)?;
        trials.add(&speaker.name, &speaker.enrolment(), [test]);
    }
    Ok(trials)
}
