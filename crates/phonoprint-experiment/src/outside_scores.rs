//! Measuring score files that any system wrote.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use eval_metrics::Costs;
use itertools::Itertools;
use phonoprint_corpus::{
    DataFile, LabelledScores, RatioScale, nearest_name, read_labelled_scores, read_speakers,
};
use phonoprint_extract::{Digest, Error, ErrorKind, Result};
use phonoprint_report::{Provenance, Report, ScoredTrials};

/// Score files, and how to read and judge them.
#[derive(Debug, Clone, Default)]
pub struct ScoreFiles {
    /// One for each system. The path `-` is standard input.
    pub paths: Vec<PathBuf>,
    /// The systems' names, one for each file. Without any, they are called after their files.
    pub names: Vec<String>,
    /// The labels, unless the files have their own.
    pub key: Option<PathBuf>,
    /// The column of the scores, where a file has several.
    pub column: Option<String>,
    /// A list of each side's speaker, which intervals and paired tests need.
    pub speakers: Option<PathBuf>,
    /// Whether the scores are likelihood ratios.
    pub are_calibrated: bool,
    /// How such ratios are written. By default each file's heading and values must show it.
    pub scale: Option<RatioScale>,
    /// Of the detection costs.
    pub costs: Costs,
}

/// The metrics of some score files.
pub struct Measured {
    /// A result for each file.
    pub report: Report,
    /// The files, and what the user must be told of them.
    pub provenance: Provenance,
}

/// Gives each speaker one number in all the files.
struct SpeakerNumbers<'a> {
    path: &'a Path,
    of_name: BTreeMap<String, String>,
    numbers: BTreeMap<String, u32>,
}

impl ScoreFiles {
    /// Reads and measures each file in turn.
    pub fn measure(&self) -> Result<Measured> {
        let names = self.system_names()?;
        let listed = self.speakers.as_deref();
        let mut numbers = listed.map(SpeakerNumbers::read).transpose()?;
        let mut report = Report::new(self.costs);
        let mut notes = Vec::new();
        let mut sets_of_trials = BTreeSet::new();
        for (path, name) in self.paths.iter().zip(&names) {
            let key = self.key.as_ref().map(DataFile::at);
            let mut read = read_labelled_scores(path, key, self.column.as_deref())?;
            if self.are_calibrated {
                let scale = self.scale.map_or_else(|| read.ratio_scale(), Ok);
                let taken = scale.and_then(|scale| read.take_natural_logs(scale));
                taken.map_err(|error| error.in_file(path))?;
            }
            let speakers = numbers
                .as_mut()
                .map(|numbers| numbers.of_trials(&read, path))
                .transpose()?;
            let trials = ScoredTrials {
                calibrated: self.are_calibrated,
                speakers: speakers.as_deref(),
                ..ScoredTrials::new(name, &read.scores, &read.labels)
            };
            report
                .add(&trials)
                .map_err(|error| Error::at(ErrorKind::Request, path, error))?;
            if read.not_in_key > 0 {
                let count = read.not_in_key;
                notes.push(format!("{count} scores of {name} are left out, because the key does not list their trials."));
            }
            if names.len() > 1 {
                sets_of_trials.insert(fingerprint(&read));
            }
        }
        if sets_of_trials.len() > 1 {
            let note = "The files do not all hold the same trials, so their figures may differ for that reason alone.";
            notes.push(note.into());
        }
        if names.len() != 1 && self.speakers.is_none() {
            let note = "There are no paired tests, since those need a list of each side's speaker.";
            notes.push(note.into());
        }
        let scores = self.paths.iter().map(|path| ("Scores", path));
        let key = self.key.iter().map(|path| ("Key", path));
        let speakers = self.speakers.iter().map(|path| ("Speakers", path));
        let files = scores.chain(key).chain(speakers);
        let provenance = Provenance {
            title: names.into_iter().exactly_one().unwrap_or_default(),
            facts: Vec::from_iter(files.map(|(what, at)| (what.into(), at.display().to_string()))),
            notes,
            ..Provenance::default()
        };
        Ok(Measured { report, provenance })
    }

