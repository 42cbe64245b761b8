//! Prose as a format that must fit. Text in which a structure recurs that no reader accounts for is
//! refused, since it may hold several speakers, or names and times that nobody said.

use rustc_hash::FxHashSet;

use super::fit::first_field;
use super::margin::{numbered_lines, split_field, split_number};
use super::recurring;
use super::signs::{DIALOGUE, LINE_NUMBERS, NOTATIONS, REMOVE_NUMBERS, TURN_MARKS, refuse_signs};
use super::stretch::Line;
use super::token::is_marker;
use crate::error::quote;
use crate::{Argument, Error, Result};

/// Refuses a change of speaker that names nobody.
pub(super) fn refuse_turn_marks(lines: &[Line<'_>]) -> Result<()> {
    refuse_signs(lines, &TURN_MARKS, usize::MAX)
}

/// Refuses structure in the speech of a file whose names have been taken out.
pub(super) fn fit_named(lines: &[Line<'_>]) -> Result<()> {
    refuse_turn_marks(lines)?;
    refuse_signs(lines, &NOTATIONS, usize::MAX)?;
    recurring::set_off_name(lines, usize::MAX).map_or(Ok(()), |name| Err(unread_name(name)))
}

/// Refuses text that names no speakers and is not prose either. Stating `format` overrides that.
pub(super) fn fit(lines: &[Line<'_>], format: &str) -> Result<()> {
    refuse_structure(lines).map_err(|error| {
        let remedy = error.remedy();
        let remedy = format!("{remedy}, or state {format} if all of it is one person's speech");
        let with_cure = Error::new(error.cause(), remedy).cured_by(Argument::Format);
        with_cure.at_line(error.line().unwrap_or(1))
    })
}

fn refuse_structure(lines: &[Line<'_>]) -> Result<()> {
    /// A technical document has lists, tables and examples, so a structure must fill much of it.
    const ONE_IN_OF_DOCUMENTS: usize = 3;
    if are_keyed(lines) {
        return Ok(());
    }
    let is_document = is_document(lines);
    let one_in = if is_document {
        ONE_IN_OF_DOCUMENTS
    } else {
        usize::MAX
    };
    let lines = &without_list_marks(lines)[..];
    if !is_document {
        refuse_turn_marks(lines)?;
    }
    // Phones, or their numbers, recur anywhere and may be written with any sign.
    if are_phones(lines) {
        return Ok(());
    }
    refuse_signs(lines, &NOTATIONS, one_in)?;
    refuse_signs(lines, &[DIALOGUE], one_in)?;
    let numbered = numbered_lines(lines.iter().map(|line| line.text));
    if let Some(&first) = numbered.first()
        && !is_document
        && numbered.len() * ONE_IN_OF_DOCUMENTS >= lines.len()
    {
        return Err(Error::new(LINE_NUMBERS, REMOVE_NUMBERS).at_line(lines[first].number));
    }
    let name = recurring::set_off_name(lines, one_in)
        .or_else(|| recurring::name_in_column(lines))
        .or_else(|| (!is_document).then(|| recurring::inner_name(lines))?);
    name.map_or(Ok(()), |name| Err(unread_name(name)))
}

/// The lines without the bullets and numbers of their lists. A list is a paragraph with several
/// items and no question, in a text of which a third or more stands in paragraphs without items.
fn without_list_marks<'a>(lines: &[Line<'a>]) -> Vec<Line<'a>> {
    let item = |line: &Line<'a>| {
        let (mark, rest) = split_field(line.text);
        let is_number = mark.ends_with(['.', ')']) && split_number(mark).is_some();
        (is_number || ["-", "•"].contains(&mark)).then(|| rest.trim_start())
    };
    let items = |paragraph: &[Line<'a>]| paragraph.iter().filter_map(item).count();
    let bytes = |lines: &[Line<'_>]| lines.iter().map(|line| line.text.len()).sum::<usize>();
    let mut lines = lines.to_vec();
    let all = bytes(&lines);
    let paragraphs = lines.chunk_by_mut(|_, next| !next.follows_gap);
    let lists = Vec::from_iter(paragraphs.filter(|own| items(own) > 0));
    if lists.iter().map(|own| bytes(own)).sum::<usize>() * 3 <= all * 2 {
        let is_list = |own: &[Line<'a>]| {
            items(own) > 1 && !own.iter().any(|line| line.text.contains(['?', '？', '؟']))
        };
        for line in lists.into_iter().filter(|own| is_list(own)).flatten() {
            line.text = item(line).unwrap_or(line.text);
        }
    }
    lines
}

fn unread_name(name: Line<'_>) -> Error {
    let cause = format!(
        "{} could be a speaker's name, in a layout that is not read",
        quote(name.text)
    );
    Error::new(cause, "start each turn with `NAME:` on a new line").at_line(name.number)
}

/// Whether the text is Markdown with headings, and with code or tables.
pub(super) fn is_document(lines: &[Line<'_>]) -> bool {
    let is_heading =
        |text: &str| text.starts_with('#') && text.trim_start_matches('#').starts_with(' ');
    lines.iter().any(|line| is_heading(line.text))
        && lines
            .iter()
            .any(|line| line.text.matches('`').count() > 1 || line.text.starts_with("|--"))
}

/// Whether every label is as short as a phone, or is a recogniser's marker. Its position or
/// context may be attached, as in `AH_B` and `l-c+r`.
pub(super) fn are_phones(lines: &[Line<'_>]) -> bool {
    const LONGEST_PHONE: usize = 3;
    let mut labels = lines.iter().flat_map(|line| line.text.split_whitespace());
    let is_phone = |part: &str| part.chars().count() <= LONGEST_PHONE || is_marker(part);
    labels.all(|label| is_phone(label) || label.split(['_', '-', '+']).all(is_phone))
}

/// Whether each line starts with a key of its own, as in Kaldi's `text`.
fn are_keyed(lines: &[Line<'_>]) -> bool {
    const SHORTEST_KEY: usize = 4;
    let mut keys = FxHashSet::default();
    lines.iter().all(|line| {
        let key = first_field(line.text).0;
        key.contains(|c: char| c.is_ascii_digit())
            && key
                .chars()
                .all(|c| c.is_alphanumeric() || "_-.".contains(c))
            && key.len() >= SHORTEST_KEY
            && split_number(line.text).is_none()
            && keys.insert(key)
    })
}
