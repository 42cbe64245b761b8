//! A manifest, its sides and their utterances.

use std::sync::Arc;

/// A checked manifest.
#[derive(Debug, Clone, PartialEq)]
pub struct Manifest {
    /// Column names in lower case. `utt`, `side` and `speaker` are always among them.
    pub columns: Arc<[String]>,
    /// The sides, in the order of their first rows.
    pub sides: Vec<ManifestSide>,
}

/// Which side it is, and whose.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Identity {
    /// The side's name.
    pub id: String,
    /// Who speaks.
    pub speaker: String,
    /// The population that the speaker is compared within.
    pub group: Option<String>,
    /// The occasion of recording.
    pub session: Option<String>,
}

impl Identity {
    /// Whether the two are one side or share a session.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.id == other.id || (self.session.is_some() && self.session == other.session)
    }
}

/// One speaker's part of one recording, as a manifest lists it.
#[derive(Debug, Clone, PartialEq)]
pub struct ManifestSide {
    /// Its name is unique in the manifest. All sides have a group or none has; likewise a session.
    pub identity: Identity,
    /// The jackknife fold, the same for all of a speaker's sides. All sides have one, or none has.
    pub fold: Option<String>,
    /// The line of the side's first row; in a Kaldi data directory, the line in `utt2spk`.
    pub line: usize,
    /// At least one utterance, in manifest order.
    pub utterances: Vec<ManifestUtterance>,
}

/// One row of a manifest.
#[derive(Debug, Clone, PartialEq)]
pub struct ManifestUtterance {
    /// The utterance's name, unique in the manifest.
    pub id: String,
    /// The row's line.
    pub line: usize,
    /// The recording's channel as written, such as `A` or `2`.
    pub channel: Option<String>,
    /// Where the utterance starts in its recording, in seconds.
    pub start: Option<f64>,
    /// Where it ends, in seconds.
    pub end: Option<f64>,
    pub(super) columns: Arc<[String]>,
    pub(super) cells: Vec<String>,
}

impl ManifestUtterance {
    /// The cell in the column with this lower-case name, unless it is absent or empty.
    pub fn get(&self, column: &str) -> Option<&str> {
        let index = self.columns.iter().position(|name| name == column)?;
        Some(self.cells[index].as_str()).filter(|cell| !cell.is_empty())
    }

    /// The row's cells, in the order of [`Manifest::columns`].
    pub fn cells(&self) -> &[String] {
        &self.cells
    }
}

impl Manifest {
    /// Every utterance, side by side.
    pub fn utterances(&self) -> impl Iterator<Item = &ManifestUtterance> {
        self.sides.iter().flat_map(|side| &side.utterances)
    }
}
