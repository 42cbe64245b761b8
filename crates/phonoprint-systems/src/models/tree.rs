//! A binary decision tree over each utterance's 1-best tokens.

use std::collections::BTreeMap;
use std::sync::Arc;

use llr_model::{DecisionTree, LeafCounts, TreeSettings};
use phonoprint_extract::{Form, Needs, Side, View};
use phonoprint_settings::{Key, Kind, Section};
use serde::{Deserialize, Serialize};

use super::{ModelKind, RELEVANCE, STREAM, score_prepared};
use crate::{Catalogue, Context, Error, Evidence, Recipe, Result, Scores, System, Trials};

const HISTORY: Key = Key::new(
    "history",
    Kind::Integer(1, 8),
    "How many tokens back a question may look. Default 3.",
);
const MIN_LEAF: Key = Key::new(
    "min_leaf",
    Kind::Integer(1, i64::MAX),
    "The fewest background tokens in a leaf. Default 1000.",
);
const ALPHABET: Key = Key::new(
    "alphabet",
    Kind::Integer(1, 500),
    "How many of the most frequent tokens are told apart; the rest count as one. Default 100.",
);

pub(super) const MODEL: ModelKind = ModelKind {
    name: "tree",
    keys: &[HISTORY, MIN_LEAF, ALPHABET],
    implied_by: &[HISTORY, MIN_LEAF, ALPHABET],
    read,
};

fn read(
    section: &mut Section,
    catalogue: &Catalogue,
) -> phonoprint_settings::Result<Arc<dyn Recipe>> {
    Ok(Arc::new(TreeRecipe {
        view: View::new(
            &catalogue.token_stream(section, &STREAM)?.name,
            Form::Tokens,
        ),
        settings: TreeSettings {
            history: section.or(&HISTORY, 3)?,
            min_leaf: section.or(&MIN_LEAF, 1000)?,
        },
        alphabet: section.or(&ALPHABET, 100)?,
        relevance: section.or(&RELEVANCE, 300.0)?,
    }))
}

struct TreeRecipe {
    view: View,
    settings: TreeSettings,
    alphabet: usize,
    relevance: f64,
}

impl Recipe for TreeRecipe {
    fn needs(&self, needs: &mut Needs) {
        needs.add(&self.view, 0);
    }

    fn fit(&self, background: &[Side], _: &Context) -> Result<Arc<dyn System>> {
        let mut totals: BTreeMap<String, f64> = BTreeMap::new();
        for side in background {
            side.features(&self.view)?
                .tokens()
                .into_iter()
                .for_each(|(token, count)| *totals.entry(token).or_default() += count);
        }
        let mut ranked = Vec::from_iter(totals);
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        let symbols = Symbols {
            view: self.view.clone(),
            ids: ranked
                .into_iter()
                .take(self.alphabet)
                .map(|token| token.0)
                .zip(1..)
                .collect(),
        };
        let utterances = background
            .iter()
            .map(|side| symbols.of(side))
            .collect::<Result<Vec<_>>>()?
            .concat();
        let tree = DecisionTree::grow(&utterances, symbols.ids.len() + 1, self.settings)?;
        tracing::debug!("the tree has {} leaves", tree.leaves());
        Ok(Arc::new(Tree {
            symbols,
            tree,
            relevance: self.relevance,
        }))
    }
}

#[derive(Serialize, Deserialize)]
struct Symbols {
    view: View,
    /// Any other token is 0.
    ids: BTreeMap<String, u32>,
}

impl Symbols {
    fn of(&self, side: &Side) -> Result<Vec<Vec<u32>>> {
        let id = |token: &phonoprint_extract::TimedToken| {
            self.ids.get(&token.label).copied().unwrap_or(0)
        };
        Ok(side
            .tokens(&self.view)?
            .iter()
            .map(|utterance| utterance.tokens.iter().map(id).collect())
            .collect())
    }
}

#[derive(Serialize, Deserialize)]
struct Tree {
    symbols: Symbols,
    tree: DecisionTree,
    relevance: f64,
}

#[typetag::serde(name = "tree")]
impl System for Tree {
    fn score(&self, trials: &Trials) -> Result<Scores> {
        let count = |side: &Side| Ok(self.tree.count(&self.symbols.of(side)?)?);
        score_prepared(trials, count, |model, sides| {
            let enrolment: Vec<&LeafCounts> =
                model.enrolment.iter().map(|&side| &sides[side]).collect();
            let speaker = self.tree.adapt(&enrolment, self.relevance)?;
            Ok(model
                .tests
                .iter()
                .map(|&test| speaker.score(&sides[test]))
                .collect())
        })
    }

    fn explain(&self, _: &Trials) -> Result<Evidence> {
        Err(Error::Opaque("a decision tree"))
    }
}
