//! A binary decision tree over each utterance's 1-best tokens.

use std::collections::BTreeMap;

use llr_model::{DecisionTree, LeafCounts, Relevance, TreeSettings};
use phonoprint_config::TreeSpec;
use phonoprint_error::Result;
use phonoprint_extract::{Form, Needs, Side, TimedLabel, TokenStrings, Utterance, View};

use crate::stored::AnySystem;
use crate::{Context, Evidence, Recipe, System, TrialScores, Trials, stored};

impl Recipe for TreeSpec {
    fn needs(&self) -> Needs {
        Needs::of(View::new(&self.stream, Form::Tokens), 0)
    }

    fn fit(&self, background: &[Side], _: &Context) -> Result<AnySystem> {
        let view = View::new(&self.stream, Form::Tokens);
        let mut totals: BTreeMap<String, f64> = BTreeMap::new();
        for side in background {
            for (token, count) in side.features(&view)?.token_counts() {
                *totals.entry(token).or_default() += count;
            }
        }
        let mut ranked: Vec<&String> = totals.keys().collect();
        ranked.sort_by(|a, b| totals[*b].total_cmp(&totals[*a]));
        let ids = ranked
            .into_iter()
            .take(self.alphabet)
            .cloned()
            .zip(1..)
            .collect();
        let symbols = stored::Alphabet { view, ids };

        let mut utterances = Vec::new();
        for side in background {
            utterances.extend(spell(&symbols, side)?);
        }
        let settings = TreeSettings {
            history: self.history,
            min_leaf: self.min_leaf,
        };
        let tree = DecisionTree::grow(&utterances, symbols.ids.len() + 1, settings)?;
        tracing::debug!("the tree has {} leaves", tree.leaves());
        Ok(AnySystem::Tree(stored::Tree {
            symbols,
            tree,
            relevance: self.relevance,
        }))
    }
}

impl System for stored::Tree {
    fn score(&self, trials: &Trials) -> Result<TrialScores> {
        let relevance = Relevance::new(self.relevance)?;
        let count = |side: &Side| Ok(self.tree.count(&spell(&self.symbols, side)?)?);
        trials.score_prepared(count, |enrolment, tests| {
            let speaker = self.tree.adapt(&LeafCounts::pool(enrolment)?, relevance)?;
            tests
                .into_iter()
                .map(|test| Ok(speaker.score(test)?))
                .collect()
        })
    }

    fn explain(&self, trial: &Trials) -> Result<Evidence> {
        self.explain_as_whole(trial, "Decision tree", &self.symbols.view.stream)
    }
}

/// Each of the side's utterances as the numbers of its tokens.
fn spell(alphabet: &stored::Alphabet, side: &Side) -> Result<Vec<Vec<u32>>> {
    let id = |token: &TimedLabel| alphabet.ids.get(&*token.label).copied().unwrap_or(0);
    let ids = |utterance: &Utterance| utterance.tokens.iter().map(id).collect();
    Ok(side
        .get::<TokenStrings>(&alphabet.view)?
        .0
        .iter()
        .map(ids)
        .collect())
}
