//! Score files, alone or joined with a key.

use super::columns::Wanted;
use super::join::labels_from_key;
use super::trials::{TrialList, read_rows, trial_list};
use crate::input::{Input, with_file};
use crate::{DataFile, Error, Result};

/// Named trials with their scores.
#[derive(Debug, Clone, PartialEq)]
pub struct ScoreFile {
    /// The trials, with labels if the file has them.
    pub trials: TrialList,
    /// A finite score for each trial.
    pub scores: Vec<f64>,
}

/// What an evaluation needs: finite scores, with at least one target and one non-target.
#[derive(Debug, Clone, PartialEq)]
pub struct LabelledScores {
    /// The scores, in the score file's order.
    pub scores: Vec<f64>,
    /// Whether each is a target.
    pub labels: Vec<bool>,
    /// The models' names; empty if the file names no trials.
    pub models: Vec<String>,
    /// The test sides' names; empty if the file names no trials.
    pub sides: Vec<String>,
    /// Each score's position in `models` and in `sides`; empty if the file names no trials.
    pub pairs: Vec<(u32, u32)>,
    /// How many scores were left out because the key does not list their trials. Tell the user.
    pub not_in_key: usize,
}

/// Reads a score file that names a model and a side on each row.
///
/// `column` is the score column's name, or its number from 1. It is needed if there are several.
pub fn read_scores(file: impl Into<DataFile>, column: Option<&str>) -> Result<ScoreFile> {
    let wanted = Wanted {
        score: true,
        score_column: column,
        label: false,
    };
    let (trials, scores) = with_file(file, |input| read_rows(input, wanted, true))?;
    Ok(ScoreFile { trials, scores })
}

/// Reads scores with their labels, which come from the key if there is one.
///
/// Scores and key are joined by model and side. The key says which trials count: one without a
/// score is an error, and scores outside it are counted in [`LabelledScores::not_in_key`].
/// `column` is as in [`read_scores`].
pub fn read_labelled_scores(
    scores: impl Into<DataFile>,
    key: Option<DataFile>,
    column: Option<&str>,
) -> Result<LabelledScores> {
    let scores = scores.into();
    let Some(key) = key else {
        return with_file(scores, |input| self_labelled(input, column));
    };
    if scores.is_standard_input() && key.is_standard_input() {
        let cause = "the scores and the key cannot both come from standard input";
        return Err(Error::new(cause, "give one as a file"));
    }
    let scores = read_scores(scores, column)?;
    with_file(key, |input| with_key(scores, input))
}

fn self_labelled(input: Input<'_>, score_column: Option<&str>) -> Result<LabelledScores> {
    let (mut trials, scores) = read_rows(
        input,
        Wanted {
            score: true,
            score_column,
            label: true,
        },
        false,
    )?;
    let labels = trials.labels.take().unwrap_or_default();
    with_both_classes(ScoreFile { trials, scores }, labels, 0)
}

fn with_key(mut scored: ScoreFile, key: Input<'_>) -> Result<LabelledScores> {
    scored.trials.labels = None;
    let labels = labels_from_key(&scored.trials, &trial_list(key, true)?)?;
    keep_labelled(&mut scored.scores, &labels);
    keep_labelled(&mut scored.trials.pairs, &labels);
    let not_in_key = labels.len() - scored.scores.len();
    with_both_classes(scored, labels.into_iter().flatten().collect(), not_in_key)
}

fn keep_labelled<T>(items: &mut Vec<T>, labels: &[Option<bool>]) {
    let mut labels = labels.iter();
    items.retain(|_| labels.next().is_some_and(Option::is_some));
}

fn with_both_classes(
    ScoreFile { trials, scores }: ScoreFile,
    labels: Vec<bool>,
    not_in_key: usize,
) -> Result<LabelledScores> {
    for (class, name) in [(true, "target"), (false, "non-target")] {
        if !labels.contains(&class) {
            let cause = format!("there are no {name} trials among the {}", labels.len());
            return Err(Error::new(
                cause,
                "error rates need both targets and non-targets, so check the labels",
            ));
        }
    }
    Ok(LabelledScores {
        scores,
        labels,
        models: trials.models,
        sides: trials.sides,
        pairs: trials.pairs,
        not_in_key,
    })
}
