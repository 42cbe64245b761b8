//! Giving a store references, for one case or for good.

use std::collections::BTreeMap;
use std::iter::zip;
use std::path::{Path, PathBuf};

use phonoprint_corpus::Argument;
use phonoprint_error::{Error, ErrorKind, Result, list_some};
use phonoprint_extract::{Extractor, Workspace, recordings_of};
use phonoprint_systems::stored::HeldOutTrial;
use phonoprint_systems::thinned;
use rayon::prelude::*;
use score_fusion::{CohortStatistics, Neighbours, Panel, Quantity};
use serde::Serialize;

use super::layer::{Member, References};
use super::reference::{Reference, find};
use super::strangers::Strangers;
use crate::Store;
use crate::cases::examined::Extracted;
use crate::cases::scoring::Scores;
use crate::cases::second_voice::refuse_several_voices;
use crate::description::values_of;
use crate::disk::format::{Leeway, ReferencesFile, StoredReference};
use crate::disk::header::io_error;
use crate::disk::layers;
use crate::disk::new_folder::{checked_folder, copy_tree, create};
use crate::population::layer::Population;
use crate::report::case_files::Fingerprint;

/// The fewest references that are accepted. Fewer would show too little of how their population's scores spread.
const FEWEST: usize = 10;
/// The most that are accepted. Every pair is scored, so the work grows as the square of their number.
const MOST: usize = 200;
/// How many must remain after leaving out those who seem to be the same speaker as another. It is below [`FEWEST`]
/// because two strangers are sometimes taken for one speaker.
const FEWEST_DISTINCT: usize = 8;
/// Misfit is how far a sample's measures are from the nearest known condition, where 1 is the usual limit. With
/// references, the limit is this many times their median misfit, and at least this. The references themselves are
/// allowed this many times that limit.
const MISFIT: f64 = 2.0;
/// With references, a sample may have this many times the usual share of tokens that the background lacks. With more,
/// the model would see too little of the sample.
const UNKNOWN_TOKENS: f64 = 2.0;
/// How many of the background's different-speaker trials are kept, to show what strangers usually score.
const STRANGERS: usize = 2400;
/// If the references' condition has fewer than this, those of all conditions are taken.
const FEWEST_STRANGERS: usize = 300;
/// The references are in a condition if this share of them is nearest to it. A real channel shows in nearly all, while
/// ordinary recordings from unfamiliar devices are often nearest to one that leaves little trace, such as a pitch shift.
const AGREEING: f64 = 0.8;

/// What a new store was adapted to.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Adapted {
    /// The names of its references.
    pub references: Vec<String>,
    /// The least and greatest `llr` that they can test.
    pub llr_bounds: [f64; 2],
    /// How many enrolled speakers it has kept.
    pub speakers: usize,
}

impl Store {
    /// The references at some `paths`. Each is one speaker's file, or a folder with a file or a subfolder for
    /// each speaker. Where the streams read different files, a file's ending says which it is for.
    pub fn find_references(&self, paths: &[PathBuf]) -> Result<Vec<Reference>> {
        find(paths, &self.model.streams)
    }

    /// The same store with the `references` as its population, in place of its background or of any earlier ones.
    /// Nothing is stored or cached, so it enrols no one.
    pub fn with_references(
        mut self,
        references: &[Reference],
        workspace: &Workspace,
    ) -> Result<Self> {
        if let Some(reason) = &self.population.withholds_ratios {
            return Err(Error::refusal(reason));
        }
        let extracted = extract(&self, references, workspace)?;
        let leeway = leeway(&self.population, &extracted)?;
        self.population.leeway = Leeway {
            most_misfit: MISFIT * leeway.most_misfit,
            ..leeway
        };
        let mut speakers = admit(&self.population, references, &extracted)?;
        speakers
            .par_iter_mut()
            .zip(&extracted)
            .try_for_each(|(stored, own)| {
                stored.phonetics = values_of(
                    &recordings_of(&own.inputs, &self.model.streams)?,
                    workspace.cancellation(),
                )?;
                Ok::<_, Error>(())
            })?;
        self.population.leeway = leeway;

        let population = &self.population;
        let members = speakers.par_iter().map(|own| Member::new(population, own));
        let members = members.collect::<Result<Vec<_>>>()?;
        let known = Vec::from_iter(members.iter().map(|own| &own.known));
        let among = members
            .par_iter()
            .map(|own| own.scorer.score(population, &known));
        let among = among.collect::<Result<Vec<_>>>()?;
        let strangers = strangers(population, &members, &among)?;
        let standard = Strangers::new(&strangers);
        let score = |own: &Scores| standard.score(population, &own.comparison);
        let scores = Vec::from_iter(
            among
                .iter()
                .map(|row| Vec::from_iter(row.iter().map(score))),
        );
        let is_kept = distinct_speakers(&speakers, &Panel::new(&scores))?;
        let file = ReferencesFile {
            population: self.speakers.seal.checksum.clone(),
            scores: Vec::from_iter(
                kept(scores, &is_kept)
                    .into_iter()
                    .map(|row| kept(row, &is_kept)),
            ),
            speakers: kept(speakers, &is_kept),
            strangers,
            leeway,
        };
        self.references = Some(References::new(kept(members, &is_kept), file));
        self.has_unsaved_references = true;
        Ok(self)
    }

