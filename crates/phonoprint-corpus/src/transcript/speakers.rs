//! Which openings of a file's lines are speakers' names, judged by position and repetition.

use rustc_hash::FxHashMap;

use super::names::{
    Look, Mark, NAME_BYTES, Opening, is_in_capitals, look_of, run_into_speech, split_opening,
};
use super::stretch::Line;
use crate::error::quote;
use crate::{Error, Result};

/// What a line's opening is, in a file that labels its turns.
#[derive(Debug, Clone, Copy)]
pub(super) enum Verdict<'a> {
    Name(Opening<'a>),
    Speech,
    Doubt(&'a str),
}

/// The openings of a file's lines or cues, and what they have in common.
pub(super) struct Openings<'a> {
    openings: Vec<Option<Opening<'a>>>,
    /// How many lines each opening starts.
    counts: FxHashMap<&'a str, usize>,
}

impl<'a> Openings<'a> {
    pub fn of(lines: &[Line<'a>]) -> Self {
        let mut openings: Vec<_> = lines.iter().map(|own| split_opening(own.text)).collect();
        let all = || openings.iter().flatten();
        // `A.` is an initial or an item, unless there is a `Q.` too.
        let has_stop = |name| all().any(|own| own.mark == Mark::Stop && own.name == name);
        let has_questions = has_stop("Q") && has_stop("A");
        // A time in speech marks no name, unless the same words stand before several times.
        let counts = count(all());
        let is_marked = |own: &&Opening<'_>| own.look >= Look::Unlikely && counts[own.name] > 1;
        let has_timed_names = all().filter(is_marked).any(|own| own.mark == Mark::Time);
        let timed = all().filter(|own| own.mark == Mark::Time);
        let hold_speech = run_into_speech(timed.map(|own| own.name));
        for (opening, next) in openings.iter_mut().zip(lines.iter().skip(1)) {
            // A word that stands once beside a time may start the sentence that the next line ends.
            if let Some(own) = opening
                && own.mark == Mark::Time
                && own.look == Look::Likely
                && counts[own.name] == 1
                && !own.name.contains(' ')
                && next.text.starts_with(char::is_lowercase)
            {
                own.look = Look::Heading;
            }
        }
        for opening in &mut openings {
            opening.take_if(|own| match own.mark {
                Mark::Stop => !has_questions,
                Mark::Time if hold_speech => true,
                Mark::Time if has_timed_names => false,
                Mark::Time => {
                    own.look < Look::Likely
                        || !own.speech.is_empty() && own.look < Look::Sure
                        || own.name.starts_with(char::is_lowercase)
                        || own.name.ends_with('.')
                }
                Mark::Colon | Mark::Tag => false,
            });
        }
        let counts = count(openings.iter().flatten());
        Self { openings, counts }
    }

    fn recurs(&self, opening: &Opening<'_>) -> bool {
        self.counts[opening.name] > 1
    }

    /// Whether an opening would be a name in any file that labels its turns.
    fn is_likely(&self, opening: &Opening<'_>) -> bool {
        opening.look >= Look::Likely || opening.look == Look::Unlikely && self.recurs(opening)
    }

    fn likely(&self) -> impl Iterator<Item = &Opening<'a>> {
        (self.openings.iter().flatten()).filter(|own| self.is_likely(own))
    }

    /// How many lines start with a name that starts others too.
    pub fn recurring_lines(&self) -> usize {
        self.likely().filter(|own| self.recurs(own)).count()
    }

    /// Whether the file labels its turns, so that its openings are not chance.
    pub fn are_labels(&self) -> bool {
        let likely: Vec<_> = self.likely().collect();
        let take_turns =
            self.recurring_lines() > 0 && likely.iter().any(|own| own.name != likely[0].name);
        let is_label = |own: &Option<Opening<'_>>| own.is_some_and(|own| own.look > Look::Heading);
        let starts_with_label = self.openings.first().is_some_and(is_label);
        let fill_lines = self.openings.len() > 1 && self.openings.iter().all(is_label);
        let is_full_name = |own: &&Opening<'_>| own.name.contains(' ') && !own.speech.is_empty();
        likely.iter().any(|own| own.look == Look::Sure)
            || self.likely().filter(is_full_name).count() > 1
            || take_turns
            || fill_lines && !likely.is_empty()
            || likely.len() > 1 && (starts_with_label || likely.len() * 2 >= self.openings.len())
    }

