//! The part of a case report in which the strongest evidence can be heard or read.

use maud::{Markup, html};

use super::content::{Case, Role};
use crate::evidence::Member;
use crate::html::{Row, Table};
use crate::picture::{self, SPECTROGRAMS};
use crate::text::printable;
use crate::{Feature, GroupedEvidence, Place};

impl Case {
    /// The page shows this many places of a feature in the known speech, and as many in the questioned.
    pub const SHOWN_PLACES: usize = 2;
}

pub(super) fn section(case: &Case, evidence: &GroupedEvidence) -> Markup {
    let members = evidence.strongest_members();
    let rows = members.iter().map(|Member { feature, group, .. }| {
        let way = if feature.contribution > 0.0 { "raises the score" } else { "lowers the score" };
        let name = html! { b { (printable(&feature.label())) } br; span.small { (printable(group)) ", " (way) } };
        Row::default()
            .cell("Feature", "words", name)
            .cell("Known", "places", in_sample(case, feature, Role::Known))
            .cell("Questioned", "places", in_sample(case, feature, Role::Questioned))
    });
    let places = || members.iter().flat_map(|member| &member.feature.places);
    if places().next().is_none() {
        return html! {};
    }
    html! {
        h3 { "Where they occur in the samples" }
        p.small {
            @if places().any(|place| place.mention.quotation.is_none()) {
                "Each phone is shown where the automatic recogniser is surest of it. The probability says how sure \
                 the recogniser is of the phone, and nothing about the speaker. "
            }
            @if places().any(|place| place.mention.quotation.is_some()) {
                "Words are shown where they first occur, as the system read them. "
            }
            @if places().any(|place| place.clip.is_some()) { "Each clip includes a little of the sound before and \
                after. " (SPECTROGRAMS) }
            @if !case.has_clips { "Clips and quoted text have been left out. " }
            "The examples were not chosen for being alike, and the score rests on all of the speech, not only on them."
        }
        .examples { (Table::from_iter(rows).html()) }
    }
}

fn in_sample(case: &Case, feature: &Feature, role: Role) -> Markup {
    let is_own = |place: &&Place| case.inputs[place.input].role == role;
    let own = feature.places.iter().filter(is_own);
    let rate = match role {
        Role::Known => feature.known,
        Role::Questioned => feature.questioned,
    };
    let shown = Vec::from_iter(own.take(Case::SHOWN_PLACES));
    html! {
        @if shown.is_empty() { span.small { @if rate == Some(0.0) { "Does not occur" } @else { "No clear instance" } } }
        @for each in shown { (place(case, each)) }
    }
}

fn place(case: &Case, place: &Place) -> Markup {
    let input = &case.inputs[place.input];
    let file = input.file.rsplit(['/', '\\']).next().unwrap_or_default();
    let occurrence = &place.mention.occurrence;
    let quotation = place.mention.quotation.as_ref();
    let samples = case.samples.iter();
    let has_several = samples.filter(|sample| sample.role == input.role).count() > 1;
    let mut whereabouts = Vec::from_iter(has_several.then(|| input.sample.clone()));
    whereabouts.push(file.to_owned());
    whereabouts.extend((occurrence.utterance != file).then(|| occurrence.utterance.clone()));
    if let (Some(start), Some(end)) = (occurrence.start, occurrence.end) {
        whereabouts.push(format!("{start:.2}–{end:.2} s"));
    } else if let Some(line) = quotation.and_then(|quotation| quotation.line) {
        whereabouts.push(format!("from line {line}"));
    }
    if quotation.is_none() {
        whereabouts.push(format!("probability {:.2}", occurrence.posterior));
    }
    let whereabouts = printable(&whereabouts.join(", "));
    html! { .place {
        span.small { (whereabouts) }
        @if let Some(quotation) = quotation.filter(|_| case.has_clips) {
            @let [before, token, after] = [&quotation.before, &quotation.token, &quotation.after].map(|text| printable(text));
            q { @if !before.is_empty() { (before) " " } mark { (token) } @if !after.is_empty() { " " (after) } }
        }
        @if let Some(clip) = &place.clip {
            @let heard = format!("{:.2}–{:.2} s", clip.start, clip.end);
            span.small.clip { "; clip " (heard) }
            @let place = [occurrence.start.unwrap_or(clip.start), occurrence.end.unwrap_or(clip.end)];
            (picture::clip(clip, place, &format!("{whereabouts}; clip {heard}")))
        }
    } }
}
