//! What systems ask of streams.

use phonoprint_config::Counting;
use serde::{Deserialize, Serialize};

/// One way of looking at a stream. Stores hold this in its serialised form.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct View {
    /// The stream's name.
    pub stream: String,
    /// What is made of it.
    pub form: Form,
    /// Counts to order 4 or above are a hundred times larger than the rest, so they are a view of
    /// their own, which other systems need not load.
    pub has_high_orders: bool,
}

/// What is made of a side's material.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Form {
    /// N-gram counts.
    Counts(Counting),
    /// The token string of each utterance. A lattice gives its best path.
    Tokens,
    /// A vector made elsewhere.
    Vector,
    /// Cepstral frames.
    Frames,
    /// Measured syllables.
    Syllables,
    /// Cepstra summed by the states of phones.
    Traits,
    /// Measures of how it was recorded.
    Signal,
    /// Measures of how its words were typed.
    Style,
}

/// Everything that some systems need from each side. A view that several need is made once.
#[derive(Debug, Clone, Default)]
pub struct Needs(Vec<Need>);

/// One view, and how much of it is needed.
#[derive(Debug, Clone)]
pub struct Need {
    /// The view.
    pub view: View,
    /// For counts, the highest order.
    pub order: usize,
    /// Whether the side's first half and last quarter are needed too.
    pub has_portions: bool,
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

    /// The edges between its classes of duration, in seconds.
    pub fn duration_edges(&self) -> &[f64] {
        match &self.form {
            Form::Counts(counting) => &counting.durations,
            _ => &[],
        }
    }

    /// A token's label, and its class of duration if it has a tag: `AH:1` is `AH` and 1.
    pub fn untagged<'t>(&self, token: &'t str) -> (&'t str, Option<usize>) {
        let edges = self.duration_edges();
        let tagged = token.rsplit_once(':').filter(|_| !edges.is_empty());
        match tagged.and_then(|(label, tag)| Some((label, tag.parse::<usize>().ok()?))) {
            Some((label, class)) if class <= edges.len() => (label, Some(class)),
            _ => (token, None),
        }
    }

    /// Whether it shows how much speech a side has.
    pub fn measures_speech(&self) -> bool {
        !matches!(self.form, Form::Vector | Form::Signal | Form::Style)
    }
}

impl Form {
    /// Whether it is made of a side's words as one run, in plain spelling.
    pub fn is_prose(&self) -> bool {
        matches!(
            self,
            Self::Style | Self::Counts(Counting { is_prose: true, .. })
        )
    }
}

impl Needs {
    /// The need for one view. `order` is the highest order of counts, and 0 for any other form.
    pub fn of(view: View, order: usize) -> Self {
        Self(vec![Need {
            view,
            order,
            has_portions: false,
        }])
    }

    /// The same needs, for each side's first half and last quarter too.
    #[must_use]
    pub fn with_portions(mut self) -> Self {
        for need in &mut self.0 {
            need.has_portions = true;
        }
        self
    }

    /// Each need, in the order first asked for.
    pub fn iter(&self) -> impl Iterator<Item = &Need> {
        self.0.iter()
    }

    /// Each view, in the order first asked for.
    pub fn views(&self) -> impl Iterator<Item = &View> {
        self.iter().map(|need| &need.view)
    }

    /// The streams behind the views, each once.
    pub fn streams(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for view in self.views() {
            if !names.contains(&view.stream.as_str()) {
                names.push(&view.stream);
            }
        }
        names
    }
}

/// Joins the needs of several systems.
impl FromIterator<Needs> for Needs {
    fn from_iter<I: IntoIterator<Item = Self>>(all: I) -> Self {
        let mut joined: Vec<Need> = Vec::new();
        for new in all.into_iter().flat_map(|needs| needs.0) {
            match joined.iter_mut().find(|need| need.view == new.view) {
                Some(need) => {
                    need.order = need.order.max(new.order);
                    need.has_portions |= new.has_portions;
                }
                None => joined.push(new),
            }
        }
        Self(joined)
    }
}
