//! Configs, and what is run on them.

use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexSet;
use phonoprint::{ConditionSpec, Corpus, Training};
use pyo3::prelude::*;

use crate::errors::{json, raise, request};
use crate::matrix::Array;
use crate::work::Work;

/// A checked config.
#[pyclass(frozen)]
pub struct Config(Arc<phonoprint::Config>);

/// The scores and metrics of a run or an audit.
#[pyclass(frozen)]
pub struct Outcome(Arc<phonoprint::Outcome>);

/// The keywords of `train`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct TrainingKeys {
    system: Option<String>,
    exclude_fold: Option<String>,
    enrolled_from: Option<PathBuf>,
    model_from: Option<PathBuf>,
    like: Vec<PathBuf>,
}

#[pymethods]
impl Config {
    #[staticmethod]
    fn read(py: Python, path: PathBuf, overrides: Vec<String>) -> PyResult<Self> {
        let overrides = Vec::from_iter(overrides.iter().map(String::as_str));
        let config = phonoprint::Config::read_with(path, &overrides);
        Ok(Self(Arc::new(raise(py, config)?)))
    }

    #[staticmethod]
    fn from_json(py: Python, text: &str) -> PyResult<Self> {
        let value = serde_json::from_str::<serde_json::Value>(text).map_err(request);
        let config = value.and_then(|value| phonoprint::Config::from_value(&value, ""));
        Ok(Self(Arc::new(raise(py, config)?)))
    }

    /// A folder `out` that cannot take the results is refused before the work.
    fn run(
        &self,
        py: Python,
        is_audit: bool,
        out: Option<PathBuf>,
        work: &Work,
    ) -> PyResult<Outcome> {
        let config = self.0.clone();
        work.run(py, move |workspace| {
            if let Some(out) = &out {
                phonoprint::check_output(&config, out, is_audit)?;
            }
            let run = if is_audit {
                phonoprint::privacy
            } else {
                phonoprint::run
            };
            let outcome = run(&config, workspace)?;
            if let Some(out) = out {
                outcome.write(out)?;
            }
            Ok(Outcome(Arc::new(outcome)))
        })
    }

    fn check(&self, py: Python, work: &Work) -> PyResult<String> {
        let config = self.0.clone();
        work.run(py, move |workspace| {
            Ok(json(&phonoprint::check(&config, workspace)?))
        })
    }

    fn train(&self, py: Python, out: PathBuf, keys: TrainingKeys, work: &Work) -> PyResult<String> {
        let mut config = phonoprint::Config::clone(&self.0);
        config
            .conditions
            .extend(keys.like.iter().map(|path| ConditionSpec::like(path)));
        work.run(py, move |workspace| {
            let training = Training {
                system: keys.system.as_deref(),
                exclude_fold: keys.exclude_fold.as_deref(),
                enrolled_from: keys.enrolled_from.as_deref(),
            };
            Ok(json(&match &keys.model_from {
                Some(store) => {
                    phonoprint::train_population(&config, store, training, out, workspace)
                }
                None => phonoprint::train(&config, training, out, workspace),
            }?))
        })
    }
}

/// Every score as columns. A name is given by its place in `names`, and -1 stands for none.
#[derive(Default, IntoPyObject)]
struct ScoreColumns {
    names: Vec<String>,
    system: Array<i32>,
    attacker: Array<i32>,
    enrol_sides: Array<i32>,
    model: Array<i32>,
    side: Array<i32>,
    label: Array<i32>,
    score: Array<f64>,
}

impl ScoreColumns {
    fn of(outcome: &phonoprint::Outcome) -> phonoprint::Result<Self> {
        let (mut columns, mut names) = (Self::default(), IndexSet::<String>::new());
        let mut place = |name: &str| {
            let known = names.get_index_of(name);
            known.unwrap_or_else(|| names.insert_full(name.into()).0) as i32
        };
        let in_words = |is_target| if is_target { "target" } else { "nontarget" };
        for score in outcome.scores() {
            let score = score?;
            let attacker = score.attacker.map(|attacker| attacker.name());
            let label = score.is_target.map(in_words);
            columns.system.0.push(place(score.system));
            columns.attacker.0.push(attacker.map_or(-1, &mut place));
            columns.enrol_sides.0.push(score.enrol_sides as i32);
            columns.model.0.push(place(&score.model));
            columns.side.0.push(place(score.side));
            columns.label.0.push(label.map_or(-1, &mut place));
            columns.score.0.push(score.score);
        }
        columns.names.extend(names);
        Ok(columns)
    }
}

#[pymethods]
impl Outcome {
    fn table(&self) -> String {
        self.0.table()
    }

    /// The content of each file of the report, by its name.
    fn files(&self, py: Python) -> std::collections::BTreeMap<String, String> {
        let files = py.detach(|| self.0.files());
        files
            .into_iter()
            .map(|file| (file.name, file.content))
            .collect()
    }

    fn scores(&self, py: Python) -> PyResult<ScoreColumns> {
        let outcome = self.0.clone();
        Work::default().compute(py, move || ScoreColumns::of(&outcome))
    }

    fn write(&self, py: Python, folder: PathBuf) -> PyResult<()> {
        let outcome = self.0.clone();
        Work::default().run(py, move |_| outcome.write(folder))
    }
}

/// Writes a manifest and a config into `out`, and returns the config's path.
#[pyfunction]
pub fn init(
    py: Python,
    data: Vec<PathBuf>,
    anonymised: Vec<PathBuf>,
    is_session_per_file: bool,
    out: PathBuf,
) -> PyResult<PathBuf> {
    let corpus = Corpus {
        data,
        anonymised,
        is_session_per_file,
    };
    Work::default().run(py, move |_| {
        let made = phonoprint::init(&corpus, &out)?;
        made.notes.iter().for_each(|note| tracing::warn!("{note}"));
        Ok(made.config)
    })
}
