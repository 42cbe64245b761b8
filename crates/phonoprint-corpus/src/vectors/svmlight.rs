//! svmlight and LIBSVM: `label index:value … # name`.

use std::io::{self, Write};

use super::{Keys, SparseLayout, TextReader, Vectors, parse_value};
use crate::error::quote;
use crate::limits::MAX_DIMENSIONS;
use crate::table::{check_id, parse_number};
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

#[derive(Default)]
pub(super) struct Reader {
    keys: Keys,
    ends: Vec<usize>,
    indices: Vec<u32>,
    values: Vec<f32>,
}

impl TextReader for Reader {
    fn add_line(&mut self, number: usize, line: &str) -> Result<()> {
        let (data, comment) = line.split_once('#').unwrap_or((line, ""));
        let mut fields = data.split_whitespace().peekable();
        let label = fields.next_if(|field| !field.contains(':'));
        let mut entries = fields
            .filter(|field| !field.starts_with("qid:"))
            .map(entry)
            .collect::<Result<Vec<_>>>()?;
        // A word in the label's place is the row's name.
        let name =
            label.filter(|label| label.split(',').any(|class| parse_number(class).is_none()));
        if entries.is_empty() && (name.is_some() || data.contains(',')) {
            return Err(not_an_entry(line));
        }
        self.keys.add(
            Some(comment.trim())
                .filter(|comment| !comment.is_empty())
                .or(name),
            number,
        )?;
        entries.sort_by_key(|(index, _)| *index);
        if let Some(pair) = entries.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(Error::new(
                format!("the index {} occurs twice", pair[0].0),
                "give each index once",
            ));
        }
        self.indices.extend(entries.iter().map(|(index, _)| index));
        self.values.extend(entries.iter().map(|(_, value)| value));
        self.ends.push(self.indices.len());
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<Vectors> {
        let Self {
            keys,
            mut ends,
            indices,
            values,
        } = *self;
        let Some(largest) = indices.iter().max() else {
            return Err(Error::new(
                "the file has no `index:value` pairs",
                "give .npy, svmlight or a Kaldi text archive",
            ));
        };
        ends.insert(0, 0);
        Ok(Vectors {
            keys: keys.finish(),
            dimensions: *largest as usize + 1,
            values,
            sparse: Some(SparseLayout {
                offsets: ends,
                indices,
            }),
        })
    }
}

fn entry(field: &str) -> Result<(u32, f32)> {
    let (index, value) = field
        .split_once(':')
        .and_then(|(index, value)| Some((index.parse::<u64>().ok()?, value)))
        .ok_or_else(|| not_an_entry(field))?;
    if index >= MAX_DIMENSIONS as u64 {
        return Err(Error::over_limit(
            "dimensions",
            MAX_DIMENSIONS,
            "number the features from 1 without large gaps",
        ));
    }
    Ok((index as u32, parse_value(value)?))
}

fn not_an_entry(text: &str) -> Error {
    Error::new(
        format!("{} is not `index:value`", quote(text)),
        "give svmlight, a Kaldi text archive (not an .scp list) or .npy",
    )
}