    /// Whether names are repeated while the speaker stays the same, as meeting programs do on
    /// every cue. A cue without a name is then one that the program could not attribute.
    pub fn name_every_cue(&self) -> bool {
        let is_repeat = |pair: &&[Option<Opening<'_>>]| matches!(pair, [Some(one), Some(next)] if one.name == next.name);
        let repeats = self.openings.windows(2).filter(is_repeat).count();
        repeats >= self.openings.iter().filter(|own| own.is_none()).count()
    }

    /// A verdict for each line. `are_cues` says that a program wrote the lines, with their times.
    pub fn verdicts(&self, are_cues: bool) -> Vec<Verdict<'a>> {
        let is_below_name = |index: usize| {
            let above = index.checked_sub(1).and_then(|above| self.openings[above]);
            above.is_some_and(|own| self.is_likely(&own) && own.speech.trim().is_empty())
        };
        let first =
            (self.openings.iter()).position(|own| own.is_some_and(|own| self.is_likely(&own)));
        let mut body = first.unwrap_or(0)..self.openings.len();
        // Whether each place where a turn could start has a label.
        let is_full = body.all(|index| self.openings[index].is_some() || is_below_name(index))
            || are_cues && self.name_every_cue();
        let timed = self.likely().filter(|own| own.mark == Mark::Time).count();
        let are_timed = timed * 2 > self.likely().count();
        let regulars = || {
            self.likely()
                .filter(|own| self.recurs(own) || own.look == Look::Sure)
        };
        let has_capitals = !are_cues
            && regulars().next().is_some()
            && regulars().all(|own| is_in_capitals(own.name));
        let verdict = |(index, opening): (usize, &Option<Opening<'a>>)| {
            let Some(opening) = *opening else {
                return Verdict::Speech;
            };
            let is_usual = are_timed == (opening.mark == Mark::Time);
            let is_expected = is_full && is_usual && !is_below_name(index);
            let is_odd =
                has_capitals || !is_expected && opening.name.starts_with(char::is_lowercase);
            let is_name = match (opening.look, self.recurs(&opening)) {
                (Look::Sure, _) | (Look::Unlikely | Look::Likely, true) => true,
                (Look::Speech, true) if is_expected => false,
                (Look::Speech, _) => return Verdict::Speech,
                (Look::Clause, true) => is_expected,
                (Look::Clause, false) if !is_expected => return Verdict::Speech,
                (_, false) if is_below_name(index) && !is_usual => return Verdict::Speech,
                (Look::Clause | Look::Heading, _) => false,
                (Look::Unlikely, false) => is_expected && (are_cues || are_timed),
                (Look::Likely, false) => {
                    !is_odd && !is_below_name(index) && (is_usual || !are_timed)
                }
            };
            if is_name {
                Verdict::Name(opening)
            } else {
                Verdict::Doubt(opening.name)
            }
        };
        self.openings.iter().enumerate().map(verdict).collect()
    }

    /// Refuses speech in which another turn starts.
    pub fn refuse_inner_name(&self, speech: &str) -> Result<()> {
        for (colon, mark) in speech.match_indices([':', '：']) {
            let near = &speech[speech.ceil_char_boundary(colon.saturating_sub(NAME_BYTES))..colon];
            let after = &speech[colon + mark.len()..];
            if mark == ":" && after.starts_with(|c: char| c.is_ascii_digit()) {
                continue;
            }
            let is_break = |c: char| c.is_whitespace() || ".?!。？！".contains(c);
            let starts = near.match_indices(is_break).map(|(at, own)| at + own.len());
            let is_name = |&start: &usize| {
                let name = &near[start..];
                let starts_sentence = near[..start].trim_end().ends_with(['.', '?', '!']);
                let is_known = self.counts.contains_key(name) && look_of(name) > Look::Heading;
                is_known || starts_sentence && look_of(name.trim()) == Look::Sure
            };
            if let Some(start) = [0].into_iter().chain(starts).find(is_name) {
                let cause = format!(
                    "the name {} stands inside a line",
                    quote(near[start..].trim())
                );
                return Err(Error::new(
                    cause,
                    "start each turn on a new line, or remove the colon",
                ));
            }
        }
        Ok(())
    }

    /// The speaker whose name starts a line that has no mark after it, as `SUSPECT; yes` does.
    pub fn unmarked_name<'t>(&self, line: &'t str) -> Option<&'t str> {
        let near = &line[..line.floor_char_boundary(NAME_BYTES)];
        let ends = near.match_indices([' ', '.', ';', '-']).map(|(at, _)| at);
        let is_name = |&end: &usize| {
            let (name, rest) = line.split_at(end);
            // A first name, `A` or `I` may well start a sentence.
            let is_formal = name.contains(' ') || name.len() > 1 && is_in_capitals(name);
            let is_set_off = rest.is_empty() || rest.trim_start().starts_with([';', '-', '–']);
            self.counts.contains_key(name)
                && (is_formal || is_set_off && name.len() > 1)
                && look_of(name) > Look::Heading
        };
        ends.chain([near.len()])
            .find(is_name)
            .map(|end| &line[..end])
    }
}

fn count<'a: 'b, 'b>(openings: impl Iterator<Item = &'b Opening<'a>>) -> FxHashMap<&'a str, usize> {
    let mut counts = FxHashMap::default();
    for opening in openings {
        *counts.entry(opening.name).or_default() += 1;
    }
    counts
}

/// The error for a [`Verdict::Doubt`].
pub(super) fn unclear_name(name: &str) -> Error {
    let cause = format!("{} could be a speaker or speech", quote(name));
    let remedy = "write it as the other names are written, or remove the colon or time after it";
    Error::new(cause, remedy)
}
