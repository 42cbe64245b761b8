//! What could be a speaker's name at the start of one line, and how much it looks like one.
//! Whether it is one depends on the other lines, which `speakers` weighs.

use rustc_hash::FxHashMap;

use super::fit::{is_fraction, is_unsigned};
use super::margin::{is_stamp, is_time, split_field, split_number, starts_with_gap, without_times};
use super::remarks::is_remark;

/// The most bytes before the mark that ends a name.
pub(super) const NAME_BYTES: usize = 160;

/// Words that often open a sentence, or are one.
const OPENERS: &str = "a absolutely actually ah alright also an and anyway at because but bye \
    exactly finally first firstly good he hello hi hm hmm honestly how huh i if in it just like \
    listen look mhm mm mm-hmm my no now oh ok okay really remember right second secondly see she \
    so sorry sure thanks that the then there they third this uh uh-huh um we well what when wow \
    yeah yep yes you";

/// Words that head a note, a diary's entry or a field of a title page.
const HEADINGS: &str = "case chapter cons date duration example important location nb note place \
    pps present pros ps re reference time title update warning \
    monday tuesday wednesday thursday friday saturday sunday";

/// Words that make a heading, a date or a time of the number after them.
const BEFORE_NUMBERS: &str = "at chapter day section step january february march april may june \
    july august september october november december";

/// Verbs that introduce reported speech, as in `He told me:`.
const SAYING_WORDS: &str = "asked goes said say says thought told wrote";

/// Other words that make a clause of what stands before a colon.
const CLAUSE_WORDS: &str = "are had has have he i is it like me she that there they thing things \
    this was we were you";

/// The parts of a name that are written in lower case.
const PARTICLES: &str = "al bin da de der di la van von";

/// How much an opening looks like a name, the least first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Look {
    /// `He said:` or `Well:`.
    Speech,
    /// `There were two:`.
    Clause,
    /// `Date:` or `Note:`.
    Heading,
    /// `Police officer:`, `bo park:` or `0123 456789:`.
    Unlikely,
    /// `Ann:` or `Bo Park | Acme:`.
    Likely,
    /// `SUSPECT:` or `Speaker 1:`, which prose hardly has.
    Sure,
}

/// What sets an opening off from the speech.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Mark {
    /// A colon or a tab.
    Colon,
    /// A time beside it, as in `Ann Lee 0:12`.
    Time,
    /// The brackets of `[SPEAKER_00]:` or `(speaker 0)`, which a diariser puts on each line.
    Tag,
    /// The full stop of `Q.` or `A.`, or a gap in its place.
    Stop,
}

/// The start of a line, which may be a name.
#[derive(Debug, Clone, Copy)]
pub(super) struct Opening<'a> {
    pub name: &'a str,
    pub look: Look,
    pub mark: Mark,
    pub speech: &'a str,
}

/// Splits a line after whatever stands where a name would, past any line number and times.
pub(super) fn split_opening(line: &str) -> Option<Opening<'_>> {
    let line = line.trim_start_matches([' ', '\t', '-', '–', '>', '•', '\u{feff}']);
    let is_before_name = |rest: &&str| without_times(rest).starts_with(char::is_alphabetic);
    let (first, rest) = split_field(line);
    let is_number = is_fraction(first) && rest.starts_with('\t') || split_number(line).is_some();
    let unnumbered = is_number.then(|| rest.trim_start()).filter(is_before_name);
    unnumbered
        .and_then(split_after_times)
        .filter(|own| own.mark != Mark::Time || own.look >= Look::Likely)
        .or_else(|| split_after_times(line))
}

fn split_after_times(line: &str) -> Option<Opening<'_>> {
    let rest = without_times(line);
    let after_time = || Opening::new(rest, Mark::Time, "").filter(|_| rest.len() < line.len());
    (split_tag(rest).or_else(|| split_at_mark(rest)))
        .or_else(|| split_question_or_answer(rest))
        .or_else(after_time)
}

fn split_tag(line: &str) -> Option<Opening<'_>> {
    let (name, rest) = line.strip_prefix(['[', '('])?.split_once([']', ')'])?;
    let speech = rest.strip_prefix(':').unwrap_or(rest);
    let mark = if is_numbered_speaker(name) {
        Mark::Tag
    } else {
        Mark::Colon
    };
    let mut opening = Opening::new(name, mark, speech)?;
    if opening.look >= Look::Unlikely {
        opening.look = Look::Sure;
    }
    (mark == Mark::Tag || speech.len() < rest.len()).then_some(opening)
}

