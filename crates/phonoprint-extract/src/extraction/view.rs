//! What systems ask of streams.

use serde::{Deserialize, Serialize};

use crate::{Counting, Form};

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

    /// How its tokens are counted, if it is a view of counts.
    pub fn counting(&self) -> Option<&Counting> {
        self.form.options()
    }

    /// Whether it is a view of counts that has those of single tokens.
    pub fn has_unigrams(&self) -> bool {
        self.counting().is_some() && !self.has_high_orders
    }

    /// Whether it is made of a side's words as one run, in plain spelling.
    pub fn is_prose(&self) -> bool {
        self.form == Form::Style || self.counting().is_some_and(|counting| counting.is_prose)
    }

    /// The view that an explanation reads of a test in its place, if there is one with more detail.
    pub fn for_explanations(&self) -> Option<Self> {
        let form = self.form.for_explanations()?;
        Some(Self {
            form,
            ..self.clone()
        })
    }

    /// Whether it shows how much speech a side has.
    pub fn measures_speech(&self) -> bool {
        self.form.about().unit.is_some()
    }

    /// So much `speech`, as a side counts it, in a unit for people. There is none if the view does not
    /// measure speech.
    pub fn in_units(&self, speech: f64) -> Option<(f64, &'static str)> {
        let about = self.form.about();
        Some((speech / about.steps, about.unit?))
    }

    /// Whether its tokens can be found in the files.
    pub fn has_places(&self) -> bool {
        self.form.about().has_places
    }

    /// Whether it is small enough to fit a system on thousands of altered sides.
    pub fn is_small(&self) -> bool {
        self.form.about().is_small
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

    /// The need for some views, none of which is of counts.
    pub fn of_each(views: &[View]) -> Self {
        views.iter().map(|view| Self::of(view.clone(), 0)).collect()
    }

    /// The same needs, for each side's first half and last quarter too.
    #[must_use]
    pub fn with_portions(mut self) -> Self {
        for need in &mut self.0 {
            need.has_portions = true;
        }
        self
    }

    /// The same needs, of whole sides only.
    pub(crate) fn without_portions(mut self) -> Self {
        for need in &mut self.0 {
            need.has_portions = false;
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
