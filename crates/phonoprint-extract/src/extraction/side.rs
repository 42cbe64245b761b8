//! One speaker's part of one recording, with all that was extracted from it.

use std::ops::Deref;
use std::sync::Arc;

use phonoprint_corpus::Identity;
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

use super::held::FeatureHandle;
use crate::{ContentHashes, Error, Features, Needs, Result, View};

/// A side's identity and features. Clones share them.
#[derive(Clone)]
pub struct Side(Arc<SideData>);

#[derive(Clone, Default)]
struct SideData {
    identity: Identity,
    views: Vec<(View, FeatureHandle)>,
    hashes: ContentHashes,
    half: Option<Side>,
    quarter: Option<Side>,
    as_test: Option<Side>,
    is_anonymised: bool,
}

/// One view of a whole side, and of its first half and last quarter if they are wanted and have
/// speech.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Portions<T> {
    pub whole: Option<T>,
    pub half: Option<T>,
    pub quarter: Option<T>,
}

/// What extraction has made of one side.
pub(crate) type ViewPortions = Vec<(View, Portions<FeatureHandle>)>;

impl<T> Portions<T> {
    pub fn only(whole: Option<T>) -> Self {
        Self {
            whole,
            half: None,
            quarter: None,
        }
    }

    pub fn try_map<U, E>(self, change: impl Fn(T) -> Result<U, E>) -> Result<Portions<U>, E> {
        Ok(Portions {
            whole: self.whole.map(&change).transpose()?,
            half: self.half.map(&change).transpose()?,
            quarter: self.quarter.map(&change).transpose()?,
        })
    }
}

impl Deref for Side {
    type Target = Identity;

    fn deref(&self) -> &Identity {
        &self.0.identity
    }
}

/// A side as stores keep it: the features of its whole views. The record around it says whose it is.
#[derive(Serialize, Deserialize)]
struct StoredSide {
    views: Vec<StoredView>,
}

#[derive(Serialize, Deserialize)]
struct StoredView {
    view: View,
    features: Features,
}

impl Serialize for Side {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut views = Vec::new();
        for (view, handle) in &self.0.views {
            let (view, features) = (view.clone(), handle.get().map_err(ser::Error::custom)?);
            views.push(StoredView { view, features });
        }
        StoredSide { views }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Side {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let views = StoredSide::deserialize(deserializer)?.views.into_iter();
        Ok(Self::new(
            Identity::default(),
            views.map(|own| (own.view, own.features)),
        ))
    }
}

impl Side {
    /// A side of features that are at hand. One without features is enough to list trials.
    pub fn new(identity: Identity, views: impl IntoIterator<Item = (View, Features)>) -> Self {
        let in_memory = |(view, features)| (view, FeatureHandle::in_memory(features));
        Self::plain(identity, views.into_iter().map(in_memory).collect())
    }

    pub(crate) fn extracted(
        identity: &Identity,
        views: &ViewPortions,
        hashes: ContentHashes,
        as_test: Option<Self>,
    ) -> Self {
        type Pick<'a> = &'a dyn Fn(&Portions<FeatureHandle>) -> &Option<FeatureHandle>;
        let handles = |pick: Pick| -> Vec<_> {
            let picked = views.iter().map(|(view, portions)| (view, pick(portions)));
            picked
                .filter_map(|(view, handle)| Some((view.clone(), handle.clone()?)))
                .collect()
        };
        let portion = |pick: Pick| {
            let views = handles(pick);
            (!views.is_empty()).then(|| Self::plain(identity.clone(), views))
        };
        Self(Arc::new(SideData {
            identity: identity.clone(),
            views: handles(&|portions| &portions.whole),
            hashes,
            half: portion(&|portions| &portions.half),
            quarter: portion(&|portions| &portions.quarter),
            as_test,
            is_anonymised: false,
        }))
    }

