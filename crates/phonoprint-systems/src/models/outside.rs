//! Another system's scores, looked up by name.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use phonoprint_corpus::{Argument, Attacker, read_scores};
use phonoprint_error::{Error, ErrorKind, Result};
use phonoprint_extract::{Memo, Needs, Side, SourceSpec, StreamSpec};

use crate::stored::AnySystem;
use crate::{Context, Evidence, Model, Recipe, System, TrialScores, Trials};

/// In a path pattern, this stands for the model's number of sides.
const SIZE: &str = "{enrol_sides}";

/// Scores by model, then by side.
type ScoreTable = HashMap<String, HashMap<String, f64>>;

/// A stream's score files, each read when it is first needed.
pub struct OutsideScores {
    stream: StreamSpec,
    files: Memo<PathBuf, Arc<ScoreTable>>,
}

/// The scores of a system that has, or has not, been trained on anonymised speech.
struct Trained {
    scores: Arc<OutsideScores>,
    is_informed: bool,
}

/// The name under which a model is exported. The jackknife names models of every size after their
/// first side, so larger ones also get the number of sides that follow it.
pub fn exported_name(trials: &Trials, model: &Model) -> String {
    let further_sides = model.enrolment.len() - 1;
    if further_sides > 0 && model.name == trials.first_side(model).id {
        format!("{}+{further_sides}", model.name)
    } else {
        model.name.clone()
    }
}

impl OutsideScores {
    pub(crate) fn new(stream: &StreamSpec) -> Self {
        Self {
            stream: stream.clone(),
            files: Memo::default(),
        }
    }

    /// The stream's name.
    pub fn stream(&self) -> &str {
        &self.stream.name
    }

    /// The scores of a system that was fitted on `background`.
    pub fn with_background(self: &Arc<Self>, background: &[Side]) -> AnySystem {
        AnySystem::Unstored(Arc::new(Trained {
            scores: self.clone(),
            is_informed: background.first().is_some_and(Side::is_anonymised),
        }))
    }

    fn look_up(
        &self,
        trials: &Trials,
        model: &Model,
        attacker: Option<Attacker>,
    ) -> Result<Vec<f64>> {
        let pattern = match (attacker, &self.stream.anonymised) {
            (Some(attacker), Some(pattern)) => {
                pattern.replace(Attacker::PLACEHOLDER, attacker.name())
            }
            _ => self.stream.pattern.clone(),
        };
        let size = model.enrolment.len().to_string();
        let path = self.stream.root.join(pattern.replace(SIZE, &size));
        let table = self.files.get(path.clone(), || self.read(&path))?;
        let exported = exported_name(trials, model);
        // In a file of one size, the plain name is clear too.
        let plain = table.get(&model.name).filter(|_| pattern.contains(SIZE));
        let row = table.get(&exported).or(plain);
        let score = |test: &Side| {
            row.and_then(|row| row.get(&test.id)).copied().ok_or_else(|| {
                let problem = format!(
                    "has no score for model {exported:?} against side {:?}; score every trial that \
                     is exported for this config",
                    test.id
                );
                Error::at(ErrorKind::BadFile, &path, problem).cured_by(Argument::ExportedTrials)
            })
        };
        trials.tests(model).map(score).collect()
    }

    fn read(&self, path: &PathBuf) -> Result<Arc<ScoreTable>> {
        let column = match &self.stream.source {
            SourceSpec::Scores { column } => column.as_deref(),
            _ => None,
        };
        let file = read_scores(path, column)?;
        let mut table = ScoreTable::new();
        for (trial, &score) in file.trials.iter().zip(&file.scores) {
            let row = table.entry(trial.model.into()).or_default();
            row.insert(trial.side.into(), score);
        }
        Ok(Arc::new(table))
    }
}

impl Recipe for Arc<OutsideScores> {
    fn needs(&self) -> Needs {
        Needs::default()
    }

    fn fit(&self, background: &[Side], _: &Context) -> Result<AnySystem> {
        Ok(self.with_background(background))
    }
}

impl Trained {
    /// Whose trials these are. They are no attacker's if the tests are original.
    fn attacker(&self, trials: &Trials, model: &Model) -> Option<Attacker> {
        if !trials.tests(model).any(Side::is_anonymised) {
            None
        } else if !trials.first_side(model).is_anonymised() {
            Some(Attacker::Ignorant)
        } else if self.is_informed {
            Some(Attacker::SemiInformed)
        } else {
            Some(Attacker::LazyInformed)
        }
    }
}

impl System for Trained {
    fn score(&self, trials: &Trials) -> Result<TrialScores> {
        let look_up = |model| {
            self.scores
                .look_up(trials, model, self.attacker(trials, model))
        };
        trials.models.iter().map(look_up).collect()
    }

    fn explain(&self, trial: &Trials) -> Result<Evidence> {
        self.explain_as_whole(trial, "Another system's score", self.scores.stream())
    }
}