    /// Makes a store in `folder`, which must be new or empty. It has this one's model and enrolled speakers, and the
    /// `references` as its population. This store's own folder is not changed.
    pub fn adapt(
        self,
        references: &[Reference],
        folder: impl AsRef<Path>,
        workspace: &Workspace,
    ) -> Result<Adapted> {
        let (folder, from) = (
            checked_folder(folder.as_ref())?,
            self.speakers.store.clone(),
        );
        let from = from.canonicalize().map_err(io_error(&from))?;
        if folder
            .ancestors()
            .any(|own| own.canonicalize().is_ok_and(|own| own == from))
        {
            let problem = "is inside the store that is adapted; choose another folder";
            return Err(Error::at(ErrorKind::Output, &folder, problem).cured_by(Argument::Out));
        }
        let store = self.with_references(references, workspace)?;
        let references = store
            .references
            .as_ref()
            .expect("it has just been given them");
        create(&folder, |staging| {
            copy_tree(&from, staging).map_err(io_error(&from))?;
            store.speakers.seal.check()?;
            layers::write_references(staging, &references.file)
        })?;
        let bounds = references.bounds(&store.population);
        Ok(Adapted {
            references: Vec::from_iter(
                references
                    .file
                    .speakers
                    .iter()
                    .map(|own| own.side.name.clone()),
            ),
            llr_bounds: [bounds.lower, bounds.upper],
            speakers: store.speakers.paths()?.len(),
        })
    }
}

fn extract(
    store: &Store,
    references: &[Reference],
    workspace: &Workspace,
) -> Result<Vec<Extracted>> {
    let count = references.len();
    if count < FEWEST {
        return Err(Error::refusal(format!(
            "{FEWEST} references or more are needed to stand for a population, and there are {count} (each file or \
             subfolder counts as one speaker); add other speakers who are like the case"
        )));
    } else if count > MOST {
        let problem = format!(
            "there are {count} references, and at most {MOST} are taken; choose those most like the case"
        );
        return Err(Error::request(problem));
    }
    let task = workspace.start("reading references", count)?;
    let within = workspace.for_one_of_many();
    let extract = |Reference { name, material }: &Reference| {
        let extractor: Extractor = store.extractor(&within);
        let extracted = Extracted::new(store, material, name, None, &extractor);
        task.advance(1)?;
        extracted.map_err(|error| of_reference(error, name))
    };
    Vec::from_par_iter(references.par_iter().map(extract))
        .into_iter()
        .collect()
}

/// The options that choose from a file do not reach the references, so none can cure an error in one.
fn of_reference(error: Error, name: &str) -> Error {
    let cure = match error.argument {
        Some(Argument::Channel | Argument::SpeakerLabel | Argument::Tier) => {
            ". For a reference, save that speaker's part as a file of its own"
        }
        _ => "",
    };
    let error = error.within("reference", name);
    Error {
        message: error.message + cure,
        argument: None,
        ..error
    }
}

/// For each reference, whether they seem to be another speaker than all the earlier ones.
fn distinct_speakers(references: &[StoredReference], panel: &Panel) -> Result<Vec<bool>> {
    let repeats = panel.repeats();
    let pair = |(own, earlier): (&StoredReference, &Option<usize>)| {
        Some(format!(
            "{:?} repeats {:?}",
            own.side.name,
            references[(*earlier)?].side.name
        ))
    };
    let pairs = Vec::from_iter(zip(references, &repeats).filter_map(pair));
    let (speakers, listed) = (references.len() - pairs.len(), list_some(&pairs));
    if speakers < FEWEST_DISTINCT {
        return Err(Error::refusal(format!(
            "the references seem to be only {speakers} different speakers; put each speaker's files into one subfolder, and add others:{listed}"
        )));
    } else if !pairs.is_empty() {
        tracing::warn!(
            "references who seem to repeat another's speaker are left out, and {speakers} remain:{listed}"
        );
    }
    Ok(repeats.iter().map(Option::is_none).collect())
}

