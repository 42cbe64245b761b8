//! Picking one utterance's entries out of a file.

use phonoprint_audio::Channel;
use phonoprint_corpus::Token;

use crate::archive::Archive;
use crate::input::Listing;
use crate::segment::{Body, Entry};
use crate::{Error, Input, Result, Span};

/// How far, in seconds, times may run past an utterance's length and still count from its start.
const SLACK: f64 = 0.5;

/// What a file's entries were matched to.
#[derive(Clone, Copy, PartialEq)]
enum Match {
    Utterance,
    /// A whole recording, of which the utterance may be one channel and one stretch.
    Recording,
}

/// The entries of `archive` that `input` means. They are empty if an earlier row of its side took them.
pub(crate) fn select(archive: &Archive, input: &Input) -> Result<Vec<Entry>> {
    let (entries, matched) = match &input.listing {
        Some(listing) => find(archive, input, listing)?,
        None if input.spans.is_some() && archive.has_several_keys() => {
            return Err(Error::in_file(
                &input.path,
                "holds several recordings or utterances, so it cannot be cut by time; give a file of one",
            ));
        }
        None => (archive.entries.iter().collect(), Match::Recording),
    };
    let entries = in_channel(entries, input, matched)?;
    let Some(spans) = &input.spans else {
        return Ok(entries.into_iter().cloned().collect());
    };
    let mut cut = Vec::new();
    for entry in entries {
        match &entry.body {
            Body::Tokens(tokens) if is_of_recording(tokens, spans, matched) => {
                let within = |span| Entry {
                    body: Body::Tokens(within(tokens, span).into()),
                    ..entry.clone()
                };
                cut.extend(spans.iter().map(within));
            }
            _ if input.listing.is_none() || (matched == Match::Recording && input.is_shared()) => {
                let problem = "only audio and timed tokens can be cut by time; give a file of the one speaker's speech";
                return Err(Error::in_file(&input.path, problem));
            }
            _ if matched == Match::Recording
                && !input.listing.as_ref().is_some_and(Listing::is_first) => {}
            _ => cut.push(entry.clone()),
        }
    }
    Ok(cut)
}

fn find<'a>(
    archive: &'a Archive,
    input: &Input,
    listing: &Listing,
) -> Result<(Vec<&'a Entry>, Match)> {
    if let Some(entries) = archive.get(&listing.utt) {
        return Ok((entries, Match::Utterance));
    }
    let once = |entries| {
        if listing.is_first() || input.spans.is_some() {
            entries
        } else {
            Vec::new()
        }
    };
    let is_cut = input.spans.is_some() || input.channel.is_some();
    let all = || archive.entries.iter().collect();
    if !listing
        .siblings
        .iter()
        .any(|sibling| archive.get(sibling).is_some())
    {
        let names = listing
            .recordings
            .iter()
            .filter(|name| is_cut || **name == listing.side);
        if let Some(entries) = names.into_iter().find_map(|name| archive.get(name)) {
            return Ok((once(entries), Match::Recording));
        }
        let named = archive
            .entries
            .iter()
            .filter(|entry| !matches!(entry.body, Body::Lattice(_)));
        if let Some(other) = named
            .filter_map(|entry| entry.key.as_ref())
            .find(|key| !input.is_shared() && listing.all.contains(*key))
        {
            return Err(Error::in_file(
                &input.path,
                format!(
                    "holds utterance {other:?} in place of {:?}; check the stream's path",
                    listing.utt
                ),
            ));
        }
        let is_lone_lattice = matches!(
            archive.entries[..],
            [Entry {
                body: Body::Lattice(_),
                ..
            }]
        );
        if listing.own_file
            || (is_lone_lattice && input.is_shared() && listing.is_patterned && !is_cut)
        {
            return Ok((all(), Match::Utterance));
        }
        if let Some(Entry {
            key: None,
            body: Body::Vector(_),
            ..
        }) = archive.entries.first()
        {
            return by_position(archive, input, listing).map(|entries| (entries, Match::Utterance));
        }
        if !input.is_shared() || (is_cut && !archive.has_several_keys()) {
            return Ok((once(all()), Match::Recording));
        }
    }
    Err(Error::Missing(format!(
        "{}: has nothing for utterance {:?}",
        input.path.display(),
        listing.utt
    )))
}

