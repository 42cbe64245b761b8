//! The headline of an audit, and the columns of its tables.

use phonoprint_corpus::Attacker;

use super::content::{Audit, Exposure, Giveaway};
use crate::grid::Grid;
use crate::metrics::label;
use crate::tables::{GroupRow, INTERVAL, eer_range, sides, worst_case};
use crate::text::{counted, fixed, percent};
use crate::{GroupMetrics, ResultMetrics};

const MOST_GROUPS_IN_A_SENTENCE: usize = 4;

pub(super) fn headline(audit: &Audit, strongest: &ResultMetrics) -> String {
    let mut text = format!(
        "The strongest attack is {} ({}). Its equal error rate is {}%",
        strongest.attacker.map_or("", Attacker::name),
        label(&strongest.system, strongest.enrol_sides),
        percent(strongest.eer)
    );
    if let Some(interval) = strongest.eer_interval() {
        text += &format!(
            " (95% interval {} to {})",
            percent(interval.low),
            percent(interval.high)
        );
    }
    text += ", where 50% would be chance";
    let original = audit
        .counted(&audit.original)
        .filter(|own| own.enrol_sides == strongest.enrol_sides);
    if let Some(eer) = original.map(|own| own.eer).reduce(f64::min) {
        text += &format!(" and the best on the original speech is {}%", percent(eer));
    }
    if let Some(top) = strongest.in_largest_crowd(1.0) {
        let rate = whole_percent(top.top1);
        text += &format!(
            ". It picks the right one of {} speakers {rate} of the time",
            top.crowd
        );
    }
    let of_group = |own: &GroupMetrics| Some(format!("{}% for “{}”", percent(own.eer?), own.group));
    let groups = Vec::from_iter(strongest.groups.iter().filter_map(of_group));
    if (1..=MOST_GROUPS_IN_A_SENTENCE).contains(&groups.len()) {
        text += &format!(". By group, its equal error rate is {}", groups.join(", "));
    }
    text + "."
}

/// Says which systems read material that the anonymiser left as it is, if any do.
pub(super) fn untouched(audit: &Audit) -> Option<String> {
    let consequence = if audit.counts(audit.untouched.first()?) {
        "No other system was run, so these figures say nothing of the anonymiser"
    } else {
        "Their figures are shown, but they say nothing of the anonymiser and are kept out of the headline"
    };
    Some(format!(
        "These systems read material that is the same before and after anonymising: {}. {consequence}.",
        audit.untouched.join(", ")
    ))
}

/// The worst of each figure, which need not be the strongest attack's.
pub(super) fn worst_figures(audit: &Audit) -> String {
    let results = || audit.counted(&audit.attacks);
    let greatest =
        |figure: fn(&ResultMetrics) -> Option<f64>| results().filter_map(figure).reduce(f64::max);
    let top1 = greatest(|result| Some(result.in_largest_crowd(1.0)?.top1));
    let worst = results().max_by(|a, b| a.zebra.worst_case.total_cmp(&b.zebra.worst_case));
    let figures = [
        top1.map(|rate| format!("top-1 {}", whole_percent(rate))),
        greatest(|result| result.linkability).map(|own| format!("linkability {}", fixed(own, 2))),
        greatest(|result| Some(result.zebra.expected))
            .map(|bits| format!("ZEBRA {} bits", fixed(bits, 3))),
        worst.map(|result| format!("worst case {}", worst_case(result))),
    ];
    let figures = Vec::from_iter(figures.into_iter().flatten());
    format!(
        "The highest figures of any attack are: {}.",
        figures.join(", ")
    )
}

/// A row for each result on the `original` speech, with every attacker's EER beside it.
pub(super) fn error_rates<'a, 'r>(
    audit: &Audit,
    original: &'a [&'r ResultMetrics],
) -> Grid<'a, &'r ResultMetrics> {
    let eer = |row: &ResultMetrics, attacker| Some(percent(attacked(audit, row, attacker)?.eer));
    Grid::new(original)
        .words("EER %", |r| r.system.clone())
        .numbers("Sides", |r| sides(r.enrol_sides))
        .numbers("Original", |r| percent(r.eer))
        .numbers("Ignorant", |r| eer(r, Attacker::Ignorant))
        .numbers("Lazy-informed", |r| eer(r, Attacker::LazyInformed))
        .numbers("Semi-informed", |r| eer(r, Attacker::SemiInformed))
}