    /// The names that were given, or else the files' names, or their paths where those are not enough.
    fn system_names(&self) -> Result<Vec<String>> {
        let (names, files) = (self.names.len(), self.paths.len());
        if names == files {
            return Ok(self.names.clone());
        } else if names > 0 {
            let problem =
                format!("there are {names} names for {files} score files; give one for each");
            return Err(Error::request(problem));
        }
        let own_names = self
            .paths
            .iter()
            .map(|at| at.file_name().unwrap_or_default());
        if own_names.clone().all_unique() {
            return Ok(own_names.map(|name| name.display().to_string()).collect());
        }
        let paths = self.paths.iter();
        Ok(paths.map(|path| path.display().to_string()).collect())
    }
}

impl<'a> SpeakerNumbers<'a> {
    fn read(path: &'a Path) -> Result<Self> {
        let of_name = read_speakers(path)?;
        let speakers = BTreeSet::from_iter(of_name.values().cloned());
        Ok(Self {
            path,
            numbers: speakers.into_iter().zip(0..).collect(),
            of_name,
        })
    }

    /// The speakers of each trial's model and test. A model that the list does not name is by the speaker of
    /// its target trials, or else by someone who is in no test.
    fn of_trials(&mut self, read: &LabelledScores, scores: &Path) -> Result<Vec<(u32, u32)>> {
        if read.pairs.is_empty() {
            let problem =
                "names no models and sides, so speakers cannot be matched to it; add those columns";
            return Err(Error::at(ErrorKind::Request, scores, problem));
        }
        let listed = |name: &String| self.of_name.get(name).map(|speaker| self.numbers[speaker]);
        let tests = Vec::from_iter(read.sides.iter().map(listed));
        let of_model = |name| listed(name).or(self.numbers.get(name).copied());
        let mut models = Vec::from_iter(read.models.iter().map(of_model));
        for (&(model, side), &is_target) in read.pairs.iter().zip(&read.labels) {
            let test = tests[side as usize]
                .ok_or_else(|| self.lacks(&read.sides[side as usize], scores))?;
            if is_target {
                models[model as usize].get_or_insert(test);
            }
        }
        for (name, speaker) in read.models.iter().zip(&mut models).sorted() {
            let next = self.numbers.len() as u32;
            speaker.get_or_insert_with(|| *self.numbers.entry(name.clone()).or_insert(next));
        }
        let mut pairs = Vec::with_capacity(read.pairs.len());
        for (&(model, side), &is_target) in read.pairs.iter().zip(&read.labels) {
            let (own, test) = (models[model as usize], tests[side as usize]);
            if (own == test) != is_target {
                let (model, side) = (&read.models[model as usize], &read.sides[side as usize]);
                let (label, speakers) = if is_target {
                    ("target", "two speakers")
                } else {
                    ("non-target", "one speaker")
                };
                let problem = format!(
                    "makes {model:?} and {side:?} {speakers}, but their trial in {} is a {label}; correct the list or the labels",
                    scores.display()
                );
                return Err(Error::at(ErrorKind::Request, self.path, problem));
            }
            pairs.extend(own.zip(test));
        }
        Ok(pairs)
    }

    fn lacks(&self, side: &str, scores: &Path) -> Error {
        let nearest =
            nearest_name(side, self.of_name.keys().map(String::as_str)).unwrap_or_default();
        let problem = format!(
            "has no speaker for the side {side:?} of {}; add it, or spell it alike. The nearest is {nearest:?}",
            scores.display()
        );
        Error::at(ErrorKind::Request, self.path, problem)
    }
}

/// A number that is the same for the same named trials in any order.
fn fingerprint(read: &LabelledScores) -> (usize, u64) {
    let hashes = |names: &[String], role: &str| {
        Vec::from_iter(names.iter().map(|name| Digest::of(role).and(name).short()))
    };
    let (models, sides) = (hashes(&read.models, "model"), hashes(&read.sides, "side"));
    let of_trial =
        |&(model, side): &(u32, u32)| models[model as usize].wrapping_mul(sides[side as usize]);
    let sum = read.pairs.iter().map(of_trial).fold(0, u64::wrapping_add);
    (read.scores.len(), sum)
}
