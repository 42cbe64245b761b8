//! Tab-separated lists and score files that the readers give back exactly.

use std::io::{self, Write};

use crate::error::{quote, unwritable};
use crate::table::{check_id, write_row};

/// Writes a score file with the columns `model`, `side`, `score` and, if wanted, `label`.
#[derive(Debug)]
pub struct ScoreWriter<W>(Rows<W>);

impl<W: Write> ScoreWriter<W> {
    /// Writes the header. `out` should be buffered.
    pub fn new(out: W, labelled: bool) -> io::Result<Self> {
        Rows::new(out, &["model", "side", "score"], labelled).map(Self)
    }

    /// Writes a trial, which has a label exactly if the file does. The score keeps every bit.
    pub fn write(
        &mut self,
        model: &str,
        side: &str,
        score: f64,
        label: Option<bool>,
    ) -> io::Result<()> {
        if !score.is_finite() {
            let (model, side) = (quote(model), quote(side));
            let cause = format!("the score of {model} against {side} is {score}");
            return Err(unwritable(cause, "check the data of both"));
        }
        let cells = [check_id(model)?, check_id(side)?, &format!("{score:?}")];
        self.0.write(&cells, label)
    }
}

/// Writes a trial list with the columns `model`, `side` and, for a key, `label`.
#[derive(Debug)]
pub struct TrialWriter<W>(Rows<W>);

impl<W: Write> TrialWriter<W> {
    /// Writes the header. `out` should be buffered.
    pub fn new(out: W, labelled: bool) -> io::Result<Self> {
        Rows::new(out, &["model", "side"], labelled).map(Self)
    }

    /// Writes a trial, which has a label exactly if the file does.
    pub fn write(&mut self, model: &str, side: &str, label: Option<bool>) -> io::Result<()> {
        self.0.write(&[check_id(model)?, check_id(side)?], label)
    }
}

/// Writes an enrolment list with a `model` and a `side` on each row.
pub fn write_enrolments<'a>(
    out: impl Write,
    rows: impl IntoIterator<Item = (&'a str, &'a str)>,
) -> io::Result<()> {
    let mut writer = TrialWriter::new(out, false)?;
    for (model, side) in rows {
        writer.write(model, side, None)?;
    }
    Ok(())
}

/// Writes a background list with a `side` on each row.
pub fn write_side_list<'a>(
    out: impl Write,
    sides: impl IntoIterator<Item = &'a str>,
) -> io::Result<()> {
    let mut rows = Rows::new(out, &["side"], false)?;
    for side in sides {
        rows.write(&[check_id(side)?], None)?;
    }
    Ok(())
}

#[derive(Debug)]
struct Rows<W> {
    out: W,
    columns: &'static [&'static str],
    labelled: bool,
}

impl<W: Write> Rows<W> {
    fn new(mut out: W, columns: &'static [&'static str], labelled: bool) -> io::Result<Self> {
        let label = labelled.then_some("label");
        write_row(&mut out, columns.iter().copied().chain(label))?;
        Ok(Self {
            out,
            columns,
            labelled,
        })
    }

    fn write(&mut self, cells: &[&str], label: Option<bool>) -> io::Result<()> {
        if label.is_some() != self.labelled {
            let cause = "some trials have a label and some have none";
            return Err(unwritable(cause, "label them all"));
        }
        if !self.labelled && cells == self.columns {
            let cause = format!("the id {} would be read as the header", quote(cells[0]));
            return Err(unwritable(cause, "rename it"));
        }
        let label = label.map(|target| if target { "target" } else { "nontarget" });
        write_row(&mut self.out, cells.iter().copied().chain(label))
    }
}