/// Each group of each result on the original speech.
pub(super) fn group_rows(audit: &Audit) -> Vec<GroupRow<'_>> {
    let results = audit.original.results();
    let rows = results.flat_map(|result| result.groups.iter().map(move |group| (result, group)));
    rows.collect()
}

/// As [`error_rates`], for each group.
pub(super) fn group_error_rates<'a, 'r>(
    audit: &Audit,
    rows: &'a [GroupRow<'r>],
) -> Grid<'a, GroupRow<'r>> {
    let eer = |(result, group): &GroupRow, attacker| {
        let mut groups = attacked(audit, result, attacker)?.groups.iter();
        groups
            .find(|own| own.group == group.group)?
            .eer
            .map(percent)
    };
    Grid::new(rows)
        .words("EER % by group", |(r, _)| r.system.clone())
        .numbers("Sides", |(r, _)| sides(r.enrol_sides))
        .words("Group", |(_, g)| g.group.clone())
        .numbers("Original", |(_, g)| g.eer.map(percent))
        .numbers("Ignorant", |row| eer(row, Attacker::Ignorant))
        .numbers("Lazy-informed", |row| eer(row, Attacker::LazyInformed))
        .numbers("Semi-informed", |row| eer(row, Attacker::SemiInformed))
        .numbers("Targets", |(_, g)| g.targets.to_string())
}

/// An attacker's result with the system and the enrolment size of an `original` one.
fn attacked<'a>(
    audit: &'a Audit,
    original: &ResultMetrics,
    attacker: Attacker,
) -> Option<&'a ResultMetrics> {
    audit.attacks.results().find(|own| {
        own.attacker == Some(attacker)
            && own.system == original.system
            && own.enrol_sides == original.enrol_sides
    })
}

pub(super) fn disclosure<'a, 'r>(rows: &'a [&'r ResultMetrics]) -> Grid<'a, &'r ResultMetrics> {
    let top1 = |result: &ResultMetrics| {
        let top = result.in_largest_crowd(1.0)?;
        Some(format!("{} of {}", whole_percent(top.top1), top.crowd))
    };
    Grid::new(rows)
        .words("System", |r| r.system.clone())
        .words("Attacker", |r| r.attacker.map(|own| own.name().to_owned()))
        .numbers("Sides", |r| sides(r.enrol_sides))
        .numbers("EER %", |r| percent(r.eer))
        .numbers(INTERVAL, |r| eer_range(r.intervals))
        .numbers("Linkability", |r| r.linkability.map(|own| fixed(own, 2)))
        .numbers("ZEBRA bits", |r| fixed(r.zebra.expected, 3))
        .numbers("Worst case", |r| worst_case(r))
        .numbers("Top-1", |r| top1(r))
}

/// Says which attack the speakers are ranked by.
pub(super) fn found_by(audit: &Audit, widest: &ResultMetrics) -> String {
    let always = audit.speakers.iter().filter(|own| own.top1 == 1.0).count();
    format!(
        "Of {} with target trials, {always} always come first under the {} attack ({}).",
        counted(audit.speakers.len(), "speaker"),
        widest.attacker.map_or("", Attacker::name),
        label(&widest.system, widest.enrol_sides)
    )
}

pub(super) fn speakers(rows: &[Exposure]) -> Grid<'_, Exposure> {
    Grid::new(rows)
        .words("Most exposed", |own| own.speaker.clone())
        .numbers("Trials", |own| own.trials.to_string())
        .numbers("Top-1", |own| whole_percent(own.top1))
        .words("Most by", |own| own.evidence.first().map(in_words))
}

/// As in `traits 100%: sound of N, sound of IY`.
pub(super) fn in_words(giveaway: &Giveaway) -> String {
    let mut text = format!("{} {}", giveaway.system, whole_percent(giveaway.top1));
    if !giveaway.features.is_empty() {
        text += &format!(": {}", giveaway.features.join(", "));
    }
    text
}

pub(super) fn whole_percent(rate: f64) -> String {
    format!("{:.0}%", 100.0 * rate)
}
