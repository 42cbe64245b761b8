//! Rating every enrolled speaker against one test, without holding them all in memory.

use std::path::PathBuf;

use eval_metrics::Costs;
use phonoprint_extract::{Error, ErrorKind, Extractor, Result, Workspace};

use crate::identification::{Contender, Identification};
use crate::rating::{Outcome, Rater};
use crate::speaker::Claimant;
use crate::speakers::Each;
use crate::{Material, Store};

/// So many speakers without models are scored in one batch.
const SPEAKERS_AT_ONCE: usize = 512;

/// What the first pass over the speakers' files makes of one.
enum Found {
    Rated(String, Box<Result<Outcome>>),
    WithoutModels(PathBuf),
}

impl Store {
    /// Ranks everyone enrolled. `costs` holds the prior that the speaker is enrolled at all. The
    /// first is named if a miss of them would cost more than a false alarm on someone who is not.
    pub fn identify(
        &self,
        material: &Material,
        costs: Costs,
        workspace: &Workspace,
    ) -> Result<Identification> {
        let workspace = workspace.for_speaker(None);
        self.identify_with(material, costs, &Extractor::new(&self.streams, &workspace))
    }

    /// Identifies the speaker of each of `cases`, and returns what became of each. One that is refused
    /// stops no other.
    pub fn identify_all(
        &self,
        cases: &[Material],
        costs: Costs,
        workspace: &Workspace,
    ) -> Result<Vec<Result<Identification>>> {
        let mut answers = Vec::new();
        self.identify_each(cases, costs, workspace, |answer| answers.push(answer))?;
        Ok(answers)
    }

    /// As [`identify_all`](Self::identify_all), but hands each answer to `take` as soon as it is known.
    pub fn identify_each(
        &self,
        cases: &[Material],
        costs: Costs,
        workspace: &Workspace,
        mut take: impl FnMut(Result<Identification>),
    ) -> Result<()> {
        let task = workspace.start("identifying", cases.len())?;
        let within = workspace.for_one_of_many();
        let extractor = Extractor::new(&self.streams, &within);
        for material in cases {
            take(self.identify_with(material, costs, &extractor));
            task.advance(1)?;
        }
        Ok(())
    }

    fn identify_with(
        &self,
        material: &Material,
        costs: Costs,
        extractor: &Extractor,
    ) -> Result<Identification> {
        let test = self.questioned(material, extractor)?;
        let Each { readable, damaged } =
            self.rate_everyone(&self.rater(&test.sample, test.reading.as_ref())?)?;
        if readable.is_empty() {
            let nobody = Error::new(
                ErrorKind::Request,
                "no one is enrolled; enrol speakers first",
            );
            return Err(damaged.into_iter().next().unwrap_or(nobody));
        }
        let mut notes = self.caveats();
        let mut rated = Vec::new();
        let mut refused = Vec::new();
        for (speaker, outcome) in readable {
            match outcome {
                Ok(rating) => rated.push(Contender {
                    speaker,
                    score: self.shown_score(&rating),
                    rating,
                }),
                Err(error) => {
                    notes.push(format!("{speaker:?} is {error}."));
                    refused.push(speaker);
                }
            }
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
            test.finding.clone(),
            &self.background,
            notes,
        ))
    }

    /// Each speaker's name and outcome, by name.
    fn rate_everyone(&self, rater: &Rater) -> Result<Each<(String, Outcome)>> {
        let Each {
            readable: found,
            mut damaged,
        } = self.speakers.each(|path| {
            Ok(self
                .speakers
                .read_claimant(path)?
                .map(|claimant| match &claimant {
                    Claimant::Prepared(summary, _) => {
                        Found::Rated(summary.name.clone(), Box::new(rater.rate(&claimant)))
                    }
                    Claimant::Whole(_) => Found::WithoutModels(path.to_owned()),
                }))
        })?;
        let mut readable = Vec::new();
        let mut later = Vec::new();
        for speaker in found {
            match speaker {
                Found::Rated(name, outcome) => readable.push((name, (*outcome)?)),
                Found::WithoutModels(path) => later.push(path),
            }
        }
        for paths in later.chunks(SPEAKERS_AT_ONCE) {
            let mut speakers = Vec::new();
            for path in paths {
                match self.speakers.read_whole(path) {
                    Ok(speaker) => speakers.extend(speaker),
                    Err(error) => damaged.push(error),
                }
            }
            let outcomes = rater.rate_whole(&speakers)?;
            readable.extend(
                speakers
                    .into_iter()
                    .map(|speaker| speaker.summary.name)
                    .zip(outcomes),
            );
        }
        readable.sort_by(|(a, _), (b, _)| a.cmp(b));
        Ok(Each { readable, damaged })
    }
}
