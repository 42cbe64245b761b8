//! One speaker's part of one recording, with all that was extracted from it.

use std::ops::Deref;
use std::sync::Arc;

use ngram_counts::Counts;
use serde::{Deserialize, Serialize};
use speech_features::{SideFrames, SideSyllables};

use crate::shelf::Held;
use crate::{Error, Features, Needs, Result, SparseVector, Utterance, View};

/// Which side it is, and whose.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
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

impl From<&phonoprint_corpus::Side> for Identity {
    fn from(side: &phonoprint_corpus::Side) -> Self {
        Self {
            id: side.id.clone(),
            speaker: side.speaker.clone(),
            group: side.group.clone(),
            session: side.session.clone(),
        }
    }
}

/// A side and its features. Clones share them. Only its identity and its own views are serialised.
#[derive(Clone, Serialize, Deserialize)]
pub struct Side(Arc<SideData>);

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct SideData {
    pub identity: Identity,
    pub views: Vec<(View, Held)>,
    /// Two halves, then four quarters, or none.
    #[serde(skip)]
    pub portions: Vec<Side>,
    #[serde(skip)]
    pub as_test: Option<Side>,
}

impl From<SideData> for Side {
    fn from(data: SideData) -> Self {
        Self(Arc::new(data))
    }
}

impl From<Identity> for Side {
    /// A side with no features, which is enough to list trials.
    fn from(identity: Identity) -> Self {
        SideData {
            identity,
            ..SideData::default()
        }
        .into()
    }
}

impl Deref for Side {
    type Target = Identity;

    fn deref(&self) -> &Identity {
        &self.0.identity
    }
}

macro_rules! getters {
    ($($(#[$doc:meta])* $name:ident: $variant:ident($type:ty);)*) => {$(
        $(#[$doc])*
        pub fn $name(&self, view: &View) -> Result<Arc<$type>> {
            match self.features(view)? {
                Features::$variant(features) => Ok(features),
                _ => Err(self.lacks(view)),
            }
        }
    )*};
}

impl Side {
    /// One view, of whatever form.
    pub fn features(&self, view: &View) -> Result<Features> {
        self.held(view).ok_or_else(|| self.lacks(view))?.get()
    }

    getters! {
        /// A view of counts.
        counts: Counts(Counts);
        /// A view of token strings.
        tokens: Tokens(Vec<Utterance>);
        /// A view of an outside vector.
        vector: Vector(SparseVector);
        /// A view of cepstral frames.
        frames: Frames(SideFrames);
        /// A view of syllables.
        syllables: Syllables(SideSyllables);
    }

    /// The amount of speech in a view: tokens, syllables, or tenths of a second of frames.
    pub fn speech(&self, view: &View) -> f64 {
        self.held(view).map_or(0.0, |held| held.speech)
    }

    /// The side as it is when tested: itself, unless a stream takes test sides from other files.
    pub fn as_test(&self) -> &Self {
        self.0.as_test.as_ref().unwrap_or(self)
    }

    /// Those of its halves that have every view of `needs`.
    pub fn halves<'a>(&'a self, needs: &Needs) -> Vec<&'a Self> {
        self.portions(needs, 0..2)
    }

    /// Those of its quarters that have every view of `needs`.
    pub fn quarters<'a>(&'a self, needs: &Needs) -> Vec<&'a Self> {
        self.portions(needs, 2..6)
    }

    /// A copy with only the views of `needs`, under another identity.
    pub fn reduced(&self, needs: &Needs, identity: Identity) -> Self {
        let views = needs
            .views()
            .filter_map(|view| Some((view.clone(), self.held(view)?.clone())))
            .collect();
        SideData {
            identity,
            views,
            ..SideData::default()
        }
        .into()
    }

    /// A number that only this side and its clones have, for as long as one of them lives.
    pub fn address(&self) -> usize {
        Arc::as_ptr(&self.0) as usize
    }

    fn portions(&self, needs: &Needs, range: std::ops::Range<usize>) -> Vec<&Self> {
        let portions = self.0.portions.get(range).unwrap_or_default();
        portions
            .iter()
            .filter(|portion| needs.views().all(|view| portion.held(view).is_some()))
            .collect()
    }

    fn held(&self, view: &View) -> Option<&Held> {
        self.0
            .views
            .iter()
            .find(|entry| entry.0 == *view)
            .map(|entry| &entry.1)
    }

    fn lacks(&self, view: &View) -> Error {
        Error::setup(format!(
            "side {:?} was not extracted as the system needs from stream {:?}",
            self.id, view.stream
        ))
    }
}
