//! Vectors as text: Kaldi archives and svmlight.

use std::io::{self, Write};

use indexmap::IndexMap;

use super::rows::{SparseLayout, Vectors};
use crate::error::{Place, check_limit, quote};
use crate::input::Input;
use crate::limits::MAX_DIMENSIONS;
use crate::number::parse_number;
use crate::table::check_id;
use crate::{Error, Result};

/// Writes one row with its name as the comment, leaving zeros out.
///
/// `entries` are dimensions from 0, ascending, with their values. They are written from 1, as
/// svmlight and LIBSVM require.
pub fn write_svmlight_row(
    mut out: impl Write,
    label: i64,
    entries: impl IntoIterator<Item = (usize, f32)>,
    key: Option<&str>,
) -> io::Result<()> {
    let key = key.map(check_id).transpose()?;
    write!(out, "{label}")?;
    for (dimension, value) in entries.into_iter().filter(|(_, value)| *value != 0.0) {
        write!(out, " {}:{value:?}", dimension + 1)?;
    }
    match key {
        Some(key) => writeln!(out, " # {key}"),
        None => writeln!(out),
    }
}

#[derive(Clone, Copy)]
enum Format {
    /// `key [ 1 2 3 ]`, with a matrix's rows on lines of their own.
    Kaldi,
    /// `label index:value … # name`, which LIBSVM uses too.
    Svmlight,
}

impl Format {
    fn of_first_line(line: &str) -> Self {
        let mut words = line.split_whitespace().take(2);
        if words.any(|word| word.starts_with('[')) {
            Self::Kaldi
        } else {
            Self::Svmlight
        }
    }
}

/// Whether the start of a text has a Kaldi bracket or an `index:value` pair. A `.scp` list has the
/// like, and is best refused here.
pub(super) fn recognise(head: &[u8]) -> bool {
    let is_pair = |word: &str| {
        word.split_once(':').is_some_and(|(before, after)| {
            let is_offset = before.ends_with(".ark");
            (is_offset || before.parse::<u64>().is_ok()) && parse_number(after).is_some()
        })
    };
    let head = String::from_utf8_lossy(head);
    let lines = head.split(['\n', '\r']).map(str::trim);
    let mut lines = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
    let first = lines.clone().next().unwrap_or_default();
    matches!(Format::of_first_line(first), Format::Kaldi)
        || lines.any(|line| line.split_whitespace().take(3).any(is_pair))
}

pub(super) fn read(input: Input<'_>) -> Result<Vectors> {
    let (mut lines, mut rows) = (input.lines(), Rows::default());
    let mut format = None;
    while let Some((number, line)) = lines.next_line()? {
        let line = line.trim();
        if !line.is_empty() && !line.starts_with('#') {
            match format.get_or_insert_with(|| Format::of_first_line(line)) {
                Format::Kaldi => rows.add_kaldi(number, line).at_line(number)?,
                Format::Svmlight => rows.add_svmlight(number, line).at_line(number)?,
            }
        }
    }
    match format {
        Some(format) => rows.finish(format),
        None => Err(Error::new("the file has no vectors", "make it again")),
    }
}

/// The rows read so far. Either all have a name or none has.
#[derive(Default)]
struct Rows {
    line_by_name: IndexMap<String, usize>,
    values: Vec<f32>,
    /// The dimension of each value, in svmlight only.
    indices: Vec<u32>,
    /// Where each finished row ends in `values`.
    ends: Vec<usize>,
    /// The line of the Kaldi bracket that is open.
    open: Option<usize>,
}

impl Rows {
    fn add_kaldi(&mut self, number: usize, mut line: &str) -> Result<()> {
        if self.open.is_none() {
            let (key, rest) = match line.split_once(char::is_whitespace) {
                Some((key, rest)) if rest.trim_start().starts_with('[') => (Some(key), rest),
                _ => (None, line),
            };
            line = rest.trim_start().strip_prefix('[').ok_or_else(|| {
                let cause = format!("{} does not start a vector", quote(line));
                Error::new(cause, "write `name [ 1 2 3 ]`")
            })?;
            self.start_row(key, number)?;
            self.open = Some(number);
        }
        for value in line.strip_suffix(']').unwrap_or(line).split_whitespace() {
            self.values.push(parse_value(value)?);
        }
        if !line.ends_with(']') {
            return Ok(());
        }
        let length = self.values.len() - self.ends.last().unwrap_or(&0);
        self.ends.push(self.values.len());
        self.open = None;
        let first = self.ends[0];
        if length == 0 {
            let remedy = "compute it again, or leave its side out";
            return Err(Error::new("the vector is empty", remedy));
        } else if length != first {
            let cause = format!("the vector has {length} values and the first has {first}");
            let remedy = "give vectors of one length, not features frame by frame";
            return Err(Error::new(cause, remedy));
        }
        Ok(())
    }

