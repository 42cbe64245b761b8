//! One kind of evidence in one stream, as systems use it.

use ngram_counts::Row;
use serde::{Deserialize, Serialize};

use crate::{Aspect, FeatureSpec, Fitted, Item, Needs, Rates, Result, Side, View};

/// Counts from this order up are a view of their own.
const FIRST_HIGH_ORDER: usize = 4;

/// What turns one view of a side into unscaled values. Stores hold this in its serialised form.
#[derive(Clone, Serialize, Deserialize)]
pub struct Source {
    /// The view.
    pub view: View,
    /// What was fitted on the background.
    pub fitted: Fitted,
}

/// One part of a score: an item of a kind of evidence, or the whole of one that has no items.
#[derive(Debug, Clone)]
pub struct Term {
    /// The name of the kind, or of the model that hides it.
    pub kind: &'static str,
    /// The stream that it is read from.
    pub stream: String,
    /// The view in which its item can be found in the files, if it has one.
    pub view: Option<View>,
    /// The item. The whole of a kind has no name, tokens or labels.
    pub item: Item,
}

impl Term {
    /// The term of a kind or a model whose `contribution` cannot be split.
    pub fn whole(kind: &'static str, stream: &str, contribution: f64) -> Self {
        let item = Item {
            name: String::new(),
            tokens: Vec::new(),
            aspect: &Aspect::RATE,
            labels: Vec::new(),
            contribution,
            rates: Rates::default(),
        };
        Self {
            kind,
            stream: stream.into(),
            view: None,
            item,
        }
    }
}

impl FeatureSpec {
    /// What it needs of the stream called `stream`.
    pub fn needs(&self, stream: &str) -> Needs {
        Needs::of(self.view(stream), self.form_and_order().1)
    }

    fn view(&self, stream: &str) -> View {
        let (form, order) = self.form_and_order();
        View {
            has_high_orders: order >= FIRST_HIGH_ORDER,
            ..View::new(stream, form)
        }
    }
}

impl Source {
    /// Fits a kind of evidence on one stream of a background.
    pub fn fit(spec: &FeatureSpec, stream: &str, background: &[Side]) -> Result<Self> {
        let view = spec.view(stream);
        let names = Vec::from_iter(background.iter().map(|side| side.id.as_str()));
        let fitted = spec.fit(&names, |side| background[side].features(&view));
        let fitted = fitted.map_err(|error| error.within("stream", stream))?;
        Ok(Self { view, fitted })
    }

    /// A side's values.
    pub fn row(&self, side: &Side) -> Result<Row> {
        let row = self.fitted.row(side.features(&self.view)?);
        row.map_err(|error| {
            error
                .within("side", &side.id)
                .within("stream", &self.view.stream)
        })
    }

    /// The terms of one trial's score, given what each column contributes to it. The `slopes` say how
    /// much it rises with each value of the test's row, if it is linear in those.
    pub fn terms<'a>(
        &self,
        known: impl Iterator<Item = &'a Side>,
        test: &Side,
        contributions: &[f64],
        slopes: Option<&[f64]>,
    ) -> Result<Vec<Term>> {
        let view = &self.view;
        let known = known
            .map(|side| side.features(view))
            .collect::<Result<_>>()?;
        let (kind, stream) = (self.fitted.name(), &view.stream);
        let term = |item| Term {
            kind,
            stream: stream.clone(),
            view: Some(view.clone()),
            item,
        };
        let detailed = view
            .for_explanations()
            .filter(|own| test.views().any(|has| has == own));
        let test = test.features(detailed.as_ref().unwrap_or(view))?;
        let items = self
            .fitted
            .explain(&view.form, known, test, contributions, slopes)?;
        Ok(match items {
            Some(items) => items.into_iter().map(term).collect(),
            None => vec![Term::whole(kind, stream, contributions.iter().sum())],
        })
    }
}
