//! Where one utterance is.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use phonoprint_audio::Span;
use serde::Serialize;

use crate::{Error, Result};

/// One utterance's place in a file. Everything but the path decides what is read from it.
#[derive(Debug, Clone, Serialize)]
pub struct Input {
    /// The file.
    #[serde(skip)]
    pub path: PathBuf,
    /// The files that are read as one, where a stream's pattern has a `*`.
    #[serde(skip)]
    pub(crate) matches: Option<Arc<[PathBuf]>>,
    /// The channel, as the user wrote it.
    pub channel: Option<String>,
    /// The stretches of the recording to take; all of it if `None`.
    pub spans: Option<Vec<Span>>,
    /// The TextGrid tier.
    pub tier: Option<String>,
    /// What is said, for forced alignment.
    pub transcript: Option<String>,
    /// How a manifest names it. Without this, the whole file is meant.
    pub(crate) listing: Option<Listing>,
}

/// Which part of some files is one speaker's.
#[derive(Debug, Clone, Default)]
pub struct Selection {
    /// The channel.
    pub channel: Option<String>,
    /// The stretches of time.
    pub spans: Option<Vec<Span>>,
    /// The TextGrid tier.
    pub tier: Option<String>,
}

/// How to find a manifest's row in a file that may hold others.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct Listing {
    pub utt: String,
    pub side: String,
    /// The names that its recording may go by.
    pub recordings: Vec<String>,
    /// Whether the path names the utterance, so that times in the file may start with it.
    pub own_file: bool,
    /// Whether the path depends on the row at all.
    pub is_patterned: bool,
    /// The utterances of its side that are in the same file, itself included.
    #[serde(skip)]
    pub siblings: Arc<[String]>,
    /// Every utterance of the manifest.
    #[serde(skip)]
    pub all: Arc<HashSet<String>>,
    /// Its place among all the rows that name the file, and their number.
    pub row: (usize, usize),
    /// Its side's place among all the sides that name the file, and their number.
    pub owner: (usize, usize),
}

impl Listing {
    /// Whether it is its side's first row in the file.
    pub fn is_first(&self) -> bool {
        self.siblings[0] == self.utt
    }
}

impl Input {
    /// The utterance's name in messages and explanations.
    pub fn name(&self) -> String {
        match &self.listing {
            Some(listing) => listing.utt.clone(),
            None => self
                .path
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned(),
        }
    }

    /// Whether other sides name the same file.
    pub(crate) fn is_shared(&self) -> bool {
        self.listing
            .as_ref()
            .is_some_and(|listing| listing.owner.1 > 1)
    }

    /// The file, or in order those that a `*` in its name matches.
    pub(crate) fn files(&self) -> Result<&[PathBuf]> {
        match &self.matches {
            Some(files) if !files.is_empty() => Ok(files),
            None if self.path.exists() || self.path == Path::new("-") => {
                Ok(std::slice::from_ref(&self.path))
            }
            _ => Err(Error::Missing(format!(
                "{}: no such file",
                self.path.display()
            ))),
        }
    }
}