fn kept<T>(all: Vec<T>, is_kept: &[bool]) -> Vec<T> {
    zip(all, is_kept)
        .filter_map(|(own, &is_kept)| is_kept.then_some(own))
        .collect()
}

/// How far from the background a case may be, given that the references are as they are.
fn leeway(population: &Population, references: &[Extracted]) -> Result<Leeway> {
    let (mut misfits, mut of_other_counts) = (Vec::new(), 0);
    for side in references.iter().map(|own| &own.sample.whole) {
        misfits.push(
            population
                .conditions
                .read(side)?
                .map_or(0.0, |own| own.misfit),
        );
        of_other_counts += usize::from(
            population
                .screens
                .iter()
                .any(|own| own.check_counts(side).is_err()),
        );
    }
    misfits.sort_by(f64::total_cmp);
    Ok(Leeway {
        most_misfit: MISFIT * misfits[misfits.len() / 2].max(1.0),
        unknown_tokens: UNKNOWN_TOKENS,
        has_other_counts: of_other_counts > 0,
    })
}

/// The references as they are stored, if each passes the checks of a sample and none repeats another.
fn admit(
    population: &Population,
    references: &[Reference],
    extracted: &[Extracted],
) -> Result<Vec<StoredReference>> {
    let mut stored: Vec<StoredReference> = Vec::new();
    for (Reference { name, .. }, Extracted { inputs, sample }) in zip(references, extracted) {
        population
            .check(sample)
            .map_err(|error| of_reference(error, name))?;
        // A blend of two voices is nearer to everyone, so it can only lower a ratio.
        if refuse_several_voices(&sample.whole, inputs).is_err() {
            tracing::warn!(
                "the reference {name:?} may hold more than one voice; if it does, cut it to one speaker's turns"
            );
        }
        let hashes = sample.whole.hashes().clone();
        if let Some(earlier) = stored
            .iter()
            .find(|own| hashes.is_largely_among(&own.hashes))
        {
            return Err(Error::refusal(format!(
                "the references {:?} and {name:?} hold the same material; remove one",
                earlier.side.name
            )));
        }
        let mut sha256 = Vec::new();
        for input in inputs.inputs.values().flatten() {
            let digest = Fingerprint::of(&input.file)?.sha256;
            sha256.extend(Some(digest).filter(|digest| !sha256.contains(digest)));
        }
        let mut side = sample.to_stored();
        side.name.clone_from(name);
        stored.push(StoredReference {
            side,
            hashes,
            sha256,
            phonetics: BTreeMap::new(),
        });
    }
    Ok(stored)
}

/// The log ratios of the background's held-out different speakers, in the condition that the references are
/// in, or else in its own. A store that has kept none takes those `among` the references, moved
/// to where sound Gaussian ones of their variance would be.
fn strangers(
    population: &Population,
    members: &[Member],
    among: &[Vec<Scores>],
) -> Result<Neighbours> {
    let mut trials = population
        .validation_file()?
        .map_or(Ok(Vec::new()), |file| file.trials())?;
    trials.retain(|own| own.speakers[0] != own.speakers[1] && own.ratio.is_some());
    let mut nearest = vec![0; population.conditions.names.len().max(1)];
    for member in members {
        let reading = population.conditions.read(&member.scorer.sample.whole)?;
        nearest[reading.map_or(0, |own| own.condition)] += 1;
    }
    let usual = nearest
        .iter()
        .position(|&count| count as f64 >= AGREEING * members.len() as f64);
    let is_like = |trial: &HeldOutTrial| trial.conditions == [usual.unwrap_or(0); 2];
    if trials.iter().filter(|trial| is_like(trial)).count() >= FEWEST_STRANGERS {
        trials.retain(is_like);
    }
    let mut strangers = Neighbours::default();
    for trial in thinned(&trials, STRANGERS) {
        let quantity = Quantity {
            sides: trial.sides,
            enrolment: f64::from(trial.speech[0]) * trial.sides as f64,
            test: trial.speech[1].into(),
        };
        strangers.add(
            &quantity.logs(),
            trial.ratio.map_or(0.0, |own| own.unbounded.into()),
        );
    }
    if strangers.is_empty() {
        let pairs = among.iter().enumerate().flat_map(|(at, row)| &row[..at]);
        let llrs =
            Vec::from_iter(pairs.map(|own| population.calibrator.rate(&own.comparison).unbounded));
        let CohortStatistics { mean, deviation } = CohortStatistics::of(&llrs);
        llrs.iter()
            .for_each(|llr| strangers.add(&[], llr - mean - deviation.powi(2) / 2.0));
    }
    Ok(strangers)
}
