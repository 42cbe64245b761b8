//! The Viterbi path.

use crate::error::{Error, ErrorKind};
use crate::{Lattice, Span, Weights};

/// The path of greatest weight through a lattice.
#[derive(Debug, Clone)]
pub struct BestPath<'a> {
    lattice: &'a Lattice,
    links: Vec<usize>,
    weight: f64,
}

impl Lattice {
    /// The path of greatest weight. Where paths tie, the link that comes first in the file wins.
    pub fn best_path(&self, weights: &Weights) -> Result<BestPath<'_>, Error> {
        let link_weights = self.link_weights(weights);
        let end = self.node_count() - 1;
        let mut to_end = vec![(f64::NEG_INFINITY, 0); end + 1];
        to_end[end].0 = 0.0;
        for (index, link) in self.links.iter().enumerate().rev() {
            let weight = link_weights[index] + to_end[link.target as usize].0;
            if weight >= to_end[link.source as usize].0 {
                to_end[link.source as usize] = (weight, index);
            }
        }
        let weight = to_end[0].0;
        if !weight.is_finite() {
            return Err(Error::from(ErrorKind::NotFinite).in_lattice(self.name()));
        }
        let (mut node, mut links) = (0, Vec::new());
        while node != end {
            links.push(to_end[node].1);
            node = self.links[to_end[node].1].target as usize;
        }
        Ok(BestPath {
            lattice: self,
            links,
            weight,
        })
    }
}

impl<'a> BestPath<'a> {
    /// The sum of the path's link weights, a scaled natural log.
    pub fn weight(&self) -> f64 {
        self.weight
    }

    /// The path's positions in [`Lattice::links`], from start to end.
    pub fn links(&self) -> &[usize] {
        &self.links
    }

    /// Each link's word and time, `!NULL` and sentence markers included.
    pub fn words(&self) -> impl Iterator<Item = (&'a str, Option<Span>)> {
        let lattice = self.lattice;
        let links = self.links.iter().map(move |&index| &lattice.links[index]);
        links.map(move |link| (lattice.word(link), lattice.span(link)))
    }
}
