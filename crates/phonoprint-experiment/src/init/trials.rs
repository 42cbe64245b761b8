//! The trial lists that lie with the data, and the enrolment that they imply.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io::{self, Write};
use std::path::PathBuf;

use itertools::{Itertools, iproduct};
use phonoprint_corpus::{
    Manifest, ManifestTable, SideIndex, TrialList, TrialWriter, read_side_list, read_trials,
};
use phonoprint_extract::{Error, ErrorKind, Result};

use super::found::Found;

/// What a trial list may be called.
pub(super) const TRIALS: [&str; 4] = ["trials", "trials.txt", "trials.tsv", "trials.csv"];

pub(super) struct FoundTrials {
    /// A list from each folder that has one.
    pub lists: Vec<FoundList>,
    /// Each model's sides, unless every model is a side itself.
    pub enrolment: Option<BTreeMap<String, Vec<String>>>,
}

pub(super) struct FoundList {
    pub path: PathBuf,
    trials: TrialList,
}

impl FoundTrials {
    /// All the lists as one, with each trial once.
    pub fn write_joined(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut writer = TrialWriter::new(out, self.lists[0].trials.labels.is_some())?;
        let all = self.lists.iter().flat_map(|list| list.trials.iter());
        for trial in all.unique_by(|trial| (trial.model, trial.side, trial.label)) {
            writer.write(trial.model, trial.side, trial.label)?;
        }
        Ok(())
    }
}

/// Looks for a trial list in each of `folders`. Utterances that they name become sides of the manifest.
pub(super) fn find(folders: &[PathBuf], found: &mut Found) -> Result<Option<FoundTrials>> {
    let (manifest, notes) = (&mut found.manifest, &mut found.notes);
    let lists = read_lists(folders)?;
    if lists.is_empty() {
        return Ok(None);
    }
    let models = || lists.iter().flat_map(|list| &list.trials.models);
    let tested = lists.iter().flat_map(|list| &list.trials.sides);
    let tested: HashSet<&str> = tested.map(String::as_str).collect();
    let mut enrolled = HashSet::new();
    for list in files_named(folders, &["enrolls"]) {
        enrolled.extend(read_side_list(list)?.into_iter().map(|listed| listed.id));
    }
    let named = models().chain(&enrolled).map(String::as_str);
    split_named_utterances(manifest, &named.chain(tested.iter().copied()).collect())?;

    let index = SideIndex::new(manifest);
    let speaker = |name: &str| match index.find(name) {
        Some(position) => manifest.sides[position].identity.speaker.clone(),
        None => name.to_owned(),
    };
    let names = models().map(String::as_str).chain(tested.iter().copied());
    let evaluated: HashSet<String> = names.map(speaker).collect();
    let mut speakers = manifest.sides.iter().map(|side| &side.identity.speaker);
    if speakers.all(|speaker| evaluated.contains(speaker)) {
        let note = "Every speaker is in the trials, so there is no background to fit on. Give a \
                    directory of other speakers too, or delete the keys under [protocol].";
        notes.push(note.into());
    }
    let mut untried = BTreeSet::from_iter(enrolled.iter().map(|name| speaker(name)));
    untried.retain(|speaker| !evaluated.contains(speaker));
    if let Some(first) = untried.first() {
        notes.push(format!(
            "{} speakers of `enrolls`, such as {first:?}, are in no trial, and so join the background. \
             A directory or its `trials` may be missing.",
            untried.len()
        ));
    }
    let mut enrolment = None;
    if models().any(|model| index.find(model).is_none()) {
        enrolment = Some(enrolment_of(&lists, &enrolled, &tested, manifest)?);
    }
    Ok(Some(FoundTrials { lists, enrolment }))
}

fn read_lists(folders: &[PathBuf]) -> Result<Vec<FoundList>> {
    let mut lists: Vec<FoundList> = Vec::new();
    for path in files_named(folders, &TRIALS) {
        let trials = read_trials(&path)?;
        if let Some(earlier) = lists.last() {
            let other = earlier.path.display();
            let refuse = |problem| Err(Error::at(ErrorKind::Config, &path, problem));
            if earlier.path.parent() == path.parent() {
                return refuse(format!("is a trial list, and so is {other}; move one away"));
            }
            if earlier.trials.labels.is_some() != trials.labels.is_some() {
                return refuse(format!(
                    "cannot join {other}, since only one has labels; move one away"
                ));
            }
        }
        lists.push(FoundList { path, trials });
    }
    Ok(lists)
}

/// A model that is named after a speaker has their `enrolled` sides, or else their untested ones.
fn enrolment_of(
    lists: &[FoundList],
    enrolled: &HashSet<String>,
    tested: &HashSet<&str>,
    manifest: &Manifest,
) -> Result<BTreeMap<String, Vec<String>>> {
    let index = SideIndex::new(manifest);
    let tested_sides: HashSet<usize> = tested.iter().filter_map(|name| index.find(name)).collect();
    let mut by_speaker: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for (position, side) in manifest.sides.iter().enumerate() {
        let utterances = || side.utterances.iter().map(|row| &row.id);
        let is_tested =
            tested_sides.contains(&position) || utterances().any(|id| tested.contains(&**id));
        let is_listed = enrolled.is_empty() || utterances().any(|id| enrolled.contains(id));
        if is_listed && !is_tested {
            let own = by_speaker.entry(&side.identity.speaker).or_default();
            own.push(side.identity.id.clone());
        }
    }
    let mut enrolment = BTreeMap::new();
    for FoundList { path, trials } in lists {
        for model in &trials.models {
            let sides = match index.find(model) {
                Some(position) => Some(vec![manifest.sides[position].identity.id.clone()]),
                None => by_speaker.get(model.as_str()).cloned(),
            };
            let Some(sides) = sides else {
                let problem = format!(
                    "the model {model:?} is neither a side nor a speaker with a side to enrol; name the \
                     enrolment's data directory too, or move this file away"
                );
                return Err(Error::at(ErrorKind::Config, path, problem));
            };
            enrolment.insert(model.clone(), sides);
        }
    }
    Ok(enrolment)
}

fn files_named(folders: &[PathBuf], names: &[&str]) -> Vec<PathBuf> {
    let paths = iproduct!(folders, names).map(|(folder, name)| folder.join(name));
    paths.filter(|path| path.is_file()).collect()
}

/// Where a list names an utterance of a side, each of that side's utterances becomes a side.
fn split_named_utterances(manifest: &mut Manifest, named: &HashSet<&str>) -> Result<()> {
    let mut to_split = HashSet::new();
    for side in &manifest.sides {
        let id = &side.identity.id;
        let mut utterances = side.utterances.iter();
        if utterances.any(|row| row.id != *id && named.contains(&*row.id)) {
            to_split.insert(id.clone());
        }
    }
    if !to_split.is_empty() {
        let mut table = ManifestTable::default();
        table.append(manifest);
        table.set("side", 0, |cell| {
            let is_split = to_split.contains(cell("side")?);
            cell("utt").filter(|_| is_split).map(String::from)
        });
        *manifest = table.finish("")?;
    }
    Ok(())
}
