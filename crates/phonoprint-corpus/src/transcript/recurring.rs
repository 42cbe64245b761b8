//! Finding what could be speakers' names in text that no reader has found names in. Each search
//! gives the first such name, with the number of its line.

use rustc_hash::{FxHashMap, FxHashSet};

use super::fit::SAMPLE_LINES;
use super::margin::{split_number, without_times};
use super::names::{Look, is_in_capitals, is_listed, is_opener, look_of};
use super::remarks::is_remark;
use super::stretch::Line;

/// A recogniser's labels that may well start every line.
const MARKERS: &str = "s sil sp spn nsn unk pau speech eps null";

const SENTENCE_ENDS: [char; 9] = ['.', '?', '!', '"', '。', '？', '！', '؟', '।'];

/// An opening that punctuation, a gap or the line's end sets off, as in `[Ann] so`, `Ann - so` or
/// `ANN. So`. It counts if it takes turns with another, in at least one line in `one_in`.
pub(super) fn set_off_name<'a>(lines: &[Line<'a>], one_in: usize) -> Option<Line<'a>> {
    const SPARSEST: usize = 30;
    const TITLE_LINES: usize = 4;
    let has_sentences = lines
        .iter()
        .filter(|line| line.text.contains(' ') || !line.text.is_ascii() && line.text.len() > 20)
        .count()
        * 5
        >= lines.len();
    let name = |(index, line): (usize, &Line<'a>)| {
        // Without punctuation or gaps round it, a short line is more likely a short answer.
        let is_apart = has_sentences
            && lines.get(index + 1).is_some_and(|next| {
                let ends_sentence =
                    |own: &Line<'_>| own.text.ends_with(SENTENCE_ENDS) || own.text.ends_with(']');
                line.follows_gap && !next.follows_gap
                    || lines[..index].last().is_none_or(ends_sentence)
            });
        let text = signature(line.text).or_else(|| set_off(line.text, is_apart))?;
        Some(Line { text, ..*line })
    };
    let mut names: Vec<_> = lines.iter().enumerate().filter_map(name).collect();
    // Judging a name is the slow step, and in a long text only one that recurs can count.
    if names.len() * 2 < lines.len() {
        let counts = count(&names);
        names.retain(|name| counts[name.text] > 1);
    }
    names.retain(|name| could_be_name(name.text));
    let commonest = commonest(&names);
    let is_likely = |name: &&Line<'_>| look_of(name.text) >= Look::Likely;
    let recurring: Vec<_> = names
        .iter()
        .filter(|own| commonest.iter().any(|(text, _)| *text == own.text))
        .collect();
    let changes = recurring
        .windows(2)
        .filter(|pair| pair[0].text != pair[1].text)
        .count();
    let fill = |share: usize| recurring.len() * share.min(one_in) >= lines.len();
    let start_early = recurring
        .first()
        .is_some_and(|own| own.number <= lines[0].number + TITLE_LINES);
    let take_turns =
        changes > 1 && fill(5) || (changes > 4 || changes > 2 && start_early) && fill(SPARSEST);
    // A short file may have too few turns for each name to recur.
    let likely: Vec<_> = names.iter().filter(is_likely).collect();
    let starts_with_name = likely
        .first()
        .is_some_and(|own| own.number == lines[0].number);
    let fill_lines = likely.len() > 1 && starts_with_name && likely.len() * 2 >= lines.len()
        || recurring.len() > 2 && fill(3);
    let first = recurring.first().or(likely.first());
    first
        .filter(|_| take_turns || fill_lines)
        .map(|name| **name)
}

