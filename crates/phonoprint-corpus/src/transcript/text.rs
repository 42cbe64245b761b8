//! Plain text and Kaldi's keyed `text`.

use rustc_hash::FxHashMap;

use super::{Labeller, Utterance};
use crate::error::quote;
use crate::input::filled_lines;
use crate::{Error, Result};

pub(super) fn read_plain(text: &str, labeller: &mut Labeller<'_>) -> Result<Vec<Utterance>> {
    filled_lines(text)
        .map(|(line, text)| untimed(line, None, text, labeller))
        .collect()
}

pub(super) fn read_keyed(text: &str, labeller: &mut Labeller<'_>) -> Result<Vec<Utterance>> {
    let mut lines = FxHashMap::default();
    filled_lines(text)
        .map(|(line, text)| {
            let (key, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
            if let Some(first) = lines.insert(key, line) {
                let cause = format!("the key {} is also on line {first}", quote(key));
                return Err(
                    Error::new(cause, "start each line with its own utterance's name")
                        .at_line(line),
                );
            }
            untimed(line, Some(key.to_owned()), rest, labeller)
        })
        .collect()
}

fn untimed(
    line: usize,
    key: Option<String>,
    text: &str,
    labeller: &mut Labeller<'_>,
) -> Result<Utterance> {
    let mut tokens = Vec::new();
    labeller
        .push(&mut tokens, text, None, None)
        .map_err(|error| error.at_line(line))?;
    Ok(Utterance {
        key,
        channel: None,
        line,
        tokens,
    })
}

/// Any text passes for plain text, so a lattice given by mistake would be counted as words.
pub(super) fn refuse_lattice(text: &str) -> Result<()> {
    let numbered = |line: &str, field| {
        line.strip_prefix(field)
            .is_some_and(|rest: &str| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    let is_lattice = |line| {
        ["VERSION=", "N=", "NODES=", "I=", "J=", "# -logbase "]
            .into_iter()
            .any(|field| numbered(line, field))
    };
    match filled_lines(text)
        .take(20)
        .find(|(_, line)| is_lattice(line))
    {
        Some((line, _)) => Err(Error::new(
            "this is a lattice or confusion network, not a transcript",
            "give it as a lattice",
        )
        .at_line(line)),
        None => Ok(()),
    }
}
