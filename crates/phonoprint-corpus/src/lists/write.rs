//! Tab-separated lists and score files that the readers give back exactly.

use std::io::{self, Write};

use crate::error::{quote, unwritable};
use crate::table::{check_id, escape_cell, write_row};

/// Writes a score file with the columns `model`, `side`, `score` and, if wanted, `label`.
#[derive(Debug)]
pub struct ScoreWriter<W> {
    rows: Rows<W>,
    line: String,
}

impl<W: Write> ScoreWriter<W> {
    /// Writes the header. `out` should be buffered.
    pub fn new(out: W, labelled: bool) -> io::Result<Self> {
        let mut writer = Self::without_header(out, labelled);
        writer.rows.write_header()?;
        Ok(writer)
    }

    /// A writer of rows that will follow those of another.
    pub fn without_header(out: W, labelled: bool) -> Self {
        let columns = &["model", "side", "score"];
        Self {
            rows: Rows {
                out,
                columns,
                labelled,
            },
            line: String::new(),
        }
    }

    /// Writes a trial, which has a label exactly if the file does. The score keeps every bit.
    pub fn write(
        &mut self,
        model: &IdCell,
        side: &IdCell,
        score: f64,
        label: Option<bool>,
    ) -> io::Result<()> {
        if !score.is_finite() {
            let (model, side) = (quote(&model.0), quote(&side.0));
            let cause = format!("the score of {model} against {side} is {score}");
            return Err(unwritable(cause, "check the data of both"));
        }
        let (label, mut digits) = (self.rows.label(label)?, zmij::Buffer::new());
        self.line.clear();
        self.line
            .extend([&*model.0, "\t", &side.0, "\t", digits.format_finite(score)]);
        if let Some(label) = label {
            self.line.extend(["\t", label]);
        }
        self.line.push('\n');
        self.rows.out.write_all(self.line.as_bytes())
    }
}

/// A name that is checked and escaped once, however many rows of scores it is written in.
#[derive(Debug, Clone)]
pub struct IdCell(String);

impl IdCell {
    /// Fails for a name that no reader would give back.
    pub fn new(id: &str) -> io::Result<Self> {
        Ok(Self(escape_cell(check_id(id)?).into_owned()))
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
    fn new(out: W, columns: &'static [&'static str], labelled: bool) -> io::Result<Self> {
        let mut rows = Self {
            out,
            columns,
            labelled,
        };
        rows.write_header()?;
        Ok(rows)
    }

    fn write_header(&mut self) -> io::Result<()> {
        let label = self.labelled.then_some("label");
        write_row(&mut self.out, self.columns.iter().copied().chain(label))
    }

    fn label(&self, label: Option<bool>) -> io::Result<Option<&'static str>> {
        if label.is_some() != self.labelled {
            let cause = "some trials have a label and some have none";
            return Err(unwritable(cause, "label them all"));
        }
        Ok(label.map(|target| if target { "target" } else { "nontarget" }))
    }

    fn write(&mut self, cells: &[&str], label: Option<bool>) -> io::Result<()> {
        let label = self.label(label)?;
        if !self.labelled && cells == self.columns {
            let cause = format!("the id {} would be read as the header", quote(cells[0]));
            return Err(unwritable(cause, "rename it"));
        }
        write_row(&mut self.out, cells.iter().copied().chain(label))
    }
}
