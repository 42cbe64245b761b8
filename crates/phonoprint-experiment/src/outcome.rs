//! What a run gives, in memory and as files.

use std::io::{self, Write};
use std::iter::repeat;
use std::path::Path;
use std::sync::Arc;

use itertools::{Itertools, iproduct};
use phonoprint_config::Config;
use phonoprint_corpus::{Attacker, IdCell, ScoreWriter};
use phonoprint_extract::Result;
use phonoprint_report::{Audit, File, Provenance, Report, ResultMetrics, Skipped};
use rayon::prelude::*;

use crate::Output;
use crate::batch::in_lots;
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
    Audit(Box<Audit>),
}

/// One system's scores at one enrolment size.
pub(crate) struct ScoreSet {
    pub system: String,
    pub attacker: Option<Attacker>,
    pub enrol_sides: usize,
    /// Where each model's scores are in the log, round after round.
    pub places: Vec<Place>,
}

/// A model of a set, with the position of its round and the place of its scores.
struct ScoredModel<'a> {
    round: usize,
    trials: RoundModel,
    place: &'a Place,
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
        let of_set = move |set| self.models(set).map(move |own| self.scores_of(set, own));
        self.score_sets.iter().flat_map(of_set).flatten_ok()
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
        let config = self.provenance.config.as_deref();
        output.add_bytes(CONFIG_FILE, config.unwrap_or_default());
        output.publish()
    }

    fn models<'a>(&'a self, set: &'a ScoreSet) -> impl Iterator<Item = ScoredModel<'a>> {
        let rounds = self.rounds.iter().enumerate();
        let models = rounds.flat_map(|(at, own)| repeat(at).zip(own.models(Some(set.enrol_sides))));
        let scored = |((round, trials), place)| ScoredModel {
            round,
            trials,
            place,
        };
        models.zip(&set.places).map(scored)
    }

    fn scores_of<'a>(&'a self, set: &'a ScoreSet, own: ScoredModel) -> Result<Vec<Score<'a>>> {
        let (model, sides) = (&own.trials.model, &self.rounds[own.round].sides);
        let name: Arc<str> = model.name.as_str().into();
        let scores = self.log.read(own.place)?.into_iter().enumerate();
        Ok(Vec::from_iter(scores.map(|(index, score)| Score {
            system: &set.system,
            attacker: set.attacker,
            enrol_sides: set.enrol_sides,
            model: name.clone(),
            side: &sides[model.tests[index]].name,
            score,
            is_target: own.trials.label(index),
        })))
    }

    fn write_scores(&self, set: &ScoreSet, out: &mut dyn Write) -> io::Result<()> {
        ScoreWriter::new(&mut *out, self.is_labelled)?;
        let mut names: Vec<Vec<IdCell>> = Vec::new();
        for round in &self.rounds {
            let cells = round.sides.iter().map(|side| IdCell::new(&side.name));
            names.push(cells.try_collect()?);
        }
        let rows = |own: &ScoredModel| self.rows(own, &names[own.round]);
        let mut ready: Vec<Vec<u8>> = Vec::new();
        let size = |own: &ScoredModel| own.trials.model.tests.len();
        for lot in in_lots(self.models(set), ROWS_AT_ONCE, size) {
            let mut next = Ok(Vec::new());
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| next = lot.par_iter().map(rows).collect());
                ready.iter().try_for_each(|text| out.write_all(text))
            })?;
            ready = next?;
        }
        ready.iter().try_for_each(|text| out.write_all(text))
    }

    /// One model's rows of a score file. `names` are those of its round's sides.
    fn rows(&self, own: &ScoredModel, names: &[IdCell]) -> io::Result<Vec<u8>> {
        let mut text = Vec::new();
        let mut writer = ScoreWriter::without_header(&mut text, self.is_labelled);
        let name = IdCell::new(&own.trials.model.name)?;
        let scores = self.log.read(own.place).map_err(io::Error::other)?;
        for (index, (&test, score)) in own.trials.model.tests.iter().zip(scores).enumerate() {
            writer.write(&name, &names[test], score, own.trials.label(index))?;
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
    for (system, &attacker, &size) in iproduct!(&config.systems, attackers, enrol_sides) {
        names.push(score_file(&system.name, attacker, size));
    }
    names
}

fn score_file(system: &str, attacker: Option<Attacker>, enrol_sides: usize) -> String {
    match attacker {
        Some(attacker) => format!("scores/{}/{system}.{enrol_sides}.tsv", attacker.name()),
        None => format!("scores/{system}.{enrol_sides}.tsv"),
    }
}
