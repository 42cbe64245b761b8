//! What a run gives, in memory and as files.

use std::io::{self, Write};
use std::path::Path;

use phonoprint_config::Config;
use phonoprint_corpus::ScoreWriter;
use phonoprint_extract::Result;
use phonoprint_report::{Provenance, Report, ResultMetrics, Skipped};

use crate::Output;
use crate::pool::Pool;

const CONFIG_FILE: &str = "config.toml";

/// The scores and metrics of every system of a run.
pub struct Outcome {
    pub(crate) report: Report,
    pub(crate) provenance: Provenance,
    pub(crate) pools: Vec<Pool>,
    pub(crate) score_sets: Vec<ScoreSet>,
}

/// One system's scores at one enrolment size.
pub(crate) struct ScoreSet {
    pub system: String,
    pub enrol_sides: usize,
    /// The position of its trials in [`Outcome::pools`].
    pub pool: usize,
    pub scores: Vec<f64>,
}

/// One system's score for one trial.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Score<'a> {
    /// The system's name.
    pub system: &'a str,
    /// How many sides the model is enrolled on.
    pub enrol_sides: usize,
    /// The model's name. The jackknife names a model after its first side.
    pub model: &'a str,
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
        self.report.results()
    }

    /// Every score, by system, then enrolment size, then model.
    pub fn scores(&self) -> impl Iterator<Item = Score<'_>> {
        self.score_sets.iter().flat_map(|set| self.scores_of(set))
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
        self.report.table()
    }

    /// Writes the scores, metrics, plots, report and filled config into `folder`, all of them or
    /// none. They replace an earlier run's, and never a file that someone else wrote.
    pub fn write(&self, folder: impl AsRef<Path>) -> Result<()> {
        let mut output = Output::new(folder.as_ref());
        for set in &self.score_sets {
            let name = score_file(&set.system, set.enrol_sides);
            output.add(name, |out| self.write_scores(set, out));
        }
        output.add_files(self.report.files(&self.provenance));
        output.add_bytes(
            CONFIG_FILE,
            self.provenance.config.as_deref().unwrap_or_default(),
        );
        output.publish()
    }

    fn scores_of<'a>(&'a self, set: &'a ScoreSet) -> impl Iterator<Item = Score<'a>> {
        let pool = &self.pools[set.pool];
        let trials = (pool.models.iter())
            .flat_map(|model| model.tests.iter().map(move |&test| (model, test)));
        trials.enumerate().map(|(trial, (model, test))| Score {
            system: &set.system,
            enrol_sides: set.enrol_sides,
            model: &model.name,
            side: &pool.side_names[model.round][test as usize],
            score: set.scores[trial],
            is_target: pool.labels.as_ref().map(|labels| labels[trial]),
        })
    }

    fn write_scores(&self, set: &ScoreSet, out: &mut dyn Write) -> io::Result<()> {
        let mut writer = ScoreWriter::new(out, self.pools[set.pool].labels.is_some())?;
        for row in self.scores_of(set) {
            writer.write(row.model, row.side, row.score, row.is_target)?;
        }
        Ok(())
    }
}

/// The files that every run of `config` writes.
pub(crate) fn file_names(config: &Config, enrol_sides: &[usize]) -> Vec<String> {
    let fixed = ["metrics.json", "report.html", "det.svg", CONFIG_FILE];
    let mut names = Vec::from(fixed.map(String::from));
    for system in &config.systems {
        names.extend(
            enrol_sides
                .iter()
                .map(|&size| score_file(&system.name, size)),
        );
    }
    names
}

fn score_file(system: &str, enrol_sides: usize) -> String {
    format!("scores/{system}.{enrol_sides}.tsv")
}
