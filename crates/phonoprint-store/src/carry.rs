//! Bringing an earlier store's speakers into a new one.

use phonoprint_config::StreamSpec;
use phonoprint_extract::{Error, ErrorKind, Result};
use serde::Serialize;

use crate::Store;
use crate::format::{Prepared, SpeakerSummary};
use crate::screen::refusal;
use crate::speaker::Speaker;
use crate::speakers::Each;

/// A speaker who must be enrolled again.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LeftBehind {
    /// Their name, or the file that could not be read.
    pub speaker: String,
    /// Why their enrolment cannot be used.
    pub reason: String,
}

/// What became of an earlier store's speakers.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Carried {
    /// Those who are enrolled in the new store.
    pub carried: Vec<String>,
    /// Those who are not.
    pub left_behind: Vec<LeftBehind>,
}

impl Store {
    /// Enrols each speaker of `earlier` whose features this store can use. That store is not changed.
    pub(crate) fn carry_from(&self, earlier: &Self) -> Result<Carried> {
        let Each { readable, damaged } = earlier.speakers.summaries(true)?;
        let mut outcome = Carried::default();
        outcome.left_behind.extend(damaged.into_iter().map(|error| {
            LeftBehind {
                speaker: error
                    .path
                    .as_deref()
                    .map(|path| path.display().to_string())
                    .unwrap_or_default(),
                reason: error.message,
            }
        }));
        let lock = self.speakers.lock()?;
        for SpeakerSummary { name, .. } in readable {
            let mut speaker = earlier.speakers.get(&name)?;
            match self
                .extracts_as(earlier)
                .and_then(|()| self.adopt(&mut speaker))
            {
                Ok(prepared) => {
                    self.speakers.save(&mut speaker, &prepared, &lock)?;
                    outcome.carried.push(name);
                }
                Err(error) => outcome.left_behind.push(LeftBehind {
                    speaker: name,
                    reason: error.message,
                }),
            }
        }
        Ok(outcome)
    }

    /// Fails unless `earlier` has made, of any files, all that this store would make of them.
    fn extracts_as(&self, earlier: &Self) -> Result<()> {
        let differs = |problem: String| {
            Err(Error::new(
                ErrorKind::Request,
                format!("{problem}; enrol them again from their files"),
            ))
        };
        let settings = |store: &Self, name: &str| {
            let of_stream =
                |stream: &StreamSpec| (stream.feature_settings(), stream.attachments.clone());
            (
                store.streams.get(name).map(of_stream),
                store.recognisers.digests.get(name).cloned(),
                store.background.loop_lattices.contains(name),
            )
        };
        for need in self.needs.iter() {
            let name = &need.view.stream;
            if settings(self, name) != settings(earlier, name)
                || self.extraction_revision != earlier.extraction_revision
            {
                return differs(format!(
                    "the earlier store has other settings or another recogniser for stream {name:?}"
                ));
            }
            if !earlier
                .needs
                .iter()
                .any(|had| had.view == need.view && had.order >= need.order)
            {
                return differs(format!(
                    "the earlier store did not keep the features that this one needs of stream {name:?}"
                ));
            }
        }
        Ok(())
    }

    /// Makes the checks of an enrolment, and gives the speaker this background's spelling of their group.
    fn adopt(&self, speaker: &mut Speaker) -> Result<Prepared> {
        let summary = &mut speaker.summary;
        summary.group = self.group(summary.group.as_deref())?;
        if self.known_material.holds(&summary.hashes)? {
            return Err(refusal(
                "their material is in the new background; leave it out of that",
            ));
        }
        self.prepare(&speaker.samples())
    }
}
