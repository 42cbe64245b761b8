//! Another system's scores, looked up by name.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use phonoprint_config::{SourceSpec, StreamSpec};
use phonoprint_corpus::{Argument, read_scores};
use phonoprint_extract::{self as extract, ErrorKind, Memo, Needs, Side};

use crate::{Context, Error, Evidence, Model, Recipe, Result, System, TrialScores, Trials, stored};

/// In a path pattern, this stands for the model's number of sides.
const SIZE: &str = "{enrol_sides}";

/// Scores by model, then by side.
type ScoreTable = HashMap<String, HashMap<String, f64>>;

/// A stream's score files, each read when it is first needed.
pub struct OutsideScores {
    stream: StreamSpec,
    files: Memo<PathBuf, Arc<ScoreTable>>,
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

    fn look_up(&self, trials: &Trials, model: &Model) -> extract::Result<Vec<f64>> {
        let StreamSpec { root, pattern, .. } = &self.stream;
        let path = root.join(pattern.replace(SIZE, &model.enrolment.len().to_string()));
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
                extract::Error::at(ErrorKind::BadFile, &path, problem).cured_by(Argument::ExportedTrials)
            })
        };
        trials.tests(model).map(score).collect()
    }

    fn read(&self, path: &PathBuf) -> extract::Result<Arc<ScoreTable>> {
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

    fn fit(&self, _: &[Side], _: &Context) -> Result<Arc<dyn System>> {
        Ok(self.clone())
    }
}

impl System for OutsideScores {
    fn score(&self, trials: &Trials) -> Result<TrialScores> {
        let look_up = |model| Ok(self.look_up(trials, model)?);
        trials.models.iter().map(look_up).collect()
    }

    fn explain(&self, _: &Trials) -> Result<Evidence> {
        Err(Error::Opaque("another system"))
    }

    fn store(&self) -> Result<stored::System> {
        Err(Error::OutsideScores(self.stream.name.clone()))
    }
}
