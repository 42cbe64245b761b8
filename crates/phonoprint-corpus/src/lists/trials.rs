//! Tables with a trial on each row, held compactly.

use crate::error::quote;

/// Different trials in file order, at eight or nine bytes each.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct TrialList {
    /// The models' names, in order of first appearance.
    pub models: Vec<String>,
    /// The test sides' names, in order of first appearance.
    pub sides: Vec<String>,
    /// Each trial's position in `models` and in `sides`.
    pub pairs: Vec<(u32, u32)>,
    /// Whether each trial is a target, if the file says.
    pub labels: Option<Vec<bool>>,
    pub(super) line_jumps: Vec<LineJump>,
}

/// A trial whose line is not the one after the previous trial's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct LineJump {
    pub trial: u32,
    pub line: u32,
}

/// One row of [`TrialList`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Trial<'a> {
    /// The model's name.
    pub model: &'a str,
    /// The test side's name. A NIST channel other than the first is appended, as in `abcd:B`.
    pub side: &'a str,
    /// Whether it is a target, if the file says.
    pub label: Option<bool>,
    /// Its line in the file.
    pub line: usize,
}

/// Named trials with their scores.
#[derive(Debug, Clone, PartialEq)]
pub struct ScoreFile {
    /// The trials, with labels if the file has them.
    pub trials: TrialList,
    /// A finite score for each trial.
    pub scores: Vec<f64>,
    /// The heading of the scores' column, as written.
    pub heading: Option<String>,
}

/// What an evaluation needs: finite scores, with at least one target and one non-target.
#[derive(Debug, Clone, PartialEq)]
pub struct LabelledScores {
    /// The scores, in the score file's order.
    pub scores: Vec<f64>,
    /// The heading of the scores' column, as written.
    pub heading: Option<String>,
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

impl TrialList {
    /// One trial. Panics unless `index` is below the length of `pairs`.
    pub fn get(&self, index: usize) -> Trial<'_> {
        let (model, side) = self.pairs[index];
        let is_before = |jump: &LineJump| jump.trial as usize <= index;
        let line = match self.line_jumps[..self.line_jumps.partition_point(is_before)] {
            [.., jump] => jump.line as usize + index - jump.trial as usize,
            [] => index + 1,
        };
        Trial {
            model: &self.models[model as usize],
            side: &self.sides[side as usize],
            label: self.labels.as_ref().map(|labels| labels[index]),
            line,
        }
    }

    /// The trials in file order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Trial<'_>> {
        (0..self.pairs.len()).map(|index| self.get(index))
    }
}

impl Trial<'_> {
    pub(super) fn describe(self) -> String {
        let (model, side) = (quote(self.model), quote(self.side));
        format!("the trial of {model} against {side}")
    }
}
