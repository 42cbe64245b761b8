//! Node and link lines, in every form.

use rustc_hash::FxHashMap;

use super::fields::Fields;
use super::header::Header;
use super::sublattices::{Reference, Sublattices};
use crate::Link;
use crate::error::{Error, Result};
use crate::number::{finite, float, whole};
use crate::words::Interner;

/// The nodes and links of one lattice as the file gives them. A score that is absent is NaN.
pub(super) struct Body {
    pub header: Header,
    pub words: Interner,
    /// Indexed by node id; NaN where there is no `t=`.
    pub times: Vec<f64>,
    /// Indexed by node id; [`UNSEEN`] until the node's line is read.
    pub node_words: Vec<u32>,
    pub node_lines: usize,
    /// Scores on nodes, which the links that take the node's word inherit.
    pub node_scores: FxHashMap<u32, Link>,
    /// Pairs of node and the sub-lattice that it stands for.
    pub references: Vec<Reference>,
    pub links: Vec<Link>,
    pub lines: Vec<u32>,
    /// Indexed by link id.
    pub link_seen: Vec<bool>,
}

pub(super) const UNSEEN: u32 = u32::MAX;

pub(super) const UNSCORED: Link = Link {
    source: 0,
    target: 0,
    word: 0,
    acoustic: f64::NAN,
    language: f64::NAN,
    pronunciation: f64::NAN,
};

impl Body {
    pub fn new(header: Header) -> Result<Self> {
        let (Some(nodes), Some(links)) = (header.nodes, header.links) else {
            return Err(Error::malformed(
                "the header has no N= and L=; the file is truncated, or needs the numbers of nodes and links before them",
            ));
        };
        Ok(Self {
            header,
            words: Interner::default(),
            times: vec![f64::NAN; nodes],
            node_words: vec![UNSEEN; nodes],
            node_lines: 0,
            node_scores: FxHashMap::default(),
            references: Vec::new(),
            links: Vec::with_capacity(links + 2),
            lines: Vec::with_capacity(links),
            link_seen: vec![false; links],
        })
    }

    pub fn read_node(&mut self, fields: Fields, sublattices: &Sublattices) -> Result<()> {
        let (mut id, mut time, mut node, mut reference) = (0, f64::NAN, UNSCORED, None);
        for field in fields {
            let (name, value) = field?;
            match name {
                b"I" => id = self.node_id(&value)?,
                b"L" => reference = Some(sublattices.find(&value)?),
                _ if is(name, b"t", "time") => time = finite(&value)?,
                _ => self.read_word_or_score(name, &value, &mut node)?,
            }
        }
        if std::mem::replace(&mut self.node_words[id as usize], node.word) != UNSEEN {
            return Err(repeated("node I", id as usize));
        }
        self.times[id as usize] = time;
        self.node_lines += 1;
        if let Some(index) = reference {
            self.references.push(Reference { node: id, index });
        }
        if [node.acoustic, node.language, node.pronunciation]
            .iter()
            .any(|score| !score.is_nan())
        {
            self.node_scores.insert(id, node);
        }
        Ok(())
    }

    pub fn read_link(&mut self, fields: Fields, line: usize) -> Result<()> {
        let (mut id, mut source, mut target, mut link) = (0, None, None, UNSCORED);
        for field in fields {
            let (name, value) = field?;
            match name {
                b"J" => id = below(whole(&value)?, self.link_seen.len(), "link", 'L')?,
                _ if is(name, b"S", "START") => source = Some(self.node_id(&value)?),
                _ if is(name, b"E", "END") => target = Some(self.node_id(&value)?),
                _ => self.read_word_or_score(name, &value, &mut link)?,
            }
        }
        let (Some(source), Some(target)) = (source, target) else {
            return Err(Error::malformed(
                "the link lacks S= or E=; the file may be truncated, so write it again",
            ));
        };
        if std::mem::replace(&mut self.link_seen[id], true) {
            return Err(repeated("link J", id));
        }
        self.links.push(Link {
            source,
            target,
            ..link
        });
        self.lines.push(line as u32);
        Ok(())
    }

    /// Other fields (`v=`, `d=`, `p=` and so on) have no part in a link's weight.
    fn read_word_or_score(&mut self, name: &[u8], value: &[u8], link: &mut Link) -> Result<()> {
        let score = || self.header.natural_log(float(value)?);
        if is(name, b"a", "acoustic") {
            link.acoustic = score()?;
        } else if is(name, b"l", "language") || is(name, b"n", "ngram") && link.language.is_nan() {
            link.language = score()?;
        } else if name == b"r" {
            link.pronunciation = score()?;
        } else if is(name, b"W", "WORD") || name == b"w" {
            if value.is_empty() {
                return Err(Error::malformed("W= has no word; write W=!NULL for none"));
            }
            link.word = self.words.intern(value)?;
        }
        Ok(())
    }

    fn node_id(&self, value: &[u8]) -> Result<u32> {
        Ok(below(whole(value)?, self.times.len(), "node", 'N')? as u32)
    }
}

fn is(name: &[u8], short: &[u8], long: &str) -> bool {
    name == short || name.eq_ignore_ascii_case(long.as_bytes())
}

pub(super) fn below(id: usize, count: usize, what: &str, field: char) -> Result<usize> {
    if id < count {
        return Ok(id);
    }
    Err(Error::malformed(format!(
        "{what} {id} is out of range: the header says {field}={count} and ids start at 0; correct {field}= or the id"
    )))
}

fn repeated(what: &str, id: usize) -> Error {
    Error::malformed(format!(
        "{what}={id} is defined twice; remove or renumber one of the lines"
    ))
}
