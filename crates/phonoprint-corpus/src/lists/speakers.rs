//! Lists that say who speaks in each side.

use std::collections::BTreeMap;

use crate::error::quote;
use crate::input::{Input, with_file};
use crate::table::{Cells, Table, find_column};
use crate::{DataFile, Error, Result};

/// The headings of columns that hold what a score file may call a model or a test. Several may be present.
const NAMES: [&str; 7] = [
    "side",
    "sideid",
    "utt",
    "uttid",
    "segment",
    "segmentid",
    "model",
];
const SPEAKERS: [&str; 4] = ["speaker", "speakerid", "spk", "spkid"];

/// Reads each name's speaker from two columns, as in Kaldi's `utt2spk`, or from a table with a header,
/// such as a manifest.
pub fn read_speakers(file: impl Into<DataFile>) -> Result<BTreeMap<String, String>> {
    with_file(file, speakers)
}

fn speakers(input: Input<'_>) -> Result<BTreeMap<String, String>> {
    let is_header = |names: &[String]| {
        find_column(names, &NAMES).is_some() && find_column(names, &SPEAKERS).is_some()
    };
    let mut table = Table::new(input, is_header)?;
    let speaker_column = table.column(&SPEAKERS).unwrap_or(1);
    let mut name_columns = Vec::from_iter(NAMES.iter().filter_map(|name| table.column(&[name])));
    if name_columns.is_empty() {
        name_columns.push(0);
    }
    let width = table.header.as_ref().map_or(2, Vec::len);
    let (mut speakers, mut row) = (BTreeMap::new(), Cells::default());
    while table.next_row(&mut row)? {
        if row.len() > width {
            let cause = format!("the row has {} cells", row.len());
            let remedy =
                "write a side and then its speaker, or add a header with `side` and `speaker`";
            return Err(Error::new(cause, remedy).at_line(row.line));
        }
        let speaker = row.required(speaker_column, "speaker")?;
        for &column in &name_columns {
            let name = row.required(column, "side")?;
            if let Some(earlier) = speakers
                .insert(name.to_owned(), speaker.to_owned())
                .filter(|earlier| earlier != speaker)
            {
                let cause = format!(
                    "{} is by {} here and by {} above",
                    quote(name),
                    quote(speaker),
                    quote(&earlier)
                );
                return Err(Error::new(cause, "give it one speaker").at_line(row.line));
            }
        }
    }
    if speakers.is_empty() {
        return Err(Error::new(
            "the list has no sides",
            "write a side and then its speaker on each line",
        ));
    }
    Ok(speakers)
}