/// The `Bo Park` of `[Bo Park] yes`, which may be a diariser's tag that someone has renamed.
pub(super) fn bracketed_name(line: &str) -> Option<&str> {
    let (name, speech) = line
        .trim_start()
        .strip_prefix(['[', '('])?
        .split_once([']', ')'])?;
    (!speech.trim().is_empty() && !is_remark(name) && !is_time(name)).then_some(name)
}

fn split_question_or_answer(line: &str) -> Option<Opening<'_>> {
    let (field, speech) = split_field(line);
    let is_marked =
        ["Q.", "A."].contains(&field) || ["Q", "A"].contains(&field) && speech.starts_with("  ");
    let name = is_marked.then(|| &field[..1])?;
    Opening::new(name, Mark::Stop, speech)
}

/// Splits at the first colon or tab, or else at a time.
fn split_at_mark(line: &str) -> Option<Opening<'_>> {
    let head = &line[..line.floor_char_boundary(NAME_BYTES)];
    // The first byte of a full-width colon is 0xEF.
    memchr::memchr3(b':', b'\t', 0xef, head.as_bytes())?;
    let head = head.lines().next()?;
    let mut timed = None;
    for (at, mark) in head.match_indices([':', '：', '\t']) {
        let (before, after) = (&line[..at], &line[at + mark.len()..]);
        let is_digit = |c: char| c.is_ascii_digit();
        if mark == ":" && before.ends_with(is_digit) && after.starts_with(is_digit) {
            timed = timed.or_else(|| split_at_time(line, at));
            continue;
        }
        let is_in_brackets = before.rfind('(') > before.rfind(')') && after.contains("):");
        if is_in_brackets || after.starts_with("//") || after.starts_with(':') {
            continue;
        }
        if timed.is_some_and(|own: Opening<'_>| own.speech.len() > after.len() + mark.len()) {
            break;
        }
        let name = timed.map_or(before, |own| own.name);
        let mut opening = Opening::new(name, Mark::Colon, after.trim_start_matches(['*', '_']))?;
        // Labels may merely be separated by tabs, and `a:` may be a long vowel.
        let is_label = mark == "\t" && !after.contains(' ') || name.chars().count() == 1;
        if is_label && name.starts_with(char::is_lowercase) && opening.look < Look::Sure {
            opening.look = opening.look.min(Look::Clause);
        }
        return Some(opening);
    }
    timed
}

/// Splits `Ann Lee 0:12` or `Ann Lee [0:12] speech`, given where the time's colon is.
fn split_at_time(line: &str, colon: usize) -> Option<Opening<'_>> {
    let before = line[..colon].trim_end_matches(|c: char| c.is_ascii_digit());
    let name = before.trim_end_matches(['[', '(', '{', '<', '#']);
    let rest = &line[name.len()..];
    let (time, after) = split_field(rest);
    let speech = without_times(rest);
    let is_set_off = is_stamp(time) || starts_with_gap(after) || time.ends_with(':');
    if !is_time(time) || !is_set_off && !speech.is_empty() {
        return None;
    }
    let name = name.trim_end_matches([' ', '\t', '-', '–', '|', ',', '·', '•', '@']);
    Opening::new(name, Mark::Time, speech)
}

impl<'a> Opening<'a> {
    fn new(name: &'a str, mark: Mark, speech: &'a str) -> Option<Self> {
        let name = bare_name(name);
        (!name.is_empty() && !name.starts_with('|') && name.len() <= NAME_BYTES).then(|| Self {
            name,
            look: look_of(name),
            mark,
            speech,
        })
    }
}

/// A name without emphasis, enclosing brackets or a remark such as `(laughs)` or `(continued)`.
fn bare_name(name: &str) -> &str {
    let is_padding = |c: char| c.is_whitespace() || "*_\u{200e}\u{202a}\u{202c}".contains(c);
    let name = name.trim_matches(is_padding);
    if let Some(inside) = name.strip_prefix('[').and_then(|own| own.strip_suffix(']')) {
        return inside;
    }
    let is_aside =
        |inside| is_remark(inside) || is_listed("cont cont. cont'd cont’d continued", inside);
    match name
        .strip_suffix([')', ']'])
        .and_then(|own| own.rsplit_once(['(', '[']))
    {
        Some((before, inside)) if is_aside(inside) => before.trim_end(),
        _ => name,
    }
}

