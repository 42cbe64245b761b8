//! An audit's headline and tables, for a terminal and for its page.

use itertools::Itertools;
use phonoprint_corpus::Attacker;

use super::content::{Audit, Exposure, Giveaway};
use crate::grid::Grid;
use crate::metrics::label;
use crate::tables::{GroupRow, INTERVAL, attacker, by_group, eer_range, sides, worst_case};
use crate::text::{counted, fixed, paragraph, percent};
use crate::{GroupMetrics, ResultMetrics};

const MOST_GROUPS_IN_A_SENTENCE: usize = 4;
/// The terminal shows this many of the most exposed speakers.
const SPEAKERS_PRINTED: usize = 5;

impl Audit {
    /// The headline, any warnings about the scores, and the main tables, for a terminal.
    pub fn table(&self) -> String {
        let Some(strongest) = self.strongest() else {
            return String::new();
        };
        let mut opening = vec![headline(self, strongest), worst_figures(self)];
        opening.extend(untouched(self));
        opening.extend(self.attacks.notes());
        let opening = String::from_iter(opening.iter().map(|line| paragraph(line)));
        let mut parts = vec![opening, error_rates(self).text()];
        parts.extend(group_error_rates(self).map(|grid| grid.text()));
        let attacks = self.attacks.results();
        parts.push(disclosure(attacks.filter(|own| own.attacker == strongest.attacker)).text());
        if let Some((widest, grid)) = self.widest().zip(most_exposed(self)) {
            parts.push(paragraph(&found_by(self, widest)) + &grid.text());
        }
        parts.join("\n")
    }
}

pub(super) fn headline(audit: &Audit, strongest: &ResultMetrics) -> String {
    let mut text = format!(
        "The strongest attack is {} ({}). Its equal error rate is {}%{}, where 50% would be chance",
        strongest.attacker.map_or("", Attacker::name),
        label(&strongest.system, strongest.enrol_sides),
        percent(strongest.eer),
        strongest.eer_interval_in_words()
    );
    let original = audit
        .counted(&audit.original)
        .filter(|own| own.enrol_sides == strongest.enrol_sides);
    if let Some(eer) = original.map(|own| own.eer).reduce(f64::min) {
        text += &format!(" and the best on the original speech is {}%", percent(eer));
    }
    if let Some(top) = strongest.in_largest_crowd() {
        let (crowd, rate) = (top.crowd, whole_percent(top.top1));
        text += &format!(". It picks the right one of {crowd} speakers {rate} of the time");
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
    let top1 = greatest(|result| Some(result.in_largest_crowd()?.top1));
    let worst = results().max_by(|a, b| a.zebra.worst_case.total_cmp(&b.zebra.worst_case));
    let figures = [
        top1.map(|rate| format!("top-1 {}", whole_percent(rate))),
        greatest(|result| result.linkability).map(|own| format!("linkability {}", fixed(own, 2))),
        greatest(|result| Some(result.zebra.expected))
            .map(|bits| format!("ZEBRA {} bits", fixed(bits, 3))),
        worst.map(|result| format!("worst case {}", worst_case(result))),
    ];
    let figures = figures.iter().flatten().join(", ");
    format!("The highest figures of any attack are: {figures}.")
}

/// A row for each result on the original speech, with every attacker's EER beside it.
pub(super) fn error_rates(audit: &Audit) -> Grid<&ResultMetrics> {
    let eer = |row, attacker| Some(percent(attacked(audit, row, attacker)?.eer));
    Grid::new(audit.original.results())
        .words("EER %", |r| r.system.clone())
        .numbers("Sides", |r| sides(r.enrol_sides))
        .numbers("Original", |r| percent(r.eer))
        .numbers("Ignorant", |r| eer(r, Attacker::Ignorant))
        .numbers("Lazy-informed", |r| eer(r, Attacker::LazyInformed))
        .numbers("Semi-informed", |r| eer(r, Attacker::SemiInformed))
}

/// As [`error_rates`], for each group, if there are groups.
pub(super) fn group_error_rates(audit: &Audit) -> Option<Grid<GroupRow<'_>>> {
    let eer = |(result, group): GroupRow, attacker| {
        let mut groups = attacked(audit, result, attacker)?.groups.iter();
        Some(percent(groups.find(|own| own.group == group.group)?.eer?))
    };
    by_group(audit.original.results())
        .words("EER % by group", |(r, _)| r.system.clone())
        .numbers("Sides", |(r, _)| sides(r.enrol_sides))
        .words("Group", |(_, g)| g.group.clone())
        .numbers("Original", |(_, g)| g.eer.map(percent))
        .numbers("Ignorant", |row| eer(row, Attacker::Ignorant))
        .numbers("Lazy-informed", |row| eer(row, Attacker::LazyInformed))
        .numbers("Semi-informed", |row| eer(row, Attacker::SemiInformed))
        .numbers("Targets", |(_, g)| g.targets.to_string())
        .if_any()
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

pub(super) fn disclosure<'a>(
    rows: impl Iterator<Item = &'a ResultMetrics>,
) -> Grid<&'a ResultMetrics> {
    let top1 = |result: &ResultMetrics| {
        let top = result.in_largest_crowd()?;
        Some(format!("{} of {}", whole_percent(top.top1), top.crowd))
    };
    Grid::new(rows)
        .words("System", |r| r.system.clone())
        .words("Attacker", attacker)
        .numbers("Sides", |r| sides(r.enrol_sides))
        .numbers("EER %", |r| percent(r.eer))
        .numbers(INTERVAL, |r| eer_range(r.intervals))
        .numbers("Linkability", |r| r.linkability.map(|own| fixed(own, 2)))
        .numbers("ZEBRA bits", |r| fixed(r.zebra.expected, 3))
        .numbers("Worst case", worst_case)
        .numbers("Top-1", top1)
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

fn most_exposed(audit: &Audit) -> Option<Grid<&Exposure>> {
    Grid::new(audit.speakers.iter().take(SPEAKERS_PRINTED))
        .words("Most exposed", |own| own.speaker.clone())
        .numbers("Trials", |own| own.trials.to_string())
        .numbers("Top-1", |own| whole_percent(own.top1))
        .words("Most by", |own| own.evidence.first().map(in_words))
        .if_any()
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
