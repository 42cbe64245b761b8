//! Plain text and Kaldi's keyed `text`, and the tests that tell other formats from them.

use rustc_hash::FxHashMap;

use super::labels::Labeller;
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
    let pushed = labeller.push(&mut utterance.tokens, text, None, None);
    pushed.at_line(utterance.line).map(|()| utterance)
}

/// Any text passes for plain text, so a lattice given by mistake would be counted as words.
pub(super) fn refuse_lattice(text: &str) -> Result<()> {
    const NUMBERED_FIELDS: [&str; 6] = ["VERSION=", "N=", "NODES=", "I=", "J=", "# -logbase "];
    const HEADER_LINES: usize = 20;
    for (number, line) in filled_lines(text).take(HEADER_LINES) {
        let mut values = NUMBERED_FIELDS
            .iter()
            .filter_map(|field| line.strip_prefix(field));
        if values.any(|value| value.starts_with(|c: char| c.is_ascii_digit())) {
            let cause = "this is a lattice or confusion network, not a transcript";
            return Err(Error::new(cause, "give it as a lattice").at_line(number));
        }
    }
    Ok(())
}

/// The text from each of its first few lines on. A stray line above a format's opening must not
/// make the file pass for plain text.
pub(super) fn openings<'a>(text: &'a str) -> impl Iterator<Item = &'a str> {
    const OPENING_LINES: usize = 4;
    let after_line = |rest: &&'a str| Some(rest.split_once('\n')?.1.trim_start());
    std::iter::successors(Some(text.trim_start()), after_line).take(OPENING_LINES)
}

/// Whether at least half of the first lines pass a test, so that one damaged line is reported
/// by the right reader.
pub(super) fn mostly<'a>(
    lines: impl Iterator<Item = (usize, &'a str)>,
    test: impl Fn(&str) -> bool,
) -> bool {
    const SAMPLE: usize = 40;
    let results: Vec<_> = lines.take(SAMPLE).map(|(_, line)| test(line)).collect();
    !results.is_empty() && results.iter().filter(|passed| **passed).count() * 2 >= results.len()
}
