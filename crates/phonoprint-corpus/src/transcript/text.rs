//! Plain text, and Kaldi's keyed `text`.

use rustc_hash::FxHashMap;

use super::labels::Labeller;
use super::remarks::{without_square_brackets, without_time_stamps};
use super::token::Utterance;
use crate::error::Place;
use crate::input::filled_lines;
use crate::{Error, Result};

pub(super) fn read_plain(text: &str, labeller: &mut Labeller<'_>) -> Result<Vec<Utterance>> {
    let read = |(line, text)| untimed(Utterance::starting(line, None), text, labeller);
    filled_lines(text).map(read).collect()
}

pub(super) fn read_keyed(text: &str, labeller: &mut Labeller<'_>) -> Result<Vec<Utterance>> {
    let (mut utterances, mut lines) = (Vec::new(), FxHashMap::default());
    for (line, text) in filled_lines(text) {
        let (key, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        if let Some(first) = lines.insert(key, line) {
            let remedy = "start each line with its own utterance's name";
            return Err(Error::repeated("the key", key, first, remedy).at_line(line));
        }
        let utterance = Utterance::starting(line, Some(key));
        utterances.push(untimed(utterance, rest, labeller)?);
    }
    Ok(utterances)
}

fn untimed(mut utterance: Utterance, text: &str, labeller: &mut Labeller<'_>) -> Result<Utterance> {
    let pushed = if labeller.words {
        let text = without_square_brackets(text);
        labeller.push(
            &mut utterance.tokens,
            &without_time_stamps(&text),
            None,
            None,
        )
    } else {
        labeller.push(&mut utterance.tokens, text, None, None)
    };
    pushed.at_line(utterance.line).map(|()| utterance)
}
