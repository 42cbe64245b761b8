//! A speaker's name at the start of a line, and telling it from prose that has a colon.

use rustc_hash::FxHashMap;

use super::fit::{clock_time, first_field};
use crate::Error;
use crate::error::quote;

/// The most bytes and words in a name.
const NAME_BYTES: usize = 60;
const NAME_WORDS: usize = 4;

/// Words that come before a colon in prose or in a heading, and name nobody.
const NOT_NAMES: &str = "also anyway but case date duration example finally first firstly honestly \
    http https important listen location look nb no note now oh ok okay place pps present ps re \
    reference remember second secondly see so then third time title update warning well yeah yes";

/// Words that make a clause of what stands before a colon, as in `He told me:`.
const CLAUSE_WORDS: &str = "and are asked goes he i is it like me my said say says she that they \
    thing this thought told was we were wrote you";

/// The parts of a name that are written in lower case.
const PARTICLES: [&str; 9] = ["al", "bin", "da", "de", "der", "di", "la", "van", "von"];

/// How a name is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    /// `[SPEAKER_00]:` or `(speaker 0)`, which a program puts on each line that it can attribute.
    Diariser,
    /// `SUSPECT:` or `Speaker 1:`, which prose hardly has.
    Plain,
    /// `Ann:`, which could also start a sentence.
    Doubtful,
    /// `Police officer:` or `PS:`, which is a name only if it recurs.
    Unlikely,
}

/// A line that starts with a name.
#[derive(Debug, Clone, Copy)]
pub(super) struct Named<'a> {
    pub name: &'a str,
    pub style: Style,
    pub speech: &'a str,
}

/// Splits `NAME: speech`, `NAME (0:12): speech`, a name and a tab, or a diariser's tag.
pub(super) fn split_name(line: &str) -> Option<Named<'_>> {
    let line = line.trim_start_matches([' ', '\t', '-', '>']);
    if let Some(named) = split_tag(line) {
        return Some(named);
    }
    let head = &line[..line.floor_char_boundary(NAME_BYTES)];
    let is_in_time = |at: usize| {
        line[..at].ends_with(|c: char| c.is_ascii_digit())
            && line[at + 1..].starts_with(|c: char| c.is_ascii_digit())
    };
    let mut marks = head.match_indices([':', '：', '\t']);
    let (at, mark) = marks.find(|&(at, mark)| mark != ":" || !is_in_time(at))?;
    let name = without_time(line[..at].trim_matches([' ', '\u{a0}', '*']));
    let speech = line[at + mark.len()..].trim_start_matches('*');
    let style = style_of(name).filter(|_| !speech.starts_with("//"))?;
    // Words that are merely separated by tabs are no names.
    let is_word_list =
        mark == "\t" && name.starts_with(char::is_lowercase) && !is_numbered_speaker(name);
    (!is_word_list).then_some(Named {
        name,
        style,
        speech,
    })
}

/// A line that holds only a name and a time, as meeting programs write above each turn.
pub(super) fn heading_name(line: &str) -> Option<Named<'_>> {
    let (first, rest) = first_field(line);
    let name = match bracketed_time(first) {
        Some(_) => rest,
        None => without_time(line),
    };
    let is_name = name.len() < line.len() && !name.starts_with(char::is_lowercase);
    let style = style_of(name)
        .filter(|&style| style != Style::Unlikely && is_name && !name.ends_with('.'))?;
    Some(Named {
        name,
        style,
        speech: "",
    })
}

/// A clock time, which may stand in brackets.
pub(super) fn bracketed_time(field: &str) -> Option<f64> {
    clock_time(field.trim_matches(['[', ']', '(', ')']))
}

