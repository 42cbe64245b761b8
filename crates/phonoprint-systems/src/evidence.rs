//! A score as a sum over n-grams.

use std::collections::HashMap;

use phonoprint_extract::View;
use score_fusion::Line;

/// The parts of one score: the terms' contributions and the offset add up to it.
#[derive(Debug, Clone, Default)]
pub struct Evidence {
    /// One term for each n-gram that counts.
    pub terms: Vec<Term>,
    /// What belongs to no n-gram.
    pub offset: f64,
}

/// One n-gram's part in a score. Rates are relative frequencies, or in a view of tokens a phone's
/// mean duration in seconds.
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

impl Term {
    /// The n-gram with its duration tags spelled out, `AH:1` as `AH:55-115ms`.
    pub fn readable(&self) -> String {
        let edges = self.view.duration_edges();
        let spelled = |token: &String| {
            let (label, Some(class)) = self.view.untagged(token) else {
                return token.clone();
            };
            let from = class
                .checked_sub(1)
                .map_or(0.0, |edge| edges[edge] * 1000.0);
            match edges.get(class) {
                Some(to) => format!("{label}:{from:.0}-{:.0}ms", to * 1000.0),
                None => format!("{label}:{from:.0}+ms"),
            }
        };
        Vec::from_iter(self.ngram.iter().map(spelled)).join(" ")
    }
}

impl Evidence {
    /// The score.
    pub fn total(&self) -> f64 {
        self.terms.iter().map(|term| term.contribution).sum::<f64>() + self.offset
    }

    /// The evidence for a score that belongs to no n-gram.
    pub(crate) fn of_offset(offset: f64) -> Self {
        let terms = Vec::new();
        Self { terms, offset }
    }

    /// The evidence for the score that `line` maps this one's to.
    pub(crate) fn mapped(mut self, line: Line) -> Self {
        for term in &mut self.terms {
            term.contribution *= line.slope;
        }
        self.offset = line.apply(self.offset);
        self
    }

    /// The evidence for a multiple of the score.
    pub(crate) fn scaled(self, slope: f64) -> Self {
        self.mapped(Line { slope, shift: 0.0 })
    }

    /// The evidence for the sum of scores. Terms for one n-gram become one, with the first's rates.
    pub(crate) fn sum(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut sum = Self::default();
        let mut positions: HashMap<Vec<String>, Vec<usize>> = HashMap::new();
        for part in parts {
            sum.offset += part.offset;
            for term in part.terms {
                let alike = positions.entry(term.ngram.clone()).or_default();
                if let Some(&known) = alike.iter().find(|&&at| sum.terms[at].view == term.view) {
                    sum.terms[known].contribution += term.contribution;
                } else {
                    alike.push(sum.terms.len());
                    sum.terms.push(term);
                }
            }
        }
        sum
    }
}
