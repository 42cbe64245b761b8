//! Building a lattice in memory.

use crate::draft::Draft;
use crate::error::{Error, ErrorKind, check_limit};
use crate::lattice::{Lattice, Link, Scales};
use crate::limits::{MAX_LINKS, MAX_NODES};
use crate::words::Interner;

/// Collects nodes and links in any order, and checks that they make a [`Lattice`].
#[derive(Default)]
pub struct LatticeBuilder {
    /// All but the words and nodes, which [`build`](Self::build) fills in.
    draft: Draft,
    words: Interner,
    times: Vec<Option<f64>>,
}

/// The scores of one link, as unscaled natural logs; higher is better. The default is all zeros.
///
/// Minus infinity marks a link that cannot be taken, which is left out of the lattice.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct LinkScores {
    /// The acoustic log-likelihood.
    pub acoustic: f64,
    /// The language model's log probability.
    pub language: f64,
    /// The pronunciation's log probability.
    pub pronunciation: f64,
}

impl LinkScores {
    /// An acoustic score alone.
    pub fn acoustic(acoustic: f64) -> Self {
        Self {
            acoustic,
            ..Self::default()
        }
    }
}

impl LatticeBuilder {
    /// A builder with no nodes, no name and the default [`Scales`].
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets [`Lattice::name`].
    pub fn set_name(&mut self, name: impl Into<String>) {
        self.draft.name = Some(name.into());
    }

    /// Sets [`Lattice::acoustic_models`].
    pub fn set_acoustic_models(&mut self, name: impl Into<String>) {
        self.draft.models = Some(name.into());
    }

    /// Sets [`Lattice::scales`], the factors that a file would give in its header.
    pub fn set_scales(&mut self, scales: Scales) {
        self.draft.scales = scales;
    }

    /// Adds a node without a time, and returns its number. Nodes are numbered from 0.
    pub fn add_node(&mut self) -> usize {
        self.times.push(None);
        self.times.len() - 1
    }

    /// Adds a node at a time in seconds, and returns its number. If one node has a time, all must.
    pub fn add_node_at(&mut self, seconds: f64) -> usize {
        self.times.push(Some(seconds));
        self.times.len() - 1
    }

    /// Adds a link between two nodes. One that carries no word takes [`NULL_WORD`](crate::NULL_WORD).
    ///
    /// # Errors
    /// A node that has not been added, an empty word, a score that is NaN or plus infinity, or
    /// a size past the [`limits`](crate::limits). The link is then not added.
    pub fn add_link(
        &mut self,
        source: usize,
        target: usize,
        word: &str,
        scores: LinkScores,
    ) -> Result<(), Error> {
        let (source, target) = (self.node(source)?, self.node(target)?);
        check_limit(self.draft.links.len() + 1, MAX_LINKS, "links")?;
        if word.is_empty() {
            return Err(Error::malformed(
                "a link's word is empty; write !NULL for no word",
            ));
        }
        for score in [scores.acoustic, scores.language, scores.pronunciation] {
            if score.is_nan() || score == f64::INFINITY {
                return Err(Error::malformed(format!(
                    "the link {word:?} has the score {score}; give a natural log"
                )));
            }
        }
        self.draft.links.push(Link {
            source,
            target,
            word: self.words.intern(word.as_bytes())?,
            acoustic: scores.acoustic,
            language: scores.language,
            pronunciation: scores.pronunciation,
        });
        Ok(())
    }

    /// The lattice of the paths from node `start` to node `end`. Whatever lies on no such path is
    /// dropped, and the nodes are numbered again in topological order.
    ///
    /// # Errors
    /// A loop, no path, a node that has not been added, times on only some nodes, or a time or
    /// scale that is not finite.
    pub fn build(self, start: usize, end: usize) -> Result<Lattice, Error> {
        let own = self.draft.scales;
        let factors = [own.acscale, own.lmscale, own.prscale, own.wdpenalty];
        if !factors.into_iter().all(f64::is_finite) {
            return Err(ErrorKind::NotFinite.into());
        }
        let draft = Draft {
            start: self.node(start)?,
            end: self.node(end)?,
            times: self.checked_times()?,
            nodes: self.times.len(),
            words: self.words.words,
            ..self.draft
        };
        draft.build()
    }

    fn node(&self, node: usize) -> Result<u32, Error> {
        let nodes = self.times.len();
        check_limit(nodes, MAX_NODES, "nodes")?;
        if node >= nodes {
            return Err(ErrorKind::NoSuchNode { node, nodes }.into());
        }
        Ok(node as u32)
    }

    fn checked_times(&self) -> Result<Option<Vec<f64>>, Error> {
        if self.times.iter().all(Option::is_none) {
            return Ok(None);
        }
        let mut times = Vec::with_capacity(self.times.len());
        for (node, time) in self.times.iter().enumerate() {
            match *time {
                Some(time) if time.is_finite() => times.push(time),
                _ => {
                    return Err(Error::malformed(format!(
                        "node {node} has no finite time; give one to every node or to none"
                    )));
                }
            }
        }
        Ok(Some(times))
    }
}