/// Whether the names that start some of a file's lines are speakers, and not chance.
pub(super) fn are_speakers(lines: &[Option<Named<'_>>]) -> bool {
    let counts = count_names(lines);
    let is_likely = |named: &&Named<'_>| named.style != Style::Unlikely || counts[named.name] > 1;
    let likely: Vec<_> = lines.iter().flatten().filter(is_likely).collect();
    let is_plain = |named: &&Named<'_>| matches!(named.style, Style::Plain | Style::Diariser);
    let take_turns = likely.iter().any(|named| counts[named.name] > 1)
        && likely.iter().any(|named| named.name != likely[0].name);
    let starts_with_name = lines.first().is_some_and(Option::is_some);
    likely.iter().any(is_plain)
        || take_turns
        || likely.len() > 1 && (starts_with_name || likely.len() * 2 >= lines.len())
}

/// For each line, whether its name may as well start a sentence: it occurs once, and is written
/// unlike the others.
pub(super) fn unclear_names(lines: &[Option<Named<'_>>]) -> Vec<bool> {
    let counts = count_names(lines);
    let has_capitals = (lines.iter().flatten())
        .any(|named| named.style == Style::Plain && !named.name.contains(char::is_lowercase));
    let is_unclear = |named: Named<'_>| {
        let is_odd =
            named.style == Style::Unlikely || named.style == Style::Doubtful && has_capitals;
        is_odd && counts[named.name] == 1
    };
    lines
        .iter()
        .map(|line| line.is_some_and(is_unclear))
        .collect()
}

/// The error for a name that [`unclear_names`] marks.
pub(super) fn unclear_name(name: &str) -> Error {
    let cause = format!("{} could be a speaker or speech", quote(name));
    Error::new(
        cause,
        "write it as the other names are written, or remove the colon",
    )
}

/// How many lines each name starts.
pub(super) fn count_names<'a>(lines: &[Option<Named<'a>>]) -> FxHashMap<&'a str, usize> {
    let mut counts = FxHashMap::default();
    for named in lines.iter().flatten() {
        *counts.entry(named.name).or_default() += 1;
    }
    counts
}

fn split_tag(line: &str) -> Option<Named<'_>> {
    let inside = line.strip_prefix(['[', '('])?;
    let (name, rest) = inside.split_once([']', ')'])?;
    let speech = rest.strip_prefix(':').unwrap_or(rest);
    let is_tag = is_numbered_speaker(name) || speech.len() < rest.len() && style_of(name).is_some();
    let style = Style::Diariser;
    (is_tag && name.len() <= NAME_BYTES).then_some(Named {
        name,
        style,
        speech,
    })
}

fn without_time(name: &str) -> &str {
    match name.rsplit_once(char::is_whitespace) {
        Some((before, last)) if bracketed_time(last).is_some() => before.trim_end(),
        _ => name,
    }
}

fn is_numbered_speaker(name: &str) -> bool {
    let lower = name[..name.floor_char_boundary(NAME_BYTES)].to_lowercase();
    let number = ["speaker", "spk"]
        .iter()
        .find_map(|word| lower.strip_prefix(word));
    number.is_some_and(|number| {
        let number = number.trim_start_matches([' ', '_', '-']);
        number.len() == 1 && number != "s" || number.parse::<u32>().is_ok()
    })
}

/// How a name is written, or `None` if the text is no name.
fn style_of(name: &str) -> Option<Style> {
    if name.len() > NAME_BYTES {
        return None;
    }
    if is_numbered_speaker(name) {
        return Some(Style::Plain);
    }
    let is_allowed = |c: char| c.is_alphanumeric() || !c.is_ascii() || " _.-'#()/&,".contains(c);
    let words: Vec<_> = name.split_whitespace().collect();
    if !name.starts_with(char::is_alphabetic)
        || !name.chars().all(is_allowed)
        || words.len() > NAME_WORDS
    {
        return None;
    }
    let is_in = |list: &str, word: &str| list.split(' ').any(|own| own.eq_ignore_ascii_case(word));
    let is_in_capitals = name.contains(char::is_uppercase) && !name.contains(char::is_lowercase);
    let is_name_part =
        |word: &&str| !word.starts_with(char::is_lowercase) || PARTICLES.contains(word);
    // A shorter word in lower case would be a long vowel, such as `a:`.
    let is_lone_word = words.len() == 1 && name.chars().count() > 2;
    if is_in(NOT_NAMES, name) {
        // These may be someone's initials.
        is_in_capitals.then_some(Style::Unlikely)
    } else if is_in_capitals {
        Some(Style::Plain)
    } else if is_lone_word || words.iter().all(is_name_part) {
        Some(Style::Doubtful)
    } else {
        let is_clause = name.contains(',') || words.iter().any(|word| is_in(CLAUSE_WORDS, word));
        (name.starts_with(char::is_uppercase) && !is_clause).then_some(Style::Unlikely)
    }
}