/// The opening of a line, if it is set off. So may the whole of a line that
/// `is_apart` from its neighbours.
fn set_off(line: &str, is_apart: bool) -> Option<&str> {
    const MOST_BYTES: usize = 60;
    let line = without_times(split_number(line).map_or(line, |(_, rest)| rest));
    let line = line.trim_start_matches([
        ' ', '#', '*', '_', '=', '-', '|', '[', '(', '<', '{', '【', '"',
    ]);
    let near = &line[..line.floor_char_boundary(MOST_BYTES)];
    let is_mark = |&(at, c): &(usize, char)| match c {
        ':' | '：' | ';' | '|' | '>' | '=' | '\t' | ']' | ')' | '}' | '】' | '*' | '–' | '—'
        | '→' | '「' => true,
        ' ' => matches!(near.as_bytes().get(at + 1), Some(b' ' | b'-' | b'/')),
        '.' => {
            !near[..at].contains(char::is_lowercase)
                && is_in_capitals(&near[..at])
                && at + 1 < line.len()
        }
        _ => false,
    };
    match near.char_indices().find(is_mark) {
        // This is an item of a list.
        Some((1, ')')) if line.starts_with(char::is_lowercase) => None,
        Some((end, _)) => Some(line[..end].trim()),
        None if is_apart && is_lone_name(line) => Some(line),
        None => leading_capitals(line),
    }
}

/// The `Ann Lee` of `Where were you? (Ann Lee)`.
fn signature(line: &str) -> Option<&str> {
    let (speech, name) = line.strip_suffix(')')?.rsplit_once(" (")?;
    (speech.ends_with(SENTENCE_ENDS) && look_of(name) >= Look::Likely && !is_remark(name))
        .then_some(name)
}

fn could_be_name(text: &str) -> bool {
    const MOST_WORDS: usize = 6;
    text.contains(char::is_alphanumeric)
        && text.split_whitespace().count() <= MOST_WORDS
        && !is_listed(MARKERS, text)
        && (text.len() == 1 || !is_opener(text))
        && look_of(text) > Look::Heading
        && !is_remark(text)
}

/// Whether a line could hold a name and nothing else.
fn is_lone_name(line: &str) -> bool {
    const MOST_BYTES: usize = 60;
    let ends_with_initial = line.strip_suffix('.').is_some_and(|rest| {
        rest.rsplit_once(' ')
            .is_some_and(|(_, last)| last.len() == 1 && last != "I" && is_in_capitals(last))
    });
    line.len() <= MOST_BYTES
        && (line.contains(char::is_uppercase)
            || !line.contains(' ')
            || !line.contains(char::is_lowercase))
        && (!line.ends_with(SENTENCE_ENDS) || ends_with_initial)
        && !line.ends_with([',', '-', '…'])
}

/// The `SUSPECT` of `SUSPECT At home`.
fn leading_capitals(line: &str) -> Option<&str> {
    let (first, rest) = line.split_once(' ')?;
    let is_name = first.len() > 1
        && first
            .chars()
            .all(|c| c.is_uppercase() || c.is_ascii_digit() || c == '_')
        && is_in_capitals(first)
        && rest.contains(char::is_lowercase);
    is_name.then_some(first)
}

/// One of a few words that fill the first, second or last place of nearly all lines, of nearly all
/// paragraphs or of every other line, and that are rare elsewhere. No punctuation need set it off.
pub(super) fn name_in_column<'a>(lines: &[Line<'a>]) -> Option<Line<'a>> {
    let lines = &lines[..lines.len().min(SAMPLE_LINES)];
    if !lines
        .iter()
        .any(|line| line.text.contains([' ', ',', '\t', '\u{3000}']))
    {
        return None;
    }
    // A prompt that is read again and again is no label.
    let mut seen = FxHashSet::default();
    let is_new = |line: &Line<'a>| words(line.text).nth(1).is_some() && seen.insert(line.text);
    let long_lines: Vec<_> = lines.iter().copied().filter(is_new).collect();
    let paragraphs: Vec<_> = long_lines
        .iter()
        .copied()
        .filter(|own| own.follows_gap)
        .collect();
    let places: [fn(&str) -> Option<&str>; 3] = [
        |line| words(line).next(),
        |line| words(line).nth(1),
        |line| words(line).next_back(),
    ];
    let column = |rows: &[Line<'a>], place: fn(&str) -> Option<&str>| {
        let cell = |row: &Line<'a>| {
            Some(Line {
                text: place(row.text)?,
                ..*row
            })
        };
        Vec::from_iter(rows.iter().filter_map(cell))
    };
    let in_lines = |place| few_names(&column(&long_lines, place), lines.len(), lines);
    let in_paragraphs = || {
        let all = lines.iter().filter(|line| line.follows_gap).count();
        few_names(&column(&paragraphs, places[0]), all, lines)
    };
    let in_every_other = |first| {
        let rows: Vec<_> = lines.iter().copied().skip(first).step_by(2).collect();
        let is_whole = |row: &Line<'_>| !row.text.ends_with(['?', '!', '。']);
        let cells: Vec<_> = rows.iter().copied().filter(is_whole).collect();
        let others = lines
            .iter()
            .skip(1 - first)
            .step_by(2)
            .map(|line| line.text);
        let are_others_varied = FxHashSet::from_iter(others).len() * 2 > rows.len() + 1;
        few_names(&cells, rows.len(), lines).filter(|_| are_others_varied)
    };
    (places.into_iter().find_map(in_lines))
        .or_else(in_paragraphs)
        .or_else(|| (0..2).find_map(in_every_other))
}