    /// A copy with only the views of `needs`, under another identity.
    pub fn reduced(&self, needs: &Needs, identity: Identity) -> Self {
        let kept = |view: &View| Some((view.clone(), self.handle(view)?.clone()));
        Self::plain(identity, needs.views().filter_map(kept).collect())
    }

    /// A copy of its whole views, under another identity.
    #[must_use]
    pub fn renamed(&self, identity: Identity) -> Self {
        Self::plain(identity, self.0.views.clone())
    }

    /// A copy of its whole views, with those of `other` too.
    #[must_use]
    pub fn with_views_of(&self, other: &Self) -> Self {
        Self::plain(
            self.0.identity.clone(),
            [&self.0.views[..], &other.0.views].concat(),
        )
    }

    /// A copy that is `test` when it is tested.
    #[must_use]
    pub fn tested_as(&self, test: &Self) -> Self {
        Self(Arc::new(SideData {
            as_test: Some(test.clone()),
            ..SideData::clone(&self.0)
        }))
    }

    /// A copy that is known to be of anonymised speech.
    #[must_use]
    pub fn marked_anonymised(&self) -> Self {
        Self(Arc::new(SideData {
            is_anonymised: true,
            ..SideData::clone(&self.0)
        }))
    }

    /// Whether it is known to be of anonymised speech.
    pub fn is_anonymised(&self) -> bool {
        self.0.is_anonymised
    }

    /// The views that it has.
    pub fn views(&self) -> impl Iterator<Item = &View> {
        self.0.views.iter().map(|(view, _)| view)
    }

    /// One view, of whatever form.
    pub fn features(&self, view: &View) -> Result<Features> {
        self.handle(view).ok_or_else(|| self.lacks(view))?.get()
    }

    /// One view, whose features must be a `T`.
    pub fn get<T: Send + Sync + 'static>(&self, view: &View) -> Result<Arc<T>> {
        self.features(view)?.get()
    }

    /// The amount of speech in a view: tokens, syllables, or tenths of a second of frames.
    pub fn speech(&self, view: &View) -> f64 {
        self.handle(view).map_or(0.0, |handle| handle.speech)
    }

    /// The hashes of the material that it was extracted from.
    pub fn hashes(&self) -> &ContentHashes {
        &self.0.hashes
    }

    /// The side as it is when tested: itself, unless a stream takes test sides from other files.
    pub fn as_test(&self) -> &Self {
        self.0.as_test.as_ref().unwrap_or(self)
    }

    /// Its first half, if that has every view of `needs`.
    pub fn half(&self, needs: &Needs) -> Option<&Self> {
        self.0.half.as_ref().filter(|half| half.meets(needs))
    }

    /// Its last quarter, if that has every view of `needs`.
    pub fn quarter(&self, needs: &Needs) -> Option<&Self> {
        self.0
            .quarter
            .as_ref()
            .filter(|quarter| quarter.meets(needs))
    }

    /// Whether it has every view of `needs`.
    pub fn meets(&self, needs: &Needs) -> bool {
        needs.views().all(|view| self.handle(view).is_some())
    }

    /// Whether it has the very same features as `other` in a view.
    pub fn is_like(&self, other: &Self, view: &View) -> Result<bool> {
        Ok(self.features(view)?.pack() == other.features(view)?.pack())
    }

    /// A number that only this side and its clones have, for as long as one of them lives.
    pub fn address(&self) -> usize {
        Arc::as_ptr(&self.0) as usize
    }

    fn plain(identity: Identity, views: Vec<(View, FeatureHandle)>) -> Self {
        Self(Arc::new(SideData {
            identity,
            views,
            ..SideData::default()
        }))
    }

    fn handle(&self, wanted: &View) -> Option<&FeatureHandle> {
        let (_, handle) = self.0.views.iter().find(|(view, _)| view == wanted)?;
        Some(handle)
    }

    fn lacks(&self, view: &View) -> Error {
        Error::setup(format!(
            "side {:?} was not extracted as the system needs from stream {:?}",
            self.id, view.stream
        ))
    }
}
