//! Where paths start and end when the header does not say.

use super::body::{Body, below};
use crate::draft::Draft;
use crate::error::{Error, Result};
use crate::words::{is_sentence_end, is_sentence_marker};

/// Neither list is empty. Several nodes are listed only when they share a time or a marker.
pub(super) struct Terminals {
    pub starts: Vec<u32>,
    pub ends: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Start,
    End,
}

impl Terminals {
    pub fn find(body: &Body) -> Result<Self> {
        let find = |given: Option<usize>, side| match given {
            Some(node) => Ok(vec![below(node, body.times.len(), "node", 'N')? as u32]),
            None => infer(body, side),
        };
        Ok(Self {
            starts: find(body.header.start, Side::Start)?,
            ends: find(body.header.end, Side::End)?,
        })
    }
}

/// Of the nodes with links on one side only, prefers those at a sentence marker, then the
/// earliest or latest. The others are dead ends, whose short paths would take all the probability.
fn infer(body: &Body, side: Side) -> Result<Vec<u32>> {
    let nodes = body.times.len();
    let (mut is_source, mut is_target) = (vec![false; nodes], vec![false; nodes]);
    for link in &body.links {
        is_source[link.source as usize] = true;
        is_target[link.target as usize] = true;
    }
    let (wanted, unwanted) = match side {
        Side::Start => (is_source, is_target),
        Side::End => (is_target, is_source),
    };
    let mut found = Vec::new();
    for node in 0..nodes {
        if !unwanted[node] && (wanted[node] || body.links.is_empty()) {
            found.push(node);
        }
    }

    let mut settled = found.len() == 1;
    if !settled {
        let is_marker = |word: u32| {
            let word = body.words.words.get(word);
            is_sentence_marker(word) && is_sentence_end(word) == (side == Side::End)
        };
        let mut marked: Vec<bool> = body
            .node_words
            .iter()
            .map(|&word| is_marker(word))
            .collect();
        for link in &body.links {
            let node = match side {
                Side::Start => link.source,
                Side::End => link.target,
            };
            marked[node as usize] |= is_marker(link.word);
        }
        if found.iter().any(|&node| marked[node]) {
            found.retain(|&node| marked[node]);
            settled = true;
        }
        if body.times.iter().any(|&time| time > 0.0)
            && found.iter().all(|&node| !body.times[node].is_nan())
        {
            let outermost = if side == Side::Start {
                f64::min
            } else {
                f64::max
            };
            let time = found.iter().map(|&node| body.times[node]).reduce(outermost);
            found.retain(|&node| Some(body.times[node]) == time);
            settled = time.is_some();
        }
    }
    if settled {
        Ok(found.into_iter().map(|node| node as u32).collect())
    } else {
        Err(ambiguous(body, side, found.len()))
    }
}

/// A loop is the likelier fault and the more useful one to report.
fn ambiguous(body: &Body, side: Side, candidates: usize) -> Error {
    let draft = Draft {
        nodes: body.times.len(),
        links: body.links.clone(),
        lines: body.lines.clone(),
        ..Draft::default()
    };
    let field = if side == Side::Start { "start" } else { "end" };
    draft.sort().err().unwrap_or_else(|| {
        Error::malformed(format!(
            "{candidates} nodes could be the {field}, and no time or sentence marker tells which; add {field}= to the header"
        ))
    })
}
