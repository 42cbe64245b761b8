//! The conditions that a background's material can be put into.

use std::path::Path;

use phonoprint_audio::{Clip, Piece, float_wav};
use phonoprint_corpus::folded;
use phonoprint_tokenizers::AudioCommand;
use speech_conditions::{Imitation, SAMPLE_RATE, Seeds, Simulation};

use crate::cache::watched::WatchedFile;
use crate::tokens::english::Style;
use crate::{
    ConditionSource, ConditionSpec, Digest, Error, Form, ORIGINAL_CONDITION, Result, View,
};

/// Only so many seconds of a recording are measured to imitate it.
const IMITATED_SECONDS: f64 = 600.0;

/// A change to each side's recordings or words.
pub struct Condition {
    name: String,
    pub(crate) change: Change,
    /// The digest of all that decides what it makes of a side.
    pub(crate) digest: Digest,
}

pub(crate) enum Change {
    Audio(AudioChange),
    Words(Style),
}

pub(crate) enum AudioChange {
    Simulated(Simulation),
    Imitated(Box<Imitation>),
    Command(AudioCommand),
}

impl Condition {
    /// The built-in conditions that these [measuring views](crate::measuring_views) can tell apart.
    pub fn built_in(views: &[View]) -> Vec<Self> {
        let new = |name: &str, change| Self {
            name: name.into(),
            change,
            digest: Digest::of("built in, a chain of effects").and(name),
        };
        let mut all = Vec::new();
        if views.iter().any(|view| view.form == Form::Signal) {
            all.extend(
                Simulation::ALL
                    .iter()
                    .map(|&each| new(each.name(), Change::Audio(AudioChange::Simulated(each)))),
            );
        }
        if views.iter().any(|view| view.form == Form::Style) {
            all.extend(Style::ALL.map(|style| new(style.name, Change::Words(style))));
        }
        all
    }

    /// Those of a config's conditions that change its background's own material. Their programs and
    /// files are found now, from `root`. None may have the name of one of those that are `built_in`.
    pub fn of_specs(specs: &[ConditionSpec], root: &Path, built_in: &[Self]) -> Result<Vec<Self>> {
        let mut names = Vec::from_iter(built_in.iter().map(|each| folded(each.name())));
        names.push(ORIGINAL_CONDITION.into());
        let mut conditions = Vec::new();
        for spec in specs {
            if names.contains(&folded(&spec.name)) {
                let message = format!(
                    "there is a condition {:?} already; choose another name",
                    spec.name
                );
                return Err(Error::config(message));
            }
            names.push(folded(&spec.name));
            let condition = Self::of(spec, root);
            conditions.extend(condition.map_err(|error| error.within("condition", &spec.name))?);
        }
        Ok(conditions)
    }

    /// A user's condition, unless it is one of other files, which need no change. A command's
    /// relative paths start at `root`.
    fn of(spec: &ConditionSpec, root: &Path) -> Result<Option<Self>> {
        let (change, content) = match &spec.source {
            ConditionSource::Files { .. } => return Ok(None),
            ConditionSource::Command(words) => {
                let command = AudioCommand::new(words, root).map_err(Error::setup)?;
                let digest = Digest::of(command.fingerprint());
                (AudioChange::Command(command), digest)
            }
            ConditionSource::Like(path) => {
                let file = WatchedFile::new(path)?;
                let (digest, imitation) = (file.digest()?, imitation(path));
                file.confirm_unchanged()?;
                (AudioChange::Imitated(Box::new(imitation?)), digest)
            }
        };
        Ok(Some(Self {
            name: spec.name.clone(),
            change: Change::Audio(change),
            digest: content,
        }))
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it changes the voice itself, and not only how that is recorded.
    pub fn is_disguise(&self) -> bool {
        matches!(&self.change, Change::Audio(AudioChange::Simulated(own)) if own.is_disguise())
    }

    /// Whether it is one of the built-in chains of effects.
    pub fn is_chain(&self) -> bool {
        matches!(self.change, Change::Audio(AudioChange::Simulated(_)))
    }

    /// Whether it changes recordings, and not words.
    pub fn is_of_audio(&self) -> bool {
        matches!(self.change, Change::Audio(_))
    }
}

impl AudioChange {
    /// The bytes of a recording of the piece in this condition.
    pub fn apply(&self, piece: &Piece, seeds: Seeds) -> Result<Vec<u8>> {
        let samples = match self {
            Self::Simulated(simulation) => simulation.apply(&piece.samples, seeds),
            Self::Imitated(imitation) => imitation.apply(&piece.samples, seeds),
            Self::Command(command) => return command.apply(piece).map_err(Error::setup),
        };
        Ok(float_wav(&samples, SAMPLE_RATE))
    }
}

fn imitation(path: &Path) -> Result<Imitation> {
    let clip = Clip::new(path);
    let first = clip
        .pieces(SAMPLE_RATE, IMITATED_SECONDS)?
        .next()
        .transpose()?;
    let too_short = || {
        Error::bad_file(
            path,
            "has under a second of sound to imitate; give a longer recording",
        )
    };
    first
        .and_then(|piece| Imitation::of(&piece.samples))
        .ok_or_else(too_short)
}
