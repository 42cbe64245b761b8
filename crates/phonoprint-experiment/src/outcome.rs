//! What a run gives, in memory and as files.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use phonoprint_config::Config;
use phonoprint_corpus::{Attacker, IdCell, ScoreWriter};
use phonoprint_extract::Result;
use phonoprint_report::{Audit, File, Provenance, Report, ResultMetrics, Skipped};
use rayon::prelude::*;

use crate::Output;
use crate::round_trials::{RoundModel, RoundTrials};
use crate::score_log::{Place, ScoreLog};

const CONFIG_FILE: &str = "config.toml";
/// About this many rows of a score file are formatted at a time, while those before are written.
const ROWS_AT_ONCE: usize = 1 << 17;

/// The scores and metrics of every system of a run or of a privacy audit.
pub struct Outcome {
    pub(crate) findings: Findings,
    pub(crate) provenance: Provenance,
    pub(crate) rounds: Vec<Arc<RoundTrials>>,
    pub(crate) is_labelled: bool,
    pub(crate) log: ScoreLog,
    pub(crate) score_sets: Vec<ScoreSet>,
}

pub(crate) enum Findings {
    Run(Report),
    Audit(Audit),
}

/// One system's scores at one enrolment size.
pub(crate) struct ScoreSet {
    pub system: String,
    pub attacker: Option<Attacker>,
    pub enrol_sides: usize,
    /// Where each model's scores are in the log, round after round.
    pub places: Vec<Place>,
}

/// One system's score for one trial.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Score<'a> {
    /// The system's name.
    pub system: &'a str,
    /// In a privacy audit, whose score it is.
    pub attacker: Option<Attacker>,
    /// How many sides the model is enrolled on.
    pub enrol_sides: usize,
    /// The model's name. The jackknife names a model after its first side.
    pub model: Arc<str>,
    /// The test side's name.
    pub side: &'a str,
    /// Higher means "same speaker".
    pub score: f64,
    /// Whether the trial is a target, if there is a key.
    pub is_target: Option<bool>,
}

impl Outcome {
    /// The metrics of each system at each enrolment size, as in `metrics.json`. Trials without both
    /// labels have none.
    pub fn results(&self) -> impl Iterator<Item = &ResultMetrics> {
        match &self.findings {
            Findings::Run(report) => report.results(),
            Findings::Audit(audit) => audit.attacks.results(),
        }
    }

    /// All that a privacy audit found, if this is one.
    pub fn audit(&self) -> Option<&Audit> {
        match &self.findings {
            Findings::Run(_) => None,
            Findings::Audit(audit) => Some(audit),
        }
    }

