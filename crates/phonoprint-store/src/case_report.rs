//! One comparison with all that is needed to defend it and to check it.

use eval_metrics::Costs;
use phonoprint_corpus::DataFile;
use phonoprint_extract::{Extractor, Result, Workspace};
use phonoprint_report::{
    Case, CaseSample, Conclusion, ConditionMeasure, File, GroupedEvidence, Propositions, Role,
};
use serde::Serialize;

use crate::case_files::{CaseFile, Fingerprint};
use crate::casework::{Compared, Examined};
use crate::disk::{self, damaged, io_error};
use crate::evidence::{Sides, add_places};
use crate::format::{Population, Subject};
use crate::{Material, Store, Verdict, records};

/// What the examiner adds to a report, or leaves out of it.
#[derive(Debug, Clone, Default)]
pub struct ReportOptions {
    /// A name for the case.
    pub title: Option<String>,
    /// Who the population is, in words.
    pub population: Option<String>,
    /// The command that repeats the comparison.
    pub command: Option<String>,
    /// Whether clips and the text around words are left out, since they are personal data.
    pub omits_clips: bool,
    /// The prior and costs of the verdict's decision, which the page does not show.
    pub costs: Costs,
}

/// A verdict with its material, its validation and its evidence.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct CaseReport {
    /// The ratio.
    #[serde(flatten)]
    pub verdict: Verdict,
    /// What it rests on.
    #[serde(flatten)]
    pub case: Case,
}

impl CaseReport {
    /// One self-contained page, which also prints.
    pub fn html(&self) -> String {
        let verdict = &self.verdict;
        self.case.html(&Conclusion {
            llr: verdict.llr,
            interval: verdict.llr_interval,
            bounds: verdict.llr_bounds,
            verbal: verdict.verbal.as_deref(),
        })
    }

    /// The places of the strongest evidence as Praat TextGrids. Material without times gives none.
    pub fn textgrids(&self) -> Vec<File> {
        self.case.textgrids()
    }
}

impl Store {
    /// Compares as [`compare`](Self::compare) does, and makes the report of that case.
    pub fn report(
        &self,
        known: &[Material],
        group: Option<&str>,
        questioned: &Material,
        options: &ReportOptions,
        workspace: &Workspace,
    ) -> Result<CaseReport> {
        let store_sha256 = self.sha256()?;
        let file = self.validation_file()?;
        let population = file.as_ref().map(|file| file.population()).transpose()?;
        let trials = file
            .as_ref()
            .map(|file| file.trials())
            .transpose()?
            .unwrap_or_default();
        let workspace = workspace.for_speaker(None);
        let extractor = Extractor::new(&self.streams, &workspace);
        let compared = self.compared(known, group, questioned, &extractor)?;
        let verdict = self.verdict(
            &compared.speaker,
            &compared.questioned,
            &compared.rating,
            options.costs,
        )?;

        let (mut samples, mut files) = (Vec::new(), Vec::new());
        for (number, side) in (1..).zip(compared.known.iter().chain([&compared.questioned])) {
            let (role, name) = match compared.known.len() {
                count if number > count => (Role::Questioned, "Questioned".into()),
                1 => (Role::Known, "Known".into()),
                _ => (Role::Known, format!("Known {number}")),
            };
            files.extend(CaseFile::of_side(&side.inputs, role, &name, &extractor)?);
            samples.push(self.describe(side, role, name, population.as_ref())?);
        }
        let mut evidence = self.evidence(&compared, verdict.score, population.as_ref())?;
        if let Some(evidence) = &mut evidence {
            add_places(evidence, &files, &self.needs, !options.omits_clips)?;
        }
        // The digests, the clips and the ratio must all be of the same bytes.
        for side in compared.known.iter().chain([&compared.questioned]) {
            extractor.confirm_unchanged(&side.inputs)?;
        }
        let validation = self.validate_case(&trials, &compared);
        let case = Case {
            title: options.title.clone(),
            propositions: self.propositions(verdict.group.as_deref(), population.as_ref(), options),
            samples,
            inputs: files.into_iter().map(|file| file.entry).collect(),
            caveats: self.caveats_of_case(&compared, validation.as_ref()),
            validation,
            evidence,
            evidence_notes: self.notes_on_case(&compared),
            has_clips: !options.omits_clips,
            system: self.name.clone(),
            version: format!("phonoprint {}", env!("CARGO_PKG_VERSION")),
            store_sha256,
            command: options.command.clone(),
        };
        Ok(CaseReport { verdict, case })
    }

