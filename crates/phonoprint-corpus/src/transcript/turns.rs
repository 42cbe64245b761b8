//! Prose in which each turn starts with its speaker's name, as interviews are typed.

use super::fit::{Fit, first_field};
use super::labels::Labeller;
use super::names::{
    Named, Style, are_speakers, bracketed_time, count_names, heading_name, split_name,
    unclear_name, unclear_names,
};
use super::phrases::{Phrase, read_prose};
use super::token::Utterance;
use crate::error::quote;
use crate::input::filled_lines;
use crate::{Error, Result};

/// More lines than this above the first name could be speech.
const TITLE_LINES: usize = 3;

pub(super) fn recognise(text: &str) -> Fit {
    let names = names(text);
    if !are_speakers(&names) || has_long_vowels(text) {
        return Fit::No;
    }
    let above = names.iter().take_while(|named| named.is_none()).count();
    let is_sentence = |(_, line): (usize, &str)| line.ends_with(['.', '?', '!', ',']);
    let follows_prose = above > TITLE_LINES || filled_lines(text).take(above).any(is_sentence);
    let counts = count_names(&names);
    match (counts.len(), counts.values().sum::<usize>()) {
        (1, 1) if follows_prose => Fit::No,
        (1, _) if follows_prose => Fit::Perhaps,
        _ => Fit::Yes,
    }
}

/// Each line is an utterance of the speaker who was named last.
pub(super) fn read(text: &str, labeller: &mut Labeller<'_>) -> Result<Vec<Utterance>> {
    let names = names(text);
    let counts = count_names(&names);
    let unclear = unclear_names(&names);
    let is_turn = |index: &usize| names[*index].is_some() && !unclear[*index];
    let Some(title_lines) = (0..names.len()).find(is_turn) else {
        let cause = "no line starts with a speaker's name";
        return Err(Error::new(cause, "start each turn with `NAME:`"));
    };
    let (mut phrases, mut current) = (Vec::new(), None);
    for (index, (line, text)) in filled_lines(text).enumerate().skip(title_lines) {
        let named = names[index];
        if let Some(named) = named.filter(|_| unclear[index]) {
            return Err(unclear_name(named.name).at_line(line));
        }
        let speech = without_times(named.map_or(text, |named| named.speech));
        let mut before_colons = speech
            .split_whitespace()
            .filter_map(|word| word.strip_suffix(':'));
        if let Some(name) = before_colons.find(|name| counts.contains_key(name)) {
            let cause = format!("the name {} stands inside a line", quote(name));
            return Err(Error::new(cause, "start each turn on a new line").at_line(line));
        }
        phrases.push(Phrase {
            line,
            speaker: named.map(|named| named.name).or(current).map(str::to_owned),
            text: speech.to_owned(),
            ..Phrase::default()
        });
        if let Some(named) = named {
            let ends_here = named.style == Style::Diariser && !speech.is_empty();
            current = (!ends_here).then_some(named.name);
        }
    }
    if let Some(first) = phrases.first().filter(|_| title_lines > 0) {
        let note = format!("what stands above line {} is read as a title", first.line);
        labeller.notes.push(note);
    }
    read_prose(phrases, labeller)
}

/// The name that starts each filled line, if one does.
fn names(text: &str) -> Vec<Option<Named<'_>>> {
    let name = |(_, line)| heading_name(line).or_else(|| split_name(without_margin(line)));
    filled_lines(text).map(name).collect()
}

/// A line without the line number or time before its name.
fn without_margin(line: &str) -> &str {
    let (first, rest) = first_field(line);
    let is_number = first.trim_end_matches('.').parse::<u32>().is_ok();
    let mut rest = if is_number { rest } else { line };
    while let (first, after) = first_field(rest)
        && (bracketed_time(first).is_some() || ["-", "–", "-->"].contains(&first))
    {
        rest = after;
    }
    rest
}

/// Speech without a time or line number that has a column or a line to itself.
fn without_times(speech: &str) -> &str {
    let mut rest = speech.trim();
    loop {
        let (cell, after) = rest.split_once('\t').unwrap_or((rest, ""));
        let is_number = !after.is_empty() && cell.parse::<u32>().is_ok();
        if !is_number && bracketed_time(cell).is_none() {
            return rest;
        }
        rest = after.trim_start();
    }
}

/// Whether the text is phones in SAMPA, where `A:` is a vowel and may stand anywhere in a line.
fn has_long_vowels(text: &str) -> bool {
    const LONGEST_PHONE: usize = 3;
    let has_inner_colon = |line: &str| {
        line.split_whitespace()
            .skip(1)
            .any(|own| own.ends_with(':'))
    };
    text.split_whitespace()
        .all(|label| label.chars().count() <= LONGEST_PHONE)
        && text.lines().any(has_inner_colon)
}
