//! Files that are no transcript that can be read. Any text passes for plain text, so their markup
//! would be counted as words.

use super::fit::{Fit, clock_time, is_fraction, openings};
use super::markup::has_closing_tag;
use crate::input::filled_lines;
use crate::table::column_name;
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
    // A lattice in a block of code is only quoted.
    let header = filled_lines(text).take_while(|(_, line)| !line.starts_with("```"));
    for (number, line) in header.take(HEADER_LINES) {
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

/// Refuses a text that starts as a known kind of file does.
pub(super) fn refuse_signature(text: &str) -> Result<()> {
    for (signature, name) in SIGNATURES {
        let starts = |text: &str| {
            let start = text.get(..signature.len());
            start.is_some_and(|start| start.eq_ignore_ascii_case(signature))
        };
        if openings(text).any(starts) {
            let remedy = "export the words as plain text, SRT or a TextGrid";
            return Err(Error::new(format!("the file is {name}"), remedy).at_line(1));
        }
    }
    Ok(())
}

/// Refuses a text that fits no format and is markup, a table or a list of times.
pub(super) fn refuse_markup(text: &str) -> Result<()> {
    refuse_signature(text)?;
    if let Some((line, _)) = filled_lines(text)
        .next()
        .filter(|(_, line)| is_about_times(line))
    {
        let cause = "the file holds times and no words";
        return Err(Error::new(cause, "give the transcript itself").at_line(line));
    }
    if let Some((line, cause)) = first_line_of_layout(text) {
        let remedy = "export the words as SRT, or as a table with the columns `start`, `end`, \
                      `speaker` and `text`, or state the format `text` if all of it is speech";
        return Err(Error::new(cause, remedy)
            .cured_by(Argument::Format)
            .at_line(line));
    }
    if Fit::of_lines(filled_lines(text), has_two_times) == Fit::Yes
        && let Some(line) = first_of_several(text, has_two_times)
    {
        let cause = "the lines hold times, but fit none of `ctm`, `stm`, `timed` and `table`";
        let remedy = "add a header that names the columns `start`, `end`, `speaker` and `text`, \
                      or state the format `text` if all of it is speech";
        let error = Error::new(cause, remedy).cured_by(Argument::Format);
        return Err(error.at_line(line));
    }
    Ok(())
}

/// The first line that shows a layout which no format reads, and what it shows.
fn first_line_of_layout(text: &str) -> Option<(usize, &'static str)> {
    const TEXT_COLUMNS: [&str; 5] = [
        "text",
        "sentence",
        "transcript",
        "transcription",
        "utterance",
    ];
    let mut lines = filled_lines(text);
    if let (Some((line, header)), Some((_, row))) = (lines.next(), lines.next())
        && header.contains('\t')
        && row.contains('\t')
        && header
            .split('\t')
            .any(|name| TEXT_COLUMNS.contains(&&*column_name(name)))
    {
        return Some((line, "the file is a table without times or speakers"));
    }
    let (line, _) = filled_lines(text).find(|(_, line)| has_closing_tag(line))?;
    Some((line, "the line holds HTML or XML"))
}

/// The number of the first line that passes `test`, if a later one does too.
fn first_of_several(text: &str, test: fn(&str) -> bool) -> Option<usize> {
    let mut passing = filled_lines(text).filter(|(_, line)| test(line));
    let (first, _) = passing.next()?;
    passing.next().map(|_| first)
}

/// Whether a line is RTTM, or the header of a list of times.
fn is_about_times(line: &str) -> bool {
    let mut names = line.split(['\t', ',', ';']).map(column_name);
    line.starts_with("SPEAKER ") && line.contains("<NA>")
        || names
            .next()
            .is_some_and(|name| ["start", "begin"].contains(&name.as_str()))
            && names.next().is_some_and(|name| name == "end")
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
