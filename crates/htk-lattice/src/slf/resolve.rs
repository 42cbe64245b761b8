//! Moving words from nodes onto links, under either time convention.

use super::body::{Body, UNSCORED};
use super::sublattices::Sublattices;
use super::terminals::Terminals;
use crate::draft::{Draft, check_ids_are_dense};
use crate::error::{Error, ErrorKind, Result};
use crate::{Link, NodeTime};

impl Body {
    /// The graph with every word on a link, and the depth of the sub-lattices expanded in it.
    pub fn resolve(
        mut self,
        node_time: Option<NodeTime>,
        sublattices: &Sublattices,
    ) -> Result<(Draft, usize)> {
        self.check_counts()?;
        let node_time = node_time.unwrap_or_else(|| self.convention());
        self.move_words(node_time)?;
        let terminals = Terminals::find(&self)?;
        let times = self.seconds(&terminals.starts);
        // The first or last word is on a node that no link has taken it from.
        let outer_link = |node: u32, carries_word: bool| {
            if carries_word {
                self.inherit(UNSCORED, node)
            } else {
                Link::default()
            }
        };
        let entries: Vec<Link> = (terminals.starts.iter())
            .map(|&target| Link {
                target,
                ..outer_link(target, node_time == NodeTime::WordEnd)
            })
            .collect();
        let mut exits: Vec<Link> = (terminals.ends.iter())
            .map(|&source| Link {
                source,
                ..outer_link(source, node_time == NodeTime::WordStart)
            })
            .collect();

        let (mut nodes, mut links) = (self.times.len(), self.links);
        let depth = sublattices.expand(
            &self.references,
            &mut nodes,
            &mut links,
            &mut exits,
            &mut self.words,
        )?;
        let mut draft = Draft {
            scales: self.header.scales(),
            name: self.header.name,
            models: self.header.models,
            words: self.words.words,
            nodes,
            links,
            lines: self.lines,
            times,
            start: entries[0].target,
            end: exits[0].source,
        };
        let needed = |links: &[Link]| links.len() > 1 || links[0].word != 0;
        if needed(&entries) {
            let (first, spoken) = (
                draft.start as usize,
                entries.iter().any(|link| link.word != 0),
            );
            let source = draft.add_node(|times| {
                if spoken {
                    times[first].min(0.0)
                } else {
                    times[first]
                }
            });
            draft
                .links
                .extend(entries.iter().map(|&link| Link { source, ..link }));
            draft.start = source;
        }
        if needed(&exits) {
            let last = draft.end as usize;
            let target = draft.add_node(|times| times[last]);
            draft
                .links
                .extend(exits.iter().map(|&link| Link { target, ..link }));
            draft.end = target;
        }
        Ok((draft, depth))
    }

    fn check_counts(&mut self) -> Result<()> {
        let mut nodes = self.node_lines;
        if nodes == 0 {
            // Node lines may be left out; the links then show how many nodes there are.
            self.node_words.fill(0);
            nodes = self
                .links
                .iter()
                .map(|link| link.source.max(link.target) as usize + 1)
                .max()
                .unwrap_or(0);
            check_ids_are_dense(nodes, self.links.len())?;
        }
        for (field, declared, found) in [
            ('N', self.times.len(), nodes),
            ('L', self.link_seen.len(), self.links.len()),
        ] {
            if declared != found {
                return Err(ErrorKind::WrongCount {
                    field,
                    declared,
                    found,
                }
                .into());
            }
        }
        if nodes == 0 {
            Err(ErrorKind::NoPath.into())
        } else {
            Ok(())
        }
    }

    /// PocketSphinx signs its files, and numbers the nodes backwards from the end even when the
    /// comment is lost. Sphinx4 is known by its logarithm base.
    fn convention(&self) -> NodeTime {
        let header = &self.header;
        let start_word = header.start.and_then(|start| self.node_words.get(start));
        let unsigned_pocketsphinx = header.end == Some(0)
            && start_word.is_some_and(|&word| self.words.words.get(word) == "!SENT_START")
            && self.links.iter().all(|link| link.language.is_nan());
        let sphinx4 = header.base == Some(1.0001) && header.start.is_some();
        if header.backward || header.pocketsphinx || unsigned_pocketsphinx || sphinx4 {
            NodeTime::WordStart
        } else {
            NodeTime::WordEnd
        }
    }

    fn move_words(&mut self, node_time: NodeTime) -> Result<()> {
        for index in 0..self.links.len() {
            let link = self.links[index];
            let node = if node_time == NodeTime::WordStart {
                link.source
            } else {
                link.target
            };
            let word = self.node_words[node as usize];
            if link.word != 0 && word != 0 && link.word != word {
                let (own, other) = (self.words.words.get(link.word), self.words.words.get(word));
                let message = format!(
                    "the link says {own:?} but its node {node} says {other:?}; put words on links or on nodes"
                );
                return Err(Error::malformed(message).at_line(self.lines[index] as usize));
            }
            self.links[index] = self.inherit(link, node);
        }
        Ok(())
    }

    /// `link` with what it lacks taken from `node`; a score that neither has is 0.
    #[inline(always)]
    fn inherit(&self, link: Link, node: u32) -> Link {
        let scores = if self.node_scores.is_empty() {
            None
        } else {
            self.node_scores.get(&node)
        };
        let or = |own: f64, other: f64| if own.is_nan() { other } else { own };
        let score =
            |of: fn(&Link) -> f64| or(of(&link), scores.map_or(0.0, |scores| or(of(scores), 0.0)));
        Link {
            word: link.word.max(self.node_words[node as usize]),
            acoustic: score(|link| link.acoustic),
            language: score(|link| link.language),
            pronunciation: score(|link| link.pronunciation),
            ..link
        }
    }

    /// Node times, if all but the start have one. Copies of a sub-lattice have none of their own.
    fn seconds(&self, starts: &[u32]) -> Option<Vec<f64>> {
        let scale = self.header.tscale.unwrap_or(1.0);
        let mut times: Vec<f64> = self.times.iter().map(|time| time * scale).collect();
        for &start in starts
            .iter()
            .filter(|&&start| self.times[start as usize].is_nan())
        {
            times[start as usize] = 0.0;
        }
        (self.references.is_empty() && times.iter().all(|time| time.is_finite())).then_some(times)
    }
}
