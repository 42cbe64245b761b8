//! What the tokens of a store's streams are: their classes, their sounds and their duration tags.

use std::collections::{BTreeMap, BTreeSet};

use phonoprint_error::Result;
use phonoprint_extract::{FILLERS, Needs, Side, Streams, View};
use speech_features::{PhoneName, name_phones};

use crate::disk::format::Screen;
use crate::population::content_words::is_content;

const PAUSES: &str = "pauses and noises";

/// The kinds of token in each stream.
pub(crate) struct Lexicon {
    /// The views that a side is measured in.
    pub(crate) views: Vec<View>,
    streams: BTreeMap<String, Tokens>,
}

enum Tokens {
    /// With the background's common words, if the store has them.
    Words(Option<BTreeSet<String>>),
    Phones(BTreeMap<String, PhoneName>),
}

impl Lexicon {
    /// Any `example` of a side will do. It gives the phones that are measured without being counted.
    pub fn new(
        streams: &Streams,
        needs: &Needs,
        screens: &[Screen],
        example: &Side,
    ) -> Result<Self> {
        let views = Vec::from_iter(needs.views().cloned());
        let mut all = BTreeMap::new();
        for name in needs.streams() {
            let own_views = || views.iter().filter(|view| view.stream == name);
            let own_screens = || screens.iter().filter(|screen| screen.view.stream == name);
            let common = own_screens().find_map(|screen| screen.common_words.clone());
            if common.is_some()
                || streams[name].tokens.has_words
                || own_views().any(|view| view.is_prose())
            {
                all.insert(name.into(), Tokens::Words(common));
                continue;
            }
            let mut labels = BTreeSet::new();
            for screen in own_screens() {
                labels.extend(screen.tokens.iter().map(|token| {
                    screen
                        .view
                        .counting()
                        .map_or(&**token, |counting| counting.untagged(token).0)
                        .to_owned()
                }));
            }
            for view in own_views().filter(|view| view.counting().is_none()) {
                let readings = view.form.readings(&example.features(view)?)?.into_iter();
                let of_phones = readings.filter(|readings| readings.aspect.class.is_none());
                labels.extend(
                    of_phones
                        .flat_map(|readings| readings.sums)
                        .map(|reading| reading.label),
                );
            }
            for view in own_views().filter_map(View::for_explanations) {
                let features = example.features(&view).ok();
                labels.extend(
                    features
                        .iter()
                        .flat_map(|own| own.token_counts().into_keys()),
                );
            }
            let names = name_phones(&Vec::from_iter(labels.iter().map(String::as_str)));
            all.insert(
                name.into(),
                Tokens::Phones(labels.into_iter().zip(names).collect()),
            );
        }
        Ok(Self {
            views,
            streams: all,
        })
    }

    /// The name of a label's class, in the plural.
    pub(crate) fn class(&self, stream: &str, label: &str) -> &'static str {
        match &self.streams[stream] {
            _ if label == ngram_counts::PAUSE => PAUSES,
            Tokens::Words(_) if FILLERS.contains(&label.to_lowercase().as_str()) => "fillers",
            Tokens::Words(Some(common)) if is_content(label, common) => "content words",
            Tokens::Words(Some(_)) => "function and common words",
            Tokens::Words(None) => "words",
            Tokens::Phones(names) => match names.get(label).copied().unwrap_or_default() {
                PhoneName { is_pause: true, .. } => PAUSES,
                PhoneName {
                    class: Some(class), ..
                } => class.name(),
                _ => "unclassified phones",
            },
        }
    }

    pub(crate) fn ipa(&self, stream: &str, label: &str) -> Option<&'static str> {
        match &self.streams[stream] {
            Tokens::Phones(names) => names.get(label)?.ipa,
            Tokens::Words(_) => None,
        }
    }

    pub(crate) fn has_words(&self, stream: &str) -> bool {
        matches!(self.streams[stream], Tokens::Words(_))
    }
}
