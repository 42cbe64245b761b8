//! The keys that say how tokens are weighted and cleaned up.

use std::collections::{BTreeMap, BTreeSet};

use htk_lattice::Weights;
use ngram_counts::{CtcOptions, TokenRules};
use phonoprint_corpus::normalise_label;
use phonoprint_settings::{Key, Kind, Result, Section};
use serde::{Deserialize, Serialize};

use crate::{Content, Stream};

const UNIT: Key = Key::new(
    "unit",
    Kind::Choice(|| vec!["phones", "words"]),
    "What the tokens are, which selects the default recipe. Default `\"words\"` for text, prose and recognised \
     words, else `\"phones\"`.",
);
const DECODING: Key = Key::new(
    "decoding",
    Kind::Choice(|| vec!["expected", "one-best"]),
    "Count every path of a lattice or of CTC posteriors by its probability, or the best path alone. Default `\"expected\"`.",
);
const ACOUSTIC_SCALE: Key = Key::new(
    "acoustic_scale",
    Kind::Positive(1e6),
    "Multiplies a lattice's log weights. Default: 1/lmscale where the header's lmscale exceeds 1, else 0.1.",
);
const ACSCALE: Key = Key::new(
    "acscale",
    Kind::FINITE,
    "Replaces the header's weight of acoustic scores.",
);
const LMSCALE: Key = Key::new(
    "lmscale",
    Kind::FINITE,
    "Replaces the header's weight of language-model scores.",
);
const PRSCALE: Key = Key::new(
    "prscale",
    Kind::FINITE,
    "Replaces the header's weight of pronunciation scores.",
);
const WDPENALTY: Key = Key::new(
    "wdpenalty",
    Kind::FINITE,
    "Replaces the header's word penalty; a natural log.",
);
const TEMPERATURE: Key = Key::new(
    "temperature",
    Kind::Positive(1000.0),
    "Divides CTC log posteriors. Default 1.",
);
const FLOOR: Key = Key::new(
    "floor",
    Kind::Number(0.0, 0.5),
    "CTC posteriors below this are dropped, for speed; counts are exact at 0. Default 0.0001.",
);
const IGNORE: Key = Key::new(
    "ignore",
    Kind::List(&Kind::Text),
    "Labels that n-grams bridge, such as noises.",
);
const MAP: Key = Key::new(
    "map",
    Kind::Map,
    "Replacements for labels, as in `{ AH0 = \"AH\" }`, applied first.",
);
const MIN_DURATION: Key = Key::new(
    "min_duration",
    Kind::NON_NEGATIVE,
    "Tokens shorter than this many seconds are bridged. Default 0.",
);
pub(crate) const PAUSE_LABELS: Key = Key::new(
    "pause_labels",
    Kind::List(&Kind::Text),
    "The labels that name silence. Default: the usual ones, such as `sil`, `SIL`, `<sil>`, `sp` and `pau`.",
);
const PAUSE_BOUNDARY: Key = Key::new(
    "pause_boundary",
    Kind::NON_NEGATIVE,
    "A pause longer than this many seconds ends the utterance.",
);
const PAUSES: Key = Key::new(
    "pauses",
    Kind::Choice(|| vec!["bridge", "token"]),
    "`\"token\"` counts each pause as `<pause>`. `\"bridge\"`, the default, bridges `!NULL` and gaps, and leaves named \
     silences as they are.",
);
const DURATIONS: Key = Key::new(
    "durations",
    Kind::List(&Kind::POSITIVE),
    "Rising edges in seconds. Each token is tagged with the number of edges that its duration reaches: with \
     `[0.05, 0.1]`, an `AH` of 0.1 s is `AH:2`. Tokens without times stay untagged.",
);

pub(crate) const KEYS: &[Key] = &[
    UNIT,
    DECODING,
    ACOUSTIC_SCALE,
    ACSCALE,
    LMSCALE,
    PRSCALE,
    WDPENALTY,
    TEMPERATURE,
    FLOOR,
    IGNORE,
    MAP,
    MIN_DURATION,
    PAUSE_LABELS,
    PAUSE_BOUNDARY,
    PAUSES,
    DURATIONS,
];

