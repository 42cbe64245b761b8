//! What systems ask of streams.

use serde::{Deserialize, Serialize};

use crate::Counting;

/// One way of looking at a stream.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct View {
    /// The stream's name.
    pub stream: String,
    /// What is made of it.
    pub form: Form,
    /// Counts to order 4 or above are a hundred times larger than the rest, so they are a view of their
    /// own, which other systems need not load.
    pub has_high_orders: bool,
}

impl View {
    /// A view of the stream called `stream`, without high orders.
    pub fn new(stream: &str, form: Form) -> Self {
        Self {
            stream: stream.into(),
            form,
            has_high_orders: false,
        }
    }
}

/// What is made of a side's material.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Form {
    /// N-gram counts.
    Counts(Counting),
    /// The token string of each utterance; of a lattice, its best path.
    Tokens,
    /// A vector made elsewhere.
    Vector,
    /// Cepstral frames.
    Frames,
    /// Measured syllables.
    Syllables,
}

impl Form {
    /// Whether it shows how much speech a side has.
    pub fn measures_speech(&self) -> bool {
        *self != Self::Vector
    }
}

/// Everything that some systems need from each side. A view that several need is made once.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Needs {
    pub(crate) wanted: Vec<Need>,
    outside_scores: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Need {
    pub view: View,
    /// For counts, the highest order.
    pub order: usize,
    /// Whether the side's halves and quarters are wanted too.
    pub portions: bool,
}

impl Needs {
    /// The needs that `add` states.
    pub fn of(add: impl FnOnce(&mut Self)) -> Self {
        let mut needs = Self::default();
        add(&mut needs);
        needs
    }

    /// Asks for a view; of counts, up to `order`.
    pub fn add(&mut self, view: &View, order: usize) {
        self.merge(&Need {
            view: view.clone(),
            order,
            portions: false,
        });
    }

    /// Notes that a stream of another system's scores is used.
    pub fn add_outside_scores(&mut self, stream: &str) {
        self.outside_scores.push(stream.into());
    }

    /// Asks for all that `other` does.
    pub fn include(&mut self, other: &Self) {
        other.wanted.iter().for_each(|need| self.merge(need));
        self.outside_scores.extend_from_slice(&other.outside_scores);
    }

    /// The same needs, with or without each side's halves and quarters.
    #[must_use]
    pub fn with_portions(mut self, portions: bool) -> Self {
        self.wanted
            .iter_mut()
            .for_each(|need| need.portions = portions);
        self
    }

    /// The views, in the order first asked for.
    pub fn views(&self) -> impl Iterator<Item = &View> {
        self.wanted.iter().map(|need| &need.view)
    }

    /// The streams behind the views, each once.
    pub fn streams(&self) -> Vec<&str> {
        let mut names: Vec<&str> = Vec::new();
        for view in self.views() {
            if !names.contains(&view.stream.as_str()) {
                names.push(&view.stream);
            }
        }
        names
    }

    /// The streams of other systems' scores that are used.
    pub fn outside_scores(&self) -> &[String] {
        &self.outside_scores
    }

    fn merge(&mut self, new: &Need) {
        match self.wanted.iter_mut().find(|need| need.view == new.view) {
            Some(need) => {
                (need.order, need.portions) =
                    (need.order.max(new.order), need.portions || new.portions)
            }
            None => self.wanted.push(new.clone()),
        }
    }
}
