//! Finite-state grammars that force the decoder through given words.
//!
//! `pocketsphinx_batch` reports times for words only, so every phone is made a word of its own.

use super::lexicon::Pronunciations;

/// Marks the last phone of a word, so that the words on a path can be counted.
pub(super) const WORD_END: &str = "@end";

/// A grammar for the words in order, in any of their pronunciations, with optional pauses.
///
/// State `i` lies before word `i`. If `may_stop_early`, a pause after any word can end the path.
pub(super) fn forced(words: &[Pronunciations], may_stop_early: bool) -> String {
    let mut arcs = Vec::new();
    let mut states = words.len() + 1;
    let mut new_state = || {
        states += 1;
        states - 1
    };
    let last = if may_stop_early {
        new_state()
    } else {
        words.len()
    };
    for (index, pronunciations) in words.iter().enumerate() {
        for phones in *pronunciations {
            let mut from = index;
            let mut phones = phones.split(' ').peekable();
            while let Some(phone) = phones.next() {
                let (to, mark) = if phones.peek().is_some() {
                    (new_state(), "")
                } else {
                    (index + 1, WORD_END)
                };
                arcs.push(format!("TRANSITION {from} {to} 1.0 {phone}{mark}\n"));
                from = to;
            }
        }
    }
    for state in 0..=words.len() {
        arcs.push(format!("TRANSITION {state} {state} 0.1 <sil>\n"));
        if may_stop_early {
            arcs.push(format!("TRANSITION {state} {last} 0.1 <sil>\n"));
        }
    }
    let arcs = arcs.concat();
    format!(
        "FSG_BEGIN words\nNUM_STATES {states}\nSTART_STATE 0\nFINAL_STATE {last}\n{arcs}FSG_END\n"
    )
}
