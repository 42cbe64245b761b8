//! Tab-separated lists and score files that the readers give back exactly.

use std::io::{self, Write};

use crate::error::{quote, unwritable};
use crate::table::{check_id, escape_cell, write_row};

/// Writes a score file with the columns `model`, `side`, `score` and, if wanted, `label`.
#[derive(Debug)]
pub struct ScoreWriter<W> {
    out: W,
    labelled: bool,
    line: String,
}

impl<W: Write> ScoreWriter<W> {
    /// Writes the header. `out` should be buffered.
    pub fn new(mut out: W, labelled: bool) -> io::Result<Self> {
        write_header(&mut out, &["model", "side", "score"], labelled)?;
        Ok(Self::without_header(out, labelled))
    }

    /// A writer of rows that will follow those of another.
    pub fn without_header(out: W, labelled: bool) -> Self {
        Self {
            out,
            labelled,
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
        let (label, mut digits) = (label_cell(label, self.labelled)?, zmij::Buffer::new());
        self.line.clear();
        self.line
            .extend([&*model.0, "\t", &side.0, "\t", digits.format_finite(score)]);
        if let Some(label) = label {
            self.line.extend(["\t", label]);
        }
        self.line.push('\n');
        self.out.write_all(self.line.as_bytes())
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
pub struct TrialWriter<W> {
    out: W,
    labelled: bool,
}

impl<W: Write> TrialWriter<W> {
    /// Writes the header. `out` should be buffered.
    pub fn new(mut out: W, labelled: bool) -> io::Result<Self> {
        write_header(&mut out, &["model", "side"], labelled)?;
        Ok(Self { out, labelled })
    }

    /// Writes a trial, which has a label exactly if the file does.
    pub fn write(&mut self, model: &str, side: &str, label: Option<bool>) -> io::Result<()> {
        let ids = [check_id(model)?, check_id(side)?];
        let label = label_cell(label, self.labelled)?;
        if !self.labelled && ids == ["model", "side"] {
            return Err(like_the_header(model));
        }
        write_row(&mut self.out, ids.into_iter().chain(label))
    }
}

/// Writes a row of `model` and `side` for each side of each model: an enrolment list, or trials
/// without labels.
pub fn write_pairs<'a, Sides: IntoIterator<Item = &'a String>>(
    out: impl Write,
    models: impl IntoIterator<Item = (&'a String, Sides)>,
) -> io::Result<()> {
    let mut writer = TrialWriter::new(out, false)?;
    for (model, sides) in models {
        for side in sides {
            writer.write(model, side, None)?;
        }
    }
    Ok(())
}

/// Writes a background list with a `side` on each row.
pub fn write_side_list<'a>(
    mut out: impl Write,
    sides: impl IntoIterator<Item = &'a str>,
) -> io::Result<()> {
    write_row(&mut out, ["side"])?;
    sides.into_iter().try_for_each(|side| match side {
        "side" => Err(like_the_header(side)),
        _ => write_row(&mut out, [check_id(side)?]),
    })
}

fn write_header(out: &mut impl Write, columns: &[&str], labelled: bool) -> io::Result<()> {
    let label = labelled.then_some("label");
    write_row(out, columns.iter().copied().chain(label))
}

fn label_cell(label: Option<bool>, labelled: bool) -> io::Result<Option<&'static str>> {
    if label.is_some() != labelled {
        let cause = "some trials have a label and some have none";
        return Err(unwritable(cause, "label them all"));
    }
    Ok(label.map(|target| if target { "target" } else { "nontarget" }))
}

fn like_the_header(id: &str) -> io::Error {
    let cause = format!("the id {} would be read as the header", quote(id));
    unwritable(cause, "rename it")
}
