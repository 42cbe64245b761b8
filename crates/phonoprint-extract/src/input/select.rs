//! Picking one utterance's segments out of a file.

use phonoprint_audio::Channel;
use phonoprint_corpus::{Argument, Span, Token};

use super::archive::{Archive, Shelf};
use super::inputs::Listing;
use super::speaker::{distinct, keep_speaker, refuse_several_speakers};
use crate::reading::segment::{Body, Segment, have_several_keys};
use crate::{Error, ErrorKind, Input, Result, Selection};

/// How far, in seconds, times may run past an utterance's length and still count from its start.
const SLACK: f64 = 0.5;
/// The channel that stands for all channels and speakers together.
const MIX: &str = "mix";

/// Some of a file's segments, and what they were matched to.
struct Found<'a> {
    segments: Vec<&'a Segment>,
    /// Whether they are a whole recording, of which the utterance may be one channel or stretch.
    is_recording: bool,
}

/// The segments that `input` means. There are none if an earlier row of its side took them.
pub(crate) fn select(archive: &Archive, input: &Input) -> Result<Vec<Segment>> {
    let spans = &input.selection.spans;
    let mut found = match &input.listing {
        Some(listing) => find(archive, input, listing)?,
        None if spans.is_some() && have_several_keys(&archive.segments) => {
            let problem = "holds several recordings or utterances, so it cannot be cut by time; \
                           give a file of one";
            return Err(Error::bad_file(input.path(), problem));
        }
        None => Found::recording(archive.segments.iter().collect(), input),
    };
    found.keep_channel(input)?;
    found.keep_speaker(input)?;
    let mut segments = match spans {
        Some(spans) => found.cut(spans, input)?,
        None => found.segments.into_iter().cloned().collect(),
    };
    segments.iter_mut().try_for_each(Shelf::bring_back)?;
    if input.selection.channel.as_deref() != Some(MIX) {
        refuse_several_speakers(&segments, input.path())?;
    }
    Ok(segments)
}

fn find<'a>(archive: &'a Archive, input: &Input, listing: &Listing) -> Result<Found<'a>> {
    if let Some(segments) = archive.get(&listing.utt) {
        return Ok(Found::utterance(segments));
    }
    let lacking = || {
        let problem = format!("has nothing for utterance {:?}", listing.utt);
        Error::at(ErrorKind::Missing, input.path(), problem)
    };
    // A file that is keyed by the side's other utterances should have had this one too.
    if listing
        .siblings
        .iter()
        .any(|utt| archive.get(utt).is_some())
    {
        return Err(lacking());
    }
    let Selection {
        spans,
        channel,
        speaker_label,
        ..
    } = &input.selection;
    let is_cut = spans.is_some() || channel.is_some() || speaker_label.is_some();
    for name in &listing.recordings {
        if (is_cut || *name == listing.side)
            && let Some(segments) = archive.get(name)
        {
            return Ok(Found::recording(segments, input));
        }
    }
    refuse_another_utterance(archive, input, listing)?;

    // No key names the utterance, so the way that the manifest names the file decides.
    let all: Vec<&Segment> = archive.segments.iter().collect();
    let is_lone_lattice = matches!(all[..], [only] if matches!(only.body, Body::Lattice(_)));
    let has_nameless_vectors = (all.first())
        .is_some_and(|first| first.key.is_none() && matches!(first.body, Body::Vector(_)));
    if listing.has_own_file
        || (is_lone_lattice && input.is_shared() && listing.is_patterned && !is_cut)
    {
        Ok(Found::utterance(all))
    } else if has_nameless_vectors {
        by_position(&all, input, listing).map(Found::utterance)
    } else if !input.is_shared() || (is_cut && !have_several_keys(&archive.segments)) {
        Ok(Found::recording(all, input))
    } else {
        Err(lacking())
    }
}

/// Refuses a side's own file that is keyed by another of the manifest's utterances. The names in
/// lattices are often left over from the recogniser, so they do not count.
fn refuse_another_utterance(archive: &Archive, input: &Input, listing: &Listing) -> Result<()> {
    if input.is_shared() {
        return Ok(());
    }
    for segment in &archive.segments {
        if let Some(key) = &segment.key
            && !matches!(segment.body, Body::Lattice(_))
            && listing.all_utterances.contains(key)
        {
            let utt = &listing.utt;
            let problem =
                format!("holds utterance {key:?} in place of {utt:?}; check the stream's path");
            return Err(Error::bad_file(input.path(), problem));
        }
    }
    Ok(())
}

/// Vectors without names follow the manifest's rows, or else its sides.
fn by_position<'a>(
    all: &[&'a Segment],
    input: &Input,
    listing: &Listing,
) -> Result<Vec<&'a Segment>> {
    let (rows, sides) = (listing.among_rows, listing.among_sides);
    match all.len() {
        count if count == rows.count => Ok(vec![all[rows.index]]),
        count if count == sides.count && input.is_first() => Ok(vec![all[sides.index]]),
        count if count == sides.count => Ok(Vec::new()),
        count => {
            let problem = format!(
                "has {count} vectors without names, for {} manifest rows of {} sides; give one vector for each row, \
                 or one for each side",
                rows.count, sides.count
            );
            Err(Error::bad_file(input.path(), problem))
        }
    }
}

impl<'a> Found<'a> {
    fn utterance(segments: Vec<&'a Segment>) -> Self {
        Self {
            segments,
            is_recording: false,
        }
    }

    /// A side's rows that all name one whole recording mean that recording once.
    fn recording(mut segments: Vec<&'a Segment>, input: &Input) -> Self {
        if !input.is_first() && input.selection.spans.is_none() {
            segments.clear();
        }
        Self {
            segments,
            is_recording: true,
        }
    }

