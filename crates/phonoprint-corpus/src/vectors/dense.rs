//! Gathering dense vectors one at a time.

use indexmap::IndexSet;

use super::rows::Vectors;
use crate::error::{check_limit, quote};
use crate::limits::MAX_DIMENSIONS;
use crate::{Error, Result};

/// What a column or an array of the vectors' names may be called, the likeliest first, as
/// [`column_name`](crate::table::column_name) gives it.
pub(super) const NAME_HEADINGS: [&str; 26] = [
    "utt",
    "utts",
    "uttid",
    "uttids",
    "utterance",
    "utterances",
    "utteranceid",
    "side",
    "sides",
    "segment",
    "segmentid",
    "key",
    "keys",
    "id",
    "ids",
    "name",
    "names",
    "file",
    "files",
    "filename",
    "filenames",
    "path",
    "paths",
    "recording",
    "recordingid",
    "sideid",
];

/// What else is said of a side. It may be a number, and as a dimension it would give the speaker away.
pub(super) const LABEL_HEADINGS: [&str; 32] = [
    "speaker",
    "speakers",
    "speakerid",
    "speakerids",
    "spk",
    "spks",
    "spkid",
    "spkids",
    "subject",
    "subjects",
    "subjectid",
    "participant",
    "participantid",
    "person",
    "personid",
    "talker",
    "talkerid",
    "user",
    "userid",
    "clientid",
    "label",
    "labels",
    "class",
    "target",
    "y",
    "session",
    "group",
    "gender",
    "sex",
    "fold",
    "channel",
    "index",
];

/// Either all have a name or none has.
#[derive(Default)]
pub(super) struct DenseRows {
    names: IndexSet<String>,
    values: Vec<f32>,
    count: usize,
}

impl DenseRows {
    pub fn push(&mut self, name: Option<&str>, values: &[f32]) -> Result<()> {
        let called = name.map_or("the vector".into(), |name| {
            format!("the vector {}", quote(name))
        });
        let first = self.values.len().checked_div(self.count);
        let first = first.unwrap_or(values.len());
        let remedy = "give vectors of one length, not features frame by frame";
        check_limit(values.len(), MAX_DIMENSIONS, "dimensions", remedy)?;
        if values.is_empty() {
            let remedy = "compute it again, or leave its side out";
            return Err(Error::new(format!("{called} is empty"), remedy));
        }
        if values.len() != first {
            let cause = format!(
                "{called} has {} values and the first has {first}",
                values.len()
            );
            return Err(Error::new(cause, remedy));
        }
        if let Some(value) = values.iter().find(|value| !value.is_finite()) {
            let cause = format!("{called} holds {value} in single precision");
            return Err(Error::new(
                cause,
                "correct the value, or the program that wrote it",
            ));
        }
        if name.is_some_and(|name| !self.names.insert(name.into())) {
            let cause = format!("{called} is given twice");
            return Err(Error::new(cause, "give each vector its own name"));
        }
        self.values.extend(values);
        self.count += 1;
        Ok(())
    }

    pub fn finish(self) -> Result<Vectors> {
        let Some(dimensions) = self.values.len().checked_div(self.count) else {
            return Err(Error::new("the file has no vectors", "make it again"));
        };
        Ok(Vectors {
            keys: (!self.names.is_empty()).then(|| self.names.into_iter().collect()),
            dimensions,
            values: self.values,
            sparse: None,
        })
    }
}
