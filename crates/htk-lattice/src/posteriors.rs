//! Forward-backward, and pruning by its result.

use std::borrow::Cow;

use crate::draft::Draft;
use crate::error::{Error, ErrorKind};
use crate::{Lattice, Weights};

/// The distribution over a lattice's paths, P(path) ∝ exp Σ link weights, as a Markov chain.
#[derive(Debug, Clone, PartialEq)]
pub struct Posteriors {
    /// ln Σ over paths of exp(path weight).
    pub log_total: f64,
    /// For each link, the probability that a path at its source takes it.
    pub transitions: Vec<f64>,
    /// For each node, the probability that the path passes through it.
    pub nodes: Vec<f64>,
    /// For each link, the probability that the path takes it.
    pub links: Vec<f64>,
}

/// The parts of [`Posteriors`] that the backward pass finds.
struct Backward {
    log_total: f64,
    transitions: Vec<f64>,
}

impl Lattice {
    /// The posterior probability of every node and link.
    ///
    /// The backward pass finds β(n) = ln Σ exp(w + β(target)) over the links that leave n, and
    /// with it the transition probabilities exp(w + β(target) − β(n)). The forward pass then
    /// multiplies probabilities alone, so no path score, however large, reaches `exp`.
    pub fn posteriors(&self, weights: &Weights) -> Result<Posteriors, Error> {
        let Backward {
            log_total,
            transitions,
        } = self.backward(weights)?;
        let mut nodes = vec![0.0; self.node_count()];
        nodes[0] = 1.0;
        let links = (self.links.iter().zip(&transitions))
            .map(|(link, transition)| {
                let posterior = nodes[link.source as usize] * transition;
                nodes[link.target as usize] += posterior;
                posterior
            })
            .collect();
        Ok(Posteriors {
            log_total,
            transitions,
            nodes,
            links,
        })
    }

    fn backward(&self, weights: &Weights) -> Result<Backward, Error> {
        let mut transitions = self.link_weights(weights);
        let mut beta = vec![0.0; self.node_count()];
        for node in (0..self.node_count() - 1).rev() {
            let range = self.outgoing(node);
            let leaving = &mut transitions[range.clone()];
            let mut best = f64::NEG_INFINITY;
            for (weight, link) in leaving.iter_mut().zip(&self.links[range]) {
                *weight += beta[link.target as usize];
                best = if *weight > best { *weight } else { best };
            }
            let mut sum = 0.0;
            for weight in leaving.iter_mut() {
                *weight = (*weight - best).exp();
                sum += *weight;
            }
            for share in leaving {
                *share /= sum;
            }
            beta[node] = best + sum.ln();
        }
        let log_total = beta[0];
        if !log_total.is_finite() {
            return Err(Error::from(ErrorKind::NotFinite).in_lattice(self.name()));
        }
        Ok(Backward {
            log_total,
            transitions,
        })
    }

    /// [`Posteriors::transitions`] alone. Those under the first weights asked for are kept, since one
    /// lattice is often counted in several ways.
    pub fn transitions(&self, weights: &Weights) -> Result<Cow<'_, [f64]>, Error> {
        let compute = || self.backward(weights).map(|found| found.transitions);
        if self.transitions.get().is_none() {
            // Another thread may have been quicker.
            let _ = self.transitions.set((*weights, compute()?));
        }
        match self.transitions.get() {
            Some((kept_for, kept)) if kept_for == weights => Ok(kept.into()),
            _ => compute().map(Cow::Owned),
        }
    }

    /// The lattice without the links whose posterior is below `threshold`, nor those that this
    /// leaves on no complete path. The best path always stays.
    pub fn prune(&self, weights: &Weights, threshold: f64) -> Result<Lattice, Error> {
        let mut keep: Vec<bool> = self
            .posteriors(weights)?
            .links
            .iter()
            .map(|&p| p >= threshold)
            .collect();
        for &index in self.best_path(weights)?.links() {
            keep[index] = true;
        }
        let kept = self.links.iter().zip(keep).filter(|(_, keep)| *keep);
        let draft = Draft {
            models: self.models.clone(),
            name: self.name.clone(),
            scales: self.scales,
            words: self.words.clone(),
            nodes: self.node_count(),
            links: kept.map(|(link, _)| *link).collect(),
            lines: Vec::new(),
            times: self.times.clone(),
            start: 0,
            end: self.node_count() as u32 - 1,
        };
        draft.build()
    }
}
