//! Whether a store's recognisers may run, and would give what they gave the background.

use std::collections::BTreeMap;
use std::path::Path;

use phonoprint_config::Streams;
use phonoprint_extract::{Extractor, Result};

use crate::commands::StoredCommand;
use crate::screen::refusal;

pub(crate) struct Recognisers {
    /// The digest of each stream's recogniser when the store was trained.
    pub digests: BTreeMap<String, String>,
    /// The tokens of the commands that the caller has allowed.
    pub allowed: Vec<String>,
}

impl Recognisers {
    pub fn commands(&self, streams: &Streams, store: &Path) -> Result<Vec<StoredCommand>> {
        let mut commands = Vec::new();
        for (name, stream) in streams {
            let digest = self.digests.get(name).map_or("", String::as_str);
            commands.extend(StoredCommand::of(stream, digest, store)?);
        }
        Ok(commands)
    }

    /// Nothing is run by this check.
    pub fn check(&self, streams: &Streams, store: &Path, extractor: &Extractor) -> Result<()> {
        for command in self.commands(streams, store)? {
            if !self.allowed.contains(&command.token) {
                return Err(command.not_allowed());
            }
        }
        for (name, stream) in streams {
            if stream.transcript.is_some() {
                return Err(refusal(format!(
                    "stream {name:?} was trained on given transcripts, and new speech has only \
                     recognised words; train the store again without `transcript`"
                )));
            }
            if extractor.recogniser_digest(name)?.as_ref() != self.digests.get(name) {
                return Err(refusal(format!(
                    "the recogniser of stream {name:?} is not the one that the store was trained \
                     with, since its program or model has changed; install that one, or train the \
                     store again"
                )));
            }
        }
        Ok(())
    }
}