    /// Two speakers' channels are never taken together unless the user says `mix`.
    fn keep_channel(&mut self, input: &Input) -> Result<()> {
        let channels = distinct(
            self.segments
                .iter()
                .filter_map(|own| own.channel.as_deref()),
        );
        let wanted = input.selection.channel.as_deref();
        let is_shared_recording = self.is_recording && input.is_shared();
        if channels.is_empty() {
            return match wanted.filter(|wanted| !same_channel(wanted, MIX)) {
                Some(wanted) => self.keep_speaker_as_channel(wanted, input),
                None => Ok(()),
            };
        }
        let problem = match (wanted, channels.len()) {
            (None, 1) => return Ok(()),
            (None, _) if input.selection.speaker_label.is_some() => return Ok(()),
            (Some(_), 1) if !is_shared_recording && input.stated.channel.is_none() => return Ok(()),
            (Some(wanted), _) if same_channel(wanted, MIX) => return Ok(()),
            (Some(wanted), _) if channels.iter().any(|own| same_channel(own, wanted)) => {
                let is_wanted = |own: &str| same_channel(own, wanted);
                (self.segments).retain(|segment| segment.channel.as_deref().is_some_and(is_wanted));
                return Ok(());
            }
            (Some(wanted), _) => format!(
                "has no channel {wanted:?} for {:?}, only {channels:?}; correct the channel",
                input.name()
            ),
            (None, _) => format!(
                "holds the channels {channels:?}; choose one (a manifest does so in a `channel` column)"
            ),
        };
        Err(Error::bad_file(input.path(), problem).cured_by(Argument::Channel))
    }

    /// In a file without channels, a channel may be a speaker's label, as `A` and `SPEAKER_00` are.
    fn keep_speaker_as_channel(&mut self, wanted: &str, input: &Input) -> Result<()> {
        let is_wanted = |own: &&Segment| own.speaker.as_deref() == Some(wanted);
        let Selection {
            spans,
            speaker_label,
            ..
        } = &input.selection;
        if speaker_label.is_none() && self.segments.iter().any(is_wanted) {
            return keep_speaker(&mut self.segments, wanted, input.path());
        }
        // A manifest's channel may be meant for another stream, but then the file is one side's.
        let is_only_choice = spans.is_none() && speaker_label.is_none();
        let is_needed = self.is_recording && input.is_shared() && is_only_choice;
        if self.segments.is_empty() || input.stated.channel.is_none() && !is_needed {
            return Ok(());
        }
        let speakers = distinct(
            self.segments
                .iter()
                .filter_map(|own| own.speaker.as_deref()),
        );
        let problem = format!("has no channels, so {wanted:?} cannot be chosen");
        if speakers.is_empty() {
            let problem = format!("{problem}; give a file of the one speaker, and no channel");
            return Err(Error::bad_file(input.path(), problem));
        }
        let problem = format!("{problem}; choose one of the speakers {speakers:?} instead");
        Err(Error::bad_file(input.path(), problem).cured_by(Argument::SpeakerLabel))
    }

    fn keep_speaker(&mut self, input: &Input) -> Result<()> {
        let has_speakers = self.segments.iter().any(|own| own.speaker.is_some());
        let channels = distinct(
            self.segments
                .iter()
                .filter_map(|own| own.channel.as_deref()),
        );
        let label = if has_speakers || channels.len() > 1 {
            input.selection.speaker_label.as_deref()
        } else {
            input.unaided_speaker_label()
        };
        match label.filter(|_| !self.segments.is_empty()) {
            Some(label) => keep_speaker(&mut self.segments, label, input.path()),
            None => Ok(()),
        }
    }

    fn cut(&self, spans: &[Span], input: &Input) -> Result<Vec<Segment>> {
        let mut cut = Vec::new();
        for &segment in &self.segments {
            if let Body::Tokens(tokens) = &segment.body
                && self.has_times_of_recording(tokens, spans)
            {
                // Most of a file's many phrases lie outside any one span.
                let parts = spans.iter().map(|span| within(tokens, span));
                let parts = parts.filter(|part| self.segments.len() == 1 || !part.is_empty());
                cut.extend(parts.map(|part| segment.with_tokens(part)));
            } else if input.listing.is_none() || (self.is_recording && input.is_shared()) {
                let problem = "only audio and timed tokens can be cut by time; give a file of the \
                               one speaker's speech";
                return Err(Error::bad_file(input.path(), problem));
            } else if !self.is_recording || input.is_first() {
                cut.push(segment.clone());
            }
        }
        Ok(cut)
    }

    /// Whether the tokens' times count from the start of the recording and not of the utterance.
    fn has_times_of_recording(&self, tokens: &[Token], spans: &[Span]) -> bool {
        let Some(last) = tokens
            .iter()
            .rev()
            .find_map(|token| token.end.or(token.start))
        else {
            return false;
        };
        self.is_recording
            || spans
                .iter()
                .all(|span| last > span.end - span.start + SLACK)
    }
}

/// Whether two names mean one channel, as `1` and `A` do.
fn same_channel(one: &str, other: &str) -> bool {
    let parsed = one.parse::<Channel>().ok();
    one == other || (parsed.is_some() && parsed == other.parse().ok())
}

/// The tokens whose middle lies in the span. One without times goes with the one before it.
fn within(tokens: &[Token], span: &Span) -> Vec<Token> {
    let mut middle = tokens.iter().find_map(|token| token.start).unwrap_or(0.0);
    let mut inside = Vec::new();
    for token in tokens {
        if let Some(start) = token.start {
            middle = (start + token.end.unwrap_or(start)) / 2.0;
        }
        if (span.start..span.end).contains(&middle) {
            inside.push(token.clone());
        }
    }
    inside
}
