//! A score as a sum over n-grams.

use phonoprint_extract::View;

/// The parts of one score: the terms' contributions and the offset add up to it.
#[derive(Debug, Clone, Default)]
pub struct Evidence {
    /// One term for each n-gram that counts.
    pub terms: Vec<Term>,
    /// What belongs to no n-gram.
    pub offset: f64,
}

/// One n-gram's part in a score. Rates are relative frequencies.
#[derive(Debug, Clone)]
pub struct Term {
    /// The counts that it belongs to.
    pub view: View,
    /// Its tokens.
    pub ngram: Vec<String>,
    /// What it adds to the score.
    pub contribution: f64,
    /// Its rate in the test.
    pub test: f64,
    /// Its rate in the speaker's enrolment.
    pub speaker: f64,
    /// Its rate in the background.
    pub background: f64,
}

impl Evidence {
    /// The score.
    pub fn total(&self) -> f64 {
        self.terms.iter().map(|term| term.contribution).sum::<f64>() + self.offset
    }

    /// The evidence for slope · score + shift.
    pub(crate) fn mapped(mut self, slope: f64, shift: f64) -> Self {
        self.terms
            .iter_mut()
            .for_each(|term| term.contribution *= slope);
        Self {
            offset: slope * self.offset + shift,
            ..self
        }
    }

    /// The evidence for the sum of scores. Terms for one n-gram become one, with the first's rates.
    pub(crate) fn sum(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut sum = Self::default();
        let mut views: Vec<View> = Vec::new();
        let mut positions = std::collections::HashMap::new();
        for part in parts {
            sum.offset += part.offset;
            for term in part.terms {
                let view = views
                    .iter()
                    .position(|view| *view == term.view)
                    .unwrap_or_else(|| {
                        views.push(term.view.clone());
                        views.len() - 1
                    });
                match *positions
                    .entry((view, term.ngram.clone()))
                    .or_insert(sum.terms.len())
                {
                    new if new == sum.terms.len() => sum.terms.push(term),
                    known => sum.terms[known].contribution += term.contribution,
                }
            }
        }
        sum
    }
}
