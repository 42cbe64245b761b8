//! Bringing an earlier store's speakers into a new one.

use phonoprint_error::{Error, Result};
use phonoprint_extract::Need;
use serde::Serialize;

use crate::Store;
use crate::disk::format::SpeakerSummary;
use crate::disk::speaker_files::{Depth, Each};
use crate::speakers::prepared::prepare_to_save;
use crate::speakers::speaker::Speaker;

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

/// Enrols in `store` each speaker of `earlier` whose features it can use. That store is not changed.
pub(crate) fn carry(earlier: &Store, store: &Store) -> Result<Carried> {
    let Each { readable, damaged } = earlier.speakers.summaries(Depth::CheckedSummary)?;
    let mut outcome = Carried::default();
    outcome
        .left_behind
        .extend(damaged.into_iter().map(|error| LeftBehind {
            speaker: error.path.unwrap_or_default().display().to_string(),
            reason: error.message,
        }));
    if earlier.references.is_some() {
        tracing::warn!(
            "the earlier store's references are not carried over; adapt the new store to use them"
        );
    }
    let lock = store.speakers.lock()?;
    for SpeakerSummary { name, .. } in readable {
        let mut speaker = earlier.speakers.get(&name, Depth::Whole)?;
        match check_features(earlier, store).and_then(|()| adopt(store, &mut speaker)) {
            Ok(()) => {
                store.speakers.save(&mut speaker, &lock)?;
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

/// Fails unless `earlier` has made, of any files, all that `store` would make of them.
fn check_features(earlier: &Store, store: &Store) -> Result<()> {
    let (needs, kept) = (&store.population.needs, &earlier.population.needs);
    let is_kept = |need: &Need| {
        kept.iter()
            .any(|had| had.view == need.view && had.order >= need.order)
    };
    let problem = if let Some(name) = store.model.unlike_stream(&earlier.model, needs) {
        format!("has other settings or another recogniser for stream {name:?}")
    } else if let Some(Need { view, .. }) = needs.iter().find(|need| !is_kept(need)) {
        format!(
            "did not keep the features that this one needs of stream {:?}",
            view.stream
        )
    } else {
        return Ok(());
    };
    let message = format!("the earlier store {problem}; enrol them again from their files");
    Err(Error::request(message))
}

/// Makes the checks of an enrolment, and gives the speaker this background's spelling of their group.
fn adopt(store: &Store, speaker: &mut Speaker) -> Result<()> {
    let summary = &mut speaker.summary;
    summary.group = store.population.group(summary.group.as_deref())?;
    if store.was_fitted_on(&summary.hashes)? {
        return Err(Error::refusal(
            "their material is in the new background; leave it out of that",
        ));
    }
    prepare_to_save(&store.population, speaker)
}
