//! Text archives: a key, then a line for each arc or final state, then a blank line.

use super::{Arcs, Weight};
use crate::ReadOptions;
use crate::draft::{Draft, check_ids_are_dense};
use crate::error::{Error, Result};
use crate::input::Input;
use crate::number::{expected, float, whole};
use crate::words::to_text;

/// Whether a key is followed by arcs. Kaldi leaves out weights of zero cost, and lines of bare
/// numbers could be anything, so either a weight or an arc from state 0 and a final state is needed.
pub(crate) fn is_text_archive<'a>(lines: impl Iterator<Item = &'a [u8]>) -> bool {
    let options = ReadOptions::default();
    let mut lines = lines.take(1000).peekable();
    if lines.next().is_none_or(|key| {
        columns(key).count() > 2 && parse_line(&mut Arcs::new(&options), key).is_ok()
    }) {
        return false;
    }
    // The keys of lattices with no states.
    while lines
        .next_if(|line| columns(line).count() == 1 && whole(line).is_err())
        .is_some()
    {}
    let mut arcs = Arcs::new(&options);
    for line in lines {
        if parse_line(&mut arcs, line).is_err() {
            return false;
        }
        let first = arcs.links[0];
        let has_weight = columns(line)
            .last()
            .is_some_and(|last| last.contains(&b','))
            && columns(line).count() != 3;
        let is_final = columns(line).count() == 1;
        if has_weight && (columns(line).count() > 2 || first.source == 0)
            || is_final && first.source == 0 && first.target != super::END
        {
            return true;
        }
    }
    false
}

pub(crate) fn read_text(input: &mut Input, options: &ReadOptions) -> Result<Option<Draft>> {
    let key = loop {
        match input.next_line()? {
            None => return Ok(None),
            Some([]) => {}
            Some(key) => break to_text(key),
        }
    };
    let mut arcs = Arcs::new(options);
    if key.contains(',') && parse_line(&mut Arcs::new(options), key.as_bytes()).is_ok() {
        let message = "expected an utterance key but found an arc; a blank line ends a Kaldi lattice, so remove any within one";
        return Err(Error::malformed(message).at_line(input.line));
    }
    loop {
        let number = input.line + 1;
        let Some(line @ [_, ..]) = input.next_line()? else {
            break;
        };
        parse_line(&mut arcs, line)
            .map_err(|error| error.at_line(number).in_lattice(Some(&key)))?;
        arcs.lines.push(number as u32);
    }
    check_ids_are_dense(arcs.states, arcs.links.len())
        .map_err(|error| error.at_line(input.line).in_lattice(Some(&key)))?;
    if arcs.spelled_out {
        for index in std::mem::take(&mut arcs.zeros) {
            arcs.links[index].word = arcs.named_word(b"0")?;
        }
    }
    let start = arcs.links.first().map(|link| link.source as usize);
    Ok(Some(arcs.finish(key, start)))
}

fn columns(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(u8::is_ascii_whitespace)
        .filter(|column| !column.is_empty())
}

fn parse_line(arcs: &mut Arcs, line: &[u8]) -> Result<()> {
    let mut found = columns(line);
    let found: [&[u8]; 6] = std::array::from_fn(|_| found.next().unwrap_or_default());
    let source = whole(found[0]).map_err(|_| {
        expected(
            "a state number (or a blank line before the next key)",
            found[0],
        )
    })?;
    match found {
        [_, weight, [], ..] => arcs.add(source, None, 0, parse_weight(weight)?),
        [_, target, label, weight, [], _]
            if weight.is_empty() || weight.len() > 1 && weight.contains(&b',') =>
        {
            let word = word(arcs, label)?;
            arcs.zeros
                .extend((label == b"0").then_some(arcs.links.len()));
            arcs.add(source, Some(whole(target)?), word, parse_weight(weight)?)
        }
        [_, _, _, cost, [], _] if whole(cost).is_err() && float(cost).is_ok() => {
            Err(bad_weight(cost))
        }
        [_, target, input, output, weight, []] => {
            let word = word(arcs, output)?;
            arcs.add_plain(
                source,
                whole(target)?,
                !matches!(input, b"0" | b"<eps>"),
                word,
                parse_weight(weight)?,
            )
        }
        _ => Err(expected("an arc of at most five columns", line)),
    }
}

fn word(arcs: &mut Arcs, label: &[u8]) -> Result<u32> {
    match whole(label) {
        // A word such as 007 is not a label that Kaldi printed.
        Ok(id) if label[0] != b'0' || label.len() == 1 => arcs.word(id),
        _ => {
            arcs.spelled_out = true;
            arcs.named_word(label)
        }
    }
}

/// `graph,acoustic` and in a compact lattice `,id_id_…`, one id a frame.
fn parse_weight(text: &[u8]) -> Result<Weight> {
    if text.is_empty() {
        return Ok(Weight::default());
    }
    let mut parts = text.split(|&byte| byte == b',');
    let (Some(graph), Some(acoustic), alignment, None) =
        (parts.next(), parts.next(), parts.next(), parts.next())
    else {
        return Err(bad_weight(text));
    };
    let frames = alignment
        .unwrap_or_default()
        .split(|&byte| byte == b'_')
        .filter(|id| !id.is_empty())
        .count();
    Ok(Weight {
        graph: float(graph)?,
        acoustic: float(acoustic)?,
        frames,
    })
}

fn bad_weight(text: &[u8]) -> Error {
    expected("a lattice weight such as 1.5,20.25", text)
}