/// The choices that a stream makes for counting, and that a system may make otherwise.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Counting {
    /// The acoustic scale; each lattice's own default if `None`.
    pub acoustic_scale: Option<f64>,
    /// Whether pauses are a token.
    pub pause_token: bool,
    /// The edges of duration tags, in seconds.
    pub durations: Vec<f64>,
}

impl Counting {
    /// The keys of these choices.
    pub const KEYS: [Key; 3] = [ACOUSTIC_SCALE, PAUSES, DURATIONS];

    /// The stream's choices, with those that a system's `section` makes instead.
    pub fn read(section: &mut Section, stream: &Stream) -> Result<Self> {
        let TokenSettings { weights, rules, .. } = &stream.tokens;
        let own = Self {
            acoustic_scale: weights.acoustic_scale,
            pause_token: rules.pause_token,
            durations: rules.duration_bins.clone(),
        };
        own.changed_by(section, stream.content())
    }

    fn changed_by(mut self, section: &mut Section, content: Content) -> Result<Self> {
        if content == Content::Lattices {
            self.acoustic_scale = section.optional(&ACOUSTIC_SCALE)?.or(self.acoustic_scale);
        }
        self.pause_token = section
            .or::<String>(&PAUSES, if self.pause_token { "token" } else { "bridge" })?
            == "token";
        self.durations = section.optional(&DURATIONS)?.unwrap_or(self.durations);
        if !self.durations.is_sorted_by(|a, b| a < b) {
            return Err(section.error(DURATIONS.name, "must rise; sort the edges"));
        }
        Ok(self)
    }
}

/// How one stream's tokens are weighted and cleaned up.
#[derive(Default)]
pub(crate) struct TokenSettings {
    pub has_words: bool,
    pub is_one_best: bool,
    pub weights: Weights,
    pub ctc: CtcOptions,
    pub rules: TokenRules,
}

impl TokenSettings {
    pub fn read(section: &mut Section, content: Content, has_words: bool) -> Result<Self> {
        let mut settings = Self::default();
        if !content.has_tokens() {
            return Ok(settings);
        }
        settings.has_words =
            section.or::<String>(&UNIT, if has_words { "words" } else { "phones" })? == "words";
        if content != Content::Strings {
            settings.is_one_best = section.or::<String>(&DECODING, "expected")? == "one-best";
        }
        let counting = Counting::default().changed_by(section, content)?;
        if content == Content::Lattices {
            settings.weights = Weights {
                acoustic_scale: counting.acoustic_scale,
                acscale: section.optional(&ACSCALE)?,
                lmscale: section.optional(&LMSCALE)?,
                prscale: section.optional(&PRSCALE)?,
                wdpenalty: section.optional(&WDPENALTY)?,
            };
        }
        if content == Content::Posteriors {
            settings.ctc.temperature = section.or(&TEMPERATURE, settings.ctc.temperature)?;
            settings.ctc.floor = section.or(&FLOOR, settings.ctc.floor)?;
        }
        let composed = |label: String| normalise_label(&label).into_owned();
        let labels =
            |labels: Vec<String>| labels.into_iter().map(composed).collect::<BTreeSet<_>>();
        let map: BTreeMap<String, String> = section.optional(&MAP)?.unwrap_or_default();
        settings.rules = TokenRules {
            ignore: labels(section.or(&IGNORE, Vec::<String>::new())?),
            map: map
                .into_iter()
                .map(|(from, to)| (composed(from), composed(to)))
                .collect(),
            min_duration: section.or(&MIN_DURATION, 0.0)?,
            pause_labels: labels(
                section.or(&PAUSE_LABELS, Vec::from_iter(settings.rules.pause_labels))?,
            ),
            pause_token: counting.pause_token,
            pause_boundary: section.optional(&PAUSE_BOUNDARY)?,
            duration_bins: counting.durations,
        };
        Ok(settings)
    }
}