/// Whether some of these lines are one name with different words after it, as `Ann - so` and
/// `Ann - yes` are. They are then not names alone.
pub(super) fn run_into_speech<'a>(mut lines: impl Iterator<Item = &'a str>) -> bool {
    const MARKS: [&str; 12] = [
        "  ", " - ", "–", "—", "|", ">", "=", ";", "** ", "} ", "] ", ") ",
    ];
    let mut seen = FxHashMap::default();
    lines.any(|line| {
        let mut names = MARKS
            .iter()
            .filter_map(|mark| Some(line.split_once(mark)?.0));
        names.any(|name| *seen.entry(name).or_insert(line) != line)
    })
}

/// Whether a word often opens a sentence of English.
pub(super) fn is_opener(word: &str) -> bool {
    is_listed(OPENERS, word.split(['\'', '’']).next().unwrap_or(word))
}

/// Whether a word is in a list of words, in any letter case.
pub(super) fn is_listed(list: &str, word: &str) -> bool {
    let mut listed = list.as_bytes().split(|&byte| byte == b' ');
    listed.any(|own| own.eq_ignore_ascii_case(word.as_bytes()))
}

pub(super) fn is_in_capitals(text: &str) -> bool {
    !text.contains(char::is_lowercase) && text.contains(char::is_uppercase)
}

fn is_numbered_speaker(name: &str) -> bool {
    let number = ["speaker", "spk"].iter().find_map(|word| {
        let (start, rest) = name.split_at_checked(word.len())?;
        start.eq_ignore_ascii_case(word).then_some(rest)
    });
    number.is_some_and(|number| {
        let number = number.trim_start_matches([' ', '_', '-']);
        number.len() == 1 && !number.eq_ignore_ascii_case("s") || number.parse::<u32>().is_ok()
    })
}

/// How much a text looks like a name.
pub(super) fn look_of(name: &str) -> Look {
    const MOST_WORDS: usize = 4;
    const MOST_BYTES: usize = 60;
    if is_numbered_speaker(name) {
        return Look::Sure;
    }
    // An organisation or pronouns may follow the name in any form.
    let core = name.split(['(', '[', '|']).next().unwrap_or(name);
    let words: Vec<_> = core.split_whitespace().collect();
    let is_lower = |word: &&str| word.starts_with(char::is_lowercase);
    let is_capitals = is_in_capitals(core);
    if let [word] = words[..]
        && word.len() > 1
        && (is_opener(word) || is_listed(HEADINGS, word))
    {
        return match (is_capitals, is_opener(word)) {
            // These may be someone's initials.
            (true, _) => Look::Unlikely,
            (false, true) => Look::Speech,
            (false, false) => Look::Heading,
        };
    }
    if matches!(words[..], [word, number] if is_unsigned(number) && is_listed(BEFORE_NUMBERS, word))
    {
        return Look::Heading;
    }
    let is_name_part = |word: &&str| !is_lower(word) || is_listed(PARTICLES, word);
    let has_lower = |list| {
        words
            .iter()
            .any(|own| is_lower(own) && is_listed(list, own))
    };
    let is_long = words.len() > MOST_WORDS || core.len() > MOST_BYTES;
    let is_clause = || {
        has_lower(CLAUSE_WORDS)
            || words.len() > 1 && is_opener(words[0].trim_end_matches(','))
            || is_long && words.first().is_some_and(is_lower)
    };
    let has_sentence_end = core.contains(['?', '!', '，', '。']);
    let is_lone_word = words.len() == 1 && core.chars().count() > 2;
    let starts_as_name = core.starts_with(|c: char| c.is_alphabetic() || c == '+' || !c.is_ascii());
    if words.len() > 1 && has_lower(SAYING_WORDS) {
        Look::Speech
    } else if (words.last().is_some_and(is_lower) || is_long && !is_capitals) && is_clause()
        || has_sentence_end && (words.len() > 2 || !core.is_ascii())
    {
        Look::Clause
    } else if is_long || !starts_as_name || core.contains(['`', '"', '=', '{', '?', '!']) {
        Look::Unlikely
    } else if is_capitals {
        Look::Sure
    } else if is_lone_word || words.iter().all(is_name_part) && !core.ends_with('.') {
        Look::Likely
    } else {
        Look::Unlikely
    }
}
