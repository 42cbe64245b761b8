//! A score as a sum of its parts.

use std::collections::HashMap;

use phonoprint_extract::Term;
use score_fusion::Line;

/// The parts of one score: the terms' contributions and the offset add up to it.
#[derive(Debug, Clone, Default)]
pub struct Evidence {
    /// One term for each item that counts, and for each kind of evidence that has no items.
    pub terms: Vec<Term>,
    /// What belongs to no kind of evidence.
    pub offset: f64,
}

impl Evidence {
    /// The score.
    pub fn total(&self) -> f64 {
        self.terms
            .iter()
            .map(|term| term.item.contribution)
            .sum::<f64>()
            + self.offset
    }

    /// The evidence for the score that `line` maps this one's to.
    pub(crate) fn mapped(mut self, line: Line) -> Self {
        for term in &mut self.terms {
            term.item.contribution *= line.slope;
        }
        self.offset = line.apply(self.offset);
        self
    }

    /// The evidence for a multiple of the score.
    pub(crate) fn scaled(self, slope: f64) -> Self {
        self.mapped(Line { slope, shift: 0.0 })
    }

    /// The evidence for the sum of scores. Terms for one item become one, with the first's rates.
    pub(crate) fn sum(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut sum = Self::default();
        let mut positions: HashMap<String, Vec<usize>> = HashMap::new();
        for part in parts {
            sum.offset += part.offset;
            for term in part.terms {
                let alike = positions.entry(term.item.name.clone()).or_default();
                let is_same = |other: &Term| {
                    (other.kind, &other.stream, &other.view)
                        == (term.kind, &term.stream, &term.view)
                };
                if let Some(&known) = alike.iter().find(|&&at| is_same(&sum.terms[at])) {
                    sum.terms[known].item.contribution += term.item.contribution;
                } else {
                    alike.push(sum.terms.len());
                    sum.terms.push(term);
                }
            }
        }
        sum
    }
}
