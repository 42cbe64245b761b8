//! The keys that say how a stream's tokens are weighted and cleaned up.

use std::collections::BTreeMap;

use htk_lattice::Weights;
use ngram_counts::{CtcOptions, TokenRules};
use phonoprint_corpus::normalise_label;
use phonoprint_keys::{Result, Section};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toml::toml;

use super::token_source::TokenSource;

/// How one stream's tokens are weighted and cleaned up.
#[derive(Debug, Clone, Default)]
pub struct TokenSpec {
    /// Whether the tokens are words.
    pub has_words: bool,
    /// Whether only the best path counts.
    pub is_one_best: bool,
    /// The weights of a lattice's scores.
    pub weights: Weights,
    /// What the phone loop adds to a path for each phone, before the acoustic scale.
    pub phone_bonus: f64,
    /// How CTC posteriors are read.
    pub ctc: CtcOptions,
    /// The clean-up.
    pub rules: TokenRules,
}

/// The choices for counting that a stream makes, and that a system may make otherwise.
///
/// Stores hold this in its serialised form.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Counting {
    /// The acoustic scale. Without it, each lattice has its own default.
    pub acoustic_scale: Option<f64>,
    /// The phone loop's bonus for each phone.
    #[serde(default)]
    pub phone_bonus: f64,
    /// Whether pauses are a token.
    pub pause_token: bool,
    /// The edges of duration tags, in seconds.
    pub durations: Vec<f64>,
    /// Whether the words are counted as one run, in plain spelling. Only a system chooses this.
    #[serde(default)]
    pub is_prose: bool,
}

#[derive(Deserialize, JsonSchema)]
pub struct ScaleKey {
    /// The factor by which the log weights of a lattice or of the phone loop are multiplied. A lower value spreads the
    /// counts over more paths. The default is 1/lmscale if a lattice's header has an lmscale above 1, and otherwise
    /// 0.1.
    #[schemars(range(max = 1e6), extend("exclusiveMinimum" = 0))]
    acoustic_scale: Option<f64>,
}

#[derive(Deserialize, JsonSchema)]
pub struct BonusKey {
    /// For the phone loop's expected counts: an amount that is added to a path's natural-log weight for each phone,
    /// before `acoustic_scale` is applied. A positive value favours paths with more and shorter phones. The classic
    /// recipe uses 0.
    #[schemars(range(min = -1000, max = 1000))]
    phone_bonus: Option<f64>,
}

#[derive(Deserialize, JsonSchema)]
pub struct CountingKeys {
    /// How pauses are counted. `"token"` counts each pause as the token `<pause>`. `"bridge"` skips `!NULL` links and
    /// gaps in time, and leaves named silences such as `SIL` as they are. A system's value overrides its stream's,
    /// which overrides its recipe's. The classic recipe uses `"bridge"`.
    pauses: Option<Pauses>,
    /// Boundaries between classes of duration, in seconds and in rising order. Each token is tagged with the number of
    /// boundaries that its duration reaches: with `[0.05, 0.1]`, an `AH` of 0.1 s becomes `AH:2`. Tokens without times
    /// are not tagged.
    #[schemars(extend("items" = {"type": "number", "exclusiveMinimum": 0}))]
    durations: Option<Vec<f64>>,
}

#[derive(PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Pauses {
    Bridge,
    Token,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct CleanUpKeys {
    /// Whether the tokens are phones or words, which decides the default recipe. For text, prose and recognised words
    /// the default is `"words"`.
    #[schemars(extend("default" = "phones"))]
    unit: Unit,
    /// Labels to skip, such as noises. An n-gram joins the tokens on either side of a skipped one.
    #[serde(default)]
    ignore: Vec<String>,
    /// Labels to replace before anything else is done, as in `{ AH0 = "AH" }`.
    map: Option<BTreeMap<String, String>>,
    /// Tokens that are shorter than this many seconds are skipped, as those in `ignore` are.
    #[serde(default)]
    #[schemars(range(min = 0))]
    min_duration: f64,
    /// The labels that name silence.
    #[schemars(extend("default" = TokenRules::default().pause_labels))]
    pause_labels: Vec<String>,
    /// A pause longer than this many seconds ends the utterance, so that no n-gram crosses it.
    #[schemars(range(min = 0))]
    pause_boundary: Option<f64>,
}

#[derive(PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Unit {
    Phones,
    Words,
}

