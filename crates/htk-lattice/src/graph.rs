//! petgraph's traits, so that its algorithms run on a `&Lattice`.

use std::ops::Range;

use fixedbitset::FixedBitSet;
use petgraph::visit::{self, EdgeRef, IntoEdgesDirected};
use petgraph::{Directed, Direction};

use crate::{Lattice, Link};

/// A link as petgraph sees it: its id is its position in [`Lattice::links`].
#[derive(Debug, Clone, Copy)]
pub struct LinkRef<'a> {
    index: usize,
    link: &'a Link,
}

type Iter<'a, T> = Box<dyn Iterator<Item = T> + 'a>;

impl EdgeRef for LinkRef<'_> {
    type NodeId = usize;
    type EdgeId = usize;
    type Weight = Link;
    fn source(&self) -> usize {
        self.link.source as usize
    }
    fn target(&self) -> usize {
        self.link.target as usize
    }
    fn weight(&self) -> &Link {
        self.link
    }
    fn id(&self) -> usize {
        self.index
    }
}

impl Lattice {
    fn link_ref(&self, index: usize) -> LinkRef<'_> {
        let link = &self.links[index];
        LinkRef { index, link }
    }
}

impl visit::GraphBase for Lattice {
    type NodeId = usize;
    type EdgeId = usize;
}

impl visit::GraphProp for Lattice {
    type EdgeType = Directed;
}

impl visit::Data for Lattice {
    type NodeWeight = ();
    type EdgeWeight = Link;
}

impl visit::NodeCount for Lattice {
    fn node_count(&self) -> usize {
        Lattice::node_count(self)
    }
}

impl visit::EdgeCount for Lattice {
    fn edge_count(&self) -> usize {
        self.links.len()
    }
}

impl visit::NodeIndexable for Lattice {
    fn node_bound(&self) -> usize {
        self.node_count()
    }
    fn to_index(&self, node: usize) -> usize {
        node
    }
    fn from_index(&self, index: usize) -> usize {
        index
    }
}

impl visit::NodeCompactIndexable for Lattice {}

impl visit::Visitable for Lattice {
    type Map = FixedBitSet;
    fn visit_map(&self) -> FixedBitSet {
        FixedBitSet::with_capacity(self.node_count())
    }
    fn reset_map(&self, map: &mut FixedBitSet) {
        *map = self.visit_map();
    }
}

impl visit::IntoNodeIdentifiers for &Lattice {
    type NodeIdentifiers = Range<usize>;
    fn node_identifiers(self) -> Range<usize> {
        0..self.node_count()
    }
}

impl<'a> visit::IntoEdgeReferences for &'a Lattice {
    type EdgeRef = LinkRef<'a>;
    type EdgeReferences = Iter<'a, LinkRef<'a>>;
    fn edge_references(self) -> Self::EdgeReferences {
        Box::new((0..self.links.len()).map(|index| self.link_ref(index)))
    }
}

impl<'a> visit::IntoEdges for &'a Lattice {
    type Edges = Iter<'a, LinkRef<'a>>;
    fn edges(self, node: usize) -> Self::Edges {
        Box::new(self.outgoing(node).map(|index| self.link_ref(index)))
    }
}

impl<'a> IntoEdgesDirected for &'a Lattice {
    type EdgesDirected = Iter<'a, LinkRef<'a>>;
    fn edges_directed(self, node: usize, direction: Direction) -> Self::EdgesDirected {
        if direction == Direction::Outgoing {
            return visit::IntoEdges::edges(self, node);
        }
        let link = |&index: &u32| self.link_ref(index as usize);
        let by_target = self.by_target.get_or_init(|| {
            let mut indices: Vec<u32> = (0..self.links.len() as u32).collect();
            indices.sort_by_key(|index| link(index).target());
            indices
        });
        let first = by_target.partition_point(|index| link(index).target() < node);
        Box::new(
            by_target[first..]
                .iter()
                .map(link)
                .take_while(move |link| link.target() == node),
        )
    }
}

impl<'a> visit::IntoNeighbors for &'a Lattice {
    type Neighbors = Iter<'a, usize>;
    fn neighbors(self, node: usize) -> Self::Neighbors {
        visit::IntoNeighborsDirected::neighbors_directed(self, node, Direction::Outgoing)
    }
}

impl<'a> visit::IntoNeighborsDirected for &'a Lattice {
    type NeighborsDirected = Iter<'a, usize>;
    fn neighbors_directed(self, node: usize, direction: Direction) -> Self::NeighborsDirected {
        Box::new(
            self.edges_directed(node, direction)
                .map(move |link| match direction {
                    Direction::Outgoing => link.target(),
                    Direction::Incoming => link.source(),
                }),
        )
    }
}
