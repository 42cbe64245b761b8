//! Files that are no transcript that can be read. Any text passes for plain text, so their markup
//! would be counted as words.

use super::fit::{Fit, clock_time, is_fraction, openings};
use crate::input::filled_lines;
use crate::{Argument, Error, Result};

/// How a file starts, and what it then is.
const SIGNATURES: [(&str, &str); 12] = [
    ("<?xml", "XML, but not ELAN's"),
    ("<!doctype", "HTML or XML"),
    ("<html", "HTML"),
    ("<tt ", "TTML"),
    ("{\\rtf", "RTF"),
    ("%pdf-", "PDF"),
    ("@utf8", "CHAT"),
    ("@begin", "CHAT"),
    ("[script info]", "SubStation Alpha"),
    ("[{", "JSON"),
    ("spkr-info ", "RTTM, which holds times and no words"),
    ("\"praat chronological", "a chronological TextGrid"),
];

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

/// Refuses a text that fits no format and is not prose either.
pub(super) fn refuse_markup(text: &str) -> Result<()> {
    for (signature, name) in SIGNATURES {
        let starts = |text: &str| {
            let start = text.get(..signature.len());
            start.is_some_and(|start| start.eq_ignore_ascii_case(signature))
        };
        if openings(text).any(starts) {
            let remedy = "export the words as plain text, SRT or a TextGrid";
            return Err(Error::new(format!("the file is {name}"), remedy));
        }
    }
    let timed = filled_lines(text).find(|(_, line)| has_two_times(line));
    if let Some((line, _)) = timed
        && Fit::of_lines(filled_lines(text), has_two_times) == Fit::Yes
        && filled_lines(text)
            .filter(|(_, line)| has_two_times(line))
            .count()
            > 1
    {
        let cause = "the lines hold times, but fit none of `ctm`, `stm`, `timed` and `table`";
        let remedy = "add a header that names the columns `start`, `end`, `speaker` and `text`, \
                      or state the format `text` if all of it is speech";
        let error = Error::new(cause, remedy).cured_by(Argument::Format);
        return Err(error.at_line(line));
    }
    Ok(())
}

fn has_two_times(line: &str) -> bool {
    const LEADING_FIELDS: usize = 8;
    let is_time = |field: &str| is_fraction(field) || clock_time(field).is_some();
    [&[' ', '\t', ';', '|', '"'][..], &[',', ' ', '"']]
        .iter()
        .any(|separators| {
            let fields = line.split(*separators).filter(|field| !field.is_empty());
            let times: Vec<bool> = fields.take(LEADING_FIELDS).map(is_time).collect();
            times.windows(2).any(|pair| pair == [true, true])
        })
}
