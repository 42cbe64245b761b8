//! A side's features, for cohorts and enrolled speakers.

use std::sync::Arc;

use ngram_counts::Counts;
use phonoprint_corpus::{Identity, Span};
use phonoprint_extract::{self as extract, SparseVector, View};
use score_fusion::Measures;
use serde::{Deserialize, Serialize};
use speech_features::{SideFrames, SideSyllables, SideTraits};

use crate::Result;

/// The features of a side. Whose side it is, the record around it says.
#[derive(Serialize, Deserialize)]
pub struct Side {
    pub views: Vec<SideView>,
}

#[derive(Serialize, Deserialize)]
pub struct SideView {
    pub view: View,
    pub features: Features,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Features {
    Counts(Arc<Counts>),
    Tokens(Vec<Utterance>),
    Vector(Arc<SparseVector>),
    Frames(Arc<SideFrames>),
    Syllables(Arc<SideSyllables>),
    Traits(Arc<SideTraits>),
    Measures(Arc<Measures>),
}

/// The `id` pairs it with the same utterance in another stream.
#[derive(Serialize, Deserialize)]
pub struct Utterance {
    pub id: String,
    pub tokens: Vec<Token>,
}

#[derive(Serialize, Deserialize)]
pub struct Token {
    pub label: Arc<str>,
    pub time: Option<Span>,
}

impl Side {
    /// The record of a side's whole views.
    pub fn of(side: &extract::Side) -> Result<Self> {
        let mut views = Vec::new();
        for view in side.views() {
            let features = match side.features(view)? {
                extract::Features::Counts(counts) => Features::Counts(counts),
                extract::Features::Tokens(all) => {
                    Features::Tokens(all.iter().map(Utterance::of).collect())
                }
                extract::Features::Vector(vector) => Features::Vector(vector),
                extract::Features::Frames(frames) => Features::Frames(frames),
                extract::Features::Syllables(syllables) => Features::Syllables(syllables),
                extract::Features::Traits(traits) => Features::Traits(traits),
                extract::Features::Measures(measures) => Features::Measures(measures),
            };
            let view = view.clone();
            views.push(SideView { view, features });
        }
        Ok(Self { views })
    }

    /// The side again, as that of `identity`.
    pub fn load(&self, identity: Identity) -> extract::Side {
        let views = self.views.iter().map(|SideView { view, features }| {
            let features = match features {
                Features::Counts(counts) => extract::Features::Counts(counts.clone()),
                Features::Tokens(all) => {
                    extract::Features::Tokens(Arc::new(all.iter().map(Utterance::load).collect()))
                }
                Features::Vector(vector) => extract::Features::Vector(vector.clone()),
                Features::Frames(frames) => extract::Features::Frames(frames.clone()),
                Features::Syllables(syllables) => extract::Features::Syllables(syllables.clone()),
                Features::Traits(traits) => extract::Features::Traits(traits.clone()),
                Features::Measures(measures) => extract::Features::Measures(measures.clone()),
            };
            (view.clone(), features)
        });
        extract::Side::new(identity, views)
    }
}

impl Utterance {
    fn of(utterance: &extract::Utterance) -> Self {
        let tokens = utterance.tokens.iter().map(|token| Token {
            label: token.label.clone(),
            time: token.span(),
        });
        Self {
            id: utterance.id.clone(),
            tokens: tokens.collect(),
        }
    }

    fn load(&self) -> extract::Utterance {
        let tokens = self.tokens.iter().map(|token| phonoprint_corpus::Token {
            label: token.label.clone(),
            start: token.time.map(|time| time.start),
            end: token.time.map(|time| time.end),
        });
        extract::Utterance {
            id: self.id.clone(),
            tokens: tokens.collect(),
        }
    }
}
