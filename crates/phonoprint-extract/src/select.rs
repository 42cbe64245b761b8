//! Picking one utterance's segments out of a file.

use phonoprint_audio::Channel;
use phonoprint_corpus::{Argument, Span, Token};

use crate::archive::Archive;
use crate::input::{Input, Listing};
use crate::segment::{Body, Segment, have_several_keys};
use crate::{Error, ErrorKind, Result};

/// How far, in seconds, times may run past an utterance's length and still count from its start.
const SLACK: f64 = 0.5;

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
    match spans {
        Some(spans) => found.cut(spans, input),
        None => Ok(found.segments.into_iter().cloned().collect()),
    }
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
    let is_cut = input.selection.spans.is_some() || input.selection.channel.is_some();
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
                "has {count} vectors without names, for {} manifest rows of {} sides; give one a \
                 row or one a side",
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
        let all = self
            .segments
            .iter()
            .filter_map(|&segment| segment.channel.as_deref());
        let mut channels: Vec<&str> = all.collect();
        channels.sort_unstable();
        channels.dedup();
        let wanted = input.selection.channel.as_deref();
        if let Some(wanted) = wanted
            && channels.is_empty()
            && input.listing.is_none()
        {
            let path = input.path().display();
            tracing::warn!("{path} has no channels, so all of it is used, not channel {wanted:?}");
        }
        let is_shared_recording = self.is_recording && input.is_shared();
        let problem = match (wanted, channels.len()) {
            (_, 0) | (None, 1) => return Ok(()),
            (Some(_), 1) if !is_shared_recording => return Ok(()),
            (Some(wanted), _) if same_channel(wanted, "mix") => return Ok(()),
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
                "holds the channels or speakers {channels:?}; choose one, in a manifest by a \
                 `channel` column"
            ),
        };
        Err(Error::bad_file(input.path(), problem).cured_by(Argument::Channel))
    }

    fn cut(&self, spans: &[Span], input: &Input) -> Result<Vec<Segment>> {
        let mut cut = Vec::new();
        for &segment in &self.segments {
            if let Body::Tokens(tokens) = &segment.body
                && self.has_times_of_recording(tokens, spans)
            {
                cut.extend(
                    spans
                        .iter()
                        .map(|span| segment.with_tokens(within(tokens, span))),
                );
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