    /// Every score, by system, then attacker, then enrolment size, then model. They are read back from a temporary
    /// file as they are asked for, which can fail.
    pub fn scores(&self) -> impl Iterator<Item = Result<Score<'_>>> {
        self.score_sets.iter().flat_map(move |set| {
            self.models(set)
                .flat_map(move |(round, model, place)| match self.log.read(place) {
                    Ok(scores) => self.scores_of(set, round, &model, scores).map(Ok).collect(),
                    Err(error) => vec![Err(error)],
                })
        })
    }

    /// Caveats, as whole sentences. Show them with the results.
    pub fn notes(&self) -> &[String] {
        &self.provenance.notes
    }

    /// The inputs that took no part.
    pub fn skipped(&self) -> &[Skipped] {
        &self.provenance.skipped
    }

    /// The results as a table for a terminal.
    pub fn table(&self) -> String {
        match &self.findings {
            Findings::Run(report) => report.table(),
            Findings::Audit(audit) => audit.table(),
        }
    }

    /// What [`write`](Self::write) writes, but for the scores and the config.
    pub fn files(&self) -> Vec<File> {
        match &self.findings {
            Findings::Run(report) => report.files(&self.provenance),
            Findings::Audit(audit) => audit.files(&self.provenance),
        }
    }

    /// Writes the scores, metrics, plots, report and filled config into `folder`, all of them or
    /// none. They replace an earlier run's, and never a file that someone else wrote. An audit's
    /// files name speakers and their habits, so only their owner can read them.
    pub fn write(&self, folder: impl AsRef<Path>) -> Result<()> {
        let mut output = Output::new(folder.as_ref());
        output.is_private = self.audit().is_some();
        for set in &self.score_sets {
            let name = score_file(&set.system, set.attacker, set.enrol_sides);
            output.add(name, |out| self.write_scores(set, out));
        }
        output.add_files(self.files());
        output.add_bytes(
            CONFIG_FILE,
            self.provenance.config.as_deref().unwrap_or_default(),
        );
        output.publish()
    }

    /// Each model of a set, with the position of its round and the place of its scores.
    fn models<'a>(
        &'a self,
        set: &'a ScoreSet,
    ) -> impl Iterator<Item = (usize, RoundModel, &'a Place)> {
        let by_round = self.rounds.iter().enumerate();
        let models = by_round.flat_map(|(round, trials)| {
            trials
                .models(Some(set.enrol_sides))
                .map(move |model| (round, model))
        });
        models
            .zip(&set.places)
            .map(|((round, model), place)| (round, model, place))
    }

    fn scores_of<'a>(
        &'a self,
        set: &'a ScoreSet,
        round: usize,
        RoundModel { model, labels }: &RoundModel,
        scores: Vec<f64>,
    ) -> impl Iterator<Item = Score<'a>> {
        let name: Arc<str> = model.name.as_str().into();
        scores
            .into_iter()
            .enumerate()
            .map(move |(index, score)| Score {
                system: &set.system,
                attacker: set.attacker,
                enrol_sides: set.enrol_sides,
                model: name.clone(),
                side: &self.rounds[round].sides[model.tests[index]].name,
                score,
                is_target: labels.as_ref().map(|labels| labels[index]),
            })
    }

    fn write_scores(&self, set: &ScoreSet, out: &mut dyn Write) -> io::Result<()> {
        ScoreWriter::new(&mut *out, self.is_labelled)?;
        let names = |round: &Arc<RoundTrials>| {
            round
                .sides
                .iter()
                .map(|side| IdCell::new(&side.name))
                .collect()
        };
        let names: Vec<Vec<IdCell>> = self.rounds.iter().map(names).collect::<io::Result<_>>()?;
        let mut models = self.models(set);
        let mut ready: Vec<Vec<u8>> = Vec::new();
        loop {
            let (mut some, mut rows) = (Vec::new(), 0);
            while rows < ROWS_AT_ONCE
                && let Some((round, model, place)) = models.next()
            {
                rows += model.model.tests.len();
                some.push((model, place, &names[round]));
            }
            let mut next = Ok(Vec::new());
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| {
                    let all = some.par_iter();
                    let texts = all.map(|(model, place, names)| self.rows(model, place, names));
                    next = texts.collect();
                });
                ready.iter().try_for_each(|text| out.write_all(text))
            })?;
            if some.is_empty() {
                return Ok(());
            }
            ready = next?;
        }
    }

    /// One model's rows of a score file. `names` are those of its round's sides.
    fn rows(
        &self,
        RoundModel { model, labels }: &RoundModel,
        place: &Place,
        names: &[IdCell],
    ) -> io::Result<Vec<u8>> {
        let mut text = Vec::new();
        let mut writer = ScoreWriter::without_header(&mut text, self.is_labelled);
        let name = IdCell::new(&model.name)?;
        let scores = self.log.read(place).map_err(io::Error::other)?;
        for (index, (&test, score)) in model.tests.iter().zip(scores).enumerate() {
            let label = labels.as_ref().map(|labels| labels[index]);
            writer.write(&name, &names[test], score, label)?;
        }
        Ok(text)
    }
}

/// The files that every run or audit of `config` writes.
pub(crate) fn file_names(config: &Config, enrol_sides: &[usize], is_audit: bool) -> Vec<String> {
    let fixed = [
        "metrics.json",
        "report.html",
        "det.svg",
        "tables/results.csv",
        "tables/results.tex",
        CONFIG_FILE,
    ];
    let mut names = Vec::from(fixed.map(String::from));
    let attackers: &[_] = if is_audit {
        names.push("tables/speakers.csv".into());
        &Attacker::ALL.map(Some)
    } else {
        &[None]
    };
    for system in &config.systems {
        for &attacker in attackers {
            names.extend(
                enrol_sides
                    .iter()
                    .map(|&size| score_file(&system.name, attacker, size)),
            );
        }
    }
    names
}

fn score_file(system: &str, attacker: Option<Attacker>, enrol_sides: usize) -> String {
    match attacker {
        Some(attacker) => format!("scores/{}/{system}.{enrol_sides}.tsv", attacker.name()),
        None => format!("scores/{system}.{enrol_sides}.tsv"),
    }
}
