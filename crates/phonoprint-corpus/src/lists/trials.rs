//! Tables with a trial on each row, held compactly.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::columns::{Layout, Wanted, is_header, parse_label};
use super::infer;
use super::join::ByModel;
use crate::error::quote;
use crate::input::{Input, with_file};
use crate::limits::MAX_TRIAL_LINES;
use crate::table::{Cells, Shape, Table, parse_number};
use crate::{Argument, DataFile, Error, Result};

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
    /// A trial and its line, wherever that is not the line after the previous trial's.
    line_jumps: Vec<(u32, u32)>,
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

impl TrialList {
    /// One trial. Panics unless `index` is below the length of `pairs`.
    pub fn get(&self, index: usize) -> Trial<'_> {
        let (model, side) = self.pairs[index];
        let jumps = &self.line_jumps[..self
            .line_jumps
            .partition_point(|(trial, _)| *trial as usize <= index)];
        let (trial, line) = jumps.last().copied().unwrap_or((0, 1));
        Trial {
            model: &self.models[model as usize],
            side: &self.sides[side as usize],
            label: self.labels.as_ref().map(|labels| labels[index]),
            line: line as usize + index - trial as usize,
        }
    }

    /// The trials in file order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Trial<'_>> {
        (0..self.pairs.len()).map(|index| self.get(index))
    }

    pub(super) fn describe(&self, index: usize) -> String {
        let trial = self.get(index);
        format!(
            "the trial of {} against {}",
            quote(trial.model),
            quote(trial.side)
        )
    }
}

/// Reads a trial list, with labels (a key) or without, as Kaldi, VoxCeleb, NIST or a CSV has it.
pub fn read_trials(file: impl Into<DataFile>) -> Result<TrialList> {
    with_file(file, |input| trial_list(input, false))
}

pub(super) fn trial_list(input: Input<'_>, label: bool) -> Result<TrialList> {
    Ok(read_rows(
        input,
        Wanted {
            score: false,
            score_column: None,
            label,
        },
        true,
    )?
    .0)
}

/// Reads the trials and scores of a table. Without ids, the trials have only their labels.
pub(super) fn read_rows(
    input: Input<'_>,
    wanted: Wanted<'_>,
    needs_ids: bool,
) -> Result<(TrialList, Vec<f64>)> {
    let mut table = Table::new(input, &Shape::new(is_header))?;
    let layout = infer::layout(&mut table, wanted)?;
    if needs_ids && layout.ids.is_none() {
        let remedy = "trials are joined by name and never by line, so give both names on each row";
        return Err(Error::new(
            "the file does not name a model and a side",
            remedy,
        ));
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
            let cause = format!(
                "the first row has {} of the {} cells of a trial",
                row.len(),
                layout.width
            );
            return Err(Error::new(
                cause,
                "complete it or, if it is a title, delete it or start it with `# `",
            )
            .at_line(row.line));
        }
        if row.len() > layout.width || row.len() < layout.width && !table.has_empty_cells() {
            return Err(row.wrong_width(layout.width));
        }
        rows.add(&row, &layout)
            .map_err(|error| error.at_line(row.line))?;
    }
    if rows.count == 0 {
        return Err(Error::new(
            "the file has no trials",
            "check the program that wrote it",
        ));
    }
    let trials = TrialList {
        models: rows.models.finish(),
        sides: rows.sides.finish(),
        ..rows.trials
    };
    ByModel::new(&trials).refuse_duplicates()?;
    Ok((trials, rows.scores))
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
        if row.line > MAX_TRIAL_LINES {
            return Err(Error::over_limit(
                "lines",
                MAX_TRIAL_LINES,
                "split the file",
            ));
        }
        if let Some((model, side)) = layout.ids {
            let pair = (
                self.models.intern(row.required(model, "model")?),
                self.sides.intern(&side.read(row)?),
            );
            self.trials.pairs.push(pair);
            if row.line != self.last_line + 1 {
                self.trials.line_jumps.push((self.count, row.line as u32));
            }
        }
        if let Some(column) = layout.score {
            let cell = row.required(column, "score")?;
            self.scores.push(
                parse_number(cell)
                    .filter(|score| score.is_finite())
                    .ok_or_else(|| {
                        Error::new(
                            format!("the score {} is not a finite number", quote(cell)),
                            "score the trial again, or delete it from the scores and the key",
                        )
                    })?,
            );
        }
        if let Some((column, labels)) = layout.label.zip(self.trials.labels.as_mut()) {
            let cell = row.required(column, "label")?;
            labels.push(parse_label(cell).ok_or_else(|| {
                Error::new(
                    format!("{} is not a label", quote(cell)),
                    "write `target` or `nontarget`, or 1 or 0",
                )
            })?);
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
        let guess = [self.last, self.last + 1].into_iter().find(|&index| {
            self.names
                .get_index(index)
                .is_some_and(|known| known == name)
        });
        self.last = guess
            .or_else(|| self.names.get_index_of(name))
            .unwrap_or_else(|| self.names.insert_full(name.to_owned()).0);
        self.last as u32
    }

    fn finish(self) -> Vec<String> {
        self.names.into_iter().collect()
    }
}
