//! One comparison with all that is needed to defend it and to check it.

use std::collections::BTreeMap;

use eval_metrics::Costs;
use phonoprint_corpus::DataFile;
use phonoprint_error::Result;
use phonoprint_extract::{Cancellation, Extractor};
use phonoprint_report::{
    Case, CaseSample, Conclusion, ConditionMeasure, ExaminersText, File, Propositions, Role,
};
use serde::Serialize;

use super::case_description::{caveat_on_pitch, describe_case};
use super::case_files::{CaseFile, Fingerprint};
use super::case_notes::{caveats_of_case, notes_on_case};
use super::case_validation::validate_case;
use crate::cases::compared::Compared;
use crate::cases::examined::Examined;
use crate::disk::format::{PlainValues, Subject};
use crate::disk::ready_made;
use crate::evidence::groups::Sides;
use crate::evidence::places::add_places;
use crate::population::layer::Population;
use crate::{Store, Verdict};

/// What the examiner adds to a report, or leaves out of it.
#[derive(Debug, Clone, Default)]
pub struct ReportOptions {
    /// A name for the case.
    pub title: Option<String>,
    /// Who the population is, in words.
    pub population: Option<String>,
    /// The examiner's own parts of the page.
    pub examiner: ExaminersText,
    /// Exhibit numbers, by the paths of their files as those are given.
    pub exhibits: BTreeMap<String, String>,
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
    pub(crate) fn new(
        store: &Store,
        compared: &Compared,
        options: &ReportOptions,
        extractor: &Extractor,
        cancellation: &Cancellation,
    ) -> Result<Self> {
        let Store {
            model,
            population,
            speakers,
            ..
        } = store;
        let verdict = Verdict::new(store, &compared.rating, &compared.questioned, options.costs)?;
        let store_sha256 = Fingerprint::of(&DataFile::at(&speakers.seal.path))?.sha256;
        speakers.seal.check()?;
        let (values, trials) = match population.validation_file()? {
            Some(file) => (Some(file.plain_values()?), file.trials()?),
            None => (None, Vec::new()),
        };

        let (mut samples, mut files) = (Vec::new(), Vec::new());
        for (number, side) in (1..).zip(compared.known.iter().chain([&compared.questioned])) {
            let (role, name) = match compared.known.len() {
                count if number > count => (Role::Questioned, "Questioned".into()),
                1 => (Role::Known, "Known".into()),
                _ => (Role::Known, format!("Known {number}")),
            };
            files.extend(CaseFile::of_side(&side.inputs, role, &name, extractor)?);
            samples.push(describe(population, side, role, name, values.as_ref())?);
        }
        let sides = Sides {
            known: compared
                .known
                .iter()
                .map(|side| &side.sample.whole)
                .collect(),
            questioned: &compared.questioned.in_detail(model, extractor)?,
            group: verdict.group.as_deref(),
            condition: compared.questioned.condition,
        };
        let mut evidence =
            sides.tree(store, &sides.terms(store)?, verdict.score, values.as_ref())?;
        add_places(
            &mut evidence,
            &files,
            &model.streams,
            &population.needs,
            !options.omits_clips,
        )?;
        let described = describe_case(
            store,
            compared,
            values.as_ref(),
            !options.omits_clips,
            cancellation,
        )?;
        for CaseFile { entry, .. } in &mut files {
            entry.exhibit = options.exhibits.get(&entry.file).cloned();
        }
        // The digests, the clips and the ratio must all be of the same bytes.
        for side in compared.known.iter().chain([&compared.questioned]) {
            extractor.confirm_unchanged(&side.inputs)?;
        }
        let validation = validate_case(population, &trials, compared);
        let mut caveats = caveats_of_case(store, compared, validation.as_ref());
        caveats.extend(
            described
                .as_ref()
                .and_then(|own| caveat_on_pitch(store, own)),
        );
        let case = Case {
            examiner: options.examiner.clone(),
            described,
            settings: model.file.settings.clone(),
            title: options.title.clone(),
            propositions: propositions(store, sides.group, values.as_ref(), options),
            samples,
            inputs: files.into_iter().map(|file| file.entry).collect(),
            caveats,
            validation,
            evidence: Some(evidence),
            evidence_notes: notes_on_case(model, population, compared),
            has_clips: !options.omits_clips,
            system: model.file.name.clone(),
            version: format!("phonoprint {}", env!("CARGO_PKG_VERSION")),
            store_sha256,
            command: options.command.clone(),
        };
        Ok(Self { verdict, case })
    }

    /// One self-contained page, which also prints.
    pub fn html(&self) -> String {
        let verdict = &self.verdict;
        self.case.html(&Conclusion {
            llr: verdict.llr,
            interval: verdict.llr_interval,
            bounds: verdict.llr_bounds,
            verbal: verdict.verbal.as_deref(),
            references: verdict.references.as_ref(),
        })
    }

    /// The places of the strongest evidence as Praat TextGrids. Material without times gives none.
    pub fn textgrids(&self) -> Vec<File> {
        self.case.textgrids()
    }
}

fn describe(
    population: &Population,
    side: &Examined,
    role: Role,
    name: String,
    values: Option<&PlainValues>,
) -> Result<CaseSample> {
    let mut measures = Vec::new();
    for view in &population.conditions.views {
        for plain in view.plain_values(&*side.sample.whole.get(view)?) {
            let subject = Subject::of_condition(view, plain.name);
            let spread = |condition| values?.spreads(condition, None)?.get(&subject);
            measures.push(ConditionMeasure {
                name: plain.name.into(),
                unit: plain.unit.into(),
                value: plain.value,
                background: spread(0),
                in_condition: spread(side.condition).filter(|_| side.condition > 0),
            });
        }
    }
    let finding = &side.finding;
    Ok(CaseSample {
        name,
        role,
        length: finding.length.as_ref().map(|length| match finding.pieces {
            1 => length.to_string(),
            pieces => format!("{length}, compared in {pieces} pieces"),
        }),
        condition: finding.conditions.first().cloned(),
        measures,
    })
}

fn propositions(
    Store {
        population,
        references,
        speakers: files,
        ..
    }: &Store,
    group: Option<&str>,
    values: Option<&PlainValues>,
    options: &ReportOptions,
) -> Propositions {
    let (sides, speakers) = (population.background.sides, population.background.speakers);
    let mut background = format!("{sides} recordings or transcripts of {speakers} speakers");
    if let Some(length) = values.and_then(|values| values.side_length.as_ref()) {
        background += &format!(", typically {length} each");
    }
    if ready_made::has_population(&files.seal.checksum) {
        background += ". They are volunteers who read English books aloud, from the LibriSpeech corpus (Panayotov and others, 2015)";
    }
    let mut different = "The questioned speech is by someone else, from the population that the background stands for".to_owned();
    match group {
        _ if references.is_some() => {
            different = "The questioned speech is by someone else, from the population that the references stand for".into();
            background += ". They were used to train and test the system. In this case the references, and not these \
                speakers, stand for the population";
        }
        Some(group) => {
            different += &format!(", and of its group “{group}”");
            if let Some(count) = population.background.group_speakers.get(group) {
                background += &format!(". {count} of the speakers are in the group “{group}”");
            }
        }
        None if population.background.groups.len() > 1 => {
            let groups =
                Vec::from_iter(population.background.groups.iter().map(String::as_str)).join(", ");
            different += ", and of the same group as the known speaker";
            background += &format!(
                ". Its groups are {groups}; the examiner chose none, so the ratio rests on all of them"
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
