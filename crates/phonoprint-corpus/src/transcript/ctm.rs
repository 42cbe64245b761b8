//! NIST's CTM: `key channel start duration label [confidence [type [speaker]]]`.

use std::io::{self, Write};

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::fit::{Fit, is_channel, is_fraction, is_unsigned};
use super::labels::Labeller;
use super::token::Utterance;
use crate::error::{Place, quote, unwritable};
use crate::input::filled_lines;
use crate::number::{parse_number, parse_seconds};
use crate::table::{Cells, Separator, column_name};
use crate::{Error, Result};

/// How far down a header is looked for.
const TITLE_LINES: usize = 10;
/// The types of token in NIST's Rich Transcription evaluations.
const TOKEN_TYPES: [&str; 8] = [
    "lex", "frag", "fp", "un-lex", "for-lex", "non-lex", "misc", "noscore",
];

/// Writes one utterance as CTM, with times to the millisecond and channel `1` if it has none.
///
/// The utterance needs a key, and its tokens need times. No field may hold white space.
pub fn write_ctm(mut out: impl Write, utterance: &Utterance) -> io::Result<()> {
    let refuse = |cause| unwritable(cause, "CTM needs names without spaces, and times");
    let check = |name: &str| {
        if name.is_empty() || name.contains(char::is_whitespace) {
            return Err(refuse(format!("cannot write the name {}", quote(name))));
        }
        Ok(())
    };
    let key = utterance.key.as_deref().unwrap_or_default();
    let channel = utterance.channel.as_deref().unwrap_or("1");
    check(key)?;
    check(channel)?;
    for token in &utterance.tokens {
        check(&token.label)?;
        let Some(span) = token.span() else {
            return Err(refuse(format!("{} has no times", quote(&token.label))));
        };
        let [start, end] = [span.start, span.end].map(|seconds| (seconds * 1e3).round() / 1e3);
        let (duration, label) = (end - start, token.label.replace(';', "\\;"));
        writeln!(out, "{key} {channel} {start:.3} {duration:.3} {label}")?;
    }
    Ok(())
}

pub(super) fn recognise(text: &str) -> Fit {
    let has_several_lines = content_lines(text).nth(1).is_some();
    // Whole numbers alone could be a line of integer labels, of an HTK label file or of prose.
    let is_convincing = |record: Record<'_>| {
        let has_fraction =
            is_fraction(record.start) || is_fraction(record.duration) || record.start == "*";
        let has_channel = record.channel.is_some_and(is_channel);
        // In `0.5 1.5 2.5 metres`, the first number is a time and not a key.
        record.is_whole
            && !is_fraction(record.key)
            && (has_fraction
                || has_several_lines && has_channel && parse_number(record.label).is_none())
    };
    let fit = Fit::of_lines(content_lines(text), |line| {
        Record::split(line, &mut Cells::default()).is_some_and(is_convincing)
    });
    let has_channel = |(_, line)| {
        Record::split(line, &mut Cells::default())
            .is_some_and(|own| own.channel.is_some_and(is_channel))
    };
    // One line such as `about 1.5 2.5 metres` could be prose.
    if fit == Fit::Yes && !has_several_lines && !content_lines(text).any(has_channel) {
        return Fit::Perhaps;
    }
    fit
}

pub(super) fn read(text: &str, labeller: &mut Labeller<'_>) -> Result<Vec<Utterance>> {
    let mut utterances = IndexMap::<_, Utterance, FxBuildHasher>::default();
    let (mut cells, mut name) = (Cells::default(), String::new());
    let mut alternatives = Alternatives::Outside;
    let mut has_channel = None;
    for (line, text) in content_lines(text) {
        let record = Record::split(text, &mut cells).filter(|record| {
            record.is_whole
                && *has_channel.get_or_insert(record.channel.is_some()) == record.channel.is_some()
        });
        let Some(record) = record else {
            let remedy = "write `recording channel start duration label`, with times in seconds";
            let cause = format!("{} is not a CTM line", quote(text));
            return Err(Error::new(cause, remedy).at_line(line));
        };
        name.clear();
        name.extend([record.key, "\n", record.channel.unwrap_or_default()]);
        name.extend(["\n", record.speaker.unwrap_or_default()]);
        let index = utterances.get_index_of(&name).unwrap_or_else(|| {
            let mut utterance = Utterance::starting(line, Some(record.key));
            utterance.channel = record.channel.map(str::to_owned);
            utterance.speaker = record.speaker.map(str::to_owned);
            utterances.insert_full(name.clone(), utterance).0
        });
        if alternatives.keeps(record.label) {
            let utterance = &mut utterances[index];
            record.add_to(utterance, labeller).at_line(line)?;
        }
    }
    if alternatives != Alternatives::Outside {
        let cause = "an `<ALT_BEGIN>` has no `<ALT_END>`";
        return Err(Error::new(
            cause,
            "the file may be cut short, so make it again",
        ));
    }
    for Utterance { tokens, .. } in utterances.values_mut() {
        if tokens.iter().all(|token| token.start.is_some()) {
            tokens.sort_by(|a, b| a.start.unwrap_or(0.0).total_cmp(&b.start.unwrap_or(0.0)));
        }
    }
    Ok(utterances.into_values().collect())
}

