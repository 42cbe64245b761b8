//! The rules that concern one label at a time, worked out once for each distinct label.

use htk_lattice::{NULL_WORD, Span, is_sentence_marker};
use rustc_hash::FxHashMap;

use crate::TokenRules;
use crate::error::Result;
use crate::token::{NO_TOKEN, PAUSE, TokenIds};

pub(crate) struct Labels<'r> {
    pub rules: &'r TokenRules,
    pub tokens: TokenIds,
    /// In milliseconds.
    pub min_duration: u32,
    /// In milliseconds.
    pub bins: Vec<u32>,
    known: FxHashMap<Box<str>, Label>,
    /// The tokens' names before any tag, indexed by [`Label::name`]; the first is `<pause>`.
    names: Vec<Box<str>>,
    /// For each name, the id of its untagged token and then of each tagged one, once used.
    ids: Vec<u32>,
}

#[derive(Clone, Copy)]
pub(crate) struct Label {
    /// `None` for a label that is bridged.
    name: Option<u32>,
    silence: Silence,
}

#[derive(Clone, Copy)]
enum Silence {
    Never,
    Always,
    WhenTimed,
}

impl Label {
    pub const PAUSE: Self = Self {
        name: Some(0),
        silence: Silence::Always,
    };
    pub const NULL: Self = Self {
        name: None,
        silence: Silence::WhenTimed,
    };

    pub fn is_pause(self, milliseconds: Option<u32>) -> bool {
        match self.silence {
            Silence::Never => false,
            Silence::Always => true,
            Silence::WhenTimed => milliseconds.is_some_and(|length| length > 0),
        }
    }
}

impl<'r> Labels<'r> {
    pub fn new(rules: &'r TokenRules) -> Result<Self> {
        rules.validate()?;
        let bins: Vec<u32> = rules
            .duration_bins
            .iter()
            .map(|&edge| milliseconds(edge))
            .collect();
        Ok(Self {
            rules,
            tokens: TokenIds::default(),
            min_duration: milliseconds(rules.min_duration),
            known: FxHashMap::default(),
            names: vec![PAUSE.into()],
            ids: vec![NO_TOKEN; bins.len() + 2],
            bins,
        })
    }

    pub fn label(&mut self, written: &str) -> Label {
        if let Some(&label) = self.known.get(written) {
            return label;
        }
        let rules = self.rules;
        let mapped = rules.map.get(written).map_or(written, String::as_str);
        let silence = if rules.pause_labels.contains(written) || rules.pause_labels.contains(mapped)
        {
            Silence::Always
        } else if mapped == NULL_WORD {
            Silence::WhenTimed
        } else {
            Silence::Never
        };
        let bridged = mapped.is_empty()
            || mapped == NULL_WORD
            || is_sentence_marker(mapped)
            || rules.ignore.contains(written)
            || rules.ignore.contains(mapped)
            || rules.pause_token && matches!(silence, Silence::Always);
        let name = (!bridged).then(|| {
            self.names.push(mapped.into());
            self.ids
                .resize(self.names.len() * (self.bins.len() + 2), NO_TOKEN);
            self.names.len() as u32 - 1
        });
        let label = Label { name, silence };
        self.known.insert(written.into(), label);
        label
    }

    /// The token for a label of this duration, or [`NO_TOKEN`].
    #[inline(always)]
    pub fn token(&mut self, label: Label, milliseconds: Option<u32>) -> u32 {
        let Some(name) = label.name else {
            return NO_TOKEN;
        };
        let tag = match milliseconds {
            Some(length) if length < self.min_duration => return NO_TOKEN,
            Some(length) if !self.bins.is_empty() => {
                Some(self.bins.iter().filter(|&&edge| edge <= length).count())
            }
            _ => None,
        };
        let slot = name as usize * (self.bins.len() + 2) + tag.map_or(0, |tag| tag + 1);
        if self.ids[slot] == NO_TOKEN {
            self.ids[slot] = self.intern(name, tag);
        }
        self.ids[slot]
    }

    #[cold]
    fn intern(&mut self, name: u32, tag: Option<usize>) -> u32 {
        let name = &self.names[name as usize];
        match tag {
            Some(tag) => self.tokens.intern(&format!("{name}:{tag}")),
            None => self.tokens.intern(name),
        }
    }
}

/// Rounding makes 0.35 − 0.30 equal 0.05. Negative lengths become 0.
#[inline]
pub(crate) fn milliseconds(seconds: f64) -> u32 {
    (seconds * 1000.0 + 0.5) as u32
}

#[inline]
pub(crate) fn duration(span: Option<Span>) -> Option<u32> {
    span.map(|span| milliseconds(span.end - span.start))
}
