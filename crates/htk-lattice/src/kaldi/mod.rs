//! Kaldi lattice archives: what their text and binary forms share.

mod binary;
mod text;

pub(crate) use binary::{FST_MAGIC, is_binary_archive, read_binary};
pub(crate) use text::{is_text_archive, read_text};

use rustc_hash::FxHashMap;

use crate::draft::{Draft, Exit};
use crate::error::{Error, Result, check_limit};
use crate::limits::{MAX_LINKS, MAX_NODES};
use crate::number::log_score;
use crate::words::Interner;
use crate::{Link, ReadOptions, Scales};

/// The weight of an arc or final state. Costs are negated natural logs.
#[derive(Clone, Copy, Default)]
struct Weight {
    graph: f64,
    acoustic: f64,
    frames: usize,
}

/// Gathers the arcs of one lattice. Every final state gets a `!NULL` link to one new end node.
struct Arcs<'a> {
    options: &'a ReadOptions,
    words: Interner,
    word_ids: FxHashMap<usize, u32>,
    states: usize,
    links: Vec<Link>,
    frames: Vec<u32>,
    lines: Vec<u32>,
    /// Some arc of a plain lattice is a frame within a word, so arcs do not span their words.
    frame_level: bool,
    /// Some label of a text lattice is not an integer, so `0` is a word and `<eps>` is epsilon.
    spelled_out: bool,
    /// The compact text arcs labelled `0`.
    zeros: Vec<usize>,
}

/// Stands for the end node until the number of states is known.
const END: u32 = u32::MAX;

impl<'a> Arcs<'a> {
    fn new(options: &'a ReadOptions) -> Self {
        Self {
            options,
            words: Interner::default(),
            word_ids: FxHashMap::default(),
            states: 0,
            links: Vec::new(),
            frames: Vec::new(),
            lines: Vec::new(),
            frame_level: false,
            spelled_out: false,
            zeros: Vec::new(),
        }
    }

    /// The word behind an integer label; 0 is epsilon.
    fn word(&mut self, label: usize) -> Result<u32> {
        if label == 0 {
            return Ok(0);
        }
        if let Some(&word) = self.word_ids.get(&label) {
            return Ok(word);
        }
        let word = match &self.options.symbols {
            None => self.named_word(label.to_string().as_bytes())?,
            Some(symbols) => self.named_word(
                (symbols.get(label).map(str::as_bytes))
                    .ok_or_else(|| Error::malformed(format!("label {label} is not in the symbol table; give the table that the lattices were made with")))?,
            )?,
        };
        self.word_ids.insert(label, word);
        Ok(word)
    }

    fn named_word(&mut self, name: &[u8]) -> Result<u32> {
        if name == b"<eps>" {
            Ok(0)
        } else {
            self.words.intern(name)
        }
    }

    /// Adds an arc, or without a `target` makes `source` final.
    fn add(
        &mut self,
        source: usize,
        target: Option<usize>,
        word: u32,
        weight: Weight,
    ) -> Result<()> {
        self.states = self
            .states
            .max(source.max(target.unwrap_or(0)).saturating_add(1));
        check_limit(self.states, MAX_NODES, "nodes")?;
        check_limit(self.links.len() + 1, MAX_LINKS, "links")?;
        self.links.push(Link {
            source: source as u32,
            target: target.map_or(END, |target| target as u32),
            word,
            acoustic: log_score(-weight.acoustic)?,
            language: log_score(-weight.graph)?,
            pronunciation: 0.0,
        });
        self.frames.push(weight.frames as u32);
        Ok(())
    }

    /// Adds an arc of a plain lattice, where any input label but epsilon is one frame.
    fn add_plain(
        &mut self,
        source: usize,
        target: usize,
        frame: bool,
        word: u32,
        mut weight: Weight,
    ) -> Result<()> {
        self.frame_level |= frame && word == 0;
        weight.frames = usize::from(frame);
        self.add(source, Some(target), word, weight)
    }

    fn finish(mut self, name: String, start: Option<usize>) -> Draft {
        let end = self.states as u32;
        for link in self.links.iter_mut().filter(|link| link.target == END) {
            link.target = end;
        }
        let mut draft = Draft {
            models: None,
            name: Some(name),
            scales: Scales::default(),
            words: self.words.words,
            // A lattice with no start state starts at a node that leads nowhere.
            nodes: self.states + 2,
            links: self.links,
            lines: self.lines,
            times: None,
            start: start
                .filter(|&start| start < self.states)
                .map_or(end + 1, |start| start as u32),
            end,
        };
        if !self.frame_level {
            draft.times = times(&draft, &self.frames, self.options.frame_shift);
        }
        draft
    }
}

/// Each state's time from the frames on the way to it, unless two ways disagree.
fn times(draft: &Draft, frames: &[u32], frame_shift: f64) -> Option<Vec<f64>> {
    let sorted = draft.sort().ok()?;
    let mut elapsed = vec![None; draft.nodes];
    elapsed[draft.start as usize] = Some(0u64);
    for &Exit {
        index,
        source,
        target,
    } in &sorted.exits
    {
        let Some(now) = elapsed[source as usize] else {
            continue;
        };
        let then = now + u64::from(frames[index as usize]);
        let known = elapsed[target as usize].get_or_insert(then);
        if *known != then && target != draft.end {
            return None;
        }
        *known = then.max(*known);
    }
    // Dividing by the frame rate gives 0.35 where multiplying gives 0.35000000000000003.
    let rate = 1.0 / frame_shift;
    Some(
        elapsed
            .iter()
            .map(|frames| frames.unwrap_or(0) as f64 / rate)
            .collect(),
    )
}
