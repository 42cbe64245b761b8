//! Reading tables with a trial on each row: trial lists, keys and score files.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::columns::{Layout, Wanted, is_header, parse_label};
use super::infer;
use super::join::{labels_from_key, refuse_duplicates};
use super::trials::{LabelledScores, LineJump, ScoreFile, TrialList};
use crate::error::{Place, SPLIT, check_limit, quote};
use crate::input::{Input, with_file};
use crate::limits::MAX_TRIAL_LINES;
use crate::number::parse_number;
use crate::table::{Cells, Table};
use crate::{Argument, DataFile, Error, Result};

/// Reads a trial list, with labels (a key) or without, as Kaldi, VoxCeleb, NIST or a CSV has it.
pub fn read_trials(file: impl Into<DataFile>) -> Result<TrialList> {
    let wanted = Wanted::trials(false);
    Ok(with_file(file, |input| read_rows(input, wanted, true))?.trials)
}

/// Reads a score file that names a model and a side on each row.
///
/// `column` is the score column's name, or its number from 1. It is needed if there are several.
pub fn read_scores(file: impl Into<DataFile>, column: Option<&str>) -> Result<ScoreFile> {
    let wanted = Wanted::scores(column, false);
    with_file(file, |input| read_rows(input, wanted, true))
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

fn self_labelled(input: Input<'_>, column: Option<&str>) -> Result<LabelledScores> {
    let mut scored = read_rows(input, Wanted::scores(column, true), false)?;
    let labels = scored.trials.labels.take().unwrap_or_default();
    with_both_classes(scored, labels, 0)
}

fn with_key(mut scored: ScoreFile, key: Input<'_>) -> Result<LabelledScores> {
    scored.trials.labels = None;
    let key = read_rows(key, Wanted::trials(true), true)?.trials;
    let labels = labels_from_key(&scored.trials, &key)?;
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
    scored: ScoreFile,
    labels: Vec<bool>,
    not_in_key: usize,
) -> Result<LabelledScores> {
    for (class, name) in [(true, "target"), (false, "non-target")] {
        if !labels.contains(&class) {
            let cause = format!("there are no {name} trials among the {}", labels.len());
            let remedy = "error rates need both targets and non-targets, so check the labels";
            return Err(Error::new(cause, remedy));
        }
    }
    Ok(LabelledScores {
        scores: scored.scores,
        heading: scored.heading,
        labels,
        models: scored.trials.models,
        sides: scored.trials.sides,
        pairs: scored.trials.pairs,
        not_in_key,
    })
}

/// Reads the trials and scores of a table. Without ids, the trials have only their labels.
fn read_rows(input: Input<'_>, wanted: Wanted<'_>, needs_ids: bool) -> Result<ScoreFile> {
    let mut table = Table::new(input, is_header)?;
    let layout = infer::layout(&mut table, wanted)?;
    if needs_ids && layout.ids.is_none() {
        let remedy = "trials are joined by name and never by line, so give both names on each row";
        let cause = "the file does not name a model and a side";
        return Err(Error::new(cause, remedy));
    }
    if wanted.label && layout.label.is_none() {
        let cause = "the file does not say which trials are targets";
        return Err(if wanted.score {
            let remedy = "give a key, or add a `label` column of `target` and `nontarget`";
            Error::new(cause, remedy).cured_by(Argument::Key)
        } else {
            Error::new(cause, "add `target` or `nontarget` to each row")
        });
    }
    let mut rows = Rows::default();
    rows.trials.labels = layout.label.map(|_| Vec::new());
    let mut row = Cells::default();
    while table.next_row(&mut row)? {
        if rows.count == 0 && table.header.is_none() && row.len() < layout.width {
            let (found, width) = (row.len(), layout.width);
            let cause = format!("the first row has {found} of the {width} cells of a trial");
            let remedy = "complete it or, if it is a title, delete it or start it with `# `";
            return Err(Error::new(cause, remedy).at_line(row.line));
        }
        table.check_width(&row, layout.width)?;
        rows.add(&row, &layout).at_line(row.line)?;
    }
    if rows.count == 0 {
        return Err(infer::no_trials());
    }
    let (mut trials, scores) = (rows.trials, rows.scores);
    trials.models = rows.models.names.into_iter().collect();
    trials.sides = rows.sides.names.into_iter().collect();
    refuse_duplicates(&trials)?;
    let headed = layout.score.filter(|_| table.header.is_some());
    let heading = headed.map(|column| table.header_row.get(column).to_owned());
    Ok(ScoreFile {
        trials,
        scores,
        heading,
    })
}

#[derive(Default)]
struct Rows {
    trials: TrialList,
    scores: Vec<f64>,
    models: Names,
    sides: Names,
    count: u32,
    last_line: usize,
}

impl Rows {
    fn add(&mut self, row: &Cells, layout: &Layout) -> Result<()> {
        check_limit(row.line, MAX_TRIAL_LINES, "lines", SPLIT)?;
        if let Some(ids) = layout.ids {
            let model = self.models.intern(row.required(ids.model, "model")?);
            let side = self.sides.intern(&ids.side.read(row)?);
            self.trials.pairs.push((model, side));
            if row.line != self.last_line + 1 {
                let (trial, line) = (self.count, row.line as u32);
                self.trials.line_jumps.push(LineJump { trial, line });
            }
        }
        if let Some(column) = layout.score {
            let cell = row.required(column, "score")?;
            let Some(score) = parse_number(cell).filter(|score| score.is_finite()) else {
                let cause = format!("the score {} is not a finite number", quote(cell));
                let remedy = "score the trial again, or delete it from the scores and the key";
                return Err(Error::new(cause, remedy));
            };
            self.scores.push(score);
        }
        if let (Some(column), Some(labels)) = (layout.label, &mut self.trials.labels) {
            let cell = row.required(column, "label")?;
            let Some(label) = parse_label(cell) else {
                let cause = format!("{} is not a label", quote(cell));
                return Err(Error::new(
                    cause,
                    "write `target` or `nontarget`, or 1 or 0",
                ));
            };
            labels.push(label);
        }
        self.count += 1;
        self.last_line = row.line;
        Ok(())
    }
}

#[derive(Default)]
struct Names {
    names: IndexSet<String, FxBuildHasher>,
    last: usize,
}

impl Names {
    fn intern(&mut self, name: &str) -> u32 {
        // Sorted lists repeat a name or go through the names in the same order again.
        let is_at = |&index: &usize| self.names.get_index(index).is_some_and(|own| own == name);
        let guess = [self.last, self.last + 1].into_iter().find(is_at);
        self.last = guess
            .or_else(|| self.names.get_index_of(name))
            .unwrap_or_else(|| self.names.insert_full(name.to_owned()).0);
        self.last as u32
    }
}
