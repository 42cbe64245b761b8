//! What only several cues together show: lines that captions repeat, and speakers who are marked
//! outside the text.

use rustc_hash::FxHashSet;

use super::fit::SAMPLE_LINES;
use super::markup::Voiced;
use super::names::{Look, look_of, run_into_speech, split_opening};
use super::signs::starts_with_dash;
use crate::error::quote;
use crate::{Error, Result, Span};

pub(super) struct Cue<'a> {
    /// The line of its times.
    pub line: usize,
    pub span: Span,
    /// WebVTT's line above the times.
    pub identifier: &'a str,
    pub lines: Vec<&'a str>,
}

/// Drops the lines that rolling captions, or Whisper's highlighted words, show again. `shown` has
/// the lines of each cue.
pub(super) fn drop_repeated_lines(text: &str, cues: &[Cue<'_>], shown: &mut [Vec<Voiced>]) {
    let repeated = Vec::from_iter((0..cues.len()).map(|index| repeated_parts(cues, shown, index)));
    let has_rolled = |(count, parts): &(&usize, &Vec<Voiced>)| (1..parts.len()).contains(count);
    let rolled = repeated.iter().zip(&*shown).filter(has_rolled).count();
    let could_roll = shown.iter().filter(|parts| parts.len() > 1).count();
    if text.contains("<u>") || text.contains("><c>") || rolled > 1 && rolled * 2 >= could_roll {
        for (parts, count) in shown.iter_mut().zip(repeated) {
            parts.drain(..count);
        }
    }
}

/// How many of a cue's first lines are the last lines of the cue that it follows without a pause.
fn repeated_parts(cues: &[Cue<'_>], shown: &[Vec<Voiced>], index: usize) -> usize {
    const LONGEST_GAP_SECONDS: f64 = 0.05;
    if index == 0 || cues[index].span.start > cues[index - 1].span.end + LONGEST_GAP_SECONDS {
        return 0;
    }
    let before = &shown[index - 1];
    let is_repeated = |&count: &usize| shown[index].starts_with(&before[before.len() - count..]);
    (1..=before.len().min(SAMPLE_LINES))
        .rfind(is_repeated)
        .unwrap_or(0)
}

/// Refuses live captions, in which most cues show the one before with a word or two more.
pub(super) fn refuse_growing_cues(cues: &[Cue<'_>], shown: &[Vec<Voiced>]) -> Result<()> {
    let grows = |&index: &usize| match (shown[index - 1].last(), shown[index].last()) {
        (Some(before), Some(now)) => now
            .text
            .strip_prefix(&before.text)
            .is_some_and(|more| more.starts_with(' ')),
        _ => false,
    };
    let growing: Vec<_> = (1..cues.len()).filter(grows).collect();
    if growing.len() > 1 && growing.len() * 2 >= cues.len() {
        let cause = "the cue repeats the words of the one before, as live captions do";
        let remedy = "export the finished transcript";
        return Err(Error::new(cause, remedy).at_line(cues[growing[0]].line));
    }
    Ok(())
}

/// Teams wrote the speaker's name as the first line of every cue. It becomes a `NAME:`.
pub(super) fn take_names_from_first_lines(shown: &mut [Vec<Voiced>]) {
    fn name(parts: &[Voiced]) -> Option<&str> {
        let [first, _, ..] = parts else { return None };
        let is_bare = !first.text.contains([':', '[']) && !starts_with_dash(&first.text);
        (first.voice.is_none() && is_bare).then_some(first.text.trim())
    }
    let Some(names) = shown
        .iter()
        .map(|parts| name(parts))
        .collect::<Option<Vec<_>>>()
    else {
        return;
    };
    let distinct = FxHashSet::from_iter(&names);
    let is_likely = |name: &&&str| look_of(name) == Look::Likely && name.contains(' ');
    let recur = distinct.len() * 3 <= names.len() * 2
        && distinct.iter().all(|name| look_of(name) > Look::Heading);
    let are_names = recur || names.len() > 1 && distinct.iter().all(is_likely);
    if are_names && !run_into_speech(names.iter().copied()) {
        for parts in shown {
            let name = parts.remove(0).text;
            parts[0].text.insert_str(0, &format!("{name}: "));
        }
    }
}

/// Refuses identifiers that recur, numbers aside, in cues that name no voice.
pub(super) fn refuse_names_as_identifiers(cues: &[Cue<'_>], shown: &[Vec<Voiced>]) -> Result<()> {
    let names = cues.iter().map(|cue| {
        cue.identifier
            .trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ')
    });
    let names: Vec<_> = names
        .zip(cues)
        .filter(|(name, _)| name.starts_with(char::is_alphabetic))
        .collect();
    let distinct = FxHashSet::from_iter(names.iter().map(|(name, _)| name)).len();
    match names.first() {
        Some((name, cue)) if (2..names.len()).contains(&distinct) && !has_names(shown) => {
            let cause = format!(
                "the cue's identifier {} could be a speaker's name",
                quote(name)
            );
            Err(Error::new(cause, "start each cue's text with `NAME:`").at_line(cue.line - 1))
        }
        _ => Ok(()),
    }
}

/// Refuses whole lines in differing colours, by which broadcasters tell speakers apart.
pub(super) fn refuse_colours(cues: &[Cue<'_>], shown: &[Vec<Voiced>]) -> Result<()> {
    /// YouTube's greys show how sure its recogniser is.
    const GREYS: [&str; 2] = ["E5E5E5", "CCCCCC"];
    fn colour<'a>(cue: &Cue<'a>) -> Option<&'a str> {
        let (tag, rest) = cue.lines.first()?.trim().split_once('>')?;
        let is_colour = tag.starts_with("<c.") || tag.starts_with("<font") && tag.contains("color");
        let is_phrase = rest.split('<').next()?.contains(' ');
        (is_colour && is_phrase && !GREYS.iter().any(|grey| tag.contains(grey))).then_some(tag)
    }
    let is_spoken = |cue: &&Cue<'_>| {
        cue.lines
            .first()
            .is_some_and(|line| line.matches(' ').count() > usize::from(line.contains("<font")))
    };
    let mut spoken = cues.iter().filter(is_spoken);
    let first = spoken.next().and_then(colour);
    match spoken.find(|cue| colour(cue) != first) {
        Some(cue) if !has_names(shown) => {
            let cause = "the colour changes here, as it does for another speaker";
            let remedy = "start each turn with `NAME:`, or remove the colours";
            Err(Error::new(cause, remedy).at_line(cue.line))
        }
        _ => Ok(()),
    }
}

fn has_names(shown: &[Vec<Voiced>]) -> bool {
    let is_name = |text| split_opening(text).is_some_and(|own| own.look >= Look::Likely);
    shown
        .iter()
        .flatten()
        .any(|part| part.voice.is_some() || is_name(&part.text))
}
