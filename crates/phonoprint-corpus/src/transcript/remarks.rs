//! A transcriber's remarks, such as `[pause]`, which nobody said.

use std::borrow::Cow;

use super::fit::clock_time;
use super::margin::is_time;

/// The longest remark in bytes. A bracket that is not closed by then is punctuation.
const LONGEST_REMARK: usize = 300;

/// Round brackets also hold speech, so they are a remark only with one of these words.
const REMARK_WORDS: &str = "applause cough coughing coughs crosstalk crying inaudible indistinct \
    laugh laughing laughs laughter music noise overlapping pause sigh sighs silence unclear \
    unintelligible";

/// The text without what stands in square brackets.
pub(super) fn without_square_brackets(text: &str) -> Cow<'_, str> {
    without(text, '[', ']', |_| true)
}

/// The text without times such as `(00:01:02)` and f4's `#00:01:02-3#`.
pub(super) fn without_time_stamps(text: &str) -> Cow<'_, str> {
    match without(text, '(', ')', |inside| clock_time(inside).is_some()) {
        Cow::Borrowed(text) => without(text, '#', '#', is_time),
        Cow::Owned(text) => Cow::Owned(without(&text, '#', '#', is_time).into_owned()),
    }
}

/// The text without remarks in brackets of any kind.
pub(super) fn without_remarks(text: &str) -> String {
    let text = without_square_brackets(text);
    let text = without(&text, '<', '>', |inside| !inside.starts_with(' '));
    let text = without(&text, '#', '#', is_time);
    without(&text, '(', ')', is_remark).into_owned()
}

/// Whether what stands in round brackets is a remark.
pub(super) fn is_remark(inside: &str) -> bool {
    const MOST_WORDS: usize = 3;
    let is_listed = |word: &str| {
        let mut listed = REMARK_WORDS.split(' ');
        clock_time(word).is_some() || listed.any(|own| own.eq_ignore_ascii_case(word))
    };
    let words: Vec<_> = inside.trim_start_matches('(').split_whitespace().collect();
    words.len() <= MOST_WORDS && words.into_iter().any(is_listed)
}

fn without(text: &str, open: char, close: char, is_remark: fn(&str) -> bool) -> Cow<'_, str> {
    if !text.contains(open) {
        return Cow::Borrowed(text);
    }
    let (mut kept, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once(open) {
        kept += before;
        let near = &after[..after.floor_char_boundary(LONGEST_REMARK)];
        match near.find(close).filter(|&end| is_remark(&near[..end])) {
            Some(end) => {
                kept.push(' ');
                rest = &after[end + close.len_utf8()..];
            }
            None => {
                kept.push(open);
                rest = after;
            }
        }
    }
    Cow::Owned(kept + rest)
}
