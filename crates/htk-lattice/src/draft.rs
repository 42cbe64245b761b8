//! A graph as a file gives it, and the checks and sorting that make it a [`Lattice`].

use std::sync::OnceLock;

use crate::error::{Error, ErrorKind, Result};
use crate::words::Words;
use crate::{Lattice, Link, Scales};

/// The new id of a node that lies on no complete path.
const DEAD: u32 = u32::MAX;
/// Gaps in the numbering up to this size cost next to nothing, however few the links.
const SPARE_NODE_IDS: usize = 4096;
/// Beyond those, the ids allowed for each link: room for a pruned lattice that kept its numbers.
const NODE_IDS_PER_LINK: usize = 16;

/// Links between nodes `0..nodes` in any order, perhaps with loops and dead ends.
/// A score of minus infinity marks a link that cannot be taken.
#[derive(Default)]
pub(crate) struct Draft {
    pub name: Option<String>,
    pub models: Option<String>,
    pub scales: Scales,
    pub words: Words,
    pub nodes: usize,
    pub links: Vec<Link>,
    /// The line of the file that each of the first links came from.
    pub lines: Vec<u32>,
    pub times: Option<Vec<f64>>,
    pub start: u32,
    pub end: u32,
}

/// The graph in topological order.
pub(crate) struct Sorted {
    nodes: Vec<u32>,
    /// The links of each of those nodes in turn. A pass over one list has no branch at the end of each node's
    /// links, which would be unpredictable.
    pub exits: Vec<Exit>,
}

/// A link's place in the graph.
#[derive(Clone, Copy, Default)]
pub(crate) struct Exit {
    /// Its position in [`Draft::links`].
    pub index: u32,
    pub source: u32,
    pub target: u32,
}

impl Draft {
    /// Adds a node, at `time` if the graph has times.
    pub fn add_node(&mut self, time: impl FnOnce(&[f64]) -> f64) -> u32 {
        if let Some(times) = &mut self.times {
            times.push(time(times));
        }
        self.nodes += 1;
        self.nodes as u32 - 1
    }

    /// Sorts the nodes and drops whatever lies on no path from start to end.
    pub fn build(mut self) -> Result<Lattice> {
        self.drop_impossible_links();
        let sorted = self.sort()?;
        let (ids, count) = self.number_live_nodes(&sorted);
        if count == 0 {
            return Err(ErrorKind::NoPath.into());
        }
        let mut links = Vec::with_capacity(self.links.len());
        let mut first_link = vec![0; count + 1];
        for exit in &sorted.exits {
            let (source, target) = (ids[exit.source as usize], ids[exit.target as usize]);
            if source != DEAD && target != DEAD {
                links.push(Link {
                    source,
                    target,
                    ..self.links[exit.index as usize]
                });
                first_link[source as usize + 1] = links.len() as u32;
            }
        }
        // The end is the only live node that no live link leaves.
        first_link[count] = links.len() as u32;
        let live = (sorted.nodes.iter()).filter(|&&node| ids[node as usize] != DEAD);
        // Writers that have no times put 0 on every node.
        let times = (self.times)
            .map(|times| live.map(|&node| times[node as usize]).collect::<Vec<_>>())
            .filter(|times| times.iter().any(|&time| time != 0.0));
        Ok(Lattice {
            name: self.name,
            models: self.models,
            scales: self.scales,
            words: self.words,
            links,
            first_link,
            times,
            by_target: OnceLock::new(),
            transitions: OnceLock::new(),
        })
    }

    fn drop_impossible_links(&mut self) {
        let possible =
            |link: &Link| (link.acoustic + link.language + link.pronunciation).is_finite();
        if !self.links.iter().all(possible) {
            let mut keep = self.links.iter().map(possible);
            self.lines.retain(|_| keep.next() == Some(true));
            self.links.retain(possible);
        }
    }

    /// Kahn's algorithm, which also finds loops. petgraph would need a copy of the graph first,
    /// which makes sorting and trimming a usual lattice about 40% slower.
    pub fn sort(&self) -> Result<Sorted> {
        let mut first = vec![0u32; self.nodes + 1];
        let mut waiting = vec![0u32; self.nodes];
        for link in &self.links {
            first[link.source as usize] += 1;
            waiting[link.target as usize] += 1;
        }
        let mut total = 0;
        for slot in &mut first {
            total += *slot;
            *slot = total;
        }
        let mut by_source = vec![Exit::default(); self.links.len()];
        for (index, link) in self.links.iter().enumerate().rev() {
            let slot = &mut first[link.source as usize];
            *slot -= 1;
            by_source[*slot as usize] = Exit {
                index: index as u32,
                source: link.source,
                target: link.target,
            };
        }
        let mut exits = Vec::with_capacity(by_source.len());
        let mut order = vec![0; self.nodes + 1];
        let mut ready = 0;
        for node in (0..self.nodes).filter(|&node| waiting[node] == 0) {
            order[ready] = node as u32;
            ready += 1;
        }
        let mut done = 0;
        while done < ready {
            let node = order[done] as usize;
            for &exit @ Exit { target, .. } in
                &by_source[first[node] as usize..first[node + 1] as usize]
            {
                exits.push(exit);
                // Written always and kept sometimes: a branch here would be unpredictable.
                waiting[target as usize] -= 1;
                order[ready] = target;
                ready += usize::from(waiting[target as usize] == 0);
            }
            done += 1;
        }
        if ready < self.nodes {
            return Err(self.cycle(&waiting));
        }
        order.pop();
        Ok(Sorted {
            nodes: order,
            exits,
        })
    }

    /// Every node still waiting has a predecessor still waiting, so walking back ends in a loop.
    fn cycle(&self, waiting: &[u32]) -> Error {
        let mut entering = vec![0; self.nodes];
        let mut index = 0;
        for (i, link) in self.links.iter().enumerate() {
            if waiting[link.source as usize] > 0 {
                entering[link.target as usize] = i;
                index = i;
            }
        }
        for _ in 0..self.nodes {
            index = entering[self.links[index].source as usize];
        }
        let error = Error::from(ErrorKind::Cyclic(self.links[index].source));
        match self.lines.get(index) {
            Some(&line) => error.at_line(line as usize),
            None => error,
        }
    }

    /// New ids for the nodes on a complete path, [`DEAD`] for the rest, and how many live.
    fn number_live_nodes(&self, sorted: &Sorted) -> (Vec<u32>, usize) {
        let mut leads_to_end = vec![false; self.nodes];
        leads_to_end[self.end as usize] = true;
        for exit in sorted.exits.iter().rev() {
            leads_to_end[exit.source as usize] |= leads_to_end[exit.target as usize];
        }
        let mut reached = vec![false; self.nodes];
        reached[self.start as usize] = true;
        for exit in &sorted.exits {
            reached[exit.target as usize] |= reached[exit.source as usize];
        }
        let mut ids = vec![DEAD; self.nodes];
        let mut count = 0;
        for &node in &sorted.nodes {
            if reached[node as usize] && leads_to_end[node as usize] {
                ids[node as usize] = count as u32;
                count += 1;
            }
        }
        (ids, count)
    }
}

/// Where only links name the nodes, a stray id must not cost time and memory for millions of them.
pub(crate) fn check_ids_are_dense(nodes: usize, links: usize) -> Result<()> {
    if nodes <= SPARE_NODE_IDS + NODE_IDS_PER_LINK * links {
        return Ok(());
    }
    let highest = nodes - 1;
    Err(Error::malformed(format!(
        "node ids reach {highest} but there are only {links} links; number the nodes from 0 without gaps"
    )))
}
