//! A trial list that lies with the data, and the enrolment that it implies.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use phonoprint_corpus::{Manifest, ManifestTable, SideIndex, read_side_list, read_trials};
use phonoprint_extract::{Error, ErrorKind, Result};

/// What a trial list may be called.
pub(super) const TRIALS: [&str; 4] = ["trials", "trials.txt", "trials.tsv", "trials.csv"];

pub(super) struct FoundTrials {
    pub path: PathBuf,
    /// Each model's sides, unless every model is a side itself.
    pub enrolment: Option<BTreeMap<String, Vec<String>>>,
}

/// Looks for one trial list in `folders`. Utterances that it names become sides of `manifest`.
pub(super) fn find(folders: &[PathBuf], manifest: &mut Manifest) -> Result<Option<FoundTrials>> {
    let path = match &files_named(folders, &TRIALS)[..] {
        [] => return Ok(None),
        [path] => path.clone(),
        [first, second, ..] => {
            let problem = format!(
                "is a trial list, and so is {}; move one away",
                second.display()
            );
            return Err(Error::at(ErrorKind::Config, first, problem));
        }
    };
    let trials = read_trials(&path)?;
    let mut enrolled = HashSet::new();
    for list in files_named(folders, &["enrolls"]) {
        enrolled.extend(read_side_list(list)?.into_iter().map(|listed| listed.id));
    }
    let named = trials.models.iter().chain(&trials.sides).chain(&enrolled);
    split_named_utterances(manifest, &named.map(String::as_str).collect())?;

    let index = SideIndex::new(manifest);
    if trials
        .models
        .iter()
        .all(|model| index.find(model).is_some())
    {
        return Ok(Some(FoundTrials {
            path,
            enrolment: None,
        }));
    }
    // A model that is named after a speaker has their sides in `enrolls`, or else their untested ones.
    let tested: HashSet<&str> = trials.sides.iter().map(String::as_str).collect();
    let tested_sides: HashSet<usize> = tested.iter().filter_map(|name| index.find(name)).collect();
    let mut by_speaker: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for (position, side) in manifest.sides.iter().enumerate() {
        let utterances = || side.utterances.iter().map(|row| &row.id);
        let is_tested =
            tested_sides.contains(&position) || utterances().any(|id| tested.contains(&**id));
        let is_listed = enrolled.is_empty() || utterances().any(|id| enrolled.contains(id));
        if is_listed && !is_tested {
            by_speaker
                .entry(&side.identity.speaker)
                .or_default()
                .push(side.identity.id.clone());
        }
    }
    let mut enrolment = BTreeMap::new();
    for model in &trials.models {
        let sides = match index.find(model) {
            Some(position) => vec![manifest.sides[position].identity.id.clone()],
            None => by_speaker
                .remove(model.as_str())
                .ok_or_else(|| no_enrolment(&path, model))?,
        };
        enrolment.insert(model.clone(), sides);
    }
    let enrolment = Some(enrolment);
    Ok(Some(FoundTrials { path, enrolment }))
}

fn files_named(folders: &[PathBuf], names: &[&str]) -> Vec<PathBuf> {
    let paths = folders
        .iter()
        .flat_map(|folder| names.iter().map(|name| folder.join(name)));
    paths.filter(|path| path.is_file()).collect()
}

/// Where a list names an utterance of a side, each of that side's utterances becomes a side.
fn split_named_utterances(manifest: &mut Manifest, named: &HashSet<&str>) -> Result<()> {
    let mut to_split = HashSet::new();
    for side in &manifest.sides {
        let id = &side.identity.id;
        if side
            .utterances
            .iter()
            .any(|row| row.id != *id && named.contains(&*row.id))
        {
            to_split.insert(id.clone());
        }
    }
    if !to_split.is_empty() {
        let mut table = ManifestTable::default();
        table.append(manifest);
        table.set("side", 0, |cell| {
            to_split.contains(&cell("side")).then(|| cell("utt"))
        });
        *manifest = table.finish("")?;
    }
    Ok(())
}

fn no_enrolment(trials: &Path, model: &str) -> Error {
    let problem = format!(
        "the model {model:?} is neither a side nor a speaker with a side to enrol; name the \
         enrolment's data directory too, or move this file away"
    );
    Error::at(ErrorKind::Config, trials, problem)
}
