//! The leaves of an explanation, and the plain values that are shown beside them.

/// One thing that adds to a score, such as an n-gram or the sound of a phone.
#[derive(Debug, Clone)]
pub struct Item {
    /// As a reader is shown it.
    pub name: String,
    /// The tokens by which it is found in the files.
    pub tokens: Vec<String>,
    /// What its rates measure.
    pub aspect: &'static Aspect,
    /// The phones or words that it is made of, which share its contribution equally.
    pub labels: Vec<Label>,
    /// What it adds to the score.
    pub contribution: f64,
    /// How much of it there is.
    pub rates: Rates,
}

/// An item's relative frequency, or another plain value that its kind describes in a note. One that is
/// not measured is NaN.
#[derive(Debug, Clone, Copy, Default)]
pub struct Rates {
    /// In the test.
    pub test: f64,
    /// In the speaker's enrolment.
    pub speaker: f64,
    /// In the background.
    pub background: f64,
}

/// One aspect of one phone or word, or without a `text` of a class that has no members.
#[derive(Debug, Clone)]
pub struct Label {
    /// The aspect.
    pub aspect: &'static Aspect,
    /// The phone or word.
    pub text: Option<String>,
}

/// Something that can be measured of a phone or a word, such as how long it lasts.
#[derive(Debug)]
pub struct Aspect {
    /// Its name in a store.
    pub name: &'static str,
    /// What stands before the name of a class, as in "Durations of".
    pub heading: &'static str,
    /// The class of all its labels. Without one, each has its class as a phone or a word.
    pub class: Option<&'static str>,
    /// What its values are in.
    pub unit: &'static str,
    /// A value needs this much weight. There is none for a rate, which is the weight per 1,000.
    pub least_weight: Option<f64>,
    /// The words for an item of which a speaker has more than the background, and less.
    pub more_and_less: [&'static str; 2],
}

/// One side's sums for one aspect.
pub struct Readings {
    /// The aspect.
    pub aspect: &'static Aspect,
    /// Where several views of a stream measure the aspect, the one with the most detail is shown.
    pub detail: usize,
    /// A label may have several, which are added.
    pub sums: Vec<Reading>,
}

/// A part of one label's value, which is the sum over the weight.
pub struct Reading {
    /// The phone or word.
    pub label: String,
    /// The weighted sum of what was measured.
    pub sum: f64,
    /// The number of tokens or frames.
    pub weight: f64,
}

impl Aspect {
    /// How often a token is used.
    pub const RATE: Self = Self {
        name: "rate",
        heading: "Use of",
        class: None,
        unit: "per 1,000",
        least_weight: None,
        more_and_less: ["frequent", "rare"],
    };

    /// How long a token lasts.
    pub const DURATION: Self = Self {
        name: "duration",
        heading: "Durations of",
        class: None,
        unit: "estimated mean, ms",
        least_weight: Some(1.0),
        more_and_less: ["long", "short"],
    };
}

impl Item {
    /// The item of one aspect of one label.
    pub(crate) fn single(
        aspect: &'static Aspect,
        label: &str,
        contribution: f64,
        rates: Rates,
    ) -> Self {
        let text = Some(label.to_owned());
        Self {
            name: label.into(),
            tokens: vec![label.into()],
            aspect,
            labels: vec![Label { aspect, text }],
            contribution,
            rates,
        }
    }

    /// How the speaker differs from the background in it, as in `frequent “AH”`.
    pub fn in_words(&self) -> String {
        let [more, less] = self.aspect.more_and_less;
        let quality = if self.rates.speaker > self.rates.background {
            more
        } else {
            less
        };
        format!("{quality} “{}”", self.name)
    }
}