/// Lines without comments, empty spreadsheet rows, and a header with whatever stands above it.
fn content_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_header = |line: &str| {
        let names: Vec<_> = line.split([' ', '\t', ',', ';']).map(column_name).collect();
        let has = |start: &&str| names.iter().any(|name| name.starts_with(start));
        let has_start = ["start", "begin", "tbeg"].iter().any(has);
        !line.starts_with(";;") && has_start && ["dur", "tdur"].iter().any(has)
    };
    let header = filled_lines(text)
        .take(TITLE_LINES)
        .take_while(|(_, line)| Record::split(line, &mut Cells::default()).is_none())
        .find(|(_, line)| is_header(line))
        .map_or(0, |(number, _)| number);
    filled_lines(text).filter(move |(number, line)| {
        *number > header
            && !line.starts_with(";;")
            && !line.starts_with("# ")
            && !line.chars().all(|c| matches!(c, ',' | ';'))
    })
}

struct Record<'a> {
    key: &'a str,
    channel: Option<&'a str>,
    start: &'a str,
    duration: &'a str,
    label: &'a str,
    /// How many fields follow the label.
    extra: usize,
    /// Whether those are all numbers, or else a confidence, a type and a speaker.
    is_whole: bool,
    speaker: Option<&'a str>,
}

impl<'a> Record<'a> {
    /// Splits at white space or, as a spreadsheet saves it, into quoted or separated `cells`.
    fn split(line: &'a str, cells: &'a mut Cells) -> Option<Self> {
        let spaced = Self::from_fields(line.split_whitespace());
        let tabbed_label = || line.split('\t').nth(4).unwrap_or_default();
        let is_spaced = |record: &Self| {
            let label_has_spaces = record.extra > 0 && tabbed_label().contains(' ');
            !record.key.ends_with([';', '"']) && !record.key.contains(',') && !label_has_spaces
        };
        if spaced.as_ref().is_some_and(is_spaced) {
            return spaced;
        }
        let found = Separator::ALL.into_iter().any(|separator| {
            cells.split(0, line, separator) == Ok(true)
                && Record::from_fields(cells.iter()).is_some()
        });
        if found {
            Self::from_fields(cells.iter())
        } else {
            spaced
        }
    }

    fn from_fields(mut fields: impl Iterator<Item = &'a str>) -> Option<Self> {
        let is_time = |field: &str| field == "*" || is_unsigned(field);
        let (key, second) = (fields.next()?, fields.next()?);
        let (third, fourth) = (fields.next()?, fields.next()?);
        let fifth = fields.next();
        let (channel, start, duration, label) = match fifth {
            Some(label) if is_time(fourth) && !second.contains('.') => {
                (Some(second), third, fourth, label)
            }
            // Without a channel the start has a fraction; `utt 1 0.5 0.2` has lost its label.
            _ if second.contains(['.', ',']) || !is_time(fourth) => (None, second, third, fourth),
            _ => return None,
        };
        let extras = Vec::from_iter(
            fifth
                .filter(|_| channel.is_none())
                .into_iter()
                .chain(fields),
        );
        let is_absent = |field: &str| ["", "NA", "<NA>", "null"].contains(&field);
        let is_number = |field: &&str| is_absent(field) || parse_number(field).is_some();
        let is_typed = matches!(&extras[..], [confidence, kind] | [confidence, kind, _]
            if is_number(confidence) && TOKEN_TYPES.contains(&kind.to_lowercase().as_str()));
        (is_time(start) && is_time(duration) && !key.is_empty()).then(|| Self {
            key,
            channel,
            start,
            duration,
            label,
            extra: extras.len(),
            is_whole: is_typed || extras.iter().all(is_number),
            speaker: extras
                .get(2)
                .copied()
                .filter(|name| is_typed && !is_absent(name)),
        })
    }

    fn add_to(&self, utterance: &mut Utterance, labeller: &mut Labeller<'_>) -> Result<()> {
        let time = |field| (field != "*").then(|| parse_seconds(field)).transpose();
        let start = time(self.start)?;
        // Rounding makes one token's end equal the next one's start, as it is in decimal.
        let end = match (start, time(self.duration)?) {
            (Some(start), Some(length)) => {
                Some((((start + length) * 1e9).round() / 1e9).max(start))
            }
            _ => None,
        };
        if self.label.contains(';') {
            labeller.push(&mut utterance.tokens, &without_tags(self.label), start, end)
        } else {
            labeller.push(&mut utterance.tokens, self.label, start, end)
        }
    }
}

/// SCTK writes `word;tag;tag`, and `\;` for a semicolon in the word.
fn without_tags(label: &str) -> String {
    let mut semicolons = label.match_indices(';').map(|(at, _)| at);
    let tags = semicolons.find(|&at| at > 0 && !label[..at].ends_with('\\'));
    label[..tags.unwrap_or(label.len())].replace("\\;", ";")
}

/// Where a line stands in SCTK's `<ALT_BEGIN> … <ALT> … <ALT_END>`, of which the first branch is
/// read.
#[derive(PartialEq)]
enum Alternatives {
    Outside,
    First,
    Later,
}

impl Alternatives {
    fn keeps(&mut self, label: &str) -> bool {
        *self = match label {
            "<ALT_BEGIN>" => Self::First,
            "<ALT>" => Self::Later,
            "<ALT_END>" => Self::Outside,
            _ => return *self == Self::Outside || *self == Self::First && label != "@",
        };
        false
    }
}