/// Vectors without names follow the manifest's rows, or else its sides.
fn by_position<'a>(
    archive: &'a Archive,
    input: &Input,
    listing: &Listing,
) -> Result<Vec<&'a Entry>> {
    match archive.entries.len() {
        found if found == listing.row.1 => Ok(vec![&archive.entries[listing.row.0]]),
        found if found == listing.owner.1 => Ok(listing
            .is_first()
            .then(|| &archive.entries[listing.owner.0])
            .into_iter()
            .collect()),
        found => Err(Error::in_file(
            &input.path,
            format!(
                "has {found} vectors without names, for {} manifest rows of {} sides; give one a row or one a side",
                listing.row.1, listing.owner.1
            ),
        )),
    }
}

/// Two speakers' channels are never taken together unless the user says `mix`.
fn in_channel<'a>(
    mut entries: Vec<&'a Entry>,
    input: &Input,
    matched: Match,
) -> Result<Vec<&'a Entry>> {
    let same = |a: &str, b: &str| {
        a == b
            || a.parse::<Channel>()
                .is_ok_and(|a| b.parse().is_ok_and(|b: Channel| a == b))
    };
    let mut channels: Vec<&str> = entries
        .iter()
        .filter_map(|entry| entry.channel.as_deref())
        .collect();
    channels.sort_unstable();
    channels.dedup();
    let must_choose = channels.len() > 1
        || (matched == Match::Recording && input.is_shared() && !channels.is_empty());
    let problem = match input.channel.as_deref() {
        Some(wanted) if input.listing.is_none() && channels.is_empty() => {
            tracing::warn!(
                "{} has no channels, so all of it is used, not channel {wanted:?}",
                input.path.display()
            );
            return Ok(entries);
        }
        _ if !must_choose => return Ok(entries),
        Some(wanted) if same(wanted, "mix") => return Ok(entries),
        Some(wanted) if channels.iter().any(|channel| same(channel, wanted)) => {
            entries.retain(|entry| {
                entry
                    .channel
                    .as_deref()
                    .is_some_and(|channel| same(channel, wanted))
            });
            return Ok(entries);
        }
        None if channels.len() == 1 => return Ok(entries),
        Some(wanted) => format!(
            "has no channel {wanted:?} for {:?}, only {channels:?}; correct the channel",
            input.name()
        ),
        None => format!(
            "holds the channels or speakers {channels:?}; choose one with a `channel` column or --channel"
        ),
    };
    Err(Error::in_file(&input.path, problem))
}

/// Whether the tokens' times count from the start of the recording and not of the utterance.
fn is_of_recording(tokens: &[Token], spans: &[Span], matched: Match) -> bool {
    let Some(last) = tokens
        .iter()
        .rev()
        .find_map(|token| token.end.or(token.start))
    else {
        return false;
    };
    matched == Match::Recording
        || spans
            .iter()
            .all(|span| span.end.is_some_and(|end| last > end - span.start + SLACK))
}

/// The tokens whose middle lies in the span. One without times goes with the one before it.
fn within(tokens: &[Token], span: &Span) -> Vec<Token> {
    let mut middle = tokens.iter().find_map(|token| token.start).unwrap_or(0.0);
    let is_inside = |token: &&Token| {
        middle = token
            .start
            .map_or(middle, |start| (start + token.end.unwrap_or(start)) / 2.0);
        middle >= span.start && span.end.is_none_or(|end| middle < end)
    };
    tokens.iter().filter(is_inside).cloned().collect()
}
