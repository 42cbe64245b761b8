//! The default recipe for each kind of stream, as the keys that a system would otherwise spell out.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toml::{Table, Value, toml};

use super::features::NgramKeys;
use super::transforms::{self, Transform};
use crate::stream::{Content, StreamSpec};
use crate::table::{Result, Section};

/// A system that sets one of these chooses its own features, unless it asks for a recipe.
pub(super) const FEATURE_CHOICES: [&str; 8] = [
    "orders",
    "phone_durations",
    "scaling",
    "cap",
    "parts",
    "transforms",
    "nap",
    "pca",
];

/// Where a system takes the keys that it does not set.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum RecipeName {
    /// The best that is known for the stream.
    Default,
    /// Each key's own default.
    Classic,
    /// Nothing but how long the phones last.
    Durations,
}

impl RecipeName {
    /// The name as a config spells it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Default => "default",
            Self::Classic => "classic",
            Self::Durations => "durations",
        }
    }
}

/// Gives the section the keys of the default recipe for `stream` that it does not set.
pub(super) fn underlay_default(section: &mut Section, stream: &StreamSpec) -> Result<()> {
    let mut keys = match stream.content() {
        Content::Scores => toml! { model = "scores" },
        Content::Cepstra => toml! {
            model = "gmm"
            norm = "adaptive-s"
        },
        Content::ClassedCepstra => toml! {
            model = "svm"
            scaling = "none"
        },
        Content::Vectors | Content::Syllables => {
            with_back_end(section, toml! { scaling = "variance" })
        }
        Content::Traits => with_back_end(
            section,
            toml! {
                scaling = "none"
                ridge = 0.0005
                rank = 1000
                cohort = 100
                simulate = true
            },
        ),
        Content::Likelihoods if stream.has_soft_counts() => with_back_end(section, soft_counts()),
        Content::Lattices | Content::Strings | Content::Posteriors | Content::Likelihoods => {
            with_back_end(section, token_features(stream))
        }
    };
    for key in ["pauses", "acoustic_scale", "phone_bonus"] {
        if stream.filled.contains_key(key) {
            keys.remove(key);
        }
    }
    if let Some(Value::Array(parts)) = keys.get_mut("parts")
        && section.has("orders")
        && !section.has("parts")
    {
        keep_orders(parts, section.peek::<NgramKeys>()?.orders);
        section.mark_used("orders");
    }
    section.underlay(keys);
    Ok(())
}

/// Gives the section the keys of the recipe for durations that it does not set.
pub(super) fn underlay_durations(section: &mut Section) {
    let keys = toml! {
        phone_durations = true
        ridge = 0.01
    };
    let keys = with_back_end(section, keys);
    section.underlay(keys);
}

fn soft_counts() -> Table {
    toml! {
        parts = [{ orders = [2], weight = 1 }]
        pauses = "token"
        acoustic_scale = 0.1
        phone_bonus = 25
        scaling = "tempered-log"
        knee = 0.01
        exponent = 0.5
        ridge = 0.0005
        cohort = 100
        simulate = true
    }
}

fn token_features(stream: &StreamSpec) -> Table {
    let mut keys = if stream.tokens.has_words {
        toml! {
            prose = true
            topic = 100
            simulate = (stream.has_prose())
            emphasis = 3
            min_count = 3
            parts = [
                { orders = [1], weight = 1 },
                { orders = [2], weight = 0.5 },
                { orders = [3], weight = 0.25 },
            ]
        }
    } else if stream.content() == Content::Posteriors {
        // Expected counts of CTC posteriors have no durations.
        toml! { parts = [{ orders = [2], weight = 1 }, { orders = [1], weight = 0.4 }] }
    } else {
        toml! {
            pauses = "token"
            parts = [
                { orders = [2], weight = 1 },
                { orders = [1], weight = 0.4, durations = [
                    0.035, 0.045, 0.055, 0.075, 0.095, 0.125, 0.165, 0.235
                ] },
                { orders = [2], weight = 1, durations = [0.055, 0.115] },
            ]
        }
    };
    keys.insert("scaling".into(), "tempered-log".into());
    // Counts of single strings are sparse, so more directions cost them little.
    let is_dense = stream.content() != Content::Strings
        && !stream.tokens.is_one_best
        && !stream.tokens.has_words;
    keys.insert("rank".into(), if is_dense { 250 } else { 500 }.into());
    keys.entry("emphasis").or_insert(1.5.into());
    keys
}

fn with_back_end(section: &mut Section, mut features: Table) -> Table {
    let chain = [Transform::Centre, Transform::UnitLength, Transform::Wccn];
    transforms::default_to(section, &chain);
    features.extend(toml! {
        model = "cosine"
        fit_sides = 20_000
        norm = "adaptive-s"
    });
    features
}

/// Keeps a recipe's parts of the given orders, and adds a plain part for an order that has none.
fn keep_orders(parts: &mut Vec<Value>, mut orders: Vec<usize>) {
    let has_order = |part: &Value, order: usize| part["orders"][0] == Value::Integer(order as i64);
    parts.retain(|part| orders.iter().any(|&order| has_order(part, order)));
    orders.sort_unstable();
    for order in orders {
        if !parts.iter().any(|part| has_order(part, order)) {
            let part = toml! {
                orders = [(order as i64)]
                weight = 1
            };
            parts.push(part.into());
        }
    }
}