/// How the alternatives in a lattice, the phone loop or CTC posteriors are counted. `"expected"` counts every path in
/// proportion to its probability, and `"one-best"` counts only the most likely path.
#[derive(PartialEq, Deserialize, JsonSchema)]
#[serde(tag = "decoding", rename_all = "kebab-case")]
#[schemars(extend("default" = "expected"))]
pub(super) enum Decoding {
    Expected,
    OneBest,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct WeightKeys {
    /// Replaces the lattice header's weight of acoustic scores.
    acscale: Option<f64>,
    /// Replaces the lattice header's weight of language-model scores.
    lmscale: Option<f64>,
    /// Replaces the lattice header's weight of pronunciation scores.
    prscale: Option<f64>,
    /// Replaces the lattice header's word penalty, a natural log.
    wdpenalty: Option<f64>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct CtcKeys {
    /// CTC log posteriors are divided by this. A higher value spreads the counts over more paths.
    #[schemars(range(max = 1000), extend("exclusiveMinimum" = 0))]
    #[schemars(extend("default" = CtcOptions::default().temperature))]
    temperature: f64,
    /// CTC posteriors below this are dropped, for speed. Counts are exact at 0.
    #[schemars(range(min = 0, max = 0.5), extend("default" = CtcOptions::default().floor))]
    floor: f64,
}

pub(super) type Keys = (
    Decoding,
    ScaleKey,
    BonusKey,
    WeightKeys,
    CtcKeys,
    CleanUpKeys,
    CountingKeys,
);

impl TokenSpec {
    pub(super) fn read(
        section: &mut Section,
        source: Option<TokenSource>,
        has_words: bool,
    ) -> Result<Self> {
        let mut spec = Self::default();
        let Some(source) = source else {
            return Ok(spec);
        };
        if source != TokenSource::Strings {
            spec.is_one_best = section.read::<Decoding>()? == Decoding::OneBest;
        }
        let counting = Counting::default().changed_by(section, source)?;
        spec.weights.acoustic_scale = counting.acoustic_scale;
        spec.phone_bonus = counting.phone_bonus;
        if source == TokenSource::Lattices {
            let keys: WeightKeys = section.read()?;
            spec.weights.acscale = keys.acscale;
            spec.weights.lmscale = keys.lmscale;
            spec.weights.prscale = keys.prscale;
            spec.weights.wdpenalty = keys.wdpenalty;
        }
        if source == TokenSource::Posteriors {
            let keys: CtcKeys = section.read()?;
            spec.ctc.temperature = keys.temperature;
            spec.ctc.floor = keys.floor;
        }
        if has_words {
            section.underlay(toml! { unit = "words" });
        }
        let keys: CleanUpKeys = section.read()?;
        let composed = |label: &String| normalise_label(label).into_owned();
        let map = keys.map.iter().flatten();
        spec.has_words = keys.unit == Unit::Words;
        spec.rules = TokenRules {
            ignore: keys.ignore.iter().map(composed).collect(),
            map: map
                .map(|(from, to)| (composed(from), composed(to)))
                .collect(),
            min_duration: keys.min_duration,
            pause_labels: keys.pause_labels.iter().map(composed).collect(),
            pause_token: counting.pause_token,
            pause_boundary: keys.pause_boundary,
            duration_bins: counting.durations,
        };
        Ok(spec)
    }

    /// The stream's own choices for counting.
    pub fn counting(&self) -> Counting {
        Counting {
            acoustic_scale: self.weights.acoustic_scale,
            phone_bonus: self.phone_bonus,
            pause_token: self.rules.pause_token,
            durations: self.rules.duration_bins.clone(),
            is_prose: false,
        }
    }
}

impl Counting {
    /// A token's label, and its class of duration if it has a tag: `AH:1` is `AH` and 1.
    pub fn untagged<'t>(&self, token: &'t str) -> (&'t str, Option<usize>) {
        let tagged = token
            .rsplit_once(':')
            .filter(|_| !self.durations.is_empty());
        match tagged.and_then(|(label, tag)| Some((label, tag.parse::<usize>().ok()?))) {
            Some((label, class)) if class <= self.durations.len() => (label, Some(class)),
            _ => (token, None),
        }
    }

    /// These choices, but for those that `section` makes.
    pub(crate) fn changed_by(mut self, section: &mut Section, source: TokenSource) -> Result<Self> {
        if source == TokenSource::Likelihoods {
            let BonusKey { phone_bonus } = section.read()?;
            self.phone_bonus = phone_bonus.unwrap_or(self.phone_bonus);
        }
        if let TokenSource::Lattices | TokenSource::Likelihoods = source {
            let ScaleKey { acoustic_scale } = section.read()?;
            self.acoustic_scale = acoustic_scale.or(self.acoustic_scale);
        }
        let keys: CountingKeys = section.read()?;
        if let Some(pauses) = keys.pauses {
            self.pause_token = pauses == Pauses::Token;
        }
        self.durations = keys.durations.unwrap_or(self.durations);
        if !self.durations.is_sorted_by(|a, b| a < b) {
            return Err(section.error("durations", "must rise; sort the edges"));
        }
        Ok(self)
    }
}
