//! One enrolled speaker, and what may not be added to them or beside them.

use phonoprint_corpus::{Identity, folded, normalise_label};
use phonoprint_error::{Error, Result};
use phonoprint_extract::{ContentHashes, Side};

use crate::cases::sample::Sample;
use crate::disk::format::{EnrolledSide, Prepared, SpeakerSummary};

/// A speaker, or as much of them as was read.
pub(crate) struct Speaker {
    pub summary: SpeakerSummary,
    pub prepared: Option<Prepared>,
    pub sides: Vec<EnrolledSide>,
}

impl Speaker {
    /// A speaker with no sides yet.
    pub fn new(name: &str, group: Option<String>) -> Self {
        let summary = SpeakerSummary {
            name: name.into(),
            group,
            ..SpeakerSummary::default()
        };
        Self {
            summary,
            prepared: None,
            sides: Vec::new(),
        }
    }

    /// Whether one of their sides has the sample's name and its very features.
    pub fn has(&self, Sample { whole, .. }: &Sample) -> bool {
        let encoded = |side: &Side| rmp_serde::to_vec(side).ok();
        let mut named_alike = self.sides.iter().filter(|side| side.name == whole.id);
        named_alike.any(|side| encoded(&side.features) == encoded(whole))
    }

    /// Takes the sample's group, unless they are in another.
    pub fn join_group(&mut self, sample: &Sample) -> Result<()> {
        let SpeakerSummary { name, group, .. } = &mut self.summary;
        if let Some(new) = &sample.whole.group
            && let old = group.get_or_insert_with(|| new.clone())
            && old != new
        {
            let message = format!(
                "{name:?} is in the group {old:?}, not {new:?}; to change that, remove and enrol \
                 them again"
            );
            return Err(Error::request(message));
        }
        Ok(())
    }

    pub fn add(&mut self, sample: &Sample) -> Result<()> {
        let whole = &sample.whole;
        self.summary.refuse_own(whole)?;
        self.join_group(sample)?;
        self.sides.push(sample.to_stored());
        self.summary.hashes = ContentHashes::union([&self.summary.hashes, whole.hashes()]);
        self.summary.sides = self.sides.len();
        Ok(())
    }

    /// The sides as systems take them, each with the speaker's name and group.
    pub fn samples(&self) -> Vec<Sample> {
        let load = |side: &EnrolledSide| {
            let identity = Identity {
                id: side.name.clone(),
                speaker: self.summary.name.clone(),
                group: self.summary.group.clone(),
                session: None,
            };
            Sample::of_stored(side, &identity)
        };
        self.sides.iter().map(load).collect()
    }
}

impl SpeakerSummary {
    /// Refuses to enrol `side` under another `name` that looks like this speaker's, or with this
    /// speaker's material.
    pub fn refuse_double(&self, name: &str, side: &Side) -> Result<()> {
        if normalise_label(name) == normalise_label(&self.name) {
            return Ok(());
        }
        if folded(name) == folded(&self.name) {
            let message = format!(
                "{name:?} differs only in letter case or form from the enrolled {:?}; spell them \
                 alike if they are one person, or else choose another name",
                self.name
            );
            return Err(Error::request(message));
        }
        if side.hashes().is_largely_among(&self.hashes) {
            return Err(Error::refusal(format!(
                "{} holds material that {:?} is already enrolled on, and the same speech cannot belong to two \
                 speakers; choose this speaker's own part of it, or remove the other speaker",
                side.id, self.name
            )));
        }
        Ok(())
    }

    pub fn refuse_own(&self, side: &Side) -> Result<()> {
        if side.hashes().is_among(&self.hashes) {
            return Err(Error::refusal(format!(
                "{} holds material that {:?} is already enrolled on; the known and the questioned speech must not \
                 overlap, so use other speech",
                side.id, self.name
            )));
        }
        Ok(())
    }
}