    /// The digest of the system's file, which must still be the one that was opened.
    fn sha256(&self) -> Result<String> {
        let path = self.speakers.store.join(disk::SYSTEM);
        let digest = Fingerprint::of(&DataFile::at(&path))?.sha256;
        if records::stated_checksum(&path).map_err(io_error(&path))? != self.speakers.system {
            return Err(damaged(&path, "it was replaced after the store was opened"));
        }
        Ok(digest)
    }

    /// There is none if the score is no sum over n-grams.
    fn evidence(
        &self,
        compared: &Compared,
        score: f64,
        population: Option<&Population>,
    ) -> Result<Option<GroupedEvidence>> {
        let sides = Sides {
            known: compared
                .known
                .iter()
                .map(|side| &side.sample.whole)
                .collect(),
            questioned: &compared.questioned.sample.whole,
            group: compared.speaker.group.as_deref(),
            condition: compared.questioned.condition(),
        };
        match self.terms(&sides) {
            Err(phonoprint_systems::Error::Opaque(_)) => Ok(None),
            terms => self.grouped(&terms?, score, &sides, population).map(Some),
        }
    }

    fn describe(
        &self,
        side: &Examined,
        role: Role,
        name: String,
        population: Option<&Population>,
    ) -> Result<CaseSample> {
        let mut measures = Vec::new();
        for view in &self.conditions.views {
            for plain in view.plain_values(&*side.sample.whole.measures(view)?) {
                let subject = Subject::of_condition(view, plain.name);
                let spread = |condition| population?.spreads(condition, None)?.get(&subject);
                measures.push(ConditionMeasure {
                    name: plain.name.into(),
                    unit: plain.unit.into(),
                    value: plain.value,
                    background: spread(0),
                    in_condition: spread(side.condition()).filter(|_| side.condition() > 0),
                });
            }
        }
        let finding = &side.finding;
        Ok(CaseSample {
            name,
            role,
            length: finding.length.as_ref().map(|length| match finding.pieces {
                1 => length.to_string(),
                pieces => format!("{length}, rated in {pieces} pieces"),
            }),
            condition: finding.conditions.first().cloned(),
            measures,
        })
    }

    fn propositions(
        &self,
        group: Option<&str>,
        population: Option<&Population>,
        options: &ReportOptions,
    ) -> Propositions {
        let (sides, speakers) = (self.background.sides, self.background.speakers);
        let mut background = format!("{sides} recordings or transcripts of {speakers} speakers");
        if let Some(length) = population.and_then(|population| population.side_length.as_ref()) {
            background += &format!(", typically {length} each");
        }
        let mut different = "The questioned speech is by someone else, from the population that the background stands for".to_owned();
        match group {
            Some(group) => {
                different += &format!(", and of its group “{group}”");
                if let Some(count) = self.background.group_speakers.get(group) {
                    background += &format!(". {count} of the speakers are in the group “{group}”");
                }
            }
            None if self.background.groups.len() > 1 => {
                let groups =
                    Vec::from_iter(self.background.groups.iter().map(String::as_str)).join(", ");
                different += ", and of the same group as the known speaker";
                background += &format!(
                    ". Its groups are {groups}; none was named, so the calibration is that of all of them"
                );
            }
            None => {}
        }
        Propositions {
            same: "The questioned speech is by the known speaker.".into(),
            different: different + ".",
            background: background + ".",
            population: options.population.clone(),
        }
    }
}
