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

/// The best way from a node to the end.
#[derive(Clone, Copy)]
struct Route {
    weight: f64,
    first_link: usize,
}

impl Lattice {
    /// The path of greatest weight. Where paths tie, the link that comes first in the file wins.
    pub fn best_path(&self, weights: &Weights) -> Result<BestPath<'_>, Error> {
        let link_weights = self.link_weights(weights);
        let end = self.node_count() - 1;
        let no_route = Route {
            weight: f64::NEG_INFINITY,
            first_link: 0,
        };
        let mut to_end = vec![no_route; end + 1];
        to_end[end].weight = 0.0;
        for (index, link) in self.links.iter().enumerate().rev() {
            let weight = link_weights[index] + to_end[link.target as usize].weight;
            if weight >= to_end[link.source as usize].weight {
                to_end[link.source as usize] = Route {
                    weight,
                    first_link: index,
                };
            }
        }
        let weight = to_end[0].weight;
        if !weight.is_finite() {
            return Err(Error::from(ErrorKind::NotFinite).in_lattice(self.name()));
        }
        let (mut node, mut links) = (0, Vec::new());
        while node != end {
            links.push(to_end[node].first_link);
            node = self.links[to_end[node].first_link].target as usize;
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
