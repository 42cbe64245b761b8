//! Named lattices that a node of a later lattice can stand for.

use rustc_hash::FxHashMap;

use crate::draft::Draft;
use crate::error::{Error, Result, check_limit, excerpt};
use crate::limits::{MAX_LINKS, MAX_NODES, MAX_SUBLATTICE_DEPTH};
use crate::words::{Interner, to_text};
use crate::{Lattice, Link};

/// The memory that a file's definitions may take together.
const MAX_BYTES: usize = 1 << 28;

#[derive(Default)]
pub(super) struct Sublattices {
    names: FxHashMap<String, usize>,
    definitions: Vec<Definition>,
    bytes: usize,
}

struct Definition {
    lattice: Lattice,
    /// How many levels of sub-lattices were expanded in it.
    depth: usize,
}

/// A node that stands for a sub-lattice.
#[derive(Clone, Copy)]
pub(super) struct Reference {
    pub node: u32,
    /// What [`Sublattices::find`] gave for its name.
    pub index: usize,
}

impl Sublattices {
    pub fn define(&mut self, name: &str, draft: Draft, depth: usize) -> Result<()> {
        let lattice = draft.build()?;
        self.bytes += lattice.bytes() + name.len();
        check_limit(self.bytes, MAX_BYTES, "bytes of expanded sub-lattices")?;
        if self
            .names
            .insert(name.to_owned(), self.definitions.len())
            .is_some()
        {
            return Err(Error::malformed(
                "the sub-lattice is defined twice; rename one",
            ));
        }
        self.definitions.push(Definition { lattice, depth });
        Ok(())
    }

    pub fn find(&self, name: &[u8]) -> Result<usize> {
        self.names.get(&to_text(name)).copied().ok_or_else(|| {
            Error::malformed(format!(
                "the sub-lattice {:?} is unknown; define it with SUBLAT= before its use",
                excerpt(name)
            ))
        })
    }

    /// Puts a copy after each referring node: the node becomes the copy's start, and the `links`
    /// and `exits` that left it leave the copy's end. Returns the depth of nesting.
    pub fn expand(
        &self,
        references: &[Reference],
        nodes: &mut usize,
        links: &mut Vec<Link>,
        exits: &mut [Link],
        words: &mut Interner,
    ) -> Result<usize> {
        if references.is_empty() {
            return Ok(0);
        }
        let mut copy_end: Vec<u32> = (0..*nodes as u32).collect();
        let (mut link_count, mut depth) = (links.len(), 0);
        for &Reference { node, index } in references {
            let Definition {
                lattice,
                depth: inner_depth,
            } = &self.definitions[index];
            *nodes += lattice.node_count() - 1;
            link_count += lattice.links.len();
            depth = depth.max(inner_depth + 1);
            check_limit(*nodes, MAX_NODES, "nodes once sub-lattices are expanded")?;
            check_limit(
                link_count,
                MAX_LINKS,
                "links once sub-lattices are expanded",
            )?;
            check_limit(depth, MAX_SUBLATTICE_DEPTH, "levels of sub-lattices")?;
            if lattice.node_count() > 1 {
                copy_end[node as usize] = *nodes as u32 - 1;
            }
        }
        for link in links.iter_mut().chain(exits) {
            link.source = copy_end[link.source as usize];
        }
        links.reserve_exact(link_count - links.len() + 2);
        let mut word_ids = FxHashMap::default();
        for &Reference { node, index } in references {
            let lattice = &self.definitions[index].lattice;
            let offset = copy_end[node as usize] + 1 - lattice.node_count() as u32;
            let place = |inner: u32| if inner == 0 { node } else { offset + inner };
            for link in &lattice.links {
                let word = match word_ids.get(&(index, link.word)) {
                    Some(&word) => word,
                    None => *word_ids
                        .entry((index, link.word))
                        .or_insert(words.intern(lattice.word(link).as_bytes())?),
                };
                links.push(Link {
                    source: place(link.source),
                    target: place(link.target),
                    word,
                    ..*link
                });
            }
        }
        Ok(depth)
    }
}
