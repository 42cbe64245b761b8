//! The validated lattice.

use std::ops::Range;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use crate::Weights;
use crate::words::Words;

/// An acyclic graph of word hypotheses.
///
/// Whatever the file looked like:
///
/// - nodes are numbered in topological order, from the start, 0, to the one end, the last;
/// - every node and link lies on a path from the start to the end;
/// - words are on links, and a link spans the time between its two nodes;
/// - links are sorted by source node, and their scores are finite natural logs.
///
/// `&Lattice` implements the traits of [`petgraph::visit`].
#[derive(Debug, Clone)]
pub struct Lattice {
    pub(crate) name: Option<String>,
    pub(crate) models: Option<String>,
    pub(crate) scales: Scales,
    pub(crate) words: Words,
    pub(crate) links: Vec<Link>,
    /// The links that leave node `n` are `first_link[n]..first_link[n + 1]`.
    pub(crate) first_link: Vec<u32>,
    pub(crate) times: Option<Vec<f64>>,
    /// Link indices sorted by target, made when an algorithm first walks backwards.
    pub(crate) by_target: OnceLock<Vec<u32>>,
    /// The first weights that [`Lattice::transitions`] was asked for, and its answer.
    pub(crate) transitions: OnceLock<(Weights, Vec<f64>)>,
}

/// One word hypothesis. Scores are unscaled natural logs; higher is better.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub struct Link {
    /// The node that the link leaves.
    pub source: u32,
    /// The node that it enters, always above `source`.
    pub target: u32,
    /// An index into [`Lattice::words`]; 0 is `!NULL`.
    pub word: u32,
    /// SLF's `a=`, or minus Kaldi's acoustic cost.
    pub acoustic: f64,
    /// SLF's `l=` (failing that `n=`), or minus Kaldi's graph cost.
    pub language: f64,
    /// SLF's `r=`.
    pub pronunciation: f64,
}

/// A stretch of time.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Span {
    /// Seconds from the beginning of the recording or utterance.
    pub start: f64,
    /// Seconds, likewise. Merged lattices hold links that end before they start.
    pub end: f64,
}

/// The factors that a lattice's header gives its scores.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Scales {
    /// The weight of the acoustic score.
    pub acscale: f64,
    /// The weight of the language-model score.
    pub lmscale: f64,
    /// The weight of the pronunciation score.
    pub prscale: f64,
    /// Added for each word but `!NULL`, as a natural log.
    pub wdpenalty: f64,
}

impl Default for Scales {
    fn default() -> Self {
        Self {
            acscale: 1.0,
            lmscale: 1.0,
            prscale: 1.0,
            wdpenalty: 0.0,
        }
    }
}

impl Lattice {
    /// SLF's `UTTERANCE=`, or the key in a Kaldi archive.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// What its header's `hmms` field calls the acoustic models that made it.
    pub fn acoustic_models(&self) -> Option<&str> {
        self.models.as_deref()
    }

    /// The factors in the file's header.
    pub fn scales(&self) -> Scales {
        self.scales
    }

    /// The number of nodes, at least 1.
    pub fn node_count(&self) -> usize {
        self.first_link.len() - 1
    }

    /// All links, sorted by source node.
    pub fn links(&self) -> &[Link] {
        &self.links
    }

    /// The positions in [`links`](Self::links) of those that leave `node`.
    #[inline]
    pub fn outgoing(&self, node: usize) -> Range<usize> {
        self.first_link[node] as usize..self.first_link[node + 1] as usize
    }

    /// The words that [`Link::word`] indexes. Some may be on no link.
    pub fn words(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.words.len() as u32).map(|id| self.words.get(id))
    }

    /// The word on one of this lattice's links.
    pub fn word(&self, link: &Link) -> &str {
        self.words.get(link.word)
    }

    /// Each node's time in seconds, if the file has times.
    pub fn times(&self) -> Option<&[f64]> {
        self.times.as_deref()
    }

    /// When the word on one of this lattice's links was spoken, if the file has times.
    #[inline]
    pub fn span(&self, link: &Link) -> Option<Span> {
        let times = self.times.as_ref()?;
        Some(Span {
            start: times[link.source as usize],
            end: times[link.target as usize],
        })
    }

    /// 1/lmscale where the header's lmscale exceeds 1, else 0.1.
    pub fn default_scale(&self) -> f64 {
        if self.scales.lmscale > 1.0 {
            1.0 / self.scales.lmscale
        } else {
            0.1
        }
    }

    /// The weight of each link, as [`Weights`] defines it.
    pub fn link_weights(&self, weights: &Weights) -> Vec<f64> {
        let scale = weights.scale_for(self);
        let acscale = weights.acscale.unwrap_or(self.scales.acscale);
        let lmscale = weights.lmscale.unwrap_or(self.scales.lmscale);
        let prscale = weights.prscale.unwrap_or(self.scales.prscale);
        let penalty = [0.0, weights.wdpenalty.unwrap_or(self.scales.wdpenalty)];
        let weight = |link: &Link| {
            let scores =
                acscale * link.acoustic + lmscale * link.language + prscale * link.pronunciation;
            scale * (scores + penalty[usize::from(link.word != 0)])
        };
        self.links.iter().map(weight).collect()
    }

    /// Roughly the memory that the lattice takes, in bytes.
    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + self.name.as_ref().map_or(0, String::len)
            + self.words.heap_bytes()
            + size_of::<Link>() * self.links.capacity()
            + 12 * self.first_link.capacity()
    }
}

impl Weights {
    /// The acoustic scale that applies to `lattice`.
    pub fn scale_for(&self, lattice: &Lattice) -> f64 {
        self.acoustic_scale
            .unwrap_or_else(|| lattice.default_scale())
    }
}