/// The first name among the cells, if two to four texts recur and fill four in five of all `rows`.
fn few_names<'a>(cells: &[Line<'a>], rows: usize, lines: &[Line<'_>]) -> Option<Line<'a>> {
    let mut commonest = commonest(cells);
    let filled = |names: &[(&str, usize)]| names.iter().map(|(_, count)| count).sum::<usize>();
    if commonest.len() < 2 || filled(&commonest) * 5 < rows * 4 {
        return None;
    }
    commonest.retain(|&(text, count)| {
        let all_words = lines.iter().flat_map(|line| words(line.text));
        let everywhere = all_words.filter(|word| *word == text).count();
        let is_common =
            words(text).all(|word| is_opener(word) || is_remark(word) || is_listed(MARKERS, word));
        !is_common && look_of(text) != Look::Heading && everywhere < count * 2
    });
    let is_name = |cell: &&Line<'_>| commonest.iter().any(|(text, _)| *text == cell.text);
    cells
        .iter()
        .find(is_name)
        .copied()
        .filter(|_| filled(&commonest) * 3 >= rows)
}

/// A name before a colon that takes turns with another inside lines, as in `Ann: so? Bo: yes.`
pub(super) fn inner_name<'a>(lines: &[Line<'a>]) -> Option<Line<'a>> {
    let mut names = Vec::new();
    for line in lines {
        for (colon, _) in line.text.match_indices(':') {
            let before = &line.text[..colon];
            let is_break = |c: char| c.is_whitespace() || c == ':';
            let text = before.rsplit(is_break).next().unwrap_or(before);
            if line.text[colon..].starts_with(": ")
                && !text.starts_with(char::is_lowercase)
                && look_of(text) > Look::Heading
                && text.ends_with(char::is_alphanumeric)
            {
                names.push(Line { text, ..*line });
            }
        }
    }
    let returns =
        |three: &&[Line<'_>]| three[0].text == three[2].text && three[0].text != three[1].text;
    // Two turns show no return, but the first of them opens the text.
    let opens = |two: &&[Line<'_>]| {
        two[1].number == lines[0].number && lines[0].text.starts_with(two[0].text)
    };
    let found = names
        .get(..2)
        .filter(opens)
        .or_else(|| names.windows(3).find(returns));
    found.map(|names| names[0])
}

fn words(line: &str) -> impl DoubleEndedIterator<Item = &str> {
    let is_break = |c: char| {
        if c.is_ascii() {
            !c.is_ascii_alphanumeric() && !"_'-".contains(c)
        } else {
            c.is_whitespace()
        }
    };
    line.split(is_break)
        .filter(|word| !matches!(*word, "" | "-"))
}

/// The few texts that recur most, each with its count.
fn commonest<'a>(cells: &[Line<'a>]) -> Vec<(&'a str, usize)> {
    const MOST_NAMES: usize = 4;
    let mut commonest = Vec::from_iter(count(cells).into_iter().filter(|(_, count)| *count > 1));
    commonest.sort_unstable_by_key(|&(text, count)| (std::cmp::Reverse(count), text));
    commonest.truncate(MOST_NAMES);
    commonest
}

fn count<'a>(cells: &[Line<'a>]) -> FxHashMap<&'a str, usize> {
    let mut counts = FxHashMap::default();
    for cell in cells {
        *counts.entry(cell.text).or_default() += 1;
    }
    counts
}
