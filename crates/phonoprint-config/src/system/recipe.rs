//! The recipes, as the keys that a system would otherwise spell out.

use phonoprint_extract::{NgramSpec, StreamSpec};
use phonoprint_keys::{Result, Section};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toml::{Table, Value, toml};

use super::transforms::{self, Transform};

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
    let mut keys = stream
        .recipe()
        .unwrap_or_else(|| toml! { model = "scores" });
    if !keys.contains_key("model") {
        keys = with_back_end(section, keys);
    }
    for key in ["pauses", "acoustic_scale", "phone_bonus"] {
        if stream.filled.contains_key(key) {
            keys.remove(key);
        }
    }
    if let Some(Value::Array(parts)) = keys.get_mut("parts")
        && section.has("orders")
        && !section.has("parts")
    {
        keep_orders(parts, NgramSpec::orders_of(section)?);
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

fn with_back_end(section: &mut Section, mut features: Table) -> Table {
    let chain = [Transform::Centre, Transform::UnitLength, Transform::Wccn];
    transforms::default_to(section, &chain);
    features.extend(toml! {
        model = "cosine"
        fit_sides = 20_000
    });
    if section.has("cohort") || !features.contains_key("norm") {
        features.extend(toml! { norm = "adaptive-s" });
    }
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
