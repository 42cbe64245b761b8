//! The sections of an audit's `report.html`.

use itertools::Itertools;
use maud::{Markup, html};

use super::content::{Audit, Exposure};
use super::tables::{self, in_words, whole_percent};
use crate::html::{Row, Table, document};
use crate::page::{DET, gallery, what_was_run, with_contents};
use crate::plot::AuditFigures;
use crate::text::printable;
use crate::{Provenance, ResultMetrics};

/// The page shows this many of the most exposed speakers.
const SPEAKERS_SHOWN: usize = 10;

const ATTACKERS: [(&str, &str); 4] = [
    ("Original", "No attack: nothing is anonymised."),
    (
        "Ignorant",
        "Tests anonymised speech against original enrolment, with a system that was fitted on original speech alone.",
    ),
    (
        "Lazy-informed",
        "The same system, with the enrolment anonymised too.",
    ),
    (
        "Semi-informed",
        "The background that the system is fitted on is anonymised as well.",
    ),
];
const DISCLOSURE: &str = "Linkability runs from 0, where scores cannot link two samples of one speaker, \
    to 1. ZEBRA is the evidence that scores disclose on average, from 0 to 0.721 bits. The worst case is the \
    log₁₀ of the strongest likelihood ratio for any one trial, tagged A below 1, B below 2, C below 4, and \
    then D to F; more trials can show a worse one. Top-1 is how often the right speaker comes first among \
    so many.";
const IDENTIFICATION: &str = "How often the strongest attacker ranks the right speaker first, in crowds \
    that are drawn from those whom the same side is tested against. Vectors and scores from elsewhere cannot \
    be cut short.";

pub(super) fn audit(
    audit: &Audit,
    strongest: &ResultMetrics,
    figures: &AuditFigures,
    provenance: &Provenance,
) -> String {
    let rates = Some(error_rates(audit, strongest));
    let disclosed = Some(disclosure(audit, strongest));
    let crowds = gallery(&figures.identification, IDENTIFICATION);
    let sections = [
        ("left", "How much identity is left", rates),
        ("disclosure", "What is disclosed", disclosed),
        ("identification", "Identification in a crowd", crowds),
        ("speakers", "The most exposed speakers", speakers(audit)),
        ("det", "DET curves", gallery(&figures.det, DET)),
        ("run", "What was run", what_was_run(provenance)),
    ];
    let title = format!("Privacy audit: {}", printable(&provenance.title));
    document(&title, with_contents(&sections, &audit.attacks, provenance))
}

fn error_rates(audit: &Audit, strongest: &ResultMetrics) -> Markup {
    html! {
        p.lead { (printable(&tables::headline(audit, strongest))) }
        p { (tables::worst_figures(audit)) }
        @if let Some(note) = tables::untouched(audit) { p { (printable(&note)) } }
        (tables::error_rates(audit).html(|_| None))
        @if let Some(grid) = tables::group_error_rates(audit) { (grid.scrolling(|_| None)) }
        dl.small { @for (name, meaning) in ATTACKERS { dt { (name) } dd { (meaning) } } }
        p.small {
            "A higher rate is more private. The strongest attack was picked on these very trials, so its \
             rate is a little low."
        }
    }
}

fn disclosure(audit: &Audit, strongest: &ResultMetrics) -> Markup {
    let order = |result: &&ResultMetrics| (std::cmp::Reverse(result.attacker), result.enrol_sides);
    let grid = tables::disclosure(audit.attacks.results().sorted_by_key(order));
    html! { p { (DISCLOSURE) } (grid.scrolling(|row| (row == strongest).then_some("best"))) }
}

fn speakers(audit: &Audit) -> Option<Markup> {
    let (all, widest) = (&audit.speakers, audit.widest()?);
    let row = |own: &Exposure| {
        let evidence =
            html! { ul { @for each in &own.evidence { li { (printable(&in_words(each))) } } } };
        Row::default()
            .words("Speaker", &own.speaker)
            .number("Trials", &own.trials.to_string())
            .number("First", &whole_percent(own.top1))
            .cell(
                "First by each kind of evidence, and what adds most to it",
                "places",
                evidence,
            )
    };
    (!all.is_empty()).then(|| {
        html! {
            p {
                (printable(&tables::found_by(audit, widest)))
                " Equal rates are ordered by the lead over the best other speaker. With few trials \
                 each, the order is rough. " code { "tables/speakers.csv" } " has everyone."
            }
            (Table::from_iter(all.iter().take(SPEAKERS_SHOWN).map(row)).html())
        }
    })
}
