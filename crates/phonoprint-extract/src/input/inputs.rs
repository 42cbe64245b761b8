//! Where a side's material is.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use phonoprint_corpus::{DataFile, Identity, Span};
use phonoprint_tokenizers::DecodedPiece;
use serde::Serialize;

use crate::{Error, ErrorKind, Memo, Result, StreamSpec};

/// Whose a side is, and where its material is.
#[derive(Debug, Clone, Default)]
pub struct SideInputs {
    /// The side.
    pub identity: Identity,
    /// Its utterances, by stream.
    pub inputs: BTreeMap<String, Vec<Input>>,
    /// The same when the side is tested, in the streams that have other files for that.
    pub test_inputs: BTreeMap<String, Vec<Input>>,
}

/// One utterance's place in a file. What is serialised is part of its cache key.
#[derive(Debug, Clone, Serialize)]
pub struct Input {
    /// The file.
    #[serde(skip)]
    pub file: DataFile,
    /// The files that are read as one, where a stream's pattern has a `*`.
    #[serde(skip)]
    pub(crate) matches: Option<Arc<[DataFile]>>,
    pub(crate) selection: Selection,
    /// What the caller chose for this very file, without the stream's defaults. The file must be
    /// able to honour it.
    pub(crate) stated: Selection,
    /// What is said, for forced alignment.
    pub(crate) transcript: Option<String>,
    /// How a manifest names it. Without this, the whole file is meant.
    pub(crate) listing: Option<Listing>,
    /// If it was made for a condition, what each recogniser has made of it, by fingerprint. Such an input is
    /// met only by its side's streams, so none of that is cached.
    #[serde(skip)]
    pub(crate) simulated: Option<Arc<Memo<String, Vec<DecodedPiece>>>>,
    /// The spans of a recording that hold its speech, once they are found to be less than was chosen.
    #[serde(skip)]
    pub(crate) speech: Option<Vec<Span>>,
}

/// Which part of a file is one speaker's.
#[derive(Debug, Clone, Default, Serialize, PartialEq)]
pub struct Selection {
    /// The channel: `1`, `2`, `A`, `B` or `mix`.
    pub channel: Option<String>,
    /// The stretches of time to take. Without them, all of the file is taken.
    pub spans: Option<Vec<Span>>,
    /// The tier of a transcript, by its name or its number from 1.
    pub tier: Option<String>,
    /// The speaker, as a transcript names them.
    pub speaker_label: Option<String>,
}

/// How to find a manifest's row in a file that may hold others.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct Listing {
    pub utt: String,
    pub side: String,
    /// The names that its recording may go by.
    pub recordings: Vec<String>,
    /// Whether the path names the utterance, so that times in the file may start with it.
    pub has_own_file: bool,
    /// Whether the path depends on the row at all.
    pub is_patterned: bool,
    /// The utterances of its side that are in the same file, itself included.
    #[serde(skip)]
    pub siblings: Arc<[String]>,
    /// Every utterance of the manifest.
    #[serde(skip)]
    pub all_utterances: Arc<HashSet<String>>,
    /// Its place among the rows that name the file.
    pub among_rows: Place,
    /// Its side's place among the sides that name the file.
    pub among_sides: Place,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub(crate) struct Place {
    pub index: usize,
    pub count: usize,
}

impl SideInputs {
    /// Its inputs in one stream, and then its test inputs if it has any there.
    pub(crate) fn in_stream(&self, stream: &str) -> impl Iterator<Item = &Vec<Input>> + use<'_> {
        let both = [self.inputs.get(stream), self.test_inputs.get(stream)];
        both.into_iter().flatten()
    }
}

impl Input {
    /// A file outside any manifest. The stream's own channel and tier stand in for any not selected.
    pub fn new(stream: &StreamSpec, file: DataFile, selection: &Selection) -> Self {
        let fixed_tier = stream.tier.clone().filter(|tier| !tier.contains('{'));
        Self {
            file,
            matches: None,
            selection: Selection {
                channel: selection.channel.clone().or(stream.channel.clone()),
                spans: selection.spans.clone(),
                tier: selection.tier.clone().or(fixed_tier),
                speaker_label: selection.speaker_label.clone(),
            },
            stated: selection.clone(),
            transcript: None,
            listing: None,
            simulated: None,
            speech: None,
        }
    }

    /// The utterance's name in messages and explanations.
    pub fn name(&self) -> String {
        match &self.listing {
            Some(listing) => listing.utt.clone(),
            None => file_name(self.path()),
        }
    }

    /// The file, or in order those that a `*` in its name matches. Fails if there are none.
    pub fn files(&self) -> Result<&[DataFile]> {
        let is_on_disk = self.file.bytes_in_memory().is_none() && !self.file.is_standard_input();
        match &self.matches {
            Some(files) if !files.is_empty() => Ok(files),
            None if !is_on_disk || self.path().exists() => Ok(std::slice::from_ref(&self.file)),
            _ => Err(Error::at(ErrorKind::Missing, self.path(), "no such file")),
        }
    }

    /// The part of the file that is taken.
    pub fn selection(&self) -> &Selection {
        &self.selection
    }

    pub(crate) fn path(&self) -> &Path {
        self.file.path()
    }

    /// The speaker's label, unless times or a manifest's channel choose the speech as well. With
    /// those, a file that names no speakers can do without it.
    pub(crate) fn unaided_speaker_label(&self) -> Option<&str> {
        let has_channel = self
            .selection
            .channel
            .as_ref()
            .is_some_and(|own| own != "mix");
        let is_aided = self.selection.spans.is_some() || self.listing.is_some() && has_channel;
        self.selection
            .speaker_label
            .as_deref()
            .filter(|_| !is_aided)
    }

    /// Whether other sides name the same file.
    pub(crate) fn is_shared(&self) -> bool {
        matches!(&self.listing, Some(listing) if listing.among_sides.count > 1)
    }

    /// Whether other rows of the manifest name the same file.
    pub(crate) fn is_named_again(&self) -> bool {
        matches!(&self.listing, Some(listing) if listing.among_rows.count > 1)
    }

    /// Whether no earlier row of its side names the same file.
    pub(crate) fn is_first(&self) -> bool {
        !matches!(&self.listing, Some(listing) if listing.siblings[0] != listing.utt)
    }
}

pub(crate) fn file_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default();
    name.to_string_lossy().into_owned()
}
