//! A binary decision tree over each utterance's 1-best tokens.

use std::collections::BTreeMap;
use std::sync::Arc;

use llr_model::{DecisionTree, LeafCounts, Relevance, TreeSettings};
use phonoprint_config::TreeSpec;
use phonoprint_corpus::Token;
use phonoprint_extract::{Form, Needs, Side, Utterance, View};

use crate::{Context, Error, Evidence, Recipe, Result, System, TrialScores, Trials, stored};

impl Recipe for TreeSpec {
    fn needs(&self) -> Needs {
        Needs::of(View::new(&self.stream, Form::Tokens), 0)
    }

    fn fit(&self, background: &[Side], _: &Context) -> Result<Arc<dyn System>> {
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
        Ok(Arc::new(stored::Tree {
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

    fn explain(&self, _: &Trials) -> Result<Evidence> {
        Err(Error::Opaque("a decision tree"))
    }

    fn store(&self) -> Result<stored::System> {
        Ok(stored::System::Tree(self.clone()))
    }
}

/// Each of the side's utterances as the numbers of its tokens.
fn spell(alphabet: &stored::Alphabet, side: &Side) -> Result<Vec<Vec<u32>>> {
    let id = |token: &Token| alphabet.ids.get(&*token.label).copied().unwrap_or(0);
    let ids = |utterance: &Utterance| utterance.tokens.iter().map(id).collect();
    Ok(side.tokens(&alphabet.view)?.iter().map(ids).collect())
}
