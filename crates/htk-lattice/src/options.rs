//! Choices for reading.

use std::sync::Arc;

use crate::SymbolTable;

/// What a file does not say about itself.
#[derive(Debug, Clone)]
pub struct ReadOptions {
    /// For SLF with words on nodes. `None` recognises the convention from the file.
    pub node_time: Option<NodeTime>,
    /// For Kaldi lattices: the words behind integer labels. Without it, the integers are the words.
    pub symbols: Option<Arc<SymbolTable>>,
    /// For Kaldi lattices: seconds per frame. The default is 0.01; chain models use 0.03.
    pub frame_shift: f64,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self {
            node_time: None,
            symbols: None,
            frame_shift: 0.01,
        }
    }
}

/// What a node's time says about the word on that node. Word sequences are the same either way.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NodeTime {
    /// The word ends then, as in HTK.
    WordEnd,
    /// The word starts then, as in PocketSphinx, Sphinx4 and files marked `dir=b`.
    WordStart,
}
