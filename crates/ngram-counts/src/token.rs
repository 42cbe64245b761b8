//! Tokens, and the integers that stand for them while counting.

use std::borrow::Cow;

use htk_lattice::Span;
use rustc_hash::FxHashMap;

/// The token that begins every utterance.
pub const START: &str = "<s>";
/// The token that ends every utterance.
pub const END: &str = "</s>";
/// The token for a pause, under [`TokenRules::pause_token`](crate::TokenRules::pause_token).
pub const PAUSE: &str = "<pause>";

/// One phone or word of a string.
#[derive(Debug, Clone, PartialEq)]
pub struct Token<'a> {
    /// Case-sensitive.
    pub label: Cow<'a, str>,
    /// When it was spoken, if that is known.
    pub span: Option<Span>,
}

impl<'a> Token<'a> {
    /// A token without times.
    pub fn new(label: impl Into<Cow<'a, str>>) -> Self {
        Self {
            label: label.into(),
            span: None,
        }
    }

    /// A token from `start` to `end`, in seconds.
    pub fn timed(label: impl Into<Cow<'a, str>>, start: f64, end: f64) -> Self {
        Self {
            label: label.into(),
            span: Some(Span { start, end }),
        }
    }
}

impl<'a> From<&'a str> for Token<'a> {
    fn from(label: &'a str) -> Self {
        Self::new(label)
    }
}

impl<'a> From<(&'a str, Option<Span>)> for Token<'a> {
    fn from((label, span): (&'a str, Option<Span>)) -> Self {
        Self {
            label: label.into(),
            span,
        }
    }
}

impl<'a> From<&'a Token<'_>> for Token<'a> {
    fn from(token: &'a Token<'_>) -> Self {
        Self {
            label: Cow::Borrowed(&token.label),
            span: token.span,
        }
    }
}

pub(crate) const START_ID: u32 = 0;
pub(crate) const END_ID: u32 = 1;
/// Stands where there is no token.
pub(crate) const NO_TOKEN: u32 = u32::MAX;

/// Numbers tokens in the order that they are met, after the two markers.
#[derive(Debug)]
pub(crate) struct TokenIds(FxHashMap<Box<str>, u32>);

impl Default for TokenIds {
    fn default() -> Self {
        Self(
            [(START.into(), START_ID), (END.into(), END_ID)]
                .into_iter()
                .collect(),
        )
    }
}

impl TokenIds {
    pub fn intern(&mut self, token: &str) -> u32 {
        self.get(token).unwrap_or_else(|| {
            let id = self.0.len() as u32;
            self.0.insert(token.into(), id);
            id
        })
    }

    pub fn get(&self, token: &str) -> Option<u32> {
        self.0.get(token).copied()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The tokens, indexed by id.
    pub fn names(&self) -> Vec<&str> {
        let mut names = vec![""; self.len()];
        for (name, &id) in &self.0 {
            names[id as usize] = name;
        }
        names
    }
}
