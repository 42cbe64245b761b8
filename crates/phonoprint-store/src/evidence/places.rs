//! Finding a case's strongest features in both of its samples.

use std::collections::BTreeMap;

use phonoprint_corpus::Span;
use phonoprint_error::Result;
use phonoprint_extract::{Needs, Streams, View};
use phonoprint_report::{Case, Feature, GroupedEvidence, Place, Role};

use crate::report::case_files::CaseFile;

/// A feature keeps this many places in each file.
const MOST_IN_A_FILE: usize = 100;
/// A phone that the recogniser is less sure of than this is no example of it.
const LEAST_POSTERIOR: f64 = 0.3;

/// Gives the strongest features their places in `files`. Without `has_clips` those are only times and
/// lines.
pub(crate) fn add_places(
    evidence: &mut GroupedEvidence,
    files: &[CaseFile],
    streams: &Streams,
    needs: &Needs,
    has_clips: bool,
) -> Result<()> {
    let mut by_stream: BTreeMap<String, Vec<&mut Feature>> = BTreeMap::new();
    let strongest = evidence.strongest();
    for (at, group) in evidence.groups.iter_mut().enumerate() {
        let members = group.members.iter_mut().enumerate();
        let chosen = members.filter(|(member, _)| strongest.contains(&[at, *member]));
        by_stream
            .entry(group.stream.clone())
            .or_default()
            .extend(chosen.map(|(_, feature)| feature));
    }
    for (stream, features) in &mut by_stream {
        let Some(view) = view_of_places(stream, streams, needs) else {
            continue;
        };
        let stream = &view.stream;
        let labels = Vec::from_iter(features.iter().map(|feature| feature.name.clone()));
        for (input, file) in files.iter().enumerate() {
            let Some(exhibit) = file.exhibits.get(stream.as_str()) else {
                continue;
            };
            for (feature, mut mentions) in features.iter_mut().zip(exhibit.mentions(view, &labels)?)
            {
                mentions.retain(|mention| mention.occurrence.posterior >= LEAST_POSTERIOR);
                mentions.sort_by(|a, b| b.occurrence.posterior.total_cmp(&a.occurrence.posterior));
                for mut mention in mentions.into_iter().take(MOST_IN_A_FILE) {
                    if let Some(quotation) = mention.quotation.as_mut().filter(|_| !has_clips) {
                        quotation.before.clear();
                        quotation.after.clear();
                    }
                    feature.places.push(Place {
                        input,
                        mention,
                        clip: None,
                    });
                }
            }
        }
        for feature in features.iter_mut() {
            let posterior = |place: &Place| place.mention.occurrence.posterior;
            feature
                .places
                .sort_by(|a, b| posterior(b).total_cmp(&posterior(a)));
        }
        if has_clips {
            add_clips(features, stream, files)?;
        }
    }
    Ok(())
}

/// The view in which a stream's items are found. The voice has no tokens of its own, so its phones are found
/// by another stream that hears phones in the same recordings.
fn view_of_places<'a>(stream: &str, streams: &Streams, needs: &'a Needs) -> Option<&'a View> {
    let with_places = || needs.views().filter(|view| view.has_places());
    let hears_same = |view: &&View| {
        let (own, other) = (&streams[stream], &streams[&view.stream]);
        own.has_audio()
            && other.has_audio()
            && own.pattern == other.pattern
            && !other.tokens.has_words
    };
    let own = with_places().find(|view| view.stream == stream);
    own.or_else(|| with_places().find(hears_same))
}

/// Cuts a clip for each place that the page shows.
fn add_clips(features: &mut [&mut Feature], stream: &str, files: &[CaseFile]) -> Result<()> {
    let mut by_file: BTreeMap<usize, Vec<(Span, &mut Place)>> = BTreeMap::new();
    for feature in features {
        let (known, questioned): (Vec<_>, Vec<_>) = feature
            .places
            .iter_mut()
            .partition(|place| files[place.input].entry.role == Role::Known);
        for place in [known, questioned]
            .into_iter()
            .flat_map(|own| own.into_iter().take(Case::SHOWN_PLACES))
        {
            let occurrence = &place.mention.occurrence;
            if let (Some(start), Some(end)) = (occurrence.start, occurrence.end) {
                by_file
                    .entry(place.input)
                    .or_default()
                    .push((Span { start, end }, place));
            }
        }
    }
    for (input, wanted) in by_file {
        let (stretches, places): (Vec<Span>, Vec<&mut Place>) = wanted.into_iter().unzip();
        let clips = files[input].exhibits[stream].excerpts(&stretches)?;
        for (place, clip) in places.into_iter().zip(clips.into_iter().flatten()) {
            place.clip = Some(clip);
        }
    }
    Ok(())
}