    fn add_svmlight(&mut self, number: usize, line: &str) -> Result<()> {
        let (data, comment) = line.split_once('#').unwrap_or((line, ""));
        let mut fields = data.split_whitespace().peekable();
        let label = fields.next_if(|field| !field.contains(':'));
        let fields = fields.filter(|field| !field.starts_with("qid:"));
        let mut entries = fields.map(entry).collect::<Result<Vec<_>>>()?;
        // A word in the label's place is the row's name.
        let name =
            label.filter(|label| label.split(',').any(|class| parse_number(class).is_none()));
        if entries.is_empty() && (name.is_some() || data.contains(',')) {
            return Err(not_an_entry(line));
        }
        let comment = Some(comment.trim()).filter(|comment| !comment.is_empty());
        self.start_row(comment.or(name), number)?;
        entries.sort_by_key(|(index, _)| *index);
        if let Some(pair) = entries.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            let cause = format!("the index {} occurs twice", pair[0].0);
            return Err(Error::new(cause, "give each index once"));
        }
        self.indices.extend(entries.iter().map(|(index, _)| index));
        self.values.extend(entries.iter().map(|(_, value)| value));
        self.ends.push(self.values.len());
        Ok(())
    }

    fn start_row(&mut self, name: Option<&str>, line: usize) -> Result<()> {
        if let Some(name) = name
            && let Some(first) = self.line_by_name.insert(name.to_owned(), line)
        {
            let remedy = "give each vector its own name";
            return Err(Error::repeated("the vector", name, first, remedy));
        }
        if !self.line_by_name.is_empty() && self.line_by_name.len() != self.ends.len() + 1 {
            let cause = "some vectors have a name and some have none";
            return Err(Error::new(cause, "name them all"));
        }
        Ok(())
    }

    fn finish(self, format: Format) -> Result<Vectors> {
        if let Some(line) = self.open {
            let remedy = "the file may be cut short, so make it again";
            return Err(Error::new("the vector's `[` is never closed", remedy).at_line(line));
        }
        let (dimensions, sparse) = match (format, self.indices.iter().max()) {
            (Format::Kaldi, _) => (self.ends[0], None),
            (Format::Svmlight, Some(&largest)) => {
                let (offsets, indices) = ([vec![0], self.ends].concat(), self.indices);
                (
                    largest as usize + 1,
                    Some(SparseLayout { offsets, indices }),
                )
            }
            (Format::Svmlight, None) => {
                let remedy = "give svmlight, a Kaldi archive, a table, .npy or .npz";
                return Err(Error::new("the file has no `index:value` pairs", remedy));
            }
        };
        let names: Vec<_> = self.line_by_name.into_keys().collect();
        Ok(Vectors {
            keys: (!names.is_empty()).then_some(names),
            dimensions,
            values: self.values,
            sparse,
        })
    }
}

fn entry(field: &str) -> Result<(u32, f32)> {
    let (index, value) = field.split_once(':').ok_or_else(|| not_an_entry(field))?;
    let index: u64 = index.parse().map_err(|_| not_an_entry(field))?;
    let dimensions = index.saturating_add(1);
    let remedy = "number the features from 1 without large gaps";
    check_limit(dimensions, MAX_DIMENSIONS as u64, "dimensions", remedy)?;
    Ok((index as u32, parse_value(value)?))
}

fn not_an_entry(text: &str) -> Error {
    let remedy = "give svmlight, a Kaldi archive (not an .scp list), a table, .npy or .npz";
    Error::new(format!("{} is not `index:value`", quote(text)), remedy)
}

pub(super) fn parse_value(text: &str) -> Result<f32> {
    let respelt = || parse_number(text).map(|value| value as f32);
    let value = text.parse().ok().or_else(respelt);
    value.filter(|value| value.is_finite()).ok_or_else(|| {
        let cause = format!("{} is not a finite single-precision number", quote(text));
        Error::new(cause, "correct the value, or the program that wrote it")
    })
}
